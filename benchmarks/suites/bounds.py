"""Every other bound beside a plain `binomial_upper`, and the margin bound beside SciPy on a grid."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, rel_entr

import exactbound as eb
from benchmarks.measure import LADDER, Report, duration, nudged, rung_name, side_by_side


def run(report: Report) -> None:
    rungs = [side_by_side(_bounds(k, m), rounds=15, calls=6) for k, m in LADDER]
    ratios = {name: [times[name] / times["plain"] for times in rungs] for name in rungs[0] if name != "plain"}
    report.table(
        ["time / `binomial_upper`", *(rung_name(*rung) for rung in LADDER)],
        ([name, *(f"{ratio:.1f}" for ratio in row)] for name, row in ratios.items()),
    )
    report.at_most("worst ratio", max(map(max, ratios.values())), 3)
    _margins(report)


def _bounds(k: int, m: int) -> dict[str, Callable[[int], object]]:
    rate = Fraction(k, m)
    calls: dict[str, Callable[[float], object]] = {
        "plain": lambda delta: eb.binomial_upper(k, m, delta),
        "lower": lambda delta: eb.binomial_lower(k, m, delta),
        "realizable": lambda delta: eb.binomial_upper(0, m, delta, method="realizable"),
        "Chernoff": lambda delta: eb.binomial_upper(k, m, delta, method="chernoff"),
        "Hoeffding": lambda delta: eb.binomial_upper(k, m, delta, method="hoeffding"),
        "Occam, 20 bits": lambda delta: eb.occam_upper(k, m, delta, bits=20),
        "Occam, 20 nats": lambda delta: eb.occam_upper(k, m, delta, nats=20),
        "PAC-Bayes, m + 1": lambda delta: eb.pac_bayes_upper(rate, 5, m, delta),
        "PAC-Bayes, 2√m": lambda delta: eb.pac_bayes_upper(rate, 5, m, delta, constant="2sqrt(m)"),
        "PAC-Bayes, ξ(m)": lambda delta: eb.pac_bayes_upper(rate, 5, m, delta, constant="xi"),
        "Catoni": lambda delta: eb.catoni_upper(rate, 5, m, delta, 1),
        "compression, size 10": lambda delta: eb.compression_upper(k, m, 10, delta),
    }
    return {name: _with_new_delta(call) for name, call in calls.items()}


def _with_new_delta(call: Callable[[float], object]) -> Callable[[int], object]:
    return lambda index: call(nudged(0.05, index))


def _margins(report: Report) -> None:
    """The best μ grows with the sample and makes each tail dearer, so one fixed μ is timed as well."""
    rounds, counts = 5, (10_000, 100_000)
    samples = {count: np.random.default_rng(0).normal(0.2, 0.15, (rounds + 1, count)).clip(-1, 1) for count in counts}
    calls: dict[str, Callable[[NDArray[np.float64]], object]] = {
        "`margin_upper`": lambda margins: eb.margin_upper(margins, 0.05),
        "at μ = 14": lambda margins: eb.margin_upper(margins, 0.05, mu=14),
        "SciPy on a grid": lambda margins: _float_margin_bound(margins, 0.05),
    }

    def rival(name: str, count: int) -> Callable[[int], object]:
        return lambda index: calls[name](samples[count][index])

    times = side_by_side({(name, count): rival(name, count) for name in calls for count in counts}, rounds=rounds)
    report.table(["margins", *calls], ([f"{n:,}", *(duration(times[name, n]) for name in calls)] for n in counts))
    ours, fixed, peer = ([times[name, count] for count in counts] for name in calls)
    report.at_most("`margin_upper` / SciPy, 10,000 margins", ours[0] / peer[0], 20)
    growth, peer_growth = ours[1] / ours[0], peer[1] / peer[0]
    report.note("growth in time for 10 times the margins", growth)
    report.note("the same at one μ", fixed[1] / fixed[0])
    report.at_most("`margin_upper`'s growth / SciPy's growth", growth / peer_growth, 1.2)


def _float_margin_bound(margins: NDArray[np.float64], delta: float) -> float:
    m, grid = len(margins), np.geomspace(0.1, 1000, 1000)
    error = np.array([ndtr(-mu * margins).mean() for mu in grid])
    budget = (grid**2 / 2 + np.log((m + 1) / delta)) / m
    low, high = error, np.ones_like(error)
    for _ in range(50):
        middle = (low + high) / 2
        within = rel_entr(error, middle) + rel_entr(1 - error, 1 - middle) <= budget
        low, high = np.where(within, middle, low), np.where(within, high, middle)
    return float(high.min())
