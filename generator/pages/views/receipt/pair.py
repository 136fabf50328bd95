"""How the two configurations of a run compare, in a sentence and in figures that can be cited."""

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE, Figure
from generator.figures.records import Summary
from generator.figures.table import awaits_grades
from generator.language import figure_text
from generator.language.language import Language
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.case_links import to_cases_won
from generator.pages.views.figures import figure_value
from generator.pages.views.page import Page
from generator.pages.views.ranking.results import gap_text
from generator.pages.views.tables import Value


class Wins(Struct):
    name: str
    cases: Value
    href: str  # to those cases; empty if there are none


class Lead(Struct):
    name: str
    rival: str
    points: Value


class Pair(Struct):
    gap: str  # between the figures that lead the page, if those are not of acceptance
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
