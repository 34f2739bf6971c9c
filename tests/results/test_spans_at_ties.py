"""The roundings that are read from a span alone, against exact fractions.

Spans are laid on, beside and across every kind of point where a rounding or its unit changes. An answer must be
right for each number in the span, and there must be one whenever the span holds no such point.
"""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.testing.span_rounding import digits_of, floats_of
from exactbound.testing.truth import Truth

TWO, LARGEST = Fraction(2), Fraction(math.nextafter(math.inf, 0))
DECIMAL_ROUNDINGS = {"nearest": ROUND_HALF_EVEN, "down": ROUND_FLOOR, "up": ROUND_CEILING}
# In steps of a quarter of an ulp from each power of two, and of the least float from zero.
FLOAT_POINTS = [
    *(
        TWO**e + n * TWO ** max(e - 54, -1076)
        for e in (-1074, -1022, -1021, -1, 0, 53, 200, 1022)
        for n in range(-5, 9)
    ),
    *(n * TWO**-1076 for n in (1, 2, 3)),
    TWO**-3000,
]


def exact_floats(x):
    nearest = math.inf if x >= LARGEST + 2**970 else -math.inf if -x >= LARGEST + 2**970 else float(x)
    down = nearest if nearest <= x else math.nextafter(nearest, -math.inf)
    return nearest, down, nearest if nearest >= x else math.nextafter(nearest, math.inf)


def exact_digits(x, digits, rounding):
    number = Context(digits, DECIMAL_ROUNDINGS[rounding]).divide(x.numerator, x.denominator)
    tens = number.adjusted() + 1 - digits
    return Fraction(number) / Fraction(10) ** tens, tens


def widened(span):
    return [end * TWO**span.exp for end in (span.lo - 1, span.hi + 1)]


def spans_around(point, bits, offsets=(-2, -1, 0, 1, 2)):
    """Spans with ends of `bits` bits, each with the numbers that stand for its contents: ends, middle and `point`."""
    exp = abs(point.numerator).bit_length() - point.denominator.bit_length() - bits
    for a, b in combinations_with_replacement(offsets, 2):
        lo, hi = (math.floor(point / TWO**exp) + offset for offset in (a, b))
        low, high = lo * TWO**exp, hi * TWO**exp
        yield Span(lo, hi, exp, bits + 8), {low, high, (low + high) / 2, min(max(point, low), high)}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("bits", [5, 52, 53, 54, 55, 150])
def test_floats_at_binades_midpoints_and_subnormals(sign, bits):
    for point in filter(None, FLOAT_POINTS):
        for span, inside in spans_around(sign * point, bits):
            found, is_plain = floats_of(span), span.lo == span.hi or len(set(map(exact_floats, widened(span)))) == 1
            if found is not None or (is_plain and span.magnitude < 1024):
                assert {found} == set(map(exact_floats, inside)), span


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("digits", [3, 20, 40])
@pytest.mark.parametrize("rounding", DECIMAL_ROUNDINGS)
def test_digits_at_decades_and_halves(sign, digits, rounding):
    decades = [Fraction(10) ** e for e in (-330, -5, -1, 0, digits - 6, digits - 1, digits + 2)]
    points = [x * (1 + Fraction(n, 2 * 10**digits)) for x in decades for n in (-3, -2, -1, 0, 5, 10, 20, 30)]
    # Exact halves with an even and an odd count below them, and powers of two on both sides of a decade.
    points += [1 + n * TWO**-digits for n in (1, 3)] + [TWO**e for e in (-11, -10, -9, -4, -3, 0, 3, 4)]
    for point in points:
        for span, inside in spans_around(sign * point, 160, (-1, 0, 1)):
            nearby = {tuple(exact_digits(x, digits, way) for way in DECIMAL_ROUNDINGS) for x in widened(span)}
            found = digits_of(span, False, digits, rounding)
            if found is not None or (len(nearby) == 1 and point < TWO ** (3 * digits - 10)):
                assert {found} == {exact_digits(x, digits, rounding) for x in inside}, (point, span)


def test_a_span_that_ends_at_one_decides_only_if_it_is_capped():
    for gap in (TWO**-140, TWO**-55, TWO**-54, TWO**-53):
        span, inside = Span(int((1 - gap) * 2**150), 2**150, -150, 160), 1 - gap / 3
        assert floats_of(span) is None and digits_of(span, False, 40, "down") is None
        assert floats_of(span, True) == (exact_floats(inside) if gap < 2**-54 else None)
        for rounding in DECIMAL_ROUNDINGS:
            assert digits_of(span, True, 40, rounding) == (exact_digits(inside, 40, rounding) if gap < 1e-41 else None)


@dataclass(frozen=True)
class Known(Real):
    """A number whose spans are never a single point, so that only an argument settles a tie."""

    value: Fraction

    @property
    def inside_unit(self):
        return 0 < self.value < 1

    def enclose(self, bits):
        return next(span for span, _ in spans_around(self.value, bits, (-1, 1)) if span.lo < span.hi)

    def settle(self, other):
        return (self.value > other.as_fraction()) - (self.value < other.as_fraction())


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("nudge", [0, TWO**-400, -(TWO**-400)])
def test_numbers_on_and_beside_ties_and_overflow(sign, nudge):
    for point in (*filter(None, FLOAT_POINTS), *(LARGEST + n * 2**970 for n in (-1, 0, 1, 2, 3))):
        x = sign * point * (1 + nudge)
        assert Truth.of(Known(x), None).floats() == exact_floats(x), (point, x)


@pytest.mark.parametrize("end", [Fraction(1, 2), Fraction(1), Fraction(2)])
@pytest.mark.parametrize("short", [0, TWO**-400])
def test_only_a_number_known_to_be_below_one_is_capped(end, short):
    x, span = end - short, Span(int(end * 2**150) - 3, int(end * 2**150), -150, 160)
    for side, rounding in (("upper", "up"), ("lower", "down"), (None, "nearest")):
        truth, (count, tens) = Truth(Known(x), span, side), exact_digits(x, 40, rounding)
        assert (truth.floats(), Fraction(truth.text())) == (exact_floats(x), count * Fraction(10) ** tens)


@pytest.mark.parametrize("bits", [52, 53, 54, 55, 56, 57])
def test_a_wide_span_gets_no_wrong_answer_from_the_argument_for_ties(bits):
    for point in (Fraction(1), 1 + TWO**-53, Fraction(-1), Fraction(5, 7)):
        for span, inside in spans_around(point, bits, (-5, -2, -1, 0, 1, 3)):
            for x in inside:
                assert Truth(Known(x), span, None)._floats_near_a_tie() in (None, exact_floats(x)), (span, x)
