"""What a grader's verdict is worth."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache

from generator.evidence.problems import listed, shown
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Amount
from generator.evidence.scoring.equality import NumberReader, nfc, number_reader

GradeVerdict = bool | int | float | str | list[bool]


class Scale:
    """A field's `scale` and `pass`. A field that states neither still has one, with no keys."""

    def __init__(self, settings: RuleSettings) -> None:
        self._stated = settings.scale or {}
        self._scores = {_key(verdict): _exactly(score) for verdict, score in self._stated.items()}
        self._pass_mark = _exactly(1 if settings.pass_mark is None else settings.pass_mark)
        # On a scale from 1 to 5 that lacks its 1, the worst verdict must not be read as a full score.
        self._takes_scores = not any(isinstance(key, Decimal) for key in self._scores)

    def faults(self) -> Iterator[str]:
        if len(self._scores) < len(self._stated):
            yield "two keys of `scale` are the same verdict"
        for verdict, score in self._stated.items():
            if _exactly(score) > 1:
                yield f"a score runs from 0 to 1, and `scale` gives {shown(verdict)} {score}"
        if self._pass_mark > 1:
            yield "`pass` is a score, so it runs from 0 to 1"

    def score(self, verdict: GradeVerdict) -> Fraction | None:
        """None if this is no verdict on this scale."""
        if isinstance(verdict, list):
            return Fraction(all(verdict))
        if isinstance(verdict, bool):
            return self._scores.get("true" if verdict else "false", Fraction(verdict))
        if (key := _key(verdict)) in self._scores:
            return self._scores[key]
        if not isinstance(verdict, str) and self._takes_scores and 0 <= verdict <= 1:
            return _exactly(verdict)
        return None

    def passes(self, verdict: GradeVerdict) -> bool:
        if isinstance(verdict, list):
            return all(verdict)
        score = self.score(verdict)
        return score is not None and score >= self._pass_mark

    @property
    def verdicts_in_words(self) -> str:
        """What it takes, for a message."""
        keys = [f"one of {listed(self._stated, 12)}"] if self._stated else []
        scores = ["a number from 0 to 1"] if self._takes_scores else []
        return ", ".join([*keys, *scores, "true, false or a list of true and false"])


@cache
def _number_reader() -> NumberReader:
    return number_reader(RuleSettings("number"))


def _key(verdict: int | float | str) -> Decimal | str:
    """Numbers compare as numbers, whether or not they are in quotes."""
    number = _number_reader()(verdict)
    return nfc(str(verdict)) if number is None else number


def _exactly(amount: Amount) -> Fraction:
    return Fraction(Decimal(str(amount)))
