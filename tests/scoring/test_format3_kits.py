"""What format 3 adds to a kit: scores in their own units, and sets that count repeats."""

import json
from fractions import Fraction

import pytest

from generator.evidence.records.attempts import Grade
from generator.evidence.scoring.scorer import score_output
from generator.project.kits import load_kit
from generator.project.layout import Project
from tests.scoring.helpers import RECEIPT, attempts, counts, not_scored, outcomes
from tests.support.projects import case, manifest, row

JUDGED = manifest("a", graders=[{"id": "judge", "kind": "program", "name": "A script"}])


def kit(project, fields, expected=None, kit_format=3):
    project.add_kit(
        cases=[case(1, expected=expected or {})],
        schema={"type": "object"},
        settings=f"format: {kit_format}\nfields: {{{fields}}}\n",
    )
    if not expected:
        project.write("kits/pets/v1/controls.json", [])
    return project


def graded(*verdicts):
    grades = ({"v": {"by": "judge", "verdict": verdict}} for verdict in verdicts)
    return [row(1, repetition=number, grades=grade) for number, grade in enumerate(grades, 1)]


@pytest.mark.parametrize(
    ("options", "passing", "failing"),
    [
        ("range: [1, 5], pass: 4", [4, 4.5, 5], [1, 3.9]),
        ("range: [0, 1], better: lower, pass: 0.2", [0, 0.2, False], [0.21, 1, True]),
        ("range: [-1, 1], pass: -0.5", [-0.5, 0, 1], [-1, -0.6]),
        ("range: [0, 10]", [0, 3.5, 10], []),
        ("range: [0, 1], better: lower", [0, 1], []),
        ("scale: {clean: 0, rude: 0.5, vile: 1}, better: lower", ["clean"], ["rude", "vile"]),
        ("scale: {poor: 1, fair: 3, good: 5}, range: [1, 5], pass: 3", ["fair", "good"], ["poor"]),
    ],
)
def test_a_score_passes_by_the_field_s_mark_and_direction(project, options, passing, failing):
    kit(project, f"v: {{rule: graded, {options}}}").score(graded(*passing, *failing), JUDGED).ok()
    assert [found["outcome"] for found in attempts(project)] == ["accepted"] * len(passing) + ["task"] * len(failing)


@pytest.mark.parametrize("verdict", [0, 5.01, True, [True], "4"])
def test_a_verdict_outside_the_range_is_refused(project, verdict):
    kit(project, "v: {rule: graded, range: [1, 5]}")
    not_scored(project, "is not a verdict", "a number from 1 to 5", rows=graded(verdict), provenance=JUDGED)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("range: [5, 1]", "low must be less than high"),
        ("range: [1, 1]", "low must be less than high"),
        ("range: [1]", "range"),
        ("range: [1, 5], pass: 0.5", "from 1 to 5"),
        ("pass: -1", "from 0 to 1"),
    ],
)
def test_an_impossible_range_is_refused(project, options, words):
    not_scored(kit(project, f"v: {{rule: graded, {options}}}"), "kit.yaml", words)


def test_a_verdict_has_each_score_in_its_own_units_and_their_mean_from_worst_to_best(project):
    kit(project, "v: {rule: graded, range: [1, 5]}, w: {rule: graded, range: [0, 10], better: lower}")
    loaded = load_kit(Project(project.root), "pets/v1")
    both = score_output(loaded, loaded.cases["c1"], "", grades={"v": Grade("judge", 4), "w": Grade("judge", 1)})
    assert (both.scores, both.score) == ((4, 1), (Fraction(3, 4) + Fraction(9, 10)) / 2)
    one = score_output(loaded, loaded.cases["c1"], "", grades={"w": Grade("judge", 1)})
    assert (one.outcome, one.scores, one.score) == ("ungraded", (None, 1), None)


def test_a_set_that_counts_repeats_ignores_only_order(project):
    kit(project, "v: {rule: set, repeats: count}", {"v": ["a", "a", "b"]})
    replies = [json.dumps({"v": list(letters)}) for letters in ("baa", "ab", "aabb")]
    assert outcomes(project, *replies) == ["accepted", "task", "task"]
    figures = counts(project)["metrics"]
    assert figures["precision"] == pytest.approx(8 / 9)
    assert figures["recall"] == pytest.approx(8 / 9)


@pytest.mark.parametrize("kit_format", [1, 2])
@pytest.mark.parametrize("rule", ["set, repeats: count", "graded, range: [0, 1]", "graded, better: lower"])
def test_an_older_kit_is_told_which_format_it_needs(project, kit_format, rule):
    kit(project, f"v: {{rule: {rule}}}", {"v": []}, kit_format)
    not_scored(project, f"needs format 3, and this kit has format {kit_format}", "Write `format: 3`")


@pytest.mark.parametrize(("kit_format", "sampling"), [(1, "authored"), (2, "authored"), (3, "unstated")])
def test_only_older_formats_take_cases_to_be_authored(project, kit_format, sampling):
    kit(project, "v: equals", {"v": 1}, kit_format)
    assert load_kit(Project(project.root), "pets/v1").settings.sampling == sampling


def test_new_receipts_and_releases_have_format_3(project):
    project.score().ok()
    project.release().ok()
    assert project.json(RECEIPT)["format"] == project.json("site/releases/0001/release.json")["format"] == 3


def test_an_answer_does_not_wait_for_a_score_that_cannot_fail_it(project):
    kit(project, "v: graded, w: {rule: graded, range: [0, 1]}").score(graded(True, False), JUDGED).ok()
    assert [found["outcome"] for found in attempts(project)] == ["accepted", "task"]


def test_the_kit_s_page_gives_the_range_the_direction_and_the_mark(project):
    kit(project, "v: {rule: graded, range: [1, 5], better: lower, pass: 2}, w: {rule: graded, range: [0, 1]}").publish()
    page = project.page("kits/pets/v1/index.html")
    assert "Lower scores are better. The highest score that passes is 2. Scores run from 1 to 5." in page
    assert "Scores run from 0 to 1. There is no pass mark" in page
