"""What a Markdown file holds besides its text: front matter, and HTML comments, which are never published.

In a README or a guide, keys of front matter that are for other tools, like `tags`, are passed over.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal

from generator.evidence.records.values import Date, Json, Name, Record, Text
from generator.evidence.yamltext import decode_prose, parse_yaml

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_MARK = "<!--"
# An escape and a code span are matched only to be stepped over.
_NEXT = re.compile(r"\\.|(?<!`)(`+)(?!`)(?:(?!\n[ \t]*\n).)*?(?<!`)\1(?!`)|<!--", re.DOTALL)


class ReadmeFrontMatter(Record, forbid_unknown_fields=False):
    labels: Text | None = None  # who made the expected answers
    classes: dict[str, Text] = {}  # what each class tests
    class_names: dict[str, Text] = {}  # what pages call each class
    controls: dict[str, Text] = {}  # a translation of each control's `why`, by its ID


class Author(Record, forbid_unknown_fields=False):
    name: str = ""


class GuideFrontMatter(Record, forbid_unknown_fields=False):
    title: str | int | None = None
    description: str | None = None
    author: str | Author | list[str | Author] | None = None
    authors: str | list[str | Author] | None = None
    date: str | int | None = None
    draft: bool | None = None  # a guide that says so cannot be released
    replaces: Name | list[Name] = []


NoticeKind = Literal["resolution", "correction", "dispute", "withdrawal", "removal"]


class NoticeFrontMatter(Record):
    kind: NoticeKind
    about: Text
    date: Date
    resolves: Text | None = None  # the name of the dispute that a resolution closes


def split_front_matter(data: bytes, file: str) -> tuple[Json, str]:
    """The front matter and the body. Blank lines replace the front matter in the body, to keep line numbers."""
    text = decode_prose(data, file)
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    front = parse_yaml("\n" * text.count("\n", 0, match.start(1)) + match[1], file)
    return {} if front is None else front, "\n" * match[0].count("\n") + text[match.end() :]


def without_comments(text: str) -> str:
    """Remove the HTML comments from Markdown, except those inside code.

    A comment that starts a line is replaced by blank lines, so that the line numbers after it do not change.
    """
    kept, copied = [], 0
    for start, end, starts_line in _comments(text):
        kept += [text[copied:start], "\n" * text.count("\n", start, end) if starts_line else ""]
        copied = end
    return "".join([*kept, text[copied:]])


def unclosed_comments(text: str) -> list[int]:
    """Return the line number of each `<!--` without its own `-->`. It would hide later text, or appear on the page."""
    starts = (
        start
        for start, end, _ in _comments(text)
        if not text.endswith("-->", start, end) or _MARK in text[start + 1 : end]
    )
    return [text.count("\n", 0, start) + 1 for start in starts]


def _comments(text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the start and end offsets of each HTML comment, and whether the comment starts a line.

    As in CommonMark, an unclosed comment runs to the end of the text if it starts a line, and is otherwise empty.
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
    """Return a Markdown file's bytes without its HTML comments. A file with no comments is returned unchanged."""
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
