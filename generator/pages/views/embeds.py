"""An embed in a guide: a part of a run's pages, with the run's notices above it and its caption and source below."""

from collections.abc import Sequence

from markupsafe import Markup
from msgspec import Struct

from generator.articles.citations import Citation
from generator.articles.html import Line
from generator.articles.wording import SourceNotes
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Library, Run
from generator.pages.views.cases.case_page import Column
from generator.pages.views.common import Link
from generator.pages.views.notices import notice_views
from generator.pages.views.page import Page
from generator.project.notices.notice import Notice, Standing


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


def embed_view(page: Page, library: Library, citation: Citation | None, caption: Line, drawn: Markup) -> EmbedView:
    """The view of an embed. `citation` is None if its target is gone, and `drawn` is empty if it has no room."""
    t = page.t
    if not (citation and citation.run and citation.embed):
        links = [Link(citation.title, page.file(citation.url))] if citation and drawn else []
        why = "" if drawn else t("embed.gone")
        return EmbedView("ranking", [], drawn, why, caption.html, caption.sources, links, [], None, [])
    run, standing = citation.run, citation.standing
    instead = t(f"embed.{standing.status}") if standing.closed else t("embed.too_large")
    sources = [Link(f"{run.version.title(t.code)} {run.version.version}", page.to(run.version))]
    sources.append(Link(figure_text.with_notes(t(f"mode.{run.mode}.name"), [run.run_id], t), page.to(run)))
    if citation.case:
        sources.append(Link(citation.title, page.file(citation.url)))
    later = run.superseded_by
    # Notices about single cases are left to the foot of the guide. A run that is not drawn needs only the reason.
    notices = [standing.closing] if standing.closing else [one for one in standing.open if not one.is_partial]
    return EmbedView(
        kind=citation.embed.kind,
        notices=[brief_notice(page, library, notice, citation.url) for notice in notices],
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


def brief_notice(page: Page, library: Library, notice: Notice, url: str) -> BriefNotice:
    """A summary of a notice, with a link to `url`, where it is shown in full."""
    (view,) = notice_views(page, library, [notice])
    summary = library.notice_text(notice, page.t.code).teaser
    return BriefNotice(view.style, view.heading, view.date, view.iso_date, summary, page.file(url))
