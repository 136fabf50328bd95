"""Holding each sentence to the evidence that its links cite."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

from generator.articles.citations import BadLink, Citation
from generator.articles.claims.agreement import is_the_figure
from generator.articles.claims.captions import caption_fault, caption_of
from generator.articles.claims.claim import Claim
from generator.articles.claims.disclosure import unstated
from generator.articles.claims.mentions import Names
from generator.articles.claims.numerals import BLANK, NumeralReader, blanked
from generator.articles.claims.reading import Reading
from generator.articles.claims.scopes import class_of, classes_of, kits_beside
from generator.articles.claims.sentences import Sentence, sentences_with_links
from generator.articles.claims.vocabulary import Vocabulary
from generator.articles.passages import WORDLESS, Passage, Spot
from generator.evidence.problems import shown
from generator.figures.table import Figure
from generator.language import figure_text
from generator.library.library import Library, Run
from generator.pages.theme import Theme

_LONGEST_SENTENCE = 10_000
_MOST_LINKS = 200


class ClaimChecker:
    """For prose in one language."""

    def __init__(self, library: Library, theme: Theme, language: str, *, is_article: bool = False) -> None:
        """Nothing is filled in for an article that is published elsewhere, so it must state its own caveats."""
        self._library = library
        self._is_article = is_article
        self._t = theme.language(language)
        self._languages = [theme.language(code) for code in {language, *library.languages}]
        self._theme = theme
        self._names: dict[Run | None, Names] = {}
        self._kits = cache(lambda run: kits_beside(run, library.versions.values(), self._words))
        self._classes = cache(lambda version: classes_of(version, self._words))

    @cached_property
    def _words(self) -> Vocabulary:
        """Slow to gather, as their patterns are to compile, and most drafts hold no claim."""
        return Vocabulary([*self._languages, self._theme.language("fr")])  # whose words are in its catalogue

    @cached_property
    def _reader(self) -> NumeralReader:
        return NumeralReader(self._words, self._t.numbers)

    def faults(self, passage: Passage, cited: Mapping[Spot, Citation]) -> Iterator[tuple[Spot, BadLink]]:
        """The words of an embed, and of a chart's picture, are a caption."""
        captioned = [spot for spot in passage.spots if spot in cited and cited[spot].embed]
        links = {spot: cited[spot] for spot in passage.spots if spot in cited and spot not in captioned}
        yield from self._link_faults(passage, links)
        for spot in captioned:
            if bad := self._caption_fault(
                caption_of(passage, spot), cited[spot], links if spot.kind == "embed" else {}
            ):
                yield spot, bad

    def _caption_fault(self, caption: Passage, shows: Citation, links: Mapping[Spot, Citation]) -> BadLink | None:
        whole = Sentence(caption.text, {link: link for link in caption.spots}, False)
        text = self._own_words(whole, [shows, *links.values()], set())
        return self._other_scope(caption.text, shows, links.values()) or caption_fault(
            caption, self._reading(text, whole, shows.run), shows, links, self._link_faults
        )

    def _link_faults(self, passage: Passage, cited: Mapping[Spot, Citation]) -> Iterator[tuple[Spot, BadLink]]:
        for sentence in sentences_with_links(passage):
            placed = {spot: cited[link] for link, spot in sentence.spots.items() if link in cited}
            if placed and (len(sentence.text) > _LONGEST_SENTENCE or len(sentence.spots) > _MOST_LINKS):
                cause = f"its sentence has more than {_LONGEST_SENTENCE:,} characters or {_MOST_LINKS} links"
                yield next(link for link in sentence.spots if link in cited), BadLink(cause, "Split the sentence.")
                continue
            given = {spot for spot, citation in placed.items() if self._is_given(sentence.text_of(spot), citation)}
            text = self._own_words(sentence, placed.values(), given)
            readings = {run: self._reading(text, sentence, run) for run in {found.run for found in placed.values()}}
            for link, spot in sentence.spots.items():
                if link not in cited or not cited[link].is_evidence:
                    continue
                run = cited[link].run
                labelled = self._names_in(run).find(passage.labels)
                claim = Claim(sentence, readings[run], placed, spot, spot in given, passage.labels, labelled, self._t)
                try:
                    stated = claim.check()
                    said = f"{sentence.text} | {passage.labels}"
                    if stated and (other := self._other_scope(said, cited[link], placed.values())):
                        raise other
                    if self._is_article and run and spot.kind != "image":  # a picture shows its own
                        self._check_caveats(run, stated, sentence.text_of(spot) if spot.kind == "link" else "", passage)
                except BadLink as bad:
                    yield link, bad

    def _other_scope(self, text: str, citation: Citation, beside: Iterable[Citation]) -> BadLink | None:
        """Why a text cannot cite this, if it speaks of another kit or of another class."""
        if not (run := citation.run):
            return None
        figures = [(other.run, other.figure) for other in beside if other.run and other.figure]
        if name := self._kits(run).other(text, run.version.kit, {other.version.kit for other, _ in figures}):
            title = shown(run.version.title(self._t.code))
            cause = f"the text says {shown(name)}, but this is a run of {title}"
            return BadLink(cause, f"Link to a run of that kit, or name {title} too.")
        if not (citation.figure and (own := class_of(citation.figure.name))):
            return None
        if name := self._classes(run.version).other(text, own, {class_of(other.name) for _, other in figures}):
            cause = f"the text says {shown(name)}, but {citation.figure.anchor} is of the class {shown(own)}"
            return BadLink(cause, "Link to the figure that the words mean, or name this one's class too.")
        return None

    def is_repeated(self, citation: Citation, text: str) -> bool:
        """Whether a text states a cited figure. If that can no longer be computed, any result may be it."""
        text = text[:_LONGEST_SENTENCE]
        results = self._reading(text, Sentence(text, {}, False), citation.run).unlinked_results
        if citation.standing.closed and not citation.figure:
            return bool(results)
        return any(is_the_figure(number, figure) for figure in _figures_of(citation) for number in results)

    def _reading(self, text: str, sentence: Sentence, run: Run | None) -> Reading:
        return Reading(text, list(sentence.spots.values()), self._names_in(run), self._reader, self._words)

    def _own_words(self, sentence: Sentence, cited: Iterable[Citation], given: set[Spot]) -> str:
        """The sentence, less addresses and whatever is in the site's wording."""
        text = sentence.text
        for spot in sentence.spots.values():
            if spot in given or spot.kind == "bare":
                text = blanked(text, spot.start, spot.end)
        phrases = {phrase for citation in cited for phrase in self._site_phrases(citation)}
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
            if phrase in text:
                text = re.sub(rf"(?<![\w.,]){re.escape(phrase)}(?![\w%-]|[.,]\d)", BLANK * len(phrase), text)
        return text

    def _check_caveats(self, run: Run, stated: list[Figure], link_text: str, passage: Passage) -> None:
        for figure in stated:
            paragraph = f"{passage.lead_in} {passage.text}"
            left_out = unstated(run, figure, link_text, paragraph, self._reader, self._languages)
            if notes := figure_text.caveat_notes(left_out, self._t):
                cause = f"the text leaves out what goes with the figure: {'; '.join(notes)}"
                raise BadLink(cause, f"Write {shown(figure_text.quoted(run, figure, self._t), 300)}.")

    def _is_given(self, text: str, citation: Citation) -> bool:
        """Whether a link's text is the site's own: still to be filled in, or copied from one of its pages."""
        if not (citation.run and citation.figure):
            return False
        copied = [figure_text.quoted(citation.run, citation.figure, t) for t in self._languages]
        return text.strip() in (WORDLESS, "%", *copied)

    def _site_phrases(self, citation: Citation) -> Iterator[str]:
        """What a sentence may say of the evidence without making a claim, though it has digits or a model's name."""
        if run := citation.run:
            figures = _figures_of(citation)
            for t in self._languages:
                yield run.version.title(t.code)
                yield from (note for figure in figures for note in figure_text.caveat_notes(figure.caveats, t))
            if re.search("[0-9].*[a-z]", run.run_id) and run.run_id not in self._models:
                yield run.run_id
        if not citation.figure and any(map(str.isalpha, citation.title)):
            yield citation.title

    def _names_in(self, run: Run | None) -> Names:
        if run not in self._names:
            own = {name: _spellings(run, name) for name in run.figures} if run else {}
            self._names[run] = Names(own, self._models)
        return self._names[run]

    @cached_property
    def _models(self) -> set[str]:
        runs = self._library.runs.values()
        return {spelling for run in runs for name in run.models for spelling in _spellings(run, name)}


def _figures_of(citation: Citation) -> list[Figure]:
    """A whole run stands for the figures that lead its page."""
    if citation.figure:
        return [citation.figure]
    return figure_text.headline_figures(citation.run) if citation.run else []


def _spellings(run: Run, configuration: str) -> set[str]:
    """Its model's ID, and what the site calls it."""
    return {run.models[configuration], run.model_name(configuration)} if configuration in run.models else set()
