"""Rounding to floats and to digits, against exact fractions.

Spans are laid on, beside and across every kind of point where a rounding or its unit changes. The answer must be
right for each number in the span, and must come from the span alone whenever that holds no such point.
"""

import math
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

import exactbound as eb
from exactbound.numerics.expressions import exp, negate
from exactbound.numerics.rational import rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Real
from exactbound.numerics.span import Span
from exactbound.results.floats import Floats, rounded_float, rounded_floats
from exactbound.results.rounding import Rounder, rounded_shift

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
    infinity = math.inf if x > 0 else -math.inf
    nearest = infinity if abs(x) >= LARGEST + 2**970 else float(x)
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


@dataclass(frozen=True)
class Known(Real):
    """A number whose spans are never a single point, so that only an argument settles a tie. It logs its work."""

    value: Fraction
    work: list = field(default_factory=list, compare=False)

    @property
    def inside_unit(self):
        return 0 < self.value < 1

    def enclose(self, bits):
        self.work.append("enclose")
        return next(span for span, _ in spans_around(self.value, bits, (-1, 1)) if span.lo < span.hi)

    def settle(self, other):
        self.work.append("settle")
        return self.sign_against(other)

    def sign_against(self, other):
        return (self.value > other.as_fraction()) - (self.value < other.as_fraction())


class Unsettled(Known):
    def sign_against(self, other):
        return None


class Stuck(Known):
    def sign_against(self, other):
        raise eb.Undecided


def each_way(recipe, **options):
    return tuple(rounded_float(recipe, way, **options) for way in Floats._fields)


def as_rational(x):
    return rational(x.numerator, x.denominator)


def test_a_shift_rounds_as_its_fraction_does():
    for way, exact in {"down": math.floor, "up": math.ceil, "nearest": round}.items():
        for number in range(-40, 41):
            for shift in range(-2, 9):
                assert rounded_shift(number, shift, way) == exact(number / TWO**shift), (way, number, shift)
            assert rounded_shift(number, 10**100, way) == exact(number / TWO**100)


def test_values_beyond_the_floats_at_either_end():
    least, largest = math.ulp(0), float(LARGEST)
    below_the_least_result = exp(rational(-(10**101)))
    expected = {
        INFINITY: (math.inf,) * 3,
        MINUS_INFINITY: (-math.inf,) * 3,
        rational(0): (0.0, 0.0, 0.0),
        below_the_least_result: (0.0, 0.0, least),
        negate(below_the_least_result): (0.0, -least, 0.0),
        rational(-1, 3, -(10**30)): (0.0, -least, 0.0),
        rational(1, 3, 10**30): (math.inf, largest, math.inf),
        rational(-1, 3, 10**30): (-math.inf, -math.inf, -largest),
    }
    for recipe, floats in expected.items():
        # The text shows the sign of a zero.
        assert repr(each_way(recipe)) == repr(floats), recipe
    assert rounded_floats(MINUS_INFINITY, Span.of(-1, 1)) == (-math.inf,) * 3
    assert rounded_floats(rational(0), Span(0, 0, 5000, 64)) == (0, 0, 0)


@pytest.mark.parametrize("kind", [Unsettled, Stuck])
def test_an_unsettled_tie_raises_only_for_the_roundings_that_turn_on_it(kind):
    above = math.nextafter(1.5, 2)
    on_float, on_midpoint = kind(Fraction(3, 2)), kind(Fraction(3, 2) + TWO**-53)
    assert rounded_float(on_float, "nearest") == 1.5
    assert (rounded_float(on_midpoint, "down"), rounded_float(on_midpoint, "up")) == (1.5, above)
    for recipe, way in ((on_float, "down"), (on_float, "up"), (on_midpoint, "nearest")):
        with pytest.raises(eb.Undecided):
            rounded_float(recipe, way)
    assert each_way(on_float, lenient=True) == (1.5, math.nextafter(1.5, 0), above)
    assert rounded_floats(on_float, on_float.enclose(150), lenient=True) == each_way(on_float, lenient=True)
    assert rounded_float(on_midpoint, "nearest", lenient=True) == above


def test_enclosures_decide_a_near_tie_on_which_the_rule_gives_up():
    x = Fraction(3, 2) + TWO**-100
    assert each_way(Stuck(x)) == exact_floats(x)


def test_a_likely_tie_is_settled_once_and_not_refined():
    short = Known(Fraction(3, 8))
    assert rounded_float(short, "up") == 0.375 and short.work == ["enclose", "settle"]
    long = Known(Fraction(0.1))
    assert rounded_floats(long, long.enclose(150)) == (0.1,) * 3 and long.work == ["enclose", "settle"]


def test_a_float_that_the_span_holds_by_chance_costs_no_exact_argument():
    near = Known(Fraction(0.1) + TWO**-90)
    assert rounded_float(near, "down") == 0.1 and "settle" not in near.work


def test_a_span_that_ends_at_one_decides_for_a_number_known_to_be_below_one():
    for gap in (TWO**-150, TWO**-140, TWO**-55, TWO**-54, TWO**-53):
        span, inside = Span(int((1 - gap) * 2**150), 2**150, -150, 160), 1 - gap / 3
        below, one = Known(inside), Known(Fraction(1))
        assert rounded_floats(below, span) == exact_floats(inside)
        assert not below.work or gap >= 2**-54
        assert rounded_floats(one, span) == (1, 1, 1) and one.work
        for rounding in DECIMAL_ROUNDINGS:
            below = Known(inside)
            assert Rounder(below, span, rounding).to_significant(40) == exact_digits(inside, 40, rounding)
            assert not below.work or gap > 1e-43
            assert Rounder(one, span, rounding).to_significant(40) == (10**39, -39)


