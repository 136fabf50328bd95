"""Scatter plots and line charts: their scales, their axes, and labels that do not overlap."""

import math
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from generator.pages.charts.shapes import SIZES, Dot, Drawing, Mark, line_height, text_width, wrap

_DOT = 5  # a dot's radius, in pixels
_INSET = 16  # keeps the dots at an axis's ends off the frame
_NEAR, _FAR = 1, 8  # how many steps a label, or a short one, may stand from its dot
_TONES = 4  # colours that the style sheets have for series
_NARROWEST_TICK = 80  # a label wraps to fit between its neighbours, down to this width

_CELL = 3  # pixels
_GAP = 9  # from a dot's centre to a label beside it
_RING = 14  # how much farther from the dot each ring of candidate places lies

_MOST_STEPS = 5
_WIDEST_LINEAR_RANGE = 20  # above this ratio of greatest to least, an axis is logarithmic


class Tick(NamedTuple):
    place: float  # from 0 to 1
    label: str


class Axis(NamedTuple):
    title: str
    ticks: list[Tick]


class Point(NamedTuple):
    """A point of a plot. Its coordinates run from 0 to 1, rightwards and upwards."""

    x: float
    y: float
    label: str
    short_label: str  # for a plot in which not all the labels fit
    href: str
    title: str
    interval: tuple[float, float] | None = None  # of y
    series: str = ""  # points with the same name here share a colour and, unless hollow, a line
    is_hollow: bool = False


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def nearest_to(self, x: int, y: int) -> tuple[int, int]:
        return min(max(x, self.left), self.left + self.width), min(max(y, self.top), self.top + self.height)


def draw_plot(points: Sequence[Point], across: Axis, up: Axis, width: int, height: int) -> Drawing:
    """Draw the points with their axes. `height` excludes the legend and the axes' labels."""
    frame = Mark()
    # Sorted, so that a series has the same colour in every chart.
    names = sorted({point.series for point in points if point.series})
    tones = {name: f" tone-{place % _TONES}" if place % _TONES else "" for place, name in enumerate(names)}
    top = _draw_legend(frame, tones, width) if 1 < len(tones) <= _TONES else 0
    top = frame.write(up.title, "small", 0, top, width) + 10
    left = max(text_width(tick.label, "small") for tick in up.ticks) + 8
    area = Area(left, top, width - left - 1, height)
    bottom = _draw_axes(frame, area, across, up)
    marks = [_dot(point, area, tones.get(point.series, "")) for point in points]
    obstacles = [Area(mark.dots[0].x - _DOT, mark.dots[0].y - _DOT, 2 * _DOT, 2 * _DOT) for mark in marks]
    for series, tone in tones.items():
        corners = [_at(area, point.x, point.y) for point in points if point.series == series and not point.is_hollow]
        if len(corners) > 1:
            frame.rule(f"trend{tone}", *corners)
            obstacles += _along(corners)
    _label(marks, points, area, obstacles)
    return Drawing(width, bottom, [frame, *reversed(marks)])


def _draw_legend(frame: Mark, tones: dict[str, str], width: int) -> int:
    """Draw the legend, and return the y of its bottom."""
    top, indent = 0, 3 * _DOT
    for name, tone in tones.items():
        frame.dots.append(Dot(_DOT + 1, top + 7, f"dot{tone}"))
        top = frame.write(name, "small", indent, top, width - indent) + 2
    return top + 8


def _at(area: Area, x: float, y: float) -> tuple[int, int]:
    across, down = x * (area.width - 2 * _INSET), (1 - y) * (area.height - 2 * _INSET)
    return area.left + _INSET + round(across), area.top + _INSET + round(down)


