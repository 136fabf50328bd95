"""Writing ZIP archives, so that the same files always give the same bytes."""

import io
import stat
import zipfile
from collections.abc import Mapping
from typing import IO, NamedTuple

from generator.evidence.names import listing, sha256
from generator.evidence.paths import SUMS

LEVEL = 1  # of deflation: higher ones cost several times as much, and save little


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
        """The archive's bytes, with a SHA256SUMS of its files added."""
        return self.adding({SUMS: listing(self.digests)}).packed


class Packer:
    """Writes a copy of an archive to an empty stream, and adds files with fixed times and modes."""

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
