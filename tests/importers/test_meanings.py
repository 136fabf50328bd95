"""A log's numbers mean here what they mean to the harness that wrote them."""

import shlex

import pytest

from tests.authoring.adding import KIT, counts, outcomes, receipt
from tests.importers.files import (
    inspect_call,
    inspect_file,
    inspect_output,
    inspect_sample,
    lm_eval_row,
    promptfoo_file,
    promptfoo_row,
)

STAMP = "2027-01-01T10-00-00.123456"
RUN_PAGE = "kits/k/v1/receipts/r/index.html"


def add(project, log, *options, run="r"):
    paths = log if isinstance(log, list) else [project.write(f"in/{run}.json", log)]
    return project.run("add", "k", *paths, *options, "--run-id", run)


def figures(project, run="r"):
    [only] = project.readout(f"k/v1/{run}")["configurations"]
    return only


def scored(number, reply="yes", epoch=1, **scores):
    values = {name: value if isinstance(value, dict) else {"value": value} for name, value in scores.items()}
    return inspect_sample(number, target="yes", epoch=epoch, output=inspect_output(reply), scores=values)


def marks(*values):
    return inspect_file([scored(number, rating=value) for number, value in enumerate(values, 1)])


def test_marks_on_a_scale_that_the_log_does_not_state_need_their_range(empty):
    log = marks(5, 4, 1, 1)
    add(empty, log).refused("from 1 to 5", "--range rating=LOW:HIGH")
    assert "accepted" not in add(empty, log, "--range", "rating=1:5").ok().out
    assert figures(empty)["metrics"]["score-rating"] == 2.75
    add(empty, marks(1, 1, 1, 1), run="worst").ok()
    assert figures(empty, "worst")["metrics"]["score-rating"] == 1


def test_a_pass_mark_makes_marks_right_or_wrong(empty):
    add(empty, marks(5, 4, 1, 1), "--range", "rating=1:5", "--pass", "rating=4").ok()
    assert outcomes(empty) == ["accepted", "accepted", "task", "task"]


def test_an_import_gives_no_verdict_for_a_mark(desk):
    assert desk.take("inspect", marks(5, 1)).column("source_pass") == [None, None]


def test_a_score_between_0_and_1_fails_nothing(empty):
    add(empty, marks(0.9, 0.5, 1)).ok()
    assert "task" not in outcomes(empty)
    assert figures(empty)["metrics"]["score-rating"] == pytest.approx(0.8)


def test_partial_credit_counts_half_and_is_not_right(empty):
    add(empty, marks("C", "P", "I", "C")).ok()
    assert (figures(empty)["metrics"]["score-rating"], counts(empty)) == (0.625, {"scripted": (2, 4, 0)})
    assert "headline: score-rating" in empty.read(f"{KIT}/kit.yaml")


def test_every_scorer_comes_in_and_only_the_leading_one_decides(empty):
    samples = [
        scored(1, match="C", tone=0.5, words=12),
        scored(2, "no", match="I", tone=1, words=3),
        scored(3, match="C"),
    ]
    result = add(empty, inspect_file(samples, scorers=[{"name": "match"}, {"name": "tone"}])).ok()
    assert outcomes(empty) == ["accepted", "task", "accepted"]
    assert figures(empty)["metrics"]["score-tone"] == 0.75
    assert "--range words=LOW:HIGH" in result.err
    assert [grader["name"] for grader in receipt(empty)["manifest"]["graders"]] == ["Inspect's tone"]
    add(empty, [empty.root / "in/r.json"], "--range", "words=0:20").ok()
    assert figures(empty)["metrics"]["score-words"] == 7.5


def test_another_scorer_and_a_recomputed_rule_do_not_affect_each_other(empty):
    samples = [scored(1, "ANSWER: yes", answer="C", tone=0.5), scored(2, "Nothing to extract.", answer="I", tone=1)]
    out = add(empty, inspect_file(samples, scorers=[{"name": "answer", "options": {"pattern": "word"}}])).ok().out
    assert outcomes(empty) == ["accepted", "parse"]
    assert (figures(empty)["verdicts"], figures(empty)["metrics"]["score-tone"]) == ("recomputed", 0.75)
    assert "graded" not in next(line for line in out.splitlines() if "accepted 1 of 2" in line)
    assert "as graded by Inspect's tone" in out


@pytest.mark.parametrize(
    "failed",
    [{"value": 0, "reason": "scoring_failed"}, {"value": "I", "explanation": "Grade not found in model output: Hm"}],
)
def test_a_scorer_of_inspect_that_failed_gives_no_verdict(empty, failed):
    add(empty, inspect_file([scored(1, model_graded_qa="C"), scored(2, model_graded_qa=failed)])).ok()
    assert outcomes(empty) == ["accepted", "ungraded"]


