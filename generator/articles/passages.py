"""Prose as a reader meets it: paragraphs and cells of plain text, each with the places of its links."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import Literal
from urllib.parse import unquote

from markdown_it.token import Token
from msgspec import Struct

WORDLESS = "\ufffc"  # holds the place of a link or a picture that has no text
Kind = Literal["link", "bare", "image", "embed"]  # the text of a bare link is its address

_INLINE_TAGS = {"a", "abbr", "b", "br", "cite", "code", "data", "del", "em", "font", "i", "img", "ins", "kbd", "mark"}
_INLINE_TAGS |= {"q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
_UNREAD_TAGS = ("script", "style")


class Spot(Struct, eq=False):
    """A link or a picture, and the part of its passage that is its text."""

    href: str
    kind: Kind
    line: int
    start: int
    end: int = 0
    token: Token | None = None


class Passage(Struct, eq=False):
    line: int
    text: str = ""  # code stands between backticks
    spots: list[Spot] = []
    labels: str = ""  # of a table's cell: the headers of its column and its row
    lead_in: str = ""  # what it may be the source of: the rest of its row, or what comes before its footnote's mark

    def text_of(self, spot: Spot) -> str:
        """An embed's is its caption."""
        return self.text[spot.end :] if spot.kind == "embed" else self.text[spot.start : spot.end]

    def unlinked(self) -> str:
        """The same length of text, less that of its links."""
        characters = list(self.text)
        for spot in self.spots:
            characters[spot.start : spot.end] = " " * (spot.end - spot.start)
        return "".join(characters)

    def prose(self) -> str:
        """The same, less its code too."""
        return re.sub("`[^`]*`", lambda code: " " * len(code[0]), self.unlinked())


def passages_of_markdown(tokens: Sequence[Token]) -> list[Passage]:
    """Any HTML among the tokens is read too."""
    reader = _Reader()
    for token in tokens:
        reader.read_block(token)
    return reader.finished()


def passages_of_html(text: str) -> list[Passage]:
    reader = _Reader()
    reader.read_html(text)
    return reader.finished()


class _Reader(HTMLParser):
    """Markdown's tokens and HTML's tags make the same passages."""

    def __init__(self) -> None:
        super().__init__()
        self._line = 1
        self._passages = [Passage(1)]
        self._link: Spot | None = None
        self._rows: list[list[list[Passage]]] = []  # of the table that is open; a cell may have several passages
        self._footnote_marks: dict[int, tuple[Passage, int]] = {}
        self._lead_in = ""
        self._unread = False

    def finished(self) -> list[Passage]:
        self._boundary("table", opens=False)
        return [passage for passage in self._passages if passage.text.strip()]

    def read_block(self, token: Token) -> None:
        if token.map:
            self._line = token.map[0] + 1
        if token.type == "inline":
            self._read_inline(token.children or [])
        elif token.type == "html_block":
            self.read_html(token.content)
        elif token.type == "footnote_open" and token.meta["id"] in self._footnote_marks:
            passage, place = self._footnote_marks[token.meta["id"]]
            self._lead_in = passage.unlinked()[:place]
        else:
            self._boundary(token.tag, opens=token.nesting == 1)

    def read_html(self, text: str) -> None:
        self.reset()
        self.feed(text)
        self.close()
        self._line += text.count("\n")
        self.reset()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = {name: (value or "").strip() for name, value in attrs}
        self._unread = tag in _UNREAD_TAGS
        if tag == "a" and "href" in found:
            self._open_link(found["href"], "link")
        elif tag == "img":
            self._add_image(found.get("src", ""), found.get("alt", ""))
        elif tag in ("br", "code"):
            self._add(" " if tag == "br" else "`")
        elif tag not in _INLINE_TAGS:
            self._boundary(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._unread = False
        if tag == "a":
            self._close_link()
        elif tag == "code":
            self._add("`")
        elif tag not in _INLINE_TAGS:
            self._boundary(tag, opens=False)

    def handle_data(self, data: str) -> None:
        if not self._unread:
            self._add(data)

    @property
    def _here(self) -> int:
        return self._line + self.getpos()[0] - 1

    def _read_inline(self, tokens: Sequence[Token]) -> None:
        passage = self._passages[-1]
        for token in tokens:
            if token.type == "link_open":
                self._open_link(str(token.attrs["href"]), "bare" if token.info == "auto" else "link", token)
            elif token.type == "link_close":
                self._close_link()
            elif token.type == "image":
                self._add_image(str(token.attrs["src"]), "".join(_words(token.children or [])), token)
            elif token.type == "embedded":  # the rest of the passage is its caption
                passage.spots.append(Spot(unquote(str(token.attrs["src"])), "embed", self._here, 0, 1, token))
                self._add(f"{WORDLESS} ")
            elif token.type == "html_inline":
                self.read_html(token.content)
            elif token.type == "footnote_ref":
                self._footnote_marks.setdefault(token.meta["id"], (passage, len(passage.text)))
            elif token.type == "code_inline":
                self._add(f"`{token.content}`")
            elif token.type.endswith("break"):
                self._add(" ")
                self._line += 1
            else:
                self._add(token.content)

    def _add(self, text: str) -> None:
        passage = self._passages[-1]
        if not passage.text:
            passage.line, passage.lead_in = self._here, self._lead_in
        for space in "\n\t":
            text = text.replace(space, " ")
        passage.text += " ".join(filter(None, f"<{text}>".split(" ")))[1:-1]

    def _open_link(self, href: str, kind: Kind, token: Token | None = None) -> None:
        self._close_link()
        self._link = Spot(unquote(href), kind, self._here, len(self._passages[-1].text), token=token)
        self._passages[-1].spots.append(self._link)

    def _close_link(self) -> None:
        if not (link := self._link):
            return
        passage = self._passages[-1]
        if not passage.text[link.start :].strip():
            self._add(WORDLESS)
        if "//" in link.href and unquote(passage.text[link.start :]).strip() == link.href:
            link.kind = "bare"
        link.end, self._link = len(passage.text), None

    def _add_image(self, source: str, description: str, token: Token | None = None) -> None:
        passage = self._passages[-1]
        start = len(passage.text)
        self._add(description.strip() or f"{WORDLESS} ")
        passage.spots.append(Spot(unquote(source), "image", self._here, start, len(passage.text), token))

    def _boundary(self, tag: str, *, opens: bool) -> None:
        """A block's tag ends a passage, unless the block is inside a link."""
        if self._link and tag not in ("table", "tr", "td", "th", "li") and (opens or not self._link.token):
            self._add(" ")
            return
        self._close_link()
        self._passages.append(Passage(self._here))
        if tag == "table":
            _label_cells(self._rows)
            self._rows = []
        elif tag == "tr" and opens:
            self._rows.append([])
        elif tag in ("td", "th") and opens and self._rows:
            self._rows[-1].append([])
        if self._rows and self._rows[-1]:
            self._rows[-1][-1].append(self._passages[-1])


def _words(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        yield from _words(token.children) if token.children else [" " if "break" in token.type else token.content]


def _label_cells(rows: list[list[list[Passage]]]) -> None:
    texts = [[" ".join(passage.text for passage in cell).strip() for cell in row] for row in rows]
    for row, row_texts in zip(rows[1:], texts[1:], strict=True):
        unlinked = " | ".join(passage.text for cell in row for passage in cell if passage.text and not passage.spots)
        for column, cell in enumerate(row):
            header = texts[0][column] if column < len(texts[0]) else ""
            for passage in cell:
                passage.labels, passage.lead_in = f"{row_texts[0]} | {header}", unlinked
