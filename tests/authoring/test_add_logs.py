"""With no option, a harness's log gives the harness's own count, or a refusal that names what is unclear."""

import json

import pytest

from tests.authoring.adding import KIT, counts, outcomes, receipt
from tests.importers.files import inspect_file, inspect_output, inspect_sample, scripted
from tests.support.projects import shared, snapshot

STAMP = "2026-03-01T10-00-00.000000"
# By log: how its verdicts come about, and each configuration's passes and attempted cells.
SHARED_LOGS = {
    "harnesses/inspect-alpha.json": ("recomputed", [(23, 30)]),
    "harnesses/inspect-beta.json": ("recomputed", [(17, 30)]),
    "harnesses/inspect-retried-alpha.eval": ("recomputed", [(81, 90)]),
    "harnesses/promptfoo.json": ("recomputed", [(23, 30), (17, 30)]),
    "providers/inspect-log.json": ("recomputed", [(2, 2)]),
    "providers/lm-eval-samples.jsonl": ("mixed", [(0, 10)]),
    f"faults/log-likelihoods/samples_quiz_{STAMP}.jsonl": ("recorded", [(1, 1)]),
    f"faults/number-forms/samples_sums_{STAMP}.jsonl": ("mixed", [(4, 4)]),
    f"faults/think-blocks/samples_sums_{STAMP}.jsonl": ("recomputed", [(0, 1)]),
    "faults/rewritten-completion/log.json": ("recorded", [(1, 1)]),  # its letters are those of shuffled choices
    "faults/shuffled-choices/one.json": ("recomputed", [(3, 3)]),
    "faults/shuffled-choices/two.json": ("recomputed", [(3, 3)]),
}
SCRIPTED_LOGS = {
    "inspect-answer": ("recomputed", [(2, 4)]),
    "inspect-call": ("recomputed", [(0, 2)]),
    "inspect-chat": ("recomputed", [(1, 2)]),
    "inspect-choice": ("recomputed", [(3, 6)]),
    "inspect-judged": ("recorded", [(2, 5)]),
    "inspect-numbers": ("recomputed", [(3, 6)]),
    "inspect-react": ("recomputed", [(1, 2)]),
    "inspect-responses": ("recorded", [(0, 3)]),  # Inspect judged the commentary with the answer
    "inspect-shuffled": ("recorded", [(1, 6)]),
    "inspect-text": ("recomputed", [(3, 7)]),
    "inspect-tools": ("recomputed", [(1, 2)]),
    "promptfoo-judged": ("recorded", [(2, 4)]),
    "promptfoo-reasoning": ("recomputed", [(1, 2)] * 3),
    "promptfoo-tools": ("recorded", [(1, 2)] * 3),
}


def add(project, *arguments):
    before = snapshot(project.root)
    result = project.run("add", "k", *arguments, "--run-id", "r")
    assert result.code == 0 or snapshot(project.root) == before
    return result


def assert_own_count(project, log, verdicts, expected):
    add(project, log).ok()
    assert list(counts(project).values()) == [(*count, 0) for count in expected]
    assert {entry["verdicts"] for entry in project.readout("k/v1/r")["configurations"]} == {verdicts}
    if verdicts != "recorded":
        assert any(control["fails"] == "task" for control in project.json(f"{KIT}/controls.json"))
    assert_publishable(project, log)


def assert_publishable(project, log):
    written = b"".join(snapshot(project.root / KIT).values()).decode()
    assert not [text for text in (str(log.parent), "/home/", "org-AbC123xyz789") if text in written]
    project.publish()
    assert (project.site / "kits/k/v1/receipts/r/index.html").exists()


@pytest.mark.parametrize("name", SCRIPTED_LOGS)
def test_a_scripted_log_gives_its_own_count(empty, name):
    assert_own_count(empty, scripted(name), *SCRIPTED_LOGS[name])


@pytest.mark.parametrize("name", SHARED_LOGS)
def test_a_shared_log_gives_its_own_count(empty, name):
    if name.endswith(".eval"):
        pytest.importorskip("inspect_ai.log")
    assert_own_count(empty, shared(f"data/{name}"), *SHARED_LOGS[name])


@pytest.mark.parametrize("name", ["inspect-text", "inspect-numbers", "inspect-answer", "inspect-choice"])
def test_each_simple_scorer_of_inspect_is_recomputed(empty, name):
    samples = json.loads(scripted(name).read_bytes())["samples"]
    for scorer in samples[0]["scores"].keys() - {"f1"}:
        result = empty.run("add", scorer, scripted(name), "--verdict", scorer, "--run-id", "r").ok()
        [entry] = empty.readout(f"{scorer}/v1/r")["configurations"]
        passes = sum(sample["scores"][scorer]["value"] == "C" for sample in samples)
        assert (entry["verdicts"], entry["task_acceptance"]["count"]) == ("recomputed", passes), result.text


