"""A kit's self-test: right answers must pass, and each control must fail as it was written to."""

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.right_answers import calls_in_example, right_value
from generator.evidence.names import collisions
from generator.evidence.problems import Problems, listed, refusal, shown, suggestion
from generator.evidence.records.kits import Control
from generator.evidence.scoring.rules import shown_value
from generator.evidence.scoring.schema_faults import SchemaFault
from generator.evidence.scoring.unwrap import Unparsed
from generator.explanations import validation
from generator.explanations.validation import Finding
from generator.providers import batches


def self_test(kit: Kit) -> None:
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
    for control in kit.controls:
        with problems.gathering():
            _check_control(kit, control, file)
    if not kit.is_all_graded and all(control.fails is None for control in kit.controls):
        problems.add(file, "", "no control is meant to fail", "Add at least one wrong output.")
    problems.raise_any()


def _check_case(kit: Kit, case: Case) -> Finding | None:
    if case.example is None and not kit.conventions.needs_examples:
        return _check_key(kit, case) if kit.keyed_fields else None
    return validation.check_output(kit, case.id, case.right_output, calls_in_example(kit, case))


def _check_key(kit: Kit, case: Case) -> Finding | None:
    """From the schema on, and only as far as the key shows an answer."""
    try:
        value = right_value(kit, case)
    except Unparsed:
        return Finding("parse", case.id, "it holds half of a surrogate pair, which no reply can give")
    if not kit.schema.accepts(value):
        faults = [fault for fault in kit.schema.faults(value) if not _may_lie_in_unshown_field(kit, fault)]
        if faults:
            return validation.schema_finding(kit, case.id, faults)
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


def _check_control(kit: Kit, control: Control, file: str) -> None:
    place = f"control {shown(control.id)}"
    if control.file:
        examples = [path for path in kit.files if path.startswith("examples/")]
        path = control.file if control.file.startswith("examples/") else f"examples/{control.file}"
        if path not in examples:
            raise refusal(file, place, f"there is no file {path}", suggestion(path, examples))
        # A format-1 control was written for a reader that kept commentary, and must go on failing as it did.
        rows = batches.read_file(kit.files[path], f"{kit.folder}/{path}", as_format_1=kit.settings.format == 1)
        findings = validation.validate(kit, rows)
    elif control.case_id in kit.cases:
        finding = validation.check_output(kit, control.case_id, control.output or "", control.tool_calls)
        findings = [finding] if finding else []
    else:
        cause = f"there is no case {shown(control.case_id)}"
        raise refusal(file, place, cause, suggestion(str(control.case_id), kit.cases))
    findings = [finding for finding in findings if finding.kind != "ungraded"]  # a control tests the rules alone
    remedy = "Correct the control, or the rule that lets it through."
    if kit.is_all_graded and not control.file:
        remedy = "Every judged field is graded, so no rule can fail a reply. Delete the control: this kit needs none."
    elif not control.file:
        reply = "a right answer" if control.fails is None else "a reply that fails so"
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
