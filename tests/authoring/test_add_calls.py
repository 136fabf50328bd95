"""Under a kit that judges tool calls, a table's replies may be calls."""

import json

from tests.authoring.adding import add, outcomes, receipt
from tests.authoring.test_add_kits import rules
from tests.authoring.test_add_tables import as_csv

RULES = "format: 2\noutput: tool_calls\nfields: {calls: equals}\n"
CALL = {"name": "weather", "arguments": {"city": "Oslo"}}
WRAPPED = {"type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
BLOCK = {"type": "tool_use", "name": "weather", "input": {"city": "Oslo"}}
RIGHT = [
    CALL,
    [CALL],
    [WRAPPED],
    {"calls": [CALL]},
    {"role": "assistant", "content": None, "tool_calls": [WRAPPED]},
    {"role": "assistant", "content": [{"type": "text", "text": "Looking."}, BLOCK]},
    {"choices": [{"message": {"tool_calls": [WRAPPED]}, "finish_reason": "tool_calls"}]},
]
WRONG = [[], [CALL, CALL], [CALL | {"name": "time"}], {"role": "assistant", "content": "It rains."}, "It rains."]


def table(replies, spell=lambda value: value):
    return [
        {"question": f"Q{number}", "answer": spell({"calls": [CALL]}), "output": spell(reply)}
        for number, reply in enumerate(replies)
    ]


def test_calls_are_judged_as_calls_and_text_that_looks_like_one_is_not(empty):
    add(empty, table([*RIGHT, *WRONG, json.dumps([CALL])]), *rules(empty, RULES)).ok()
    assert outcomes(empty) == ["accepted"] * len(RIGHT) + ["task"] * (len(WRONG) + 1)
    attempts = receipt(empty)["attempts"]
    assert attempts[2]["tool_calls"] == [WRAPPED["function"]] and attempts[5]["output"] == "Looking."
    assert not any(attempt.get("altered") for attempt in attempts)


def test_a_sheet_spells_calls_as_json_and_the_figure_says_so(empty):
    sheet = as_csv(table([*RIGHT, *WRONG], json.dumps))
    said = add(empty, {"m.csv": sheet}, *rules(empty, RULES)).ok().out
    assert outcomes(empty) == ["accepted"] * len(RIGHT) + ["task"] * len(WRONG)
    assert "11 outputs altered by their harness" in said


def test_a_new_tool_kit_ignores_the_order_of_calls_and_counts_repeats(empty):
    roll, note = {"name": "roll", "arguments": {}}, {"name": "note", "arguments": {}}
    case = {"id": "a", "input": "Roll twice, and note it.", "expected": {"calls": [roll, roll, note]}}
    empty.run("new", "k", "--cases", empty.write("cases.jsonl", [case]), "--output", "tool_calls").ok()
    replies = [[note, roll, roll], [roll, note], [roll, roll, roll, note]]
    add(empty, [{"id": "a", "trial": n, "output": calls} for n, calls in enumerate(replies)]).ok()
    assert outcomes(empty) == ["accepted", "task", "task"]
