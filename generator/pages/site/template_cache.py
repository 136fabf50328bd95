"""Compiled templates, kept between builds: compiling the theme takes longer than all the rest of a small build."""

import hashlib
import marshal
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from generator import __version__

_SEAL_BYTES = hashlib.sha256().digest_size


class TemplateCache(jinja2.BytecodeCache):
    """An entry is used only if its seal fits, so a stale, damaged or half-written one is simply made again."""

    def __init__(self, folder: Path, compiler: str) -> None:
        self._folder = folder
        self._compiler = compiler

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            entry = self._file(bucket).read_bytes()
            seal, code = entry[:_SEAL_BYTES], entry[_SEAL_BYTES:]
            if seal == _seal(bucket, code):
                bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        code = marshal.dumps(bucket.code)
        with suppress(OSError):
            self._file(bucket).write_bytes(_seal(bucket, code) + code)

    def _file(self, bucket: Bucket) -> Path:
        return self._folder / f"evidence-{self._compiler}-{bucket.key}.code"


def template_cache(compiler: str) -> TemplateCache | None:
    """In a temporary folder that Jinja has found to be this user's alone. Where it finds none, nothing is kept."""
    try:
        return TemplateCache(Path(jinja2.FileSystemBytecodeCache().directory), compiler)
    except (RuntimeError, OSError):
        return None


def _seal(bucket: Bucket, code: bytes) -> bytes:
    made_from = f"{__version__} {jinja2.__version__} {bucket.checksum}".encode()
    return hashlib.sha256(MAGIC_NUMBER + made_from + code).digest()
