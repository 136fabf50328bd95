"""Any page of a kit version or a run that was withdrawn or removed."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct, structs

from generator.evidence.names import slug
from generator.library import addresses
from generator.library.library import Library, Run, Version
from generator.pages.views.common import Link, PageView, Prose, ReleaseLink, crumbs, prose_view, release_link
from generator.pages.views.kit.versions import ListedFile, file_list
from generator.pages.views.notices import NewerVersion, Notices, first_notices, newer_version
from generator.pages.views.overview.run_list import MOST_LISTED, ListedRun, run_list, to_later_runs
from generator.pages.views.page import Page
from generator.pages.views.tables import Table, configuration_names, figure_row
from generator.project.notices.notice import Notice

_MOST_UNRECORDED = 3000  # anchors
_OF_ANY_KIT = ("precision", "recall", "f1", "score", "parts")


class ClosedRun(Struct):
    mode: str
    date: str
    figures: Table  # as its release recorded them
    unrecorded: list[str]  # the anchors of the other figures that it may have had
    downloads: list[Link]  # none once it is removed
    sha256: str
    rescored_as: list[ListedRun]


class ClosedVersion(Struct):
    cases: str
    files: list[ListedFile]
    runs: list[ListedRun]
    more_runs: Link | None


class ClosedPage(PageView):
    crumbs: list[Link]
    notices: Notices
    newer: NewerVersion | None = None
    release: ReleaseLink | None = None
    run: ClosedRun | None = None
    version: ClosedVersion | None = None
    limits: Prose | None = None
    main_page: str = ""  # from a page of cases
    main_anchors: list[str] = []  # the anchors of the main page, which work here too
    case_slugs: list[str] = []  # the cases whose anchors it keeps


def closed_page(page: Page, library: Library, version: Version, run: Run | None) -> ClosedPage:
    """The main page of a withdrawn or removed run or, if `run` is None, of such a kit version."""
    target, prose = run or version, version.in_language(page.t.code)
    return structs.replace(
        _with_notices(page, library, version, run, target.standing.notices),
        newer=newer_version(page, library, version),
        release=release_link(page, target.release) if target.release else None,
        run=_closed_run(page, library, run) if run else None,
        version=None if run else _closed_version(page, version),
        limits=prose_view(page, prose.limits) if prose else None,
    )


def closed_cases_page(page: Page, library: Library, version: Version, run: Run | None, slugs: list[str]) -> ClosedPage:
    """The placeholder for a page of withdrawn or removed cases. It says why they are gone, and links to the rest."""
    target = run or version
    standing = target.standing
    kept = slugs if standing.status == "withdrawn" else []
    notices = [notice for notice in standing.open if not notice.is_partial]
    notices += [notice for case in kept for notice in standing.about_case(case)]
    view = _with_notices(page, library, version, run, notices)
    return structs.replace(view, main_page=page.to(target), case_slugs=kept)


def main_anchors(version: Version, run: Run | None) -> list[str]:
    """Return the HTML anchors to keep on the page of a withdrawn or removed kit version or run, so that links work."""
    return ["results", *run.by_anchor, "limits"] if run else ["files", "receipts", "limits"]


def _unrecorded(run: Run) -> list[str]:
    """Return HTML anchors for figures that a withdrawn or removed run may have had, such as precision or F1.

    They are guesses, since the fields of a withdrawn or removed kit are not known.
    """
    kit, headline = run.version.facts, run.version.headline
    names = [*_OF_ANY_KIT, *(kit.measures if kit else []), *([headline.name] if headline else [])]
    anchors = dict.fromkeys(f"{slug(counts.id)}.{slug(name)}" for name in names for counts in run.configurations)
    return list(islice((anchor for anchor in anchors if anchor not in run.by_anchor), _MOST_UNRECORDED))


def _with_notices(
    page: Page, library: Library, version: Version, run: Run | None, notices: Iterable[Notice]
) -> ClosedPage:
    t, status = page.t, (run or version).standing.status
    name = run.run_id if run else version.full_title(t.code)
    return ClosedPage(
        title=t("closed.title", status=t(f"status.{status}"), name=name),
        description=t(f"closed.{status}"),
        crumbs=crumbs(page, version, run),
        notices=first_notices(page, library, run or version, list(notices)),
    )


def _closed_run(page: Page, library: Library, run: Run) -> ClosedRun:
    kept = ("receipt.json", "bundle.zip") if run.standing.status == "withdrawn" else ()
    rows = [figure_row(run, figure.measure, page.t) for figure in run.figures[run.configurations[0].id].values()]
    return ClosedRun(
        mode=page.t(f"mode.{run.mode}.name"),
        date=page.t.date(run.date) if run.date else "",
        figures=Table(page.t("cost.figure"), configuration_names(run), rows),
        unrecorded=_unrecorded(run),
        downloads=[Link(name, page.file(addresses.download(run.subject, name))) for name in kept],
        sha256=run.sha256,
        rescored_as=run_list(page, library.rescored.get(run.subject, [])),
    )


def _closed_version(page: Page, version: Version) -> ClosedVersion:
    cases = page.t("case.count", n=version.case_count)
    runs = run_list(page, version.runs[::-1][:MOST_LISTED])
    return ClosedVersion(cases, file_list(page, version), runs, to_later_runs(page, len(version.runs)))
