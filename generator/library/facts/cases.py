"""Ready-made lists of cases, such as those of one class, and how the lists are split into pages."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import chain, compress
from typing import Literal, NamedTuple

from msgspec import Struct

from generator.evidence.kits.kit import Kit
from generator.figures.cells import Cells
from generator.figures.records import Readout
from generator.library.facts.matrix import Tags

MOST_CASE_LINKS = 30  # of one list, outside the pages of lists
MOST_MATRICES = 10  # fields that get a confusion matrix
MOST_UNPOOLED = 4  # configurations that get a confusion matrix each; more of them share one

_PAGE_BYTES = 200_000
_LINK_BYTES = 60  # about what surrounds a case's ID, which a link has twice
_HEADING_BYTES = 400

Show = Literal["disagree", "never", "unstable", "failed", "source", "retried"]  # the lists that are also filters
Kind = Literal[Show, "better", "doubted", "left_out", "wrong", "class", "confused"]

# Tests of one model's answers to one case, which the lists and the filters both use.
CELL_TAGS: dict[str, Callable[[Cells], object]] = {
    "passed": lambda cells: cells.accepted,
    "failed": lambda cells: cells.has_failure,
    "unstable": lambda cells: cells.accepted and cells.has_failure,
    "never": lambda cells: cells.attempted and not (cells.accepted or cells.ungraded),
}


class ListName(NamedTuple):
    """What identifies a list of cases within a run or a kit version."""

    kind: Kind
    of: str = ""  # the class; or the configuration, for `better`, `wrong` and an unpooled `confused`
    rival: str = ""  # for `better`
    labels: tuple[str, str, str | None] | None = None  # for `confused`: the field, the expected label, the answered one


class CaseList(Struct):
    name: ListName
    cases: list[str]  # in the kit's order
    anchor: str
    page: int  # where it starts


class Stretch(NamedTuple):
    """The part of a list of cases that is on one page."""

    whole: CaseList
    places: range


class CaseLists:
    """Named lists of case IDs, laid out on pages. Short lists share a page, so that many lists need few files."""

    def __init__(self, lists: Mapping[ListName, list[str]]) -> None:
        self.by_name: dict[ListName, CaseList] = {}
        self.pages: list[list[Stretch]] = [[]]
        self._room = _PAGE_BYTES
        for number, (name, cases) in enumerate(lists.items(), 1):
            if cases:
                self._add(name, cases, f"{name.kind}-{number}" if name.of or name.labels else name.kind)

    def _add(self, name: ListName, cases: list[str], anchor: str) -> None:
        link_bytes = _LINK_BYTES + 2 * max(map(len, cases))
        start = 0
        while start < len(cases):
            if self._room < _HEADING_BYTES + link_bytes:
                self.pages.append([])
                self._room = _PAGE_BYTES
            whole = self.by_name.setdefault(name, CaseList(name, cases, anchor, len(self.pages)))
            places = range(start, min(start + max(self._room // link_bytes, 1), len(cases)))
            self.pages[-1].append(Stretch(whole, places))
            self._room -= _HEADING_BYTES + len(str(name)) + len(places) * link_bytes
            start = places.stop


def class_lists(kit: Kit) -> dict[ListName, list[str]]:
    members: dict[str, list[str]] = {}
    for case in kit.ordered_cases:
        members.setdefault(case.class_name, []).append(case.id)
    return {ListName("class", name): cases for name, cases in members.items()}


def run_lists(kit: Kit, readout: Readout, tags: list[list[Tags]]) -> CaseLists:
    across, details = readout.across, readout.details
    rows = list(zip(*(detail.cells for detail in details.values()), strict=True))
    distinct = set(rows)

    def where(holds: Callable[[Cells], object]) -> list[str]:
        """Return the IDs of the cases for which `holds` is true of at least one model's answers."""
        matching = {row for row in distinct if any(map(holds, row))}
        return list(compress(kit.cases, map(matching.__contains__, rows))) if matching else []

    def tagged(tag: str) -> list[str]:
        matching = {own for own in set(chain.from_iterable(tags)) if tag in dict(own)}
        return [case for case, each in zip(kit.cases, tags, strict=True) if not matching.isdisjoint(each)]

    lists: dict[ListName, list[str]] = {}
    if across.pair:
        first, second = details
        lists[ListName("better", first, second)] = across.pair.first_better
        lists[ListName("better", second, first)] = across.pair.second_better
    lists |= {
        ListName("disagree"): across.disagreements,
        ListName("never"): across.never_accepted,
        ListName("unstable"): where(CELL_TAGS["unstable"]),
        ListName("failed"): where(CELL_TAGS["failed"]),
        ListName("source"): tagged("source"),
        ListName("retried"): tagged("retried"),
        ListName("doubted"): list(across.same_wrong_answer),
        ListName("left_out"): where(lambda cells: not cells.attempted),
    }
    if len(details) > 1:
        for name, detail in details.items():
            failing = {cells for cells in set(detail.cells) if cells.has_failure}
            lists[ListName("wrong", name)] = list(compress(kit.cases, map(failing.__contains__, detail.cells)))
    if not readout.has_acceptance:
        lists = {name: cases for name, cases in lists.items() if name.kind in ("failed", "retried", "left_out")}
    return CaseLists(lists | class_lists(kit) | _confusion_lists(kit, readout))


def _confusion_lists(kit: Kit, readout: Readout) -> dict[ListName, list[str]]:
    """Return the IDs of the cases in each square of the confusion matrices: an expected and an answered label."""
    confused = {found.field for summary in readout.configurations for found in summary.confusions}
    fields = [(index, field) for index, field in enumerate(kit.label_fields) if field.name in confused][:MOST_MATRICES]
    names, cells = {field.name for _, field in fields}, defaultdict(set)
    for configuration, detail in readout.details.items():
        of = configuration if len(readout.details) <= MOST_UNPOOLED else ""
        for name, expected, answered, case_id in detail.missed_labels:
            if name in names:
                cells[of, (name, expected, answered)].add(case_id)
        for index, field in fields:
            for (case_id, label), credit in zip(kit.expected_labels[field.name].items(), detail.credits, strict=True):
                if credit.right_labels and credit.right_labels[index]:
                    cells[of, (field.name, label, label)].add(case_id)
    places = {case_id: place for place, case_id in enumerate(kit.cases)}
    return {
        ListName("confused", of, labels=labels): sorted(cases, key=places.__getitem__)
        for (of, labels), cases in cells.items()
    }
