"""Finding the answer inside a reply. Each step is part of the format, and takes time in proportion to the text."""

import re
from typing import Literal

from generator.evidence import jsontext

Bounds = tuple[int, int]  # the start and the end of a stretch of text
ParseFailure = Literal[
    "empty",
    "bom",
    "fence",
    "prose",
    "duplicate_key",
    "trailing",
    "cut_off",
    "number",
    "too_deep",
    "too_long",
    "broken_character",
    "invalid",
    "no_match",
    "no_object",
    "open_reasoning",
]

THINK_TAG = re.compile("<(/?)think(?:ing)?>", re.IGNORECASE | re.ASCII)

# Neither end of a fence can stand inside valid JSON, where a line never starts or ends within a string.
_OPENING_FENCE = re.compile(
    r"^[ \t]*+(`{3,}+|~{3,}+)[^`\n]*+\n | (?<!`)(`{3,}+)[A-Za-z0-9]++[ \t\r]*+\n", re.MULTILINE | re.VERBOSE
)
_CLOSING_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)(?!\S) | (?<!`)(`{3,}+)(?=[ \t\r]*+$)", re.MULTILINE | re.VERBOSE)

_STRING = r'"(?:[^"\\]++|\\.)*+'
_START_OF_OBJECT = re.compile(rf'\{{\s*+(?:\}}|{_STRING}"\s*+:)', re.DOTALL)
_UP_TO_BRACE = re.compile(rf'(?:[\s,:\[\]0-9eE+.-]++|true|false|null|{_STRING}"?)*+([{{}}]?)', re.DOTALL)


class Unparsed(Exception):
    """Raised when no value can be read from a reply. `reason` is one of our names, never a library's message."""

    def __init__(self, reason: ParseFailure) -> None:
        self.reason = reason


def after_reasoning(text: str) -> Bounds:
    """Return the bounds of the text after the last closing tag like `</think>`. Some servers omit the opening tag."""
    tags = list(THINK_TAG.finditer(text))
    if not tags or _is_json_object(text):  # in a JSON object, a tag is part of the answer
        return 0, len(text)
    if not tags[-1][1]:
        raise Unparsed("open_reasoning")
    return tags[-1].end(), len(text)


def last_fence(text: str) -> Bounds:
    """Return the bounds of the last code fence's content, or else of the whole text.

    As in Markdown, a fence that is never closed runs to the end.
    """
    content, position = (0, len(text)), 0
    while opening := _OPENING_FENCE.search(text, position):
        marks = opening[1] or opening[2]
        closings = _CLOSING_FENCE.finditer(text, opening.end())
        closing = next((found for found in closings if (found[1] or found[2]).startswith(marks)), None)
        if closing is None:
            return (opening.end(), len(text)) if text[opening.end() :].strip() else content
        content, position = (opening.end(), closing.start()), closing.end()
    return content


def first_object(text: str) -> Bounds:
    """The first complete JSON object. An object inside a broken or cut-off object does not count."""
    position = 0
    while opening := _START_OF_OBJECT.search(text, position):
        position = _end_of_object(text, opening.start())
        if _is_json_object(text[opening.start() : position]):
            return opening.start(), position
    raise Unparsed("no_object" if text.strip() else "empty")


def _end_of_object(text: str, start: int) -> int:
    """Where the brace at `start` is closed, or else where the text stops looking like JSON."""
    depth, end = 0, start
    for stretch in _UP_TO_BRACE.finditer(text, start):
        brace, end = stretch[1], stretch.end()
        depth += 1 if brace == "{" else -1
        if not brace or not depth:
            break
    return end


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(jsontext.parse_strictly(text.encode()), dict)
    except ValueError:
        return False


TEXT_STEPS = {"reasoning": after_reasoning, "fence": last_fence, "prose": first_object}
