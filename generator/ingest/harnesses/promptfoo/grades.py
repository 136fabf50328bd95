"""promptfoo's grading: each row's verdict and named scores, and rules that mirror its plain assertions."""

import csv
import re

from generator.evidence import jsontext
from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.evidence.scoring.assertions import TYPES
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.allowlist import error_text, public_name
from generator.ingest.harnesses.log import Judgement, number_in, reason_in
from generator.ingest.harnesses.promptfoo.cases import Row, assertions_in, holds_text
from generator.ingest.harnesses.promptfoo.replies import ERRORED
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.providers.lookup import dig, mapping_in, objects_in, text_in

OVERALL = "success"

Result = dict[str, Json]  # promptfoo's result for one assertion

_ASKS_A_MODEL = re.compile(
    "rubric|model-graded|factuality|g-eval|answer-relevance|^(not-)?context-|conversation-relevance|select-best"
    "|goal-success|^(not-)?(similar|classifier|moderation|pi$)|^promptfoo:redteam"
)
# promptfoo sets `graderError` for only some kinds of judge. The others give their error as their reason.
_JUDGE_FAILED = re.compile(
    r"API (?:call |response )?error|Rate limit|No (?:output|embedding)$|Error parsing output|Unknown error fetching"
    r"|Could not (?:perform remote grading|extract JSON)|Moderation API error"
)

_NAME = "promptfoo's assertions"
_EVEN_IF_EMPTY = Extraction("(?s)(.*)", "first", trim=False)
_MINDS_OUTER_SPACE = ("equals", "starts-with", "regex")


def judgements_in(row: Row) -> dict[str, Judgement]:
    """Return a row's overall verdict and named scores. Empty if it has no assertion, though promptfoo passes it."""
    assertions, grading = assertions_in(row), row.get("gradingResult")
    if not assertions or not isinstance(row.get("success"), bool):
        return {}
    if row.get("failureReason") == ERRORED and not grading and dig(row, "response", "output"):
        return {}  # an assertion crashed before it gave a verdict
    # A set's result is followed by those of its members, which are all that is needed.
    results = [result for result in objects_in(dig(grading, "componentResults")) if not result.get("componentResults")]
    judgements = {}
    if row["success"] or _is_certain_failure(results or objects_in([grading]), assertions):
        judgements[OVERALL] = _judgement(float(row["success"]), assertions, results, row, "assertions")
    for metric, stated in mapping_in(dig(grading, "namedScores") or row.get("namedScores")).items():
        own = [result for result in results if dig(result, "assertion", "metric") == metric]
        if (score := number_in(stated)) is not None and not any(map(_has_no_verdict, own or results)):
            name, judged_by = public_name(metric), [result["assertion"] for result in own]
            judgements[f"metric,{name}" if name == OVERALL else name] = _judgement(score, judged_by, own, row, name)
    return judgements


def _is_certain_failure(results: list[Result], assertions: list[dict[str, Json]]) -> bool:
    """Whether a failed test would have failed whatever a judge that gave no verdict had said."""
    if not any(map(_has_no_verdict, results)):
        return True
    failed = [result for result in results if not result.get("pass") and not _has_no_verdict(result)]
    return bool(failed) and not any("threshold" in assertion for assertion in assertions)


def _has_no_verdict(result: Result) -> bool:
    if dig(result, "metadata", "graderError"):
        return True
    is_failed_judge = _asks_a_model(result.get("assertion")) and not result.get("pass")
    return is_failed_judge and bool(_JUDGE_FAILED.match(str(result.get("reason"))))


def _judgement(
    score: float, assertions: list[dict[str, Json]], results: list[Result], row: Row, name: str
) -> Judgement:
    reason = reason_in("\n".join(filter(None, map(_reason_of, results))))
    judged = [assertion for assertion in assertions if _asks_a_model(assertion)]
    if not judged:
        return Judgement(score, "program", f"promptfoo's {name}", reason)
    judges = " and ".join(dict.fromkeys(_judge_of(assertion, row) for assertion in judged))
    kinds = ", ".join(dict.fromkeys(public_name(assertion["type"]) for assertion in judged))
    return Judgement(score, "model", f"{judges} (promptfoo's {kinds})", reason)


def _reason_of(result: Result) -> str | None:
    """A judge's reason, or why an assertion failed. The reason of a script or a webhook may quote its code."""
    assertion, reason = result.get("assertion"), text_in(result.get("reason"))
    if reason is None or _has_no_verdict(result) or (result.get("pass") and not _asks_a_model(assertion)):
        return None
    return reason if _asks_a_model(assertion) or holds_text(assertion) else error_text(reason.partition("\n")[0])


def _asks_a_model(assertion: Json) -> bool:
    return bool(_ASKS_A_MODEL.search(text_in(dig(assertion, "type")) or ""))


def _judge_of(assertion: dict[str, Json], row: Row) -> str:
    provider = assertion.get("provider") or dig(row, "testCase", "options", "provider")
    provider = dig(provider, "text") or provider
    name = text_in(dig(provider, "id")) or text_in(provider)
    return public_name(name) if name and "://" not in name else "a model that the log does not name"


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
    """Translate a test's assertions for our rule `assertions`. Empty if any of them cannot be translated."""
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
