"""The two-sided binomial p-value by its definition, and the inputs where it jumps. Nothing here uses the library."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from random import Random

from flint import arb, ctx
from gmpy2 import iroot

from stress import draws, oracles
from stress.draws import Exact
from stress.judges import Unjudged
from stress.oracles import Ball


def exact(k: int, m: int, p: Fraction, alternative: str) -> Fraction:
    a, b = p.as_integer_ratio()
    terms = [math.comb(m, j) * a**j * (b - a) ** (m - j) for j in range(m + 1)]
    counted = {"less": terms[: k + 1], "greater": terms[k:], "two-sided": [each for each in terms if each <= terms[k]]}
    return Fraction(sum(counted[alternative]), b**m)


def two_sided(k: int, m: int, p: Exact) -> Callable[[int], Ball]:
    """For 0 < p < 1. The counts that are likelier than k form one run around the mode, which bisection finds."""
    mode = math.floor((m + 1) * p.fraction * Fraction(10) ** max(p.tens, -100))
    if not _is_likelier(mode, k, m, p):
        return lambda _: arb(1)
    before, after = (_first_outside(mode, beyond, lambda j: _is_likelier(j, k, m, p)) for beyond in (-1, m + 1))
    return lambda bits: oracles.tails(before, m, *p.pair(), bits)[0] + oracles.tails(after - 1, m, *p.pair(), bits)[1]


def tie(rng: Random, digits: int = 0) -> tuple[int, int, Fraction]:
    """A count, m and a p at which another count is exactly as likely."""
    kind = rng.randrange(4)
    k, m = draws.counts(rng, digits)
    if kind == 0:
        return k, m, Fraction(1, 2)
    if kind == 1:
        k = min(k, m - 1)
        return k + rng.randrange(2), m, Fraction(k + 1, m + 1)
    k, j, m, odds = rng.choice(_small_ties()) if kind == 2 else _large_tie(rng.randint(1, 70))
    count, p = rng.choice((k, j)), odds / (1 + odds)
    return (count, m, p) if rng.random() < 0.5 else (m - count, m, 1 - p)


@cache
def _small_ties() -> list[tuple[int, int, int, Fraction]]:
    """Counts that are not neighbours or mirror images, where the ratio of the coefficients is a perfect power."""
    found = []
    for m in range(2, 130):
        for k in range(m):
            for j in range(k + 2, min(k + 5, m - k)):
                ratio = Fraction(math.comb(m, k), math.comb(m, j))
                (top, top_is_exact), (bottom, bottom_is_exact) = (iroot(n, j - k) for n in ratio.as_integer_ratio())
                if top_is_exact and bottom_is_exact:
                    found.append((k, j, m, Fraction(int(top), int(bottom))))
    return found


def _large_tie(index: int) -> tuple[int, int, int, Fraction]:
    """The counts 0 and 2 tie where C(m, 2) is a square, which is Pell's equation x² − 8y² = 1 for x = 2m − 1."""
    x, y = 3, 1
    for _ in range(index):
        x, y = 3 * x + 8 * y, x + 3 * y
    return 0, 2, (x + 1) // 2, Fraction(1, y)


def _first_outside(inside: int, outside: int, holds: Callable[[int], bool]) -> int:
    while abs(outside - inside) > 1:
        middle = (inside + outside) // 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return outside


def _is_likelier(j: int, k: int, m: int, p: Exact) -> bool:
    if not p.tens and (abs(j - k) <= 4 or j == m - k):
        odds = p.fraction / (1 - p.fraction)
        if j == m - k:
            return (odds - 1) * (j - k) > 0
        ratio = math.prod(odds * (m - i) / (i + 1) for i in range(min(j, k), max(j, k)))
        return ratio > 1 if j > k else ratio < 1
    if j == k:
        return False
    for bits in (2 * m.bit_length() + 100, 5000):
        with ctx.workprec(bits):
            hit, miss = p.pair()
            excess = oracles.log_choose(m, j) - oracles.log_choose(m, k) + (j - k) * (hit / miss).log()
            if excess > 0 or excess < 0:
                return bool(excess > 0)
    raise Unjudged
