"""One model's result in one measure, case by case: what is known of it, and how far its open answers could move it.

An answer is open if it is missing, if its request failed, or if it waits for a verdict.
"""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from generator.figures.caveats import Caveats
from generator.figures.credit import Quotient, pooled
from generator.figures.figure import ACCEPTANCE, Figure, Measure, figure_of

MOST_OPEN = Fraction(1, 10)  # of a result's planned answers; with more, it is listed apart


class CaseValue(Struct, eq=False, gc=False):
    """How a model did on one case. Cases with equal results share one object, so they are quick to count."""

    known: Quotient | None  # over the answers that are not open; None if there are too few of those
    merit: float | None  # the same, from 0 for the worst to 1 for the best
    planned: int
    open: int
    missing: int  # the open answers that were never asked for
    undecided: int  # the open answers that wait for a verdict
    extremes: tuple[Quotient, Quotient]  # the value with all open answers at their worst, and at their best
    extremes_asked: tuple[Quotient, Quotient]  # the same, with the missing answers left out


class Result(Struct, eq=False, dict=True):
    """A model's figure, with its value on each case. Results on one kit version can be compared, even across runs."""

    figure: Figure
    cases: list[CaseValue]  # in the kit's order
    class_names: list[str]  # likewise
    is_sample: bool  # whether its cases may be taken to stand for more cases like them

    @property
    def measure(self) -> Measure:
        return self.figure.measure

    @cached_property
    def _counted(self) -> Counter[CaseValue]:
        return Counter(self.cases)

    @cached_property
    def planned(self) -> int:
        return sum(value.planned * count for value, count in self._counted.items())

    @cached_property
    def open(self) -> int:
        return sum(value.open * count for value, count in self._counted.items())

    @cached_property
    def merit(self) -> Fraction:
        """The number to rank by: the figure, or the middle of its range, rescaled from 0 (worst) to 1 (best)."""
        return (self.figure.merits[0] + self.figure.merits[-1]) / 2

    @cached_property
    def is_ranked(self) -> bool:
        return self.figure.merit is not None and self.open <= MOST_OPEN * self.planned

    @cached_property
    def bounds(self) -> tuple[Fraction, Fraction]:
        """The worst and best that the figure could be once every answer has a verdict, from 0 (worst) to 1 (best)."""
        if self.measure.pooling == "labels":
            return (Fraction(0), Fraction(1)) if self.open else (self.merit, self.merit)
        worst, best = (
            pooled((value.extremes[end], count) for value, count in self._counted.items()).value for end in (0, 1)
        )
        merit = self.measure.merit
        return Fraction(0) if worst is None else merit(worst), Fraction(1) if best is None else merit(best)

    @cached_property
    def classes(self) -> dict[str, Figure]:
        """A dict from class name to the model's figure on the cases of that class.

        Answers that have no verdict are left out. The exception is the share of right answers, which becomes a range if
        some answers are undecided, as it does for the whole kit.
        """
        measure, known, undecided = self.measure.of_one_case, dict[str, list[tuple[Quotient, int]]](), Counter[str]()
        for (name, value), count in self._by_class.items():
            known.setdefault(name, []).append((value.known or Quotient(), count))
            undecided[name] += value.undecided * count * (measure.name == ACCEPTANCE)
        figures = {}
        for name, each in known.items():
            total = pooled(each) + Quotient(0, undecided[name])
            high = Decimal(int(total.total) + undecided[name]) if undecided[name] else None
            figures[name] = figure_of(self.figure.configuration, measure, total, Caveats())._replace(high=high)
        return figures

    @cached_property
    def open_in(self) -> Counter[str]:
        """A count, for each class name, of the answers that are missing, undecided or lost to a failed request."""
        counts: Counter[str] = Counter()
        for (name, value), count in self._by_class.items():
            counts[name] += value.open * count
        return counts

    @cached_property
    def _by_class(self) -> Counter[tuple[str, CaseValue]]:
        return Counter(zip(self.class_names, self.cases, strict=True))
