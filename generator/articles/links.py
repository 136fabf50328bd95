"""Resolves the links in the site's own prose, checks those in drafts, and fills in cited figures and caveats."""

import re
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from itertools import count, product
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal, NamedTuple

from markdown_it.token import Token

from generator.articles.citations import BadLink, Citation
from generator.articles.targets import SCHEME, Targets, add_bare_addresses
from generator.articles.wording import TO_FILL_IN, WHOLE_CLAIM, RetestNote, SourceNote, SourceNotes, claim
from generator.language import figure_text
from generator.language.language import Language, Languages
from generator.library import run_text
from generator.library.library import Library, Run
from generator.library.prose.document import CitedSentence, Document
from generator.library.prose.passages import WORDLESS, Passage, Spot, unlinked_text
from generator.library.prose.syntax import curl_quotes
from generator.project.layout import file_info

if TYPE_CHECKING:
    from generator.articles.claims import ClaimChecker


class Link(NamedTuple):
    """Where a link or a picture leads, and what the build adds to it."""

    url: str  # from the site's root; empty if it leads elsewhere or nowhere
    fill: str = ""  # replaces a link's own text, or a picture's description
    kind: Literal["page", "figure", "claim", "outside", "dead"] = "page"  # a dead link is shown as plain text
    notes: tuple[str, ...] = ()  # caveats and statuses, shown in brackets after its text
    dagger: str = ""  # the statuses that concern only some of the cited cases
    run: Run | None = None
    source: SourceNote | None = None
    claim: str = ""  # what a cited ranking or overall figure shows

    @property
    def retests(self) -> list[RetestNote]:
        """The cited model's newer results that differ from the cited figure, and so are shown in the running text."""
        return [retest for retest in self.source.retests if retest.differs] if self.source else []


def link_prose(library: Library, languages: Languages, base_url: str) -> None:
    """Resolve the links of every text, and refuse a draft with bad ones. Released prose is never refused."""
    library.audit.warnings += [gap for code in library.languages for gap in languages.gaps(code)]
    documents = list(library.documents())
    linkers = {code: _Linker(library, languages, code, base_url) for code in {one.language for one in documents}}
    for document in documents:
        document.t = languages.language(document.language)
        curl_quotes([token for block in document.blocks() for token in block], document.t.quotes)
        for passage in document.passages:
            add_bare_addresses(passage)
        if file_info(document.path).role == "guide":
            linkers[document.language].find_overtaken(document)
    # Titles that may hold a figure are completed first, because an empty link elsewhere is filled with a title.
    for document in sorted(documents, key=lambda document: not _title_may_cite(document)):
        linkers[document.language].link(document)
    library.audit.problems.raise_any()


def _title_may_cite(document: Document) -> bool:
    return bool(document.heading and re.search(r"[\d\[]", document.heading.content))


