"""Links to cases: to the first few of a list, to all that match a filter, and to one attempt."""

from urllib.parse import urlencode

from msgspec import Struct, structs

from generator.evidence.names import slug
from generator.library import addresses
from generator.library.facts.cases import MOST_CASE_LINKS, CaseList, CaseLists, ListName, Show
from generator.library.library import Run, Version
from generator.pages.views.common import MOST_ROWS, Link
from generator.pages.views.page import Page


class CaseFilter(Struct, frozen=True, kw_only=True):
    """A filter on the pages of cases. A case must match every field that is set. assets/explore.js reads them."""

    show: Show | None = None
    outcome: str = ""  # the outcome of an answer, or "missing"
    class_name: str = ""
    model: str = ""  # a configuration's ID: `show`, `outcome` and the search of outputs then look at it alone
    right: str = ""  # with `wrong`, the cases on which this configuration did better than that one
    wrong: str = ""
    list: str = ""  # the anchor of a list of cases that no other filter selects
    q: str = ""  # words of the ID, the input or an output


class CaseLinks(Struct):
    links: list[Link]
    more: Link | None = None  # to the whole list


def case_links(page: Page, target: Version | Run, listed: CaseList, most: int = MOST_CASE_LINKS) -> CaseLinks:
    links = [Link(case_id, page.to_case(target, case_id)) for case_id in listed.cases[:most]]
    more = Link(page.t("lists.all", n=len(listed.cases)), to_list(page, target, listed))
    return CaseLinks(links, more if len(listed.cases) > most else None)


def to_list(page: Page, target: Version | Run, listed: CaseList) -> str:
    """The link to a whole list of cases, which works without JavaScript."""
    return f"{page.link(addresses.lists_page(target.subject, listed.page), target.languages)}#{listed.anchor}"


def to_later_classes(page: Page, target: Version | Run, lists: CaseLists) -> Link | None:
    """Return the link to the classes of cases that a table has no room for, or None if they all fit."""
    later = [listed for name, listed in lists.by_name.items() if name.kind == "class"][MOST_ROWS:]
    return Link(page.t("lists.more_classes", n=len(later)), to_list(page, target, later[0])) if later else None


def to_filtered(page: Page, target: Version | Run, wanted: CaseFilter) -> str:
    """The link to the cases that match a filter. A kit version's cases take only `class_name` and `q`."""
    given = {name.removesuffix("_name"): value for name, value in structs.asdict(wanted).items() if value}
    href = page.link(addresses.cases_page(target.subject, 1), target.languages)
    return f"{href}?{urlencode(given)}" if given else href


def to_outputs(page: Page, run: Run, name: ListName, wanted: CaseFilter) -> str:
    """Return a link to the run's cases that match the filter `wanted`.

    If the run has the list of cases `name`, the link goes there, so that it works without JavaScript. With JavaScript,
    assets/lists.js goes on from that list to the filtered cases.
    """
    href, listed = to_filtered(page, run, wanted), run.facts.lists.by_name.get(name) if run.facts else None
    return to_list(page, run, listed).replace("#", f"?{href.partition('?')[2]}#") if listed else href


def to_cases_won(page: Page, run: Run, winner: str, loser: str) -> str:
    return to_outputs(page, run, ListName("better", winner, loser), CaseFilter(right=winner, wrong=loser))


def case_anchor(case_id: str) -> str:
    return f"case-{slug(case_id)}"


def attempt_suffix(configuration: str, repetition: int, attempt: int) -> str:
    """The text that is appended to a case's anchor to make an attempt's anchor."""
    return f"~{slug(configuration)}~{repetition}.{attempt}"


def pages_folder(page: Page, target: Version | Run) -> str:
    """The link to the folder that has the pages of cases."""
    url = addresses.in_language(addresses.cases_page(target.subject, 1), page.t.code, target.languages)
    return page.file(url.removesuffix("1/index.html") + "index.html").removesuffix("index.html")
