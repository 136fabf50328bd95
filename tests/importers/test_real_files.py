"""Files that providers and harnesses wrote, against the counts that were recorded with them."""

import json
from collections import Counter

import pytest

from tests.support.projects import PAIRED, shared


def tokens(rows):
    usages = [row.get("usage", {}) for row in rows]
    return (
        sum(usage.get("prompt_tokens", 0) for usage in usages),
        sum(usage.get("completion_tokens", 0) for usage in usages),
        sum(usage.get("prompt_tokens_details", {}).get("cached_tokens", 0) for usage in usages),
        sum(usage.get("prompt_tokens_details", {}).get("cache_write_tokens", 0) for usage in usages),
        sum(usage.get("completion_tokens_details", {}).get("reasoning_tokens", 0) for usage in usages),
    )


def lines(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n") if line.strip()]


@pytest.mark.parametrize(
    ("name", "route", "finish_reasons", "counts"),
    [
        ("anthropic-batch.jsonl", "anthropic", {"end_turn": 2}, (39, 9, 0, 0, 0)),
        ("openai-responses-batch.jsonl", "openai", {"completed": 2}, (36, 224, 0, 0, 128)),
        ("mistral-batch-job.json", "mistral", {"stop": 2}, (54, 5, 0, 0, 0)),
        ("gemini-batch.jsonl", "google", {"STOP": 5}, (201, 444, 0, 0, 0)),
        ("groq-batch.jsonl", "groq", {"stop": 3}, (178, 2091, 0, 0, 0)),
    ],
)
def test_batches(desk, name, route, finish_reasons, counts):
    imported = desk.take("provider", shared(f"data/providers/{name}"))
    assert (Counter(imported.column("finish_reason")), tokens(imported.rows)) == (finish_reasons, counts)
    assert all(imported.column("output"))
    assert (imported.configuration["route"], imported.configuration["batch"]) == (route, True)
    assert "batch" in imported.configuration.get("rates", {"source": "batch"})["source"]


@pytest.mark.parametrize(
    ("name", "finish_reasons", "counts"),
    [
        ("openrouter-structured-body.json", {"stop": 1}, (181, 12, 0, 0, 0)),
        (
            "openrouter-chat-bodies.jsonl",
            {"tool_calls": 1, "length": 5, "stop": 1, None: 1},
            (18671, 615, 12342, 8464, 0),
        ),
        ("gemini-bodies.jsonl", {"MAX_TOKENS": 2, "SAFETY": 1}, (44, 5 + 2, 0, 0, 2)),  # thoughts are output too
    ],
)
def test_bare_replies_import_once_they_have_ids(desk, name, finish_reasons, counts):
    path = shared(f"data/providers/{name}")
    assert "no case ID" in desk.refusal("provider", path)
    imported = desk.take("provider", [body | {"custom_id": n} for n, body in enumerate(lines(path))])
    assert (Counter(imported.column("finish_reason")), tokens(imported.rows)) == (finish_reasons, counts)
    assert "batch" not in imported.configuration
    assert "REDACTED" not in imported.written


def test_an_older_inspect_log(desk):
    imported = desk.take("inspect", shared("data/providers/inspect-log.json"))
    assert imported.column("output", "finish_reason") == [("ANSWER: A", "stop")] * 2
    assert tokens(imported.rows) == (813, 8, 0, 0, 0)


def test_lm_eval_samples(desk):
    path = shared("data/providers/lm-eval-samples.jsonl")
    outputs = desk.take("lm-eval", path).column("output")
    assert outputs == [row["resps"][0][0] for row in lines(path)]
    assert len(outputs) == 10


@pytest.fixture
def tickets(desk):
    cases = [case | {"rationale": ""} for case in lines(shared("data/harnesses/cases.jsonl"))]
    fields = list(cases[0]["expected"])
    schema = {"type": "object", "required": fields, "properties": {field: {} for field in fields}}
    settings = "format: 1\nfields:\n" + "".join(f"  {field}: equals\n" for field in fields)
    desk.project.add_kit("kits/tickets/v1", cases, schema | {"additionalProperties": False}, settings)
    return desk


def test_promptfoo_and_inspect_give_the_same_readout(tickets):
    logs = [shared(f"data/harnesses/inspect-{name}.json") for name in ("alpha", "beta")]
    imports = [
        tickets.take("promptfoo", shared("data/harnesses/promptfoo.json"), to="promptfoo"),
        tickets.take("inspect", *logs, "--configuration", "alpha", "--configuration", "beta", to="inspect"),
    ]
    first, second = (
        [figures | {"latency_ms": None} for figures in tickets.readout(imported, "tickets", PAIRED)]
        for imported in imports
    )
    assert [(figures["task_acceptance"], figures["failed_transports"]) for figures in first] == [
        ({"count": 23, "of": 30}, 2),
        ({"count": 17, "of": 30}, 0),
    ]
    for key in first[0].keys() - {"route", "sdk_version", "served_models"}:
        assert [figures[key] for figures in first] == [figures[key] for figures in second], key
    assert not any(word in imported.written for imported in imports for word in ("SCRUBBED", "Traceback"))


def test_an_eval_log_in_which_the_sdk_retried(tickets):
    pytest.importorskip("inspect_ai.log")
    imported = tickets.take("inspect", shared("data/harnesses/inspect-retried-alpha.eval"))
    assert '4 (case "case-03", "case-09", "case-16", "case-24")' in imported.manifest["retry_policy"]
    served = Counter(
        r["outcome"] for r in lines(shared("data/harnesses/served-retried.jsonl")) if "alpha" in r["model"]
    )
    [figures] = tickets.readout(imported, "tickets")
    assert figures["task_acceptance"] == {"count": served["correct"], "of": 90}
    assert (figures["attempts"], figures["failed_transports"]) == (90, served["timeout"])
