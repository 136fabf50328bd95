"""How `add` reads tables and joins their rows. No reading may give a false count in silence."""

import csv
import gzip
import io
import json
import random
import select
import subprocess
import zipfile

import pytest

from generator.evidence import limits
from tests.authoring.adding import add, counts, outcomes, receipt, rows
from tests.support.projects import command, environment

NAMED = ["--input", "question", "--expected", "answer", "--reply", "output"]


def as_csv(table, delimiter=","):
    text = io.StringIO()
    sheet = csv.DictWriter(text, list(table[0]), delimiter=delimiter)
    sheet.writeheader()
    sheet.writerows(table)
    return text.getvalue()


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return data.getvalue()


def test_every_form_of_table_gives_the_same_count(empty):
    table = rows("Oslo", "Cusco")
    files = {
        "a.jsonl": table,
        "b.csv": as_csv(table),
        "c.tsv": as_csv(table, "\t"),
        "d.json": json.dumps(table),
        "e-1.5.json.gz": gzip.compress(json.dumps(table).encode()),
        "f.zip": zipped("inner.csv", as_csv(table, ";")),
    }
    add(empty, files).ok()
    assert counts(empty) == dict.fromkeys(["a", "b", "c", "d", "e-1.5", "f"], (2, 3, 0))


@pytest.mark.parametrize("seed", range(5))
def test_rows_are_joined_by_their_question_whatever_their_order_or_row_number(empty, seed):
    chance = random.Random(seed)
    files, expected = {}, {}
    for name in "abc":
        asked = range(20) if name == "a" else chance.sample(range(20), chance.randint(5, 20))
        right = {n for n in asked if chance.random() < 0.6}
        files[f"{name}.jsonl"] = [
            {
                "id": place,
                "question": f"Twice {n}?",
                "answer": 2 * n,
                "output": f"The answer is {2 * n + (n not in right)}.",
            }
            for place, n in enumerate(asked)
        ]
        expected[name] = (len(right), len(asked), 20 - len(asked))
    add(empty, files).ok()
    assert counts(empty) == expected


def test_paths_lead_into_rows_and_the_first_reply_that_is_present_is_taken(empty):
    table = [
        {"doc": {"q": "One?", "gold": "1"}, "meta": {"m": "x/y"}, "texts": ["1"], "score": "ignored"},
        {"doc": {"q": "Two?", "gold": "2"}, "meta": {"m": "x/y"}, "texts": None, "text": "$2.00"},
    ]
    options = ["--input", "doc.q", "--expected", "doc.gold", "--model-from", "meta.m"]
    add(empty, table, *options, "--reply", "texts").refused("found the list", "--reply texts.0")
    add(empty, table, *options, "--reply", "texts.0", "text").ok()
    assert counts(empty) == {"x/y": (2, 2, 0)}


def test_a_sheet_may_have_a_column_for_each_model(empty):
    sheet = {"m.csv": "question,answer,small-1.5,large\n7 times 8?,56,54,56\n9 plus 6?,15,15,Answer: 15.\n"}
    add(empty, sheet).refused("--models")
    add(empty, sheet, "--models", "small-1.5", "--reply", "large").refused("leave out --reply", code=2)
    add(empty, sheet, "--models", "small-1.5", "large").ok()
    assert counts(empty) == {"small-1.5": (1, 2, 0), "large": (2, 2, 0)}


def test_a_missing_reply_counts_against_the_model(empty):
    add(empty, rows(None, "")).ok()
    assert outcomes(empty) == ["transport", "parse", "accepted"]
    assert counts(empty) == {"m": (1, 3, 0)}


def test_a_reply_that_was_parsed_is_not_passed_off_as_raw(empty):
    add(empty, rows({"answer": "Oslo"}, {"answer": "Lima"}, {"answer": "Rome"})).ok()
    assert counts(empty) == {"m": (2, 3, 0)}
    assert all("parsed value" in row["altered"] for row in receipt(empty)["attempts"])


@pytest.mark.parametrize("values", [(0, 1), (1, 2), (7, 1234), ("a", "b")])
def test_repetitions_may_be_counted_in_any_way(empty, values):
    table = [row | {"seed": value} for value in reversed(values) for row in rows()]
    add(empty, table[1:], *NAMED, "--repetition", "seed").ok()
    assert counts(empty) == {"m": (5, 5, 1)}
    assert [row["repetition"] for row in receipt(empty)["attempts"]].count(1) == 3


