"""The Jinja environment, which is the same for the built-in templates and for a project's own."""

import hashlib
import marshal
from collections.abc import Callable, Hashable, Iterable, MutableMapping
from contextlib import suppress
from functools import lru_cache, partial
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from generator import __version__
from generator.pages.theme import Theme

_Macro = Callable[..., Markup]

_HOLE, _SECOND_HOLE = "<>", "<2>"  # neither our markup nor escaped text can contain these
_MOST_STENCILS = 4096
_CHECKSUM_BYTES = hashlib.sha256().digest_size

_as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)  # `Markup(text)` takes three times as long


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A template's globals as a plain dict. Ours never change, and Jinja's ChainMap is slow to iterate."""
        return {**self.globals, **(d or {})}


def new_environment(theme: Theme) -> jinja2.Environment:
    environment = _Environment(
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
    stencils = _Stencils()
    environment.filters |= {"stencil": stencils.one, "stencil_rows": stencils.rows}
    return environment


class _Stencils:
    """Filters that render a macro once, with placeholders, and then only fill in the texts that differ.

    A large run repeats a few shapes thousands of times, and this saves a fifth of its build. The macro must do nothing
    with those texts but print them.
    """

    def __init__(self) -> None:
        self._with_holes = lru_cache(_MOST_STENCILS)(self._render)

    def one(self, view: Hashable | list[Hashable], macro: _Macro, text: str, second: str | None = None) -> Markup:
        """`view | stencil(macro, text)` prints `macro(view, text)`. It takes a second text, and a list of views."""
        holes = 1 if second is None else 2
        if isinstance(view, list):
            drawn = "".join([self._with_holes(macro, holes, one) for one in view])
        else:
            drawn = self._with_holes(macro, holes, view)
        drawn = drawn.replace(_HOLE, _escaped(text))
        return _as_markup(drawn if second is None else drawn.replace(_SECOND_HOLE, _escaped(second)))

    def rows(self, rows: Iterable[tuple[Any, ...]], macro: _Macro, holes: int) -> Markup:
        """`rows | stencil_rows(macro, 1)` prints `macro(*row)` for each row, whose last 1 or 2 values are texts."""
        drawn = []
        for row in rows:
            filled = self._with_holes(macro, holes, *row[:-holes]).replace(_HOLE, _escaped(row[-holes]))
            drawn.append(filled if holes == 1 else filled.replace(_SECOND_HOLE, _escaped(row[-1])))
        return _as_markup("".join(drawn))

    @staticmethod
    def _render(macro: _Macro, holes: int, *values: Hashable) -> str:
        return str(macro(*values, *map(Markup, (_HOLE, _SECOND_HOLE)[:holes])))


def _escaped(text: str) -> str:
    """What `markupsafe.escape` gives, without the cost of making a Markup that is only joined to others."""
    if type(text) is not str:
        return escape(text)
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace('"', "&#34;").replace("'", "&#39;")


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
    """The cache of compiled templates in the user's private temporary folder, or None if there is no such folder."""
    try:
        return _TemplateCache(Path(jinja2.FileSystemBytecodeCache().directory))
    except (RuntimeError, OSError):
        return None