@pytest.mark.parametrize("end", [Fraction(1, 2), Fraction(1), Fraction(2)])
@pytest.mark.parametrize("short", [0, TWO**-400])
def test_a_number_may_lie_on_the_end_of_its_span_or_just_short_of_it(end, short):
    x, span = end - short, Span(int(end * 2**150) - 3, int(end * 2**150), -150, 160)
    assert rounded_floats(Known(x), span) == exact_floats(x)
    for rounding in DECIMAL_ROUNDINGS:
        assert Rounder(Known(x), span, rounding).to_significant(40) == exact_digits(x, 40, rounding)


@pytest.mark.parametrize("bits", [2, 30, 52, 53, 54, 55, 56, 57])
def test_a_wide_span_is_refined(bits):
    for point in (Fraction(1), 1 + TWO**-53, Fraction(-1), Fraction(5, 7)):
        for span, inside in spans_around(point, bits, (-5, -2, -1, 0, 1, 3)):
            for x in filter(None, inside):
                assert each_way(Known(x), span=span) == exact_floats(x), (span, x)
                for rounding in DECIMAL_ROUNDINGS if span.lo * span.hi > 0 else ():
                    assert Rounder(Known(x), span, rounding).to_significant(17) == exact_digits(x, 17, rounding)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("nudge", [0, TWO**-400, -(TWO**-400)])
def test_numbers_on_and_beside_ties_and_overflow(sign, nudge):
    beside_overflow = (LARGEST + n * 2**970 for n in (-1, 0, 1, 2, 3))
    for point in (*filter(None, FLOAT_POINTS), *beside_overflow, Fraction(15, 8), Fraction(5**23)):
        x = sign * point * (1 + nudge)
        number = Known(x)
        assert each_way(number) == rounded_floats(number, number.enclose(150)) == exact_floats(x), (point, x)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("bits", [5, 52, 53, 54, 55, 150])
def test_floats_at_binades_midpoints_and_subnormals(sign, bits):
    for point in filter(None, FLOAT_POINTS):
        for span, inside in spans_around(sign * point, bits):
            is_plain = span.lo == span.hi or len(set(map(exact_floats, widened(span)))) == 1
            for x in inside:
                # A bare Real raises if it is asked for anything.
                assert rounded_floats(Real() if is_plain else as_rational(x), span) == exact_floats(x), (span, x)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("digits", [3, 20, 40])
@pytest.mark.parametrize("rounding", DECIMAL_ROUNDINGS)
def test_digits_at_decades_and_halves(sign, digits, rounding):
    decades = [Fraction(10) ** e for e in (-720, -330, -5, -1, 0, digits - 6, digits - 1, digits + 2)]
    points = [x * (1 + Fraction(n, 2 * 10**digits)) for x in decades for n in (-3, -2, -1, 0, 5, 10, 20, 30)]
    # Exact halves with an even and an odd count below them, and powers of two on both sides of a decade.
    points += [1 + n * TWO**-digits for n in (1, 3)] + [TWO**e for e in (-11, -10, -9, -4, -3, 0, 3, 4)]
    for point in points:
        for span, inside in spans_around(sign * point, 160, (-1, 0, 1)):
            is_plain = len({exact_digits(x, digits, rounding) for x in widened(span)}) == 1
            for x in inside:
                number = Known(x)
                assert Rounder(number, span, rounding).to_significant(digits) == exact_digits(x, digits, rounding)
                assert not (is_plain and number.work), (point, span)


def test_a_value_just_below_a_decade_keeps_all_its_digits():
    """A first guess of the exponent that was too high would lose the last one."""
    # 10^4004, 10^8651 and 10^12655 lie especially near to powers of two.
    for e in (*range(-700, 700), -12655, -8651, -4004, 4004, 8651, 12655, -40000, 40000):
        for sign, rounding in ((1, "down"), (-1, "up")):
            x = rational(sign * (10**20 - 1), 1, e - 20, e - 20)
            assert Rounder(x, x.enclose(100), rounding).to_significant(3) == (sign * 999, e - 3)


def test_a_span_across_a_power_of_two_and_a_decade_keeps_all_the_digits():
    x = Fraction(999, 1000)
    assert Rounder(Known(x), Span(15, 33, -4, 8), "down").to_significant(3) == (999, -3)
    assert Rounder(Known(-x), Span(-33, -15, -4, 8), "up").to_significant(3) == (-999, -3)


@pytest.mark.parametrize("exp", [-1140, -1132, -1131, -1130, -1129, -56, 0, 967, 968, 969])
def test_three_roundings_at_once_are_those_made_one_by_one(exp):
    for start in (1 << 55, (1 << 56) - 20):
        for lo in range(start - 10, start + 24):
            for hi, value in ((lo, lo), (lo + 1, lo), (lo + 1, lo + 1), (lo + 2, lo)):
                recipe, span = rational(value, 1, exp), Span(lo, hi, exp, 99)
                one_by_one = tuple(rounded_float(recipe, rounding) for rounding in ("nearest", "down", "up"))
                assert rounded_floats(recipe, span) == one_by_one
