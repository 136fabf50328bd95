"""The explanation of a reply agrees with its verdict, and points at the raw text."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.evidence.kits.kit import make_kit
from generator.evidence.records.attempts import Grade, ToolCall
from generator.evidence.scoring.scorer import assess_output, score_output
from generator.explanations import reasons
from generator.explanations.openings import openings_of
from tests.support.projects import case

UNWRAPPING = "unwrap: [tool_call, reasoning, fence, prose]\n"


def kit_of(rules, expected, schema=None):
    files = {
        "kit.yaml": f"format: 2\n{rules}",
        "fixture.jsonl": json.dumps(case(1, expected=expected)),
        "schema.json": json.dumps(schema or {"type": "object"}),
        "controls.json": "[]",
    }
    kit = make_kit("pets/v1", {name: text.encode() for name, text in files.items()})
    return kit, kit.cases["c1"]


def explain(kit, only, output, tool_calls=None, grades=None):
    return reasons.explain(kit, only, assess_output(kit, only, output, tool_calls, grades), output, tool_calls)


def wrong_fields(reasons):
    return [result for result in reasons.fields if result.passed is False]


def marked(text, span):
    return text[span.start : span.end]


def test_hits_extras_and_misses_are_found_inside_the_wrapping():
    value = '{"v": ["e\u0301", "x", "x"]}'
    output = f'<think>{{"v": ["x"]}}</think>Here:\n```json\n{value}\n```'
    why = explain(*kit_of(UNWRAPPING + "fields: {v: set}", {"v": ["é", "b"]}), output)
    assert [marked(output, span) for span in why.judged] == [value]
    hits, extras, misses = why.fields[0].members
    assert [marked(output, member.span) for member in hits + extras] == ['"e\u0301"', '"x"']
    assert (len(hits), misses) == (1, ["b"])


def test_an_extracted_answer_is_found_after_decomposed_accents():
    output = "Re\u0301sume\u0301. A:  cafe\u0301 \nBye"
    why = explain(*kit_of("output: text\nextract: {v: 'A:(.*)'}\nfields: {v: equals}", {"v": "thé"}), output)
    assert marked(output, wrong_fields(why)[0].span) == "cafe\u0301"


def test_a_fault_in_a_tool_call_is_found_in_its_arguments():
    calls = [ToolCall("f", "{}"), ToolCall("f", ' {"a": 0, "b": 2}')]
    expected = {"calls": [{"name": "f"}, {"arguments": {"b": 1}}]}
    rules = "output: tool_calls\nfields: {/calls/0/name: equals, /calls/1/arguments/b: equals}"
    (wrong,) = wrong_fields(explain(*kit_of(rules, expected), "", calls))
    assert marked(calls[wrong.span.call].arguments, wrong.span) == '"b": 2'


def test_parts_and_grades_are_given():
    expected = {"v": [{"type": "contains", "value": "a"}, {"type": "not-contains", "value": "b"}]}
    grade = Grade("judge", [True, False], "Too curt.")
    kit, only = kit_of("output: text\nfields: {v: assertions, tone: graded}", expected)
    asserted, graded = explain(kit, only, "ab", None, {"tone": grade}).fields
    parts = [(part.held, part.assertion.type) for part in asserted.parts]
    assert parts == [(True, "contains"), (False, "not-contains")]
    assert (graded.passed, graded.grade, [part.held for part in graded.parts]) == (False, grade, [True, False])


@pytest.mark.parametrize(
    ("schema", "openings"),
    [
        ({"properties": {"v": {"type": "array"}}}, [("keys", ()), ("items", ("v",))]),
        ({"additionalProperties": False, "properties": {"v": {"maxItems": 1, "items": {}}}}, []),
    ],
)
def test_what_no_rule_looks_at_is_named(schema, openings):
    assert openings_of(kit_of("fields: {/v/0: equals}", {"v": [1]}, schema)[0]) == openings


PIECES = ["<think>", "</think>", "```json\n", "\n```", "\n", "{", "}", '"', "\\", " ", "A: ", "e\u0301", "\ud83d", "1"]
PIECES += ['{"v": ["é"]}', '{"v": [1, "b"]}', '{"v": 1}', '{"v":']
KITS = [
    kit_of(UNWRAPPING + "fields: {v: set}", {"v": ["é"]}, {"properties": {"v": {"type": "array"}}}),
    kit_of("output: text\nunwrap: [reasoning, fence]\nextract: {v: 'A:(.*)'}\nfields: {v: equals}", {"v": "é"}),
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(KITS), st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_reasons_agree_with_the_verdict(kit_and_case, output):
    verdict, why = score_output(*kit_and_case, output), explain(*kit_and_case, output)
    assert bool(why.unparsed) == (verdict.outcome == "parse")
    assert bool(why.schema_faults) == (verdict.outcome == "schema")
    assert tuple(result.field.name for result in wrong_fields(why)) == verdict.failed_fields
    assert all(0 <= span.start <= span.end <= len(output) for span in why.judged)
