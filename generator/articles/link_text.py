"""Writing a document's resolved links into its tokens: their addresses, filled-in texts, notes and marks."""

import re
from collections.abc import Container, Iterator, Mapping
from itertools import count, product
from string import ascii_lowercase
from typing import Literal, NamedTuple

from markdown_it.token import Token

from generator.articles.citations import BadLink, Citation
from generator.articles.own_links import SCHEME
from generator.articles.wording import WHOLE_CLAIM, Retest, SourceNote, SourceNotes, claim
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Run
from generator.library.prose.document import CitedSentence, Document
from generator.library.prose.passages import WORDLESS, Passage, Spot

TO_FILL_IN = (WORDLESS, "%", WHOLE_CLAIM)  # the link texts that the build replaces


class Link(NamedTuple):
    """Where a link or a picture leads, and what the build adds to it."""

    url: str  # from the site's root; empty if it leads elsewhere or nowhere
    fill: str = ""  # replaces a link's own text, or a picture's description
    kind: Literal["page", "figure", "claim", "outside", "dead"] = "page"  # a dead link is shown as plain text
    notes: tuple[str, ...] = ()  # caveats and statuses, shown in brackets after its text
    dagger: str = ""  # the statuses that concern only some of the cited cases
    run: Run | None = None
    source: SourceNote | None = None

    @property
    def retests(self) -> list[Retest]:
        """The newer results to give in the text itself. One that repeats the figure is left to the source note."""
        return [retest for retest in self.source.retests if retest.differs] if self.source else []


def links_of(
    passage: Passage, cited: Mapping[Spot, Citation], faults: Mapping[Spot, BadLink], sources: SourceNotes, t: Language
) -> Iterator[tuple[Spot, Link]]:
    badges = {spot: _badge_text(cited[spot], t) for spot in passage.spots if spot.kind == "image" and spot in cited}
    for spot in passage.spots:
        text = passage.text_of(spot).strip()
        if spot in badges:
            yield spot, Link(cited[spot].url, badges[spot])
        elif spot in cited and spot.kind != "embed":
            around = "".join(words for badge, words in badges.items() if spot.start <= badge.start < spot.end)
            is_bare = spot.kind == "bare"
            text = WORDLESS if is_bare and spot.href.lower().startswith(SCHEME) else around or text
            yield spot, _cited_link(cited[spot], text, passage.text if is_bare else text, sources, t)
        elif spot in faults and not spot.href.startswith("http"):
            yield spot, Link("", t("figure.unavailable") if text in TO_FILL_IN else "", "dead")
        elif spot.kind == "link":
            yield spot, Link("", spot.href if text == WORDLESS else "", "outside")


def _badge_text(citation: Citation, t: Language) -> str:
    """Each build draws a badge again, so it writes the badge's description again too."""
    if not (citation.run and citation.figure):
        return ""
    name = citation.run.name_of(citation.figure.configuration)
    return f"{name}: {run_text.quoted(citation.run, citation.figure, t)}"


def _cited_link(citation: Citation, text: str, said: str, sources: SourceNotes, t: Language) -> Link:
    """`said` is the text in which the author may have given the notes already."""
    run, figure = citation.run, citation.figure
    of_cases = [t(f"status.{status}") for status in citation.standing.statuses if status.startswith("case_")]
    notes = tuple(not_yet_said([note for note in citation.notes(t) if note not in of_cases], said))
    link = Link(citation.url, citation.title if text in TO_FILL_IN else "", "page", notes, t.in_turn(of_cases), run)
    if not (run and figure):
        return (
            link._replace(fill=citation.claim or t("figure.unavailable"), kind="claim") if text == WHOLE_CLAIM else link
        )
    link = link._replace(kind="figure", source=sources.of(run, figure))
    if text == WHOLE_CLAIM:
        return link._replace(fill=citation.claim or claim(run, figure, t), kind="claim")
    return link._replace(fill=t.percentage(figure)) if text == "%" and figure.share is not None else link


def not_yet_said(notes: list[str], text: str) -> list[str]:
    """Text that was copied from a page has its notes already, in brackets. "Not disputed" does not count."""
    return [note for note in notes if not re.search(rf"[(;,]\s*{re.escape(note)}\s*[;,)]", text)]


