"""The Python functions give what the commands give."""

import csv
import json
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from generator import api
from generator.cli.usage import make_parser
from generator.evidence.jsontext import plain
from tests.support.projects import make_project

ROWS = [
    {
        "model": model,
        "topic": "odd" if n % 2 else "even",
        "question": f"{n} + 1?",
        "answer": n + 1,
        "output": text,
    }
    for model, wrong in (("small", {2, 3}), ("large", {3}))
    for n in range(6)
    for text in [str(n + 1 + (n in wrong))]
]


@pytest.fixture
def site(tmp_path):
    return make_project(tmp_path / "project")


def counts(report):
    return {model.id: (model.task_acceptance.count, model.task_acceptance.of) for model in report.configurations}


def refusal(call, *arguments, **options):
    with pytest.raises(api.Refused) as refused:
        call(*arguments, **options)
    return refused.value


@pytest.mark.parametrize(
    "form",
    [list, iter, pd.DataFrame, pa.Table.from_pylist, lambda rows: pd.DataFrame(rows).set_index(["model", "question"])],
    ids=["list", "iterator", "pandas", "arrow", "index"],
)
def test_rows_in_any_form_give_the_kit_and_the_counts_that_a_file_gives(site, form, capsys):
    added = api.add("sums", form(ROWS), root=site.root, class_="topic", run_id="first")
    assert capsys.readouterr() == ("", "")
    assert (added.receipt, counts(added.readout)) == ("sums/v1/first", {"small": (4, 6), "large": (5, 6)})
    site.write("results.jsonl", "".join(json.dumps(row) + "\n" for row in ROWS))
    site.run("add", "filed", "results.jsonl", "--class", "topic").ok()
    fixtures = [(site.root / f"kits/{kit}/v1/fixture.jsonl").read_bytes() for kit in ("sums", "filed")]
    assert fixtures[0] == fixtures[1]


def test_a_run_goes_from_rows_to_a_verified_bundle_and_back(site):
    added = api.add("sums", ROWS, root=site.root, run_id="first", date=date(2027, 1, 4))
    assert (added.left_out, added.notes) == (["topic"], [])
    printed = json.loads(site.run("readout", added.receipt, "--json").ok().out)
    for report in (added.readout, api.readout(added.receipt, root=site.root)):
        assert json.loads(json.dumps(report, default=plain)) == printed

    assert "kits/sums/v1/receipts/first.json" in str(refusal(api.release, all=True, note="First", root=site.root))
    assert "kits/sums/v1/kit.yaml" in api.build(root=site.root).drafts
    released = api.release("kits/sums", note="--first--", yes=True, root=site.root)
    built = api.build(root=site.root)
    assert (released.number, built.drafts) == (1, [])

    run = built.folder / "kits/sums/v1/receipts/first"
    verified = api.verify(run / "bundle.zip", release_id=released.id)
    assert (verified.receipt, counts(verified.totals)) == (added.receipt, counts(added.readout))
    refusal(api.verify, run / "bundle.zip", release_id="0" * 64)
    published = csv.DictReader((run / "results.csv").read_text(encoding="utf-8-sig").splitlines())
    frame = pd.DataFrame(api.attempts(added.receipt, root=site.root))
    assert frame[["model", "case_id", "outcome", "output"]].values.tolist() == [
        [row["configuration_id"], row["case_id"], row["outcome"], row["output"]] for row in published
    ]


def test_the_notes_say_what_a_figure_lacks(site):
    api.add("sums", ROWS, root=site.root, run_id="first")
    later = pd.DataFrame([ROWS[0] | {"output": np.nan}, *ROWS[1:4]])
    added = api.add("sums", later, root=site.root, run_id="later", date="2027-01-04")
    assert added.notes == ["small: 2 answers missing", "small: 1 answer lost to a failed request"]
    assert "2 answers missing" in repr(added) and len(repr(added)) < 200


def test_an_edited_receipt_gives_no_rows_and_no_figures(site):
    receipt = api.add("sums", ROWS, root=site.root, run_id="first").receipt
    site.edit("kits/sums/v1/receipts/first.json", '"output": "6"', '"output": "60"')
    for call in (api.attempts, api.readout):
        assert refusal(call, receipt, root=site.root).problems[0].code in ("verdict", "changed")


def test_the_gate_is_a_result(site):
    receipt = api.add("sums", ROWS, root=site.root).receipt
    assert api.compare(receipt, root=site.root, pair={"small": "large"}, max_drop=0).gate.passed
    worse = api.compare(receipt, receipt, root=site.root, pair="large=small", min={"task-acceptance": "70%"})
    assert [breach.kind for breach in worse.gate.breaches] == ["min"]
    assert len(worse.configurations[0].regressed) == 1


def test_values_of_numpy_and_pandas_are_read_and_missing_scores_stay_open(site):
    frame = pd.DataFrame(
        {
            "question": ["One?", "Two?", "Three?"],
            "output": ["a", "b", "c"],
            "passages": [np.array(["p", "q"]), np.array(["r"]), np.array(["s"])],
            "rating": [np.int64(5), Decimal("2.5"), np.nan],
            "when": [pd.Timestamp("2027-01-04"), pd.NaT, pd.NaT],
        }
    )
    options = {"context": "passages", "verdict": "rating", "range": {"rating": "1:5"}, "pass_": {"rating": 4}}
    added = api.add("notes", frame, root=site.root, model="rag", **options)
    rows = api.attempts(added.receipt, root=site.root)
    assert [(row.outcome, *row.scores.values()) for row in rows] == [("accepted", 5), ("task", 2.5), ("ungraded", None)]
    assert rows[0].recorded.context == ["p", "q"]


@pytest.mark.parametrize(
    ("rows", "options", "code", "words"),
    [
        (ROWS, {"runid": "a"}, "usage", 'Did you mean "run_id"?'),
        (ROWS, {"help": True}, "usage", "no such option"),
        (ROWS, {"id": ["question", "model"]}, "usage", "takes one value"),
        (ROWS, {"differing": "ignore"}, "usage", "invalid choice"),
        (ROWS, {"models": ["output"], "reply": "output"}, "usage", "leave out --reply"),
        ("results.csv", {}, "shape", "expected rows, found str"),
        ([ROWS[0], ("a", "b")], {}, "shape", "rows, row 2: expected a dict, found tuple"),
        ([ROWS[0] | {"output": object()}], {}, "shape", "rows, row 1, output: this value cannot be written as JSON"),
        (pd.DataFrame([[1, 2]], columns=["output", "output"]), {}, "duplicate", 'two columns are named "output"'),
        ([{"question": "1 + 1?", "answer": 2, "output": "2"}], {}, "ambiguous", "nothing says which model"),
        ([{"q": "1 + 1?", "x": 2, "y": "2"}], {}, "ambiguous", 'model_from="NAME"'),
    ],
)
def test_bad_rows_and_options_are_refused_and_nothing_is_written(site, rows, options, code, words):
    refused = refusal(api.add, "sums", rows, root=site.root, **options)
    assert refused.problems[0].code == code
    assert words in str(refused)
    assert "rows.jsonl" not in str(refused)
    assert not (site.root / "kits/sums").exists()


@pytest.mark.parametrize("command", ["add", "readout", "compare", "release", "build", "verify"])
def test_an_option_that_takes_a_list_keeps_every_value_that_it_is_given(command):
    for action in make_parser(command)[1].parsers[command]._actions:
        if action.option_strings and (isinstance(action.default, list) or action.nargs in ("+", "*")):
            assert (action.default, type(action).__name__) in (([], "_AppendAction"), ([], "_ExtendAction")), action
