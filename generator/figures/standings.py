"""Results under one answer key in order, and what can be concluded from that order."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from generator.figures import intervals
from generator.figures.pairs import Comparison, compare
from generator.figures.results import Result


class Standings:
    """Results from best to worst. Most callers need only the order, so the comparisons are made on demand."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.results = sorted(results, key=lambda result: -result.merit)
        self.ranked = [result for result in self.results if result.is_ranked]
        self.apart = [result for result in self.results if not result.is_ranked]

    @cached_property
    def places(self) -> dict[Result, int]:
        """The place of each ranked result. Equal figures share one, and the next skips as many: 1, 2, 2, 4."""
        first_with: dict[object, int] = {}
        return {result: first_with.setdefault(result.merit, place) for place, result in enumerate(self.ranked, 1)}

    @cached_property
    def leads(self) -> dict[Result, Comparison]:
        """Each ranked result against the next."""
        return {higher: compare(higher, lower) for higher, lower in pairwise(self.ranked)}

    @property
    def all_leads(self) -> list[Comparison]:
        """Each result against the next, down to the last that is listed apart."""
        return [compare(higher, lower) for higher, lower in pairwise(self.ranked + self.apart)]

    @cached_property
    def contenders(self) -> list[Result]:
        """The best result, and each ranked result that it has not clearly beaten. Empty if the leads cannot be tested.

        The risk is divided among the comparisons, or one of many equal models would often be ruled out by luck.
        """
        if not (top := self.top) or not top.interval:
            return []
        others = [result for result in self.ranked if result is not top.first]
        risk = intervals.RISK / max(len(others), 1)
        return [top.first, *(other for other in others if not compare(top.first, other, risk).is_clear_win)]

    @cached_property
    def top(self) -> Comparison | None:
        """The best result against the runner-up. One listed apart counts if its open answers cannot undo that."""
        if len(self.results) < 2:
            return None
        best, *others = self.results
        if not best.is_ranked and self.is_unbeatable(best):
            return compare(best, others[0])
        return self.leads[self.ranked[0]] if len(self.ranked) > 1 else compare(best, others[0])

    def is_unbeatable(self, result: Result) -> bool:
        """Whether a result stays ahead of all the others, whatever the open answers turn out to be."""
        return all(result.bounds[0] > other.bounds[1] for other in self.results if other is not result)

    @property
    def challenger(self) -> Result | None:
        """A result listed apart whose figure is as good as the best one's, and which `top` does not have."""
        if not (top := self.top):
            return None
        others = (result for result in self.apart if result not in (top.first, top.second))
        return next((result for result in others if result.merit >= top.first.merit), None)
