"""Published evaluations go through `add`, `release` and `build` with no script, and give their own figures."""

import shlex

import pytest

from tests.support.projects import cli, make_project, shared


def published(tmp_path, monkeypatch, folder, first, options):
    """The readout of each configuration, and what `add` printed."""
    monkeypatch.chdir(shared(f"data/leaderboards/{folder}"))
    others = sorted({path.name for path in shared(f"data/leaderboards/{folder}").iterdir()} - {first, "rules.yaml"})
    project = make_project(tmp_path)
    printed = project.run("add", "k", first, *others, *shlex.split(options), "--run-id", "r").ok().text
    project.publish()
    assert (project.site / "kits/k/v1/receipts/r/index.html").exists()
    return {entry["id"]: entry for entry in project.readout("k/v1/r")["configurations"]}, printed


def counts(readout):
    return {
        name.rpartition("/")[2]: (
            entry["task_acceptance"]["count"],
            entry["task_acceptance"]["of"],
            entry["missing_cells"],
        )
        for name, entry in readout.items()
    }


def test_json_in_fences_and_prose(tmp_path, monkeypatch):
    options = "--rules rules.yaml --id id --input question --expected answer --reply output.0 --model-from generator"
    readout, _ = published(tmp_path, monkeypatch, "zeroeval-gsm", "gpt-4o-2024-08-06.json.gz", options)
    assert counts(readout) == {
        "claude-3-5-sonnet-20241022": (1275, 1319, 0),
        "gpt-4o-2024-08-06": (1269, 1319, 0),
        "mistral-large-2407": (1260, 1319, 0),
        "claude-3-5-haiku-20241022": (1246, 1319, 0),
        "gpt-4o-mini-2024-07-18": (1243, 1319, 0),
        "gemini-1.5-flash": (1205, 1319, 0),
        "gemini-1.5-flash-exp-0827": (647, 681, 638),
    }


MMLU_PRO = (
    "--rules rules.yaml --id question_id --input question options --expected answer --class category "
    "--reply model_outputs generated_text"
)


def test_multiple_choice_at_size(tmp_path, monkeypatch):
    options = f"{MMLU_PRO} --differing skip"
    readout, printed = published(tmp_path, monkeypatch, "mmlu-pro", "Meta-Llama-3-70B.zip", options)
    assert counts(readout) == {
        "Meta-Llama-3-70B": (6258, 12032, 0),
        "Qwen1.5-72B-Chat": (5673, 12032, 0),
        "DeepSeek-Coder-V2": (5555, 10341, 1691),
        "Meta-Llama-3_1-70B-Instruct": (7519, 12018, 14),
        "Meta-Llama-3_1-8B-Instruct": (5208, 12018, 14),
        "gemini-1.5-flash-002": (7632, 11964, 68),
        "gemini-1.5-pro-002": (8409, 11972, 60),
        "jamba-1.5-large": (5788, 11984, 48),
    }
    assert "43 entries that are not rows" in printed
    assert "disagree in 4,888" in printed


def test_another_edition_of_the_questions_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(shared("data/leaderboards/mmlu-pro"))
    files = ["Meta-Llama-3-70B.zip", "jamba-1.5-large.zip"]
    make_project(tmp_path)
    cli("add", "k", *files, *shlex.split(MMLU_PRO), "--root", tmp_path).refused("48 of 12,032 rows", "--differing skip")


def test_a_model_as_judge(tmp_path, monkeypatch):
    options = "--rules rules.yaml --input instruction --class dataset --reply output_2 --verdict preference"
    options += " --graded-by alpaca_eval_gpt4"
    readout, printed = published(tmp_path, monkeypatch, "alpaca-eval", "gpt4.json.gz", options)
    assert counts(readout) == {"gpt4": (761, 805, 0), "claude-2": (734, 805, 0)}
    assert [round(entry["metrics"]["score"], 4) for entry in readout.values()] == [0.9528, 0.9136]
    assert [entry["ungraded"] for entry in readout.values()] == [0, 1]
    assert "as graded by alpaca_eval_gpt4" in printed


def test_a_programs_verdicts_in_parts(tmp_path, monkeypatch):
    options = "--input prompt --reply response --verdict follow_instruction_list --graded-by ifeval-strict"
    readout, _ = published(tmp_path, monkeypatch, "ifeval", "gpt-4.jsonl.gz", options)
    assert counts(readout) == {"gpt-4": (417, 540, 0)}
    assert readout["gpt-4"]["parts"] == {"count": 697, "of": 832}
    assert readout["gpt-4"]["verdicts"] == "recorded"


def test_partial_credit(tmp_path, monkeypatch):
    options = "--rules rules.yaml --id id --repetition repetition --input text --expected entities --reply reply"
    readout, _ = published(tmp_path, monkeypatch, "ner", "VanillaOpenAI.jsonl.gz", options)
    expected = {
        "VanillaOpenAI": (257, 950, 2380, 1281, 840, 0.6918),
        "Marvin": (287, 929, 2418, 1482, 729, 0.6862),
        "Instructor": (126, 948, 2442, 3223, 772, 0.5501),
        "LMFormatEnforcer": (28, 950, 845, 2108, 2375, 0.2738),
    }
    for name, (accepted, of, hits, extras, misses, f1) in expected.items():
        metrics = readout[name]["metrics"]
        assert counts(readout)[name] == (accepted, of, 950 - of)
        assert round(metrics["f1"], 4) == f1
        assert metrics["precision"] == pytest.approx(hits / (hits + extras), abs=5e-5)
        assert metrics["recall"] == pytest.approx(hits / (hits + misses), abs=5e-5)


def test_worked_solutions_as_keys_give_the_publishers_own_verdicts(tmp_path):
    project = make_project(tmp_path)
    for model, passes, kind in (("6b_finetuning", 286, "mixed"), ("175b_verification", 742, "recomputed")):
        columns = ["--reply", f"{model}.solution", "--verdict", f"{model}.is_correct", "--model", model]
        project.run("add", "k", shared("data/gsm8k/solutions.jsonl"), *columns, "--run-id", model).ok()
        [entry] = project.readout(f"k/v1/{model}")["configurations"]
        assert (entry["verdicts"], entry["source"]) == (kind, {"accepted": passes, "differing": 0})


def test_a_column_named_answer_that_is_the_reply(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shared("data/leaderboards/simple-evals-math"))
    files, project = sorted(path.name for path in folder.glob("*.jsonl.gz")), make_project(tmp_path)
    options = "--input instruction --reply answer --verdict is_correct --id id --run-id r"
    project.run("add", "k", *files, *options.split()).ok()
    readout = {entry["id"]: entry for entry in project.readout("k/v1/r")["configurations"]}
    assert sorted(counts(readout).values()) == [(96, 200, 0), (161, 198, 2), (164, 200, 0)]


def test_an_agents_repeated_trials(tmp_path, monkeypatch):
    monkeypatch.chdir(shared("data/leaderboards/tau-bench"))
    options = "--input info.task.instruction --transcript traj --verdict reward --id task_id --repetition trial"
    project = make_project(tmp_path)
    project.run("add", "k", "gpt-4o.json.gz", *shlex.split(options), "--run-id", "r").ok()
    [readout] = project.readout("k/v1/r")["configurations"]
    assert readout["task_acceptance"] == {"count": 84, "of": 200}
    figures = [[round(readout["metrics"][f"pass-{kind}-{k}"], 3) for k in (1, 2, 3, 4)] for kind in ("all", "any")]
    assert figures == [[0.42, 0.273, 0.22, 0.2], [0.42, 0.567, 0.66, 0.72]]
