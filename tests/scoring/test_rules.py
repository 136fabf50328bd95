"""What the golden corpus cannot show: several fields, pointers, review, custom code and the limits of an output."""

import json
import re
from typing import get_args

import pytest

from generator.evidence import limits
from generator.evidence.records.kits import Rule, RuleSettings
from generator.evidence.scoring.rules import RULES
from tests.scoring.helpers import RECEIPT, attempts, counts, not_scored, one_case_kit, outcomes, verdicts
from tests.support.projects import KIT, REPOSITORY, answer, process, row

ORDER = {
    "type": "object",
    "properties": {
        "buyer": {"$ref": "#/$defs/person"},
        "items": {"type": "array", "items": {"properties": {"sku": {}, "count": {}}}},
    },
    "$defs": {"person": {"properties": {"name": {}, "a/b~": {}}}},
}
BOUGHT = {"buyer": {"name": "Ann", "a/b~": 1}, "items": [{"sku": "x", "count": 2}]}
POINTERS = "/buyer/name: equals, /buyer/a~1b~0: equals, /items/0/sku: equals, /items/0/count: number"


def test_the_rules_and_their_options_are_those_that_kit_yaml_can_name():
    assert set(RULES) == set(get_args(Rule))
    options = {option for rule in RULES.values() for option in rule.takes_options}
    assert {"rule", *options} == set(RuleSettings.__struct_encode_fields__)


def test_code_asks_about_a_rules_traits_and_never_about_its_name():
    comparison = re.compile(rf"""rule (==|!=|in|not in) \(?"({"|".join(RULES)})\"""")
    sources = {path.relative_to(REPOSITORY).as_posix(): path for path in (REPOSITORY / "generator").rglob("*.py")}
    found = {name for name, path in sources.items() if comparison.search(path.read_text(encoding="utf-8"))}
    assert found == set()


def test_the_task_is_judged_only_if_the_schema_passed(project):
    found = verdicts(project, answer(1), answer(1, animal="cat", name=None), answer(1, age=3), "No.")
    keys = ("outcome", "parsed", "schema_pass", "task_pass", "failed_fields")
    assert [[verdict[key] for key in keys] for verdict in found] == [
        ["accepted", True, True, True, []],
        ["task", True, True, False, ["animal", "name"]],
        ["schema", True, False, None, []],
        ["parse", False, False, None, []],
    ]


def test_pointers_reach_into_objects_and_lists(project):
    one_case_kit(project, POINTERS, BOUGHT, ORDER)
    changes = [{}, {"buyer": {"name": "Ann", "a/b~": 2}}, {"items": []}, {"buyer": None}]
    found = verdicts(project, *(json.dumps(BOUGHT | change) for change in changes))
    assert [verdict["failed_fields"] for verdict in found] == [
        [],
        ["/buyer/a~1b~0"],
        ["/items/0/sku", "/items/0/count"],
        ["/buyer/name", "/buyer/a~1b~0"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("/buyer/a~1b~0: equals, ", "", 'property "/buyer/a~1b~0" has no rule'),
        (", /items/0/count: number", "", 'property "/items/0/count" has no rule'),
        ("/buyer/name", "/buyer/nane", 'Did you mean "name"?'),
        ("/items/0/sku", "/items/first/sku", 'no property "first"'),
        ("/buyer/name: equals", "/buyer/name: equals, buyer: equals, /buyer: human_review", "the same field as"),
    ],
)
def test_pointers_must_cover_the_schema(project, old, new, words):
    one_case_kit(project, POINTERS.replace(old, new), BOUGHT, ORDER)
    not_scored(project, "kit.yaml", words)


@pytest.mark.parametrize(
    "more",
    [
        {"required": ["w"]},
        {"allOf": [{"properties": {"w": {}}}]},
        {"anyOf": [{}, {"properties": {"w": {}}}]},
        {"if": {}, "then": {"properties": {"w": {}}}},
        {"$ref": "#/$defs/w", "$defs": {"w": {"properties": {"w": {}}}}},
    ],
)
def test_no_way_of_declaring_a_property_escapes_the_rules(project, more):
    one_case_kit(project, "v: equals", {"v": 1}, {"properties": {"v": {}}} | more)
    not_scored(project, 'property "w" has no rule', "w: human_review")


@pytest.mark.parametrize(
    ("fields", "expected", "words"),
    [
        ("v: equals, /w/nane: equals", {"v": 1}, 'no case has an expected answer for "/w/nane"'),
        ("/v/a: equals", {"v": {"a": 1, "b": 2}}, 'no rule in kit.yaml judges "/v/b"'),
        ("/v/0: equals", {"v": [1, 2]}, 'no rule in kit.yaml judges "/v/1"'),
        ("v: equals", {"v": 1, "w": 2}, 'no rule in kit.yaml judges "w"'),
        ("v: one_of", {"v": "cat"}, "needs a list of accepted answers"),
        ("v: one_of", {"v": []}, "needs a list of accepted answers"),
        ("v: set", {"v": "cat"}, "needs a list"),
        ("v: number", {"v": "1,000"}, 'needs a number, found "1,000"'),
        ("v: number", {}, "needs a number, found nothing"),
        ("v: {rule: quote_from, source: text}", {"v": ["My cat"]}, '"My cat" is not verbatim in input.text'),
        ("v: {rule: quote_from, source: body}", {"v": ["My dog"]}, "not verbatim in input.body"),
    ],
)
def test_rules_and_expected_answers_must_meet(project, fields, expected, words):
    not_scored(one_case_kit(project, fields, expected), words)


