"""Partial credit against scikit-learn and independent counts. Failed attempts are always among them."""

import json
import random

import pytest

from tests.scoring.helpers import counts
from tests.scoring.test_review import graded_kit
from tests.support.projects import answer, case, manifest, row

LABELS = list("abcde")
SCHEMA = {
    "type": "object",
    "required": ["label"],
    "properties": {"label": {"enum": LABELS}, "tags": {"type": "array"}, "names": {"type": "array"}},
}
SETTINGS = "format: 2\nfields:\n  label: equals\n  tags: set\n  names: set\n"
FAILURES = [{"output": "No."}, {"output": '{"label": "z", "tags": ["a"]}'}, {"transport_status": "timeout"}]
NOTHING = {"label": "none", "tags": [], "names": []}


def some_answer(rng, labels):
    sets = {name: rng.sample(LABELS, rng.randint(0, 3)) for name in ("tags", "names")}
    return {"label": rng.choice(labels)} | sets


@pytest.mark.parametrize("seed", range(20))
def test_f1_and_macro_f1_agree_with_scikit_learn(project, seed):
    from sklearn import metrics
    from sklearn.preprocessing import MultiLabelBinarizer

    rng = random.Random(seed)
    key = [some_answer(rng, LABELS[:4]) for _ in range(rng.randint(4, 12))]
    cases = [case(number, expected=expected) for number, expected in enumerate(key)]
    rows, truths, answers = [], [], []
    for number, expected in enumerate(key):
        for repetition in rng.sample([1, 2, 3], rng.randint(number == 0, 3)):
            failure = rng.choice(FAILURES) if not rows or rng.random() < 0.3 else {}
            answer = rng.choice([expected, some_answer(rng, LABELS)])
            rows.append(row(number, "a", repetition, output=json.dumps(answer)) | failure)
            if failure and rows[1:] and rng.random() < 0.5:
                rows.append(row(number, "a", repetition, attempt=2, output=json.dumps(answer)))
                failure = {}
            truths.append(expected)
            answers.append(NOTHING if failure else answer)
    project.add_kit(cases=cases, schema=SCHEMA, settings=SETTINGS).score(rows).ok()
    found = counts(project)["metrics"]

    def micro(measure, *fields):
        binarizer = MultiLabelBinarizer(classes=[field + label for field in fields for label in LABELS])
        sides = (
            [[field + item for field in fields for item in one[field]] for one in side] for side in (truths, answers)
        )
        return pytest.approx(measure(*map(binarizer.fit_transform, sides), average="micro", zero_division=0))

    assert (found["precision"] or 0) == micro(metrics.precision_score, "tags", "names")
    assert (found["recall"] or 0) == micro(metrics.recall_score, "tags", "names")
    assert (found["f1"] or 0) == micro(metrics.f1_score, "tags", "names")
    assert (found["f1-tags"] or 0) == micro(metrics.f1_score, "tags")
    labels = [[one["label"] for one in side] for side in (truths, answers)]
    in_key = sorted({expected["label"] for expected in key})
    macro = metrics.f1_score(*labels, labels=in_key, average="macro", zero_division=0)
    assert found["macro-f1-label"] == pytest.approx(macro)


def test_score_and_parts_count_a_failed_attempt_and_leave_out_an_ungraded_one(project):
    def graded(verdict):
        return {"grades": {"essay": {"by": "j", "verdict": verdict}}}

    rows = [row(1, **graded([True, False, True])), row(1, repetition=2, transport_status="error")]
    rows += [row(2, **graded([True])), row(2, repetition=2, **graded(0.5)), row(3)]
    graders = [{"id": "j", "kind": "program", "name": "A checker"}]
    said = graded_kit(project).score(rows, manifest("a", graders=graders)).ok().out
    found = counts(project)
    assert (found["metrics"]["score"], found["parts"], found["ungraded"]) == (1.5 / 4, {"count": 3, "of": 7}, 1)
    caveats = "1 answer missing, 1 answer lost to a failed request, 1 answer undecided, as graded by A checker"
    assert f"score: 0.3750 (37.5%), {caveats}" in said
    assert f"parts: 3 of 7 parts (42.9%), {caveats}" in said


def test_a_score_says_that_it_leaves_out_a_wrong_cell_with_no_grade(project):
    project.add_kit(settings="format: 2\nfields: {animal: equals, name: equals, tone: graded}\n")
    rows = [row(1, grades={"tone": {"by": "j", "verdict": True}}), row(2, output=answer(2, name="Rex"))]
    rows.append(row(3, output="No."))
    said = project.score(rows, manifest("a", graders=[{"id": "j", "kind": "person", "name": "Ann"}])).ok().out
    found = counts(project)
    assert (found["metrics"]["score"], found["ungraded"], found["unscored"]) == (0.5, 0, 1)
    assert "(33.3%), as graded by Ann" in said
    assert "score: 0.5000 (50.0%), 1 answer undecided, as graded by Ann" in said
