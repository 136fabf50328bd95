"""The kit that `add` makes: its rules, its files, and when it is replaced."""

import json
import os

import pytest

from generator.evidence.yamltext import parse_yaml
from tests.authoring.adding import KIT, add, counts, outcomes, receipt, rows
from tests.support.projects import REPOSITORY, process, snapshot

EXACT = "format: 2  # mine\noutput: text\nfields:\n  city: equals\n"
ANY_CASE = "format: 2\noutput: text\nfields:\n  city: {rule: equals, case: fold}\n"
RATED = 'format: 2\noutput: text\nfields:\n  quality: {rule: graded, scale: {"1": 0, "3": 0.5, "5": 1}}\n'


def rules(project, text):
    return ["--rules", project.write("rules.yaml", text)]


def settings(project):
    return parse_yaml(project.read(f"{KIT}/kit.yaml"), "")


def only(project):
    [entry] = project.readout("k/v1/r")["configurations"]
    return entry


@pytest.mark.parametrize(
    ("replies", "verdicts", "kind"),
    [
        (["Oslo", "Answer: Lima", "Rome"], [True, True, False], "recomputed"),
        (['```json\n{"city": "Oslo", "why": "x"}\n```', '{"city": "Lima"}', "Rome"], ["pass", 1, "FAIL"], "mixed"),
        (["oslo", "LIMA.", "Rome"], [1, 1.0, 0], "mixed"),
        (["I would guess at Oslo, in the south", "lima, on the coast", "Rome"], ["yes", "no", "no"], "mixed"),
        (["I would guess at Oslo, in the south", "lima, on the coast", None], ["C", "C", "I"], "mixed"),
        (["Oslo", "Answer: Lima", "Nairobi."], ["pass", "FAIL", "fail"], "recorded"),
        (['So {"answer": "Oslo"}', '{"answer": "Lima"}', '{"answer": "Rome"}'], [False, True, False], "recorded"),
    ],
)
def test_the_sources_figure_is_kept_and_is_recomputed_as_far_as_the_rules_agree(empty, replies, verdicts, kind):
    said = add(empty, rows(*replies, correct=verdicts)).ok().out
    passes = sum(verdict in (True, "pass", "yes", "C") for verdict in verdicts)
    assert (counts(empty), only(empty)["verdicts"]) == ({"m": (passes, 3, 0)}, kind)
    assert ("agree with the source" in said) == (kind != "recorded")
    if kind != "recorded":
        assert only(empty)["source"] == {"accepted": passes, "differing": 0}
        assert {control["fails"] for control in empty.json(f"{KIT}/controls.json")} >= {None, "parse", "task"}


def test_verdicts_that_no_rule_gives_are_recorded_and_the_closest_rule_is_named(empty):
    result = add(empty, rows("Christiania", correct=[True, True, True]), "--graded-by", "atlas").ok()
    assert "accepted 3 of 3 (100%), as graded by atlas" in result.out
    assert 'differs from the source on 1 of 3 attempts, in the cases "case-1"' in result.err
    assert only(empty)["verdicts"] == "recorded"
    assert "No verdict can be recomputed" in empty.read(f"{KIT}/LIMITS.md")
    add(empty, {"n.jsonl": rows(correct=[False, None, True])}, "--graded-by", "atlas", run="second").ok()
    assert outcomes(empty, "second") == ["task", "ungraded", "accepted"]
    empty.publish()


def test_given_rules_decide_and_the_terminal_says_where_the_source_differs(empty):
    out = add(empty, rows("oslo", correct=[True, True, False]), *rules(empty, EXACT)).ok().out
    assert empty.read(f"{KIT}/kit.yaml") == EXACT + "sampling: unstated\n"
    assert outcomes(empty) == ["task", "accepted", "accepted"]
    assert "2 accepted; our verdict differs on 2 answers" in out
    assert 'differs on: "case-1", "case-3"' in out


