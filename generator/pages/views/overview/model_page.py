"""A model's page: its results on each kit version, where it is weak, and how its results moved."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, product
from statistics import mean
from typing import NamedTuple

from msgspec import Struct

from generator.figures.credit import Quotient
from generator.figures.figure import Figure, as_decimal
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.facts.cases import ListName
from generator.library.histories import History, Step, has_unordered, latest_of, spellings_of
from generator.library.library import Run, count_runs
from generator.library.ranking import Entry, Ranking
from generator.pages.views.cases.links import CaseFilter, to_filtered, to_outputs
from generator.pages.views.common import MOST_ROWS, Link, PageView, dotted, more_text
from generator.pages.views.kit.retests import MOST_IN_BRIEF, Retests, retests_view
from generator.pages.views.notices import status_tags
from generator.pages.views.overview.run_list import (
    QuotedResult,
    Score,
    differing_settings,
    quoted_result,
    score_changes,
    score_view,
    take_shared_notes,
)
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import ClassCell, class_cell
from generator.pages.views.ranking.entries import among_namesakes, measure_text, own_settings
from generator.pages.views.ranking.plots import Plot, history_view
from generator.pages.views.ranking.sides import to_sides

KILOBYTES_ON_A_PAGE = 500
_MOST_LATEST = 10
_ENDS = (0, -1)  # of `Figure.ends`
_MOST_IN_VIEW = 20  # classes


class Place(NamedTuple):
    """A model's result on a kit, with the ranking in which it is compared with the other models' latest results."""

    entry: Entry
    ranking: Ranking
    totals: dict[tuple[str, int], Quotient]  # by class and end of a range: the ranked results' positions, summed


Places = dict[tuple[Run, str], Place]  # by run and configuration


class ClassRow(Struct):
    name: str
    own: ClassCell
    others: str  # the mean of the other ranked results; empty if there are none
    others_width: float
    failures: Link | None


class Weaknesses(Struct):
    """The classes of cases on which one of a model's latest results is weakest."""

    name: str  # empty if it is the model's only one on the kit
    measure: str
    weakest: list[ClassRow]  # empty if the kit has one class
    stronger: list[ClassRow]  # folded
    has_others: bool
    more: str
    links: list[Link]


class Overview(Struct):
    """The latest results on one kit."""

    link: Link
    measure: str
    ranked: list[Score]
    apart: list[Score]
    shared: str  # the caveats that all the scores share


class HistorySection(Struct):
    anchor: str
    kit: Link
    version: Link
    tags: list[str]  # the kit version's status, which its results do not repeat
    weaknesses: list[Weaknesses]
    plot: Plot | None
    results: list[QuotedResult]  # listed only if there is no plot
    retests: Retests
    set_aside: list[QuotedResult]  # withdrawn, or scored again
    more: str


class ModelPage(PageView):
    models: Link
    spellings: list[str]  # the model IDs that runs recorded, unless the name is the only one
    overviews: list[Overview]
    is_ordered: bool  # whether each of those results is known to be the latest with its settings
    sections: list[HistorySection]


def places_in(latest: Iterable[Ranking]) -> Places:
    places: Places = {}
    for ranking in latest:
        totals = defaultdict[tuple[str, int], Quotient](Quotient)
        for entry in ranking.ranked:
            for (name, figure), end in product(entry.result.classes.items(), _ENDS):
                totals[name, end] += _as_one(figure.ends[end])
        places |= {entry.key: Place(entry, ranking, totals) for entry in ranking.entries}
    return places


def _as_one(figure: Figure) -> Quotient:
    """A figure's position as one term of a mean. A figure with no value adds nothing, and is not counted."""
    return Quotient() if (position := figure.position) is None else Quotient(position, 1)


def kilobytes(history: History) -> int:
    """Return an upper estimate of the kilobytes that a model's results on one kit version take on the model's page."""
    classes = sum(min(len(entry.summary.classes), MOST_ROWS) for entry in history.entries[-_MOST_LATEST:])
    return 5 + classes + 2 * min(len(history.results), MOST_ROWS) + 12 * min(len(history.steps), MOST_IN_BRIEF)


