"""How a reply was judged and why it failed, as data that the terminal and the pages put into words."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import ABSENT
from generator.evidence.records.attempts import Grade, ToolCall
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Cause
from generator.evidence.scoring.assertions import Assertion
from generator.evidence.scoring.rules import PASSED, RIGHTLY_EMPTY, Field, Judgement
from generator.evidence.scoring.scorer import Assessment
from generator.evidence.scoring.unwrap import ParseFailure, Unparsed
from generator.explanations.spans import Locator, Span, judged_spans, whole_span


class Breach(NamedTuple):
    """One way in which the value breaks the schema."""

    keyword: str
    path: tuple[str | int, ...]
    span: Span | None


class Member(Struct):
    value: Json
    span: Span | None


class Members(NamedTuple):
    """How an answered list compares with the key. A repeat is listed once, unless the rule counts repeats."""

    hits: list[Member]
    extras: list[Member]
    misses: list[Json]


class PartResult(Struct):
    held: bool
    assertion: Assertion | None  # a part from a function or a grade has only its position


class FieldResult(Struct):
    field: Field
    answered: Json  # ABSENT if the answer lacks it
    expected: Json
    passed: bool | None  # None while it waits for a grade
    span: Span | None
    needs_review: bool
    members: Members | None
    parts: Sequence[PartResult]
    grade: Grade | None  # the grade that decided it: the grader's ID, the verdict and the reason
    score: Fraction | None
    cause: Cause | None


class Reasons(Struct):
    judged: Sequence[Span] = ()  # what is left after `unwrap` and `extract`; none if the grades alone decide
    unparsed: ParseFailure | None = None
    schema_faults: Sequence[Breach] = ()
    fields: Sequence[FieldResult] = ()  # if the schema passed: each field about which there is something to say


def explain(
    kit: Kit, case: Case, assessment: Assessment, output: str, tool_calls: Sequence[ToolCall] | None = None
) -> Reasons:
    """Say what was read in a reply and why each field failed, given the scorer's `assessment` of it."""
    parsed, calls = assessment.parsed, tool_calls or ()
    if assessment.unparsed:
        return Reasons(_unreadable_part(kit, output, calls), assessment.unparsed)
    if not parsed:
        return Reasons(fields=_field_results(kit, case, ABSENT, assessment.judgements, None))
    spans = judged_spans(kit.parser, parsed, calls)
    judged = [*spans.values()]
    if not assessment.judgements and assessment.verdict.outcome == "accepted":
        return Reasons(judged)
    value = kit.parser.parse(output, calls).value if parsed.value is ABSENT else parsed.value
    locator = Locator(kit.parser, spans, output, calls)
    if assessment.judgements:
        return Reasons(judged, fields=_field_results(kit, case, value, assessment.judgements, locator))
    breaches = [
        Breach(keyword, path, locator.find(tuple(map(str, path))) if path else None)
        for keyword, path in kit.schema_faults(value)
    ]
    return Reasons(judged, schema_faults=breaches)


def _unreadable_part(kit: Kit, output: str, tool_calls: Sequence[ToolCall]) -> list[Span]:
    """The text that `unwrap` left for parsing, if unwrapping succeeded."""
    if kit.settings.unwrap and kit.settings.output != "tool_calls":
        with suppress(Unparsed):
            return [whole_span(kit.parser.inner(output, tool_calls))]
    return []


def _field_results(
    kit: Kit, case: Case, value: Json, judgements: Sequence[Judgement], locator: Locator | None
) -> list[FieldResult]:
    results = []
    for field, judgement in zip(kit.judged, judgements, strict=False):
        if judgement is PASSED or judgement is RIGHTLY_EMPTY:
            continue
        answered, expected = field.pick(value), field.pick(case.expected)
        result = FieldResult(
            field,
            answered,
            expected,
            judgement.passed,
            span=locator.find(field.path) if locator else None,
            needs_review=judgement.needs_review,
            members=_members(field, answered, expected, locator) if field.counts_members and locator else None,
            parts=_parts(field, case, judgement) if judgement.parts else (),
            grade=judgement.grade,
            score=judgement.score,
            cause=judgement.cause,
        )
        results.append(result)
    return results


def _members(field: Field, answered: Json, expected: Json, locator: Locator) -> Members:
    members, wanted, seen = Members([], [], []), field.members(expected), set()
    for index, form in enumerate(field.member_of_each(answered)):
        if form not in seen:
            seen.add(form)
            found = members.hits if form in wanted else members.extras
            found.append(Member(answered[index], locator.find((*field.path, str(index)))))
    for index, form in enumerate(field.member_of_each(expected)):
        if form not in seen:
            seen.add(form)
            members.misses.append(expected[index])
    return members


def _parts(field: Field, case: Case, judgement: Judgement) -> list[PartResult]:
    if field.key_lists_checks:
        return list(map(PartResult, judgement.parts, field.assertions_for(case)))
    return [PartResult(held, None) for held in judgement.parts]
