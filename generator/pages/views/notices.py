"""The status tags, notices and link to a newer version that a page shows about a kit, version, run or guide."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Library, Run, Version
from generator.pages.views.common import Link, PageView, Prose, prose_view
from generator.pages.views.page import Page
from generator.project.layout import kit_order
from generator.project.notices.notice import Notice, Standing
from generator.project.subjects import Subject

_FEWEST_SHOWN = 5
_SHOWN_BYTES = 8000  # more notices than `_FEWEST_SHOWN` are shown together only if they fit in this
_FRAME_BYTES = 250  # about what surrounds a notice's text
_INHERITED = {"run": "notice.inherited", "version": "notice.kept_case", "guide": "notice.renamed"}


class Origin(Struct):
    """A link to the kit, version, run or guide that a notice is about, for a notice shown on some other page."""

    text: str
    link: Link


class NoticeView(Struct):
    style: str  # its kind, or `settled` if it is not open
    heading: str
    date: str
    iso_date: str
    tags: list[str]
    about: Link
    origin: Origin | None
    outcome: str  # why it is settled
    prose: Prose


Notices = Sequence[NoticeView | Link]  # a link comes last, and leads to them all


class NoticesPage(PageView):
    crumbs: list[Link]
    notices: Notices


class NewerVersion(Struct):
    text: str
    link: Link


def run_tags(run: Run, t: Language, stated: Collection[str] = ()) -> list[str]:
    return status_tags(run, t, stated) + run_text.rescore_notes(run, t)


def status_tags(target: Version | Run, t: Language, stated: Collection[str] = ()) -> list[str]:
    """Return the status labels of a kit version or run, such as "draft".

    `stated` names the notices that the page already shows, whose labels are left out.
    """
    tags = run_text.status_notes(target.standing.without(stated), t)
    if not target.release:
        return [*tags, t("status.draft")]
    return [*tags, t("status.edited")] if isinstance(target, Version) and target.is_edited else tags


def notice_views(page: Page, library: Library, notices: Iterable[Notice]) -> list[NoticeView]:
    return [_notice_view(page, library, notice) for notice in notices]


def first_notices(page: Page, library: Library, target: Version | Run, notices: Sequence[Notice]) -> Notices:
    """Return the views of `notices`. If they are too many, return the most serious and a link to all of `target`'s."""
    if not are_too_many(library, notices):
        return notice_views(page, library, notices)
    first = [*Standing(notices).open, *(notice for notice in notices if not notice.is_open)][:_FEWEST_SHOWN]
    rest = Link(page.t("rest.notices", n=len(target.standing.notices)), page.to_rest(target, "notices"))
    return [*notice_views(page, library, first), rest]


def notices_above(page: Page, library: Library, source: Version | Run, runs: Iterable[Run]) -> Notices:
    """Return the unresolved notices to show above a ranking.

    Those about `source`, the kit version or run being ranked, come first. The most serious about `runs` follow.
    """
    others = {notice.name: notice for run in runs for notice in run.standing.open}
    for notice in source.standing.open:
        others.pop(notice.name, None)
    views = notice_views(page, library, Standing([*others.values()]).open[:_FEWEST_SHOWN])
    shown = [*first_notices(page, library, source, source.standing.open), *views]
    for view in shown:
        if isinstance(view, NoticeView) and not view.origin:
            view.origin = Origin(page.t("notice.about"), view.about)
    return shown


def are_too_many(library: Library, notices: Sequence[Notice]) -> bool:
    return len(notices) > _FEWEST_SHOWN and sum(notice_bytes(library, notice) for notice in notices) > _SHOWN_BYTES


def notice_bytes(library: Library, notice: Notice) -> int:
    """An estimate of the bytes that a notice takes on a page, in its longest language."""
    texts = library.notices[Subject("notice", notice.name)].values()
    return _FRAME_BYTES + max(sum(len(token.content) for token in text.tokens) for text in texts)


def case_notices(page: Page, library: Library, target: Version | Run, case_slug: str) -> Notices:
    """Return the views of `target`'s notices about one case or, if `case_slug` is empty, about no particular case."""
    if not target.standing.notices:
        return []
    return first_notices(page, library, target, target.standing.about_case(case_slug))


def newer_version(page: Page, library: Library, version: Version) -> NewerVersion | None:
    newest, languages = library.newest_standing.get(version.subject.kit, (version.subject, set()))
    if kit_order(newest.ref) <= kit_order(version.subject.ref):
        return None
    link = Link(page.t("kit.newest", version=newest.version), page.link(addresses.page(newest), languages))
    return NewerVersion(page.t("kit.older", version=version.version), link)


def _notice_view(page: Page, library: Library, notice: Notice) -> NoticeView:
    t, document = page.t, library.notice_text(notice, page.t.code)
    heading, about = t(f"notice.{notice.kind}"), _subject_link(page, library, notice.subject)
    if notice.case:
        heading += " · " + t("case.named", id=notice.case)
    return NoticeView(
        style=notice.kind if notice.is_open else "settled",
        heading=heading,
        date=t.date(notice.date),
        iso_date=notice.date,
        tags=[t("status.draft")] if document.state == "draft" else [],
        about=about,
        origin=Origin(t(_INHERITED[notice.subject.kind]), about) if notice.inherited else None,
        outcome=t(f"notice.settled.{notice.kind}") if notice.settled else "",
        prose=prose_view(page, document),
    )


def _subject_link(page: Page, library: Library, subject: Subject) -> Link:
    if subject.kind == "guide":
        return Link(subject.name, page.link(addresses.page(subject), library.guides[subject].paths))
    run = library.runs.get(subject)
    text = f"{subject.version} · {run.run_id}" if run else subject.version
    return Link(text, page.to(run or library.versions[subject]))
