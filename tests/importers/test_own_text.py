"""A row holds what the model sent: its final text and its tool calls, and never a harness's or a provider's words."""

import json

import pytest

from tests.importers.files import (
    anthropic,
    batch_row,
    chat,
    gemini,
    inspect_call,
    inspect_file,
    inspect_output,
    inspect_sample,
    promptfoo_file,
    promptfoo_row,
    responses,
    scripted,
)
from tests.support.projects import KIT, answer

ACCOUNT = "org-Zz9Yy8Xx7Ww6"
ARGUMENTS = '{"city":  "Oslo"}'


def with_commentary(text):
    said = [("commentary", "Let me check."), ("final_answer", text)]
    items = [{"type": "message", "phase": phase, "content": [{"type": "output_text", "text": t}]} for phase, t in said]
    return responses("", output=items)


def test_commentary_is_no_part_of_the_answer(desk):
    assert desk.take("provider", [batch_row(1, with_commentary(answer(1)))]).column("output") == [answer(1)]
    assert desk.take("inspect", scripted("inspect-responses"), to="inspect").rows[0]["output"] == "Oslo"


def test_a_format_1_control_that_fails_by_its_commentary_still_does(project):
    file = project.write(f"{KIT}/examples/chatty.jsonl", [batch_row(n, with_commentary(answer(n))) for n in (1, 2, 3)])
    control = {"id": "chatty", "file": "chatty.jsonl", "fails": "parse", "why": "Words come before the JSON."}
    project.write(f"{KIT}/controls.json", json.dumps([control]))
    assert "PASS" in project.run("validate", "pets", file).ok().out


def test_a_completion_that_inspect_rewrote_is_taken_from_the_models_call(desk):
    imported = desk.take("inspect", scripted("inspect-shuffled"))
    said = {"ANSWER: A", "Cod swims.\nANSWER: **B**", "ANSWER: A\nNo, wait.\nanswer: c."}
    assert set(imported.column("output", "altered")) == {(text, None) for text in said}
    assert "the model's own text was taken" in imported.configuration["notes"]


def test_a_helpers_later_call_is_not_taken_for_the_answer(desk):
    calls = [inspect_call(output=inspect_output(text)) for text in (answer(1), "A summary.")]
    assert desk.take("inspect", inspect_file([inspect_sample(1, events=calls)])).column("output") == [answer(1)]


def test_a_rewritten_completion_whose_original_is_lost_is_marked_in_the_receipt(desk):
    log = inspect_file([inspect_sample(1, output=inspect_output("Some words.", completion=answer(1)))])
    imported = desk.take("inspect", log)
    desk.score(imported).ok()
    [attempt] = json.loads(imported.attempts.with_suffix(".receipt.json").read_text())["attempts"]
    assert "Inspect rewrote the reply" in attempt["altered"]


def test_an_agents_answer_is_what_it_submitted(desk):
    first = desk.take("inspect", scripted("inspect-react")).rows[0]
    assert (first["output"], first["tool_calls"]) == (
        "Done.\n\n36",
        [{"name": "submit", "arguments": '{"answer":"36"}'}],
    )
    assert "joined" in first["altered"]
    assert first["usage"] == {"prompt_tokens": 40, "completion_tokens": 10}


def test_promptfoos_reasoning_is_taken_off_where_its_end_is_known_and_marked_elsewhere(desk):
    rows = desk.take("promptfoo", scripted("promptfoo-reasoning"), "--id-from", "country").rows
    found = {row["configuration_id"]: (row["output"], "altered" in row) for row in rows if row["case_id"] == "Norway"}
    assert found == {
        "openai:responses:scripted": ("Oslo", False),
        "blocks": ("Oslo", False),
        "openai:chat:thinker": ("Thinking: Hm.\n\nLet me see.\n\nOslo", True),
    }


@pytest.mark.parametrize(("api", "is_altered"), [("responses", True), ("chat", False)])
def test_a_reasoning_prefix_is_marked_unless_the_model_must_have_written_it(desk, api, is_altered):
    row = promptfoo_row(1, {"output": f"Reasoning: Easy.\n{answer(1)}"}, provider={"id": f"openai:{api}:scripted"})
    assert ("altered" in desk.take("promptfoo", [row]).rows[0]) == is_altered


@pytest.mark.parametrize(
    ("format_", "name", "options"),
    [
        ("inspect", "inspect-responses", ()),
        ("inspect", "inspect-judged", ()),
        ("promptfoo", "promptfoo-plain", ("--id-from", "country")),
    ],
)
def test_a_providers_error_that_a_harness_stored_as_a_reply_is_a_failed_transport(desk, format_, name, options):
    assert ACCOUNT in scripted(name).read_text()
    imported = desk.take(format_, scripted(name), *options)
    failed = [row for row in imported.rows if "Atlantis" in json.dumps(row["asked"])]
    assert {(row["transport_status"], row.get("output")) for row in failed} == {("error", None)}
    assert ACCOUNT not in imported.written + imported.result.text


