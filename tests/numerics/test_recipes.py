from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from exactbound import LimitExceeded, Undecided
from exactbound.numerics import logarithms
from exactbound.numerics.expressions import (
    Pi,
    add,
    both,
    divide,
    exp,
    log,
    multiply,
    negate,
    probability_product,
    smaller,
    sqrt,
    subtract,
)
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true
from exactbound.numerics.span import Span
from stress.oracles import ball
from tests.spans import answered, ends, holds

rationals = st.builds(rational, st.integers(-(10**9), 10**9), st.integers(1, 10**9), *[st.integers(-150, 150)] * 2)


@given(rationals, rationals, st.integers(2, 120))
def test_rationals_agree_with_fractions(a, b, bits):
    x, y = a.as_fraction(), b.as_fraction()
    assert (a * b).as_fraction() == x * y and a.plus(b).as_fraction() == x + y
    assert a == rational(x.numerator, x.denominator)
    assert compare(a, b) == (x > y) - (x < y)
    assert a.inside_unit == (0 < x < 1)
    value, rest = a.split(bits)
    assert holds(value, x) and holds(rest, 1 - x)


def test_a_rational_knows_its_side_of_one():
    for parts in product(range(1, 18), range(1, 18), range(-6, 7), range(-2, 3)):
        number = rational(*parts)
        assert (number.inside_unit, number.above_one) == (number.as_fraction() < 1, number.as_fraction() > 1)


def test_a_product_of_probabilities_folds_rationals_and_keeps_its_complement():
    assert probability_product() == ONE and probability_product(HALF, rational(1, 3), HALF) == rational(1, 12)
    almost_one = exp(rational(-1, 1, -20000))
    assert probability_product(almost_one) == almost_one and probability_product(almost_one, ZERO, HALF) == ZERO
    rest = narrow(probability_product(almost_one, ONE, almost_one, almost_one).complement(), 20)
    assert all(abs(end * 2**20000 - 3) < 1e-19 for end in ends(rest))


def random_probability(rng, depth):
    """A recipe strictly between 0 and 1, and its value."""
    if not depth:
        x = Fraction(rng.randint(1, 98), 99)
        return rational(x.numerator, x.denominator), ball(x)
    (a, x), (b, y) = (random_probability(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            (both(a, b), x * y),
            (a.complement(), 1 - x),
            (smaller(a, b), x.min(y)),
            (exp(negate(divide(a, b))), (-x / y).exp()),
            (exp(multiply(a, log(b))), y**x),
            (sqrt(a), x.sqrt()),
            (divide(add(a, b), Pi()), (x + y) / arb.pi()),
        ]
    )


def test_expressions_hold_their_values_at_a_few_bits(fine_arb):
    rng, judged = Random(0), 0
    for _ in range(1200):
        recipe, value = random_probability(rng, 3)
        if spans := answered(recipe.split, rng.randint(2, 12)):
            judged += 1
            assert holds(spans[0], value) and holds(spans[1], 1 - value), recipe
    assert judged > 1000


@pytest.mark.parametrize("digits", range(1, 40))
def test_a_result_is_narrow_even_where_its_terms_cancel(digits):
    for close in (Fraction(22, 7), Fraction(355, 113), Fraction(3), Fraction(103993, 33102)):
        low, high = ends(narrow(subtract(Pi(), rational(close.numerator, close.denominator)), digits))
        assert (high - low) * 10**digits <= min(abs(low), abs(high))


@pytest.mark.parametrize("spare_bits", range(-12, 4))
def test_the_loop_goes_on_until_the_width_is_as_promised(spare_bits):
    class Loose(Real):
        def enclose(self, bits):
            return Span(1 << bits + spare_bits, (1 << bits + spare_bits) + 1, -bits - spare_bits, 2 * bits)

    low, high = ends(narrow(Loose(), 30))
    assert (high - low) * 10**30 <= low


def test_numbers_next_to_one_are_ordered_by_their_complements():
    nearer, further = (exp(rational(-(10**tens))).complement() for tens in (9, 8))
    assert compare(nearer, further) == 1 and compare(further, nearer) == -1


def test_ties_are_settled_by_exact_arguments():
    two, three, six, tiny = rational(2), rational(3), rational(6), rational(1, 1, -(10**9))
    assert compare(add(log(two), log(three)), log(six)) == 0
    assert compare(multiply(two, log(rational(21))), add(log(rational(9)), log(rational(49)))) == 0
    assert compare(exp(multiply(three, log(HALF))), rational(1, 8)) == 0
    assert compare(add(log(six), tiny), add(log(two), log(three))) == 1
    assert compare(log(tiny.complement()), -tiny) == -1
    assert compare(tiny.complement(), ONE) == -1 and compare(tiny, ZERO) == 1


@pytest.mark.parametrize("numbers", [(2, 1), (5, 1), (3, 7), (9, 3), (21, 63)])
def test_unequal_logarithms_do_not_cancel(numbers):
    assert not logarithms.cancel([(ONE, rational(numbers[0])), (-ONE, rational(numbers[1]))])


def test_what_cannot_be_proved_raises():
    two = multiply(sqrt(rational(6)), sqrt(rational(2, 3)))
    with pytest.raises(Undecided):
        compare(two, rational(2))
    with pytest.raises(Undecided):
        narrow(subtract(two, rational(2)), 5)
    with pytest.raises(LimitExceeded):
        narrow(exp(rational(-(10**100))), 5)


@given(st.integers(0, 10**30), st.integers(-5, 10**31), st.integers(0, 10**30))
def test_the_search_ignores_a_bad_guess(answer, guess, high):
    assert first_true(lambda j: j >= answer, guess, 0, high) == min(answer, high)
