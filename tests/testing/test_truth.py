"""A true value's roundings, against those of a result with more digits."""

import math
from decimal import Decimal
from fractions import Fraction

from hypothesis import example, given, settings
from hypothesis import strategies as st

from exactbound.inputs import read_real
from exactbound.results.enclosure import enclosure
from exactbound.testing.tolerance import ulp_exponent
from exactbound.testing.truth import Truth

NUDGES = st.sampled_from([0, Fraction(1, 10**30), Fraction(1, 10**60), Fraction(1, 2**53), Fraction(1, 2**54)])
POINTS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False).map(Fraction),
    st.integers(-1080, 1030).map(lambda n: Fraction(2) ** n),
    st.integers(-330, 50).map(lambda n: Fraction(10) ** n),
    st.integers(1, 10**41).map(lambda n: Fraction(n, 10**41)),
)
SIGNS = st.sampled_from([-1, 1])


@settings(max_examples=600)
@given(POINTS, NUDGES, SIGNS, SIGNS)
@example(Fraction(1), Fraction(1, 10**60), -1, 1)
@example(Fraction(3, 2**1075), 0, 1, -1)
def test_roundings_near_floats_midpoints_and_powers(point, nudge, way, sign):
    number = sign * point * (1 + way * nudge)
    recipe = read_real("x", number)
    result = enclosure(recipe, 50)
    assert Truth.of(recipe, None).floats() == tuple(map(result.to_float, ("nearest", "down", "up")))
    assert Decimal(Truth.of(recipe, None).text()) == Decimal(format(result, ".40g"))
    low, high = (Fraction(Truth.of(recipe, side).text()) for side in ("lower", "upper"))
    assert low <= number <= high and high - low <= abs(number) / 10**39
    inner = result.to_float("down" if number > 0 else "up")
    if abs(number) < 2**1024:
        assert 2.0 ** ulp_exponent(Truth.of(recipe, None)) == math.ulp(inner)
