"""Scoring attempts to make a receipt, and saving it without overwriting another receipt by accident."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, structs

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.jobs import gathering
from generator.evidence.modes import CAVEATS
from generator.evidence.names import run_slug, sha256
from generator.evidence.paths import parts_folder
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.receipts.parts import Part, Scored, Tally, score_part
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.receipts.receipt import VERDICT_KEYS, scored_with, verdict_in
from generator.evidence.records.attempts import Placed
from generator.evidence.records.decoder import read_as
from generator.evidence.records.receipts import Origin, Receipt, RecordedAttempt, StoredPart
from generator.evidence.records.values import FORMAT
from generator.evidence.records.verdicts import Verdict
from generator.project import disk, workers
from generator.project.receipts.questions import check_questions
from generator.project.receipts.rows import manifest_document
from generator.project.receipts.spool import Page, by_page, rough_size

_Studied = TypeVar("_Studied")
_READ_ROW = msgspec.json.Decoder(RecordedAttempt).decode
_PART_BYTES = 4 * 10**6  # a part ends with the page that takes it past this


class NewReceipt(NamedTuple):
    """A receipt that has been scored, but not yet saved in the project."""

    receipt: Receipt  # without its attempts
    data: bytes
    part_files: list[Path]  # in a temporary folder

    def files(self, path: str) -> Iterator[tuple[str, bytes]]:
        """Yield the path and bytes of each file to write: the files of attempts, if any, then the receipt at `path`."""
        for file in self.part_files:
            yield f"{parts_folder(path)}/{file.name}", file.read_bytes()
        yield path, self.data


class Recording(Struct):
    """A run's attempts, with everything else that is needed to score them and make a receipt."""

    terms: Terms
    run_id: str
    attempts: Iterable[Placed]
    file: str  # where the attempts come from, for messages
    origin: Origin | None = None
    watch: Callable[[Part], None] = lambda part: None  # to show progress, perhaps from a worker process


class _ScoredPage(NamedTuple, Generic[_Studied]):
    cases: int
    tally: Tally
    lines: list[bytes]
    studied: _Studied


def scored(recording: Recording) -> AbstractContextManager[NewReceipt]:
    return scored_and_studied(recording, lambda part: None, lambda studied: None)


@contextmanager
def scored_and_studied(
    recording: Recording, study: Callable[[Part], _Studied], keep: Callable[[_Studied], None]
) -> Iterator[NewReceipt]:
    """Score a run and yield its receipt. A large receipt's temporary files last until the `with` block ends.

    `study` is called on each batch of scored attempts, perhaps in a worker process, so it must change nothing. `keep`
    is called in this process with each result of `study`.
    """
    run_slug(recording.run_id)
    check_manifest(recording.terms.manifest, recording.terms.mode, recording.file)
    attempts, held, size = iter(recording.attempts), [], 0
    for attempt, place in attempts:
        held.append((attempt, place))
        size += rough_size(attempt)
        if size > limits.SINGLE_RECEIPT_BYTES:
            break
    else:
        if new := _as_one_file(recording, held, lambda part: keep(study(part))):
            del held
            yield new
            return
    every = recording.attempts if isinstance(recording.attempts, list) else chain(_draining(held), attempts)
    with tempfile.TemporaryDirectory() as folder:
        yield _in_parts(recording, every, Path(folder), study, keep)


def save(root: Path, new: NewReceipt, path: Path, *, overwrite: bool = False) -> None:
    """Put a receipt at `path`, while holding the lock of the project at `root`."""
    with disk.locked(root):
        if not overwrite:
            refuse_taken(path, new.data)
        # Parts are named by their content and the receipt goes last, so a kill leaves the old one or the new one.
        for name, data in new.files(str(path)):
            disk.replace(Path(name), data)
        _discard_parts(Path(parts_folder(str(path))), keep={file.name for file in new.part_files})


