"""Claims that are false, or have no meaning, only because a side condition fails; and their sound neighbours."""

import pytest
from flint import arb

from proofs.checker import verdicts
from proofs.checker.calculus import arbitrary, at, d, integral, limit_at_infinity, product, total
from proofs.checker.domains import Range, above, at_least, between, each, real, whole
from proofs.checker.functions import (
    choose,
    computed,
    define,
    erfc,
    exp,
    greatest,
    indexed,
    infinity,
    least,
    let,
    ln,
    pi,
    sqrt,
    times_ln,
)
from proofs.checker.rules import convexity, slope
from proofs.checker.terms import number, term, variables
from proofs.checker.verdicts import decide

a, j, k, m, t, x, y = variables("a j k m t x y")
half, one = number("0.5"), term(1)
hidden_zero = ln(6) - ln(2) - ln(3)
zero_for_any_y = (y + 1) ** 2 - y**2 - 2 * y - 1
thousandth = number("0.001")


def cases(*rows):
    return [pytest.param(claim, given, by, id=claim.text) for claim, given, *by in rows]


@pytest.mark.parametrize(
    ("claim", "given", "by"),
    cases(
        # Kinks.
        (100 * x**2 >= sqrt(x**2), [above(x, 0)], convexity(x, 0)),
        (100 * x**2 >= greatest(x, -x), [above(x, 0)], convexity(x, 0)),
        (at(d(sqrt(x**2), x), x, 0) == 0, []),
        (d(sqrt(x**2), x) ** 2 >= 0, [real(x)]),
        (at(d(least(x, 0), x), x, 0) == half, []),
        (0 * d(sqrt(x), x) == 0, [at_least(x, 0)]),
        # A jump at an end that is left out.
        (times_ln(x, exp(-1 / x)) >= 0, [above(x, 0)], slope(x, 0)),
        # Ends and arguments that are not whole.
        ((k - 1) ** 2 > 0, [whole(k, half)]),
        ((2 * k - m - 1) ** 2 > 0, [whole(m, 1), whole(k, m / 2)]),
        (k > x, [above(x, 0), whole(k, x + 1), whole(j, sqrt(2))]),
        (total(one, j, 0, m / 2) == m / 2 + 1, [whole(m, 0)]),
        (total(one, j, 0, x) == x + 1, [above(x, 0)]),
        (total(one, j, half, m) == m + half, [whole(m, 1)]),
        (d(total(one, j, 0, m), m) == 1, [whole(m, 1)]),
        (choose(x, x) == 1, [above(x, 0)]),
        # Different functions.
        (arbitrary("f", x) == arbitrary("g", x), [real(x)]),
        (d(arbitrary("f", x), x) == d(arbitrary("g", x), x), [real(x)]),
        (arbitrary("exp", one) > 0, []),
        # Closed forms that fail at one value of a parameter, or do not exist.
        (limit_at_infinity((a * x + 1) / (a * x + 2), x) == 1, [whole(a, 0)]),
        (limit_at_infinity(a**2 * x / (a**2 * x + 1), x) == 1, [real(a)]),
        (limit_at_infinity(arbitrary("f", x) / x, x) == 0, []),
        (exp(-limit_at_infinity(x, x)) == 0, []),
        (exp(-integral(one, t, 0, infinity)) == 0, []),
        (integral(t / (1 + t**2), t, -infinity, infinity) == 0, []),
        (integral(exp(-(a**2) * t**2), t, 0, infinity) >= 0, [real(a)]),
        (integral(1 / t**2, t, -1, 1) == -2, []),
        (limit_at_infinity(erfc(hidden_zero * x), x) == 0, []),
        (limit_at_infinity(erfc(x * ln(6) - x * ln(2) - x * ln(3)), x) == 0, []),
        (at(d(limit_at_infinity(0 * sqrt(1 - x * t), t), x), x, 0) == 0, []),
        # The slope of a power at a 0 that is not evident.
        (at(d(x**k, x), x, zero_for_any_y) == 0, [whole(k, 1), real(y)]),
        (at(d(x**k, x), x, zero_for_any_y) == 0, [whole(k, 0), real(y)]),
        # A reciprocal is not least where its variables are.
        (1 / (k * m) > thousandth, [whole(k, 1), whole(m, 1)]),
        (1 / (k + m) >= thousandth, [whole(k, 1), whole(m, 1)]),
        (0 * sqrt(1 / (k * m) - thousandth) == 0, [whole(k, 1), whole(m, 1)]),
        (sqrt((1 / (k * m) - thousandth) ** 2) == 1 / (k * m) - thousandth, [whole(k, 1), whole(m, 1)]),
        # Infinity is no number.
        (exp(x) == 0, [above(x, -infinity)]),
        (exp(-infinity) == 0, []),
        # Floating point takes this small number for 0.
        (x * ln(erfc(term(-30)) / 2) >= 0, [above(x, 0)]),
        (exp(ln(erfc(term(-30)) / 2) + ln(erfc(term(-31)) / 2)) == 1, []),
        # Floating point takes this 0 for a small number.
        (x * (1 - erfc(hidden_zero)) ** 2 > 0, [above(x, 0)]),
        (x * (1 - erfc(hidden_zero)) > 0, [above(x, 0)]),
        (x * (1 - erfc(hidden_zero)) < 0, [above(x, 0)]),
    ),
)
def test_a_claim_is_not_proved_without_its_side_condition(claim, given, by, monkeypatch):
    monkeypatch.setattr(verdicts, "_counterexample", lambda *_: None)
    assert decide(claim, given, by).answer == "undecided"


