"""`add` finds a table's rows and columns by itself, or suggests one command that does."""

import json

import pytest

from tests.authoring.adding import KIT, add, counts, receipt, rows, run_suggested
from tests.authoring.test_add_tables import as_csv

SUMS = [("7 times 8?", "56", "54", "56"), ("9 plus 6?", "15", "15", "15")]
RECORDS = [
    {"question": question, "ground_truth": key}
    | {name: {"solution": reply, "is_correct": reply == key} for name, reply in (("small", small), ("large", large))}
    for question, key, small, large in SUMS
]
SHEET = as_csv(
    [
        {"query": question, "expected_output": key, "small_output": small, "large_output": large}
        | {"small_correct": small == key, "large_correct": large == key}
        for question, key, small, large in SUMS
    ]
)
TOOLS = [
    {"prompt": "Rain and time?", "expected_tools": ["rain", "time"], "seen_tools": seen, "label": label, "trial": trial}
    for label, seen in (("small", ["rain"]), ("large", ["time", "rain"]))
    for trial in (0, 1)
]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (RECORDS, {"small": (1, 2, 0), "large": (2, 2, 0)}),
        ({"m.csv": SHEET}, {"small_output": (1, 2, 0), "large_output": (2, 2, 0)}),
        (TOOLS, {"small": (0, 2, 0), "large": (2, 2, 0)}),
        ([{"question": q, "answer": small, "gold_answer": key} for q, key, small, _ in SUMS], {"m": (1, 2, 0)}),
    ],
)
def test_one_refusal_suggests_a_whole_command_that_works(empty, files, expected):
    run_suggested(add(empty, files)).ok()
    assert counts(empty) == expected


def test_all_that_is_missing_is_named_at_once(empty):
    words = [
        "the question",
        "the model's reply",
        "the expected answer or a verdict",
        "--input",
        "--expected",
        "--reply",
    ]
    add(empty, [{"a": "Q", "b": "A", "c": "A"}]).refused(*words)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (RECORDS, ["--models", "small", "large"]),
        ({"m.csv": SHEET}, ["--models", "small_output", "large_output", "--input", "query"]),
    ],
)
def test_each_models_verdicts_are_found_beside_its_replies(empty, files, options):
    add(empty, files, *options).ok()
    sources = [entry["source"] for entry in empty.readout("k/v1/r")["configurations"]]
    assert sources == [{"accepted": 1, "differing": 0}, {"accepted": 2, "differing": 0}]
    add(empty, files, *options, "--verdicts", "small_correct").refused("one column for each", code=2)


def test_a_raw_reply_goes_before_what_a_script_made_of_it(empty):
    table = [{"user_input": q, "true_answer": key, "raw_output": small, "pred": key} for q, key, small, _ in SUMS]
    assert "--input user_input --expected true_answer --reply raw_output" in add(empty, table).ok().out
    assert counts(empty) == {"m": (1, 2, 0)}


def test_a_model_on_a_disk_loses_its_folders_and_stays_apart(empty):
    paths = ["/mnt/home/u7/models/tiny", "/mnt/home/u7/first/step-5", "C:\\Users\\u7\\second\\step-5", "org/big"]
    add(empty, [row for path in paths for row in rows(model=[path] * 3)]).ok()
    assert list(counts(empty)) == ["tiny", "first/step-5", "second/step-5", "org/big"]
    assert "u7" not in json.dumps(receipt(empty))


@pytest.mark.parametrize(
    "document",
    [
        {"accuracy": 0.5, "outputs": rows("Rome")},
        {"prompt": "Name it.", "steps": [{"n": 1}], "result": {"examples": rows("Rome")}},
    ],
)
def test_rows_under_a_key_are_read(empty, document):
    files = {"m.json": json.dumps(document)}
    add(empty, files, "--input", "outputs.0.question", "--reply", "outputs.0.output").refused()
    add(empty, files).ok()
    assert counts(empty) == {"m": (2, 3, 0)}
    assert "3 cases" in empty.run("new", "n", "--cases", empty.root / "m.json", "--ignore", "output").ok().out


def test_of_several_lists_of_rows_one_must_be_named(empty):
    files = {"m.json": json.dumps({"before": rows("Rome"), "after": rows()})}
    add(empty, files).refused('"before", "after"', "--rows")
    add(empty, files, "--rows", "later").refused('"before", "after"')
    add(empty, files, "--rows", "after").ok()
    assert counts(empty) == {"m": (3, 3, 0)}


def test_a_lone_row_with_a_list_of_objects_stays_a_row(empty):
    add(empty, [rows()[0] | {"sources": [{"text": "An atlas."}, {"text": "A map."}]}]).ok()
    assert counts(empty) == {"m": (1, 1, 0)}


@pytest.mark.parametrize(
    "sheet",
    [
        'city,[echo] Name {{city}}\nOslo,"[PASS] (1.00)\n\nOslo"\n',
        "city,[a] Hi,Status,Score,[b] Hi,Status,Score\nOslo,Oslo,PASS,1,Rome,FAIL,0\n",
    ],
)
def test_promptfoos_sheet_is_answered_with_what_to_export(empty, sheet):
    add(empty, {"m.csv": sheet}).refused("promptfoo's CSV", "results.json")


def test_a_kit_is_titled_by_its_name_as_typed(empty):
    add(empty, rows()).ok()
    assert "# k\n" in empty.read(f"{KIT}/README.md")
