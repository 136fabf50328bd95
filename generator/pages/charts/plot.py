"""Scatter plots and line charts, whose labels do not overlap."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.pages.charts import text
from generator.pages.charts.labels import Area, Room, along
from generator.pages.charts.shapes import SIZES, Dot, Drawing, Mark, line_height, text_width

_DOT = 5  # a dot's radius, in pixels
_INSET = 16  # keeps the dots at an axis's ends off the frame
_NEAR, _FAR = 1, 8  # how many steps a label, or a short one, may stand from its dot
_TONES = 4  # colours that the style sheets have for series
_NARROWEST_TICK = 80  # a label wraps to fit between its neighbours, down to this width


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
            obstacles += along(corners)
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
    """Draw as many ticks of the horizontal axis as fit, giving priority to the last and the first."""
    right, bottom = area.left + area.width, area.top + area.height
    room = max((area.width - 2 * _INSET) // len(ticks) - 6, _NARROWEST_TICK)
    taken: list[range] = []
    end = bottom
    for tick in (ticks[-1], *ticks[:-1]):
        x, _ = _at(area, tick.place, 0)
        size = max(text_width(line.rstrip(), "small") for line in text.wrap(tick.label, SIZES["small"], room))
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
