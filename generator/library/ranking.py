"""Ranks models on one kit version, and by their mean over several kits."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import mean
from typing import NamedTuple, TypeVar

from msgspec import structs

from generator.figures.cells import Cells
from generator.figures.comparisons import Standings
from generator.figures.figure import Figure, Measure, as_decimal
from generator.figures.records import Summary
from generator.figures.results import Result
from generator.library import addresses
from generator.library.library import Library, Run, Version
from generator.project.models import Model
from generator.project.subjects import Subject

FEWEST_TO_LEAD = 3  # configurations for a ranking to lead a run's page; fewer read better as cards

_Item = TypeVar("_Item")


class Entry(NamedTuple):
    """One row of a ranking: one model's result in one run."""

    run: Run
    summary: Summary
    result: Result  # in the kit's headline measure
    rank: int | None = None  # None for one that is listed apart, or has no rival
    is_tied: bool = False
    is_outdated: bool = False  # its model has a later result under another version of the kit

    @property
    def key(self) -> tuple[Run, str]:
        return self.run, self.summary.id

    @property
    def figure(self) -> Figure:
        return self.result.figure

    @property
    def other_scores(self) -> list[Figure]:
        """The model's mean score on each graded field, except the one that it is ranked by.

        A kit's only score is left out unless the model's result card shows it, since it would repeat other figures.
        """
        scores = [one for one in self.run.figures[self.summary.id].values() if one.measure.key == "score-of"]
        is_shown = len(scores) > 1 or any(one.measure.place == "card" for one in scores)
        return [one for one in scores if is_shown and one.name != self.figure.name]

    @property
    def position(self) -> Fraction:
        """The figure's place on an axis, from 0 to 1."""
        return self.figure.position or Fraction()

    @property
    def cells(self) -> list[Cells]:
        return self.run.facts.cells[self.summary.id] if self.run.facts else []

    @property
    def is_complete(self) -> bool:
        """Whether enough answers have a verdict for the result to be ranked."""
        return self.result.is_ranked


class Ranking(NamedTuple):
    """Models' results on one kit version, best first, from one run or from several."""

    version: Version
    standings: Standings
    ranked: list[Entry]  # the best first
    apart: list[Entry]  # those with too many open answers, the best figure first
    run: Run | None = None  # None for a ranking across runs
    earlier: Sequence[Entry] = ()  # results whose models were run again later, the newest first
    elsewhere: Sequence[Entry] = ()  # the latest results that are under other versions of the kit

    @property
    def entries(self) -> list[Entry]:
        return self.ranked + self.apart

    @property
    def contenders(self) -> list[Result]:
        """The results that pages flag as possibly the best. Empty if the first has clearly beaten all the others."""
        return self.standings.contenders if len(self.standings.contenders) > 1 else []

    def entry_of(self, result: Result) -> Entry:
        return next(entry for entry in self.entries if entry.result is result)

    @property
    def priced(self) -> list[Entry]:
        """The ranked entries that have a cost."""
        return [entry for entry in self.ranked if entry.summary.cost_basis.per_accepted]

    @property
    def has_classes(self) -> bool:
        return any(len(entry.summary.classes) > 1 for entry in self.entries[:1])

    @property
    def runs(self) -> list[Run]:
        return list(dict.fromkeys(entry.run for entry in (*self.entries, *self.earlier)))

    @property
    def source(self) -> Run | Version:
        """The run that all the entries come from, or the kit version if they come from several."""
        runs = self.runs
        return runs[0] if len(runs) == 1 else self.version


def rank_run(run: Run) -> Ranking:
    """Rank a run's models. The ranking is empty for a demo, and for a withdrawn or removed run."""
    return rank_entries(run.version, entries_of(run))._replace(run=run)


def rank_version(version: Version) -> Ranking:
    """Rank the results of all a kit version's runs, except those whose outputs were scored again."""
    runs = [run for run in reversed(version.runs) if not run.superseded_by]
    return rank_entries(version, [entry for run in runs for entry in entries_of(run)])


def entries_of(run: Run) -> list[Entry]:
    if run.is_demo or not run.facts:
        return []
    return [Entry(run, summary, run.facts.results[summary.id]) for summary in run.facts.summaries]


def chart_names(ranking: Ranking) -> list[str]:
    """The names of a ranking's charts that have something to show."""
    has_costs = ranking.run and ranking.priced
    return [name for name in addresses.CHARTS if name != "cost" or has_costs] if ranking.entries else []


