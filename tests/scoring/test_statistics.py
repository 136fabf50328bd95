"""Reference values are from SciPy, statsmodels, NumPy and R's contingencytables, or worked out directly."""

from fractions import Fraction
from math import comb

import pytest

from generator.figures.intervals import acceptance_interval, difference_interval
from generator.figures.numbers import NumberStyle
from generator.figures.readout import nearest_rank
from tests.scoring.helpers import RECEIPT, SETTINGS
from tests.support.projects import DEMO, PAIRED, case, row

RANDOM = SETTINGS + "sampling: random\npopulation: Sentences about pets\n"


def close(*limits):
    return pytest.approx(limits, abs=0.00005)


@pytest.mark.parametrize(
    ("successes", "cases", "low", "high"),
    [
        (81, 263, 0.2527, 0.3676),
        (15, 148, 0.0578, 0.1617),
        (0, 20, 0, 0.1684),
        (1, 29, 0.0009, 0.1776),
        (29, 30, 0.8278, 0.9992),
        (30, 30, 0.8843, 1),
        (87, 90, 0.9057, 0.9931),
        (Fraction(82, 3), 30, 0.7347, 0.9918),
    ],
)
def test_clopper_pearson(successes, cases, low, high):
    assert acceptance_interval(Fraction(successes), cases) == close(low, high)


@pytest.mark.parametrize(("successes", "cases"), [(1, 1), (1, 1319), (286, 1319), (1318, 1319)])
def test_the_lower_limit_solves_its_equation(successes, cases):
    top, bottom = round(acceptance_interval(Fraction(successes), cases)[0] * 10**12), 10**12
    below = sum(comb(cases, k) * top**k * (bottom - top) ** (cases - k) for k in range(successes))
    assert 1 - below / bottom**cases == pytest.approx(0.025, rel=1e-6)


@pytest.mark.parametrize(
    ("differences", "low", "high"),
    [
        ([1] * 6 + [-1] * 16 + [0] * 139, -0.1195, -0.0032),
        ([0] * 30, -0.0866, 0.0866),
        ([1, 2 / 3, 1 / 3, -1 / 3] + [0] * 26, -0.0638, 0.1680),
    ],
)
def test_paired_difference(differences, low, high):
    assert difference_interval(differences) == close(low, high)


def test_limits_are_clipped_and_shown_rounded_outward():
    assert difference_interval([1] * 30)[1] == 1
    assert NumberStyle().bounds((-0.06301, 0.16801)) == ("-6.4", "16.9")


@pytest.mark.parametrize(
    ("values", "ranks"),
    [
        (range(1, 31), {50: 15, 90: 27, 95: 29}),
        (range(1, 91), {50: 45, 90: 81, 95: 86}),
        ((15, 20, 35, 40, 50), {50: 35, 90: 50, 95: 50}),
        (range(1, 101), {7: 7}),
    ],
)
def test_nearest_rank(values, ranks):
    assert {percent: nearest_rank(list(values), percent) for percent in ranks} == ranks


def sample(project, size=30, settings=RANDOM, mode=PAIRED, dropped=0, **changes):
    """Three repetitions. a fails one of case 4; b fails three, two and one of cases 1, 2 and 3."""
    project.add_kit(cases=[case(n, **changes) for n in range(1, size + 1)], settings=settings)
    failures = {("a", 4): 1, ("b", 1): 3, ("b", 2): 2, ("b", 3): 1}
    rows = [
        row(n, name, repetition) | ({"output": ""} if repetition <= failures.get((name, n), 0) else {})
        for n in range(1, size + 1)
        for name in "ab"
        for repetition in (1, 2, 3)
    ]
    project.score(rows[dropped:], None, "--run-id", "run-1", mode=mode).ok()
    return project.readout(), project.run("readout", RECEIPT).out


def test_a_random_sample_has_intervals_whose_unit_is_the_case(project):
    readout, text = sample(project)
    assert readout["configurations"][0]["interval"] == close(0.8278, 1)  # 29 2/3 of 30, rounded outward
    assert readout["pair"]["difference"] == {"mean": pytest.approx(5 / 90), "interval": close(-0.0638, 0.1680)}
    assert "82.7% to 100.0%" in text
    assert "a minus b: 5.6 points (95% interval -6.4 to 16.8)" in text


def test_the_difference_needs_thirty_cases(project):
    readout, _ = sample(project, 29)
    assert readout["configurations"][0]["interval"]
    assert readout["pair"]["difference"] is None


@pytest.mark.parametrize(
    ("changes", "reason", "words"),
    [
        ({"settings": SETTINGS}, "not_random", "describe these cases in this run"),
        ({"settings": SETTINGS + "sampling: fixed"}, "not_random", "describe these cases in this run"),
        ({"mode": DEMO}, "demo", "Authored outputs get no interval"),
        ({"dropped": 1}, "missing_cells", "Answers are missing, so no interval"),
        ({"input": "The same."}, "repeated_inputs", "Some cases share an input"),
    ],
)
def test_intervals_are_withheld(project, changes, reason, words):
    readout, text = sample(project, **changes)
    assert readout["intervals_withheld"] == reason
    assert [found["interval"] for found in readout["configurations"]] == [None, None]
    assert readout["pair"]["difference"] is None
    assert words in text
    assert "95% interval" not in text
