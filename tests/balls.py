"""Helpers for tests of the compiled kernel. A ball is (hi, lo, rad), and a result has its power of two as well."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from exactbound.float64 import kernel
from exactbound.float64.elementwise import balls_of

U = Fraction(1, 2**53)
each_build = pytest.mark.parametrize("build", kernel.builds(), ids=lambda build: "fma" if build.fused else "portable")
needs_kernel = pytest.mark.skipif(kernel.active is None, reason="there was no compiler")


def call(build, name, *operands):
    rows = [np.array([[*each, 0.0] if isinstance(each, tuple) else [each, 0.0, 0.0, 0.0]], float) for each in operands]
    return tuple(balls_of(build, name, *rows)[0].tolist())


def is_known(result):
    return all(map(math.isfinite, result))


def middle(ball):
    return Fraction(ball[0]) + Fraction(ball[1])


def corners(ball):
    return {middle(ball) - Fraction(ball[2]), middle(ball) + Fraction(ball[2])}


def in_arb(value):
    value = Fraction(value)
    return arb(value.numerator) / value.denominator


def holds(result, value):
    """Whether a result holds a fraction, or the whole of an Arb ball, strictly."""
    if isinstance(value, arb):
        return abs(value * arb((1, -int(result[3]))) - in_arb(middle(result))) < in_arb(result[2])
    return abs(value / Fraction(2) ** int(result[3]) - middle(result)) < Fraction(result[2])


def good_bits(result):
    return math.log2(abs(middle(result)) / Fraction(result[2]))


def near(value, radius=0.0):
    """A tidy ball whose middle is a number's first 106 bits."""
    if isinstance(value, arb):
        mantissa, exp = value.mid().man_exp()
        value = int(mantissa) * Fraction(2) ** int(exp)
    hi = float(value)
    return hi, float(value - Fraction(hi)), radius


def spread(rng, low, high):
    """A float between 2^low and 2^high, with a uniform logarithm."""
    return rng.uniform(1, 2) * 2.0 ** rng.randrange(low, high)


def random_ball(rng, low=-4, high=4):
    """Often far from tidy, and often with no radius, so that each error term is at times the largest."""
    hi = rng.choice((-1, 1)) * rng.choice((spread(rng, low, high), 2.0 ** rng.randrange(low, high)))
    lo = hi * rng.choice((-1, 1)) * rng.choice((0, spread(rng, -60, -50), spread(rng, -3, 3), spread(rng, -3, 30)))
    return hi, lo, abs(hi) * rng.choice((0, 0, 0, spread(rng, -110, -40), spread(rng, -4, 0)))
