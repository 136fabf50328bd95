"""Inferred rules accept ordinary right replies and no wrong one, or else `add` says why it cannot tell."""

import json
import re

import pytest

from tests.authoring.adding import KIT, add, counts, outcomes, rows, run_suggested
from tests.authoring.test_add_kits import only, rules, settings
from tests.authoring.test_add_tables import as_csv

SET = "format: 2\nheadline: f1\nfields: {names: set}\n"


def table(*pairs):
    return [{"question": f"Q{n}", "answer": key, "output": reply} for n, (key, reply) in enumerate(pairs)]


@pytest.mark.parametrize(
    ("key", "others", "right", "wrong", "undecided"),
    [
        (
            1500, [4],
            ["So \\boxed{1500} pens in 2 boxes.", "$\\boxed{1{,}500}$", "Answer:\n1,500\n\nWe took 2 steps.",
             "\\boxed{\\text{\\$1500}}", "\\boxed{x = 1500}", "1500 m^2", "1000\n+ 500\n1500", "750 * 2\nA: 1500",
             '{"reasoning": "Two\nlines", "answer": "1500"}', "{'answer': 1500, 'sure': True", '{"answer": 1,500}',
             "答案是1500", "La réponse est 1 500.", "Answer: 1500\n\nQuestion: And twice that?\nAnswer: 3000"],
            ["\\boxed{15} of the 1500", "\\boxed{-1500}", "\\boxed{\\frac{1}{1500}}", "\\boxed{\\frac{1500}{7}}",
             "She makes 1400 in the end.", '{"reasoning": "Not 1500.", "answer": 1400}'],
            ["\\boxed{\\sqrt{1500}}", "It is 1500 million.", "Answer: 1500 or 1600", "Answer: 1400 or 1500",
             "1400 or 1500", "Answer: 3 or 4, from 1500", "1400-1500", "The answer is not 1500.", "Answer: not 1500",
             "2^1500", "So \\frac{3}{1500}", "I cannot be sure, but it is 1500.", "**15**\n\nOut of 1500.",
             '{"answer": "1500'],
        ),
        (
            "C", ["A", "B", "D"] * 2,
            ["The correct option is C.", "Option C", "<answer>C</answer>", "Tin is a metal.\nC", "Answer:\nC. tin"],
            ["The best choice is **B**."],
            ["Answer: C and D", "The answer is (C) or (D).", "Answer: C, D", "The incorrect option is C.", "C) or D)",
             "The answer is:\nC. tin\nD. lead"],
        ),
        (
            "no", ["yes"],
            ["No.", "**Answer:** no"],
            ["Yes.", "Yes, whales are fish."],
            ["No, whales are mammals.", "No idea at all.", "No, I can't help with that.", "Answer: no or yes"],
        ),
        (
            "good", ["bad", "bad"],
            ["Good", '{"label": "good"}'],
            ["Bad.", '{"label": "bad"}'],
            ["Not good", "I don't think that it is good.", "Bad, though it starts good.", "The mood is good."],
        ),
        ("Quito", ["Lima", "Oslo"], ["Quito."], ["The capital is Cusco."], ["I doubt whether it is Quito."]),
    ],
)  # fmt: skip
def test_free_replies(empty, key, others, right, wrong, undecided):
    replies = right + wrong + undecided
    add(empty, table(*((key, reply) for reply in replies), *((other, str(other)) for other in others))).ok()
    wanted = dict.fromkeys(right, "accepted") | dict.fromkeys(wrong, "task") | dict.fromkeys(undecided, "ungraded")
    assert dict(zip(replies, outcomes(empty), strict=False)) == wanted


@pytest.mark.parametrize(
    ("key", "usual", "odd"),
    [
        (7, '{"steps": 2, "answer": 7}', '{"steps": 7, "total": 9}'),
        (["Ada", "Bo"], '{"answer": ["Ada", "Bo"]}', '{"names": ["Ada", "Bo"]}'),
    ],
)
def test_one_replys_odd_member_does_not_change_how_the_others_are_judged(empty, key, usual, odd):
    add(empty, table(*[(key, usual)] * 3, (key, odd))).ok()
    assert outcomes(empty)[:3] == ["accepted"] * 3
    assert outcomes(empty)[3] != "accepted"


