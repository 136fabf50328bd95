"""The conventions of any language that the Unicode CLDR describes, through Babel."""

# ruff: noqa: RUF001  (the quotation marks are meant)

from collections.abc import Sequence
from datetime import date

from babel import Locale, dates, lists, localedata, numbers

from generator.figures.numbers import NumberStyle
from generator.language.conventions import Conventions

# Babel leaves out quotation marks. Any other language has those of English.
_QUOTES = {
    "„“‚‘": "de cs sk sl et is hr",
    "„“„“": "bg lt",
    "„”«»": "pl ro",
    "„”»«": "hu",
    "«»“”": "es it ca el fr pt_PT",
    "«»„“": "ru uk be",
    "«»‘’": "nb nn no",
    "«»‹›": "de_CH fa",
    "””’’": "sv fi he",
    "「」『』": "ja zh_TW zh_HK",
}


class CldrConventions(Conventions):
    def __init__(self, locale: Locale) -> None:
        self._locale = locale
        self.name = locale.display_name or locale.language
        self.direction = locale.text_direction
        by_code = {code: marks for marks, codes in _QUOTES.items() for code in codes.split()}
        self.quotes = by_code.get(f"{locale.language}_{locale.territory}") or by_code.get(locale.language, self.quotes)
        self.months = list(locale.months["format"]["wide"].values())
        dollar = numbers.get_currency_symbol("USD", locale)
        self.numbers = NumberStyle(
            decimal=numbers.get_decimal_symbol(locale),
            group=numbers.get_group_symbol(locale),
            percent_pattern=_around_a_number(locale.percent_formats[None]),
            usd_pattern=_around_a_number(locale.currency_formats["standard"]).replace("¤", dollar),
            higher_groups=locale.decimal_formats[None].grouping[1],
        )

    def plural_form(self, count: int) -> str:
        return self._locale.plural_form(count)

    def day(self, day: date) -> str:
        return dates.format_date(day, "long", self._locale)

    def listed(self, items: Sequence[str]) -> str:
        return lists.format_list(items, locale=self._locale)


def conventions_of(code: str) -> Conventions | None:
    """Return how a language writes numbers, dates and lists, or None if the Unicode CLDR does not know the code.

    A code with an unknown region, like `fr-XX`, is treated as its language alone.
    """
    for name in (code.replace("-", "_"), code.partition("-")[0]):
        if localedata.exists(name):
            return CldrConventions(Locale.parse(name))
    return None


def _around_a_number(pattern: numbers.NumberPattern) -> str:
    return f"{pattern.prefix[0]}{{n}}{pattern.suffix[0]}"
