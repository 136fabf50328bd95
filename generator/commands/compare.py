"""`compare`: what moved between two runs of a kit, and whether that breaches the gate."""

from typing import NamedTuple

from msgspec import Struct

from generator.commands.readout import ReadRun, read_run
from generator.evidence.modes import Mode
from generator.evidence.problems import refusal
from generator.evidence.records.receipts import Totals
from generator.figures.comparison import Move, Questions, Retest, Side, compare, sides_of
from generator.figures.figure import ACCEPTANCE
from generator.figures.gate import Bounds, Breach, breaches, key_breach
from generator.project.releases.publication import Publication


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
    """What moved for one configuration. `Retest` explains the members."""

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


class Comparison(NamedTuple):
    before: ReadRun
    after: ReadRun
    retests: list[Retest]
    unmatched: list[str]  # the configurations that only one of the runs has
    gate: Gate | None  # None where no bound was set

    @property
    def report(self) -> ComparisonReport:
        changes = list(map(_changes, self.retests))
        return ComparisonReport(_compared(self.before), _compared(self.after), changes, self.unmatched, self.gate)


def compare_runs(publication: Publication, earlier: str, later: str, bounds: Bounds) -> Comparison:
    before, after = read_run(publication, earlier), read_run(publication, later)
    if before.kit.name != after.kit.name:
        cause = f"it is a run of {after.kit.name}, and the other of {before.kit.name}"
        raise refusal(later, "kit", cause, "Compare two runs of one kit.", "question")
    old, new = (sides_of(run.readout, Questions.of(run.kit)) for run in (before, after))
    retests = compare(old, new)
    if not retests:
        cause = "the two runs have no configuration ID or model in common"
        raise refusal(later, "", cause, "Compare runs that share one.", "missing")
    gone = _unmatched(old, [retest.before for retest in retests])
    unmatched = gone + _unmatched(new, [retest.after for retest in retests])
    if bounds == Bounds():
        return Comparison(before, after, retests, unmatched, None)
    found = [*key_breach(before.kit, after.kit), *(Breach("configuration_gone", name) for name in gone)]
    if "withdrawn" in (before.status, after.status):
        found.append(Breach("withdrawn"))
    for retest in retests:
        found += breaches(retest, before.readout, after.readout, bounds)
    return Comparison(before, after, retests, unmatched, Gate(not found, found))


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
