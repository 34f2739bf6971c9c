"""A beta quantile beside the binomial limit at the nearest whole shapes, and beside one tail by Arb and by mpmath."""

from collections.abc import Callable
from functools import partial

import flint
import mpmath

from benchmarks.measure import Report, duration, nudged, seconds_within, side_by_side
from exactbound import beta_cdf, beta_isf, beta_ppf, binomial_upper

_SHAPES = (
    (1e-30, 2.5),
    (0.01, 1e6),
    (0.5, 0.5),
    (2.5, 3.5),
    (38.3, 62.7),
    (3.5, 1e12),
    (500.5, 9500.5),
    (1e5 + 0.5, 9e5),
    (1e8 + 0.5, 9e8),
    (1e14 + 0.5, 9e14),
    (0.5, 1e60),
)
_LEVEL = 0.025
_PATIENCE = 5
_QUANTILES = ("`beta_isf`", "`beta_ppf`")
_PEERS = ("Arb's tail", "mpmath's tail")


def run(report: Report) -> None:
    rows = {shapes: _times(*shapes) for shapes in _SHAPES}
    names = (*_QUANTILES, "`binomial_upper`", "`beta_cdf`", *_PEERS)
    report.table(
        ["(a, b)", *names],
        (
            [f"({a:.15g}, {b:.15g})", *(duration(times[name]) if name in times else "fails" for name in names)]
            for (a, b), times in rows.items()
        ),
    )
    slower = {shapes: max(times[name] for name in _QUANTILES) for shapes, times in rows.items()}
    ratios = [slower[shapes] / times["`binomial_upper`"] for shapes, times in rows.items()]
    report.at_most("a beta quantile / `binomial_upper`, worst row", max(ratios), 4)
    report.at_most("slowest row / quickest row", max(slower.values()) / min(slower.values()), 3)


def _times(a: float, b: float) -> dict[str, float]:
    k = max(round(a), 2) - 1
    m = k + max(round(b), 2)
    # With a tiny shape, only so tiny a level has a root that needs a search.
    level = _LEVEL * min(1, 100 * a)
    x = float(beta_isf(level, a, b))
    rivals: dict[str, Callable[[int], object]] = {
        "`beta_isf`": lambda index: beta_isf(nudged(level, index), a, b),
        "`beta_ppf`": lambda index: beta_ppf(nudged(_LEVEL, index), a, b),
        "`binomial_upper`": lambda index: binomial_upper(k, m, nudged(level, index)),
        "`beta_cdf`": lambda index: beta_cdf(x * (1 + index * 2**-52), a, b),
    }
    times = side_by_side(rivals, rounds=21, calls=10)
    for name, tail in zip(_PEERS, (_arb_tail, _mpmath_tail), strict=True):
        if seconds_within(_PATIENCE, partial(tail, x, a, b, 0)) is not None:
            times |= side_by_side({name: partial(tail, x, a, b)}, rounds=3)
    return times


def _arb_tail(x: float, a: float, b: float, index: int) -> None:
    """At the first of a few precisions that gives 30 digits."""
    for bits in (128, 256, 512, 1024):
        with flint.ctx.workprec(bits):
            if flint.arb(x * (1 + index * 2**-52)).beta_lower(a, b, regularized=True).rel_accuracy_bits() >= 100:
                return
    raise ValueError("Arb gave too few bits")


def _mpmath_tail(x: float, a: float, b: float, index: int) -> None:
    with mpmath.workdps(30):
        mpmath.betainc(a, b, 0, x * (1 + index * 2**-52), regularized=True)
