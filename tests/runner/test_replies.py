"""How each kind of reply is recorded."""

import json

import pytest

from tests.runner.runs import ATTEMPTS, CELLS, PAIR, RECEIPT, cells, right_answer, rows
from tests.support.gateway import completion, cut_short, drop, endless, error, hang, reply
from tests.support.projects import answer

PARTIAL = {"choices": [{"message": {"content": "{}"}, "finish_reason": "error", "error": {"code": 502}}]}


def third_attempt(project, gateway, behaviour, *options):
    gateway.faults[3] = behaviour
    project.run(*PAIR, *options).ok()
    attempts = project.json(RECEIPT)["attempts"]
    assert len(gateway.requests) == len(attempts) == 6
    third = attempts.pop(cells(attempts).index(CELLS[2]))
    assert {row["outcome"] for row in attempts} == {"accepted"}
    return third


@pytest.mark.parametrize(
    ("behaviour", "status", "code"),
    [
        ({"error": {"code": 502, "message": "broken"}}, "error", 502),
        (reply(b" \n \n "), "error", "no_reply"),
        (PARTIAL, "error", 502),
        (error(500), "error", 500),
        (completion("{", "error", error={"code": 429}), "error", 429),
        (error(504), "timeout", 504),
        (error(408), "timeout", 408),
        (reply(b"<html>Bad gateway</html>", 502), "error", 502),
        (reply(b"<html>Welcome</html>"), "error", "no_reply"),
        (reply(b"\xff\xfe\x00"), "error", "no_reply"),
        (reply(b"[" * 100_000), "error", "no_reply"),
        (reply(b"not gzip", headers={"Content-Encoding": "gzip"}), "error", "connection"),
        ({"choices": []}, "error", "no_reply"),
        (drop, "error", "connection"),
        (cut_short, "error", "connection"),
        (endless(b" " * 2**20, 0), "error", "too_large"),
        (error(400, "This prompt is too long."), "error", 400),
        (error(403, "Your input was flagged.", metadata={"reasons": ["violence"]}), "error", 403),
    ],
)
def test_a_failed_request_is_recorded_with_its_code(project, gateway, behaviour, status, code):
    row = third_attempt(project, gateway, behaviour, "--retries", "0", "--keep-going")
    assert (row["outcome"], row["transport_status"], row["error"]["code"]) == ("transport", status, code)
    assert "output" not in row
    assert "account-1234" not in project.read(ATTEMPTS)


@pytest.mark.parametrize("behaviour", [endless(b" ", 0.01), hang])
def test_the_deadline_is_for_the_whole_request(project, gateway, behaviour):
    gateway.faults[3] = behaviour
    project.run(*PAIR, "--deadline", "1.5").ok()
    assert cells(row for row in rows(project) if row["transport_status"] == "timeout") == [CELLS[2]]
    assert len(gateway.requests) == len(rows(project)) == 7


def test_blank_lines_before_a_completion_are_a_success(project, gateway):
    body = b"\n   \n\n" + json.dumps(completion(answer(2))).encode()
    assert third_attempt(project, gateway, reply(body))["outcome"] == "accepted"


def test_reasoning_that_uses_up_the_limit_is_a_completed_empty_output(project, gateway):
    gateway.script = lambda _: completion(None, "length", usage={"prompt_tokens": 50, "completion_tokens": 300})
    result = project.run(*PAIR, "--rate-a", "2,10,0.2,2.5").ok()
    row = project.json(RECEIPT)["attempts"][0]
    assert (row["transport_status"], row["output"], row["finish_reason"]) == ("ok", "", "length")
    assert (row["schema_pass"], row["task_pass"], len(gateway.requests)) == (False, None, 6)
    assert project.readout()["configurations"][0]["cost"]["list"] == "0.0093"  # three of 0.0031
    assert "the token limit cut 3 outputs of a" in result.err


@pytest.mark.parametrize("output", ["x" * (2**20 + 1), "a\u2028b\x85c", "x\ud83d", "```json\n{}\n```"], ids=len)
def test_an_odd_output_is_kept_verbatim_and_fails_only_itself(project, gateway, output):
    row = third_attempt(project, gateway, completion(output))
    assert (row["output"], row["outcome"]) == (output, "parse")


@pytest.mark.parametrize("usage", [{"prompt_tokens": -1}, {"prompt_tokens": "many"}, {"cost": [1]}, "none", None])
def test_unusable_usage_does_not_cost_the_output(project, gateway, usage):
    row = third_attempt(project, gateway, completion(answer(2), usage=usage))
    assert row["outcome"] == "accepted"
    assert "usage" not in row


def test_a_configuration_that_never_answered_is_called_out(project, gateway):
    gateway.script = lambda request: error(502) if request.model == "model-b" else right_answer(request)
    project.run(*PAIR).refused("3 of the requests got no answer", "--keep-going")
    assert "no request of b was completed" in project.run(*PAIR, "--resume", "--keep-going").ok().err
    assert "told to record every failure" in project.json(RECEIPT)["manifest"]["notes"]
