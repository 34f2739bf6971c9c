"""Seeded test vectors. They are drawn in blocks, each from its own seed, so any process can make any block."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from exactbound.declarations.definitions import Definition, whole_number
from exactbound.errors import Undecided
from exactbound.inputs import DIGITS, Count, read_count
from exactbound.registry import FUNCTIONS
from exactbound.results.enclosure import Enclosure
from exactbound.results.floats import Floats
from exactbound.testing.calls import Arguments, read_function
from exactbound.testing.cases.drawing import draw, read_regimes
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
    """One test case. `value` is the true value to 40 digits; the next three are its correct roundings."""

    function: str
    arguments: Mapping[str, Any]
    value: str
    nearest: float
    down: float
    up: float
    regime: str

    def reference(self, digits: Count = DIGITS) -> Enclosure | int:
        """The library's own result for these arguments."""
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
    def read(function: object, count: object, seed: object, regimes: object, prefix: str = "") -> "Sweep":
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
            half, is_free = divmod(lap * shares[regime] + turn, 2)
            on_grid = regime == "round-numbers" and not is_free
            cases.append(next_case(function, regime, random, self.seed + half if on_grid else None))
        return cases

    def vectors(self, block: range) -> list[Vector]:
        function = self.function
        return [case.vector(function) for case in self.cases(block)]


def vectors(
    function: object,
    *,
    count: Count = DEFAULT_COUNT,
    seed: Count = 0,
    regimes: object = None,
    executor: Executor | None = None,
) -> Iterator[Vector]:
    """Yield `count` test vectors for a function, given by its name. They don't depend on the executor."""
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