class _Linker:
    """Resolves, checks and fills in the links of all the documents that are written in one language."""

    def __init__(self, library: Library, languages: Languages, code: str, base_url: str) -> None:
        self._library = library
        self._languages = languages
        self._base_url = base_url
        self._t = languages.language(code)
        self._sources = SourceNotes(library, self._t)

    @cached_property
    def _checker(self) -> "ClaimChecker":
        # Imported late, since a build of released prose seldom needs to read a number.
        from generator.articles.claims import ClaimChecker

        return ClaimChecker(self._library, self._languages, self._t.code)

    def find_overtaken(self, document: Document) -> None:
        """Record what has become of the results that a guide cites, ignoring newer runs that it also cites."""
        cited = [one for one in self._resolve(document)[0].values() if one.is_evidence]
        runs, changes = {one.run for one in cited}, []
        for one in cited:
            changes += run_text.status_notes(one.standing, self._t)
            if one.run and one.run.superseded_by not in runs:
                changes += run_text.rescore_notes(one.run, self._t)
            if _newer_runs(one, self._sources) - runs:
                changes.append(self._t("source.retested_briefly"))
        document.overtaken = list(dict.fromkeys(changes))

    def link(self, document: Document) -> None:
        cited, faults = self._resolve(document)
        links: dict[Spot, Link] = {}
        for passage in document.passages:
            links.update(_links_of(passage, cited, faults, self._sources, self._t))
        if self._is_draft(document.path):
            from generator.articles.drafts import Draft

            draft = Draft(self._library, document)
            self._library.audit.problems.extend(draft.problems(cited, faults, self._checker))
            for passage in document.passages:
                document.new_sentences += cited_sentences(passage, links, draft.new_claims)
        for spot, bad in faults.items():
            if bad.lacking and self._is_draft(bad.lacking):  # a draft drops a heading that this link needs
                self._library.audit.problems.extend([bad.at(document.path, spot.line, spot.href)])
        _write_links(document, links, self._t)
        _record(document, cited)
        self._annotate(document, list({one.url: one for one in cited.values() if one.run}.values()))

    def _is_draft(self, path: str) -> bool:
        return not self._library.publication.entries[path].release

    def _resolve(self, document: Document) -> tuple[dict[Spot, Citation], dict[Spot, BadLink]]:
        targets, cited, faults = Targets(self._library, self._languages, self._base_url, document), {}, {}
        for spot in document.links:
            try:
                if citation := targets.of(spot):
                    cited[spot] = citation
            except BadLink as bad:
                faults[spot] = bad
        return cited, faults

    def _annotate(self, document: Document, cited: list[Citation]) -> None:
        """If the document's title or summary quotes a cited figure, append that figure's caveats to it.

        Titles and summaries also appear on other pages, away from the link that shows the caveats.
        """
        opening = unlinked_text(document.opening)
        texts = {document.title: unlinked_text(document.heading), document.summary: opening, document.teaser: opening}
        for text, unlinked in texts.items():
            if re.search(r"\d", unlinked) and (notes := _not_yet_said(self._notes_owed(cited, text, unlinked), text)):
                document.annotated[text] = figure_text.with_notes(text, notes, self._t)

    def _notes_owed(self, cited: list[Citation], *texts: str) -> list[str]:
        """Return the caveats of each cited figure whose value is stated in every one of `texts`.

        Several cited runs may have the same value, as a withdrawn run and its replacement often do. Then a link to the
        figure itself is preferred to a link to a whole run, and after that the run with the fewest caveats.
        """
        figures = [(one, figure, self._notes(one._replace(figure=figure))) for one in cited for figure in one.figures]
        if not any(notes for _, _, notes in figures):
            return []
        meant: dict[object, list[str]] = {}
        for citation, figure, notes in sorted(figures, key=lambda found: (not found[0].figure, len(found[2]))):
            if all(self._checker.gives(text, figure, citation) for text in texts):
                meant.setdefault((figure.value, figure.of), notes)
        return list(dict.fromkeys(note for notes in meant.values() for note in notes))

    def _notes(self, citation: Citation) -> list[str]:
        retests = self._sources.retests(citation.run, citation.figure) if citation.run and citation.figure else []
        return citation.notes(self._t) + [retest.text for retest in retests if retest.differs]


def _newer_runs(citation: Citation, sources: SourceNotes) -> set[Run]:
    """The later runs in which a cited figure, or any model of a cited run, came out differently."""
    if not citation.run or citation.case:
        return set()
    return {one.run for figure in citation.figures for one in sources.retests(citation.run, figure) if one.differs}


