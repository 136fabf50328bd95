"""Prose as plain text: titles and summaries, and paragraphs with the positions of their links."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from html.parser import HTMLParser
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from msgspec import Struct

from generator.language.untranslated import joined

WORDLESS = "\ufffc"  # holds the place of a link or a picture that has no text
BLANK = "_"  # replaces a character that must not be read, so that positions in the text stay the same
Kind = Literal["link", "bare", "image", "embed"]  # the text of a bare link is its address

_INLINE_TAGS = {"a", "abbr", "b", "br", "cite", "code", "data", "del", "em", "font", "i", "img", "ins", "kbd", "mark"}
_INLINE_TAGS |= {"q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
_UNREAD_TAGS = ("script", "style")
_SENTENCE_END = re.compile(r"(?<!\b(?:vs|cf|ca))(?<!\bapprox)(?<!\.[a-z])[.!?][\"'”’»)]*\s+|[。\uff01\uff1f]")


class Spot(Struct, eq=False):
    """A link or a picture in a paragraph. `start` and `end` are the offsets of its text in the paragraph's text."""

    href: str
    kind: Kind
    line: int
    start: int
    end: int = 0
    token: Token | None = None


class Sentence(NamedTuple):
    start: int
    end: int
    spots: list[Spot]


class Passage(Struct, eq=False):
    """The plain text of one paragraph, heading or table cell, with the positions of its links."""

    line: int
    text: str = ""  # code stands between backticks
    spots: list[Spot] = []

    def text_of(self, spot: Spot, text: str = "") -> str:
        """Return a link's text, or the caption of an embedded chart.

        Pass `text` to read the same positions from a copy of this passage's text in which some parts are blanked out.
        """
        text = text or self.text
        return text[spot.end :] if spot.kind == "embed" else text[spot.start : spot.end]

    def _unlinked(self, filler: str) -> str:
        return blanked(self.text, ((spot.start, spot.end) for spot in self.spots), filler)

    def prose(self) -> str:
        """Return the text with its links and code overwritten by spaces, so that all other words keep their offsets."""
        return re.sub("`[^`]*`", lambda code: " " * len(code[0]), self._unlinked(" "))

    def sentences(self) -> list[Sentence]:
        """The sentences that have links."""
        starts = [0, *(end.end() for end in _SENTENCE_END.finditer(self._unlinked(BLANK))), len(self.text) + 1]
        spots: dict[int, list[Spot]] = {}
        for spot in self.spots:
            spots.setdefault(bisect_right(starts, spot.start), []).append(spot)
        return [Sentence(starts[index - 1], starts[index], found) for index, found in spots.items()]


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str = BLANK) -> str:
    """Overwrite each (start, end) span of `text` with `filler` characters, so that no other character moves."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def plain_text(inline: Token | None) -> str:
    """Return an inline token's text without markup, including the values and notes added to its cited figures."""
    whole = joined("", (text for text, _ in _pieces(inline)))
    return whole if whole == whole.strip() else whole.strip()  # `strip` forgets which words are untranslated


def unlinked_text(inline: Token | None) -> str:
    return "".join(" " if is_linked else text for text, is_linked in _pieces(inline))


def shortened(inline: Token | None, most: int) -> str:
    """Return the plain text, cut between words to about `most` characters.

    It is never cut inside a link, where a cited figure would lose its caveats.
    """
    whole = plain_text(inline)
    if len(whole) <= most:
        return whole
    kept = ""
    for text, is_linked in _pieces(inline):
        if not is_linked and len(kept + text) > most:
            room = max(most - len(kept), 0)
            words = text[: room + 1].rpartition(" ")[0] if " " in whole[:most] else text[:room]
            return kept + words.rstrip(",;:( ") + "…"
        kept += text
    return whole


def _pieces(inline: Token | None) -> Iterator[tuple[str, bool]]:
    is_linked = False
    for token in (inline and inline.children) or []:
        is_linked = token.type == "link_open" or (is_linked and token.type != "link_close")
        if token.type == "notes":
            yield " (" + token.content + ")" if token.content else "", is_linked
        elif token.type != "image":
            yield " " if token.type.endswith("break") else token.content, is_linked


def passages_of_markdown(tokens: Sequence[Token]) -> list[Passage]:
    """The passages of parsed Markdown, including those of any HTML in it."""
    reader = _Reader()
    for token in tokens:
        reader.read_block(token)
    return reader.finished()


def passages_of_html(text: str) -> list[Passage]:
    reader = _Reader()
    reader.read_html(text)
    return reader.finished()


class _Reader(HTMLParser):
    """Collects the plain text and links of each paragraph, heading and table cell, from Markdown tokens or HTML."""

    def __init__(self) -> None:
        super().__init__()
        self._line = 1
        self._passages = [Passage(1)]
        self._link: Spot | None = None
        self._unread = False

    def finished(self) -> list[Passage]:
        self._boundary("table", opens=False)
        return [passage for passage in self._passages if passage.text.strip()]

    def read_block(self, token: Token) -> None:
        if token.map:
            self._line = token.map[0] + 1
        if token.type == "inline":
            self._read_inline(token.children or [])
            self._boundary("p", opens=False)
        elif token.type == "html_block":
            self.read_html(token.content)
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
        for token in tokens:
            if token.type == "link_open":
                self._open_link(str(token.attrs["href"]), "bare" if token.info == "auto" else "link", token)
            elif token.type == "link_close":
                self._close_link()
            elif token.type == "image":
                self._add_image(str(token.attrs["src"]), "".join(_words(token.children or [])), token)
            elif token.type == "embedded":  # the rest of the passage is its caption
                self._passages[-1].spots.append(
                    Spot(unquote(str(token.attrs["src"])), "embed", self._here, 0, 1, token)
                )
                self._add(f"{WORDLESS} ")
            elif token.type == "html_inline":
                self.read_html(token.content)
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
            passage.line = self._here
        passage.text += re.sub("[ \n\t]+", " ", text)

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
        """Handle an HTML tag: a block-level one, such as `<p>`, ends the current passage unless it is inside a link."""
        if self._link and tag not in ("table", "tr", "td", "th", "li") and (opens or not self._link.token):
            self._add(" ")
            return
        self._close_link()
        self._passages.append(Passage(self._here))


def _words(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        yield from _words(token.children) if token.children else [" " if "break" in token.type else token.content]
