"""Rendering a view with a Jinja template into a file, and collecting the files of a site."""

import hashlib
import marshal
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from traceback import extract_tb
from typing import NamedTuple, TypeVar

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from generator import __version__
from generator.evidence import jsontext
from generator.evidence.problems import Refused, refusal
from generator.language import untranslated
from generator.library import addresses
from generator.pages.theme import Theme
from generator.pages.views.common import PageView, paginate
from generator.pages.views.page import Page, frame_view
from generator.project import file_cache
from generator.project.layout import DEFAULT_LANGUAGE
from generator.project.settings import Settings
from generator.project.site_folder import Create, in_memory

_Item = TypeVar("_Item")

# The UTF-8 of the control, direction and non-characters that a browser would hide or act on.
_HIDDEN = [
    re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"),
    re.compile(rb"\xc2[\x80-\x9f]"),
    re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])"),
    re.compile(rb"\xef(?:\xbb\xbf|\xbf[\xbe\xbf])"),
]
_PLAIN_BYTES = bytes([*b"\t\n\r", *range(0x20, 0x7F)])

_Macro = Callable[..., Markup]

_HOLE, _SECOND_HOLE = "<>", "<2>"  # neither our markup nor escaped text can contain these
_MOST_STENCILS = 4096


class SiteFile(NamedTuple):
    url: str
    data: bytes
    listed: bool = False  # in the sitemap


class Renderer:
    """Renders Jinja templates into the site's files.

    A template gets its data as `view`, the language as `t` and the settings as `site`. A page's template also gets the
    data of the header and footer as `frame`.
    """

    def __init__(self, theme: Theme, settings: Settings, *, preview: bool, has_guides: bool) -> None:
        self.theme = theme
        self.settings = settings
        self._frame_of = partial(frame_view, theme=theme, settings=settings, preview=preview, has_guides=has_guides)
        self._environment_for = cache(self._new_environment)

    def in_languages(self, url: str, languages: Collection[str], *, listed: bool = True) -> list[Page]:
        return [Page(url, self.theme.language(code), languages, listed=listed) for code in languages]

    def in_pages(
        self,
        url: str,
        languages: Collection[str],
        items: Iterable[_Item],
        most: int,
        weight: Callable[[_Item], int] = lambda item: 1,
    ) -> Iterator[tuple[Page, list[_Item]]]:
        """Split `items` into numbered pages, and yield each page with its items, once for each language.

        The weights of one page's items add up to no more than `most`. By default each item weighs 1.
        """
        pages = paginate(items, most, weight)
        for number, shown in enumerate(pages, 1):
            for page in self.in_languages(addresses.page_of_list(url, number), languages):
                page.number, page.last = number, len(pages)
                yield page, shown

    def page(self, template: str, page: Page, view: PageView) -> SiteFile:
        text = self._render(template, page.t.code, view=view, frame=self._frame_of(page))
        return SiteFile(page.url, visible(untranslated.marked(text)), page.listed)

    def file(self, template: str, url: str, view: object, language: str = DEFAULT_LANGUAGE) -> SiteFile:
        """Render a file that has no header or footer of the site's, such as a chart or the feed."""
        return SiteFile(url, visible(untranslated.unmarked(self._render(template, language, view=view))))

    def fragments(self, template: str, macro: str, language: str, views: Iterable[object]) -> list[Markup]:
        """Call one macro of a template on each view, for markup that goes into other views or into prose."""
        with _naming_the_template():
            draw = getattr(self._environment_for(language).get_template(template).module, macro)
            return [draw(view) for view in views]

    def _render(self, template: str, language: str, **values: object) -> str:
        with _naming_the_template():
            return self._environment_for(language).get_template(template).render(values)

    def _new_environment(self, language: str) -> jinja2.Environment:
        """Make the Jinja environment of one language, in which `t` is a global and macros are loaded only once."""
        theme = self.theme
        environment = new_environment(theme)
        environment.globals |= {"t": theme.language(language), "site": self.settings, "generator_version": __version__}
        environment.globals |= {"assets": theme.assets, "colours": theme.colours, "logo": theme.logo}
        environment.globals["english"] = Markup("" if language == DEFAULT_LANGUAGE else ' lang="en"')
        return environment


