import pytest

from tests.importers.files import promptfoo_file, promptfoo_row
from tests.support.projects import answer


def test_its_verdicts_are_ignored(desk):
    rows = [
        promptfoo_row(1, success=False, failureReason=1, error="Expected something else"),
        promptfoo_row(2, {"output": answer(1)}, success=True),
        promptfoo_row(3, failureReason=2, error="The grader is down"),
    ]
    [figures] = desk.readout(desk.take("promptfoo", promptfoo_file(rows)))
    assert (figures["task_acceptance"], figures["failed_transports"]) == ({"count": 2, "of": 3}, 0)


def test_jsonl_has_the_same_rows_and_knows_less(desk):
    rows = [promptfoo_row(1), promptfoo_row(1, repeatIndex=1)]
    lines, document = desk.take("promptfoo", rows, to="lines"), desk.take("promptfoo", promptfoo_file(rows))
    assert lines.rows == document.rows
    assert lines.column("repetition", "latency_ms") == [(1, 25), (2, 25)]
    assert lines.configuration == {
        "id": "a",
        "model_id": "scripted",
        "route": None,
        "sdk_version": None,
        "parameters": None,
    }
    assert lines.manifest["retry_policy"] is None


def test_errors_keep_only_a_code_and_a_line(desk):
    body = 'API error: 429 Too Many Requests\n{"error": {"message": "slow"}, "user_id": "someone"}'
    rows = [
        promptfoo_row(1, {"error": body, "tokenUsage": {"prompt": 0, "completion": 0}}, failureReason=2),
        promptfoo_row(2, {}, failureReason=2, error="Error: timed out\n    at call (/home/someone/x.js:1:1)"),
    ]
    imported = desk.take("promptfoo", promptfoo_file(rows))
    assert imported.column("transport_status", "error", "usage") == [
        ("error", {"code": 429, "message": "API error: 429 Too Many Requests"}, None),
        ("timeout", {"code": "timeout", "message": "Error: timed out"}, None),
    ]
    assert "someone" not in imported.written


def test_a_reply_that_spent_its_limit_on_reasoning_is_completed(desk):
    row = promptfoo_row(1, {"finishReason": "length"}, failureReason=2, error="No output")
    assert desk.take("promptfoo", [row]).column("transport_status", "output", "finish_reason") == [("ok", "", "length")]


def test_cached_tokens_are_counted_once_and_its_cost_is_no_charge(desk):
    details = {"cacheReadInputTokens": 1500, "cacheCreationInputTokens": 300}
    tokens = {"prompt": 2000, "completion": 100, "cached": 7, "total": 2100, "completionDetails": details}
    row = promptfoo_row(1, {"output": answer(1), "tokenUsage": tokens, "cost": 9}, cost=9)
    [figures] = desk.readout(desk.take("promptfoo", promptfoo_file([row]), "--rate-a", "2,10,0.2,2.5"))
    assert (figures["cost"]["list"], figures["cost"]["reported"]) == ("0.00245", None)


def test_a_replay_from_its_cache_is_disclosed_and_not_measured(desk):
    replay = promptfoo_row(1, {"output": answer(1), "cached": True, "tokenUsage": {"cached": 50, "total": 50}})
    imported = desk.take("promptfoo", promptfoo_file([replay, promptfoo_row(2)]))
    assert imported.column("latency_ms", "usage") == [(None, None), (25, None)]
    assert "replayed from the harness's cache" in imported.configuration["notes"]
    assert imported.configuration["notes"].endswith(": 1.")
    assert "replayed" in imported.result.err


@pytest.mark.parametrize(("output", "text"), [({"a": "é"}, '{"a": "é"}'), ([1], "[1]"), (0, "0"), (False, "false")])
def test_a_parsed_output_is_serialised_and_disclosed(desk, output, text):
    imported = desk.take("promptfoo", [promptfoo_row(1, {"output": output})])
    assert imported.column("output") == [text]
    assert "serialised again: 1" in imported.configuration["notes"]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (promptfoo_file([promptfoo_row(1)], transform="output.trim()"), "not the model's raw text: 1"),
        ([promptfoo_row(1, testCase={"description": "c1", "options": {"transform": "x"}})], "raw text: 1"),
        ([promptfoo_row(1, {"output": "Thinking: hm\n\n{}"})], "showThinking"),
    ],
)
def test_text_that_promptfoo_changed_is_disclosed(desk, file, words):
    assert words in desk.take("promptfoo", file).configuration["notes"]


