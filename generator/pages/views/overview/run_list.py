"""A list of runs, each with its first few scores, and the page that lists them all."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.library import Library, Run
from generator.library.ranking import rank_run
from generator.pages.views.common import MOST_ROWS, Link, PageView, more_link, more_text
from generator.pages.views.navigation import MOST_WITHOUT_SEARCH
from generator.pages.views.notices import run_tags
from generator.pages.views.overview.scores import Score, score_view, take_shared_notes
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import measure_text

MOST_LISTED = 500  # runs, kits or guides, on a page that has other things too

MOST_SCORES = 6  # of one run
_MOST_NAMED = 3


class ListedRun(Struct):
    link: Link
    tags: list[str]
    details: str
    measure: str  # the headline's name; empty if the scores already include it
    ranked: list[Score]  # the best first, unless the run ranks nowhere
    apart: list[Score]
    shared: str  # the caveats that all the scores share
    more: str


class RunsPage(PageView):
    runs: list[ListedRun]
    has_search: bool


def newest_first(library: Library) -> list[Run]:
    """All the runs, newest first, with demos last."""
    return sorted(library.runs.values(), key=lambda run: (not run.is_demo, run.order), reverse=True)


def runs_page(page: Page, runs: Sequence[Run]) -> RunsPage:
    return RunsPage(
        title=page.t("runs.title"),
        description=page.t("runs.lede"),
        runs=run_list(page, runs, with_kit=True),
        has_search=len(runs) > MOST_WITHOUT_SEARCH,
    )


def run_list(page: Page, runs: Iterable[Run], *, with_kit: bool = False, with_scores: bool = True) -> list[ListedRun]:
    """A list of runs. `with_kit` adds each kit's title. Only the first `MOST_ROWS` runs show their scores."""
    scored = MOST_ROWS if with_scores else 0
    return [_listed(page, run, with_kit, MOST_SCORES if place < scored else 0) for place, run in enumerate(runs)]


def to_later_runs(page: Page, count: int) -> Link | None:
    """The link to the list of all runs, if a page has `count` runs and cannot list them all."""
    return more_link(count, MOST_LISTED, page.link(addresses.RUNS), page.t)


def superseding_link(page: Page, run: Run) -> Link | None:
    if not (copy := run.superseded_by):
        return None
    return Link(f"{copy.version.version} · {copy.run_id}", page.to(copy))


def models_named(run: Run, t: Language) -> list[str]:
    """A list of one phrase that names or counts a run's models. It is empty if the run names none."""
    names = list(dict.fromkeys(map(run.model_as_served, run.identities)))
    if len(names) > _MOST_NAMED:
        return [t("model.count", n=len(names))]
    return [t.listed(names)] if names else []


def _listed(page: Page, run: Run, with_kit: bool, most: int) -> ListedRun:
    t = page.t
    details = [run.version.version, run.run_id] if with_kit else [run.version.version]
    details += models_named(run, t) if not most else []
    details.append(t(f"mode.{run.mode}.name"))
    details += filter(None, [run_text.date_of(run, t)])
    details += [] if run.facts else [t("closed.not_recomputed")]
    ranked, apart = _in_order(run)
    ranked = ranked[:most]
    apart = apart[: most - len(ranked)]
    scores = [score_view(page, run, name, with_status=False) for name in ranked + apart]
    return ListedRun(
        link=Link(run.version.title(t.code) if with_kit else run.run_id, page.to(run)),
        tags=run_tags(run, t, page.stated),
        details=joined(" · ", details),
        measure=next((measure_text(figure, t) for figure in run_text.headline_figures(run) if figure.of is None), ""),
        ranked=scores[: len(ranked)],
        apart=scores[len(ranked) :],
        shared=take_shared_notes(scores, t),
        more=more_text(len(run.configurations), len(ranked) + len(apart), t) if most else "",
    )


def _in_order(run: Run) -> tuple[list[str], list[str]]:
    """The IDs of a run's ranked configurations, and of those listed apart. An unranked run keeps its own order."""
    ranking = rank_run(run)
    if not ranking.entries:
        return [counts.id for counts in run.configurations], []
    return [entry.summary.id for entry in ranking.ranked], [entry.summary.id for entry in ranking.apart]
