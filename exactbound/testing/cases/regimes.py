"""The regimes as situations: k errors among m examples, and a level δ. Each function's arguments derive from these."""

import math
from random import Random
from typing import NamedTuple, Protocol

from exactbound.testing.cases.narrowing import narrowed
from exactbound.testing.cases.scope import WIDEST, Scope
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype

REGIMES = (
    "ordinary",
    "edges",
    "few-errors",
    "tiny-delta",
    "delta-near-1",
    "near-underflow",
    "round-numbers",
    "ties",
    "hard-to-round",
)
"""The names of the regimes: the kinds of input that vectors are drawn from."""

LEAST_FLOAT = 5e-324
LEAST_NORMAL = 2.0**-1022
BELOW_ONE = 1 - 2.0**-53

TYPED_LEVELS = (0.5, 0.2, 0.1, 0.05, 0.05, 0.025, 0.025, 0.01, 0.005, 0.001, 1e-4, 1e-6, 1e-9, 1e-12)
TYPED_RATES = (0.5, 0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 0.001, 1e-4, 1e-6, 1 / 3, 0.3, 0.75, 0.9, 0.95, 0.99, 0.999)
# Every pair of powers of ten, with both neighbours of k, since code often computes with k ± 1.
ROUND_GRID = tuple((10**i + step, 10**j) for i in range(7) for j in range(i + 1, 13) for step in (-1, 0, 1))
# The powers of ten between which δ, or 1 − δ, is drawn.
_TINY = {FLOAT64: (-300, -10), FLOAT32: (-35, -7)}
_BELOW_ONE = {FLOAT64: (-16, -2), FLOAT32: (-7.3, -2)}
_UNDERFLOWING = {FLOAT64: (-324, -295), FLOAT32: (-45.2, -36)}


class Situation(NamedTuple):
    k: int
    m: int
    delta: float

    @property
    def log_smaller_tail(self) -> float:
        return math.log(min(self.delta, 1 - self.delta))

    @property
    def dtype(self) -> Dtype:
        """The type that the arguments will be narrowed to. Few draws need to know it."""
        return FLOAT64


class _Float32Situation(Situation):
    @property
    def dtype(self) -> Dtype:
        return FLOAT32


def spread(random: Random, low: float, high: float) -> float:
    """A float between 10^low and 10^high, with a uniform logarithm."""
    return float(10.0 ** (low + (high - low) * random.random()))


def nudged(random: Random, number: float) -> float:
    """Mostly the number itself; otherwise one of its two neighbours."""
    chance = random.random()
    if chance < 0.7:
        return number
    return math.nextafter(number, math.inf if chance < 0.85 else -math.inf)


def counts(random: Random, most_digits: float, scope: Scope = WIDEST) -> tuple[int, int]:
    """m has a uniform logarithm. k is uniform, or small on a logarithmic scale, as test errors are."""
    m = _examples(random, 1, most_digits, scope)
    share = random.random()
    return int(m * share) if random.random() < 0.5 else int(m**share) - 1, m


def _examples(random: Random, low: float, high: float, scope: Scope) -> int:
    """Between 10^low and 10^high. A lower limit on the count moves that range down, and leaves it a decade wide."""
    high = min(high, math.log10(scope.greatest_count + 1))
    return min(int(spread(random, max(min(low, high - 1), 0), high)), scope.greatest_count)


def ordinary(random: Random, scope: Scope = WIDEST) -> Situation:
    return Situation(*counts(random, 5, scope), spread(random, -4, -0.3))


def few_errors(random: Random, scope: Scope = WIDEST) -> Situation:
    digits = min(3.5, math.log10(scope.greatest_count) / 2)
    return Situation(int(spread(random, 0, digits)) - 1, _examples(random, 6, 15, scope), spread(random, -6, -0.3))


def tiny_delta(random: Random, scope: Scope = WIDEST) -> Situation:
    return Situation(*counts(random, 9, scope), spread(random, *_TINY[scope.dtype]))


def delta_near_one(random: Random, scope: Scope = WIDEST) -> Situation:
    dtype, (k, m) = scope.dtype, counts(random, 7, scope)
    return Situation(k, m, dtype.nearest(1 - max(spread(random, *_BELOW_ONE[dtype]), dtype.gap_below_one)))


def near_underflow(random: Random, scope: Scope = WIDEST) -> Situation:
    dtype, (k, m) = scope.dtype, counts(random, 7, scope)
    return Situation(k, m, dtype.nearest(max(spread(random, *_UNDERFLOWING[dtype]), dtype.least)))


def small(random: Random, scope: Scope = WIDEST) -> Situation:
    """Where the functions are well conditioned, as the search for hard cases needs."""
    return Situation(*counts(random, 2.7, scope), spread(random, -3, -0.3))


def edge_counts(random: Random, scope: Scope = WIDEST) -> tuple[int, int]:
    m = random.choice((1, 2, 3, 10**15, 2**31 - 1, 2**31, 2**32, 2**53, *(int(spread(random, 0, n)) for n in (2, 9))))
    if m > scope.greatest_count:
        m = max(scope.greatest_count - m % 2, 1)
    return min(max(random.choice((0, 0, 1, m - 1, m, m)), 0), m), m


def edge_probability(random: Random) -> float:
    return random.choice((0.0, 1.0, 1.0, LEAST_FLOAT, LEAST_NORMAL, 2.0**-53, 0.5, BELOW_ONE, *[random.random()] * 3))


def edges(random: Random, scope: Scope = WIDEST) -> Situation:
    return Situation(*edge_counts(random, scope), edge_probability(random) or 0.05)


def typed_count(random: Random, most_digits: int) -> int:
    """A number such as 500, 20,000 or 4,096, or one beside it."""
    if random.random() < 0.25:
        count = 1 << random.randrange(1, 10 * most_digits // 3)
    else:
        count = random.choice((1, 2, 3, 5, 25)) * 10 ** random.randrange(most_digits)
    return int(count + random.choice((-1, 0, 0, 0, 1)))


def round_numbers(random: Random, scope: Scope = WIDEST) -> Situation:
    digits = len(str(scope.greatest_count))
    k, m = sorted((typed_count(random, min(digits, 5)), typed_count(random, min(digits, 10))))
    return Situation(k, max(m, 1), nudged(random, random.choice(TYPED_LEVELS)))


def on_round_grid(random: Random, turn: int) -> Situation:
    """Any run of len(ROUND_GRID) turns meets each pair once. The stride, prime to that length, mixes them."""
    return Situation(*ROUND_GRID[turn * 82 % len(ROUND_GRID)], nudged(random, random.choice(TYPED_LEVELS)))


class _Drawer(Protocol):
    def __call__(self, random: Random, scope: Scope = WIDEST) -> Situation: ...


SITUATIONS: dict[str, _Drawer] = {
    "ordinary": ordinary,
    "edges": edges,
    "few-errors": few_errors,
    "tiny-delta": tiny_delta,
    "delta-near-1": delta_near_one,
    "near-underflow": near_underflow,
    "round-numbers": round_numbers,
    "hard-to-round": small,
}


def situation_in(regime: str, random: Random, scope: Scope, grid_turn: int | None) -> Situation | None:
    """One try. With `grid_turn`, round numbers take their counts from the grid."""
    situation = SITUATIONS[regime](random, scope) if grid_turn is None else on_round_grid(random, grid_turn)
    k, m, delta = situation.k, situation.m, narrowed(situation.delta, regime, scope.dtype)
    if m > scope.greatest_count or delta is None:
        return None
    return situation if scope.dtype == FLOAT64 else _Float32Situation(k, m, delta)
