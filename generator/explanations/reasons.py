"""How a reply was judged, why it failed, and where each judged value stands in its raw text."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import ABSENT, Steps
from generator.evidence.records.attempts import Grade, ToolCall
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Cause
from generator.evidence.scoring.assertions import Assertion
from generator.evidence.scoring.parser import Inner, Parsed, Parser, trimmed
from generator.evidence.scoring.rules import PASSED, RIGHTLY_EMPTY, Field, Judgement
from generator.evidence.scoring.scorer import Assessment
from generator.evidence.scoring.unwrap import Bounds, ParseFailure, Unparsed

_NO_SEPARATOR = re.compile(r"[^\s,:]")
_DECODE = json.JSONDecoder().raw_decode


class Span(Struct, frozen=True, order=True, gc=False):
    start: int
    end: int
    call: int | None = None  # the index of the tool call in whose arguments it lies; None for the output


def span_of(inner: Inner, bounds: Bounds) -> Span:
    """Convert bounds in the unwrapped text to a span of the raw reply."""
    return Span(inner.start + bounds[0], inner.start + bounds[1], 0 if inner.in_call else None)


def whole_span(inner: Inner) -> Span:
    return span_of(inner, trimmed(inner.text, (0, len(inner.text))))


def judged_spans(parser: Parser, parsed: Parsed, tool_calls: Sequence[ToolCall]) -> dict[Steps, Span]:
    """Return a dict from a path in the parsed answer to the span of the raw reply that it was read from."""
    spans: dict[Steps, Span] = {}
    if not (inner := parsed.inner):
        for index, call in enumerate(tool_calls):
            spans["calls", str(index), "arguments"] = Span(*trimmed(call.arguments, (0, len(call.arguments))), index)
    elif parser.output == "json":
        spans[(parser.list_key,) if parsed.is_bare_list and parser.list_key is not None else ()] = whole_span(inner)
    else:
        is_as_read = parser.normalised(inner.text) == inner.text
        for capture in parsed.captures:
            bounds = capture.start, capture.end
            spans[(capture.key,)] = span_of(inner, bounds if is_as_read else _before_normalising(parser, inner, bounds))
    return spans


def _before_normalising(parser: Parser, inner: Inner, bounds: Bounds) -> Bounds:
    def normalised_length(length: int) -> int:
        return len(parser.normalised(inner.text[:length]))

    lengths = range(len(inner.text) + 1)
    start, end = (bisect_right(lengths, offset, key=normalised_length) - 1 for offset in bounds)
    return start, end


class Locator:
    """Finds where each part of a parsed answer is in the raw reply. Each object or list is scanned only once."""

    def __init__(self, parser: Parser, judged: dict[Steps, Span], output: str, tool_calls: Sequence[ToolCall]) -> None:
        self._parser = parser
        self._roots = judged
        self._output = output
        self._calls = tool_calls
        self._members: dict[Span, dict[str, tuple[Span, Span]]] = {}

    def find(self, path: Steps) -> Span | None:
        """Return the span of the value at a path, including its property name. None if the reply has nothing there."""
        if self._parser.output == "text":
            return self._roots.get(path)
        depth = len(next(iter(self._roots), ()))  # all that was judged stands equally deep in the value
        marked = value = self._roots.get(path[:depth])
        for step in path[depth:]:
            if value is None:
                break
            marked, value = self._members_of(value).get(step, (None, None))
        return marked

    def _members_of(self, container: Span) -> dict[str, tuple[Span, Span]]:
        """Return a dict from each member's name or index to two spans: its name and value, and its value alone."""
        if container in self._members:
            return self._members[container]
        members = self._members[container] = {}
        call = container.call
        text = self._output if call is None else self._calls[call].arguments
        if text[container.start] not in "{[":
            return members
        position = _skip(text, container.start + 1)
        while text[position] not in "}]":
            start, name = position, str(len(members))
            if text[container.start] == "{":
                name, position = _DECODE(text, position)
                position = _skip(text, position)
            end = _DECODE(text, position)[1]
            members[self._parser.normalised(name)] = Span(start, end, call), Span(position, end, call)
            position = _skip(text, end)
        return members


def _skip(text: str, position: int) -> int:
    """The position of the next key, value or closing bracket."""
    match = _NO_SEPARATOR.search(text, position)
    return match.start() if match else position


class Breach(NamedTuple):
    """One way in which the value breaks the schema."""

    keyword: str
    path: tuple[str | int, ...]
    span: Span | None


class Member(Struct):
    value: Json
    span: Span | None


class Members(NamedTuple):
    """The right, extra and missing items of an answered list. Duplicates appear once, unless the rule counts them."""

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
    """For a reply that did not parse, return the span that was left after unwrapping. Empty if there is none."""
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
