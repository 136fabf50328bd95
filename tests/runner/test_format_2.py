"""Running a kit of format 2: no cap, a profile's parameters, tools, conversations and graded fields."""

import json

import pytest

from tests.runner.runs import MANIFEST, PAIR, PROFILE, RECEIPT, assert_all_accepted
from tests.support.gateway import completion, tool_calls
from tests.support.projects import KIT, answer, case

FIELDS = "fields: {animal: equals, name: equals}\n"
WEATHER = {"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}
CLOCK = {"type": "function", "function": {"name": "clock", "parameters": {"type": "object"}}}
TALK = [
    {"role": "user", "content": "I am in Oslo. Is it {{ cold }}?"},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": {"name": "weather"}}]},
    {"role": "tool", "tool_call_id": "1", "content": "-3"},
    {"role": "user", "content": "And the time?"},
]


def calling(name):
    return {"calls": [{"name": name, "arguments": {"city": "Oslo"}}]}


def tool_kit(project, inputs):
    cases = [case(number, input=given, expected=calling(name)) for number, (name, given) in enumerate(inputs, 1)]
    wrong = {"id": "none", "case_id": "c1", "output": "No.", "fails": "task", "why": "It calls nothing."}
    schema = {"type": "object", "properties": {"calls": {"type": "array"}}}
    settings = "format: 2\noutput: tool_calls\nunfinished: fail\nfields: {calls: equals}\n"
    project.add_kit(cases=cases, schema=schema, settings=settings, controls=[wrong])


def call_the_first_tool(request):
    return tool_calls((request.body["tools"][0]["function"]["name"], '{"city":"Oslo"}'))


def sent_parameters(request):
    return {key: value for key, value in request.body.items() if key not in ("model", "messages")}


@pytest.mark.parametrize(("kit_format", "cap"), [(1, 300), (2, None)])
def test_only_format_1_has_a_token_cap(project, gateway, kit_format, cap):
    project.write(f"{KIT}/kit.yaml", f"format: {kit_format}\n{FIELDS}")
    project.run(*PAIR).ok()
    assert {request.body.get("max_tokens") for request in gateway.requests} == {cap}
    assert all("response_format" in request.body for request in gateway.requests)


def test_a_profiles_parameters_lie_between_the_defaults_and_the_command_line(project, gateway):
    project.write(f"{KIT}/kit.yaml", f"format: 2\n{FIELDS}")
    stated = "parameters: {temperature: 0.7, max_tokens: 900, response_format: null}\n"
    project.write(f"{KIT}/prompts/plain.yaml", PROFILE + stated)
    project.run(*PAIR, "--param", "b:temperature=1", "--omit", "b:max_tokens").ok()
    wanted = [{"temperature": 0.7, "max_tokens": 900}, {"temperature": 1}]
    assert [sent_parameters(request) for request in gateway.requests] == wanted * 3
    assert [entry["parameters"] for entry in project.json(MANIFEST)["configurations"]] == wanted


def test_tools_and_a_conversation(project, gateway):
    tool_kit(project, [("weather", {"text": "Weather in Oslo?"}), ("clock", {"messages": TALK, "tools": [CLOCK]})])
    project.write(f"{KIT}/prompts/plain.yaml", f"{PROFILE}tools: [{json.dumps(WEATHER)}]\n")
    gateway.script = call_the_first_tool
    shown = project.run(*PAIR, "--dry-run").ok().out
    project.run(*PAIR).ok()

    plain, talk = gateway.requests[0], gateway.requests[2]
    system = {"role": "system", "content": "Name the pet."}
    assert plain.body["messages"] == [system, {"role": "user", "content": "Weather in Oslo?"}]
    assert talk.body["messages"] == [system, *TALK]
    assert [sent_parameters(request) for request in (plain, talk)] == [
        {"temperature": 0, "tools": [tool]} for tool in (WEATHER, CLOCK)
    ]
    assert all(json.dumps(request.body, indent=2) in shown for request in (plain, talk))
    assert_all_accepted(project, 4)
    assert project.json(RECEIPT)["attempts"][2]["tool_calls"] == [{"name": "clock", "arguments": '{"city":"Oslo"}'}]
    project.publish()


def test_a_kit_of_conversations_needs_no_profile(project, gateway):
    tool_kit(project, [("clock", {"messages": TALK, "tools": [CLOCK]})])
    (project.root / KIT / "prompts/plain.yaml").unlink()
    gateway.script = call_the_first_tool
    project.run(*PAIR).ok()
    assert gateway.requests[0].body["messages"] == TALK
    assert_all_accepted(project, 2)


def test_in_format_1_messages_are_an_input_like_any_other(project, gateway):
    project.write(f"{KIT}/fixture.jsonl", [case(1, input={"text": "Pet 1", "messages": TALK, "tools": [CLOCK]})])
    project.run(*PAIR).ok()
    assert (gateway.requests[0].user, "tools" in gateway.requests[0].body) == ("Pet 1", False)


def test_an_answer_in_a_tool_call_gets_no_response_format(project, gateway):
    project.write(f"{KIT}/kit.yaml", f"format: 2\nunwrap: [tool_call]\n{FIELDS}")
    project.write(f"{KIT}/fixture.jsonl", [case(1)])
    project.write(f"{KIT}/prompts/plain.yaml", f"{PROFILE}tools: [{json.dumps(WEATHER)}]\n")
    gateway.script = lambda _: tool_calls(("weather", answer(1)))
    project.run(*PAIR).ok()
    assert "response_format" not in gateway.requests[0].body
    assert_all_accepted(project, 2)


def test_a_graded_field_is_left_ungraded(project, gateway):
    project.write(f"{KIT}/kit.yaml", "format: 2\nfields: {animal: equals, name: graded}\n")
    gateway.faults[1] = completion(answer(1, animal="cat"))
    assert "3 answers undecided" in project.run(*PAIR).ok().out
    assert [row["outcome"] for row in project.json(RECEIPT)["attempts"]] == ["task"] + ["ungraded"] * 5


def test_a_step_that_the_kit_lacks_is_pointed_out(project, gateway):
    project.write(f"{KIT}/kit.yaml", f"format: 2\n{FIELDS}")
    project.write(f"{KIT}/fixture.jsonl", [case(1)])
    gateway.script = lambda _: completion(f"```json\n{answer(1)}\n```")
    said = project.run(*PAIR).ok().text
    assert "unwrap" in said and "fence" in said


@pytest.mark.parametrize("output", ["tool_calls", "text"])
def test_an_instructional_run_shows_right_answers_as_right(project, output):
    if output == "tool_calls":
        tool_kit(project, [("clock", {"text": "The time?"})])
    else:
        cases = [case(number, expected={"animal": "dog"}) for number in (1, 2, 3)]
        cases[1]["example"] = "A: dog"
        settings = "format: 2\noutput: text\nextract: {animal: 'A: (.+)'}\nfields: {animal: equals}\n"
        project.add_kit(cases=cases, schema={"type": "object", "properties": {"animal": {}}}, settings=settings)
    project.run("run", "pets").ok()
    attempts = project.json(f"{KIT}/receipts/instructional.json")["attempts"]
    wanted = {"tool_calls": ["accepted", "task"], "text": ["parse", "accepted"]}[output]
    assert [row["outcome"] for row in attempts] == wanted
