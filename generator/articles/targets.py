"""Finding what a link, a picture or an embed in the site's own prose leads to, however its address is written."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from generator.articles import citations
from generator.articles.citations import BadLink, Citation
from generator.evidence.names import slug
from generator.evidence.problems import listed, near_miss, shown, suggestion
from generator.language.language import Language, Languages
from generator.library import addresses
from generator.library.facts.run import RunFacts
from generator.library.histories import leading_ranking
from generator.library.library import Library, Run
from generator.library.prose.document import Document, Embed
from generator.library.prose.passages import Passage, Spot
from generator.library.prose.texts import source_of
from generator.library.ranking import chart_names, rank_run
from generator.project.layout import DEFAULT_LANGUAGE, KIT_ROLES, FileInfo, file_info, file_info_or_none
from generator.project.notices.notice import split_address
from generator.project.subjects import Subject

_FULL_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|SITE/")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
SCHEME = "evidence:"
# The patterns are slow to compile, so they stay strings until one is needed.
_KIT_PAGE = r"(?:^|/)((?:[a-z]{2}(?:-[A-Za-z]{2,4})?/)?kits/[^/?]+/v[0-9]+(?:/[^?]*)?)"
_HOST = r"(?i)(?:[a-z][a-z0-9+.-]*:)?//|(?:[a-z0-9-]+\.)+[a-z]{2,}/"
_PREVIEW = r"(?i)SITE/|(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?/|file://"
_EVIDENCE = "^releases/[0-9]|/receipts/"  # paths that are surely ours, though other pages may share base_url
_ADDRESS = r"[^\s<>()\[\]{}\"'“”«»`|]+"
_SUBJECT = r"[\w.-]+/v[0-9]+\b"
_BROKEN = (
    rf"(?i)\]\s*[(\[]\s*<?\s*(?:evidence\s*:|\w+\s*[:;]\s*{_SUBJECT})|\bevidence:(?:[\w-]+[/)]|\s*{_SUBJECT}/)"
    rf"|(?<![\w./-]){_SUBJECT}/[\w.-]+#\S+\.\w|\]\s*\([^()\s]*kits/{_SUBJECT}"
)


class OwnAddress(NamedTuple):
    path: str  # below the site's root
    fragment: str
    is_public: bool  # a reader could open it


class _BadEmbed(BadLink):
    """An error in an embedded table or chart. Its remedy already shows how to write one."""


class Targets:
    """Finds what each link, picture and embedded table or chart in one document points to."""

    def __init__(self, library: Library, languages: Languages, base_url: str, document: Document) -> None:
        self._library = library
        self._languages = languages
        self._base_url = base_url
        self._document = document
        self._info = file_info(document.path)
        self._t = languages.language(document.language)

    def of(self, spot: Spot) -> Citation | None:
        """What a link, picture or embed cites, or None for a link to another site."""
        if spot.kind == "embed":
            return self._embed(spot.href)
        return self._picture(spot.href) if spot.kind == "image" else self._link(spot.href, spot.kind == "bare")

    def _link(self, href: str, is_bare: bool) -> Citation | None:
        library, t = self._library, self._t
        address, _, fragment = href.partition("#")
        if address.lower() in (SCHEME, f"{SCHEME}/"):
            return citations.home(library, fragment, t)
        if address.lower().startswith(SCHEME):
            return citations.resolve(library, *split_address(href[len(SCHEME) :].strip()), t)
        if is_misspelt_scheme(address):
            raise BadLink("no browser could open this", f"Did you mean {SCHEME}{href.partition(':')[2]}?")
        if is_bare or _FULL_ADDRESS.match(address):
            own = self._own(href)
            return citations.resolve_path(library, own.path, own.fragment, t) if own else None
        if address:
            return self._relative(address, fragment)
        if self._info.role == "notice":
            raise BadLink("a notice stands on several pages", "Name the page with an evidence: link.")
        return citations.resolve(library, self._info.subject, fragment, t)

    def _embed(self, href: str) -> Citation:
        if self._info.role != "guide":
            raise BadLink("only a guide can embed a run", "To cite it, take away the ! and the name after the #.")
        if href.lower() in (f"{SCHEME}#{citations.OVERALL}", f"{SCHEME}/#{citations.OVERALL}"):
            return citations.of_embed(self._library, Embed(None, citations.OVERALL), self._t)
        if href.lower().startswith(SCHEME):
            return _resolve_embed(self._library, *split_address(href[len(SCHEME) :].strip()), self._t)
        if not (own := self._own(href)) or not (url := addresses.parse(own.path)):
            raise _BadEmbed("this chart is not on this site", f"Write {_embed_form(None, 'ranking')}.")
        name = posixpath.basename(url.rest).removesuffix(".svg").removesuffix("-dark")
        return _resolve_embed(self._library, url.subject, name, self._t)

    def _picture(self, href: str) -> Citation:
        if href.lower().startswith(SCHEME) or is_misspelt_scheme(href):
            remedy = f"Write {_embed_form(None)} on a line of its own, in no list or quote. To cite, take away the !."
            raise BadLink("this is neither a picture nor an embed", remedy)
        if _FULL_ADDRESS.match(href):
            own = self._own(href)
            if own and re.search("/(?:badges|charts)/", own.path):
                return citations.resolve_path(self._library, own.path, "", self._t)
            raise BadLink(
                "pages load nothing from another host", "Save the image in site/guides/ and link to that file."
            )
        if not href.partition("#")[0].lower().endswith(_PICTURES):
            raise BadLink("there is no published image of that kind", "Use PNG, JPEG, GIF, WebP, AVIF or SVG.")
        return self._attachment(source_of(self._document, href), "image")

    def _own(self, href: str) -> OwnAddress | None:
        """Parse `href` if it points to this site, or else return None.

        If the site has no base_url, a URL with a host counts only if it names one of the site's runs.
        """
        own = own_address(href, self._base_url, self._library.languages)
        if own and own.is_public and not self._base_url:
            url = addresses.parse(own.path)
            return own if url and url.subject in self._library.runs else None
        return own

    def _relative(self, address: str, fragment: str) -> Citation:
        """Resolve a relative link. Try it as a path from the Markdown file, then as a URL from that file's page."""
        source = source_of(self._document, address)
        if (target := file_info_or_none(source)) and (found := self._project_file(source, target, fragment)):
            return found._replace(title=found.title or address)
        page = addresses.in_language(addresses.page(self._info.subject), self._document.language)
        folder = posixpath.dirname(page)
        path = posixpath.normpath(posixpath.join(folder, address))
        if path.removesuffix(addresses.HOME).strip("/") in ("", ".", *self._library.languages):
            return citations.home(self._library, fragment, self._t)
        is_beside_a_guide = self._info.role == "guide" and path != page and path.startswith(f"{folder}/")
        if (addresses.parse(path) or path.startswith("releases/")) and not is_beside_a_guide:
            return citations.resolve_path(self._library, path, fragment, self._t)
        if found := citations.overview(self._library, path, self._t):
            return found
        remedy = "Use an evidence: link, a full URL, or the name of a guide, picture or data file in site/guides/."
        raise BadLink("this leads to nothing that is published", remedy)

    def _project_file(self, source: str, target: FileInfo, fragment: str) -> Citation | None:
        if target.role in KIT_ROLES and source in self._library.publication.files:
            return Citation(addresses.kit_file(source), "")
        if target.role == "image":
            return self._attachment(source, "file")
        if target.role not in ("readme", "limits", "guide", "receipt"):
            return None
        # A file's name chooses the language if it has a suffix, or is this text's own English version.
        names_language = target.language != DEFAULT_LANGUAGE or target.subject == self._info.subject
        is_published = source in self._library.publication.files
        is_translation = names_language and is_published and target.role in ("guide", self._info.role)
        t = self._languages.language(target.language) if is_translation else self._t
        return citations.resolve(self._library, target.subject, "limits" if target.role == "limits" else fragment, t)

    def _attachment(self, source: str, what: str) -> Citation:
        publication = self._library.publication
        if self._info.role != "guide":
            raise BadLink("only a guide can show an image or attach a file", "Move it to a guide, and link to that.")
        if source in publication.entries and file_info(source).role == "image":
            return Citation(addresses.image(source), "", is_evidence=False)
        if source in publication.removed:
            raise BadLink(f"this {what} was removed", "Use another, under another name.")
        known = [path for path, info in publication.project.files.items() if info and info.role == "image"]
        remedy = suggestion(source, known) if known else "Save it in or below site/guides/."
        raise BadLink(f"there is no published {what} {source}", remedy)


