"""The Jinja environment, which is the same for the built-in templates and for a project's own."""

import hashlib
import marshal
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from generator import __version__
from generator.pages.theme import Theme

_HOLE, _SECOND_HOLE = "<>", "<2>"  # neither our markup nor escaped text can contain these
_MOST_STENCILS = 4096
_CHECKSUM_BYTES = hashlib.sha256().digest_size

_as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)  # `Markup(text)` takes three times as long
_needs_escaping = re.compile("[&<>\"']").search


def new_environment(theme: Theme) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(
            lambda name: (theme.text(name), f"templates/{name}", None) if name in theme else None
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # the optimiser would only fold constants, and takes a tenth of the time of compiling
        bytecode_cache=_template_cache(),
    )
    environment.filters["stencil"] = _stencil_filter()
    return environment


def _stencil_filter() -> Callable[..., Markup]:
    """`view | stencil(macro, text)` prints what `macro(view, text)` would, provided that the macro only prints `text`.

    A large run repeats a few views thousands of times with different links. Each is rendered once with a placeholder
    for the text, which saves a fifth of a build. The filter also takes a second text, and a list of views.
    """

    @lru_cache(_MOST_STENCILS)
    def with_holes(macro: Callable[..., Markup], view: Hashable, holes: int) -> str:
        return str(macro(view, *map(Markup, (_HOLE, _SECOND_HOLE)[:holes])))

    def stencil(
        view: Hashable | list[Hashable], macro: Callable[..., Markup], text: str, second: str | None = None
    ) -> Markup:
        holes = 1 if second is None else 2
        if isinstance(view, list):
            drawn = "".join([with_holes(macro, one, holes) for one in view])
        else:
            drawn = with_holes(macro, view, holes)
        drawn = drawn.replace(_HOLE, _escaped(text))
        return _as_markup(drawn if second is None else drawn.replace(_SECOND_HOLE, _escaped(second)))

    return stencil


def _escaped(text: str) -> str:
    """Most texts are IDs and anchors, which need no escaping, and `escape` is slow even then."""
    return escape(text) if _needs_escaping(text) else text


class _TemplateCache(jinja2.BytecodeCache):
    """Keeps compiled templates between commands, because compiling the theme takes longer than a small build.

    Each entry starts with a checksum of its code, of the template's source and of all that compiled it. An entry that
    is stale, damaged or half written fails the check, and the template is compiled again.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        versions = f"{__version__} {jinja2.__version__}".encode()
        # This file has the options and filters. It can differ between two checkouts of one version.
        self._compiler = hashlib.sha256(MAGIC_NUMBER + versions + Path(__file__).read_bytes()).hexdigest()

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            entry = self._file(bucket).read_bytes()
            checksum, code = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
            if checksum == self._checksum(bucket, code):
                bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        code = marshal.dumps(bucket.code)
        with suppress(OSError):
            self._file(bucket).write_bytes(self._checksum(bucket, code) + code)

    def _file(self, bucket: Bucket) -> Path:
        return self._folder / f"evidence-{self._compiler[:12]}-{bucket.key}.code"

    def _checksum(self, bucket: Bucket, code: bytes) -> bytes:
        return hashlib.sha256(f"{self._compiler} {bucket.checksum}".encode() + code).digest()


def _template_cache() -> _TemplateCache | None:
    """Jinja finds a temporary folder that only this user can write to. If there is none, nothing is cached."""
    try:
        return _TemplateCache(Path(jinja2.FileSystemBytecodeCache().directory))
    except (RuntimeError, OSError):
        return None
