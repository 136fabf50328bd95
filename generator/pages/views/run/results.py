"""The top of a run's page: its results, how a pair of models compares, and what the results do not show."""

from msgspec import Struct

from generator.figures.caveats import combined
from generator.figures.figure import ACCEPTANCE, Figure
from generator.figures.records import Summary
from generator.figures.table import awaits_grades
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.pages.views.cases.links import to_cases_won
from generator.pages.views.common import Link, foreign_language
from generator.pages.views.notices import status_tags
from generator.pages.views.overview.run_list import ListedRun, run_list, superseding_link
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import gap_text
from generator.pages.views.run.cards import Cards, cards_view
from generator.pages.views.run.fields import unjudged_text
from generator.pages.views.tables import Value, figure_value


class Wins(Struct):
    name: str
    cases: Value
    href: str  # to those cases; empty if there are none


class Lead(Struct):
    name: str
    rival: str
    points: Value


class Pair(Struct):
    gap: str  # the gap in the headline figure, unless that is acceptance
    leads: list[Lead]  # the one that is ahead first; the other is shown only when a link leads to it
    wins: list[Wins]
    notes: list[str]  # the caveats, which all these figures share
    interval: str


def pair_view(page: Page, run: Run, facts: RunFacts) -> Pair | None:
    if len(facts.summaries) != 2 or any(map(awaits_grades, facts.summaries)):
        return None
    t, (first, second) = page.t, facts.summaries
    if not run.version.can_fail:
        return Pair(_headline_gap(run, facts, t), [], [], [], "")
    sides = [_figures(run, first, second), _figures(run, second, first)]
    sides.sort(key=lambda side: -(side[0].value or 0))
    return Pair(
        gap=_headline_gap(run, facts, t),
        leads=[
            Lead(run.name_of(lead.configuration), run.name_of(lead.rival), figure_value(lead, t)) for lead, _ in sides
        ],
        wins=[_wins(page, run, wins) for _, wins in sides],
        notes=figure_text.caveat_notes(sides[0][0].caveats, t),
        interval=_interval(run, facts, t),
    )


def _headline_gap(run: Run, facts: RunFacts, t: Language) -> str:
    figures = [run.headline(summary.id) for summary in facts.summaries]
    if any(figure.name == ACCEPTANCE or figure.position is None for figure in figures):
        return ""
    lower, higher = sorted(figures, key=lambda figure: figure.position or 0)
    measure, gap = figure_text.figure_label(higher.measure, t), gap_text(higher, lower, t)
    if not gap:
        return t("results.level", measure=measure)
    name, rival = run.name_of(higher.configuration), run.name_of(lower.configuration)
    return t("results.above", measure=measure, name=name, gap=gap, rival=rival)


def _figures(run: Run, ours: Summary, theirs: Summary) -> tuple[Figure, Figure]:
    lead, wins = run.between(ours, theirs).values()
    return lead, wins


def _wins(page: Page, run: Run, figure: Figure) -> Wins:
    href = to_cases_won(page, run, figure.configuration, figure.rival) if figure.value else ""
    return Wins(run.name_of(figure.configuration), figure_value(figure, page.t), href)


def _interval(run: Run, facts: RunFacts, t: Language) -> str:
    if not facts.difference:
        return ""
    first, second = (run.name_of(summary.id) for summary in facts.summaries)
    low, high = t.numbers.bounds(facts.difference.interval)
    mean = t.numbers.number(facts.difference.mean * 100, 1)
    return t("run.difference", first=first, second=second, mean=mean, low=low, high=high)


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
    return [t(key, name=headline.subject) for name in names if (key := f"results.term.{name}") in t.strings]


def _caveat(page: Page, run: Run, facts: RunFacts) -> Caveat:
    t = page.t
    limits = run.version.prose_in(t.code).limits
    if facts.intervals_withheld:
        sampling = t(f"run.withheld.{facts.intervals_withheld}")
    else:
        sampling = t("run.sampled", population=facts.kit.settings.population)
    return Caveat(limits.summary, foreign_language(page, limits), sampling, unjudged_text(facts.kit, t))
