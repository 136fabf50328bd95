"""A guide's page with its embeds, and the page that a renamed guide leaves behind."""

from collections.abc import Sequence
from itertools import starmap, zip_longest

from markupsafe import Markup, escape
from msgspec import Struct, structs

from generator.articles import citations, html
from generator.articles.citations import Citation
from generator.articles.html import Line
from generator.articles.wording import SourceNotes
from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Library, Run
from generator.library.prose.document import Document, byline_of
from generator.library.prose.passages import plain_text
from generator.library.prose.texts import Guide
from generator.pages.views.cases.case_page import Column
from generator.pages.views.common import Link, PageView, draft_tags
from generator.pages.views.notices import NoticeView, notice_views
from generator.pages.views.page import Page
from generator.project.notices.notice import Notice, Standing

_FEWEST_CONTENTS = 4  # a guide with fewer headings can be taken in at a glance
_DEEPEST_CONTENTS = 3


class ContentsEntry(Struct):
    link: Link
    level: int


class EmbeddedCase(Struct):
    name: str
    class_name: str
    anchor: str  # the prefix of its outputs' anchors
    statement: Markup
    columns: Sequence[Column]


class BriefNotice(Struct):
    style: str
    heading: str
    date: str
    iso_date: str
    summary: str
    href: str


class EmbedView(Struct):
    kind: str
    notices: list[BriefNotice]
    drawn: Markup
    instead: str  # why nothing is drawn
    caption: Markup
    caption_sources: Markup  # the notes of the figures that the caption cites
    sources: list[Link]
    tags: list[str]
    rescored: Link | None
    retests: list[Link]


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
    warnings: list[BriefNotice]  # the notices on whole runs and kits that it cites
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
        earlier = library.publication.ledger.releases[: release.number - 1]
        is_amended = any(path in other.record.added for other in earlier)
        date = t("guide.amended" if is_amended else "guide.released", date=t.date(release.record.date))
        released = Link(date, page.root + addresses.release_page(release.label))
    # Search engines and social previews show these two without the page's notices, and cut a description's end.
    statuses, summary = run_text.status_notes(guide.standing, t), document.summary if document else ""
    warnings = statuses + document.overtaken_notes("") if document else []
    return GuidePage(
        title=figure_text.with_notes(guide.title(t.code), statuses if document else [], t),
        description=f"({t.in_turn(warnings)}) {summary}" if warnings else summary,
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
        warnings=_warnings(page, library, document),
        daggers=notice_views(page, library, document.noticed),
    )


def _warnings(page: Page, library: Library, document: Document) -> list[BriefNotice]:
    notices = (_brief_notice(page, library, notice, url) for notice, url in document.warnings.items())
    return [structs.replace(notice, heading=page.t(f"guide.rests_on.{notice.style}")) for notice in notices]


def embed_view(page: Page, library: Library, citation: Citation | None, caption: Line, drawn: Markup) -> EmbedView:
    """Return the view of a table, chart or case that a guide embeds, with its caption, sources and notices.

    `citation` is None if what it showed is gone. `drawn` is its HTML, and is empty if it is gone or too large.
    """
    t = page.t
    if not (citation and citation.run and citation.embed):
        links = [Link(citation.title, page.file(citation.url))] if citation and drawn else []
        why = "" if drawn else t("embed.gone")
        return EmbedView("ranking", [], drawn, why, caption.html, caption.sources, links, [], None, [])
    run, standing = citation.run, citation.standing
    instead = t(f"embed.{standing.status}") if standing.closed else t("embed.too_large")
    sources = [Link(run.version.full_title(t.code), page.to(run.version))]
    sources.append(Link(figure_text.with_notes(t(f"mode.{run.mode}.name"), [run.run_id], t), page.to(run)))
    if citation.case:
        sources.append(Link(citation.title, page.file(citation.url)))
    later = run.superseded_by
    # Notices about single cases are left to the foot of the guide. A run that is not drawn needs only the reason.
    notices = [standing.closing] if standing.closing else [one for one in standing.open if not one.is_partial]
    return EmbedView(
        kind=citation.embed.kind,
        notices=[_brief_notice(page, library, notice, citation.url) for notice in notices],
        drawn=drawn,
        instead="" if drawn else instead,
        caption=caption.html,
        caption_sources=caption.sources,
        sources=sources,
        tags=_tags(run, standing, t),
        rescored=Link(t("embed.rescored"), page.to(later)) if later else None,
        retests=_retests(page, library, run) if drawn and not citation.case else [],
    )


def _retests(page: Page, library: Library, run: Run) -> list[Link]:
    notes = SourceNotes(library, page.t)
    found = (notes.retests(run, figure, name_the_model=True) for figure in run_text.headline_figures(run))
    return [Link(retest.text, page.file(retest.url)) for retests in found for retest in retests]


def _tags(run: Run, standing: Standing, t: Language) -> list[str]:
    tags = [t("figure.authored")] if run.is_demo else []
    tags += [t(f"status.{status}") + " †" * status.startswith("case_") for status in standing.statuses]
    return tags if run.release else [*tags, t("status.draft")]


def _brief_notice(page: Page, library: Library, notice: Notice, url: str) -> BriefNotice:
    """A summary of a notice, with a link to `url`, where it is shown in full."""
    (view,) = notice_views(page, library, [notice])
    text = library.notice_text(notice, page.t.code)
    summary = text.teaser if text.language == page.t.code else page.t.english(text.teaser)
    return BriefNotice(view.style, view.heading, view.date, view.iso_date, summary, page.file(url))
