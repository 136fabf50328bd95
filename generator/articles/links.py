"""Resolving every link in a site's own prose, and checking the prose that is not yet released."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from generator.articles.citations import BadLink, Citation
from generator.articles.link_text import Link, cited_sentences, links_of, not_yet_said, write_links
from generator.articles.own_links import add_bare_addresses
from generator.articles.targets import Targets
from generator.articles.wording import SourceNotes
from generator.language import figure_text
from generator.language.language import Languages
from generator.library.library import Library
from generator.library.prose.document import Document
from generator.library.prose.passages import Spot, unlinked_text
from generator.library.prose.syntax import curl_quotes

if TYPE_CHECKING:
    from generator.articles.claims import ClaimChecker


def link_prose(library: Library, languages: Languages, base_url: str) -> None:
    """Raises with every problem in a draft. Released prose is never refused, since the checks may have changed."""
    library.audit.warnings += [gap for code in library.languages for gap in languages.gaps(code)]
    documents = list(library.documents())
    linkers = {code: _Linker(library, languages, code, base_url) for code in {one.language for one in documents}}
    for document in documents:
        document.t = languages.language(document.language)
        curl_quotes([token for block in document.blocks() for token in block], document.t.quotes)
    # Titles that may hold a figure are completed first, because an empty link elsewhere is filled with a title.
    for document in sorted(documents, key=lambda document: not _title_may_cite(document)):
        linkers[document.language].link(document)
    library.audit.problems.raise_any()


def _title_may_cite(document: Document) -> bool:
    return bool(document.heading and re.search(r"[\d\[]", document.heading.content))


class _Linker:
    """Links the documents of one language."""

    def __init__(self, library: Library, languages: Languages, code: str, base_url: str) -> None:
        self._library = library
        self._languages = languages
        self._base_url = base_url
        self._t = languages.language(code)
        self._sources = SourceNotes(library, self._t)

    @cached_property
    def _checker(self) -> "ClaimChecker":
        """Imported late, since a build of released prose seldom needs to read a number."""
        from generator.articles.claims import ClaimChecker

        return ClaimChecker(self._library, self._languages, self._t.code)

    def link(self, document: Document) -> None:
        cited, faults = self._resolve(document)
        links: dict[Spot, Link] = {}
        for passage in document.passages:
            links.update(links_of(passage, cited, faults, self._sources, self._t))
        if self._is_draft(document.path):
            from generator.articles.drafts import Draft

            draft = Draft(self._library, document)
            self._library.audit.problems.extend(draft.problems(cited, faults, self._checker))
            for passage in document.passages:
                document.new_sentences += cited_sentences(passage, links, draft.new_claims)
        for spot, bad in faults.items():
            if bad.lacking and self._is_draft(bad.lacking):  # a draft drops a heading that this link needs
                self._library.audit.problems.extend([bad.at(document.path, spot.line, spot.href)])
        if links:
            write_links(document, links, self._t)
        _record(document, cited)
        self._annotate(document, list({one.url: one for one in cited.values() if one.run}.values()))

    def _is_draft(self, path: str) -> bool:
        return not self._library.publication.entries[path].release

    def _resolve(self, document: Document) -> tuple[dict[Spot, Citation], dict[Spot, BadLink]]:
        targets, cited, faults = Targets(self._library, self._languages, self._base_url, document), {}, {}
        for passage in document.passages:
            add_bare_addresses(passage)
        for spot in document.links:
            try:
                if citation := targets.of(spot):
                    cited[spot] = citation
            except BadLink as bad:
                faults[spot] = bad
        return cited, faults

    def _annotate(self, document: Document, cited: list[Citation]) -> None:
        """A title or a summary is shown alone, so a cited figure that it repeats with no link must bring its notes."""
        opening = unlinked_text(document.opening)
        texts = {document.title: unlinked_text(document.heading), document.summary: opening, document.teaser: opening}
        for text, unlinked in texts.items():
            if re.search(r"\d", unlinked) and (notes := not_yet_said(self._notes_owed(cited, text, unlinked), text)):
                document.annotated[text] = figure_text.with_notes(text, notes, self._t)

    def _notes_owed(self, cited: list[Citation], *texts: str) -> list[str]:
        """The notes of each cited figure that all these texts give.

        Runs often share a figure, as a withdrawn run does with its replacement. A link to the figure itself is then
        preferred to a link to a whole run, and after that the run with the fewest notes.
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


def _record(document: Document, cited: dict[Spot, Citation]) -> None:
    """Keep what pages need to know of a document's citations."""
    for spot, citation in cited.items():
        standing, figure = citation.standing, citation.figure
        if citation.run and figure and figure.rival:
            citation.run.cited_pairs.add((figure.configuration, figure.rival))
        if citation.embed and spot.kind == "embed":
            document.embeds[spot] = citation.embed
        if citation.is_evidence and standing.closing:
            document.closings[standing.closing] = citation.url
        document.noticed |= dict.fromkeys(notice for notice in standing.open if notice.is_partial)
