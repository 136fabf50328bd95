"""Where the rules cannot tell, an answer is undecided, its figures are ranges, and a grade settles it."""

import json
import random
import shlex
import zipfile

import pytest

from tests.authoring.adding import KIT, add, outcomes, receipt, rows, run_suggested
from tests.authoring.test_add_kits import only, rules, settings
from tests.authoring.test_add_replies import table
from tests.authoring.test_new import new
from tests.support.projects import make_project, shared


def ranges(project):
    """The accepted answers of each model, those that could be, and the whole."""
    found = {}
    for entry in receipt(project)["totals"]["configurations"]:
        accepted, undecided = entry["task_acceptance"], entry["outcomes"].get("ungraded", 0)
        found[entry["id"].rpartition("/")[2]] = accepted["count"], accepted["count"] + undecided, accepted["of"]
    return found


@pytest.mark.parametrize(
    ("folder", "options", "published"),
    [
        ("zeroeval-crux", "--input question --id id", [37.75, 75.12, 80.75, 87.00]),
        ("zeroeval-math-l5", "--input problem", [7.91, 48.54, 51.87, 55.34]),
    ],
)
def test_with_no_rules_a_leaderboards_ranges_are_narrow_and_near_its_figures(empty, folder, options, published):
    files = sorted(shared(f"data/leaderboards/{folder}").glob("*.gz"))
    options += " --expected answer --reply output.0 --model-from generator --run-id r"
    empty.run("add", "k", *files, *shlex.split(options)).ok()
    for (low, high, of), figure in zip(ranges(empty).values(), published, strict=True):
        assert 100 * low / of - 1.5 < figure < 100 * high / of + 1.5
        assert 100 * (high - low) / of < 10


def assert_agreement(project, replies, most_undecided):
    """`replies` are a key, a reply and its publisher's verdict, which `add` is not shown."""
    add(project, table(*((key, reply) for key, reply, _ in replies))).ok()
    pairs = zip(outcomes(project), replies, strict=True)
    agreeing = [(outcome == "accepted") == passes for outcome, (_, _, passes) in pairs if outcome != "ungraded"]
    assert sum(agreeing) >= 0.99 * len(agreeing)
    assert len(replies) - len(agreeing) <= most_undecided * len(replies)


@pytest.mark.parametrize("model", ["6b_finetuning", "175b_verification"])
def test_verdicts_on_worked_solutions_agree_with_the_publishers(empty, model):
    found = map(json.loads, shared("data/gsm8k/solutions.jsonl").read_text("utf-8").splitlines())
    replies = [(row["ground_truth"], row[model]["solution"], row[model]["is_correct"]) for row in found]
    assert_agreement(empty, replies, 0.01)


@pytest.mark.parametrize(
    ("model", "most_undecided"), [("Meta-Llama-3-70B", 0.02), ("DeepSeek-Coder-V2", 0.03), ("Qwen1.5-72B-Chat", 0.25)]
)
def test_verdicts_on_multiple_choice_agree_with_the_publishers(empty, model, most_undecided):
    with zipfile.ZipFile(shared(f"data/leaderboards/mmlu-pro/{model}.zip")) as archive:
        found = [row for row in json.loads(archive.read(archive.namelist()[0])) if isinstance(row, dict)][::4]
    texts = [row.get("model_outputs") or row.get("generated_text") for row in found]
    replies = [(row["answer"], text, row["pred"] == row["answer"]) for row, text in zip(found, texts, strict=True)]
    assert_agreement(empty, replies, most_undecided)


@pytest.mark.parametrize(
    ("name", "right", "undecided"),
    [
        ("answer-mid-line", 5, 1),
        ("boxed", 5, 0),
        ("hindi", 4, 0),
        ("letter-revised", 1, 1),
        ("lower-case-keys", 5, 0),
        ("number-in-expression", 1, 6),
        ("one-odd-key", 6, 0),
        ("right-letters", 5, 1),
        ("right-numbers", 5, 1),
        ("wrong-labels", 2, 2),
        ("wrong-numbers", 1, 1),
    ],
)
def test_the_range_holds_what_a_careful_person_counts(empty, name, right, undecided):
    empty.run("add", "k", shared(f"data/faults/guessed-rules/{name}.csv"), "--run-id", "r").ok()
    low, high, _ = ranges(empty)[name]
    assert (low <= right <= high, high - low) == (True, undecided)


def test_the_sources_verdicts_settle_sentences(empty):
    empty.run("add", "k", shared("data/faults/guessed-rules/sentences.csv"), "--run-id", "r").ok()
    assert ranges(empty) == {"terse": (3, 3, 5), "chatty": (5, 5, 5)}


@pytest.mark.parametrize("name", ["multi-hot", "tags"])
def test_lists_of_positions_are_not_taken_for_sets(empty, name):
    asked = empty.run("add", "k", shared(f"data/faults/guessed-rules/{name}.jsonl"), "--run-id", "r")
    run_suggested(asked.refused("position may matter")).ok()
    assert ranges(empty) == {name: (0, 0, 4)}


def test_a_key_that_is_missing_is_refused_at_its_line(empty):
    empty.run("add", "k", shared("data/faults/guessed-rules/nan-key.jsonl")).refused("line 6", "needs a key")


FORMS = ["%s", "%s.", "**%s**", "Answer: %s", "So it is %s, I think.", '{"answer": "%s"}',
         '{"a":\n"b\nc", "answer": "%s"', "\\boxed{%s}", "Answer: %s or so", "No idea at all, sorry.%.0s",
         '```json\n{"result": "%s"}\n```']  # fmt: skip
