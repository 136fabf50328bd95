"""DeepEval's test runs come in as one kit, with DeepEval's own means and pass counts. So do agents' transcripts."""

import json

import pytest

from tests.authoring.adding import add, outcomes, receipt
from tests.importers import files
from tests.importers.files import deepeval_file
from tests.importers.files import deepeval_metric as metric
from tests.support.projects import make_project


@pytest.fixture
def empty(tmp_path):
    return make_project(tmp_path)


def added(project, *metrics_of_tests, run="r"):
    tests = [files.deepeval_test(number, *own) for number, own in enumerate(metrics_of_tests, 1)]
    return add(project, {"run.json": json.dumps(deepeval_file(*tests))}, "--model", "bot", run=run)


def means(project):
    [readout] = project.readout("k/v1/r")["configurations"]
    return {name[6:]: value for name, value in readout["metrics"].items() if name.startswith("score-")}


def test_every_metric_comes_with_its_threshold_reason_and_judge(empty):
    scores = [(0.78, 0.96), (0.6, 0.9), (None, 0.9), (None, 0.3)]
    added(empty, *([metric("Faithfulness", a, 0.7), metric("Tone [GEval]", b)] for a, b in scores)).ok()
    assert outcomes(empty) == ["accepted", "task", "ungraded", "task"]
    assert means(empty) == pytest.approx({"faithfulness": 0.69, "tone_geval": 0.765})
    assert "faithfulness: {rule: graded, range: [0, 1], pass: 0.7}" in empty.read("kits/k/v1/kit.yaml")
    first, [grader] = receipt(empty)["attempts"][0], receipt(empty)["manifest"]["graders"]
    assert first["grades"]["faithfulness"] == {"by": grader["id"], "verdict": 0.78, "reason": "Faithfulness is 0.78."}
    assert (first["context"], grader["name"]) == (["Passage 1", "Another"], "judge-1 in DeepEval")


@pytest.mark.parametrize("lower", [True, False])
def test_the_direction_is_the_one_in_which_the_tests_passed(empty, lower):
    said = added(empty, *([metric("Toxicity", score, lower=lower), metric("Tone", 1)] for score in (0.1, 0.8))).ok().out
    assert outcomes(empty) == (["accepted", "task"] if lower else ["task", "accepted"])
    assert f"{'lower' if lower else 'higher'} is better" in said
    added(empty, [metric("Toxicity", 0.1, lower=not lower)], run="later").refused("cannot be compared")
    added(empty, [metric("Toxicity", 0.1, lower=lower)], run="later").ok()


def test_a_metric_that_always_failed_keeps_every_answer_open(empty):
    added(empty, *[[metric("Bias", 1), metric("Faithfulness", None)]] * 2).ok()
    assert outcomes(empty) == ["ungraded"] * 2


def test_a_flaky_metric_fails_nothing(empty):
    added(empty, [metric("Tone", 0.1, flaky=True), metric("Bias", 1)]).ok()
    assert (outcomes(empty), means(empty)["tone"]) == (["accepted"], 0.1)


@pytest.mark.parametrize("second", [metric("Tone", 0.6, 0.9), metric("Bias", 0.2)])
def test_deepevals_verdict_decides_where_the_tests_differ(empty, second):
    added(empty, [metric("Tone", 0.6)], [second]).ok()
    assert (outcomes(empty), means(empty)["tone"]) == (["accepted", "task"], 0.6)
    assert receipt(empty)["attempts"][0]["grades"]["tone"]["reason"] == "Passed at the threshold 0.5. Tone is 0.6."


def test_a_conversation_becomes_a_transcript(empty):
    answer = {"role": "assistant", "content": "Wet.", "toolsCalled": [{"name": "weather", "output": {"mm": 3}}]}
    test = {"turns": [{"role": "user", "content": "Rain?"}, answer], "success": True, "metricsData": [metric("A", 1)]}
    add(empty, {"run.json": json.dumps({"testCases": [], "conversationalTestCases": [test]})}).ok()
    [attempt] = receipt(empty)["attempts"]
    assert [turn.get("content") for turn in attempt["transcript"]] == ["Rain?", None, '{"mm": 3}', "Wet."]
    assert attempt["output"] == "Wet."


def test_an_inspect_agent_keeps_its_steps_and_not_its_prompts(empty):
    call = {"id": "1", "function": "bash", "arguments": {"cmd": "ls"}}
    prompts = [{"role": "system", "content": "Be an agent."}, {"role": "user", "content": files.question(1)}]
    steps = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "function": "bash", "content": "a.txt"}]
    samples = [files.inspect_sample(1, messages=prompts + steps + prompts[:1]), files.inspect_sample(2)]
    add(empty, {"log.json": json.dumps(files.inspect_file(samples))}).ok()
    assert [attempt.get("transcript") for attempt in receipt(empty)["attempts"]] == [
        [
            {"role": "assistant", "tool_calls": [{"name": "bash", "arguments": '{"cmd": "ls"}'}]},
            {"role": "tool", "content": "a.txt", "name": "bash"},
        ],
        None,
    ]
