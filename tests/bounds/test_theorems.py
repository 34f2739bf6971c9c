import math
import pickle
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

import exactbound as eb
from stress.judges import check_value
from tests.strategies import counts, inner_probabilities, ordered, overlap

METHODS = ("exact", "chernoff", "hoeffding")
deltas = inner_probabilities
lengths = st.integers(0, 10**9) | st.fractions(0, 100, max_denominator=10)
TWO_MINIMA = [1] * 500 + ["-0.3"] * 500 + ["0.08"] * 1000


def nearest(result, places):
    return str(result.to_decimal(places, "nearest"))


@pytest.mark.parametrize(
    ("method", "prior", "expected"),
    [
        ("exact", None, ["0.2987102703", "0.4667534800"]),
        ("hoeffding", None, ["0.2576126585", "0.5023873415"]),
        ("exact", "0.1", ["0.2583564080", "0.5133899835"]),
        ("hoeffding", "0.1", ["0.2172376369", "0.5427623631"]),
    ],
)
def test_the_tutorials_worked_intervals(method, prior, expected):
    if prior is None:
        interval = eb.binomial_interval(38, 100, "0.1", method=method)
    else:
        interval = eb.occam_interval(38, 100, "0.1", prior=prior, method=method)
    assert [nearest(side, 10) for side in interval] == expected
    assert all(side.failure_probability == "0.05" for side in interval)


@given(counts(10**12), deltas)
def test_each_approximation_is_looser_than_the_last(pair, delta):
    assert ordered(*(eb.binomial_upper(*pair, delta, method=method) for method in METHODS))
    assert ordered(*(eb.binomial_lower(*pair, delta, method=method) for method in reversed(METHODS)))
    assert ordered(*(eb.binomial_upper(0, pair[1], delta, method=method) for method in ("chernoff", "realizable")))


@given(counts(10**12), deltas, st.sampled_from(METHODS), st.integers(0, 3000))
def test_occam_is_the_test_set_bound_at_a_smaller_level(pair, delta, method, bits):
    for occam, holdout in ((eb.occam_upper, eb.binomial_upper), (eb.occam_lower, eb.binomial_lower)):
        assert overlap(occam(*pair, delta, prior=1, method=method), holdout(*pair, delta, method=method))
        expected = holdout(*pair, delta / 2**bits, method=method)
        assert overlap(occam(*pair, delta, bits=bits, method=method), expected)
        assert overlap(occam(*pair, delta, nats=eb.kl_budget(1, f"2^-{bits}"), method=method), expected)


@given(counts(10**9), deltas, lengths, st.sampled_from(METHODS))
def test_occam_is_monotone_in_every_argument(pair, delta, bits, method):
    k, m = pair
    weaker = [(min(k + 1, m), m, delta, bits), (k, max(m - 1, k, 1), delta, bits), (k, m, delta / 2, bits)]
    for errors, examples, level, length in [*weaker, (k, m, delta, bits + 1)]:
        changed = eb.occam_upper(errors, examples, level, bits=length, method=method)
        assert ordered(eb.occam_upper(k, m, delta, bits=bits, method=method), changed)
        changed = eb.occam_lower(examples - errors, examples, level, bits=length, method=method)
        assert ordered(changed, eb.occam_lower(m - k, m, delta, bits=bits, method=method))


@given(inner_probabilities, lengths, st.integers(1, 10**12), deltas)
def test_pac_bayes_is_monotone_and_its_constants_are_ordered(error, nats, m, delta):
    plain = eb.pac_bayes_upper(error, nats, m, delta)
    assert ordered(*(eb.pac_bayes_upper(error, nats, m, delta, constant=name) for name in ("xi", "2sqrt(m)")), plain)
    assert ordered(plain, eb.pac_bayes_upper(error, nats, m, delta, draws=1000, draws_delta="0.01"))
    weaker = [((1 + error) / 2, nats, m, delta), (error, nats + 1, m, delta), (error, nats, m, delta / 2)]
    for arguments in [*weaker, (error, nats, max(m - 1, 1), delta)]:
        assert ordered(plain, eb.pac_bayes_upper(*arguments))
        assert ordered(eb.catoni_upper(error, nats, m, delta, 2), eb.catoni_upper(*arguments, 2))