def test_scores_are_never_taken_for_passes(empty):
    table = rows(score=[1.0, 0.5, 0.75])
    add(empty, table, *rules(empty, EXACT)).refused("scores between 0 and 1")
    add(empty, table, *rules(empty, EXACT), "--verdict", "score").refused("no graded field")
    add(empty, table).refused("grades or the model's confidence", "--verdict")
    add(empty, table, "--verdict", "score").ok()
    assert (settings(empty)["headline"], only(empty)["metrics"]["score-score"]) == ("score-score", 0.75)
    assert settings(empty)["fields"] == {"score": {"rule": "graded", "range": [0, 1]}}
    add(empty, table, "--verdict", "score", "--pass", "score=1").ok()
    assert counts(empty) == {"m": (1, 3, 0)}


def test_ratings_need_a_scale(empty):
    add(empty, rows(score=[1, 3, 5])).refused("line 2, score", "--range score=LOW:HIGH")
    add(empty, rows(score=["poor", "fair", "good"])).refused("line 1, score", "scale")
    add(empty, rows(score=[1, 2, 5]), *rules(empty, RATED)).refused("2")
    add(empty, rows(score=[1, 3, 5]), *rules(empty, RATED)).ok()
    assert outcomes(empty) == ["task", "task", "accepted"]


@pytest.mark.parametrize("wrapping", ["%s", "```json\n%s\n```", "Here it is: %s"])
@pytest.mark.parametrize("keys", [["answer"], ["answer", "question"]])
def test_with_no_verdicts_a_wrapping_never_decides_a_score(empty, wrapping, keys):
    table = [row | {"output": json.dumps({key: row[key] for key in keys}), "text": row["question"]} for row in rows()]
    table[0]["output"] = wrapping % table[0]["output"]
    add(empty, table, "--input", "text", "--reply", "output", "--expected", *keys).ok()
    assert outcomes(empty) == ["accepted"] * 3


def test_under_strict_parsing_wrapped_json_fails_and_the_step_that_would_read_it_is_named(empty):
    table = [row | {"output": f"```json\n{json.dumps({'answer': row['answer']})}\n```"} for row in rows()]
    strict = ("--unwrap", "reasoning")
    add(empty, table, *strict).refused("find no answer in 3 of 3 replies", "--trust-rules")
    assert "again with --unwrap reasoning fence" in add(empty, table, *strict, "--trust-rules").ok().out
    assert (settings(empty)["unwrap"], outcomes(empty)) == (["reasoning"], ["parse"] * 3)
    for run in ("r", "second"):
        add(empty, table, "--unwrap", "reasoning", "fence", run=run).ok()
        assert (settings(empty)["unwrap"], outcomes(empty, run)) == (["reasoning", "fence"], ["accepted"] * 3)
    add(empty, table, "--unwrap", "prose").refused("--unwrap cannot replace")


def test_a_graders_kind_is_never_guessed(empty):
    table = rows("Christiania", correct=[True] * 3)
    add(empty, table, "--graded-by", "HumanEval").ok()
    add(empty, table, "--graded-by", "Maria", "--grader-kind", "person", run="second").ok()
    kinds = [receipt(empty, run)["manifest"]["graders"][0]["kind"] for run in ("r", "second")]
    assert kinds == [None, "person"]
    empty.publish()
    assert "as graded by HumanEval" in empty.page("kits/k/v1/receipts/r/index.html")


def test_a_sheets_keys_take_the_type_that_the_replies_use(empty):
    sheet = 'question,code,output\nA?,12,"{""code"": ""12""}"\nB?,7,"{""code"": ""8""}"\n'
    add(empty, {"m.csv": sheet}, "--expected", "code", *rules(empty, "format: 2\nfields: {code: equals}\n")).ok()
    assert outcomes(empty) == ["accepted", "task"]


def test_controls_are_found_for_a_pattern_of_any_form(empty):
    text = "format: 2\noutput: text\nextract: {city: '<c>(.*)</c>'}\nfields: {city: equals}\n"
    add(empty, rows("<c>Oslo</c>", "<c>Lima</c>", "<c>Nairobi</c>"), *rules(empty, text)).ok()
    assert {control["fails"] for control in empty.json(f"{KIT}/controls.json")} == {None, "parse", "task"}


