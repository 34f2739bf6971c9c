"""Steps stand for the same numbers as the recipes that they wrap."""

import pickle

import exactbound as eb
from exactbound.numerics import expressions as ex
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import INFINITY, Complement
from exactbound.numerics.span import Span
from exactbound.numerics.steps import Step, first_step, step
from tests.spans import ends, holds
from tests.ties import Hidden, is_near, never_errs, r, value


def formulas():
    """Steps, each with its exact value."""
    x, y = first_step(Hidden(r("1/3"))), first_step(Hidden(r(5)))
    total = step(ex.add, x, step(ex.multiply, r(-2), y))
    square = step(ex.multiply, total, total)
    return [
        (x, r("1/3")),
        (total, r("-29/3")),
        (square, r("841/9")),
        (step(ex.subtract, square, total), r("928/9")),
        (total.complement(), r("32/3")),
        (step(ex.subtract, step(ex.add, total, x), total), r("1/3")),
    ]


def test_steps_keep_their_values_and_expand_to_them():
    for formula, exact in formulas():
        for each in formula, pickle.loads(pickle.dumps(formula)):
            assert is_near(each, value(exact)) and each.expanded() == exact
            assert holds(each.split(20)[1], 1 - exact.as_fraction())
    never_errs([formula for formula, _ in formulas()])


def test_a_step_keeps_its_form():
    chance, large = first_step(ex.Exp(-ONE)), first_step(ex.Sqrt(r(2)))
    assert [(x.inside_unit, x.above_one, x.known_sign) for x in (chance, large)] == [(True, False, 1), (False, True, 1)]
    assert chance.complement().complement() is chance and chance.complement().inner == Complement(chance)
    assert [first_step(x) for x in (chance, HALF, INFINITY)] == [chance, HALF, INFINITY]
    assert (step(ex.add, HALF, HALF), step(ex.add, chance, ZERO), step(ex.add, chance, INFINITY)) == (
        ONE,
        chance,
        INFINITY,
    )
    assert isinstance(step(ex.multiply, rational(3**3000), HALF), Step)


def test_a_known_span_is_used_until_more_bits_are_asked_for():
    known = first_step(Hidden(r("1/3")), Span(21, 22, -6, 5), 5)
    assert [ends(span.scaled(6)) for span in known.split(5)] == [(21, 22), (42, 43)]
    assert step(ex.add, known, ONE).enclose(200).has_bits(190)
    assert known.enclose(400).has_bits(390)


def test_deep_formulas_need_no_recursion():
    x = total = power = first_step(Hidden(ONE))
    for _ in range(400):
        total, power = step(ex.add, total, x), step(ex.multiply, power, power)
    assert is_near(total, 401) and total.expanded() == r(401)
    assert power.expanded() is power and power.size <= 50


def test_a_rational_over_a_result_is_put_in_exact_terms():
    tail = eb.binomial_cdf(4, 10, "1/2")
    total = "193/512" / tail + tail
    assert (total * total).to_float("up") == (705 / 512) ** 2


def test_a_long_continued_fraction_is_compared_without_recursion():
    x = eb.gaussian_tail(1)
    for _ in range(3000):
        x = 1 + 2 / x
    assert x - x == 0 and x + 1 > x


def test_multiples_are_collected_at_any_depth():
    x = tail = eb.gaussian_tail(1)
    for _ in range(100):
        x = 3 * x + tail
    assert x == tail * ((3**101 - 1) // 2)