def test_subtasks_that_reuse_an_id_are_distinct_cases(empty):
    table = rows(n=[0, 0, 1], topic=["europe", "world", "world"])
    add(empty, table, *NAMED, "--id", "n").refused("answer other questions", '"0"')
    for run in ("r", "again"):
        add(empty, table, *NAMED, "--id", "n", "--class", "topic", run=run).ok()
        assert [row["case_id"] for row in receipt(empty, run)["attempts"]] == ["europe-0", "world-0", "world-1"]


@pytest.mark.parametrize("options", [[], ["--id", "n"]])
def test_a_class_makes_another_case_only_if_one_model_answers_both(empty, options):
    def table(model, *classes):
        return rows(n=[1, 2, 3], model=[model] * 3, **{"class": classes})

    add(empty, table("a", "north", "south", "south") + table("b", "North", "south", "south"), *options).ok()
    assert counts(empty) == {"a": (3, 3, 0), "b": (3, 3, 0)}
    twice = table("a", "north", "south", "south") + table("a", "east", "east", "east")[:1]
    empty.run("add", "other", empty.write("twice.jsonl", twice), *options, "--run-id", "r").ok()
    assert empty.readout("other/v1/r")["configurations"][0]["task_acceptance"] == {"count": 4, "of": 4}


def test_files_of_one_name_go_by_their_folders(empty):
    add(empty, {"small/out/results.jsonl": rows("No"), "large/out/results.jsonl": rows()}).ok()
    assert counts(empty) == {"small": (2, 3, 0), "large": (3, 3, 0)}


def test_entries_that_are_no_rows_are_counted(empty):
    assert "2 entries that are not rows" in add(empty, {"m.json": json.dumps(["stray", *rows(), 7])}).ok().err
    assert "2 entries" in receipt(empty)["manifest"]["notes"]


@pytest.mark.parametrize("change", [{"question": "Capital of Chile?"}, {"answer": "Cusco"}, {"id": "new"}])
def test_a_row_with_another_question_or_key_is_refused_or_left_out(empty, change):
    first, second = rows(id=["no", "pe", "ke"]), rows(id=["no", "pe", "ke"])
    second[1] |= change
    files = {"a.jsonl": first, "b.jsonl": second}
    add(empty, files, "--id", "id").refused(
        "b.jsonl, line 2", "1 of 3 rows", f'"{second[1]["id"]}"', "--differing skip"
    )
    assert "left out 1 row" in add(empty, files, "--id", "id", "--differing", "skip").ok().err
    assert counts(empty) == {"a": (3, 3, 0), "b": (2, 2, 1)}
    assert receipt(empty)["manifest"]["rows_left_out"] == 1


def test_a_sheet_joins_a_kit_whose_keys_have_types(empty):
    cases = [{"id": "a", "input": {"text": "Q"}, "expected": {"total": 1200.5, "paid": True, "tags": ["x"]}}]
    empty.run("new", "k", "--cases", empty.write("cases.jsonl", cases)).ok()
    row = {"prompt": "Q", "expected_total": "1,200.50", "expected_paid": "TRUE", "expected_tags": '["x"]'}
    row["output"] = json.dumps(cases[0]["expected"])
    add(empty, {"m.csv": as_csv([row | {"expected_paid": "FALSE"}])}).refused("the expected answer is")
    add(empty, {"m.csv": as_csv([row])}).ok()
    add(empty, {"m.csv": as_csv([{"id": "a", "output": "No."}])}, run="by-id").ok()
    assert (outcomes(empty), outcomes(empty, "by-id")) == (["accepted"], ["parse"])


