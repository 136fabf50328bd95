"""The `readout` command: verifies one receipt and computes its figures."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from generator.evidence.kits.kit import Kit
from generator.evidence.modes import Mode
from generator.evidence.receipts.parts import Scored
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Rates
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.values import Json, Ratio
from generator.evidence.records.verdicts import Outcome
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


class AttemptRow(NamedTuple):
    """One verified attempt, with its case and its verdict, flat enough to be a row of a data frame."""

    model: str  # its ID in the run, as in links and in `compare`
    model_id: str | None
    case_id: str
    class_name: str
    repetition: int
    attempt: int
    decides: bool  # False for an attempt that a retry replaced
    outcome: Outcome
    input: Json
    expected: dict[str, Json]
    output: str | None
    failed_fields: tuple[str, ...]
    scores: dict[str, float | None]  # by graded field
    latency_ms: float | None
    recorded: Attempt  # all that the receipt holds of it, such as tokens, grades, passages and the transcript


def read_attempts(publication: Publication, argument: str) -> list[AttemptRow]:
    stored, kit = _opened(publication, argument)
    manifest = stored.receipt.manifest
    models = {entry.id: entry.model_id for entry in manifest.configurations} if manifest else {}

    def row_of(result: Scored) -> AttemptRow:
        attempt, verdict, case = result.attempt, result.verdict, kit.cases[result.attempt.case_id]
        scores = zip(kit.graded_fields, verdict.scores, strict=True)
        return AttemptRow(
            model=attempt.configuration_id,
            model_id=models.get(attempt.configuration_id),
            case_id=case.id,
            class_name=case.class_name,
            repetition=attempt.repetition,
            attempt=attempt.attempt,
            decides=result.decides,
            outcome=verdict.outcome,
            input=case.input,
            expected=case.expected,
            output=attempt.output,
            failed_fields=verdict.failed_fields,
            scores={field.name: None if score is None else float(score) for field, score in scores},
            latency_ms=None if attempt.latency_ms is None else float(attempt.latency_ms),
            recorded=attempt,
        )

    return list(chain(*verify_receipt(stored, kit, lambda part: list(map(row_of, part.attempts)))))


def _opened(publication: Publication, argument: str) -> tuple[StoredReceipt, Kit]:
    project = publication.project
    stored = open_receipt(publication, find_receipt(project, argument))
    return stored, load_kit(project, project.resolve_kit(stored.receipt.kit_ref))


def read_run(publication: Publication, argument: str, choose_rates: ChooseRates | None = None) -> ReadRun:
    stored, kit = _opened(publication, argument)
    receipt = stored.receipt
    sums = verify_receipt(stored, kit, Summer(kit), on_every_core)
    receipt.attempts = []
    rates = choose_rates([counts.id for counts in receipt.totals.configurations]) if choose_rates else None
    return ReadRun(receipt, kit, summarise(receipt, kit, sums, rates), status_of(publication, kit, receipt.run_id))


def _reported(found: Comparison) -> ReportedLead:
    name, rival = found.first.figure.configuration, found.second.figure.configuration
    low, high = found.ends
    return ReportedLead(name, rival, found.points, Ratio(found.wins, found.cases), low, high, found.verdict)