def test_a_decimal_comma_is_read_in_replies_as_in_keys(empty):
    pairs = [
        ("2,5", "2,5"),
        ("1,234", "Answer: 1,234 kg"),
        ("1500", "1.500 g"),
        ("0,5", "0.5"),
        ("2", "2,5"),
        ("2,5", "2,7"),
    ]
    sheet = {"m.csv": as_csv(table(*pairs), ";")}
    for run in ("r", "again"):
        add(empty, sheet, run=run).ok()
        assert outcomes(empty, run) == ["accepted"] * 4 + ["task"] * 2
    empty.publish()
    assert "A comma may be the decimal mark" in empty.page("kits/k/v1/index.html")


def test_given_rules_must_say_that_a_comma_is_decimal(empty):
    sheet = {"m.csv": as_csv(table(("2,5", "2,7"), ("2,5", "2,50")), ";")}
    text = "format: 2\noutput: text\nfields: {n: {rule: number, find: first%s}}\n"
    add(empty, sheet, *rules(empty, text % "")).refused("decimal: comma")
    add(empty, sheet, *rules(empty, text % ", decimal: comma, thousands: ','")).refused("is the decimal mark")
    add(empty, sheet, *rules(empty, text % ", decimal: comma")).ok()
    assert outcomes(empty) == ["task", "accepted"]


@pytest.mark.parametrize("name", ["m.csv", "m.jsonl"])
@pytest.mark.parametrize(
    ("options", "first"), [(["--text", "answer"], "ungraded"), (["--decimal", "point"], "accepted")]
)
def test_keys_that_could_be_versions_are_asked_about(empty, name, options, first):
    versions = table(("1.20", "1.2"), ("1.21", "1.21"), ("1.22", "1.22"))
    files = {name: as_csv(versions) if name == "m.csv" else versions}
    add(empty, files).refused('"1.20" could be a version', "--text", "--decimal point")
    add(empty, files, *options).ok()
    assert outcomes(empty) == [first, "accepted", "accepted"]


LISTS = table((["Ada", "Bo"], ["Bo", "Ada"]), ([], []), (["Cy", "Di"], ["Cy"]), (["Ed"], ["Ed", "Flo"]))


def spelled(spell):
    return {"m.csv": as_csv([row | {name: spell(row[name]) for name in ("answer", "output")} for row in LISTS])}


@pytest.mark.parametrize("files", [LISTS, spelled(json.dumps), spelled(repr)])
@pytest.mark.parametrize("has_rules", [False, True])
def test_lists_are_compared_as_sets(empty, files, has_rules):
    for run in ("r", "again"):
        add(empty, files, *(rules(empty, SET) if has_rules else []), run=run).ok()
        assert outcomes(empty, run) == ["accepted", "accepted", "task", "task"]
    assert (settings(empty)["headline"], only(empty)["metrics"]["f1"]) == ("f1", 0.8)
    empty.publish()
    pages = "".join(page.read_text("utf-8") for page in (empty.site / "kits/k/v1/receipts/r").rglob("*.html"))
    assert re.search("<mark[^>]*>[^<]*Flo", pages)


def test_a_lists_order_counts_if_the_sources_verdicts_say_so(empty):
    add(empty, [row | {"passed": row["answer"] == row["output"]} for row in LISTS]).ok()
    assert (outcomes(empty), only(empty)["verdicts"]) == (["task", "accepted", "task", "task"], "recomputed")


@pytest.mark.parametrize(
    ("pairs", "doubt", "unordered"),
    [
        ([([1, 0, 0], [0, 1, 1]), ([0, 1, 0], [1, 0, 0])], "repeats an item", ["task", "accepted"]),
        ([(["B-PER", "O"], ["O", "B-PER"]), (["O"], ["B-LOC"])], "tags like", ["accepted", "task"]),
        ([([1, 2, 3], [3, 2, 1]), ([4, 5], [4, 6])], "numbers", ["accepted", "task"]),
        ([(["a", "b"], ["b", "a"]), (["c", "d"], ["c", "e"])], "same length", ["accepted", "task"]),
    ],
)
def test_lists_whose_positions_may_matter_are_asked_about(empty, pairs, doubt, unordered):
    asked = add(empty, table(*pairs)).refused(doubt, "--lists unordered")
    run_suggested(asked).ok()
    assert outcomes(empty) == ["task", "task"]
    add(empty, table(*pairs), "--lists", "unordered").ok()
    assert outcomes(empty) == unordered


