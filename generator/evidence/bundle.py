"""Checking a bundle: one receipt and its kit, with the listings that tie them to the ID of a release.

`open_bundle` checks the set of files and their hashes. `verify_run` then scores every output again.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from generator.evidence import paths
from generator.evidence.jobs import Spread
from generator.evidence.kits.kit import Kit, make_kit
from generator.evidence.kits.selftest import ReadOutputFile, self_test
from generator.evidence.names import mismatch, run_slug
from generator.evidence.paths import RECORD, RELEASES, SUMS, files_of_kit, files_of_run, kit_file
from generator.evidence.problems import Problems, refusal
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.releases import KitCounts, ReleaseRecord

_Result = TypeVar("_Result")

DOWNLOAD_AGAIN = "Download the bundle again. If it still fails, do not trust it."
_DO_NOT_TRUST = "Do not trust this bundle."
_RELEASE_SUMS = re.compile(rf"({RELEASES}/[0-9]{{4,9}})/{SUMS}")
_LIST = re.compile(rf"{RELEASES}/[0-9]+/lists/[0-9]+-of-([1-9][0-9]{{0,5}})")


class Files(NamedTuple):
    """The files of an archive."""

    name: str  # of the archive, for messages
    digests: Mapping[str, str]  # by path
    contents: Callable[[str], bytes]  # gives bytes that have the path's digest

    def read(self, path: str) -> bytes:
        if path not in self.digests:
            raise refusal(path, "", "this file is missing from the bundle", DOWNLOAD_AGAIN, "missing")
        return self.contents(path)

    def listing(self, path: str) -> dict[str, str]:
        return paths.parse_listing(self.read(path), path, DOWNLOAD_AGAIN)


class Bundle(NamedTuple):
    """A bundle's files, with the names of the kit version, the run and the release that they belong to."""

    files: Files
    ref: str  # the kit version, like name/v1
    run: str  # the name of the receipt's file
    release_folder: str
    record: ReleaseRecord | None = None  # in a release of many receipts, the bundles do not carry the record

    @property
    def receipt_path(self) -> str:
        return f"kits/{self.ref}/receipts/{self.run}.json"

    @property
    def release_id(self) -> str:
        return self.files.digests[f"{self.release_folder}/{SUMS}"]

    @property
    def release_label(self) -> str:
        return self.release_folder.rpartition("/")[2]

    def read_receipt(self) -> StoredReceipt:
        return StoredReceipt(self.files.read(self.receipt_path), self.receipt_path, self.files.read)


def open_bundle(files: Files, release_id: str | None) -> Bundle:
    """Check every file's hash against the SHA256SUMS of the bundle and of its release, and return the bundle.

    The release's record is checked too, if the bundle has it. With `release_id`, the release must have that ID.
    """
    if SUMS not in files.digests:
        raise refusal(files.name, "", f"it has no {SUMS}, so it is not a bundle", DOWNLOAD_AGAIN, "missing")
    present = [path for path in files.digests if path != SUMS]
    _hold_to(files.listing(SUMS), files, present, f"the bundle's {SUMS}")

    bundle = _identified(files)
    sums, record = f"{bundle.release_folder}/{SUMS}", f"{bundle.release_folder}/{RECORD}"
    listed = files.listing(sums)
    lists = _lists_needed(bundle, listed)
    wanted = {sums: bundle.release_id} | {path: listed[path] for path in lists or [record] if path in listed}
    for path in lists:
        listed |= files.listing(path)
    wanted |= {own: listed[stored] for own, stored in files_of_kit(listed, bundle.ref).items()}
    wanted |= {path: listed[path] for path in files_of_run(listed, bundle.receipt_path)}
    _hold_to(wanted, files, present, sums)
    if not lists:
        bundle = bundle._replace(record=_checked_record(bundle, record))

    if release_id and release_id.strip().lower() != bundle.release_id:
        cause = f"expected the release ID {release_id}, found {bundle.release_id} (release {bundle.release_label})"
        remedy = "Give the whole ID of the release that first published this receipt. If you did, do not trust it."
        raise refusal(files.name, "", cause, remedy, "changed")
    return bundle


