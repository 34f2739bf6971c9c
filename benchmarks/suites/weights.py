"""A PAC-Bayes bound from ten million weights, beside NumPy's float formula for the divergence alone."""

from typing import Any

import numpy as np

import exactbound as eb
from benchmarks.measure import Report, duration, nudged, side_by_side

WEIGHTS, EXAMPLES = 10**7, 10**7


def network(dtype: str) -> list[Any]:
    """A posterior near its prior, with four numbers of its own for each weight."""
    rng = np.random.default_rng(0)
    mean_p, variance_p = rng.normal(0, 0.05, WEIGHTS), np.exp(rng.uniform(-8, -4, WEIGHTS))
    mean_q = mean_p + rng.normal(0, 0.1, WEIGHTS) * np.sqrt(variance_p)
    variance_q = variance_p * np.exp(rng.normal(0, 0.1, WEIGHTS))
    return [each.astype(dtype) for each in (mean_q, variance_q, mean_p, variance_p)]


def float_gaussian_kl(mean_q: Any, variance_q: Any, mean_p: Any, variance_p: Any) -> Any:
    ratio = variance_q / variance_p
    return np.sum((mean_q - mean_p) ** 2 / variance_p + ratio - 1 - np.log(ratio)) / 2


def bound(divergence: eb.Enclosure, index: int) -> eb.Bound:
    return eb.pac_bayes_upper("0.03", divergence, EXAMPLES, nudged(0.05, index))


def gaussian(dtype: str, *, has_text: bool = False) -> dict[str, float]:
    floats = network(dtype)
    given = floats
    if has_text:
        floats, given = [*floats[:2], 0.001, 0.01], [*floats[:2], "0.001", "0.01"]
    known = eb.gaussian_kl(*given)
    rivals = {
        "NumPy": lambda _: float_gaussian_kl(*floats),
        "ours": lambda index: bound(eb.gaussian_kl(*given), index),
        "again": lambda index: bound(known, index),
    }
    return side_by_side(rivals, rounds=5)


def discrete() -> dict[str, float]:
    q, p = (each / each.sum() for each in network("float64")[1::2])
    known = eb.discrete_kl(q, p)
    rivals = {
        "NumPy": lambda _: np.sum(q * np.log(q / p)),
        "ours": lambda index: bound(eb.discrete_kl(q, p), index),
        "again": lambda index: bound(known, index),
    }
    return side_by_side(rivals, rounds=3)


def run(report: Report) -> None:
    times = {
        "Gaussian, float64": gaussian("float64"),
        "Gaussian, float32": gaussian("float32"),
        "Gaussian, float32, a prior of two decimals": gaussian("float32", has_text=True),
        "discrete, float64": discrete(),
    }
    ratios = {name: each["ours"] / each["NumPy"] for name, each in times.items()}
    report.table(
        ("10^7 coordinates", "NumPy", "divergence and bound", "ratio", "a second bound"),
        [
            (name, duration(x["NumPy"]), duration(x["ours"]), f"{ratios[name]:.1f}", duration(x["again"]))
            for name, x in times.items()
        ],
    )
    for dtype in ("float64", "float32"):
        report.at_most(f"PAC-Bayes bound over NumPy's formula, {dtype}", ratios[f"Gaussian, {dtype}"], 30)