def test_a_field_that_a_case_leaves_out_must_be_left_out(project):
    schema = {"type": "object", "properties": {"animal": {}, "name": {}}}
    project.write(f"{KIT}/schema.json", schema)
    project.edit(f"{KIT}/fixture.jsonl", ', "name": "Pet 1"', "")
    assert outcomes(project, '{"animal": "dog"}', answer(1, name=None)) == ["accepted", "task"]


def test_only_a_verbatim_unlisted_quote_needs_review(project):
    one_case_kit(project, "v: {rule: quote_from, source: text}", {"v": ["My dog"]}, example='{"v": "My dog"}')
    found = verdicts(project, *(json.dumps({"v": quote}) for quote in ("My dog", "is called", "My cat", " ")))
    assert [(v["outcome"], v["needs_review"]) for v in found] == [
        ("accepted", []),
        ("task", ["v"]),
        ("task", []),
        ("task", []),
    ]
    assert counts(project)["needs_review"] == 1


def test_human_review_is_never_judged_and_is_named(project):
    project.edit(f"{KIT}/kit.yaml", "name: equals", "name: human_review")
    assert outcomes(project, answer(1, name="Anything"), answer(1, name=3)) == ["accepted", "schema"]
    assert "Nobody judged these fields, so a person must read them: name" in project.run("readout", RECEIPT).ok().out


def test_text_output_needs_every_pattern_and_then_the_schema(project):
    settings = "output: text\nextract: {v: 'V=(\\S+)', w: 'W=(\\S+)'}\n"
    schema = {"properties": {"v": {"enum": ["a", "b"]}, "w": {}}}
    one_case_kit(project, "v: equals, w: number", {"v": "a", "w": 2}, schema, settings, example="V=a W=2")
    found = outcomes(project, "W=2.0 V=a \ud83d", "V=b W=2", "V=c W=2", "V=a", "V=a W=\ud83d")
    assert found == ["accepted", "task", "schema", "parse", "parse"]


def test_an_output_past_a_limit_costs_only_its_own_attempt(project):
    one_case_kit(project, "v: equals", {"v": 1})
    nested = ['{"v": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}" for depth in (100, 101, 100_000)]
    padded = ['{"v": 1}'.ljust(limits.OUTPUT_BYTES + extra) for extra in (0, 1)]
    integers = ['{"v": 1' + "0" * zeros + "}" for zeros in (308, 309, 5000)]
    found = outcomes(project, *nested, *padded, *integers)
    assert found == ["task", "parse", "parse", "accepted", "parse", "task", "parse", "parse"]


@pytest.mark.parametrize(
    ("ending", "if_failing"),
    [
        ({}, "accepted"),
        *(
            ({"finish_reason": reason}, "accepted")
            for reason in ("stop", "end_turn", "stop_sequence", "STOP", "completed")
        ),
        ({"finish_reason": "length"}, "unfinished"),
        ({"finish_reason": "never heard of"}, "unfinished"),
        ({"refusal": "No.", "finish_reason": "stop"}, "unfinished"),
        ({"refusal": False}, "accepted"),
    ],
)
@pytest.mark.parametrize("setting", ["score", "fail"])
def test_unfinished_replies(project, ending, if_failing, setting):
    project.edit(f"{KIT}/kit.yaml", "fields", f"unfinished: {setting}\nfields")
    project.score([row(1, **ending)]).ok()
    assert attempts(project)[0]["outcome"] == (if_failing if setting == "fail" else "accepted")
    assert counts(project)["completed"] == 1


def with_custom_rule(project, body):
    project.edit(f"{KIT}/kit.yaml", "name: equals", "name: {rule: custom, function: judge}")
    project.write(f"{KIT}/checks.py", f"def judge(answered, expected, case):\n    {body}\n")
    return project


def test_a_custom_rule_sees_the_answer_and_the_case(project):
    with_custom_rule(project, "return answered in case['input']['text'] and expected == case['expected']['name']")
    assert outcomes(project, answer(1, name="Pet"), answer(1, name="Rex")) == ["accepted", "task"]
    assert not list(project.root.rglob("__pycache__"))


def test_what_a_kits_code_leaves_for_the_exit_is_done(project):
    with_custom_rule(project, "return answered == expected")
    project.edit(f"{KIT}/checks.py", "def judge", "import atexit\natexit.register(print, 'farewell')\ndef judge")
    done = process("check", "--root", project.root, env={"PYTHONUNBUFFERED": ""}).ok()
    assert "Self-tests passed" in done.out
    assert done.out.endswith("farewell\n")


def test_a_custom_rule_cannot_change_the_key(project):
    with_custom_rule(project, "case['expected']['animal'] = 'unknown'; return True")
    assert outcomes(project, answer(1), answer(1, animal="unknown")) == ["accepted", "task"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return answered.startswith('Pet')", 'judge raised AttributeError on case "c1", which is no verdict'),
        ("return answered is not None or __import__('sys').exit(0)", "raised SystemExit"),
        ("return answered and True", 'judge returned "None"'),
        ("return 1", 'judge returned "1"'),
        ("return (", "loading it raised SyntaxError"),
    ],
)
def test_a_custom_rule_that_gives_no_verdict_stops_the_command(project, body, words):
    not_scored(with_custom_rule(project, body), "checks.py", words, rows=[row(1, output=answer(1, name=None))])


def test_a_custom_rule_must_exist(project):
    with_custom_rule(project, "return True").edit(f"{KIT}/checks.py", "judge", "judges")
    not_scored(project, 'checks.py has no function "judge"', 'Did you mean "judges"?')


def test_an_expected_number_keeps_every_digit_without_an_example(project):
    one_case_kit(project, "v: equals", {"v": [0.5]}).edit(f"{KIT}/fixture.jsonl", "0.5", "0.50000000000000000001")
    assert outcomes(project, '{"v": [0.50000000000000000001]}', '{"v": [0.5]}') == ["accepted", "task"]
