"""What keeps replies from being accepted, in words for the terminal. The self-test and `validate` report these."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.schema import SchemaFault
from generator.evidence.pointers import ABSENT
from generator.evidence.problems import key_path, listed, shown
from generator.evidence.records.attempts import Observed, ToolCall
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import Field, Judgement, shown_value
from generator.evidence.scoring.scorer import assess_output, is_unfinished


class OutputRow(NamedTuple):
    """One row of a provider's output file."""

    case_id: str | None
    observed: Observed
    where: str


class Finding(NamedTuple):
    kind: str  # missing_id, duplicate_id, unknown_id, or an outcome
    case_id: str | None
    detail: str
    where: str = ""
    fields: tuple[str, ...] = ()


def validate(kit: Kit, rows: Iterable[OutputRow]) -> list[Finding]:
    """Find each case that is not answered exactly once, by a reply that is finished and accepted."""
    findings = []
    seen: dict[str, str] = {}
    for case_id, observed, where in rows:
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
    """Why one reply to a case is not accepted, or None if it is."""
    case = kit.cases[case_id]
    assessment = assess_output(kit, case, output, tool_calls)
    verdict = assessment.verdict
    if verdict.outcome == "accepted":
        return None
    if verdict.outcome == "ungraded":
        detail = f"only a grader can judge {listed(verdict.ungraded_fields)}; `assert` takes recorded grades"
        return Finding("ungraded", case_id, detail)
    if assessment.unparsed:
        return Finding("parse", case_id, f"the output cannot be parsed ({assessment.unparsed.replace('_', ' ')})")
    value = kit.parser.parse(output, tool_calls).value if assessment.parsed else ABSENT
    if verdict.outcome == "schema":
        return schema_finding(kit, case_id, kit.schema_faults(value))
    reasons = [
        f"{field.name}: {_why_wrong(field, judgement, field.pick(value), case)}"
        for field, judgement in zip(kit.judged, assessment.judgements, strict=True)
        if judgement.passed is False
    ]
    return Finding("task", case_id, "; ".join(reasons), fields=verdict.failed_fields)


def schema_finding(kit: Kit, case_id: str, faults: Sequence[SchemaFault]) -> Finding:
    detail = "; ".join(f"{key_path(path) or 'the output'} breaks `{keyword}`" for keyword, path in faults)
    fields = tuple(dict.fromkeys(_field_at(kit, fault.path) for fault in faults))
    return Finding("schema", case_id, detail, fields=fields)


def _why_wrong(field: Field, judgement: Judgement, answered: Json, case: Case) -> str:
    found, expected = shown_value(answered), field.pick(case.expected)
    if judgement.needs_review:
        return f"{found} is verbatim but not approved, so it needs human review"
    if checks := field.assertions_for(case):
        broken = [check.in_words for check, held in zip(checks, judgement.parts, strict=True) if not held]
        return f"{found} fails {', '.join(broken)}"
    wanted = f"one of {listed(expected)}" if field.key_lists_answers else shown_value(expected)
    return f"expected {wanted}, found {found}"


def _field_at(kit: Kit, path: tuple[str | int, ...]) -> str:
    steps = tuple(map(str, path))
    return next((field.name for field in kit.fields if steps[: len(field.path)] == field.path), key_path(path))
