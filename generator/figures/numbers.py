"""Numbers as a language writes them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

_WIDE = Context(prec=200, rounding=ROUND_HALF_UP)
_THREE_DIGITS = Context(prec=3, rounding=ROUND_HALF_UP)


def rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def score_places(span: Fraction) -> int:
    return max(3 - round(math.log10(span)), 0)


class NumberStyle(NamedTuple):
    decimal: str = "."
    group: str = ","
    percent_pattern: str = "{n}%"
    usd_pattern: str = "${n}"
    higher_groups: int = 3  # the digits in each group above the hundreds: 2 in 12,34,567

    def number(self, value: float | Decimal, places: int | None = None) -> str:
        exact = value if isinstance(value, Decimal) else Decimal(str(value))
        text = f"{exact if places is None else rounded(exact, places):,f}"
        if self.higher_groups != 3:
            whole, point, decimals = text.replace(",", "").partition(".")
            text = re.sub(rf"(?<=\d)(?=(\d{{{self.higher_groups}}})*\d{{3}}$)", ",", whole) + point + decimals
        return text.translate({ord(","): self.group, ord("."): self.decimal})

    def percent(self, count: int | Decimal, of: int) -> str:
        """Write `count` of `of` as a percentage. Nothing is rounded to 0% or 100%."""
        share = rounded(Decimal(count) * 100 / of, 1)
        if count in (0, of):
            text = self.number(share, 0)
        elif share in (0, 100):
            text = "<" + self.number(0.1) if share == 0 else ">" + self.number(99.9)
        else:
            text = self.number(share)
        return self.percent_pattern.format(n=text)

    def without_percent_sign(self, percent: str) -> str:
        before, _, after = self.percent_pattern.partition("{n}")
        return percent.removeprefix(before).removesuffix(after)

    def share(self, value: Decimal) -> str:
        """Write a value from 0 to 1 with three decimals. Nothing is rounded to 0 or 1."""
        close = rounded(value, 3)
        if close in (0, 1) and close != value:
            return "<" + self.number(0.001) if close == 0 else ">" + self.number(0.999)
        return self.number(close)

    def score(self, value: Decimal, span: Fraction) -> str:
        """Write a score to about a thousandth of its scale's width, `span`, adding decimals if it would read as 0."""
        return self._to_at_least(value, score_places(span))

    def points(self, value: Decimal) -> str:
        """Write a difference with one decimal, or with enough to show that it is not 0."""
        return self._to_at_least(value, 1)

    def _to_at_least(self, value: Decimal, places: int) -> str:
        enough = places if rounded(value, places) or not value else -value.adjusted()
        return self.number(value, enough).replace("-", "−")

    def bounds(self, low: float, high: float, places: int = 1) -> tuple[str, str]:
        """Write a confidence interval's ends, with `low` rounded down and `high` rounded up."""
        ends = math.floor(round(low * 10**places, 6)), math.ceil(round(high * 10**places, 6))
        first, second = (self.number(Decimal(end).scaleb(-places)).replace("-", "−") for end in ends)
        return first, second

    def usd(self, amount: Decimal) -> str:
        """Write an amount to the cent, or to three significant digits below a dollar."""
        close = rounded(amount, 2) if amount >= 1 else _THREE_DIGITS.plus(amount)
        return self.usd_pattern.format(n=self.number(close, 2 if close == rounded(close, 2) else None))

    def milliseconds(self, value: Decimal) -> str:
        return self.number(rounded(value, 0) if value >= 100 else _THREE_DIGITS.plus(value))
