"""What `assert` demands of attempts and manifests in each mode, and how it reads their files."""

import json

import pytest

from tests.scoring.helpers import RECEIPT, attempts, counts, not_scored
from tests.support.projects import DEMO, KIT, PAIRED, RECORDED, answer, configuration, jsonl, manifest, row

BOTH = [row(1, "a"), row(1, "b")]
LINE = json.dumps(row(1))


def without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}


def test_a_demo_needs_no_provenance_and_claims_none(project):
    rows = [
        {"case_id": "c1", "output": answer(1), "model_id": "some-model"},
        {"case_id": "c2", "output": answer(2), "transport_status": "timeout"},
        {"case_id": "c3"},
    ]
    project.score(rows, None, "--run-id", "run-1", mode=DEMO).ok()
    assert [found["outcome"] for found in attempts(project)] == ["accepted", "transport", "incomplete"]
    assert "No model was run" in project.json(RECEIPT)["caveat"]
    found = counts(project)
    assert (found["id"], found["model_id"], found["failed_transports"]) == ("demo", None, 1)
    assert (found["schema_pass"], found["task_acceptance"]) == ({"count": 1, "of": 1}, {"count": 1, "of": 3})


def test_a_demo_with_a_manifest_is_still_credited_to_no_model(project):
    project.score(BOTH, manifest(), mode=DEMO).ok()
    assert "scripted-a" not in project.run("readout", RECEIPT).ok().out


@pytest.mark.parametrize("mode", [PAIRED, RECORDED])
def test_a_real_run_needs_a_manifest(project, mode):
    project.run("assert", "pets", "--outputs", project.write("a.jsonl", BOTH), "--mode", mode).refused("a manifest")
    assert not (project.root / KIT / "receipts").exists()


@pytest.mark.parametrize("mode", [PAIRED, RECORDED])
@pytest.mark.parametrize("key", manifest())
def test_each_manifest_key_is_required(project, mode, key):
    not_scored(project, f'the key "{key}" is missing', provenance=without(manifest(), key), mode=mode)
    not_scored(project, f"manifest.json, {key}: expected", provenance=manifest(**{key: " "}), mode=mode)


@pytest.mark.parametrize("key", configuration("b"))
def test_each_configuration_key_is_required(project, key):
    for spoiled in (without(configuration("b"), key), configuration("b") | {key: ""}, configuration("b") | {key: None}):
        provenance = manifest(configurations=[configuration("a"), spoiled])
        not_scored(project, "configurations[1]", key, provenance=provenance, mode=PAIRED)


@pytest.mark.parametrize("time", ["09:00:00Z", "09:00:00.123456789+05:30", "09:00-0500"])
def test_timestamps_with_a_zone(project, time):
    project.score(BOTH, manifest(started_at=f"2027-01-01T{time}")).ok()


@pytest.mark.parametrize(
    "timestamp", ["2027-01-01T09:00:00", "2027-01-01", "2027-02-30T09:00Z", "2027-01-01x09Z", "2027-01-01T24:00Z"]
)
def test_other_timestamps(project, timestamp):
    not_scored(project, "an ISO timestamp with a time zone", provenance=manifest(started_at=timestamp))


@pytest.mark.parametrize("ids", ["a", "abc"])
def test_only_a_recorded_run_has_other_than_two_configurations(project, ids):
    rows = [row(1, name) for name in ids]
    not_scored(project, "exactly two models", RECORDED, rows=rows, mode=PAIRED)
    project.score(rows, mode=RECORDED).ok()


@pytest.mark.parametrize(
    ("ids", "words"),
    [(["a", "a"], "duplicate"), (["x/y", "x-y"], "collides"), (["A", "a"], "collides"), (["a", "."], "only dots")],
)
def test_configuration_ids_must_be_distinct_as_paths(project, ids, words):
    rows = [row(1, name) for name in ids]
    not_scored(project, words, rows=rows, provenance=manifest(ids), mode=PAIRED)
    not_scored(project, words, rows=rows, mode=DEMO)


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        *((without(row(2), key), f'"{key}" is missing') for key in row(2) if key != "output"),
        (without(row(2), "output"), "ok but there is no output"),
        (row(2, output=None), "ok but there is no output"),
        (row(2, output={"animal": "cat"}), "An output is the raw text"),
        (row(9), 'has no case "c9"'),
        (row(2, "c"), 'has no model with the ID "c"'),
        (row(2, repetition=0), "at least 1"),
        (row(2, repetition=1.5), "a whole number"),
        (row(2, repetition=True), "a whole number"),
        (row(2, repetition="1"), "Remove the quotes"),
        (row(2, repetition=3), "past the manifest's 2"),
        (row(2, attempt=0), "at least 1"),
        (row(2, attempt=2), "a gap in attempt numbers"),
        (row(1, attempt=3), "attempt 3 has no attempt 2"),
        (row(1, attempt=1), "a duplicate of line 1"),
        (row(2, transport_status="OK"), 'Did you mean "ok"?'),
        (row(2, model_id="scripted-b"), 'expected the model_id of model "a"'),
        (row(2, route="other"), "expected the route"),
        (row(2, latency_ms=-1), "at least 0"),
        (row(2, usage={"prompt_tokens": -1}), "usage.prompt_tokens"),
        ([row(2)], "one row on each line"),
    ],
)
def test_bad_rows(project, spoiled, words):
    provenance = manifest(repetitions=2)
    not_scored(project, "attempts.jsonl, line 3", words, rows=[*BOTH, spoiled], provenance=provenance, mode=PAIRED)


