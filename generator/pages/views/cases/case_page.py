"""A page of cases of a kit version or a run, with the form that filters and searches all such pages."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from generator import __version__
from generator.evidence.kits.cases import Case
from generator.evidence.names import slug
from generator.library import addresses, run_text
from generator.library.library import Library, Run, Version, version_of
from generator.pages.views.cases.links import case_anchor, pages_folder
from generator.pages.views.cases.matrix import Matrix, outcomes_in
from generator.pages.views.cases.outputs import Output
from generator.pages.views.common import Link, Pager, PageView, crumbs, html_bytes, pager
from generator.pages.views.notices import NewerVersion, Notices, case_notices, newer_version
from generator.pages.views.outcomes import outcome_label
from generator.pages.views.page import Page

_MOST_CLASSES = 100  # in a page's own markup; the script adds the others from the index


class Choice(Struct):
    value: str
    label: str


class Menu(Struct):
    name: str
    label: str
    choices: list[Choice]


class Explorer(Struct):
    index: str
    pages: str  # the folder of the pages of cases
    lists: str
    sides: str  # the page that compares results of different runs
    search: str
    shows: list[Choice]
    menus: list[Menu]


def explorer_view(page: Page, target: Version | Run, has_source: bool = False) -> Explorer:
    """Return the form that searches and filters the cases of a kit version or run.

    `has_source` adds a filter for verdicts that differ from those of the tool that the run was imported from.
    """
    t, kit = page.t, version_of(target).facts
    assert kit, "a closed kit version has no cases to explore"
    prose = version_of(target).prose_in(t.code)
    classes = [Choice(name, prose.class_name(name)) for name in islice(kit.classes, _MOST_CLASSES)]
    menus = [Menu("class", t("kit.class"), classes)]
    shows, digest, what = [], kit.hashes.fixture, "kit"
    if isinstance(target, Run):
        models = [Choice(counts.id, target.name_of(counts.id)) for counts in target.configurations]
        outcomes = [Choice(name, outcome_label(name, kit.settings, t)) for name in outcomes_in(target)]
        menus = [Menu("outcome", t("find.outcome"), outcomes), *menus]
        by_model = ("model", "right", "wrong") if target.version.can_fail else ("model",)
        menus += [Menu(name, t(f"find.{name}"), models) for name in by_model]
        shows, digest, what = _shows(page, target, has_source), target.sha256, "run"
    sides = page.link(addresses.sides_page(version_of(target).subject), target.languages)
    return Explorer(
        # The query keeps a browser from using the index of an earlier draft, or of an earlier generator.
        index=f"{page.file(addresses.case_index(target.subject))}?{digest[:8]}-{__version__}",
        pages=pages_folder(page, target),
        lists=page.link(addresses.lists_page(target.subject, 1), target.languages),
        sides=f"{sides}?run={target.subject.run}",
        search=t(f"find.in.{what}"),
        shows=shows,
        menus=[menu for menu in menus if len(menu.choices) > 1],
    )


def _shows(page: Page, run: Run, has_source: bool) -> list[Choice]:
    are_several = run.version.can_fail and len(run.configurations) > 1
    is_repeated = run.version.can_fail and run.repetitions > 1
    offered = {
        "failed": True,
        "disagree": are_several,
        "never": are_several or is_repeated,
        "unstable": is_repeated,
        "source": has_source,
        "retried": any(counts.retries for counts in run.configurations),
    }
    return [Choice(name, page.t(f"lists.{name}")) for name, applies in offered.items() if applies]


class Column(NamedTuple):
    name: str
    outputs: list[Output]


class CaseView(Struct):
    id: str
    anchor: str
    class_name: str
    notices: Notices
    statement: Markup
    columns: Sequence[Column] = ()  # none on a kit version's own pages
    own_page: Link | None = None  # set if the case is too large for this page, and has moved
    kept_anchors: Sequence[str] = ()  # the anchors of a moved case's attempts, which stay beside `own_page`


class CasesPage(PageView):
    heading: str
    crumbs: list[Link]
    mode: str  # empty on a kit version's own pages
    caveat: str  # what is checked of a run; or, for a kit, who made the expected answers
    notices: Notices
    newer: NewerVersion | None
    explorer: Explorer | None  # None on the page of one case
    pager: Pager | None
    number: int
    matrix: Matrix | None = None
    cases: Sequence[CaseView] = ()
    back: str = ""  # from the page of one case to the page that lists it
    earlier: str = ""  # the previous page of a case that takes several
    later: str = ""
    later_anchors: Sequence[str] = ()  # the anchors of the attempts on the case's later pages

    def navigation_bytes(self) -> int:
        """Estimate the bytes that the page's filter menus and its grid of verdicts take."""
        menus = self.explorer.menus if self.explorer else []
        choices = [choice.value + choice.label for menu in menus for choice in menu.choices]
        return html_bytes(choices) + (self.matrix.size if self.matrix else 0)


def case_view(page: Page, library: Library, target: Version | Run, case: Case, statement: Markup) -> CaseView:
    notices = case_notices(page, library, target, slug(case.id))
    class_name = version_of(target).prose_in(page.t.code).class_name(case.class_name)
    return CaseView(case.id, case_anchor(case.id), class_name, notices, statement)


def cases_page(page: Page, library: Library, target: Version | Run, stretch: range, explorer: Explorer) -> CasesPage:
    """Return the view of the page for the cases at the positions `stretch`. The caller adds the cases themselves."""
    t, number = page.t, addresses.page_number(stretch.start)
    run, version = (target, target.version) if isinstance(target, Run) else (None, target)
    heading = t(
        "output.range" if run else "case.range", first=stretch.start + 1, last=stretch.stop, of=version.case_count
    )
    return CasesPage(
        title=f"{heading} · {name_of(page, target)}",
        description=t("output.lede" if run else "case.kit_lede"),
        heading=heading,
        crumbs=crumbs(page, version, run),
        mode=t(f"mode.{run.mode}.name") if run else "",
        caveat=run_text.mode_caveat(run, t) if run else version.prose_in(t.code).labels,
        notices=case_notices(page, library, target, ""),
        newer=newer_version(page, library, version),
        explorer=explorer,
        pager=pager(number, addresses.page_count(version.case_count), t),
        number=number,
    )


def name_of(page: Page, target: Version | Run) -> str:
    """The name of a run or kit version in a page's title."""
    return target.run_id if isinstance(target, Run) else target.full_title(page.t.code)
