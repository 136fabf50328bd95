"""Opening a downloaded bundle: its set of files and their hashes, held to its own listing and to its release's."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from generator.evidence.names import mismatch
from generator.evidence.problems import Problems, Refused, refusal
from generator.evidence.records.releases import ReleaseRecord
from generator.project.bundles.archives import DOWNLOAD_AGAIN, Download
from generator.project.bundles.writer import files_of_kit, files_of_run
from generator.project.kits import read_kit_files
from generator.project.layout import RELEASES, file_info, file_info_or_none
from generator.project.releases.ledger import RECORD, SUMS, folder_of, list_of, parse_listing, parse_record

_RELEASE_SUMS = re.compile(rf"({RELEASES}/[0-9]{{4,9}})/{SUMS}")
_LIST = re.compile(rf"{RELEASES}/[0-9]+/lists/[0-9]+-of-([1-9][0-9]{{0,5}})")


class Bundle(NamedTuple):
    release_folder: str
    release_id: str
    record: ReleaseRecord | None  # the bundles of a release of many receipts do not carry it
    receipt_path: str
    files: list[str]  # all but the bundle's own listing
    archive: Download

    @property
    def release_label(self) -> str:
        return self.release_folder.rpartition("/")[2]

    @property
    def kit(self) -> str:
        return file_info(self.receipt_path).kit

    @property
    def kit_files(self) -> dict[str, bytes]:
        return read_kit_files(filter(file_info_or_none, self.files), self.read)

    def read(self, path: str) -> bytes:
        if path not in self.archive.digests:
            raise refusal(path, "", "this file is missing from the bundle", DOWNLOAD_AGAIN, "missing")
        return self.archive.read(path)


def open_bundle(path: Path) -> Bundle:
    name, archive = str(path), Download(path)
    if SUMS not in archive.digests:
        raise refusal(name, "", f"it has no {SUMS}, so it is not a bundle", DOWNLOAD_AGAIN, "missing")
    files = [file for file in archive.digests if file != SUMS]
    _hold_to(_listing(archive.read(SUMS), SUMS), archive, files, f"the bundle's {SUMS}")

    receipt, folder = _receipt_and_release(files, name)
    sums_file, record_file = f"{folder}/{SUMS}", f"{folder}/{RECORD}"
    bundle = Bundle(folder, archive.digests[sums_file], None, receipt, files, archive)
    listed = _listing(archive.read(sums_file), sums_file)
    lists = _lists_needed(bundle, listed)
    wanted = {sums_file: bundle.release_id} | {file: listed[file] for file in lists or [record_file] if file in listed}
    for file in lists:
        listed |= _listing(bundle.read(file), file)
    wanted |= {own: listed[stored] for own, stored in files_of_kit(listed, bundle.kit).items()}
    wanted |= {file: listed[file] for file in files_of_run(listed, receipt)}
    _hold_to(wanted, archive, files, sums_file)
    return bundle if lists else bundle._replace(record=_checked_record(bundle, record_file))


def _receipt_and_release(files: list[str], name: str) -> tuple[str, str]:
    """The path of the bundle's one receipt, and the folder of its one release."""
    if "REMOVED.json" in files:
        raise refusal(
            name, "", "it is the tombstone of a receipt that its publisher removed", DOWNLOAD_AGAIN, "missing"
        )
    receipts = [file for file in files if (info := file_info_or_none(file)) and info.role == "receipt"]
    folders = [match[1] for file in files if (match := _RELEASE_SUMS.fullmatch(file))]
    if len(receipts) != 1 or len(folders) != 1:
        cause = f"expected one receipt and one release, found {len(receipts)} and {len(folders)}"
        raise refusal(name, "", cause, DOWNLOAD_AGAIN, "shape")
    return receipts[0], folders[0]


def _lists_needed(bundle: Bundle, listed: Mapping[str, str]) -> list[str]:
    """The lists that must hold this run and its kit, if the release has lists. So none can be left out unseen."""
    count = next((int(match[1]) for file in listed if (match := _LIST.fullmatch(file))), None)
    run = file_info(bundle.receipt_path).subject
    return [f"{bundle.release_folder}/{list_of(subject, count)}" for subject in (run, run.kit_version)] if count else []


def _checked_record(bundle: Bundle, file: str) -> ReleaseRecord:
    """The record must add this very receipt, and agree on whatever it adds of the kit."""
    record = parse_record(bundle.read(file), file)
    if folder_of(record.number) != bundle.release_folder:
        raise refusal(file, "number", f"it is the record of release {record.number:04}", DOWNLOAD_AGAIN, "ledger")
    added = [*files_of_kit(record.added, bundle.kit), *files_of_run(record.added, bundle.receipt_path)]
    compared = {*added, *files_of_run(bundle.files, bundle.receipt_path)}
    held = [path for path in bundle.files if path in compared]
    _hold_to({path: record.added[path] for path in added}, bundle.archive, held, file)
    return record


def _listing(data: bytes, file: str) -> dict[str, str]:
    try:
        return parse_listing(data, file)
    except Refused as refused:
        raise Refused(problem._replace(remedy=DOWNLOAD_AGAIN) for problem in refused.problems) from None


def _hold_to(digests: Mapping[str, str], archive: Download, files: list[str], source: str) -> None:
    """`files` are those of the archive that the listing must cover."""
    problems, present = Problems(), set(files)
    for file in sorted(present | digests.keys()):
        if file not in present:
            problems.add(file, "", f"{source} lists this file, but it is missing", DOWNLOAD_AGAIN, "missing")
        elif file not in digests:
            problems.add(file, "", f"this file was added: {source} does not list it", DOWNLOAD_AGAIN, "changed")
        elif archive.digests[file] != digests[file]:
            cause = f"it does not match {source}: {mismatch(archive.read(file), digests[file])}"
            problems.add(file, "", cause, DOWNLOAD_AGAIN, "changed")
    problems.raise_any()
