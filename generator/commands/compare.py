"""The `compare` command: finds how two runs of a kit differ, and whether the later one is within the user's limits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from generator.commands.readout import ReadRun, read_run
from generator.evidence.kits.kit import Kit
from generator.evidence.modes import Mode
from generator.evidence.problems import listed, refusal, shown
from generator.evidence.records.receipts import Totals
from generator.figures.figure import ACCEPTANCE
from generator.figures.gate import Bounds, Breach, Candidate, below_floors, breaches, key_breach
from generator.figures.retests import Move, Questions, Retest, Side, matched_retests, retest, sides_of
from generator.ingest.review import item_id
from generator.project.receipts.reader import find_receipt, open_receipt
from generator.project.releases.publication import Publication

_Undecided = tuple[str, str, int, str]  # the figure that it leaves open, its case, its repetition and its digest


class ComparedRun(Struct):
    kit: str
    version: str
    run_id: str
    mode: Mode
    totals: Totals
    status: str


class ComparedModel(Struct):
    id: str
    model_id: str | None


class Changes(Struct):
    """How one model's results changed between two runs, as printed in JSON. The class `Retest` documents the fields."""

    before: ComparedModel
    after: ComparedModel
    figure: str  # the name of the measure by which cases improved or regressed
    improved: list[Move]
    regressed: list[Move]
    unchanged: int
    open: list[str]
    left_out: int
    same_key: bool


class Gate(Struct):
    passed: bool
    breaches: list[Breach]


class ComparisonReport(Struct):
    """What `compare --json` prints."""

    before: ComparedRun
    after: ComparedRun
    configurations: list[Changes]
    unmatched: list[str]
    gate: Gate | None


class RunComparison(NamedTuple):
    before: ReadRun
    after: ReadRun
    retests: list[Retest]
    unmatched: list[str]  # the configurations that only one of the runs has
    gate: Gate | None  # None where no bound was set

    @property
    def report(self) -> ComparisonReport:
        changes = list(map(_changes, self.retests))
        return ComparisonReport(_compared(self.before), _compared(self.after), changes, self.unmatched, self.gate)


def compare_runs(
    publication: Publication, earlier: str, later: str, bounds: Bounds, pairs: Sequence[str]
) -> RunComparison:
    """Compare two runs of a kit, and check the later one against the limits in `bounds`, if there are any.

    Each of `pairs` is a string like `A=B`, which compares model A of the earlier run with model B of the later one.
    """
    before = read_run(publication, earlier)
    after = before if later == earlier else read_run(publication, later)
    if before.kit.name != after.kit.name:
        cause = f"it is a run of {after.kit.name}, and the other of {before.kit.name}"
        raise refusal(later, "kit", cause, "Compare two runs of one kit.", "question")
    old, new = (sides_of(run.readout, Questions.of(run.kit)) for run in (before, after))
    retests = [_named_pair(pair, old, new) for pair in pairs] or matched_retests(old, new)
    if not retests:
        cause = "the two runs have no model in common"
        raise refusal(later, "", cause, "Say which to compare, with --pair A=B.", "missing")
    gone = [] if pairs else _unmatched(old, [found.before for found in retests])
    added = [] if pairs else _unmatched(new, [found.after for found in retests])
    if bounds == Bounds():
        return RunComparison(before, after, retests, gone + added, None)
    found = [*key_breach(before.kit, after.kit), *(Breach("configuration_gone", name) for name in gone)]
    if "withdrawn" in (before.status, after.status):
        found.append(Breach("withdrawn"))
    gated = {name: Candidate(after.kit, after.readout, name) for name in [*(one.after.id for one in retests), *added]}
    then = now = defaultdict[str, set[_Undecided]](set)
    if bounds.limit_falls and before.readout.has_undecided and after.readout.has_undecided:
        then, now = _undecided(publication, earlier, before.kit), _undecided(publication, later, after.kit)
    for one in retests:
        repeated = Counter(answer[:2] for answer in then[one.before.id] & now[one.after.id])
        found += breaches(Candidate(before.kit, before.readout, one.before.id), gated[one.after.id], bounds, repeated)
    for candidate in gated.values():
        found += below_floors(candidate, bounds.floors)
    return RunComparison(before, after, retests, gone + added, Gate(not found, found))


def _undecided(publication: Publication, argument: str, kit: Kit) -> defaultdict[str, set[_Undecided]]:
    """Read a receipt again, and return a dict from model ID to its answers that still lack a verdict or a score."""
    found = defaultdict[str, set[_Undecided]](set)
    for row, _ in open_receipt(publication, find_receipt(publication.project, argument)).recorded_attempts():
        figures = [ACCEPTANCE] if row.outcome == "ungraded" else []
        if row.outcome in ("accepted", "ungraded", "task"):
            scores = [f"score-{field.name}" for field in kit.graded_fields if field.name not in (row.grades or ())]
            figures += [*scores, "score"] if scores else []
        for figure in figures:
            found[row.configuration_id].add((figure, row.case_id, row.repetition, item_id(kit, row, "")))
    return found


def _named_pair(pair: str, old: list[Side], new: list[Side]) -> Retest:
    # An ID may hold a `=` of its own, so the text is matched against each pair of IDs and not split.
    for before, after in product(old, new):
        if pair == f"{before.id}={after.id}":
            return retest(before, after)
    earlier, later = (listed((side.id for side in sides), 20) for sides in (old, new))
    cause = f"{shown(pair)} does not name a model of each run"
    raise refusal("--pair", "", cause, f"Write A=B, where A is one of {earlier} and B one of {later}.", "missing")


def _unmatched(sides: list[Side], matched: list[Side]) -> list[str]:
    ids = {side.id for side in matched}
    return [side.id for side in sides if side.id not in ids]


def _compared(run: ReadRun) -> ComparedRun:
    receipt = run.receipt
    return ComparedRun(receipt.kit, receipt.version, receipt.run_id, receipt.mode, receipt.totals, run.status)


def _changes(retest: Retest) -> Changes:
    return Changes(
        before=ComparedModel(retest.before.id, retest.before.model_id),
        after=ComparedModel(retest.after.id, retest.after.model_id),
        figure=retest.score.name if retest.score else ACCEPTANCE,
        improved=retest.improved,
        regressed=retest.regressed,
        unchanged=retest.unchanged,
        open=retest.open,
        left_out=retest.left_out,
        same_key=retest.same_key,
    )
