"""The gate behind `validate`: every case once, every reply finished and accepted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import key_path, listed, shown
from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import Field, shown_value
from generator.evidence.scoring.schema_faults import SchemaFault
from generator.evidence.scoring.scorer import assess_output, is_unfinished
from generator.explanations.reasons import FieldResult, explain
from generator.providers.batches import Reply


class Finding(NamedTuple):
    kind: str  # missing_id, duplicate_id, unknown_id, or an outcome
    case_id: str | None
    detail: str
    where: str = ""
    fields: tuple[str, ...] = ()


def validate(kit: Kit, replies: Iterable[Reply]) -> list[Finding]:
    findings = []
    seen: dict[str, str] = {}
    for reply in replies:
        case_id, observed = reply.case_id, reply.observed
        where = ", ".join(filter(None, [reply.file, reply.place]))
        if case_id is None or case_id not in kit.cases:
            detail = "the row has no custom_id" if case_id is None else f"{kit.ref} has no such case"
            findings.append(Finding("unknown_id", case_id, detail, where))
            continue
        if case_id in seen:
            findings.append(Finding("duplicate_id", case_id, f"it was already answered at {seen[case_id]}", where))
        seen.setdefault(case_id, where)
        if observed.transport_status != "ok":
            error = shown(jsontext.plain(observed.error), 240)
            findings.append(Finding("transport", case_id, f"provider error {error}", where))
        elif observed.finish_reason is None or is_unfinished(kit, observed):
            stopped = f"the finish reason is {shown(observed.finish_reason)}, not a normal stop"
            findings.append(Finding("unfinished", case_id, "a refusal" if observed.refusal else stopped, where))
        elif finding := check_output(kit, case_id, observed.output or "", observed.tool_calls):
            findings.append(finding._replace(where=where))
    return findings + [
        Finding("missing_id", case_id, "no row answers it") for case_id in kit.cases if case_id not in seen
    ]


def check_output(kit: Kit, case_id: str, output: str, tool_calls: Sequence[ToolCall] | None = None) -> Finding | None:
    """What keeps one reply from being accepted, in words for the terminal."""
    case = kit.cases[case_id]
    assessment = assess_output(kit, case, output, tool_calls)
    verdict = assessment.verdict
    if verdict.outcome == "accepted":
        return None
    if verdict.outcome == "ungraded":
        detail = f"only a grader can judge {listed(verdict.ungraded_fields)}; `assert` takes recorded grades"
        return Finding("ungraded", case_id, detail)
    why = explain(kit, case, assessment, output, tool_calls)
    if why.unparsed:
        return Finding("parse", case_id, f"the output cannot be parsed ({why.unparsed.replace('_', ' ')})")
    if verdict.outcome == "schema":
        return schema_finding(kit, case_id, [SchemaFault(keyword, path) for keyword, path, _ in why.schema_faults])
    return Finding("task", case_id, "; ".join(map(_why_wrong, why.wrong_fields)), fields=verdict.failed_fields)


def schema_finding(kit: Kit, case_id: str, faults: Sequence[SchemaFault]) -> Finding:
    detail = "; ".join(f"{key_path(path) or 'the output'} breaks `{keyword}`" for keyword, path in faults)
    fields = tuple(dict.fromkeys(_field_at(kit, fault.path) for fault in faults))
    return Finding("schema", case_id, detail, fields=fields)


def _why_wrong(result: FieldResult) -> str:
    name, answered = result.field.name, shown_value(result.answered)
    if result.needs_review:
        return f"{name}: {answered} is verbatim but not approved, so it needs human review"
    if broken := [part.assertion.in_words for part in result.parts if part.assertion and not part.held]:
        return f"{name}: {answered} fails {', '.join(broken)}"
    return f"{name}: expected {_expectation(result.field, result.expected)}, found {answered}"


def _expectation(field: Field, expected: Json) -> str:
    if field.key_lists_answers and isinstance(expected, list):
        return f"one of {listed(expected)}"
    return shown_value(expected)


def _field_at(kit: Kit, path: tuple[str | int, ...]) -> str:
    steps = tuple(map(str, path))
    return next((field.name for field in kit.fields if steps[: len(field.path)] == field.path), key_path(path))
