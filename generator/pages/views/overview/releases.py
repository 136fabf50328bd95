"""A release's page, and the list of releases."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from generator.articles import citations
from generator.library import run_text
from generator.library.library import Library, Run
from generator.pages.views.common import Link, PageView, ReleaseLink, release_link
from generator.pages.views.notices import NoticeView, notice_bytes, notice_views
from generator.pages.views.overview.run_list import ListedRun, run_list
from generator.pages.views.page import Page
from generator.project.layout import file_info
from generator.project.notices.notice import Notice
from generator.project.releases.ledger import Release
from generator.project.subjects import Subject

_RUN_BYTES = 3000
_LINE_BYTES = 250

Item = Run | Subject | Notice | str  # a string is the path of a file that was amended or removed


class Contents(Struct):
    """The runs, kit versions, guides and notices that a release added."""

    runs: list[Run]
    kits: list[Subject]
    guides: list[Subject]
    notices: list[Notice]
    amended: dict[str, Subject]  # the prose and prompts of kit versions that were already released, by path


class ListedRelease(Struct):
    link: ReleaseLink
    note: str


class ReleasesPage(PageView):
    releases: list[ListedRelease]  # newest first


class Addition(Struct):
    link: Link
    tags: list[str]


class AddedNotice(Struct):
    about: Link
    notice: NoticeView


class ReleasePage(PageView):
    date: str
    id: str
    previous: ReleaseLink | None
    unreleased: str
    runs: list[ListedRun]
    kits: list[Addition]
    guides: list[Addition]
    notices: list[AddedNotice]
    amended: list[str]
    removed: list[str]


def releases_page(page: Page, releases: Iterable[Release]) -> ReleasesPage:
    listed = [ListedRelease(release_link(page, release), release.record.note) for release in releases]
    return ReleasesPage(page.t("nav.releases"), page.t("release.lede"), listed)


def items_of(library: Library, release: Release) -> list[Item]:
    contents = contents_of(library, release)
    return [
        *contents.runs,
        *contents.kits,
        *contents.guides,
        *contents.notices,
        *contents.amended,
        *release.record.removed,
    ]


def item_bytes(library: Library, item: Item) -> int:
    """Estimate the bytes that one run, notice or other entry takes on a release's page."""
    if isinstance(item, Notice):
        return notice_bytes(library, item) + _LINE_BYTES
    return _RUN_BYTES if isinstance(item, Run) else _LINE_BYTES


def release_page(page: Page, library: Library, release: Release, items: Sequence[Item]) -> ReleasePage:
    """Return the view of one of a release's pages. `items` are the additions and changed files listed on this page."""
    t, record, removed = page.t, release.record, set(release.record.removed)
    subjects = [item for item in items if isinstance(item, Subject)]
    paths = [item for item in items if isinstance(item, str)]
    releases = library.publication.ledger.releases
    return ReleasePage(
        title=t("release.named", number=release.label),
        description=record.note,
        date=t.date(record.date),
        id=release.id,
        previous=release_link(page, releases[release.number - 2]) if record.previous else None,
        unreleased=t("release.unreleased_count", n=record.unreleased_receipts) if record.unreleased_receipts else "",
        runs=run_list(page, (item for item in items if isinstance(item, Run)), with_kit=True),
        kits=[_addition(page, library, subject) for subject in subjects if subject.kind != "guide"],
        guides=[_addition(page, library, subject) for subject in subjects if subject.kind == "guide"],
        notices=[_added_notice(page, library, item) for item in items if isinstance(item, Notice)],
        amended=[path for path in paths if path not in removed],
        removed=[path for path in paths if path in removed],
    )


def contents_of(library: Library, release: Release) -> Contents:
    record = release.record
    added = {path: file_info(path) for path in record.added}
    kits, guides, notices = (
        list(dict.fromkeys(info.subject for info in added.values() if info.role == role))
        for role in ("definition", "guide", "notice")
    )
    return Contents(
        runs=[library.runs[Subject.parse(name)] for name in record.receipts],
        kits=kits,
        guides=guides,
        notices=[library.notices_by_name[subject.name] for subject in notices],
        amended={
            path: info.subject
            for path, info in added.items()
            if info.role in ("readme", "limits", "prompt") and info.kit not in record.kits
        },
    )


def _addition(page: Page, library: Library, subject: Subject) -> Addition:
    cited = citations.resolve(library, subject, "", page.t)
    return Addition(Link(cited.title, page.root + cited.url), run_text.status_notes(cited.standing, page.t))


def _added_notice(page: Page, library: Library, notice: Notice) -> AddedNotice:
    cited = citations.resolve(library, notice.subject, f"case-{notice.case}" if notice.case else "", page.t)
    return AddedNotice(Link(notice.about, page.root + cited.url), notice_views(page, library, [notice])[0])
