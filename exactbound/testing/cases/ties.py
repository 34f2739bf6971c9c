"""Arguments at which the true value is exactly a float, a midpoint between two, or a step of a quantile.

Each comes with that value, from integer arithmetic. A tail is strictly monotone in k and in p, so the
quantile or the limit at a level that equals a tail is that tail's k or p.
"""

import math
from random import Random
from typing import NamedTuple

from exactbound.numerics.rational import HALF, Rational, rational
from exactbound.results.floats import FLOAT_BITS
from exactbound.testing.calls import Arguments, exact
from exactbound.testing.cases.regimes import spread

_RARE = 0.15


class Tie(NamedTuple):
    arguments: Arguments
    value: Rational


class _Coin(NamedTuple):
    """k among m at p = a/2^b, so that every term and tail is a multiple of 2^−bm."""

    k: int
    m: int
    a: int
    b: int

    @property
    def p(self) -> float:
        return math.ldexp(self.a, -self.b)

    def mass(self, counts: range) -> int:
        """The chance of these counts, in units of 2^−bm."""
        return sum(math.comb(self.m, j) * self.a**j * ((1 << self.b) - self.a) ** (self.m - j) for j in counts)

    def tail(self, above: bool) -> int:
        return self.mass(range(self.k + 1, self.m + 1) if above else range(self.k + 1))


def _coin(random: Random, bits: int) -> _Coin:
    """A coin with bm ≤ bits. With 53 bits its values are floats, and with 54 some are midpoints."""
    b = random.randint(1, 9)
    m = bits // b if random.random() < 0.5 else random.randint(1, bits // b)
    return _Coin(random.randrange(m), m, random.randrange(1, 1 << b, 2), b)


def _middle(random: Random) -> tuple[int, int]:
    """By symmetry, both tails of a fair coin are 1/2 here, however large m is."""
    k = int(spread(random, 0, 12))
    return k, 2 * k + 1


def term(random: Random) -> Tie:
    if random.random() < _RARE:
        # p^m is a midpoint if the odd part of p has an m-th power of 54 bits.
        m = random.randint(2, 6)
        a = random.randrange(math.ceil(2 ** (53 / m)) | 1, int(2 ** (54 / m)), 2)
        b = a.bit_length() + random.randrange(20)
        return Tie((m, m, math.ldexp(a, -b)), rational(a**m, 1, -b * m))
    k, m, _, b = coin = _coin(random, FLOAT_BITS + 1)
    return Tie((k, m, coin.p), rational(coin.mass(range(k, k + 1)), 1, -b * m))


def tail(random: Random, *, above: bool) -> Tie:
    if random.random() < _RARE:
        return Tie((*_middle(random), 0.5), HALF)
    k, m, _, b = coin = _coin(random, FLOAT_BITS + 1)
    return Tie((k, m, coin.p), rational(coin.tail(above), 1, -b * m))


def _level(random: Random, above: bool) -> tuple[int, int, float, float]:
    """(k, m, p, level), where the level is exactly Pr[X > k] if `above`, and otherwise Pr[X ≤ k]."""
    if random.random() < _RARE:
        return *_middle(random), 0.5, 0.5
    k, m, _, b = coin = _coin(random, FLOAT_BITS)
    return k, m, coin.p, math.ldexp(coin.tail(above), -b * m)


def quantile(random: Random, *, above: bool) -> Tie:
    k, m, p, level = _level(random, above)
    return Tie((level, m, p), rational(k))


def limit(random: Random, *, upper: bool) -> Tie:
    if upper and random.random() < _RARE:
        # The bound is 1 − δ, which needs one bit more than δ, so it is a midpoint.
        odd = random.randrange(2**52 + 1, 2**53, 2)
        return Tie((0, 1, odd / 2**54), rational(2**54 - odd, 1, -54))
    k, m, p, level = _level(random, not upper)
    return Tie((k + (not upper), m, level), exact(p))


def occam(random: Random) -> Tie:
    (k, m, level), value = limit(random, upper=True)
    bits = random.randint(0, max(-math.frexp(level)[1], 0))
    return Tie((k, m, math.ldexp(level, bits), float(bits)), value)