def kit_in(bundle: Bundle, read_output_file: ReadOutputFile, *, run_kit_code: bool) -> Kit:
    """The bundle's kit, once it has passed its self-test."""
    folder = f"kits/{bundle.ref}/"
    own = [path for path in bundle.files.digests if (found := kit_file(path)) and not found.run]
    if f"{folder}checks.py" in own and not run_kit_code:
        cause = "the verdicts were not checked, because scoring would run this code of the kit's author"
        raise refusal(f"{folder}checks.py", "", cause, "Read it and, if you trust it, add --run-kit-code.")
    kit = make_kit(bundle.ref, {path.removeprefix(folder): bundle.files.read(path) for path in own})
    self_test(kit, read_output_file)
    return kit


def verify_run(
    bundle: Bundle, kit: Kit, stored: StoredReceipt, job: Callable[[Part], _Result], spread: Spread
) -> list[_Result]:
    """Recompute every verdict, check any counts that the release records, and return `job`'s result for each part."""
    results = verify_receipt(stored, kit, job, spread)
    if run_slug(stored.receipt.run_id) != bundle.run:
        cause = "the receipt is of another run than its name says"
        raise refusal(bundle.receipt_path, "run_id", cause, _DO_NOT_TRUST, "changed")
    subject = f"{bundle.ref}/{bundle.run}"
    if bundle.record and not _has_counts(bundle.record, subject, kit, stored.receipt):
        cause = "the counts that the release records are not those of this kit and this run"
        raise refusal(f"{bundle.release_folder}/{RECORD}", subject, cause, _DO_NOT_TRUST, "verdict")
    return results


def _identified(files: Files) -> Bundle:
    """Find the archive's one receipt and its one release."""
    if "REMOVED.json" in files.digests:
        cause = "its publisher removed this receipt, so the bundle holds no answers"
        raise refusal(files.name, "", cause, DOWNLOAD_AGAIN, "missing")
    receipts = [found for path in files.digests if (found := kit_file(path)) and found.role == "receipt"]
    folders = [match[1] for path in files.digests if (match := _RELEASE_SUMS.fullmatch(path))]
    if len(receipts) != 1 or len(folders) != 1:
        cause = f"expected one receipt and one release, found {len(receipts)} and {len(folders)}"
        raise refusal(files.name, "", cause, DOWNLOAD_AGAIN, "shape")
    return Bundle(files, receipts[0].ref, receipts[0].run, folders[0])


def _lists_needed(bundle: Bundle, listed: Mapping[str, str]) -> list[str]:
    """If a release splits its hashes into lists, return the paths of those that cover this run and its kit."""
    count = next((int(match[1]) for path in listed if (match := _LIST.fullmatch(path))), None)
    subjects = f"{bundle.ref}/{bundle.run}", bundle.ref
    return [f"{bundle.release_folder}/{paths.list_of(subject, count)}" for subject in subjects] if count else []


def _checked_record(bundle: Bundle, file: str) -> ReleaseRecord:
    """Read the release's record, and check that it adds this receipt and has the same hashes for the kit."""
    record = paths.parse_record(bundle.files.read(file), file)
    if paths.folder_of(record.number) != bundle.release_folder:
        raise refusal(file, "number", f"it is the record of release {record.number:04}", DOWNLOAD_AGAIN, "ledger")
    added = [*files_of_kit(record.added, bundle.ref), *files_of_run(record.added, bundle.receipt_path)]
    compared = {*added, *files_of_run(bundle.files.digests, bundle.receipt_path)}
    present = [path for path in bundle.files.digests if path in compared]
    _hold_to({path: record.added[path] for path in added}, bundle.files, present, file)
    return record


def _hold_to(digests: Mapping[str, str], files: Files, covered: list[str], source: str) -> None:
    """Refuse unless `covered` has exactly the paths in `digests`, with those hashes. `source` names the listing."""
    problems, present = Problems(), set(covered)
    for path in sorted(present | digests.keys()):
        if path not in present:
            problems.add(path, "", f"{source} lists this file, but it is missing", DOWNLOAD_AGAIN, "missing")
        elif path not in digests:
            problems.add(path, "", f"this file was added: {source} does not list it", DOWNLOAD_AGAIN, "changed")
        elif files.digests[path] != digests[path]:
            cause = f"it does not match {source}: {mismatch(files.read(path), digests[path])}"
            problems.add(path, "", cause, DOWNLOAD_AGAIN, "changed")
    problems.raise_any()


def _has_counts(record: ReleaseRecord, subject: str, kit: Kit, receipt: Receipt) -> bool:
    recorded, counts = record.receipts.get(subject), KitCounts(len(kit.cases), len(kit.controls))
    if recorded is None or record.kits.get(kit.ref, counts) != counts:
        return False
    return (recorded.mode, recorded.totals) == (receipt.mode, receipt.totals)
