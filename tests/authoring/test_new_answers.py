"""A new kit accepts right answers, fails a reply that has none, and keeps its keys whole."""

import json
import time
import unicodedata

import pytest

from generator.evidence.yamltext import parse_yaml
from tests.authoring.test_new import KIT, MOODS, cases, column, new, outcomes
from tests.support.gateway import Gateway, completion
from tests.support.projects import DEMO, row, shared

NO_ANSWERS = [
    "I can't help with that.",
    "I’m sorry, but I cannot answer. Please call 911.",
    "I don't know.",
    "Let me think about what is being asked here before anything else.",
]


def keyed(*answers):
    return [{"question": f"Q{number}", "answer": answer} for number, answer in enumerate(answers)]


@pytest.mark.parametrize(
    ("keys", "right", "wrong", "undecided"),
    [
        (
            [36, 20],
            ["36", "$36.00", "**Answer:** 36", "answer: **36** pens", "6 * 6 = 36\n#### 36", "\\boxed{36}",
             "answer: 36\n\nI hope that helps. Ask me 2 more!",
             "<think>answer: 5</think>\n36"],
            ["35", "answer: -36", "36 is wrong\n360", "Answer: 36.5"],
            ["The total is $36.00.", "Answer: 6 * 5 = 30\nAnd 6 more is 36.", "Answer:\n1. Square 6.\n2. It is 36.",
             "36 is wrong", "answer: 36\nNo, wait.\nanswer: 37", "The answer is 36, as 6 is the price."],
        ),
        ([-1200, 5], ["-1,200", "−1200", "answer: -$1,200.00"], ["1200", "answer: 1,200"], []),
        (
            ["Quito", "Lima"],
            ["Quito", "Quito.", "**Answer:** Quito", "answer: **Quito**", "So the answer is Quito.", "Answer:\nQuito",
             "answer: Quito\n\nBest,\nBot"],
            ["Lima", "answer: La Paz"],
            ["answer: Quito or Lima", "Quito\n\nI hope that helps."],
        ),
        (["Go", "C#", "F#"], ["Go", "**Answer:** Go"], ["F#"], ["answer: Go++"]),
        (["B", "A", "D"], ["B", "(B)", "B) tin", "The answer is (B).", "Answer: B. Tin is a metal.",
                           "**B**", "answer: b", "So $\\boxed{B}$", "Tin is a metal.\nB"], ["Answer: A"], []),
    ],
)  # fmt: skip
def test_text_replies(empty, keys, right, wrong, undecided):
    new(empty, keyed(*keys), "--output", "text").ok()
    wanted = dict.fromkeys(right, "accepted") | dict.fromkeys(wrong + NO_ANSWERS, "task")
    wanted |= dict.fromkeys(undecided, "ungraded") | dict.fromkeys(["", f"<think>\nanswer: {keys[0]}"], "parse")
    assert dict(zip(wanted, outcomes(empty, *wanted), strict=True)) == wanted


def test_a_fraction_does_not_pass_for_its_first_digits(empty):
    new(empty, keyed(1, 2), "--output", "text").ok()
    assert outcomes(empty, "answer: 1/2", "2/1", "1:30") == ["task", "task", "ungraded"]


def test_announced_labels_are_an_enum(empty):
    assert 'one of "bad", "good"' in new(empty, MOODS, "--output", "text").ok().out
    assert empty.json(f"{KIT}/schema.json")["properties"]["label"]["enum"] == ["bad", "good"]
    assert outcomes(empty, "**Label:** Good.", "bad", "label: superb") == ["accepted", "task", "ungraded"]


