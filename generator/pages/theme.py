"""The theme's files: the generator's own, overridden file by file by a project's templates/."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from rcssmin import cssmin

from generator.evidence import limits
from generator.evidence.names import sha256
from generator.evidence.problems import Problems, listed
from generator.evidence.yamltext import decode_prose, parse_yaml
from generator.language import catalogues
from generator.language.catalogues import Strings, parse_own_strings
from generator.language.language import Language
from generator.pages.colours import COLOURS, Colours
from generator.project import disk
from generator.project.layout import DEFAULT_LANGUAGE, Project, walk

_PACKAGE = Path(__file__).resolve().parents[1]
# The theme is inside the package in a wheel, and beside the package in a checkout.
BUILT_IN = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


class Theme:
    def __init__(self, project: Project | None = None) -> None:
        """Load a project's theme or, without a project, the built-in one."""
        problems = Problems()
        roots = dict.fromkeys([BUILT_IN, project.root.resolve()] if project else [BUILT_IN])
        self._roots = {
            path.removeprefix("templates/"): root for root in roots for path in walk(root, "templates", problems)
        }
        problems.raise_any()
        own_colours = b"" if self._roots[COLOURS] == BUILT_IN else self.read(COLOURS)
        self.colours = Colours(self.read(COLOURS, BUILT_IN), own_colours)
        self.logo = next((name for name in ("assets/logo.svg", "assets/logo.png") if name in self), "")
        self._assets: dict[str, bytes] = {}
        self._languages: dict[str, Language] = {}
        self._built_in: dict[str, Strings] = {}
        self._unused: dict[str, list[str]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._roots

    def __iter__(self) -> Iterator[str]:
        return iter(self._roots)

    def read(self, name: str, root: Path | None = None) -> bytes:
        file = f"templates/{name}"
        return disk.read((root or self._roots[name]) / file, limits.DOCUMENT_BYTES, file)

    def text(self, name: str, root: Path | None = None) -> str:
        return decode_prose(self.read(name, root), f"templates/{name}")

    def asset(self, name: str) -> bytes:
        """An asset's published bytes. Built-in style sheets are minified, and a project's own files are not."""
        if name not in self._assets:
            data = self.read(name)
            if name.endswith(".css") and self._roots[name] == BUILT_IN:
                data = cssmin(data)
            if name == "assets/site.css":  # at the end, since an @import must come first
                data += self.colours.css.encode() + self.asset("bars.css")
            if name == "assets/icon.svg":  # a picture cannot read the page's variables
                for colour, value in self.colours.light.items():
                    data = data.replace(f"var(--{colour})".encode(), value.encode())
            self._assets[name] = data
        return self._assets[name]

    @cached_property
    def assets(self) -> dict[str, str]:
        """Each asset's URL. Style sheets and scripts have a hash in theirs, so that no browser keeps a stale copy."""
        urls = {}
        for name in self._roots:
            if name.startswith("assets/"):
                stem, _, suffix = name.rpartition(".")
                urls[name] = f"{stem}.{sha256(self.asset(name))[:8]}.{suffix}" if suffix in ("css", "js") else name
        return urls

    def language(self, code: str) -> Language:
        """The language with this code. Its strings come from the project, then the built-in catalogue, then English."""
        if code not in self._languages:
            name, strings = f"strings/{code}.yaml", self._built_in_strings(code)
            if self._roots.get(name, BUILT_IN) != BUILT_IN:
                stated, model = self._strings(name), self._built_in_strings(DEFAULT_LANGUAGE)
                own, self._unused[code] = catalogues.checked(stated, model, f"templates/{name}")
                strings = catalogues.laid_over(own, strings)
            english = None if code == DEFAULT_LANGUAGE else self.language(DEFAULT_LANGUAGE)
            self._languages[code] = Language(code, strings, english)
        return self._languages[code]

    def gaps(self, code: str) -> Iterator[str]:
        """Warnings about a language's catalogue: that it is missing, lacks strings, or has unused ones."""
        file, own = f"templates/strings/{code}.yaml", self.language(code).own
        english = self._built_in_strings(DEFAULT_LANGUAGE)
        lacking = set() if own is english else catalogues.names_in(english) - catalogues.names_in(own)
        shown_on_pages = sorted(key for key in lacking if not key.startswith(("language.", "claims.", "quotes.")))
        if f"strings/{code}.yaml" not in self:
            yield f'there is prose in the language "{code}", but no {file}, so its pages have an English interface.'
        elif shown_on_pages:
            yield f"{file} lacks {listed(shown_on_pages, 3)}, so pages show that in English."
        if unused := self._unused.get(code):
            yield f"{file} has {listed(unused, 3)}, which no page uses."

    def _built_in_strings(self, code: str) -> Strings:
        if code not in self._built_in:
            name = f"strings/{code}.yaml"
            stated = parse_own_strings(self.text(name, BUILT_IN)) if (BUILT_IN / "templates" / name).is_file() else {}
            self._built_in[code] = catalogues.flattened(stated, name)
        return self._built_in[code]

    def _strings(self, name: str) -> Strings:
        file = f"templates/{name}"
        return catalogues.flattened(parse_yaml(self.text(name), file), file)
