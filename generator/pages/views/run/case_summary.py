"""The section of a run's page that sums up its cases.

It covers the results on each class of cases, the consistency of repeated answers, the cases on which models disagree,
and the expected answers that may be wrong.
"""

from itertools import islice, permutations

from msgspec import Struct

from generator.figures.table import class_figure
from generator.language.language import Language
from generator.library.facts.cases import MOST_CASE_LINKS, CaseList, ListName
from generator.library.facts.run import RunFacts, SharedAnswer
from generator.library.library import Run
from generator.pages.views.cases.links import CaseLinks, case_links, to_later_classes, to_list
from generator.pages.views.cases.lists import list_label, to_same_cases
from generator.pages.views.cases.reasons import value_text, written_value
from generator.pages.views.common import MOST_ROWS, Link
from generator.pages.views.page import Page
from generator.pages.views.tables import (
    Row,
    Table,
    anchor_of,
    configuration_names,
    figure_value,
    figure_with_percent,
    ratio_value,
)

_MOST_LINKS = 12  # of each list; the rest are a click away
_MOST_WITH_PERCENT = 2000  # with more figures by class than this, percentages are left out to save room


class CaseGroup(Struct):
    label: str
    total: str
    href: str  # the link to these cases' outputs; empty if there are none, or no filter selects them
    cases: CaseLinks


class DoubtedRow(Struct):
    case: Link
    field: str
    expected: str
    answered: str


class Doubted(Struct):
    intro: str
    rows: list[DoubtedRow]
    more: Link | None


class Cases(Struct):
    by_class: Table | None  # None if the ranking has these figures
    has_one_class: bool
    more_classes: Link | None
    consistency: Table | None  # None if each case was run once
    groups_heading: str
    groups: list[CaseGroup]
    wrong: list[Link]  # to the cases that each configuration got wrong
    left_out: str
    doubted: Doubted | None


def cases_view(page: Page, run: Run, facts: RunFacts, *, with_classes: bool) -> Cases:
    t, lists = page.t, facts.lists.by_name
    left_out, doubted = lists.get(ListName("left_out")), lists.get(ListName("doubted"))
    return Cases(
        by_class=class_table(page, run, facts) if with_classes and run.version.can_fail else None,
        has_one_class=len(facts.kit.classes) == 1,
        more_classes=to_later_classes(page, run, facts.lists),
        consistency=_consistency(run, facts, t) if run.repetitions > 1 and run.version.can_fail else None,
        groups_heading=t("cases.disagree" if run.version.can_fail and len(facts.summaries) > 1 else "cases.failures"),
        groups=[_group(page, run, name, lists.get(name)) for name in _listed(run, facts)],
        wrong=[
            Link(
                f"{run.name_of(summary.id)} (" + t("case.count", n=len(listed.cases)) + ")", to_list(page, run, listed)
            )
            for summary in facts.summaries
            if (listed := lists.get(ListName("wrong", summary.id)))
        ],
        left_out=t("cases.left_out", n=len(left_out.cases)) if left_out and len(facts.summaries) > 1 else "",
        doubted=_doubted(page, run, facts, doubted) if doubted else None,
    )


def class_table(page: Page, run: Run, facts: RunFacts) -> Table:
    t, names = page.t, list(islice(facts.summaries[0].classes, MOST_ROWS))
    value_of = figure_with_percent if len(names) * len(facts.summaries) <= _MOST_WITH_PERCENT else figure_value
    rows = []
    for name in names:
        values = []
        for summary in facts.summaries:
            value = value_of(class_figure(summary, name), t)
            value.anchor = anchor_of(run, summary.id, f"class-{name}")
            values.append(value)
        href = to_list(page, run, facts.lists.by_name[ListName("class", name)])
        rows.append(Row(run.version.prose_in(t.code).class_name(name), values, href))
    return Table(t("kit.class"), configuration_names(run), rows)


def _consistency(run: Run, facts: RunFacts, t: Language) -> Table:
    always, sometimes, never = (Row(t(f"cases.{how}"), []) for how in ("always", "sometimes", "never"))
    for summary in facts.summaries:
        cases = summary.cases
        for row, count in ((always, cases.always), (sometimes, cases.sometimes), (never, cases.never)):
            row.values.append(ratio_value(count, cases.of, summary.caveats, t))
    return Table(t("kit.cases"), configuration_names(run), [always, sometimes, never])


def _listed(run: Run, facts: RunFacts) -> list[ListName]:
    """Return the names of the lists of cases to show on a run's page, such as the cases that no model got right.

    The lists that are informative even when empty come first. The others are included only if they have cases.
    """
    if not run.version.can_fail:
        names = [ListName("failed"), ListName("retried"), ListName("left_out")]
        return [name for name in names if name in facts.lists.by_name]
    ids = [summary.id for summary in facts.summaries]
    names = [ListName("better", one, other) for one, other in permutations(ids)] if len(ids) == 2 else []
    if len(facts.summaries) > 2:
        names.append(ListName("disagree"))
    others = [ListName("unstable"), ListName("failed"), ListName("source"), ListName("retried"), ListName("left_out")]
    if len(facts.summaries) == run.repetitions == 1:
        others.remove(ListName("failed"))  # it is the same as `never`
    return [*names, ListName("never"), *(name for name in others if name in facts.lists.by_name)]


def _group(page: Page, run: Run, name: ListName, listed: CaseList | None) -> CaseGroup:
    label, total = list_label(run, name, page.t), page.t("case.count", n=len(listed.cases) if listed else 0)
    if not listed:
        return CaseGroup(label, total, "", CaseLinks([]))
    return CaseGroup(label, total, to_same_cases(page, run, name), case_links(page, run, listed, _MOST_LINKS))


def _doubted(page: Page, run: Run, facts: RunFacts, listed: CaseList) -> Doubted:
    rows = [_doubted_row(page, run, answer) for answer in facts.doubted_answers]
    more = case_links(page, run, listed, MOST_CASE_LINKS).more
    return Doubted(page.t("cases.doubted_intro", n=len(listed.cases)), rows, more)


def _doubted_row(page: Page, run: Run, answer: SharedAnswer) -> DoubtedRow:
    return DoubtedRow(
        case=Link(answer.case_id, page.to_case(run, answer.case_id)),
        field=answer.field,
        expected=value_text(answer.expected, page.t),
        answered=written_value(answer.answered) or page.t("reason.absent"),
    )
