"""The attempts of an instructional run: the kit's own examples and controls, with no model and no network."""

from typing import NamedTuple

from generator.evidence.kits.cases import Case
from generator.evidence.kits.findings import check_output
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import calls_in_example
from generator.evidence.problems import refusal
from generator.evidence.records.attempts import Attempt, ToolCall


class _Reply(NamedTuple):
    output: str
    tool_calls: list[ToolCall] | None


def authored_attempts(kit: Kit) -> list[Attempt]:
    """Repetition 1 is each case's example. Later ones are its controls, or the example again to fill the grid."""
    replies = {case.id: _right_replies(kit, case) for case in kit.cases.values()}
    for control in kit.controls:
        if control.case_id is not None and (control.output is not None or control.tool_calls):
            replies[control.case_id].append(_Reply(control.output or "", control.tool_calls))
    repetitions = max(map(len, replies.values()))
    if not repetitions:
        remedy = "Give a case an `example`, or name a model with --config-a."
        raise refusal(kit.folder, "", "this kit has no example or control to show", remedy, "missing")
    return [
        Attempt(
            configuration_id="demo",
            case_id=case_id,
            repetition=repetition,
            attempt=1,
            question=kit.input_digests[case_id],
            **reply._asdict(),
        )
        for case_id, own in replies.items()
        for repetition, reply in enumerate(own + own[:1] * (repetitions - len(own)), 1)
    ]


def _right_replies(kit: Kit, case: Case) -> list[_Reply]:
    """The case's example, or else its key if that is itself an accepted reply. A case may have neither."""
    calls = calls_in_example(kit, case)
    reply = _Reply("" if calls else case.right_output, calls)
    return [reply] if case.example is not None or not check_output(kit, case.id, *reply) else []
