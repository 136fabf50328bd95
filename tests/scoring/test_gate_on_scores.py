"""The gate on scores, floors, named pairs and a source's own verdicts."""

import contextlib
import json
import shlex

import pytest

from tests.authoring.adding import add
from tests.authoring.test_add_kits import rules
from tests.scoring.test_compare_gate import breaches, two_runs
from tests.support.projects import case, cli, make_project, row, shared

RUNS = ("k/v1/r", "k/v1/later")
NAN = float("nan")


@pytest.fixture
def empty(tmp_path):
    return make_project(tmp_path)


def scored(project, before, after, *options):
    """Each run is a list of rows of scores: faithfulness, and then toxicity."""
    for run, scores in (("r", before), ("later", after)):
        table = [
            {"question": f"Q{n}", "output": "A", "faithfulness": first, "toxicity": second}
            for n, (first, second) in enumerate(scores)
        ]
        named = ["--verdict", "faithfulness", "toxicity", "--better", "toxicity=lower", *options]
        add(project, "\n".join(map(json.dumps, table)), *named, run=run).ok()


def found(project, *options):
    gate = project.run("compare", *RUNS, *options, "--json").json()["gate"]
    return [(breach["kind"], breach["figure"]) for breach in gate["breaches"]]


@pytest.mark.parametrize("bound", [("--max-drop", "5"), ("--max-regressed", "0")])
@pytest.mark.parametrize("names", [("before", "after"), ("high", "low")])
def test_a_collapse_fails(empty, names, bound):
    for name, run in zip(names, ("r", "later"), strict=True):
        empty.run("add", "k", shared(f"data/faults/gate/{name}.csv"), "--run-id", run).ok()
    empty.run("compare", *RUNS, *bound).refused(f"past {bound[0]}", "Regressed: ")


def test_a_score_that_falls_is_a_regression_even_above_its_pass_mark(empty):
    scored(empty, [(0.9, 0.1)] * 2, [(0.9, 0.1), (0.6, 0.1)], "--pass", "faithfulness=0.5")
    assert found(empty, "--max-regressed", "0") == [("regressed", "score-faithfulness")]
    assert (found(empty, "--max-drop", "15"), found(empty, "--max-drop", "14")) == (
        [],
        [("drop", "score-faithfulness")],
    )


def test_every_score_is_held_to_the_drop(empty):
    scored(empty, [(0.9, 0.1)], [(0.9, 0.8)])
    assert found(empty, "--max-drop", "5", "--max-regressed", "0") == [("drop", "score-toxicity")]
    empty.run("compare", *RUNS, "--max-drop", "5").refused("score-toxicity: 0.8000", "got worse by 70 points")


def test_one_nan_fails_only_the_bounds_that_it_could_breach(empty):
    scored(empty, [(0.8, 0.1)] * 19 + [(NAN, 0.1)], [(NAN, 0.1)] + [(0.8, 0.1)] * 19)
    assert found(empty, "--max-drop", "4.3", "--max-regressed", "1", "--min", "score-faithfulness=0.76") == []
    for bound in (("--max-drop", "4.2"), ("--max-regressed", "0"), ("--min", "score-faithfulness=0.77")):
        assert found(empty, *bound) == [("open", "score-faithfulness")]
        empty.run("compare", *RUNS, *bound).refused(f"could take score-faithfulness past {bound[0]}", "1 case: case-1")


def test_a_nan_does_not_make_a_fall_look_larger_than_it_can_be(empty):
    scored(empty, [(0.8, 0.1), (0, 0.1)], [(0.6, 0.1), (NAN, 0.1)])
    assert found(empty, "--max-drop", "10") == []


def test_a_judge_that_failed_throughout_passes_no_gate(empty):
    scored(empty, [(0.8, 0.1)] * 2, [(NAN, 0.1)] * 2)
    assert found(empty, "--max-regressed", "9") == [("not_comparable", "score-faithfulness")]


def test_a_fall_in_another_score_names_its_cases_and_what_was_counted(empty):
    scored(empty, [(0.9, 0.1)] * 3, [(0.9, 0.3), (0.9, 0.1), (0.9, 0.8)])
    assert "counted in score-faithfulness alone" in empty.run("compare", *RUNS, "--max-regressed", "0").ok().out
    empty.run("compare", *RUNS, "--max-drop", "2").refused("got worse by 30 points", "most first: case-3, case-1\n")


def test_a_score_that_the_earlier_run_lacks_is_not_passed_unchecked(empty):
    scored(empty, [(0.9, 0.1)], [(0.9, 0.1)])
    blank = add(empty, [{"question": "Q0", "output": "A", "faithfulness": 0.9, "toxicity": None}], run="blank").ok()
    assert "score-toxicity: unavailable" in blank.out
    empty.run("compare", "k/v1/blank", "k/v1/r", "--max-drop", "2").refused("score-toxicity could not be checked")