@pytest.mark.parametrize(("rows", "words"), [([], "there is no attempt"), ([row(1)], "Keep these rows")])
def test_an_empty_or_one_sided_run_is_not_paired(project, rows, words):
    not_scored(project, words, rows=rows, provenance=manifest(), mode=PAIRED)
    assert project.read("attempts.jsonl") == jsonl(rows)


def test_a_partial_paired_run_reports_actual_counts(project):
    rows = [row(1, model_id="scripted-a", route="test"), row(2, "b", output="")]
    project.score(rows, manifest(repetitions=3), mode=PAIRED).ok()
    receipt = project.json(RECEIPT)
    assert receipt["totals"]["task_acceptance"] == {"count": 1, "of": 2}
    assert receipt["totals"]["missing_cells"] == 16
    assert "nothing here can authenticate" in receipt["caveat"]


def test_only_known_keys_are_copied(project):
    error = {"code": 500, "message": "x" * 999, "body": "private"}
    rows = [row(1, headers="private", outcome="accepted", latency=3, transport_status="error", error=error)]
    result = project.score(rows, manifest(configurations=[configuration("a", key="private")], cwd="private")).ok()
    assert "private" not in project.read(RECEIPT)
    assert attempts(project)[0]["error"] == {"code": 500, "message": "x" * 200}
    assert attempts(project)[0]["outcome"] == "transport"
    assert 'Did you mean "latency_ms"?' in result.err


def test_usage_in_an_unknown_shape_is_not_dropped_in_silence(project):
    assert '"usage.inputTokens" is not copied' in project.score([row(1, usage={"inputTokens": 5})]).ok().err
    assert counts(project)["usage"]["input"] is None


@pytest.mark.parametrize(
    "text",
    [f"\ufeff{LINE}\r\n", f"\n{LINE}\n \n", LINE, jsonl([row(1, repetition=1.0, latency_ms=None, error=None)])],
    ids=["Windows", "blank lines", "no final line end", "data frame"],
)
def test_harmless_ways_to_save_a_file_give_the_same_receipt(project, text):
    project.score([row(1)]).ok()
    plain = project.read(RECEIPT)
    (project.root / RECEIPT).unlink()
    project.score(text, manifest("a")).ok()
    assert project.read(RECEIPT) == plain


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"```json\n{LINE}\n```\n", "a Markdown code fence"),
        (f"# A run\n{LINE}\n", "a comment"),
        (f"{LINE},\n", "a trailing comma"),
        (f"{LINE[:-1]}, }}\n", "a trailing comma"),
        (f"{LINE}\r{LINE}\r", "lines that end in CR alone"),
        (f'{LINE}\n{{"case_id": \n', "line 2, column 12: not valid JSON: the text ends"),
        ("case_id,output\n", 'found "case_id,output"'),
        ('{"case_id": "c1", "case_id": "c2"}', 'duplicate key "case_id"'),
        ('{"latency_ms": NaN}', "the number NaN"),
        ("[" * 5000 + "1", "limit of 100 levels"),
        (f'{LINE}\n{{"output": "é"}}'.encode("cp1252"), "line 2: the text is not UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_is_not_jsonl_is_refused_by_its_cause(project, content, words):
    not_scored(project, "attempts.jsonl, line", words, rows=content, mode=DEMO)


def test_an_empty_manifest(project):
    not_scored(project, "manifest.json", "the file is empty", provenance="\n")


def test_bad_lines_of_both_kinds_come_together(project):
    not_scored(
        project, "line 2, repetition", "line 3, column", rows=jsonl([row(1), row(2, repetition=0)]) + "x", mode=DEMO
    )


def test_too_many_attempts(project, monkeypatch):
    monkeypatch.setattr("generator.evidence.limits.ATTEMPTS", 5)
    not_scored(project, "exceeds the limit of 5 rows")


@pytest.mark.parametrize("output", ["a\u2028b\x85c", "x\ud83d", "\x00\x1b"], ids=ascii)
def test_any_output_survives_in_a_receipt(project, output):
    line = json.dumps(row(1, output=output), ensure_ascii=False).encode("utf-8", "backslashreplace")
    project.score(line, manifest("a")).ok()
    assert [found["output"] for found in attempts(project)] == [output]
    assert len(project.read(RECEIPT).splitlines()) == project.read(RECEIPT).count("\n")
    assert counts(project)["outcomes"]["parse"] == 1


def test_an_error_given_as_text_becomes_its_message(project):
    project.score([row(1, transport_status="error", error="Busy.")]).ok()
    assert attempts(project)[0]["error"] == {"message": "Busy."}


def test_a_file_that_is_wrong_throughout_gets_a_short_report(project):
    result = not_scored(project, "And at least 170 more", rows=[row(1, repetition=-n) for n in range(500)])
    assert len(result.err.splitlines()) < 70
