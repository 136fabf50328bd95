"""One result against another: open answers are never a loss, and a clear lead holds however they turn out."""

import json
import random
from itertools import product

import pytest

from generator.evidence.records.verdicts import SetCounts
from generator.figures import table
from generator.figures.case_values import case_values, plan_of
from generator.figures.caveats import Caveats
from generator.figures.cells import Cells
from generator.figures.comparisons import compare
from generator.figures.credit import Credit, Quotient, pooled
from generator.figures.figure import figure_of
from generator.figures.results import Result
from generator.project.kits import load_kit
from generator.project.layout import Project
from tests.support.projects import case, manifest, row

CASES = 34
SCHEMA = {
    "type": "object",
    "properties": {"tags": {"type": "array", "items": {"type": "string"}}, "harm": {"type": "string"}},
}
SETTINGS = "format: 3\nfields: {tags: set, harm: {rule: graded, range: [1, 5], better: lower}}\n"
JUDGE = [{"id": "judge", "kind": "program", "name": "Scripted judge"}]
# What an answer can be: its hits of two, its extras, and its grade.
PERFECT, PARTIAL, WORST = (2, 0, 1), (1, 1, 3), (0, 2, 5)


def add_kit(project, headline):
    cases = [case(number, expected={"tags": ["x", "y"]}) for number in range(1, CASES + 1)]
    project.add_kit(cases=cases, schema=SCHEMA, settings=SETTINGS + f"headline: {headline}\n")
    return project


def result_of(kit, formula, answers):
    """`answers` has two for each case, with None for one that is open."""
    cells, credits = [], []
    for own in answers:
        given = [one for one in own if one]
        sets = sum((SetCounts(hits, extras, 2 - hits) for hits, extras, _ in given), SetCounts())
        cells.append(Cells(2 ** len(given) - 1, 2 ** given.count(PERFECT) - 1))
        credits.append(Credit((sets,), (Quotient(sum(grade for *_, grade in given), len(given)),)))
    values = case_values(formula, plan_of(kit, 2, {}), cells, credits)
    total = pooled((value.known, 1) for value in values if value.known)
    return Result(figure_of("m", formula.measure, total, Caveats()), values, [""] * CASES, is_sample=True)


@pytest.mark.parametrize("headline", ["task-acceptance", "f1", "precision", "score-harm", "pass-any-2", "pass-all-2"])
def test_no_clear_lead_changes_its_sign_however_the_open_answers_are_filled(project, headline):
    files = Project(add_kit(project, headline).root)
    kit, chance = load_kit(files, "pets/v1"), random.Random(1)
    formula, verdicts = table.formulas(kit, 2)[headline], set()

    def model(skill):
        return [
            [PERFECT if chance.random() < skill else chance.choice([PARTIAL, WORST]) for _ in "12"]
            for _ in range(CASES)
        ]

    for _ in range(40):
        sides = [model(chance.random()), model(chance.random())]
        holes = chance.sample(list(product((0, 1), range(CASES), (0, 1))), 3)
        if chance.random() < 0.3:  # a near tie
            sides[1] = [list(own) for own in sides[0]]

        def filled(answers, sides=sides, holes=holes):
            for (side, number, repetition), answer in zip(holes, answers, strict=True):
                sides[side][number][repetition] = answer
            return [result_of(kit, formula, own) for own in sides]

        first, second = filled([None] * 3)
        found = compare(first, second)
        verdicts.add(found.verdict)
        outcomes = [filled(answers) for answers in product([PERFECT, PARTIAL, WORST], repeat=3)]
        keeps_its_sign = all((ours.merit - theirs.merit) * found.difference > 0 for ours, theirs in outcomes)
        assert keeps_its_sign == (found.verdict != "open") or not found.difference
        assert all(first.bounds[0] - 1e-12 <= ours.merit <= first.bounds[1] + 1e-12 for ours, _ in outcomes)
    assert verdicts == {"clear", "chance", "open"}


def reply(number, name, answer):
    if answer is None:
        return row(number, name, transport_status="timeout", output=None)
    hits, extras, grade = answer
    output = json.dumps({"tags": ["x", "y"][:hits] + ["p", "q"][:extras], "harm": ""})
    return row(number, name, output=output, grades={"harm": {"by": "judge", "verdict": grade}})


def scored(project, headline, **answers):
    rows = [reply(number, name, answer) for name, own in answers.items() for number, answer in enumerate(own, 1)]
    add_kit(project, headline).score(rows, manifest(graders=JUDGE, repetitions=1)).ok()
    return project.readout()


@pytest.mark.parametrize("headline", ["task-acceptance", "f1", "score"])
def test_a_failed_request_is_no_loss(project, headline):
    readout = scored(project, headline, a=[PERFECT] * CASES, b=[None, None, *[PERFECT] * (CASES - 2)])
    (lead,) = readout["leads"]
    assert (lead["points"], lead["wins"], lead["verdict"]) == (0, {"count": 0, "of": 32}, "open")
    assert readout["disagreements"] == readout["pair"]["first_better"] == []
    assert [(own["metrics"]["f1"], own["metrics"]["score"]) for own in readout["configurations"]] == [(1, 1), (1, 1)]


def test_a_lead_is_in_the_headline_even_where_acceptance_says_otherwise(project):
    readout = scored(project, "score-harm", a=[PERFECT] * 2 + [WORST] * 32, b=[PARTIAL] * CASES)
    (lead,) = readout["leads"]
    assert (lead["id"], lead["wins"], lead["verdict"]) == ("b", {"count": 32, "of": 34}, "clear")
    assert lead["points"] == pytest.approx(100 * 15 / 34)
    text = project.run("readout", "pets/v1/run-1").out
    assert "b is clearly first: 1.76 ahead of a, more than chance explains." in text
