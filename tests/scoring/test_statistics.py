"""Reference values are from SciPy, statsmodels, NumPy and R's contingencytables, or worked out directly."""

import random
from collections import Counter
from math import comb

import pytest

from generator.figures.credit import Quotient
from generator.figures.intervals import difference_interval, mean_interval, pooled_difference_interval, pooled_interval
from generator.figures.numbers import NumberStyle
from generator.figures.readout import nearest_rank
from tests.scoring.helpers import RECEIPT, SETTINGS
from tests.support.projects import DEMO, PAIRED, case, row

RANDOM = SETTINGS + "sampling: random\npopulation: Sentences about pets\n"


def counted(values):
    return list(Counter(values).items())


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
        (82 / 3, 30, 0.7347, 0.9918),
    ],
)
def test_clopper_pearson(successes, cases, low, high):
    assert mean_interval(successes, cases) == close(low, high)


@pytest.mark.parametrize(("successes", "cases"), [(1, 1), (1, 1319), (286, 1319), (1318, 1319)])
def test_the_lower_limit_solves_its_equation(successes, cases):
    top, bottom = round(mean_interval(successes, cases)[0] * 10**12), 10**12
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
    assert difference_interval(counted(differences)) == close(low, high)


def test_intervals_agree_with_statsmodels():
    from statsmodels.stats.proportion import proportion_confint

    chance = random.Random(1)
    for cases in (1, 30, 263, 12_032):
        for successes in (0, chance.randint(0, cases), cases):
            assert mean_interval(successes, cases) == close(*proportion_confint(successes, cases, method="beta"))


@pytest.mark.parametrize("risk", [0.05, 0.05 / 39])
def test_the_paired_interval_is_the_normal_one_with_a_win_and_a_loss_added(risk):
    from scipy import stats

    chance = random.Random(2)
    differences = [chance.random() - chance.random() ** 2 for _ in range(80)]
    padded = [*differences, 1, -1]
    expected = stats.norm.interval(1 - risk, stats.tmean(padded), stats.sem(padded, ddof=0))
    assert difference_interval(counted(differences), risk) == close(*expected)


def found_items(chance, recall, size):
    """One case's F1, undivided: some of the key's items, and perhaps extra ones."""
    hits = sum(chance.random() < recall for _ in range(size))
    return Quotient(2 * hits, hits + size + chance.choice([0, 0, 1, 3]))


def f1_cases(chance, cases):
    sizes = [chance.randint(1, 6) for _ in range(cases)]
    return [(found_items(chance, 0.8, size), found_items(chance, 0.7, size), 1) for size in sizes]


def f1_of(values):
    return sum(value.total for value in values) / sum(value.of for value in values)


def f1_gap(cases):
    return f1_of([ours for ours, _, _ in cases]) - f1_of([theirs for _, theirs, _ in cases])


def test_the_jackknife_agrees_with_scipy_on_the_pseudo_values():
    from scipy import stats

    cases = f1_cases(random.Random(3), 40)
    pseudo = [40 * f1_gap(cases) - 39 * f1_gap(cases[:index] + cases[index + 1 :]) for index in range(40)]
    assert pooled_difference_interval(cases) == close(*stats.norm.interval(0.95, f1_gap(cases), stats.sem(pseudo)))


def coverage(truth, draw, times=500):
    return sum(low <= truth <= high for low, high in (draw() for _ in range(times))) / times


@pytest.mark.parametrize("rate", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("kind", ["acceptance", "score"])
def test_intervals_of_means_hold_their_coverage_on_thirty_cases(kind, rate):
    chance = random.Random(4)

    def values(mean):
        if kind == "acceptance":
            return [float(chance.random() < mean) for _ in range(30)]
        return [chance.betavariate(mean, 1 - mean) for _ in range(30)]

    def gap():
        return difference_interval(counted(map(float.__sub__, values(rate), values(rate - 0.05))))

    assert coverage(rate, lambda: mean_interval(sum(values(rate)), 30), 300) >= 0.93
    assert coverage(0.05, gap) >= 0.93


def test_intervals_of_f1_hold_their_coverage_on_thirty_cases():
    chance = random.Random(5)
    population = f1_cases(chance, 3000)

    def own():
        return pooled_interval([(ours, 1) for ours, _, _ in chance.choices(population, k=30)])

    assert coverage(f1_gap(population), lambda: pooled_difference_interval(chance.choices(population, k=30))) >= 0.92
    assert coverage(f1_of([ours for ours, _, _ in population]), own) >= 0.93
    assert pooled_interval([(Quotient(4, 4), 30)])[0] < 0.9


def test_limits_are_clipped_and_shown_rounded_outward():
    assert difference_interval([(1, 30)])[1] == 1
    assert NumberStyle().bounds(-6.301, 16.801) == ("−6.4", "16.9")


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
    assert "a leads b by 5.6 points, which chance could explain (95% interval −6.4 to 16.8;" in text


@pytest.mark.parametrize("changes", [{"settings": SETTINGS + "sampling: fixed"}, {"dropped": 1}])
def test_intervals_need_no_population_and_outlast_a_missing_answer(project, changes):
    readout, _ = sample(project, **changes)
    assert readout["configurations"][0]["interval"] == close(0.8278, 1)
    assert readout["pair"]["difference"]["interval"] == close(-0.0638, 0.1680)


def test_with_no_population_no_interval_is_given_below_thirty_cases(project):
    readout, text = sample(project, 29, SETTINGS + "sampling: fixed")
    assert readout["configurations"][0]["interval"] is None
    assert "a is first, 5.7 points ahead of b, but 29 cases are too few to tell that from chance." in text


def test_the_difference_needs_thirty_cases(project):
    readout, _ = sample(project, 29)
    assert readout["configurations"][0]["interval"]
    assert readout["pair"]["difference"] is None


@pytest.mark.parametrize(
    ("changes", "reason", "words"),
    [
        ({"settings": SETTINGS}, "not_random", "describe these cases in this run"),
        ({"mode": DEMO}, "demo", "Demonstration outputs get no interval"),
        ({"input": "The same."}, "repeated_inputs", "Many cases share an input"),
    ],
)
def test_intervals_are_withheld(project, changes, reason, words):
    readout, text = sample(project, **changes)
    assert readout["intervals_withheld"] == reason
    assert [found["interval"] for found in readout["configurations"]] == [None, None]
    assert readout["pair"]["difference"] is None
    assert words in text
    assert "95% interval" not in text
