"""A bundle: one receipt, its kit version and the record of the release that published it, for checking offline."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from generator.evidence import limits
from generator.evidence.names import PORTABLE_PATH, listing, mismatch, sha256
from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.project import disk
from generator.project.layout import KIT_ROLES, RELEASES, part_of
from generator.project.ledger import Entry, Release, parse_listing, parse_record
from generator.project.publication import Publication, known_part

SUMS = "SHA256SUMS"
_COPY = re.compile(rf"^{RELEASES}/[0-9]+/files/")
_DOWNLOAD = "Download the bundle again. If it still fails, do not trust it."


class Bundle(NamedTuple):
    release: Release
    kit: str
    kit_files: dict[str, bytes]
    receipt_path: str
    receipt: bytes
    files: int


def archive(files: Mapping[str, bytes]) -> bytes:
    """A ZIP with a SHA256SUMS of its own. Order, times and modes are fixed, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, data in sorted({**files, SUMS: listing({n: sha256(d) for n, d in files.items()})}.items()):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def make_bundle(publication: Publication, path: str, data: bytes, release: Release) -> bytes:
    """It holds the kit version as that release had it, so later releases leave the bundle as it is."""
    files = {file: publication.project.read(file) for file in (f"{release.folder}/{n}" for n in ("release.json", SUMS))}
    sums = f"{release.folder}/{SUMS}"
    for own_path, (stored, digest) in _kit_files(files[sums], sums, path).items():
        files[own_path] = publication.read_entry(own_path, Entry(digest, stored, release.number))
    return archive(files | {path: data})


def open_bundle(path: Path) -> Bundle:
    """Check a bundle's set of files and their hashes, against its own listing and against its release's."""
    name, files = str(path), _unpack(path)
    if SUMS not in files:
        raise refusal(name, "", f"it has no {SUMS}, so it is not a bundle", _DOWNLOAD)
    _compare(files, _listing(files.pop(SUMS), SUMS), f"the bundle's {SUMS}")
    receipts = [(file, part) for file in files if (part := part_of(file)) and part.role == "receipt"]
    listings = [file for file in files if re.fullmatch(rf"{RELEASES}/[0-9]+/{SUMS}", file)]
    if len(receipts) != 1 or len(listings) != 1:
        cause = f"expected one receipt and one release, found {len(receipts)} and {len(listings)}"
        if "REMOVED.json" in files:
            cause = "it is the tombstone of a receipt that its publisher removed"
        raise refusal(name, "", cause, _DOWNLOAD)
    (receipt, part), sums_file = receipts[0], listings[0]
    sums, record_file = files.pop(sums_file), sums_file.replace(SUMS, "release.json")
    released = _listing(sums, sums_file)
    wanted = {own: digest for own, (_, digest) in _kit_files(sums, sums_file, receipt).items()}
    _compare(files, wanted | {file: released[file] for file in (receipt, record_file) if file in released}, sums_file)
    if record_file not in files:
        raise refusal(record_file, "", "the release's record is missing", _DOWNLOAD)
    record = parse_record(files[record_file], record_file)
    folder = f"kits/{part.kit}/"
    kit_files = {
        file.removeprefix(folder): data
        for file, data in files.items()
        if (own := part_of(file)) and own.role in KIT_ROLES
    }
    release = Release(record["number"], sha256(sums), record)
    return Bundle(release, part.kit, kit_files, receipt, files[receipt], len(files) + 1)


def _kit_files(sums: bytes, file: str, receipt: str) -> dict[str, tuple[str, str]]:
    """Where a release stored each file of a receipt's kit version, and its digest."""
    folder = f"kits/{known_part(receipt).kit}/"
    lines = b"".join(line for line in io.BytesIO(sums) if folder.encode() in line)
    own_paths = (
        {_COPY.sub("", stored): (stored, digest) for stored, digest in _listing(lines, file).items()} if lines else {}
    )
    return {
        own: held
        for own, held in own_paths.items()
        if own.startswith(folder) and not own.startswith(f"{folder}receipts/")
    }


def _listing(data: bytes, file: str) -> dict[str, str]:
    try:
        return parse_listing(data, file)
    except Refused as refused:
        raise Refused(problem._replace(remedy=_DOWNLOAD) for problem in refused.problems) from None


def _compare(files: Mapping[str, bytes], digests: Mapping[str, str], source: str) -> None:
    problems = Problems()
    for file in sorted(files.keys() | digests.keys()):
        if file not in files:
            problems.add(file, "", f"{source} lists this file, but it is missing", _DOWNLOAD)
        elif file not in digests:
            problems.add(file, "", f"this file was added: {source} does not list it", _DOWNLOAD)
        elif sha256(files[file]) != digests[file]:
            problems.add(file, "", f"it does not match {source}: {mismatch(files[file], digests[file])}", _DOWNLOAD)
    problems.raise_any()


def _unpack(path: Path) -> dict[str, bytes]:
    """Into memory: no entry ever becomes a path on this disk."""
    name = str(path)
    try:
        with disk.opened(path, limits.EVIDENCE_BYTES) as stream, zipfile.ZipFile(stream) as zipped:
            members = [member for member in zipped.infolist() if not (member.is_dir() and not member.file_size)]
            _check_members(members, name)
            files = {}
            for member in members:
                with zipped.open(member) as packed:
                    if member.file_size > 16 * limits.MIB:
                        disk.refuse_too_many_rows(packed, member.filename)
                    files[member.filename] = packed.read(member.file_size)  # never more than it declared
            return files
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError) as error:
        raise refusal(name, "", f"this is not a sound ZIP archive: {error}", _DOWNLOAD) from None


def _check_members(members: list[zipfile.ZipInfo], name: str) -> None:
    if len(members) > limits.BUNDLE_ENTRIES:
        raise refusal(name, "", f"it exceeds the limit of {limits.BUNDLE_ENTRIES:,} entries", _DOWNLOAD)
    if sum(member.file_size for member in members) > limits.EVIDENCE_BYTES:
        raise refusal(name, "", "unpacked, it would exceed the limit of 1 GiB", _DOWNLOAD)
    seen = set()
    for member in members:
        part, entry = part_of(member.filename), f"entry {shown(member.filename)}"
        if not PORTABLE_PATH.fullmatch(member.filename) or stat.S_ISLNK(member.external_attr >> 16):
            raise refusal(name, entry, "this is a link or an unsafe path", _DOWNLOAD)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal(name, entry, "this is neither stored nor deflated", _DOWNLOAD)
        if member.file_size > (limit := part.limit if part else limits.DOCUMENT_BYTES):
            raise refusal(name, entry, f"it exceeds the limit of {limit // limits.MIB:,} MiB", _DOWNLOAD)
        if member.filename.casefold() in seen:
            raise refusal(name, entry, "the archive holds this name twice", _DOWNLOAD)
        seen.add(member.filename.casefold())