def test_a_sample_whose_solver_left_no_output_is_as_graded(empty):
    def sample(number, passed, *events):
        return scored(number, tests={"value": {"all": passed}}) | {"output": {"choices": []}, "events": events}

    call = inspect_call(output=inspect_output("def f(): pass"))
    add(empty, inspect_file([sample(1, 1, call), sample(2, 0, call), sample(3, 1)])).ok()
    assert outcomes(empty) == ["accepted", "task", "accepted"]
    assert [row["output"] for row in receipt(empty)["attempts"]] == ["def f(): pass", "def f(): pass", ""]


def test_invalidated_samples_are_left_out_and_counted_beside_the_figure(empty):
    invalid = [scored(number, match="C") | {"invalidation": {"reason": "The key leaked."}} for number in (1, 2)]
    out = add(empty, inspect_file([*invalid, scored(3, match="C"), scored(4, "no", match="I")])).ok().out
    assert counts(empty) == {"scripted": (1, 2, 0)}
    empty.publish()
    assert all("2 answers left out as invalid" in text for text in (out, empty.page("kits/k/index.html")))


def test_samples_that_never_ran_are_counted_beside_the_figure(empty):
    dataset = {"samples": 50, "sample_ids": ["c1", "c2", "c3", "c4", "c5"]}
    log = inspect_file([scored(1, match="C"), scored(2, match="C")], dataset=dataset) | {"status": "error"}
    out = add(empty, log).ok().out
    empty.publish()
    assert all("3 planned answers never run" in text for text in (out, empty.page("kits/k/index.html")))
    assert "only 5 of the dataset" in empty.page(RUN_PAGE)


def test_a_sample_that_another_log_of_the_run_has_did_run(desk):
    logs = [inspect_file([inspect_sample(number)], dataset={"sample_ids": ["c1", "c2", "c3"]}) for number in (1, 2)]
    assert desk.take("inspect", *logs).configuration["never_run"] == 1


def with_reducer(reducer, value):
    """Of three epochs, the first case gets one right and the second all."""
    right = {(1, 1), (2, 1), (2, 2), (2, 3)}
    samples = [
        scored(number, "yes" if (number, epoch) in right else "no", epoch, match="IC"[(number, epoch) in right])
        for number in (1, 2)
        for epoch in (1, 2, 3)
    ]
    score = {"name": "match", "scorer": "match", "reducer": reducer, "metrics": {"accuracy": {"value": value}}}
    return inspect_file(samples, config={"epochs": 3, "epochs_reducer": [reducer]}) | {"results": {"scores": [score]}}


@pytest.mark.parametrize(
    ("reducer", "figure", "value"),
    [
        ("max", "pass-any-3", 1),
        ("at_least_1", "pass-any-3", 1),
        ("min", "pass-all-3", 0.5),
        ("pass_k_3", "pass-all-3", 0.5),
    ],
)
def test_the_headline_follows_the_reducer(empty, reducer, figure, value):
    add(empty, with_reducer(reducer, value)).ok()
    assert f"headline: {figure}" in empty.read(f"{KIT}/kit.yaml")
    assert figures(empty)["metrics"][figure] == value


def test_the_figure_of_any_other_reducer_is_quoted(empty):
    assert "Inspect reports accuracy 0.5 for match" in add(empty, with_reducer("mode", 0.5)).ok().err


def test_only_an_agent_that_hit_its_limit_is_cut_off(empty):
    def agent(number, tool, text, **changes):
        output = inspect_output(text)
        output["choices"][0]["stop_reason"] = "tool_calls"
        output["choices"][0]["message"]["tool_calls"] = [{"function": tool, "arguments": {"answer": "yes"}}]
        verdict = "C" if tool == "submit" else "I"
        return scored(number, includes=verdict) | {"output": output, "events": [inspect_call(output=output)]} | changes

    samples = [agent(1, "submit", "yes"), agent(2, "submit", "yes"), agent(3, "look", "Hm", limit={"type": "message"})]
    assert "1 reply cut off" in add(empty, inspect_file(samples)).ok().out
    assert [row["finish_reason"] for row in receipt(empty)["attempts"]] == ["stop", "stop", "message_limit"]


def test_a_case_says_that_it_had_a_picture(empty):
    def sample(number):
        parts = [{"type": "image", "image": f"/srv/photos/{number}.png"}, {"type": "text", "text": "A cat?"}]
        return scored(number, match="C") | {"input": [{"role": "user", "content": parts}]}

    add(empty, inspect_file([sample(1), sample(2)])).ok()
    cases = empty.read(f"{KIT}/fixture.jsonl")
    assert (cases.count("[image "), cases.count("A cat?"), cases.count("photos")) == (2, 2, 0)


JUDGE = {"type": "llm-rubric", "value": "Is polite", "provider": "openai:judge", "metric": "tone"}
SHORT = {"type": "javascript", "value": "output.length < 9", "metric": "brevity"}
OUTAGE = {"pass": False, "score": 0, "reason": "API error: 429 Too Many Requests"}


def judged(number, judge, is_short=True):
    results = [judge | {"assertion": JUDGE}, {"pass": is_short, "assertion": SHORT}]
    grading = {"componentResults": results, "namedScores": {"tone": judge["score"], "brevity": int(is_short)}}
    test = {"description": f"c{number}", "assert": [JUDGE, SHORT]}
    return promptfoo_row(number, testCase=test, success=judge["pass"] and is_short, gradingResult=grading)