KEYS = {
    "number": (["7", "18", "1200", "-3", "2.5", "640", "91", "33"], ["\\frac{3}{7}", "5%", "1,500", "$4"]),
    "choice": (list("ABCDABCD"), ["E", "J", "AB"]),
    "text": (["Paris", "Lima", "Oslo", "Rome", "Quito", "Bern", "Riga", "Doha"], ["C++", "lima", "12", "दिल्ली", "'x'"]),
}


@pytest.mark.parametrize("kind", KEYS)
@pytest.mark.parametrize("seed", range(3))
def test_another_row_or_model_never_changes_how_a_reply_is_judged(tmp_path, kind, seed):
    chance, (keys, odd_keys) = random.Random(seed), KEYS[kind]

    def replies(model, keys, forms):
        texts = [chance.choice(forms) % chance.choice([key, key, chance.choice(keys)]) for key in keys]
        return [row | {"model": model} for row in table(*zip(keys, texts, strict=True))]

    def judged(name, found):
        add(project := make_project(tmp_path / name), found, "--trust-rules").ok()
        assert settings(project)["fields"]["answer"]["kind"] == kind
        attempts = receipt(project)["attempts"]
        return [row["outcome"] for row in attempts if row["configuration_id"] == "a"][: len(keys)]

    first, more = replies("a", [*keys, chance.choice(odd_keys)], FORMS), []
    for model in "bc":
        more += replies(model, keys, [chance.choice(FORMS)])
    alone = judged("alone", first[:-1])
    assert judged("row", first) == alone
    assert judged("models", first[:-1] + more) == alone


@pytest.mark.parametrize("labels", [[f"the customer asks about topic {n}" for n in "abcdefghijkl"], range(12)])
def test_many_long_or_numeric_labels_get_their_confusion_matrix(empty, labels):
    pairs = [(label, f"Answer: {label}.") for label in labels] + [(label, str(labels[0])) for label in labels]
    add(empty, table(*pairs)).ok()
    found = {(entry["expected"], entry["answered"]) for entry in only(empty)["confusions"]}
    assert found == {(json.dumps(str(label)), json.dumps(str(labels[0]))) for label in labels[1:]}
    assert only(empty)["metrics"]["macro-f1-answer"] == pytest.approx((4 / 15 + 11 * 2 / 3) / 12, abs=1e-4)


def test_given_rules_get_the_patterns_that_mark_an_answer(empty):
    text = "format: 3\noutput: text\nfields: {city: {rule: answer, kind: text}}\n"
    for run in ("r", "again"):
        add(empty, rows("Let me see. The answer is Oslo.", "It may be Lima."), *rules(empty, text), run=run).ok()
        assert outcomes(empty, run) == ["accepted", "ungraded", "accepted"]


def test_a_later_runs_verdicts_settle_only_what_is_undecided(empty):
    add(empty, rows()).ok()
    later = rows("It is Oslo, surely.", "Not Lima, I would say.", correct=[True, False, False])
    said = add(empty, {"n.jsonl": later}, "--verdict", "correct", run="later").ok().out
    assert outcomes(empty, "later") == ["accepted", "task", "accepted"]
    assert 'differs on: "case-3"' in said


@pytest.mark.parametrize(
    "text",
    [
        "format: 2\noutput: text\nextract: {answer: 'City=(\\w+)'}\nfields: {answer: equals}\n",
        "format: 3\noutput: text\nfields: {answer: {rule: equals, case: fold}}\n",
        "format: 3\nfields: {answer: equals}\n",
        "format: 3\noutput: text\nfields: {answer: graded}\n",
    ],
)
@pytest.mark.parametrize("command", ["add", "new"])
def test_changing_a_new_kits_rules_does_not_strand_its_controls(empty, command, text):
    if command == "add":
        add(empty, rows()).ok()
    else:
        new(empty, [{key: row[key] for key in ("question", "answer")} for row in rows()], "--output", "text").ok()
    empty.write(f"{KIT}/kit.yaml", text)
    if command == "add":
        empty.run("rescore", "k/v1/r").ok()
    empty.write(f"{KIT}/LIMITS.md", "Three capitals.\n")
    empty.publish()
    assert "A right answer must pass" not in empty.page(f"{KIT}/index.html")


def test_a_generated_control_still_catches_rules_that_accept_a_wrong_answer(empty):
    add(empty, table((5, "5"), (700, "700"))).ok()
    empty.edit(f"{KIT}/kit.yaml", "kind: number", "kind: number, tolerance: 1000")
    empty.run("rescore", "k/v1/r").refused("expected it to fail task, but it passes")


def test_a_reply_that_names_the_right_option_by_its_text_is_not_called_wrong(empty):
    replies = {"I would go with Jupiter.": "B", "I would go with Mars.": "B", "C": "C", "Answer: A\nAnswer: C": "C"}
    question = "Which planet, take {}? A) Mars B) Jupiter C) Venus"
    quiz = [{"question": question.format(n), "answer": replies[one], "output": one} for n, one in enumerate(replies)]
    said = add(empty, quiz).ok().out
    assert outcomes(empty) == ["ungraded", "task", "accepted", "ungraded"]
    assert 'expected "C", and the reply has "A … C"' in said


def test_classes_that_a_kit_cannot_take_are_not_dropped_in_silence(empty):
    add(empty, rows(region=["north", "south", "south"])).ok()
    later = add(empty, rows("Bergen", region=["north", "south", "south"]), "--class", "region", run="later").ok()
    assert f"--class changed nothing, since {KIT} has no classes" in later.out + later.err
