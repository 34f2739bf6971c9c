"""Random inputs from the whole domain, with most weight on its edges and on the borders between methods."""

import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from flint import arb

from stress.oracles import Ball, Pair, ball

# Draws above LONG digits are slow, so they are rationed and counted apart.
LONG, MOST_DIGITS = 250, 2000
# Above LONG digits Arb's quadrature is too slow, so a tail must be a sum whose length this limits.
LONGEST_SUM = 10**4


@dataclass(frozen=True)
class Exact:
    """fraction·10^tens, which the library and Arb each read in their own way."""

    fraction: Fraction
    tens: int = 0

    @property
    def argument(self) -> Fraction | str:
        if not self.tens:
            return self.fraction
        return f"{self.fraction.numerator}e{self.tens}/{self.fraction.denominator}"

    def times(self, share: Fraction) -> "Exact":
        return Exact(self.fraction * share, self.tens)

    def ball(self) -> Ball:
        return ball(self.fraction) * arb(10) ** self.tens

    def pair(self) -> Pair:
        return self.ball(), 1 - self.ball() if self.tens else ball(1 - self.fraction)


def spread(rng: Random, most: int) -> int:
    """A whole number in 0..most, uniform in its length."""
    return min(rng.getrandbits(rng.randint(0, most.bit_length())), most)


def digits(rng: Random) -> int:
    return rng.choices((30, rng.randint(1, 6), rng.randint(1, 60), rng.randint(60, LONG)), (50, 25, 24, 1))[0]


def long_digits(rng: Random) -> int:
    return rng.choices((rng.randint(LONG + 1, 600), rng.randint(600, MOST_DIGITS), MOST_DIGITS), (5, 3, 2))[0]


def examples(rng: Random) -> int:
    most = rng.choices((12, 1000, 10**6, 10**15, 10**60), (3, 5, 4, 2, 2))[0]
    return rng.choices((max(spread(rng, most), 1), rng.randint(1, most), most), (6, 3, 1))[0]


def counts(rng: Random, digits: int = 0) -> tuple[int, int]:
    """Errors and examples. Give the digits if Arb must find a tail."""
    m = examples(rng)
    k = rng.choices((spread(rng, min(m, 3000)), spread(rng, m), rng.randint(0, m), m // 2), (5, 3, 2, 1))[0]
    if digits > LONG and min(k, m - k) > LONGEST_SUM:
        k = spread(rng, LONGEST_SUM)
    return (m - k if rng.random() < 0.3 else k), m


def small(rng: Random) -> Exact:
    """A number in (0, 1), down to the limit of 10^(−10^15)."""
    kind = rng.randrange(10)
    if kind < 2:
        return Exact(Fraction(rng.randint(1, 99), 100))
    if kind < 4:
        return Exact(Fraction(1 - rng.random()) / 2 ** (1 + spread(rng, 1100)))
    denominator = 2 + spread(rng, 10**40)
    fraction = Fraction(rng.randint(1, denominator - 1), denominator)
    if kind < 8:
        return Exact(fraction / 10 ** (0 if kind < 6 else spread(rng, 400)))
    return Exact(fraction, -1 - spread(rng, 10**6 if kind == 8 else 10**15 - 1))


def probability(rng: Random) -> Exact:
    """A number in (0, 1), next to either end or neither."""
    number = small(rng)
    return Exact(1 - number.fraction) if not number.tens and rng.random() < 0.25 else number


def level(rng: Random) -> Exact:
    """A delta in (0, 1], of which a twentieth is still within the limit."""
    number = probability(rng)
    return Exact(Fraction(1)) if rng.random() < 0.03 else Exact(number.fraction, max(number.tens, -(10**14)))


def disagreements(rng: Random, digits: int = 0) -> tuple[int, int, int]:
    """How often only A and only B are wrong, and m. Half of the splits are within a few deviations of even."""
    n, m = counts(rng, digits)
    if digits > LONG and n > 2 * LONGEST_SUM:
        n = spread(rng, LONGEST_SUM)
    near = n // 2 + round(rng.gauss(0, 1) * math.isqrt(n))
    a = rng.choices((min(max(near, 0), n), spread(rng, n), rng.randint(0, n)), (5, 3, 2))[0]
    return (a, n - a, m) if rng.random() < 0.5 else (n - a, a, m)


def positive(rng: Random, most: int = 10**15) -> Exact:
    return small(rng) if rng.random() < 0.5 else Exact(Fraction(1 + spread(rng, most - 1), 1 + spread(rng, 1000)))


def true_error(rng: Random, k: int, m: int) -> Exact:
    """A p in (0, 1): at the mode, a few deviations from it, or anywhere."""
    deviations = rng.choice((0, 1e-9, 1, 1, 5, 40)) * rng.gauss(0, 1)
    centre = Fraction(k, m - 1) if m > 1 and rng.random() < 0.3 else Fraction(2 * k + 1, 2 * m + 2)
    p = centre + Fraction(deviations * math.sqrt((k + 1) * (m - k + 1) / m) / m)
    return Exact(p) if 0 < p < 1 and rng.random() < 0.6 else probability(rng)