def chart_url(history: History) -> str:
    """Return the URL of the chart of a model's results over time on one kit version, or "" if there is only one run.

    Withdrawn runs are counted, so that withdrawing a run does not break the URL.
    """
    has_chart = len({run for run, _ in history.results}) > 1
    return addresses.history_chart(history.model.id, history.version.subject) if has_chart else ""


def chart_title(history: History, t: Language) -> str:
    return t("model.over_time", name=history.model.name)


def charted(history: History) -> list[Entry]:
    """Return the results to plot in a model's chart over time, or none if every run was replaced by a rescored one."""
    return history.trend if history.counting else []


def model_page(page: Page, histories: Sequence[History], shown: Sequence[History], places: Places) -> ModelPage:
    """Return the view of one of a model's pages.

    `histories` has the model's results on every kit version, and `shown` has those that go on this page.
    """
    t, model, spellings = page.t, histories[0].model, spellings_of(histories)
    kits = {history.version.kit for history in histories}
    runs = count_runs(run for history in histories for run, _ in history.results)
    latest, by_version = _latest_by_kit(histories), defaultdict(list)
    for entry in chain(*latest):
        by_version[entry.run.version].append(entry)
    overviews = {one: by_version[one.version][:_MOST_LATEST] for one in shown if one.version in by_version}
    return ModelPage(
        title=model.name,
        description=t("model.lede", kits=t("model.kits", n=len(kits)), runs=t("kit.run_count", n=runs)),
        models=Link(t("nav.models"), page.link(addresses.MODELS)),
        spellings=[] if spellings == [model.name] else spellings,
        overviews=[_overview(page, history, entries, places) for history, entries in overviews.items()],
        is_ordered=not any(map(has_unordered, latest)),
        sections=[_section(page, history, overviews.get(history, []), places) for history in shown],
    )


def _anchor(history: History) -> str:
    return f"{history.version.kit}-{history.version.version}"


def _latest_by_kit(histories: Sequence[History]) -> list[list[Entry]]:
    """For each kit, the model's latest results under any of its versions, the newest first."""
    kits = groupby(histories, lambda history: history.version.kit)
    return [_newest_first(latest_of([entry for one in of_kit for entry in one.counting])) for _, of_kit in kits]


def _newest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.run.order, reverse=True)


def _overview(page: Page, history: History, entries: list[Entry], places: Places) -> Overview:
    t, version = page.t, history.version
    settings = zip(entries, among_namesakes(entries, differing_settings, t), strict=True)
    scores = [(entry, score_view(page, *entry.key, text)) for entry, text in settings]
    steps = {step.after.key: step for step in history.steps}
    for entry, score in scores:
        score.name = Link(quoted_result(page, entry.run, entry.summary.id).link.text, "")
        if (place := places.get(entry.key)) and (rank := place.entry.rank):
            key = "model.shared_place" if place.entry.is_tied else "model.place"
            score.detail = dotted(score.detail, score.name.text)
            served = run_text.named(*entry.key, t) if entry.figure.caveats.served_as else ""
            score.name = Link(dotted(served, t(key, n=rank, of=len(place.ranking.ranked))), "")
        if step := steps.get(entry.key):
            score.before, score.changes = _before(page, step), score_changes(step.before, step.after, t)
    return Overview(
        link=Link(version.title(t.code), f"#{_anchor(history)}"),
        measure=measure_text(entries[0].figure, t) + f" · {version.version}",
        ranked=[score for entry, score in scores if entry.is_complete],
        apart=[score for entry, score in scores if not entry.is_complete],
        shared=take_shared_notes([score for _, score in scores], t),
    )


def _before(page: Page, step: Step) -> QuotedResult:
    """Return the earlier of two successive results of a model, with any settings that differ from the later one's."""
    result = quoted_result(page, step.before.run, step.before.summary.id)
    settings, _ = own_settings([step.before, step.after], page.t)
    result.text = dotted(result.text, settings)
    return result


