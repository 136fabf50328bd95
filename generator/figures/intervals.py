"""95% intervals for kits that are a random sample. The case is the unit: repetitions are not new observations."""

import math
from collections.abc import Sequence
from fractions import Fraction

FEWEST_CASES_FOR_DIFFERENCE = 30
_TAIL = 0.025
_Z = 1.959963984540054  # the normal quantile of 0.975


def acceptance_interval(successes: Fraction, cases: int) -> tuple[float, float]:
    """Clopper-Pearson on the sum of the cases' means, rounded outward."""
    return _lower_limit(math.floor(successes), cases), 1 - _lower_limit(cases - math.ceil(successes), cases)


def difference_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Bonett-Price, applied to the differences between the cases' means."""
    size = len(differences) + 2
    centre = math.fsum(differences) / size
    margin = _Z * math.sqrt(((math.fsum(d * d for d in differences) + 2) / size - centre**2) / size)
    return max(-1.0, centre - margin), min(1.0, centre + margin)


def _lower_limit(successes: int, cases: int) -> float:
    if successes == 0:
        return 0.0
    low, high = 0.0, successes / cases
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _at_least(successes, cases, middle) < _TAIL else (low, middle)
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
