"""Rules that mirror promptfoo's plain assertions, most of which the rule `assertions` has under the same names."""

import csv

from generator.evidence import jsontext
from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.evidence.scoring.assertions import TYPES
from generator.ingest.harnesses import mirrors
from generator.ingest.runs.run import LikelyRules, SourceCase

_NAME = "promptfoo's assertions"
_EVEN_IF_EMPTY = Extraction("(?s)(.*)", "first", trim=False)
_MINDS_OUTER_SPACE = ("equals", "starts-with", "regex")


def likely_rules(cases: list[SourceCase]) -> list[LikelyRules]:
    tests = [[assertion["type"] for assertion in _assertions_of(case)] for case in cases]
    if not all(tests):
        return []
    patterns = []
    if any(all(kind.startswith("not-") for kind in test) for test in tests):  # an empty reply passes such a test
        patterns = [_EVEN_IF_EMPTY]
    elif any(kind.endswith(_MINDS_OUTER_SPACE) for test in tests for kind in test):
        patterns = [mirrors.UNTRIMMED]
    return [*mirrors.same_fields(_NAME, cases, _object_to_equal), mirrors.assertions(_NAME, _assertions_of, patterns)]


def _object_to_equal(case: SourceCase) -> Json:
    """The value of a test's `equals`, if that is an object and the test's only other assertion is `is-json`."""
    demands = [assertion for assertion in case.key if assertion.get("type") != "is-json"]
    if len(demands) == 1 and demands[0].get("type") == "equals" and isinstance(demands[0].get("value"), dict):
        return demands[0]["value"]
    return None


def _assertions_of(case: SourceCase) -> list[dict[str, Json]]:
    """A test's assertions as the rule `assertions` takes them. Empty if any of them is not a plain one."""
    each = [_in_our_terms(assertion) for assertion in case.key or () if assertion.get("weight") != 0]
    return [assertion for ours in each for assertion in ours] if all(each) else []


def _in_our_terms(assertion: dict[str, Json]) -> list[dict[str, Json]]:
    stated, value = str(assertion.get("type")), assertion.get("value")
    if "threshold" in assertion or "transform" in assertion:
        return []
    kind = stated.removeprefix("not-")
    negation = stated.removesuffix(kind)
    if kind.endswith(("-any", "-all")) and isinstance(value, str):
        value = [item.strip() for item in next(csv.reader([value.replace("\n", " ")], skipinitialspace=True), [])]
    if kind == "equals" and isinstance(value, int | float):
        value = jsontext.dumps(value)  # promptfoo compares it as text
    if kind == "word-count" and value is not None:
        return _word_count(negation, value)
    if kind == "is-json":
        return [{"type": stated}]  # without its schema, which matters only if the verdicts then differ
    if kind == "icontains-any" and isinstance(value, list):
        return [{"type": f"{negation}regex", "value": "(?i)" + "|".join(mirrors.literal(str(item)) for item in value)}]
    if stated == "icontains-all" and isinstance(value, list):
        return [{"type": "icontains", "value": item} for item in value]
    return [{"type": stated, "value": value}] if kind in TYPES and value is not None else []


def _word_count(negation: str, value: Json) -> list[dict[str, Json]]:
    least, most = (value.get("min", 0), value.get("max", "")) if isinstance(value, dict) else (value, value)
    return [{"type": f"{negation}regex", "value": rf"^\s*(?:\S+(?:\s+|$)){{{least},{most}}}$"}]
