"""Cutting markup that is too heavy for one page into sheets that are each well formed."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(rb"<[^>]*>|[^<]+")  # the markup is ours, so a `<` always starts a tag
_VOID = re.compile(rb"<(?:br|hr|img|input|wbr)\b|<[^>]*/>")
_HEADING = re.compile(rb"\s*<(h[2-6]|p)\b.{0,2000}?</\1>", re.DOTALL)
_NAME = re.compile(rb"<([^\s>]+)")
_LONGEST_ESCAPE = 8  # bytes of an entity, or of one character
_LONGEST_WORD = 200


def sheets(markup: bytes, most: int) -> Iterator[bytes]:
    """Sheets of about `most` bytes. An element that is cut opens again with its heading, so each sheet can be read."""
    pieces: list[bytes] = []
    opened: list[tuple[bytes, bytes]] = []  # for each open element, what opens it again and what closes it
    room = most

    def turn() -> bytes:
        nonlocal pieces, room
        sheet = b"".join([*pieces, *(closing for _, closing in reversed(opened))])
        pieces, room = [opening for opening, _ in opened], most
        return sheet

    for match in _TOKEN.finditer(markup):
        token = match[0]
        if token.startswith(b"</"):
            opened.pop()
        elif token.startswith(b"<"):
            is_block = token.startswith(b"<div")
            if room < (most // 8 if is_block else -most // 8):  # between blocks, if one starts soon enough
                yield turn()
            if not _VOID.match(token):
                heading = _HEADING.match(markup, match.end()) if is_block or not opened else None
                name = _NAME.findall(token)[0]
                opened.append((token + (heading[0] if heading else b""), b"</%b>" % name))
        else:
            while len(token) > (length := max(room, 0) + most // 8):
                end = _end_of_word(token, length)
                pieces.append(token[:end])
                token = token[end:]
                yield turn()
        pieces.append(token)
        room -= len(token)
    yield turn()


def _end_of_word(text: bytes, length: int) -> int:
    """The last place up to `length` that is not within a word or, failing that, within an entity or a character."""
    if (space := text.rfind(b" ", length - _LONGEST_WORD, length)) > 0:
        return space + 1
    if (entity := text.rfind(b"&", length - _LONGEST_ESCAPE, length)) > 0:
        return entity
    while text[length] & 0xC0 == 0x80:  # it continues a character
        length -= 1
    return length