@pytest.mark.parametrize("options", [(), ("--pass", "faithfulness=0.5", "--pass", "toxicity=0.5")])
def test_an_answer_that_is_undecided_in_both_runs_is_in_doubt_only_if_it_changed(empty, options):
    def rows(second):
        answers = [("Q0", 1, "A", 0.9), ("Q1", 1, "A", 0.9), ("Q1", 2, second, None), ("Q0", 2, "A", None)]
        return [
            {"question": question, "repetition": n, "output": text, "faithfulness": score, "toxicity": 0.1}
            for question, n, text, score in answers
        ]

    add(empty, rows("B"), "--verdict", "faithfulness", "toxicity", "--better", "toxicity=lower", *options).ok()
    add(empty, rows("B"), run="same").ok()
    add(empty, rows("C"), run="later").ok()
    bounds = ("--max-drop", "0", "--max-regressed", "0")
    empty.run("compare", "k/v1/r", "k/v1/same", *bounds).ok()
    result = empty.run("compare", *RUNS, *bounds).refused("with no verdict could take", "on 1 case: case-2\n")
    with contextlib.chdir(empty.root):
        assert "2 outputs to review" in cli(*shlex.split(result.out.splitlines()[-1])[1:]).ok().out


def test_a_floor_is_the_worst_value_that_is_allowed(empty):
    scored(empty, [(0.1, 0.9)], [(0.7, 0.2)])
    assert found(empty, "--min", "score-faithfulness=70%", "--min", "score-toxicity=0.2") == []
    assert found(empty, "--min", "score-faithfulness=0.71") == [("min", "score-faithfulness")]
    assert found(empty, "--min", "score-toxicity=0.19") == [("min", "score-toxicity")]
    empty.run("compare", *RUNS, "--min", "score-faithfulness=70").refused("runs from 0 to 1", "80%")
    empty.run("compare", *RUNS, "--min", "faithfulness=0.7").refused("no figure", "score-faithfulness")


def test_the_sources_own_verdicts_are_held_to_the_bounds(empty):
    text = "format: 2\noutput: text\nfields: {answer: equals}\n"
    table = [{"question": f"Q{n}", "answer": "A", "output": "A", "correct": True} for n in range(4)]
    add(empty, table, *rules(empty, text)).ok()
    add(empty, [table[0] | {"correct": False}, *table[1:]], run="later").ok()
    assert found(empty, "--max-drop", "25", "--max-regressed", "1") == []
    assert found(empty, "--max-drop", "24") == [("drop", "source-acceptance")]
    assert found(empty, "--max-regressed", "0") == [("regressed", "source-acceptance")]


def test_an_earlier_answer_that_is_undecided_may_have_been_right(empty):
    text = "format: 2\noutput: text\nfields: {correct: graded}\n"
    add(
        empty,
        [{"question": q, "output": "A", "correct": ok} for q, ok in zip("ab", (True, None), strict=True)],
        *rules(empty, text),
    ).ok()
    add(empty, [{"question": q, "output": "A", "correct": q == "a"} for q in "ab"], run="later").ok()
    assert found(empty, "--max-drop", "49") == found(empty, "--max-regressed", "0") == [("open", "task-acceptance")]


def test_a_failed_request_is_at_worst_a_miss_in_macro_f1(project):
    schema = {"type": "object", "properties": {"animal": {"enum": ["cat", "dog"]}}}
    cases = [case(n, expected={"animal": animal}) for n, animal in enumerate(["cat", "cat", "dog"], 1)]
    settings = "format: 2\nheadline: macro-f1-animal\nfields: {animal: equals}\n"
    project.add_kit(cases=cases, schema=schema, settings=settings)
    right = [row(n, output=json.dumps(found["expected"])) for n, found in enumerate(cases, 1)]
    two_runs(project, right, [row(1, transport_status="timeout"), *right[1:]])
    for bound, is_open in (("17", False), ("16", True)):
        said = project.run("compare", "pets/v1/run-1", "pets/v1/run-2", "--max-drop", bound).out
        assert ("could take macro-f1-animal past" in said) == is_open


def test_a_pair_names_two_models_of_one_run_or_of_two(project):
    project.add_kit(cases=[case(1)])
    two_runs(project, [row(1, "t=0"), row(1, "b", output="")], [row(1, "c"), row(1, "d", output="")])
    first, second = "pets/v1/run-1", "pets/v1/run-2"
    assert breaches(project, "--pair", "t=0=b", "--max-regressed", "0", runs=[first]) == ["regressed"]
    assert breaches(project, "--pair", "t=0=c", "--min", "task-acceptance=1", runs=[first, second]) == []
    assert breaches(project, "--pair", "b=d", "--min", "task-acceptance=1", runs=[first, second]) == ["min"]
    project.run("compare", first, second).refused("--pair A=B")
    project.run("compare", first, second, "--pair", "c=b").refused('A is one of "t=0", "b"')
    project.run("compare", first).refused("--pair", code=2)
