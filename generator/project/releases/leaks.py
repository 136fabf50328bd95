"""Finding what must not be released by accident: credentials, home directories and leftover `TODO:` placeholders."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.names import sha256
from generator.evidence.problems import Problem, Problems, shown, suggestion
from generator.evidence.receipts.receipt import StoredReceipt, rows_in_part
from generator.evidence.records.releases import AllowedFinding
from generator.project import workers
from generator.project.layout import RUN_ROLES, file_info
from generator.project.releases.publication import Publication
from generator.providers import secrets

PLACEHOLDER = "TODO:"

_PLACEHOLDER = re.compile(rf"(?m)^(?:\xef\xbb\xbf)?[-*# \t]*(?:[\w-]+: *[\"']?)?{PLACEHOLDER}".encode())
_FINGERPRINT_DIGITS = 16
_NOTE = "--note"
_IF_WRITTEN = "If it is private, take it out of the source, and revoke it if it is a key."
_IF_RECORDED = "If it is private, take it out of the manifest or the error's message, and make the receipt again."
_IF_IN_A_RUN = "If it is private, leave this run unreleased, and revoke it if it is a key."


class Finding(NamedTuple):
    file: str
    place: str
    what: str
    fingerprint: str  # of the matched text alone, so it is the same in every file
    remedy: str

    @property
    def problem(self) -> Problem:
        """The error to show for this suspected secret. It never includes the matched text."""
        what = self.what if self.what.endswith("home directory") else f"a credential ({self.what})"
        remedy = f"{self.remedy} If it is harmless, release with --allow {self.fingerprint}."
        return Problem(self.file, self.place, f"this looks like {what}", remedy, "leak")


def check_secrets(publication: Publication, paths: list[str], note: str, allow: list[str]) -> dict[str, AllowedFinding]:
    """Refuse any suspected credential or home directory in the files, or in the release's `note`.

    One is accepted if its fingerprint is in `allow`, or an earlier release allowed it. Return those accepted.
    """
    earlier = [fingerprint for release in publication.ledger.releases for fingerprint in release.record.allowed]
    permitted, problems = {*allow, *earlier}, Problems()
    allowed: dict[str, AllowedFinding] = {}
    found: dict[str, None] = {}
    findings = list(_in_own_words(_NOTE, jsontext.encode(note)))
    with problems.gathering():
        spread = workers.for_sizes([publication.size_of(path) for path in paths])
        spread(lambda path: list(_in_a_file(publication, path)), paths, findings.extend)
    for finding in findings:
        found[finding.fingerprint] = None
        if finding.fingerprint not in permitted:
            problems.extend([finding.problem])
        elif finding.file not in allowed.setdefault(finding.fingerprint, AllowedFinding(finding.what, [])).files:
            allowed[finding.fingerprint].files.append(finding.file)
    for fingerprint in allow:
        if fingerprint not in found:
            cause = f"nothing in this release has the fingerprint {shown(fingerprint)}"
            problems.add("--allow", "", cause, suggestion(fingerprint, found) if found else "Leave it out.", "missing")
    problems.raise_any()
    return dict(sorted(allowed.items()))


def placeholders(path: str, data: bytes) -> Iterator[Problem]:
    if match := _PLACEHOLDER.search(text := _as_utf8(data)):
        cause = f"a placeholder ({PLACEHOLDER}) is still here"
        line = text.count(b"\n", 0, match.start()) + 1
        yield Problem(path, f"line {line}", cause, "Write the real text.")


def _in_a_file(publication: Publication, path: str) -> Iterator[Finding]:
    info, data = file_info(path), _as_utf8(publication.read(path))
    if info.role in RUN_ROLES:
        return _in_a_run(publication, path, data)
    if info.role == "definition" and not path.endswith((".yaml", ".py")):
        return _placed(path, data, secrets.find_credentials(data, made_up=True), _IF_WRITTEN)
    return _in_own_words(path, data)


def _in_own_words(path: str, data: bytes) -> Iterator[Finding]:
    found = [*secrets.find_credentials(data, made_up=False), *secrets.find_home(os.path.expanduser("~"), data)]
    return _placed(path, data, found, _IF_WRITTEN)


def _as_utf8(data: bytes) -> bytes:
    """Convert a file in UTF-16 or UTF-32 to UTF-8. Any other is returned as it is."""
    encoding = json.detect_encoding(data)
    return data if encoding.startswith("utf-8") else jsontext.encode(data.decode(encoding, "replace"))


def _in_a_run(publication: Publication, path: str, data: bytes) -> Iterator[Finding]:
    """Find credentials and home directories in the raw bytes of a receipt, or of one of its files of attempts."""
    fixture = f"kits/{file_info(path).kit}/fixture.jsonl"

    def homes(find: Callable[[bytes], Iterable[secrets.Found]], text: bytes) -> list[secrets.Found]:
        """Find the home directories in `text`, except those in the kit's cases, which a model may simply repeat.

        Backslashes are ignored in the comparison, because an output may escape them again.
        """
        found = list(find(text))
        cases = publication.read(fixture) if found and fixture in publication.entries else b""
        in_cases = {home.text.replace(b"\\", b"") for home in find(cases)}
        return [home for home in found if home.text.replace(b"\\", b"") not in in_cases]

    reported = set()
    for place, text in _recorded_by_tools(publication, path, data):
        for found in [*secrets.find_in_settings(text), *homes(secrets.find_any_home, text)]:
            reported.add(found.text)
            yield Finding(path, place, found.what, _fingerprint(found), _IF_RECORDED)
    own_home = homes(partial(secrets.find_home, os.path.expanduser("~")), data)
    in_rows = [*secrets.find_credentials(data, made_up=True), *own_home]
    yield from _placed(path, data, [found for found in in_rows if found.text not in reported], _IF_IN_A_RUN)


def _recorded_by_tools(publication: Publication, path: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield the place and the text of a run's manifest, and of each of its error messages.

    No model wrote these, so a path or password in them is likely to be real.
    """
    if file_info(path).role == "receipt":
        stored = StoredReceipt(data, path, publication.read)
        yield "manifest", jsontext.dump_line(jsontext.plain(stored.receipt.manifest))
        rows = stored.rows_of(None)
    else:
        rows = [(row, f"line {line}") for line, row in rows_in_part(data, path)] if b'"error"' in data else []
    for row, place in rows:
        if row.error:
            yield f"{place}, error", jsontext.dump_line(jsontext.plain(row.error))


def _placed(path: str, data: bytes, matches: list[secrets.Found], remedy: str) -> Iterator[Finding]:
    """Yield a `Finding` for each distinct text in `matches`, with the number of the first line that has it."""
    seen, line, counted_to = set(), 1, 0
    for found in sorted(matches, key=lambda found: found.offset):
        if found.text not in seen:
            seen.add(found.text)
            line, counted_to = line + data.count(b"\n", counted_to, found.offset), found.offset
            yield Finding(path, f"line {line}", found.what, _fingerprint(found), remedy)


def _fingerprint(found: secrets.Found) -> str:
    return sha256(found.text)[:_FINGERPRINT_DIGITS]
