"""A kit version's page, with the changes since the version that it revises."""

from collections.abc import Sequence
from itertools import groupby, islice

from msgspec import Struct

from generator.library import addresses
from generator.library.facts.kit import GROUP_OF, Change, KitFacts
from generator.library.library import Library, Version
from generator.pages.views.cases.links import CaseLinks, case_links, to_later_classes
from generator.pages.views.cases.reasons import shared_length
from generator.pages.views.common import (
    MOST_ROWS,
    Link,
    ListItem,
    LongList,
    Pager,
    PageView,
    Prose,
    contents,
    crumbs,
    pager_to_cases,
    prose_view,
    shortened,
)
from generator.pages.views.kit.rules import Rules, SelfTest, rules_view, self_test_view
from generator.pages.views.kit.versions import ListedFile, ListedVersion, file_list, nearby_versions
from generator.pages.views.notices import NewerVersion, Notices, first_notices, newer_version, status_tags
from generator.pages.views.overview.run_list import MOST_LISTED, ListedRun, run_list, to_later_runs
from generator.pages.views.page import Page

_MOST_MINOR = 10  # changes listed in the group of those that affect no verdict
_LONGEST_VALUE = 200
_LEAD_IN = 60  # characters shown before the first difference between two long values


class ChangeGroup(Struct):
    title: str
    count: str
    items: list[ListItem]
    all: Link | None  # to the whole list, if this is only its start


class Changes(Struct):
    title: str
    reason: str
    are_known: bool  # false if the earlier version is not published
    groups: list[ChangeGroup]


def _changes_view(page: Page, version: Version, facts: KitFacts) -> Changes | None:
    if not (revision := facts.settings.revision):
        return None
    return Changes(
        title=page.t("change.title", version=revision.of),
        reason=revision.reason,
        are_known=facts.changes is not None,
        groups=[_group(page, version, name, changes) for name, changes in _grouped(facts).items()],
    )


def long_groups(facts: KitFacts) -> dict[str, list[Change]]:
    """Group the changes since the previous kit version, and return the groups that need pages of their own, by name."""
    return {name: changes for name, changes in _grouped(facts).items() if len(changes) > _most_of(name)}


def changes_page(page: Page, version: Version, group: str, changes: Sequence[Change]) -> LongList:
    t, revision = page.t, version.facts.settings.revision if version.facts else None
    assert revision, "only a version that revises another has changes"
    title = t("change.title", version=revision.of) + " · " + t(f"change.kinds.{group}")
    items = [_item(page, version, change) for change in changes]
    return LongList(title, revision.reason, crumbs(page, version), items)


def _grouped(facts: KitFacts) -> dict[str, list[Change]]:
    return {name: list(found) for name, found in groupby(facts.changes or [], lambda change: GROUP_OF[change.kind])}


def _most_of(group: str) -> int:
    return _MOST_MINOR if group == "other" else MOST_ROWS


def _group(page: Page, version: Version, name: str, changes: list[Change]) -> ChangeGroup:
    t, items = page.t, [_item(page, version, change) for change in changes[: _most_of(name)]]
    whole = Link(t("change.all", n=len(changes)), page.link(addresses.changes_page(version.subject, name)))
    is_whole = len(items) == len(changes)
    return ChangeGroup(t(f"change.kinds.{name}"), t.count(len(changes)), items, None if is_whole else whole)


def _item(page: Page, version: Version, change: Change) -> ListItem:
    has_case = change.kind.startswith("case_") and change.kind != "case_removed"
    href = page.to_case(version, change.name) if has_case else ""
    return ListItem(page.t(f"change.{change.kind}", name=change.name), href, *_where_they_differ(change))


def _where_they_differ(change: Change) -> list[str]:
    values = [change.before, change.after]
    skipped = shared_length(change.before, change.after) - _LEAD_IN
    if skipped > 0 and max(map(len, values)) > _LONGEST_VALUE:
        values = ["…" + value[skipped:] for value in values]
    return [shortened(value, _LONGEST_VALUE) for value in values]


class ClassRow(Struct):
    name: str
    total: str
    tests: str
    cases: CaseLinks


class Classes(Struct):
    rows: list[ClassRow]
    more: Link | None
    pager: Pager | None


def _classes_view(page: Page, version: Version, facts: KitFacts) -> Classes:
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
    prose, changes = version.prose_in(t.code), _changes_view(page, version, facts)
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
        classes=_classes_view(page, version, facts),
        rules=rules_view(page, version, facts),
        self_test=self_test_view(page, version, facts),
        files=file_list(page, version),
        script_hash=facts.hashes.script,
        versions=nearby_versions(page, library, version),
    )
