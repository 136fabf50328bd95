"""What holds for every format: the files written, the options, and the refusals."""

import itertools
import json
import shlex
from gzip import compress

import pytest

from tests.importers.files import EVERY_OPTION, SAMPLES, batch_row, chat, inspect_file, inspect_sample
from tests.support.projects import answer, cli, jsonl, process, row, snapshot


def as_text(content):
    return jsonl(content) if isinstance(content, list) else json.dumps(content, indent=2)


def test_it_needs_no_project(tmp_path):
    (tmp_path / "batch.jsonl").write_text(jsonl(SAMPLES["provider"]))
    process("import", "provider", "batch.jsonl", "--attempts", "run.jsonl", cwd=tmp_path).ok()
    assert sorted(snapshot(tmp_path)) == ["batch.jsonl", "run.jsonl", "run.manifest.json"]


def test_the_next_command_works_as_printed(desk):
    imported = desk.take("promptfoo", SAMPLES["promptfoo"], "--root", desk.project.root, to="my run")
    assert "Fill in the nulls" not in imported.result.out
    words = shlex.split(imported.result.out.splitlines()[-1].replace("KIT", "pets"))
    assert "2 of 2" in cli(*words[1:]).ok().out


def test_what_is_unknown_is_null_until_the_options_supply_it(desk):
    file = desk.write(SAMPLES["provider"])
    first = desk.take("provider", file)
    assert first.manifest["run_id"] is first.manifest["started_at"] is first.configuration["parameters"] is None
    for option in ("--run-id", "--started-at", "--retry-policy", "--route", "--parameters"):
        assert option in first.result.out
    assert "--model" not in first.result.out
    desk.score(first).refused("run_id", "configurations[0].route", "Fill it in")

    options = [word for word in EVERY_OPTION if word not in ("--ordering", "by case")]
    second = desk.take("provider", file, *options, "--route", "a local server")
    assert "Fill in the nulls" not in second.result.out
    assert second.configuration["sdk_version"] == "client==1.0"
    assert desk.readout(second)[0]["task_acceptance"] == {"count": 2, "of": 2}


def test_an_option_can_name_one_configuration(desk):
    other = [batch_row(1, chat("other"))]
    names = ("--configuration", "a", "--configuration", "b")
    options = ("--route", "b=there", "--route", "here", "--parameters", 'a={"stop": "x=y"}', "--rate", "b=1,2")
    a, b = desk.take("provider", SAMPLES["provider"], other, *names, *options).manifest["configurations"]
    assert (a["route"], a["parameters"], "rates" in a) == ("here", {"stop": "x=y"}, False)
    assert (b["route"], b["parameters"], b["rates"]["output"]) == ("there", None, "2")


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (("--started-at", "2027-01-01 09:00"), 2, "time zone"),
        (("--route", "scriptd=x"), 2, 'Did you mean "scripted"?'),
        (("--configuration", "a", "--configuration", "b"), 2, "once for each"),
        (("--parameters", "[1]"), 1, "expected a JSON object"),
        (("--parameters", "{temperature: 0}"), 1, "not valid JSON"),
        (("--configuration", ".."), 1, "only dots"),
        (("--id-from", "nothing"), 1, 'no case ID under "nothing"'),
    ],
)
def test_a_wrong_option_is_named(desk, options, code, words):
    assert words in desk.refusal("provider", SAMPLES["provider"], *options, code=code)


def test_other_attempts_are_never_overwritten(desk):
    desk.take("provider", SAMPLES["provider"])
    assert "attempts.jsonl: this file exists" in desk.refusal("provider", [batch_row(3)])


def test_an_edited_manifest_is_never_overwritten(desk):
    desk.take("provider", SAMPLES["provider"])
    desk.project.edit("out/attempts.manifest.json", '"run_id": null', '"run_id": "mine"')
    assert "manifest.json: this file exists" in desk.refusal("provider", SAMPLES["provider"])


@pytest.mark.parametrize("content", ["{}", "null", "false", "notes"])
def test_no_attempts_are_written_when_the_manifests_path_is_taken(desk, content):
    desk.project.write("out/attempts.manifest.json", content)
    assert "this file exists" in desk.refusal("provider", SAMPLES["provider"])


def test_no_attempts_are_left_when_the_manifest_cannot_be_written(desk):
    file = desk.write(SAMPLES["provider"])
    assert "manifest.json" in desk.refusal("provider", file, "--manifest", file / "manifest.json")


def test_the_two_outputs_cannot_be_one_file(desk):
    same = desk.project.root / "out/attempts.jsonl"
    assert "the same file" in desk.refusal("provider", SAMPLES["provider"], "--manifest", same)


