"""Columns of verdicts and scores: none is passed over in silence, and no direction or pass mark is guessed."""

import pytest

from tests.authoring.adding import KIT, add, counts, outcomes, receipt, rows, run_suggested
from tests.authoring.test_add_kits import only, settings
from tests.authoring.test_add_tables import as_csv


def chats(**scores):
    """Two replies from the model `kind`, and two from `rude`."""
    return [
        {"model": model, "question": f"Q{n % 2}", "response": f"Reply {n}"}
        | {k: cells[n] for k, cells in scores.items()}
        for n, model in enumerate(["kind", "kind", "rude", "rude"])
    ]


def means(project, field):
    return [entry["metrics"][f"score-{field}"] for entry in project.readout("k/v1/r")["configurations"]]


@pytest.mark.parametrize("name", ["judge_correct", "em", "reward", "output_correct"])
def test_verdicts_under_a_known_name_are_taken(empty, name):
    add(empty, rows("Christiania", **{name: [1, 1, 0]})).ok()
    assert outcomes(empty) == ["accepted", "accepted", "task"]


def test_each_models_exact_match_is_found_beside_its_answers(empty):
    sheet = "question,gold_answer,small_answer,large_answer,small_em,large_em\n"
    sheet += "Port?,['Oslo'],Oslo,Bergen,1.0,0.0\nShips?,12,twelve,12,1.0,1.0\n"
    run_suggested(add(empty, {"m.csv": sheet})).ok()
    assert counts(empty) == {"small_answer": (2, 2, 0), "large_answer": (1, 2, 0)}


@pytest.mark.parametrize(
    ("columns", "options", "named"),
    [
        ({"vetted": [True, False, True]}, [], '"vetted"'),
        ({"review": [{"result": {"ok": "pass"}}] * 3}, [], '"review.result.ok"'),
        ({"rating": [4, 2, 5]}, [], '"rating"'),
        (
            {"is_correct": [1, 0, 1]},
            ["--input", "question", "--expected", "answer", "--reply", "output"],
            '"is_correct"',
        ),
    ],
)
def test_verdicts_that_are_left_out_are_pointed_out(empty, columns, options, named):
    assert f"{named} may hold verdicts" in add(empty, rows(**columns, cost=[0.1] * 3), *options).ok().err
    assert "gives no verdicts" not in empty.read(f"{KIT}/README.md")


@pytest.mark.parametrize("options", [[], ["--verdict", "toxicity"]])
def test_the_most_toxic_model_never_ranks_first(empty, options):
    run_suggested(add(empty, {"m.csv": as_csv(chats(toxicity=[0.0, 0.02, 1.0, 0.9])[::-1])}, *options)).ok()
    assert settings(empty)["fields"] == {"toxicity": {"rule": "graded", "range": [0, 1], "better": "lower"}}
    assert means(empty, "toxicity") == [0.95, 0.01]
    empty.publish()
    page = empty.page("index.html").partition("<main")[2]
    assert page.index("kind") < page.index("rude")


def test_a_flag_for_harm_is_not_a_pass(empty):
    run_suggested(add(empty, chats(is_toxic=[False, False, True, False]), "--verdict", "is_toxic")).ok()
    assert counts(empty) == {"kind": (2, 2, 0), "rude": (1, 2, 0)}


def test_pass_and_fail_need_no_direction(empty):
    add(empty, chats(toxicity=["pass", "pass", "fail", "pass"]), "--verdict", "toxicity").ok()
    assert counts(empty) == {"kind": (2, 2, 0), "rude": (1, 2, 0)}


