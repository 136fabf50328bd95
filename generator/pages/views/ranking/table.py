"""A ranking as a table: each result with its bar, its gap to the next, its cost and its latency."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE, Measure
from generator.figures.pairs import Comparison
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Run
from generator.library.ranking import Entry, Ranking
from generator.pages.charts.plot import Tick
from generator.pages.charts.rows import Bar, Bars, draw_bars
from generator.pages.charts.shapes import Drawing
from generator.pages.views.common import MOST_ROWS, Link
from generator.pages.views.outcomes import pass_marks
from generator.pages.views.page import Page
from generator.pages.views.ranking.bars import KeyItem, Track, key_to, track_of
from generator.pages.views.ranking.entries import (
    ResultView,
    claim_text,
    comparability_remarks,
    measure_text,
    result_views,
    shown_entries,
    to_all,
)
from generator.pages.views.ranking.plots import tick_text
from generator.pages.views.ranking.sides import to_sides


class Gap(Struct):
    """One result's lead over the next."""

    text: str
    verdict: str  # clear, chance, open or empty
    verdict_text: str
    interval: str
    cases: Link  # won and lost


class RankedRow(Struct):
    result: ResultView
    track: Track
    is_contender: bool
    gap: Gap | None
    cost: str
    cost_basis: str
    latency: str
    anchor: str = ""  # set only on the run's own page


class RankingTable(Struct):
    claim: str
    tags: list[str]  # the statuses that all its rows have, where the rows do not repeat them
    only_run: Link | None  # set if all the results in a kit's ranking come from one run
    measure: str
    headline: Measure
    ranked: list[RankedRow]
    apart: list[RankedRow]
    earlier: list[RankedRow]
    has_ranks: bool
    has_ranges: bool  # they need wider columns
    gap: str  # the heading of the gaps; empty if there are none
    has_costs: bool
    has_latencies: bool
    columns: int
    key: list[KeyItem]
    remarks: list[str]
    rest: Link | None


def ranking_view(page: Page, ranking: Ranking, *, in_brief: bool = False) -> RankingTable:
    """The table of a ranking that has entries. `in_brief` leaves out the gaps and the earlier results."""
    t, (ranked, apart) = page.t, shown_entries(ranking)
    earlier = [] if in_brief else ranking.earlier[:MOST_ROWS]
    entries, source = [*ranked, *apart, *earlier], ranking.source
    standings, headline = ranking.standings, ranking.entries[0].figure
    gaps = {
        entry.result: _gap(page, entry, below, standings.leads[entry.result])
        for entry, below in zip(ranked, [] if in_brief else ranked[1:], strict=False)
    }
    rows = [
        _row(page, entry, result, gaps.get(entry.result), is_contender=entry.result in ranking.contenders)
        for entry, result in zip(entries, result_views(page, ranking, entries), strict=True)
    ]
    has_costs, has_latencies = any(row.cost for row in rows), any(row.latency for row in rows)
    is_of_one_run = isinstance(source, Run) and not ranking.run
    is_whole = len(entries) == len(ranking.entries) + len(ranking.earlier)
    return RankingTable(
        claim=claim_text(ranking, t),
        tags=run_text.status_notes(source.standing, t) if page.stated else [],
        only_run=Link(t("ranking.only_run"), page.to(source)) if is_of_one_run else None,
        measure=measure_text(headline, t),
        headline=headline.measure,
        ranked=rows[: len(ranked)],
        apart=rows[len(ranked) : len(ranked) + len(apart)],
        earlier=rows[len(ranked) + len(apart) :],
        has_ranges=any(entry.figure.high for entry in entries),
        has_ranks=len(ranked) > 1,
        gap=t("ranking.gap") if gaps else "",
        has_costs=has_costs,
        has_latencies=has_latencies,
        columns=3 + bool(gaps) + has_costs + has_latencies,
        key=key_to(entries, t),
        remarks=[t("ranking.contenders")] * bool(ranking.contenders) + list(_remarks(ranking, entries, t)),
        rest=None if is_whole else to_all(page, ranking, "rest.results", "outcomes"),
    )


def ranking_drawing(table: RankingTable, t: Language, width: int) -> Drawing:
    groups = [Bars("", _bars(table.ranked))]
    if table.apart:
        groups.append(Bars(t("ranking.apart"), _bars(table.apart), "partial"))
    return draw_bars(groups, [Tick(end / 4, tick_text(end / 4, table.headline, t)) for end in range(5)], width)


def _row(page: Page, entry: Entry, result: ResultView, gap: Gap | None, *, is_contender: bool) -> RankedRow:
    t, figures = page.t, entry.run.figures[entry.summary.id]
    cost, latency = figures.get("cost-per-accepted"), figures["latency-median"]
    basis = entry.summary.cost_basis.per_accepted
    return RankedRow(
        result=result,
        track=track_of(entry),
        is_contender=is_contender,
        gap=gap,
        cost=t.figure(cost) if cost and cost.value is not None else "",
        cost_basis=t(f"ranking.basis.{basis}") if cost and cost.value is not None else "",
        latency="" if latency.value is None else t.figure(latency),
    )


def _gap(page: Page, entry: Entry, below: Entry, comparison: Comparison) -> Gap:
    t, lead = page.t, comparison.lead.points
    cases = t("ranking.won", n=comparison.wins) + " · " + t("ranking.lost", n=comparison.losses)
    is_better = lead.value is not None and lead.value > 0
    return Gap(
        text=t("ranking.level") if lead.value == 0 else "+" * is_better + t.figure(lead),
        verdict=lead.verdict or "",
        verdict_text=t(f"ranking.verdict.{lead.verdict}") if lead.verdict else "",
        interval=t("figure.range", **t.interval_ends(lead)) if lead.interval else "",
        cases=Link(cases, to_sides(page, entry, below)),
    )


def _remarks(ranking: Ranking, shown: list[Entry], t: Language) -> Iterator[str]:
    if ranking.version.facts and shown[0].figure.name == ACCEPTANCE:
        yield from pass_marks(ranking.version.facts.settings, t)
    yield from comparability_remarks(ranking.entries, t)
    if left_out := len(ranking.entries) + len(ranking.earlier) - len(shown):
        yield t("ranking.more", n=left_out)


def _bars(rows: Sequence[RankedRow]) -> list[Bar]:
    return [
        Bar(
            heading=row.result.heading,
            share=row.track.known / 100,
            value=row.result.value,
            details=[row.result.count],
            interval=(ends[0] / 100, ends[1] / 100) if (ends := row.track.interval) else None,
            remark=row.result.interval,
            open_to=row.track.open / 100,
        )
        for row in rows
    ]
