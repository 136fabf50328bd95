"""The model is always right, so whatever the gateway does, every cell ends up accepted."""

import signal
import sys
import threading
import time
from email.utils import formatdate

import pytest

from generator.runner import sender
from generator.runner.errors import wait_asked_for
from tests.runner.runs import (
    CELLS,
    MANIFEST,
    PAIR,
    RECEIPT,
    assert_all_accepted,
    assert_full_score,
    cells,
    resent,
    right_answer,
    rows,
    started,
    widen,
)
from tests.support.gateway import PATIENCE_S, Gateway, drop, error, hang, reply

CASES, SIZE = 40, 80
at_each_concurrency = pytest.mark.parametrize("concurrency", ["1", "32"])
TOMORROW_MS = str(round((time.time() + 86_400) * 1000))


def troubled(gateway, trouble, start=21, model=None):
    """From request `start` on, until the event that is returned is set."""
    mended = threading.Event()

    def script(request):
        is_hit = request.number >= start and model in (None, request.model) and not mended.is_set()
        return trouble if is_hit else right_answer(request)

    gateway.script = script
    return mended


@at_each_concurrency
@pytest.mark.parametrize("says_how_long", [True, False])
def test_a_rate_limit_is_waited_out(project, gateway, concurrency, says_how_long):
    window_s, taken, lock = 0.25, [], threading.Lock()

    def script(request):
        with lock:
            now = time.monotonic()
            if len(taken) >= 20 and (left := taken[-20] + window_s - now) > 0:
                return error(429, "Rate limit exceeded", {"Retry-After": f"{left:.3f}"} if says_how_long else {})
            taken.append(now)
        return right_answer(request)

    widen(project, CASES)
    gateway.script = script
    project.run(*PAIR, "--concurrency", concurrency).ok()
    assert_all_accepted(project, SIZE)
    assert resent(project) == len(gateway.requests) - SIZE


@pytest.mark.parametrize(
    "behaviour",
    [
        error(429, headers={"Retry-After": "0"}),
        error(503, headers={"Retry-After": "tomorrow"}),
        error(529, "Overloaded"),
        error(429, "Request blocked by a guardrail's rate"),
        error(402, "In-flight budget", {"Retry-After": "0.01"}),
        error(429, "You exceeded your current quota", details=[{"quotaId": "GenerateRequestsPerMinute"}]),
        reply(b"<html>Slow down</html>", 429),
        {"error": {"code": 429, "message": "busy"}},
        {"error": {"code": "rate_limit_exceeded"}},
        {"choices": [{"message": {"content": ""}, "finish_reason": "error", "error": {"code": 503}}]},
    ],
)
def test_a_request_that_no_model_saw_is_sent_again(project, gateway, behaviour):
    gateway.faults |= {1: behaviour, 4: behaviour}
    assert "waiting" in project.run(*PAIR).ok().err
    assert_all_accepted(project, 6)
    assert (cells(rows(project)), resent(project)) == (CELLS, 2)


def test_retry_after_is_waited_in_full_even_past_the_deadline(project, gateway):
    times = []
    gateway.faults[3] = lambda handler: (times.append(time.monotonic()), error(429, "", {"Retry-After": 2})(handler))
    gateway.script = lambda request: times.append(time.monotonic()) or right_answer(request)
    assert "waiting 2.0 s" in project.run(*PAIR, "--deadline", "1.5").ok().err
    assert times[3] - times[2] >= 2


NOW = 1_800_000_000


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "90"}, 90),
        ({"Retry-After": formatdate(NOW + 45, usegmt=True)}, 45),
        ({"Retry-After": formatdate(NOW + 45, usegmt=True), "Date": formatdate(NOW + 40, usegmt=True)}, 5),
        ({"Retry-After": formatdate(NOW - 45, usegmt=True)}, 0),
        ({"Retry-After": "-3"}, None),
        ({"X-RateLimit-Reset": "7"}, 7),
        ({"X-RateLimit-Reset": str(NOW + 7)}, 7),
        ({"X-RateLimit-Reset": str((NOW + 7) * 1000), "X-RateLimit-Remaining": "0"}, 7),
        ({"X-RateLimit-Reset": str(NOW + 9000), "X-RateLimit-Remaining": "12"}, None),
    ],
)
def test_each_way_of_asking_for_a_wait(headers, seconds):
    assert wait_asked_for(headers, 429, None, NOW) == seconds
    assert wait_asked_for({}, 429, {"metadata": {"headers": headers}}, NOW) == seconds


