"""Which results may be set side by side, and in what order. Nothing here is in any language."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

from msgspec import structs

from generator.figures.cells import Cells, share
from generator.figures.figure import Figure
from generator.figures.pairs import HeadToHead, head_to_head, lead_of
from generator.figures.records import Summary
from generator.library import addresses
from generator.library.facts.order import is_complete
from generator.library.library import Run, Version

FEWEST_TO_LEAD = 3  # configurations; fewer read better as cards

_Item = TypeVar("_Item")


class Entry(NamedTuple):
    """One configuration of one run."""

    run: Run
    summary: Summary
    figure: Figure  # the kit's headline
    rank: int | None = None  # None for one that is listed apart, or is the only complete one
    is_tied: bool = False
    is_outdated: bool = False  # its model has a later result under another version of the kit

    @property
    def key(self) -> tuple[Run, str]:
        return self.run, self.summary.id

    @property
    def merit(self) -> Fraction:
        """From 0 to 1, where higher is better whatever the direction of the figure."""
        return self.figure.merit or Fraction()

    @property
    def position(self) -> Fraction:
        """The figure's place on an axis, from 0 to 1."""
        return self.figure.position or Fraction()

    @property
    def cells(self) -> list[Cells]:
        return self.run.facts.cells[self.summary.id] if self.run.facts else []

    @property
    def is_complete(self) -> bool:
        return is_complete(self.summary, self.figure)


class Ranking(NamedTuple):
    """Results under one answer key."""

    version: Version
    ranked: list[Entry]  # the best first
    apart: list[Entry]  # incomplete ones, the best figure first
    run: Run | None = None  # None for a ranking across runs
    earlier: Sequence[Entry] = ()  # not among its entries, for their models were run again; the newest first

    @property
    def entries(self) -> list[Entry]:
        return self.ranked + self.apart

    @property
    def priced(self) -> list[Entry]:
        """The ranked ones that have a cost."""
        return [entry for entry in self.ranked if entry.summary.cost_basis.per_accepted]

    @property
    def has_classes(self) -> bool:
        return self.version.can_fail and any(len(entry.summary.classes) > 1 for entry in self.entries[:1])

    @property
    def runs(self) -> list[Run]:
        return list(dict.fromkeys(entry.run for entry in (*self.entries, *self.earlier)))

    @property
    def source(self) -> Run | Version:
        """The run that all its entries are of, or else the kit version."""
        runs = self.runs
        return runs[0] if len(runs) == 1 else self.version


class Duel(NamedTuple):
    """One entry against another, by acceptance."""

    lead: Figure  # in points
    wins: Figure  # cases on which the first had the greater share of its cells accepted
    losses: int


def rank_run(run: Run) -> Ranking:
    """It is empty for a demo, and for a run that is withdrawn or removed."""
    return rank_entries(run.version, entries_of(run))._replace(run=run)


def rank_version(version: Version) -> Ranking:
    """All the runs of a kit version, but for those whose outputs were scored again."""
    runs = [run for run in reversed(version.runs) if not run.superseded_by]
    return rank_entries(version, [entry for run in runs for entry in entries_of(run)])


def entries_of(run: Run) -> list[Entry]:
    if run.is_demo or not run.facts:
        return []
    return [Entry(run, summary, run.headline(summary.id)) for summary in run.facts.summaries]


def chart_names(ranking: Ranking) -> list[str]:
    """Those of its charts that have something to show."""
    has_data = {"cost": ranking.run and ranking.priced, "classes": ranking.version.can_fail}
    return [name for name in addresses.CHARTS if has_data.get(name, True)] if ranking.entries else []


def offered_charts(ranking: Ranking) -> list[str]:
    """With one class, the chart of classes is the ranking again."""
    return [name for name in chart_names(ranking) if name != "classes" or ranking.has_classes]


def run_sections(run: Run) -> list[str]:
    """The anchors that its page has besides those of every run's."""
    ranking = rank_run(run)
    if len(ranking.entries) < FEWEST_TO_LEAD:
        return ["outcomes"] * (len(run.configurations) >= FEWEST_TO_LEAD)
    has = {"by-class": ranking.has_classes, "head-to-head": run.version.can_fail, "against-cost": ranking.priced[1:]}
    return ["ranking", *filter(has.get, has), "outcomes"]


def as_listed(run: Run) -> Run:
    """If a ranking leads the run's page, a copy of the run that has its configurations in that order."""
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


def duels(first: Entry, second: Entry) -> tuple[Duel, Duel]:
    """As each of the two sees it. Entries of different runs must both be complete."""
    result = head_to_head(first.cells, second.cells) if first.run is second.run else _across_runs(first, second)
    mirrored = result._replace(lead=-result.lead, wins=result.losses, losses=result.wins)
    return _duel(first, second, result), _duel(second, first, mirrored)


def _across_runs(first: Entry, second: Entry) -> HeadToHead:
    """Two runs share no cell and may differ in repetitions, so each case's shares are compared."""
    wins = losses = 0
    for (ours, theirs), cases in Counter(zip(first.cells, second.cells, strict=True)).items():
        wins += cases * (share(ours) > share(theirs))
        losses += cases * (share(ours) < share(theirs))
    return HeadToHead(cells=0, lead=0, cases=len(first.cells), wins=wins, losses=losses)


def _duel(first: Entry, second: Entry, result: HeadToHead) -> Duel:
    lead, wins = lead_of(first.summary, second.summary, result)
    if first.run is second.run:
        return Duel(lead, wins, result.losses)
    caveats = structs.replace(lead.caveats, missing_cells=0)
    ours, theirs = (entry.run.acceptance(entry.summary.id).share or Fraction() for entry in (first, second))
    lead = lead._replace(value=points(ours - theirs), caveats=caveats)
    return Duel(lead, wins._replace(caveats=caveats), result.losses)


def points(difference: Fraction) -> Decimal:
    """Of two shares, in percentage points."""
    return Decimal(100 * difference.numerator) / difference.denominator


def rank_entries(version: Version, entries: list[Entry]) -> Ranking:
    """A rank needs a rival, so the only complete entry has none."""
    ordered = sorted((entry._replace(rank=None, is_tied=False) for entry in entries), key=lambda entry: -entry.merit)
    complete = [entry for entry in ordered if entry.is_complete]
    ranked = list(_with_ranks(complete)) if len(complete) > 1 else complete
    return Ranking(version, ranked, [entry for entry in ordered if not entry.is_complete])


def _with_ranks(ordered: list[Entry]) -> Iterable[Entry]:
    """Equal figures share a rank, and the next one skips as many: 1, 2, 2, 4."""
    holders = Counter(entry.merit for entry in ordered)
    ranks: dict[Fraction, int] = {}
    for place, entry in enumerate(ordered, 1):
        yield entry._replace(rank=ranks.setdefault(entry.merit, place), is_tied=holders[entry.merit] > 1)
