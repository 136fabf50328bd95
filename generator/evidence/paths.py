"""The paths of a kit's and a release's files, in a project and in a bundle, and the reading of SHA256SUMS files."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.names import LISTED_PATH, PORTABLE_NAME, listing, sha256
from generator.evidence.problems import refusal, shown
from generator.evidence.records.decoder import read_as
from generator.evidence.records.releases import ReleaseRecord

RELEASES = "site/releases"
RECORD, SUMS = "release.json", "SHA256SUMS"
KIT_FOLDER = rf"kits/(?P<name>{PORTABLE_NAME})/(?P<version>v[1-9][0-9]{{0,5}})"
# The files of a kit version that are not prose: the role of each kind, its path, and its limit in bytes.
KIT_FILES = (
    ("receipt", rf"{KIT_FOLDER}/receipts/(?P<run>[^/]+)\.json", limits.EVIDENCE_BYTES),
    ("attempts", rf"{KIT_FOLDER}/receipts/(?P<run>[^/]+)\.parts/[^/]+\.jsonl", limits.EVIDENCE_BYTES),
    ("definition", rf"{KIT_FOLDER}/(?:fixture\.jsonl|examples/.+)", limits.FIXTURE_BYTES),
    ("definition", rf"{KIT_FOLDER}/(?:schema|controls)\.json", limits.DOCUMENT_BYTES),
    ("definition", rf"{KIT_FOLDER}/(?:kit\.yaml|checks\.py)", limits.TEXT_BYTES),
    ("prompt", rf"{KIT_FOLDER}/prompts/.+", limits.TEXT_BYTES),
)

_LISTED = re.compile(rf"([0-9a-f]{{64}})  ({LISTED_PATH.pattern})")
_COPY = re.compile(rf"^{RELEASES}/[0-9]+/files/")


class KitFile(NamedTuple):
    role: str
    ref: str  # its kit version, like name/v1
    run: str  # empty unless it is a receipt or a part of one
    limit: int


def kit_file(path: str) -> KitFile | None:
    for role, pattern, limit in KIT_FILES:
        if match := re.fullmatch(pattern, path):
            return KitFile(role, f"{match['name']}/{match['version']}", match.groupdict().get("run", ""), limit)
    return None


def parts_folder(receipt: str) -> str:
    """The folder beside a large receipt that holds its attempts."""
    return receipt.removesuffix(".json") + ".parts"


def files_of_run(paths: Iterable[str], receipt: str) -> list[str]:
    """The paths among `paths` of a receipt and its parts."""
    folder = f"{parts_folder(receipt)}/"
    return [path for path in paths if path == receipt or path.startswith(folder)]


def files_of_kit(stored_paths: Iterable[str], ref: str) -> dict[str, str]:
    """Map the usual path of each file of kit version `ref`, receipts apart, to where a release stored it."""
    folder = f"kits/{ref}/"
    own_paths = {_COPY.sub("", stored): stored for stored in stored_paths}
    return {
        own: stored
        for own, stored in own_paths.items()
        if own.startswith(folder) and not own.startswith(f"{folder}receipts/")
    }


def folder_of(number: int) -> str:
    return f"{RELEASES}/{number:04}"


def list_of(subject: str, count: int) -> str:
    """Return the name, like `lists/3-of-8`, of the file with the hashes for `subject`, such as a kit version or run.

    A large release splits its hashes into `count` such files.
    """
    return f"lists/{int(sha256(subject.encode()), 16) % count + 1}-of-{count}"


def parse_listing(data: bytes, file: str, remedy: str) -> dict[str, str]:
    """Parse a file in the format of SHA256SUMS into a dict from path to digest."""
    lines = jsontext.decode(data, file).removesuffix("\n").split("\n")
    digests = {}
    for number, line in enumerate(lines, 1):
        if not (match := _LISTED.fullmatch(line)):
            cause = f"expected a SHA-256, two spaces and a path, found {shown(line)}"
            if line.endswith("\r"):
                cause = "the line ends are CRLF, not LF, which `* -text` in .gitattributes prevents"
            raise refusal(file, f"line {number}", cause, remedy, "ledger")
        digests[match[2]] = match[1]
    if listing(digests) != data:
        raise refusal(file, "", "its lines are out of order, repeated or unfinished", remedy, "ledger")
    return digests


def parse_record(data: bytes, file: str) -> ReleaseRecord:
    return read_as(ReleaseRecord, jsontext.parse_document(data, file, exact=False), file)
