"""ZIP archives: written so that the same files give the same bytes, and read without trusting them."""

import hashlib
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from generator.evidence import limits
from generator.evidence.names import PORTABLE_PATH, listing, sha256
from generator.evidence.problems import refusal, shown
from generator.project import disk, workers
from generator.project.layout import file_info_or_none
from generator.project.releases.ledger import SUMS

DOWNLOAD_AGAIN = "Download the bundle again. If it still fails, do not trust it."
LEVEL = 1  # of deflation: higher ones cost several times as much, and save little
_ENTRY_MARK = b"PK\x01\x02"


class Archive(NamedTuple):
    """A ZIP that can be added to without packing again what it holds."""

    packed: bytes = b""
    digests: Mapping[str, str] = {}

    def adding(self, files: Mapping[str, bytes]) -> "Archive":
        buffer = io.BytesIO()
        with Packer(self, buffer) as packer:
            for name in sorted(files):
                packer.add(name, files[name])
        return Archive(buffer.getvalue(), packer.digests)

    def sealed(self) -> bytes:
        """With a SHA256SUMS of its own."""
        return self.adding({SUMS: listing(self.digests)}).packed


class Packer:
    """Writes an archive to an empty stream, and adds to it. Times and modes are fixed, and so are the bytes."""

    def __init__(self, start: Archive, stream: IO[bytes]) -> None:
        stream.write(start.packed)
        self._zipped = zipfile.ZipFile(stream, "a")
        self.digests = dict(start.digests)

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *failure: object) -> None:
        self._zipped.filelist.sort(key=lambda member: member.filename)
        self._zipped.close()

    def add(self, name: str, data: bytes, digest: str = "") -> None:
        """`digest` is that of the data, if they were held to it as they were read."""
        member = zipfile.ZipInfo(name)
        member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
        self._zipped.writestr(member, data, zipfile.ZIP_DEFLATED, LEVEL)
        self.digests[name] = digest or sha256(data)

    def seal(self) -> None:
        self.add(SUMS, listing(self.digests))


class Download:
    """An archive from elsewhere. A file is read when it is asked for, and no entry ever becomes a path on this disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened: dict[int, zipfile.ZipFile] = {}  # by process, for a fork would share its place in the file
        with self._refusing_damage(), disk.opened(path, limits.EVIDENCE_BYTES) as stream:
            # zipfile would first build an object for every entry, however many.
            if disk.holds_more_than(2 * limits.BUNDLE_ENTRIES, _ENTRY_MARK, stream):
                check_size(2 * limits.BUNDLE_ENTRIES, 0, str(path), DOWNLOAD_AGAIN)
            members = zipfile.ZipFile(stream).infolist()
        _check_members(members, str(path))
        self._members = {member.filename: member for member in members if _is_file(member)}
        self.digests: dict[str, str] = {}
        spread = workers.for_sizes([member.file_size for member in members])
        spread(self._hashed, list(self._members), self.digests.update)

    def read(self, name: str) -> bytes:
        with self._member(name) as packed:
            data = packed.read(self._members[name].file_size)
        if sha256(data) != self.digests[name]:
            cause = "the file changed while it was being checked"
            raise refusal(str(self._path), "", cause, "Run the command again.", "changed")
        return data

    def _hashed(self, name: str) -> dict[str, str]:
        digest = hashlib.sha256()
        with self._member(name) as packed:
            if "/receipts/" in name:
                disk.refuse_too_many_rows(packed, name, self._members[name].file_size)
            while chunk := packed.read(limits.MIB):  # in all, never more than it declared
                digest.update(chunk)
        return {name: digest.hexdigest()}

    @contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        with self._refusing_damage():
            if os.getpid() not in self._opened:
                self._opened[os.getpid()] = zipfile.ZipFile(self._path)
            with self._opened[os.getpid()].open(self._members[name]) as packed:
                yield packed

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError) as error:
            cause = f"this is not a sound ZIP archive: {error}"
            raise refusal(str(self._path), "", cause, DOWNLOAD_AGAIN, "syntax") from None


def _is_file(member: zipfile.ZipInfo) -> bool:
    """Archivers add an empty entry for each folder."""
    return not member.filename.endswith("/") or member.file_size > 0


def check_size(entries: int, unpacked: int, name: str, remedy: str) -> None:
    if entries > limits.BUNDLE_ENTRIES:
        raise refusal(name, "", f"the bundle exceeds the limit of {limits.BUNDLE_ENTRIES:,} entries", remedy, "limit")
    if unpacked > limits.EVIDENCE_BYTES:
        raise refusal(name, "", "unpacked, the bundle exceeds the limit of 1 GiB", remedy, "limit")


def _check_members(members: list[zipfile.ZipInfo], name: str) -> None:
    check_size(len(members), sum(member.file_size for member in members), name, DOWNLOAD_AGAIN)
    seen = set()
    for member in members:
        written = member.orig_filename if _is_file(member) else member.orig_filename.removesuffix("/")
        info, entry = file_info_or_none(written), f"entry {shown(member.orig_filename)}"
        if not PORTABLE_PATH.fullmatch(written) or stat.S_ISLNK(member.external_attr >> 16):
            raise refusal(name, entry, "this is a link or an unsafe path", DOWNLOAD_AGAIN)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal(name, entry, "this is neither stored nor deflated", DOWNLOAD_AGAIN)
        if member.file_size > (limit := info.limit if info else limits.DOCUMENT_BYTES):
            raise refusal(name, entry, f"it exceeds the limit of {limit // limits.MIB:,} MiB", DOWNLOAD_AGAIN, "limit")
        if member.filename.casefold() in seen:
            raise refusal(name, entry, "the archive holds this name twice", DOWNLOAD_AGAIN, "duplicate")
        seen.add(member.filename.casefold())
