"""What a kit of format 2 may say, how it is self-tested, and what the commands advise."""

import json

import pytest

from tests.scoring.helpers import SETTINGS, attempts, not_scored
from tests.support.projects import KIT, answer, case, manifest, row

FORMAT_2 = SETTINGS.replace("format: 1", "format: 2")
EMPTY = {"id": "empty", "case_id": "c1", "output": "", "fails": "parse", "why": "It is empty."}
JUDGED = manifest("a", graders=[{"id": "judge", "kind": "program", "name": "A script"}])
CLOCK = {"calls": [{"name": "clock", "arguments": {"zone": "UTC"}}]}
ADVICE = "more than a tenth"


def kit(project, settings, expected, schema=None, controls=(), **changes):
    cases = [case(1, expected=expected, **changes)]
    schema = schema or {"type": "object"}
    return project.add_kit(cases=cases, schema=schema, settings=f"format: 2\n{settings}", controls=[EMPTY, *controls])


def control(output, fails, **more):
    return {"id": "second", "case_id": "c1", "output": output, "fails": fails, "why": "A test."} | more


def tool_kit(project, **changes):
    kit(project, "output: tool_calls\nfields: {calls: equals}", CLOCK, **changes)
    right = control(None, None, tool_calls=[{"name": "clock", "arguments": '{"zone": "UTC"}'}])
    project.write(f"{KIT}/controls.json", [EMPTY | {"fails": "task"}, right])


def validate(project, message, finish_reason="stop"):
    body = {"choices": [{"finish_reason": finish_reason, "message": message}]}
    reply = {"custom_id": "c1", "response": {"status_code": 200, "body": body}}
    return project.run("validate", "pets", project.write("replies.jsonl", [reply]))


@pytest.mark.parametrize(
    "settings",
    [
        SETTINGS + "unwrap: [fence]",
        SETTINGS + "headline: f1",
        SETTINGS + "output: tool_calls",
        SETTINGS.replace("name: equals", "name: graded"),
        SETTINGS.replace("name: equals", "name: {rule: equals, ignore: punctuation}"),
    ],
)
def test_format_1_does_not_take_the_new_keys(project, settings):
    project.write(f"{KIT}/kit.yaml", settings)
    not_scored(project, "needs format 2")


@pytest.mark.parametrize(
    ("settings", "expected", "words"),
    [
        ("unwrap: [fences]\nfields: {v: equals}", 1, "fence"),
        ("headline: f1\nfields: {v: equals}", 1, 'has no figure "f1"'),
        ("output: text\nfields: {v: equals, w: equals}", "a", "needs `extract`"),
        ("output: text\nextract: {v: [(a), b]}\nfields: {v: equals}", "a", "has no group"),
        ("output: tool_calls\nunwrap: [fence]\nfields: {v: equals}", 1, "does not apply"),
        ("fields: {v: {rule: graded, scale: {good: 5}}}", None, "from 0 to 1"),
        ("fields: {v: {rule: graded, scale: {'1': 0, '1.0': 1}}}", None, "the same verdict"),
        ("fields: {v: {rule: graded, pass: 4}}", None, "from 0 to 1"),
        ("fields: {v: assertions}", [], "needs a list"),
        ("fields: {v: assertions}", [{"type": "similar", "value": "a"}], 'found "similar"'),
        ("fields: {v: assertions}", [{"type": "contains-any", "value": "a,b"}], "needs a list of texts"),
        ("fields: {v: assertions}", [{"type": "regex", "value": "("}], "not a valid pattern"),
        ("fields: {v: {rule: number, find: first}}", "1,234 eggs", "thousands"),
        ("output: text\nfields: {v: equals}", 36, 'a reply can only give as "36"'),
        ("output: text\nfields: {v: equals}", " padded", "a reply can only give"),
    ],
)
def test_a_kit_that_could_not_judge_rightly_is_refused(project, settings, expected, words):
    kit(project, settings, {"v": expected})
    not_scored(project, words, rows=[row(1)])


@pytest.mark.parametrize("output", ["text\nextract: {v: 'v=(.)', w: 'w=(.)'}", "json"])
def test_a_case_with_no_example_is_held_to_the_schema_as_far_as_its_key_goes(project, output):
    settings = f"output: {output}\nfields: {{v: one_of, w: assertions}}"
    schema = {"required": ["v", "w"], "properties": {"v": {"enum": ["a", "b"]}, "w": {"type": "string"}}}
    kit(project, settings, {"v": ["c"], "w": [{"type": "is-json"}]}, schema)
    not_scored(project, "self-test", "v breaks `enum`", rows=[row(1)])
    project.edit(f"{KIT}/fixture.jsonl", '["c"]', '["b"]')
    project.score([row(1)]).ok()


def test_an_example_is_tested_from_the_raw_text(project):
    kit(project, "output: text\nfields: {v: assertions}", {"v": [{"type": "contains", "value": "x"}]}, example="y")
    not_scored(project, "the example of", 'fails contains "x"', rows=[row(1)])


def test_a_control_that_must_pass(project):
    kit(project, "fields: {v: equals}", {"v": 1}, controls=[control('So {"v": 1}', None)])
    not_scored(project, "expected it to pass, but it fails parse", rows=[row(1)])
    project.edit(f"{KIT}/kit.yaml", "fields", "unwrap: [prose]\nfields")
    project.score([row(1)]).ok()


