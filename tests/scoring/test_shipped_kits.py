"""The kits in this repository say and do what their descriptions promise."""

import json
import re
import subprocess
import sys
from collections import Counter

import pytest

from generator.evidence.scoring.scorer import score_output
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.prompts import profiles_of
from tests.support.projects import REPOSITORY, cli

EXAMPLES = "kits/feedback-evaluation/v1/examples"


@pytest.fixture(scope="module")
def support():
    return load_kit(Project(REPOSITORY), "support-extraction/v1")


@pytest.fixture(scope="module")
def feedback():
    return load_kit(Project(REPOSITORY), "feedback-evaluation/v1")


def prose(kit, name):
    return (REPOSITORY / kit.folder / name).read_text(encoding="utf-8")


def test_support_cases(support):
    classes = Counter(case.class_name for case in support.cases.values())
    assert classes == {"routine": 10, "missing": 8, "conflicting": 6, "formatting": 6}
    assert support.settings.sampling == "authored"
    for case in support.cases.values():
        assert case.input.keys() == {"ticket_id", "message"}
        assert case.rationale
        assert case.example is None  # so the expected answer is the positive control
        assert case.expected["ticket_id"] == case.input["ticket_id"]
        assert " ".join((case.expected["requested_action"] or "").split()) in " ".join(case.input["message"].split())
        left_open = {"unknown", None} & set(case.expected.values())
        assert bool(left_open) == {"routine": False, "missing": True}.get(case.class_name, bool(left_open))


def test_urgency_is_expected_only_where_the_message_says_it(support):
    words = {"urgent": "urgent", "normal": r"normal|(not|n't)\s+urgent", "unknown": ""}
    for case in support.cases.values():
        assert re.search(words[case.expected["urgency"]], case.input["message"], re.IGNORECASE), case.id


def test_support_schema(support):
    schema = support.schema.document
    assert schema["required"] == list(schema["properties"]) == ["ticket_id", "category", "urgency", "requested_action"]
    assert schema["additionalProperties"] is False
    assert schema["properties"]["category"]["enum"] == ["billing", "account", "bug", "feature", "unknown"]
    assert schema["properties"]["urgency"]["enum"] == ["urgent", "normal", "unknown"]


def test_support_controls(support):
    assert len(support.controls) == 12
    assert {control.fails for control in support.controls} == {"parse", "schema", "task"}
    assert {c.field for c in support.controls if c.fails == "task"} == {field.name for field in support.fields}


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"requested_action": " Please  refund the\nduplicate payment. "}, "accepted"),
        ({"requested_action": "please refund the duplicate payment."}, "task"),
        ({"requested_action": "Please refund the duplicate payment!"}, "task"),
        ({"requested_action": "Refund the duplicate payment."}, "task"),
        ({"requested_action": None}, "task"),
        ({"ticket_id": "SUP-48213 "}, "task"),
    ],
)
def test_only_the_white_space_of_a_request_may_differ(support, change, outcome):
    case = support.cases["01"]
    assert score_output(support, case, json.dumps(case.expected | change)).outcome == outcome


def test_case_20_takes_its_urgency_back_and_the_limits_say_so(support):
    case = support.cases["20"]
    assert re.search("This is urgent.*not urgent", case.input["message"])
    assert case.expected["urgency"] == "normal"
    for words in ("Case 20", "`unknown` is a defensible reading", "open for review", "no statistical claim"):
        assert words in prose(support, "LIMITS.md")


def test_the_profiles_differ_only_by_a_long_handbook_that_holds_no_case(support):
    short, long = profiles_of(support)["short"], profiles_of(support)["long-cached"]
    handbook, *rest = long.system
    assert (rest, long.user, long.cache, short.cache) == (short.system, short.user, True, False)
    assert len(short.system[0].splitlines()) == 8
    assert len(handbook.split()) > 1200  # a word is at least a token, and caching starts at 1,024
    for case in support.cases.values():
        for secret in filter(None, [*case.input.values(), case.expected["requested_action"], case.rationale]):
            assert secret not in "".join(long.system)
        assert long.user_message(case.input) == "Ticket ID: {ticket_id}\n\n{message}".format(**case.input)


def test_feedback_labels_and_fields(feedback):
    assert {
        case.id: (case.expected["category"], case.expected["needs_review"]) for case in feedback.cases.values()
    } == {
        "feedback-1042": ("defect", False),
        "feedback-1043": ("integration", True),
        "feedback-1044": ("usability", False),
    }
    schema = feedback.schema.document
    assert len(schema["required"]) == len([field for field in schema["properties"].values() if "type" in field]) == 6
    assert schema["additionalProperties"] is False
    assert feedback.settings.unfinished == "fail"


@pytest.mark.parametrize("name", ["README.md", "README.fr.md", "LIMITS.md", "LIMITS.fr.md"])
def test_feedback_prose_names_what_a_person_must_read(feedback, name):
    assert feedback.unjudged == ["requested_outcome", "affected_workflow"]
    assert all(field in prose(feedback, name) for field in feedback.unjudged)


def validate(example):
    return cli("validate", "feedback-evaluation", f"{EXAMPLES}/feedback-output-{example}.jsonl", "--root", REPOSITORY)


def test_the_valid_example_passes_and_claims_no_more():
    out = validate("valid").ok().out
    assert out.startswith("PASS")
    assert "requested_outcome, affected_workflow" in out
    assert "these cases only" in out


@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("missing-id", 'missing_id: case "feedback-1044"'),
        ("duplicate-id", 'duplicate_id: case "feedback-1042"'),
        ("unsupported-quote", "evidence_quote: expected one of"),
        ("irrelevant-quote", "verbatim but not approved, so it needs human review"),
        ("provider-error", "transport: "),
        ("refusal", "a refusal"),
        ("cut-off", 'the finish reason is "length"'),
    ],
)
def test_each_other_example_fails(example, words):
    assert validate(example).refused(words).out.startswith("FAIL: 1 finding")


def test_the_number_questions_are_those_that_their_script_draws():
    drawn = subprocess.check_output([sys.executable, REPOSITORY / "scripts/number_questions.py"], text=True)
    assert drawn == (REPOSITORY / "kits/number-questions/v1/fixture.jsonl").read_text(encoding="utf-8")
    for case in map(json.loads, drawn.splitlines()):
        question = case["input"]["question"]
        first, second, *others = numbers = [int(number) for number in re.findall("[0-9]+", question)]
        boxes = {colour: int(count) for colour, count in re.findall(r"The (\w+) box holds ([0-9]+)", question)}
        answers = {
            "lookup": boxes.get(question.split()[-3]),
            "largest": max(numbers),
            "addition": first + second,
            "story": first * second - sum(others),
            "multiplication": first * second,
        }
        assert case["expected"] == {"answer": answers[case["class"]]}


def test_no_code_knows_a_kit_by_name():
    names = re.compile("|".join(["gsm8k", *(folder.name for folder in (REPOSITORY / "kits").iterdir())]).encode())
    assert [file for file in (REPOSITORY / "generator").rglob("*.py") if names.search(file.read_bytes())] == []
