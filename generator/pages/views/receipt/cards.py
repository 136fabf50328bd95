"""Each configuration's result: the figure that leads, how its attempts ended, and the figures that explain it."""

from collections.abc import Iterator

from msgspec import Struct

from generator.figures.records import Summary
from generator.figures.table import ACCEPTANCE, PARTIAL_CREDIT
from generator.language import figure_text
from generator.language.language import Language
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.library.ranking import FEWEST_TO_LEAD
from generator.pages.views.case_links import CaseFilter, to_filtered
from generator.pages.views.common import Link
from generator.pages.views.figures import anchor_of, configuration_names, figure_row, figure_with_percent
from generator.pages.views.outcomes import Bar, OutcomeCount, bar_view, outcome_counts
from generator.pages.views.page import Page
from generator.pages.views.tables import ConfigurationName, Table, Value

_ROUTINE = ("schema-pass", "failed-transports", "missing-cells")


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
    is_in_ranking: bool = False  # which then has its headline


class Cards(Struct):
    cards: list[Card]
    details: Table | None = None  # where there are too many cards to stand side by side, and each is a row
    routine: Table | None = None  # with `details`: the figures that the rows imply, so they start folded
    has_bars: bool = True


def cards_view(page: Page, run: Run, facts: RunFacts) -> Cards:
    t, names = page.t, configuration_names(run)
    rows = [figure_row(run, name, t, _label(name, facts, t)) for name in _detailed(run, facts)]
    cards = [_card(page, run, facts, summary, name) for summary, name in zip(facts.summaries, names, strict=True)]
    if not _has_retries(facts):
        is_leading = run.headline(names[0].id).name == ACCEPTANCE
        for name, value in zip(names, [card.headline for card in cards] if is_leading else rows[0].values, strict=True):
            value.second_anchor = anchor_of(run, name.id, "first-attempt-acceptance")
    if len(cards) >= FEWEST_TO_LEAD:
        details, routine = rows[: -len(_ROUTINE)], rows[-len(_ROUTINE) :]
        return Cards(cards, Table(t("cost.figure"), names, details), Table(t("cost.figure"), names, routine))
    for index, card in enumerate(cards):
        card.details = [Detail(row.label, row.values[index].beside(card.headline.notes)) for row in rows]
    return Cards(cards)


def results_table(page: Page, run: Run, facts: RunFacts) -> Table:
    """The main figures, for a page that is not the run's own: it has no anchors."""
    leading = run.headline(facts.summaries[0].id).name
    names = [leading, *(name for name in _detailed(run, facts) if name not in ("failed-transports", "missing-cells"))]
    rows = [figure_row(run, name, page.t, _label(name, facts, page.t)) for name in names]
    for value in (value for row in rows for value in row.values):
        value.anchor = ""
    return Table(page.t("cost.figure"), configuration_names(run), rows)


def _detailed(run: Run, facts: RunFacts) -> list[str]:
    """The names of the figures that follow the one that leads."""
    names = [ACCEPTANCE] + ["first-attempt-acceptance"] * _has_retries(facts)
    names += [name for name in PARTIAL_CREDIT if any(name in figures for figures in run.figures.values())]
    return [*(name for name in names if name != run.headline(facts.summaries[0].id).name), *_ROUTINE]


def _has_retries(facts: RunFacts) -> bool:
    """Without any, the acceptance at the first attempt needs no line of its own."""
    return any(summary.retries for summary in facts.summaries)


def _label(name: str, facts: RunFacts, t: Language) -> str:
    """Plainer than the figure's own, where that needs a term that the page has not explained yet."""
    if name == "schema-pass" and facts.kit.is_all_graded:
        return t("results.any_format")
    return t(f"results.label.{name}") if f"results.label.{name}" in t.strings else figure_text.figure_label(name, t)


def _card(page: Page, run: Run, facts: RunFacts, summary: Summary, name: ConfigurationName) -> Card:
    t, figure = page.t, run.headline(summary.id)
    is_beside_another = figure.name != ACCEPTANCE and len(facts.summaries) < FEWEST_TO_LEAD  # the bar is of acceptance
    attempts = t("run.attempts_beside" if is_beside_another else "run.attempts", n=summary.attempts)
    measure = t("run.cells_accepted") if figure.name == ACCEPTANCE else figure_text.figure_label(figure.name, t)
    return Card(
        name=name,
        headline=figure_with_percent(figure, t),
        measure="" if figure.awaits_grades else measure,
        interval=t.interval(figure.interval) if figure.interval else "",
        bar=bar_view(summary, facts.kit.rules, t),
        attempts=Value(attempts, anchor=anchor_of(run, summary.id, "attempts")),
        outcomes=outcome_counts(summary, facts.kit.rules, t),
        remarks=list(_remarks(page, run, summary)),
        details=[],
    )


def _remarks(page: Page, run: Run, summary: Summary) -> Iterator[Remark]:
    t = page.t
    if summary.interval and run.headline(summary.id).name != ACCEPTANCE:
        yield Remark(t("results.acceptance_interval", interval=t.interval(summary.interval)))
    if summary.unwrapping and summary.unwrapping.bare.of:
        yield Remark(t("results.bare", count=summary.unwrapping.bare.count, n=summary.unwrapping.bare.of))
    if summary.matches_differ:
        yield Remark(t("results.matches_differ", n=summary.matches_differ))
    if source := summary.source:
        counts = t("results.source", theirs=source.accepted, ours=summary.task_acceptance.count)
        if not source.differing:
            yield Remark(counts + " " + t("results.source_agrees"))
            return
        href = to_filtered(page, run, CaseFilter(show="source", model=summary.id))
        yield Remark(counts, Link(t("results.source_differs", n=source.differing), href))
