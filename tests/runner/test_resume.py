"""Nothing that was paid for is lost, or paid for twice."""

import signal
import sys
import threading

import pytest

from tests.runner.runs import (
    ATTEMPTS,
    CELLS,
    MANIFEST,
    PAIR,
    RECEIPT,
    UNNAMED,
    cells,
    right_answer,
    rows,
    started,
)
from tests.support.gateway import PATIENCE_S, Gateway, completion, error, hang
from tests.support.projects import KIT, process, snapshot

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def stopped(project, gateway):
    gateway.faults[4] = error(402)
    project.run(*PAIR).refused()
    return project


def test_the_manifest_comes_first_and_each_row_before_the_next_request(project, gateway):
    seen = []

    def script(request):
        seen.append((project.json(MANIFEST)["run_id"], len(rows(project))))
        return right_answer(request)

    gateway.script = script
    project.run(*PAIR).ok()
    assert seen == [("run-1", count) for count in range(6)]


@needs_signals
def test_killed_and_resumed_with_a_torn_last_line(project, gateway):
    gateway.faults |= {2: error(500), 5: hang}
    with started(project, *PAIR) as child:
        gateway.wait_for(5)
        child.kill()
    recorded = project.read(ATTEMPTS)
    project.write(ATTEMPTS, recorded.encode() + '{"attempt": 1, "output": "é'.encode()[:-1])
    assert "was incomplete, so it is dropped" in project.run(*PAIR, "--resume").ok().err
    assert project.read(ATTEMPTS).startswith(recorded)
    receipt = project.json(RECEIPT)
    assert (sorted(cells(receipt["attempts"])), len(gateway.requests)) == (sorted([*CELLS, CELLS[1]]), 8)
    assert receipt["totals"]["failed_transports"] == 1
    assert len(receipt["manifest"]["resumed_at"]) == 1


def test_a_whole_row_that_lacks_only_its_line_end_is_kept(stopped, gateway):
    stopped.write(ATTEMPTS, stopped.read(ATTEMPTS).rstrip("\n"))
    stopped.run(*PAIR, "--resume").ok()
    assert (cells(rows(stopped)), len(gateway.requests)) == (CELLS, 7)


@needs_signals
def test_ctrl_c_keeps_rows_and_says_how_to_resume(project, gateway):
    gateway.faults[4] = hang
    with started(project, *PAIR) as child:
        gateway.wait_for(4)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=PATIENCE_S)[0]
    assert (child.returncode, cells(rows(project))) == (130, CELLS[:3])
    assert "3 of 6" in said and "--resume" in said and "Traceback" not in said
    project.run(*PAIR, "--resume").ok()
    assert cells(rows(project)) == CELLS


@needs_signals
def test_repetitions_are_separate_requests_and_ctrl_c_awaits_the_one_in_flight(project, gateway):
    project.write(f"{KIT}/fixture.jsonl", rows(project, f"{KIT}/fixture.jsonl")[:1])
    single = ("run", "pets", "--config", "only=model", "--run-id", "run-1")

    def script(request):
        if request.number == 2:
            child.send_signal(signal.SIGINT)
        return completion("ABC"[request.number - 1])

    gateway.script = script
    with started(project, *single) as child:
        assert child.wait(PATIENCE_S) == 130
    assert len(rows(project)) == 2
    project.run(*single, "--resume").ok()
    assert [row["output"] for row in rows(project)] == ["A", "B", "C"]
    assert len(gateway.requests) == 3


@needs_signals
@pytest.mark.parametrize("options", [(), ("--resume",)])
def test_a_second_run_on_the_same_file_is_refused(project, gateway, options):
    gateway.faults[1] = hang
    with started(project, *PAIR):
        gateway.wait_for(1)
        before = snapshot(project.root)
        project.run(*PAIR, *options).refused("another run is writing")
        assert (snapshot(project.root), len(gateway.requests)) == (before, 1)


@needs_signals
def test_a_full_disk_stops_the_run_and_leaves_whole_rows(project, gateway):
    import resource

    gateway.script = lambda _: completion("x" * 2000)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    no_bytecode = {"PYTHONDONTWRITEBYTECODE": "1"}
    process(*PAIR, "--root", project.root, env=no_bytecode, preexec_fn=limit).refused("attempts.jsonl", "--resume")
    assert (cells(rows(project)), len(gateway.requests)) == (CELLS[:3], 4)


