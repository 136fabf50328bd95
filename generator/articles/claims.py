"""Checks that the numbers an author writes agree with the results that they link to.

Two things are checked: a link's own text (its numbers, their units and any model that it names), and a percentage in
the same sentence as a link that has no number. Nothing else about a sentence is a reason to refuse it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, cached_property
from itertools import permutations

from generator.articles.citations import BadLink, Citation
from generator.articles.model_names import Mention, ModelNames
from generator.articles.numerals import Numeral, NumeralReader
from generator.articles.wording import TO_FILL_IN, WHOLE_CLAIM, claim, label
from generator.evidence.names import slug
from generator.evidence.problems import shown
from generator.figures.figure import ACCEPTANCE, Figure
from generator.language import figure_text
from generator.language.language import Language, Languages
from generator.library import run_text
from generator.library.library import Library, Run
from generator.library.prose.passages import BLANK, Passage, Sentence, Spot, blanked

_CONFIDENCE = 95
_NEARBY = 40  # characters on each side of a link, which may hold its number's unit, or a word like "about"
_MOST_SIDES = 8  # models between which a caption's lead is looked for


class ClaimChecker:
    """Checks that the numbers and model names in prose agree with the figures that it links to, for one language."""

    def __init__(self, library: Library, languages: Languages, code: str) -> None:
        self._t = languages.language(code)
        self._known = [languages.language(other) for other in {code, "fr", *library.languages}]
        self._names = cache(lambda run: ModelNames(run, library.runs.values()))

    @cached_property
    def _reader(self) -> NumeralReader:
        # Made late: its patterns are slow to compile, and most drafts cite nothing.
        return NumeralReader(self._t, self._known)

    def faults(self, passage: Passage, cited: Mapping[Spot, Citation]) -> Iterator[tuple[Spot, BadLink]]:
        for sentence in passage.sentences():
            links = {spot: cited[spot] for spot in sentence.spots if spot in cited and cited[spot].is_evidence}
            percentages = self._loose_percentages(passage, sentence, links.values()) if links else []
            for spot, citation in links.items():
                try:
                    if citation.embed:
                        self._check_caption(passage, spot, citation, cited)
                    elif not self._check_link(passage, spot, citation):
                        self._check_percentages(passage, spot, citation, percentages, links.values())
                except BadLink as bad:
                    yield spot, bad

    def gives(self, text: str, figure: Figure, citation: Citation) -> bool:
        """Return whether a number in the plain `text` states `figure`, which is one of the citation's figures."""
        return any((one.is_score or one.unit) and one.agrees_with(figure) for one in self._numbers(text, [citation]))

    def _check_link(self, passage: Passage, spot: Spot, citation: Citation) -> bool:
        """Raise `BadLink` if a link's text disagrees with its target. Return whether the text states a figure."""
        if spot.kind == "bare":
            return False
        run, figure, text = citation.run, citation.figure, passage.text_of(spot).strip()
        if citation.claim and text == WHOLE_CLAIM:
            return True
        if not (run and figure):
            self._check_no_result(text, citation)
            return False
        if text == "%" and figure.share is None:
            raise BadLink(f"{figure.anchor} is no share, so it has no percentage", "Leave the text empty.")
        if text in TO_FILL_IN or any(text in _written_by_the_site(run, figure, t) for t in self._known):
            return True
        if other := _other_model(self._mentions(text, citation), figure):
            raise _wrong_model(run, figure, other)
        return self._check_numbers(passage, spot, citation, figure)

    def _check_numbers(self, passage: Passage, spot: Spot, citation: Citation, figure: Figure) -> bool:
        start, end = _with_touching_signs(passage.text, spot)
        text = passage.text[start:end]
        numbers = self._numbers(text, [citation])
        if self._reader.can_read(self._own_words(text, [citation])):
            if _give_only(numbers, figure):
                return True
            if not numbers:
                return False
            # The words around a link can excuse its number, as in "over [80%]" and "[1.4] seconds", but never spoil it.
            offset = max(start - _NEARBY, 0)
            around = self._numbers(passage.text[offset : end + _NEARBY], [citation])
            if _give_only([one for one in around if one.start + offset < end and one.end + offset > start], figure):
                return True
        cause = f"the text says {shown(text)}, but {self._value(figure)}"
        remedy = "Write that figure, and keep other numbers outside the link."
        if any(map(str.isalpha, text)) and not any(key.startswith("claims.") for key in self._t.own):
            remedy += f" If it is true, list its words under `claims` in templates/strings/{self._t.code}.yaml."
        raise BadLink(cause, remedy)

    def _check_no_result(self, text: str, citation: Citation) -> None:
        """Refuse link text that states a result, like "86%", when the link points to no figure to check it against.

        A link to a whole run may still give the run's size, like "90 cases".
        """
        numbers = [number for number in self._numbers(text, [citation]) if not number.is_label]
        has_result = text in ("%", WHOLE_CLAIM) or any(number.is_score for number in numbers)
        if (run := citation.run) and not citation.case:
            has_result |= not self._reader.can_read(self._own_words(text, [citation]))
            has_result |= not all(n.has_word_after and not n.unit and n.value in _sizes(run) for n in numbers)
        if has_result:
            example = citation.figures[0].anchor if citation.run else "a.task-acceptance"
            remedy = f"Link to a receipt's figure, like #{example}, or move the number out of the link."
            remedy = "Write = as the text, and the build will state the result." if citation.claim else remedy
            raise BadLink(f"the text says {shown(text)}, but the link names no figure to check that against", remedy)

    def _loose_percentages(self, passage: Passage, sentence: Sentence, cited: Iterable[Citation]) -> list[Numeral]:
        """Return the percentages in a sentence that are outside the text of its links."""
        links = ((spot.start - sentence.start, spot.end - sentence.start) for spot in sentence.spots)
        text = blanked(passage.text[sentence.start : sentence.end], links)
        return [number for number in self._numbers(text, cited) if number.unit == "percent"]

    def _check_percentages(
        self, passage: Passage, spot: Spot, citation: Citation, percentages: list[Numeral], beside: Iterable[Citation]
    ) -> None:
        """Refuse a link whose text has no number if the percentages elsewhere in its sentence disagree with its target.

        It passes if one percentage matches its target, or if all match figures in `beside`, the sentence's citations.
        """
        run, figure = citation.run, citation.figure
        if figure:
            own = [figure] if figure.share is not None else []
        else:  # "[This run] used a 10% sample" claims no result, so a whole run is checked only when given as a source
            is_source = spot.kind == "bare" or passage.text.endswith("(", 0, spot.start)
            own = list(run.by_anchor.values()) if run and is_source and not citation.case else []
        if not own or any(number.agrees_with(one) for number in percentages for one in own):
            return
        others = {other.figure for other in beside if other.figure}
        if left := [number for number in percentages if not any(map(number.agrees_with, others))]:
            said = shown(self._t.numbers.percent_pattern.format(n=self._t.decimal(left[0].value)))
            truth = f"but {self._value(figure)}" if figure else "which is no figure of this run"
            remedy = "Correct it, put the link on the number that it supports, or give the link a sentence of its own."
            raise BadLink(f"the sentence says {said}, {truth}", remedy)

    def _check_caption(self, passage: Passage, spot: Spot, citation: Citation, cited: Mapping[Spot, Citation]) -> None:
        """Refuse the caption of an embedded table or chart if it states a result that is not shown there."""
        if not (run := citation.run):  # a kit's ranking and the overall figure change with each new result
            self._check_no_result(passage.text_of(spot), citation._replace(claim=""))
        if not (run and run.facts and citation.embed) or citation.case:  # a case may hold any number, such as a price
            return
        links = [link for link in passage.spots if link is not spot and link in cited]
        text = passage.text_of(spot, blanked(passage.text, ((link.start, link.end) for link in links)))
        named, numbers = self._mentions(text, citation), self._numbers(text, [citation])
        figures = [*_drawn(run, citation.embed.kind), *_leads(run, named)]
        names_an_interval = re.search(self._reader.pattern("interval"), text)
        for number in numbers:
            if not (number.is_score or number.unit) or (names_an_interval and number.value == _CONFIDENCE):
                continue
            if not (agreeing := [figure for figure in figures if number.agrees_with(figure)]):
                cause = f"the caption says {shown(text[number.start : number.end])}, which is no figure that this shows"
                raise BadLink(cause, "Correct it, or say it in the text, with a link to its figure.")
            if all(_other_model(named, figure) for figure in agreeing):
                raise _wrong_model(run, agreeing[0], _other_model(named, agreeing[0]))

    def _mentions(self, text: str, citation: Citation) -> list[Mention]:
        return self._names(citation.run).find(self._less_site_phrases(text, [citation]))

    def _numbers(self, text: str, cited: Iterable[Citation]) -> list[Numeral]:
        return self._reader.read(self._own_words(text, list(cited))) if any(map(str.isdigit, text)) else []

    def _own_words(self, text: str, cited: list[Citation]) -> str:
        """Blank out model names and phrases that the site wrote, so that the 4 in "GPT-4" is not read as a result."""
        text = self._less_site_phrases(text, cited)
        runs = {citation.run for citation in cited}
        return blanked(text, [(found.start, found.end) for run in runs for found in self._names(run).find(text)])

    def _less_site_phrases(self, text: str, cited: list[Citation]) -> str:
        phrases = {phrase for citation in cited for phrase in self._site_phrases(citation)}
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
            if phrase in text:
                text = re.sub(rf"(?<![\w.,]){re.escape(phrase)}(?![\w%-]|[.,]\d)", BLANK * len(phrase), text)
        return text

    def _site_phrases(self, citation: Citation) -> Iterator[str]:
        if run := citation.run:
            for t in self._known:
                yield run.version.title(t.code)
                for figure in citation.figures:
                    yield from figure_text.caveat_notes(figure.caveats, t)
                    measure = label(run, figure, t)
                    names = (measure, t.inside_a_sentence(measure), "" if figure.rival else figure.measure.subject)
                    yield from (name for name in names if re.search(r"\d", name) and re.search(r"[^\W\d]", name))
            is_named_after_a_model = any(slug(model) == slug(run.run_id) for model in run.models.values())
            if re.search("[0-9].*[a-z]", run.run_id) and not is_named_after_a_model:
                yield run.run_id
        if not citation.figure and any(map(str.isalpha, citation.title)):
            yield citation.title

    def _value(self, figure: Figure) -> str:
        share = f" ({self._t.percentage(figure)})" if figure.share is not None and figure.of else ""
        return f"{figure.anchor} is {self._t.figure(figure)}{share}"


