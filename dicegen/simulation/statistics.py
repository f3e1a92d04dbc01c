"""What counts of rolls say about a die."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import erfc, exp, lgamma, log, sqrt
from statistics import NormalDist

CONFIDENCE, SIGNIFICANCE, POWER = 0.95, 0.01, 0.8
# Pearson's test is trusted only where each cell expects this many rolls.
_LEAST_EXPECTED = 5


@dataclass(frozen=True)
class Fit:
    """Pearson's chi-squared test of counts against the intended odds.

    `detectable_bias` is how far the chance of the likeliest result would have to be off, with
    the others keeping their proportions, for the test to fail with the chance POWER.
    """

    chi_squared: float
    degrees_of_freedom: int
    p_value: float
    detectable_bias: float

    @property
    def passed(self) -> bool:
        return self.p_value >= SIGNIFICANCE


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's score interval for a chance."""
    if not total:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = (count + z * z / 2) / (total + z * z)
    half = z * sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
    return (middle - half if count else 0.0), (middle + half if count < total else 1.0)


def fit(counts: Sequence[int], chances: Sequence[float]) -> Fit | None:
    """None if there is only one result, or there are too few rolls to test."""
    total = sum(counts)
    cells = _pooled(counts, [chance * total for chance in chances])
    if len(cells) < 2:
        return None
    statistic = sum((count - expected) ** 2 / expected for count, expected in cells)
    freedom, likeliest = len(cells) - 1, max(chances)
    # A rare result is tested only as part of its pool.
    tested = likeliest if likeliest * total >= _LEAST_EXPECTED else max(e for _, e in cells) / total
    bias = sqrt(_noncentrality(freedom) * tested * (1 - tested) / total)
    return Fit(statistic, freedom, chi_squared_tail(statistic, freedom), bias)


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic this large or larger: a finite sum, for whole degrees."""
    if statistic <= 0:
        return 1.0
    odd = freedom % 2
    tail = erfc(sqrt(statistic / 2)) if odd else 0.0
    return min(1.0, tail + sum(_poisson(k + odd / 2, statistic / 2) for k in range(freedom // 2)))


def _pooled(counts: Sequence[int], expected: Sequence[float]) -> list[tuple[int, float]]:
    """Neighbouring results, joined until each cell expects enough."""
    cells: list[tuple[int, float]] = []
    for count, expectation in zip(counts, expected, strict=True):
        if cells and cells[-1][1] < _LEAST_EXPECTED - 1e-9:
            count, expectation = count + cells[-1][0], expectation + cells.pop()[1]
        cells.append((count, expectation))
    if len(cells) > 1 and cells[-1][1] < _LEAST_EXPECTED - 1e-9:
        last, before = cells.pop(), cells.pop()
        cells.append((last[0] + before[0], last[1] + before[1]))
    return cells


def _noncentrality(freedom: int) -> float:
    """How far the statistic's mean must rise for the test to reach its power."""
    ceiling = 10 * sqrt(freedom) + 30
    critical = _solve(lambda x: -chi_squared_tail(x, freedom), -SIGNIFICANCE, freedom + ceiling)
    # The noncentral distribution is a Poisson mixture of central ones, two degrees apart.
    steps = (_poisson(freedom / 2 + k, critical / 2) for k in range(int(ceiling) + 30))
    tails = list(accumulate(steps, initial=SIGNIFICANCE))

    def power(shift: float) -> float:
        return sum(_poisson(k, shift / 2) * tail for k, tail in enumerate(tails))

    return _solve(power, POWER, ceiling)


def _poisson(count: float, mean: float) -> float:
    return exp(count * log(mean) - mean - lgamma(count + 1))


def _solve(rising: Callable[[float], float], target: float, high: float) -> float:
    low = 0.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return high
