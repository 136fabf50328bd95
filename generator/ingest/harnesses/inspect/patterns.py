"""How Inspect's scorers find an answer in a reply, as patterns. A test compares them with the scorers themselves."""

import re
import string

from generator.evidence.records.kits import Extraction
from generator.ingest.harnesses.mirrors import PUNCTUATION, literal, numeral_in

_GAP = rf"[\s{PUNCTUATION}]"
_LETTER = rf"[^\s{PUNCTUATION}]"  # of any script, or a digit or a symbol

# `match`
WITHOUT_OUTER_PUNCTUATION = Extraction(rf"(?s)({_LETTER}(?:.*{_LETTER})?)", "first")

# `match(numeric=True)`: a number is a word of its own, less currency signs, emphasis and enclosing punctuation.
_IGNORED = r"[$€£*_,]|\\[$€£*_]"
_ENCLOSING = rf"""(?:[!?:;()\[\]{{}}'"`。]|{_IGNORED}|\.(?!\d))*"""
_NUMERAL = r"([-+]?[$€£]?(?:\d+(?:,\d+)*(?:\.\d+)?|\.\d+))"
_NUMBER = rf"(?<!\S){_ENCLOSING}+{_NUMERAL}{_ENCLOSING}+(?!\S)"
_ALONE = rf"(?:\s|{_IGNORED}|\.(?!\d))*"
NUMBER_AT = {
    "begin": Extraction(_NUMBER, "first"),
    "end": Extraction(_NUMBER, "last"),
    "exact": Extraction(rf"\A{_ALONE}+{_NUMERAL}{_ALONE}+\Z"),
}

# `exact`
_ARTICLES = ("a", "an", "the")
_SIGN_OR_POINT = r"(?<![^\s(\[{])-\.?\d|\.\d"  # of a number, which keeps them
_BEFORE_WORDS = rf"(?:(?!{_SIGN_OR_POINT}){_GAP}|(?:an?|the)\b)*"
FROM_FIRST_WORD_TO_LAST = Extraction(rf"(?is)\A{_BEFORE_WORDS}((?:\S.*)?{_LETTER})", "first")
MARKS_IN_A_WORD = r"[!-,./:-@\[-`{-~]*"  # a hyphen parts two words
_BETWEEN_WORDS = rf"{MARKS_IN_A_WORD}[\s-](?:{_GAP}|(?:an?|the)\b)*"

# `choice`: letters, which may be in bold, in dollars or in brackets. A line that holds nothing else is preferred.
_CHOSEN = r"(?:[A-Z\d ,]|\*\* *[A-Z\d][A-Z\d ,]*\*\*|\([A-Z\d]\)(?=\s*(?:[,.\n]|\Z)))++"
_IN_DOLLARS = r"(?:\$(?=[A-Z\d ,]+\$))?"
_AFTER_LABEL = rf"(?:ANSWER|\*\*ANSWER\*\*)\s*:\s*{_IN_DOLLARS}"
CHOICE = [
    rf"(?im)^{_AFTER_LABEL}({_CHOSEN})\$?\s*(?:$|\.)",
    rf"(?i){_AFTER_LABEL}({_CHOSEN}(?:[/&;+|] *[A-Z]\b(?! *\w))*)(?!\$ *\w)",
]

# `answer`
_AND_ANOTHER_LETTER = r"[ \t]*(?:[/&;+|,]|or\b|and\b)[ \t]*(?!\1)[A-Z][.!?,)`*_ \t]*(?:[/&;+|,\r\n]|$)"
AFTER_ANSWER = {
    "letter": Extraction(rf"(?is)ANSWER\s*:\s*([A-Z])\b(?!{_AND_ANOTHER_LETTER})(?!.*ANSWER\s*:)"),
    "word": Extraction(r"(?is)ANSWER\s*:\s*(\S+?)(?=[.,;:!?]?\s*(?:\n|$))(?!.*ANSWER\s*:)", "first"),
    "line": Extraction(r"(?i)ANSWER\s*+:\s*+(\S[^\n]*+)\s*+\Z", "first", trim=False),
}


def key_among_numbers(key: str, location: str) -> str:
    """For `match(numeric=True)`, which takes a key that is no number as text."""
    numeral = numeral_in(key)
    if numeral is None:
        start = f"^{_GAP}*" if location in ("begin", "exact") else ""
        end = f"{_GAP}*$" if location in ("end", "exact") else ""
        return start + literal(key.strip(string.whitespace + string.punctuation)) + end
    whole, fraction = _parts_of(numeral)
    spelled = _with_optional_commas(whole).replace("-", "-[$€£]?") + fraction
    if location == "exact":
        return f"^{_ALONE}{spelled}{_ALONE}$"
    start = r"^(?:\D*\s)?" if location == "begin" else r"(?:^|\s)"
    end = r"(?:\s\D*)?$" if location == "end" else r"(?:\s|$)"
    return start + _ENCLOSING + spelled + _ENCLOSING + end


def same_words(key: str, within_word: str) -> str:
    """For `exact`. `within_word` may stand between two letters, besides any punctuation where the key has some."""
    words = [word for word in re.split(r"\s+|(?<=\S)-|-(?!\.?\d)", key) if word.strip(string.punctuation)]
    telling = [word for word in words if word.strip(string.punctuation).lower() not in _ARTICLES] or words
    return _BETWEEN_WORDS.join(_same_word(word, within_word) for word in telling)


def _same_word(word: str, within_word: str) -> str:
    numeral = numeral_in(word)
    if numeral is None:
        pieces = re.findall(f"{_LETTER}+", word)
        return MARKS_IN_A_WORD.join(within_word.join(map(literal, piece)) for piece in pieces)
    whole, fraction = _parts_of(numeral)
    grouped = _with_optional_commas(whole)
    if grouped == whole or "." in numeral:
        return whole + fraction
    return f"(?:{whole}{fraction}|{grouped})"  # it loses the point of a number that has commas too


def _parts_of(numeral: str) -> tuple[str, str]:
    """The whole part, and a pattern for the rest with any final zeros."""
    whole, _, fraction = numeral.partition(".")
    fraction = fraction.rstrip("0")
    return whole, rf"\.{fraction}0*" if fraction else r"(?:\.0+)?"


def _with_optional_commas(digits: str) -> str:
    return re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",?", digits)
