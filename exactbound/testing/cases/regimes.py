"""The regimes as situations: k errors among m examples, and a level δ. Each function's arguments derive from these."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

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

LEAST_FLOAT = 5e-324
LEAST_NORMAL = 2.0**-1022
BELOW_ONE = 1 - 2.0**-53

TYPED_LEVELS = (0.5, 0.2, 0.1, 0.05, 0.05, 0.025, 0.025, 0.01, 0.005, 0.001, 1e-4, 1e-6, 1e-9, 1e-12)
TYPED_RATES = (0.5, 0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 0.001, 1e-4, 1e-6, 1 / 3, 0.3, 0.75, 0.9, 0.95, 0.99, 0.999)
# Every pair of powers of ten, with both neighbours of k, since code often computes with k ± 1.
ROUND_GRID = tuple((10**i + step, 10**j) for i in range(7) for j in range(i + 1, 13) for step in (-1, 0, 1))


class Situation(NamedTuple):
    k: int
    m: int
    delta: float

    @property
    def log_smaller_tail(self) -> float:
        return math.log(min(self.delta, 1 - self.delta))


def spread(random: Random, low: float, high: float) -> float:
    """A float between 10^low and 10^high, with a uniform logarithm."""
    return float(10.0 ** (low + (high - low) * random.random()))


def nudged(random: Random, number: float) -> float:
    """Mostly the number itself; otherwise one of its two neighbours."""
    chance = random.random()
    if chance < 0.7:
        return number
    return math.nextafter(number, math.inf if chance < 0.85 else -math.inf)


def counts(random: Random, most_digits: float) -> tuple[int, int]:
    """m has a uniform logarithm. k is uniform, or small on a logarithmic scale, as test errors are."""
    m = int(spread(random, 1, most_digits))
    share = random.random()
    return int(m * share) if random.random() < 0.5 else int(m**share) - 1, m


def ordinary(random: Random) -> Situation:
    return Situation(*counts(random, 5), spread(random, -4, -0.3))


def few_errors(random: Random) -> Situation:
    return Situation(int(spread(random, 0, 3.5)) - 1, int(spread(random, 6, 15)), spread(random, -6, -0.3))


def tiny_delta(random: Random) -> Situation:
    return Situation(*counts(random, 9), spread(random, -300, -10))


def delta_near_one(random: Random) -> Situation:
    return Situation(*counts(random, 7), min(1 - spread(random, -16, -2), BELOW_ONE))


def near_underflow(random: Random) -> Situation:
    return Situation(*counts(random, 7), max(spread(random, -324, -295), LEAST_FLOAT))


def small(random: Random) -> Situation:
    """Where the functions are well conditioned, as the search for hard cases needs."""
    return Situation(*counts(random, 2.7), spread(random, -3, -0.3))


def edge_counts(random: Random) -> tuple[int, int]:
    m = random.choice((1, 2, 3, 10**15, 2**31 - 1, 2**31, 2**32, 2**53, *(int(spread(random, 0, n)) for n in (2, 9))))
    return min(max(random.choice((0, 0, 1, m - 1, m, m)), 0), m), m


def edge_probability(random: Random) -> float:
    return random.choice((0.0, 1.0, 1.0, LEAST_FLOAT, LEAST_NORMAL, 2.0**-53, 0.5, BELOW_ONE, *[random.random()] * 3))


def edges(random: Random) -> Situation:
    return Situation(*edge_counts(random), edge_probability(random) or 0.05)


def typed_count(random: Random, most_digits: int) -> int:
    """A number such as 500, 20,000 or 4,096, or one beside it."""
    if random.random() < 0.25:
        count = 1 << random.randrange(1, 10 * most_digits // 3)
    else:
        count = random.choice((1, 2, 3, 5, 25)) * 10 ** random.randrange(most_digits)
    return int(count + random.choice((-1, 0, 0, 0, 1)))


def round_numbers(random: Random) -> Situation:
    k, m = sorted((typed_count(random, 5), typed_count(random, 10)))
    return Situation(k, max(m, 1), nudged(random, random.choice(TYPED_LEVELS)))


def on_round_grid(random: Random, turn: int) -> Situation:
    """Any run of len(ROUND_GRID) turns meets each pair once. The stride, prime to that length, mixes them."""
    return Situation(*ROUND_GRID[turn * 82 % len(ROUND_GRID)], nudged(random, random.choice(TYPED_LEVELS)))


SITUATIONS: dict[str, Callable[[Random], Situation]] = {
    "ordinary": ordinary,
    "edges": edges,
    "few-errors": few_errors,
    "tiny-delta": tiny_delta,
    "delta-near-1": delta_near_one,
    "near-underflow": near_underflow,
    "round-numbers": round_numbers,
    "hard-to-round": small,
}
