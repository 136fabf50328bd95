"""A run on disk: its manifest, and a file of attempts that has one writer and loses no row."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from generator.evidence import jsontext, limits
from generator.evidence.modes import RECORDED
from generator.evidence.problems import Refused, refusal
from generator.evidence.receipts.rows import Placed, read_attempts
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Manifest
from generator.ingest import saved_runs
from generator.project import disk

ATTEMPTS_NAME = "attempts.jsonl"


class Journal:
    def __init__(self, attempts: Path) -> None:
        self.attempts = attempts
        prefix = "" if attempts.name == ATTEMPTS_NAME else f"{attempts.name.removesuffix('.jsonl')}."
        self.manifest = attempts.parent / f"{prefix}manifest.json"

    @property
    def has_content(self) -> bool:
        return self.attempts.exists() and self.attempts.stat().st_size > 0

    def read_manifest(self) -> Manifest:
        return saved_runs.load_manifest(self.manifest, RECORDED)

    def write_manifest(self, manifest: Manifest) -> None:
        disk.replace(self.manifest, jsontext.dump_document(jsontext.plain(manifest)))

    def read_attempts(self) -> Iterator[Placed]:
        """One at a time, less a last line that a kill has torn."""
        name = str(self.attempts)
        whole_lines = (line for line in self._lines() if not _is_torn(line))
        return read_attempts(jsontext.parse_lines(whole_lines, name, exact=False), RECORDED, name)

    def _lines(self) -> Iterator[bytes]:
        if self.has_content:
            with disk.opened(self.attempts, limits.EVIDENCE_BYTES) as stream:
                yield from stream

    @contextmanager
    def held(self) -> Iterator[None]:
        """Be the only writer. The system drops the lock when its process dies."""
        self.attempts.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as self._hold:
            self._open_and_lock()
            yield

    def _open_and_lock(self) -> None:
        self._stream = self._hold.enter_context(open(self.attempts, "ab", buffering=0))  # noqa: SIM115
        self._hold.enter_context(disk.locked(self.attempts, self._refuse_to_wait))

    def _refuse_to_wait(self) -> None:
        remedy = "Wait for it to end, or give this run another --attempts or --run-id."
        raise refusal(str(self.attempts), "", "another run is writing to this file", remedy, "exists")

    def mend(self) -> bool:
        """Make the file end in a whole line. True if a torn one was dropped."""
        for last in deque(self._lines(), maxlen=1):
            if _is_torn(last):
                self._stream.truncate(self.attempts.stat().st_size - len(last))
                return True
            if not last.endswith(b"\n"):
                self._write(b"\n")
        return False

    def set_aside(self, configurations: Collection[str]) -> Path:
        """Move their attempts to a file beside this one, with the manifest that they were made under."""
        stem = self.attempts.name.removesuffix(".jsonl")
        paths = (self.attempts.with_name(f"{stem}.set-aside-{number}.jsonl") for number in count(1))
        aside = Journal(next(path for path in paths if not path.exists()))
        aside.write_manifest(self.read_manifest())
        disk.replace(aside.attempts, b"".join(self._rows(lambda name: name in configurations)))
        with disk.staged(self.attempts) as staging, disk.naming(self.attempts), open(staging, "wb") as stream:
            stream.writelines(self._rows(lambda name: name not in configurations))
            stream.flush()
            os.fsync(stream.fileno())
            self._stream.close()  # Windows replaces no open file
        self._hold.close()  # its lock is on the file that was replaced
        self._open_and_lock()
        return aside.attempts

    def _rows(self, is_wanted: Callable[[str], bool]) -> Iterator[bytes]:
        return (_row(attempt) for attempt, _ in self.read_attempts() if is_wanted(attempt.configuration_id))

    def append(self, attempts: Iterable[Attempt]) -> None:
        self._write(b"".join(map(_row, attempts)))

    def _write(self, data: bytes) -> None:
        size = self._stream.seek(0, os.SEEK_END)
        with disk.naming(self.attempts):
            try:
                while data:
                    data = data[self._stream.write(data) :]
                os.fsync(self._stream.fileno())
            except OSError:
                self._stream.truncate(size)  # or the next row would join the part that was written
                raise


def _row(attempt: Attempt) -> bytes:
    return jsontext.dump_record(attempt) + b"\n"


def _is_torn(line: bytes) -> bool:
    """A row that lacks only its line end is whole."""
    if line.endswith(b"\n"):
        return False
    try:
        jsontext.parse_document(line, "", exact=False)
    except Refused:
        return True
    return False
