"""`verify`: checking a downloaded bundle, with no project."""

from pathlib import Path
from typing import NamedTuple

from generator.evidence.kits.kit import Kit
from generator.evidence.problems import refusal
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.releases import KitCounts, ReleaseRecord
from generator.figures.readout import summarise
from generator.figures.records import Readout
from generator.figures.sums import Summer
from generator.project.bundles.reader import Bundle, open_bundle
from generator.project.kits import tested_kit
from generator.project.layout import file_info
from generator.project.receipts.reader import home_of
from generator.project.releases.ledger import RECORD
from generator.project.workers import on_every_core

_DO_NOT_TRUST = "Do not trust this bundle."


class Verified(NamedTuple):
    receipt: Receipt
    readout: Readout
    graded: int  # how many verdicts rest on a recorded grade, which nothing here can recompute

    @property
    def graders(self) -> list[str]:
        return list(dict.fromkeys(name for counts in self.receipt.totals.configurations for name in counts.graded_by))


def check_hashes(path: Path, release_id: str | None) -> Bundle:
    bundle = open_bundle(path)
    if release_id and release_id.strip().lower() != bundle.release_id:
        cause = f"expected the release ID {release_id}, found {bundle.release_id} (release {bundle.release_label})"
        remedy = "Give the whole ID of the release that first published this receipt. If you did, do not trust it."
        raise refusal(str(path), "", cause, remedy, "changed")
    return bundle


def check_verdicts(bundle: Bundle, *, run_kit_code: bool) -> Verified:
    """The kit's self-test, every verdict, and the counts that the release records."""
    if "checks.py" in bundle.kit_files and not run_kit_code:
        cause = "the verdicts were not checked, because scoring would run this code of the kit's author"
        raise refusal(f"kits/{bundle.kit}/checks.py", "", cause, "Read it and, if you trust it, add --run-kit-code.")
    kit = tested_kit(bundle.kit, bundle.kit_files)
    stored = StoredReceipt(bundle.read(bundle.receipt_path), bundle.receipt_path, bundle.read)
    summer = Summer(stored.receipt, kit)
    results = verify_receipt(stored, kit, lambda part: (summer(part), _count_graded(part)), on_every_core)
    sums, graded = zip(*results, strict=True)
    if home_of(kit, stored.receipt.run_id) != bundle.receipt_path:
        cause = "the receipt is of another run than its name says"
        raise refusal(bundle.receipt_path, "run_id", cause, _DO_NOT_TRUST, "changed")
    if bundle.record and not _agrees(bundle.record, kit, stored):
        cause = "the counts that the release records are not those of this kit and this run"
        subject = str(file_info(stored.file).subject)
        raise refusal(f"{bundle.release_folder}/{RECORD}", subject, cause, _DO_NOT_TRUST, "verdict")
    return Verified(stored.receipt, summarise(stored.receipt, kit, sums), sum(graded))


def _count_graded(part: Part) -> int:
    return sum(bool(result.verdict.graded_by) for result in part.attempts)


def _agrees(record: ReleaseRecord, kit: Kit, stored: StoredReceipt) -> bool:
    recorded = record.receipts.get(str(file_info(stored.file).subject))
    counts = KitCounts(len(kit.cases), len(kit.controls))
    if recorded is None or record.kits.get(kit.ref, counts) != counts:
        return False
    return (recorded.mode, recorded.totals) == (stored.receipt.mode, stored.receipt.totals)
