"""How a vector's true value becomes its digits and its floats."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from exactbound import Undecided
from exactbound.numerics.expressions import exp
from exactbound.numerics.rational import ZERO, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY
from exactbound.testing.cases.scope import Scope
from exactbound.testing.dtypes import FLOAT32, FLOAT64, printed_float32
from exactbound.testing.truth import Truth
from exactbound.testing.vector_sets import generation
from tests.results.test_float32 import exact_float32
from tests.results.test_spans_at_ties import TWO, Unsettled, as_rational, exact_floats


def test_digits_round_to_the_safe_side():
    texts = [Truth.of(rational(n, 3), side).text(3) for n in (1, 2) for side in ("lower", None, "upper")]
    assert texts == ["0.333", "0.333", "0.334", "0.666", "0.667", "0.667"]


def test_values_that_have_no_digits():
    for recipe, text in (INFINITY, "inf"), (MINUS_INFINITY, "-inf"), (ZERO, "0"):
        assert Truth.of(recipe, None).text() == text and Truth.of(recipe, None).floats() == (float(text),) * 3
    for recipe in exp(rational(-(10**101))), rational(1, 1, -(10**100) - 1):
        minute = Truth.of(recipe, "upper")
        assert (minute.text(), minute.floats()) == ("between 0 and 2^(-10^100)", (0, 0, 5e-324))


def test_a_tie_that_cannot_be_settled_is_never_guessed():
    truth = Truth.of(Unsettled(Fraction(1, 2)), "upper")
    for ask in truth.floats, truth.text:
        with pytest.raises(Undecided):
            ask()
    assert truth.floats(lenient=True) == (0.5, math.nextafter(0.5, 0), math.nextafter(0.5, 1))
    assert truth.text(3, lenient=True) == "0.501"


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64])
def test_a_type_has_the_limits_that_numpy_gives(dtype):
    limits = np.finfo(dtype.name)
    assert (dtype.least, dtype.least_normal) == (float(limits.smallest_subnormal), float(limits.smallest_normal))
    assert dtype.gap_below_one == float(limits.epsneg)
    for x in (0.0, 1.0, 0.1, 1e-44, 1e30):
        assert dtype.ulp(x) == float(np.spacing(limits.dtype.type(x)))
        assert dtype.nearest(x) == float(limits.dtype.type(x))


def vector_of(monkeypatch, recipe, dtype, regime="ordinary", name="gaussian_tail"):
    function = generation.FUNCTIONS[name]
    monkeypatch.setattr(generation, "draw", lambda *_: recipe and ((1.0,) * len(function.arguments), recipe))
    case = generation.try_case(function, regime, Random(0), Scope.read(function, dtype.name, None))
    return case and case.vector(function, dtype)


def roundings(vector):
    return (vector.nearest, vector.down, vector.up), (vector.nearest32, vector.down32, vector.up32)


@pytest.mark.parametrize("x", [Fraction(1, 3), 1 + TWO**-24 + TWO**-60, 1 + TWO**-24 - TWO**-60, 1 - TWO**-60, 0 * TWO])
def test_a_vector_has_the_correct_roundings_in_both_types(monkeypatch, x):
    assert roundings(vector_of(monkeypatch, as_rational(x), FLOAT32)) == (exact_floats(x), exact_float32(x))
    assert roundings(vector_of(monkeypatch, as_rational(x), FLOAT64)) == (exact_floats(x), (None,) * 3)


def test_a_count_is_its_own_rounding(monkeypatch):
    vector = vector_of(monkeypatch, rational(12), FLOAT32, name="binomial_ppf")
    assert vector.value == "12" and {repr(each) for each in sum(roundings(vector), ())} == {"12"}


def test_only_a_float_or_a_midpoint_is_a_tie(monkeypatch):
    for x in (0 * TWO, TWO**-24, TWO**-25, TWO**-60, TWO**-24 + TWO**-60, TWO**-24 - TWO**-60):
        assert bool(vector_of(monkeypatch, as_rational(1 + x), FLOAT32, "ties")) == (x in (0, TWO**-24))
    assert vector_of(monkeypatch, as_rational(1 + TWO**-53), FLOAT64, "ties")


def test_a_draw_that_is_not_proved_or_not_hard_is_dropped(monkeypatch):
    for recipe in None, Unsettled(Fraction(1, 2)), exp(rational(-(10**101))):
        assert vector_of(monkeypatch, recipe, FLOAT64) is None
    assert vector_of(monkeypatch, rational(1, 3), FLOAT64, "hard-to-round") is None
    assert vector_of(monkeypatch, as_rational(1 + TWO**-90), FLOAT64, "hard-to-round")


def test_a_printed_number_is_a_float32_only_if_its_digits_are():
    tenth = float(np.float32(0.1))
    for printed, single in [(0.1, tenth), (0.100000001, tenth), (0.100000002, tenth), (tenth, tenth), (0.0, 0.0)]:
        assert printed_float32(printed) == single and printed_float32(-printed) == -single
    assert [printed_float32(x) for x in (2**24, 2**127, math.inf)] == [2**24, 2**127, math.inf]
    assert math.isnan(printed_float32(math.nan))
    for printed in (0.100000003, 0.10000000000001, 1e-300, 1e-46, 1e39, 2**24 + 1, 10**11, 2**128, 10**400, 16777217.0):
        assert printed_float32(printed) is None and printed_float32(-printed) is None, printed


# The double nearest to the first is a midpoint between two float32, and the second is itself a midpoint.
@pytest.mark.parametrize("text", ["7.038531e-26", "-7.038531e-26", "67108900", "-67108900"])
def test_the_printed_decimal_is_rounded_and_not_its_double(text):
    assert printed_float32(float(text)) == exact_float32(Fraction(text))[0]


def test_the_reference_of_a_vector_is_a_result_or_a_count():
    tail = generation.Vector("binomial_cdf", {"k": 0, "m": 1, "p": 0.25}, "0.75", 0.75, 0.75, 0.75, "ties")
    count = generation.Vector("binomial_ppf", {"q": 0.5, "m": 4, "p": 0.5}, "2", 2, 2, 2, "ties")
    assert (tail.reference(50), repr(count.reference())) == (0.75, "2")
