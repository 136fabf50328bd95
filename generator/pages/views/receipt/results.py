"""What leads a run's page: its results, what their words mean, and what they do not show."""

from msgspec import Struct

from generator.figures.caveats import combined
from generator.language.language import Language
from generator.library import run_text
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.pages.views.common import Link, foreign_language
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.receipt.cards import Cards, cards_view
from generator.pages.views.receipt.fields import unjudged_text
from generator.pages.views.receipt.pair import Pair, pair_view
from generator.pages.views.run_list import ListedRun, run_list, superseding_link


class Caveat(Struct):
    limits: str  # the first paragraph of the kit's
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