def test_fewer_requests_go_at_once_after_some_are_turned_away(project, gateway):
    room = threading.Semaphore(4)

    def script(request):
        if not room.acquire(blocking=False):
            return error(429)
        time.sleep(0.03)
        room.release()
        return right_answer(request)

    widen(project, CASES)
    gateway.script = script
    project.run(*PAIR, "--concurrency", "32").ok()
    assert_all_accepted(project, SIZE)
    assert 0 < resent(project) < SIZE


SPENT = {
    "daily cap": error(429, "Rate limit exceeded: free-models-per-day"),
    "far reset": error(429, "Rate limit exceeded", metadata={"headers": {"X-RateLimit-Reset": TOMORROW_MS}}),
    "quota": error(429, "You exceeded your current quota", code="insufficient_quota"),
    "token budget": error(400, "Limit", metadata={"error_type": "token_limit_exceeded"}),
    "guardrail's budget": error(403, "Guardrail budget exceeded"),
}
OUTAGES = {
    "500": error(500),
    "502": reply(b"<html>Bad gateway</html>", 502),
    "504": error(504),
    "dropped": drop,
    "error in a 200": {"error": {"code": 502, "message": "Upstream error"}},
    "unknown refusal": error(400, "This account is on hold."),
}


@at_each_concurrency
@pytest.mark.parametrize("trouble", SPENT | OUTAGES)
def test_a_spent_quota_or_an_outage_stops_the_run_and_leaves_its_cells(project, gateway, concurrency, trouble):
    widen(project, CASES)
    mended = troubled(gateway, (SPENT | OUTAGES)[trouble])
    project.run(*PAIR, "--concurrency", concurrency).refused("20 of 80", "--resume")
    assert not (project.root / RECEIPT).exists()
    if concurrency == "1":
        assert len(gateway.requests) - 20 == (1 if trouble in SPENT else 19 if trouble == "unknown refusal" else 30)
    mended.set()
    project.run(*PAIR, "--concurrency", concurrency, "--resume").ok()
    (assert_all_accepted if trouble in SPENT else assert_full_score)(project, SIZE)
    assert resent(project) == len(gateway.requests) - len(rows(project))


@at_each_concurrency
@pytest.mark.parametrize("status", [429, 503])
def test_patience_ends(project, gateway, monkeypatch, concurrency, status):
    widen(project, CASES)
    mended = troubled(gateway, error(status))
    with monkeypatch.context() as patch:
        patch.setattr(sender, "PATIENCE_S", 0.2)
        for again in ((), ("--resume",)):
            project.run(*PAIR, "--concurrency", concurrency, *again).refused("turned away for 0.2 s", "20 of 80")
    mended.set()
    project.run(*PAIR, "--concurrency", concurrency, "--resume").ok()
    assert_all_accepted(project, SIZE)
    assert resent(project) == len(gateway.requests) - SIZE


@at_each_concurrency
@pytest.mark.parametrize("status", [502, 503])
def test_one_model_is_down_while_the_other_answers(project, gateway, monkeypatch, concurrency, status):
    monkeypatch.setattr(sender, "PATIENCE_S", 0.3)
    widen(project, CASES)
    mended = troubled(gateway, error(status), model="model-b")
    project.run(*PAIR, "--concurrency", concurrency).refused('model "b"')
    mended.set()
    project.run(*PAIR, "--concurrency", concurrency, "--resume").ok()
    assert_full_score(project, SIZE)