def write_links(document: Document, links: Mapping[Spot, Link], t: Language) -> None:
    """Source notes are lettered through the document. A figure that one block cites twice has one note there."""
    by_token = {id(spot.token): link for spot, link in links.items() if spot.token}
    letters = ("".join(word) for length in count(1) for word in product(ascii_lowercase, repeat=length))
    for block in document.blocks():
        here = [by_token[id(child)] for token in block for child in token.children or () if id(child) in by_token]
        marks = {source: next(letters) for source in dict.fromkeys(link.source for link in here if link.source)}
        writer = _BlockWriter(by_token, marks, {link.run for link in here}, t)
        for token in block:
            if token.children:
                token.children = list(writer.words(token.children))


class _BlockWriter(NamedTuple):
    links: Mapping[int, Link]  # by the identity of the token that opens each
    marks: Mapping[SourceNote, str]
    runs: set[Run | None]  # those that the block cites
    t: Language

    def words(self, tokens: list[Token]) -> Iterator[Token]:
        link: Link | None = None
        depth = 0  # of round brackets
        for place, token in enumerate(tokens):
            found = self.links.get(id(token))
            if found and found.url:
                token.meta["url"] = found.url
            if found and token.type == "image":
                token.meta["description"] = found.fill
            elif found:
                link = found
                yield from self._opening(token, link)
                continue
            if link and token.type == "link_close":
                after = next((later.content for later in tokens[place : place + 4] if later.content), "")
                yield from self._closing(token, link, _brackets(depth > 0, after))
                link = None
            elif not (link and link.fill):
                if token.type == "text":
                    depth = max(depth + token.content.count("(") - token.content.count(")"), 0)
                yield token

    def _opening(self, token: Token, link: Link) -> Iterator[Token]:
        if link.kind not in ("page", "dead"):
            token.attrs["class"] = "figure filled" if link.kind == "figure" and link.fill else link.kind
        if link.kind != "dead":
            yield token
        if self._note(link):  # only the link's own words are underlined
            yield Token("words_open", "span", 1, attrs={"class": "words"})
        if link.fill:
            yield Token("text", "", 0, content=link.fill)

    def _closing(self, token: Token, link: Link, brackets: tuple[str, str]) -> Iterator[Token]:
        if note := self._note(link):
            yield Token("words_close", "span", -1)
        # A title or a summary is plain text that is shown alone, so there a figure's dagger and re-tests are spelt out.
        more = [link.dagger, *(retest.text for retest in link.retests)] if link.source else []
        plain = self.t.in_turn(filter(None, [*link.notes, *more]))
        if plain or link.dagger:
            yield Token("notes", "", 0, content=plain, meta={"note": note, "dagger": link.dagger, "brackets": brackets})
        if link.kind != "dead":
            yield token
        if link.source:
            yield Token("source_mark", "", 0, meta={"source": link.source, "mark": self.marks[link.source]})

    def _note(self, link: Link) -> str:
        """A block that cites the newer run too, as a comparison does, need not repeat it after the older figure."""
        retests = [one.text for one in link.retests if one.run not in self.runs]
        return self.t.in_turn([*link.notes, *retests])


def _brackets(is_in_brackets: bool, after: str) -> tuple[str, str]:
    """What stands before and after a link's notes, so that no round brackets nest."""
    if not is_in_brackets:
        return " (", ")"
    return (", ", "") if after.startswith(")") else (" [", "]")


def cited_sentences(passage: Passage, links: Mapping[Spot, Link], wanted: Container[Spot]) -> Iterator[CitedSentence]:
    """The sentences in which one of the `wanted` links cites a figure, as they will read once filled in."""
    for start, end, spots in passage.sentences():
        citing = [spot for spot in spots if spot in links and links[spot].source]
        if not any(spot in wanted for spot in citing):
            continue
        pieces = []
        for spot in spots:
            if spot in links and links[spot].fill and spot.start >= start:
                pieces += [passage.text[start : spot.start], links[spot].fill]
                start = spot.end
        text = "".join([*pieces, passage.text[start:end]]).replace(WORDLESS, "").strip()
        yield CitedSentence(citing[0].line, text, list(dict.fromkeys(str(links[spot].source) for spot in citing)))
