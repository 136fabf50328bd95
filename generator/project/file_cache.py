"""Keeps the compiled templates and the packed wheel between commands, since making them is most of a small build.

The files are in the user's private temporary folder. Each starts with a checksum of its content and of all that it was
made from, so one that is stale, damaged or half written is not used. Nothing about a project's evidence is kept here.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def load(name: str, source: bytes) -> bytes | None:
    """Return what was stored under this name, or None unless it was made from the same `source`."""
    with suppress(OSError, RuntimeError):
        entry = _file(name).read_bytes()
        checksum, data = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
        if checksum == _checksum(source, data):
            return data
    return None


def store(name: str, source: bytes, data: bytes) -> None:
    with suppress(OSError, RuntimeError):
        _file(name).write_bytes(_checksum(source, data) + data)


def _checksum(source: bytes, data: bytes) -> bytes:
    return hashlib.sha256(source + data).digest()


def _file(name: str) -> Path:
    # Jinja makes the folder, and raises RuntimeError if another user could write to it.
    from jinja2 import FileSystemBytecodeCache

    return Path(FileSystemBytecodeCache().directory, f"evidence-{name}")
