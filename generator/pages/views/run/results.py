"""The top of a run's page: each model's card of figures, how a pair compares, and what the results do not show."""

from collections.abc import Iterator

from msgspec import Struct

from generator.articles.wording import claim
from generator.figures.caveats import combined
from generator.figures.comparisons import agree, compare
from generator.figures.figure import ACCEPTANCE, Figure, Measure, Place, as_decimal
from generator.figures.records import Summary
from generator.figures.results import Result
from generator.figures.table import awaits_grades
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import FEWEST_TO_LEAD, rank_run
from generator.pages.views.cases.links import CaseFilter, to_cases_won, to_filtered
from generator.pages.views.common import Fact, Link, foreign_language
from generator.pages.views.notices import status_tags
from generator.pages.views.outcomes import Bar, OutcomeCount, bar_view, outcome_counts, pass_marks
from generator.pages.views.overview.run_list import ListedRun, run_list, superseding_link
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import claim_text
from generator.pages.views.run.fields import unjudged_text
from generator.pages.views.tables import (
    ConfigurationName,
    Table,
    Value,
    anchor_of,
    configuration_names,
    figure_row,
    figure_value,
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
    """Return a table of a run's main figures for use on another page.

    It has no HTML anchors: the run's page has those.
    """
    rates = [measure for measure in _on_cards(run, facts) if measure.unit != "count"]
    table = _table(run, facts, [facts.kit.headline, *rates], page.t)
    for value in (value for row in table.rows for value in row.values):
        value.anchor = ""
    return table


def _on_cards(run: Run, facts: RunFacts) -> list[Measure]:
    """Return the measures shown in each model's summary card besides the main one, with plain counts last."""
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
        yield Remark(t("results.acceptance_interval", interval=t.interval(run.figures[summary.id][ACCEPTANCE])))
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


class Wins(Struct):
    name: str
    cases: Value
    href: str  # to those cases; empty if there are none


class Lead(Struct):
    name: str
    rival: str
    points: Value
    interval: str


class Pair(Struct):
    conclusion: str
    measure: str
    lead_range: str  # the least and the most that the first lead can be; empty unless answers are open
    leads: list[Lead]  # the one that is ahead first; the other is shown only when a link leads to it
    wins: list[Wins]
    notes: list[str]  # the caveats, which all these figures share
    older: list[Fact]  # by anchor: the figures of an older kit that were counted otherwise, shown when linked to


def pair_view(page: Page, run: Run, facts: RunFacts) -> Pair | None:
    if len(facts.summaries) != 2 or any(map(awaits_grades, facts.summaries)):
        return None
    t, orders = page.t, [facts.summaries, facts.summaries[::-1]]
    citable = {figure.anchor: figure for order in orders for figure in run.between(*order).values()}
    sides = [compare(facts.results[first.id], facts.results[second.id]).lead for first, second in orders]
    sides.sort(key=lambda side: -(side.points.value or 0))
    is_headline = run.lead_measure == facts.kit.headline
    same = {one.anchor for side in sides for one in side if is_headline and agree(one, citable[one.anchor])}

    def value(figure: Figure) -> Value:
        return figure_value(citable[figure.anchor], t) if figure.anchor in same else Value(t.figure(figure))

    def wins(figure: Figure) -> Wins:
        href = to_cases_won(page, run, figure.configuration, figure.rival) if figure.value else ""
        return Wins(run.name_of(figure.configuration), value(figure), href)

    lead = sides[0].points
    ahead, behind = facts.results[lead.configuration], facts.results[lead.rival]
    return Pair(
        conclusion="" if facts.intervals_withheld else claim_text(rank_run(run), t),
        measure=figure_text.figure_label(facts.kit.headline, t),
        lead_range=_lead_range(lead, ahead, behind, t),
        leads=[
            Lead(run.name_of(one.configuration), run.name_of(one.rival), value(one), t.interval(one))
            for one, _ in sides
        ],
        wins=[wins(side.wins) for side in sides],
        notes=figure_text.caveat_notes((citable[lead.anchor] if lead.anchor in same else lead).caveats, t),
        older=[
            Fact(anchor, t("results.older", claim=run_text.quoted(run, figure, t, claim(run, figure, t))))
            for anchor, figure in citable.items()
            if anchor not in same
        ],
    )


def _lead_range(lead: Figure, ahead: Result, behind: Result, t: Language) -> str:
    if not (ahead.open or behind.open) or ahead.measure.pooling != "mean":
        return ""
    scale = 100 if lead.unit == "points" else lead.measure.span
    low, high = (as_decimal(scale * (ahead.bounds[end] - behind.bounds[1 - end])) for end in (0, 1))
    return t("figure.from_to", low=t.figure(lead._replace(value=low)), high=t.figure(lead._replace(value=high)))


class Caveat(Struct):
    limits: str  # the first paragraph of the kit's limits
    language: str  # of `limits`; empty when it is the page's own
    sampling: str
    unjudged: str


class Results(Struct):
    mode: str
    mode_caveat: str
    tags: list[str]
    grid: str
    cards: Cards
    pair: Pair | None
    terms: list[str]  # each explains a word that the figures use
    caveat: Caveat
    rescored_from: list[ListedRun]
    rescored_as: list[ListedRun]
    superseded_by: Link | None


def results_view(page: Page, library: Library, run: Run, facts: RunFacts) -> Results:
    t = page.t
    return Results(
        mode=t(f"mode.{run.mode}.name"),
        mode_caveat=run_text.mode_caveat(run, t),
        tags=status_tags(run, t),
        grid=_grid(run, facts, t),
        cards=cards_view(page, run, facts),
        pair=pair_view(page, run, facts),
        terms=_terms(run, facts, t),
        caveat=_caveat(page, run, facts),
        rescored_from=run_list(page, [library.runs[run.origin]] if run.origin in library.runs else []),
        rescored_as=run_list(page, library.rescored.get(run.subject, [])),
        superseded_by=superseding_link(page, run),
    )


def _grid(run: Run, facts: RunFacts, t: Language) -> str:
    summary, cases = facts.summaries[0], t("case.count", n=run.version.case_count)
    planned = summary.task_acceptance.of + summary.missing_cells
    if planned != run.version.case_count * run.repetitions:
        return t("results.uneven_grid", cases=cases, n=planned)
    return t("run.grid", cases=cases, repetitions=t("run.repetitions", n=run.repetitions), n=planned)


def _terms(run: Run, facts: RunFacts, t: Language) -> list[str]:
    headline = facts.kit.headline
    names = [headline.key if f"results.term.{headline.key}" in t.strings else headline.kind]
    names += combined(summary.caveats for summary in facts.summaries).counts
    if run.version.can_fail and "failed_transports" in names:
        names.insert(names.index("failed_transports") + 1, "not_accepted")
    if any(summary.unwrapping for summary in facts.summaries):
        names.append("unwrapping")
    terms = [t(key, name=headline.subject) for name in names if (key := f"results.term.{name}") in t.strings]
    is_under_ranking = len(facts.summaries) >= FEWEST_TO_LEAD and headline.name == ACCEPTANCE
    return terms + ([] if is_under_ranking else pass_marks(facts.kit.settings, t))


def _caveat(page: Page, run: Run, facts: RunFacts) -> Caveat:
    t = page.t
    limits = run.version.prose_in(t.code).limits
    if facts.intervals_withheld:
        sampling = t(f"run.withheld.{facts.intervals_withheld}")
    else:
        population = facts.kit.settings.population
        sampling = t("run.sampled", population=population) if population else ""
    return Caveat(limits.summary, foreign_language(page, limits), sampling, unjudged_text(facts.kit, t))