def _discard_parts(folder: Path, keep: set[str]) -> None:
    """Delete the files of attempts that an earlier receipt or an interrupted write left, except those in `keep`."""
    for file in folder.glob("[0-9][0-9][0-9][0-9]*-????????.jsonl"):
        if file.name not in keep:
            file.unlink()
    with suppress(OSError):
        folder.rmdir()  # only if it is empty


def delete(path: Path) -> None:
    path.unlink()
    shutil.rmtree(parts_folder(str(path)), ignore_errors=True)


def refuse_taken(path: Path, data: bytes | None = None) -> None:
    """Refuse if a file exists at `path`, unless it holds exactly `data`.

    Also refuse if another file's name differs from this one only in upper and lower case.
    """
    beside = path.parent.iterdir() if path.parent.is_dir() else ()
    for other in beside:
        if other.name.casefold() == path.name.casefold():
            same_size = data is not None and other.name == path.name and other.stat().st_size == len(data)
            if not (same_size and other.read_bytes() == data):
                cause = "this file exists, and a receipt never overwrites another"
                remedy = "Give the run another ID or, if that one is a draft, delete it."
                raise refusal(str(other), "", cause, remedy, "exists")


def _score(recording: Recording, attempts: list[Placed], stretch: slice) -> Part:
    check_questions(attempts, recording.terms.kit, recording.file)
    return score_part(recording.terms, attempts, stretch, recording.file)


def _as_one_file(recording: Recording, attempts: list[Placed], show: Callable[[Part], None]) -> NewReceipt | None:
    """Score a run into a receipt of one file. None if that file would be too large."""
    part = _score(recording, attempts, slice(0, None))
    head = _make_head(recording, Tally.of(part))
    data = _dump_receipt(head, _dump_attempts(part.attempts, recording.file))
    if len(data) > limits.SINGLE_RECEIPT_BYTES:
        return None
    show(part)
    return NewReceipt(head, data, [])


def _in_parts(
    recording: Recording,
    attempts: Iterable[Placed],
    folder: Path,
    study: Callable[[Part], _Studied],
    keep: Callable[[_Studied], None],
) -> NewReceipt:
    problems, tally, writer = Problems(), Tally(), _PartWriter(folder)

    def score(page: Page) -> _ScoredPage[_Studied]:
        part = _score(recording, page.load(), page.stretch)
        recording.watch(part)
        return _ScoredPage(len(part.cases), Tally.of(part), _dump_attempts(part.attempts, recording.file), study(part))

    def add(page: _ScoredPage[_Studied]) -> None:
        tally.add(page.tally)
        writer.add_page(page.cases, page.lines)
        keep(page.studied)

    pages = by_page(attempts, recording.terms.kit, folder / "spool")
    gathering(workers.on_every_core, problems)(score, pages, add)
    problems.raise_any()
    head = _make_head(recording, tally)
    head.parts = writer.finish()
    data = _dump_receipt(head, [])
    if writer.size + len(data) > limits.EVIDENCE_BYTES:
        raise refusal(recording.file, "", "the receipt would exceed the limit of 1 GiB", "Split the run.", "limit")
    return NewReceipt(head, data, writer.files)


def _make_head(recording: Recording, tally: Tally) -> Receipt:
    """Return the receipt's record, with its totals, hashes and manifest but without its attempts."""
    terms = recording.terms
    head = Receipt(
        format=FORMAT,
        kit=terms.kit.name,
        version=terms.kit.version,
        run_id=recording.run_id,
        mode=terms.mode,
        caveat=CAVEATS[terms.mode],
        generator=__version__,
        scored_with=scored_with(),
        hashes=terms.kit.hashes,
        manifest=terms.manifest,
        totals=tally.totals(terms, recording.file),
        rescored_from=recording.origin,
        inputs={},
    )
    _read_back(Receipt, _dump_receipt(head, []), recording.file, "")
    head.inputs = tally.inputs(terms)
    return head


