"""The short kernels take their whole domains, refuse the rest, and give spans as narrow as they aim for."""

from fractions import Fraction
from math import comb

import pytest
from gmpy2 import mpq

from exactbound.distributions.binomial import xi
from exactbound.distributions.binomial.kernels import density_series as series_module
from exactbound.distributions.binomial.kernels import fraction, xi_series
from exactbound.distributions.binomial.kernels.density_series import density_series
from exactbound.distributions.binomial.kernels.terms_and_tails import tails, term
from exactbound.distributions.binomial.xi import Xi
from exactbound.numerics.rational import rational
from exactbound.numerics.span import Span
from stress import oracles
from tests.spans import around, ends, holds
from tests.ties import refuses

QUARTER = Span(1, 1, -2, 40)


@pytest.mark.parametrize("p", [Fraction(1, 3), Fraction(1, 10**30), 1 - Fraction(1, 10**30)])
def test_both_tails_keep_their_bits(p):
    spans = around(p, 80), around(1 - p, 80)
    for k in range(6):
        below, (lower, upper) = oracles.exact_tail(k, 6, p), tails(k, 6, *spans, 60)
        assert holds(lower, below) and holds(upper, 1 - below) and lower.has_bits(55) and upper.has_bits(55)
        assert holds(found := term(k, 6, *spans), comb(6, k) * p**k * (1 - p) ** (6 - k)) and found.has_bits(60)


def test_the_domain_of_a_tail():
    refuses(tails, (-1, 3, QUARTER, 1 - QUARTER, 9), (3, 3, QUARTER, 1 - QUARTER, 9))
    refuses(tails, (0, 3, Span.of(0, 9), Span.of(1, 9), 9), (0, 0, QUARTER, 1 - QUARTER, 9))
    refuses(term, (1, 3, QUARTER, QUARTER))


def test_the_whole_fraction_keeps_its_bits():
    for k, m, hit, miss in (0, 3, 1, 1), (3, 20, 1, 2), (5, 9, 10**20, 3 * 10**19):
        p, found = Fraction(hit, hit + miss), fraction.inverse_hazard(k, m, hit, miss, k, 40)
        true = oracles.exact_tail(k, m, p) / ((m - k) * comb(m, k) * p ** (k + 1) * (1 - p) ** (m - k))
        assert holds(found, true) and found.has_bits(36)


def test_the_domain_of_the_fraction(monkeypatch):
    refuses(fraction.inverse_hazard, (2, 4, 1, 1, 2, 9), (1, 4, 1, 0, 1, 9), (1, 4, 1, 1, 2, 9), (1, 4, 1, 1, -1, 9))
    refuses(fraction.inverse_hazard, (4, 4, 1, 1, 4, 9), (5, 4, -9, 1, 4, 9))
    monkeypatch.setattr(fraction, "full_span", lambda *_: None)
    assert fraction.inverse_hazard(1, 4, 1, 1, 0, 9) is None and fraction.inverse_hazard(1, 4, 1, 1, 1, 9)


def test_the_domain_of_the_density():
    zero, half = (0, 1), (1, 2)
    for alpha, beta in (zero, half), (half, zero):
        assert density_series(-1, -1, alpha, beta, 9)[0][0] == 2**9
    refuses(density_series, (-2, 1, half, half, 9), (1, -2, half, half, 9))
    for bad in (-1, 4), (2, 3), (3, 5), (0, 0):
        refuses(density_series, (1, 1, bad, half, 9), (1, 1, half, bad, 9))


@pytest.mark.parametrize("negligible_bits", [2, 10])
def test_the_error_of_the_density_is_that_of_the_lemma(monkeypatch, negligible_bits):
    # A series that stops early leaves large terms over.
    monkeypatch.setattr(series_module, "_NEGLIGIBLE_BITS", negligible_bits)
    alpha, beta = Fraction(1, 3), Fraction(2, 5)
    for k, n in (3, 4), (20, 1), (1, 20), (25, 30):
        found, error = density_series(k, n, alpha.as_integer_ratio(), beta.as_integer_ratio(), 12)
        c, d = [*map(int, found)], len(found) - 1
        near, far = k * alpha - n * beta - (alpha - beta) * d, alpha * beta * (d - 1 - k - n)
        lemma = 2 * (d + (abs(near * c[d] + far * c[d - 1]) + abs((far + alpha * beta) * c[d])) / (d + 1))
        assert lemma <= error <= lemma + 2


def test_xi_is_narrow_and_exact_for_a_small_m(fine_arb):
    for m in (1, 3, 200, 10**30):
        for found in Xi(m).enclose(40), Xi(m)._by_tail_ratio(40):
            assert holds(found, oracles.xi(m)) and found.has_bits(34) and Xi(m).above_one
    assert [Xi(m).expanded() for m in (1, 2, 3, 10**9)] == [rational(2), rational(5, 2), rational(26, 9), Xi(10**9)]
    refuses(Xi, [0])


def test_the_series_for_xi_declines_what_it_cannot_give():
    assert xi_series.xi_by_series(10**30, 248) and xi_series.xi_by_series(10**30, 249) is None
    assert xi_series.xi_by_series(3, 0) is None and xi_series.xi_by_series(200, 200) is None


def test_a_sum_in_the_series_for_xi_allows_for_two_roundings_a_step():
    low, high = ends(xi_series._horner(1000, 4, 30))
    assert high - low == Fraction(5, 2**30)


@pytest.mark.parametrize(("k", "n"), [(mpq(1, 7), 2), (mpq(1, 7), mpq(6, 7)), (mpq(1, 7), mpq(1, 7))])
def test_the_density_with_rational_exponents(k, n):
    for beta in (1, 2), (1, 3):
        found, _ = density_series(k, n, (1, 2), beta, 40)
        true = 1.25 ** float(k) * (1 - 0.5 / beta[1]) ** float(n)
        assert sum(int(c) / 2 ** (40 + j) for j, c in enumerate(found)) == pytest.approx(true, abs=1e-10)


def test_the_fraction_starts_above_zero_however_wide_the_far_span(monkeypatch):
    true = fraction.inverse_hazard(3, 20, 1, 2, 3, 60)
    monkeypatch.setattr(fraction, "full_span", lambda *_: Span(-1, 100, 0, 20))
    assert all(holds(fraction.inverse_hazard(3, 20, 1, 2, steps, 20), ends(true)[0]) for steps in (0, 1))


def test_the_series_for_xi_has_the_terms_of_one_polynomial_each_rounded_down(monkeypatch):
    assert xi_series._scaled_coefficient(2) == 2**256 // 3
    degrees = []
    monkeypatch.setattr(xi_series, "_horner", lambda _, degree, places: degrees.append(degree) or Span.of(0, places))
    xi_series.xi_by_series(10**6, 40)
    assert degrees[0] % 2 == 1 and degrees[1] == degrees[0] - 1


def test_the_odds_for_xi_are_as_large_as_its_proof_needs(monkeypatch):
    odds = []
    monkeypatch.setattr(xi, "tail_ratio", lambda k, n, ratio, bits: odds.append(n // k) or ratio)
    Xi(7)._by_tail_ratio(20)
    assert odds[0] >= (7 + 1) * 2**21 and Xi(1000).expanded() != Xi(1000)
