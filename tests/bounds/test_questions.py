"""Differences, p-values, losses, the anytime interval and the Gaussian inverse, against their definitions."""

from fractions import Fraction
from math import comb

import mpmath
import pytest

import exactbound as eb
from exactbound import InvalidInput, arrays

mp = mpmath.mp.clone()
mp.dps = 80


def term(k, m, p):
    return comb(m, k) * p**k * (1 - p) ** (m - k)


@pytest.mark.parametrize("p", ["0", "1/2", "0.3", "1/3", "0.25", "0.9", "1/7", "1"])
def test_the_two_sided_p_value_sums_the_terms_that_are_no_larger(p):
    for m in (*range(12), 29, 60):
        terms = [term(j, m, Fraction(p)) for j in range(m + 1)]
        for k in range(m + 1):
            assert eb.binomial_pvalue(k, m, p) == sum(t for t in terms if t <= terms[k])
            assert eb.binomial_pvalue(k, m, p, alternative="less") == sum(terms[: k + 1])
            assert eb.binomial_pvalue(k, m, p, alternative="greater") == sum(terms[k:])


def test_equal_terms_are_found_in_a_vast_sample():
    m, k = 10**40, 10**39
    assert eb.binomial_pvalue(k, m, Fraction(k + 1, m + 1)) == 1
    beside = Fraction(k + 1, m + 1) + Fraction(1, 10**3000)
    assert f"{eb.binomial_pvalue(k, m, beside).complement():.20e}" == f"{eb.binomial_pmf(k + 1, m, beside):.20e}"
    # The mirror image of k is the likelier by a hair, so it is left out.
    hair = Fraction(1, 2) + Fraction(1, 10**5000)
    assert f"{eb.binomial_pvalue(3, 10, hair):.10f}" == f"{(176 + 56) / 1024:.10f}"


def test_mcnemar():
    assert [eb.mcnemar_pvalue(*pair) == 1 for pair in [(0, 0), (0, 1), (7, 7), (10**50, 10**50 + 1)]] == [True] * 4
    assert eb.mcnemar_pvalue(1, 9) == eb.mcnemar_pvalue(9, 1) == Fraction(22, 1024)


@pytest.mark.parametrize(
    ("counts", "ratio"),
    [((18, 33, 500), 1.47), ((200, 300, 10**4), 1.31), ((2000, 2300, 50_000), 1.12), ((100, 600, 10**4), 1.76)],
)
def test_the_difference_is_as_wide_as_documented(counts, ratio):
    a, b, m = counts
    lower, upper = eb.difference_interval(a, b, m, "0.05")
    wald = 2 * 1.959964 * (a + b - (a - b) ** 2 / m) ** 0.5 / m
    assert round(float(upper - lower) / wald, 2) == ratio
    assert eb.difference_upper(b, a, m, "0.025") == -lower and upper.failure_probability == "0.025"


def test_the_edges_of_a_difference():
    assert eb.difference_upper(5, 0, 5, "0.05") == 1 and eb.difference_lower(0, 5, 5, "0.05") == -1
    assert eb.difference_upper(0, 0, 100, "0.05") == eb.binomial_upper(0, 100, "0.005")
    # Here 0.9·delta is the tail at 1/2.
    assert eb.difference_upper(1, 9, 100, Fraction(110, 9 * 1024)) == 0
    assert eb.difference_upper(0, 2, 2, "0.1").to_decimal(1) == Fraction(4, 10)
    with pytest.raises(InvalidInput, match=r"only_a_wrong \+ only_b_wrong must be at most m = 10"):
        eb.difference_interval(6, 5, 10, "0.05")
    with pytest.raises(InvalidInput, match="not both"):
        eb.difference_interval(1, 5, 10, "0.05", confidence="0.95")


def test_a_loss_of_0_or_1_has_the_chernoff_bound():
    assert eb.loss_interval("0.38", 100, "0.05") == eb.binomial_interval(38, 100, "0.05", method="chernoff")
    assert eb.loss_upper(0, 2, "0.25") == "0.5" and eb.loss_lower(0, 2, "0.25") == 0


@pytest.mark.parametrize(("k", "m"), [(1, 2), (38, 100), (1, 10**9), (10**14, 10**15)])
def test_the_anytime_ends_solve_their_equation(k, m):
    for end in eb.anytime_interval(k, m, "0.05", digits=50):
        assert f"{eb.binomial_pmf(k, m, end.lo) * (m + 1):.20f}" == "0.05" + "0" * 18
        assert end.failure_probability == "0.05"
    lower, upper = arrays.anytime_interval([k], m, "0.05")
    assert (lower[0], upper[0]) == tuple(map(float, eb.anytime_interval(k, m, "0.05")))


def test_anytime_ties():
    assert eb.anytime_interval(0, 1, "0.05") == (0, "0.975")
    assert f"{eb.anytime_interval(1, 2, '0.285'):.2f}" == "[0.05, 0.95]"


@pytest.mark.parametrize(
    "q", ["0.025", "0.4999", "0.499999999999", "0.25", "1e-300", "1e-1000000", "1e-1000000000000000"]
)
@pytest.mark.parametrize("digits", [1, 30, 300])
def test_the_gaussian_inverse_brackets_its_root(q, digits):
    x = eb.gaussian_isf(q, digits=digits)
    assert eb.gaussian_tail(x.hi) <= q <= eb.gaussian_tail(x.lo)


def test_the_gaussian_inverse_at_its_edges():
    assert [float(eb.gaussian_isf(q)) for q in (0, "1/2", 1)] == [float("inf"), 0, -float("inf")]
    assert eb.gaussian_isf("0.975") == -eb.gaussian_isf("0.025") and eb.gaussian_isf(eb.gaussian_tail(-3)) == -3
    assert eb.gaussian_tail(eb.gaussian_isf("0.3")) == "0.3"
    near_half = eb.gaussian_isf(Fraction(1, 2) - Fraction(1, 10**9000))
    assert mp.almosteq(mp.mpf(near_half.lo) * mp.mpf(10) ** 9000, mp.sqrt(2 * mp.pi), 1e-29)
