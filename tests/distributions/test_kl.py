import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

import exactbound as eb
from exactbound.numerics.expressions import Exp
from stress.judges import check_value
from stress.oracles import ball
from tests.strategies import inner_probabilities, ordered, overlap

positives = st.fractions(Fraction(1, 1000), 1000, max_denominator=1000)


@given(inner_probabilities, positives)
def test_inverses_return_their_budget(q, budget):
    lower, upper = eb.kl_lower(q, budget), eb.kl_upper(q, budget)
    assert lower < q < upper and eb.binary_kl(q, upper) == budget == eb.binary_kl(q, lower)
    assert eb.binary_kl(q, lower.lo) >= budget
    assert overlap(lower, eb.kl_upper(1 - q, budget).complement())


def test_edges():
    assert eb.binary_kl("0.3", "0.3").hi == 0 and eb.binary_kl("0.3", 0).lo == math.inf
    assert eb.kl_upper("0.3", 0) == "0.3" and eb.kl_upper(1, 5).lo == 1 and eb.kl_lower(0, 5).hi == 0
    assert eb.kl_upper("0.3", eb.binary_kl(1, 0)).lo == 1
    assert eb.kl_upper("0.3", "1e1000") < 1 and eb.gaussian_tail(0) == "1/2"
    assert str(eb.kl_upper("0.1", eb.binary_kl("0.1", "0.25")).to_decimal(2)) == "0.25"
    assert str(eb.kl_upper(0, eb.kl_budget(2, "1/4")).to_decimal(3)) == "0.500"
    assert eb.gaussian_tail("1e-99999").to_float("up") == 0.5 == eb.gaussian_tail("-1e-99999").to_float("down")
    for beyond in (lambda: eb.kl_lower("0.3", "1e1000"), lambda: eb.gaussian_tail("1e51")):
        with pytest.raises(eb.LimitExceeded):
            beyond()


@given(st.lists(st.tuples(positives, positives, positives, positives), min_size=1, max_size=4))
def test_gaussian_kl(rows):
    def truth(_):
        return sum((ball(vp / vq).log() + ball((vq + (mq - mp) ** 2) / vp - 1)) / 2 for mq, vq, mp, vp in rows)

    check_value(eb.gaussian_kl(*zip(*rows, strict=True)), 30, truth)


def test_gaussian_kl_broadcasts_and_keeps_tiny_differences():
    assert eb.gaussian_kl(np.array([3.0, 4.0]), 1, 0, 1) == "12.5"
    assert ordered(eb.gaussian_kl(0, 1, 0, 1), eb.gaussian_kl(0, 1 + Fraction(1, 10**5000), 0, 1))
    assert f"{eb.gaussian_kl(0, 1 + Fraction(1, 10**5000), 0, 1):.2e}" == "2.50e-10001"


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 50)), max_size=5))
def test_discrete_kl(weights):
    q, p = ([Fraction(w, sum(column)) for w in column] for column in zip((1, 2), *weights, strict=True))
    terms = [(a, b) for a, b in zip(q, p, strict=True) if a]
    check_value(eb.discrete_kl(q, p), 30, lambda _: sum((ball(a) * ball(a / b).log() for a, b in terms), arb(0)))


def test_a_distribution_within_the_tolerance_is_normalised_exactly():
    assert eb.discrete_kl(["0.3333333"] * 3, ["1/3"] * 3).hi == 0
    assert eb.discrete_kl([0.5, 0.5], [1, 0]).lo == math.inf


def test_a_minute_divergence_between_many_results_is_enclosed():
    m, p = 16, Fraction(1, 10**2600)
    prior = [eb.binomial_pmf(k, m, p) for k in range(m + 1)]
    divergence = eb.discrete_kl([1] + [0] * m, prior)
    # It is −m·ln(1 − p), which lies between m·p and m·p/(1 − p).
    assert str(divergence) == "1.6e-2599"


def test_catoni_bound_takes_two_exponentials_unless_its_complement_is_needed(monkeypatch):
    exponentials, split = [], Exp.split
    monkeypatch.setattr(Exp, "split", lambda self, bits: exponentials.append(self) or split(self, bits))
    eb.catoni_upper(0.1, 3, 100, 0.05, 1)
    assert len(exponentials) == 2
