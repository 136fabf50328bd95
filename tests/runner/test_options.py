"""Modes, parameters, concurrency and the dry run."""

import json
import os
import subprocess
import threading

import pytest

from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.prompts import profiles_of
from generator.runner.plan import ModelOptions, parameters_of
from tests.runner.runs import CELLS, MANIFEST, PAIR, PROFILE, RECEIPT, UNNAMED, cells, right_answer, rows
from tests.support.gateway import PATIENCE_S, completion, error
from tests.support.projects import DEMO, KIT, RECORDED, case, command, environment, snapshot


def test_a_recorded_run_takes_any_number_of_configurations(project, gateway):
    models = [word for name in "xyz" for word in ("--config", f"{name}=vendor/{name}:free")]
    project.run("run", "pets", "--mode", "recorded", *models, "--receipt", project.root / RECEIPT).ok()
    receipt = project.json(RECEIPT)
    assert (receipt["mode"], receipt["run_id"], receipt["manifest"]["repetitions"]) == (RECORDED, "run-1", 3)
    assert [request.model for request in gateway.requests] == ["vendor/x:free", "vendor/y:free", "vendor/z:free"] * 9


def test_parameters_are_sent_and_recorded_as_requested(project, gateway):
    changes = ("--param", "a:max_tokens=50", "--param", "max_tokens=900", "--param", "b:reasoning_effort=low")
    omissions = ("--omit", "response_format", "--omit", "b:temperature")
    project.run(*PAIR, *changes, *omissions, "--param", "a:seed=null").ok()
    wanted = [{"temperature": 0, "max_tokens": 50, "seed": None}, {"max_tokens": 900, "reasoning_effort": "low"}]
    assert [entry["parameters"] for entry in project.json(RECEIPT)["manifest"]["configurations"]] == wanted
    sent = [{k: v for k, v in request.body.items() if k not in ("model", "messages")} for request in gateway.requests]
    assert sent == wanted * 3


def test_notes_reach_the_receipt_and_no_local_path_does(project, gateway):
    project.run(*PAIR, "--note", "Two cores.", "--config-note", "b=Quantised to q8_0.").ok()
    manifest = project.json(RECEIPT)["manifest"]
    assert manifest["notes"] == "Two cores."
    assert [entry.get("notes") for entry in manifest["configurations"]] == [None, "Quantised to q8_0."]
    assert str(project.root) not in project.read(RECEIPT)


def test_a_text_kit_sends_no_schema(project, gateway):
    settings = "format: 1\noutput: text\nextract: {animal: 'A: (.+)'}\nfields: {animal: equals}\n"
    cases = [case(1, expected={"animal": "dog"}, example="A: dog")]
    project.add_kit(cases=cases, schema={"type": "object", "properties": {"animal": {}}}, settings=settings)
    gateway.script = lambda _: completion("Let me see.\nA: dog")
    project.run(*PAIR).ok()
    assert not any("response_format" in request.body for request in gateway.requests)
    assert project.json(RECEIPT)["totals"]["task_acceptance"] == {"count": 2, "of": 2}


def test_only_openrouter_gets_a_session_id_and_only_for_a_cached_profile(project):
    project.write(f"{KIT}/prompts/cached.yaml", f"{PROFILE}cache: true\n")
    kit = load_kit(Project(project.root), "pets/v1")

    def session(profile, name, provider):
        entrant = ModelOptions(name, "m", {}, [], None, "")
        return parameters_of(kit, profiles_of(kit)[profile], entrant, provider).get("session_id")

    assert session("plain", "a", "openrouter") is session("cached", "a", "openai") is None
    assert session("cached", "a", "openrouter") != session("cached", "b", "openrouter")


def test_concurrency_is_reached_never_passed_and_disclosed(project, gateway):
    together, room, crowded = threading.Barrier(2, timeout=PATIENCE_S), threading.Semaphore(2), []

    def script(request):
        if not room.acquire(blocking=False):
            crowded.append(request.number)
        if request.number > 2:
            together.wait()
        room.release()
        return right_answer(request)

    gateway.script = script
    project.run(*PAIR, "--concurrency", "2").ok()
    assert (crowded, sorted(cells(rows(project)))) == ([], sorted(CELLS))
    assert project.json(MANIFEST)["concurrency"] == 2