def _resolve_embed(library: Library, subject: Subject, name: str, t: Language) -> Citation:
    """Return the citation for the table, chart or case called `name`, of the run or kit `subject`.

    A withdrawn or removed run shows only its status, so any name is accepted for it.
    """
    if name == "ranking" and leading_ranking(library.kits.get(subject, [])):
        return citations.of_embed(library, Embed(subject, name), t)
    if subject not in library.runs:
        citations.resolve(library, subject, "", t)  # refuses a draft, and anything that does not exist
        runs = [run for run in library.runs.values() if run.subject.is_within(subject) and run.facts]
        raise _BadEmbed(
            f"an embed draws a run, and {subject} is none", f"Write {_embed_form(runs[-1] if runs else None)}."
        )
    run = library.runs[subject]
    if name.startswith("case-"):
        case = slug(name.removeprefix("case-"))
        if run.facts and case not in run.version.case_pages:
            meant = near_miss(case, run.version.case_pages) or next(iter(run.version.case_pages))
            raise _BadEmbed(f"this run has no case {shown(case)}", f"Write {_embed_form(run, f'case-{meant}')}.")
        citation = citations.resolve(library, subject, name, t)
        return citation._replace(embed=Embed(subject, "case", citation.case))
    citation = citations.resolve(library, subject, "", t)
    if not run.facts:
        return citation._replace(embed=Embed(subject, name))
    offered = _embeds_of(run, run.facts)
    if slug(name) in offered:
        return citation._replace(embed=offered[slug(name)])
    raise _unknown_embed(run, name, list(offered))


