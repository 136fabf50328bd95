"""Tables from retrieval systems and agents: passages, transcripts, latencies, costs and unnumbered repeats."""

import json

import pytest

from tests.authoring.adding import add, counts, receipt, rows
from tests.authoring.test_add_tables import as_csv
from tests.support.projects import RECORDED, manifest, row

ASKED, SAID, CITY = {"role": "user", "content": "Rain?"}, {"role": "assistant", "content": "Oslo"}, {"city": "Oslo"}
CALL = {"name": "weather", "arguments": json.dumps(CITY)}
# One exchange, as each tool writes it.
TRANSCRIPTS = {
    "openai": [
        ASKED,
        {"role": "assistant", "content": None, "tool_calls": [{"id": "call-1", "type": "function", "function": CALL}]},
        {"role": "tool", "tool_call_id": "call-1", "content": "Wet"},
        SAID,
    ],
    "responses": [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Rain?"}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {"type": "function_call", "call_id": "call-1"} | CALL,
        {"type": "function_call_output", "call_id": "call-1", "output": "Wet"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Oslo"}]},
    ],
    "anthropic": [
        ASKED,
        {"role": "assistant", "content": [{"type": "tool_use", "id": "call-1", "name": "weather", "input": CITY}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call-1", "content": "Wet"}]},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Oslo"}]},
    ],
    "gemini": [
        {"role": "user", "parts": [{"text": "Rain?"}]},
        {"role": "model", "parts": [{"functionCall": {"name": "weather", "args": CITY}}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "weather", "response": "Wet"}}]},
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": "Oslo"}]},
    ],
    "langchain": [
        {"type": "human", "data": {"content": "Rain?"}},
        {"type": "ai", "content": "", "tool_calls": [{"name": "weather", "args": CITY, "id": "call-1"}]},
        {"type": "tool", "content": "Wet", "tool_call_id": "call-1"},
        {"type": "ai", "content": "Oslo"},
    ],
}
KEPT = [ASKED, {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "Wet", "name": "weather"}, SAID]


def each(project, key, run="r"):
    return [attempt.get(key) for attempt in receipt(project, run)["attempts"]]


def metrics(project):
    return project.readout("k/v1/r")["configurations"][0]["metrics"]


@pytest.mark.parametrize("dialect", TRANSCRIPTS)
def test_a_transcript_is_kept_and_its_last_assistant_text_is_the_reply(empty, dialect):
    table = rows("Unused", chat=[TRANSCRIPTS[dialect], TRANSCRIPTS[dialect][:-1], None])
    add(empty, table, "--transcript", "chat").ok()
    assert each(empty, "transcript") == [KEPT, KEPT[:-1], None]
    assert each(empty, "output") == ["Oslo", "", None]


def test_the_next_table_needs_no_options(empty):
    table = rows(chat=[KEPT] * 3, found=[["A"], [], "B"], took=[1.5, 2, None], paid=[0.25] * 3, ok=[True, False, False])
    options = "--input question --transcript chat --context found --latency took --latency-unit s --verdict ok"
    add(empty, table, *options.split(), "--cost", "paid", "--currency", "USD").ok()
    add(empty, table, run="next").ok()
    assert receipt(empty)["attempts"] == receipt(empty, "next")["attempts"]
    assert (each(empty, "context"), each(empty, "latency_ms")) == ([["A"], [], ["B"]], [1500, 2000, None])
    assert each(empty, "usage") == [{"cost": 0.25}] * 3


def test_a_sheet_spells_passages_as_json_or_as_python_does(empty):
    cells = ['["a", "b"]', repr(["It's", "b\nc"]), "['a' 'b']"]
    add(empty, {"m.csv": as_csv(rows(found=cells))}, "--context", "found").ok()
    assert each(empty, "context") == [["a", "b"], ["It's", "b\nc"], ["['a' 'b']"]]


@pytest.mark.parametrize(("column", "expected"), [("latency_ms", 2), ("time (s)", 2000), ("elapsedSeconds", 2000)])
def test_a_name_may_give_the_unit(empty, column, expected):
    add(empty, rows(**{column: [2] * 3}, cost_usd=[1] * 3), "--latency", column, "--cost", "cost_usd").ok()
    assert each(empty, "latency_ms") == [expected] * 3