def test_an_error_that_the_harness_passed_is_a_failed_transport_and_the_difference_is_named(empty):
    out = add(empty, scripted("promptfoo-plain")).ok().out
    assert list(counts(empty).values()) == [(3, 8, 0)] * 2
    assert "4 accepted; our verdict differs on 1 answer" in out


@pytest.mark.parametrize("name", ["harness-errors/promptfoo", "per-test-repeat/results", "two-prompts/results"])
def test_a_test_with_no_assertion_is_no_pass(empty, name):
    log = shared(f"data/faults/{name}.json")
    assert "review" in add(empty, log).ok().out
    assert set(outcomes(empty)) - {"transport"} == {"ungraded"}
    assert_publishable(empty, log)


def test_a_log_with_keys_and_no_verdicts_gets_inferred_rules(empty):
    log = shared("data/faults/harness-errors/inspect.json")
    assert "inferred from the expected answers" in add(empty, log).ok().out
    assert outcomes(empty)[1:] == ["transport"] * 2
    assert_publishable(empty, log)


@pytest.mark.parametrize(
    ("folder", "output", "expected"),
    [
        ("two-prompts", "text", [(0, 2, 0), (2, 2, 0)]),
        ("per-test-repeat", "text", [(5, 5, 0)]),
        ("number-forms", "text", [(4, 4, 0)]),
        ("think-blocks", "text", [(0, 1, 0)]),
    ],
)
def test_a_log_is_scored_under_a_kit_from_its_cases(empty, folder, output, expected):
    files = shared(f"data/faults/{folder}")
    empty.run("new", "k", "--cases", files / "cases.csv", "--output", output).ok()
    add(empty, next(files.glob("samples_*"), files / "results.json")).ok()
    assert sorted(counts(empty).values()) == expected


def test_logs_that_shuffled_their_choices_differently_are_no_one_run(empty):
    folder = shared("data/faults/shuffled-choices")
    add(empty, folder / "one.json", folder / "two.json").refused("two.json", "other questions", '"q1"')


def test_a_providers_file_needs_a_kit(empty):
    batches = shared("data/providers").glob("*-batch*.json*")
    for file in [*batches, *shared("data/faults/provider-replies").glob("*-*.jsonl")]:
        add(empty, file).refused("not their questions", "new KIT --cases")
    for file in shared("data/providers").glob("*-bod*.json*"):
        add(empty, file).refused("no case ID")


def capitals(ids=(1, 2), asked=("Norway", "Peru"), replies=("Oslo", "Cusco"), verdicts="CI", model="local/a"):
    keys = {"Norway": "Oslo", "Peru": "Lima", "Chile": "Santiago"}
    samples = [
        inspect_sample(
            1, id=case_id, input=f"Capital of {country}?", target=keys[country], output=inspect_output(reply)
        )
        | {"scores": {"match": {"value": verdict}}}
        for case_id, country, reply, verdict in zip(ids, asked, replies, verdicts, strict=True)
    ]
    return inspect_file(samples, model=model)


def test_a_second_log_is_a_second_run_only_if_it_asks_the_same_questions(empty):
    empty.run("add", "k", empty.write("a.json", capitals()), "--run-id", "first").ok()
    add(empty, empty.write("b.json", capitals(asked=("Norway", "Chile")))).refused("1 of 2 rows", '"2"', "Chile")
    add(empty, empty.write("b.json", capitals(replies=("Oslo", "Lima"), verdicts="CC", model="local/b"))).ok()
    assert (counts(empty, "first"), counts(empty)) == ({"a": (1, 2, 0)}, {"b": (2, 2, 0)})


def test_a_log_with_ids_of_its_own_finds_its_cases_by_their_questions(empty):
    cases = "id,question,answer\npe,Capital of Peru?,Lima\nno,Capital of Norway?,Oslo\n"
    empty.run("new", "k", "--cases", empty.write("cases.csv", cases), "--output", "text").ok()
    add(empty, empty.write("a.json", capitals())).ok()
    assert {row["case_id"]: row["outcome"] for row in receipt(empty)["attempts"]} == {"no": "accepted", "pe": "task"}


def test_agreement_on_failures_alone_is_not_passed_off_as_proof(empty):
    log = empty.write("a.json", capitals(replies=("Bergen", "Cusco"), verdicts="II"))
    assert "passes no reply" in add(empty, log).ok().err


def test_a_log_and_a_table_are_not_mixed(empty):
    log, table = empty.write("a.json", capitals()), empty.write("b.csv", "question,output\nQ,A\n")
    add(empty, log, table).refused("b.csv", "a run of its own")
    add(empty, log, "--reply", "output").refused("is for a table")