@pytest.mark.parametrize("outage", [OUTAGE | {"reason": "Down", "metadata": {"graderError": True}}, OUTAGE])
def test_a_judges_outage_is_not_the_models_failure(empty, outage):
    polite, rude = {"pass": True, "score": 0.8}, {"pass": False, "score": 0.2, "reason": "Rude."}
    add(empty, promptfoo_file([judged(1, polite), judged(2, rude), judged(3, outage), judged(4, outage, False)])).ok()
    assert outcomes(empty) == ["accepted", "task", "ungraded", "task"]
    metrics = figures(empty)["metrics"]
    assert (metrics["score-tone"], metrics["score-brevity"]) == (0.5, 0.75)


def test_a_judge_that_never_answered_leaves_every_answer_ungraded(empty):
    add(empty, promptfoo_file([judged(1, OUTAGE), judged(2, OUTAGE)])).ok()
    assert outcomes(empty) == ["ungraded", "ungraded"]


def test_a_scorer_that_never_gave_a_score_is_not_replaced_by_a_guess(empty):
    add(empty, inspect_file([scored(number, own=float("nan")) for number in (1, 2)])).ok()
    assert outcomes(empty) == ["ungraded", "ungraded"]


def test_logs_that_name_no_model_are_not_taken_for_one_model(empty):
    def samples(name, passed):
        return [empty.write(f"in/{name}.jsonl", [lm_eval_row(1, exact_match=passed)])]

    add(empty, samples("one", 1)).ok()
    add(empty, samples("other", 0), run="second").refused("--model NAME")


def lm_eval(project, rows, model="m", reported=None, **task):
    results = {"results": {"t": reported or {}}, "configs": {"t": task}, "model_name": model}
    project.write(f"in/{model}/results_{STAMP}.json", results)
    return [project.write(f"in/{model}/samples_t_{STAMP}.jsonl", rows)]


def test_a_metric_for_which_lower_is_better_ranks_that_way(empty):
    def samples(model, *values):
        rows = [lm_eval_row(number, metrics=["bias"], bias=value) for number, value in enumerate(values)]
        return lm_eval(empty, rows, model, metric_list=[{"metric": "bias", "higher_is_better": False}])

    assert "accepted" not in add(empty, samples("biased", 1, 1, 1, 0) + samples("fair", 1, 0, 0, 0)).ok().out
    empty.publish()
    page = empty.page("kits/k/index.html")
    assert page.index(">fair<") < page.index(">biased<")


@pytest.mark.parametrize("last_steps", [["take_first"], ["majority_vote", "take_first"]])
def test_each_repeat_is_scored_by_the_tasks_own_filter(empty, last_steps):
    replies = [["So it is 2.", "So it is 2.", "So it is 9."]]
    rows = [lm_eval_row(number, target="2", resps=replies, filter="f", exact_match=1.0) for number in (1, 2)]
    steps = [{"function": "regex", "regex_pattern": r"it is (\d+)"}, *({"function": name} for name in last_steps)]
    task = {"metric_list": [{"metric": "exact_match"}], "filter_list": [{"name": "f", "filter": steps}]}
    result = add(empty, lm_eval(empty, rows, reported={"exact_match,f": 1.0}, **task)).ok()
    assert counts(empty) == {"m": (4, 6, 0)}
    assert "lm-eval reports exact_match,f 1" in result.err
    assert figures(empty)["source"] == (None if len(last_steps) > 1 else {"accepted": 2, "differing": 0, "unjudged": 2})


def test_a_metric_that_was_saved_as_text_keeps_its_verdict(desk):
    rows = [lm_eval_row(number, exact_match=text) for number, text in enumerate(["True", "0.0", "1"])]
    assert desk.take("lm-eval", rows).column("source_pass") == [True, False, True]


def test_an_ingredient_of_a_figure_is_no_score(empty):
    rows = [lm_eval_row(number, metrics=["perplexity", "acc"], perplexity=-0.5, acc=number) for number in (0, 1)]
    declared = [{"metric": "perplexity", "aggregation": "perplexity", "higher_is_better": False}, {"metric": "acc"}]
    result = add(empty, lm_eval(empty, rows, reported={"perplexity,none": 1.649}, metric_list=declared)).ok()
    assert counts(empty) == {"m": (1, 2, 0)}
    assert "lm-eval reports perplexity 1.649" in result.err
    assert "--range" not in result.text


def test_a_suggested_option_runs_as_printed(empty):
    rows = [lm_eval_row(1, filter="it's strict", exact_match=1.0), lm_eval_row(1, filter="loose")]
    log = lm_eval(empty, rows)
    message = add(empty, log).refused("disagree").text
    add(empty, log, *shlex.split(message[message.index("--verdict") :].splitlines()[0])).ok()
    assert counts(empty) == {"m": (1, 1, 0)}
