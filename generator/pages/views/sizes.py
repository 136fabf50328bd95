"""Estimates of the bytes that text will take on a page, and the splitting of lists into pages."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from generator.evidence import jsontext

_Item = TypeVar("_Item")

EXCERPT_PARTS = 10  # the most answers, tool calls or reasons that an abridged text shows
_EXCERPT_CHARACTERS = 2000

# The first byte, in UTF-8, of each character that a page may write as an entity or an escape.
_ESCAPED = bytes([*b"&<>\"'", *range(0x09), *range(0x0B, 0x20), 0x7F, 0xC2, 0xE2, 0xEF])
_GROWTH = 5  # the most bytes that escaping adds to one character
_TAG_BYTES = 35  # about what the tags around one text take


def html_bytes(texts: Sequence[str]) -> int:
    """A slight overestimate of what these texts take on a page, escaped and each in an element of its own."""
    data = jsontext.encode("".join(texts))
    escaped = len(data) - len(data.translate(None, _ESCAPED))
    return len(data) + _GROWTH * escaped + _TAG_BYTES * len(texts)


def excerpt(text: str) -> str:
    """The start of a text that may be too long for a page."""
    return text if len(text) <= _EXCERPT_CHARACTERS else text[:_EXCERPT_CHARACTERS] + "…"


def paginate(items: Iterable[_Item], most: int, size: Callable[[_Item], int]) -> list[list[_Item]]:
    """Split items into pages whose sizes add up to `most` at most. A larger item has a page to itself."""
    pages: list[list[_Item]] = [[]]
    used = 0
    for item in items:
        needed = size(item)
        if pages[-1] and used + needed > most:
            pages.append([])
            used = 0
        pages[-1].append(item)
        used += needed
    return pages