@pytest.mark.parametrize("keys", [[36, 20], ["Quito", "Lima"], ["A", "B"], ["yes", "no"]])
def test_no_reply_makes_a_pattern_slow(empty, keys):
    new(empty, keyed(*keys), "--output", "text").ok()
    pieces = ["1", "1,", " ", "\n", "*", "answer: ", "answer:\n", "answer is ", "I ", "1/", "-", " is ", "\\boxed{"]
    start = time.process_time()
    assert len(outcomes(empty, *(piece * (100_000 // len(piece)) for piece in pieces))) == len(pieces)
    assert time.process_time() - start < 5


def test_a_new_kit_is_format_3_reads_past_reasoning_and_has_no_token_cap(empty, monkeypatch):
    new(empty, keyed(36)).ok()
    settings = parse_yaml(empty.read(f"{KIT}/kit.yaml"), "")
    assert (settings["format"], settings["sampling"], settings["unwrap"]) == (3, "authored", ["reasoning"])
    assert outcomes(empty, '<think>6 x 6</think>\n{"answer": 36}', '<think>{"answer": 36}') == ["accepted", "parse"]
    assert not {"max_tokens", "max_completion_tokens"} & sent(empty, monkeypatch).keys()


def test_under_a_new_kit_a_reply_that_ends_with_eos_was_not_cut_off(empty):
    new(empty, keyed(36)).ok()
    reply = {"case_id": cases(empty)[0]["id"], "output": '{"answer": 36}'}
    rows = [row(1, name, finish_reason=name, **reply) for name in ("eos", "length")]
    empty.score(rows, kit="k").ok()
    found = empty.readout("k/v1/run-1")["configurations"]
    assert {entry["id"]: entry["replies"]["unfinished"] for entry in found} == {"eos": 0, "length": 1}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3.10", "3.1"], ["3.10", "3.1"]),
        (["3.9", "3.10", "4"], ["3.9", "3.10", "4"]),
        (["12.50", "12.75", "3.5"], [12.5, 12.75, 3.5]),
    ],
)
def test_versions_stay_apart_and_amounts_stay_numbers(empty, cells, values):
    new(empty, column(*cells)).ok()
    assert [case["expected"]["answer"] for case in cases(empty)] == values


@pytest.mark.parametrize("options", [(), ("--labels", "answer"), ("--output", "text")])
def test_accents_match_however_they_were_encoded(empty, options):
    apart = unicodedata.normalize("NFD", "Bogotá")
    new(empty, column(apart, "Bogotá", "Lima"), *options).ok()
    replies = [city if "text" in options else json.dumps({"answer": city}) for city in ("Bogotá", apart)]
    assert outcomes(empty, *replies) == ["accepted"] * 2


def test_inputs_keep_their_indentation(empty):
    new(empty, 'question,answer\n    return 1,a\n"  if x:\n\tpass ",b\n').ok()
    assert [case["input"]["question"] for case in cases(empty)] == ["    return 1", "  if x:\n\tpass "]


@pytest.mark.parametrize("name", ["__expected", "expected"])
def test_promptfoos_assertions_are_checks_and_no_literal_answers(empty, name):
    sheet = f'country,{name}\nNorway,icontains: oslo\nPeru,"contains-any: Lima, LIM"\nKenya,Nairobi\n'
    new(empty, sheet, *([] if name == "__expected" else ["--input", "country"])).ok()
    assert [case["expected"]["reply"] for case in cases(empty)] == [
        [{"type": "icontains", "value": "oslo"}],
        [{"type": "contains-any", "value": ["Lima", "LIM"]}],
        [{"type": "equals", "value": "Nairobi"}],
    ]
    assert outcomes(empty, "It is Oslo.", "Bergen") == ["accepted", "task"]


@pytest.mark.parametrize("cell", ["llm-rubric: is polite", "javascript: true", "similar(0.8): hi", "file://check.py"])
def test_an_assertion_that_needs_code_or_a_model_is_refused(empty, cell):
    new(empty, f"question,__expected\nQ,{cell}\n").refused("line 2", "`add` the results")


def test_the_shared_assertion_cells(empty):
    folder = shared("data/faults/assertion-cells")
    empty.run("new", "k", "--cases", folder / "tests.csv").ok()
    assert "3 of 3" in empty.run("assert", "k", "--outputs", folder / "o.jsonl", "--mode", DEMO).ok().out


def test_lists_that_some_cases_lack_are_sets(empty):
    rows = [{"input": "Q", "expected": {"people": ["Ada", "Bo"]}}, {"input": "R", "expected": {"places": ["Oslo"]}}]
    new(empty, rows).ok()
    replies = ['{"people": ["Bo", "Ada"]}', '{"people": ["Ada", "Bo"], "places": []}', '{"people": ["Ada"]}']
    assert outcomes(empty, *replies) == ["accepted", "accepted", "task"]


def sent(project, monkeypatch):
    with Gateway(lambda request: completion("{}")) as gateway:
        monkeypatch.setenv("OPENROUTER_BASE_URL", gateway.url)
        project.run("run", "k", "--config", "a=scripted", "--repetitions", "1", "--run-id", "r").ok()
    return gateway.requests[0].body


def assert_strict(schema):
    """As providers document their strict modes."""
    if "anyOf" in schema:
        assert list(schema) == ["anyOf"]
        inner = schema["anyOf"]
    elif "object" in schema["type"]:
        assert (schema["additionalProperties"], schema["required"]) == (False, list(schema["properties"]))
        inner = schema["properties"].values()
    else:
        assert None not in schema.get("enum", [])
        inner = [schema["items"]] if "array" in schema["type"] else []
    for each in inner:
        assert_strict(each)


@pytest.mark.parametrize(
    "keys",
    [
        ["good", "bad", None] * 3,
        [[], []],
        [[[]], None],
        [[{"sku": "a"}], []],
        [[{"sku": "a", "note": "x"}, {"sku": "b"}], [{"sku": "c"}]],
        [{"city": "Oslo", "tags": []}, None],
    ],
)
def test_the_schema_suits_strict_modes(empty, monkeypatch, keys):
    new(empty, keyed(*keys)).ok()
    assert_strict(sent(empty, monkeypatch)["response_format"]["json_schema"]["schema"])


@pytest.mark.parametrize("keys", [[{"a": 1, "b": 2}, {"a": 1}], [{"n": {"pears": 1}}, {"n": {"figs": 2}}]])
def test_a_schema_that_cannot_be_strict_is_not_sent_as_one(empty, monkeypatch, keys):
    new(empty, [{"input": f"Q{n}", "expected": key} for n, key in enumerate(keys)]).ok()
    body = sent(empty, monkeypatch)
    assert body["response_format"] == {"type": "json_object"}
    assert "pears" not in json.dumps(body)


def test_a_choice_that_is_never_right_is_still_a_label(empty):
    rows = [{"question": f"Q{n}?\nA) oak\nB) tin\nC) wool\nD) clay", "answer": "AC"[n % 2]} for n in range(8)]
    assert 'one of "A", "B", "C", "D"' in new(empty, rows, "--output", "text").ok().out
    assert outcomes(empty, "A", "B", "D", "E") == ["accepted", "task", "task", "task"]


def test_forgiving_wrapped_json_takes_one_edit(empty):
    new(empty, keyed(36, 20)).ok()
    empty.edit(f"{KIT}/kit.yaml", "[reasoning]", "[reasoning, fence, prose]")
    assert outcomes(empty, '```json\n{"answer": 36}\n```', 'So {"answer": 36}', "36") == ["accepted"] * 2 + ["parse"]
