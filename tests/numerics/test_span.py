import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from exactbound.numerics.precision import separated
from exactbound.numerics.span import Imprecise, Span
from tests.spans import ends, holds, random_span


def pairs(count=3000):
    rng = Random(0)
    return [(random_span(rng, exponents=(-30, 30)), random_span(rng, exponents=(-30, 30))) for _ in range(count)]


def test_construction_rounds_outward_to_the_precision():
    for lo, hi in product(range(-40, 41), repeat=2):
        if lo <= hi:
            span = Span(lo, hi, 0, 3)
            assert holds(span, lo) and holds(span, hi) and max(-span.lo, span.hi) <= 8


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_holds_every_corner(operation):
    for a, b in pairs():
        whole = b.lo * 3 + 1
        cases = [(a, b, ends(a), ends(b)), (a, whole, ends(a), [whole]), (whole, a, [whole], ends(a))]
        for left, right, xs, ys in cases:
            if operation is operator.truediv and min(ys) <= 0 <= max(ys):
                with pytest.raises(Imprecise):
                    operation(left, right)
            else:
                result = operation(left, right)
                assert all(holds(result, operation(x, y)) for x, y in product(xs, ys)), (left, right)


def test_roots_powers_and_minima():
    for a, b in pairs():
        assert all(holds(a.minimum(b), min(x, y)) for x, y in product(ends(a), ends(b)))
        assert all(holds(a**3, x**3) for x in ends(a))
        if a.hi >= 0:
            low, high = ends(a.sqrt())
            assert low**2 <= max(ends(a)[0], 0) and high**2 >= ends(a)[1]


def test_root_of_a_number_just_off_a_square():
    for bits, number in product(range(2, 8), range(1, 128)):
        span = Span.of(number, bits)
        low, high = ends(span.sqrt())
        assert low**2 <= ends(span)[0] and high**2 >= ends(span)[1]


def test_a_ratio_is_rounded_outward():
    for numerator, denominator, bits in product(range(-30, 31), range(1, 20), (1, 3, 8)):
        assert holds(Span.ratio(numerator, denominator, bits), Fraction(numerator, denominator))


def test_good_bits_are_counted_from_the_end_nearer_to_zero():
    for a, _ in pairs():
        low, high = ends(a)
        assert a.has_bits(2) == (4 * (high - low) <= max(low, -high))


def test_views():
    for a, b in pairs():
        low, high = ends(a)
        assert ends(a.lower()) == (low, low) and ends(a.upper()) == (high, high)
        assert all(holds(a.from_zero(), x) for x in (low, high, 0))
        assert all(holds(a.either_sign(), x) for x in (low, high, -low, -high))
        assert holds(a.offsets(), 0) and holds(a.offsets(), high - low)
        assert max(-low, high) < Fraction(2) ** a.magnitude
        first, last = a.on_grid(b.exp)
        assert first * Fraction(2) ** b.exp <= low and high <= last * Fraction(2) ** b.exp
        if low <= 1 and high > 0:
            assert holds(a.within_unit(), max(low, 0)) and holds(a.within_unit(), min(high, 1))
            assert ends(a.within_unit())[1] <= 1


def test_only_disjoint_spans_or_equal_points_are_ordered():
    for a, b in [*pairs(), *((a, a) for a, _ in pairs(300)), *((a, a.upper()) for a, _ in pairs(300))]:
        for first, second in ((a, b), (b, a)):
            if (sign := separated(first, second)) is not None:
                assert {(x > y) - (x < y) for x, y in product(ends(first), ends(second))} == {sign}


def test_distant_exponents_are_not_expanded():
    total = Span.of(1, 10) + Span(1, 1, -(10**100), 10)
    assert ends(total) == (1, 1 + Fraction(1, 512))
