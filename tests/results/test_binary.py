"""Rounding to any number of bits, against exact fractions."""

import math
from fractions import Fraction

import pytest

from exactbound.numerics.rational import ZERO
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.results.binary import rounded_binary
from tests.results.test_spans_at_ties import TWO, Known, spans_around

WHOLE = {"down": math.floor, "up": math.ceil, "nearest": round}


def exact_bits(x, bits, rounding):
    twos = x.numerator.bit_length() - x.denominator.bit_length()
    unit = TWO ** (twos + (abs(x) >= TWO**twos) - bits)
    return WHOLE[rounding](x / unit) * unit


def rounded(*arguments):
    count, twos = rounded_binary(*arguments)
    return count * TWO**twos


@pytest.mark.parametrize("rounding", WHOLE)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("bits", [4, 70])
def test_spans_of_any_width_on_and_beside_each_step(rounding, sign, bits):
    for quarters in (-2, -1, 0, 1, 2, 4, 6):
        point = sign * (1 + quarters * TWO ** (-bits - 1))
        for length in (3, bits, bits + 20):
            for span, inside in spans_around(point, length, (-2, 0, 1)):
                for x in {*inside, *([point + TWO**-200] if min(inside) <= point < max(inside) else [])}:
                    assert rounded(Known(x), span, bits, rounding) == exact_bits(x, bits, rounding), (span, x)


def test_a_narrow_span_with_no_step_decides_alone():
    # A bare Real raises if it is asked for anything.
    assert rounded(Real(), Span(3 * 2**30 + 1, 3 * 2**30 + 2, -30, 40), 4, "up") == Fraction(13, 4)
    assert rounded(Real(), Span(-3 * 2**30 - 2, -3 * 2**30 - 1, -30, 40), 4, "up") == -3
    assert rounded_binary(ZERO, Span(0, 0, 5, 8), 4, "up") == (0, 0)