def _draw_axes(frame: Mark, area: Area, across: Axis, up: Axis) -> int:
    """Draw both axes, and return the y of the bottom of their labels."""
    right, bottom = area.left + area.width, area.top + area.height
    for tick in up.ticks:
        _, y = _at(area, 0, tick.place)
        frame.rule("grid", (area.left, y), (right, y))
        frame.write(tick.label, "small", area.left - 6, y - 7, area.left, "end")
    frame.rule("axis", (area.left, bottom), (right, bottom))
    below = _draw_ticks(frame, area, across.ticks)
    return frame.write(across.title, "small", area.left + area.width // 2, below + 3, area.width, "middle") + 2


def _draw_ticks(frame: Mark, area: Area, ticks: list[Tick]) -> int:
    """Draw as many labelled ticks on the horizontal axis as fit, and return the y of the labels' bottom.

    The last tick and the first are drawn before the others, so that they get room.
    """
    right, bottom = area.left + area.width, area.top + area.height
    room = max((area.width - 2 * _INSET) // len(ticks) - 6, _NARROWEST_TICK)
    taken: list[range] = []
    end = bottom
    for tick in (ticks[-1], *ticks[:-1]):
        x, _ = _at(area, tick.place, 0)
        size = max(text_width(line.rstrip(), "small") for line in wrap(tick.label, SIZES["small"], room))
        start = max(0, min(x - size // 2, right - size))
        if all(start >= other.stop + 6 or start + size + 6 <= other.start for other in taken):
            frame.rule("axis", (x, bottom), (x, bottom + 4))
            end = max(end, frame.write(tick.label, "small", start + size // 2, bottom + 6, room, "middle"))
            taken.append(range(start, start + size))
    return end


def _dot(point: Point, area: Area, tone: str) -> Mark:
    style = ("hollow" if point.is_hollow else "dot") + tone
    mark = Mark(point.href, point.title, dots=[Dot(*_at(area, point.x, point.y), style)])
    if point.interval:
        mark.rule(f"spread{tone}", *(_at(area, point.x, end) for end in point.interval))
    return mark


def _label(marks: list[Mark], points: Sequence[Point], area: Area, obstacles: list[Area]) -> None:
    """Label the dots, with short labels if the full ones do not all fit. A dot with no room has only its tooltip."""
    dots, labels = [mark.dots[0] for mark in marks], [point.label for point in points]
    places = _places(dots, labels, area, obstacles, _NEAR)
    if None in places:
        labels = [point.short_label for point in points]
        places = _places(dots, labels, area, obstacles, _FAR)
    for mark, dot, label, place in zip(marks, dots, labels, places, strict=True):
        if not place:
            continue
        x, y = place.nearest_to(dot.x, dot.y)
        if max(abs(x - dot.x), abs(y - dot.y)) > 2 * _DOT:
            mark.rule("leader", (dot.x, dot.y), (x, y))
        if x == dot.x:
            mark.write(label, "small", place.left + place.width // 2, place.top, place.width, "middle")
        else:
            mark.write(label, "small", x, place.top, place.width, "start" if x > dot.x else "end")


def _places(dots: list[Dot], labels: list[str], area: Area, obstacles: list[Area], rings: int) -> list[Area | None]:
    room = Room(area)
    for obstacle in obstacles:
        room.take(obstacle)
    height = line_height("small") - 1
    return [
        room.take_near(dot.x, dot.y, text_width(label, "small"), height, rings) if label else None
        for dot, label in zip(dots, labels, strict=True)
    ]


class Room:
    """The free parts of an area, as a grid of bits, so that testing a place stays fast as the area fills."""

    def __init__(self, bounds: Area) -> None:
        self._bounds = bounds
        self._rows = [0] * ((bounds.top + bounds.height) // _CELL + 1)

    def take(self, area: Area) -> None:
        rows, bits = _cells(area)
        for row in rows:
            self._rows[row] |= bits

    def take_near(self, x: int, y: int, width: int, height: int, rings: int) -> Area | None:
        """Reserve and return a free area for a label, up to `rings` steps from the point (x, y), or None."""
        found = next(filter(self._is_free, _around(x, y, width, height, rings)), None)
        if found:
            self.take(found)
        return found

    def _is_free(self, area: Area) -> bool:
        corners = (area.left, area.top), (area.left + area.width, area.top + area.height)
        if any(self._bounds.nearest_to(*corner) != corner for corner in corners):
            return False
        rows, bits = _cells(area)
        return not any(self._rows[row] & bits for row in rows)


def _along(corners: Sequence[tuple[int, int]]) -> Iterator[Area]:
    """Yield small areas along the line through `corners`, so that labels can be kept off the line."""
    for (x, y), (next_x, next_y) in pairwise(corners):
        steps = max(abs(next_x - x), abs(next_y - y)) // (2 * _CELL) + 1
        for step in range(steps):
            yield Area(x + (next_x - x) * step // steps, y + (next_y - y) * step // steps, 1, 1)


def _cells(area: Area) -> tuple[range, int]:
    first, last = area.left // _CELL, (area.left + area.width) // _CELL
    return range(area.top // _CELL, (area.top + area.height) // _CELL + 1), (1 << last + 1) - (1 << first)


def _around(x: int, y: int, width: int, height: int, rings: int) -> Iterator[Area]:
    for ring in range(rings + 1):
        away = _GAP + ring * _RING
        sides, levels = (x + away, x - away - width), (y - away - height, y + away)
        slides = sorted(range(-ring * _RING, ring * _RING + 1, _RING), key=abs)
        places = [(left, y - height // 2 + slide) for slide in slides for left in sides]
        places += product(sides, levels)
        places += [(x - width // 2 + slide, top) for slide in slides for top in levels]
        yield from (Area(left, top, width, height) for left, top in places)


class Scale(NamedTuple):
    ticks: list[Decimal]  # ascending; the first and the last are the ends of the axis
    is_logarithmic: bool = False

    def place(self, value: float | Decimal | Fraction) -> float:
        """The position of a value along the axis, from 0 to 1."""
        low, high, found = float(self.ticks[0]), float(self.ticks[-1]), float(value)
        if self.is_logarithmic:
            return math.log(found / low) / math.log(high / low)
        return (found - low) / (high - low)


def share_scale(values: Collection[float], cases: int) -> Scale:
    """Return the scale for plotting shares (0 to 1) as dots. Unlike a scale for bars, it need not start at zero.

    It spans at least ten percentage points and at least ten cases' worth, so that noise does not look large.
    """
    half = min(max(10 / cases, 0.1), 1) / 2
    middle = min(max((min(values) + max(values)) / 2, half), 1 - half)
    low, high = min(*values, middle - half), max(*values, middle + half)
    return _linear(Decimal(f"{low:.6f}"), Decimal(f"{high:.6f}"))


def amount_scale(values: Collection[Decimal]) -> Scale:
    """An axis for costs. It is linear from zero, or logarithmic if the amounts differ widely."""
    low, high = min(values), max(values)
    if low > 0 and high > low * _WIDEST_LINEAR_RANGE:
        return Scale([Decimal(1).scaleb(power) for power in range(low.adjusted(), high.adjusted() + 2)], True)
    return _linear(Decimal(), high or Decimal(1))


def _linear(low: Decimal, high: Decimal) -> Scale:
    least = (high - low) / _MOST_STEPS
    step = next(size for digit in (1, 2, 5, 10) if (size := Decimal(digit).scaleb(least.adjusted())) >= least)
    return Scale([step * number for number in range(math.floor(low / step), math.ceil(high / step) + 1)])