def test_such_an_error_is_known_without_the_call_by_having_cost_no_token(desk):
    def sample(number, **changes):
        output = inspect_output(f"Too long for {ACCOUNT}.", **changes)
        output["choices"][0]["stop_reason"] = "model_length"
        return inspect_sample(number, output=output, model_usage={})

    imported = desk.take("inspect", inspect_file([sample(1), sample(2, usage={"input_tokens": 9, "output_tokens": 5})]))
    assert imported.column("transport_status") == ["error", "ok"]
    assert imported.rows[0]["error"] == {"code": "model_length", "message": "Too long for …"}


def test_a_models_own_refusal_is_still_a_reply(desk):
    row = promptfoo_row(1, {"output": "I cannot.", "isRefusal": True, "guardrails": {"flagged": True}})
    assert desk.take("promptfoo", promptfoo_file([row])).column("output", "refusal") == [("I cannot.", True)]


def chat_with(**message):
    return chat("", choices=[{"message": {"content": "Wait."} | message, "finish_reason": "tool_calls"}])


def responses_with(*items):
    body = responses("Wait.")
    return body | {"output": [*body["output"], {"type": "web_search_call", "name": "search"}, *items]}


def gemini_with(part):
    return gemini("", candidates=[{"content": {"parts": [{"text": "Wait."}, part]}, "finishReason": "STOP"}])


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        (chat_with(tool_calls=[{"type": "function", "function": {"name": "f", "arguments": ARGUMENTS}}]), ARGUMENTS),
        (chat_with(tool_calls=[{"type": "function", "function": {"name": "f", "arguments": '{"cut'}}]), '{"cut'),
        (chat_with(tool_calls=[{"type": "custom", "custom": {"name": "f", "input": "ls -l"}}]), "ls -l"),
        (chat_with(function_call={"name": "f", "arguments": ARGUMENTS}), ARGUMENTS),
        (responses_with({"type": "function_call", "name": "f", "arguments": ARGUMENTS}), ARGUMENTS),
        (responses_with({"type": "custom_tool_call", "name": "f", "input": "ls -l"}), "ls -l"),
        (
            anthropic(
                "",
                content=[
                    {"type": "server_tool_use", "name": "web_search", "input": {}},
                    {"type": "text", "text": "Wait."},
                    {"type": "tool_use", "name": "f", "input": {"city": "Tromsø"}},
                ],
            ),
            '{"city": "Tromsø"}',
        ),
        (gemini_with({"functionCall": {"name": "f", "args": {"n": 1}}}), '{"n": 1}'),
        (gemini_with({"function_call": {"name": "f", "args": None}, "text": None}), "{}"),
    ],
)
def test_a_providers_tool_calls_reach_the_receipt_as_they_came(desk, body, arguments):
    imported = desk.take("provider", [batch_row(1, body)], "--source", "A test.", "--run-id", "run-1")
    desk.score(imported).ok()
    [attempt] = json.loads(imported.attempts.with_suffix(".receipt.json").read_text())["attempts"]
    assert (attempt["output"], attempt["tool_calls"]) == ("Wait.", [{"name": "f", "arguments": arguments}])


def test_a_harnesss_tool_calls_are_kept(desk):
    first = desk.take("inspect", scripted("inspect-call"), to="inspect").rows[0]
    assert (first["output"], first["tool_calls"]) == ("", [{"name": "multiply", "arguments": '{"a": 6, "b":6}'}])
    rows = desk.take("promptfoo", scripted("promptfoo-tools"), "--id-from", "country").rows
    found = {(row["configuration_id"], row["case_id"]): (row["output"], row["tool_calls"]) for row in rows}
    raw, parsed = ([{"name": "weather", "arguments": text}] for text in (ARGUMENTS, '{"city": "Oslo"}'))
    assert found == {
        ("openai:chat:caller", "Norway"): ("", raw),
        ("openai:chat:caller", "Peru"): ("Let me look.", raw),
        ("openai:responses:scripted", "Norway"): ("", raw),
        ("openai:responses:scripted", "Peru"): ("", raw),
        ("blocks", "Norway"): ("", parsed),
        ("blocks", "Peru"): ("Let me look.", parsed),
    }
    assert not any("altered" in row for row in rows)


def test_an_empty_reply_with_no_sign_of_a_model_is_a_failed_transport(desk):
    none, some = ({"prompt_tokens": 0, "completion_tokens": count} for count in (0, 5))
    bodies = [chat("", None, usage=none), chat("", None, usage=some), chat("", "stop", usage=none)]
    imported = desk.take("provider", [batch_row(number, body) for number, body in enumerate(bodies, 1)])
    assert imported.column("transport_status") == ["error", "ok", "error"]
