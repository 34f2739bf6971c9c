"""Binomial terms and tails as exact rationals, against sums of `Fraction`."""

from fractions import Fraction
from math import comb

import pytest

from exactbound.distributions.binomial.exact import exact_cdf, exact_monomial
from exactbound.numerics.expressions import exp
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.span import OutsideDomain


@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(3, 10), Fraction(5, 7)])
def test_terms_and_tails(p):
    given = rational(p.numerator, p.denominator)
    for m in range(9):
        terms = [comb(m, k) * p**k * (1 - p) ** (m - k) for k in range(m + 1)]
        for k in range(m + 1):
            assert exact_monomial(k, m, given, given.complement()).as_fraction() == terms[k]
            assert exact_cdf(k, m, given).as_fraction() == sum(terms[: k + 1])


def test_what_is_irrational_or_too_long_has_no_exact_form():
    irrational, tiny, third = exp(-ONE), rational(1, 1, -(10**9)), rational(1, 3)
    assert exact_monomial(1, 3, irrational, HALF) is None and exact_monomial(1, 3, HALF, irrational) is None
    assert exact_cdf(1, 3, irrational) is None and exact_cdf(1, 3, tiny) is None
    assert exact_cdf(1, 3, tiny.complement()) is None
    assert exact_monomial(1, 10**12, third, third) is None and exact_cdf(1, 10**12, third) is None


def test_a_power_of_a_minute_complement_is_short():
    assert exact_cdf(0, 3, rational(1, 1, -(10**9)).complement()) == rational(1, 1, -3 * 10**9)
    assert exact_monomial(10**12 - 1, 10**12, HALF, HALF) == rational(10**12, 1, -(10**12))


@pytest.mark.parametrize(("k", "p"), [(-1, HALF), (4, HALF), (1, ZERO), (1, ONE), (1, rational(2))])
def test_arguments_outside_the_domain_are_refused(k, p):
    with pytest.raises(OutsideDomain):
        exact_cdf(k, 3, p)
    if p == HALF:
        with pytest.raises(OutsideDomain):
            exact_monomial(k, 3, p, p)
