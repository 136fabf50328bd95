"""Checking every hash, kit self-test and receipt that a site publishes. Drafts that it leaves out are not read.

Kits are loaded one at a time and each receipt is checked separately, so memory does not grow with their number.
"""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import groupby
from typing import TypeVar

from msgspec import structs

from generator.evidence import jsontext, limits
from generator.evidence.jobs import gathering, serially
from generator.evidence.kits.kit import Kit
from generator.evidence.names import sha256
from generator.evidence.problems import Problem, Problems, Refused, refusal, shown
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_parts
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Origin
from generator.evidence.records.releases import KitCounts, ReceiptCounts
from generator.project import workers
from generator.project.kits import is_named_by_others, read_kit_files, tested_kit
from generator.project.layout import file_info, file_info_or_none, kit_order
from generator.project.receipts.reader import home_of
from generator.project.releases.ledger import RESTORE, prose_copies
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject

_Result = TypeVar("_Result")


class Audit:
    """Checks a publication's kits and receipts, and gathers their problems and counts."""

    def __init__(self, publication: Publication, progress: Callable[[str], None], only: str | None = None) -> None:
        self.publication = publication
        self.project = publication.project
        self.progress = progress
        self.only = only
        self.problems = Problems()
        self.warnings: list[str] = []
        # What passed, in the form that a release records.
        self.kit_counts: dict[str, KitCounts] = {}
        self.receipt_counts: dict[str, ReceiptCounts] = {}
        self._recorded: dict[Subject, KitCounts | ReceiptCounts] = {**publication.ledger.recorded_receipts()}
        self._recorded |= {Subject.parse(ref): counts for ref, counts in publication.ledger.recorded_kits().items()}

    def kits(self) -> Iterator[Kit]:
        """Yield each kit version that passes its self-test. A withdrawn one is skipped once its hashes are checked."""
        publication = self.publication
        for path, entry in prose_copies(publication.ledger):
            if path not in publication.removed:
                with self.problems.gathering():
                    publication.read_entry(path, entry)
        for ref in sorted(publication.kit_paths, key=kit_order):
            if self.only not in (None, ref):
                continue
            self.progress(f"Checking {ref}")
            if kit := self._checked_kit(ref):
                yield kit

    def each_receipt(
        self,
        refs: Iterable[str],
        job: Callable[[str], _Result],
        keep: Callable[[_Result], None],
        job_in_parent: Callable[[str], _Result] | None = None,
    ) -> None:
        """Run a job on the path of each receipt of these kit versions, and note the problems of those that fail.

        A large receipt's job runs in this process, so that its parts can go to workers. Other jobs may run in a
        worker, so they must change nothing.
        """
        receipts = [path for ref in refs for path in self._receipts(ref)]
        for are_large, group in groupby(receipts, self._is_large):
            paths = list(group)
            spread = serially if are_large else workers.for_sizes([self.publication.size_of(path) for path in paths])
            chosen = job_in_parent if job_in_parent and spread is serially else job
            gathering(spread, self.problems)(chosen, paths, keep)

    def _is_large(self, path: str) -> bool:
        """Whether a receipt is split into several files, or is big enough to be, since format 1 never split one."""
        publication = self.publication
        in_parts = len(publication.paths_of(file_info(path).subject)) > 1
        return in_parts or publication.size_of(path) > limits.SINGLE_RECEIPT_BYTES

    def load(self, version: Subject) -> Kit:
        """Load a kit version from its published files only, ignoring any unreleased prompt in its folder."""
        return tested_kit(version.ref, read_kit_files(self.publication.paths_of(version), self.publication.read))

    def open(self, path: str) -> StoredReceipt:
        self.progress(f"Verifying {file_info(path).subject}")
        return StoredReceipt(self.publication.read(path), path, self.publication.read)

    def verify(
        self, stored: StoredReceipt, kit: Kit, job: Callable[[Part], _Result], keep: Callable[[_Result], None]
    ) -> ReceiptCounts:
        """Score a receipt again and return its counts. Refuse if they differ from those that its release recorded.

        Also refuse a receipt at the wrong path, or a rescored one whose outputs differ from the original run's.
        """
        receipt, path, entries = stored.receipt, stored.file, self.publication.entries
        if unlisted := [file for file in stored.part_files if file not in entries]:
            cause = f"this part of {path} is missing, or is not released with it"
            raise refusal(unlisted[0], "", cause, "Restore it, or make the receipt again.", "missing")
        verify_parts(stored, kit, job, keep, workers.on_every_core)
        if path != (home := home_of(kit, receipt.run_id)):
            raise refusal(path, "run_id", f"the receipt of run {shown(receipt.run_id)} must be {home}", "Rename it.")
        origin = self._origin(stored, receipt.rescored_from) if receipt.rescored_from else None
        counts = ReceiptCounts(receipt.mode, receipt.totals, origin)
        self._hold_to_ledger(file_info(path).subject, counts)
        return counts

    def _receipts(self, ref: str) -> list[str]:
        """The paths of a kit version's receipts that are not withdrawn or removed."""
        files = {path: file_info(path) for path in self.publication.kit_paths[ref]}
        standing = self.publication.standing
        return [path for path, info in files.items() if info.role == "receipt" and not standing(info.subject).closed]

    def _checked_kit(self, ref: str) -> Kit | None:
        """Load and check a kit version. Return None if it is withdrawn or removed, or after recording a problem."""
        publication, version = self.publication, Subject.parse(ref)
        paths = [path for path in publication.kit_paths[ref] if path in publication.entries]
        with self.problems.gathering():
            if problems := [*self._unscored_problems(paths), *self._added_to_frozen(version)]:
                raise Refused(problems)
            if publication.standing(version).closed:
                return None
            kit = self.load(version)
            counts = KitCounts(len(kit.cases), len(kit.controls))
            self._hold_to_ledger(version, counts)
            self.kit_counts[ref] = counts
            return kit
        return None

    def _unscored_problems(self, paths: list[str]) -> list[Problem]:
        """Return a problem for each of `paths` that is missing, or that is withdrawn and no longer matches its hash.

        Other files need no check here, because their hashes are checked when they are read for scoring.
        """
        publication, problems = self.publication, Problems()
        for path in paths:
            is_missing = publication.entries[path].stored not in self.project.files
            if is_missing or publication.standing(file_info(path).subject).closed:
                with problems.gathering():
                    publication.read(path)
        return problems.found

    def _added_to_frozen(self, version: Subject) -> Iterator[Problem]:
        released = self.publication.ledger.entries
        settings = released.get(f"kits/{version}/kit.yaml")
        if not settings or self.publication.standing(version).status == "removed":
            return
        for path in self.project.kits.get(version.ref, []):
            if file_info(path).role == "definition" and path not in released and not is_named_by_others(path):
                cause = f"this file was added to a kit version that release {settings.release:04} froze"
                yield Problem(path, "", cause, "Move it to a new version, which `revise` starts.", "changed")

    def _origin(self, stored: StoredReceipt, origin: Origin) -> str:
        """The run from which a receipt was rescored. Refuses unless that run is released and has the same outputs."""
        path, info, remedy = stored.file, file_info_or_none(origin.receipt), "Make it again with `rescore`."
        if origin.receipt in self.publication.removed:
            cause = f"it holds the outputs of {origin.receipt}, which is removed"
            raise refusal(path, "rescored_from", cause, "Delete it.", "leak")
        if not info or info.role != "receipt" or origin.receipt not in self.publication.ledger.entries:
            raise refusal(path, "rescored_from", f"{origin.receipt} is not a published receipt", remedy, "missing")
        old = self.open(origin.receipt)
        if sha256(old.data) != origin.sha256 or _run_itself(old) != _run_itself(stored):
            raise refusal(path, "rescored_from", f"its run differs from that of {origin.receipt}", remedy, "changed")
        return str(info.subject)

    def _hold_to_ledger(self, subject: Subject, counts: KitCounts | ReceiptCounts) -> None:
        if self._recorded.get(subject, counts) != counts:
            cause = f"the counts that a release records for {subject} are not those that this build computes"
            raise refusal("site/releases", str(subject), cause, RESTORE, "ledger")


def _run_itself(stored: StoredReceipt) -> tuple[object, ...]:
    """Return a value that is equal for a run and its rescored copy: it ignores verdicts, grades and attempt order."""
    receipt = stored.receipt
    rows = (jsontext.dump_record(structs.replace(attempt, grades=None)) for attempt, _ in stored.attempts())
    digests = sorted(blake2b(row, digest_size=20).digest() for row in rows)
    return (
        receipt.mode,
        structs.replace(receipt.manifest or Manifest(), graders=[]),
        receipt.inputs,
        sha256(b"".join(digests)),
    )
