"""`compare` as a gate must never pass a run that is worse, or that hides whether it is."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.scoring.helpers import SETTINGS, revise
from tests.scoring.test_compare import RUNS, results
from tests.scoring.test_review import graded_kit
from tests.support.projects import case, configuration, manifest, row
from tests.trust.helpers import notice

LOOSE = ("--max-drop", "100", "--max-regressed", "99")


def two_runs(project, before, after, **changes):
    for run_id, rows in (("run-1", before), ("run-2", after)):
        ids = dict.fromkeys(found["configuration_id"] for found in rows)
        project.score(rows, manifest(ids, run_id=run_id) | changes).ok()


def breaches(project, *options, runs=RUNS):
    result = project.run("compare", *runs, *options, "--json")
    gate = result.json()["gate"]
    assert result.code == project.run("compare", *runs, *options, "--markdown").code == (0 if gate["passed"] else 1)
    return [breach["kind"] for breach in gate["breaches"]]


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        (["--max-drop", "25"], []),
        (["--max-drop", "24.99"], ["drop"]),
        (["--max-regressed", "2"], []),
        (["--max-regressed", "1"], ["regressed"]),
        (["--max-drop", "0", "--max-regressed", "0"], ["regressed", "drop"]),
    ],
)
def test_a_bound_may_be_reached_but_not_passed(project, options, kinds):
    project.add_kit(cases=[case(n) for n in (1, 2, 3, 4)])
    two_runs(project, results(c1="+", c2="+", c3="-", c4="+"), results(c1="-", c2="-", c3="+", c4="+"))
    assert breaches(project, *options) == kinds
    assert project.run("compare", *RUNS, "--json").ok().json()["gate"] is None


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        (results(c1="++"), ["open", "open"]),
        (results(c1="++", c2="+"), []),
        (results(c1="++", c2="-"), ["regressed", "drop"]),
        (results(c1="+", c2="++"), ["open"]),
        (results(c1="+", c2="+"), []),
        (results(c1="++", c2="++", c3="--"), []),
    ],
)
def test_a_missing_answer_counts_as_far_as_it_could_breach_a_bound(project, after, kinds):
    two_runs(project, results(c1="++", c2="+-"), after)
    assert breaches(project, "--max-regressed", "0", "--max-drop", "0") == kinds
    assert breaches(project, *LOOSE) == []


def test_a_withdrawn_run_passes_no_gate(project):
    two_runs(project, results(c1="+"), results(c1="+"))
    project.release().ok()
    notice(project, "withdrawal", RUNS[1])
    project.release().ok()
    assert breaches(project, *LOOSE) == ["withdrawn"]


@pytest.mark.parametrize(("second_judge", "kinds"), [("strict", []), ("lenient", ["other_grader"])])
def test_another_grader_could_hide_anything(project, second_judge, kinds):
    graded_kit(project)
    for run_id, judge in (("run-1", "strict"), ("run-2", second_judge)):
        rows = [row(1, grades={"essay": {"by": "judge", "verdict": True}})]
        graders = [{"id": "judge", "kind": "model", "name": judge}]
        project.score(rows, manifest(["a"], run_id=run_id) | {"graders": graders}).ok()
    assert breaches(project, *LOOSE) == kinds


def test_a_configuration_that_has_gone(project):
    two_runs(project, [row(1), row(1, "b")], [row(1)])
    project.run("compare", *RUNS, *LOOSE).refused("The gate FAILED", "b: the later run lacks this model")
    assert breaches(project, *LOOSE, runs=RUNS[::-1]) == []


def test_easy_new_cases_do_not_make_up_for_a_drop(project):
    two_runs(project, results(c1="+-"), results(c1="--", c2="++", c3="++"))
    project.run("compare", *RUNS, "--max-drop", "10").refused("task-acceptance got worse by 50 points")


@pytest.mark.parametrize(
    ("cases", "settings", "kinds"),
    [
        ([case(1, rationale="Reworded."), case(2)], SETTINGS, []),
        ([case(1, expected={"animal": "cat", "name": "Rex"})], SETTINGS, ["other_key"]),
        ([case(1)], SETTINGS.replace("name: equals", "name: {rule: equals, case: fold}"), ["other_key"]),
        ([case(1, input="Easier.")], SETTINGS, ["cases_gone"]),
    ],
)
def test_another_key_could_hide_anything(project, cases, settings, kinds):
    project.score([row(1)]).ok()
    revise(project, cases, settings).score([row(1)]).ok()
    assert breaches(project, *LOOSE, runs=(RUNS[0], "pets/v2/run-1")) == kinds


def test_the_kits_headline_is_held_to_the_bound_too(project):
    settings = "format: 2\nheadline: f1\nfields:\n  tags: set\n"
    project.add_kit(cases=[case(1, expected={"tags": list("abcd")})], schema={"type": "object"}, settings=settings)
    two_runs(project, *([row(1, output=json.dumps({"tags": list(tags)}))] for tags in ("abcx", "axyz")))
    assert breaches(project, "--max-drop", "50", "--max-regressed", "0") == ["regressed"]
    project.run("compare", *RUNS, "--max-drop", "49").refused("f1: 0.2500", "f1 got worse by 50 points")


def test_an_undecided_answer_is_open_and_graded_figures_name_their_grader(project):
    good = {"grades": {"essay": {"by": "j", "verdict": True}}}
    graders = [{"id": "j", "kind": "program", "name": "A | judge"}]
    two_runs(graded_kit(project), [row(1, **good), row(2, **good)], [row(1, **good), row(2)], graders=graders)
    assert (breaches(project, *LOOSE), breaches(project, "--max-drop", "49")) == ([], ["open"])
    for options in ((), ("--markdown",)):
        rates = [line for line in project.run("compare", *RUNS, *options).ok().out.splitlines() if "%" in line]
        assert [("as graded by" in line, "1 answer undecided" in line) for line in rates] == [
            (True, False),
            (True, True),
        ]


def test_users_text_stays_text_in_markdown(project):
    odd = "<img src=x> [a](http://x.example) @team `b` | **c**\n# d"
    project.add_kit(cases=[case(1, id=odd)])
    models = [configuration(odd, model_id=odd)]
    two_runs(project, *([row(1, odd, case_id=odd, **o)] for o in ({}, {"output": ""})), configurations=models)
    text = project.run("compare", *RUNS, "--markdown", "--max-regressed", "0").refused().out
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    inline = [token for block in blocks for token in block.children or ()]
    assert sum(block.type == "td_open" for block in blocks) == 8
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert {(token.type, token.content) for token in inline if "team" in token.content} == {
        ("code_inline", odd.replace("\n", "\\n"))
    }


@pytest.mark.parametrize("options", [("--max-drop", "-1"), ("--max-drop", "nan"), ("--max-regressed", "0.5")])
def test_a_bound_is_a_number(project, options):
    project.run("compare", *RUNS, *options).refused("expected", code=2)
