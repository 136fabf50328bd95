"""Measuring and wrapping text without a font. Text is never truncated, since names often differ only at the end."""

import math
import re
import unicodedata
from functools import cache

# In ems: a little above Helvetica's and Arial's, in which charts are set, so that bold and a stand-in font fit too.
_WIDTHS = {" .,:;'!|ijlI": 0.31, "()[]/-·ftr": 0.39, "mwMW%@—…": 0.95, "ABCDEFGHKNOPQRSTUVXYZ&": 0.76}
_USUAL, _FOREIGN, _WIDE = 0.6, 0.78, 1.1
_ESCAPED = 3.6  # a control character is shown as \u0000
_PIECES = re.compile(r"[^ /_-]*[ /_-]|[^ /_-]+")


def width(text: str, size: float) -> float:
    """An upper estimate of the text's width, in pixels."""
    return size * math.fsum(map(_em_width, text))  # `sum` rounds differently from Python 3.12 on


def wrap(text: str, size: float, room: float) -> list[str]:
    """Wrap a text into lines of `room` pixels, breaking after a space, slash, hyphen or underscore if possible."""
    lines, line, used = [], "", 0.0
    for piece in _PIECES.findall(re.sub(r"[ \t\r\n]+", " ", text)):
        for unit in [piece] if width(piece.rstrip(" "), size) <= room else piece:
            if line and used + width(unit.rstrip(" "), size) > room:
                lines.append(line)
                line, used = "", 0.0
            line += unit
            used += width(unit, size)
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
