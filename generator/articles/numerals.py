"""Reading the numbers in a text, each with its unit and precision, and comparing one with a figure."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from generator.evidence.yamltext import parse_yaml
from generator.figures.figure import Figure
from generator.language.language import Language
from generator.library.prose.passages import BLANK

# Letters of scripts that put spaces between words. In other scripts a word may touch a number.
_LETTER = "[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f]"
# Each unit's symbols. Its words are in the catalogues, under the same name.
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
_PREFIXES = {"$": "dollars", "%": "percent"}
_SCALES = {"thousand": (r"[kK]\b", 10**3), "million": (r"M\b", 10**6)}
_BOUNDS = {
    "at_least": ("≥|>=", operator.ge),
    "at_most": ("≤|<=", operator.le),
    "above": (">", operator.gt),
    "below": ("<", operator.lt),
}
# The units in which a figure of each unit may be written, with their sizes. Any figure may also be a bare number.
_SIZES: dict[str, dict[str, Decimal]] = {
    "ms": {"milliseconds": Decimal(1), "seconds": Decimal(1000)},
    "usd": {"dollars": Decimal(1), "cents": Decimal("0.01")},
    "points": {"points": Decimal(1)},
}
_ROUGHEST = Decimal("0.05")  # "about 100%" is not true of 60%, though that is its nearest hundred
_NOT_NUMBERS = re.compile(
    rf"(?<![\w-]){_LETTER}(?:{_LETTER}|_|[-.@^]?[0-9]++(?![.,0-9]*\s*%)|[-.](?={_LETTER}))*"  # gpt-5.6, pass@3
    r"|\b[0-9]+(?:st|nd|rd|th|er|e)\b"
    r"|\b[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?\b|\b[0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{2,4}\b"  # dates
)
_YEAR = re.compile("20[1-4][0-9]")


class Numeral(NamedTuple):
    value: Decimal  # as written, with no sign
    start: int
    end: int
    unit: str = ""  # a key of _UNITS
    scale: int = 1
    sign: str = ""  # + or -
    bound: str = ""  # a key of _BOUNDS, or `about`
    of: "Numeral | None" = None  # the denominator, if this is the count of a ratio
    among: Decimal = Decimal(0)  # the 90 in "86% of 90"
    is_label: bool = False  # as in "table 2", or part of a date
    has_word_after: bool = False

    @property
    def places(self) -> int:
        return -int(self.value.as_tuple().exponent)

    @property
    def is_plain(self) -> bool:
        return not (self.unit or self.sign or self.bound or self.of) and self.scale == 1

    @property
    def is_score(self) -> bool:
        """Whether this number is written like a result: 77 of 90, 86%, 9 points or 0.86."""
        if self.of:
            return self.value <= self.of.value
        return self.unit in ("percent", "points") or (not self.unit and self.places > 1 and self.value < 1)

    def agrees_with(self, figure: Figure) -> bool:
        """Return whether this written number equals the figure, in a suitable unit and to the precision written."""
        is_lead = figure.measure.kind == "lead-over"
        if figure.value is None or (self.sign and figure.value >= 0 and not is_lead):
            return False
        if figure.of and self.among > figure.of:  # a smaller number may count its cases, each run several times
            return False
        if self.of:
            return self.of.value == figure.of and self.of.scale == 1 and self._is_count(figure.value)
        if figure.share is not None:
            return self._is_share(figure, figure.value)
        if self.unit == "tokens" and figure.name.endswith("-tokens"):
            return self._rounds(figure.value)
        if not self.unit and self.has_word_after and figure.unit in ("ms", "usd"):
            return False  # the word may be a unit that no catalogue knows
        size = _SIZES.get(figure.unit, {}).get(self.unit) if self.unit else 1
        value = -figure.value if self.sign == "-" else figure.value
        if is_lead and not self.sign:  # "9 points behind" gives a negative lead by its size
            value = abs(value)
        return size is not None and value >= 0 and self._rounds(value / size)

    def _is_count(self, count: Decimal) -> bool:
        is_exact = not self.bound and self.scale == 1
        return not self.unit and (self.value == count if is_exact else self._rounds(count))

    def _is_share(self, figure: Figure, value: Decimal) -> bool:
        """Return whether this number states a proportion correctly: as its count, or like 0.69, 69.2% or 69.2."""
        share = value / (figure.of or 1)
        if figure.of and not self.unit and (not self.places or self.scale > 1):
            return self._is_count(value)
        if self.unit not in ("", "percent", "" if figure.of else "points"):
            return False
        whole = 1 if not self.unit and self.value <= 1 else 100
        is_rounded_up_to_all = self.value == whole and not self.bound and share != 1
        return self._rounds(share * whole) and not is_rounded_up_to_all

    def _rounds(self, exact: Decimal) -> bool:
        """Return whether `exact` rounds to this number, or satisfies it if it is a bound like "over 80".

        A value halfway may round either way. A written 0 matches only an exact 0.
        """
        exact /= self.scale
        if self.bound in _BOUNDS:
            return bool(_BOUNDS[self.bound][1](exact, self.value))
        leeway = Decimal(5).scaleb(-self.places - 1)
        if self.bound == "about":  # final zeros are not significant
            last_digit = int(self.value.normalize().as_tuple().exponent)
            leeway = max(leeway, min(Decimal(5).scaleb(last_digit - 1), self.value * _ROUGHEST))
        return abs(exact - self.value) <= leeway and (self.value != 0 or exact == 0)


class NumeralReader:
    """Finds the numbers in a text, using the number format of the language `t`.

    It recognises the unit words of other languages too, so "67 Prozent" is always a percentage.
    """

    def __init__(self, t: Language, languages: Iterable[Language]) -> None:
        self._words = _words_of([t, *languages])
        self._months = {month.casefold() for month in t.months}
        style, words = t.numbers, self.pattern
        marks = re.escape(style.group) + "\u00a0\u202f" + (" " if any(map(str.isspace, style.group)) else "")
        grouped = rf"[1-9][0-9]{{0,2}}(?:[{marks}][0-9]{{{style.higher_groups}}})*[{marks}][0-9]{{3}}(?![0-9])"
        bounds = "|".join(f"(?P<{name}>{symbol}|{words(name)})" for name, (symbol, _) in _BOUNDS.items())
        scales = "|".join(f"(?P<{name}>{symbol}|{words(name)})" for name, (symbol, _) in _SCALES.items())
        units = "|".join(f"(?P<{name}>{symbol}|{words(name)})" for name, symbol in _UNITS.items())
        self._numeral = re.compile(
            rf"(?:(?:{bounds}|(?P<about>[~≈]|{words('about')}))\s*)?"
            r"(?P<sign>(?<![\w%])[-+−])?(?P<prefix>[$€£¥]|(?<![0-9])%)?"
            rf"(?<![0-9.{BLANK}])(?<!{_LETTER})(?=\.?[0-9])(?P<whole>{grouped}|[0-9]{{0,40}})"
            rf"(?:[.,{re.escape(style.decimal)}](?P<decimals>[0-9]{{1,40}}))?"
            rf"(?:\s?(?:{scales}))?(?:[\s-]?(?:{units}))?(?![0-9{BLANK}]|{_LETTER}|[.,][0-9])"
        )
        of_the = rf"{words('of')}[\s-]+(?:{words('articles')}\s+){{0,2}}"
        self._ratio_gap = re.compile(rf"\s*/\s*|[\s-]+(?:{_LETTER}+[\s-]+){{0,3}}{of_the}")
        self._among_gap = re.compile(rf"\s+{of_the}")
        self._label = re.compile(rf"{words('labels')}[\s:#`]*$")

    def pattern(self, kind: str) -> str:
        """Return a regular expression that matches any word with the meaning `kind`, like `percent`, ignoring case."""
        words = sorted(self._words[kind], key=lambda word: (-len(word), word))
        choices = "|".join(r"[\s-]+".join(map(re.escape, re.split(r"[\s-]+", word))) for word in words)
        not_inside_a_word = f"(?!(?<={_LETTER}){_LETTER})"
        return f"(?:{not_inside_a_word}(?i:{choices}){not_inside_a_word})"

    def read(self, text: str) -> list[Numeral]:
        """Return the numbers in a text. A ratio like "77 of 90" is returned as one `Numeral`."""
        text = _only_numbers(text)
        found = [self._numeral_of(match) for match in self._numeral.finditer(text)]
        for index, (count, of) in enumerate(pairwise(list(found))):
            gap, is_year = text[count.end : of.start], _YEAR.fullmatch(text, of.start, of.end)
            is_one_in = gap in (" in ", "-in-") and not count.places and not is_year
            if not count.unit and not of.unit and (is_one_in or self._ratio_gap.fullmatch(gap)):
                found[index] = count._replace(of=of, end=of.end, is_label=False)
            elif count.unit == "percent" and of.is_plain and not is_year and self._among_gap.fullmatch(gap):
                found[index] = count._replace(among=of.value)
        denominators = {number.of.start for number in found if number.of}
        return [number for number in found if number.start not in denominators]

    def can_read(self, text: str) -> bool:
        """Return whether every digit in the text is part of a recognised number, name or date. "9of10" gives False."""
        rest = self._numeral.sub("", _only_numbers(text))
        return not any(mark.isdigit() or "¼" <= mark <= "¾" for mark in rest)

    def _numeral_of(self, match: re.Match[str]) -> Numeral:
        value = Decimal(re.sub("[^0-9]", "", match["whole"]) + "." + (match["decimals"] or ""))
        units = {name for name in _UNITS if match[name]}
        if match["prefix"]:
            units.add(_PREFIXES.get(match["prefix"], "other_units"))
        start, end = match.span()
        before, after = match.string[max(start - 30, 0) : start], match.string[end : end + 30]
        number = Numeral(
            value,
            start,
            end,
            unit="other_units" if len(units) > 1 else "".join(units),
            scale=next((size for name, (_, size) in _SCALES.items() if match[name]), 1),
            sign=(match["sign"] or "").replace("−", "-"),
            bound=next((name for name in (*_BOUNDS, "about") if match[name]), ""),
            has_word_after=bool(re.match(r"[\s-]*[^\W\d_]", after)),
        )
        neighbours = {word.strip(".,").casefold() for word in before.split()[-1:] + after.split()[:1]}
        is_date = _YEAR.fullmatch(match[0]) or (value <= 31 and neighbours & self._months)
        return number._replace(is_label=number.is_plain and bool(is_date or self._label.search(before)))


def _only_numbers(text: str) -> str:
    """Return the text with all digits converted to ASCII, and with those in names, ordinals and dates blanked out."""
    text = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text).replace("\uff05", "%")
    return _NOT_NUMBERS.sub(lambda word: re.sub("[0-9]", BLANK, word[0]), text)


def _words_of(languages: Iterable[Language]) -> dict[str, set[str]]:
    """Return a dict from a meaning, like `percent` or `about`, to the words that express it in any language.

    The words come from number_words.yaml and from the `claims` section of each language's strings.
    """
    built_in = parse_yaml(files(__package__).joinpath("number_words.yaml").read_text("utf-8"), "number_words.yaml")
    lists = [pair for of_language in built_in.values() for pair in of_language.items()]
    for t in languages:
        lists += [(key.removeprefix("claims."), text) for key, text in t.strings.items() if key.startswith("claims.")]
        # A catalogue that has no such lists still shows how it writes a ratio and a latency.
        lists += [("of", t("figure.ratio", count="", of="")), ("milliseconds", t("figure.ms", n=""))]
    words: dict[str, set[str]] = {}
    for kind, text in lists:
        words.setdefault(kind, set()).update(filter(None, map(str.strip, text.split(","))))
    return words
