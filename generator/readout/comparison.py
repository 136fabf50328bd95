"""A re-test: what moved between two runs, case by case."""

from typing import Any, NamedTuple

from generator.evidence.kit import Kit
from generator.readout.cases import Tally, lead
from generator.readout.summary import Readout


class Questions(NamedTuple):
    """What a kit version asked and expected, without its text."""

    inputs: dict[str, str]
    key: tuple[str, ...]

    @classmethod
    def of(cls, kit: Kit) -> "Questions":
        return cls(kit.input_digests, tuple(kit.hashes[name] for name in ("fixture", "schema", "script")))


class Side(NamedTuple):
    """One configuration of one run: small enough to keep for every run of a kit."""

    id: str
    model_id: str | None
    questions: Questions
    tallies: list[Tally | None]  # in fixture order


class Move(NamedTuple):
    case_id: str
    before: Tally
    after: Tally


class Retest(NamedTuple):
    before: Side
    after: Side
    improved: list[Move]
    regressed: list[Move]
    unchanged: int
    left_out: int  # cases that one run lacks, or whose input differs
    same_key: bool

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "before": {"id": self.before.id, "model_id": self.before.model_id},
            "after": {"id": self.after.id, "model_id": self.after.model_id},
            "improved": [move._asdict() for move in self.improved],
            "regressed": [move._asdict() for move in self.regressed],
        }


def sides_of(readout: Readout, questions: Questions) -> list[Side]:
    return [
        Side(c["id"], c["model_id"], questions, list(map(readout.tallies[c["id"]].get, questions.inputs)))
        for c in readout.configurations
    ]


def compare(before: list[Side], after: list[Side]) -> list[Retest]:
    """Configurations are matched by ID and model, then by model, then by ID; two lone ones always match."""
    if len(before) == len(after) == 1:
        return [_retest(before[0], after[0])]
    waiting, matched = list(before), {}
    for attributes in (("id", "model_id"), ("model_id",), ("id",)):
        for new in after:
            same = (old for old in waiting if all(getattr(old, a) == getattr(new, a) is not None for a in attributes))
            if new.id not in matched and (old := next(same, None)):
                matched[new.id] = old
                waiting.remove(old)
    return [_retest(matched[new.id], new) for new in after if new.id in matched]


def _retest(before: Side, after: Side) -> Retest:
    earlier, later = (
        {case: tally for case, tally in zip(side.questions.inputs, side.tallies, strict=True) if tally}
        for side in (before, after)
    )
    moves = [
        Move(case, earlier[case], tally)
        for case, tally in later.items()
        if case in earlier and before.questions.inputs[case] == after.questions.inputs[case]
    ]
    improved = [move for move in moves if lead(move.after, move.before) > 0]
    regressed = [move for move in moves if lead(move.after, move.before) < 0]
    unchanged, left_out = len(moves) - len(improved) - len(regressed), len(earlier | later) - len(moves)
    return Retest(before, after, improved, regressed, unchanged, left_out, before.questions.key == after.questions.key)
