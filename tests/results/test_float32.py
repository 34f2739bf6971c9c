"""Rounding to binary32, against a search among NumPy's float32 in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from exactbound.inputs import read_real
from exactbound.results.float32 import rounded_float32
from exactbound.results.floats import rounded_floats, span_to_round

TWO, LARGEST = Fraction(2), float(np.finfo(np.float32).max)


def exact_float32(x):
    """The nearest float32 to a fraction, and those below and above it."""
    if x < 0:
        nearest, down, up = exact_float32(-x)
        return -nearest, -up, -down
    if x > LARGEST:
        return math.inf if x >= LARGEST + TWO**103 else LARGEST, LARGEST, math.inf
    guess = int(np.float32(float(x)).view(np.uint32))
    codes = range(max(guess - 1, 0), min(guess + 2, 0x7F800000))
    near = {code: Fraction(float(np.uint32(code).view(np.float32))) for code in codes}
    nearest = near[min(near, key=lambda code: (abs(near[code] - x), code % 2))]
    return nearest, max(y for y in near.values() if y <= x), min(y for y in near.values() if y >= x)


def rounded(x):
    recipe = read_real("x", x)
    _, down, up = rounded_floats(recipe, span_to_round(recipe, 19))
    return rounded_float32(down, up)


@pytest.mark.parametrize("twos", [-2000, -151, -150, -149, -148, -127, -126, -125, -1, 0, 24, 127, 128, 1023, 2000])
def test_floats_midpoints_and_numbers_that_no_double_tells_from_them(twos):
    for quarters in range(-5, 9):
        point = TWO**twos + quarters * TWO ** max(twos - 25, -151)
        for x in (point, point * (1 + TWO**-80), point * (1 - TWO**-80), point * Fraction(4, 3)):
            assert rounded(x) == exact_float32(x) and rounded(-x) == exact_float32(-x), x


def test_rounding_twice_would_be_wrong_here():
    x = 1 + TWO**-24 + TWO**-60
    assert (rounded(x).nearest, np.float32(float(x))) == (1 + 2**-23, 1)


def test_infinities_stay_and_a_zero_has_no_sign():
    assert rounded_float32(-math.inf, -math.inf) == (-math.inf,) * 3
    assert list(map(str, rounded(-(TWO**-200)))) == ["0.0", str(-(2.0**-149)), "0.0"]
