"""Reading and checking the ledger: the releases under site/releases/, each of which names the one before."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.names import listing, mismatch, sha256
from generator.evidence.paths import RECORD, RELEASES, SUMS, folder_of, list_of, parse_listing, parse_record
from generator.evidence.problems import Problems, refusal
from generator.evidence.records.releases import KitCounts, ReceiptCounts, ReleaseRecord
from generator.project.layout import FROZEN_ROLES, Project, file_info, file_info_or_none, receipt_path
from generator.project.subjects import Subject

RESTORE = "Restore it from version control: nothing in a release may change."
TWO_BRANCHES = (
    "If two branches took the same number, keep the release that was published first: after merging, delete the "
    "unpublished folder, check that folder out from the published branch, and release again."
)


class Entry(NamedTuple):
    sha256: str
    stored: str  # where the bytes are: prose is published from its release's copy
    release: int  # 0 for a draft


class Release(NamedTuple):
    number: int
    id: str
    record: ReleaseRecord
    own_files: tuple[str, ...]  # the names of its record and its listings, within its folder

    @property
    def label(self) -> str:
        return f"{self.number:04}"

    @property
    def folder(self) -> str:
        return folder_of(self.number)

    def listing_of(self, subject: Subject) -> str:
        """Return the path of this release's list of hashes that covers the files of a given kit version or run."""
        return f"{self.folder}/{list_of(str(subject), self.record.lists) if self.record.lists else SUMS}"


class Ledger(Struct):
    releases: list[Release] = []
    entries: dict[str, Entry] = {}  # what the newest release publishes
    removed: dict[str, Entry] = {}

    def apply(self, record: ReleaseRecord) -> None:
        number = record.number
        if fault := next(self._faults(record), None):
            raise refusal(f"{folder_of(number)}/{RECORD}", *fault, RESTORE, "ledger")
        for path, digest in record.added.items():
            frozen = file_info(path).role in FROZEN_ROLES
            self.entries[path] = Entry(digest, path if frozen else _copy_path(number, path), number)
        for path in record.removed:
            self.removed[path] = self.entries.pop(path)

    def _faults(self, record: ReleaseRecord) -> Iterator[tuple[str, str]]:
        """Yield the field and the reason for each thing in a release's record that `release` would never write.

        Matching hashes do not rule these out, because anyone can add a release folder by hand with correct hashes.
        """
        described: dict[str, set[str]] = {"kits": set(), "receipts": set(), "images": set()}
        for path in record.added:
            info = file_info_or_none(path)
            if info is None or path in self.removed or (info.role in FROZEN_ROLES and path in self.entries):
                yield "added", f"it adds {path}, which cannot be released, or released again"
                return
            settings = f"kits/{info.kit}/kit.yaml"
            has_a_kit = settings in record.added or (info.role != "definition" and settings in self.entries)
            if info.kit and not has_a_kit:
                yield "added", f"it adds {path} to a kit version that is frozen, or is not published"
            if info.role == "attempts" and receipt_path(info.subject) not in record.added:
                yield "added", f"it adds {path} without its receipt"
            if info.role == "guide":
                described["images"].add(path)
            elif info.role in ("definition", "receipt"):
                described["kits" if info.role == "definition" else "receipts"].add(str(info.subject))
        for key, names in described.items():
            if odd := names ^ getattr(record, key).keys():
                yield key, f"what it describes and what it adds differ in {min(odd)}"
        if record.removed != sorted(self.entries.keys() & record.removed):
            yield "removed", "it removes what is not published"
        for path in record.removed:
            if path in self.entries and file_info(path).role == "notice":
                yield "removed", f"it takes down {path}, which no removal notice covers"
        if odd := record.replaces.keys() - record.images.keys() - set(record.removed):
            yield "replaces", f"it neither adds nor removes {min(odd)}"

    def listings(self, record: ReleaseRecord, data: bytes) -> dict[str, bytes]:
        """Return a release's lists of hashes, as a dict from file name to bytes. Call `apply(record)` first.

        `data` is the bytes of release.json. Usually SHA256SUMS is the only list. Every bundle carries it, so in a
        release of many receipts it holds only the hashes of shorter lists, of which a bundle needs at most two.
        """
        folder = folder_of(record.number)
        grouped: dict[str, dict[str, str]] = {}
        for path, entry in self.entries.items():
            name = list_of(str(file_info(path).subject), record.lists) if record.lists else SUMS
            grouped.setdefault(name, {})[entry.stored] = entry.sha256
        top = grouped.pop(SUMS, {}) | {f"{folder}/{RECORD}": sha256(data)}
        lists = {name: listing(digests) for name, digests in sorted(grouped.items())}
        top |= {f"{folder}/{name}": sha256(content) for name, content in lists.items()}
        return {SUMS: listing(top), **lists}

    def first_releases(self) -> dict[Subject, int]:
        """Return a dict from each kit version, run, guide, notice or image to the number of its first release."""
        newest_first = reversed(self.releases)
        return {file_info(path).subject: release.number for release in newest_first for path in release.record.added}

    def recorded_kits(self) -> dict[str, KitCounts]:
        return {ref: counts for release in self.releases for ref, counts in release.record.kits.items()}

    def recorded_receipts(self) -> dict[Subject, ReceiptCounts]:
        return {
            Subject.parse(name): counts for release in self.releases for name, counts in release.record.receipts.items()
        }

    def recorded_model_pages(self) -> set[str]:
        return {name for release in self.releases for name in release.record.model_pages}

    def recorded_images(self) -> dict[str, list[str]]:
        """Return a dict from each guide's path to the images that it used when it was last released."""
        return {guide: images for release in self.releases for guide, images in release.record.images.items()}

    def recorded_replaces(self) -> dict[str, list[str]]:
        """Return a dict from each guide's path to the names under its `replaces` when last released or removed."""
        replaces: dict[str, list[str]] = {}
        for release in self.releases:
            replaces |= {guide: [] for guide in release.record.images} | release.record.replaces
        return replaces


