"""Whether a number, as it is written, is a figure."""

from decimal import Decimal

from generator.articles.claims.numerals import Numeral
from generator.figures.table import Figure

# The units in which each kind of figure may be written, and the size of each.
_SIZES: dict[str, dict[str, Decimal]] = {
    "ms": {"": Decimal(1), "milliseconds": Decimal(1), "seconds": Decimal(1000)},
    "usd": {"": Decimal(1), "dollars": Decimal(1), "cents": Decimal("0.01")},
    "points": {"": Decimal(1), "points": Decimal(1)},
    "count": {"": Decimal(1)},
}
CONFIDENCE = 95


def is_the_figure(number: Numeral, figure: Figure) -> bool:
    if figure.value is None or (number.sign and figure.unit != "points"):
        return False
    if figure.of and number.among > figure.of:  # fewer may be its cases, each run several times
        return False
    if number.of:
        is_whole = number.of.value == figure.of and number.of.scale == 1
        return is_whole and _is_the_count(number, figure.value)
    if figure.unit in ("ratio", "share"):
        return _is_the_share(number, figure, figure.value)
    size = _SIZES[figure.unit].get("" if number.unit == "tokens" and figure.name.endswith("-tokens") else number.unit)
    value = -figure.value if number.sign == "-" else figure.value
    return size is not None and value >= 0 and number.rounds(value / size)


def is_comparable(number: Numeral, figure: Figure) -> bool:
    """Whether it is the kind of number that a reader would take for the figure."""
    if figure.unit in ("ratio", "share"):
        return number.unit in ("percent", "")
    return not number.of and number.unit in (*_SIZES[figure.unit], "tokens" if figure.unit == "count" else "")


def companions(numbers: list[Numeral], figure: Figure) -> list[Numeral]:
    """Those that may stand beside a figure: its denominator, the counts of its caveats, and its whole interval."""
    counts = {figure.of, *(count for count in figure.caveats if isinstance(count, int) and count)}
    found = [number for number in numbers if not number.unit and not number.of and number.value in counts]
    if not figure.interval:
        return found
    percents = [number for number in numbers if number.unit in ("percent", "") and not number.of]
    low, high = ([number for number in percents if _is_the_end(number, end)] for end in figure.interval)
    if low and high:
        found += [*low, *high, *(number for number in percents if number.value == CONFIDENCE)]
    return found


def _is_the_count(number: Numeral, count: Decimal) -> bool:
    return not number.unit and (number.value == count if number.is_plain else number.rounds(count))


def _is_the_share(number: Numeral, figure: Figure, value: Decimal) -> bool:
    """A ratio may be its count or its share. A share may be written 0.69, 69.2% or 69.2."""
    share = value / (figure.of or 1)
    if figure.unit == "ratio" and not number.unit and (not number.places or number.scale > 1):
        return _is_the_count(number, value)
    if number.unit not in ("", "percent", "points" if figure.unit == "share" else ""):
        return False
    whole = 1 if not number.unit and number.value <= 1 else 100
    rounded_up = number.value == whole and not number.bound and share != 1
    return number.rounds(share * whole) and not rounded_up


def _is_the_end(number: Numeral, end: float) -> bool:
    """An interval's ends are rounded outward."""
    return abs(number.value - Decimal(end * 100)) < Decimal(1).scaleb(-number.places)
