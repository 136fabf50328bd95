"""Reading within limits, and writing so that a crash loses nothing."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from generator.evidence import limits
from generator.evidence.problems import refusal, suggestion
from generator.evidence.provenance import too_many_attempts

_ROW_MARK = b'"case_id"'


@contextmanager
def opened(path: Path, limit: int, name: str = "") -> Iterator[IO[bytes]]:
    """`name` is how messages call the file."""
    name = name or str(path)
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        beside = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
        remedy = suggestion(path.name, beside) if beside else "Check the path."
        raise refusal(name, "", "there is no such file", remedy) from None
    if not stat.S_ISREG(status.st_mode):
        raise refusal(name, "", "this is not an ordinary file", "Name a file, not a folder or a pipe.")
    if status.st_size > limit:
        cause = f"its {status.st_size:,} bytes exceed the limit of {limit // limits.MIB:,} MiB"
        raise refusal(name, "", cause, "Make it smaller, or split it.")
    with open(path, "rb") as stream:
        if limit == limits.EVIDENCE_BYTES and status.st_size > limits.ATTEMPTS * len(_ROW_MARK):
            refuse_too_many_rows(stream, name)
        yield stream


def read(path: Path, limit: int, name: str = "") -> bytes:
    with opened(path, limit, name) as stream:
        return stream.read()


def refuse_too_many_rows(stream: IO[bytes], name: str) -> None:
    """Count attempts without parsing or holding them, so that the refusal is quick and cheap."""
    rows, carried = 0, b""
    while chunk := stream.read(limits.MIB):
        rows += (carried + chunk).count(_ROW_MARK)
        carried = chunk[1 - len(_ROW_MARK) :]
        if rows > limits.ATTEMPTS:
            raise too_many_attempts(name)
    stream.seek(0)


def write_durably(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def replace(path: Path, data: bytes) -> None:
    """The file is the old one or the new one, never a part. What a kill leaves is a dotfile, which is ignored."""
    temporary = path.with_name(f".{path.name}.new")
    temporary.unlink(missing_ok=True)
    try:
        write_durably(temporary, data)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time. The system drops the lock when its process dies, so none is ever left behind."""
    if sys.platform == "win32":
        import msvcrt

        descriptor = os.open(folder / ".evidence-lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(descriptor)