def test_the_monte_carlo_step_raises_the_error_and_adds_its_delta():
    found = eb.pac_bayes_upper("0.028", 5144, 55000, "0.025", draws=150000, draws_delta="0.01")
    raised = eb.kl_upper("0.028", eb.kl_budget(150000, "0.01"))
    assert found == eb.pac_bayes_upper(raised, 5144, 55000, "0.025") and found.failure_probability == "0.035"


@given(counts(10**6), st.integers(0, 200), deltas)
def test_compression_is_a_test_set_bound_on_the_examples_left_out(pair, size, delta):
    k, left_out = pair
    m = left_out + size
    found = eb.compression_upper(k, m, size, delta)
    assert overlap(found, eb.binomial_upper(k, left_out, delta / (m * math.comb(m, size))))
    assert ordered(found, eb.compression_upper(k, m, size, delta / 2))
    assert ordered(found, eb.compression_upper(min(k + 1, left_out), m, size, delta))
    assert ordered(found, eb.compression_upper(k, m + 1, size + 1, delta))


@given(counts(10**6), counts(10**4), deltas, st.integers(0, 100), inner_probabilities)
def test_train_and_test_take_the_smaller_bound(train, test, delta, bits, share):
    found = eb.train_test_upper(train=train, test=test, delta=delta, bits=bits, test_share=share)
    parts = eb.occam_upper(*train, delta * (1 - share), bits=bits), eb.binomial_upper(*test, delta * share)
    assert overlap(found, min(parts)) and found.failure_probability == delta


def test_a_vacuous_bound_is_exactly_one():
    for found in (
        eb.binomial_upper(9, 10, "0.05", method="hoeffding"),
        eb.binomial_upper(0, 2, "0.05", method="realizable"),
        eb.compression_upper(0, 10, 10, "0.05"),
        eb.catoni_upper("0.9", 100, 10, "0.05", 1),
        eb.pac_bayes_upper("0.1", eb.binary_kl(1, 0), 10, "0.05"),
    ):
        assert found.lo == 1 == found.hi


def test_priors():
    assert eb.microchoice_prior([2, 3, 5, 1]) == Fraction(1, 30)
    check_value(eb.microchoice_prior([3] * 50000), 30, lambda _: arb(3) ** -50000)
    check_value(eb.size_prior(4, 7), 30, lambda _: 6 / (arb.pi() ** 2 * 25 * 7))


def test_the_margin_search_finds_the_lower_of_two_minima():
    best, other = eb.margin_upper(TWO_MINIMA, "0.05"), eb.margin_upper(TWO_MINIMA, "0.05", mu="11.8856")
    assert (nearest(best, 12), nearest(other, 10)) == ("0.461069504242", "0.4760905547")
    assert abs(best.mu - Fraction("1.9942995")) < 1e-6 and best == eb.margin_upper(TWO_MINIMA, "0.05", mu=best.mu)
    assert pickle.loads(pickle.dumps(best)).refine(60).mu == best.mu


@given(st.lists(st.integers(-10, 100), min_size=1, max_size=5), st.sampled_from([1, 30, 400]), st.integers(1, 900))
def test_no_mu_beats_the_search_and_wider_margins_help(percents, repeats, tenths):
    margins, mu = [Fraction(x, 100) for x in percents] * repeats, Fraction(tenths, 10)
    at_mu = eb.margin_upper(margins, "0.05", mu=mu, digits=9)
    assert ordered(eb.margin_upper(margins, "0.05", digits=9), at_mu, eb.margin_upper(margins, "0.01", mu=mu))
    assert ordered(eb.margin_upper([1, *margins[1:]], "0.05", mu=mu), at_mu)


def test_a_margin_just_outside_its_range_is_clipped():
    assert eb.margin_upper(["1.000001", "-1.0000005", 1], 0.05, mu=2) == eb.margin_upper([1, -1, 1], 0.05, mu=2)


def test_a_confidence_beside_draws_warns_that_it_is_not_the_whole():
    with pytest.warns(UserWarning, match="draws_delta adds to it"):
        bound = eb.pac_bayes_upper("0.01", 5, 1000, confidence="95%", draws=100, draws_delta="0.01")
    assert bound.failure_probability == "0.06"