def _embeds_of(run: Run, facts: RunFacts) -> dict[str, Embed]:
    """Return a dict from name to each table or chart of a run that an article can embed, apart from single cases."""
    whole = {name: Embed(run.subject, name) for name in ("table", *chart_names(rank_run(run)), "matrix")}
    fields = facts.labels[facts.summaries[0].id]
    return whole | {f"confusion-{slug(field)}": Embed(run.subject, "confusion", field) for field in fields}


def _embed_form(run: Run | None, name: str = "table") -> str:
    return f"![caption](evidence:{run.subject if run else 'kit/v1/run'}#{name})"


def with_embed_form(bad: BadLink) -> BadLink:
    if isinstance(bad, _BadEmbed):
        return bad
    return BadLink(bad.cause, f"{bad.remedy} An embed is {_embed_form(None)}, of a released run.")


def _unknown_embed(run: Run, name: str, offered: list[str]) -> BadLink:
    if run.figure_at(slug(name)):
        return BadLink(f"#{name} is a figure, and no embed", "To cite it, take away the ! before the link.")
    if name in addresses.CHARTS:
        why = "its outputs are authored" if run.is_demo else "no ranked model has a cost"
        cause = f"this run has no #{name}, for {why}"
    else:
        cause = f"this run has no embed named {shown(name)}" if name else "the embed does not say what to draw"
    example = _embed_form(run, near_miss(name, offered) or offered[0])
    return _BadEmbed(cause, f"Write {example}. The names are {listed([*offered, 'case-<id>'], 12)}.")


def own_address(href: str, base_url: str, languages: list[str]) -> OwnAddress | None:
    """Parse `href` if it points to this site, or else return None.

    If `base_url` is unset or `href` has no host, any URL that contains a path like `kits/pets/v1` counts as this
    site's.
    """
    address, _, fragment = href.partition("#")
    if base_url:
        root, bare = (re.sub(r"(?i)^(?:(?:https?:)?//)?(?:www\.)?", "", url) for url in (base_url, address))
        if (path := addresses.below(root, bare)) is not None:
            return OwnAddress(path, fragment, True) if addresses.parse(path) or re.search(_EVIDENCE, path) else None
    is_preview = bool(re.match(_PREVIEW, address))
    if (base_url and re.match(_HOST, address) and not is_preview) or not (page := re.search(_KIT_PAGE, address)):
        return None
    folder, _, rest = page[1].partition("/")
    return OwnAddress(page[1] if folder in ("kits", *languages) else rest, fragment, not is_preview)


def is_misspelt_scheme(href: str) -> bool:
    """Whether an address was meant to start with `evidence:`, as in `evidnce:tickets/v1`."""
    scheme, colon, rest = href.partition(":")
    is_other = bool(colon) and scheme.isalpha() and f"{scheme.lower()}:" != SCHEME
    return is_other and bool(re.match(_SUBJECT, rest) or near_miss(f"{scheme}:", [SCHEME]))


def addresses_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield the position and text of each URL in `text` that contains a kit version's path, like `/kits/pets/v1`."""
    for found in re.finditer(_ADDRESS, text):
        if re.search(_KIT_PAGE, found[0]) and not found[0].startswith("kits/"):
            yield found.start(), found[0].rstrip(".,;:!?’*_")


def add_bare_addresses(passage: Passage) -> None:
    """Add to `passage.spots` each URL of a kit's page written as plain text, outside code, so that it is checked."""
    if "kits/" not in passage.text:
        return
    for start, address in addresses_in(passage.prose()):
        if re.match(_HOST, address) or re.match(_PREVIEW, address):
            passage.spots.append(Spot(unquote(address), "bare", passage.line, start, start + len(address)))
    passage.spots.sort(key=lambda spot: spot.start)


def broken_links(passage: Passage) -> Iterator[str]:
    """Text that was meant to be a citation, but that Markdown did not read as a link."""
    if found := re.search(_BROKEN, passage.prose()):
        yield passage.text[found.start() :][:80]
        return
    for spot in passage.spots:
        before = passage.text[: spot.start]
        if spot.kind == "bare" and re.search(_KIT_PAGE, spot.href) and re.search(r"\]\s*\(<?$", before[-9:]):
            yield passage.text[before.rfind("]") : spot.end]
