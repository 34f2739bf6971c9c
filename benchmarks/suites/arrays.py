"""Array functions beside SciPy's ufuncs, with the wrapper's time included; threads; and memory."""

import math
import os
import statistics
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainccinv, betaincinv
from scipy.stats import binom

from benchmarks.measure import Report, side_by_side
from exactbound import arrays

# m is log-uniform between these powers of ten.
_WORKLOADS = ((1, 3), (3, 6), (6, 10))
_ELEMENTS, _ROUNDS = 50_000, 9


class _Workload(NamedTuple):
    k: NDArray[np.int64]
    m: NDArray[np.int64]
    delta: NDArray[np.float64]
    p: NDArray[np.float64]
    rate: NDArray[np.float64]
    budget: NDArray[np.float64]


def run(report: Report) -> None:
    report.at_least("the compiled kernel is there", int(arrays.has_kernel), 1)
    if not arrays.has_kernel:
        return
    columns = [_times(powers) for powers in _WORKLOADS]
    report.table(
        ["µs for each element, with m in", *(f"10^{low} to 10^{high}" for low, high in _WORKLOADS)],
        ([name, *(f"{times[name] / _ELEMENTS * 1e6:.2f}" for times in columns)] for name in columns[0]),
    )

    def ratios(ours: str, peer: str) -> list[float]:
        return [times[ours] / times[peer] for times in columns]

    for ours, peer in (("`binomial_upper`", "`betainccinv`"), ("`binomial_lower`", "`betaincinv`")):
        report.at_most(f"{ours} / {peer}, worst workload", max(ratios(ours, peer)), 1.5)
        report.at_most(f"{ours} / {peer}, geometric mean", statistics.geometric_mean(ratios(ours, peer)), 1)
    report.at_most("`binomial_cdf` / `binom.cdf`, worst workload", max(ratios("`binomial_cdf`", "`binom.cdf`")), 2.5)
    report.at_most("`kl_upper` / `binomial_upper`, worst workload", max(ratios("`kl_upper`", "`binomial_upper`")), 1)
    if (os.cpu_count() or 1) > 1:
        report.at_least("speed with two threads / with one, worst workload", min(map(_gain, _WORKLOADS)), 1.7)
    report.at_most("MB allocated beyond the result, at 10^7 elements", _megabytes(), 100)


def _workload(powers: tuple[int, int], size: int, seed: int) -> _Workload:
    """k/m is uniform up to 1/2, δ is log-uniform from 10^−4 to 10^−1, and p is within 3 standard deviations of k/m."""
    random = np.random.default_rng([*powers, seed])
    m = (10 ** random.uniform(*powers, size)).astype(np.int64)
    k = (m * random.uniform(0, 0.5, size)).astype(np.int64)
    delta = 10 ** random.uniform(-4, -1, size)
    deviation = np.sqrt(1 / (k + 1) + 1 / (m - k))
    odds = (k + 1) / (m - k) * np.exp(random.uniform(-3, 3, size) * deviation)
    return _Workload(k, m, delta, odds / (1 + odds), k / m, -np.log(delta) / m)


def _on(loads: list[_Workload], call: Callable[[_Workload], object]) -> Callable[[int], object]:
    return lambda index: call(loads[index])


def _times(powers: tuple[int, int]) -> dict[str, float]:
    loads = [_workload(powers, _ELEMENTS, seed) for seed in range(_ROUNDS + 1)]
    calls: dict[str, Callable[[_Workload], Any]] = {
        "`binomial_upper`": lambda w: arrays.binomial_upper(w.k, w.m, w.delta),
        '`binomial_upper` at δ = "0.05"': lambda w: arrays.binomial_upper(w.k, w.m, "0.05"),
        "`betainccinv`": lambda w: betainccinv(w.k + 1, w.m - w.k, w.delta),
        "`binomial_lower`": lambda w: arrays.binomial_lower(w.k, w.m, w.delta),
        "`betaincinv`": lambda w: betaincinv(w.k, w.m - w.k + 1, w.delta),
        "`binomial_cdf`": lambda w: arrays.binomial_cdf(w.k, w.m, w.p),
        "`binom.cdf`": lambda w: binom.cdf(w.k, w.m, w.p),
        "`kl_upper`": lambda w: arrays.kl_upper(w.rate, w.budget),
    }
    return side_by_side({name: _on(loads, call) for name, call in calls.items()}, rounds=_ROUNDS)


def _gain(powers: tuple[int, int]) -> float:
    rounds = 5
    loads = [_workload(powers, 10**6, seed) for seed in range(rounds + 1)]

    def rival(workers: int) -> Callable[[int], object]:
        return _on(loads, lambda w: arrays.binomial_upper(w.k, w.m, w.delta, workers=workers))

    times = side_by_side({workers: rival(workers) for workers in (1, 2)}, rounds=rounds)
    return times[1] / times[2]


def _megabytes() -> float:
    """NumPy reports its buffers to tracemalloc, and the kernel allocates none."""
    load = _workload(_WORKLOADS[0], 10**7, 0)
    tracemalloc.start()
    try:
        result = arrays.binomial_upper(load.k, load.m, load.delta, workers=-1)
        return math.ceil((tracemalloc.get_traced_memory()[1] - result.nbytes) / 1e6)
    finally:
        tracemalloc.stop()
