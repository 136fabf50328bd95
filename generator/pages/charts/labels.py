"""Finding a free place for each label of a plot."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

_CELL = 3  # pixels
_GAP = 9  # from a dot's centre to a label beside it
_RING = 14  # how much farther from the dot each ring of candidate places lies


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def nearest_to(self, x: int, y: int) -> tuple[int, int]:
        return min(max(x, self.left), self.left + self.width), min(max(y, self.top), self.top + self.height)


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
        """Reserve and return the first free place beside a point, or up to `rings` steps away from it."""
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


def along(corners: Sequence[tuple[int, int]]) -> Iterator[Area]:
    """Small areas that cover a line."""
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
