"""A text that an author wrote in Markdown. A model's output never comes here."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from markdown_it.token import Token
from markupsafe import Markup
from msgspec import Struct

from generator.articles.embed_lines import with_captions
from generator.articles.html import render
from generator.articles.outline import Heading
from generator.articles.own_links import add_bare_addresses
from generator.articles.passages import Spot, passages_of_markdown
from generator.articles.text import plain_text, shortened
from generator.evidence.records.front_matter import GuideFrontMatter, ReadmeFrontMatter
from generator.language.language import Language
from generator.project.notices.notice import Notice

if TYPE_CHECKING:
    from generator.articles.citations import Citation

_TEASER_LENGTH = 220
_BREAK = Token("paragraph_close", "p", -1)


class Destination(NamedTuple):
    """Where a link or a picture leads, and what the build adds to it."""

    url: str  # from the site's root, if it leads to this site
    fill: str = ""  # in place of a link's own text, or of a picture's description
    note: str = ""  # what must travel with it
    dagger: str = ""  # a status that is only about part of what is cited
    kind: Literal["page", "figure", "outside", "dead"] = "page"  # a dead link is shown as its text


class Document(Struct, eq=False, dict=True):
    """Its title and summary are whole, and its HTML can be had, once `finish` has given its links their places."""

    path: str
    language: str
    tokens: list[Token]
    heading: Token | None = None  # the words of its title
    description: Token | None = None
    sections: Sequence[Heading] = ()
    front: GuideFrontMatter | ReadmeFrontMatter | None = None
    footnote_scope: str = ""
    state: Literal["released", "draft", "edited"] = "released"  # `edited`: it is released with another text
    noticed: dict[Notice, None] = {}  # those that its daggers point to
    annotated: dict[str, str] = {}  # its title or summary, with the notes of figures in it
    embeds: dict[Spot, "Citation"] = {}  # those that lead somewhere
    closed: Sequence["Citation"] = ()  # what it cites or embeds that is withdrawn or removed
    _t: Language | None = None

    def __post_init__(self) -> None:
        apart = [words for words in (self.heading, self.description) if words]
        apart = [words for words in apart if not any(words is token for token in self.tokens)]
        self.blocks = [
            *(token for words in apart for token in (words, _BREAK)),
            *with_captions(self.tokens),
        ]  # all its text
        self.passages = passages_of_markdown(self.blocks)  # as it was written
        for passage in self.passages:
            add_bare_addresses(passage)

    @property
    def guide_front(self) -> GuideFrontMatter:
        assert isinstance(self.front, GuideFrontMatter), f"{self.path} is no guide"
        return self.front

    @property
    def links(self) -> list[Spot]:
        return [spot for passage in self.passages for spot in passage.spots]

    @property
    def anchors(self) -> set[str]:
        return {anchor for section in self.sections for anchor in section.anchors}

    @property
    def title(self) -> str:
        return self._safe(plain_text(self.heading))

    @property
    def summary(self) -> str:
        """The description or else the first paragraph, as plain text."""
        return self._safe(plain_text(self._opening))

    @property
    def teaser(self) -> str:
        """The summary, short enough for a list."""
        return self._safe(shortened(self._opening, _TEASER_LENGTH))

    def html(self, page_url: str) -> Markup:
        return Markup().join(self.stretches(page_url))

    def stretches(self, page_url: str) -> list[Markup]:
        """The HTML before each embed, and after the last."""
        ends = [place for place, token in enumerate(self.tokens) if token.type == "embed"]
        return [
            self._html(self.tokens[start + 1 : end], page_url) for start, end in pairwise([-1, *ends, len(self.tokens)])
        ]

    def captions(self, page_url: str) -> dict[Spot, Markup]:
        """Of its embeds, in order."""
        captions = (token.meta["caption"] for token in self.tokens if token.type == "embed")
        spots = (spot for spot in self.links if spot.kind == "embed")
        return {spot: self._html([caption], page_url) for spot, caption in zip(spots, captions, strict=True)}

    def description_html(self, page_url: str) -> Markup:
        is_annotated = plain_text(self.description) in self.annotated
        return Markup.escape(self.summary) if is_annotated else self._html([self.description], page_url)

    def finish(self, destinations: Mapping[Spot, Destination], t: Language) -> None:
        self._t = t
        by_token = {id(spot.token): destination for spot, destination in destinations.items()}
        for block in self.blocks if by_token else ():
            if block.children:
                block.children = list(_pointed(block.children, by_token, t))

    def _html(self, tokens: Sequence[Token | None], page_url: str) -> Markup:
        assert self._t, f"the links of {self.path} are not resolved yet"
        return render([token for token in tokens if token], page_url, self.footnote_scope, self._t)

    def _safe(self, text: str) -> str:
        return self.annotated.get(text, text)

    @property
    def _opening(self) -> Token | None:
        """A paragraph in a callout, a quotation or a list stands for the text only if there is no other."""
        if self.description:
            return self.description
        nested = None
        for index, token in enumerate(self.tokens):
            if token.type == "paragraph_open" and plain_text(self.tokens[index + 1]):
                if not token.level:
                    return self.tokens[index + 1]
                nested = nested or self.tokens[index + 1]
        return nested


def _pointed(words: list[Token], destinations: Mapping[int, Destination], t: Language) -> Iterator[Token]:
    link: Destination | None = None
    depth = 0  # of round brackets
    for place, token in enumerate(words):
        destination = destinations.get(id(token))
        if destination and destination.url:
            token.meta["url"] = destination.url
        if destination and token.type == "image":
            token.meta["description"] = destination.fill
        elif destination:
            link = destination
            yield from _opened(token, link)
            continue
        if link and token.type == "link_close":
            after = next((later.content for later in words[place : place + 4] if later.content), "")
            yield from _closed(token, link, _brackets(depth > 0, after), t)
            link = None
        elif not (link and link.fill):
            if token.type == "text":
                depth = max(depth + token.content.count("(") - token.content.count(")"), 0)
            yield token


def _brackets(is_in_brackets: bool, after: str) -> tuple[str, str]:
    """What stands before and after a link's notes, so that no round brackets nest."""
    if not is_in_brackets:
        return " (", ")"
    return (", ", "") if after.startswith(")") else (" [", "]")


def _opened(token: Token, link: Destination) -> Iterator[Token]:
    if link.kind in ("figure", "outside"):
        token.attrs["class"] = "figure filled" if link.kind == "figure" and link.fill else link.kind
    if link.kind != "dead":
        yield token
    if link.note:  # only its own words are underlined
        yield Token("words_open", "span", 1, attrs={"class": "words"})
    if link.fill:
        yield Token("text", "", 0, content=link.fill)


def _closed(token: Token, link: Destination, brackets: tuple[str, str], t: Language) -> Iterator[Token]:
    if link.note:
        yield Token("words_close", "span", -1)
    if link.note or link.dagger:
        # Plain text has no foot for a dagger to point to, so there a figure's is spelled out.
        plain = t.in_turn(filter(None, [link.note, link.dagger if link.kind == "figure" else ""]))
        yield Token(
            "notes", "", 0, content=plain, meta={"note": link.note, "dagger": link.dagger, "brackets": brackets}
        )
    if link.kind != "dead":
        yield token
