"""One link in its sentence: what it may say, and why it is refused."""

from dataclasses import dataclass
from decimal import Decimal

from generator.articles.citations import BadLink, Citation
from generator.articles.claims.agreement import companions, is_comparable, is_the_figure
from generator.articles.claims.attribution import Attribution, Span
from generator.articles.claims.measures import other_measure
from generator.articles.claims.mentions import Mention
from generator.articles.claims.numerals import Numeral
from generator.articles.claims.reading import Reading, span_of
from generator.articles.claims.sentences import Sentence
from generator.articles.passages import WORDLESS, Spot
from generator.evidence.names import slug
from generator.evidence.problems import shown
from generator.figures.table import Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.library.library import Run


@dataclass
class Claim:
    sentence: Sentence
    reading: Reading
    cited: dict[Spot, Citation]  # by each link of the sentence
    link: Spot
    is_given: bool  # the link's text is the site's own
    labels: str  # its table's headers
    labelled: list[Mention]  # the models that they name
    t: Language

    def check(self) -> list[Figure]:
        """The figures that it states. Raises BadLink if it misquotes one, or states what its link cannot show."""
        citation = self.cited[self.link]
        if citation.run and citation.figure:
            self._check_names_in_link(citation.run, citation.figure)
            if self._asks_for_percentage and citation.figure.share is None:
                raise BadLink(f"{citation.figure.anchor} is no share, so it has no percentage", "Leave the text empty.")
            if self.is_given or self.reading.inside(self.link) or not self.reading.is_readable(self.link):
                return self._check_link_text(citation.run, citation.figure)
            return self._check_beside(citation.run, citation.figure)
        whole_run = None if citation.case else citation.run
        self._refuse_results_in_link(whole_run)
        return self._check_against_headlines(whole_run) if whole_run else []

    def _check_link_text(self, run: Run, figure: Figure) -> list[Figure]:
        """Every number in the link is the figure, or may stand beside it."""
        numbers = [self._as_linked(number, figure) for number in self.reading.inside(self.link)]
        stated = [number for number in numbers if self._agrees(number, figure, span_of(number))]
        others = [number for number in numbers if number not in (*stated, *companions(numbers, figure))]
        others = [number for number in others if not self._is_label(number)]
        if others or not (stated or self.is_given) or not self.reading.is_readable(self.link):
            text = self._text(span_of(self.link, *numbers))
            text += "".join(f" of {self.t.decimal(number.among)}" for number in numbers if number.among)
            way = ", the right way round" if figure.rival else ""
            raise self._misquote(text, figure, f"Write that figure{way}, and keep other numbers outside the link.")
        place = span_of(*stated) if stated else span_of(self.link)
        if self.is_given and figure.unit == "points" and figure.value is not None:
            printed = Numeral(abs(figure.value), *place, "points", sign="-" if figure.value < 0 else "")
            if not self._agrees(printed, figure, place):
                raise self._wrong_way(run, figure)
        restated = self._check_restated(span_of(self.link, *numbers), figure)
        self._check_subject(run, figure, span_of(place, *restated))
        self._check_measure(figure, place)
        return [figure]

    def _check_beside(self, run: Run, figure: Figure) -> list[Figure]:
        """The link has no number, so it vouches for one in its sentence, if there is any."""
        results = self.reading.unlinked_results
        if not self._is_a_source:
            results = [number for number in results if is_comparable(number, figure)]
        if not results:
            if figure.rival:
                self._check_subject(run, figure, span_of(self.link))
            return []
        stated = [number for number in results if self._agrees(number, figure, span_of(number))]
        if not stated:
            remedy = "Write that figure, or put the link in a sentence of its own."
            raise self._misquote(self._text(span_of(*results)), figure, remedy, "no figure in the sentence agrees: it")
        nearest = min(stated, key=lambda number: abs(number.start - self.link.start))
        self._check_subject(run, figure, span_of(nearest, *self._check_restated(span_of(nearest), figure)))
        self._check_measure(figure, span_of(nearest))
        return [figure]

    def _check_measure(self, figure: Figure, place: Span) -> None:
        if word := other_measure(self.reading, place, figure, self.labels):
            cause = f"the text says {shown(word)}, but {figure.anchor} measures something else"
            raise BadLink(cause, "Link to the figure that the words mean, or say what this one is.")

    def _check_restated(self, place: Span, figure: Figure) -> list[Numeral]:
        numbers = [number for number in self.reading.restating(place) if is_comparable(number, figure)]
        if not all(self._agrees(number, figure, place) for number in numbers):
            raise self._misquote(self._text(span_of(*numbers)), figure, "Write that figure both times.")
        return numbers

    def _refuse_results_in_link(self, run: Run | None) -> None:
        """A link to a run may count its cases, or hold a date. Any other number in it reads as a result."""
        is_harmless = not self._asks_for_percentage and (not run or self.reading.is_readable(self.link))
        for number in self.reading.inside(self.link):
            if (
                number.of
                or number.unit in ("percent", "points")
                or (not number.unit and self.reading.is_result(number))
            ):
                is_harmless = False
            elif run and not self._is_label(number):
                counts = not number.unit and self.reading.has_word_after(number, self.link)
                is_harmless &= counts and number.value in _sizes(run)
        if not is_harmless:
            raise self._no_figure(self._text(span_of(self.link)))

    def _check_against_headlines(self, run: Run) -> list[Figure]:
        """A share beside a link to a whole run must be one that leads its page, as in the page's own reference."""
        if any(citation.figure for citation in self.cited.values()):
            return []
        shares = [
            number
            for number in self.reading.unlinked_results
            if (number.of or number.unit in ("percent", ""))
            and (self._is_a_source or self.reading.is_announced(number))
        ]
        found = {number: self._headline_stated(run, number) for number in shares}
        wrong = [number for number, figure in found.items() if not figure]
        if wrong and (self.link.kind == "bare" or len(wrong) == len(shares)):
            raise self._no_figure(self._text(span_of(wrong[0])))
        return [figure for figure in found.values() if figure]

    def _headline_stated(self, run: Run, number: Numeral) -> Figure | None:
        agreeing = (figure for figure in figure_text.headline_figures(run) if is_the_figure(number, figure))
        return next((figure for figure in agreeing if not self._other_subject(figure, span_of(number))), None)

    def _check_names_in_link(self, run: Run, figure: Figure) -> None:
        place = span_of(self.link)
        named = self._attribution(place).named_within(place)
        if named and not any(mention.configurations & {figure.configuration, figure.rival} for mention in named):
            raise self._other_model(run, figure, self._text(span_of(named[0])))

    def _check_subject(self, run: Run, figure: Figure, place: Span) -> None:
        if not figure.rival:
            if other := self._other_subject(figure, place):
                raise self._other_model(run, figure, other)
            return
        standpoint = self._attribution(place).standpoint(place, figure.configuration, figure.rival)
        if standpoint.outsider:
            raise self._other_model(run, figure, self._text(span_of(standpoint.outsider)))
        first_is_ahead = standpoint.is_reversed == (standpoint.direction == "behind")
        if figure.unit != "points":
            if not first_is_ahead and not standpoint.is_borrowed:
                raise self._wrong_way(run, figure)
        elif figure.value and standpoint.direction in ("ahead", "behind") and first_is_ahead != (figure.value > 0):
            raise self._wrong_way(run, figure)

    def _other_subject(self, figure: Figure, place: Span) -> str:
        """The name of the model of which the sentence says it, if that is not the figure's own."""
        named = self._attribution(place).subjects(place)
        subjects = named or self.labelled
        if not subjects or any(figure.configuration in mention.configurations for mention in subjects):
            return ""
        return subjects[-1].name

    def _agrees(self, number: Numeral, figure: Figure, place: Span) -> bool:
        if figure.unit in ("ms", "usd") and not number.unit and self.reading.has_word_after(number, self.link):
            return False  # the word may be a unit that no catalogue knows
        if figure.unit == "points" and figure.value is not None:
            standpoint = self._attribution(place).standpoint(place, figure.configuration, figure.rival)
            lead = -figure.value if standpoint.is_reversed else figure.value
            unsigned = {"behind": -lead, "apart": abs(lead)}.get(standpoint.direction, lead)
            figure = figure._replace(value=lead if number.sign else unsigned)
        # Before a count, "over" need be no bound: "averaged over [90](…) attempts".
        is_in_doubt = figure.unit == "count" and number.start < self.link.start
        return is_the_figure(number, figure) or (is_in_doubt and is_the_figure(number._replace(bound=""), figure))

    def _as_linked(self, number: Numeral, figure: Figure) -> Numeral:
        """What follows the link is its denominator only if it could be one."""
        of = number.of
        if of and of.start >= self.link.end and (figure.unit != "ratio" or of.value < number.value):
            return number._replace(of=None)
        return number

    def _attribution(self, place: Span) -> Attribution:
        linked = [link for link, citation in self.cited.items() if citation.figure and self._has_number(link)]
        others = [*map(span_of, linked), *map(span_of, self.reading.unlinked_results)]
        apart = {other for other in others if other.end <= place.start or other.start >= place.end}
        return Attribution(self.reading.text, self.reading.mentions, sorted({place, *apart}), self.reading.words)

    def _is_label(self, number: Numeral) -> bool:
        return self.reading.is_label(number, [month.casefold() for month in self.t.months])

    def _has_number(self, link: Spot) -> bool:
        text = self.sentence.text_of(link)
        return link.kind != "bare" and (text.strip() in (WORDLESS, "%") or any(map(str.isdigit, text)))

    @property
    def _asks_for_percentage(self) -> bool:
        return self._text(span_of(self.link)).strip() == "%"

    @property
    def _is_a_source(self) -> bool:
        return self.sentence.is_sourced or self.reading.stands_apart(self.link)

    def _text(self, place: Span) -> str:
        return self.sentence.text[place.start : place.end].replace(WORDLESS, "…")

    def _misquote(self, text: str, figure: Figure, remedy: str, speaker: str = "the text") -> BadLink:
        share = f" ({self.t.share(figure.share)})" if figure.share is not None and figure.of else ""
        run = self.cited[self.link].run
        sides = f", for {_sides(run, figure, 'against')}" if run and figure.rival else ""
        cause = f"{speaker} says {shown(text)}, but {figure.anchor} is {self.t.figure(figure)}{share}{sides}"
        if any(map(str.isalpha, text)) and not any(key.startswith("claims.") for key in self.t.own):
            remedy += f" If it is true, list its words under `claims` in templates/strings/{self.t.code}.yaml."
        return BadLink(cause, remedy)

    def _other_model(self, run: Run, figure: Figure, name: str) -> BadLink:
        own = _sides(run, figure, "and")
        cause = f"the text says this of {shown(name)}, but {figure.anchor} is a figure of {own}"
        return BadLink(cause, f"Link to that model's own figure, or name {own} next to this one.")

    def _wrong_way(self, run: Run, figure: Figure) -> BadLink:
        sides = _sides(run, figure, "against")
        cause = f"the text has it the other way round: {figure.anchor} is {self.t.figure(figure)}"
        return BadLink(f"{cause}, for {sides}", "Turn the sentence round, or cite the reverse figure.")

    def _no_figure(self, text: str) -> BadLink:
        run = self.cited[self.link].run
        example = figure_text.headline_figures(run)[0].anchor if run else "a.task-acceptance"
        remedy = f"Link to a receipt's figure, like #{example}, or move the number away from the link."
        return BadLink(f"the text says {shown(text)}, but the link names no figure to check that against", remedy)


def _sides(run: Run, figure: Figure, joint: str) -> str:
    """As the site names them, with the IDs by which a link does."""
    models = {side: run.model_name(side) for side in (figure.configuration, figure.rival) if side}
    return f" {joint} ".join(model if slug(model) == side else f"{model} ({side})" for side, model in models.items())


def _sizes(run: Run) -> set[Decimal]:
    """The counts that describe a run, and are no result of it."""
    cells = run.version.case_count * run.repetitions
    models = len(set(run.models.values()))
    sizes = (run.version.case_count, run.repetitions, cells, cells * len(run.figures), len(run.figures), models)
    return set(map(Decimal, sizes))
