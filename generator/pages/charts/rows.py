"""Charts with a row for each result: bars, and a grid of shaded cells."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.pages.charts.plot import Tick
from generator.pages.charts.shapes import Box, Drawing, Mark, text_width

_NAMES = 240  # the width of the column of names
_VALUES = 130
_GUTTER = 14
_PADDING = 7
_THICKNESS = 14  # of a bar


class Heading(NamedTuple):
    """The text at the left of a row, with the row's link and tooltip."""

    rank: str
    name: str
    detail: str
    notes: str
    href: str
    title: str  # the row in words


class Bar(NamedTuple):
    heading: Heading
    share: float | None  # None draws no bar
    value: str
    details: list[str]  # beneath the value
    interval: tuple[float, float] | None = None
    remark: str = ""  # beneath the bar, or in its place
    open_to: float = 0  # how far the open answers could take the bar, which is hatched


class Bars(NamedTuple):
    caption: str
    bars: list[Bar]
    style: str = "filled"


class Cell(NamedTuple):
    shade: int
    value: str
    details: list[str]
    href: str
    title: str


class Grid(NamedTuple):
    columns: list[str]
    rows: list[tuple[Heading, list[Cell]]]


def draw_bars(groups: Sequence[Bars], ticks: Sequence[Tick], width: int) -> Drawing:
    """Draw groups of horizontal bars, each on a track from 0 to 1."""
    frame, marks = Mark(), []
    left, length = _NAMES + _GUTTER, width - _NAMES - _VALUES - 2 * _GUTTER
    indent = _indent([bar.heading for group in groups for bar in group.bars])
    top = 0
    for tick in ticks:
        top = frame.write(tick.label, "small", left + round(tick.place * length), 0, length, "middle") + 3
    for group in groups:
        if group.caption:
            top = frame.write(group.caption, "strong", 0, top + 2 * _PADDING, width) + _PADDING
        for bar in group.bars:
            frame.rule("grid", (0, top), (width, top))
            mark, top = Mark(bar.heading.href, bar.heading.title), top + _PADDING
            below_bar = top + 2
            if bar.share is not None:
                _draw_bar(mark, bar, Box(left, below_bar, length, _THICKNESS, "track"), group.style)
                below_bar += _THICKNESS + 1
            bottom = mark.write(bar.value, "strong", width, top, _VALUES, "end")
            for detail in bar.details:
                bottom = mark.write(detail, "small", width, bottom, _VALUES, "end")
            bottom = max(bottom, mark.write(bar.remark, "small", left, below_bar, length))
            top = max(bottom, _draw_heading(mark, bar.heading, indent, top)) + _PADDING
            marks.append(mark)
    return Drawing(width, top, [frame, *marks])


def draw_grid(grid: Grid, width: int) -> Drawing:
    frame, marks = Mark(), []
    size = min((width - _NAMES - _GUTTER) // len(grid.columns), 130)
    lefts = [_NAMES + _GUTTER + size * index for index in range(len(grid.columns))]
    indent = _indent([heading for heading, _ in grid.rows])
    top = 4 + max(
        frame.write(name, "small", left + size // 2, 0, size - 4, "middle")
        for name, left in zip(grid.columns, lefts, strict=True)
    )
    for heading, cells in grid.rows:
        row = [Mark(heading.href, heading.title), *(Mark(cell.href, cell.title) for cell in cells)]
        bottom = _draw_heading(row[0], heading, indent, top + 4)
        for mark, cell, left in zip(row[1:], cells, lefts, strict=True):
            bottom = max(bottom, _fill_cell(mark, cell, left + size // 2, top + 4, size - 4))
        for mark, cell, left in zip(row[1:], cells, lefts, strict=True):
            mark.boxes.append(Box(left + 1, top, size - 2, bottom + 3 - top, f"shade-{cell.shade}"))
        marks += row
        top = bottom + 5
    return Drawing(width, top, [frame, *marks])


def _indent(headings: list[Heading]) -> int:
    return max((text_width(heading.rank, "name") + 8 for heading in headings if heading.rank), default=0)


def _draw_heading(mark: Mark, heading: Heading, indent: int, top: int) -> int:
    mark.write(heading.rank, "name", indent - 8, top, indent, "end")
    top = mark.write(heading.name, "name", indent, top, _NAMES - indent)
    top = mark.write(heading.detail, "small", indent, top, _NAMES - indent)
    return mark.write(heading.notes, "note", indent, top, _NAMES - indent)


def _draw_bar(mark: Mark, bar: Bar, track: Box, style: str) -> None:
    mark.boxes += [track, Box(track.x, track.y, round(track.width * (bar.share or 0), 1), track.height, style)]
    middle = track.y + track.height // 2
    if bar.open_to:
        mark.rule("open", *((track.x + round(track.width * end), middle) for end in (bar.share or 0, bar.open_to)))
    if bar.interval:
        low, high = (track.x + round(track.width * end) for end in bar.interval)
        mark.rule("interval", (low, middle), (high, middle))
        for x in (low, high):
            mark.rule("interval", (x, middle - 4), (x, middle + 4))


def _fill_cell(mark: Mark, cell: Cell, middle: int, top: int, room: int) -> int:
    top = mark.write(cell.value, "strong", middle, top, room, "middle")
    for detail in cell.details:
        top = mark.write(detail, "small", middle, top, room, "middle")
    return top
