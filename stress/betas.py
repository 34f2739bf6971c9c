"""The beta's tails in Arb, by series of their own, and draws of its shapes. Nothing here uses the library."""

import math
from fractions import Fraction
from random import Random

from flint import arb, ctx

from stress import draws
from stress.draws import Exact
from stress.oracles import Ball, Pair, log_of, ratio_by_quadrature

_LEAST_SHAPE, _GREATEST_SHAPE = Fraction(1, 10**300), Fraction(10**60)
# For one of the two shapes, above `draws.LONG` digits. A root takes several sums, each longer than a binomial's.
_GREATEST_LONG_SHAPE = 1000


def tails(a: Ball, b: Ball, x: Ball, y: Ball, bits: int) -> Pair:
    """Pr[X ≤ x] and Pr[X > x]. Where one is found by subtraction, its accuracy rises with Arb's precision."""
    if x <= 0 or y <= 0:
        return (arb(0), arb(1)) if x <= 0 else (arb(1), arb(0))
    if x.mid() > y.mid():
        return tails(b, a, y, x, bits)[::-1]
    slope = logit_density(a, b, x, y)
    if (b * x).mid() < 2 * bits + 20:
        below = slope / a * positive_series(a, b, x)
        return below, 1 - below
    if ((a - 1) * y).mid() >= ((b - 1) * x).mid():
        below = slope / (a * y) * _ratio(b - 1, a - 1, x / y, bits)
        return below, 1 - below
    above = slope / (b * x) * _ratio(a - 1, b - 1, y / x, bits)
    return 1 - above, above


def logit_density(a: Ball, b: Ball, x: Ball, y: Ball) -> Ball:
    return (a * log_of(x, y) + b * log_of(y, x) + (a + b).lgamma() - a.lgamma() - b.lgamma()).exp()


def positive_series(a: Ball, b: Ball, x: Ball) -> Ball:
    """₂F₁(a + b, 1; a + 1; x), whose ratios of terms move steadily to x."""
    total = term = arb(1)
    above, below, negligible = (a + b) * x, a + 1, arb((1, -ctx.prec))
    while True:
        ratio = above / below
        term *= ratio
        if term < negligible and ratio < 1:
            return total + term.union(term / (1 - ratio.max(x)))
        total, above, below = total + term, above + x, below + 1


def _ratio(k: Ball, n: Ball, odds: Ball, bits: int) -> Ball:
    """(n + 1)·∫(1 + ρv)^k·(1 − v)^n dv, by Taylor's theorem for the first factor, or by quadrature."""
    if (found := ratio_by_quadrature(k, n, odds, bits)) is not None:
        return found
    total = term = arb(1)
    negligible, j = arb((1, -bits - 16)), 0
    while True:
        ratio = odds * (k - j) / (n + 2 + j)
        term *= ratio
        if abs(term) < negligible:
            # The ratios fall until j reaches k. From there on, the rest lies between 0 and the next term.
            return total + arb(0).union(term / (1 - ratio.max(0)))
        total, j = total + term, j + 1


def shape(rng: Random) -> Fraction:
    kind = rng.randrange(12)
    if kind < 2:
        return Fraction(1 + draws.spread(rng, 200), rng.choice((1, 2, 2, 2, 3, 10)))
    if kind < 5:
        return Fraction(10 ** rng.uniform(-2, 4))
    if kind < 7:
        return max(Fraction(rng.randint(1, 999), 10 ** (3 + draws.spread(rng, 303))), _LEAST_SHAPE)
    if kind < 8:
        return rng.choice((1, 2, 3)) + Fraction(rng.choice((-1, 1)), 2 + draws.spread(rng, 10**60))
    return min(draws.examples(rng) + Fraction(rng.randrange(7), 7), _GREATEST_SHAPE)


def shapes(rng: Random, digits: int = 0) -> tuple[Fraction, Fraction]:
    a = shape(rng)
    while digits > draws.LONG and a > _GREATEST_LONG_SHAPE:
        a = shape(rng)
    alike = min(max(a * Fraction(rng.randint(1, 30), 10), _LEAST_SHAPE), _GREATEST_SHAPE)
    return a, rng.choices((shape(rng), alike, a), (8, 2, 1))[0]


def point(rng: Random, a: Fraction, b: Fraction) -> Exact:
    """An x in (0, 1): some deviations from the mean, at the mode, near the border of the power series, or anywhere."""
    if a > b:
        mirrored = point(rng, b, a)
        return mirrored if mirrored.tens else Exact(1 - mirrored.fraction)
    deviations = rng.choice((0, 1e-9, 1, 1, 5, 40)) * rng.gauss(0, 1)
    near_mean = (a + Fraction(deviations * math.sqrt(a * b / (a + b)))) / (a + b)
    mode = (a - 1) / (a + b - 2) if a > 1 else 0
    x = rng.choices((near_mean, mode, Fraction(10 ** rng.uniform(-1, 2.5)) / b, Fraction(1, 2), 0), (8, 2, 5, 1, 6))[0]
    return Exact(Fraction(x)) if 0 < x < 1 else draws.probability(rng)


def level(rng: Random, a: Fraction, b: Fraction) -> Exact:
    """A level in (0, 1). With a tiny shape, only those next to b/(a + b) have a root that is not at an end."""
    step = min(a, b, Fraction(1)) * Fraction(rng.choice((-1, 0, 1)) * 10 ** rng.uniform(-3, 3))
    near = b / (a + b) + step
    return Exact(near) if 0 < near < 1 and rng.random() < 0.4 else draws.probability(rng)
