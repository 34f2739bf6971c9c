"""One certified inversion on the ladder, beside the float libraries and mpmath."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial

import mpmath
from scipy.stats import binomtest
from statsmodels.stats.proportion import proportion_confint

from benchmarks.measure import LADDER, Report, duration, nudged, rung_name, seconds_within, side_by_side
from exactbound import binomial_interval, binomial_upper

_PATIENCE = 10


def run(report: Report) -> None:
    rungs = [side_by_side(_rivals(k, m), rounds=15, calls=10) for k, m in LADDER]
    slow = [seconds_within(_PATIENCE, partial(_mpmath_inversion, k, m)) for k, m in LADDER]
    report.table(
        ["(k, m)", *rungs[0], "mpmath `betainc`, `findroot`"],
        (
            [rung_name(*rung), *map(duration, times.values()), "fails" if root is None else duration(root)]
            for rung, times, root in zip(LADDER, rungs, slow, strict=True)
        ),
    )
    ours = [times["`binomial_upper`"] for times in rungs]
    report.at_most("`binomial_upper` / SciPy, worst rung", _worst(rungs, "`binomial_upper`", "SciPy"), 0.5)
    report.at_most("`binomial_upper` / statsmodels, worst rung", _worst(rungs, "`binomial_upper`", "statsmodels"), 1)
    report.note("`binomial_interval` / statsmodels, worst rung", _worst(rungs, "`binomial_interval`", "statsmodels"))
    report.at_most("last rung / fourth rung", ours[-1] / ours[3], 3)
    report.at_most("`import exactbound` / `import mpmath`", _import_ratio(), 2)


def _rivals(k: int, m: int) -> dict[str, Callable[[int], object]]:
    return {
        "`binomial_upper`": lambda index: binomial_upper(k, m, nudged(0.05, index)),
        "`binomial_interval`": lambda index: binomial_interval(k, m, nudged(0.05, index)),
        "SciPy": lambda index: binomtest(k, m).proportion_ci(1 - nudged(0.05, index)),
        "statsmodels": lambda index: proportion_confint(k, m, nudged(0.05, index), method="beta"),
    }


def _worst(rungs: list[dict[str, float]], ours: str, peer: str) -> float:
    return max(times[ours] / times[peer] for times in rungs)


def _mpmath_inversion(k: int, m: int) -> None:
    rate = (k + 1) / m
    spread = (rate * (1 - rate) / m) ** 0.5
    with mpmath.workdps(30):
        start = (rate + 1.6 * spread, rate + 1.7 * spread)
        mpmath.findroot(lambda p: mpmath.betainc(k + 1, m - k, 0, p, regularized=True) - 0.95, start)


def _import_ratio() -> float:
    def seconds(module: str) -> float:
        code = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
        return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)

    pairs = [(seconds("exactbound"), seconds("mpmath")) for _ in range(11)]
    return sorted(ours / peer for ours, peer in pairs)[len(pairs) // 2]
