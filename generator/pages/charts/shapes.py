"""The shapes that a chart is made of, the measuring of their text, and the layout of a chart as a file of its own.

Positions are whole pixels from the top left, and a `style` is a class in the style sheet. Text is wrapped and never
truncated, since names often differ only at the end.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

TextStyle = Literal["title", "name", "strong", "small", "note"]
Alignment = Literal["start", "middle", "end"]

SIZES: dict[TextStyle, int] = {"title": 19, "name": 13, "strong": 13, "small": 11, "note": 11}
_LEADING = 1.36
SHEET_WIDTH = 800  # in pixels, without the margins
_MARGIN = 24
_SPACE = 14

# In ems: a little above Helvetica's and Arial's, in which charts are set, so that bold and a stand-in font fit too.
_WIDTHS = {" .,:;'!|ijlI": 0.31, "()[]/-·ftr": 0.39, "mwMW%@—…": 0.95, "ABCDEFGHKNOPQRSTUVXYZ&": 0.76}
_USUAL, _FOREIGN, _WIDE = 0.6, 0.78, 1.1
_ESCAPED = 3.6  # a control character is shown as \u0000
_PIECES = re.compile(r"[^ /_-]*[ /_-]|[^ /_-]+")


class Text(Struct):
    x: int
    y: int  # of its baseline
    text: str
    style: TextStyle
    align: Alignment


class Box(Struct):
    x: int
    y: int
    width: float
    height: int
    style: str


class Line(Struct):
    path: str
    style: str


class Dot(Struct):
    x: int
    y: int
    style: str


class Mark(Struct):
    """A group of shapes in a chart, such as a dot and its label. With an `href` it is a link, described by `title`."""

    href: str = ""
    title: str = ""
    boxes: list[Box] = []
    lines: list[Line] = []
    dots: list[Dot] = []
    texts: list[Text] = []

    def write(self, words: str, style: TextStyle, x: int, top: int, room: int, align: Alignment = "start") -> int:
        """Add a text that wraps within `room` pixels, and return the y of its bottom."""
        size = SIZES[style]
        for line in wrap(words, size, room):
            self.texts.append(Text(x, top + size, line, style, align))
            top += line_height(style)
        return top

    def rule(self, style: str, *points: tuple[int, int]) -> None:
        """Add a line through the points. Consecutive lines of one style share a path, to keep the SVG small."""
        if not self.lines or self.lines[-1].style != style:
            self.lines.append(Line("", style))
        self.lines[-1].path += "M" + "L".join(f"{x} {y}" for x, y in points)


class Drawing(Struct):
    width: int
    height: int
    marks: list[Mark]  # the last is on top


def line_height(style: TextStyle) -> int:
    return round(SIZES[style] * _LEADING)


def text_width(words: str, style: TextStyle) -> int:
    return int(estimated_width(words, SIZES[style])) + 1


class Placed(Struct):
    left: int
    top: int
    drawing: Drawing


class Sheet(Struct):
    title: str
    description: str  # the chart in words
    width: int
    height: int
    parts: list[Placed]
    is_dark: bool = False


def paragraphs(*texts: tuple[str, TextStyle], href: str = "") -> Drawing:
    mark, bottom = Mark(href), 0
    for words, style in texts:
        if words:
            bottom = mark.write(words, style, 0, bottom, SHEET_WIDTH) + 3
    return Drawing(SHEET_WIDTH, bottom, [mark])


def stack(title: str, description: str, drawings: Sequence[Drawing]) -> Sheet:
    parts, top = [], _MARGIN
    for drawing in drawings:
        parts.append(Placed(_MARGIN, top, drawing))
        top += drawing.height + _SPACE
    return Sheet(title, description, SHEET_WIDTH + 2 * _MARGIN, top - _SPACE + _MARGIN, parts)


def estimated_width(text: str, size: float) -> float:
    """An upper estimate of the text's width, in pixels."""
    return size * math.fsum(map(_em_width, text))  # `sum` rounds differently from Python 3.12 on


def wrap(text: str, size: float, room: float) -> list[str]:
    """Wrap a text into lines of `room` pixels, breaking after a space, slash, hyphen or underscore if possible."""
    lines, line, used = [], "", 0.0
    for piece in _PIECES.findall(re.sub(r"[ \t\r\n]+", " ", text)):
        for unit in [piece] if estimated_width(piece.rstrip(" "), size) <= room else piece:
            if line and used + estimated_width(unit.rstrip(" "), size) > room:
                lines.append(line)
                line, used = "", 0.0
            line += unit
            used += estimated_width(unit, size)
    return [*lines, line] if line else lines


@cache
def _em_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Cc", "Cf"):
        return _ESCAPED
    if character.isascii() or character in "·—…":
        return next((em for characters, em in _WIDTHS.items() if character in characters), _USUAL)
    if category == "Mn":
        return 0
    return _WIDE if category == "So" or unicodedata.east_asian_width(character) in "WF" else _FOREIGN