def _copy_path(number: int, path: str) -> str:
    return f"{folder_of(number)}/files/{path}"


def read_ledger(project: Project) -> Ledger:
    """Read all releases, checking each one's release.json, its lists of hashes, and that it has no extra file.

    The published files are not hashed here. Each is checked against its hash when it is read.
    """
    held: dict[str, set[str]] = {}
    for path in project.files:
        if path.startswith(f"{RELEASES}/"):
            held.setdefault("/".join(path.split("/")[:3]), set()).add(path)
    ledger = Ledger()
    while (folder := folder_of(len(ledger.releases) + 1)) in held:
        _read_release(project, ledger, held.pop(folder))
    if held:
        cause = f"this does not continue the ledger, whose next release would be {folder}"
        raise refusal(min(held), "", cause, f"Restore the missing release, or remove this. {TWO_BRANCHES}", "ledger")
    return ledger


def _read_release(project: Project, ledger: Ledger, held: set[str]) -> None:
    """Check the next release and add it to the ledger. `held` has the paths of the files in its folder."""
    number = len(ledger.releases) + 1
    folder = folder_of(number)

    def read(name: str) -> bytes:
        if f"{folder}/{name}" not in held:
            raise refusal(f"{folder}/{name}", "", "this released file is missing", RESTORE, "missing")
        return project.read(f"{folder}/{name}")

    data, sums = read(RECORD), read(SUMS)
    record = _listed_record(folder, data, sums)
    previous = ledger.releases[-1].id if ledger.releases else None
    if (record.number, record.previous) != (number, previous):
        cause = f"it is release {record.number} after {record.previous}, not release {number} after {previous}"
        raise refusal(f"{folder}/{RECORD}", "previous", cause, f"{RESTORE} {TWO_BRANCHES}", "ledger")
    ledger.apply(record)
    listings = ledger.listings(record, data)
    for name, expected in listings.items():
        _hold_listing_to(expected, sums if name == SUMS else read(name), f"{folder}/{name}")
    release = Release(number, sha256(sums), record, (RECORD, *listings))

    known = {f"{folder}/{name}" for name in release.own_files} | {_copy_path(number, path) for path in _prose(record)}
    problems = Problems()
    for stray in sorted(held - known):
        cause = "this file was added to a release that does not list it"
        problems.add(stray, "", cause, f"Remove it. {TWO_BRANCHES}", "ledger")
    problems.raise_any()
    ledger.releases.append(release)


def _listed_record(folder: str, data: bytes, sums: bytes) -> ReleaseRecord:
    record_file, sums_file, remedy = f"{folder}/{RECORD}", f"{folder}/{SUMS}", f"{RESTORE} {TWO_BRANCHES}"
    if any(b"\n=======" in text and b"<<<<<<<" in text for text in (data, sums)):
        raise refusal(folder, "", "it holds the conflict markers of a merge", TWO_BRANCHES, "ledger")
    if f"{sha256(data)}  {record_file}\n".encode() in sums:
        return parse_record(data, record_file)
    if (listed := parse_listing(sums, sums_file, RESTORE).get(record_file)) is None:
        raise refusal(sums_file, "", f"it does not list {record_file}", remedy, "ledger")
    raise refusal(record_file, "", f"it does not match {sums_file}: {mismatch(data, listed)}", remedy, "changed")


def _hold_listing_to(expected: bytes, data: bytes, file: str) -> None:
    if data == expected:
        return
    found, wanted = parse_listing(data, file, RESTORE), parse_listing(expected, file, RESTORE)
    path = min(path for path in found | wanted if found.get(path) != wanted.get(path))
    cause = f"for {path}, the records give {wanted.get(path, 'no line')}, but it has {found.get(path, 'no line')}"
    raise refusal(file, "", cause, RESTORE, "ledger")


def prose_copies(ledger: Ledger) -> list[tuple[str, Entry]]:
    """Return the path and entry of each copy that a release made of a guide, notice, README or other editable file.

    Copies that a later release superseded are included.
    """
    return [
        (path, Entry(release.record.added[path], _copy_path(release.number, path), release.number))
        for release in ledger.releases
        for path in _prose(release.record)
    ]


def _prose(record: ReleaseRecord) -> list[str]:
    return [path for path in record.added if file_info(path).role not in FROZEN_ROLES]
