"""The exact rationals, against `Fraction`."""

from fractions import Fraction
from itertools import product

import pytest

from exactbound.numerics.expressions import Pi
from exactbound.numerics.rational import ONE, ZERO, Rational, rational
from exactbound.numerics.real import Complement
from exactbound.numerics.span import OutsideDomain
from tests.spans import ends, holds

PARTS = list(product((-21, -1, 0, 1, 3, 50), (1, 7, -9, 20), (-3, 0, 2), (-2, 0, 1)))
# 5^FIVES is too long to expand, and lies between 2^TWOS and 2^(TWOS + 1).
FIVES, TWOS = 100_000, 232_192


def fraction(numerator, denominator, twos, fives):
    return Fraction(numerator, denominator) * Fraction(2) ** twos * Fraction(5) ** fives


def value(x):
    return fraction(x.numerator, x.denominator, x.twos, x.fives)


def sign(x):
    return (x > 0) - (x < 0)


def test_a_number_has_one_form_which_shows_its_properties():
    for parts in PARTS:
        a, x = rational(*parts), fraction(*parts)
        assert value(a) == a.as_fraction() == x and a.as_integer_ratio() == x.as_integer_ratio()
        assert a == rational(3 * x.numerator, 3 * x.denominator)
        assert (a.sign, a.known_sign, a.is_whole) == (sign(x), sign(x), x.denominator == 1)
        assert (a.inside_unit, a.above_one) == (0 < x < 1, x > 1)
        assert value(-a) == -x and value(a.complement()) == 1 - x


@pytest.mark.parametrize("parts", [(2, 1, 0, 0), (5, 1, 0, 0), (1, 2, 0, 0), (1, -3, 0, 0), (0, 3, 0, 0), (0, 1, 1, 0)])
def test_any_other_form_is_refused(parts):
    with pytest.raises(OutsideDomain):
        Rational(*parts)


def test_nothing_is_divided_by_zero():
    for numerator in (0, 1):
        with pytest.raises(ZeroDivisionError):
            rational(numerator, 0)


def test_arithmetic_and_order():
    for first, second in product(PARTS[::5], PARTS[::7]):
        a, b, x, y = rational(*first), rational(*second), fraction(*first), fraction(*second)
        assert (value(a.plus(b)), value(a * b), a.settle(b)) == (x + y, x * y, sign(x - y))
        assert not y or value(a / b) == x / y
    assert ONE.settle(Pi()) is None


def test_powers():
    for parts, count in product(PARTS[::5], (-3, -1, 0, 1, 2)):
        if parts[0] or count >= 0:
            assert value(rational(*parts) ** count) == fraction(*parts) ** count
    assert rational(1, 10) ** 10**30 == rational(1, 1, -(10**30), -(10**30))


def test_long_integers_stay_exact():
    a, b = 3**2000, 7**1000
    assert (rational(a, 11) * rational(b, 13, 0, 600)).as_integer_ratio() == (a * b * 5**600, 143)


def test_the_side_of_one_where_lengths_nearly_show_it():
    for parts in product((1, 3, 7, 9, 31, 33), (1, 3, 7, 9, 31, 33), range(-8, 9), (-3, -1, 0, 1, 3)):
        a, x = rational(*parts), fraction(*parts)
        assert (a.inside_unit, a.above_one) == (x < 1, x > 1), parts


def test_the_side_of_one_with_powers_too_long_to_expand():
    assert 2**TWOS < 5**FIVES < 2 ** (TWOS + 1)
    for gap in (-(10**6), -3, -2, -1, 0, 1, 2, 10**6):
        a = rational(1, 1, gap - TWOS, FIVES)
        assert a.settle(ONE) is None
        # Between 1 and 2, the form alone does not show the side.
        assert (a.inside_unit, a.above_one) == (gap < 0, gap > 0)


def test_a_span_that_holds_one_shows_no_side():
    for nudge in (0, 1):
        a = rational((2 ** (TWOS + 40) // 5**FIVES) + nudge, 1, -TWOS - 40, FIVES)
        assert not (a.inside_unit if nudge else a.above_one)


def test_distant_exponents_are_never_expanded():
    for tiny in (rational(1, 1, -(10**12)), rational(1, 1, 0, -(10**12)), rational(1, 1, -(10**12), -(10**12))):
        assert tiny.plus(ONE) is None and ONE.plus(tiny) is None and tiny.settle(ONE) is None
        assert tiny.plus(ZERO) == ZERO.plus(tiny) == tiny and tiny.complement() == Complement(tiny)
        assert (tiny.settle(ZERO), tiny.settle(-ONE), (-tiny).settle(ONE)) == (1, 1, -1)
        assert tiny.inside_unit and (ONE / tiny).above_one
        low, high = ends(tiny.split(20)[1])
        assert 0.999 < low < 1 <= high


def test_the_sizes_that_limit_the_work():
    sizes = {(1, 1): 0, (-1, 1): 0, (3, 1): 2, (-7, 9): 7, (1, 33): 6}
    assert {parts: rational(*parts, 9, -9).core_bits for parts in sizes} == sizes
    for parts in product((1, -1023), (1, 511), (-50, 0, 50), (-100, -1, 0, 1, 100)):
        a = rational(*parts)
        size = sum(part.bit_length() for part in a.as_integer_ratio())
        assert size - 2 <= a.expanded_bits <= size + 3


@pytest.mark.parametrize("bits", [2, 5, 30])
def test_spans_hold_the_number_and_its_complement(bits):
    for parts in (
        *PARTS,
        *product((1, -7), (1, 3), (0, -90), (-40, 40)),
        (10**20 - 1, 1, -20, -20),
        (3**40 + 2, 3**40, 0, 0),
    ):
        a, x = rational(*parts), fraction(*parts)
        span, rest = a.split(bits)
        assert holds(span, x) and holds(rest, 1 - x), parts
        assert bits < 30 or (span.has_bits(bits - 4) and rest.has_bits(bits - 5)), parts


def test_a_number_just_below_one_keeps_the_bits_of_its_complement():
    assert rational(3**12 - 1, 3**12).split(30)[1].has_bits(25)


def test_a_long_number_may_be_expanded_to_twice_its_length():
    long = rational(3**50_000, 1, -200_000)
    assert long.settle(ONE) == -1 and long.plus(ONE).as_fraction() == Fraction(3**50_000, 2**200_000) + 1