def _written_by_the_site(run: Run, figure: Figure, t: Language) -> list[str]:
    """Return the wordings of a figure that the site and `cite` offer for copying. These are accepted as link text."""
    whole = claim(run, figure, t)
    return [run_text.quoted(run, figure, t), run_text.quoted(run, figure, t, whole), whole, t.percentage(figure)]


def _with_touching_signs(text: str, spot: Spot) -> tuple[int, int]:
    """Return the start and end of a link's text, widened to adjacent digits and signs, as `[67](…)%` reads as 67%."""
    before = re.search(r"[$€£]?\d*\Z", text[max(spot.start - _NEARBY, 0) : spot.start])
    after = re.match(r"\d*(?:\s?%)?", text[spot.end : spot.end + _NEARBY])
    assert before and after, "both patterns match an empty text"
    return spot.start - len(before[0]), spot.end + len(after[0])


def _give_only(numbers: list[Numeral], figure: Figure) -> bool:
    """Return whether one of `numbers` states the figure, and all the others are details of that figure.

    Allowed details are its denominator, the counts in its caveats, its upper bound and its confidence interval.
    """
    counts = {figure.of, *figure.caveats.counts.values()}
    others = [number for number in numbers if not number.agrees_with(figure)]
    if len(others) == len(numbers):
        return False
    allowed = [n for n in others if n.is_label or (n.value in counts and not n.unit and not n.of)]
    allowed += [number for number in others if number.agrees_with(figure.ends[-1])]
    if ends := figure.interval_in_units:
        percents = [number for number in numbers if number.unit in ("percent", "points", "") and not number.of]
        low, high = ([number for number in percents if _is_the_end(number, end, figure)] for end in ends)
        if low and high:
            allowed += [*low, *high, *(number for number in percents if number.value == _CONFIDENCE)]
    return set(others) <= set(allowed)


