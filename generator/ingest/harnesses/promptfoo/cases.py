"""Turning promptfoo's tests into cases: the prompt's variables are the input, and the assertions are `expected`."""

import re

from generator.evidence.records.attempts import Asked
from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.log import LogFile, class_in, fields_in_prompts, number_in, portable, short_digest
from generator.ingest.runs.run import SourceCase
from generator.providers.lookup import dig, id_in, mapping_in, objects_in, text_in

Row = dict[str, Json]

_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_USUAL_INPUTS = ("input", "question", "query", "prompt", "text", "message")  # for results that show no prompt
# The assertions whose value is an answer or a rubric. The value of any other may be code, a schema or an address.
_HOLDS_TEXT = re.compile(
    r"(?:not-)?(?:equals|i?contains(?:-all|-any)?|starts-with|regex|word-count|levenshtein|bleu|gleu|meteor|rouge-n"
    r"|similar(?::\w+)?|\w+-rubric|g-eval|factuality|model-graded-\w+|context-recall|select-best|pi|classifier"
    r"|finish-reason|is-refusal|(?:is|contains)-(?:html|sql|xml))"
)


def input_names(rows: list[Row], templates: list[str]) -> set[str]:
    """Return the names of the variables, and of their members, that a prompt uses.

    Any other variable may be private or hold the expected answer.
    """
    templates = [*templates, *dict.fromkeys(map(template_of, rows))]
    mentioned = set(re.findall(r"\w+", " ".join(_TEMPLATE_TAG.findall("\n".join(templates)))))
    if any(mentioned.intersection(_variables(row)) for row in rows):
        return mentioned
    # A function or a file made the prompt, so only its text shows which variables it used.
    rendered = [(_variables(row), prompt) for row in rows if (prompt := _prompt_of(row))]
    return fields_in_prompts(rendered) if rendered else set(_USUAL_INPUTS)


def template_of(row: Row) -> str:
    return text_in(dig(row, "prompt", "label")) or text_in(dig(row, "prompt", "display")) or ""


def case_in(row: Row, wanted: set[str], source: LogFile, place: str) -> tuple[SourceCase, Asked | None]:
    """A row's case and what it asked. `wanted` are the names that `input_names` found."""
    variables, prompt = _variables(row), _prompt_of(row)
    own = {name: _named_members(value, wanted) for name, value in variables.items() if name in wanted}
    unknown = f"[The log does not show the question. Its variables have the digest {short_digest(variables, 10)}.]"
    case_input = portable(own) or prompt or text_in(dig(row, "testCase", "description")) or unknown
    key = [_as_key(assertion, variables) for assertion in assertions_in(row)] or None
    case_id = _case_id(row, source)
    if case_id is None and (source.id_key or not source.makes_kit):
        cause = "this test has no case ID: neither `metadata.case_id` nor a description"
        raise source.lacks_id(place, cause, "Name the variable or metadata key that holds it with --id-from.")
    class_name = class_in(dig(row, "testCase", "metadata"))
    case = SourceCase(case_id or f"case-{short_digest(case_input, 10)}", case_input, key, class_name, bool(case_id))
    # A variable that was read from a file holds only the file's name. Its text is in the prompt.
    stated = {name: value for name, value in portable(own).items() if value == own[name]}
    return case, Asked(stated or None, prompt) if stated or prompt else None


def holds_text(assertion: Json) -> bool:
    return bool(_HOLDS_TEXT.fullmatch(str(dig(assertion, "type"))))


def _prompt_of(row: Row) -> str | None:
    prompt = text_in(dig(row, "prompt", "raw"))
    return None if prompt == "[prompt stripped]" else prompt


def _named_members(value: Json, names: set[str]) -> Json:
    """Keep only the members that a template names: `user.name` shows the model no other member of `user`."""
    if isinstance(value, list):
        return [_named_members(item, names) for item in value]
    if isinstance(value, dict) and not names.isdisjoint(value):
        return {key: _named_members(item, names) for key, item in value.items() if key in names}
    return value


def _variables(row: Row) -> dict[str, Json]:
    return mapping_in(dig(row, "testCase", "vars")) | mapping_in(row.get("vars"))


def _case_id(row: Row, source: LogFile) -> str | None:
    test, key = row.get("testCase"), source.id_key or "case_id"
    ids = [dig(test, "metadata", key), dig(test, "vars", key), dig(row, "vars", key)]
    if source.id_key in (None, "description"):
        ids.append(dig(test, "description"))
    return next(filter(None, map(id_in, ids)), None)


def assertions_in(row: Row) -> list[dict[str, Json]]:
    """A test's assertions, with any sets flattened. Older results hold them only in the test's grading."""
    graded = [result.get("assertion") for result in objects_in(dig(row, "gradingResult", "componentResults"))]
    stated = dig(row, "testCase", "assert") or graded or [dig(row, "gradingResult", "assertion")]
    return _flattened(stated, dig(row, "testCase", "threshold"))


def _flattened(assertions: Json, threshold: Json) -> list[dict[str, Json]]:
    """Flatten nested sets of assertions into one list, copying a set's threshold onto each of its members."""
    flat = []
    for assertion in objects_in(assertions):
        if members := assertion.get("assert"):
            flat += _flattened(members, assertion.get("threshold", threshold))
        else:
            flat.append(assertion if threshold is None else assertion | {"threshold": threshold})
    return flat


def _as_key(assertion: dict[str, Json], variables: dict[str, Json]) -> dict[str, Json]:
    """Return an assertion as a case's `expected` stores it: variables filled in, and code or addresses as digests."""

    def filled(value: Json) -> Json:
        if isinstance(value, list):
            return list(map(filled, value))
        if isinstance(value, str):
            return _VARIABLE.sub(lambda match: str(variables.get(match[1], match[0])), value)
        return value

    key: dict[str, Json] = {"type": public_name(str(assertion.get("type")))}
    if (value := assertion.get("value")) is not None:
        is_text = holds_text(assertion) and not str(value).startswith("file://")
        key["value" if is_text else "digest"] = portable(filled(value)) if is_text else short_digest(value, 8)
    key |= {name: assertion[name] for name in ("threshold", "weight") if number_in(assertion.get(name)) is not None}
    if transform := assertion.get("transform"):
        key["transform"] = short_digest(transform, 8)
    return key