def _record(document: Document, cited: dict[Spot, Citation]) -> None:
    """Store what page rendering needs from a document's citations.

    The document gets its embeds and the notices on what it cites. Each cited run gets the pairs of models compared.
    """
    for spot, citation in cited.items():
        standing, figure = citation.standing, citation.figure
        if citation.run and figure and figure.rival:
            citation.run.cited_pairs.add((figure.configuration, figure.rival))
        if citation.embed and spot.kind == "embed":
            document.embeds[spot] = citation.embed
        # A rescored run or a later kit version inherits a notice as a separate record of the same name.
        known = {notice.name for notice in (*document.warnings, *document.noticed)}
        # An embed shows the notices on its run by itself.
        whole = [one for one in standing.open if not one.is_partial and spot.kind != "embed"]
        if citation.is_evidence:
            above = [standing.closing] if standing.closing else whole
            document.warnings |= {notice: citation.url for notice in above if notice.name not in known}
        document.noticed |= dict.fromkeys(one for one in standing.open if one.is_partial and one.name not in known)


def _links_of(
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
    """Return a badge's alt text. It is written anew in each build, so that it matches the redrawn badge."""
    if not (citation.run and citation.figure):
        return ""
    name = citation.run.name_of(citation.figure.configuration)
    return f"{name}: {run_text.quoted(citation.run, citation.figure, t)}"


def _cited_link(citation: Citation, text: str, said: str, sources: SourceNotes, t: Language) -> Link:
    """Build the `Link` for a citation whose link text is `text`. Caveats already written in `said` are left out."""
    run, figure = citation.run, citation.figure
    of_cases = [t(f"status.{status}") for status in citation.standing.statuses if status.startswith("case_")]
    notes = tuple(_not_yet_said([note for note in citation.notes(t) if note not in of_cases], said))
    if citation.claim and not figure and _newer_runs(citation, sources):  # a run's ranking
        notes += (t("source.retested_briefly"),)
    link = Link(citation.url, citation.title if text in TO_FILL_IN else "", "page", notes, t.in_turn(of_cases), run)
    if not (run and figure):
        link = link._replace(claim=citation.claim)
        return (
            link._replace(fill=citation.claim or t("figure.unavailable"), kind="claim") if text == WHOLE_CLAIM else link
        )
    link = link._replace(kind="figure", source=sources.of(run, figure))
    if text == WHOLE_CLAIM:
        return link._replace(fill=citation.claim or claim(run, figure, t), kind="claim")
    return link._replace(fill=t.percentage(figure)) if text == "%" and figure.share is not None else link


def _not_yet_said(notes: list[str], text: str) -> list[str]:
    """Return the notes that `text` does not already have in brackets. Text copied from the site often has them."""
    return [note for note in notes if not re.search(rf"[(;,]\s*{re.escape(note)}\s*[;,)]", text)]


def _write_links(document: Document, links: Mapping[Spot, Link], t: Language) -> None:
    """Write the resolved links into a document's Markdown tokens.

    Each distinct figure cited in a block gets a letter (a, b, ...), which points to the note on its source.
    """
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
        """Join a link's caveats and its model's newer results into one text, omitting runs that the block cites."""
        retests = [one.text for one in link.retests if one.run not in self.runs]
        return self.t.in_turn([*link.notes, *retests])


def _brackets(is_in_brackets: bool, after: str) -> tuple[str, str]:
    """Return the punctuation to put before and after a link's caveats: parentheses, unless the link is inside some."""
    if not is_in_brackets:
        return " (", ")"
    return (", ", "") if after.startswith(")") else (" [", "]")


def cited_sentences(passage: Passage, links: Mapping[Spot, Link], wanted: Container[Spot]) -> Iterator[CitedSentence]:
    """Yield each sentence in which one of the `wanted` links cites a result, worded as it will be on the site."""
    for start, end, spots in passage.sentences():
        citing = [spot for spot in spots if spot in links and (links[spot].source or links[spot].claim)]
        if not any(spot in wanted for spot in citing):
            continue
        pieces = []
        for spot in spots:
            if spot in links and links[spot].fill and spot.start >= start:
                pieces += [passage.text[start : spot.start], links[spot].fill]
                start = spot.end
        text = "".join([*pieces, passage.text[start:end]]).replace(WORDLESS, "").strip()
        cited = (str(links[spot].source or links[spot].claim) for spot in citing)
        yield CitedSentence(citing[0].line, text, list(dict.fromkeys(cited)))
