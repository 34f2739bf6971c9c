"""Differences, losses, anytime intervals and p-values on the ladder, and long sums of results."""

import math
from collections.abc import Callable
from fractions import Fraction

from scipy.stats import binomtest

import exactbound as eb
from benchmarks.measure import LADDER, Report, duration, nudged, rung_name, side_by_side

_PLAIN = "`binomial_interval`"
# Each function, with its peer and the most that the ratio of their times may be.
_TARGETS = {
    "`loss_interval`": (_PLAIN, 2),
    "`anytime_interval`": (_PLAIN, 2),
    "`mcnemar_pvalue`": (_PLAIN, 2),
    "`difference_interval`": (_PLAIN, 3),
    "`binomial_pvalue`": ("SciPy's `binomtest`", 1),
}


def run(report: Report) -> None:
    rungs = [side_by_side(_rivals(k, m), rounds=15, calls=6) for k, m in LADDER]
    report.table(
        ["(k, m)", *(rung_name(*rung) for rung in LADDER)],
        ([name, *(duration(times[name]) for times in rungs)] for name in rungs[0]),
    )
    for name, (peer, most) in _TARGETS.items():
        report.at_most(f"{name} / {peer}, worst rung", max(times[name] / times[peer] for times in rungs), most)
    # Between these two rungs, √m grows about 30,000 times.
    for name in _TARGETS:
        report.at_most(f"{name}, last rung / fourth rung", rungs[-1][name] / rungs[3][name], 3)
    _sums(report)


def _rivals(k: int, m: int) -> dict[str, Callable[[int], object]]:
    # The split is two standard deviations from even, since an even one has the p-value 1 with no work.
    only_a_wrong = k // 2 - math.isqrt(k)
    rate = k / m
    null = rate + 2 * math.sqrt(rate * (1 - rate) / m)

    def fresh_null(index: int) -> float:
        # A relative nudge would be many standard deviations on the last rung.
        return rate + nudged(null - rate, 1000 * index)

    return {
        _PLAIN: lambda index: eb.binomial_interval(k, m, nudged(0.05, index)),
        "`loss_interval`": lambda index: eb.loss_interval(Fraction(k, m), m, nudged(0.05, index)),
        "`anytime_interval`": lambda index: eb.anytime_interval(k, m, nudged(0.05, index)),
        "`mcnemar_pvalue`": lambda index: eb.mcnemar_pvalue(only_a_wrong + index, k - only_a_wrong + index),
        "`difference_interval`": lambda index: eb.difference_interval(
            only_a_wrong, k - only_a_wrong, m, nudged(0.05, index)
        ),
        "`binomial_pvalue`": lambda index: eb.binomial_pvalue(k, m, fresh_null(index)),
        "SciPy's `binomtest`": lambda index: binomtest(k, m, fresh_null(index)).pvalue,
    }


def _sums(report: Report) -> None:
    rounds, results, lengths = 5, 10_000, (1_000, 10_000)

    def rival(length: int) -> Callable[[int], object]:
        # Each round has its own terms, as a result remembers the work done on it.
        terms = [[eb.loss_upper(Fraction(j, results), 100, "1e-6") for j in range(results)] for _ in range(rounds + 1)]
        # Both rivals make as many objects, so the garbage collector weighs on them alike.
        return lambda index: [str(sum(terms[index][start : start + length])) for start in range(0, results, length)]

    times = side_by_side({length: rival(length) for length in lengths}, rounds=rounds)
    report.table(["10,000 results, in sums of", "time"], ([f"{n:,}", duration(times[n])] for n in lengths))
    report.at_most("one sum of 10,000 results / ten sums of 1,000", times[lengths[1]] / times[lengths[0]], 1.2)
