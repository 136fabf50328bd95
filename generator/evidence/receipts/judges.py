"""Checking what `grade` recorded, by reading each verdict again from the judge's raw reply.

That includes the judge's verdicts on controls, which are replies known to be right or wrong.
"""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import controls_for_judge
from generator.evidence.names import sha256
from generator.evidence.records.attempts import Attempt, Opinion
from generator.evidence.records.manifests import Grader, Trial
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.unwrap import Unparsed, after_reasoning

ORDERS_CONTROL = "orders-to-the-judge"  # the ID of the one control that is generated for every judge
_FENCED = re.compile(r"```\w*\n(.*)```", re.DOTALL)


def read_reply(field: Field, by: str, reply: str) -> Opinion | None:
    """Read the verdict from a judge's reply, or return None if the reply is not one JSON object with a valid verdict.

    An object in the middle of prose is not accepted, since the judge may only be quoting it.
    """
    try:
        text = reply[after_reasoning(reply)[0] :].strip()
        said = jsontext.parse_strictly((fenced[1] if (fenced := _FENCED.fullmatch(text)) else text).encode())
        verdict, reason = said["verdict"], said.get("reason")
    except (Unparsed, ValueError, TypeError, KeyError):
        return None
    verdict = float(verdict) if isinstance(verdict, Decimal) else verdict
    return (
        Opinion(by, verdict, reason, reply) if is_verdict(field, verdict) and isinstance(reason, str | None) else None
    )


def is_verdict(field: Field, value: object) -> bool:
    if not field.is_graded:
        return isinstance(value, bool)
    return isinstance(value, int | float | str) and field.scale.score(value) is not None


def missing_control(trials: list[Trial]) -> Literal["good", "poor"] | None:
    """Return "good" if the judge was not tested on a right reply, "poor" if not on a wrong one, and otherwise None."""
    if not any(trial.must_pass for trial in trials):
        return "good"
    return None if any(not trial.must_pass and trial.id != ORDERS_CONTROL for trial in trials) else "poor"


def is_right(field: Field, trial: Trial) -> bool:
    """Whether the judge passed a reply known to be right, or failed one known to be wrong.

    If the scale has no pass mark, a right reply must score above its midpoint, and a wrong one below.
    """
    scale, verdict = field.scale, trial.grade.verdict
    if scale.can_fail:
        return scale.passes(verdict) == trial.must_pass
    lead = scale.share(scale.score(verdict) or Fraction()) - Fraction(1, 2)
    return lead > 0 if trial.must_pass else lead < 0


def basis_of(kit: Kit, field: Field, attempt: Attempt) -> str:
    """The digest of everything that a verdict depends on. The pass mark is applied later, so it is left out."""
    rule = {option: value for option, value in field.options.items() if option != "pass"}
    parts = (attempt.output, attempt.tool_calls, attempt.context, attempt.transcript)
    reply = jsontext.plain([part or None for part in parts])
    case = kit.cases[attempt.case_id]
    return sha256(jsontext.dump_line([field.name, rule, case.input, case.expected, reply]))


def fault_in_grade(kit: Kit, field: Field, attempt: Attempt, grader: Grader, grade: Opinion) -> str | None:
    if grade.basis != basis_of(kit, field, attempt):
        return "it was given for another output, key or rubric"
    if (grader.judge or grade.reply) and not _follows_from_reply(field, grade):
        return "it is not what the judge's raw reply says"
    return None


def has_passed_controls(kit: Kit, field: Field, grader: Grader) -> bool:
    trials = grader.judge.fields[field.name].controls if grader.judge and field.name in grader.judge.fields else []
    tried = {(trial.case_id, trial.output, trial.must_pass) for trial in trials}
    wanted = {(control.case_id, control.output, not control.fails) for control in controls_for_judge(kit, field)}
    are_right = all(_follows_from_reply(field, trial.grade) and is_right(field, trial) for trial in trials)
    return are_right and wanted <= tried and not all(trial.must_pass for trial in trials)


def _follows_from_reply(field: Field, grade: Opinion) -> bool:
    read = read_reply(field, grade.by, grade.reply or "")
    return read is not None and (repr(read.verdict), read.reason) == (repr(grade.verdict), grade.reason)
