"""A kit's self-test: right answers must pass, and each control (a sample reply) must pass or fail as it declares.

`validate` checks a provider's file in the same way, and reports the same findings.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.schema import SchemaFault
from generator.evidence.names import collisions
from generator.evidence.pointers import ABSENT, Steps, follow
from generator.evidence.problems import Problems, key_path, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Observed, ToolCall
from generator.evidence.records.kits import Control
from generator.evidence.records.values import Json
from generator.evidence.scoring.patterns import time_limit
from generator.evidence.scoring.rules import Field, Judgement, shown_value
from generator.evidence.scoring.scorer import assess_output, is_unfinished
from generator.evidence.scoring.unwrap import Unparsed


class OutputRow(NamedTuple):
    """One row of a provider's output file."""

    case_id: str | None
    observed: Observed
    where: str


# Reads the provider's file that a control names, given its bytes, its path and the kit's format.
ReadOutputFile = Callable[[bytes, str, int], Iterable[OutputRow]]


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


@time_limit(limits.RECHECKED_PATTERN_SECONDS)
def self_test(kit: Kit, read_output_file: ReadOutputFile) -> None:
    problems = Problems()
    for case in kit.cases.values():
        if (finding := _check_case(kit, case)) and finding.kind != "ungraded":
            source = "expected answer" if case.example is None else "example"
            remedy = "Correct the case, the schema or the rule."
            if case.example is None and kit.conventions.needs_examples:
                remedy += " With text output, lists of answers or unjudged fields, give the case an `example` output."
            cause = f"self-test: the {source} of case {shown(case.id)} fails the {finding.kind} check: {finding.detail}"
            problems.add(f"{kit.folder}/fixture.jsonl", f"line {case.line}", cause, remedy)
    file = f"{kit.folder}/controls.json"
    problems.extend(collisions(((c.id, f"entry {n}") for n, c in enumerate(kit.controls, 1)), "control ID", file))
    controls = controls_in_force(kit)
    for control in controls:
        with problems.gathering():
            _check_control(kit, control, file, read_output_file)
    if not kit.is_all_graded and all(control.fails is None for control in controls):
        problems.add(file, "", "no control is meant to fail", "Add at least one wrong output.")
    problems.raise_any()


def controls_in_force(kit: Kit) -> list[Control]:
    """Return the controls that the self-test runs, leaving out those for a judge and generated ones now outdated."""
    of_judges = [control for field in kit.graded_fields for control in controls_for_judge(kit, field)]
    of_rules = (control for control in kit.controls if control not in of_judges or not (control.field or control.fails))
    return [control for control in of_rules if not (control.generated and _is_obsolete(kit, control))]


def controls_for_judge(kit: Kit, field: Field) -> list[Control]:
    """Return the controls that can test a judge of this field: the replies that are known to be right or wrong.

    A control must name the field, unless the kit has only one judged field.
    """
    names = (field.name, None) if len(kit.judged) == 1 else (field.name,)
    found = (kit.controls if field.settings.rubric else []) if field.is_graded else controls_in_force(kit)
    replies = (control for control in found if control.case_id in kit.cases and control.output is not None)
    return [control for control in replies if control.field in names and control.fails in ("task", None)]


def _is_obsolete(kit: Kit, control: Control) -> bool:
    """Whether a control no longer applies, because its case is gone or the rules now treat its reply differently.

    A wrong answer that now passes its field's rule is not obsolete: the self-test must report it.
    """
    if control.case_id not in kit.cases:
        return True
    finding = check_output(kit, control.case_id, control.output or "", control.tool_calls)
    if finding is None:
        field = kit.fields_by_name.get(control.field or "")
        return control.fails is not None and not (field and field.is_recomputed)
    return finding.kind != control.fails or bool(control.field and finding.fields != (control.field,))


def _check_case(kit: Kit, case: Case) -> Finding | None:
    if case.example is None and not kit.conventions.needs_examples:
        return _check_key(kit, case) if kit.keyed_fields else None
    return check_output(kit, case.id, case.right_output, calls_in_example(kit, case))


def _check_key(kit: Kit, case: Case) -> Finding | None:
    """Check that a case's expected answer passes the schema and the rules. Used when the case has no example reply."""
    try:
        value = right_value(kit, case)
    except Unparsed:
        return Finding("parse", case.id, "it holds half of a surrogate pair, which no reply can give")
    if not kit.schema.accepts(value):
        faults = [fault for fault in kit.schema.faults(value) if not _may_lie_in_unshown_field(kit, fault)]
        if faults:
            return schema_finding(kit, case.id, faults)
    for field in kit.keyed_fields:
        answer = field.pick(value)
        if not field.assess(answer, case).passed:
            expected = shown_value(field.pick(case.expected))
            detail = f"{field.name}: expected {expected}, which a reply can only give as {shown_value(answer)}"
            return Finding("task", case.id, detail)
    return None


