"""Plots of results against cost and over time. Each has a legend that gives the same data in words."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from generator.figures.figure import Figure, Measure, as_decimal
from generator.language.language import Language
from generator.library import addresses
from generator.library.histories import entry_stages, setups_of
from generator.library.ranking import Entry, Ranking
from generator.pages.charts.plot import Axis, Point, Scale, Tick, amount_scale, draw_plot, share_scale
from generator.pages.charts.rows import Bar, Bars, draw_bars
from generator.pages.charts.shapes import Drawing
from generator.pages.views.common import MOST_ROWS, dotted
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import (
    ResultView,
    comparability_remarks,
    measure_text,
    own_settings,
    result_view,
    results_across_runs,
)

WIDE, NARROW = 640, 330  # pixels; a page has both, since text that shrinks with its plot cannot be read on a phone
_NUDGE = 0.02  # the fraction of an axis by which a dot is moved if it would hide another


class KeyRow(Struct):
    number: str  # labels the dot in a plot over time, or in a crowded one
    result: ResultView
    cost: str = ""

    @property
    def beside(self) -> str:
        return dotted(self.cost, self.result.interval)


class Plot(Struct):
    title: str
    points: list[Point]
    across: Axis
    up: Axis
    key: list[KeyRow]
    remarks: list[str]
    file_href: str = ""

    @property
    def dark_file_href(self) -> str:
        return addresses.in_the_dark(self.file_href)

    def drawn(self, width: int) -> Drawing:
        height = min(240 + 4 * len(self.points), 520)
        return draw_plot(self.points, self.across, self.up, width, height)

    @property
    def wide(self) -> Drawing:
        return self.drawn(WIDE)

    @property
    def narrow(self) -> Drawing:
        return self.drawn(NARROW)


def cost_view(page: Page, ranking: Ranking) -> Plot | None:
    """The plot of one run's ranked results against their cost. It is None if none has a cost."""
    t = page.t
    priced = [(entry, _cost(entry)) for entry in ranking.priced[:MOST_ROWS]]
    if not priced:
        return None
    amounts = [cost.value or Decimal() for _, cost in priced]
    across, up = amount_scale(amounts), _share_scale([entry for entry, _ in priced])
    key, points = [], []
    for number, ((entry, cost), amount) in enumerate(zip(priced, amounts, strict=True), 1):
        basis = t(f"ranking.basis.{entry.summary.cost_basis.per_accepted}")
        row = KeyRow(t.count(number), result_view(page, entry, names_run=False), f"{t.figure(cost)} (" + basis + ")")
        key.append(row)
        points.append(_point(entry, row, across.place(amount), up, row.result.name))
    is_lower = priced[0][0].figure.measure.lower_is_better
    remarks = [
        t("ranking.cost.lower" if is_lower else "ranking.cost.word"),
        *comparability_remarks([entry for entry, _ in priced], t),
    ]
    if left_out := len(ranking.entries) - len(priced):
        remarks.append(t("ranking.cost.left_out", n=left_out))
    ticks = [Tick(across.place(tick), t.numbers.usd(tick)) for tick in across.ticks]
    title = t("ranking.cost.logarithmic" if across.is_logarithmic else "ranking.cost.axis")
    return Plot(t("ranking.cost.title"), points, Axis(title, ticks), _share_axis(priced[0][0], up, t), key, remarks)


