"""Finds a good μ for the margin bound, in floats. The bound holds at every μ, so nothing here is trusted."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from exactbound.distributions.guesses import kl_drop

# The stochastic error is a mean of curves that each take a factor of 3 or more in μ to turn, so no
# minimum fits between two points this close in ln μ.
_GRID_STEP = 1 / 16
_LEAST_LOG_MU = -20.0
_GOLDEN = (math.sqrt(5) - 1) / 2


def best_mu(margins: Sequence[float], repeats: Sequence[int], penalty: float) -> Fraction:
    """The μ that minimises the bound over all μ > 0, to 8 digits. The penalty is ln((m + 1)/δ)."""
    m = sum(repeats)
    scaled, weights = np.array(margins) / math.sqrt(2), np.array(repeats) / (2 * m)
    positive = scaled > 0

    @cache
    def error_parts(log_mu: float) -> tuple[float, float]:
        """The stochastic error from positive margins, which falls with μ, and from the rest, which rises."""
        tails = weights * np.fromiter(map(math.erfc, (scaled * math.exp(log_mu)).tolist()), float, len(scaled))
        return float(tails[positive].sum()), float(tails[~positive].sum())

    def least_between(low: float, high: float) -> float:
        """At most the least value on [low, high] of −ln(1 − bound), which stays useful next to a bound of 1."""
        error = min(max(error_parts(high)[0] + error_parts(low)[1], 1e-80), 1 - 1e-16)
        budget = (math.exp(2 * low) / 2 + penalty) / m
        return kl_drop(error, 1 - error, budget) - math.log1p(-error)

    def value(log_mu: float) -> float:
        return least_between(log_mu, log_mu)

    # Past this μ, the term μ²/(2m) alone exceeds the value at μ ≈ 0.
    most = math.log(2 * m * value(_LEAST_LOG_MU)) / 2
    # Branch and bound: halve every range of ln μ that might still hold the minimum.
    ranges, width = [(_LEAST_LOG_MU, most)], most - _LEAST_LOG_MU
    while width > _GRID_STEP:
        ranges = [half for a, b in ranges for half in ((a, (a + b) / 2), ((a + b) / 2, b))]
        width /= 2
        best = min(value(end) for ends in ranges for end in ends)
        ranges = [(a, b) for a, b in ranges if least_between(a, b) <= best * (1 + 1e-12)]
    grid = sorted({end for ends in ranges for end in ends})
    around = [(grid[max(i - 1, 0)], x, grid[min(i + 1, len(grid) - 1)]) for i, x in enumerate(grid)]
    dips = sorted((value(x), x) for before, x, after in around if value(x) <= min(value(before), value(after)))

    def polished(log_mu: float) -> float:
        low, high = log_mu - width, log_mu + width
        left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
        while high - low > 1e-8:
            if value(left) < value(right):
                high, right, left = right, left, right - _GOLDEN * (right - low)
            else:
                low, left, right = left, right, left + _GOLDEN * (high - left)
        return left

    # Rounding noise on a flat stretch makes many false dips, so only the lowest few are polished.
    winner = min((polished(x) for _, x in dips[:4]), key=value)
    return Fraction(f"{math.exp(winner):.7e}")