@pytest.mark.parametrize(
    ("cell", "options", "words"),
    [
        (2, "--latency times", ["which unit", "--latency-unit"]),
        (2, "--cost times", ["which unit", "--currency USD"]),
        ("1,250", "--latency times --latency-unit ms", ["line 1, times", "could be a fraction"]),
        (-1, "--latency times --latency-unit ms", ["line 1, times", "0 or more"]),
        ([{"path": "/a"}], "--context times", ["line 1, times", "a passage's text"]),
        ("Hello", "--transcript times", ["line 1, times", "a list of chat messages"]),
        ([{"content": "Hello"}], "--transcript times", ["line 1, times", "`role`"]),
        (["A"], "--models output --context times", ["which model --context belongs to"]),
    ],
)
def test_what_cannot_be_known_is_refused(empty, cell, options, words):
    add(empty, rows(times=[cell] * 3), *options.split()).refused(*words)


@pytest.mark.parametrize("kit_format", [2, 3])
def test_assert_takes_them_only_for_a_kit_of_format_3(empty, kit_format):
    empty.add_kit(settings=f"format: {kit_format}\nfields: {{animal: equals, name: equals}}\n")
    table = [row(1, context="A", transcript=TRANSCRIPTS["openai"])]
    said = empty.score(table, manifest("a"), mode=RECORDED).ok().err
    [attempt] = empty.json("kits/pets/v1/receipts/run-1.json")["attempts"]
    found = (attempt.get("context"), attempt.get("transcript"), "needs a kit of format 3" in said)
    assert found == ((["A"], KEPT, False) if kit_format == 3 else (None, None, True))


RAGAS = """\
,user_input,retrieved_contexts,response,reference,faithfulness,context_recall,noise_sensitivity(mode=relevant),vip
0,One?,"['a', 'b']",Uno,1,0.78,1.0,0.25,1
1,Two?,['c'],Dos,2,1.0000000000000002,0.0,0.0,0
2,Three?,[],Tres,3,,1.0,0.5,1
"""


def test_ragas_needs_no_options(empty):
    said = add(empty, {"m.csv": RAGAS}).ok().out
    found = {name: value for name, value in metrics(empty).items() if name.startswith("score-")}
    means = {"score-faithfulness": 0.89, "score-context_recall": 2 / 3, "score-noise_sensitivity(mode=relevant)": 0.25}
    assert found == pytest.approx(means)
    assert "25.0%; lower is better" in said
    assert "accepted" not in said
    assert each(empty, "context") == [["a", "b"], ["c"], []]


def test_mlflows_table(empty):
    names = ["inputs", "outputs", "relevance/v1/score", "relevance/v1/justification"]
    table = {"columns": names, "data": [["One?", "Uno", 5, "Apt."], ["Two?", "Dos", 2, "Off."]]}
    options = ["--verdict", names[2], "--range", f"{names[2]}=1:5"]
    add(empty, {"m.json": json.dumps(table | {"data": [["One?"]]})}, *options).refused("row 1 of data", "4 values")
    assert " 3.50" in add(empty, {"m.json": json.dumps(table)}, *options).ok().out
    assert [grade["reason"] for grades in each(empty, "grades") for grade in grades.values()] == ["Apt.", "Off."]


def in_turn(*rounds):
    return [found for same in zip(*rounds, strict=True) for found in same]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (in_turn(rows(), rows("Rome")), []),
        (rows() + rows("Rome"), ["--model", "m"]),
        (rows(model="mmm") + rows("Rome", model="mmm"), []),
    ],
)
def test_samples_need_no_index(empty, table, options):
    assert "count as its repetitions" in add(empty, table, *options).ok().err
    assert "count as its repetitions" in receipt(empty)["manifest"]["notes"]
    assert (counts(empty), metrics(empty)["pass-all-2"]) == ({"m": (5, 6, 0)}, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    "table",
    [
        rows() + rows()[:1],
        in_turn(rows(), rows()),
        (rows() + rows("Rome")) * 2,
        in_turn(rows(system="aaa"), rows("Rome", system="bbb")),
    ],
    ids=["one row twice", "every row twice", "samples pasted twice", "two systems"],
)
def test_other_repeats_are_refused_until_the_user_vouches_for_them(empty, table):
    add(empty, table, "--model", "m").refused("the same question", "--repeats")
    add(empty, table, "--repeats").ok()
    assert counts(empty)["m"][1] == len(table)


def test_a_reviewer_sees_the_passages_and_the_transcript(empty):
    table = rows(found=[["Oslo is large."]] * 3, chat=[KEPT] * 3, ok=[True, False, None])
    add(empty, table, "--input", "question", "--context", "found", "--transcript", "chat", "--verdict", "ok").ok()
    empty.run("review", "k/v1/r", "--sheet", empty.root / "sheet.csv").ok()
    assert all(text in empty.read("sheet.csv") for text in ("Retrieved passage: Oslo is large.", "weather", "Wet"))
