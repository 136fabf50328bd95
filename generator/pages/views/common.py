"""Small pieces that many views share."""

from collections.abc import Sequence

from markupsafe import Markup
from msgspec import Struct

from generator.articles.html import document_html
from generator.figures.table import MOST_NAMED
from generator.language.language import Language
from generator.library import addresses
from generator.library.prose.document import Document
from generator.pages.views.page import Page
from generator.project.releases.ledger import Release

MOST_ROWS = MOST_NAMED  # in one table or list; the page says how many more there are

_LEEWAY = 5  # characters by which a text may pass its length before it is worth cutting
ITEMS_ON_A_PAGE = 500
LISTED_BYTES = 300_000  # on one page of a list whose items vary in length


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
