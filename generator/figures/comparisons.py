"""Compares models on one kit version: how far one leads another, whether chance explains it, and their order."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from generator.figures import intervals
from generator.figures.caveats import Caveats
from generator.figures.cells import Cells, caveats_among
from generator.figures.credit import Quotient, pooled
from generator.figures.figure import Figure, Interval, LeadVerdict, Measure, as_decimal
from generator.figures.records import Summary
from generator.figures.results import CaseValue, Result
from generator.figures.table import awaits_grades

_VISIBLE = 0.0005  # half of the last digit that a lead is shown to


class Lead(NamedTuple):
    """Two figures that compare a model with a rival: how far ahead it is, and on how many cases it did better."""

    points: Figure
    wins: Figure


class Comparison(NamedTuple):
    """How one model's result compares with another's, on the cases for which both have a verdict."""

    first: Result
    second: Result
    cases: int
    wins: int
    losses: int
    difference: float | None  # in merit, so positive if the first did better; None if they share no case
    interval: Interval | None
    verdict: LeadVerdict | None  # None where the gap cannot be tested

    @property
    def points(self) -> float | None:
        """The difference in percentage points or, for a score, in hundredths of its range."""
        return None if self.difference is None else round(100 * self.difference, 10)

    @property
    def differs_from_figures(self) -> bool:
        """Whether the lead on the shared cases differs visibly from the gap between the two models' own figures.

        Only answers that have no verdict can cause that.
        """
        gap = float(self.first.merit - self.second.merit)
        return bool(self.first.open or self.second.open) and abs((self.difference or 0) - gap) >= _VISIBLE

    @property
    def is_clear_win(self) -> bool:
        return self.verdict == "clear" and (self.difference or 0) > 0

    @property
    def ends(self) -> tuple[float, float] | tuple[None, None]:
        """The low and high ends of the difference's confidence interval, multiplied by 100 as `points` is."""
        return (round(100 * self.interval[0], 6), round(100 * self.interval[1], 6)) if self.interval else (None, None)

    @property
    def lead(self) -> Lead:
        """The first model's lead and its number of cases won, as figures that can be cited.

        A lead between percentages is in percentage points, and any other is in the measure's own units.
        """
        ours, theirs = self.first.figure, self.second.figure
        rival, caveats = theirs.configuration, ours.caveats + theirs.caveats
        is_ratio, span = ours.unit == "ratio", ours.measure.span
        measure = Measure("lead-over", "points" if is_ratio else "score", "own", rival, high=span)
        size = Fraction(str(self.points or 0)) * (1 if is_ratio else span / 100)
        lead = Figure(ours.configuration, measure, as_decimal(size), None, caveats, self.interval, rival)
        wins = Figure(ours.configuration, _wins_over(rival), Decimal(self.wins), self.cases, caveats, None, rival)
        if not self.cases:
            is_waiting = ours.awaits_grades or theirs.awaits_grades
            return Lead(*(figure._replace(value=None, awaits_grades=is_waiting) for figure in (lead, wins)))
        return Lead(lead._replace(verdict=self.verdict), wins)


def compare(first: Result, second: Result, risk: float = intervals.RISK) -> Comparison:
    """Compare two models' results on the cases for which both have a verdict.

    The lead is `open` if answers that have no verdict could undo it, or else `clear` if its interval excludes 0.
    Macro-F1 is not a sum over cases, so its lead is the difference between the two figures, and is not tested.
    """
    ways = Counter(zip(first.cases, second.cases, strict=True)).items()
    shared = [(ours, theirs, n) for (ours, theirs), n in ways if ours.known is not None and theirs.known is not None]
    margins = [(_margin(ours, theirs), count) for ours, theirs, count in shared]
    cases = sum(count for _, count in margins)
    wins, losses = (sum(count for margin, count in margins if sign * margin > 0) for sign in (1, -1))
    if not cases:
        return Comparison(first, second, 0, 0, 0, None, None, "open")
    if first.measure.pooling == "labels":
        return Comparison(first, second, cases, wins, losses, float(first.merit - second.merit), None, None)
    is_tested = first.is_sample and second.is_sample and cases >= intervals.FEWEST_CASES
    if first.measure.pooling == "mean":
        difference = round(math.fsum(margin * count for margin, count in margins) / cases, 12) + 0.0
        interval = intervals.difference_interval(margins, risk) if is_tested else None
    else:
        difference, interval = _pooled_difference(shared, risk if is_tested else None)
    verdict = _verdict(*((first, second) if difference >= 0 else (second, first)), interval)
    return Comparison(first, second, cases, wins, losses, difference, interval, verdict)


def cases_won(first: Result, second: Result) -> list[int]:
    """The indexes, in the kit's order, of the cases on which the first did better."""
    ways = list(zip(first.cases, second.cases, strict=True))
    won = {way for way in set(ways) if _margin(*way) > 0}
    return [index for index, way in enumerate(ways) if way in won]


def _margin(ours: CaseValue, theirs: CaseValue) -> float:
    return 0.0 if ours.merit is None or theirs.merit is None else ours.merit - theirs.merit


