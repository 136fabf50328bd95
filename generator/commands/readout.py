"""The `readout` command: verifies one receipt and computes its figures."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from generator.evidence.kits.kit import Kit
from generator.evidence.modes import Mode
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.manifests import Rates
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.values import Ratio
from generator.figures.comparisons import Comparison, Standings
from generator.figures.figure import LeadVerdict
from generator.figures.readout import summarise
from generator.figures.records import Across, Readout, Summary
from generator.figures.sums import Summer
from generator.project.kits import load_kit
from generator.project.receipts.reader import find_receipt, open_receipt, status_of
from generator.project.releases.publication import Publication
from generator.project.workers import on_every_core

ChooseRates = Callable[[list[str]], Mapping[str, Rates]]  # given the IDs of the configurations


class ReportedLead(Struct):
    id: str
    over: str
    points: float | None
    wins: Ratio
    low: float | None
    high: float | None
    verdict: LeadVerdict | None


class ReadoutReport(Across):
    """What `readout --json` prints."""

    kit: str
    version: str
    run_id: str
    mode: Mode
    caveat: str
    status: str
    headline: str
    configurations: list[Summary]
    leads: list[ReportedLead]
    source_differs_on: dict[str, list[str]]


class ReadRun(NamedTuple):
    receipt: Receipt
    kit: Kit
    readout: Readout
    status: str

    @property
    def report(self) -> ReadoutReport:
        receipt, readout = self.receipt, self.readout
        return ReadoutReport(
            **asdict(readout.across),
            kit=receipt.kit,
            version=receipt.version,
            run_id=receipt.run_id,
            mode=receipt.mode,
            caveat=receipt.caveat,
            status=self.status,
            headline=readout.headline.name,
            configurations=readout.configurations,
            leads=list(map(_reported, Standings(readout.results.values()).all_leads)),
            source_differs_on={name: detail.source_differs_on for name, detail in readout.details.items()},
        )


def read_run(publication: Publication, argument: str, choose_rates: ChooseRates | None = None) -> ReadRun:
    project = publication.project
    stored = open_receipt(publication, find_receipt(project, argument))
    receipt = stored.receipt
    kit = load_kit(project, project.resolve_kit(receipt.kit_ref))
    sums = verify_receipt(stored, kit, Summer(kit), on_every_core)
    receipt.attempts = []
    rates = choose_rates([counts.id for counts in receipt.totals.configurations]) if choose_rates else None
    return ReadRun(receipt, kit, summarise(receipt, kit, sums, rates), status_of(publication, kit, receipt.run_id))


def _reported(found: Comparison) -> ReportedLead:
    name, rival = found.first.figure.configuration, found.second.figure.configuration
    low, high = found.ends
    return ReportedLead(name, rival, found.points, Ratio(found.wins, found.cases), low, high, found.verdict)
