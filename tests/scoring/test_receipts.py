"""What a receipt holds, where it goes, and how an edit is caught."""

import hashlib
import json
import tomllib
from importlib.metadata import version

import pytest

from generator.evidence.modes import CAVEATS
from tests.scoring.helpers import RECEIPT, not_scored
from tests.support.projects import DEMO, KIT, PAIRED, REPOSITORY, answer, manifest, row, snapshot

ROWS = [row(1, latency_ms=500), row(2, output=answer(1)), row(1, "b"), row(2, "b", transport_status="timeout")]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_what_a_receipt_holds(project):
    project.write(f"{KIT}/checks.py", "# Nothing yet.\n")
    project.score(ROWS, mode=PAIRED).ok()
    receipt, text = project.json(RECEIPT), project.read(RECEIPT)
    listing = "".join(f"{digest(project.read(f'{KIT}/{name}'))}  {name}\n" for name in ("checks.py", "kit.yaml"))
    assert receipt["hashes"] == {
        "fixture": digest(project.read(f"{KIT}/fixture.jsonl")),
        "schema": digest(project.read(f"{KIT}/schema.json")),
        "controls": digest(project.read(f"{KIT}/controls.json")),
        "script": digest(listing),
    }
    assert [receipt[key] for key in ("format", "kit", "version", "mode")] == [3, "pets", "v1", PAIRED]
    assert receipt["manifest"] == manifest()
    assert receipt["inputs"]["c1"] == digest('{"text": "My dog is called Pet 1."}')
    assert receipt["totals"]["cost_per_accepted"] == "unavailable"
    assert [json.loads(line.rstrip(",")) for line in text.splitlines()[-6:-2]] == receipt["attempts"]
    assert str(project.root) not in text
    assert "\r" not in text


def test_caveats_are_part_of_the_format():
    """Verifying compares them word for word, so a change of wording would fail every released receipt."""
    assert digest("\n".join(CAVEATS.values())) == "a1fe29c994413863696b8c5f807cf5ea2dd40b56d3a80edd077dbf3151b87171"


def test_the_order_of_keys_changes_no_byte(project, tmp_path):
    project.score(ROWS, manifest()).ok()
    turned = [dict(reversed(found.items())) for found in (manifest(), *ROWS)]
    project.score(turned[1:], turned[0], "--receipt", tmp_path / "again.json").ok()
    assert (tmp_path / "again.json").read_bytes() == (project.root / RECEIPT).read_bytes()
    assert project.readout(tmp_path / "again.json") == project.readout()


@pytest.mark.parametrize("run_id", ["run-1", "RUN-1", "run/1"])
def test_a_receipt_never_overwrites_another(project, run_id):
    project.score().ok()
    project.score().ok()  # the same bytes lose nothing
    not_scored(project, "never overwrites another", rows=ROWS, provenance=manifest(run_id=run_id))


def test_a_run_is_found_by_its_id_or_its_file(project):
    project.score(ROWS, manifest(run_id="2027/01 a")).ok()
    names = ["pets/v1/2027/01 a", "pets/v1/2027-01-a", f"{KIT}/receipts/2027-01-a.json"]
    assert {project.readout(name)["run_id"] for name in names} == {"2027/01 a"}
    project.run("readout", "pets/v1/2027-01-b").refused("no such receipt", 'Did you mean "pets/v1/2027-01-a"?')
    project.run("readout", "2027-01-a").refused("no such receipt", "pets/v1/2027-01-a")


@pytest.mark.parametrize("run_id", ["..", "../x", ".hidden", "x" * 121])
def test_a_run_id_must_name_a_file(project, run_id):
    not_scored(project, "cannot name a file", provenance=manifest(run_id=run_id))


def test_destinations_that_are_refused(project, monkeypatch):
    monkeypatch.chdir(project.root)
    not_scored(project, "this is a folder", options=["--receipt", "."])
    not_scored(project, f"must be {RECEIPT}", options=["--receipt", f"{KIT}/receipts/other.json"])
    not_scored(project, f"must be {RECEIPT}", options=["--receipt", f"{KIT}/schema.json"])
    not_scored(project, "never overwrites", options=["--receipt", "attempts.jsonl"])
    not_scored(project, 'the manifest says "run-1"', options=["--run-id", "other"])


