"""What is wrong with the set-up stops the run, and is never a model's score."""

import socket

import pytest

from tests.runner.runs import ATTEMPTS, CELLS, MANIFEST, PAIR, RECEIPT, UNNAMED, cells, right_answer, rows
from tests.support.gateway import Gateway, error, reply
from tests.support.projects import KIT, PAIRED, snapshot

AT_ANY_TIME = [
    error(401, "No auth credentials found"),
    error(402, "Insufficient credits"),
    error(403, "Key limit exceeded"),
    error(404, "No endpoints found"),
    error(400, "model-a is not a valid model ID"),
    error(429, "You exceeded your quota", code="insufficient_quota"),
    reply({"error": {"code": 402, "message": "Insufficient credits"}}),
    reply(b"<html>Not found</html>", 404),
]


@pytest.mark.parametrize("behaviour", [*AT_ANY_TIME, error(400, "Unsupported parameter: max_tokens")])
def test_it_stops_at_the_first_request_and_the_same_command_then_works(project, gateway, behaviour):
    gateway.faults[1] = behaviour
    project.run(*PAIR, "--concurrency", "4").refused("set-up problem", "model-a")
    assert (len(gateway.requests), rows(project)) == (1, [])
    assert not (project.root / RECEIPT).exists()
    project.run(*PAIR).ok()
    assert "resumed_at" not in project.json(MANIFEST)


@pytest.mark.parametrize("behaviour", AT_ANY_TIME)
def test_midway_it_leaves_its_cell_for_resume(project, gateway, behaviour):
    gateway.faults[4] = behaviour
    project.run(*PAIR).refused("set-up problem", "3 of 6", "--resume")
    assert (len(gateway.requests), cells(rows(project))) == (4, CELLS[:3])
    assert not (project.root / RECEIPT).exists()
    project.run(*PAIR, "--resume").ok()
    assert project.json(RECEIPT)["totals"]["task_acceptance"] == {"count": 6, "of": 6}


@pytest.mark.parametrize("again", [(), ("--resume",)])
def test_a_gateway_that_cannot_be_reached(project, gateway, monkeypatch, again):
    with socket.socket() as closed, monkeypatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("OPENROUTER_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        project.run(*UNNAMED).refused("cannot be reached", "OPENROUTER_BASE_URL")
    project.run(*UNNAMED, *again).ok()
    (folder,) = (project.root / "runs").iterdir()
    assert project.json(folder / "manifest.json")["configurations"][0]["route"] == gateway.url


def test_temperature_with_strict_routing_is_corrected_by_omitting_it(project, gateway):
    def script(request):
        unroutable = "temperature" in request.body and request.body.get("provider", {}).get("require_parameters")
        return error(404, "No endpoints found") if unroutable else right_answer(request)

    gateway.script = script
    strict = (*PAIR, "--param", 'b:provider={"require_parameters": true}')
    project.run(*strict).refused("set-up problem", "--omit")
    project.run(*strict, "--omit", "b:temperature", "--resume").ok()
    manifest = project.json(RECEIPT)["manifest"]
    assert ["temperature" in entry["parameters"] for entry in manifest["configurations"]] == [True, False]
    assert "The settings of b were changed" in manifest["notes"]
    assert cells(rows(project)) == CELLS


def test_a_one_sided_run_keeps_its_rows_and_gets_no_paired_receipt(project, gateway):
    gateway.script = lambda request: error(404) if request.model == "model-b" else right_answer(request)
    project.run(*PAIR).refused("model-b")
    files = ("--outputs", project.root / ATTEMPTS, "--manifest", project.root / MANIFEST)
    project.run("assert", "pets", *files, "--mode", PAIRED).refused("has no attempt")
    assert cells(rows(project)) == CELLS[:1]
    assert not (project.root / RECEIPT).exists()
    project.run(*PAIR, "--config-b", "model-c", "--resume").ok()
    assert [row["model_id"] for row in rows(project)] == ["model-a", "model-c"] * 3


def test_a_redirect_is_not_followed(project, gateway):
    with Gateway(right_answer) as elsewhere:
        gateway.faults[1] = reply(b"", 307, {"Location": f"{elsewhere.url}/chat/completions"})
        project.run(*PAIR).refused("307", "redirect")
        assert elsewhere.requests == []


def test_a_failing_self_test_sends_nothing(project, gateway):
    project.edit(f"{KIT}/controls.json", '"parse"', '"task"')
    project.run(*PAIR).refused("self-test")
    assert gateway.requests == []


@pytest.mark.parametrize(
    ("existing", "options", "words"),
    [
        (RECEIPT, (), "never overwrites"),
        (ATTEMPTS, (), "--resume"),
        (MANIFEST, (), "did not write it"),
        ("file", ("--receipt", "file/receipt.json"), "cannot be written"),
        ("file", ("--attempts", "file/attempts.jsonl", "--receipt", "r.json"), "file"),
        ("out/file", ("--receipt", "out"), "a folder"),
        ("out/file", ("--attempts", "out"), "not an ordinary file"),
        ("file", ("--receipt", "x", "--attempts", "x"), "take this file's place"),
        ("file", ("--receipt", "out/manifest.json", "--attempts", "out/attempts.jsonl"), "take this file's place"),
        ("file", ("--receipt", f"{KIT}/receipts/other.json"), "must be"),
        ("file", ("--attempts", f"{KIT}/examples/attempts.jsonl"), "do not belong"),
        ("file", ("--run-id", ".."), "cannot name a file"),
        ("file", ("--prompt-profile", "plian"), 'Did you mean "plain"'),
        ("file", ("--repetitions", "1000000"), "limit of 1,000,000"),
        ("file", ("--resume",), "no run to resume"),
    ],
)
def test_a_bad_start_is_refused_before_the_first_request(project, gateway, monkeypatch, existing, options, words):
    monkeypatch.chdir(project.root)
    project.write(existing, "precious")
    before = snapshot(project.root)
    project.run(*PAIR, *options).refused(words)
    assert (gateway.requests, snapshot(project.root)) == ([], before)
