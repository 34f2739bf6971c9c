import math
import sys
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactbound as eb
from exactbound.inputs import read_real
from exactbound.numerics.expressions import multiply, sqrt
from exactbound.numerics.rational import rational
from exactbound.results.enclosure import bound, enclosure

WAYS = {"down": math.floor, "up": math.ceil, "nearest": round}


def awkward_numbers(count):
    """On the grids of decimals and floats, on their midpoints, and a hair to either side."""
    rng = Random(0)
    for _ in range(count):
        unit = rng.choice((Fraction(10) ** rng.randint(-8, 2), Fraction(2) ** rng.choice((-1080, -60, -3, 980))))
        on_grid = Fraction(rng.choice((rng.randint(-40, 40), 2000, rng.getrandbits(54), 2**54)), 2) * unit
        yield on_grid + rng.choice((0, 1, -1)) * unit / rng.choice((3, 10**3, 10**45)), rng.choice((1, 2, 17, 30))


@pytest.mark.parametrize("way", WAYS)
def test_roundings_are_correct(way):
    for x, digits in awkward_numbers(1200):
        result = enclosure(read_real("x", x), digits)
        for places in (0, 3, 7):
            assert Fraction(result.to_decimal(places, way)) == Fraction(WAYS[way](x * 10**places), 10**places), x
        if abs(x) < sys.float_info.max:
            nearest = float(x)
            wrong_side = nearest > x if way == "down" else nearest < x and way == "up"
            expected = math.nextafter(nearest, -math.inf if way == "down" else math.inf) if wrong_side else nearest
            assert result.to_float(way) == expected, x


def test_significant_digits_round_to_the_safe_side():
    for x, digits in awkward_numbers(800):
        recipe = read_real("x", x)
        results = (bound(recipe, "lower", digits), bound(recipe, "upper", digits), enclosure(recipe, digits))
        for result, way in zip(results, (ROUND_FLOOR, ROUND_CEILING, ROUND_HALF_EVEN), strict=True):
            expected = Context(3, way).divide(Decimal(x.numerator), Decimal(x.denominator))
            assert Decimal(f"{result:.3g}") == expected == Decimal(f"{result:.2e}"), x


@given(
    st.floats(-1e9, 1e9).filter(lambda x: abs(x) > 1e-3) | st.floats(1e-300, 1e-3),
    st.sampled_from([".4f", ".3e", ".6g", "#.6g", "+12.5f", "*^20.3E", "015,.3f", "<9.3g", "f", "e", "g"]),
)
def test_formats_match_those_of_floats(x, specification):
    if "," not in specification or abs(x) < 100:
        specification = specification.replace(",", "")
    else:
        specification = specification.removeprefix("0")
    assert format(enclosure(read_real("x", x), 30), specification) == format(x, specification)


def test_a_bound_prints_on_its_safe_side():
    lower, upper = interval = eb.binomial_interval(38, 100, "0.1")
    assert f"{interval:.2f}" == "[0.29, 0.47]" and f"{interval:.1%}" == "[29.8%, 46.7%]"
    assert float(lower) < lower and float(upper) > upper and lower > str(lower) and upper < str(upper)
    assert f"{upper.complement():.4f}" == "0.5332" and upper.complement().side == "lower"
    assert str(lower.to_decimal(2, "nearest")) == "0.30"
    assert float(eb.binomial_upper(0, 10**60, eb.binomial_cdf(0, 1, "1e-400"))) == 5e-324


def test_values_beyond_the_floats():
    huge = enclosure(read_real("x", "1e400"), 30)
    assert (huge.to_float("down"), huge.to_float("up"), float(huge)) == (sys.float_info.max, math.inf, math.inf)
    negative = huge.complement()
    assert (negative.to_float("up"), negative.to_float("down")) == (-sys.float_info.max, -math.inf)


def test_an_unsettled_tie_raises_but_prints_safely():
    half = multiply(sqrt(rational(1, 6)), sqrt(rational(3, 2)))
    lower, upper = (bound(half, side, 30) for side in ("lower", "upper"))
    assert (f"{lower:.1f}", f"{upper:.1f}") == ("0.4", "0.6") and float(lower) < 0.5 < float(upper)
    for undecided in (lambda: upper.to_decimal(1), upper.to_float, lambda: upper == "0.5"):
        with pytest.raises(eb.Undecided):
            undecided()