def offered_charts(ranking: Ranking) -> list[str]:
    """Return the names of the charts that a page offers for a ranking.

    The chart by class of cases is left out if the kit has only one class, since it would repeat the ranking.
    """
    return [name for name in chart_names(ranking) if name != "classes" or ranking.has_classes]


def run_sections(run: Run) -> list[str]:
    """The anchors of the optional sections that a run's page has."""
    ranking = rank_run(run)
    if len(ranking.entries) < FEWEST_TO_LEAD:
        return ["ranking"] * (len(ranking.entries) > 1) + ["outcomes"] * (len(run.configurations) >= FEWEST_TO_LEAD)
    has = {"by-class": ranking.has_classes, "head-to-head": True, "against-cost": ranking.priced[1:]}
    return ["ranking", *filter(has.get, has), "outcomes"]


def as_listed(run: Run) -> Run:
    """Return the run with its models sorted by rank, if it has enough of them for its page to open with a ranking."""
    facts, ranking = run.facts, rank_run(run)
    if not facts or len(ranking.entries) < FEWEST_TO_LEAD:
        return run
    listed = {summary.id: place for place, summary in enumerate(facts.summaries)}
    places = [listed[entry.summary.id] for entry in ranking.entries]

    def ordered(items: Sequence[_Item]) -> list[_Item]:
        return [items[place] for place in places]

    facts = structs.replace(
        facts,
        summaries=ordered(facts.summaries),
        figures={summary.id: facts.figures[summary.id] for summary in ordered(facts.summaries)},
        matrix=[structs.replace(row, endings=ordered(row.endings)) for row in facts.matrix],
        confusions=[structs.replace(found, counts=ordered(found.counts)) for found in facts.confusions],
    )
    return structs.replace(run, configurations=facts.summaries, facts=facts)


def rank_entries(version: Version, entries: list[Entry]) -> Ranking:
    by_result = {entry.result: entry._replace(rank=None, is_tied=False) for entry in entries}
    standings = Standings(by_result)
    places = standings.places if len(standings.ranked) > 1 else {}
    holders = Counter(places.values())
    ranked = [by_result[result] for result in standings.ranked]
    for index, place in enumerate(places.values()):
        ranked[index] = ranked[index]._replace(rank=place, is_tied=holders[place] > 1)
    return Ranking(version, standings, ranked, [by_result[result] for result in standings.apart])


class Mean(NamedTuple):
    """One row of the overall ranking: a model's mean result over several kits."""

    model: Model
    entries: list[list[Entry]]  # by kit: its ranked results, of which there are several if its settings varied
    low: Fraction  # from 0 to 1, and higher is better
    high: Fraction  # above `low` if undecided answers make a headline a range
    place: int = 0

    @property
    def merit(self) -> Fraction:
        return (self.low + self.high) / 2

    @property
    def figure(self) -> Figure:
        high = as_decimal(self.high) if self.high > self.low else None
        return Figure("", Measure("overall", "share", "own"), as_decimal(self.low), high=high)


class Overall(NamedTuple):
    versions: list[Version]
    rows: list[Mean]  # the best first
    left_out: int  # models that are ranked on only some of the kits


def overall_of(library: Library, latest: Mapping[Subject, Ranking]) -> Overall | None:
    """The models' means over the kits that site.yaml names or, if it names none, over all that have results."""
    stated = library.overall_kits
    kits = list(latest) if stated is None else [Subject.parse(name) for name in dict.fromkeys(stated)]
    if not kits or not all(kit in latest for kit in kits):
        return None
    by_model: dict[Model, list[list[Entry]]] = {}
    for index, kit in enumerate(kits):
        for entry in latest[kit].ranked:
            if model := entry.run.model_of(entry.summary.id):
                by_model.setdefault(model, [[] for _ in kits])[index].append(entry)
    rows = [
        Mean(model, entries, _mean(entries, min), _mean(entries, max))
        for model, entries in by_model.items()
        if all(entries)
    ]
    if not rows or (stated is None and min(len(rows), len(kits)) < 2):
        return None
    rows.sort(key=lambda row: -row.merit)
    places: dict[Fraction, int] = {}
    rows = [row._replace(place=places.setdefault(row.merit, place)) for place, row in enumerate(rows, 1)]
    return Overall([latest[kit].version for kit in kits], rows, len(by_model) - len(rows))


def _mean(entries: list[list[Entry]], end: Callable[[list[Fraction]], Fraction]) -> Fraction:
    """A model's mean over kits. Several results on one kit are averaged, since the best would reward trying often."""
    return mean(mean(end(entry.figure.merits) for entry in on_kit) for on_kit in entries)
