"""What many views share: small records, links between pages, and the limits that keep a page small."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from markupsafe import Markup
from msgspec import Struct

from generator.articles.html import document_html
from generator.evidence import jsontext
from generator.figures.table import MOST_NAMED
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses
from generator.library.library import Run, Version, version_of
from generator.library.prose.document import Document
from generator.pages.views.page import Page
from generator.project.releases.ledger import Release

MOST_ROWS = MOST_NAMED  # in one table or list; the page says how many more there are

_LEEWAY = 5  # characters by which a text may pass its length before it is worth cutting
ITEMS_ON_A_PAGE = 500
LISTED_BYTES = 300_000  # on one page of a list whose items vary in length

_Item = TypeVar("_Item")

EXCERPT_PARTS = 10  # the most answers, tool calls or reasons that an abridged text shows
_EXCERPT_CHARACTERS = 2000

# The first byte, in UTF-8, of each character that a page may write as an entity or an escape.
_ESCAPED = bytes([*b"&<>\"'", *range(0x09), *range(0x0B, 0x20), 0x7F, 0xC2, 0xE2, 0xEF])
_GROWTH = 5  # the most bytes that escaping adds to one character
_TAG_BYTES = 35  # about what the tags around one text take

MOST_WITHOUT_SEARCH = 8  # a list with more items than this gets a search box


class PageView(Struct):
    """The base of every page's view, with the fields that base.html prints."""

    title: str
    description: str


class Link(Struct):
    text: str
    href: str


class Fact(Struct):
    label: str
    text: str


class Prose(Struct):
    html: Markup
    language: str  # empty when it is the page's own
    edited: str = ""  # in a preview, says that this is not the released text


class ReleaseLink(Struct):
    text: str
    href: str
    date: str
    id: str


def prose_view(page: Page, document: Document) -> Prose:
    edited = page.t("status.edited") if document.state == "edited" else ""
    return Prose(document_html(document, page.url), foreign_language(page, document), edited)


def draft_tags(document: Document, t: Language) -> list[str]:
    return [] if document.state == "released" else [t(f"status.{document.state}")]


def foreign_language(page: Page, document: Document) -> str:
    return "" if document.language == page.t.code else document.language


def release_link(page: Page, release: Release) -> ReleaseLink:
    name, href = page.t("release.named", number=release.label), page.file(addresses.release_page(release.label))
    return ReleaseLink(name, href, page.t.date(release.record.date), release.id)


def more_text(total: int, shown: int, t: Language) -> str:
    """The words "and N more" for a shortened list, or empty if the list is whole."""
    return t("more", n=total - shown) if total > shown else ""


def more_link(total: int, shown: int, href: str, t: Language) -> Link | None:
    """The link to the items that a list leaves out, if there are any."""
    return Link(more_text(total, shown, t), href) if total > shown else None


def dotted(*parts: str) -> str:
    """Join the parts that are not empty, as `a · b`."""
    return joined(" · ", filter(None, parts))


def shortened(text: str, length: int) -> str:
    if len(text) <= length + _LEEWAY:
        return text
    return text[: length - 1] + "…"


class ListItem(Struct):
    text: str
    href: str  # empty if the item has nothing to link to
    before: str = ""
    after: str = ""


class LongList(PageView):
    crumbs: list[Link]
    items: Sequence[ListItem]


def html_bytes(texts: Sequence[str]) -> int:
    """A slight overestimate of what these texts take on a page, escaped and each in an element of its own."""
    data = jsontext.encode("".join(texts))
    escaped = len(data) - len(data.translate(None, _ESCAPED))
    return len(data) + _GROWTH * escaped + _TAG_BYTES * len(texts)


def excerpt(text: str) -> str:
    """The start of a text that may be too long for a page."""
    return text if len(text) <= _EXCERPT_CHARACTERS else text[:_EXCERPT_CHARACTERS] + "…"


def paginate(items: Iterable[_Item], most: int, size: Callable[[_Item], int]) -> list[list[_Item]]:
    """Split items into pages, so that a page's sizes add up to no more than `most`. A larger item gets its own page."""
    pages: list[list[_Item]] = [[]]
    used = 0
    for item in items:
        needed = size(item)
        if pages[-1] and used + needed > most:
            pages.append([])
            used = 0
        pages[-1].append(item)
        used += needed
    return pages


def even_blocks(columns: int, most: int) -> list[slice]:
    """Split a table's columns into as few blocks as have at most `most` each, all of about the same width."""
    count = -(-columns // most)
    return [slice(-(-columns * index // count), -(-columns * (index + 1) // count)) for index in range(count)]


class PageNumber(Struct):
    text: str
    href: str
    is_current: bool
    follows_gap: bool


class Pager(Struct):
    numbers: list[PageNumber]
    previous: str  # empty at the first page
    next: str


def crumbs(page: Page, version: Version, run: Run | None = None) -> list[Link]:
    links = [
        Link(version.title(page.t.code), page.link(addresses.page(version.subject.kit))),
        Link(version.version, page.to(version)),
    ]
    return [*links, Link(run.run_id, page.to(run))] if run else links


def contents(sections: Iterable[str], t: Language) -> list[Link]:
    return [Link(t(f"section.{section}"), f"#{section}") for section in sections]


def _beside(number: int) -> str:
    return f"../{number}/index.html"


def pager(current: int, last: int, t: Language, href: Callable[[int], str] = _beside) -> Pager | None:
    """Links to the pages near `current`, and to those 10, 100 and so on away, so that any is a few clicks off.

    `current` is 0 on a page outside the sequence.
    """
    if last <= 1:
        return None
    steps = [0, 1, 2, *(10**power for power in range(1, len(str(last))))]
    near = {current + sign * step for step in steps for sign in (-1, 1)}
    shown = [number for number in sorted({1, last} | near) if 1 <= number <= last]
    return Pager(
        numbers=[PageNumber(t.count(n), href(n), n == current, n - 1 not in (0, *shown)) for n in shown],
        previous=href(current - 1) if current > 1 else "",
        next=href(current + 1) if 0 < current < last else "",
    )


def pager_to_cases(page: Page, target: Version | Run) -> Pager | None:
    """Links to the pages of cases, from a page that is not one of them."""
    count = addresses.page_count(version_of(target).case_count)
    return pager(0, count, page.t, lambda n: page.link(addresses.cases_page(target.subject, n), target.languages))
