"""Vectors and array elements against scalar calls on the same inputs, and what --jobs gains."""

import os
import subprocess
import sys
import time

import numpy as np

from benchmarks.measure import Report, duration, side_by_side
from exactbound import arrays
from exactbound.declarations.definitions import Definition
from exactbound.registry import FUNCTIONS
from exactbound.results.enclosure import Enclosure
from exactbound.testing.truth import VALUE_DIGITS
from exactbound.testing.vector_sets.files import Writer
from exactbound.testing.vector_sets.generation import Sweep, Vector, vectors

_NAMES = ("binomial_upper", "binomial_cdf", "kl_upper")
# 10,000 in all, in turns short enough that a busy machine slows every rival alike.
_ROUNDS, _EACH = 20, 500


def run(report: Report) -> None:
    times = {name: _one_core(FUNCTIONS[name]) for name in _NAMES}
    header = ("10,000 of", "scalar calls", "at 40 digits", "and the 4 roundings", "vectors as CSV", "array elements")
    report.table(header, ([name, *(duration(each * _ROUNDS) for each in row.values())] for name, row in times.items()))
    for name, row in times.items():
        report.at_most(f"{name}, vectors / scalar calls with the same roundings", row["vectors"] / row["rounded"], 1)
        report.note(f"{name}, scalar calls at a vector's 40 digits / at 30", row["longer"] / row["scalar"])
        report.note(f"{name}, vectors / bare scalar calls at 30 digits", row["vectors"] / row["scalar"])
        report.at_most(f"{name}, array elements / scalar calls", row["arrays"] / row["scalar"], 1)
    if (os.cpu_count() or 1) > 1:
        report.at_least("binomial_upper, 20,000 vectors, time with --jobs 1 / --jobs 2", _command(1) / _command(2), 1.2)


def _one_core(function: Definition) -> dict[str, float]:
    drawn = [list(vectors(function.name, count=_EACH, seed=seed)) for seed in range(_ROUNDS + 1)]
    columns = [[np.array([v.arguments[name] for v in batch]) for name in function.arguments] for batch in drawn]

    def write(seed: int) -> str:
        return "".join(Writer(Sweep.read(function.name, _EACH, seed, None), "csv").pieces(None, lambda done: None))

    rivals = {
        "scalar": lambda seed: [function.call(**vector.arguments) for vector in drawn[seed]],
        "longer": lambda seed: [function.call(**vector.arguments, digits=VALUE_DIGITS) for vector in drawn[seed]],
        "rounded": lambda seed: [_rounded(function, vector) for vector in drawn[seed]],
        "vectors": write,
        "arrays": lambda seed: getattr(arrays, function.name)(*columns[seed]),
    }
    return side_by_side(rivals, rounds=_ROUNDS)


def _rounded(function: Definition, vector: Vector) -> tuple[object, ...]:
    """What a vector holds, but from a scalar call: its 40 digits and its three floats."""
    result = function.call(**vector.arguments, digits=VALUE_DIGITS)
    assert isinstance(result, Enclosure)
    return str(result), result.to_float("nearest"), result.to_float("down"), result.to_float("up")


def _command(jobs: int) -> float:
    options = f"vectors binomial_upper --count 20000 --jobs {jobs}"
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "exactbound", *options.split()], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start