def test_a_dry_run_shows_what_a_real_one_sends_and_writes_nothing(project, gateway):
    before = sorted(project.root.rglob("*"))
    said = project.run(*PAIR, "--dry-run").ok().out
    assert (sorted(project.root.rglob("*")), gateway.requests) == (before, [])
    assert "Would send 6 requests" in said
    gateway.faults[3] = error(402)
    project.run(*PAIR).refused()
    assert all(json.dumps(request.body, indent=2) in said for request in gateway.requests[:2])
    before = snapshot(project.root)
    assert "Would send 4 requests" in project.run(*PAIR, "--dry-run", "--resume").ok().out
    assert snapshot(project.root) == before


def test_a_terminal_shows_progress(project, gateway):
    screen, terminal = pytest.importorskip("pty").openpty()
    gateway.faults[2] = error(500)
    subprocess.run(command(*PAIR, "--root", project.root), env=environment(), stderr=terminal, check=True)
    shown = os.read(screen, 10_000)
    os.close(terminal)
    os.close(screen)
    assert b"3 of 6 answers, 1 failed request" in shown


def test_an_instructional_run_can_be_repeated_and_overwrites_nothing(project):
    lesson = ("run", "pets", "--mode", "instructional", "--attempts", project.root / "out.jsonl")
    before = snapshot(project.root)
    project.run(*lesson, "--dry-run").ok()
    assert snapshot(project.root) == before
    project.run(*lesson).ok()
    project.run(*lesson).ok()
    files = ("--outputs", project.root / "out.jsonl", "--run-id", "instructional")
    project.run("assert", "pets", *files, "--mode", DEMO).ok()  # it would refuse to write other bytes
    project.write("out.jsonl", "precious")
    project.run(*lesson).refused("never overwritten")
    assert project.read("out.jsonl") == "precious"


def test_a_profile_must_exist_and_be_clear(project, gateway):
    project.write(f"{KIT}/prompts/other.yaml", PROFILE)
    project.run(*PAIR).refused("--prompt-profile", '"other", "plain"')
    for name in ("other", "plain"):
        (project.root / KIT / f"prompts/{name}.yaml").unlink()
    project.run(*PAIR).refused("no prompt profile")
    assert gateway.requests == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run", "pets", "--mode", "paired", "--config-a", "m"), "--config-b"),
        (("run", "pets", "--mode", "recorded"), "at least one"),
        (("run", "pets", "--mode", "instructional", "--config-a", "m"), "asks no model"),
        (("run", "pets", "--config", "=m"), "ID"),
        ((*UNNAMED, "--config", "a=m"), "twice"),
        ((*UNNAMED, "--repetitions", "0"), "whole number"),
        ((*UNNAMED, "--concurrency", "65"), "1 to 64"),
        ((*UNNAMED, "--retries", "11"), "0 to 10"),
        ((*UNNAMED, "--deadline", "nan"), "seconds"),
        ((*UNNAMED, "--param", "stream=true"), "cannot be changed"),
        ((*UNNAMED, "--param", "c:seed=1"), 'no model with the ID "c"'),
        ((*UNNAMED, "--param", "provider={order: 1}"), "not valid JSON"),
        ((*UNNAMED, "--omit", "temprature"), 'Did you mean "temperature"'),
        ((*UNNAMED, "--rate", "c=1,2"), "rates were given for c"),
    ],
)
def test_wrong_usage(project, gateway, arguments, words):
    project.run(*arguments).refused(words, code=2)
    assert gateway.requests == []


def test_a_model_s_name_is_its_id_unless_one_is_given(project, gateway):
    options = ("--config", "vendor/big:free", "--config", "b=small", "--param", "vendor/big:free:seed=7")
    project.run("run", "pets", *options, "--run-id", "run-1").ok()
    stated = project.json(RECEIPT)["manifest"]["configurations"]
    found = [(entry["id"], entry["model_id"], entry["parameters"].get("seed")) for entry in stated]
    assert found == [("vendor/big:free", "vendor/big:free", 7), ("b", "small", None)]
    project.publish()
