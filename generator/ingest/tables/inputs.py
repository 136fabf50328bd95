"""Opening a file that a person hands in: plain, gzipped, or alone in a zip archive."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from generator.evidence import jsontext, limits
from generator.evidence.problems import Refused, listed, refusal
from generator.evidence.records.values import Json
from generator.project import disk

ZIP_MARK = b"PK\x03\x04"
_GZIP_MARK = b"\x1f\x8b"
_MOST_COMPRESSION = 1032  # the highest ratio that deflate can reach
_HELD_BYTES = 64 * limits.MIB  # up to this size, an archive's content is unpacked once and kept in memory
_WORKBOOK_ENTRY = "xl/workbook.xml"


class Opened(NamedTuple):
    stream: IO[bytes]  # unpacked, and seekable
    suffix: str  # of what is inside, in lower case: `.csv` for cases.CSV.gz


@contextmanager
def opened(path: Path, limit: int) -> Iterator[Opened]:
    """Open a file's content, unpacking it if need be. `limit` applies to both the packed and the unpacked size."""
    with _unmeasured(path, limit) as (found, is_packed):
        yield found._replace(stream=_measured(found.stream, str(path), limit)) if is_packed else found


def read_start(path: Path, size: int) -> bytes:
    """The first bytes of the content. The rest is not unpacked."""
    with _unmeasured(path, limits.EVIDENCE_BYTES) as (found, _):
        return found.stream.read(size)


def read(path: Path) -> bytes:
    """The whole content, unpacked."""
    with opened(path, limits.EVIDENCE_BYTES) as (stream, _):
        return stream.read()


def read_json(path: Path) -> Json:
    """Read a file as one JSON document, with no number rounded."""
    with opened(path, limits.DOCUMENT_BYTES) as (stream, _):
        return jsontext.parse_document(jsontext.as_utf8(stream, str(path)).read(), str(path))


@contextmanager
def _unmeasured(path: Path, limit: int) -> Iterator[tuple[Opened, bool]]:
    """Yields the content, and whether it comes from an archive. An archive is known by its bytes, not its name."""
    with disk.opened(path, limit) as stream:
        start = stream.read(len(ZIP_MARK))
        stream.seek(0)
        if start.startswith(_GZIP_MARK) or start == ZIP_MARK:
            with _damage_refused(path):
                found = (_unzipped if start == ZIP_MARK else _gunzipped)(stream, path, limit)
                yield found, found.stream is not stream
        else:
            yield Opened(stream, path.suffix.lower()), False


def _measured(stream: IO[bytes], file: str, limit: int) -> IO[bytes]:
    """Checks the unpacked size and the number of rows, and returns a stream of the same content."""
    most_held = min(limit, _HELD_BYTES)
    start = stream.read(most_held + 1)
    held = io.BytesIO(start)
    if not start.startswith(b"["):  # a list's rows are counted before it is parsed
        jsontext.refuse_too_many_rows(held, file, len(start))
    if len(start) <= most_held:
        return held
    while stream.tell() <= limit and stream.read(limits.MIB):
        pass
    if (size := stream.tell()) > limit:
        raise too_large(file, limit)
    stream.seek(0)
    jsontext.refuse_too_many_rows(stream, file, size)
    return stream


def _gunzipped(packed: IO[bytes], path: Path, limit: int) -> Opened:
    """Open a gzip file, unless its stated size is over the limit. That may be false, so `_measured` checks again."""
    import gzip

    packed_size = packed.seek(0, os.SEEK_END)
    packed.seek(max(packed_size - 4, 0))
    if limit < int.from_bytes(packed.read(), "little") <= packed_size * _MOST_COMPRESSION:
        cause = f"unpacked, it exceeds the limit of {limit // limits.MIB:,} MiB, or else it was cut short"
        raise refusal(str(path), "", cause, "Split it, or download it again.", "limit")
    packed.seek(0)
    stream = cast(IO[bytes], gzip.GzipFile(fileobj=packed))
    return Opened(stream, Path(path.name.lower().removesuffix(".gz")).suffix)


def _unzipped(packed: IO[bytes], path: Path, limit: int) -> Opened:
    """Open the only file in a zip archive, or the archive itself if it is a workbook."""
    import zipfile

    archive = zipfile.ZipFile(packed)
    if sum(entry.file_size for entry in archive.infolist()) > limit:
        raise too_large(str(path), limit)
    if _WORKBOOK_ENTRY in archive.namelist():
        packed.seek(0)
        return Opened(packed, ".xlsx")
    entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_litter(entry.filename)]
    if len(entries) != 1:
        cause = f"expected one file in the archive, found {listed(entry.filename for entry in entries) or 'none'}"
        remedy = "Unpack it, and name the files that you mean. Save a spreadsheet as .xlsx or CSV UTF-8."
        raise refusal(str(path), "", cause, remedy, "ambiguous")
    try:
        stream = archive.open(entries[0])
    except RuntimeError as error:  # a password, or a method of packing that Python lacks
        raise refusal(str(path), "", f"it cannot be unpacked: {error}", "Unpack it yourself.", "syntax") from None
    return Opened(stream, PurePosixPath(entries[0].filename).suffix.lower())


def _is_litter(name: str) -> bool:
    """Whether an archive's entry is one that macOS adds by itself."""
    return name.startswith("__MACOSX/") or PurePosixPath(name).name == ".DS_Store"


def too_large(file: str, limit: int) -> Refused:
    cause = f"unpacked, it exceeds the limit of {limit // limits.MIB:,} MiB"
    return refusal(file, "", cause, "Make it smaller, or split it.", "limit")


@contextmanager
def _damage_refused(path: Path) -> Iterator[None]:
    import gzip
    import lzma
    import zipfile
    import zlib

    try:
        yield
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        cause = f"the archive is damaged or cut short: {error}"
        raise refusal(str(path), "", cause, "Copy or download it again.", "syntax") from None
