"""Rules that mirror Inspect's own scorers.

The first that agrees on one log goes on to score later ones, so each must be close on any reply. Where an exact rule
would be hard to read, it comes after one that differs only on rare replies.
"""

import re
import string
from collections.abc import Callable

from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.inspect import patterns
from generator.ingest.harnesses.inspect.scores import Scorer
from generator.ingest.harnesses.mirrors import any_of, keys_of, literal
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.providers.lookup import dig, text_in

Options = dict[str, Json]


def likely_rules(scorer: Scorer | None, cases: list[SourceCase]) -> list[LikelyRules]:
    if (scorer and scorer.asks_a_model) or not all(map(keys_of, cases)):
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
    stripped = [patterns.WITHOUT_OUTER_PUNCTUATION]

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
    """The rule `number` takes one key and one answer. For more of either, each case needs a pattern."""

    def pattern_of(case: SourceCase) -> str:
        return _flag(any_case) + any_of([patterns.key_among_numbers(key, location) for key in keys_of(case)])

    extraction = patterns.NUMBER_AT.get(location)
    plain = mirrors.same_number(name, cases, [extraction]) if extraction else []
    return [*plain, mirrors.found_by(name, pattern_of)]


def _includes(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    any_case = options.get("ignore_case", True)
    return [mirrors.assertions(name, lambda case: [_holds_one_of(keys_of(case), any_case)])]


def _exact(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    """It compares words, without case, punctuation or articles."""

    def as_words(within_word: str) -> LikelyRules:
        def pattern_of(case: SourceCase) -> str:
            return f"(?i)^{any_of([patterns.same_words(key, within_word) for key in keys_of(case)])}$"

        return mirrors.found_by(name, pattern_of, [patterns.FROM_FIRST_WORD_TO_LAST])

    rules = [as_words(""), as_words(patterns.MARKS_IN_A_WORD)]
    if all(key.isalpha() for case in cases for key in keys_of(case)):
        return [mirrors.same_text(name, cases, [patterns.FROM_FIRST_WORD_TO_LAST], any_case=True), *rules]
    return rules


def _choice(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    """Several keys are the letters that must all be chosen, and no alternatives."""

    def letters_of(case: SourceCase) -> list[str]:
        return re.findall(r"[A-Z]|\d+", " ".join(keys_of(case)).upper())

    def assertions_of(case: SourceCase) -> list[dict[str, Json]]:
        letters = letters_of(case)
        each = [f"(?<!an){letter}(?!nd)" for letter in letters]  # and not as a letter of "and"
        no_other = f"^(?:[{''.join(letters)} ,*$()/&;+|]| and )+$"
        return [{"type": "regex", "value": f"(?i){pattern}"} for pattern in [*each, no_other]]

    several = mirrors.assertions(name, assertions_of, patterns.CHOICE)
    if any(len(letters_of(case)) != 1 for case in cases):
        return [several]
    one = mirrors.same_text(name, cases, patterns.CHOICE, any_case=True, any_punctuation=True, keys=letters_of)
    return [one, several]


def _pattern(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    any_case, stated = options.get("ignore_case", True), text_in(options.get("pattern"))
    if not stated:
        return []
    extractions = mirrors.for_each_group(_flag(any_case) + stated, "first")
    return [mirrors.same_text(name, cases, list(map(_untrimmed, extractions)), any_case=any_case)]


def _answer(name: str, options: Options, cases: list[SourceCase]) -> list[LikelyRules]:
    extraction = patterns.AFTER_ANSWER.get(str(options.get("pattern") or options.get("type")))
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


_MIRRORS: dict[str, Callable[[str, Options, list[SourceCase]], list[LikelyRules]]] = {
    "match": _match,
    "includes": _includes,
    "exact": _exact,
    "choice": _choice,
    "pattern": _pattern,
    "answer": _answer,
}