def test_a_custom_rule_brings_its_checks(empty):
    empty.write("checks.py", "def alike(answered, expected, case):\n    return answered[0] == expected[0]\n")
    text = "format: 2\noutput: text\nfields: {city: {rule: custom, function: alike}}\n"
    add(empty, rows("Oxford", "Cusco"), *rules(empty, text)).ok()
    assert outcomes(empty) == ["accepted", "task", "accepted"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format: 2\nfields: {city: eqauls}\n", ["rules.yaml", "equals"]),
        ("format: 2\noutput: text\nfields: {city: number}\n", ["m.jsonl, line 1", "needs a number"]),
        ("format: 2\noutput: text\nextract: {city: '('}\nfields: {city: equals}\n", ["rules.yaml", "pattern"]),
    ],
)
def test_a_fault_is_found_in_the_authors_own_file(empty, text, words):
    assert KIT not in add(empty, rows(), *rules(empty, text)).refused(*words).text


def test_init_add_and_release_publish_the_run_and_nothing_else(started):
    assert "Deleted the untouched sample" in add(started, {"logs/m.jsonl": rows("Bergen")}).ok().err
    assert "3 cases and their expected answers from a file of results (`m.jsonl`)" in started.read(f"{KIT}/LIMITS.md")
    assert not any(
        str(started.root).encode() in data or b"logs/" in data for data in snapshot(started.root / KIT).values()
    )
    started.publish()
    assert [path.name for path in (started.site / "kits").iterdir() if path.is_dir()] == ["k"]
    assert settings(started)["sampling"] == "unstated"
    assert "Cases written for this test" not in started.page("kits/k/v1/index.html")
    assert receipt(started)["manifest"]["source"] == 'Read from "m.jsonl"'


@pytest.mark.parametrize(
    "use",
    [
        lambda project: project.write("kits/sample/v1/LIMITS.md", "Mine.\n"),
        lambda project: project.write("site/guides/a.md", "# A\n\nSee [it](evidence:sample/v1/demo).\n"),
        lambda project: project.release().ok(),
    ],
)
def test_a_sample_that_is_in_use_stays(started, use):
    use(started)
    add(started, rows()).ok()
    assert (started.root / "kits/sample/v1/kit.yaml").exists()


def test_the_authors_own_words_are_used(empty):
    add(empty, rows(), "--limits", "Three capitals.", "--source", "A quiz night", "--task", "Name the capital.").ok()
    assert empty.read(f"{KIT}/LIMITS.md") == "Three capitals.\n"
    assert "Name the capital." in empty.read(f"{KIT}/README.md")
    assert receipt(empty)["manifest"]["source"] == "A quiz night"


def test_other_files_make_another_run_and_the_same_files_do_not(empty):
    for table, runs in ((rows(), 1), (rows(), 1), (rows("Bergen"), 2)):
        add(empty, table, "--model", "m", run=None).ok()
        assert len(os.listdir(empty.root / KIT / "receipts")) == runs
    add(empty, rows(), "--model", "m").ok()
    add(empty, rows("Bergen"), "--model", "m").refused("never overwrites")


@pytest.mark.parametrize("run", ["r", None])
def test_other_rules_replace_an_untouched_draft(empty, run):
    add(empty, rows("oslo"), run=run).ok()
    add(empty, rows("oslo"), *rules(empty, ANY_CASE), run=run).ok()
    [name] = os.listdir(empty.root / KIT / "receipts")
    assert counts(empty, name.removesuffix(".json")) == {"m": (3, 3, 0)}
    assert sorted(os.listdir(empty.root / "kits/k")) == [".columns.yaml", "v1"]
    add(empty, [{"question": "Q"}], *rules(empty, EXACT), run=run).refused()


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda project: project.write(f"{KIT}/LIMITS.md", "Mine.\n"), "LIMITS.md was edited"),
        (lambda project: project.write(f"{KIT}/notes.txt", "Mine.\n"), "notes.txt was added"),
        (lambda project: add(project, rows(), run="second").ok(), "second.json was added"),
        (lambda project: project.release().ok(), "it is released"),
        (lambda project: project.run("revise", "k", "--reason", "So.").ok(), "another version"),
        (lambda project: (project.root / KIT / ".generated").unlink(), "did not make it"),
    ],
)
def test_other_rules_never_replace_somebodys_work(empty, use, words):
    add(empty, rows(), *rules(empty, EXACT)).ok()
    use(empty)
    add(empty, rows(), *rules(empty, ANY_CASE)).refused(words)