EDITS = {
    "verdict": (lambda r: r["attempts"][1].update(outcome="accepted"), 'outcome is "accepted", not "task"'),
    "task_pass": (lambda r: r["attempts"][1].update(task_pass=True), "task_pass is true, not false"),
    "1 for true": (lambda r: r["attempts"][0].update(task_pass=1), "attempts[0], task_pass"),
    "failed fields": (lambda r: r["attempts"][1].update(failed_fields=["name"]), "failed_fields is"),
    "output": (lambda r: r["attempts"][0].update(output="No."), 'case "c1", repetition 1'),
    "transport": (lambda r: r["attempts"][3].update(transport_status="ok"), 'not "accepted"'),
    "dropped row": (lambda r: r["attempts"].pop(1), "totals.attempts"),
    "copied row": (lambda r: r["attempts"].append(r["attempts"][0]), "a duplicate of attempts[0]"),
    "no rows": (lambda r: r["attempts"].clear(), "at least one row"),
    "unknown case": (lambda r: r["attempts"][0].update(case_id="c9"), 'no case "c9"'),
    "unknown key": (lambda r: r["attempts"][0].update(bonus=1), 'unknown key "bonus"'),
    "total": (lambda r: r["totals"]["task_acceptance"].update(count=4), "records 4, but recomputing gives 2"),
    "denominator": (lambda r: r["totals"]["configurations"][1]["task_acceptance"].update(of=1), "[1].task_acceptance"),
    "missing cells": (lambda r: r["totals"].update(missing_cells=0), "totals.missing_cells"),
    "cost": (lambda r: r["totals"].update(cost_per_accepted="0.01"), "unavailable"),
    "caveat": (lambda r: r.update(caveat="Proven."), "caveat"),
    "mode": (lambda r: r.update(mode=DEMO), "caveat"),
    "run ID": (lambda r: r.update(run_id="other"), "run_id"),
    "no manifest": (lambda r: r.update(manifest=None), "manifest"),
    "provenance": (lambda r: r["manifest"].pop("retry_policy"), '"retry_policy" is missing'),
    "hash": (lambda r: r["hashes"].update(schema="0" * 64), "hashes.schema"),
    "input": (lambda r: r["inputs"].update(c1="0" * 64), "inputs.c1"),
    "format": (lambda r: r.update(format=4), "a later generator"),
    "no receipt": (lambda r: r.clear(), "this is not a receipt"),
}


@pytest.mark.parametrize(("edit", "words"), EDITS.values(), ids=EDITS)
def test_a_hand_edit_is_caught(project, edit, words):
    project.score(ROWS, mode=PAIRED).ok()
    receipt = project.json(RECEIPT)
    edit(receipt)
    project.write(RECEIPT, receipt)
    assert not project.run("readout", RECEIPT).refused("run-1.json", words).out


@pytest.mark.parametrize("name", ["fixture.jsonl", "schema.json", "controls.json", "kit.yaml", "checks.py"])
def test_a_receipt_is_bound_to_every_byte_of_its_kit(project, name):
    project.write(f"{KIT}/checks.py", "")
    project.score().ok()
    project.write(f"{KIT}/{name}", project.read(f"{KIT}/{name}") + "\n")
    project.run("readout", RECEIPT).refused(name, "has changed since this receipt was made")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("fixture.jsonl", "\n", "\r\n", "only the line ends"),
        ("kit.yaml", "\n", "\r\n", "the line ends are CRLF"),
        ("controls.json", "[", "\ufeff[", "byte-order mark"),
    ],
)
def test_a_change_that_an_editor_made_is_named(project, name, old, new, words):
    project.score().ok()
    project.write(f"{KIT}/{name}", project.read(f"{KIT}/{name}").replace(old, new))
    project.run("readout", RECEIPT).refused(words)


@pytest.mark.parametrize("command", [["readout"], ["compare", RECEIPT], ["rescore"]])
def test_a_released_receipt_is_held_to_its_hash(project, command):
    project.score(ROWS).ok()
    project.release().ok()
    project.edit(RECEIPT, '"latency_ms": 500', '"latency_ms": 5')
    project.run(*command, RECEIPT).refused("frozen by release 0001")


def test_a_receipt_records_the_libraries_that_decide_verdicts_and_each_has_an_upper_bound(project):
    project.score().ok()
    needed = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    bounded = [entry.partition(">=")[0] for entry in needed if "<" in entry]
    assert "jsonschema-rs" in bounded
    assert project.json(RECEIPT)["scored_with"]["libraries"] == {name: version(name) for name in bounded}


def test_more_models_than_a_receipt_can_hold_are_refused_before_anything_is_written(project):
    lines = [
        f"Is {number} even?,{('yes', 'no')[number % 2]},m{model},yes" for model in range(1001) for number in (1, 2)
    ]
    table = project.write("results.csv", "\n".join(["question,expected,model,output", *lines]))
    before = snapshot(project.root)
    project.run("add", "parity", table).refused("1,001 models", "limit of 1,000")
    assert snapshot(project.root) == before
