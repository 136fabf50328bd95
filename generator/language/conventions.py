"""How a language writes numbers, dates and lists, and which plural form goes with a number."""

from collections.abc import Sequence
from datetime import date

from generator.figures.numbers import NumberStyle

PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_MONTHS = "January February March April May June July August September October November December"


class Conventions:
    """The conventions of English, written out so that a site in English alone need not import Babel."""

    name = ""
    direction = "ltr"
    quotes: Sequence[str] = "“”\u2018’"  # open and close the outer, then the inner
    numbers = NumberStyle()
    months: Sequence[str] = _MONTHS.split()

    def plural_form(self, count: int) -> str:
        return "one" if count == 1 else "other"

    def day(self, day: date) -> str:
        return f"{day.day} {self.months[day.month - 1]} {day.year}"

    def listed(self, items: Sequence[str]) -> str:
        return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
