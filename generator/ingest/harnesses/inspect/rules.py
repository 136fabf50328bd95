"""Rules that mirror Inspect's own scorers. A test compares them with the scorers themselves.

The first rule that agrees with one log goes on to score later logs, so each must be close to the scorer on any reply.
Where the exact rule is hard to read, a simpler one that differs only on rare replies is tried first.
"""

import re
import string
from collections.abc import Callable

from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.inspect.scores import Scorer
from generator.ingest.harnesses.mirrors import PUNCTUATION, any_of, keys_of, literal, numeral_in
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.providers.lookup import dig, text_in

Options = dict[str, Json]

_GAP = rf"[\s{PUNCTUATION}]"
_LETTER = rf"[^\s{PUNCTUATION}]"  # of any script, or a digit or a symbol

# `match`
_WITHOUT_OUTER_PUNCTUATION = Extraction(rf"(?s)({_LETTER}(?:.*{_LETTER})?)", "first")

# `match(numeric=True)`: a number is a word of its own, less currency signs, emphasis and enclosing punctuation.
_IGNORED = r"[$€£*_,]|\\[$€£*_]"
_ENCLOSING = rf"""(?:[!?:;()\[\]{{}}'"`。]|{_IGNORED}|\.(?!\d))*"""
_NUMERAL = r"([-+]?[$€£]?(?:\d+(?:,\d+)*(?:\.\d+)?|\.\d+))"
_NUMBER = rf"(?<!\S){_ENCLOSING}+{_NUMERAL}{_ENCLOSING}+(?!\S)"
_ALONE = rf"(?:\s|{_IGNORED}|\.(?!\d))*"
_NUMBER_AT = {
    "begin": Extraction(_NUMBER, "first"),
    "end": Extraction(_NUMBER, "last"),
    "exact": Extraction(rf"\A{_ALONE}+{_NUMERAL}{_ALONE}+\Z"),
}

# `exact`
_ARTICLES = ("a", "an", "the")
_SIGN_OR_POINT = r"(?<![^\s(\[{])-\.?\d|\.\d"  # a number keeps its sign and its decimal point
_BEFORE_WORDS = rf"(?:(?!{_SIGN_OR_POINT}){_GAP}|(?:an?|the)\b)*"
_FROM_FIRST_WORD_TO_LAST = Extraction(rf"(?is)\A{_BEFORE_WORDS}((?:\S.*)?{_LETTER})", "first")
_MARKS_IN_A_WORD = r"[!-,./:-@\[-`{-~]*"  # not the hyphen, which separates words
_BETWEEN_WORDS = rf"{_MARKS_IN_A_WORD}[\s-](?:{_GAP}|(?:an?|the)\b)*"

# `choice`: letters, which may be in bold, in dollars or in brackets. A line that holds nothing else is preferred.
_CHOSEN = r"(?:[A-Z\d ,]|\*\* *[A-Z\d][A-Z\d ,]*\*\*|\([A-Z\d]\)(?=\s*(?:[,.\n]|\Z)))++"
_IN_DOLLARS = r"(?:\$(?=[A-Z\d ,]+\$))?"
_AFTER_LABEL = rf"(?:ANSWER|\*\*ANSWER\*\*)\s*:\s*{_IN_DOLLARS}"
_CHOICE = [
    rf"(?im)^{_AFTER_LABEL}({_CHOSEN})\$?\s*(?:$|\.)",
    rf"(?i){_AFTER_LABEL}({_CHOSEN}(?:[/&;+|] *[A-Z]\b(?! *\w))*)(?!\$ *\w)",
]