def history_view(page: Page, title: str, found: Sequence[Entry], file_url: str = "") -> Plot | None:
    """Return the plot of one model's results over time, or None if none has a figure or their order is unknown.

    Results that cannot be ordered among themselves share one place on the time axis. The line skips them if they have
    the same settings.
    """
    t = page.t
    stages = entry_stages([entry for entry in found if entry.figure.position is not None][-MOST_ROWS:])
    entries = [entry for stage in stages for entry in stage]
    if not entries or (len(stages) == 1 and len({entry.run for entry in entries}) > 1):
        return None
    places = {entry.run: (index + 0.5) / len(stages) for index, stage in enumerate(stages) for entry in stage}
    spots = [(places[entry.run], series) for entry, series in zip(entries, _series(entries, t), strict=True)]
    uses, up = Counter(spots), _share_scale(entries)
    key: list[KeyRow] = []
    points = []
    covered: Counter[object] = Counter()
    for entry, result, (place, series) in zip(entries, results_across_runs(page, entries), spots, strict=True):
        row = KeyRow(t.count(len(key) + 1), result)
        across_at = min(place + _NUDGE * covered[place, entry.position], 1)
        covered[place, entry.position] += 1
        point = _point(entry, row, across_at, up, f"({row.number}) {row.result.value}")
        key.append(row)
        points.append(point._replace(series=series if uses[place, series] == 1 else ""))
    remarks = list(comparability_remarks(entries, t))
    if not all(entry.is_complete for entry in entries):
        remarks.append(t("ranking.history.hollow"))
    if len(found) > len(entries):
        remarks.append(t("ranking.more", n=len(found) - len(entries)))
    ticks = [Tick(places[stage[0].run], _day_of(stage, t)) for stage in stages]
    across = Axis(t("ranking.history.axis"), ticks)
    return Plot(title, points, across, _share_axis(entries[0], up, t), key, remarks, file_url and page.link(file_url))


def _day_of(stage: Sequence[Entry], t: Language) -> str:
    days = {entry.run.date for entry in stage}
    return t.date(day) if len(days) == 1 and (day := days.pop()) else t("ranking.history.undated")


def key_drawing(plot: Plot, width: int) -> Drawing:
    bars = [
        Bar(row.result.heading._replace(rank=row.number), None, row.result.value, [row.result.count], None, row.beside)
        for row in plot.key
    ]
    return draw_bars([Bars("", bars)], [], width)


def tick_text(position: float | Decimal, measure: Measure, t: Language) -> str:
    """Return the label of an axis tick, like `50%`.

    `position` is 0 for the lowest possible value, 1 for the highest.
    """
    exact = Decimal(str(position))
    if measure.unit == "ratio":
        return t.numbers.percent_pattern.format(n=t.numbers.number((exact * 100).normalize()))
    if measure.unit == "score":
        return t.decimal(as_decimal(measure.low + Fraction(exact) * (measure.high - measure.low)))
    return t.numbers.number(exact, 2)


def _series(entries: Sequence[Entry], t: Language) -> list[str]:
    """Return the name of the plotted line that each result is on: its settings, plus its ID if they are ambiguous."""
    setups = setups_of(entries)
    firsts = dict(reversed(list(zip(setups, entries, strict=True))))
    settings = own_settings(list(firsts.values()), t)
    names = {
        setup: text if text and settings.count(text) == 1 else dotted(text, entry.summary.id)
        for (setup, entry), text in zip(firsts.items(), settings, strict=True)
    }
    return [names[setup] for setup in setups]


def _cost(entry: Entry) -> Figure:
    """Return a priced result's cost at list prices or, failing that, as the gateway charged it."""
    return entry.run.figures[entry.summary.id][f"{entry.summary.cost_basis.per_accepted}-cost"]


def _extent(entry: Entry) -> tuple[float, float] | None:
    """Return the two ends of a point's error bar, or None if it has no bar.

    The bar covers the confidence interval, and any values that answers without a verdict could give the figure.
    """
    figure = entry.figure
    ends = [*(figure.interval or ()), *(float(end.position or 0) for end in figure.ends if figure.high)]
    return (min(ends), max(ends)) if ends else None


def _share_scale(entries: Sequence[Entry]) -> Scale:
    ends = [end for entry in entries for end in _extent(entry) or [float(entry.position)]]
    return share_scale(ends, entries[0].run.version.case_count)


def _share_axis(entry: Entry, scale: Scale, t: Language) -> Axis:
    ticks = [Tick(scale.place(at), tick_text(at, entry.figure.measure, t)) for at in scale.ticks]
    return Axis(measure_text(entry.figure, t), ticks)


def _point(entry: Entry, row: KeyRow, x: float, up: Scale, label: str) -> Point:
    interval = _extent(entry)
    return Point(
        x=x,
        y=up.place(entry.position),
        label=label,
        short_label=row.number,
        href=row.result.outputs_href,
        title=" · ".join(filter(None, [row.result.sentence, row.cost])),
        interval=(up.place(interval[0]), up.place(interval[1])) if interval else None,
        is_hollow=not entry.is_complete,
    )