def test_each_prompt_of_a_provider_is_a_configuration(desk):
    file = promptfoo_file([promptfoo_row(1, promptIdx=1, promptId="2222222222"), promptfoo_row(1)])
    assert "would merge" in desk.refusal("promptfoo", file, "--configuration", "one")
    imported = desk.take("promptfoo", file)
    assert [figures["id"] for figures in desk.readout(imported)] == ["a-prompt-11111111", "a-prompt-22222222"]
    assert "a-prompt-22222222: promptfoo prompt 2222222222" in imported.manifest["prompt_version"]


def test_unlabelled_twins_stay_apart(desk):
    rows = [promptfoo_row(1, provider={"id": "echo"}, promptIdx=index) for index in (0, 1)]
    assert desk.take("promptfoo", rows).column("configuration_id") == ["echo-1", "echo-2"]


def test_where_the_case_id_is(desk):
    test = {"description": "A cat", "metadata": {"case_id": "c1"}, "vars": {"ticket": 17}}
    assert desk.take("promptfoo", [promptfoo_row(1, testCase=test)]).column("case_id") == ["c1"]
    by_variable = desk.take("promptfoo", [promptfoo_row(1, testCase=test)], "--id-from", "ticket", to="other")
    assert by_variable.column("case_id") == ["17"]
    assert "--id-from" in desk.refusal("promptfoo", [promptfoo_row(1, testCase={})])


def test_two_tests_with_one_description_are_not_repetitions(desk):
    assert "duplicate" in desk.refusal("promptfoo", [promptfoo_row(1, testIdx=0), promptfoo_row(1, testIdx=1)])


def test_settings_lose_their_secrets_and_addresses(desk):
    config = {
        "max_tokens": 300,
        "apiKey": "hidden",
        "headers": {"X-Team": "hidden"},
        "apiBaseUrl": "http://hidden:hidden@gateway.example:8000/hidden",
        "response_format": "file:///home/hidden/schema.json",
    }
    imported = desk.take("promptfoo", promptfoo_file([promptfoo_row(1)], config))
    assert imported.configuration["parameters"] == {"max_tokens": 300}
    assert imported.configuration["route"].startswith("openai at address-")
    assert "hidden" not in imported.written
    assert "any retries have no rows" in imported.manifest["retry_policy"]


def test_a_script_is_no_model_and_its_folder_is_dropped(desk):
    imported = desk.take("promptfoo", [promptfoo_row(1, provider={"id": "file:///home/someone/ask.py"})])
    assert (imported.configuration["id"], imported.configuration["model_id"]) == ("ask.py", None)


def test_stripped_outputs_are_refused(desk):
    assert "stripped" in desk.refusal("promptfoo", [promptfoo_row(1, {"output": "[output stripped]"})])


def test_an_output_that_is_missing_for_no_reason_is_not_called_empty(desk):
    assert "neither an output nor an error" in desk.refusal("promptfoo", [promptfoo_row(1, {"finishReason": "stop"})])


@pytest.mark.parametrize(("repeat", "own", "cells"), [(1, 4, 6), (3, 1, 7)])
def test_a_test_with_a_repeat_of_its_own_leaves_no_cell_missing(desk, repeat, own, cells):
    rows = [promptfoo_row(number, repeatIndex=index) for number in (1, 2) for index in range(repeat)]
    test = {"description": "c3", "options": {"repeat": own}}
    rows += [promptfoo_row(3, repeatIndex=index, testCase=test) for index in range(own)]
    options = {"runtimeOptions": {"repeat": repeat}} if repeat > 1 else {}
    [figures] = desk.readout(desk.take("promptfoo", promptfoo_file(rows) | options))
    assert (figures["task_acceptance"], figures["missing_cells"]) == ({"count": cells, "of": cells}, 0)
    assert [counts["missing_cells"] for counts in figures["classes"].values()] == [0, 0]
    [short] = desk.readout(desk.take("promptfoo", promptfoo_file(rows[:-1]) | options, to="short"))
    assert short["missing_cells"] == (1 if own > 1 else repeat)


def test_only_a_test_with_an_assertion_has_a_verdict(desk):
    judged = {"description": "c1", "assert": [{"type": "contains", "value": "cat"}]}
    rows = [promptfoo_row(1, testCase=judged, success=False), promptfoo_row(2, success=True)]
    imported = desk.take("promptfoo", promptfoo_file(rows))
    assert imported.column("source_pass") == [False, None]
    assert desk.readout(imported)[0]["source"] == {"accepted": 0, "differing": 1, "unjudged": 1}
