"""A language's interface strings, and its way of writing numbers, dates and figures."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, cached_property
from typing import Protocol

from generator.figures.figure import Figure
from generator.figures.numbers import NumberStyle, score_places
from generator.language.catalogues import Strings, built_in
from generator.language.conventions import Conventions
from generator.language.untranslated import Untranslated, filled, joined
from generator.project.layout import DEFAULT_LANGUAGE


class Language:
    """One language's strings and formats. `t(key)` gives a string, in English if the catalogue lacks it.

    Numbers and dates follow the language's usual conventions, unless the catalogue states others under `language`.
    """

    def __init__(self, code: str, own: Strings, english: "Language | None" = None) -> None:
        self.code = code
        self.own = own
        self.strings: Strings = english.strings | own if english else own
        self._english = english

    def __call__(self, key: str, /, **values: object) -> str:
        """Return the string named `key`, with `values` in its placeholders. The value `n` chooses the plural form."""
        text = self._string(key, values.get("n"))
        if text is None:
            english = self._english._string(key, values.get("n")) if self._english else None
            if english is None:
                raise KeyError(key)
            return Untranslated(self._filled(english, values))
        return self._filled(text, values) if values else text

    def _string(self, key: str, n: object) -> str | None:
        own = self.own
        if type(n) is int and (form := f"{key}.{self._conventions.plural_form(n)}") in own:
            return own[form]
        return own.get(key, own.get(f"{key}.other"))

    def _filled(self, text: str, values: dict[str, object]) -> str:
        written = {name: self.count(value) if type(value) is int else value for name, value in values.items()}
        return filled(text, written) if self._english else text.format_map(written)

    @cached_property
    def _conventions(self) -> Conventions:
        if self.code == DEFAULT_LANGUAGE:
            return Conventions()
        from generator.language.cldr import conventions_of

        return conventions_of(self.code) or Conventions()

    @cached_property
    def name(self) -> str:
        """The language's name for itself, like `Français`.

        A translation that still says "English", because it was copied from the English strings, gets the usual name.
        """
        stated = self.own.get("language.name", "English")
        return stated if stated != "English" or not self._english else self._conventions.name or self.code

    @property
    def quotes(self) -> list[str]:
        """The language's four quotation marks: outer opening, outer closing, inner opening and inner closing.

        A translation that still has the English ones, because it was copied from English, gets the language's own.
        """
        usual = zip(("open", "close", "inner_open", "inner_close"), self._conventions.quotes, strict=True)
        stated = [self.own.get(f"quotes.{name}", mark) for name, mark in usual]
        return list(self._conventions.quotes) if stated == list(Conventions.quotes) else stated

    @property
    def direction(self) -> str:
        return self._conventions.direction

    @cached_property
    def numbers(self) -> NumberStyle:
        usual, own = self._conventions.numbers, self.own
        return usual._replace(
            decimal=own.get("language.decimal", usual.decimal),
            group=own.get("language.group", usual.group),
            percent_pattern=own.get("language.percent", usual.percent_pattern),
            usd_pattern=own.get("language.usd", usual.usd_pattern),
        )

    @property
    def months(self) -> list[str]:
        return self.own.get("language.months", "").split() or list(self._conventions.months)

    def english(self, text: str) -> str:
        """Return English text, tagged as untranslated if this language is not English so that pages can set `lang`."""
        return Untranslated(text) if self._english else text

    def inside_a_sentence(self, label: str) -> str:
        """Lower a label's first letter for use mid-sentence, unless it starts like "F1" or is in German."""
        is_english = isinstance(label, Untranslated)
        if not label[1:2].islower() or (self.code.startswith("de") and not is_english):
            return label
        lowered = label[0].lower() + label[1:]
        return Untranslated(lowered) if is_english else lowered

    def listed(self, items: Iterable[str]) -> str:
        """Join items as `a, b and c`."""
        return self._conventions.listed(list(items))

    def in_turn(self, items: Iterable[str]) -> str:
        """Join items as `a; b; c`."""
        return joined(str(self("list_separator")), items)

    def rate(self, amount: float | str) -> str:
        return self.numbers.usd_pattern.format(n=self.numbers.number(Decimal(str(amount))))

    def count(self, value: int) -> str:
        return str(value) if value < 1000 else self.numbers.number(value)

    def decimal(self, value: float | Decimal) -> str:
        return self.numbers.number(value).replace("-", "−")

    def span(self, first: int, last: int) -> str:
        return f"{self.count(first)}–{self.count(last)}"

    def ratio(self, count: int, of: int) -> str:
        return self("figure.ratio", count=count, of=of) if of else self("figure.unavailable")

    def interval(self, figure: Figure) -> str:
        """Write a figure's confidence interval, or return an empty string if it has none."""
        return self("figure.interval", **ends) if (ends := self.interval_ends(figure)) else ""

    def interval_ends(self, figure: Figure) -> dict[str, str]:
        if not (ends := figure.interval_in_units):
            return {}
        numbers, places = self.numbers, 1 if figure.unit in ("ratio", "points") else score_places(figure.measure.span)
        low, high = (100 * end if figure.unit == "ratio" else end for end in ends)
        pattern = numbers.percent_pattern if figure.unit == "ratio" else "{n}"
        first, second = (pattern.format(n=end) for end in numbers.bounds(low, high, places))
        return {"low": first, "high": second}

    def from_to(self, ends: list[str]) -> str:
        """Write a list of two values as a range, like `3 to 5`. A list of one gives that value."""
        return self("figure.from_to", low=ends[0], high=ends[1]) if len(ends) > 1 else ends[0]

    def count_of(self, figure: Figure) -> str:
        """Write the numerator of a ratio, like the `77` of `77 of 90`. It is a range if some answers are undecided."""
        return self.from_to([self.count(int(end.value or 0)) for end in figure.ends])

    def percentage(self, figure: Figure) -> str:
        """Write a figure like `75.3%`, or `75.3 to 83.1%` with undecided answers. Empty if it has no percentage."""
        ends = [self.numbers.percent(*end.share.as_integer_ratio()) for end in figure.ends if end.share is not None]
        return self.from_to([*map(self.numbers.without_percent_sign, ends[:-1]), ends[-1]]) if ends else ""

    def figure(self, figure: Figure) -> str:
        if figure.value is None:
            return self("figure.awaits_grades" if figure.awaits_grades else "figure.unavailable")
        if figure.high and figure.of:
            return self("figure.ratio", count=self.count_of(figure), of=figure.of)
        if figure.high:
            return self.from_to([self.figure(end) for end in figure.ends])
        if figure.of is not None:
            return self.ratio(int(figure.value), figure.of)
        if figure.unit == "share":
            return self.numbers.share(figure.value)
        if figure.unit == "score":
            return self.numbers.score(figure.value, figure.measure.span)
        if figure.unit == "points":
            return self("figure.points", n=self.numbers.points(figure.value))
        if figure.unit == "ms":
            return self("figure.ms", n=self.numbers.milliseconds(figure.value))
        return self.numbers.usd(figure.value) if figure.unit == "usd" else self.numbers.number(figure.value)

    def date(self, iso: str) -> str:
        day, own = datetime.date.fromisoformat(iso[:10]), self.own
        if own.keys().isdisjoint(("language.date", "language.months", "language.first_day")):
            return self._conventions.day(day)
        number = own.get("language.first_day", 1) if day.day == 1 else day.day
        pattern = own.get("language.date", "{day} {month} {year}")
        return pattern.format(day=number, month=self.months[day.month - 1], year=day.year)


class Languages(Protocol):
    """A site's languages, as its theme provides them."""

    def language(self, code: str) -> Language: ...

    def gaps(self, code: str) -> Iterable[str]:
        """Warnings about strings that a language's catalogue lacks, or that no page uses."""


@cache
def built_in_english() -> Language:
    """Return the built-in English strings and formats, for the terminal. A project's own wording is ignored."""
    return Language(DEFAULT_LANGUAGE, built_in(DEFAULT_LANGUAGE))
