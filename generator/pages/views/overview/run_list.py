"""Lists of runs, and the headline scores that these and other pages show for the results of many runs."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Library, Run
from generator.library.ranking import Entry, entries_of, rank_run
from generator.pages.views.common import MOST_ROWS, MOST_WITHOUT_SEARCH, Link, PageView, dotted, more_link, more_text
from generator.pages.views.notices import run_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import Track, among_namesakes, measure_text, own_settings, percent, track_of
from generator.pages.views.tables import Value, score_value

MOST_LISTED = 500  # runs, kits or guides, on a page that has other things too

MOST_SCORES = 6  # of one run
_MOST_NAMED = 3


class QuotedResult(Struct):
    link: Link
    text: str


class ScoreChange(Struct):
    """A model's score in an earlier run and in a later one, for a score other than the one by which the kit ranks."""

    label: str
    before: Value
    after: Value
    is_worse: bool


def score_changes(before: Entry, after: Entry, t: Language) -> list[ScoreChange]:
    changes = []
    for old, new in zip(before.other_scores, after.other_scores, strict=True):
        was, now = score_value(old, t), score_value(new, t)
        is_worse = was.text != now.text and new.merit is not None and new.merit < (old.merit or 0)
        changes.append(ScoreChange(figure_text.figure_label(new.measure, t), was, now, is_worse))
    return changes


class Score(Struct):
    name: Link  # links to the model's page, if a model is recorded
    detail: str  # tells this result from another of the same name
    href: str  # of the figure on its receipt
    track: Track
    value: str  # 96.7%, or 0.692
    count: str  # 29 of 30 accepted, for a figure that is a ratio
    notes: list[str]
    is_contender: bool = False
    before: QuotedResult | None = None  # the earlier result, if this one is a re-test
    changes: Sequence[ScoreChange] = ()  # since that result


def score_view(page: Page, run: Run, configuration: str, detail: str = "", *, with_status: bool = True) -> Score:
    t, figure, model = page.t, run.headline(configuration), run.model_of(configuration)
    notes = run_text.evidence_notes(run, figure, t) + (run_tags(run, t, page.stated) if with_status else [])
    entry = next((entry for entry in entries_of(run) if entry.summary.id == configuration), None)
    is_ratio = figure.of is not None and figure.share is not None
    return Score(
        name=Link(run.name_of(configuration), page.link(addresses.model_page(model.id)) if model else ""),
        detail=detail,
        href=page.to_figure(run, figure),
        track=track_of(entry) if entry else Track(percent(figure.position or 0)),
        value=t.percentage(figure) if is_ratio else t.figure(figure),
        count=figure_text.stated(figure, t) if is_ratio else "",
        notes=notes,
    )


def score_views(page: Page, entries: Sequence[Entry]) -> list[Score]:
    """Return a view of each result's main figure.

    If a model has several results, add a detail that tells them apart.
    """
    details = among_namesakes(entries, _distinguishing_details, page.t)
    return [score_view(page, one.run, one.summary.id, detail) for one, detail in zip(entries, details, strict=True)]


def take_shared_notes(scores: Sequence[Score], t: Language) -> str:
    """Remove from `scores` the notes that they all have, and return one sentence that states those notes."""
    if len(scores) < 2:
        return ""
    shared = [note for note in scores[0].notes if all(note in score.notes for score in scores)]
    for score in scores:
        score.notes = [note for note in score.notes if note not in shared]
    return t("home.shared", notes=t.in_turn(shared)) if shared else ""


def quoted_result(page: Page, run: Run, configuration: str) -> QuotedResult:
    """A result on one line, with its run and its date."""
    t, figure = page.t, run.headline(configuration)
    notes = run_text.evidence_notes(run, figure, t) + run_tags(run, t, page.stated)
    notes += [] if run.facts else [t("closed.not_recomputed")]
    name = run.name_of(configuration)
    words = [run.run_id, run_text.date_of(run, t), "" if name == run.model_name(configuration) else name]
    link = Link(dotted(*words), page.to_figure(run, figure))
    return QuotedResult(link, figure_text.with_notes(figure_text.stated(figure, t), notes, t))


def differing_settings(entries: Sequence[Entry], t: Language) -> list[str]:
    """The settings in which one model's results differ. Results of one run get none, as their names differ."""
    return own_settings(entries, t) if len({entry.run for entry in entries}) > 1 else [""] * len(entries)


def _distinguishing_details(entries: Sequence[Entry], t: Language) -> list[str]:
    """A text that tells each of one model's results from the others: the settings that differ, or else the run's ID."""
    texts = differing_settings(entries, t)
    if len({entry.run for entry in entries}) == 1 or len(set(texts)) == len(texts):
        return texts
    return [dotted(text, entry.run.run_id) for text, entry in zip(texts, entries, strict=True)]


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
    """Return a one-item list that names a run's models, or counts them if many. It is empty if none is known."""
    names = list(dict.fromkeys(map(run.model_as_served, run.identities)))
    if len(names) > _MOST_NAMED:
        return [t("model.count", n=len(names))]
    return [t.listed(names)] if names else []


def _listed(page: Page, run: Run, with_kit: bool, most: int) -> ListedRun:
    t = page.t
    details = [run.version.version, run.run_id] if with_kit else [run.version.version]
    details += models_named(run, t) if not most else []
    details.append(t(f"mode.{run.mode}.name"))
    details.append(run_text.date_of(run, t))
    details += [] if run.facts else [t("closed.not_recomputed")]
    ranked, apart = _in_order(run)
    ranked = ranked[:most]
    apart = apart[: most - len(ranked)]
    scores = [score_view(page, run, name, with_status=False) for name in ranked + apart]
    return ListedRun(
        link=Link(run.version.title(t.code) if with_kit else run.run_id, page.to(run)),
        tags=run_tags(run, t, page.stated),
        details=dotted(*details),
        measure=next((measure_text(figure, t) for figure in run_text.headline_figures(run) if figure.of is None), ""),
        ranked=scores[: len(ranked)],
        apart=scores[len(ranked) :],
        shared=take_shared_notes(scores, t),
        more=more_text(len(run.configurations), len(ranked) + len(apart), t) if most else "",
    )


def _in_order(run: Run) -> tuple[list[str], list[str]]:
    """Return the IDs of a run's ranked models, best first, and the IDs of those with too few verdicts to be ranked.

    If the run has no ranking, the first list has all the IDs in the run's own order.
    """
    ranking = rank_run(run)
    if not ranking.entries:
        return [counts.id for counts in run.configurations], []
    return [entry.summary.id for entry in ranking.ranked], [entry.summary.id for entry in ranking.apart]
