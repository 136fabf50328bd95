"""Reading within limits, and writing so that a crash loses nothing."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from generator.evidence import jsontext, limits
from generator.evidence.names import LFS_POINTER_BYTES, refuse_lfs_pointer
from generator.evidence.problems import refusal, suggestion


@contextmanager
def opened(path: Path, limit: int, name: str = "") -> Iterator[IO[bytes]]:
    """Open an ordinary file that is within `limit` bytes. `name` is what messages call it."""
    name = name or str(path)
    with _opened_as_it_is(path, limit, name) as stream:
        refuse_lfs_pointer(stream.read(LFS_POINTER_BYTES), name)
        stream.seek(0)
        yield stream


def read_as_it_is(path: Path, limit: int, name: str) -> bytes:
    """Read without the check for a Git LFS pointer, for a file whose hash will be checked."""
    with _opened_as_it_is(path, limit, name) as stream:
        return stream.read()


@contextmanager
def _opened_as_it_is(path: Path, limit: int, name: str) -> Iterator[IO[bytes]]:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        beside = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
        remedy = suggestion(path.name, beside) if beside else "Check the path."
        raise refusal(name, "", "there is no such file", remedy, "missing") from None
    if not stat.S_ISREG(status.st_mode):
        raise refusal(name, "", "this is not an ordinary file", "Name a file, not a folder or a pipe.")
    if status.st_size > limit:
        cause = f"its {status.st_size:,} bytes exceed the limit of {limit // limits.MIB:,} MiB"
        raise refusal(name, "", cause, "Make it smaller, or split it.", "limit")
    with open(path, "rb") as stream:
        if limit == limits.EVIDENCE_BYTES:
            jsontext.refuse_too_many_rows(stream, name, status.st_size)
        yield stream


def read(path: Path, limit: int, name: str = "") -> bytes:
    with opened(path, limit, name) as stream:
        return stream.read()


@contextmanager
def naming(path: Path, instead_of: Path | None = None) -> Iterator[None]:
    """Make an OSError in the block name `path`, in place of no file or a staging file.

    With `instead_of`, an error about a file outside that folder is left as it is.
    """
    try:
        yield
    except OSError as error:
        if instead_of and error.filename and not Path(error.filename).is_relative_to(instead_of):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut. Windows and some network file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _write_durably(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def staging_of(target: Path) -> Path:
    """The hidden path at which `target` is made. Whatever a killed process leaves there is ignored."""
    return target.with_name(f".{target.name}.new")


@contextmanager
def staged(
    target: Path, rename: Callable[[Path, Path], None] = os.replace, delete: Callable[[Path], None] = _delete
) -> Iterator[Path]:
    """Give a hidden path to make a file or a folder at, and rename it to `target` if the block ends well.

    So `target` is never half written. Only one writer may stage a target at a time.
    """
    staging = staging_of(target)
    with naming(target):
        delete(staging)
    try:
        yield staging
        with naming(target):
            rename(staging, target)
    finally:
        with suppress(OSError):  # the next writer tries again
            delete(staging)
    _sync_folder(target.parent)


def replace(path: Path, data: bytes) -> None:
    """Write a file whole, or leave the old one."""
    with staged(path) as staging, naming(path):
        _write_durably(staging, data)


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Make a new folder whole, or not at all. `files` are paths within it, with their bytes."""
    with staged(folder) as staging, naming(folder):
        for path, data in files:
            _write_durably(staging / path, data)
        for inner, _, _ in os.walk(staging):
            _sync_folder(Path(inner))


@contextmanager
def locked(path: Path, on_busy: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Lock an existing folder or file against other writers. If it is taken, call `on_busy` and wait.

    To give up instead of waiting, raise in `on_busy`. The system drops the lock when its process dies.
    """
    if sys.platform == "win32":  # Windows cannot open a folder, and its locks block readers too
        beside = path / ".evidence-lock" if path.is_dir() else path.with_name(f".{path.name}.evidence-lock")
        descriptor = os.open(beside, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
    else:
        descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            _lock(descriptor, wait=False)
        except (BlockingIOError, PermissionError):
            on_busy()
            _lock(descriptor, wait=True)
        yield
    finally:
        os.close(descriptor)


def _lock(descriptor: int, *, wait: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
