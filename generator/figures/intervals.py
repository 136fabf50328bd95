"""Confidence intervals. Each case is one observation, however many times it was repeated.

To save time, cases with the same value are passed once, as a pair of the value and the number of cases.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

from generator.figures.credit import Quotient
from generator.figures.figure import Interval

FEWEST_CASES = 30
RISK = 0.05  # that an interval misses the true value

_PairOfCases = tuple[Quotient, Quotient, int]


def mean_interval(total: float, cases: int) -> Interval:
    """The Clopper-Pearson interval of a mean of values from 0 to 1, with their total rounded outward."""
    exact = round(total, 6)
    return _lower_limit(math.floor(exact), cases), 1 - _lower_limit(cases - math.ceil(exact), cases)


def difference_interval(differences: Sequence[tuple[float, int]], risk: float = RISK) -> Interval:
    """The Bonett-Price interval of the mean difference between two models' values on each case."""
    size = sum(count for _, count in differences) + 2
    centre = math.fsum(d * count for d, count in differences) / size
    squares = math.fsum(d * d * count for d, count in differences) + 2
    return _around(centre, (squares / size - centre**2) / size, risk)


def pooled_difference_interval(cases: Sequence[_PairOfCases], risk: float = RISK) -> Interval:
    """Return the jackknife interval of the difference between two ratios of sums over cases, such as two F1 scores."""
    rows = [(float(ours.total), ours.of, float(theirs.total), theirs.of, count) for ours, theirs, count in cases]
    sums = [math.fsum(row[column] * row[-1] for row in rows) for column in range(4)]
    size = sum(row[-1] for row in rows)

    def difference(left_out: Sequence[float]) -> float:
        ours, of_ours, theirs, of_theirs = (total - one for total, one in zip(sums, left_out, strict=False))
        return ours / (of_ours or 1) - theirs / (of_theirs or 1)

    estimates = [(difference(row), row[-1]) for row in rows]
    mean = math.fsum(value * count for value, count in estimates) / size
    variance = math.fsum((value - mean) ** 2 * count for value, count in estimates) * (size - 1) / size
    return _around(difference([0] * 4), variance, risk)


def pooled_interval(cases: Sequence[tuple[Quotient, int]]) -> Interval:
    """Return the jackknife interval of a figure that is a ratio of sums over cases, such as F1.

    Two perfect and two wholly wrong cases of average size are added, as Agresti and Coull do for a share. Without them,
    a model that happened to make no mistake would get an interval of no width.
    """
    usual = math.ceil(sum(value.of * count for value, count in cases) / sum(count for _, count in cases)) or 1
    padded = [*cases, (Quotient(0, usual), 2), (Quotient(usual, usual), 2)]
    low, high = pooled_difference_interval([(value, Quotient(), count) for value, count in padded])
    return max(low, 0.0), high


def _around(centre: float, variance: float, risk: float) -> Interval:
    margin = NormalDist().inv_cdf(1 - risk / 2) * math.sqrt(variance)
    return max(-1.0, centre - margin), min(1.0, centre + margin)


def _lower_limit(successes: int, cases: int) -> float:
    if successes == 0:
        return 0.0
    low, high = 0.0, successes / cases
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _at_least(successes, cases, middle) < RISK / 2 else (low, middle)
    return low


def _at_least(k: int, n: int, p: float) -> float:
    """P(Bin(n, p) >= k) for p below k/n, where the terms only shrink and the sum can stop early."""
    log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    total = term = math.exp(log_ways + k * math.log(p) + (n - k) * math.log1p(-p))
    while k < n and term > total * 1e-16:
        term *= (n - k) / (k + 1) * p / (1 - p)
        total += term
        k += 1
    return total
