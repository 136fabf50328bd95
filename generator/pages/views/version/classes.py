"""A kit version's classes of cases, and the pages that list the cases."""

from itertools import islice

from msgspec import Struct

from generator.library.facts.kit import KitFacts
from generator.library.library import Version
from generator.pages.views.case_links import CaseLinks, case_links, to_later_classes
from generator.pages.views.common import MOST_ROWS, Link
from generator.pages.views.navigation import Pager, pager_to_cases
from generator.pages.views.page import Page


class ClassRow(Struct):
    name: str
    total: str
    tests: str
    cases: CaseLinks


class Classes(Struct):
    rows: list[ClassRow]
    more: Link | None
    pager: Pager | None


def classes_view(page: Page, version: Version, facts: KitFacts) -> Classes:
    t = page.t
    prose = version.prose_in(t.code)
    rows = [
        ClassRow(
            prose.class_name(name),
            t.count(len(cases.cases)),
            prose.classes.get(name, ""),
            case_links(page, version, cases),
        )
        for name, cases in islice(facts.classes.items(), MOST_ROWS)
    ]
    return Classes(rows, to_later_classes(page, version, facts.lists), pager_to_cases(page, version))