# `answer`
_AND_ANOTHER_LETTER = r"[ \t]*(?:[/&;+|,]|or\b|and\b)[ \t]*(?!\1)[A-Z][.!?,)`*_ \t]*(?:[/&;+|,\r\n]|$)"
_AFTER_ANSWER = {
    "letter": Extraction(rf"(?is)ANSWER\s*:\s*([A-Z])\b(?!{_AND_ANOTHER_LETTER})(?!.*ANSWER\s*:)"),
    "word": Extraction(r"(?is)ANSWER\s*:\s*(\S+?)(?=[.,;:!?]?\s*(?:\n|$))(?!.*ANSWER\s*:)", "first"),
    "line": Extraction(r"(?i)ANSWER\s*+:\s*+(\S[^\n]*+)\s*+\Z", "first", trim=False),
}


def likely_rules(scorers: dict[str, Scorer], name: str | None, cases: list[SourceCase]) -> list[LikelyRules]:
    scorer = scorers.get(name or "")
    if name is None or (scorer and scorer.asks_a_model) or not all(map(keys_of, cases)):
        return []
    as_json = mirrors.same_fields("equal JSON", cases, lambda case: case.key)
    if scorer and scorer.function in _MIRRORS:
        rules = _MIRRORS[scorer.function](f"Inspect's {scorer.function}", scorer.options, cases)
        return as_json + rules if scorer.function == "exact" else rules
    # A task may have a scorer of its own, under any name, that does one of the usual things.
    has_choices = all(dig(case.input, "choices") for case in cases)
    as_choice = _choice("the letter after ANSWER:", {}, cases) if has_choices else []
    return [*as_json, *as_choice, mirrors.same_text("the whole reply", cases, any_case=True, any_punctuation=True)]


