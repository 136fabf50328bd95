"""Computes a model's value on each case, and the worst and best that its answers with no verdict could make it."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from math import ceil
from operator import add
from typing import NamedTuple

from generator.evidence.kits.kit import Kit
from generator.evidence.records.verdicts import SetCounts
from generator.figures import intervals
from generator.figures.cells import Cells
from generator.figures.credit import Credit, Quotient
from generator.figures.figure import Interval, Measure
from generator.figures.results import CaseValue
from generator.figures.table import CaseAnswers, Formula


class Plan(NamedTuple):
    """What a run asks of each model. For each case, it has the numbers of answers and expected items, and the class."""

    kit: Kit
    answers: list[int]
    key_sizes: list[tuple[int, ...]]  # how many items the key has in each `set` field
    class_names: list[str]


def plan_of(kit: Kit, repetitions: int, by_case: dict[str, int]) -> Plan:
    cases, fields = kit.ordered_cases, kit.set_fields
    sizes = [tuple(len(one.members(one.pick(case.expected))) for one in fields) if fields else () for case in cases]
    return Plan(kit, [by_case.get(case.id, repetitions) for case in cases], sizes, [case.class_name for case in cases])


def case_values(formula: Formula, plan: Plan, cells: list[Cells], credits: list[Credit]) -> list[CaseValue]:
    """Compute one model's value on each case, in the kit's order. Cases with equal results share one object."""
    ways = list(zip(cells, credits, plan.answers, plan.key_sizes, strict=True))
    distinct = dict.fromkeys(ways)
    filler = _Filler(formula, plan.kit, {CaseAnswers(*way[:2]) for way in distinct if way[0].replied})
    values = {way: filler.value(CaseAnswers(*way[:2]), *way[2:]) for way in distinct}
    return [values[way] for way in ways]


class _Filler:
    """Works out a case's worst and best possible value, by making up each answer that is missing or has no verdict.

    An answer could list any number of extra items, so the worst one is taken to have as many as the model's answers had
    on their worst case, and at least as many as the expected answer has. The number of parts is bounded likewise.
    """

    def __init__(self, formula: Formula, kit: Kit, answered: Iterable[CaseAnswers]) -> None:
        self._formula = formula
        self._kit = kit
        self._extras, self._parts = [1] * len(kit.set_fields), 1
        for cells, credit in answered:
            answers = cells.replied.bit_count()
            self._extras = [
                max(most, ceil(one.extras / answers)) for most, one in zip(self._extras, credit.sets, strict=True)
            ]
            self._parts = max(self._parts, ceil(credit.parts.of / answers))

    def value(self, case: CaseAnswers, planned: int, key_sizes: tuple[int, ...]) -> CaseValue:
        formula, asked = self._formula, case.cells.attempted.bit_count()
        answered = formula.answered(case) if case.cells.replied else 0
        known = formula.of_case(case) if answered else None

        def extremes(answers: int) -> tuple[Quotient, Quotient]:
            if answers == answered:
                return known or Quotient(), known or Quotient()
            worst, best = (self._filled(case, answers, answered, key_sizes, is_best=end) for end in (False, True))
            return formula.of_case(worst) or Quotient(), formula.of_case(best) or Quotient()

        return CaseValue(
            known=known,
            merit=None if known is None else _merit(known, formula.measure),
            planned=planned,
            open=planned - answered,
            missing=planned - asked,
            undecided=case.cells.ungraded.bit_count(),
            extremes=extremes(planned),
            extremes_asked=extremes(asked),
        )

    def _filled(
        self, case: CaseAnswers, answers: int, answered: int, key_sizes: tuple[int, ...], *, is_best: bool
    ) -> CaseAnswers:
        right = case.cells.accepted.bit_count() + is_best * (answers - case.cells.settled.bit_count())
        scales = [field.scale for field in self._kit.graded_fields]
        extreme = Credit(
            sets=tuple(
                SetCounts(hits=size) if is_best else SetCounts(extras=max(most, size), misses=size)
                for size, most in zip(key_sizes, self._extras, strict=True)
            ),
            scores=tuple(Quotient(scale.best if is_best else scale.worst, 1) for scale in scales),
            right_labels=(int(is_best),) * len(self._kit.label_fields),
            score=Quotient(int(is_best), 1),
            parts=Quotient(is_best * self._parts, self._parts),
        )
        credits = [extreme] * (answers - answered) + [case.credit] * bool(case.cells.replied)
        return CaseAnswers(Cells(attempted=2**answers - 1, accepted=2**right - 1), reduce(add, credits))


def _merit(value: Quotient, measure: Measure) -> float:
    """A case's value from 0 (worst) to 1 (best). A case with no items, expected or answered, gets 1."""
    if not value.of:
        return 1.0
    position = (float(value.total) / value.of - float(measure.low)) / float(measure.high - measure.low)
    return round(1 - position if measure.lower_is_better else position, 12)


def interval_of(measure: Measure, cases: list[CaseValue], fewest: int) -> Interval | None:
    """Return a figure's 95% confidence interval on a scale of 0 to 1. None for macro-F1, or under `fewest` cases.

    Missing answers are left out, as they are of the figure. Failed requests and undecided answers count at their worst
    for one end and at their best for the other, so the interval holds whatever they turn out to be.
    """
    asked = [(value.extremes_asked, count) for value, count in Counter(cases).items() if value.missing < value.planned]
    worst, best = ([(ends[end], count) for ends, count in asked] for end in (0, 1))
    if measure.pooling == "mean":
        worst, best = ([(value, count) for value, count in each if value.of] for each in (worst, best))
    if measure.pooling == "labels" or (size := sum(count for _, count in worst)) < fewest:
        return None
    if measure.pooling == "items":
        return intervals.pooled_interval(worst)[0], intervals.pooled_interval(best)[1]
    least, most = (sum(_merit(value, measure) * count for value, count in each) for each in (worst, best))
    low, high = intervals.mean_interval(least, size)[0], intervals.mean_interval(most, size)[1]
    return (1 - high, 1 - low) if measure.lower_is_better else (low, high)