def test_json_that_one_model_breaks_is_not_published_as_its_failure(empty):
    def replies(text):
        return [{"question": f"Q{n}", "expected": {"a": [n], "b": 1}, "output": text % n} for n in range(6)]

    files = {f"{name}.jsonl": replies('{"a": [%d], "b": 1}') for name in "abcdef"}
    files["loose.jsonl"] = replies('{"why": "Two\nlines", "a": [%d], "b": 1}')
    add(empty, files).refused('6 of 6 replies of "loose"')


def test_a_bare_list_is_no_object_where_the_schema_asks_for_one(empty):
    add(empty, LISTS).ok()
    empty.write(f"{KIT}/schema.json", json.dumps(empty.json(f"{KIT}/schema.json") | {"type": "object"}))
    add(empty, LISTS, run="strict").ok()
    assert outcomes(empty, "strict") == ["schema"] * 4


@pytest.mark.parametrize(
    ("files", "options", "words", "never"),
    [
        (LISTS, ["--reply", "output.0"], ["only one item", "name output in its place"], "--trust"),
        (rows(["Oslo", "Rome"], ["Lima"], ["Nairobi"]), [], ["found the list", "give each a row"], "output.0"),
        (table((["a", "b"], ["a"]), (["c"], ["c"])), [], ["answer: set", "output.0"], "--trust"),
        (table((["a", "b"], "a, b"), (["c"], "c")), [], ["several expected items"], "--trust"),
    ],
)
def test_a_list_that_could_mean_two_things_is_refused(empty, files, options, words, never):
    assert never not in add(empty, files, *options).refused(*words).text


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        (["Rome", "Bern", "Riga"], ["accept no reply", '"Oslo" is expected, a reply is "Rome"']),
        (["That would have to be the city on the fjord."] * 3, ["accept no reply", "on the fjord"]),
        ([{"text": "x", "ms": 5}] * 3, ["accept no reply", "Check the columns"]),
    ],
)
def test_rules_that_nothing_bears_out_publish_no_zero(empty, replies, words):
    add(empty, rows(*replies), "--reply", "output").refused(*words, "--trust-rules")
    add(empty, rows(*replies), "--reply", "output", "--trust-rules").ok()
    assert counts(empty) == {"m": (0, 3, 0)}


def test_sentences_are_not_matched_word_for_word(empty):
    pairs = [("Tides come from the pull of the Moon.", "The Moon pulls the sea."), ("Ice floats on water, yes.",) * 2]
    pairs.append(("Light bends in drops of rain.", "Raindrops bend light."))
    scored = [row | {"faithfulness": 0.5, "ms": 900} for row in table(*pairs)]
    assert '"faithfulness" may hold verdicts' in add(empty, scored).ok().err
    assert outcomes(empty) == ["ungraded", "accepted", "ungraded"]
    add(empty, scored, "--verdict", "faithfulness", "--range", "faithfulness=0:1").ok()
    assert only(empty)["metrics"]["score-faithfulness"] == 0.5


def test_a_control_that_a_corrected_key_outdates_says_what_to_edit(empty):
    add(empty, rows()).ok()
    empty.publish()
    empty.run("revise", "k", "--reason", "The key was wrong.").ok()
    empty.edit("kits/k/v2/fixture.jsonl", '"Oslo"', '"Lima"')
    words = ["kits/k/v2/controls.json", 'the key of case "case-1"', "change its `output`"]
    empty.run("rescore", "k/v1/r", "--to", "k/v2").refused(*words)
    controls = empty.json("kits/k/v2/controls.json")
    outputs = {"right-answer": "Lima", "wrong-answer-1": "Oslo"}
    mended = [control | {"output": outputs.get(control["id"], control["output"])} for control in controls]
    empty.write("kits/k/v2/controls.json", json.dumps(mended))
    assert "2 of 3" in empty.run("rescore", "k/v1/r", "--to", "k/v2").ok().out


def test_a_run_with_no_grade_yet_shows_no_result(empty):
    files = {"small.jsonl": rows(), "large.jsonl": rows()}
    printed = add(empty, files, *rules(empty, "format: 2\noutput: text\nfields: {tone: graded}\n")).ok().out
    empty.publish()
    pages = [empty.page(f"{folder}index.html") for folder in ("", "kits/k/v1/", "kits/k/v1/receipts/r/")]
    for text in (printed, empty.run("readout", "k/v1/r").ok().out, *pages):
        assert "nothing graded yet" in text
        assert not re.search(r"0 of 3( attempted cells| accepted)|0\.0+ points|>0%<", text)
