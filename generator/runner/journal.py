"""Chooses the paths of a run's files, and appends attempts in such a way that a crash loses none that was written."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from generator.evidence import jsontext, limits
from generator.evidence.modes import RECORDED
from generator.evidence.names import run_slug
from generator.evidence.problems import Refused, refusal
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.manifests import Manifest
from generator.ingest import saved_runs
from generator.project import disk
from generator.project.layout import Project, file_info_or_none
from generator.project.receipts import reader
from generator.project.receipts.rows import read_attempts
from generator.runner.plan import Plan

RUNS = "runs"
ATTEMPTS_NAME = "attempts.jsonl"


class Journal:
    """The two files in which a run is recorded as it goes: a JSON Lines file of attempts, and its manifest."""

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
        """The rows, one at a time. A last line that a crash left incomplete is skipped."""
        name = str(self.attempts)
        whole_lines = (line for line in self._lines() if not _is_torn(line))
        return read_attempts(jsontext.parse_lines(whole_lines, name, exact=False), RECORDED, name)

    def _lines(self) -> Iterator[bytes]:
        if self.has_content:
            with disk.opened(self.attempts, limits.EVIDENCE_BYTES) as stream:
                yield from stream

    @contextmanager
    def held(self) -> Iterator[None]:
        """Lock the attempts file against other runs. The system releases the lock if this process dies."""
        self.attempts.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as self._hold:
            self._open_and_lock()
            yield

    def _open_and_lock(self) -> None:
        self._stream = self._hold.enter_context(open(self.attempts, "ab", buffering=0))  # noqa: SIM115
        self._hold.enter_context(disk.locked(self.attempts, self._refuse_to_wait))

    def _refuse_to_wait(self) -> None:
        remedy = "Wait for it to end. A second `run` needs another --attempts or --run-id."
        raise refusal(str(self.attempts), "", "another run is writing to this file", remedy, "exists")

    def repair(self) -> bool:
        """Make the attempts file end in a complete line. Return whether a half-written last line had to be dropped."""
        for last in deque(self._lines(), maxlen=1):
            if _is_torn(last):
                self._stream.truncate(self.attempts.stat().st_size - len(last))
                return True
            if not last.endswith(b"\n"):
                self._write(b"\n")
        return False

    def set_aside(self, is_moved: Callable[[Attempt], bool]) -> Path:
        """Move some attempts to a new file beside this one, with a copy of the manifest. Returns that file."""
        stem = self.attempts.name.removesuffix(".jsonl")
        paths = (self.attempts.with_name(f"{stem}.set-aside-{number}.jsonl") for number in count(1))
        aside = Journal(next(path for path in paths if not path.exists()))
        aside.write_manifest(self.read_manifest())
        disk.replace(aside.attempts, b"".join(self._rows(is_moved)))
        with disk.staged(self.attempts) as staging, disk.naming(self.attempts), open(staging, "wb") as stream:
            stream.writelines(self._rows(lambda attempt: not is_moved(attempt)))
            stream.flush()
            os.fsync(stream.fileno())
            self._stream.close()  # Windows cannot replace an open file
        self._hold.close()  # the old lock is on the file that was replaced
        self._open_and_lock()
        return aside.attempts

    def _rows(self, is_wanted: Callable[[Attempt], bool]) -> Iterator[bytes]:
        return (_row(attempt) for attempt, _ in self.read_attempts() if is_wanted(attempt))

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
    """Return whether a crash left this line half written. Valid JSON that lacks only its newline counts as complete."""
    if line.endswith(b"\n"):
        return False
    try:
        jsontext.parse_document(line, "", exact=False)
    except Refused:
        return True
    return False


def journal_of(project: Project, run_id: str, chosen: Path | None) -> Journal:
    return Journal(chosen or project.root / RUNS / run_slug(run_id) / ATTEMPTS_NAME)


def run_id_in(project: Project, receipt: Path | None) -> str | None:
    """Return the run ID in a receipt's path, like `run-1` for `kits/pets/v1/receipts/run-1.json`, or else None."""
    info = file_info_or_none(project.relative(receipt) or "") if receipt else None
    return receipt.stem if receipt and info and info.role == "receipt" else None


def new_run_id(project: Project, plan: Plan, now: datetime, *, in_runs: bool) -> str:
    """Return an unused run ID, made of the date and the name of the prompt profile.

    If the attempts are not stored in runs/, the ID includes the time too, to keep it unique.
    """
    stem = f"{now:%Y-%m-%d}{'' if in_runs else f'-{now:%H%M%S}'}-{plan.profile.name}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(
        name
        for name in names
        if not journal_of(project, name, None).has_content
        and not (project.root / reader.home_of(plan.kit, name)).exists()
    )


def check_apart(project: Project, receipt: Path, *others: Path) -> None:
    """Refuse paths for a run's files that clash with the receipt, are folders, or lie in kits/ or site/."""
    for path in others:
        mine, theirs = path.resolve(), receipt.resolve()
        if mine.is_relative_to(theirs) or theirs.is_relative_to(mine):
            raise refusal(str(path), "", "the receipt would take this file's place", "Give --receipt another path.")
        if path.exists() and not path.is_file():
            raise refusal(str(path), "", "this is not an ordinary file", "Give --attempts the path of a file.")
        if (project.relative(path) or "").startswith(("kits/", "site/")):
            raise refusal(str(path), "", "a run's own files do not belong in kits/ or site/", f"Keep them in {RUNS}/.")


def refuse_existing(journal: Journal) -> None:
    if journal.has_content:
        remedy = "Add --resume to finish that run, or give this one another --attempts or --run-id."
        raise refusal(
            str(journal.attempts), "", "this file exists, and attempts are never overwritten", remedy, "exists"
        )
    if journal.manifest.exists() and not own_manifest(journal):
        cause = "this file exists, and `run` did not write it"
        raise refusal(str(journal.manifest), "", cause, "Move it, or give --attempts another folder.", "exists")


def check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The name is as long as that of the writer's temporary file, so a name that is too long fails here.
        tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name[:-4]}").close()
    except OSError as error:
        cause = f"this cannot be written: {error.strerror}"
        raise refusal(str(path), "", cause, "Choose another path.", "system") from None


def own_manifest(journal: Journal) -> Manifest | None:
    """Return the journal's manifest if the `run` command wrote it, or else None. Only `run` records the kit's hash."""
    with suppress(Refused):
        if (manifest := journal.read_manifest()).kit_digest:
            return manifest
    return None
