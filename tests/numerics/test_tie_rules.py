"""Each rule of docs/numerics.md, "Comparing", gives the right sign where it applies, and no wrong sign elsewhere.

A comparison reaches a rule only when spans fail, so the rules are called directly here, on numbers far apart too.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest

from exactbound import LimitExceeded, Undecided
from exactbound.numerics import expressions as ex
from exactbound.numerics import logarithms
from exactbound.numerics.domains import as_probability, is_inside_unit, is_positive, require_inside_unit, sign_of
from exactbound.numerics.precision import MIN_EXPONENT, compare, narrow, separated
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Complement, Infinite, Real
from exactbound.numerics.span import Imprecise, Span
from tests.spans import ends
from tests.ties import Hidden, Opaque, is_near, never_errs, r, refuses, settles, sign, value

PI, TINY = ex.Pi(), rational(1, 1, -(10**9))
TWO, THIRD = r(2), r("1/3")


@dataclass(frozen=True)
class Blurred(Real):
    """A number whose spans say nothing, so that only its form or its rule can answer."""

    rule: object = None
    known_sign: int | None = None
    inside_unit: bool = False

    def enclose(self, bits):
        raise Imprecise

    def settle(self, other):
        if self.rule is Undecided:
            raise Undecided
        return self.rule


@dataclass(frozen=True)
class Fixed(Real):
    span: Span
    inside_unit: bool = False

    def enclose(self, bits):
        return self.span


def test_no_rule_errs():
    small, root = ex.Exp(-ONE), ex.Sqrt(TWO)
    plain = [*map(r, ("-2", "-1/2", "0", "1/4", "1/3", "1/2", "1", "2")), PI, Opaque(r("2/7")), Opaque(-TWO)]
    sums = [ex.Sum((PI, ONE)), ex.Sum((PI, r(-4))), ex.Sum((root, PI)), ex.Multiple(-TWO, PI), Complement(PI)]
    logs = [*map(ex.Log, (TWO, HALF, ONE, PI, small, root, Opaque(THIRD))), ex.Multiple(-ONE, ex.Log(TWO))]
    products = [ex.Product(PI, ex.Log(HALF)), ex.Product(PI, Opaque(-TWO)), ex.Product(Opaque(-TWO), PI)]
    inverses = [*map(ex.Reciprocal, (TWO, -TWO, PI)), *map(ex.Sqrt, (r(4), r("1/4"), ZERO)), root]
    chances = [small, Complement(small), ex.Exp(ex.Log(THIRD)), ex.Both(small, HALF), ex.Smaller(THIRD, HALF)]
    never_errs([*plain, *sums, *logs, *products, *inverses, *chances, ex.Exponential(ONE), ex.Exponential(-TWO)])


def test_signs_that_follow_from_form():
    small, minus = ex.Exp(-ONE), ex.Log(HALF)
    positive = [PI, small, Complement(small), ex.Exponential(ONE), ex.Log(TWO), ex.Log(ex.Sqrt(TWO)), ex.Sqrt(PI)]
    positive += [ex.Sum((PI, ONE)), ex.Product(minus, minus), ex.Multiple(-ONE, minus)]
    negative = [minus, ex.Product(PI, minus), ex.Product(minus, PI), ex.Reciprocal(minus), ex.Sum((minus, -ONE))]
    assert {x.known_sign for x in positive} == {1} and {x.known_sign for x in negative} == {-1}

    class Large(Real):
        above_one = True

    assert Large().known_sign == 1


def test_like_terms_are_collected():
    settles(ex.Sum((PI, ONE)), PI, ex.Sum((ONE, PI)), ex.Sum((PI, TWO)), r(4), r(5), ex.Multiple(TWO, PI))
    settles(
        ex.Multiple(-TWO, PI), r(-6), r(-7), ex.Multiple(-TWO, PI), Complement(PI), Complement(ex.Multiple(TWO, PI))
    )
    settles(ex.Sum((ex.Log(TWO), ex.Log(r(3)), PI)), ex.Sum((ex.Log(r(6)), r(3))), ex.Sum((ex.Log(r(6)), PI)))
    assert ex.Sum((TINY, PI, ONE)).settle(ex.Sum((PI, ONE))) == 1
    # The constant is 2^−(10^9) − 1, which is too long to collect.
    assert ex.Sum((PI, -ONE)).settle(ex.Sum((PI, -TINY))) is None
    assert ex.Sum((PI, TINY)).settle(ex.Sum((PI, ONE))) is None


@pytest.mark.parametrize("side", [1, -1])
def test_a_long_weight_is_divided_out(side):
    weight, inner = rational(side * (3**3000 + 2), 3**3000), ex.Sum((PI, ONE))
    settles(ex.Multiple(weight, inner), r(4 * side), r(5 * side), ex.Multiple(weight, inner))
    settles(ex.Multiple(weight, PI), r(3 * side), r(4 * side))
    assert ex.Multiple(weight, inner).settle(ex.Sqrt(TWO)) is None


def test_logarithms():
    settles(ex.Log(PI), ex.Log(r(3)), ex.Log(r(4)), ex.Log(PI), ZERO)
    settles(ex.Log(THIRD), ZERO, r("-2/3"))
    settles(ex.Log(TWO), ONE)
    settles(ex.Multiple(-TWO, ex.Log(r(3))), ZERO, r(-4))
    assert ex.Log(ONE).settle(ZERO) == 0 and ex.Log(TWO).settle(HALF) is None
    # Refinement would never end at this tie, so the rule must not start it.
    assert ex.Log(ex.Exponential(TWO)).settle(TWO) is None


def test_logarithms_cancel_just_when_the_product_of_powers_is_one():
    numbers = [Fraction(text) for text in ("1", "2", "5", "3", "1/3", "9", "7/3", "21", "63", "3/49", "10/7")]
    for (x, y, z), (a, b) in product(product(numbers, numbers[3:7], numbers), ((1, 1), (2, -1))):
        terms = [(r(a), r(x)), (r(b), r(y)), (-ONE, r(z))]
        assert logarithms.cancel(terms) == (x**a * y**b == z), terms
    refuses(logarithms.cancel, [[(ONE, ZERO)]], [[(ONE, TWO), (ONE, -TWO)]])
    assert not logarithms.cancel([(rational(1, 1, -(10**12)), TWO)])


def test_reciprocals_roots_exponentials_and_minima():
    rationals = [r(text) for text in ("-1", "-1/2", "-1/3", "0", "1/4", "1/3", "1/2", "1", "2")]
    for x in (*map(ex.Reciprocal, (TWO, -TWO)), *map(ex.Sqrt, (r("1/4"), ZERO)), ex.Exp(ex.Log(THIRD))):
        settles(x, *rationals)
    settles(ex.Exp(-ONE), ex.Exp(-TWO), ex.Exp(-HALF), Complement(ex.Exp(-ONE)), Complement(PI))
    settles(Complement(ex.Exp(ex.Log(THIRD))), HALF, r("2/3"), ONE)
    settles(ex.Smaller(THIRD, HALF), *rationals)
    settles(ex.Smaller(HALF, THIRD), *rationals)
    assert ex.Smaller(THIRD, Blurred(inside_unit=True)).settle(HALF) == -1


def test_expanding_gives_exact_forms():
    two, third, root = Hidden(TWO), Hidden(THIRD), ex.Sqrt(r(3))
    assert ex.Sum((two, third)).expanded() == r("7/3") and ex.Multiple(TWO, third).expanded() == r("2/3")
    assert Complement(third).expanded() == r("2/3") and ex.Both(third, third).expanded() == r("1/9")
    assert ex.Product(root, root).expanded() == r(3) and ex.Reciprocal(ex.Product(root, root)).expanded() == THIRD
    assert ex.Product(ex.Multiple(TWO, PI), ex.Reciprocal(PI)).expanded() == TWO
    assert ex.Product(root, ex.Reciprocal(root)).expanded() == ONE
    assert ex.Product(ex.Product(PI, root), ex.Reciprocal(PI)).expanded() == root
    assert ex.Product(PI, root).expanded() == ex.Product(root, PI).expanded()
    factors = [PI, root, ex.Reciprocal(root), ex.Reciprocal(PI), ex.Multiple(TWO, PI), ex.Product(PI, root), THIRD]
    for a, b in product(factors, repeat=2):
        assert is_near(ex.Product(a, b).expanded(), value(a) * value(b))
        assert is_near(ex.Reciprocal(ex.Product(a, b)).expanded(), 1 / (value(a) * value(b)))


def test_arithmetic_keeps_the_value():
    numbers = [ZERO, ONE, -TWO, THIRD, PI, ex.Multiple(THIRD, PI), ex.Exp(-ONE), Opaque(HALF)]
    for a, b in product(numbers, repeat=2):
        x, y = value(a), value(b)
        assert is_near(ex.add(a, b), x + y) and is_near(ex.subtract(a, b), x - y)
        assert is_near(ex.multiply(a, b), x * y) and is_near(ex.both(a, b), x * y)
        assert not y or is_near(ex.divide(a, b), x / y)
        assert not (0 <= x <= 1 and 0 <= y <= 1) or is_near(ex.smaller(a, b), min(x, y))
    for a in numbers:
        assert is_near(ex.clipped(a), min(max(value(a), 0), 1)) and is_near(ex.exp(a), math.exp(value(a)))
    for text in ("0", "1", "2", "5", "3", "1/3", "9/49", "9/7", "7/9", "400", "1/100"):
        assert is_near(ex.sqrt(r(text)), math.sqrt(Fraction(text)))


def test_arithmetic_gives_equal_numbers_one_form():
    small, twice = ex.Exp(-ONE), ex.Multiple(TWO, PI)
    assert ex.total([]) == ex.subtract(PI, PI) == ex.multiply(PI, ZERO) == ex.log(ONE) == ZERO
    assert ex.add(PI, ZERO) == ex.multiply(ONE, PI) == ex.multiply(HALF, twice) == ex.divide(twice, TWO) == PI
    assert ex.divide(PI, PI) == ex.exp(ZERO) == ex.probability_product() == ONE
    assert ex.add(HALF, THIRD) == r("5/6") and ex.multiply(HALF, THIRD) == ex.both(HALF, THIRD) == r("1/6")
    assert ex.probability_product(HALF, THIRD) == r("1/6") and ex.sqrt(r("9/4900")) == r("3/70")
    assert ex.exp(ex.log(PI)) == ex.log(ex.exp(PI)) == PI and ex.exp(-ONE) == small
    assert ex.log(ex.both(small, small)) == -TWO and ex.both(ONE, small) == small and ex.sqrt(PI) == ex.Sqrt(PI)
    assert ex.smaller(small, small) == ex.smaller(ONE, small) == ex.smaller(small, ONE) == small
    assert ex.clipped(Opaque(ONE)) == ONE and ex.clipped(Opaque(ZERO)) == ZERO
    assert ex.exp(Blurred()) == ex.Exponential(Blurred()) and Complement(PI).complement() == PI


def test_infinities():
    assert ex.add(INFINITY, PI) == ex.log(INFINITY) == ex.exp(INFINITY) == MINUS_INFINITY.complement() == INFINITY
    assert ex.multiply(INFINITY, -TWO) == ex.multiply(MINUS_INFINITY, PI) == ex.log(ZERO) == MINUS_INFINITY
    assert ex.multiply(PI, MINUS_INFINITY) == MINUS_INFINITY and ex.exp(MINUS_INFINITY) == ZERO
    refuses(ex.subtract, (INFINITY, INFINITY))
    refuses(ex.multiply, (INFINITY, ZERO))
    refuses(Infinite, [0])


def test_no_recipe_is_built_outside_its_domain():
    for build in (Complement, ex.Log, ex.Reciprocal, ex.Sqrt, ex.Exponential, ex.Exp):
        refuses(build, [INFINITY], [MINUS_INFINITY])
    for build in (ex.Multiple, ex.Product, ex.Both, ex.Smaller):
        refuses(build, (HALF, INFINITY))
    refuses(ex.Sum, [()], [(ONE, INFINITY)])
    refuses(ex.Log, [ZERO], [-ONE])
    refuses(ex.Reciprocal, [ZERO])
    refuses(ex.Sqrt, [-ONE])
    refuses(ex.Exp, [ZERO], [ONE])


def test_domains_go_by_value():
    for x, hide in product((-ONE, ZERO, THIRD, ONE, TWO), (Opaque, lambda x: x)):
        assert (sign_of(hide(x)), is_positive(hide(x)), is_inside_unit(hide(x))) == (x.sign, x.sign > 0, x == THIRD)
        if x in (-ONE, TWO):
            refuses(as_probability, [hide(x)])
        else:
            assert as_probability(hide(x)) == (hide(x) if x == THIRD else x)
    assert not is_positive(INFINITY) and is_inside_unit(Blurred(inside_unit=True))
    refuses(require_inside_unit, (HALF, ONE))


def test_spans_decide_only_if_they_are_apart_or_one_point():
    spans = [Span(lo, hi, 0, 8) for lo in range(-1, 3) for hi in range(lo, 3)]
    for a, b in product(spans, repeat=2):
        signs = {sign(x - y) for x in (a.lo, a.hi) for y in (b.lo, b.hi)}
        assert separated(a, b) == (signs.pop() if len(signs) == 1 else None)


@pytest.mark.parametrize("likely_tie", [False, True])
def test_comparisons_by_form_and_by_rule(likely_tie):
    chance = Blurred(known_sign=1, inside_unit=True)
    greater_first = [(INFINITY, Blurred()), (Blurred(), MINUS_INFINITY), (INFINITY, MINUS_INFINITY), (HALF, THIRD)]
    greater_first += [(chance, ZERO), (ONE, chance), (ZERO, Blurred(known_sign=-1)), (PI, ONE), (Opaque(TWO), ZERO)]
    greater_first += [(Blurred(1), Blurred()), (Blurred(1), Blurred(Undecided)), (Blurred(), Blurred(-1))]
    greater_first += [(Complement(Blurred()), Complement(Blurred(1))), (ex.Exp(-ONE), THIRD), (HALF, ex.Exp(-ONE))]
    greater_first += [(Hidden(Blurred(1)), Blurred()), (Hidden(chance), ZERO), (Complement(Blurred(-1)), Blurred())]
    greater_first += [(Complement(ex.Exp(r(-(10**9)))), Complement(Opaque(ex.Exp(r(-(10**8))))))]
    greater_first += [(Opaque(ex.Exp(r(-(10**8)))), Opaque(ex.Exp(r(-(10**9)))))]
    greater_first += [(Complement(Hidden(ZERO)), Complement(Blurred(known_sign=1)))]
    for a, b in greater_first:
        assert (compare(a, b, likely_tie=likely_tie), compare(b, a, likely_tie=likely_tie)) == (1, -1), (a, b)
    assert compare(Blurred(), Blurred(), likely_tie=likely_tie) == compare(INFINITY, INFINITY) == 0
    for a, b in product((Blurred(), Blurred(Undecided)), (ZERO, ONE, PI)):
        for pair in (a, b), (b, a):
            with pytest.raises(Undecided):
                compare(*pair, likely_tie=likely_tie)


def test_a_rule_waits_for_two_spans_unless_a_tie_is_likely():
    class Logged(Opaque):
        def enclose(self, bits):
            work.append("span")
            return super().enclose(bits)

        def settle(self, other):
            work.append("rule")
            return 0

    for likely_tie, expected in (False, ["span", "span", "rule"]), (True, ["rule"]):
        work = []
        assert compare(Logged(THIRD), THIRD, likely_tie=likely_tie) == 0 and work == expected


def test_a_span_is_narrow_by_its_end_nearer_to_zero():
    for side in (1, -1):
        assert narrow(Fixed(span := Span(100, 110, 0, 20) * side), 1) is span
        with pytest.raises(Undecided):
            narrow(Fixed(Span(99, 109, 0, 20) * side), 1)
    assert narrow(Blurred(0), 5).is_zero and narrow(Fixed(Span(0, 0, 2 * MIN_EXPONENT, 8)), 5).is_zero
    with pytest.raises(LimitExceeded):
        narrow(Fixed(Span(1, 1, MIN_EXPONENT - 1, 8)), 5)


def test_only_a_probability_is_cut_at_one():
    span = Span(1023, 1025, -10, 20)
    assert ends(narrow(Fixed(span, inside_unit=True), 2)) == (Fraction(1023, 1024), 1)
    assert narrow(Fixed(span), 2) is span
    assert ends(Complement(Fixed(Span(-1, 1, -10, 20), inside_unit=True)).enclose(20)) == (Fraction(1023, 1024), 1)


def test_each_recipe_has_its_value():
    small, fifth = ex.Exp(-ONE), Opaque(r("1/5"))
    for recipe, number in [
        (ex.Sum((PI, ONE, THIRD)), math.pi + 4 / 3),
        (ex.Product(PI, PI), math.pi**2),
        (ex.Both(small, fifth), math.exp(-1) / 5),
        (ex.Smaller(small, fifth), 1 / 5),
        (ex.Smaller(fifth, small), 1 / 5),
        (ex.Log(PI), math.log(math.pi)),
        (small, math.exp(-1)),
    ]:
        assert is_near(recipe, number) and is_near(Complement(recipe), 1 - number), recipe