def test_the_example_of_a_tool_kit_lists_its_calls(project):
    tool_kit(project, example="clock(UTC)")
    not_scored(project, "line 1, example", "lists no tool calls", rows=[row(1)])
    tool_kit(project, example=json.dumps(CLOCK))
    project.score([row(1)]).ok()


def test_validate_sees_tool_calls(project):
    def calling(zone):
        function = {"name": "clock", "arguments": json.dumps({"zone": zone})}
        return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}

    tool_kit(project)
    assert "PASS" in validate(project, calling("UTC"), "tool_calls").ok().out
    validate(project, calling("CET"), "tool_calls").refused("task:", "CET")


def test_validate_passes_nothing_that_waits_for_a_grade(project):
    kit(project, "fields: {v: equals, w: graded}", {"v": 1}, controls=[control('{"v": 1}', None)])
    validate(project, {"content": '{"v": 1}'}).refused("ungraded:", 'only a grader can judge "w"')


@pytest.mark.parametrize(
    ("field", "by", "verdict", "words"),
    [
        ("tone", "jduge", 5, 'no grader "jduge"'),
        ("tones", "judge", 5, 'Did you mean "tone"?'),
        ("tone", "judge", "great", '"great" is not a verdict'),
        ("tone", "judge", 1, "1 is not a verdict"),  # the worst on a scale from 1 to 5 must not pass as a full score
        ("tone", "judge", [], "verdict"),
    ],
)
def test_a_grade_that_means_nothing_is_refused(project, field, by, verdict, words):
    kit(project, "fields: {v: equals, tone: {rule: graded, scale: {'3': 0.5, '5': 1}}}", {"v": 1})
    graded = row(1, grades={field: {"by": by, "verdict": verdict}})
    not_scored(project, "line 1", words, rows=[graded], provenance=JUDGED)


def test_a_pattern_of_a_case_neither_hangs_nor_guesses(project):
    def matching(pattern):
        kit(project, "output: text\nfields: {v: assertions}", {"v": [{"type": "regex", "value": pattern}]})

    rows = [row(1, output="a" * 50_000 + "!")]
    matching(r"^(a+)+\1$")
    not_scored(project, "backtracks too much", rows=rows)
    matching("^(a+)+$")
    project.score(rows).ok()
    assert attempts(project)[0]["outcome"] == "task"


@pytest.mark.parametrize(
    ("wrapping", "steps"),
    [
        ("```json\n%s\n```", "fence"),
        ("Here it is: %s", "prose"),
        ("<think>Hm.</think>%s", "reasoning"),
        ('<think>{"animal": "cat"}</think>\n```\n%s\n```', "reasoning, fence"),
    ],
)
def test_the_advice_names_the_steps_and_works_as_written(project, wrapping, steps):
    rows = [row(1, repetition=n, output=wrapping % answer(1) if n < 3 else answer(1)) for n in range(1, 11)]
    said = project.score([*rows, row(1, "b")]).ok().out
    assert f"`format: 2` and `unwrap: [{steps}]`" in said
    assert "a: 2 of 10 attempts\n" in said and "b: 0 of" not in said
    project.write(f"{KIT}/kit.yaml", f"{FORMAT_2}unwrap: [{steps}]")
    assert ADVICE not in project.run("rescore", "pets/v1/run-1").ok().out
    assert {found["outcome"] for found in attempts(project)} == {"accepted"}


def test_a_tenth_gets_no_advice(project):
    rows = [row(1, repetition=n, output="So " * (n == 1) + answer(1)) for n in range(1, 11)]
    assert ADVICE not in project.score(rows).ok().out


def test_an_answer_in_a_tool_call_gets_advice(project):
    said = project.score([row(1, output="", tool_calls=[{"name": "f", "arguments": answer(1)}])]).ok().out
    assert "`unwrap: [tool_call]`" in said


@pytest.mark.parametrize(
    ("output", "is_advised"), [("<think>A: 1, unless", True), ("```\nA: 2\n```\nA: 3", False), ("{}\nA: 1", False)]
)
def test_only_reasoning_is_advised_where_it_makes_an_outcome_worse(project, output, is_advised):
    kit(project, "output: text\nextract: {v: 'A: (\\d)'}\nfields: {v: number}", {"v": 1})
    assert (ADVICE in project.score([row(1, output=output)]).ok().out) == is_advised


def test_replies_whose_first_and_last_match_disagree_are_counted(project):
    kit(project, "output: text\nextract: {v: 'A: (\\d)'}\nfields: {v: number}", {"v": 1})
    outputs = ["A: 1", "A: 1 A: 1", "A: 2 A: 1", "A: 1 A: 2"]
    said = project.score([row(1, repetition=n, output=output) for n, output in enumerate(outputs, 1)]).ok().out
    assert "disagree in 2 of the replies" in said


def test_a_control_that_no_rule_could_fail_is_refused_with_that_reason(project):
    kit(project, "fields: {v: graded}", {}, controls=[control("No JSON.", "parse")])
    not_scored(project, "no rule can fail a reply", rows=[row(1)])
