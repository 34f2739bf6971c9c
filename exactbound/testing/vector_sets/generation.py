"""Seeded test vectors. They are drawn in blocks, each from its own seed, so any process can make any block."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import NamedTuple

from exactbound.declarations.definitions import Definition, whole_number
from exactbound.errors import Undecided
from exactbound.inputs import DIGITS, Count, read_count
from exactbound.registry import FUNCTIONS
from exactbound.results.enclosure import Enclosure
from exactbound.results.floats import Floats
from exactbound.testing.calls import Arguments, Function, read_function
from exactbound.testing.cases.drawing import Regimes, draw, read_regimes
from exactbound.testing.cases.hard_to_round import is_hard
from exactbound.testing.truth import Truth
from exactbound.workers import read_executor, run_chunks

DEFAULT_COUNT = 2000
MAX_COUNT = 10**12
MAX_SEED = 2**53

_BLOCK = 100
# Of every 20 vectors. With these, the default count covers the whole grid of round numbers.
_SHARES = {"ordinary": 4, "round-numbers": 4, "ties": 1, "hard-to-round": 1}
_USUAL_SHARE = 2
# A value above 2^−16,000 fits a binary128, and readers that expand its exponent can afford to.
_LEAST_MAGNITUDE = -16_000
_MAX_TRIES = 10_000


@dataclass(frozen=True)
class Vector:
    """A test vector: float arguments, the true value there, and its correct roundings.

    Attributes
    ----------
    function : str
        The function's name.
    arguments : mapping of str to int or float
        In the function's order. A count is an int.
    value : str
        The true value to 40 significant digits: a bound's rounded outward, and others' to nearest.
    nearest, down, up : float
        Its correct roundings to binary64. For a quantile, each is the count itself.
    regime : str
        The one of `REGIMES` that it was drawn from.

    Examples
    --------
    >>> from exactbound.testing import vectors
    >>> vector = next(vectors("binomial_upper"))
    >>> list(vector.arguments), vector.regime
    (['k', 'm', 'delta'], 'ordinary')
    >>> vector.down <= vector.reference() <= vector.up
    True
    """

    function: str
    arguments: Mapping[str, float]
    value: str
    nearest: float
    down: float
    up: float
    regime: str

    def reference(self, digits: Count = DIGITS) -> Enclosure | int:
        """The library's own result for these arguments.

        Parameters
        ----------
        digits : int, optional
            The significant digits to prove. A quantile is an exact int, and ignores this.

        Returns
        -------
        Enclosure or int
        """
        function = FUNCTIONS[self.function]
        if function.returns_count:
            return function.count(**self.arguments)
        result: Enclosure = function.call(**self.arguments, digits=digits)
        return result


class Case(NamedTuple):
    regime: str
    arguments: Arguments
    truth: Truth
    floats: Floats
    value: str

    def vector(self, function: Definition) -> Vector:
        arguments = dict(zip(function.arguments, self.arguments, strict=True))
        return Vector(function.name, arguments, self.value, *self.floats, self.regime)


@dataclass(frozen=True)
class Sweep:
    """Which vectors to draw. A longer sweep begins with every shorter one."""

    name: str
    count: int
    seed: int
    regimes: tuple[str, ...]

    @staticmethod
    def read(function: object, count: object, seed: object, regimes: object, prefix: str = "") -> Sweep:
        entry = read_function(function)
        return Sweep(
            entry.name,
            read_count(f"{prefix}count", count, 1, MAX_COUNT),
            read_count(f"{prefix}seed", seed, 0, MAX_SEED),
            read_regimes(entry, regimes),
        )

    @property
    def function(self) -> Definition:
        return FUNCTIONS[self.name]

    @property
    def blocks(self) -> Iterator[range]:
        return (range(start, min(start + _BLOCK, self.count)) for start in range(0, self.count, _BLOCK))

    def cases(self, block: range) -> list[Case]:
        function, random = self.function, Random(f"{self.name} {self.seed} {block.start}")
        shares = {regime: _SHARES.get(regime, _USUAL_SHARE) for regime in self.regimes}
        # Each regime comes once before any comes twice, so that a short sweep has them all.
        slots = [(regime, turn) for turn in range(max(shares.values())) for regime in shares if turn < shares[regime]]
        cases = []
        for index in block:
            lap, slot = divmod(index, len(slots))
            regime, turn = slots[slot]
            earlier = lap * shares[regime] + turn
            on_grid = regime == "round-numbers" and earlier % 2 == 0
            cases.append(next_case(function, regime, random, self.seed + earlier // 2 if on_grid else None))
        return cases

    def vectors(self, block: range) -> list[Vector]:
        function = self.function
        return [case.vector(function) for case in self.cases(block)]


def vectors(
    function: Function,
    *,
    count: Count = DEFAULT_COUNT,
    seed: Count = 0,
    regimes: Regimes | None = None,
    executor: Executor | None = None,
) -> Iterator[Vector]:
    """Draw seeded test vectors for a function: those that `exactbound vectors` writes.

    Parameters
    ----------
    function : str or function
        One of exactbound's functions that has vectors, or its name, such as "binomial_upper".
    count : int, optional
        How many. A longer run begins with the vectors of a shorter one.
    seed : int, optional
        From 0 to 2^53.
    regimes : str, or list or set of str, optional
        Draw only from these of `REGIMES`. By default, from all that the function has.
    executor : concurrent.futures.Executor, optional
        Spreads the work on the true values, and changes no result.

    Returns
    -------
    iterator of Vector
        They are computed as they are needed.

    Notes
    -----
    What a seed draws may change between versions, and in the last bit between platforms. To fix the cases, keep a file.

    Examples
    --------
    >>> from exactbound.testing import vectors
    >>> [vector.regime for vector in vectors("kl_upper", count=3)]
    ['ordinary', 'edges', 'few-errors']
    """
    sweep = Sweep.read(function, count, seed, regimes)
    return chain.from_iterable(run_chunks(sweep.vectors, sweep.blocks, executor=read_executor(executor)))


def try_case(function: Definition, regime: str, random: Random, grid_turn: int | None = None) -> Case | None:
    """One try at a case. A draw with any rounding that cannot be proved is dropped, never guessed."""
    try:
        drawn = draw(function, regime, random, grid_turn)
        if drawn is None:
            return None
        arguments, truth = drawn[0], Truth.of(drawn[1], function.side)
        if function.returns_count:
            count = whole_number(truth.recipe)
            return Case(regime, arguments, truth, Floats(count, count, count), str(count))
        if truth.span.magnitude < _LEAST_MAGNITUDE and not truth.span.is_zero:
            return None
        if regime == "hard-to-round" and not is_hard(truth.span):
            return None
        return Case(regime, arguments, truth, truth.floats(), truth.text())
    except Undecided:
        return None


def next_case(function: Definition, regime: str, random: Random, grid_turn: int | None = None) -> Case:
    for attempt in range(_MAX_TRIES):
        # Some points of the grid, such as k = m, have no counterpart for some functions.
        case = try_case(function, regime, random, grid_turn if attempt < 4 else None)
        if case is not None:
            return case
    raise RuntimeError(f"no case of {function.name} in the regime {regime} after {_MAX_TRIES} tries")
