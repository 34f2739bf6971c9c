"""Seeded test vectors. They are drawn in blocks, each from its own seed, so any process can make any block."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from exactbound.declarations.definitions import Definition, whole_number
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import DIGITS, Count, read_count
from exactbound.registry import FUNCTIONS
from exactbound.results.enclosure import Enclosure
from exactbound.results.floats import Floats
from exactbound.testing.calls import Arguments, Function, read_function
from exactbound.testing.cases.drawing import Regimes, draw, each_regime, read_regimes
from exactbound.testing.cases.hard_to_round import is_hard
from exactbound.testing.cases.scope import WIDEST, Scope
from exactbound.testing.dtypes import FLOAT64, Dtype, DtypeName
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
# A regime is taken to exist if so many tries give so many cases. Then _MAX_TRIES all but surely give one.
_PROBES, _FOUND = 1000, 5
# With fewer examples, many values are linear in the argument moved, so a long search would find no hard case.
_LEAST_HARD = 3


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
    dtype : {"float64", "float32"}
        The type that it was drawn for. Every argument is exact in it.
    nearest32, down32, up32 : float or None
        The correct roundings to binary32, if that is the type.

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
    dtype: DtypeName = "float64"
    nearest32: float | None = None
    down32: float | None = None
    up32: float | None = None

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

    def vector(self, function: Definition, dtype: Dtype) -> Vector:
        arguments = dict(zip(function.arguments, self.arguments, strict=True))
        narrow = () if dtype == FLOAT64 else self.roundings(function, dtype)
        return Vector(function.name, arguments, self.value, *self.floats, self.regime, dtype.name, *narrow)

    def roundings(self, function: Definition, dtype: Dtype) -> Floats:
        # A count that was drawn for a type is exact in it.
        return self.floats if function.returns_count else dtype.roundings(self.floats)


@dataclass(frozen=True)
class Sweep:
    """Which vectors to draw. A longer sweep begins with every shorter one."""

    name: str
    count: int
    seed: int
    regimes: tuple[str, ...]
    scope: Scope

    @staticmethod
    def read(
        function: object, count: object, seed: object, regimes: object, prefix: str = "", scope: Scope = WIDEST
    ) -> Sweep:
        entry = read_function(function)
        return Sweep(
            entry.name,
            read_count(f"{prefix}count", count, 1, MAX_COUNT),
            read_count(f"{prefix}seed", seed, 0, MAX_SEED),
            drawable_regimes(entry, regimes, scope),
            scope,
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
            cases.append(next_case(function, regime, random, self.scope, self.seed + earlier // 2 if on_grid else None))
        return cases

    def vectors(self, block: range) -> list[Vector]:
        function = self.function
        return [case.vector(function, self.scope.dtype) for case in self.cases(block)]


def vectors(
    function: Function,
    *,
    count: Count = DEFAULT_COUNT,
    seed: Count = 0,
    regimes: Regimes | None = None,
    dtype: DtypeName = "float64",
    max_examples: Count | None = None,
    executor: Executor | None = None,
) -> Iterator[Vector]:
    """Draw seeded test vectors for a function: those that `exactbound vectors` writes.

    Parameters
    ----------
    function : str or function
        One of exactbound's functions that has vectors, or its name, such as "binomial_upper".
    count : int, optional
        How many, from 1 to 10^12. A longer run begins with the vectors of a shorter one.
    seed : int, optional
        From 0 to 2^53.
    regimes : str, or list or set of str, optional
        Draw only from these of `REGIMES`. By default, from all that the function has.
    dtype : {"float64", "float32"}, optional
        The float type of the code under test. The arguments are exact in it, and the regimes reach its limits.
    max_examples : int, optional
        The greatest m, or a + b − 1, to draw. Not for a function that has neither.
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
    sweep = Sweep.read(function, count, seed, regimes, scope=Scope.read(read_function(function), dtype, max_examples))
    return chain.from_iterable(run_chunks(sweep.vectors, sweep.blocks, executor=read_executor(executor)))


def drawable_regimes(function: Definition, regimes: object, scope: Scope) -> tuple[str, ...]:
    """The regimes asked for, or else all that have cases. In a few examples, for one, no lower tail underflows."""
    chosen = read_regimes(function, regimes)
    absent = [regime for regime in chosen if not _has_cases(function, regime, scope)]
    if absent and each_regime(regimes):
        raise InvalidInput(
            f"{function.name} has no cases in the regime {absent[0]} with at most {scope.max_examples} examples"
        )
    return tuple(regime for regime in chosen if regime not in absent)


@cache
def _has_cases(function: Definition, regime: str, scope: Scope) -> bool:
    if scope.max_examples is None:
        return True
    if regime == "hard-to-round" and scope.max_examples < _LEAST_HARD:
        return False
    random = Random(0)
    found = filter(None, (try_case(function, regime, random, scope) for _ in range(_PROBES)))
    return len(list(islice(found, _FOUND))) == _FOUND


def try_case(
    function: Definition, regime: str, random: Random, scope: Scope, grid_turn: int | None = None
) -> Case | None:
    """One try at a case. A draw with any rounding that cannot be proved is dropped, never guessed."""
    try:
        drawn = draw(function, regime, random, grid_turn, scope)
        if drawn is None:
            return None
        arguments, truth = drawn[0], Truth.of(drawn[1], function.side)
        if function.returns_count:
            count = whole_number(truth.recipe)
            return Case(regime, arguments, truth, Floats(count, count, count), str(count))
        if truth.span.magnitude < _LEAST_MAGNITUDE and not truth.span.is_zero:
            return None
        if regime == "hard-to-round" and not is_hard(truth.span, scope.dtype):
            return None
        floats = truth.floats()
        if regime == "ties" and scope.dtype != FLOAT64 and not _is_tie(floats, scope.dtype):
            return None
        return Case(regime, arguments, truth, floats, truth.text())
    except Undecided:
        return None


def _is_tie(floats: Floats, dtype: Dtype) -> bool:
    """Whether the number is a float of a type narrower than binary64, or a midpoint between two."""
    _, down, up = dtype.roundings(floats)
    return floats.down == floats.up == (down + up) / 2


def next_case(function: Definition, regime: str, random: Random, scope: Scope, grid_turn: int | None = None) -> Case:
    for attempt in range(_MAX_TRIES):
        # Some points of the grid, such as k = m, have no counterpart for some functions.
        case = try_case(function, regime, random, scope, grid_turn if attempt < 4 else None)
        if case is not None:
            return case
    raise RuntimeError(f"no case of {function.name} in the regime {regime} after {_MAX_TRIES} tries")
