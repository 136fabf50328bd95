"""Turning IDs into names that are safe in paths and URL anchors, and computing SHA-256 digests."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from generator.evidence import limits
from generator.evidence.problems import Problem, refusal, shown

_NOT_IN_ANCHOR = re.compile(r"[^\w.-]")
_NOT_IN_FILE_NAME = re.compile(r"[^A-Za-z0-9_.-]")
PORTABLE_NAME = r"[A-Za-z0-9_-][A-Za-z0-9_.-]*"
PORTABLE_PATH = re.compile(rf"{PORTABLE_NAME}(?:/{PORTABLE_NAME})*")
# People name pictures like "Figure 2 (final).png". Every system, and `sha256sum`, takes such a name as it is.
_LISTED_NAME = r"[A-Za-z0-9_(-](?:[A-Za-z0-9_.,+@() -]*[A-Za-z0-9_.,+@()-])?"
LISTED_PATH = re.compile(rf"{_LISTED_NAME}(?:/{_LISTED_NAME})*")
MODEL_SLUG = r"[a-z0-9][a-z0-9._-]*(?<!\.html)"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:[0-9a-f]{64}\r?\nsize [0-9]")
LFS_POINTER_BYTES = 200


def slug(identifier: str) -> str:
    return identifier if identifier.isalnum() else _NOT_IN_ANCHOR.sub("-", identifier)


def run_slug(run_id: str) -> str:
    """Turn a run's ID into the name of its file. The name is ASCII, because the ledger of releases lists it."""
    name = _NOT_IN_FILE_NAME.sub("-", run_id)
    if not name or name.startswith(".") or len(name) > limits.NAME_BYTES:
        cause = f"the run ID {shown(run_id)} cannot name a file"
        raise refusal("", "run_id", cause, f"Use 1 to {limits.NAME_BYTES} characters, the first not a dot.")
    return name


def collisions(identifiers: Iterable[tuple[str, str]], what: str, file: str) -> Iterator[Problem]:
    """Yield a problem for each ID that is only dots, or that would share a file name or URL anchor with another.

    `identifiers` holds pairs of an ID and its place in `file`. `what` names the kind of ID, for the message.
    """
    taken: dict[str, tuple[str, str]] = {}
    for identifier, place in identifiers:
        name = slug(identifier)
        key = unicodedata.normalize("NFC", name).casefold()
        if not name.strip("."):
            yield Problem(file, place, f"the {what} {shown(identifier)} is only dots", "Put a letter or digit in it.")
        elif key in taken:
            other, other_place = taken[key]
            clash = "is a duplicate of" if other == identifier else "collides, as a path or anchor, with"
            cause = f"the {what} {shown(identifier)} {clash} {shown(other)} ({other_place})"
            yield Problem(file, place, cause, "Rename one. IDs must differ by more than letter case or punctuation.")
        else:
            taken[key] = (identifier, place)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def listing(digests: Mapping[str, str]) -> bytes:
    """Paths and digests as `sha256sum` prints them, sorted by path."""
    return "".join([f"{digests[path]}  {path}\n" for path in sorted(digests)]).encode()


def digest_of_files(files: Mapping[str, bytes]) -> str:
    return sha256(listing({name: sha256(data) for name, data in files.items()}))


def mismatch(data: bytes, expected: str) -> str:
    """Describe a hash mismatch for an error message, saying so if line ends or a byte-order mark caused it."""
    cause = f"expected SHA-256 {expected}, found {sha256(data)}"
    unix = data.replace(b"\r\n", b"\n")
    if expected in (sha256(unix), sha256(unix.replace(b"\n", b"\r\n"))):
        return f"{cause}; only the line ends (CRLF, LF) differ, which `* -text` in .gitattributes prevents"
    if expected in (sha256(data.removeprefix(b"\xef\xbb\xbf")), sha256(unix.removeprefix(b"\xef\xbb\xbf"))):
        return f"{cause}; an editor added a byte-order mark (BOM)"
    return cause


def refuse_lfs_pointer(data: bytes, name: str) -> None:
    if _LFS_POINTER.match(data):
        cause = "this is a Git LFS pointer, which stands in for a file that was not downloaded"
        remedy = "Run `git lfs install` and `git lfs pull`. In a workflow, give the checkout `lfs: true`."
        raise refusal(name, "", cause, remedy, "missing")