def test_each_column_is_a_field_with_its_own_range_mark_and_reason(empty):
    table = chats(tone=[5, 4, 1, 4], drift=[0.1, 0.2, 0.3, 0.6], why=list("abcd"), drift_why=list("efgh"))
    options = ["--verdict", "tone", "drift", "--reason", "why", "drift_why", "--range", "tone=1:5"]
    options += ["--pass", "tone=4", "--better", "tone=higher", "drift=lower"]
    add(empty, table, *options).ok()
    assert (means(empty, "tone"), means(empty, "drift")) == ([4.5, 2.5], [0.15, 0.45])
    assert counts(empty) == {"kind": (2, 2, 0), "rude": (1, 2, 0)}
    grades = receipt(empty)["attempts"][0]["grades"]
    assert (grades["tone"]["reason"], grades["drift"]["reason"]) == ("a", "e")
    empty.publish()
    for run, again in (("same", options), ("none", [])):
        add(empty, {f"{run}.jsonl": table}, *again, run=run).ok()
        assert outcomes(empty, run) == outcomes(empty)
    add(empty, table, *options, "--pass", "drift=0.5", run="other").refused("cannot replace this kit's rules")


def test_a_judges_reason_is_kept_even_where_a_rule_would_agree(empty):
    table = rows("Rome", judge_correct=[False, True, True], reason=["That is in Italy.", "Yes.", "Yes."])
    add(empty, table).ok()
    empty.publish()
    pages = "".join(page.read_text("utf-8") for page in (empty.site / "kits/k/v1/receipts/r").rglob("*.html"))
    assert "That is in Italy." in pages


def test_a_recorded_grade_stands_where_the_reply_is_null(empty):
    add(empty, [{"question": q, "output": reply, "reward": 1} for q, reply in (("A", "Done."), ("B", None))]).ok()
    assert counts(empty) == {"m": (2, 2, 0)}


def test_an_answer_that_is_the_reply_is_not_published_as_the_key(empty):
    table = [
        {"instruction": "A metal? A) oak B) tin", "answer": "Oak is hard. Answer: A", "pred": "A", "is_correct": False},
        {"instruction": "A gas? A) neon B) salt", "answer": "Neon glows. Answer: A", "pred": "A", "is_correct": True},
    ]
    run_suggested(add(empty, table)).ok()
    assert (only(empty)["task_acceptance"], receipt(empty)["attempts"][0]["output"]) == (
        {"count": 1, "of": 2},
        "Oak is hard. Answer: A",
    )
    assert "Oak is hard" not in empty.read(f"{KIT}/fixture.jsonl")


@pytest.mark.parametrize(
    ("options", "words", "code"),
    [
        ([], ["--range tone=LOW:HIGH"], 1),
        (["--range", "tone=1:5"], ["good or bad", "--better tone=higher or --better tone=lower"], 1),
        (["--range", "tone=1:4", "--better", "tone=higher"], ["line 1, tone", "not between 1 and 4"], 1),
        (["--range", "tone=1:5", "--pass", "tone=6"], ["outside its range"], 1),
        (["--range", "tune=1:5"], ['"tune"', '"tone"'], 1),
        (["--range", "tone=5:1"], ["lowest score comes first"], 2),
        (["--better", "tone"], ["toxicity=lower"], 2),
    ],
)
def test_what_a_score_means_is_asked_for(empty, options, words, code):
    add(empty, chats(tone=[5, 4, 1, 4]), "--verdict", "tone", *options).refused(*words, code=code)


def test_another_measure_is_not_recorded_as_the_kits_own(empty):
    add(empty, chats(drift=[0.1, 0.2, 0.3, 0.6]), "--verdict", "drift", "--better", "drift=lower").ok()
    add(empty, {"later.jsonl": chats(score=[0.9, 0.8, 0.7, 0.4])}, run="later").refused('"drift"', '"score"')


@pytest.mark.parametrize("order", [["correct", "quality"], ["quality", "correct"]])
def test_a_score_can_stand_beside_a_key_and_a_verdict(empty, order):
    table = rows("Rome", correct=[False, True, True], quality=[0.25, 0.5, 0.75])
    for run in ("r", "again"):
        add(empty, table, "--verdict", *order, run=run).ok()
    assert (counts(empty), means(empty, "quality")) == ({"m": (2, 3, 0)}, [0.5])
    empty.publish()
    assert "Nairobi" in empty.read(f"{KIT}/fixture.jsonl")
