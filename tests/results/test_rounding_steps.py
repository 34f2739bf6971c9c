"""A few spans at each kind of step, and the limits of rounding. test_spans_at_ties.py tries many more spans."""

from fractions import Fraction

import pytest

from exactbound import LimitExceeded, Undecided
from exactbound.numerics.rational import ONE, ZERO, rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.results import floats
from exactbound.results.floats import rounded_float, rounded_floats
from exactbound.results.rounding import Rounder
from tests.results.test_binary import WHOLE
from tests.results.test_spans_at_ties import (
    LARGEST,
    TWO,
    Known,
    Unsettled,
    each_way,
    exact_digits,
    exact_floats,
    spans_around,
    widened,
)

NUDGES = (0, TWO**-300, -(TWO**-300))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "point",
    [
        *(1 + n * TWO**-54 for n in (-1, 0, 1, 2, 6)),
        *(n * TWO**-1076 for n in (1, 2, 5, 6, 2**53 + 1, 2**54 + 1)),
        *(LARGEST + n * TWO**969 for n in (-1, 1, 2, 5)),
        Fraction(5**22),
    ],
    ids=lambda _: "",
)
def test_floats(sign, point):
    for nudge in NUDGES:
        x = sign * point * (1 + nudge)
        assert each_way(Known(x)) == exact_floats(x)
    for bits in (20, 53, 54, 70):
        for span, inside in spans_around(sign * point, bits, (-1, 0, 1)):
            is_plain = span.lo == span.hi or len(set(map(exact_floats, widened(span)))) == 1
            for x in inside:
                # A bare Real raises if it is asked for anything.
                assert rounded_floats(Real() if is_plain else Known(x), span) == exact_floats(x), (span, x)


def test_only_a_subnormal_result_is_refused_while_those_are_flushed(monkeypatch):
    monkeypatch.setattr(floats, "flushes_subnormals", lambda: True)
    for twos in (-1074, -1023):
        with pytest.raises(ArithmeticError):
            rounded_float(rational(1, 1, twos), "down")
    assert [rounded_float(rational(1, 1, twos), "down") for twos in (-1075, -1022, 0)] == [0, 2.0**-1022, 1]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rounding", WHOLE)
@pytest.mark.parametrize("point", ["1", "0.9995", "1.005", "1.015", "1000", "99950", "1e-720"])
def test_digits_and_places(sign, rounding, point):
    point = sign * Fraction(point)
    for bits in (3, 12, 60):
        for span, inside in spans_around(point, bits, (-1, 1)):
            for x in {*inside, *(point * (1 + nudge) for nudge in NUDGES if span.lo < span.hi)}:
                count, tens = exact_digits(x, 3, rounding)
                rounder = Rounder(Known(x), span, rounding)
                assert rounder.to_significant(3) == (count, tens), (span, x)
                assert rounder.to_places(-tens) == WHOLE[rounding](x / Fraction(10) ** tens)
                assert rounder.to_places(2) == WHOLE[rounding](100 * x)


@pytest.mark.parametrize("tens", [-40000, -12655, -4004, -3, 0, 3, 4004, 12655, 40000])
def test_the_first_exponent_is_never_too_high(tens):
    for sign, rounding in ((1, "down"), (-1, "up")):
        x = rational(sign * (10**20 - 1), 1, tens - 20, tens - 20)
        assert Rounder(x, x.enclose(100), rounding).to_significant(3) == (sign * 999, tens - 3)


def test_zero_has_digits_too():
    rounder = Rounder(ZERO, Span(0, 0, 10**9, 8), "up")
    assert (rounder.to_places(3), rounder.to_significant(3)) == (0, (0, -2))


def test_the_limit_counts_whole_digits_and_places_beyond_it():
    def to_places(tens, places):
        return Rounder(rational(10**tens), Span.of(10**tens, 7000), "down").to_places(places)

    assert to_places(2000, 2000) == to_places(0, 4000) == 10**4000
    for tens, places in (2001, 0), (0, 4001), (1000, 3001):
        with pytest.raises(LimitExceeded):
            to_places(tens, places)


def test_an_unsettled_decimal_tie_raises_or_goes_to_the_safe_side():
    one, span = Unsettled(ONE.as_fraction()), Span(2**40 - 1, 2**40 + 1, -40, 50)
    assert [Rounder(one, span, way, lenient=True).to_places(1) for way in ("down", "up")] == [9, 11]
    with pytest.raises(Undecided):
        Rounder(one, span, "down").to_places(1)


@pytest.mark.parametrize(("text", "rounding"), [("10.05", "down"), ("-10.05", "up"), ("10.005", "nearest")])
def test_a_tie_in_a_digit_that_is_not_asked_for_plays_no_part(text, rounding):
    number = Unsettled(Fraction(text))
    assert Rounder(number, number.enclose(60), rounding).to_significant(3) == exact_digits(number.value, 3, rounding)


@pytest.mark.parametrize("tens", [10**30, -(10**30)])
def test_the_first_exponent_is_close_however_large(tens):
    x = rational(7, 3, tens, tens)
    assert Rounder(x, x.enclose(60), "up").to_significant(3) == (234, tens - 2)
