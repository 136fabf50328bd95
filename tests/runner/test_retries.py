"""The model is always right, so no scatter of failures may give it a lower score."""

import random
import shlex
import threading
from collections import Counter

import pytest

from tests.runner.runs import MANIFEST, PAIR, RECEIPT, UNNAMED, assert_full_score, right_answer, rows, widen
from tests.support.gateway import completion, drop, error, reply
from tests.support.html import read_page
from tests.support.projects import KIT, cli

NO_TOKENS = completion("", usage={"prompt_tokens": 50, "completion_tokens": 0})
FAILURES = [
    error(500),
    reply(b"<html>Bad gateway</html>", 502),
    error(504),
    drop,
    NO_TOKENS,
    completion(None, usage=None),
    {"error": {"code": 502, "message": "Upstream error"}},
    error(429),
    error(503),
    error(500, "Context size has been exceeded."),
]
at_each_concurrency = pytest.mark.parametrize("concurrency", ["1", "32"])


def suggested(result):
    (line,) = (line for line in result.err.splitlines() if line.startswith("  evidence-generator "))
    return shlex.split(line)[1:]


def failing_first(gateway, times, failure):
    tries = Counter()

    def script(request):
        tries[request.model, request.user] += 1
        return failure if tries[request.model, request.user] <= times else right_answer(request)

    gateway.script = script


@at_each_concurrency
@pytest.mark.parametrize("failure", range(7))
def test_a_failed_request_is_retried_twice_as_further_attempts(project, gateway, concurrency, failure):
    widen(project, 8)
    failing_first(gateway, 2, FAILURES[failure])
    project.run(*PAIR, "--concurrency", concurrency).ok()
    receipt = project.json(RECEIPT)
    assert receipt["totals"]["task_acceptance"] == {"count": 16, "of": 16}
    numbered = Counter((row["attempt"], row["outcome"]) for row in receipt["attempts"])
    assert numbered == {(1, "transport"): 16, (2, "transport"): 16, (3, "accepted"): 16}
    assert "retried up to 2 times" in receipt["manifest"]["retry_policy"]


@at_each_concurrency
@pytest.mark.parametrize("seed", range(8))
def test_any_scatter_of_failures_ends_at_a_full_score(project, gateway, concurrency, seed):
    chance, lock, answered = random.Random(seed), threading.Lock(), Counter()
    rate, retries = chance.choice([0.1, 0.4, 0.7]), chance.choice([(), ("--retries", "0"), ("--retries", "1")])

    def script(request):
        with lock:
            if chance.random() < rate:
                return chance.choice(FAILURES)
            answered[request.model, request.user] += 1
        return right_answer(request)

    widen(project, 20)
    gateway.script = script
    result = project.run(*PAIR, "--concurrency", concurrency, *retries)
    for _ in range(40):
        if result.code == 0:
            break
        assert (result.code, (project.root / RECEIPT).exists(), "accepted" in result.text) == (1, False, False)
        result = cli(*suggested(result)) if rows(project) else project.run(*PAIR, "--resume")
    receipt = project.json(RECEIPT)
    assert receipt["totals"]["task_acceptance"] == {"count": 40, "of": 40}
    assert set(answered.values()) == {1}  # no answer was paid for twice
    assert len(receipt["attempts"]) + receipt["manifest"]["requests_resent"] == len(gateway.requests)


def test_what_still_fails_leaves_the_run_unfinished_and_the_printed_command_finishes_it(project, gateway):
    gateway.faults |= dict.fromkeys((3, 4, 5), error(502))
    stopped = project.run(*UNNAMED, "--note", "Bob's $HOME run").refused("1 of the requests got no answer", "5 of 6")
    assert not list((project.root / KIT).glob("receipts/*"))
    assert "accepted 3 of 3" in cli(*suggested(stopped)).ok().out
    (receipt,) = (project.root / KIT).glob("receipts/*")
    assert project.json(receipt)["totals"]["task_acceptance"] == {"count": 6, "of": 6}
    assert max(row["attempt"] for row in project.json(receipt)["attempts"]) == 4
    assert len(gateway.requests) == 9


def test_a_wrong_answer_is_never_retried(project, gateway):
    gateway.faults |= {1: completion("not JSON"), 2: completion("")}
    project.run(*PAIR).ok()
    assert (project.json(RECEIPT)["totals"]["task_acceptance"]["count"], len(gateway.requests)) == (4, 6)


@at_each_concurrency
def test_empty_replies_in_a_row_stop_the_run(project, gateway, concurrency):
    widen(project, 100)
    gateway.script = lambda request: NO_TOKENS if request.number > 4 else right_answer(request)
    project.run(*PAIR, "--concurrency", concurrency).refused("one after another", "empty", "4 of 200")
    assert len(gateway.requests) < 4 + 3 * (10 + int(concurrency))
    gateway.script = right_answer
    project.run(*PAIR, "--concurrency", concurrency, "--resume").ok()
    assert_full_score(project, 200)


def test_requests_that_always_fail_hold_up_no_others_on_resume(project, gateway):
    gateway.script = lambda request: error(500) if "Pet 1" in request.user else right_answer(request)
    project.run(*PAIR, "--repetitions", "5").refused("0 of 30")
    project.run(*PAIR, "--repetitions", "5", "--resume").refused("20 of 30")


def test_a_change_of_retries_is_disclosed_once(project, gateway):
    gateway.faults |= {2: error(500), 7: error(402)}
    project.run(*PAIR, "--retries", "0").refused()
    project.run(*PAIR, "--resume").refused()
    project.run(*PAIR, "--resume").ok()
    policy = project.json(MANIFEST)["retry_policy"]
    assert (policy.count("is not retried"), policy.count("retried up to 2 times")) == (1, 1)


def test_failures_that_were_kept_are_sent_again_only_once_the_receipt_is_gone(project, gateway):
    gateway.faults[2] = error(500)
    assert "b has no answer to 1 request" in project.run(*PAIR, "--retries", "0", "--keep-going").ok().err
    project.run(*PAIR, "--resume").ok()
    assert len(gateway.requests) == 6
    (project.root / RECEIPT).unlink()
    project.run(*PAIR, "--resume").ok()
    assert_full_score(project, 6)


def test_the_first_attempt_is_the_first_that_a_model_answered(project, gateway):
    failing_first(gateway, 1, error(502))
    said = project.run(*PAIR).ok().out
    assert "a: accepted 3 of 3 (100%); 3 at the first attempt; 3 failed requests, retried ones included" in said
    project.write("site/guides/g.md", "# G\n\n[=](evidence:pets/v1/run-1#a.first-attempt-acceptance).\n")
    project.publish()
    text = read_page(project, "guides/g/index.html").text()
    assert "3 of 3 right at the first attempt (100%) (3 failed requests, retried ones included)" in text


@pytest.mark.parametrize(("output", "reason"), [("7", "does not fit the kit's schema"), ("A cat.", "could be read")])
def test_a_run_that_accepts_nothing_names_the_commonest_reason(project, gateway, output, reason):
    gateway.script = lambda _: completion(output)
    (line,) = (line for line in project.run(*PAIR).ok().err.splitlines() if "in 3 of 3 attempts of a," in line)
    assert reason in line
