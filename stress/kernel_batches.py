"""Seeded batches of float arguments for the kernel's functions, with the engine's three roundings at each."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.declarations.definitions import Definition
from exactbound.errors import Undecided
from exactbound.numerics.real import Infinite, Real
from exactbound.registry import DECLARED, FUNCTIONS
from exactbound.results.floats import Floats, rounded_floats, span_to_round
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.cases.drawing import draw, regimes_of
from exactbound.testing.cases.hard_to_round import harden
from exactbound.testing.cases.regimes import SITUATIONS, spread

BATCH = 2000
NAMES = (
    "binomial_pmf",
    "binomial_cdf",
    "binomial_sf",
    "binomial_logcdf",
    "binomial_logsf",
    "binomial_upper",
    "binomial_lower",
    "occam_upper",
    "occam_lower",
    "binary_kl",
    "kl_upper",
    "kl_lower",
    "gaussian_tail",
    "gaussian_isf",
)
# The regimes of the vectors take turns with this one, which covers every size of sample evenly.
_ANY_SIZE = "any-size"
_DIGITS = 19


class Batch(NamedTuple):
    """One row for each element: its arguments, and its roundings in the order of `Floats`."""

    name: str
    arguments: NDArray[np.float64]
    expected: NDArray[np.float64]

    @property
    def keywords(self) -> dict[str, NDArray[np.float64]]:
        return dict(zip(_definition(self.name).arguments, self.arguments.T, strict=True))


def batch(seed: int, number: int, size: int = BATCH, kept: Path | None = None) -> Batch:
    """The engine takes nearly all of the time, so its answers may be `kept` in a folder for another run."""
    name = NAMES[number % len(NAMES)]
    path = None if kept is None else kept / f"{seed}-{number}-{size}.npy"
    if path is not None and path.exists():
        rows = np.load(path)
    else:
        rows = np.array(_rows(name, Random(f"{seed} {number}"), size), np.float64)
        if path is not None:
            np.save(partial := path.with_suffix(".partial.npy"), rows)
            partial.replace(path)
    return Batch(name, rows[:, :-3], rows[:, -3:])


def _definition(name: str) -> Definition:
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    declared = DECLARED[name]
    assert isinstance(declared, Definition)
    audited = FUNCTIONS["occam_upper"].audited if name == "occam_lower" else declared.all_parameters
    return replace(declared, name=f"{name} at floats", audited=audited)


def _rows(name: str, random: Random, size: int) -> list[tuple[float, ...]]:
    function = _definition(name)
    regimes = tuple(SITUATIONS) if name == "gaussian_isf" else regimes_of(_drawn_like(name))
    turns = (*regimes, _ANY_SIZE, _ANY_SIZE, _ANY_SIZE)
    rows: list[tuple[float, ...]] = []
    while len(rows) < size:
        arguments = _arguments(name, function, turns[len(rows) % len(turns)], random)
        if arguments is None or any(float(each) != each for each in arguments):
            continue
        try:
            rows.append((*arguments, *_roundings(recipe_at(function, arguments))))
        except Undecided:
            continue
    return rows


def _roundings(recipe: Real) -> Floats:
    if isinstance(recipe, Infinite):
        return Floats(*[math.inf * recipe.sign] * 3)
    return rounded_floats(recipe, span_to_round(recipe, _DIGITS))


def _drawn_like(name: str) -> Definition:
    return FUNCTIONS["occam_upper" if name == "occam_lower" else name]


def _arguments(name: str, function: Definition, regime: str, random: Random) -> Arguments | None:
    if regime == _ANY_SIZE:
        draws = _of_any_size(random)
        return tuple(draws[argument]() for argument in function.arguments)
    if name != "gaussian_isf":
        drawn = draw(_drawn_like(name), regime, random, None)
        return None if drawn is None else drawn[0]
    level = SITUATIONS[regime](random).delta
    return harden(function, (level,), 0) if regime == "hard-to-round" else (level,)


def _of_any_size(random: Random) -> dict[str, Callable[[], Any]]:
    m = int(spread(random, 0, random.choice((3, 6, 10, 15.9))))
    share = random.random()
    k = random.choice((int(m * share), int(m * share), int(m**share) - 1, m + 1 - int(m**share)))
    rate = (k + 0.5) / (m + 1)
    score = random.gauss(0, random.choice((0.1, 2, 2, 15)))
    log_odds = math.log((k + 0.5) / (m - k + 0.5)) + score * math.sqrt(1 / (k + 1) + 1 / (m - k + 1))
    return {
        "k": lambda: k,
        "m": lambda: m,
        "p": lambda: 1 / (1 + math.exp(-log_odds)),
        "q": lambda: rate,
        "x": lambda: score,
        "delta": lambda: random.choice((spread(random, -4, -1), spread(random, -12, 0), 1 - random.random())),
        "budget": lambda: score**2 / m,
        "bits": lambda: random.choice((spread(random, -1, 4), float(int(spread(random, 0, 4))))),
    }
