"""Each model's card of results: its headline figure, its outcomes, and the figures that explain them."""

from collections.abc import Iterator

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE, Measure, Place
from generator.figures.records import Summary
from generator.language import figure_text
from generator.language.language import Language
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.library.ranking import FEWEST_TO_LEAD
from generator.pages.views.cases.links import CaseFilter, to_filtered
from generator.pages.views.common import Link
from generator.pages.views.outcomes import Bar, OutcomeCount, bar_view, outcome_counts
from generator.pages.views.page import Page
from generator.pages.views.tables import (
    ConfigurationName,
    Table,
    Value,
    anchor_of,
    configuration_names,
    figure_row,
    figure_with_percent,
    has_values,
    measures_at,
)


class Detail(Struct):
    label: str
    value: Value


class Remark(Struct):
    text: str
    link: Link | None = None


class Card(Struct):
    name: ConfigurationName
    headline: Value
    measure: str  # what the headline is
    interval: str
    bar: Bar
    attempts: Value
    outcomes: list[OutcomeCount]
    remarks: list[Remark]  # on how its replies were read
    details: list[Detail]
    is_in_ranking: bool = False  # if so, the ranking shows the headline and the card does not


class Cards(Struct):
    cards: list[Card]
    more: Table  # the figures that start folded
    details: Table | None = None  # where there are too many cards to stand side by side, and each is a row


def cards_view(page: Page, run: Run, facts: RunFacts) -> Cards:
    t, names, shown = page.t, configuration_names(run), _on_cards(run, facts)
    cards = [_card(page, run, facts, summary, name) for summary, name in zip(facts.summaries, names, strict=True)]
    others = _besides_headline(run, facts, "card") + _besides_headline(run, facts, "more")
    more = _table(run, facts, [measure for measure in others if measure not in shown], t)
    details = _table(run, facts, shown, t)
    if len(cards) >= FEWEST_TO_LEAD:
        return Cards(cards, more, details)
    for index, card in enumerate(cards):
        card.details = [Detail(row.label, row.values[index].beside(card.headline.notes)) for row in details.rows]
    return Cards(cards, more)


def results_table(page: Page, run: Run, facts: RunFacts) -> Table:
    """The main figures, without their anchors, for a page that is not the run's own."""
    rates = [measure for measure in _on_cards(run, facts) if measure.unit != "count"]
    table = _table(run, facts, [facts.kit.headline, *rates], page.t)
    for value in (value for row in table.rows for value in row.values):
        value.anchor = ""
    return table


def _on_cards(run: Run, facts: RunFacts) -> list[Measure]:
    """The measures that a card shows besides its headline: the results, and then the counts that qualify them."""
    measures = [measure for measure in _besides_headline(run, facts, "card") if has_values(run, measure)]
    return sorted(measures, key=lambda measure: measure.unit == "count")


def _besides_headline(run: Run, facts: RunFacts, place: Place) -> list[Measure]:
    return [measure for measure in measures_at(run, place) if measure.name != facts.kit.headline.name]


def _table(run: Run, facts: RunFacts, measures: list[Measure], t: Language) -> Table:
    rows = [figure_row(run, measure, t, _label(measure, facts, t)) for measure in measures]
    return Table(t("cost.figure"), configuration_names(run), rows)


def _label(measure: Measure, facts: RunFacts, t: Language) -> str:
    """A figure's label, in plainer words where its usual one has a term that the page has not explained yet."""
    if measure.name == "schema-pass" and facts.kit.is_all_graded:
        return t("results.any_format")
    plainer = f"results.label.{measure.key}"
    return t(plainer, name=measure.subject) if plainer in t.strings else figure_text.figure_label(measure, t)


def _card(page: Page, run: Run, facts: RunFacts, summary: Summary, name: ConfigurationName) -> Card:
    t, figure = page.t, run.headline(summary.id)
    is_beside_another = figure.name != ACCEPTANCE and len(facts.summaries) < FEWEST_TO_LEAD  # the bar is of acceptance
    attempts = t("run.attempts_beside" if is_beside_another else "run.attempts", n=summary.attempts)
    measure = t("run.cells_accepted") if figure.name == ACCEPTANCE else figure_text.figure_label(figure.measure, t)
    return Card(
        name=name,
        headline=figure_with_percent(figure, t),
        measure="" if figure.awaits_grades else measure,
        interval=t.interval(figure),
        bar=bar_view(summary, facts.kit.settings, t),
        attempts=Value(attempts, anchor=anchor_of(run, summary.id, "attempts")),
        outcomes=outcome_counts(summary, facts.kit.settings, t),
        remarks=list(_remarks(page, run, summary)),
        details=[],
    )


def _remarks(page: Page, run: Run, summary: Summary) -> Iterator[Remark]:
    t = page.t
    if summary.interval and run.headline(summary.id).name != ACCEPTANCE:
        yield Remark(t("results.acceptance_interval", interval=t.interval(run.acceptance(summary.id))))
    if summary.unwrapping and summary.unwrapping.bare.of:
        yield Remark(t("results.bare", count=summary.unwrapping.bare.count, n=summary.unwrapping.bare.of))
    if summary.matches_differ:
        yield Remark(t("results.matches_differ", n=summary.matches_differ))
    if source := summary.source:
        counts = t("results.source", theirs=source.accepted, ours=summary.task_acceptance.count)
        if source.unjudged:
            counts += " " + t("results.source_unjudged", n=source.unjudged)
        if not source.differing:
            yield Remark(counts + " " + t("results.source_agrees"))
            return
        href = to_filtered(page, run, CaseFilter(show="source", model=summary.id))
        yield Remark(counts, Link(t("results.source_differs", n=source.differing), href))
