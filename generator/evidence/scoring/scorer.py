"""The one scorer: raw output in, verdict out."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from msgspec import Struct

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit, answer_as_json
from generator.evidence.pointers import ABSENT, follow
from generator.evidence.records.attempts import Attempt, Grade, Observed, ToolCall
from generator.evidence.records.values import Json, Ratio
from generator.evidence.records.verdicts import NO_RESPONSE, Outcome, SetCounts, Verdict
from generator.evidence.scoring.parser import Parsed
from generator.evidence.scoring.rules import PASSED, Field, Judgement
from generator.evidence.scoring.unwrap import ParseFailure, Unparsed

Grades = Mapping[str, Grade]  # by field

ACCEPTED = Verdict("accepted")
_NOT_PARSED = Parsed(ABSENT)


class Assessment(Struct, gc=False):
    """A verdict, with what was found on the way to it, so that explaining it need not search the reply again."""

    verdict: Verdict
    # None if parsing failed, or if the whole reply is a right answer. The value is kept only with `output: text`.
    parsed: Parsed | None = None
    unparsed: ParseFailure | None = None
    judgements: Sequence[Judgement] = ()  # one for each of the kit's judged fields, unless all simply passed


WHOLLY_RIGHT = Assessment(ACCEPTED)


def score_attempt(kit: Kit, attempt: Attempt) -> Verdict:
    return assess_attempt(kit, attempt).verdict


def score_output(
    kit: Kit, case: Case, output: str, tool_calls: Sequence[ToolCall] | None = None, grades: Grades | None = None
) -> Verdict:
    return assess_output(kit, case, output, tool_calls, grades).verdict


def assess_attempt(kit: Kit, attempt: Attempt) -> Assessment:
    case = kit.cases[attempt.case_id]
    if attempt.transport_status not in ("ok", None):
        return Assessment(_failed_early(kit, case, "transport"))
    if attempt.output is None and not attempt.tool_calls:
        return Assessment(_failed_early(kit, case, "incomplete"))
    if kit.settings.unfinished == "fail" and is_unfinished(kit, attempt):
        return Assessment(_failed_early(kit, case, "unfinished", attempt.grades))
    return assess_output(kit, case, attempt.output or "", attempt.tool_calls, attempt.grades)


def reply_of(attempt: Attempt) -> Hashable:
    """Everything that `assess_attempt` reads, so that attempts with the same reply can share one assessment."""
    records = repr((attempt.tool_calls, attempt.grades)) if attempt.tool_calls or attempt.grades else None
    return attempt.case_id, attempt.output, attempt.transport_status, attempt.finish_reason, attempt.refusal, records


def is_unfinished(kit: Kit, reply: Observed) -> bool:
    """Whether the reply is a refusal, or was cut off."""
    return bool(reply.refusal) or is_cut_off(kit, reply)


def is_cut_off(kit: Kit, reply: Observed) -> bool:
    """Whether the reply states a finish reason that is not a normal stop."""
    return reply.finish_reason is not None and reply.finish_reason not in kit.conventions.normal_stops


def assess_output(
    kit: Kit, case: Case, output: str, tool_calls: Sequence[ToolCall] | None = None, grades: Grades | None = None
) -> Assessment:
    if kit.is_all_graded:
        judgements = _assess_fields(kit, case, ABSENT, grades)
        return Assessment(_verdict(kit, _NOT_PARSED, ABSENT, judgements), judgements=judgements)
    try:
        parsed = kit.parser.parse(output, tool_calls)
    except Unparsed as unparsed:
        return Assessment(_failed_early(kit, case, "parse", grades), unparsed=unparsed.reason)
    value = parsed.value
    if kit.settings.output != "text":
        parsed.value = ABSENT  # the JSON values of a whole part would take several times the memory of its text
    if not kit.schema.accepts(value) and (not parsed.marked or kit.schema_faults(value)):
        return Assessment(_failed_early(kit, case, "schema", grades, parsed), parsed)
    judgements = _assess_fields(kit, case, {**value, **parsed.marked} if parsed.marked else value, grades)
    if judgements.count(PASSED) < len(judgements):
        return Assessment(_verdict(kit, parsed, value, judgements), parsed, None, judgements)
    if parsed.matches_differ or parsed.unwrapped:
        return Assessment(_verdict(kit, parsed, value, judgements), parsed)
    is_whole = parsed.inner and parsed.inner.text is output and not kit.extract
    return WHOLLY_RIGHT if is_whole else Assessment(ACCEPTED, parsed)


def _assess_fields(kit: Kit, case: Case, value: Json, grades: Grades | None) -> list[Judgement]:
    """Judge each of the kit's judged fields. A grader's verdict is used only where the rule could not decide."""
    judgements = [field.assess(follow(value, field.path), case) for field in kit.judged]
    if grades:
        for index, field in enumerate(kit.judged):
            if field.name in grades and judgements[index].is_open:
                judgements[index] = field.settle(grades[field.name])
    return judgements


def _verdict(kit: Kit, parsed: Parsed, value: Json, judgements: list[Judgement]) -> Verdict:
    failed, answers, needs_review, ungraded, sets, shares = [], [], [], [], [], []
    scores: dict[str, Fraction] = {}
    graders: list[str] = []
    parts: list[bool] = []
    for field, judgement in zip(kit.judged, judgements, strict=True):
        if judgement is PASSED:
            continue
        if judgement.passed is None:
            ungraded.append(field.name)
        elif not judgement.passed:
            failed.append(field.name)
            has_none = parsed.marked and (judgement.cause == "absent" or judgement.grade)
            answers.append(answer_as_json(ABSENT if has_none else field.pick(value)))
        if judgement.needs_review:
            needs_review.append(field.name)
        if judgement.grade and field.name in kit.deciding and judgement.grade.by not in graders:
            graders.append(judgement.grade.by)
        if judgement.members is not None:
            sets.append(judgement.members)
        if judgement.score is not None:
            scores[field.name] = judgement.score
            shares.append(field.scale.share(judgement.score))
        parts += judgement.parts
    return Verdict(
        "task" if failed else "accepted" if kit.deciding.isdisjoint(ungraded) else "ungraded",
        failed_fields=tuple(failed),
        needs_review=tuple(needs_review),
        wrong_answers=tuple(answers),
        ungraded_fields=tuple(ungraded),
        graded_by=tuple(graders),
        sets=tuple(sets),
        scores=tuple([scores.get(field.name) for field in kit.graded_fields]),
        score=sum(shares, Fraction()) / len(shares) if shares and not ungraded else None,
        parts=Ratio(sum(parts), len(parts)) if parts else None,
        unwrapped=parsed.unwrapped,
        matches_differ=parsed.matches_differ,
    )


def _failed_early(
    kit: Kit, case: Case, outcome: Outcome, grades: Grades | None = None, parsed: Parsed = _NOT_PARSED
) -> Verdict:
    """Build the verdict for an attempt that failed before its fields were judged, such as an unparsable reply.

    It misses every expected item and gets the worst score. The exception is a graded field that cannot affect the
    outcome, which keeps the score that its grader gave.
    """

    def score_of(field: Field) -> Fraction | None:
        if field.name in kit.deciding:
            return field.scale.worst
        return field.scale.score(grades[field.name].verdict) if grades and field.name in grades else None

    assertions = sum([len(field.pick(case.expected)) for field in kit.assertion_fields])
    return Verdict(
        outcome,
        sets=tuple([SetCounts(misses=len(field.members(field.pick(case.expected)))) for field in kit.set_fields]),
        scores=tuple([None if outcome in NO_RESPONSE else score_of(field) for field in kit.graded_fields]),
        score=Fraction() if kit.graded_fields else None,
        parts=Ratio(0, assertions) if assertions else None,
        unwrapped=parsed.unwrapped,
        matches_differ=parsed.matches_differ,
    )
