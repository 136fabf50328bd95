"""A ranking as a table: each result with its bar, its gap to the next, its cost and its latency."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE, Measure
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Run
from generator.library.ranking import Entry, Ranking, duels
from generator.pages.charts.plot import Tick
from generator.pages.charts.rows import Bar, Bars, draw_bars
from generator.pages.charts.shapes import Drawing
from generator.pages.views.common import MOST_ROWS, Link
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import Result, gap_text, measure_text, result_views, shown_entries, to_all
from generator.pages.views.ranking.plots import tick_text
from generator.pages.views.ranking.remarks import claim_text, comparability_remarks, interval_remarks
from generator.pages.views.ranking.sides import to_sides


class Span(Struct):
    """A part of a bar's track, in percent."""

    start: float
    end: float


class Gap(Struct):
    """The difference between one result and the next."""

    text: str
    between: str  # a remark, if results that are listed apart fall within the gap
    wins: Link | None = None  # with no href across runs; None in a kit in which nothing can fail
    losses: Link | None = None


class RankedRow(Struct):
    result: Result
    bar: Span | None
    interval: Span | None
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
    is_lone: bool  # one result is ranked and others are apart, so it must not look like a winner
    gap: str  # the heading of the gaps; empty if there are none
    has_costs: bool
    has_latencies: bool
    columns: int
    remarks: list[str]
    rest: Link | None


def ranking_view(page: Page, ranking: Ranking, *, in_brief: bool = False) -> RankingTable:
    """The table of a ranking that has entries. `in_brief` leaves out the gaps and the earlier results."""
    t, (ranked, apart) = page.t, shown_entries(ranking)
    earlier = [] if in_brief else ranking.earlier[:MOST_ROWS]
    entries, source = [*ranked, *apart, *earlier], ranking.source
    results, followers = result_views(page, ranking, entries), [] if in_brief else ranked[1:]
    gaps = [_gap(page, entry, below, ranking.apart) for entry, below in zip(ranked, followers, strict=False)]
    rows = [_row(page, entry, result, gap) for entry, result, gap in zip_longest(entries, results, gaps)]
    has_gaps, headline = bool(gaps), ranking.entries[0].figure
    measure = measure_text(headline, t)
    has_two_measures = ranking.version.can_fail and headline.name != ACCEPTANCE  # cases are won by acceptance
    gap = t("ranking.gap_in", measure=measure) if has_two_measures else t("ranking.gap")
    has_costs, has_latencies = any(row.cost for row in rows), any(row.latency for row in rows)
    is_of_one_run = isinstance(source, Run) and not ranking.run
    is_whole = len(entries) == len(ranking.entries) + len(ranking.earlier)
    return RankingTable(
        claim=claim_text(ranking, [row.result for row in rows[: len(ranked)]], t),
        tags=run_text.status_notes(source.standing, t) if page.stated else [],
        only_run=Link(t("ranking.only_run"), page.to(source)) if is_of_one_run else None,
        measure=measure,
        headline=headline.measure,
        ranked=rows[: len(ranked)],
        apart=rows[len(ranked) : len(ranked) + len(apart)],
        earlier=rows[len(ranked) + len(apart) :],
        has_ranks=len(ranked) > 1,
        is_lone=len(ranked) == 1 and bool(apart),
        gap=gap if has_gaps else "",
        has_costs=has_costs,
        has_latencies=has_latencies,
        columns=3 + has_gaps + has_costs + has_latencies,
        remarks=list(_remarks(ranking, entries, has_gaps, t)),
        rest=None if is_whole else to_all(page, ranking, "rest.results", "outcomes"),
    )


def ranking_drawing(table: RankingTable, t: Language, width: int) -> Drawing:
    groups = [Bars("", _bars(table.ranked), "partial" if table.is_lone else "filled")]
    if table.apart:
        groups.append(Bars(t("ranking.apart"), _bars(table.apart), "partial"))
    return draw_bars(groups, [Tick(end / 4, tick_text(end / 4, table.headline, t)) for end in range(5)], width)


def _row(page: Page, entry: Entry, result: Result, gap: Gap | None) -> RankedRow:
    t, figure, figures = page.t, entry.figure, entry.run.figures[entry.summary.id]
    cost, latency = figures.get("cost-per-accepted"), figures["latency-median"]
    basis = entry.summary.cost_basis.per_accepted
    return RankedRow(
        result=result,
        bar=None if figure.position is None else _span(0, float(figure.position)),
        interval=_span(*figure.interval) if figure.interval else None,
        gap=gap,
        cost=t.figure(cost) if cost and cost.value is not None else "",
        cost_basis=t(f"ranking.basis.{basis}") if cost and cost.value is not None else "",
        latency="" if latency.value is None else t.figure(latency),
    )


def _span(start: float, end: float) -> Span:
    return Span(round(100 * start, 2), round(100 * end, 2))


def _gap(page: Page, entry: Entry, below: Entry, apart: Sequence[Entry]) -> Gap:
    t, lead = page.t, gap_text(entry.figure, below.figure, page.t)
    sign = "−" if entry.figure.measure.lower_is_better else "+"
    between = sum(below.merit < other.merit <= entry.merit for other in apart)
    gap = Gap(sign + lead if lead else t("ranking.level"), t("ranking.between", n=between) if between else "")
    if entry.run.version.can_fail:
        ours, theirs = duels(entry, below)
        gap.wins = Link(t("ranking.won", n=theirs.losses), to_sides(page, entry, below))
        gap.losses = Link(t("ranking.lost", n=ours.losses), to_sides(page, entry, below))
    return gap


def _remarks(ranking: Ranking, shown: list[Entry], has_gaps: bool, t: Language) -> Iterator[str]:
    if ranking.earlier:
        yield t("ranking.latest")
    if left_out := len(ranking.entries) + len(ranking.earlier) - len(shown):
        yield t("ranking.more", n=left_out)
    if not ranking.run and (unranked := len(ranking.version.runs) - len(ranking.runs)):
        yield t("ranking.runs_left_out", n=unranked)
    if has_gaps and ranking.version.can_fail and ranking.entries[0].figure.name != ACCEPTANCE:
        yield t("ranking.won_by_acceptance")
    yield from comparability_remarks(shown, t)
    yield from interval_remarks(ranking, t)


def _bars(rows: Sequence[RankedRow]) -> list[Bar]:
    return [
        Bar(
            heading=row.result.heading,
            share=row.bar.end / 100 if row.bar else None,
            value=row.result.value,
            details=[row.result.count],
            interval=(row.interval.start / 100, row.interval.end / 100) if row.interval else None,
            remark=row.result.interval,
        )
        for row in rows
    ]
