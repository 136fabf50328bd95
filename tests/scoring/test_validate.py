import pytest

from tests.scoring.helpers import not_scored
from tests.support.projects import KIT, answer, snapshot


def reply(number, content=None, finish_reason="stop", **message):
    choice = {"message": {"content": answer(number) if content is None else content} | message}
    choice |= {"finish_reason": finish_reason} if finish_reason else {}
    return {"custom_id": f"c{number}", "response": {"choices": [choice]}}


FIRST_TWO = [reply(2), reply(1)]
ENDINGS = [
    ("missing_id", []),
    ("duplicate_id", [reply(3), reply(3)]),
    ("unknown_id", [reply(3), reply(4)]),
    ("unknown_id", [reply(3), {"response": reply(3)["response"]}]),
    ("transport", [reply(3) | {"error": {"code": 500}}]),
    ("transport", [{"custom_id": "c3", "response": {"status_code": 500, "body": reply(3)["response"]}}]),
    ("unfinished", [reply(3, refusal="No.")]),
    ("unfinished", [reply(3, finish_reason="length")]),
    ("unfinished", [reply(3, finish_reason=None)]),
    ("parse", [reply(3, "")]),
    ("schema", [reply(3, answer(3, age=1))]),
    ("task", [reply(3, answer(1))]),
]


def validate(project, *files):
    return project.run("validate", "pets", *(project.write(f"out{n}.jsonl", rows) for n, rows in enumerate(files)))


def test_rows_join_by_id_in_either_wrapper_across_files(project):
    wrapped = {"custom_id": "c3", "response": {"body": reply(3)["response"]}}
    kit = snapshot(project.root / "kits")
    assert validate(project, [wrapped], FIRST_TWO).ok().out.startswith("PASS: 3 cases")
    assert snapshot(project.root / "kits") == kit
    validate(project, [wrapped], [*FIRST_TWO, wrapped]).refused("duplicate_id", "out0.jsonl, line 1")


@pytest.mark.parametrize(("finding", "rows"), ENDINGS)
def test_each_finding_fails(project, finding, rows):
    result = validate(project, FIRST_TWO + rows).refused("FAIL: 1 finding", f"  {finding}: ")
    assert "PASS" not in result.text


@pytest.mark.parametrize("content", ["", "Not JSON.\n", "[1]\n", '{"custom_id": "c1"}\n'])
def test_an_unreadable_file_fails(project, content):
    assert validate(project, content).refused().out.startswith("FAIL")


@pytest.mark.parametrize(
    ("output", "words"),
    [
        (f"```json\n{answer(3)}\n```", "(fence)"),
        (f"Sure: {answer(3)}", "(prose)"),
        (f"{answer(3)} Done.", "(trailing)"),
        (answer(3)[:-4], "(cut off)"),
        (f"\ufeff{answer(3)}", "(bom)"),
        (" ", "(empty)"),
        ('{"a": 1, "a": 1}', "(duplicate key)"),
        ("[1e999]", "(number)"),
        ("[" * 500, "(too deep)"),
        ('["\\ud83d"]', "(broken character)"),
        ("{a}", "(invalid)"),
        ('{"animal": "cow"}', "animal breaks `enum`; name breaks `required`"),
        (answer(3, name=None), 'name: expected "Pet 3", found null'),
    ],
)
def test_a_failure_says_why(project, output, words):
    validate(project, [*FIRST_TWO, reply(3, output)]).refused(words, "line 3")


def control_on(project, rows, fails, **more):
    project.write(f"{KIT}/examples/out.jsonl", rows)
    control = {"id": "file", "file": "out.jsonl", "fails": fails, "why": "A saved file."} | more
    project.write(f"{KIT}/controls.json", [control, *project.json(f"{KIT}/controls.json")])
    return project


@pytest.mark.parametrize(("finding", "rows"), [*ENDINGS, (None, [reply(3)])])
def test_each_finding_can_be_a_control(project, finding, rows):
    control_on(project, FIRST_TWO + rows, finding).score().ok()


@pytest.mark.parametrize(
    ("rows", "fails", "more", "words"),
    [
        ([reply(3)], "missing_id", {}, "expected it to fail missing_id, but it passes"),
        ([], None, {}, "expected it to pass, but it fails missing_id"),
        ([reply(1)], "missing_id", {}, "fails duplicate_id"),
        ([reply(3, answer(1))], "task", {"field": "animal"}, 'found "name"'),
        ([], "missing_id", {"file": "other.jsonl"}, "there is no file examples/other.jsonl"),
    ],
)
def test_a_file_control_must_give_exactly_its_finding(project, rows, fails, more, words):
    not_scored(control_on(project, FIRST_TWO + rows, fails, **more), 'control "file"', words)


def test_some_control_must_be_meant_to_fail(project):
    project.write(f"{KIT}/controls.json", [])
    not_scored(control_on(project, [*FIRST_TWO, reply(3)], None), "no control is meant to fail")