@pytest.mark.parametrize(
    ("claim", "given", "by"),
    cases(
        (d(sqrt(x**2), x) == 1, [above(x, 0)]),
        (d(sqrt(y) * x, x) == sqrt(y), [at_least(y, 0), real(x)]),
        (sqrt(x) >= 0, [above(x, 0)], slope(x, 0)),
        (least(x, 1) > 0, [above(x, 0)]),
        (greatest(x, 1) > 0, [real(x)]),
        (k >= 1, [whole(k, half)]),
        ((k - 1) * (k - 2) == 0, [each(k, half, 5 * half)]),
        (k >= m, [whole(m, 0), whole(k, 2 * m)]),
        (total(2 * j, j, m, 2 * m) == 3 * m * (m + 1), [whole(m, 0)]),
        (total(term(2) ** j, j, 0, m) == term(2) ** (m + 1) - 1, [whole(m, 0)]),
        (total(j, j, 1, 0) == 0, []),
        (limit_at_infinity(a + 1 / x, x) == a, [real(a)]),
        (limit_at_infinity((3 * x + a) / (2 * x + 1), x) == 3 * half, [real(a)]),
        (limit_at_infinity(erfc(-x) + exp(-x) / (x + 1), x) == 2, []),
        (limit_at_infinity(x * erfc(-x) / (2 * x + 1), x) == 1, []),
        (at(d(x**k, x), x, 0) == 0, [whole(k, 2)]),
        (1 / (k * m) <= 1, [whole(k, 1), whole(m, 1)]),
        (integral(exp(-a * t), t, 0, infinity) == 1 / a, [above(a, 0)]),
        (integral(1 / (1 + t**2), t, -infinity, infinity) == pi, []),
    ),
)
def test_a_claim_is_proved_with_its_side_condition(claim, given, by):
    assert decide(claim, given, by).answer == "true"


def test_the_counterexample_respects_fractional_ends_and_tells_functions_apart():
    assert decide((k - 1) ** 2 > 0, [whole(k, half)]).detail == "false at k = 1"
    assert decide(arbitrary("f", x) == arbitrary("g", x), [real(x)]).answer == "false"


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: decide(y > x, [real(x), above(y, x), real(x)]), "given twice"),
        (lambda: d(x**2, 2 * x), "not a variable"),
        (lambda: d(x, let("y", x)), "not a variable"),
        (lambda: at(x, x + 1, 0), "not a variable"),
        (lambda: total(j, -j, 0, 1), "not a variable"),
        (lambda: above(let("x", one), 2), "not a variable"),
        (lambda: between(x, 0, 1, "]["), "must be one of"),
        (lambda: Range(x, None, one), "lower end"),
        (lambda: Range(k, one, None, "()", is_whole=True), "must be included"),
        (lambda: decide(k >= 0, [whole(m, 0), each(k, 0, m)]), "definite"),
        (lambda: decide(product(j, j, half, 2) > 0), "definite"),
        (lambda: decide(indexed("α")(half) == indexed("α")(term(0))), "whole number"),
        (lambda: decide(let("c", one) > let("c", half)), "two meanings"),
        (lambda: decide(define("f", (x,), x)(1) < define("f", (y,), 2 * y)(1)), "two meanings"),
        (lambda: decide(total(one, j, 0, let("c", one)) > total(one, j, 0, let("c", term(0)))), "two meanings"),
        (lambda: decide(x > let("c", half), [above(x, let("c", one))]), "two meanings"),
        (lambda: decide(let("x", one) > x, [between(x, 0, 1)]), "two meanings"),
        (lambda: decide(define("f", (x,), arbitrary("f", x) + 1)(x) > arbitrary("f", x), [real(x)]), "two meanings"),
        (lambda: decide(arbitrary("f", one) > computed("f", (x,), "", lambda x: x)(1)), "two meanings"),
        (lambda: decide(x > define("f", (y,), y)(1), [above(x, arbitrary("f", one))]), "two meanings"),
        (lambda: decide(define("ln", (x,), ln(x) + 1)(x) > ln(x), [above(x, 0)]), "two meanings"),
        (lambda: decide(let("π", term(4)) > pi), "two meanings"),
        (lambda: decide(k >= 1, [each(m, 0, 1), each(k, 1 + 0 * sqrt(m - 1), m)]), "may be undefined"),
        (lambda: define("f", (x, x), x), "two parameters"),
        (lambda: decide(computed("f", (x,), "", lambda _: 0.1)(0) > 0), "neither exact"),
        (lambda: decide(0 * computed("f", (x,), "", lambda _: arb.nan())(0) == 0), "neither exact"),
        (lambda: decide(computed("f", (x,), "", lambda x: x)(pi) > 0), "not an exact number"),
        (lambda: decide(one >= 0, [], [slope(x, 0)]), "this rule"),
    ],
)
def test_what_has_no_clear_meaning_is_refused(attempt, reason):
    with pytest.raises(ValueError, match=reason):
        attempt()


def test_an_arbitrary_function_has_one_meaning_at_all_its_arguments():
    claim = at(arbitrary("f", x), x, y) == arbitrary("f", y)
    assert decide(claim, [real(y)]).answer == "true"


def test_a_signed_number_or_a_ratio_prints_as_it_is_meant():
    assert ((number("-1") ** 2).text, (x / number("1/2")).text) == ("(−1)^2", "x/(1/2)")


def test_a_factor_after_a_negated_sum_or_derivative_prints_outside_it():
    assert (-d(x, x) * x).text == "(−∂/∂x x)·x"
    assert (-a * total(j, j, 1, 2) * j).text == "(−a·Σ[j = 1..2] j)·j"