def test_rules_under_another_run_id_add_a_run_only_if_they_are_the_same(empty):
    add(empty, rows(), *rules(empty, EXACT)).ok()
    add(empty, rows(), *rules(empty, ANY_CASE), run="second").refused('holds the run "r"')
    add(empty, rows("oslo"), *rules(empty, EXACT), run="second").ok()
    assert (counts(empty), counts(empty, "second")) == ({"m": (3, 3, 0)}, {"m": (2, 3, 0)})


KILL = """
import os, sys
writes = 0
def kill(event, arguments):
    global writes
    if event in ("open", "os.rename") and "/kits/k/" in str(arguments[0]):
        writes += 1
        if writes == int(os.environ["KILL_AT"]):
            os._exit(9)
sys.addaudithook(kill)
"""


@pytest.mark.parametrize("step", [2, 7])
def test_a_kill_leaves_no_half_made_kit(empty, tmp_path, step):
    (tmp_path / "sitecustomize.py").write_text(KILL)
    file = empty.write("m.jsonl", rows())
    path = os.pathsep.join([str(tmp_path), str(REPOSITORY)])
    assert process("add", "k", file, "--root", empty.root, env={"KILL_AT": str(step), "PYTHONPATH": path}).code == 9
    assert not (empty.root / KIT).exists()
    add(empty, rows()).ok()
    assert sorted(os.listdir(empty.root / "kits/k")) == [".columns.yaml", "v1"]


def test_rules_of_format_1_make_a_kit_that_opens(empty):
    table = rows(*(json.dumps({"city": city}) for city in ("Oslo", "Lima", "Rome")))
    add(empty, table, *rules(empty, "format: 1\nfields: {city: equals}\n")).ok()
    assert outcomes(empty) == ["accepted", "accepted", "task"]
    empty.run("check").ok()


@pytest.mark.parametrize(
    "keys",
    [
        ["icontains: oslo", "contains-any: Lima, LIM", "Nairobi"],
        [["Oslo", "Christiania"], "Lima", "NaN"],
        [" Oslo", "Lima ", 3.0],
        [{"city": "Oslo"}, {"city": None}, {"city": "Nairobi", "size": 5}],
    ],
)
def test_the_file_that_made_a_kit_can_be_added_to_it_again(empty, keys):
    for run in ("r", "again"):
        add(empty, rows(answer=keys), "--trust-rules", run=run).ok()
    assert outcomes(empty, "again") == outcomes(empty)


@pytest.mark.parametrize(
    ("keys", "replies"),
    [
        (["# 18", "# 1,200", "# -3"], ['{"answer": "18"}', '{"answer": 1200}', '{"answer": "3"}']),
        (["$18", "$1,200.50", "$3"], ["18 dollars", "Answer: 1200.5.", "$30"]),
        (
            ["2 * 9 = 18\n#### 18", "3 * 400\n#### 1,200", "1 + 2\n#### 3"],
            ["18", "So the answer is 1200.", "1 + 2 = 4\nA: 4"],
        ),
    ],
)
def test_a_key_that_dresses_a_number_is_that_number(empty, keys, replies):
    for run in ("r", "again"):
        add(empty, rows(*replies, answer=keys), run=run).ok()
        assert outcomes(empty, run) == ["accepted", "accepted", "task"]


def test_under_given_rules_a_key_that_looks_like_an_assertion_is_literal(empty):
    table = [{"question": "What is on the tin?", "answer": "contains: nuts", "output": '{"label": "contains: nuts"}'}]
    add(empty, table, *rules(empty, "format: 2\nfields: {label: equals}\n")).ok()
    assert outcomes(empty) == ["accepted"]
