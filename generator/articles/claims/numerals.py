"""Reading the numbers in a text, each with its sign, its unit and the precision at which it is written."""

import operator
import re
import unicodedata
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from generator.articles.claims.vocabulary import LETTER, Vocabulary
from generator.figures.numbers import NumberStyle

# Each unit's symbols. Its words are in the vocabulary, under the same name.
_UNITS = {
    "points": r"%[ -]?(?:points?|pts?)\b",
    "percent": "[%\u066a]",
    "milliseconds": r"ms\b",
    "seconds": r"s\b",
    "dollars": r"\$(?:\s?US\b)?(?![0-9])",
    "cents": "¢",
    "tokens": r"tok\b",
    "other_units": r"[€£¥‰×]|[xh]\b",
}
_SCALES = {"thousand": (r"[kK]\b", 10**3), "million": (r"M\b", 10**6)}
_BOUNDS = {
    "at_least": ("≥|>=", operator.ge),
    "at_most": ("≤|<=", operator.le),
    "above": (">", operator.gt),
    "below": ("<", operator.lt),
}
_ROUGHEST = Decimal("0.05")  # "about 100%" is not true of 60%, though that is its nearest hundred
_PREFIXES = {"$": "dollars", "%": "percent"}
_NAME = re.compile(rf"(?<![\w-]){LETTER}(?:{LETTER}|_|[-.]?[0-9]++(?![.,0-9]*\s*%)|[-.](?={LETTER}))*")
_ORDINAL = re.compile(r"\b[0-9]+(?:st|nd|rd|th|er|e)\b")
YEAR = re.compile("20[1-4][0-9]")
BLANK = "_"  # stands for a character that is no part of a claim


class Numeral(NamedTuple):
    value: Decimal  # as written, with no sign
    start: int
    end: int
    unit: str = ""  # a key of _UNITS
    scale: int = 1
    sign: str = ""  # + or -
    bound: str = ""  # a key of _BOUNDS, or `about`
    of: "Numeral | None" = None  # the denominator, if this is the count of a ratio
    among: Decimal = Decimal(0)  # what a percentage is said to be of

    @property
    def places(self) -> int:
        return -int(self.value.as_tuple().exponent)

    @property
    def is_plain(self) -> bool:
        return not (self.unit or self.sign or self.bound) and self.scale == 1

    def rounds(self, exact: Decimal) -> bool:
        """Whether it is `exact` to as many decimals as it has. A tie may go either way, and only 0 is 0."""
        exact /= self.scale
        if self.bound in _BOUNDS:
            return bool(_BOUNDS[self.bound][1](exact, self.value))
        leeway = Decimal(5).scaleb(-self.places - 1)
        if self.bound == "about":  # its last zeros are no digits
            last_digit = int(self.value.normalize().as_tuple().exponent)
            leeway = max(leeway, min(Decimal(5).scaleb(last_digit - 1), self.value * _ROUGHEST))
        return abs(exact - self.value) <= leeway and (self.value != 0 or exact == 0)


def with_plain_digits(text: str) -> str:
    """The same length of text, with the digits of every script as 0 to 9."""
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text).replace("\uff05", "%")


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + BLANK * (end - start) + text[end:]


def without_names(text: str) -> str:
    """The digits in a word like gpt-5.6 or 95th are no figures."""
    for pattern in (_NAME, _ORDINAL):
        text = pattern.sub(lambda word: re.sub("[0-9]", BLANK, word[0]), text)
    return text


class NumeralReader:
    def __init__(self, words: Vocabulary, style: NumberStyle) -> None:
        self._words = words
        marks = re.escape(style.group) + "\u00a0\u202f" + (" " if any(map(str.isspace, style.group)) else "")
        grouped = rf"[1-9][0-9]{{0,2}}(?:[{marks}][0-9]{{{style.higher_groups}}})*[{marks}][0-9]{{3}}(?![0-9])"
        bounds = "|".join(f"(?P<{name}>{symbol}|{words.pattern(name)})" for name, (symbol, _) in _BOUNDS.items())
        scales = "|".join(f"(?P<{name}>{symbol}|{words.pattern(name)})" for name, (symbol, _) in _SCALES.items())
        units = "|".join(f"(?P<{name}>{symbol}|{words.pattern(name)})" for name, symbol in _UNITS.items())
        self._numeral = re.compile(
            rf"(?:(?:{bounds}|(?P<about>[~≈]|{words.pattern('about')}))\s*)?"
            r"(?P<sign>(?<![\w%])[-+−])?(?P<prefix>[$€£¥]|(?<![0-9])%)?"
            rf"(?<![0-9.{BLANK}])(?<!{LETTER})(?=\.?[0-9])(?P<whole>{grouped}|[0-9]{{0,40}})"
            rf"(?:[.,{re.escape(style.decimal)}](?P<decimals>[0-9]{{1,40}}))?"
            rf"(?:\s?(?:{scales}))?(?:[\s-]?(?:{units}))?(?![0-9{BLANK}]|{LETTER}|[.,][0-9])"
        )
        word = rf"{LETTER}+[\s-]+"
        of, article = words.pattern("of"), words.pattern("articles")
        self._between = re.compile(rf"\s*/\s*|[\s-]+(?:{word}){{0,3}}{of}[\s-]+(?:{article}\s+){{0,2}}")
        self._of_the = re.compile(rf"\s+{of}\s+(?:{article}\s+){{0,2}}")

    def read(self, text: str) -> list[Numeral]:
        """A ratio's denominator is listed too, after its count."""
        found = [self._numeral_of(match) for match in self._numeral.finditer(text)]
        for index, (count, of) in enumerate(pairwise(list(found))):
            gap, is_year = text[count.end : of.start], YEAR.fullmatch(text, of.start, of.end)
            is_one_in = gap in (" in ", "-in-") and not count.places and not is_year
            if not count.unit and not of.unit and (is_one_in or self._between.fullmatch(gap)):
                found[index] = count._replace(of=of)
            elif count.unit == "percent" and of.is_plain and not is_year and self._of_the.fullmatch(gap):
                found[index] = count._replace(among=of.value)
        return found

    def _numeral_of(self, match: re.Match[str]) -> Numeral:
        value = Decimal(re.sub("[^0-9]", "", match["whole"]) + "." + (match["decimals"] or ""))
        units = {name for name in _UNITS if match[name]}
        if match["prefix"]:
            units.add(_PREFIXES.get(match["prefix"], "other_units"))
        return Numeral(
            value,
            *match.span(),
            unit="other_units" if len(units) > 1 else "".join(units),
            scale=next((size for name, (_, size) in _SCALES.items() if match[name]), 1),
            sign=(match["sign"] or "").replace("−", "-"),
            bound=next((name for name in (*_BOUNDS, "about") if match[name]), ""),
        )
