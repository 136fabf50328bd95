"""Writing bundles, as ZIP archives in which the same files always give the same bytes.

A bundle holds one receipt, its kit version, and the lists of hashes that link both to their release's ID.
"""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import IO, NamedTuple

from generator.evidence.names import listing, sha256
from generator.evidence.paths import RECORD, SUMS, files_of_kit, list_of, parse_listing
from generator.evidence.records.releases import ReleaseRecord
from generator.project import workers
from generator.project.bundles.download import check_size
from generator.project.layout import receipt_path
from generator.project.releases.ledger import RESTORE, Entry, Release
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject

LEVEL = 1  # of deflation: higher ones cost several times as much, and save little
_TOO_BIG = "No reader could verify it. Split the run, or keep fewer files in the kit."


class Archive(NamedTuple):
    """A ZIP archive in memory. Adding files to it does not compress the earlier files again."""

    packed: bytes = b""
    digests: Mapping[str, str] = {}

    def adding(self, files: Mapping[str, bytes]) -> "Archive":
        buffer = io.BytesIO()
        with Packer(self, buffer) as packer:
            for name in sorted(files):
                packer.add(name, files[name])
        return Archive(buffer.getvalue(), packer.digests)

    def sealed(self) -> bytes:
        """The archive's bytes, with a SHA256SUMS of its files added."""
        return self.adding({SUMS: listing(self.digests)}).packed


class Packer:
    """Copies an archive to an empty stream, then adds files to the copy with fixed timestamps and permissions."""

    def __init__(self, start: Archive, stream: IO[bytes]) -> None:
        stream.write(start.packed)
        self._zipped = zipfile.ZipFile(stream, "a")
        self.digests = dict(start.digests)

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *failure: object) -> None:
        self._zipped.filelist.sort(key=lambda member: member.filename)
        self._zipped.close()

    def add(self, name: str, data: bytes) -> None:
        member = zipfile.ZipInfo(name)
        member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
        self._zipped.writestr(member, data, zipfile.ZIP_DEFLATED, LEVEL)
        self.digests[name] = sha256(data)


class Bundler:
    """Writes bundles. Each holds the kit's files as of the run's release, so later releases do not change it."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._last: tuple[tuple[int, str], Archive] | None = None  # the files that bundles of one kit and release share

    def write(self, run: Subject, release: Release, receipt: bytes, stream: IO[bytes]) -> None:
        publication, key = self._publication, (release.number, run.ref)
        if not self._last or self._last[0] != key:
            self._last = (key, Archive().adding(self._shared_files(run.kit_version, release)))
        paths = [path for path in publication.paths_of(run) if path != receipt_path(run)]
        if release.record.lists and (listed_in := release.listing_of(run)) not in self._last[1].digests:
            paths.append(listed_in)
        with Packer(self._last[1], stream) as packer:
            packer.add(receipt_path(run), receipt)
            for path in paths:
                packer.add(path, publication.read(path))
            packer.add(SUMS, listing(packer.digests))

    def _shared_files(self, version: Subject, release: Release) -> dict[str, bytes]:
        paths = [f"{release.folder}/{name}" for name in release_files(release.record, [version])]
        files = {path: self._publication.project.read(path) for path in paths}
        listed_in, folder = release.listing_of(version), f"kits/{version}/".encode()
        lines = b"".join(line for line in io.BytesIO(files[listed_in]) if folder in line)  # quicker than parsing all
        listed = parse_listing(lines, listed_in, RESTORE)
        for own, stored in files_of_kit(listed, version.ref).items():
            files[own] = self._publication.read_entry(own, Entry(listed[stored], stored, release.number))
        return files


def release_files(record: ReleaseRecord, subjects: Iterable[Subject]) -> set[str]:
    """Return the names of the files in a release's folder that a bundle needs, like SHA256SUMS and release.json.

    Their hashes link the release's ID to the files of `subjects`, which are runs and kit versions.
    """
    if record.lists:
        return {SUMS, *(list_of(str(subject), record.lists) for subject in subjects)}
    return {SUMS, RECORD}


def sizes_to_come(publication: Publication, record: ReleaseRecord, sealed: Mapping[str, bytes]) -> list[int]:
    """Estimate the size of each bundle of a release, and refuse one that would be too large for `verify`."""
    runs = [Subject.parse(name) for name in record.receipts]
    subjects = dict.fromkeys([*runs, *(run.kit_version for run in runs)])
    paths = [path for subject in subjects for path in publication.paths_of(subject)]
    measured = {name: _sizes(data) for name, data in sealed.items()}
    spread = workers.for_sizes([publication.size_of(path) for path in paths])
    spread(lambda path: {path: _sizes(publication.read(path))}, paths, measured.update)
    sizes = []
    for run in runs:
        names = [*publication.paths_of(run), *publication.paths_of(run.kit_version)]
        names += release_files(record, [run, run.kit_version])
        own_listing = listing(dict.fromkeys([*names, SUMS], sha256(b"")))
        unpacked = sum(measured[name][0] for name in names) + len(own_listing)
        check_size(len(names) + 1, unpacked, receipt_path(run), _TOO_BIG)
        sizes.append(sum(measured[name][1] for name in names))
    return sizes


def _sizes(data: bytes) -> tuple[int, int]:
    """The size of the data before and after compression."""
    return len(data), len(zlib.compress(data, LEVEL))