def _is_the_end(number: Numeral, end: float, figure: Figure) -> bool:
    """Return whether a written number matches `end`, one bound of the figure's confidence interval.

    The site rounds bounds outward, so a difference of less than one in the last digit is allowed.
    """
    scale = 100 if figure.unit == "ratio" or (figure.unit == "share" and number.unit) else 1
    written = -number.value if number.sign == "-" else number.value
    return abs(written - Decimal(end * scale)) < Decimal(1).scaleb(-number.places)


def _other_model(named: list[Mention], figure: Figure) -> str:
    """Return the name of a wrong model that a text credits with the figure, or "" if there is none.

    `named` has the models that the text mentions. If these include the figure's own, others are allowed too.
    """
    own = {figure.configuration, figure.rival} - {""}
    if all(any(side in mention.configurations for mention in named) for side in own):
        return ""
    return next((mention.name for mention in named if not mention.configurations & own), "")


def _wrong_model(run: Run, figure: Figure, name: str) -> BadLink:
    own = " and ".join(run.name_of(side) for side in (figure.configuration, figure.rival) if side)
    cause = f"the text names {shown(name)}, but {figure.anchor} is a figure of {own}"
    return BadLink(cause, f"Link to that model's own figure, or name {own} too.")


def _drawn(run: Run, embed: str) -> list[Figure]:
    """Return the figures that the caption of an embedded table or chart of the kind `embed` may quote.

    Only a breakdown by class or label may quote every percentage: one is usually 100%, which would excuse a false
    claim.
    """
    leading = run_text.headline_figures(run) + [own[ACCEPTANCE] for own in run.figures.values() if ACCEPTANCE in own]
    is_breakdown = embed in ("classes", "confusion")
    return leading + [figure for figure in run.by_anchor.values() if is_breakdown or figure.share is None]


def _leads(run: Run, named: list[Mention]) -> list[Figure]:
    """Return the figures that compare pairs of a run's models, such as one's lead over another.

    Only a few models are paired, starting with those in `named`, which a caption mentions.
    """
    wanted = {side for mention in named for side in mention.configurations}
    sides = sorted(run.facts.summaries if run.facts else [], key=lambda summary: summary.id not in wanted)
    return [figure for pair in permutations(sides[:_MOST_SIDES], 2) for figure in run.between(*pair).values()]


def _sizes(run: Run) -> set[int]:
    """Return the numbers that give a run's size, such as its counts of cases, repetitions, answers and models."""
    answers, models = run.version.case_count * run.repetitions, len(run.figures)
    return {run.version.case_count, run.repetitions, answers, answers * models, models, len(set(run.models.values()))}
