"""The cases of the beta distribution, the Gaussian quantile and the p-value: their values, and what they cover."""

import math
from fractions import Fraction
from functools import cache

import pytest
from flint import arb

from exactbound.testing import audit, vectors
from exactbound.testing.cases import p_values

pytestmark = pytest.mark.usefixtures("fine_arb")

BETA_TAILS = ["beta_cdf", "beta_sf", "beta_logcdf", "beta_logsf"]
BETA_QUANTILES = ["beta_ppf", "beta_isf"]


@cache
def sample(name, regime=None, count=200):
    return list(vectors(name, count=count, seed=2, regimes=regime))


def beta_tail(name, x, a, b):
    """By the series of positive terms, up to 1/2. Arb's own beta_lower can take minutes at these arguments."""
    x, a, b, above = arb(x), arb(a), arb(b), name.endswith("sf")
    if x > 0.5:
        x, a, b, above = 1 - x, b, a, not above
    first = x**a * (1 - x) ** b * (a + b).gamma() / ((a + 1).gamma() * b.gamma()) if x > 0 else 0
    below = first * x.hypgeom([a + b, 1], [a + 1])
    return 1 - below if above else below


def modest(name):
    """Where Arb's series is quick and keeps its digits."""
    chosen = [v for v in sample(name) if max(v.arguments["a"], v.arguments["b"]) < 300]
    chosen = [v for v in chosen if 0 < next(iter(v.arguments.values())) < 1]
    assert len(chosen) > 50 and len({v.regime for v in chosen}) >= 7
    return chosen


@pytest.mark.parametrize("name", BETA_TAILS)
def test_beta_tails_match_arb(name):
    for vector in modest(name):
        truth = beta_tail(name, *vector.arguments.values())
        if "log" in name:
            other = beta_tail("cdf" if name.endswith("sf") else "sf", *vector.arguments.values())
            truth = truth.log() if truth < 0.5 else (-other).log1p()
        assert abs(arb(vector.value) / truth - 1) < 1e-39, vector


@pytest.mark.parametrize("name", BETA_QUANTILES)
def test_arb_brackets_beta_quantiles(name):
    for vector in modest(name):
        q, a, b = vector.arguments.values()
        least, most = (beta_tail(name, x, a, b) for x in (vector.down, vector.up)[:: -1 if name == "beta_isf" else 1])
        assert least - arb(q) * 1e-60 <= q <= most + arb(q) * 1e-60, vector


@pytest.mark.parametrize("name", ["beta_cdf", "beta_sf", *BETA_QUANTILES])
def test_beta_ties_are_exact_and_of_every_kind(name):
    kinds = set()
    for vector in sample(name, "ties", 60):
        _, a, b = vector.arguments.values()
        assert vector.reference() == (Fraction(vector.down) + Fraction(vector.up)) / 2
        kinds.add("whole" if a % 1 == b % 1 == 0 else "symmetric" if a == b else "power")
    assert kinds == {"whole", "symmetric", "power"}


@pytest.mark.parametrize("name", ["beta_cdf", "beta_logsf", "beta_ppf"])
def test_ordinary_beta_cases_are_ordinary_and_mostly_not_whole(name):
    drawn = [tuple(v.arguments.values()) for v in sample(name, "ordinary")]
    assert all(1e-9 < point < 1 - 1e-9 and 0.25 <= min(a, b) <= max(a, b) < 1.1e5 for point, a, b in drawn)
    assert sum(a % 1 == b % 1 == 0 for _, a, b in drawn) < len(drawn) / 4
    assert all(abs(v.nearest) > 1e-25 for v in sample(name, "ordinary"))


@pytest.mark.parametrize("name", ["beta_sf", "beta_isf"])
def test_beta_edges_reach_the_extremes(name):
    drawn = [tuple(v.arguments.values()) for v in sample(name, "edges")]
    shapes = [sorted(each[1:]) for each in drawn]
    assert {0, 1} <= {each[0] for each in drawn}
    assert any(large < 1e-100 for _, large in shapes) and any(small > 1e15 for small, _ in shapes)
    assert any(small < 100 and large > 1e40 for small, large in shapes)


def test_gaussian_quantiles_match_arb():
    for vector in sample("gaussian_isf"):
        q = vector.arguments["q"]
        if q in (0, 0.5, 1):
            assert vector.nearest == {0: math.inf, 0.5: 0, 1: -math.inf}[q]
        else:
            assert abs(arb(vector.value) / (arb(2 * q).erfcinv() * arb(2).sqrt()) - 1) < 1e-39


def test_p_values_match_integer_arithmetic_and_owe_nothing_to_the_peers_allowance():
    small = [v for v in sample("binomial_pvalue", count=300) if v.arguments["m"] <= 100]
    assert len(small) > 40 and "ties" in {v.regime for v in small}
    for vector in small:
        k, m, p = vector.arguments.values()
        a, b = p.as_integer_ratio()
        terms = [math.comb(m, j) * a**j * (b - a) ** (m - j) for j in range(m + 1)]
        mass = sum(term for term in terms if term <= terms[k])
        assert mass == sum(term for term in terms if term * 10**7 <= terms[k] * (10**7 + 1))
        assert abs(Fraction(vector.value) * b**m - mass) * 10**39 <= mass


@pytest.mark.parametrize(
    ("k", "m", "p", "is_beside"),
    [
        # At 3/10, 2 and 3 of 9 are equally likely. The float 0.3 is less, so there 2 is the likelier.
        (3, 9, 0.3, True),
        (2, 9, 0.3, False),
        (3, 9, 0.2999, False),
        # At 1/4, 0 and 1 of 3 are exactly so.
        (0, 3, 0.25, False),
        (1, 3, 0.25, False),
        # At 1/2, so are 2 and 8 of 10.
        (2, 10, 0.5 + 1e-9, True),
        (8, 10, 0.5 - 1e-9, True),
        (2, 10, 0.5 - 1e-9, False),
    ],
)
def test_a_jump_of_the_p_value_is_seen_from_the_side_where_peers_differ(k, m, p, is_beside):
    assert p_values._is_beside_a_jump(k, m, p) == is_beside


@pytest.mark.parametrize("name", ["gaussian_isf", "binomial_pvalue", *BETA_TAILS, *BETA_QUANTILES])
def test_scipy_s_calls_pass_ordinary_cases(name):
    report = audit(name, peer="scipy", regimes="ordinary", count=30)
    assert (report.cases, report.failed) == (30, 0), str(report)


@pytest.mark.parametrize("name", ["gaussian_isf", *BETA_TAILS])
def test_mpmath_s_calls_pass_small_cases(name):
    report = audit(name, peer="mpmath", regimes="hard-to-round", count=8, timeout=30)
    assert (report.cases, report.failed) == (8, 0), str(report)
