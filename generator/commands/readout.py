"""`readout` and `compare`: receipts verified, and made into figures."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from generator.evidence.kits.kit import Kit
from generator.evidence.problems import refusal
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.manifests import Rates
from generator.evidence.records.receipts import Receipt
from generator.figures.comparison import Questions, Retest, Side, compare, sides_of
from generator.figures.gate import Bounds, Breach, breaches, key_breach
from generator.figures.readout import summarise
from generator.figures.records import Readout
from generator.figures.sums import Summer
from generator.project.kits import load_kit
from generator.project.receipts.reader import find_receipt, open_receipt, status_of
from generator.project.releases.publication import Publication
from generator.project.workers import on_every_core

ChooseRates = Callable[[list[str]], Mapping[str, Rates]]  # given the IDs of the configurations


class ReadRun(NamedTuple):
    receipt: Receipt
    kit: Kit
    readout: Readout
    status: str

    @property
    def sides(self) -> list[Side]:
        return sides_of(self.readout, Questions.of(self.kit))


class Comparison(NamedTuple):
    before: ReadRun
    after: ReadRun
    retests: list[Retest]
    gone: list[str]  # configurations of the earlier run that the later one lacks
    new: list[str]
    breaches: list[Breach] | None  # None where no bound was set


def read_run(publication: Publication, argument: str, choose_rates: ChooseRates | None = None) -> ReadRun:
    project = publication.project
    stored = open_receipt(publication, find_receipt(project, argument))
    receipt = stored.receipt
    kit = load_kit(project, project.resolve_kit(receipt.kit_ref))
    sums = verify_receipt(stored, kit, Summer(receipt, kit), on_every_core)
    receipt.attempts = []
    rates = choose_rates([counts.id for counts in receipt.totals.configurations]) if choose_rates else None
    return ReadRun(receipt, kit, summarise(receipt, kit, sums, rates), status_of(publication, kit, receipt.run_id))


def compare_runs(publication: Publication, earlier: str, later: str, bounds: Bounds) -> Comparison:
    before, after = read_run(publication, earlier), read_run(publication, later)
    if before.kit.name != after.kit.name:
        cause = f"it is a run of {after.kit.name}, and the other of {before.kit.name}"
        raise refusal(later, "kit", cause, "Compare two runs of one kit.", "question")
    retests = compare(before.sides, after.sides)
    if not retests:
        cause = "the two runs have no configuration ID or model in common"
        raise refusal(later, "", cause, "Compare runs that share one.", "missing")
    matched_before, matched_after = {found.before.id for found in retests}, {found.after.id for found in retests}
    gone = [side.id for side in before.sides if side.id not in matched_before]
    new = [side.id for side in after.sides if side.id not in matched_after]
    if bounds == Bounds():
        return Comparison(before, after, retests, gone, new, None)
    found = [*key_breach(before.kit, after.kit), *(Breach("configuration_gone", name) for name in gone)]
    if "withdrawn" in (before.status, after.status):
        found.append(Breach("withdrawn"))
    for retest in retests:
        found += breaches(retest, before.readout, after.readout, bounds)
    return Comparison(before, after, retests, gone, new, found)
