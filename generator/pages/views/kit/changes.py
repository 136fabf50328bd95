"""The changes between a kit version and the one that it revises."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from generator.library import addresses
from generator.library.facts.changes import GROUP_OF, Change
from generator.library.facts.kit import KitFacts
from generator.library.library import Version
from generator.pages.views.cases.values import shared_length
from generator.pages.views.common import MOST_ROWS, Link, ListItem, LongList, shortened
from generator.pages.views.navigation import crumbs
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


def changes_view(page: Page, version: Version, facts: KitFacts) -> Changes | None:
    if not (revision := facts.settings.revision):
        return None
    return Changes(
        title=page.t("change.title", version=revision.of),
        reason=revision.reason,
        are_known=facts.changes is not None,
        groups=[_group(page, version, name, changes) for name, changes in _grouped(facts).items()],
    )


def long_groups(facts: KitFacts) -> dict[str, list[Change]]:
    """The groups of changes that are long enough to need pages of their own, by name."""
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
