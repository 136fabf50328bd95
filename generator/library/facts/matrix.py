"""How each answer of a run ended, for the case-by-model table on the run's page and for its case filters.

That table is called the matrix, and the symbol that it shows for an answer's outcome is called a mark.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.receipts.parts import CaseResults, Part, Scored
from generator.evidence.records.attempts import Grade
from generator.evidence.records.verdicts import OUTCOMES
from generator.library import addresses

_MOST_REPETITIONS = 10  # with more than this, one mark stands for all the answers with an outcome
_MOST_MARKS = 200  # likewise if one case would have more marks than this
MISSING = "missing"

Tags = tuple[tuple[str, int], ...]  # the tags of one model's attempts at one case, each with its count


class Grid(NamedTuple):
    """The answers that a run planned: which models it asks, and how many times it repeats each case."""

    configurations: list[str]
    repetitions: int
    repetitions_by_case: Mapping[str, int]  # for the cases that were planned another number of times

    def planned(self, case_id: str) -> int:
        return self.repetitions_by_case.get(case_id, self.repetitions)

    def is_counted(self, planned: int) -> bool:
        """Whether `planned` repetitions are too many to show a symbol each, so that a count per outcome is shown."""
        return planned > _MOST_REPETITIONS or (planned > 1 and planned * len(self.configurations) > _MOST_MARKS)


class Ending(Struct, frozen=True, cache_hash=True, gc=False):
    """The outcome of one planned answer, shown as a symbol in the case-by-model table on a run's page."""

    outcome: str
    repetition: int
    attempt: int = 0  # the number of the attempt that decides the outcome
    is_recorded: bool = False  # the verdict is a grader's word
    count: int = 0  # how many answers the mark stands for, if it stands for all that ended alike


_ending = lru_cache(4096)(Ending)  # a large run has few different ones, and shared ones compare at once


class MatrixRow(Struct):
    case_id: str
    class_name: str
    endings: list[tuple[Ending, ...]]  # by configuration


class PartMarks(Struct):
    first_page: list[MatrixRow]  # empty in all parts but the first
    tags: list[list[Tags]]  # by case, then by configuration
    graded_twice: list[tuple[str, Grade]]  # a field and a person's grade, once for each distinct output


def part_marks(part: Part, grid: Grid) -> PartMarks:
    first_page = part.cases[: addresses.CASES_PER_PAGE] if part.start == 0 else []
    graded_twice = {
        (row.case_id, field, repr((row.output, row.tool_calls, row.context, row.transcript))): (field, grade)
        for row in (result.attempt for result in part.attempts if result.attempt.grades)
        for field, grade in (row.grades or {}).items()
        if grade.replaces
    }
    tags = [_tags(results, grid) for results in part.cases]
    return PartMarks(list(matrix_rows(first_page, grid)), tags, list(graded_twice.values()))


def matrix_rows(cases: Iterable[CaseResults], grid: Grid) -> Iterable[MatrixRow]:
    for case, attempts in cases:
        planned = grid.planned(case.id)
        is_counted = grid.is_counted(planned)
        endings = [_endings(attempts.get(name, ()), planned, is_counted) for name in grid.configurations]
        yield MatrixRow(case.id, case.class_name, endings)


def _endings(attempts: Sequence[Scored], planned: int, is_counted: bool) -> tuple[Ending, ...]:
    found = {}
    for result in attempts:
        if result.decides:
            row, verdict = result.attempt, result.verdict
            found[row.repetition] = _ending(verdict.outcome, row.repetition, row.attempt, bool(verdict.graded_by))
    if is_counted:
        return _counted([found[number] for number in sorted(found)], planned)
    return tuple([found.get(number) or Ending(MISSING, number) for number in range(1, planned + 1)])


def _counted(endings: list[Ending], planned: int) -> tuple[Ending, ...]:
    """Collapse a model's answers to one case into one `Ending` for each outcome, with the number that had it."""
    counted = []
    for outcome in OUTCOMES:
        if alike := [ending for ending in endings if ending.outcome == outcome]:
            is_recorded = any(ending.is_recorded for ending in alike)
            counted.append(Ending(outcome, alike[0].repetition, alike[0].attempt, is_recorded, len(alike)))
    if len(endings) < planned:
        counted.append(Ending(MISSING, 0, count=planned - len(endings)))
    return tuple(counted)


def _tags(results: CaseResults, grid: Grid) -> list[Tags]:
    """Count, for each model, the tags that the case filters use on one case: outcomes, `retried` and so on.

    The outcomes of attempts that were retried are counted too, because the run's totals include them.
    """
    each, planned = [], grid.planned(results.case.id)
    for name in grid.configurations:
        tags: list[str] = []
        missing = planned
        for result in results.attempts.get(name, ()):
            outcome, source_pass = result.verdict.outcome, result.attempt.source_pass
            tags.append(outcome)
            missing -= result.decides
            if not result.decides:
                tags.append("retried")
            elif source_pass is not None and source_pass != (outcome == "accepted"):
                tags.append("source")
        each.append(_tally(missing, *tags))
    return each


@lru_cache(4096)  # most cases go alike
def _tally(missing: int, *tags: str) -> Tags:
    return tuple(sorted((Counter(tags) + Counter({MISSING: missing})).items()))