def _weaknesses(page: Page, entry: Entry, place: Place | None, *, is_named: bool) -> Weaknesses:
    t, run, configuration, classes = page.t, entry.run, entry.summary.id, entry.result.classes
    weakest = sorted(classes, key=lambda name: (classes[name].merit is None, mean(classes[name].merits)))
    links, failed = [], ListName("wrong", configuration) if len(run.configurations) > 1 else ListName("failed")
    if listed := run.facts and run.facts.lists.by_name.get(failed):
        href = to_outputs(page, run, failed, CaseFilter(show="failed", model=configuration))
        links.append(Link(t("model.failed_cases", n=len(listed.cases)), href))
    if rival := place and next((other for other in place.ranking.entries if other.key != entry.key), None):
        links.append(Link(t("model.compare", name=rival.run.name_of(rival.summary.id)), to_sides(page, entry, rival)))
    rows = [_class_row(page, entry, name, place) for name in weakest[:MOST_ROWS] if len(classes) > 1]
    return Weaknesses(
        name=quoted_result(page, run, configuration).link.text if is_named else "",
        measure=measure_text(classes[weakest[0]], t),
        weakest=rows[:_MOST_IN_VIEW],
        stronger=rows[_MOST_IN_VIEW:],
        has_others=any(row.others for row in rows),
        more=more_text(len(classes), MOST_ROWS, t),
        links=links,
    )


def _mean_of_others(place: Place, name: str) -> Figure | None:
    """Return the mean figure of the other ranked models on the class of cases `name`, or None if none has one.

    The mean is a range if any of them has undecided answers in that class.
    """
    figure, ends = place.entry.result.classes[name], []
    for end in _ENDS:
        total, own = place.totals[name, end], _as_one(figure.ends[end]) if place.entry.is_complete else Quotient()
        if (position := Quotient(total.total - own.total, total.of - own.of).value) is None:
            return None
        ends.append(as_decimal(figure.measure.low + position * figure.measure.span))
    return Figure("", figure.measure, ends[0], high=ends[1] if ends[1] > ends[0] else None)


def _class_row(page: Page, entry: Entry, name: str, place: Place | None) -> ClassRow:
    t, counts, others = page.t, entry.summary.classes[name], place and _mean_of_others(place, name)
    failures = counts.of - counts.count - entry.summary.class_caveats(name).ungraded
    href = to_filtered(page, entry.run, CaseFilter(show="failed", model=entry.summary.id, class_name=name))
    return ClassRow(
        name=entry.run.version.prose_in(t.code).class_name(name),
        own=class_cell(page, entry, name),
        others=(t.percentage if others.unit == "ratio" else t.figure)(others) if others else "",
        others_width=round(100 * mean(float(end.position or 0) for end in others.ends), 1) if others else 0,
        failures=Link(t("model.failures", n=failures), href) if failures else None,
    )


def _section(page: Page, history: History, latest: list[Entry], places: Places) -> HistorySection:
    page = page.stating(history.version.standing.open)
    t, version, results = page.t, history.version, [entry.key for entry in _newest_first(history.counting)]
    has_plot = len({entry.run for entry in charted(history)}) > 1
    plot = history_view(page, chart_title(history, t), charted(history), chart_url(history)) if has_plot else None
    set_aside = [(run, name) for run, name in reversed(history.results) if run.superseded_by or not run.facts]
    listed = [] if plot else results
    return HistorySection(
        anchor=_anchor(history),
        kit=Link(version.title(t.code), page.link(addresses.page(version.subject.kit), version.languages)),
        version=Link(t("kit.version", version=str(version.number)), page.to(version)),
        tags=status_tags(version, t),
        weaknesses=[_weaknesses(page, entry, places.get(entry.key), is_named=len(latest) > 1) for entry in latest],
        plot=plot,
        results=[quoted_result(page, *result) for result in listed[:MOST_ROWS]],
        retests=retests_view(page, history.steps, MOST_IN_BRIEF),
        set_aside=[quoted_result(page, *result) for result in set_aside[:MOST_ROWS]],
        more=more_text(len(results) + len(set_aside), len(results[:MOST_ROWS]) + len(set_aside[:MOST_ROWS]), t),
    )
