"""The kernel's arithmetic and its rounding, against exact fractions."""

import math
import operator
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from exactbound.float64.elementwise import rounded
from exactbound.float64.kernel import UNKNOWN, ball_of, span_of
from exactbound.numerics.rational import rational
from exactbound.numerics.span import Span
from tests.balls import U, call, corners, each_build, good_bits, holds, is_known, middle, near, random_ball, spread
from tests.spans import ends

OPERATIONS = {
    "add": operator.add,
    "plus": operator.add,
    "times": operator.mul,
    "multiply": operator.mul,
    "divide": operator.truediv,
}


@each_build
@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize(("scales", "tries"), [((-3, 3), 3000), ((-560, -500), 200), ((-1070, 990), 400)])
def test_an_operation_holds_its_value_at_every_corner(build, name, scales, tries):
    rng, known = random.Random(name), 0
    for _ in range(tries):
        a, b = random_ball(rng, *scales), random_ball(rng, *scales)
        if name in ("plus", "times"):
            b = (b[0], 0.0, 0.0)
        if is_known(result := call(build, name, a, b)):
            known += 1
            assert all(holds(result, OPERATIONS[name](x, y)) for x, y in product(corners(a), corners(b))), (a, b)
    assert known > tries / 2


@each_build
def test_a_product_allows_for_each_of_its_roundings(build):
    # With a.hi·b.lo = x and a.lo·b = y, the result's lo is x + y.
    for x, y in ((1, 0), (0, 1), (1, -1), (-1, 1), (2, 3)):
        a, b = (1.0, y * 2.0**-20, 0.0), (1.0, x * 2.0**-20, 0.0)
        allowed = (abs(x) + 3 * abs(y) + 2 * abs(x + y)) * U / 2**20
        assert call(build, "multiply", a, b)[2] > allowed * 0.999


@each_build
def test_a_quotient_allows_for_each_of_its_roundings(build):
    # hi is 1, so the remainder is a.lo − b.lo.
    for above, below in ((1, 0), (0, 1), (1, 1)):
        result = call(build, "divide", (1.0, above * 2.0**-20, 0.0), (1.0, below * 2.0**-20, 0.0))
        assert result[2] > (above + below + 3 * abs(above - below)) * U / 2**20 * 0.999
    # 3·hi rounds to 1, so all that is left comes from the product's error.
    third = call(build, "divide", 1.0, 3.0)
    assert third[2] > 5 * U * abs(third[1]) * 0.999
    # 49·hi rounds to 1 − U.
    inexact = call(build, "divide", 1.0, 49.0)
    assert inexact[2] > (5 * U * abs(inexact[1]) + U * U / 49) * 0.999
    assert not is_known(call(build, "divide", 1.0, (1.0, 0.0, 0.75)))
    assert not is_known(call(build, "divide", 1.0, (1.5e308, 1.5e308, 0.0)))


@each_build
@pytest.mark.parametrize("name", ["add", "multiply", "divide"])
def test_tidy_operands_keep_a_hundred_bits(build, name):
    assert good_bits(call(build, name, near(Fraction(1, 3)), near(Fraction(5, 7)))) > 100


@each_build
def test_square_roots(build):
    rng = random.Random(0)
    for _ in range(500):
        a = random_ball(rng, -40, 40)
        if is_known(result := call(build, "square_root", a)):
            low, high = sorted(corners(result))
            assert all(max(low, 0) ** 2 < x < high**2 for x in corners(a)), a
    assert good_bits(call(build, "square_root", 2.0)) > 100


def rounding_of(value, rounding):
    nearest = float(value) + 0.0
    if rounding == "down" and nearest > value:
        return math.nextafter(nearest, -math.inf) + 0.0
    if rounding == "up" and nearest < value:
        return math.nextafter(nearest, math.inf) + 0.0
    return nearest


@each_build
@pytest.mark.parametrize("rounding", ["nearest", "down", "up"])
def test_a_rounding_is_that_of_every_point_inside_the_ball(build, rounding):
    rng, balls = random.Random(rounding), []
    for _ in range(6000):
        hi = rng.choice((-1, 1)) * rng.choice((1.0, 1.5, 1 + 2.0**-52, 2 - 2.0**-52, spread(rng, 0, 1)))
        lo = rng.choice((-4, -3, -2, -1, 0, 1, 2, 3, 4, rng.uniform(-4, 4))) * 2.0**-55
        radius = rng.choice((0, 1e-30, 1, 2, 4, rng.uniform(0, 3), spread(rng, 0, 57))) * 2.0**-55
        twos = rng.choice((0, -70, -1021, -1022, -1023, -1024, -1073, -1074, -1075, -1076, -rng.randrange(1020, 1080)))
        balls.append((hi, lo, radius, twos))
    # These hold 0, so their sign is not known.
    balls += [(1.0, 0.0, 1.5, -1090), (1.0, 0.0, 1.5, -1077), (-1.0, 0.0, 1.25, -1076)]
    found = rounded(build, np.array(balls), rounding)
    assert np.isfinite(found).mean() > 0.3
    for ball, answer in zip(balls, found.tolist(), strict=True):
        if not math.isnan(answer):
            inside = Fraction(ball[2]) * (1 - Fraction(1, 2**200))
            for point in (middle(ball) - inside, middle(ball) + inside):
                assert answer.hex() == rounding_of(point * Fraction(2) ** ball[3], rounding).hex(), ball


@each_build
def test_open_balls_that_end_at_zero_or_one_are_decided(build):
    balls = np.array([(1, 0, 1, -1101), (-1, 0, 1, -1101), (1, -(2.0**-201), 2.0**-201, 0), (-0.0, 0, 0, 0)])
    assert str(rounded(build, balls, "down").tolist()) == str([0.0, -5e-324, 1 - 2.0**-53, 0.0])
    assert str(rounded(build, balls, "up").tolist()) == str([5e-324, 0.0, 1.0, 0.0])


@each_build
@pytest.mark.parametrize("part", range(4))
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_ball_that_is_not_finite_has_no_rounding(build, part, bad):
    ball = np.array([[1.0, 2.0**-60, 2.0**-80, 0.0]])
    ball[0, part] = bad
    assert all(np.isnan(rounded(build, ball, rounding)) for rounding in ("nearest", "down", "up"))


def test_numbers_cross_to_balls_and_back_with_nothing_lost():
    rng = random.Random(0)
    for _ in range(500):
        low = rng.choice((-1, 1)) * rng.getrandbits(rng.choice((3, 60, 106, 107, 130)))
        span = Span(low, low + rng.choice((0, 0, 1, 1000, rng.getrandbits(100))), rng.randrange(-700, 600), 140)
        ball = ball_of(span)
        assert all(holds(ball, end) if ball[2] else middle(ball) == end for end in ends(span))
        back = ends(span_of(ball))
        assert back[0] <= min(corners(ball)) and max(corners(ball)) <= back[1]
    assert ball_of(rational(1, 2)) == (0.5, 0, 0, 0)
    assert ball_of(2**53 + 1) is ball_of(rational(3, 1, -1100)) is UNKNOWN
