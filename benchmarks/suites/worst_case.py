"""`worst_case` on values that are already computed, beside SciPy's floats for the same tails."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import binom

from benchmarks.measure import Report, duration, side_by_side
from exactbound import arrays, binomial_upper
from exactbound.tightness import worst_case
from exactbound.tightness.bound_values import Sides

_SIZES, _DELTA = (10_000, 100_000), 0.05
# For each k and m: the values, and their side.
_BOUNDS: dict[str, tuple[Callable[[Any, int], Any], Sides]] = {
    "Hoeffding's upper bound": (lambda k, m: k / m + np.sqrt(-np.log(_DELTA) / (2 * m)), "upper"),
    "the exact upper bound, rounded up": (lambda k, m: arrays.binomial_upper(k, m, _DELTA), "upper"),
    "the same, rounded to nearest": (lambda k, m: arrays.binomial_upper(k, m, _DELTA, rounding="nearest"), "upper"),
    "the same, as results": (lambda k, m: np.array([binomial_upper(each, m, _DELTA) for each in k.tolist()]), "upper"),
    "the exact interval": (lambda k, m: np.stack(arrays.binomial_interval(k, m, _DELTA), axis=1), "both"),
}


def run(report: Report) -> None:
    times = {name: [_times(*bound, m) for m in _SIZES] for name, bound in _BOUNDS.items()}
    report.table(
        ["bound", "m = 10,000", "m = 100,000", "SciPy at m = 100,000"],
        (
            [name, *map(duration, (small["ours"], large["ours"], large["SciPy"]))]
            for name, (small, large) in times.items()
        ),
    )
    report.at_most("`worst_case` / SciPy at m = 100,000", max(t["ours"] / t["SciPy"] for _, t in times.values()), 10)
    growth = max(large["ours"] / small["ours"] for small, large in times.values())
    # A tail itself costs up to half as much again at the larger m.
    report.at_most("time at m = 100,000 / at m = 10,000", growth, 15)


def _times(values_at: Callable[[Any, int], Any], side: Sides, m: int) -> dict[str, float]:
    k = np.arange(m + 1)
    given = values_at(k, m)
    answers, values = given.tolist(), np.clip(given.astype(float), 0, 1)

    def scipy_tails(_: int) -> object:
        if side == "upper":
            return binom.cdf(k, m, values).max()
        lower, upper = values.T
        above = binom.cdf(k, m, upper) + binom.sf(lower.searchsorted(upper, "right") - 1, m, upper)
        return max(above.max(), (binom.sf(k - 1, m, lower) + binom.cdf(upper.searchsorted(lower) - 1, m, lower)).max())

    def ours(_: int) -> object:
        return worst_case(lambda k, m, delta: answers[k], m, _DELTA, side=side)

    return side_by_side({"ours": ours, "SciPy": scipy_tails}, rounds=5)
