"""A guide's page, and the page that a renamed guide leaves behind."""

from itertools import starmap, zip_longest

from markupsafe import Markup, escape
from msgspec import Struct, structs

from generator.articles import citations, html
from generator.library import addresses
from generator.library.library import Library
from generator.library.prose.document import Document, byline_of
from generator.library.prose.passages import plain_text
from generator.library.prose.texts import Guide
from generator.pages.views.common import Link, PageView, draft_tags
from generator.pages.views.embeds import BriefNotice, EmbedView, brief_notice
from generator.pages.views.notices import NoticeView, notice_views
from generator.pages.views.page import Page

_FEWEST_CONTENTS = 4  # a guide with fewer headings can be taken in at a glance
_DEEPEST_CONTENTS = 3


class ContentsEntry(Struct):
    link: Link
    level: int


class Stretch(Struct):
    html: Markup
    embed: EmbedView | None  # the embed that follows this text


class GuideText(Struct):
    title: Markup
    standfirst: Markup
    sources: Markup  # of the figures that those two cite
    authors: str
    date: str  # the author's own
    iso_date: str  # empty if that is written in words
    contents: list[ContentsEntry]
    stretches: list[Stretch]
    has_embeds: bool
    closings: list[BriefNotice]  # withdrawals and removals of what it cites or embeds
    daggers: list[NoticeView]  # notices on single cases of what it cites


class GuidePage(PageView):
    released: Link | None  # its date, which leads to its release; None for a draft
    tags: list[str]
    notices: list[NoticeView]
    text: GuideText | None  # None once it is removed
    sha256: str


class MovedPage(PageView):
    successor: Link


def guide_page(page: Page, library: Library, guide: Guide, embeds: list[EmbedView]) -> GuidePage:
    t, path = page.t, guide.paths[page.t.code]
    document, released = guide.documents.get(t.code), None
    if release := library.publication.release_of(path):
        date = t("guide.released", date=t.date(release.record.date))
        released = Link(date, page.root + addresses.release_page(release.label))
    return GuidePage(
        title=guide.title(t.code),
        description=document.summary if document else "",
        released=released,
        tags=draft_tags(document, t) if document else [],
        notices=notice_views(page, library, guide.standing.notices),
        text=_text(page, library, document, embeds) if document else None,
        sha256=library.publication.entry(path).sha256,
    )


def moved_page(page: Page, library: Library, guide: Guide) -> MovedPage:
    successor = citations.resolve(library, guide.subject, "", page.t)
    return MovedPage(page.t("guide.moved"), "", Link(successor.title, page.file(successor.url)))


def _text(page: Page, library: Library, document: Document, embeds: list[EmbedView]) -> GuideText:
    byline, is_citing_title = byline_of(document.guide_front), html.cites_a_figure(document.heading)
    contents = [
        ContentsEntry(Link(words, f"#{section.anchors[0]}"), section.level)
        for section in document.sections
        if section.level <= _DEEPEST_CONTENTS and (words := plain_text(section.words))
    ]
    return GuideText(
        title=html.header_line(document, document.heading, page.url) if is_citing_title else escape(document.title),
        standfirst=html.header_line(document, document.description, page.url),
        sources=html.source_notes(document, document.header, page.url),
        authors=page.t("guide.by", names=page.t.listed(byline.authors)) if byline.authors else "",
        date=page.t.date(byline.day) if byline.day else byline.date_as_written,
        iso_date=byline.day,
        contents=contents if len(contents) >= _FEWEST_CONTENTS else [],
        stretches=list(starmap(Stretch, zip_longest(html.stretches(document, page.url), embeds))),
        has_embeds=bool(embeds),
        closings=_closings(page, library, document),
        daggers=notice_views(page, library, document.noticed),
    )


def _closings(page: Page, library: Library, document: Document) -> list[BriefNotice]:
    notices = (brief_notice(page, library, notice, url) for notice, url in document.closings.items())
    return [structs.replace(notice, heading=page.t(f"guide.rests_on.{notice.style}")) for notice in notices]
