"""A kit version's page."""

from itertools import islice

from msgspec import Struct

from generator.library import addresses
from generator.library.facts.kit import KitFacts
from generator.library.library import Library, Version
from generator.pages.views.cases.links import CaseLinks, case_links, to_later_classes
from generator.pages.views.common import MOST_ROWS, Link, PageView, Prose, prose_view
from generator.pages.views.kit.changes import Changes, changes_view
from generator.pages.views.kit.rules import Rules, SelfTest, rules_view, self_test_view
from generator.pages.views.kit.versions import ListedFile, ListedVersion, file_list, nearby_versions
from generator.pages.views.navigation import Pager, contents, crumbs, pager_to_cases
from generator.pages.views.notices import NewerVersion, Notices, first_notices, newer_version, status_tags
from generator.pages.views.overview.run_list import MOST_LISTED, ListedRun, run_list, to_later_runs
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


class VersionPage(PageView):
    kit_title: str
    version: str
    crumbs: list[Link]
    sampling: str
    tags: list[str]
    cases: Link
    population: str
    labels: str
    notices: Notices
    newer: NewerVersion | None
    contents: list[Link]
    readme: Prose
    changes: Changes | None
    limits: Prose
    runs: list[ListedRun]
    more_runs: Link | None
    classes: Classes
    rules: Rules
    self_test: SelfTest
    files: list[ListedFile]
    script_hash: str
    versions: list[ListedVersion]


def version_page(page: Page, library: Library, version: Version, facts: KitFacts) -> VersionPage:
    t, settings = page.t, facts.settings
    prose, changes = version.prose_in(t.code), changes_view(page, version, facts)
    return VersionPage(
        title=f"{prose.readme.title} {version.version}",
        description=prose.readme.summary,
        kit_title=prose.readme.title,
        version=version.version,
        crumbs=crumbs(page, version),
        sampling=t(f"kit.sampling.{settings.sampling}"),
        tags=status_tags(version, t),
        cases=Link(t("kit.read_cases", n=version.case_count), page.link(addresses.cases_page(version.subject, 1))),
        population=t("kit.population", population=settings.population) if settings.population else "",
        labels=prose.labels or t("kit.labels_unstated"),
        notices=first_notices(page, library, version, version.standing.notices),
        newer=newer_version(page, library, version),
        contents=contents(addresses.KIT_SECTIONS, t),
        readme=prose_view(page, prose.readme),
        changes=changes,
        limits=prose_view(page, prose.limits),
        runs=run_list(page.stating(version.standing.open), version.runs[::-1][:MOST_LISTED]),
        more_runs=to_later_runs(page, len(version.runs)),
        classes=classes_view(page, version, facts),
        rules=rules_view(page, version, facts),
        self_test=self_test_view(page, version, facts),
        files=file_list(page, version),
        script_hash=facts.hashes.script,
        versions=nearby_versions(page, library, version),
    )