def _may_lie_in_unshown_field(kit: Kit, fault: SchemaFault) -> bool:
    steps = tuple(map(str, fault.path))
    unshown = (field.path for field in kit.fields if not field.key_shows_answer)
    return any(steps[: len(path)] == path[: len(steps)] for path in unshown)


def _check_control(kit: Kit, control: Control, file: str, read_output_file: ReadOutputFile) -> None:
    place = f"control {shown(control.id)}"
    if control.file:
        examples = [path for path in kit.files if path.startswith("examples/")]
        path = control.file if control.file.startswith("examples/") else f"examples/{control.file}"
        if path not in examples:
            raise refusal(file, place, f"there is no file {path}", suggestion(path, examples))
        findings = validate(kit, read_output_file(kit.files[path], f"{kit.folder}/{path}", kit.settings.format))
    elif control.case_id in kit.cases:
        finding = check_output(kit, control.case_id, control.output or "", control.tool_calls)
        findings = [finding] if finding else []
    else:
        cause = f"there is no case {shown(control.case_id)}"
        raise refusal(file, place, cause, suggestion(str(control.case_id), kit.cases))
    findings = [finding for finding in findings if finding.kind != "ungraded"]  # a control tests the rules alone
    remedy = "Correct the control, or the rule that lets it through."
    if kit.is_all_graded and not control.file:
        remedy = "Every judged field is graded, so no rule can fail a reply. Delete the control, or add a `rubric`."
    elif not control.file:
        reply = "a right answer" if control.fails is None else "a reply that fails in that way"
        remedy += (
            f" If you changed the key of case {shown(control.case_id)}, the control is out of date: in this file, "
            f"change its `output`, {shown(control.output, 60)}, to {reply} under the new key."
        )
    if {finding.kind for finding in findings} != {control.fails} - {None}:
        wanted = f"to fail {control.fails}" if control.fails else "to pass"
        found = "; ".join(f"fails {finding.kind} ({finding.detail})" for finding in findings[:3]) or "passes"
        raise refusal(file, place, f"self-test: expected it {wanted}, but it {found}", remedy)
    fields = sorted({name for finding in findings for name in finding.fields})
    if control.field and fields != [control.field]:
        cause = f"self-test: expected exactly {shown(control.field)} to fail, found {listed(fields) or 'no field'}"
        raise refusal(file, place, cause, remedy)


def right_value(kit: Kit, case: Case) -> Json:
    """Build the parsed value of a right reply to a case, leaving out fields whose expected value gives no answer."""
    if kit.settings.output == "text":
        answers = {field.path[0]: field.right_answer(case) for field in kit.keyed_fields}
        return {key: _as_extracted(kit, key, answer) for key, answer in answers.items() if answer is not ABSENT}
    value = case.expected
    for field in kit.fields:
        answer = field.right_answer(case)
        if answer is not field.pick(case.expected):
            value = deepcopy(value) if value is case.expected else value
            _put(value, field.path, answer)
    return value


def calls_in_example(kit: Kit, case: Case) -> list[ToolCall] | None:
    """Read the tool calls from a case's example reply, which is JSON. None unless the kit has `output: tool_calls`."""
    if kit.settings.output != "tool_calls":
        return None
    try:
        calls = jsontext.parse_strictly(case.right_output.encode())["calls"]
        return [ToolCall(str(call["name"]), jsontext.dumps(call["arguments"])) for call in calls]
    except (ValueError, KeyError, TypeError):
        remedy = 'Write it as the JSON text {"calls": [{"name": ..., "arguments": {...}}]}, or leave it out.'
        place = f"line {case.line}, example"
        raise refusal(f"{kit.folder}/fixture.jsonl", place, "this lists no tool calls", remedy, "shape") from None


def _as_extracted(kit: Kit, key: str, answer: Json) -> str:
    text = answer if isinstance(answer, str) else jsontext.dumps(answer)
    keeps_spaces = any(not pattern.trims for pattern in kit.parser.patterns.get(key, ()))
    return kit.parser.read_text(key, text if keeps_spaces else text.strip())


def _put(value: Json, path: Steps, member: Json) -> None:
    container = follow(value, path[:-1])
    if isinstance(container, list):
        container[int(path[-1])] = None if member is ABSENT else member
    elif member is ABSENT:
        del container[path[-1]]
    else:
        container[path[-1]] = member
