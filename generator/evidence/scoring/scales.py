"""The score that a grader's verdict earns, and whether that score passes."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from generator.evidence.problems import listed, shown
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Score
from generator.evidence.scoring.equality import nfc, number_reader

GradeVerdict = bool | int | float | str | list[bool]

_read_number = number_reader(RuleSettings("number"))


class Scale:
    """Turns a graded field's verdicts into scores, in the field's own units from `low` to `high`."""

    def __init__(self, settings: RuleSettings) -> None:
        low, high = settings.range or (0, 1)
        self.low, self.high = _exactly(low), _exactly(high)
        self.lower_is_better = settings.better == "lower"
        self.best, self.worst = (self.low, self.high) if self.lower_is_better else (self.high, self.low)
        # The worst score that passes. A `range` with no `pass` has none, and fails nothing.
        self.pass_mark = None if settings.range else self.best
        if settings.pass_mark is not None:
            self.pass_mark = _exactly(settings.pass_mark)
        self.bounds_in_words = f"from {low} to {high}"
        self._stated = settings.scale or {}
        self._scores = {_key(verdict): _exactly(score) for verdict, score in self._stated.items()}
        # On a scale from 1 to 5 that lacks its 1, the worst verdict must not be read as a full score.
        self._takes_numbers = not any(isinstance(key, Decimal) for key in self._scores)
        # True and false are 1 and 0, which say nothing on a range such as 1 to 5.
        self._takes_booleans = self.low == 0 and self.high == 1
        self._takes_parts = self._takes_booleans and not self.lower_is_better
        # Each grade is looked up several times, graders repeat a few values, and making an exact fraction is slow.
        self._score_of = lru_cache(2**14, typed=True)(self._score_of_value)

    @property
    def can_fail(self) -> bool:
        return self.pass_mark is not None

    def faults(self) -> Iterator[str]:
        if self.low >= self.high:
            yield "`range` is [low, high], and low must be less than high; `better: lower` turns its direction"
        if len(self._scores) < len(self._stated):
            yield "two keys of `scale` are the same verdict"
        for verdict, score in self._stated.items():
            if not self._is_in_range(_exactly(score)):
                yield f"a score runs {self.bounds_in_words}, and `scale` gives {shown(verdict)} {score}"
        if self.pass_mark is not None and not self._is_in_range(self.pass_mark):
            yield f"`pass` is a score, so it runs {self.bounds_in_words}"

    def score(self, verdict: GradeVerdict) -> Fraction | None:
        """The score that a verdict earns, or None if the scale has no such verdict."""
        if isinstance(verdict, list):
            return Fraction(all(verdict)) if self._takes_parts else None
        if isinstance(verdict, bool):
            return self._scores.get("true" if verdict else "false", Fraction(verdict) if self._takes_booleans else None)
        return self._score_of(verdict)

    def _score_of_value(self, verdict: int | float | str) -> Fraction | None:
        if (key := _key(verdict)) in self._scores:
            return self._scores[key]
        if isinstance(verdict, str) or not self._takes_numbers or not isinstance(key, Decimal) or not key.is_finite():
            return None
        return Fraction(key) if self._is_in_range(Fraction(key)) else None

    def passes(self, verdict: GradeVerdict) -> bool:
        score = self.score(verdict)
        if score is None or self.pass_mark is None:
            return score is not None
        if isinstance(verdict, list):
            return all(verdict)
        return score <= self.pass_mark if self.lower_is_better else score >= self.pass_mark

    def share(self, score: Fraction) -> Fraction:
        """A score as a number from 0, the worst, to 1, the best."""
        return (score - self.worst) / (self.best - self.worst)

    @property
    def verdicts_in_words(self) -> str:
        """The verdicts that the scale takes, for a message."""
        kinds = [f"one of {listed(self._stated, 12)}"] if self._stated else []
        if self._takes_numbers:
            kinds.append(f"a number {self.bounds_in_words}")
        if self._takes_booleans:
            kinds.append("true, false or a list of true and false" if self._takes_parts else "true or false")
        return ", ".join(kinds)

    def _is_in_range(self, score: Fraction) -> bool:
        return self.low <= score <= self.high


def _key(verdict: int | float | str) -> Decimal | str:
    """Normalise a grader's verdict for looking it up in `scale`, so that 3 and "3" are the same."""
    number = _read_number(verdict)
    return nfc(str(verdict)) if number is None else number


def _exactly(score: Score) -> Fraction:
    return Fraction(Decimal(str(score)))