def test_replies_in_flight_at_a_set_up_problem_are_recorded(project, gateway):
    together = threading.Barrier(4, timeout=PATIENCE_S)

    def script(request):
        if request.number > 2:
            together.wait()
        return error(402) if request.number == 3 else right_answer(request)

    gateway.script = script
    project.run(*PAIR, "--concurrency", "4").refused("5 of 6")
    assert len(rows(project)) == 5


@pytest.mark.parametrize(
    ("edit", "options", "words"),
    [
        (("fixture.jsonl", "says so", "says it"), (), "the kit has changed"),
        (("kit.yaml", "format: 1", "format: 1\nunfinished: fail"), (), "the kit has changed"),
        (("prompts/plain.yaml", "Name", "Find"), (), "the prompt has changed"),
        (None, ("--param", "temperature=1"), "the parameters have changed"),
        (None, ("--omit", "a:max_tokens"), "max_tokens"),
        (None, ("--config-b", "other"), "the model_id has changed"),
        (None, ("--repetitions", "2"), "repetitions has changed"),
        (None, ("--mode", "recorded", "--config", "c=third"), "the models have changed"),
    ],
)
@pytest.mark.parametrize("command", [PAIR, UNNAMED], ids=["named", "found"])
def test_a_changed_run_is_not_resumed(stopped, gateway, command, edit, options, words):
    if edit:
        stopped.edit(f"{KIT}/{edit[0]}", *edit[1:])
    before = snapshot(stopped.root)
    stopped.run(*command, *options, "--resume").refused(words)
    assert (snapshot(stopped.root), len(gateway.requests)) == (before, 4)


def test_another_gateway_is_another_run(stopped, monkeypatch):
    with Gateway(right_answer) as other:
        monkeypatch.setenv("OPENROUTER_BASE_URL", other.url)
        stopped.run(*PAIR, "--resume").refused("the route has changed")
        assert other.requests == []


@pytest.mark.parametrize(("old", "new"), [('"c1"', '"c9"'), ('"c2"', '"c1"'), ("}\n", "\n")])
def test_damaged_rows_are_refused_before_more_is_paid_for(stopped, gateway, old, new):
    stopped.edit(ATTEMPTS, old, new)
    before = snapshot(stopped.root)
    stopped.run(*PAIR, "--resume").refused("attempts.jsonl", "line")
    assert (snapshot(stopped.root), len(gateway.requests)) == (before, 4)


def test_another_pace_is_allowed_and_disclosed(stopped):
    stopped.run(*PAIR, "--resume", "--concurrency", "2", "--deadline", "300").ok()
    assert "with concurrency 2, deadline 300 s" in stopped.json(RECEIPT)["manifest"]["notes"]


def test_resume_finds_the_unfinished_run_among_others(project, gateway):
    gateway.faults |= {3: error(402), 12: error(402)}
    project.run(*UNNAMED).refused()
    (first,) = (project.root / "runs").iterdir()
    project.run(*UNNAMED).ok()
    project.run(*UNNAMED, "--config-a", "other").refused()
    project.run(*UNNAMED, "--resume").ok()
    assert cells(project.json(f"{KIT}/receipts/{first.name}.json")["attempts"]) == CELLS
    assert len(gateway.requests) == 16


def test_an_older_finished_run_does_not_hide_a_changed_one(project, gateway):
    gateway.faults[9] = error(402)
    project.run(*UNNAMED).ok()
    project.run(*UNNAMED, "--omit", "temperature").refused()
    project.run(*UNNAMED, "--resume").refused("the parameters have changed")


def test_resuming_a_finished_run_sends_nothing_and_writes_the_same_receipt(project, gateway):
    project.run(*PAIR).ok()
    before = snapshot(project.root)
    project.run(*PAIR, "--resume").ok()
    (project.root / RECEIPT).unlink()
    project.run(*UNNAMED, "--resume").ok()
    assert (snapshot(project.root), len(gateway.requests)) == (before, 6)
