"""A model gets no credit for the replies of another."""

import pytest

from generator.figures.model_names import is_same_model
from tests.runner.runs import PAIR, RECEIPT, assert_all_accepted, right_answer, rows, widen
from tests.support.gateway import completion
from tests.support.html import read_page
from tests.support.projects import KIT, answer

SET_ASIDE = "runs/run-1/attempts.set-aside-1.jsonl"


def serving(gateway, name_for):
    gateway.script = lambda request: right_answer(request) | {"model": name_for(request)}


@pytest.mark.parametrize("options", [(), ("--concurrency", "32"), ("--keep-going",)])
@pytest.mark.parametrize(("served", "wrong"), [("tiny", ["a", "b"]), ("model-a", ["b"]), ("model-b", ["a"])])
def test_two_models_served_as_one_stop_the_run_at_once(project, gateway, options, served, wrong):
    widen(project, 20)
    serving(gateway, lambda _: served)
    project.run(*PAIR, *options).refused("served as one", served, "model-a", "model-b")
    assert (len(gateway.requests), (project.root / RECEIPT).exists()) == (2, False)

    serving(gateway, lambda request: request.model)
    project.run(*PAIR, *options, "--resume").ok()
    assert_all_accepted(project, 40)
    assert all(row["served_model"] == row["model_id"] for row in rows(project))
    assert [row["configuration_id"] for row in rows(project, SET_ASIDE)] == wrong
    assert len(gateway.requests) == 40 + len(wrong)
    assert f"The replies that {served} gave" in project.json(RECEIPT)["manifest"]["notes"]


def test_the_names_can_be_corrected_and_resuming_unchanged_stops_again(project, gateway):
    serving(gateway, lambda request: request.model if request.model in ("x", "y") else "tiny")
    project.run(*PAIR).refused("served as one")
    project.run(*PAIR, "--resume").refused("served as one")
    project.run(*PAIR, "--resume", "--config-a", "x", "--config-b", "y").ok()
    assert_all_accepted(project, 6)


def test_a_fallback_at_the_last_request_costs_only_that_reply(project, gateway):
    serving(gateway, lambda request: "deployed" if request.model == "model-a" or request.number == 6 else "model-b")
    project.run(*PAIR).refused("served as one")
    project.run(*PAIR, "--resume").ok()
    assert (len(rows(project, SET_ASIDE)), len(gateway.requests)) == (1, 7)


@pytest.mark.parametrize(
    ("first", "second", "served"),
    [("m", "m", "tiny"), ("gpt-4o", "gpt-4o-2024-08-06", "gpt-4o-2024-08-06"), ("x/m", "x/m:free", "x/m")],
)
def test_one_model_under_two_settings_or_spellings_may_be_compared(project, gateway, first, second, served):
    serving(gateway, lambda _: served)
    project.run(*PAIR, "--config-a", first, "--config-b", second).ok()
    assert_all_accepted(project, 6)


def test_any_other_mismatch_is_shown_wherever_the_model_is_named(project, gateway):
    serving(gateway, lambda request: "tiny<b>" if request.model == "big-70b" else f"{request.model}-2027-01-01")
    said = project.run(*PAIR, "--config-a", "big-70b", "--config", "c=third", "--mode", "recorded").ok().out
    assert "a: accepted 3 of 3 (100%), served as tiny<b>" in said
    assert said.count("served as") == 1
    assert "served as tiny<b>" in project.run("readout", "pets/v1/run-1").ok().out
    project.publish()
    files = [path for path in (project.root / "site/public").rglob("*") if path.suffix in (".html", ".svg")]
    texts = {path.relative_to(project.root).as_posix(): path.read_text("utf-8") for path in files}
    naming = {name: text for name, text in texts.items() if "big-70b" in text}
    assert {name.rpartition(".")[2] for name in naming} == {"html", "svg"}
    assert [name for name, text in naming.items() if "tiny&lt;b&gt;" not in text] == []
    assert not any("tiny<b>" in text or "model-b →" in text for text in texts.values())


def test_a_place_or_a_lead_names_the_model_that_answered(project, gateway):
    project.edit(f"{KIT}/kit.yaml", "format: 1", "format: 3")
    serving(gateway, lambda request: "tiny" if request.model == "big-70b" else request.model)
    project.run(*PAIR, "--config-a", "big-70b").ok()
    project.publish()
    for url in ("index.html", "kits/pets/index.html"):
        assert "big-70b (served as tiny)" in read_page(project, url).text(), url
    assert "big-70b (served as tiny) · shares place 1" in read_page(project, "models/big-70b/index.html").text()


def test_an_imported_mismatch_is_shown_too(project):
    body = completion(answer(1), model="tiny")
    project.write("batch.jsonl", [{"custom_id": "c1", "response": {"status_code": 200, "body": body}}])
    assert "served as tiny" in project.run("add", "pets", project.root / "batch.jsonl", "--model", "big-70b").ok().out


@pytest.mark.parametrize(
    ("asked", "served", "same"),
    [
        ("gpt-4o-mini", "gpt-4o-mini-2024-07-18", True),
        ("openai/azure/gpt-4o", "gpt-4o-2024-11-20", True),
        ("openai:chat:gpt-4", "gpt-4-0613", True),
        ("anthropic/claude-haiku-4.5", "anthropic/claude-4.5-haiku-20251001", True),
        ("mistral-small-latest", "mistral-small-2503", True),
        ("llama3", "llama3:latest", True),
        ("SmolLM2-135M", "/models/smollm2-135m.gguf", True),
        ("gpt-4o", "gpt-4o-mini", False),
        ("gpt-4.1", "gpt-4", False),
        ("gpt-5.4", "gpt-4.5", False),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-08-06", False),
        ("llama3:70b", "llama3:8b", False),
        ("llama3:8b", "qwen3:8b", False),
        ("ours/model", "theirs/model", False),
        ("checkpoint-1000", "checkpoint-2000", False),
        ("command-r", "command-r+", False),
    ],
)
def test_which_names_are_one_model(asked, served, same):
    assert is_same_model(asked, served) is is_same_model(served, asked) is same