def _pooled_difference(
    shared: list[tuple[CaseValue, CaseValue, int]], risk: float | None
) -> tuple[float, Interval | None]:
    cases = [(ours.known or Quotient(), theirs.known or Quotient(), count) for ours, theirs, count in shared]
    first = pooled((ours, count) for ours, _, count in cases).value or 0
    second = pooled((theirs, count) for _, theirs, count in cases).value or 0
    return float(first - second), intervals.pooled_difference_interval(cases, risk) if risk else None


def _verdict(ahead: Result, behind: Result, interval: Interval | None) -> LeadVerdict | None:
    holds = ahead.bounds[0] > behind.bounds[1]
    if not holds and (ahead.open or behind.open):
        return "open"
    if interval is None:
        return None
    return "clear" if holds and (interval[0] > 0 or interval[1] < 0) else "chance"


def _wins_over(rival: str) -> Measure:
    return Measure("wins-over", "ratio", "own", rival)


def lead_before_format_3(first: Summary, second: Summary, ours: Sequence[Cells], theirs: Sequence[Cells]) -> Lead:
    """Compute a model's lead and wins over another as kit formats 1 and 2 define them, for guides that cite those.

    Both figures count right answers among those that both models were asked for, whatever figure the kit ranks by.
    """
    answers = lead = cases = wins = 0
    shared = []
    for (one, other), count in Counter(zip(ours, theirs, strict=True)).items():
        if both := one.attempted & other.attempted:
            judged = one.judged & other.judged
            cases += count
            answers += count * both.bit_count()
            lead += count * ((one.accepted & both).bit_count() - (other.accepted & both).bit_count())
            wins += count * ((one.accepted & judged).bit_count() > (other.accepted & judged).bit_count())
            shared += [(one.within(both), count), (other.within(both), count)]
    planned = first.task_acceptance.of + first.missing_cells
    graders = Caveats(graded_by=first.caveats.graded_by) + Caveats(graded_by=second.caveats.graded_by)
    of_run = replace(first.caveats.of_run + second.caveats.of_run, missing_cells=planned - answers)
    caveats, is_waiting = of_run + caveats_among(shared) + graders, awaits_grades(first) or awaits_grades(second)

    def figure(measure: Measure, value: Decimal, of: int | None) -> Figure:
        known = value if cases and not is_waiting else None
        return Figure(first.id, measure, known, of, caveats, None, second.id, is_waiting)

    points = as_decimal(Fraction(100 * lead, answers or 1))
    return Lead(
        figure(Measure("lead-over", "points", "own", second.id), points, None),
        figure(_wins_over(second.id), Decimal(wins), cases),
    )


def agree(first: Figure, second: Figure) -> bool:
    """Whether two figures have the same denominator and, apart from rounding error, the same value."""
    return first.of == second.of and math.isclose(first.value or 0, second.value or 0, abs_tol=1e-8)


class Standings:
    """Models' results, sorted from best to worst. Comparisons between them are computed only when asked for.

    A result with too many answers that lack a verdict is unranked, and is in `apart` instead of `ranked`.
    """

    def __init__(self, results: Iterable[Result]) -> None:
        self.results = sorted(results, key=lambda result: -result.merit)
        self.ranked = [result for result in self.results if result.is_ranked]
        self.apart = [result for result in self.results if not result.is_ranked]

    @cached_property
    def places(self) -> dict[Result, int]:
        """A dict from each ranked result to its rank. Ties share a rank, as in 1, 2, 2, 4."""
        first_with: dict[object, int] = {}
        return {result: first_with.setdefault(result.merit, place) for place, result in enumerate(self.ranked, 1)}

    @cached_property
    def leads(self) -> dict[Result, Comparison]:
        """A dict from each ranked result to its comparison with the result just below it."""
        return {higher: compare(higher, lower) for higher, lower in pairwise(self.ranked)}

    @property
    def all_leads(self) -> list[Comparison]:
        """The comparison of each result with the one just below it, including the unranked results at the end."""
        return [compare(higher, lower) for higher, lower in pairwise(self.ranked + self.apart)]

    @cached_property
    def contenders(self) -> list[Result]:
        """The best result, and each ranked result that it has not clearly beaten. Empty if no lead can be tested.

        The 5% risk of error is divided among the comparisons, or luck would often rule out one of many equal models.
        """
        if not (top := self.top) or not top.interval:
            return []
        others = [result for result in self.ranked if result is not top.first]
        risk = intervals.RISK / max(len(others), 1)
        return [top.first, *(other for other in others if not compare(top.first, other, risk).is_clear_win)]

    @cached_property
    def top(self) -> Comparison | None:
        """The comparison of the best result with the runner-up, or None if there are fewer than two results.

        Unranked results are passed over, unless one is sure to stay first or fewer than two results are ranked.
        """
        if len(self.results) < 2:
            return None
        best, *others = self.results
        if not best.is_ranked and self.is_unbeatable(best):
            return compare(best, others[0])
        return self.leads[self.ranked[0]] if len(self.ranked) > 1 else compare(best, others[0])

    def is_unbeatable(self, result: Result) -> bool:
        """Whether a result stays ahead of all the others, however the answers that have no verdict turn out."""
        return all(result.bounds[0] > other.bounds[1] for other in self.results if other is not result)

    @property
    def challenger(self) -> Result | None:
        """A result listed apart that scores as well as the first. The two that `top` compares do not count."""
        if not (top := self.top):
            return None
        others = (result for result in self.apart if result not in (top.first, top.second))
        return next((result for result in others if result.merit >= top.first.merit), None)