def _dump_attempts(attempts: Iterable[Scored], file: str) -> list[bytes]:
    """Each attempt with its verdict, as one line of JSON without the line end."""

    @cache  # most attempts share their verdict
    def last_members(verdict: Verdict) -> bytes:
        return b", " + jsontext.dump_line(dict(zip(VERDICT_KEYS, verdict_in(verdict), strict=True)))[1:]

    lines = []
    for result in attempts:
        attempt = result.attempt
        lines.append(jsontext.dump_record(attempt)[:-1] + last_members(result.verdict))
        try:
            _READ_ROW(lines[-1])  # a quick test, which refuses a little more than the real reader does
        except (msgspec.DecodeError, UnicodeError):
            place = f"{shown(attempt.configuration_id)}, case {shown(attempt.case_id)}"
            _read_back(RecordedAttempt, lines[-1], file, place)
    return lines


def _read_back(kind: type[Struct], data: bytes, file: str, place: str) -> None:
    """Parse `data`, which is about to be written, and refuse it if `check` could not read it later.

    This is needed because constructing a record in code does not validate its values.
    """
    read_as(kind, jsontext.parse_document(data, file, exact=False), file, place)


def _dump_receipt(head: Receipt, attempts: list[bytes]) -> bytes:
    """Return a receipt as JSON, with one attempt on each line so that a diff reads well.

    `attempts` is empty for a large receipt, whose attempts are in separate files.
    """
    document = jsontext.plain(structs.replace(head, inputs={}, manifest=None))
    del document["inputs"]
    if head.manifest:
        document["manifest"] = json.loads(jsontext.dumps(manifest_document(head.manifest), sort_keys=True))
    lines = [
        jsontext.dump_document(document).removesuffix(b"\n}\n"),
        b'  "inputs": ' + jsontext.dump_line(head.inputs),
    ]
    if attempts:
        lines += [b'  "attempts": [\n' + attempts[0], *attempts[1:]]
        lines[-1] += b"\n  ]"
    lines[-1] += b"\n}\n"
    return b",\n".join(lines)  # the attempts are copied only here


class _PartWriter:
    """Writes a large receipt's attempts to separate files, each small enough for any git host to accept."""

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        self.size = 0
        self._folder = folder
        self._parts: list[StoredPart] = []
        self._cases = 0
        self._lines: list[bytes] = []
        self._waiting_bytes = 0

    def add_page(self, cases: int, lines: list[bytes]) -> None:
        self._cases += cases
        self._lines += lines
        self._waiting_bytes += sum(map(len, lines))
        if self._waiting_bytes >= _PART_BYTES:
            self._end_part()

    def finish(self) -> list[StoredPart]:
        if self._lines:
            self._end_part()
        self._parts[-1].cases += self._cases  # the last cases, if none of them was attempted
        return self._parts

    def _end_part(self) -> None:
        digests = {}
        for lines in _split_by_size(self._lines):
            data = b"\n".join([*lines, b""])
            digest = sha256(data)
            self.files.append(self._folder / f"{len(self.files) + 1:04}-{digest[:8]}.jsonl")
            self.files[-1].write_bytes(data)
            digests[self.files[-1].name] = digest
            self.size += len(data)
        self._parts.append(StoredPart(self._cases, digests))
        self._cases, self._lines, self._waiting_bytes = 0, [], 0


def _split_by_size(lines: list[bytes]) -> Iterator[list[bytes]]:
    start = size = 0
    for index, line in enumerate(lines):
        if size + len(line) + 1 > limits.PART_FILE_BYTES and index > start:
            yield lines[start:index]
            start, size = index, 0
        size += len(line) + 1
    yield lines[start:]


def _draining(held: list[Placed]) -> Iterator[Placed]:
    """Empty the list while iterating, so that each attempt can be freed once it is used."""
    held.reverse()
    while held:
        yield held.pop()
