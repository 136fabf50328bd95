"""Compares two runs of a model case by case, to find which cases improved and which regressed."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.kits.kit import Kit
from generator.figures.cells import Cells
from generator.figures.credit import Quotient, pooled
from generator.figures.figure import ACCEPTANCE, Measure
from generator.figures.records import Readout
from generator.figures.results import CaseValue

# A case's value as a numerator and a denominator, like its accepted answers and those that have a verdict.
Tally = tuple[int | Fraction, int]


class Questions(NamedTuple):
    """Hashes of a kit version's inputs and scoring files, which tell whether two runs had the same test."""

    inputs: dict[str, str]  # digests, by case
    key: tuple[str, ...]  # the hashes of what decides a verdict

    @classmethod
    def of(cls, kit: Kit) -> "Questions":
        return cls(kit.input_digests, (kit.hashes.fixture, kit.hashes.schema, kit.hashes.script))


class Side(NamedTuple):
    """One model's case-by-case results in one run, as the earlier or the later half of a comparison."""

    id: str
    model_id: str | None
    questions: Questions
    cells: list[Cells]  # in the order of the cases
    values: list[CaseValue]  # likewise, in the headline measure
    score: Measure | None  # that measure, unless it is acceptance


class Move(Struct):
    """One case's value in the earlier and in the later run."""

    case_id: str
    before: Tally
    after: Tally


class Retest(NamedTuple):
    """How a model changed between two runs: the cases that improved, regressed and stayed the same."""

    before: Side
    after: Side
    score: Measure | None  # what the cases are compared by; None for acceptance
    totals: tuple[Quotient, Quotient]  # before and after, on the cases that were compared
    improved: list[Move]
    regressed: list[Move]
    unchanged: int
    open: list[str]  # cases that cannot be compared, because all their answers are open in one of the runs
    left_out: int  # cases that one run lacks, or whose input differs
    same_key: bool


_LIKENESSES: tuple[Callable[[Side, Side], bool], ...] = (
    lambda old, new: old.id == new.id and old.model_id == new.model_id,
    lambda old, new: old.model_id is not None and old.model_id == new.model_id,
    lambda old, new: old.id == new.id,
)


def sides_of(readout: Readout, questions: Questions) -> list[Side]:
    score = None if readout.headline.name == ACCEPTANCE else readout.headline.of_one_case
    return [
        Side(own.id, own.model_id, questions, readout.details[own.id].cells, readout.results[own.id].cases, score)
        for own in readout.configurations
    ]


def matched_retests(before: list[Side], after: list[Side]) -> list[Retest]:
    """Pair up the models of an earlier and a later run, and compare each pair case by case.

    They are matched by `id` and `model_id`, then by `model_id`, then by `id`. If each run has one, those two match.
    """
    if len(before) == len(after) == 1:
        return [retest(before[0], after[0])]
    waiting = {side.id: side for side in before}
    matched: dict[str, Side] = {}
    for is_like in _LIKENESSES:
        for new in after:
            candidates = [old for old in waiting.values() if is_like(old, new)]
            if candidates and new.id not in matched:
                matched[new.id] = waiting.pop(candidates[0].id)
    return [retest(matched[new.id], new) for new in after if new.id in matched]


def retest(before: Side, after: Side) -> Retest:
    """Compare a model's earlier and later results case by case, leaving out answers that have no verdict."""
    score = after.score if before.score == after.score else None
    earlier, later = _values(before, score), _values(after, score)
    asked_then, asked_now = before.questions.inputs, after.questions.inputs
    shared = [case for case in later if case in earlier and asked_then[case] == asked_now[case]]
    pairs = ((case, earlier[case], later[case]) for case in shared)
    moves = [Move(case, (was.total, was.of), (now.total, now.of)) for case, was, now in pairs if was and now]
    sign = -1 if score and score.lower_is_better else 1
    improved = [move for move in moves if sign * _rise(move) > 0]
    regressed = [move for move in moves if sign * _rise(move) < 0]
    return Retest(
        before=before,
        after=after,
        score=score,
        totals=(_total([move.before for move in moves]), _total([move.after for move in moves])),
        improved=improved,
        regressed=regressed,
        unchanged=len(moves) - len(improved) - len(regressed),
        open=[case for case in shared if not earlier[case] or not later[case]],
        left_out=len(earlier | later) - len(shared),
        same_key=before.questions.key == after.questions.key,
    )


def retest_on_shared_cells(before: Side, after: Side) -> Retest:
    """Compare two results on one kit version, like `retest`.

    Right answers are counted only among the repetitions that have a verdict in both runs.
    """
    cases = list(zip(before.cells, after.cells, strict=True))
    left_out = sum(bool(old.attempted | new.attempted) and not old.attempted & new.attempted for old, new in cases)

    def narrowed(side: Side, other: Side) -> Side:
        return side._replace(cells=list(map(_on_shared_cells, side.cells, other.cells)))

    return retest(narrowed(before, after), narrowed(after, before))._replace(left_out=left_out)


def _on_shared_cells(ours: Cells, theirs: Cells) -> Cells:
    """Narrow `ours` to the repetitions that both runs attempted. One that lacks a verdict in either is ungraded."""
    attempted, settled = ours.attempted & theirs.attempted, ours.settled & theirs.settled
    return Cells(attempted, ours.accepted & settled, ungraded=attempted & ~settled)


def _values(side: Side, score: Measure | None) -> dict[str, Quotient | None]:
    """Return a dict from the ID of each attempted case to its value, or to None if it has too few verdicts.

    The value is in the measure `score` or, if that is None, is the share of right answers.
    """

    def accepted(cells: Cells) -> Quotient | None:
        return Quotient(cells.accepted.bit_count(), cells.settled.bit_count()) if cells.settled else None

    cases = zip(side.questions.inputs, side.cells, side.values, strict=True)
    return {case: value.known if score else accepted(cells) for case, cells, value in cases if cells.attempted}


def mean_of(value: Quotient) -> Fraction:
    """A case's value as one number. A case with no items, expected or answered, has no mistake and gets 1."""
    return Fraction(value.total, value.of) if value.of else Fraction(1)


def _rise(move: Move) -> int | Fraction:
    """Return how much a case's value rose from the earlier run to the later. It is negative for a fall."""
    return move.after != move.before and mean_of(Quotient(*move.after)) - mean_of(Quotient(*move.before))


def _total(tallies: list[Tally]) -> Quotient:
    return pooled((Quotient(*tally), cases) for tally, cases in Counter(tallies).items())
