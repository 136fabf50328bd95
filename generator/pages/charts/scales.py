"""Axes: where a value lies, and which round values are marked."""

import math
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

_MOST_STEPS = 5
_WIDEST_LINEAR_RANGE = 20  # above this ratio of greatest to least, an axis is logarithmic


class Scale(NamedTuple):
    ticks: list[Decimal]  # ascending; the first and the last are the ends of the axis
    is_logarithmic: bool = False

    def place(self, value: float | Decimal | Fraction) -> float:
        """The position of a value along the axis, from 0 to 1."""
        low, high, found = float(self.ticks[0]), float(self.ticks[-1]), float(value)
        if self.is_logarithmic:
            return math.log(found / low) / math.log(high / low)
        return (found - low) / (high - low)


def share_scale(values: Collection[float], cases: int) -> Scale:
    """An axis for shares drawn as dots. Unlike an axis for bars, it need not start at zero.

    It spans at least ten points and ten cases, so that noise does not look large.
    """
    half = min(max(10 / cases, 0.1), 1) / 2
    middle = min(max((min(values) + max(values)) / 2, half), 1 - half)
    low, high = min(*values, middle - half), max(*values, middle + half)
    return _linear(Decimal(f"{low:.6f}"), Decimal(f"{high:.6f}"))


def amount_scale(values: Collection[Decimal]) -> Scale:
    """An axis for costs. It is linear from zero, or logarithmic if the amounts differ widely."""
    low, high = min(values), max(values)
    if low > 0 and high > low * _WIDEST_LINEAR_RANGE:
        return Scale([Decimal(1).scaleb(power) for power in range(low.adjusted(), high.adjusted() + 2)], True)
    return _linear(Decimal(), high or Decimal(1))


def _linear(low: Decimal, high: Decimal) -> Scale:
    least = (high - low) / _MOST_STEPS
    step = next(size for digit in (1, 2, 5, 10) if (size := Decimal(digit).scaleb(least.adjusted())) >= least)
    return Scale([step * number for number in range(math.floor(low / step), math.ceil(high / step) + 1)])
