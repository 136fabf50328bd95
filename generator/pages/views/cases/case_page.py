"""A page of cases, of a kit version or of a run."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from generator.evidence.kits.cases import Case
from generator.evidence.names import slug
from generator.library import addresses, run_text
from generator.library.library import Library, Run, Version, version_of
from generator.pages.views.cases.explorer import Explorer
from generator.pages.views.cases.links import case_anchor
from generator.pages.views.cases.matrix import Matrix
from generator.pages.views.cases.outputs import Output
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import Pager, crumbs, pager
from generator.pages.views.notices import NewerVersion, Notices, case_notices, newer_version
from generator.pages.views.page import Page
from generator.pages.views.sizes import html_bytes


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
        """An estimate of the bytes that the page's matrix and filters take."""
        menus = self.explorer.menus if self.explorer else []
        choices = [choice.value + choice.label for menu in menus for choice in menu.choices]
        return html_bytes(choices) + (self.matrix.size if self.matrix else 0)


def case_view(page: Page, library: Library, target: Version | Run, case: Case, statement: Markup) -> CaseView:
    notices = case_notices(page, library, target, slug(case.id))
    class_name = version_of(target).prose_in(page.t.code).class_name(case.class_name)
    return CaseView(case.id, case_anchor(case.id), class_name, notices, statement)


def cases_page(page: Page, library: Library, target: Version | Run, stretch: range, explorer: Explorer) -> CasesPage:
    """A page of cases, to which the caller adds the matrix and the cases. `stretch` is their indexes in the kit."""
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
    return target.run_id if isinstance(target, Run) else f"{target.title(page.t.code)} {target.version}"
