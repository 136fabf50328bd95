"""The support kit's documented command, on the real kit."""

import json
import shutil

import pytest

from tests.runner.runs import cells, rows
from tests.support.gateway import completion, error
from tests.support.projects import DEMO, PAIRED, REPOSITORY, cli, make_project

FOLDER = "kits/support-extraction/v1"
CLAUDE, TERRA = "anthropic/claude-sonnet-5", "openai/gpt-5.6-terra"
COMMAND = (
    *("run", "support-extraction", "--mode", "paired", "--config-a", CLAUDE, "--config-b", TERRA),
    *("--repetitions", "3", "--prompt-profile", "long-cached"),
    *("--receipt", "out/receipt.json", "--attempts", "out/attempts.jsonl"),
)
CACHE = {"cached_tokens": 1500, "cache_write_tokens": 300}
USAGE = {"prompt_tokens": 2000, "completion_tokens": 100, "prompt_tokens_details": CACHE, "cost": 0.00245}


@pytest.fixture
def project(tmp_path, monkeypatch, gateway):
    project = make_project(tmp_path / "project")
    shutil.copytree(REPOSITORY / FOLDER, project.root / FOLDER, ignore=shutil.ignore_patterns("receipts"))
    monkeypatch.chdir(project.root)
    project.cases = rows(project, f"{FOLDER}/fixture.jsonl")

    def script(request):
        case = next(case for case in project.cases if request.user.endswith(case["input"]["message"]))
        return completion(json.dumps(case["expected"]), usage=USAGE, model=f"{request.model}-20270101", provider="Host")

    gateway.script = script
    return project


def test_a_paired_run_is_180_interleaved_requests_and_a_receipt_that_verifies(project, gateway):
    cli(*COMMAND).ok()
    order = [(name, case["id"], repetition) for case in project.cases for repetition in (1, 2, 3) for name in "ab"]
    assert cells(rows(project, "out/attempts.jsonl")) == order
    assert [request.model for request in gateway.requests] == [CLAUDE, TERRA] * 90
    assert {request.path for request in gateway.requests} == {"/v1/chat/completions"}
    receipt = project.json("out/receipt.json")
    assert (receipt["mode"], receipt["manifest"]) == (PAIRED, project.json("out/manifest.json"))
    for row in receipt["attempts"]:
        served = f"{row['model_id']}-20270101"
        assert (row["attempt"], row["usage"], row["served_model"], row["provider"]) == (1, USAGE, served, "Host")
    for configuration in project.readout("out/receipt.json")["configurations"]:
        assert configuration["task_acceptance"] == {"count": 90, "of": 90}
        assert configuration["cost"]["list"] is None  # the names are in the registry, but this gateway is local


def test_requests_hold_the_defaults_and_nothing_of_the_answer_key(project, gateway):
    cli(*COMMAND).ok()
    parameters = project.json("out/manifest.json")["configurations"][0]["parameters"]
    schema = {"name": "support-extraction", "strict": True, "schema": project.json(f"{FOLDER}/schema.json")}
    assert parameters == {
        "temperature": 0,
        "max_tokens": 300,
        "response_format": {"type": "json_schema", "json_schema": schema},
    }
    for index, request in enumerate(gateway.requests):
        case = project.cases[index // 6]
        system, user = request.body["messages"]
        assert request.body == {"model": request.model, "messages": [system, user]} | parameters
        assert user["content"] == "Ticket ID: {ticket_id}\n\n{message}".format(**case["input"])
        assert request.body["messages"][0] == gateway.requests[index % 2].body["messages"][0]
    # Constrained decoding follows the order of the properties.
    sent = gateway.requests[0].body["response_format"]["json_schema"]["schema"]
    assert list(sent["properties"]) == list(schema["schema"]["properties"])
    system = gateway.requests[1].body["messages"][0]["content"]
    for case in project.cases:
        assert not any(text in system for text in (case["rationale"], *case["input"].values()))


def test_the_profiles_differ_only_in_the_handbook_and_the_breakpoint(project, gateway):
    models = ("--config", f"x={CLAUDE}", "--config", "y=google/gemini-2.5-flash", "--config", f"z={TERRA}")
    cli("run", "support-extraction", *models, "--repetitions", "1").ok()
    cli("run", "support-extraction", *models, "--repetitions", "1", "--prompt-profile", "long-cached").ok()
    short, long = ([request.body for request in gateway.requests[start : start + 3]] for start in (0, 90))
    instructions, handbook = (project.read(f"{FOLDER}/prompts/{name}.md") for name in ("instructions", "handbook"))
    whole = f"{handbook}\n{instructions}".strip()
    marked = [{"type": "text", "text": whole, "cache_control": {"type": "ephemeral"}}]
    assert [body["messages"].pop(0)["content"] for body in short] == [instructions.strip()] * 3
    assert [body["messages"].pop(0)["content"] for body in long] == [marked, marked, whole]
    assert short == long
    assert len(whole.split()) > 1024  # a word is at least a token


def test_the_same_command_resumes(project, gateway):
    gateway.faults[101] = error(402)
    cli(*COMMAND).refused("100 of 180", "--resume")
    cli(*COMMAND, "--resume").ok()
    assert len(gateway.requests) == 181
    assert len(set(cells(project.json("out/receipt.json")["attempts"]))) == 180


def test_an_instructional_run_scores_examples_and_controls_with_no_request(project, gateway):
    cli("run", "support-extraction", "--mode", "instructional").ok()
    receipt = project.json(f"{FOLDER}/receipts/instructional.json")
    assert (receipt["mode"], receipt["manifest"], gateway.requests) == (DEMO, None, [])
    assert [row["outcome"] for row in receipt["attempts"] if row["repetition"] == 1] == ["accepted"] * 30
    failed = [(row["case_id"], row["output"], row["outcome"]) for row in receipt["attempts"] if not row["task_pass"]]
    controls = project.json(f"{FOLDER}/controls.json")
    assert sorted(failed) == sorted((control["case_id"], control["output"], control["fails"]) for control in controls)
    assert project.readout("support-extraction/v1/instructional")["configurations"][0]["missing_cells"] == 0
