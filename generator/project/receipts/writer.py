"""Scoring attempts into a receipt, and writing it without losing another."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from generator.evidence import limits
from generator.evidence.jobs import gathering, serially
from generator.evidence.names import run_slug, sha256
from generator.evidence.problems import Problems, refusal
from generator.evidence.receipts.parts import Part, score_part
from generator.evidence.receipts.provenance import Terms
from generator.evidence.receipts.receipt import dump_attempts, dump_receipt, make_head, parts_folder
from generator.evidence.receipts.rows import Placed
from generator.evidence.receipts.totals import Tally
from generator.evidence.records.receipts import Origin, Receipt, StoredPart
from generator.project import disk, workers
from generator.project.receipts import spool

_Studied = TypeVar("_Studied")
_PART_BYTES = 4 * 10**6  # a part ends with the page that takes it past this


class NewReceipt(NamedTuple):
    """A receipt that is scored, and not yet in its place."""

    receipt: Receipt  # less its attempts
    data: bytes
    part_files: list[Path]  # in a temporary folder

    def files(self, path: str) -> Iterator[tuple[str, bytes]]:
        """What goes where, if the receipt is to be at `path`. It comes last itself."""
        for file in self.part_files:
            yield f"{parts_folder(path)}/{file.name}", file.read_bytes()
        yield path, self.data


class Recording(Struct):
    """A run that is to be scored."""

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
    """The parts of a large receipt last until the block ends.

    `study` sees every scored attempt once, within a job, so it must change nothing. `keep` is given what it finds.
    """
    run_slug(recording.run_id)
    attempts, held, size = iter(recording.attempts), [], 0
    for attempt, place in attempts:
        held.append((attempt, place))
        size += spool.rough_size(attempt)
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
    """Under the lock of the project at `root`."""
    with disk.locked(root):
        if not overwrite:
            refuse_taken(path, new.data)
        _put_in_place(new, path)


def _put_in_place(new: NewReceipt, path: Path) -> None:
    """Parts are named by their content and the receipt goes last, so a kill leaves the old one or the new one."""
    for name, data in new.files(str(path)):
        disk.replace(Path(name), data)
    _discard_parts(Path(parts_folder(str(path))), keep={file.name for file in new.part_files})


def delete(path: Path) -> None:
    path.unlink()
    shutil.rmtree(parts_folder(str(path)), ignore_errors=True)


def refuse_taken(path: Path, data: bytes | None = None) -> None:
    """Refuse a path that holds anything but `data`, or whose name only case tells from another."""
    beside = path.parent.iterdir() if path.parent.is_dir() else ()
    for other in beside:
        if other.name.casefold() == path.name.casefold():
            same_size = data is not None and other.name == path.name and other.stat().st_size == len(data)
            if not (same_size and other.read_bytes() == data):
                cause = "this file exists, and a receipt never overwrites another"
                remedy = "Give the run another ID or, if that one is a draft, delete it."
                raise refusal(str(other), "", cause, remedy, "exists")


def _as_one_file(recording: Recording, attempts: list[Placed], show: Callable[[Part], None]) -> NewReceipt | None:
    """None if it turns out too large."""
    part = score_part(recording.terms, attempts, slice(0, None), recording.file)
    head = make_head(recording.terms, recording.run_id, Tally.of(part), recording.origin, recording.file)
    data = dump_receipt(head, dump_attempts(part.attempts))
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

    def score(page: spool.Page) -> _ScoredPage[_Studied]:
        part = score_part(recording.terms, page.load(), page.stretch, recording.file)
        recording.watch(part)
        return _ScoredPage(len(part.cases), Tally.of(part), dump_attempts(part.attempts), study(part))

    def add(page: _ScoredPage[_Studied]) -> None:
        tally.add(page.tally)
        writer.add_page(page.cases, page.lines)
        keep(page.studied)

    pages = spool.by_page(attempts, recording.terms.kit, folder / "spool")
    # Workers would each copy attempts that are in memory, which costs more than they save.
    gathering(serially if isinstance(attempts, list) else workers.on_every_core, problems)(score, pages, add)
    problems.raise_any()
    head = make_head(recording.terms, recording.run_id, tally, recording.origin, recording.file)
    head.parts = writer.finish()
    data = dump_receipt(head, [])
    if writer.size + len(data) > limits.EVIDENCE_BYTES:
        raise refusal(recording.file, "", "the receipt would exceed the limit of 1 GiB", "Split the run.", "limit")
    return NewReceipt(head, data, writer.files)


class _PartWriter:
    """Gathers pages of attempts into parts, and writes each part in files that any git host will take."""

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
    """Each is let go of as it is handed out."""
    held.reverse()
    while held:
        yield held.pop()


def _discard_parts(folder: Path, keep: set[str]) -> None:
    """Those of an earlier receipt in this place, or of one whose writing was cut short."""
    for file in folder.glob("[0-9][0-9][0-9][0-9]*-????????.jsonl"):
        if file.name not in keep:
            file.unlink()
    with suppress(OSError):
        folder.rmdir()  # only if it is empty
