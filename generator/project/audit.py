"""Checking a whole project: every released hash, every self-test and every receipt, drafts too.

Kits and receipts are handed out one at a time, so memory follows the largest of them and not their number.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from generator.evidence.kit import Kit
from generator.evidence.names import sha256
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.receipt import Receipt, observations, parse_receipt, verify_receipt
from generator.project.kits import load_kit
from generator.project.layout import kit_order, part_of
from generator.project.ledger import RESTORE, prose_copies
from generator.project.publication import Publication, known_part
from generator.project.receipts import home_of


class Verified(NamedTuple):
    path: str
    data: bytes
    receipt: Receipt


class Audit:
    def __init__(self, publication: Publication, progress: Callable[[str], None], only: str | None = None) -> None:
        self.publication = publication
        self.project = publication.project
        self.progress = progress
        self.only = only
        self.problems = Problems()
        # What passed, in the form that a release records.
        self.kit_counts: dict[str, dict[str, Any]] = {}
        self.receipt_counts: dict[str, dict[str, Any]] = {}
        self._recorded = publication.ledger.recorded("kits") | publication.ledger.recorded("receipts")

    def kits(self) -> Iterator[Kit]:
        """Each kit version that passes its self-test. One that is withdrawn has only its hashes checked."""
        publication = self.publication
        for path, entry in prose_copies(publication.ledger):
            if path not in publication.removed:
                with self.problems.gathering():
                    publication.read_entry(path, entry)
        for ref in sorted(self.project.kits.keys() | publication.kit_paths.keys(), key=kit_order):
            if self.only not in (None, ref):
                continue
            self.progress(f"Checking {ref}")
            if kit := self._checked_kit(ref):
                yield kit

    def receipts(self, kit: Kit) -> Iterator[Verified]:
        """Each receipt of a kit version that verifies."""
        for path in self.project.kits[kit.ref]:
            part = known_part(path)
            if part.role == "receipt" and not self.publication.standing(part.subject).closed:
                self.progress(f"Verifying {part.subject}")
                with self.problems.gathering():
                    yield self._verified(kit, path)

    def _checked_kit(self, ref: str) -> Kit | None:
        publication, before = self.publication, len(self.problems.found)
        listed = [path for path in publication.kit_paths.get(ref, []) if path in publication.entries]
        for path in listed:
            # Whatever will not be read, and so hashed, on its way to being scored.
            if (
                publication.entries[path].stored not in self.project.files
                or publication.standing(known_part(path).subject).closed
            ):
                with self.problems.gathering():
                    publication.read(path)
        if released := publication.ledger.entries.get(f"kits/{ref}/kit.yaml"):
            for path in self.project.kits.get(ref, []):
                added = known_part(path).role == "definition" and path not in publication.ledger.entries
                if added and publication.standing(ref).status != "removed":
                    cause = f"this file was added to a kit version that release {released.release:04} froze"
                    self.problems.add(path, "", cause, "Move it to a new version, which `revise` starts.")
        if len(self.problems.found) == before and not publication.standing(ref).closed:
            with self.problems.gathering():
                kit = load_kit(self.project, ref, publication.read)
                self.kit_counts[ref] = self._as_recorded(ref, {"cases": len(kit.cases), "controls": len(kit.controls)})
                return kit
        return None

    def _verified(self, kit: Kit, path: str) -> Verified:
        data = self.publication.read(path)
        receipt = parse_receipt(data, path)
        verify_receipt(receipt, kit, path)
        if path != (home := home_of(kit, receipt["run_id"])):
            raise refusal(path, "run_id", f"the receipt of run {shown(receipt['run_id'])} must be {home}", "Rename it.")
        counts = {"mode": receipt["mode"], "totals": receipt["totals"]}
        if "rescored_from" in receipt:
            counts["rescored_from"] = self._origin(receipt, path)
        subject = known_part(path).subject
        self.receipt_counts[subject] = self._as_recorded(subject, counts)
        return Verified(path, data, receipt)

    def _origin(self, receipt: Receipt, path: str) -> str:
        """A rescored receipt must hold the very outputs of the released receipt that it names."""
        origin, digest = receipt["rescored_from"]["receipt"], receipt["rescored_from"]["sha256"]
        part, remedy = part_of(origin), "Make it again with `rescore`."
        if not part or part.role != "receipt" or origin not in self.publication.ledger.entries:
            raise refusal(path, "rescored_from", f"{origin} is not a published receipt", remedy)
        if origin not in self.publication.entries:
            raise refusal(path, "rescored_from", f"it holds the outputs of {origin}, which is removed", "Delete it.")
        data = self.publication.read(origin)
        old = parse_receipt(data, origin)
        same_run = all(old[key] == receipt[key] for key in ("mode", "manifest", "inputs"))
        if sha256(data) != digest or not same_run or observations(old) != observations(receipt):
            raise refusal(path, "rescored_from", f"its run differs from that of {origin}", remedy)
        return part.subject

    def _as_recorded(self, subject: str, counts: dict[str, Any]) -> dict[str, Any]:
        if self._recorded.get(subject, counts) != counts:
            cause = f"the counts that a release records for {subject} are not those that this build computes"
            raise refusal("site/releases", subject, cause, RESTORE)
        return counts
