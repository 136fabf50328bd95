"""When two texts, values or numerals count as the same. This is part of the format: a change alters old verdicts."""

import re
import unicodedata
from collections.abc import Callable, Hashable
from decimal import Decimal

from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json

CanonicalForm = Callable[[Json], Hashable]
NumberReader = Callable[[Json], Decimal | None]

# Normalising takes quadratic time in a run of combining marks, so an unnaturally long run is taken in pieces.
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\s\x00-\x7f]{64})")
_EMPHASIS = "*_~`"
_MINUS = "[-\u2212\u2013][$€£¥]?"  # an en dash is often set for the sign
_START_OF_NUMERAL = re.compile(rf"(?:{_MINUS}\.?|(?<!\.)\.)[0-9]")
_EXPONENT = "(?:[eE][+-]?[0-9]{1,3})?"
_UNDECLARED_GROUP = re.compile(",[0-9]{3}(?![0-9])")


def nfc(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", piece) for piece in _LONG_RUN_OF_MARKS.split(text))


def is_plain_ascii(json_text: bytes) -> bool:
    """Whether JSON text is all ASCII, even once its escapes are read, so that it needs no normalising."""
    return json_text.isascii() and b"\\u" not in json_text


class KeysCollide(ValueError):
    """Two keys of one object are the same in NFC."""


def in_nfc(value: Json) -> Json:
    """A JSON value with every text and key in NFC."""
    if type(value) is str:
        return nfc(value)
    if type(value) is list:
        return [in_nfc(item) for item in value]
    if type(value) is not dict:
        return value
    members = {nfc(key): in_nfc(item) for key, item in value.items()}
    if len(members) < len(value):
        raise KeysCollide("two keys differ only in how their accents are encoded")
    return members


def canonical_form(settings: RuleSettings) -> CanonicalForm:
    """A function whose results are equal exactly when two JSON values count as the same."""

    def canonical(value: Json) -> Hashable:
        kind = type(value)
        if kind is str:
            text: str = " ".join(value.split()) if settings.whitespace else value
            text = _without_outer_punctuation(text) if settings.ignore else text
            return text.casefold() if settings.case else text
        if kind is bool:
            return ("bool", value)
        if kind is float:
            return Decimal(repr(value))
        if kind is list:
            return ("list", tuple(map(canonical, value)))
        if kind is dict:
            return frozenset((key, canonical(item)) for key, item in value.items())
        scalar: Hashable = value
        return scalar

    return canonical


def _without_outer_punctuation(text: str) -> str:
    """Strip punctuation from a text's ends, except a numeral's sign or point. Bare punctuation is kept."""
    start, end = 0, len(text)
    while start < end and _is_decoration(text[start]) and not _START_OF_NUMERAL.match(text, start):
        start += 1
    while start < end and _is_decoration(text[end - 1]):
        end -= 1
    return text[start:end] or text


def _is_decoration(character: str) -> bool:
    return character in _EMPHASIS or character.isspace() or unicodedata.category(character).startswith("P")


def number_reader(settings: RuleSettings) -> NumberReader:
    """A function that gives the number that a JSON value states, or None."""
    separator = settings.thousands or ""
    mark = "[.,]" if settings.decimal else r"\."
    grouped = rf"(?P<grouped>[1-9][0-9]{{0,2}}(?:{re.escape(separator)}[0-9]{{3}})+)(?![0-9])|" if separator else ""
    whole = f"(?:{grouped}[0-9]+)"
    alone = re.compile(rf"(?:(?P<minus>-)|\+)?(?P<digits>(?:{whole}(?:{mark}[0-9]*)?|\.[0-9]+){_EXPONENT})")
    # A hyphen or a full stop that follows a word belongs to the word: `COVID-19`, `No.5`.
    in_text = re.compile(
        rf"(?P<minus>(?<![\w-]){_MINUS})?(?P<digits>(?:{whole}(?:{mark}[0-9]+)?|(?<![\w.])\.[0-9]+){_EXPONENT})"
    )

    def first_numeral(text: str) -> re.Match[str] | None:
        text = text.replace("{,}", ",")  # as LaTeX writes a comma between digits
        match = in_text.search(text)
        if not match or (not separator and _UNDECLARED_GROUP.match(text, match.end())):
            return None  # to read `1,234` as 1 would make it equal to `1,999`
        return match

    find = first_numeral if settings.find else alone.fullmatch

    def read(value: Json) -> Decimal | None:
        if type(value) is str and (match := find(value.strip())):
            digits = match["digits"]
            if separator and (groups := match["grouped"]):
                digits = groups.replace(separator, "") + digits[len(groups) :]
            return Decimal(("-" if match["minus"] else "") + digits.replace(",", "."))
        return Decimal(str(value)) if type(value) in (int, float, Decimal) else None

    return read
