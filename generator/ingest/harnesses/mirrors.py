"""Building blocks for rules that do what a harness's scorer does. Most judge one field, the answer in a text reply."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.records.kits import Extraction, KitSettings, Rule, RuleSettings
from generator.evidence.records.values import FORMAT, Json
from generator.ingest.runs.run import LikelyRules, SourceCase

FIELD = "answer"
PUNCTUATION = r"!-/:-@\[-`{-~"  # Python's string.punctuation, to go in a character class
UNTRIMMED = Extraction(r"(?s)\A(\s*\S.*)", "first", trim=False)  # the whole reply, if it is not blank

Patterns = Sequence[str | Extraction]
Keys = Callable[[SourceCase], list[str]]  # the texts that count as right for a case

_SPECIAL = re.compile(r"([\\^$.|?*+()\[\]{}])")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<opening>\((?!\?)|\(\?P<\w+>)")  # an escape, a class or a group
_GLOBAL_FLAGS = re.compile(r"(?:\(\?[aiLmsux]+\))*")


def keys_of(case: SourceCase) -> list[str]:
    keys = case.key if isinstance(case.key, list) else [case.key]
    return [str(key).strip() for key in keys if key is not None]


def literal(text: str) -> str:
    """A pattern for exactly this text. Unlike `re.escape`, it leaves spaces readable."""
    return _SPECIAL.sub(r"\\\1", text)


def any_of(patterns: Sequence[str]) -> str:
    return patterns[0] if len(patterns) == 1 else f"(?:{'|'.join(patterns)})"


def for_each_group(pattern: str, match: Literal["first", "last"]) -> list[Extraction]:
    """Return a copy of a regex for each of its capture groups, in which that group comes first.

    A harness accepts an answer in any group, but a kit reads only the first.
    """
    openings = [token.span() for token in _TOKEN.finditer(pattern) if token["opening"]]
    body = _GLOBAL_FLAGS.sub("", pattern, count=1)
    patterns = [pattern if openings else f"{pattern.removesuffix(body)}({body})"]
    for start, end in openings[:-1]:
        shift = len(patterns[-1]) - len(pattern)
        patterns.append(f"{patterns[-1][: start + shift]}(?:{pattern[end:]}")
    return [Extraction(pattern, match) for pattern in patterns]


def with_thinking_judged(rules: list[LikelyRules]) -> list[LikelyRules]:
    """Return copies of the rules that leave `<think>` blocks in the reply, as a harness does when it scores."""
    return [
        LikelyRules(f"{name}, think blocks and all", replace(settings, unwrap=[]), expected_of)
        for name, settings, expected_of in rules
    ]


def text_rules(
    name: str, rule: RuleSettings, expected_of: Callable[[SourceCase], Json], patterns: Patterns = ()
) -> LikelyRules:
    """Rules with one field, which `patterns` find in a text reply. With no patterns, it is the whole reply."""
    entry: Rule | RuleSettings = rule.rule if rule == RuleSettings(rule.rule) else rule
    settings = KitSettings(FORMAT, {FIELD: entry}, output="text", unwrap=["reasoning"])
    if patterns:
        settings.extract = {FIELD: patterns[0] if len(patterns) == 1 else list(patterns)}
    return LikelyRules(name, settings, lambda case: {FIELD: expected_of(case)})


def same_text(
    name: str,
    cases: list[SourceCase],
    patterns: Patterns = (),
    *,
    any_case: bool = False,
    any_punctuation: bool = False,
    keys: Keys = keys_of,
) -> LikelyRules:
    """Return rules under which the answer must equal the expected text, or one of them if there are several."""
    has_one_key = all(len(keys(case)) == 1 for case in cases)
    rule = RuleSettings(
        "equals" if has_one_key else "one_of",
        case="fold" if any_case else None,
        ignore="punctuation" if any_punctuation else None,
    )
    return text_rules(name, rule, lambda case: "".join(keys(case)) if has_one_key else keys(case), patterns)


def same_number(name: str, cases: list[SourceCase], patterns: Patterns) -> list[LikelyRules]:
    """Return rules that compare answers as numbers. Empty unless each case expects exactly one number."""
    if not all(len(keys_of(case)) == 1 and numeral_in(keys_of(case)[0]) for case in cases):
        return []
    rule = RuleSettings("number", thousands=",", find="first")
    return [text_rules(name, rule, lambda case: keys_of(case)[0], patterns)]


def numeral_in(key: str) -> str | None:
    """Return an expected answer as a plain numeral, like `1200` for `$1,200`, or None if it is not a number."""
    numeral = re.sub("[$€£,]", "", key).removesuffix(".")
    return numeral if re.fullmatch(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)", numeral) else None


def assertions(
    name: str, assertions_of: Callable[[SourceCase], list[dict[str, Json]]], patterns: Patterns = ()
) -> LikelyRules:
    return text_rules(name, RuleSettings("assertions"), assertions_of, patterns)


def found_by(name: str, pattern_of: Callable[[SourceCase], str], patterns: Patterns = ()) -> LikelyRules:
    """Rules under which the answer must match a pattern that each case has for itself."""
    return assertions(name, lambda case: [{"type": "regex", "value": pattern_of(case)}], patterns)


def same_fields(name: str, cases: list[SourceCase], key_of: Callable[[SourceCase], Json]) -> list[LikelyRules]:
    """Return rules that compare a JSON reply field by field. Empty unless every expected answer is a JSON object."""

    def expected_of(case: SourceCase) -> dict[str, Json]:
        key = jsontext.parsed_if_json(key_of(case))
        return key if isinstance(key, dict) else {}

    keys = [expected_of(case) for case in cases]
    if not all(keys):
        return []
    fields: dict[str, Rule | RuleSettings] = {field: "equals" for key in keys for field in key}
    return [LikelyRules(name, KitSettings(FORMAT, fields, unwrap=["reasoning"]), expected_of)]
