"""Spans of every sign and a few exponents, one by one: each result holds the exact range, and little more."""

import operator
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from exactbound.numerics.span import Imprecise, OutsideDomain, Span, require_complements, require_probability
from tests.spans import ends

ENDS = list(combinations_with_replacement((-7, -1, 0, 1, 5), 2))
SPANS = [Span(lo, hi, exp, 3) for lo, hi in ENDS for exp in (-9, -3, -2, -1, 0, 1, 4)]
OTHERS = [Span(lo, hi, 0, 6) for lo, hi in ((-61, -3), (-3, 2), (0, 0), (0, 3), (3, 3), (3, 61), (59, 61))]


def fits(span, values, size=None):
    """Whether the span holds the values, and reaches at most two units of its precision beyond them."""
    (low, high), least, most = ends(span), min(values), max(values)
    spare = 4 * Fraction(max(-least, most) if size is None else size) / 2**span.bits
    return least - spare <= low <= least and most <= high <= most + spare


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv, Span.minimum])
@pytest.mark.parametrize("others", [OTHERS, [-3, 0, 1, 5]], ids=["spans", "ints"])
def test_arithmetic(operation, others):
    exact = min if operation is Span.minimum else operation
    for pair in product(SPANS, others if exact is operation or others is OTHERS else []):
        for a, b in (pair, pair[::-1]):
            xs, ys = (ends(each) if isinstance(each, Span) else [each] for each in (a, b))
            if operation is operator.truediv and min(ys) <= 0 <= max(ys):
                with pytest.raises(Imprecise):
                    a / b
                continue
            result = operation(a, b)
            assert fits(result, [exact(x, y) for x in xs for y in ys]), (a, b)
            assert result.bits == (6 if others is OTHERS else 3) or result in (a, b)


def test_construction_keeps_the_nearest_ends():
    for lo, hi in combinations_with_replacement(range(-18, 19), 2):
        unit = 2 ** max(max(-lo, hi).bit_length() - 3, 0)
        assert ends(Span(lo, hi, 0, 3)) == (lo // unit * unit, -(-hi // unit) * unit)
    for numerator, denominator in product((-1000, -5, 0, 1, 6, 1000), (1, 3, 4, 1000)):
        assert fits(Span.ratio(numerator, denominator, 8), [Fraction(numerator, denominator)])
    assert ends(Span.ratio(6, 4, 8)) == ends(Span.of_float(1.5, 8)) == (1.5, 1.5)


def test_views():
    for a in SPANS:
        low, high = ends(a)
        size, unit = max(-low, high), Fraction(2) ** a.exp
        assert a.is_zero == (not size) and (a.is_zero or size < Fraction(2) ** a.magnitude <= 2 * size)
        assert ends(a.lower()) == (low, low) and ends(a.upper()) == (high, high) and ends(a.at(9)) == (low, high)
        assert ends(a.from_zero()) == (min(low, 0), max(high, 0)) and ends(a.either_sign()) == (-size, size)
        assert fits(a.offsets(), [0, high - low]) and ends(a.scaled(2)) == (4 * low, 4 * high)
        assert [a.has_bits(n) for n in (0, 2)] == [(high - low) * 2**n <= max(low, -high) for n in (0, 2)]
        for shift in (-2, 0, 2):
            grid = unit * Fraction(2) ** shift
            assert a.on_grid(a.exp + shift) == (low // grid, -(-high // grid))
    assert Span(4, 5, 0, 3).has_bits(2) and Span(-5, -4, 0, 3).has_bits(2)


def test_a_span_is_cut_to_the_unit_interval():
    for a in (*SPANS, Span(3, 5, -2, 3), Span(4, 5, -2, 3)):
        low, high = ends(a)
        if high < 0 or low > 1:
            with pytest.raises(OutsideDomain):
                a.within_unit()
        else:
            assert ends(a.within_unit()) == (max(low, 0), min(high, 1)) or (high == 0 and a.exp >= 0), a


def test_roots_and_powers():
    for a in SPANS:
        low, high = ends(a)
        if high >= 0:
            root = a.at(13).sqrt()
            assert ends(root)[0] >= 0 and ends(root)[0] ** 2 <= max(low, 0) and ends(root)[1] ** 2 >= high
            assert fits((root * root).at(8), [max(low, 0), high])
        for count in (-2, 0, 1, 2, 5) if low > 0 else ():
            assert fits((a.at(30) ** count).at(8), [low**count, high**count])
    assert ends(Span.of(9, 8).sqrt()) == (3, 3)


def test_distant_exponents_cost_nothing():
    far = 10**30
    for a, b in product((Span(1, 1, far, 8), Span(1, 1, -far, 8)), (Span(3, 3, 0, 8), Span(0, 0, 2 * far, 8))):
        for result in (a + b, b + a, a - b, b - a):
            assert result.has_bits(6)
        assert (1 - a).has_bits(6)
    assert Span(0, 0, far, 8).on_grid(0) == (0, 0)


def raises(check, *spans):
    try:
        check(*spans)
    except OutsideDomain:
        return True
    return False


def test_complements_are_refused_just_when_their_sum_misses_one():
    for a in SPANS:
        for b in (Span(0, 0, 0, 20), Span(1, 1, -1, 20), Span(1, 1, 0, 20), Span(-1, 1, 1, 20)):
            (low, high), (least, most) = ends(a), ends(b)
            misses = not low + least <= 1 <= high + most
            assert raises(require_complements, a, b) == misses, (a, b)
            assert raises(require_probability, a, b) == (misses or high <= 0 or most <= 0), (a, b)
