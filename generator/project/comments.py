"""An author's HTML comments, which are notes to self and are never published."""

import re
from itertools import accumulate

from generator.evidence.yamltext import decode_prose

_MARK = "<!--"
# An escape and a code span are matched only to be stepped over.
_NEXT = re.compile(r"\\.|(?<!`)(`+)(?!`)(?:(?!\n[ \t]*\n).)*?(?<!`)\1(?!`)|<!--", re.DOTALL)


def without_comments(text: str) -> str:
    """Remove comments outside code. One that starts a line leaves blank lines, so that line numbers stay right."""
    if _MARK not in text:
        return text
    kept, copied, position = [], 0, 0
    for code_start, code_end in [*_code_blocks(text), (len(text), len(text))]:
        while position < code_start and (match := _NEXT.search(text, position, code_start)):
            position = match.end()
            if match[0] != _MARK:
                continue
            starts_line = not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
            end = text.find("-->", match.start() + len("<!"))
            if end < 0 and not starts_line:
                continue
            position = end + len("-->") if end >= 0 else len(text)  # as in CommonMark, an open one runs to the end
            kept.append(text[copied : match.start()])
            if starts_line:
                kept.append("\n" * text.count("\n", match.start(), position))
            copied = position
        position = max(position, code_end)
    return "".join([*kept, text[copied:]])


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