@pytest.mark.parametrize(("given", "real"), list(itertools.permutations(SAMPLES, 2)))
def test_the_wrong_format_says_which_it_looks_like(desk, given, real):
    assert f"Use `import {real}`" in desk.refusal(given, SAMPLES[real])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ([{"custom_id": "c1", "method": "POST", "body": {"messages": []}}], "a batch's input"),
        ([row(1)], "assert --outputs"),
        ({"results": {"task": {}}, "configs": {}}, "samples_*.jsonl"),
    ],
)
def test_a_neighbouring_file_is_recognised(desk, content, words):
    assert words in desk.refusal("provider", content)


@pytest.mark.parametrize("format_", SAMPLES)
class TestEachFormat:
    def test_a_file_given_twice_is_refused(self, desk, format_):
        twice = (SAMPLES[format_], SAMPLES[format_])
        assert "given twice" in desk.refusal(format_, *twice, "--duplicates", "repetitions")

    def test_a_file_saved_on_windows_gives_the_same_rows(self, desk, format_):
        text = "\ufeff\n" + as_text(SAMPLES[format_]) + "\n\n"
        saved = desk.take(format_, desk.write(text.replace("\n", "\r\n")), to="windows")
        assert saved.rows == desk.take(format_, SAMPLES[format_]).rows

    @pytest.mark.parametrize("saved_as", [lambda text: text.encode("utf-16"), lambda text: compress(text.encode())])
    def test_utf_16_and_gzip_give_the_same_rows(self, desk, format_, saved_as):
        saved = desk.take(format_, desk.write(saved_as(as_text(SAMPLES[format_]))), to="saved")
        assert saved.rows == desk.take(format_, SAMPLES[format_]).rows

    def test_a_legacy_code_page_is_named(self, desk, format_):
        text = as_text(SAMPLES[format_]).replace("Pet", "Bête")
        assert "UTF-8" in desk.refusal(format_, desk.write(text.encode("cp1252")))

    def test_a_file_that_was_cut_off_is_refused(self, desk, format_):
        assert "not valid JSON" in desk.refusal(format_, desk.write(as_text(SAMPLES[format_])[:-20]))

    def test_an_empty_file_is_refused(self, desk, format_):
        assert "nothing to import" in desk.refusal(format_, desk.write(""))


def test_a_case_that_is_answered_twice_is_refused(desk):
    message = desk.refusal("provider", [batch_row(1), batch_row(2), batch_row(1, chat("again"))])
    assert 'line 3: case "c1"' in message
    assert "line 1" in message
    assert "--duplicates" in message


def test_the_user_can_call_duplicates_repetitions(desk):
    first, second = (
        inspect_file([inspect_sample(1, epoch=epoch) for epoch in (1, 2)], run_id=run, config={"epochs": 2})
        for run in "xy"
    )
    imported = desk.take("inspect", first, second, "--duplicates", "repetitions")
    assert imported.column("repetition") == [1, 2, 3, 4]
    assert imported.manifest["run_id"] == "x+y"
    assert desk.readout(imported)[0]["task_acceptance"] == {"count": 4, "of": 4}


def test_the_user_can_call_duplicates_retries(desk):
    failed = [batch_row(1, {"error": {"message": "busy"}}, 429), batch_row(2)]
    again = [batch_row(1, chat(answer(1), id="another"))]
    imported = desk.take("provider", failed, again, "--duplicates", "retries")
    assert imported.column("case_id", "repetition", "attempt", "transport_status") == [
        ("c1", 1, 1, "error"),
        ("c2", 1, 1, "ok"),
        ("c1", 1, 2, "ok"),
    ]


def test_a_copy_of_a_reply_is_never_a_repetition(desk):
    overlapping = ([batch_row(1), batch_row(2)], [batch_row(2), batch_row(3)])
    assert "a copy of the reply" in desk.refusal("provider", *overlapping, "--duplicates", "repetitions")


def test_with_a_source_what_is_unknown_may_stay_so(desk):
    files = (SAMPLES["provider"], [batch_row(1, chat("other", model="other"))])
    assert "--source" in desk.take("provider", *files, to="without").result.out
    imported = desk.take("provider", *files, "--source", "A colleague.", "--run-id", "r", "--root", desk.project.root)
    assert (imported.manifest["started_at"], "Fill in the nulls" in imported.result.out) == (None, False)
    words = shlex.split(imported.result.out.splitlines()[-1].replace("KIT", "pets"))
    assert "2 of 2" in cli(*words[1:]).ok().out
