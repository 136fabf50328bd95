"""An author's HTML comments, which are notes to self and are never published."""

import re
from collections.abc import Iterator
from itertools import accumulate

from generator.evidence.yamltext import decode_prose

_MARK = "<!--"
# An escape and a code span are matched only to be stepped over.
_NEXT = re.compile(r"\\.|(?<!`)(`+)(?!`)(?:(?!\n[ \t]*\n).)*?(?<!`)\1(?!`)|<!--", re.DOTALL)


def without_comments(text: str) -> str:
    """Markdown without the comments outside its code. One that starts a line leaves blank lines in its place."""
    kept, copied = [], 0
    for start, end, starts_line in _comments(text):
        kept += [text[copied:start], "\n" * text.count("\n", start, end) if starts_line else ""]
        copied = end
    return "".join([*kept, text[copied:]])


def unclosed_comments(text: str) -> list[int]:
    """The line of each `<!--` that has no `-->` of its own, so that it hides the text after it or is itself shown."""
    starts = (
        start
        for start, end, _ in _comments(text)
        if not text.endswith("-->", start, end) or _MARK in text[start + 1 : end]
    )
    return [text.count("\n", 0, start) + 1 for start in starts]


def _comments(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each comment starts and ends, and whether it starts a line.

    As in CommonMark, one that is never closed runs to the end if it starts a line, and otherwise hides nothing.
    """
    if _MARK not in text:
        return
    position = 0
    for code_start, code_end in [*_code_blocks(text), (len(text), len(text))]:
        while position < code_start and (match := _NEXT.search(text, position, code_start)):
            start, position = match.span()
            if match[0] != _MARK:
                continue
            starts_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
            if (closing := text.find("-->", start + len("<!"))) >= 0:
                end = closing + len("-->")
            else:
                end = len(text) if starts_line else start
            position = max(position, end)
            yield start, end, starts_line
        position = max(position, code_end)


def as_published(path: str, data: bytes) -> bytes:
    """The bytes that a release stores for a file. Only Markdown that has comments differs from its working copy."""
    if _MARK.encode() not in data.replace(b"\0", b""):  # in UTF-16 too
        return data
    text = decode_prose(data, path)
    published = without_comments(text)
    return data if published == text else published.encode()


def _code_blocks(text: str) -> list[tuple[int, int]]:
    """The start and end offsets of each code block."""
    from markdown_it import MarkdownIt

    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    lines = [token.map for token in tokens if token.type in ("fence", "code_block") and token.map]
    return [(line_starts[first], line_starts[after]) for first, after in lines]
