"""A ranking's section of a page: the table of results with their costs and latencies, and the comparisons below it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from generator.figures.comparisons import Comparison
from generator.figures.figure import ACCEPTANCE, Measure
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Run
from generator.library.ranking import FEWEST_TO_LEAD, Entry, Ranking, offered_charts
from generator.pages.charts.plot import Tick
from generator.pages.charts.rows import Bar, Bars, draw_bars
from generator.pages.charts.shapes import Drawing
from generator.pages.views.common import MOST_ROWS, Fact, Link
from generator.pages.views.outcomes import pass_marks
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import ClassGrid, classes_view
from generator.pages.views.ranking.entries import (
    KeyItem,
    ResultView,
    Track,
    claim_text,
    comparability_remarks,
    key_to,
    measure_text,
    result_views,
    shown_entries,
    to_all,
    track_of,
)
from generator.pages.views.ranking.plots import Plot, cost_view, tick_text
from generator.pages.views.ranking.sides import HeadToHead, head_to_head, to_sides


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
    """Return the table of a ranking, which must not be empty.

    `in_brief` leaves out each model's lead over the next, and the older results of models that were run again.
    """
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
        interval=t.interval(lead),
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


class RankingSection(Struct):
    table: RankingTable
    pairs: HeadToHead | None
    classes: ClassGrid | None
    cost: Plot | None
    classes_page: Link | None = None  # in place of `classes`, where the page has no room
    cost_page: Link | None = None  # in place of `cost`

    @property
    def has_class_anchors(self) -> bool:
        return bool(self.classes and self.classes.has_anchors)

    def contents(self, t: Language) -> list[Link]:
        """The links to the sections that follow the table."""
        parts = {
            "by-class": (self.classes or self.classes_page) and t("ranking.classes.title"),
            "head-to-head": self.pairs and t("sides.title"),
            "against-cost": (self.cost or self.cost_page) and t("ranking.cost.title"),
        }
        return [Link(title, f"#{anchor}") for anchor, title in parts.items() if title]


def ranking_section(page: Page, ranking: Ranking) -> RankingSection:
    """The table and all the comparisons of a ranking that has entries."""
    cost = cost_view(page, ranking) if ranking.run else None
    return RankingSection(
        table=ranking_view(page, ranking),
        pairs=head_to_head(page, ranking),
        classes=classes_view(page, ranking, with_anchors=bool(ranking.run)) if ranking.has_classes else None,
        cost=cost if cost and len(cost.points) > 1 else None,
    )


def leading_section(page: Page, ranking: Ranking, moved_to: str, *, with_gaps: bool) -> RankingSection | None:
    """Return the ranking at the top of a run's page, or None if the run has too few models for one.

    If the page has no room for the comparisons by class and by cost, `moved_to` links to the page that has them. The
    comparisons of two models that an article cites always stay on the run's page.
    """
    if len(ranking.entries) < FEWEST_TO_LEAD:
        return None
    page = page.stating(ranking.source.standing.open)
    if not moved_to:
        return ranking_section(page, ranking)
    classes, cost = (Link(page.t("rest.moved"), f"{moved_to}#{anchor}") for anchor in ("by-class", "against-cost"))
    return RankingSection(
        table=ranking_view(page, ranking, in_brief=not with_gaps),
        pairs=head_to_head(page, ranking),
        classes=None,
        cost=None,
        classes_page=classes if ranking.has_classes else None,
        cost_page=cost if len(ranking.priced) > 1 else None,
    )


def chart_links(page: Page, ranking: Ranking) -> list[Link]:
    subject, languages = (ranking.run or ranking.version).subject, ranking.version.languages
    charts = [addresses.chart(subject, name) for name in offered_charts(ranking)]
    urls = [url for light in charts for url in (light, addresses.in_the_dark(light))]
    return [Link(url.rpartition("/")[2], page.link(url, languages)) for url in urls]


def chart_offers(page: Page, ranking: Ranking, base_url: str) -> list[Fact]:
    """Return, for each chart of a ranking, its title and the Markdown that a reader can paste to show it.

    The Markdown quotes no number, since a later notice could make it out of date.
    """
    t, offers = page.t, []
    titles = {"ranking": t("ranking.title"), "classes": t("ranking.classes.title"), "cost": t("ranking.cost.title")}
    for name in offered_charts(ranking):
        url = addresses.in_language(addresses.chart(ranking.source.subject, name), t.code)
        markdown = f"![{titles[name]}]({addresses.absolute(base_url, url)})"
        offers.append(Fact(titles[name], markdown))
    return offers
