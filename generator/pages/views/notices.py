"""What a page says of its subject's standing: tags, notices, and a newer version."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from generator.language import figure_text
from generator.language.language import Language
from generator.library.library import Library, Run, Version
from generator.pages.views.common import Link, PageView, Prose, prose_view
from generator.pages.views.page import Page
from generator.project.notices.notice import Notice
from generator.project.subjects import Subject

_FEWEST_SHOWN = 5
_SHOWN_BYTES = 8000  # of the notices in one place, past those
_FRAME_BYTES = 250  # about what surrounds a notice's text


class Origin(Struct):
    """What a notice is about, where a rescored run shows one of another run or kit version."""

    text: str
    link: Link


class NoticeView(Struct):
    style: str  # its kind, or `settled` if it no longer bears on the status
    heading: str
    date: str
    iso_date: str
    tags: list[str]
    origin: Origin | None
    outcome: str  # why it no longer stands
    prose: Prose


Notices = Sequence[NoticeView | Link]  # a link comes last, and leads to them all


class NoticesPage(PageView):
    crumbs: list[Link]
    notices: Notices


class NewerVersion(Struct):
    text: str
    link: Link


def run_tags(run: Run, t: Language) -> list[str]:
    return status_tags(run, t) + figure_text.rescore_notes(run, t)


def status_tags(target: Version | Run, t: Language) -> list[str]:
    tags = figure_text.status_notes(target.standing, t)
    if not target.release:
        return [*tags, t("status.draft")]
    return [*tags, t("status.edited")] if isinstance(target, Version) and target.is_edited else tags


def notice_views(page: Page, library: Library, notices: Iterable[Notice]) -> list[NoticeView]:
    return [_notice_view(page, library, notice) for notice in notices]


def first_notices(page: Page, library: Library, target: Version | Run, notices: Sequence[Notice]) -> Notices:
    """Some of the target's. If they are too many, the one that decides its status and those in force come first."""
    if not are_too_many(library, notices):
        return notice_views(page, library, notices)
    weightiest = target.standing.weightiest
    first = sorted(notices, key=lambda notice: (notice != weightiest, not notice.is_in_force))[:_FEWEST_SHOWN]
    rest = Link(page.t("rest.notices", n=len(target.standing.notices)), page.to_rest(target, "notices"))
    return [*notice_views(page, library, first), rest]


def are_too_many(library: Library, notices: Sequence[Notice]) -> bool:
    return len(notices) > _FEWEST_SHOWN and sum(notice_bytes(library, notice) for notice in notices) > _SHOWN_BYTES


def notice_bytes(library: Library, notice: Notice) -> int:
    """About how much of a page it takes, in its longest language."""
    texts = library.notices[Subject("notice", notice.name)].values()
    return _FRAME_BYTES + max(sum(len(token.content) for token in text.tokens) for text in texts)


def case_notices(page: Page, library: Library, target: Version | Run, case_slug: str) -> Notices:
    """Those that name this case or, for an empty slug, no case."""
    if not target.standing.notices:
        return []
    return first_notices(page, library, target, target.standing.about_case(case_slug))


def newer_version(page: Page, library: Library, version: Version) -> NewerVersion | None:
    newest = library.newest(version.subject.kit)
    if newest.number <= version.number:
        return None
    link = Link(page.t("kit.newest", version=newest.version), page.to(newest))
    return NewerVersion(page.t("kit.older", version=version.version), link)


def _notice_view(page: Page, library: Library, notice: Notice) -> NoticeView:
    t, document = page.t, library.notice_text(notice, page.t.code)
    heading = t(f"notice.{notice.kind}")
    if notice.case:
        heading += " · " + t("case.named", id=notice.case)
    return NoticeView(
        style=notice.kind if notice.is_in_force else "settled",
        heading=heading,
        date=t.date(notice.date),
        iso_date=notice.date,
        tags=[t("status.draft")] if document.state == "draft" else [],
        origin=_origin(page, library, notice) if notice.inherited else None,
        outcome=t(f"notice.settled.{notice.kind}") if notice.settled else "",
        prose=prose_view(page, document),
    )


def _origin(page: Page, library: Library, notice: Notice) -> Origin:
    if notice.subject.kind == "version":
        version = library.versions[notice.subject]
        return Origin(page.t("notice.kept_case"), Link(version.version, page.to(version)))
    run = library.runs[notice.subject]
    return Origin(page.t("notice.inherited"), Link(f"{run.version.version} · {run.run_id}", page.to(run)))