OTHERS = [{"question": "Who?", "answer": "Ada", "output": "Ada"}]


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"a.jsonl": rows(), "b.jsonl": OTHERS}, [], ["b.jsonl", "other questions", "a kit of its own"]),
        ({"a.jsonl": rows(), "b.jsonl": OTHERS}, ["--differing", "skip"], ["b.jsonl", "other questions"]),
        ({"a.jsonl": rows()[:2], "b.jsonl": rows()}, [], ["b.jsonl, line 3", "fullest one first"]),
        (rows(), ["--reply", "outptu"], ['Did you mean "output"', '"question", "answer", "output"']),
        (rows(), ["--verdict", "nothing"], ["--verdict", '"question", "answer", "output"']),
        (rows(), ["--expected", "answer", "--reply", "answer"], ["both --expected and --reply"]),
        ([{"question": "Q", "answer": "A", "label": "B"}], [], ["could be meant"]),
        ([{"question": "Q", "answer": "A"}], [], ["the model's reply", "--reply"]),
        ([{"words": "Q", "answer": "A", "output": "A"}], [], ["the question", "--input"]),
        ([{"question": "Is 7 odd?", "correct": "yes", "output": "no"}], [], ["right answers, or verdicts"]),
        ([{"case_id": "a", "transport_status": "timeout", "output": "Os"}], [], ["attempt rows", "`assert"]),
        (rows(), ["--models", "output", "large"], ["--models", 'no column "large"']),
        ([*rows(model="aaa"), rows(model="bbb")[0] | {"answer": "N/A"}], [], ["line 4", "own rows disagree"]),
        (rows(answer=["Oslo", "\ud800", "Nairobi"]), [], ["m.jsonl, line 2", "surrogate"]),
        (rows(response=["a", "b", "c"]), [], ['"output", "response"', "--reply"]),
        (
            rows(),
            ["--input", "question", "--reply", "output"],
            ["the expected answer or a verdict", "--expected answer"],
        ),
        (rows() + rows("No"), [], ["line 4", "the same question", "--model-from", "--repetition"]),
        (rows(model=["a", None, "a"]), [], ["line 2, model", "found nothing"]),
        ({"m.jsonl": rows(), "m.csv": as_csv(rows())}, [], ['both be named "m"', "--model"]),
        ({"m.csv": ""}, [], ["m.csv", "no row"]),
        ({"m.json": "[]"}, [], ["m.json", "no row"]),
        ({"m.csv": "question,answer,output\n"}, [], ["no row"]),
        ({"m.jsonl.gz": gzip.compress(b"{}" * 99)[:-9]}, [], ["damaged"]),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_written(empty, files, options, words):
    add(empty, files, *options).refused(*words)


def parquet_with(column):
    """The usual rows as Parquet, with a further column of times."""
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    data = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows("Oslo", "Cusco")).append_column("when", column), data)
    return {"m.parquet": data.getvalue()}


@pytest.mark.parametrize("kind", ["timestamp", "duration"])
def test_parquet_may_hold_times_in_nanoseconds_as_pandas_writes_them(empty, kind):
    pyarrow = pytest.importorskip("pyarrow")
    add(empty, parquet_with(pyarrow.array([10**9] * 3, getattr(pyarrow, kind)("ns"))), *NAMED).ok()
    assert counts(empty) == {"m": (2, 3, 0)}


def test_a_map_in_parquet_is_an_object(empty):
    pyarrow = pytest.importorskip("pyarrow")
    kind = pyarrow.map_(pyarrow.string(), pyarrow.string())
    keyed = ["--expected", "when", "--trust-rules"]
    twice = pyarrow.array([[("city", "Oslo"), ("city", "Lima")]] * 3, kind)
    add(empty, parquet_with(twice), *NAMED).refused("cannot be read")
    add(empty, parquet_with(pyarrow.array([[("city", "Oslo")]] * 3, kind)), *NAMED, *keyed).ok()
    assert '"city": "Oslo"' in empty.read(next(empty.root.glob("kits/*/v1/fixture.jsonl")))


def test_a_value_in_parquet_that_python_cannot_hold_is_refused(empty):
    pyarrow = pytest.importorskip("pyarrow")
    add(empty, parquet_with(pyarrow.array([10**7] * 3, pyarrow.date32())), *NAMED).refused("cannot be read")


def test_an_archive_that_unpacks_past_the_limit_is_refused(empty):
    data = bytearray(zipped("m.jsonl", "{}"))
    size = data.index(b"PK\x01\x02") + 24  # where the directory states the unpacked size
    data[size : size + 4] = (limits.EVIDENCE_BYTES + 1).to_bytes(4, "little")
    add(empty, {"m.zip": bytes(data)}).refused("unpacked", "limit")


def test_a_terminal_is_shown_the_progress(empty):
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
    files = [empty.write(name, rows()) for name in ("a.jsonl", "b.jsonl")]
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        arguments = command("add", "k", *files, "--root", empty.root)
        subprocess.run(arguments, env=environment(), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        shown = b""
        while select.select([screen], [], [], 0.1)[0]:
            shown += screen.read(4096)
    assert all(step in shown for step in (b"Reading file 2 of 2", b"Making the kit", b"Writing kits/k/v1"))
