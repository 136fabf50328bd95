"""Checks the links to this site's results in an article that is published elsewhere."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from urllib.parse import unquote

from generator.articles import citations, targets
from generator.articles.citations import BadLink, Citation
from generator.articles.claims import ClaimChecker
from generator.articles.links import Link, cited_sentences
from generator.articles.targets import OwnAddress
from generator.articles.wording import TO_FILL_IN, WHOLE_CLAIM, SourceNotes, claim
from generator.evidence.problems import Problem, shown
from generator.language.language import Languages
from generator.library import addresses, run_text
from generator.library.library import Library
from generator.library.prose.document import CitedSentence
from generator.library.prose.passages import Passage, Spot, passages_of_html, passages_of_markdown
from generator.library.prose.syntax import parse_article
from generator.project.layout import DEFAULT_LANGUAGE
from generator.project.notices.notice import split_address

_LANGUAGE_SUFFIX = re.compile(r"\.([a-z]{2}(?:-[A-Za-z]{2,4})?)$")


@dataclass
class CheckedArticle:
    file: str
    links: int = 0
    sentences: list[CitedSentence] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # the statuses of what it cites, other than figures
    warnings: list[str] = field(default_factory=list)  # addresses that were not checked, or that no reader could open


def check_article(text: str, file: str, library: Library, languages: Languages, base_url: str) -> CheckedArticle:
    is_html = file.lower().endswith((".html", ".htm"))
    article = _Article(file, library, languages, base_url)
    for passage in passages_of_html(text) if is_html else passages_of_markdown(parse_article(text)):
        article.check(passage)
    article.report_unchecked(text)
    return article.checked


class _Article:
    def __init__(self, file: str, library: Library, languages: Languages, base_url: str) -> None:
        self.checked = CheckedArticle(file)
        self._library = library
        self._languages = languages
        self._base_url = base_url
        self._sources = SourceNotes(library, languages.language(DEFAULT_LANGUAGE))
        self._seen: set[OwnAddress] = set()
        suffix = _LANGUAGE_SUFFIX.search(PurePath(file).stem)
        self._language = suffix[1] if suffix else None
        self._checker = cache(lambda language: ClaimChecker(library, languages, language))

    def check(self, passage: Passage) -> None:
        targets.add_bare_addresses(passage)
        for text in targets.broken_links(passage):
            self._refuse(passage.line, citations.broken_link(text))
        cited: dict[Spot, Citation] = {}
        languages: dict[Spot, str] = {}
        for spot in passage.spots:
            try:
                if address := self._evidence_address(spot):
                    languages[spot] = self._language or self._language_of(address)
                    cited[spot] = self._cited(spot, address, passage.text_of(spot))
            except BadLink as bad:
                self._refuse(spot.line, bad, spot.href)
        for language in dict.fromkeys(languages.values()):
            for spot, fault in self._checker(language).faults(passage, cited):
                if languages[spot] == language:
                    self._refuse(spot.line, fault, spot.href)
        links = {spot: self._link(citation) for spot, citation in cited.items()}
        self.checked.sentences += cited_sentences(passage, links, links)

    def report_unchecked(self, text: str) -> None:
        """Warn of each URL in `text` that looks like a link to results but was not checked, such as one in code."""
        for number, line in enumerate(text.split("\n"), 1):
            for _, href in targets.addresses_in(line):
                address = self._own(unquote(href))
                if address not in self._seen:
                    why = "it is in code, or is no link" if address else f"it is not below {self._base_url}"
                    self.checked.warnings.append(f"{self._place(number)}: {href} was not checked, for {why}")

    def _evidence_address(self, spot: Spot) -> OwnAddress | None:
        if spot.href.lower().startswith(targets.SCHEME) or targets.is_misspelt_scheme(spot.href):
            t = self._languages.language(DEFAULT_LANGUAGE)
            subject, fragment = split_address(spot.href.partition(":")[2])
            if spot.kind == "image":  # an embed, of which other sites can show only the charts
                url = addresses.chart(subject, fragment if fragment in addresses.CHARTS else addresses.CHARTS[0])
            else:
                url = citations.resolve(self._library, subject, fragment, t).url
            right = addresses.absolute(self._base_url, url)
            raise BadLink("an evidence: link works only in this site's own guides", f"Write {right}.")
        if address := self._own(spot.href):
            self._seen.add(address)
            self.checked.links += 1
        return address

    def _cited(self, spot: Spot, address: OwnAddress, text: str) -> Citation:
        t, english = self._languages.language(self._language_of(address)), self._languages.language(DEFAULT_LANGUAGE)
        citation = citations.resolve_path(self._library, address.path, address.fragment, t)
        right = addresses.absolute(self._base_url, citation.url)
        if citation.url.partition("/")[0] != address.path.partition("/")[0] and not citation.standing.closed:
            raise BadLink("this is not published in that language", f"Write {right}.")
        if bad := citations.closed(citation):
            raise bad
        if citation.run and citation.figure and spot.kind == "link" and text.strip() in TO_FILL_IN:
            t = self._languages.language(self._language or t.code)
            whole = claim(citation.run, citation.figure, t) if text.strip() == WHOLE_CLAIM else ""
            quoted = run_text.quoted(citation.run, citation.figure, t, whole)
            raise BadLink("a link's text is filled in only in this site's own guides", f"Write {shown(quoted, 500)}.")
        if not citation.figure:
            self.checked.notes += [f"{self._place(spot.line)}: {note}" for note in citation.notes(english)]
        if self._base_url and not address.is_public:
            self.checked.warnings.append(f"{self._place(spot.line)}: no reader can open {spot.href}. Write {right}.")
        return citation

    def _link(self, citation: Citation) -> Link:
        if citation.run and citation.figure:
            return Link(citation.url, source=self._sources.of(citation.run, citation.figure))
        return Link(citation.url, claim=citation.claim)

    def _own(self, href: str) -> OwnAddress | None:
        return targets.own_address(href, self._base_url, self._library.languages)

    def _language_of(self, address: OwnAddress) -> str:
        folder = address.path.partition("/")[0]
        return folder if folder in self._library.languages else DEFAULT_LANGUAGE

    def _place(self, line: int) -> str:
        return f"{self.checked.file}, line {line}"

    def _refuse(self, line: int, bad: BadLink, href: str = "") -> None:
        self.checked.problems.append(bad.at(self.checked.file, line, href))
