"""Breadcrumbs, tables of contents and page numbers."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from generator.language.language import Language
from generator.library import addresses
from generator.library.library import Run, Version, version_of
from generator.pages.views.common import Link
from generator.pages.views.page import Page

MOST_WITHOUT_SEARCH = 8  # a list with more items than this gets a search box


class PageNumber(Struct):
    text: str
    href: str
    is_current: bool
    follows_gap: bool


class Pager(Struct):
    numbers: list[PageNumber]
    previous: str  # empty at the first page
    next: str


def crumbs(page: Page, version: Version, run: Run | None = None) -> list[Link]:
    links = [
        Link(version.title(page.t.code), page.link(addresses.page(version.subject.kit))),
        Link(version.version, page.to(version)),
    ]
    return [*links, Link(run.run_id, page.to(run))] if run else links


def contents(sections: Iterable[str], t: Language) -> list[Link]:
    return [Link(t(f"section.{section}"), f"#{section}") for section in sections]


def _beside(number: int) -> str:
    return f"../{number}/index.html"


def pager(current: int, last: int, t: Language, href: Callable[[int], str] = _beside) -> Pager | None:
    """Links to the pages near `current`, and to those 10, 100 and so on away, so that any is a few clicks off.

    `current` is 0 on a page outside the sequence.
    """
    if last <= 1:
        return None
    steps = [0, 1, 2, *(10**power for power in range(1, len(str(last))))]
    near = {current + sign * step for step in steps for sign in (-1, 1)}
    shown = [number for number in sorted({1, last} | near) if 1 <= number <= last]
    return Pager(
        numbers=[PageNumber(t.count(n), href(n), n == current, n - 1 not in (0, *shown)) for n in shown],
        previous=href(current - 1) if current > 1 else "",
        next=href(current + 1) if 0 < current < last else "",
    )


def pager_to_cases(page: Page, target: Version | Run) -> Pager | None:
    """Links to the pages of cases, from a page that is not one of them."""
    count = addresses.page_count(version_of(target).case_count)
    return pager(0, count, page.t, lambda n: page.link(addresses.cases_page(target.subject, n), target.languages))
