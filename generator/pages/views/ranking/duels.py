"""The head-to-head table: for each pair of results, the cases won and lost, and the lead in points."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE
from generator.language.untranslated import joined
from generator.library import run_text
from generator.library.ranking import Duel, Entry, Ranking, duels
from generator.pages.views.cases.links import to_cases_won
from generator.pages.views.common import Link
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import Result, measure_text, missing_text, result_views, to_all

_MOST_COMPARED = 10  # results in the table, which has a cell for each pair


class DuelCell(Struct):
    score: str  # cases won and lost
    href: str  # of the cases won; empty if there is none, or across runs
    lead: str
    missing: str
    tone: str  # ahead, behind or level
    wins_anchor: str
    lead_anchor: str


class DuelRow(Struct):
    letter: str  # stands for this result at the head of its column
    result: Result
    cells: list[DuelCell | None]  # None against itself


class CitedDuel(Struct):
    label: str
    notes: str
    cell: DuelCell


class DuelTable(Struct):
    rows: list[DuelRow]
    cited: list[CitedDuel]  # pairs beyond the table, whose anchors the site's prose leads to
    more: str
    rest: Link | None


def duels_view(page: Page, ranking: Ranking, *, with_anchors: bool = False) -> DuelTable | None:
    """The table for three or more results. Across runs it leaves out those that are listed apart."""
    t, everyone = page.t, ranking.entries if ranking.run else ranking.ranked
    entries = everyone[:_MOST_COMPARED]
    if len(entries) < 3 or not ranking.version.can_fail:
        return None
    rows = [
        DuelRow(chr(ord("A") + place), result, [None] * len(entries))
        for place, result in enumerate(result_views(page, ranking, entries))
    ]
    for (here, first), (there, second) in combinations(enumerate(entries), 2):
        ours, theirs = duels(first, second)
        rows[here].cells[there] = _cell(page, first, second, ours, with_anchors)
        rows[there].cells[here] = _cell(page, second, first, theirs, with_anchors)
    cited = list(_cited(page, everyone, entries)) if with_anchors else []
    headline, is_whole = entries[0].figure, len(everyone) == len(entries)
    more = [] if headline.name == ACCEPTANCE else [t("ranking.duels.other_measure", measure=measure_text(headline, t))]
    more += [] if is_whole else [t("ranking.duels.first", n=len(entries))]
    rest = None if is_whole else to_all(page, ranking, "rest.pairs", "matrix")
    return DuelTable(rows, cited, joined(" ", more), rest)


def cited_duels(page: Page, ranking: Ranking, rest: Link) -> DuelTable:
    """Only the pairs that prose cites. Their anchors must stay on a run's page when the table moves."""
    return DuelTable([], list(_cited(page, ranking.entries, [])), "", rest)


def to_wins(page: Page, winner: Entry, loser: Entry, duel: Duel) -> str:
    """The link to the cases won. It is empty across runs, since a page of cases shows only one run."""
    if winner.run is not loser.run or not duel.wins.value:
        return ""
    return to_cases_won(page, winner.run, winner.summary.id, loser.summary.id)


def _cited(page: Page, everyone: list[Entry], in_table: list[Entry]) -> Iterator[CitedDuel]:
    t, run = page.t, everyone[0].run
    by_id, shown = {entry.summary.id: entry for entry in everyone}, {entry.summary.id for entry in in_table}
    for first, second in sorted(pair for pair in run.cited_pairs if not shown.issuperset(pair)):
        duel, _ = duels(by_id[first], by_id[second])
        label = t("ranking.duels.pair", first=run.name_of(first), second=run.name_of(second))
        notes = run_text.figure_notes(run, duel.lead, t)
        cell = _cell(page, by_id[first], by_id[second], duel, with_anchors=True)
        yield CitedDuel(label, t.in_turn(notes), cell)


def _cell(page: Page, first: Entry, second: Entry, duel: Duel, with_anchors: bool) -> DuelCell:
    t, wins, lead = page.t, int(duel.wins.value or 0), duel.lead.value
    return DuelCell(
        score=t("figure.unavailable") if lead is None else t.span(wins, duel.losses),
        href=to_wins(page, first, second, duel),
        lead="" if lead is None else "+" * (lead > 0) + t.numbers.points(lead),
        missing=missing_text(duel.lead.caveats.missing_cells, t),
        tone="ahead" if wins > duel.losses else "behind" if wins < duel.losses else "level",
        wins_anchor=duel.wins.anchor if with_anchors else "",
        lead_anchor=duel.lead.anchor if with_anchors else "",
    )
