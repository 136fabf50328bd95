"""Reading an untrusted ZIP archive. Nothing is extracted to disk, so an entry's name is never used as a path."""

import hashlib
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from generator.evidence import jsontext, limits
from generator.evidence.bundle import DOWNLOAD_AGAIN, Files
from generator.evidence.names import LFS_POINTER_BYTES, PORTABLE_PATH, refuse_lfs_pointer, sha256
from generator.evidence.paths import kit_file
from generator.evidence.problems import refusal, shown
from generator.project import workers

_ENTRY_MARK = b"PK\x01\x02"


def read_download(path: Path) -> Files:
    if not path.is_file():
        cause = "this is not an ordinary file" if path.exists() else "there is no such file"
        raise refusal(str(path), "", cause, "Give the path of a bundle.zip.", "missing")
    if (size := path.stat().st_size) > limits.EVIDENCE_BYTES:
        cause = f"its {size:,} bytes exceed the limit of {limits.EVIDENCE_BYTES // limits.MIB:,} MiB"
        raise refusal(str(path), "", cause, DOWNLOAD_AGAIN, "limit")
    download = _Download(path)
    return Files(str(path), download.digests, download.read)


class _Download:
    """An archive whose files are hashed when it is opened, and are read again on request."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened: dict[int, zipfile.ZipFile] = {}  # one for each process, as forks share a file position
        with self._refusing_damage(), open(path, "rb") as stream:
            refuse_lfs_pointer(stream.read(LFS_POINTER_BYTES), str(path))
            stream.seek(0)
            # zipfile would first build an object for every entry, however many.
            if jsontext.holds_more_than(2 * limits.BUNDLE_ENTRIES, _ENTRY_MARK, stream):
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
                jsontext.refuse_too_many_rows(packed, name, self._members[name].file_size)
            while chunk := packed.read(limits.MIB):  # zipfile stops at the size that the entry declares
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
    """Whether an entry is a file, and not the empty entry that archivers add for a folder."""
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
        entry = f"entry {shown(member.orig_filename)}"
        if not PORTABLE_PATH.fullmatch(written) or stat.S_ISLNK(member.external_attr >> 16):
            raise refusal(name, entry, "this is a link or an unsafe path", DOWNLOAD_AGAIN)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal(name, entry, "this is neither stored nor deflated", DOWNLOAD_AGAIN)
        if member.file_size > (limit := _limit_of(written)):
            raise refusal(name, entry, f"it exceeds the limit of {limit // limits.MIB:,} MiB", DOWNLOAD_AGAIN, "limit")
        if member.filename.casefold() in seen:
            raise refusal(name, entry, "the archive holds this name twice", DOWNLOAD_AGAIN, "duplicate")
        seen.add(member.filename.casefold())


def _limit_of(path: str) -> int:
    if found := kit_file(path):
        return found.limit
    return limits.TEXT_BYTES if path.endswith(".md") else limits.DOCUMENT_BYTES
