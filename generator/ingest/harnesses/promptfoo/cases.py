"""promptfoo's tests as cases, and its grading of a row as a judgement."""

import re

from generator.evidence import jsontext
from generator.evidence.records.attempts import Asked
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import Judgement, Source
from generator.ingest.harnesses.promptfoo.replies import ERRORED
from generator.ingest.harnesses.settings import (
    class_in,
    fields_in_prompts,
    portable,
    reason_in,
    short_digest,
    without_folders,
)
from generator.ingest.runs.run import SourceCase
from generator.providers.lookup import dig, id_in, mapping_in, objects_in, text_in
from generator.providers.secrets import is_private_setting

Row = dict[str, Json]

_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_DEMANDS = ("type", "value", "threshold", "weight", "transform")
_ASKS_A_MODEL = re.compile(
    "rubric|model-graded|factuality|g-eval|answer-relevance|^context-|conversation-relevance|select-best|goal-success"
    "|^(not-)?(similar|classifier|moderation|pi$)|^promptfoo:redteam"
)


def input_variables(rows: list[Row], templates: list[str]) -> set[str]:
    """The variables that reach a prompt. The others are for assertions, and may hold the answer."""
    templates = [*templates, *dict.fromkeys(map(template_of, rows))]
    tags = " ".join(_TEMPLATE_TAG.findall("\n".join(templates)))
    names = {name for row in rows for name in _variables(row)}
    if mentioned := names & set(re.findall(r"\w+", tags)):
        return mentioned
    if rendered := [(_variables(row), prompt) for row in rows if (prompt := text_in(dig(row, "prompt", "raw")))]:
        return fields_in_prompts(rendered)  # a function or a file made the prompt
    for_assertions = set(_VARIABLE.findall(jsontext.dumps([dig(row, "testCase", "assert") for row in rows])))
    return {name for name in names - for_assertions if not name.startswith("_") and not is_private_setting(name)}


def template_of(row: Row) -> str:
    return text_in(dig(row, "prompt", "label")) or text_in(dig(row, "prompt", "display")) or ""


def case_in(row: Row, wanted: set[str], source: Source, place: str) -> tuple[SourceCase, Asked | None]:
    """`wanted` are the input's variables."""
    variables = _variables(row)
    prompt = text_in(dig(row, "prompt", "raw"))
    prompt = None if prompt == "[prompt stripped]" else prompt
    own = {name: value for name, value in variables.items() if name in wanted}
    case_input = portable(own) or prompt or text_in(dig(row, "testCase", "description")) or ""
    key = [_portable_assertion(assertion, variables) for assertion in _assertions(row)] or None
    case_id = _case_id(row, source)
    if case_id is None and (source.id_key or not source.makes_kit):
        cause = "this test has no case ID: neither `metadata.case_id` nor a description"
        raise source.lacks_id(place, cause, "Name the variable or metadata key that holds it with --id-from.")
    class_name = class_in(dig(row, "testCase", "metadata"))
    case = SourceCase(case_id or f"case-{short_digest(case_input, 10)}", case_input, key, class_name, bool(case_id))
    # Of a variable that was read from a file, only the prompt has the text.
    stated = {name: value for name, value in portable(own).items() if value == own[name]}
    return case, Asked(stated or None, prompt) if stated or prompt else None


def judgement_in(row: Row) -> Judgement | None:
    """promptfoo calls a test with no assertion a success, though nothing was judged."""
    assertions, grading = _assertions(row), row.get("gradingResult")
    if not assertions or not isinstance(row.get("success"), bool):
        return None
    if row.get("failureReason") == ERRORED and not grading and dig(row, "response", "output"):
        return None  # an assertion broke, and gave no verdict
    results = objects_in(dig(grading, "componentResults"))
    telling = [result for result in results if not result.get("pass") or asks_a_model(result.get("assertion"))]
    reason = reason_in("\n".join(filter(None, (text_in(result.get("reason")) for result in telling))))
    judged = [assertion for assertion in assertions if asks_a_model(assertion)]
    if not judged:
        return Judgement(float(row["success"]), "program", "promptfoo's assertions", reason)
    judges = " and ".join(dict.fromkeys(_judge_of(assertion, row) for assertion in judged))
    kinds = ", ".join(dict.fromkeys(assertion["type"] for assertion in judged))
    return Judgement(float(row["success"]), "model", f"{judges} (promptfoo's {kinds})", reason)


def asks_a_model(assertion: Json) -> bool:
    return bool(_ASKS_A_MODEL.search(text_in(dig(assertion, "type")) or ""))


def _variables(row: Row) -> dict[str, Json]:
    return mapping_in(dig(row, "testCase", "vars")) | mapping_in(row.get("vars"))


def _case_id(row: Row, source: Source) -> str | None:
    test, key = row.get("testCase"), source.id_key or "case_id"
    ids = [dig(test, "metadata", key), dig(test, "vars", key), dig(row, "vars", key)]
    if source.id_key in (None, "description"):
        ids.append(dig(test, "description"))
    return next(filter(None, map(id_in, ids)), None)


def _assertions(row: Row) -> list[dict[str, Json]]:
    """With those in a set taken out of it. Older results hold a test's assertions only in its grading."""
    graded = [result.get("assertion") for result in objects_in(dig(row, "gradingResult", "componentResults"))]
    stated = dig(row, "testCase", "assert") or graded or [dig(row, "gradingResult", "assertion")]
    return _flattened(stated, dig(row, "testCase", "threshold"))


def _flattened(assertions: Json, threshold: Json) -> list[dict[str, Json]]:
    """Each is marked with the threshold that it counts towards, if it need not hold by itself."""
    flat = []
    for assertion in objects_in(assertions):
        if members := assertion.get("assert"):
            flat += _flattened(members, assertion.get("threshold", threshold))
        else:
            flat.append(assertion if threshold is None else assertion | {"threshold": threshold})
    return flat


def _portable_assertion(assertion: dict[str, Json], variables: dict[str, Json]) -> dict[str, Json]:
    """Only what it demands, with its variables filled in. The rest may hold a judge's address and key."""

    def filled(value: Json) -> Json:
        if isinstance(value, list):
            return list(map(filled, value))
        if isinstance(value, str):
            return _VARIABLE.sub(lambda match: str(variables.get(match[1], match[0])), value)
        return value

    return {key: portable(filled(assertion[key])) for key in _DEMANDS if assertion.get(key) is not None}


def _judge_of(assertion: dict[str, Json], row: Row) -> str:
    provider = assertion.get("provider") or dig(row, "testCase", "options", "provider")
    provider = dig(provider, "text") or provider
    name = without_folders(text_in(dig(provider, "id")) or text_in(provider) or "")
    return name if name and "://" not in name else "a model that the log does not name"