@contextmanager
def _naming_the_template() -> Iterator[None]:
    """Turn any error in a template into a refusal that names the template and the line."""
    try:
        yield
    except (Refused, OSError, MemoryError):
        raise
    except Exception as error:
        frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename.startswith("templates/")]
        file, place = (frames[-1].filename, f"line {frames[-1].lineno}") if frames else ("templates", "")
        cause = f"the template failed with {type(error).__name__}: {error}"
        raise refusal(file, place, cause, "Correct it, or delete it to get the built-in one.") from error


def visible(text: str) -> bytes:
    """Encode a page's text, escaping control and text-direction characters so that they show or are not dropped."""
    data = jsontext.encode(text)
    unusual = data.translate(None, _PLAIN_BYTES)  # usually few bytes, so far quicker to search than the page
    for hidden in {found for pattern in _HIDDEN for found in pattern.findall(unusual)}:
        data = data.replace(hidden, b"\\u%04x" % ord(hidden.decode()))
    return data.replace(b"\r", b"&#13;")


class SiteFiles:
    def __init__(self, create: Create) -> None:
        self.create = create  # for a file that is too large to hold whole
        self.listed_urls: list[str] = []

    def add(self, files: Iterable[SiteFile]) -> None:
        for file in files:
            with self.create(file.url) as stream:
                stream.write(file.data)
            if file.listed:
                self.listed_urls.append(file.url)


class HeldFiles(SiteFiles):
    """Keeps the files in memory, for a preview or for a worker, which may not write to disk."""

    def __init__(self) -> None:
        held: list[SiteFile] = []
        super().__init__(in_memory(lambda url, data: held.append(SiteFile(url, data))))
        self.held = held

    def add(self, files: Iterable[SiteFile]) -> None:
        for file in files:
            self.held.append(file)
            if file.listed:
                self.listed_urls.append(file.url)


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
        bytecode_cache=_TemplateCache(),
    )
    environment.filters["stencil"] = partial(_stencil, lru_cache(_MOST_STENCILS)(_with_holes))
    return environment


def _stencil(
    with_holes: Callable[..., str], view: Hashable | list[Hashable], macro: _Macro, text: str, second: str | None = None
) -> Markup:
    """The template filter `stencil`: `view | stencil(macro, text)` is a faster way to write `macro(view, text)`.

    A large run repeats a few views thousands of times, so the macro is rendered once for each, with placeholders for
    `text` and any `second` text. It must do nothing with those but print them. Given a list, it is printed for each.
    """
    holes = 1 if second is None else 2
    if isinstance(view, list):
        drawn = "".join([with_holes(macro, one, holes) for one in view])
    else:
        drawn = with_holes(macro, view, holes)
    drawn = drawn.replace(_HOLE, escape(text))
    return Markup(drawn if second is None else drawn.replace(_SECOND_HOLE, escape(second)))


def _with_holes(macro: _Macro, view: Hashable, holes: int) -> str:
    return str(macro(view, *map(Markup, (_HOLE, _SECOND_HOLE)[:holes])))


class _TemplateCache(jinja2.BytecodeCache):
    """Keeps compiled templates between commands, until a template's source or anything that compiled it changes."""

    def __init__(self) -> None:
        versions = f"{__version__} {jinja2.__version__}".encode()
        # This file has the options and filters. It can differ between two checkouts of one version.
        self._compiler = hashlib.sha256(MAGIC_NUMBER + versions + Path(__file__).read_bytes()).hexdigest()

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := file_cache.load(*self._entry(bucket)):
            bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        file_cache.store(*self._entry(bucket), marshal.dumps(bucket.code))

    def _entry(self, bucket: Bucket) -> tuple[str, bytes]:
        return f"{self._compiler[:12]}-{bucket.key}.code", f"{self._compiler} {bucket.checksum}".encode()
