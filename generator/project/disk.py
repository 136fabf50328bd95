"""Reading files with a limit on their size, and writing files so that a crash loses nothing."""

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
    """Open a regular file for reading, refusing one of over `limit` bytes. Error messages call the file `name`."""
    name = name or str(path)
    with _opened_as_it_is(path, limit, name) as stream:
        refuse_lfs_pointer(stream.read(LFS_POINTER_BYTES), name)
        stream.seek(0)
        yield stream


def read_as_it_is(path: Path, limit: int, name: str) -> bytes:
    """Read a file without refusing a Git LFS pointer. Use this when the caller will check the file's hash."""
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
    """Re-raise any OSError from the block with `path` as its file name, so that the user sees a path they know.

    If `instead_of` gives a temporary folder, an error that names a file outside that folder is left as it is.
    """
    try:
        yield
    except OSError as error:
        if instead_of and error.filename and not Path(error.filename).is_relative_to(instead_of):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _sync_folder(folder: Path) -> None:
    """Flush a folder's entries to disk, to survive a power cut. Do nothing where the system cannot, as on Windows."""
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


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def staging_of(target: Path) -> Path:
    """Return the temporary path at which `target` is written before it is renamed, like `.public.new`.

    It is a hidden name, so anything that a killed process leaves there is ignored.
    """
    return target.with_name(f".{target.name}.new")


@contextmanager
def staged(
    target: Path, rename: Callable[[Path, Path], None] = os.replace, delete: Callable[[Path], None] = remove
) -> Iterator[Path]:
    """Yield a temporary path to write a file or folder at, and rename it to `target` unless the block raises.

    So `target` is never half written. Only one process may do this for a given target at a time.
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
    """Write a file atomically: after a crash, it holds either all of the new bytes or the old ones."""
    with staged(path) as staging, naming(path):
        _write_durably(staging, data)


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Create a folder atomically. `files` are pairs of a path within the folder and that file's bytes."""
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
