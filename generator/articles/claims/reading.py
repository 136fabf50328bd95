"""One sentence, read for what it says of one run."""

import re
from collections.abc import Collection
from functools import cached_property

from generator.articles.claims.attribution import COMPARING, Span
from generator.articles.claims.mentions import Mention, Names
from generator.articles.claims.numerals import (
    BLANK,
    YEAR,
    Numeral,
    NumeralReader,
    blanked,
    with_plain_digits,
    without_names,
)
from generator.articles.claims.vocabulary import LETTER, Vocabulary
from generator.articles.passages import Spot

_DATE = re.compile(r"\b[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?\b|\b[0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{2,4}\b")


class Reading:
    def __init__(self, text: str, links: list[Spot], names: Names, reader: NumeralReader, words: Vocabulary) -> None:
        self.words = words
        self.links = links
        self.written = text
        self.mentions = names.find(text)
        text = with_plain_digits(text)
        for mention in self.mentions:
            text = blanked(text, mention.start, mention.end)
        self.text = _DATE.sub(lambda date: BLANK * len(date[0]), without_names(text))
        self.numbers = reader.read(self.text)
        self._denominators = {number.of.start for number in self.numbers if number.of}

    def inside(self, link: Spot) -> list[Numeral]:
        """A number that begins or ends outside the link counts whole: `[67](…)%` says 67%."""
        found = [number for number in self.numbers if number.start < link.end and number.end > link.start]
        taken = {number.of.start for number in found if number.of}
        return [number for number in found if number.start not in taken]

    def is_readable(self, link: Spot) -> bool:
        """What cannot be read, like 9of10, must not pass as checked."""
        return not any(mark.isdigit() or "¼" <= mark <= "¾" for mark in self._unread[link.start : link.end])

    @cached_property
    def _unread(self) -> str:
        rest = self.text
        for number in self.numbers:
            rest = blanked(rest, number.start, number.end)
        return rest

    @cached_property
    def unlinked_results(self) -> list[Numeral]:
        return [
            number
            for number in self.numbers
            if self.is_result(number)
            and number.start not in self._denominators
            and not any(number.start < link.end and number.end > link.start for link in self.links)
        ]

    def is_result(self, number: Numeral) -> bool:
        """Whether a reader would take it for something measured, and not for a year or a count of cases."""
        if number.of:
            return number.value <= number.of.value
        return bool(number.unit) or self.is_announced(number) or (number.places > 1 and number.value < 1)

    def is_announced(self, number: Numeral) -> bool:
        """As in "scored 67", or "67 correct"."""
        before, after = self.text[: number.start], self.text[(number.of or number).end :]
        return self.words.ends(before, "result_before") or self.words.starts(after, "result_after")

    def is_label(self, number: Numeral, months: Collection[str]) -> bool:
        """As in "table 2", or a date."""
        neighbours = self.text[: number.start].casefold().split()[-1:] + self.text[number.end :].casefold().split()[:1]
        is_year = bool(YEAR.fullmatch(self.text, number.start, number.end))
        is_date = is_year or (number.value <= 31 and any(word.strip(".,") in months for word in neighbours))
        is_label = is_date or self.words.ends(self.text[: number.start].rstrip("#"), "labels")
        return number.is_plain and not number.of and is_label

    def has_word_after(self, number: Numeral, link: Spot) -> bool:
        return bool(re.match(r"[\s-]*[^\W\d_]", self.text[number.end : link.end]))

    def stands_apart(self, link: Spot) -> bool:
        """Whether a link is given in brackets, or after a colon or a dash, as a source is."""
        before = self.text[: link.start]
        return link.kind == "bare" or bool(re.search(rf"[(\[:–—](?:\s*{LETTER}+){{0,2}}[\s:]*$", before[-40:]))

    def restating(self, place: Span) -> list[Numeral]:
        """The results that brackets make one with a figure: `74% (67 of 90)`."""
        return [
            number
            for number in self.unlinked_results
            if self._is_aside(place, after=span_of(number)) or self._is_aside(span_of(number), after=place)
        ]

    def _is_aside(self, place: Span, after: Span) -> bool:
        gap = self.text[after.end : place.start]
        is_bracketed = re.fullmatch(rf"(?:\s+{LETTER}+){{0,3}}\s*\(\s*", gap) and self.text.startswith(")", place.end)
        return bool(is_bracketed) and not self.words.find(gap, *COMPARING)


def span_of(*parts: Numeral | Spot | Mention | Span) -> Span:
    ends = [part.of.end if isinstance(part, Numeral) and part.of else part.end for part in parts]
    return Span(min(part.start for part in parts), max(ends))
