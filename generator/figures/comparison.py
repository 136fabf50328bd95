"""A re-test: what moved between two runs, case by case."""

from collections.abc import Callable
from typing import NamedTuple

from generator.evidence.kits.kit import Kit
from generator.figures.cells import Cells
from generator.figures.records import Readout


class Questions(NamedTuple):
    """What a kit version asked and expected, without its text."""

    inputs: dict[str, str]  # digests, by case
    key: tuple[str, ...]  # the hashes of what decides a verdict

    @classmethod
    def of(cls, kit: Kit) -> "Questions":
        return cls(kit.input_digests, (kit.hashes.fixture, kit.hashes.schema, kit.hashes.script))


class Side(NamedTuple):
    """One configuration of one run: small enough to keep for every run of a kit."""

    id: str
    model_id: str | None
    questions: Questions
    cells: list[Cells]  # in the order of the cases


class Move(NamedTuple):
    """A case, with its accepted answers and its settled ones in each run."""

    case_id: str
    before: tuple[int, int]
    after: tuple[int, int]

    @property
    def gain(self) -> int:
        """Positive if the share of accepted cells rose, and negative if it fell."""
        return self.after[0] * self.before[1] - self.before[0] * self.after[1]


class Retest(NamedTuple):
    before: Side
    after: Side
    improved: list[Move]
    regressed: list[Move]
    unchanged: int
    open: list[str]  # cases that cannot be compared, because their requests failed in one of the runs
    left_out: int  # cases that one run lacks or has not graded, or whose input differs
    same_key: bool


_LIKENESSES: tuple[Callable[[Side, Side], bool], ...] = (
    lambda old, new: old.id == new.id and old.model_id == new.model_id,
    lambda old, new: old.model_id is not None and old.model_id == new.model_id,
    lambda old, new: old.id == new.id,
)


def sides_of(readout: Readout, questions: Questions) -> list[Side]:
    return [Side(c.id, c.model_id, questions, readout.details[c.id].cells) for c in readout.configurations]


def compare(before: list[Side], after: list[Side]) -> list[Retest]:
    """Configurations are matched by ID and model, then by model, then by ID; two lone ones always match."""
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
    earlier, later = _judged_cases(before), _judged_cases(after)
    shared = [case for case in later if before.questions.inputs.get(case) == after.questions.inputs[case]]
    moves = [Move(case, earlier[case], later[case]) for case in shared if case in earlier]
    still_open = [move.case_id for move in moves if not move.before[1] or not move.after[1]]
    improved = [move for move in moves if move.gain > 0]
    regressed = [move for move in moves if move.gain < 0]
    return Retest(
        before=before,
        after=after,
        improved=improved,
        regressed=regressed,
        unchanged=len(moves) - len(improved) - len(regressed) - len(still_open),
        open=still_open,
        left_out=len(earlier | later) - len(moves),
        same_key=before.questions.key == after.questions.key,
    )


def retest_on_shared_cells(before: Side, after: Side) -> Retest:
    """Compare two results under one key, on only the repetitions that both have settled."""
    cases = list(zip(before.cells, after.cells, strict=True))
    left_out = sum(bool(old.judged | new.judged) and not old.judged & new.judged for old, new in cases)

    def narrowed(side: Side, other: Side) -> Side:
        return side._replace(cells=list(map(_on_shared_cells, side.cells, other.cells)))

    return retest(narrowed(before, after), narrowed(after, before))._replace(left_out=left_out)


def _on_shared_cells(ours: Cells, theirs: Cells) -> Cells:
    """A repetition whose request failed on either side counts as failed on both."""
    judged, settled = ours.judged & theirs.judged, ours.settled & theirs.settled
    return Cells(attempted=judged, accepted=ours.accepted & settled, failed_transports=judged & ~settled)


def _judged_cases(side: Side) -> dict[str, tuple[int, int]]:
    return {
        case: (cells.accepted.bit_count(), cells.settled.bit_count())
        for case, cells in zip(side.questions.inputs, side.cells, strict=True)
        if cells.judged
    }