def _match(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    location, any_case = options.get("location", "end"), options.get("ignore_case", True)
    if options.get("numeric"):
        return _match_numbers(name, location, any_case, cases)
    stripped = [_WITHOUT_OUTER_PUNCTUATION]

    def keys(case: SourceCase) -> list[str]:
        return [key.strip(string.whitespace + string.punctuation) for key in keys_of(case)]

    def pattern_of(case: SourceCase) -> str:
        text = any_of([literal(key) for key in keys(case)])
        return _flag(any_case) + (f"^{text}" if location == "begin" else f"{text}$")

    if location == "exact":
        return [mirrors.same_text(name, cases, stripped, any_case=any_case, keys=keys)]
    if location == "any":
        return [mirrors.assertions(name, lambda case: [_holds_one_of(keys(case), any_case)])]
    return [mirrors.found_by(name, pattern_of, stripped)]


def _match_numbers(name: str, location: str, any_case: bool, cases: list[SourceCase]) -> list[LikelyRules]:
    """Return rules that imitate `match(numeric=True)`: the rule `number` if it fits, then a regex per case."""

    def pattern_of(case: SourceCase) -> str:
        return _flag(any_case) + any_of([_key_among_numbers(key, location) for key in keys_of(case)])

    extraction = _NUMBER_AT.get(location)
    plain = mirrors.same_number(name, cases, [extraction]) if extraction else []
    return [*plain, mirrors.found_by(name, pattern_of)]


def _includes(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    any_case = options.get("ignore_case", True)
    return [mirrors.assertions(name, lambda case: [_holds_one_of(keys_of(case), any_case)])]


def _exact(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    """Candidate rules that may score as Inspect's `exact` does: by words, without case, punctuation or articles."""

    def as_words(within_word: str) -> LikelyRules:
        def pattern_of(case: SourceCase) -> str:
            return f"(?i)^{any_of([_same_words(key, within_word) for key in keys_of(case)])}$"

        return mirrors.found_by(name, pattern_of, [_FROM_FIRST_WORD_TO_LAST])

    rules = [as_words(""), as_words(_MARKS_IN_A_WORD)]
    if all(key.isalpha() for case in cases for key in keys_of(case)):
        return [mirrors.same_text(name, cases, [_FROM_FIRST_WORD_TO_LAST], any_case=True), *rules]
    return rules


def _choice(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    """Return rules that imitate Inspect's `choice`, where a reply must pick all the expected letters and no other."""

    def letters_of(case: SourceCase) -> list[str]:
        return re.findall(r"[A-Z]|\d+", " ".join(keys_of(case)).upper())

    def assertions_of(case: SourceCase) -> list[dict[str, Json]]:
        letters = letters_of(case)
        each = [f"(?<!an){letter}(?!nd)" for letter in letters]  # and not as a letter of "and"
        no_other = f"^(?:[{''.join(letters)} ,*$()/&;+|]| and )+$"
        return [{"type": "regex", "value": f"(?i){pattern}"} for pattern in [*each, no_other]]

    several = mirrors.assertions(name, assertions_of, _CHOICE)
    if any(len(letters_of(case)) != 1 for case in cases):
        return [several]
    one = mirrors.same_text(name, cases, _CHOICE, any_case=True, any_punctuation=True, keys=letters_of)
    return [one, several]


def _pattern(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    any_case, stated = options.get("ignore_case", True), text_in(options.get("pattern"))
    if not stated:
        return []
    extractions = mirrors.for_each_group(_flag(any_case) + stated, "first")
    return [mirrors.same_text(name, cases, list(map(_untrimmed, extractions)), any_case=any_case)]


def _answer(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    extraction = _AFTER_ANSWER.get(str(options.get("pattern") or options.get("type")))
    return [mirrors.same_text(name, cases, [extraction], any_case=True)] if extraction else []


def _holds_one_of(keys: list[str], any_case: bool) -> dict[str, Json]:
    if len(keys) == 1:
        return {"type": "icontains" if any_case else "contains", "value": keys[0]}
    if any_case:
        return {"type": "regex", "value": "(?i)" + "|".join(map(literal, keys))}
    return {"type": "contains-any", "value": keys}


def _flag(any_case: bool) -> str:
    return "(?i)" if any_case else ""


def _untrimmed(extraction: Extraction) -> Extraction:
    return Extraction(extraction.pattern, extraction.match, trim=False)


def _key_among_numbers(key: str, location: str) -> str:
    """Return a regex that finds the expected answer `key` as Inspect's `match(numeric=True)` would.

    An expected answer that is not a number is matched as text.
    """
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


def _same_words(key: str, within_word: str) -> str:
    """Return a regex that matches the expected answer `key` as Inspect's `exact` would.

    `within_word` is a regex for what may stand between two letters.
    """
    words = [word for word in re.split(r"\s+|(?<=\S)-|-(?!\.?\d)", key) if word.strip(string.punctuation)]
    telling = [word for word in words if word.strip(string.punctuation).lower() not in _ARTICLES] or words
    return _BETWEEN_WORDS.join(_same_word(word, within_word) for word in telling)


def _same_word(word: str, within_word: str) -> str:
    numeral = numeral_in(word)
    if numeral is None:
        pieces = re.findall(f"{_LETTER}+", word)
        return _MARKS_IN_A_WORD.join(within_word.join(map(literal, piece)) for piece in pieces)
    whole, fraction = _parts_of(numeral)
    grouped = _with_optional_commas(whole)
    if grouped == whole or "." in numeral:
        return whole + fraction
    return f"(?:{whole}{fraction}|{grouped})"  # Inspect drops the point of a number that also has commas


def _parts_of(numeral: str) -> tuple[str, str]:
    """The digits before the point, and a pattern for the fraction that allows trailing zeros."""
    whole, _, fraction = numeral.partition(".")
    fraction = fraction.rstrip("0")
    return whole, rf"\.{fraction}0*" if fraction else r"(?:\.0+)?"


def _with_optional_commas(digits: str) -> str:
    return re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",?", digits)


_MIRRORS: dict[str, Callable[[str, Options, list[SourceCase]], list[LikelyRules]]] = {
    "match": _match,
    "includes": _includes,
    "exact": _exact,
    "choice": _choice,
    "pattern": _pattern,
    "answer": _answer,
}