@pytest.mark.parametrize("trouble", ["502", "unknown refusal"])
def test_an_outage_in_the_last_few_requests(project, gateway, trouble):
    mended = troubled(gateway, OUTAGES[trouble], start=3)
    project.run(*PAIR).refused("2 of 6")
    project.run(*PAIR, "--resume").refused("2 of 6")
    mended.set()
    project.run(*PAIR, "--resume").ok()
    assert_full_score(project, 6)


@pytest.mark.parametrize(("concurrency", "last_served"), [("1", 20), ("32", 20), ("1", SIZE - 1), ("32", SIZE - 2)])
def test_the_server_goes_away_and_comes_back(project, gateway, concurrency, last_served):
    widen(project, CASES)
    troubled(gateway, hang, start=last_served + 1)
    results = []
    run = threading.Thread(target=lambda: results.append(project.run(*PAIR, "--concurrency", concurrency)))
    run.start()
    gateway.wait_for(last_served + 1)
    gateway.go_away()
    run.join(0.5)
    with Gateway(right_answer, gateway.server_port):
        run.join(PATIENCE_S)
    results[0].ok()
    assert_full_score(project, SIZE)


def test_a_server_that_answers_only_on_old_connections_is_down(project, gateway, monkeypatch):
    monkeypatch.setattr(sender, "PATIENCE_S", 0.2)
    widen(project, CASES)

    def stop_listening(handler):
        time.sleep(0.3)  # for the other replies to arrive, which leaves their connections idle
        gateway.shutdown()
        gateway.socket.close()
        drop(handler)

    gateway.script = lambda request: stop_listening if request.number >= SIZE else right_answer(request)
    project.run(*PAIR, "--concurrency", "8").refused("79 of 80", "--resume")
    assert not (project.root / RECEIPT).exists()


def test_being_turned_away_uses_up_no_retry(project, gateway):
    gateway.faults |= {3: drop, 4: error(503, "Loading model"), 5: error(502), 6: error(429)}
    project.run(*PAIR).ok()
    assert_full_score(project, 6)
    assert resent(project) == 2


def test_nine_failures_in_a_row_do_not_stop_the_other_requests(project, gateway):
    widen(project, 10)
    gateway.faults |= dict.fromkeys(range(3, 12), error(500))
    project.run(*PAIR, "--retries", "0").refused("11 of 20")
    assert (len(rows(project)), len(gateway.requests), project.json(MANIFEST)["requests_resent"]) == (20, 20, 0)


def test_a_failure_of_the_last_request_alone_is_an_attempt(project, gateway):
    gateway.faults[6] = drop
    project.run(*PAIR).ok()
    assert (project.json(RECEIPT)["totals"]["failed_transports"], len(gateway.requests)) == (1, 7)


def test_a_case_that_always_fails_cannot_block_the_run_for_good(project, gateway):
    gateway.script = lambda request: error(500) if "Pet 2" in request.user else right_answer(request)
    project.run(*PAIR, "--repetitions", "5").refused("--keep-going")
    project.run(*PAIR, "--repetitions", "5", "--resume", "--keep-going").ok()
    totals = project.json(RECEIPT)["totals"]
    assert (totals["task_acceptance"], totals["failed_transports"]) == ({"count": 20, "of": 30}, 60)


def test_a_case_that_is_always_turned_away_holds_up_no_other(project, gateway, monkeypatch):
    monkeypatch.setattr(sender, "PATIENCE_S", 1)
    gateway.script = lambda request: error(503) if "Pet 1" in request.user else right_answer(request)
    project.run(*PAIR).refused("4 of 6")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_wait_is_announced_and_ctrl_c_ends_it(project, gateway):
    gateway.faults[4] = error(429, "Slow down", {"Retry-After": "100"})
    with started(project, *PAIR) as child:
        assert any("waiting 100.0 s" in line and "Slow down" in line for line in child.stdout)
        assert project.json(MANIFEST)["requests_resent"] == 1  # so a kill would not lose it
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == 130
        assert "--resume" in child.stdout.read()
    project.run(*PAIR, "--resume").ok()
    assert_all_accepted(project, 6)
    assert resent(project) == 1
