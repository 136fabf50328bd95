"""Later runs: what `add` remembers of a kit, and how it names and dates each model's results."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.authoring.adding import KIT, add, counts, outcomes, receipt, rows
from tests.authoring.test_add_tables import as_csv
from tests.importers.files import promptfoo_file, promptfoo_row
from tests.support.projects import Project, cli

OWN_NAMES = ["--input", "ask", "--expected", "want", "--reply", "got", "--model-from", "who"]


def own_columns(model, *replies):
    """Columns that `add` does not know, beside one that it would take for the reply."""
    return [
        {"ask": found["question"], "want": found["answer"], "got": found["output"], "who": model, "output": "Rome"}
        for found in rows(*replies)
    ]


def test_files_of_one_name_are_never_merged_into_one_model(empty):
    add(empty, {"gpt/run.jsonl": rows()}).ok()
    later = {"llama/run.jsonl": rows("Rome")}
    add(empty, later, run="later").refused('"run"', "k/v1/r", "--model")
    add(empty, later, "--model", "llama", run="later").ok()
    assert counts(empty, "later") == {"llama": (2, 3, 0)}
    assert receipt(empty, "later")["manifest"]["configurations"][0]["model_id"] == "llama"


def test_paths_that_end_alike_are_never_merged_into_one_model(empty):
    add(empty, {"a.jsonl": rows(model=["/runs/lora/tuned"] * 3)}).ok()
    add(empty, {"b.jsonl": rows(model=["/runs/full/tuned"] * 3)}, run="later").refused('"tuned"', "--model")
    add(empty, {"b.jsonl": rows(model=["tuned"] * 3)}, run="later").ok()


def test_in_another_kit_a_files_name_is_the_same_model_unless_it_says_nothing(empty):
    add(empty, {"small.jsonl": rows(), "results.jsonl": rows()}).ok()
    empty.run("add", "other", empty.root / "results.jsonl").refused('"results"', "--model")
    assert "small: accepted 3 of 3" in empty.run("add", "other", empty.root / "small.jsonl").ok().out


def test_each_model_in_the_files_gets_its_own_name(empty):
    files = {"a.jsonl": rows("Rome"), "b.jsonl": rows()}
    add(empty, files, "--model", "x").refused('"a.jsonl", "b.jsonl"', "once for each")
    add(empty, files, "--model", "x", "--model", "X").refused("both be named")
    add(empty, files, "--model", "x", "--model", "y").ok()
    assert counts(empty) == {"x": (2, 3, 0), "y": (3, 3, 0)}


def test_a_run_can_be_dated(empty):
    for wrong in ("01/02/2027", "2027-02-30", "2027-01-31T09:00"):
        add(empty, rows(), "--date", wrong).refused("2027-01-31", code=2)
    add(empty, rows(), "--date", "2026-12-31").ok()
    assert receipt(empty)["manifest"]["started_at"] == "2026-12-31T00:00:00+00:00"


@pytest.mark.parametrize("command", ["add", "new"])
def test_pages_open_with_the_title_and_not_with_a_files_name(empty, command):
    file = empty.write("export_7.jsonl", rows())
    rest = [file, "--model", "tiny"] if command == "add" else ["--cases", file, "--ignore", "output"]
    empty.run(command, "k", *rest, "--title", "Capitals *of* <Peru>").ok()
    empty.write(f"{KIT}/LIMITS.md", "Three capitals.\n")
    empty.publish()
    for page in ("index.html", "kits/k/v1/index.html"):
        assert "Capitals *of* &lt;Peru&gt;" in empty.page(page)
        assert "export_7" not in empty.page(page)


def test_next_weeks_file_needs_no_options_in_a_fresh_clone(started, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    add(started, own_columns("small"), *OWN_NAMES).ok()
    started.publish()
    who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init"], ["add", "."], [*who, "commit", "-m", "First"], ["clone", ".", tmp_path / "clone"]):
        subprocess.run(["git", *words], cwd=started.root, check=True, capture_output=True)
    clone = Project(tmp_path / "clone")
    add(clone, {"week2.csv": as_csv(own_columns("small", "Bergen"))}, run="later").ok()
    assert counts(clone, "later") == {"small": (2, 3, 0)}
    clone.run("revise", "k", "--reason", "So.").ok()
    assert "large: accepted 3 of 3" in add(clone, {"week3.jsonl": own_columns("large")}).ok().out


def test_the_same_file_is_one_run_with_or_without_its_options(empty):
    for options in (OWN_NAMES, []):
        add(empty, own_columns("small"), *options, run=None).ok()
    assert len(os.listdir(empty.root / KIT / "receipts")) == 1


def test_a_table_with_other_columns_is_read_afresh(empty):
    add(empty, own_columns("small"), *OWN_NAMES).ok()
    add(empty, {"large.jsonl": rows("Rome")}, run="later").ok()
    assert counts(empty, "later") == {"large": (2, 3, 0)}


def test_remembered_verdicts_are_not_given_to_other_replies(empty):
    table = [{"question": "Q", "a": "Yes", "b": "No", "first": True, "second": False}]
    add(empty, table, "--input", "question", "--reply", "a", "--verdict", "first").ok()
    add(empty, table, "--reply", "b", "--model", "b", run="later").ok()
    assert outcomes(empty, "later") == ["ungraded"]


def test_a_blank_cell_is_never_a_wrong_answer(empty):
    sheet = "question,answer,a,b\n1+1?,2,,2\n2+2?,4,4,\n3+3?,6,0,\n"
    add(empty, {"m.csv": sheet}, "--models", "a", "b").ok()
    assert counts(empty) == {"a": (1, 2, 1), "b": (1, 1, 2)}
    add(empty, {"long.csv": "question,answer,output\n1+1?,2,2\n2+2?,4,\n"}, run="long").ok()
    assert outcomes(empty, "long") == ["accepted", "transport"]


def test_a_sheet_with_no_header_is_refused(empty):
    sheet = {"m.csv": "Which is a metal?,B,C\nWhich is a gas?,A,A\nWhich is a tree?,D,D\n"}
    for options in ([], ["--input", "Which is a metal?", "--expected", "B", "--reply", "C"]):
        add(empty, sheet, *options).refused("looks like data", "first row of names")


@pytest.mark.parametrize("kit_format", [1, 2, 3])
def test_given_rules_do_not_claim_that_the_authors_chose_the_cases(empty, kit_format):
    file = empty.write("rules.yaml", f"{{format: {kit_format}, fields: {{city: equals}}}}")
    add(empty, rows(*(f'{{"city": "{city}"}}' for city in ("Oslo", "Lima", "Rome"))), "--rules", file).ok()
    empty.publish()
    assert "Not stated how the cases were chosen" in empty.page("kits/k/v1/index.html")


def test_a_name_is_one_model_however_its_accents_are_encoded(empty):
    add(empty, rows(model=["caf\u00e9", "cafe\u0301", "caf\u00e9"])).ok()
    assert counts(empty) == {"caf\u00e9": (3, 3, 0)}


def test_a_row_whose_question_is_null_makes_no_case(empty):
    add(empty, rows(question=["A?", None, "C?"])).refused("line 2", "no input")


def test_the_next_steps_run_as_printed(empty):
    graded = empty.write("rules.yaml", "format: 3\noutput: text\nfields: {tone: graded}\n")
    said = add(empty, rows(), "--rules", graded).ok().out
    said += empty.run("revise", "k", "--reason", "It's a key.").ok().out
    commands = [shlex.split(line) for line in re.findall("evidence-generator (.*)", said)]
    assert [words[0] for words in commands] == ["review", "serve", "release", "check", "rescore", "release"]
    with contextlib.chdir(empty.root.parent):
        for words in [commands[0], *commands[3:], commands[2]]:
            cli(*words, *(["--yes"] if words[0] == "release" else [])).ok()


def test_a_failed_request_that_the_source_passed_is_not_said_to_agree(empty):
    tests = [{"vars": {"q": f"Say {word}"}, "assert": [{"type": "equals", "value": word}]} for word in ("a", "b", "c")]
    replies = [{"output": "a"}, {"output": "x"}, {"output": "API error: 400 Bad Request", "isRefusal": True}]
    results = [
        promptfoo_row(number, reply, testCase=test, vars=test["vars"], success=number != 1)
        for number, (test, reply) in enumerate(zip(tests, replies, strict=True))
    ]
    said = empty.run("add", "k", empty.write("a.json", promptfoo_file(results))).ok().out
    assert "They differ on 1 of its failed requests" in said and "our verdict differs on 1 answer" in said
