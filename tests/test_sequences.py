"""Arguments that hold many numbers: their shapes, labels and limits, and the work that they take."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from flint import arb

import exactbound as eb
from exactbound import arrays, inputs
from exactbound.numerics import rational
from exactbound.numerics.span import Span
from stress.judges import check_value
from stress.oracles import ball


def floats(rows, size):
    return np.random.default_rng(0).random((rows, size))


def unrelated_fractions(size):
    """A distribution to within the tolerance, whose exact sum is as long as all its terms together."""
    return [Fraction(10**12 // size, 10**12 + 2 * j + 1) for j in range(size)]


LONG_CALLS = {
    "gaussian": lambda size: eb.gaussian_kl(*floats(4, size)),
    "discrete": lambda size: eb.discrete_kl(*(row / row.sum() for row in floats(2, size))),
    "fractions": lambda size: eb.discrete_kl(unrelated_fractions(size), np.full(size, 1 / size)),
    "results": lambda size: eb.discrete_kl(irrational_masses(size), [Fraction(1, size)] * size),
    "margin": lambda size: eb.margin_upper(floats(1, size)[0], 0.05, mu=3),
}


def irrational_masses(size):
    return [1, *(eb.size_prior(10**9 + j, 1) for j in range(size - 1))]


@pytest.mark.parametrize("name", LONG_CALLS)
def test_work_grows_linearly(name, monkeypatch):
    work, without_tens, make_span = [0], rational._without_tens, Span.__init__

    def counted_reduction(number):
        work[0] += number.bit_length()
        return without_tens(number)

    def counted_span(self, lo, hi, exp, bits):
        work[0] += hi.bit_length()
        make_span(self, lo, hi, exp, bits)

    monkeypatch.setattr(rational, "_without_tens", counted_reduction)
    monkeypatch.setattr(Span, "__init__", counted_span)

    def work_for(size):
        work[0] = 0
        result = LONG_CALLS[name](size)
        assert result > 0 and 0 < float(eb.pac_bayes_upper(0.1, result, 10**6, 0.05)) < 1
        return work[0]

    # Four times the terms take 16 times the work, if it is quadratic.
    assert work_for(1200) < 6 * work_for(300)


def test_a_long_sum_still_settles_exact_ties():
    mean_q, variance_q, mean_p, variance_p = columns = floats(4, 300)
    assert eb.gaussian_kl(*columns) == eb.gaussian_kl(*columns[:, ::-1])
    terms = zip(*(map(Fraction, column) for column in (mean_q, mean_p, variance_p)), strict=True)
    expected = sum((a - b) ** 2 / variance for a, b, variance in terms) / 2
    result = eb.gaussian_kl(mean_q, variance_p, mean_p, variance_p)
    assert result == expected and result < expected + Fraction(1, 10**5000)
    assert eb.kl_upper(0.1, result) == eb.kl_upper(0.1, expected)
    assert eb.gaussian_kl(mean_q, variance_q, mean_q, variance_q).hi == 0


def test_distributions_with_long_sums_are_normalised_exactly():
    q = [*unrelated_fractions(700), 0]
    p = [Fraction(2 * j + 1, 701**2) for j in range(701)]

    def truth(_):
        mass = sum(map(ball, q[:-1]), arb(0))
        return sum((ball(a) / mass * (ball(a / b) / mass).log() for a, b in zip(q[:-1], p[:-1], strict=True)), arb(0))

    check_value(eb.discrete_kl(q, p), 30, truth)
    assert eb.discrete_kl(q, [each * Fraction(10**7 + 1, 10**7) for each in q]).hi == 0


def test_distributions_may_be_results():
    q, p = ([eb.binomial_pmf(k, 30, rate) for k in range(31)] for rate in (eb.gaussian_tail(1), "0.3"))
    expected = 30 * eb.binary_kl(eb.gaussian_tail(1), "0.3").to_decimal(25)
    assert abs(eb.discrete_kl(q, p).to_decimal(25) - expected) < 1e-23
    assert eb.discrete_kl(q, q).hi == 0


def test_arrays_of_any_shape_pair_element_by_element():
    columns = floats(4, 12)
    expected = eb.gaussian_kl(*columns)
    cubes, tables = columns.reshape(4, 2, 3, 2), columns.reshape(4, 3, 4)
    assert eb.gaussian_kl(*cubes) == expected == eb.gaussian_kl(*cubes.tolist())
    assert eb.gaussian_kl(pd.DataFrame(tables[0]), np.asfortranarray(tables[1]), list(tables[2]), tables[3]) == expected
    assert eb.gaussian_kl(np.array([[3.0], [4.0]]), 1, 0, np.array(1)) == "12.5"
    assert eb.discrete_kl(np.eye(2) / 2, [[0.25, 0.25], [0.25, 0.25]]) == eb.binary_kl(1, 0.5)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (np.ones((2, 3)), np.ones((3, 2)), "has 2 x 3, .* has 3 x 2"),
        (np.ones((3, 1)), np.ones(3), "has 3 x 1, .* has 3$"),
        (np.ones((2, 2)), np.ones(4), "same length"),
        ([[1, 1], [1]], 1, "rectangular"),
        ([[1], 1], 1, "rectangular"),
        (np.array([[1, math.nan]]), 1, r"mean_q\[0, 1\] must be a finite number"),
        (np.ma.array([[1, 1]], mask=[[0, 1]]), 1, r"mean_q\[0, 1\]"),
        (np.ones((2, 0)), 1, "at least one number"),
        ([pd.Series([1, 2])], 1, r"mean_q\[0\] must be a finite number"),
    ],
)
def test_shapes_that_could_be_mispaired_are_refused(first, second, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.gaussian_kl(first, second, 0, 1)


def test_pandas_labels_must_agree():
    q, p = pd.Series([0.9, 0.1], ["a", "b"]), pd.Series([0.1, 0.9], ["b", "a"])
    with pytest.raises(eb.InvalidInput, match="q and p have different labels"):
        eb.discrete_kl(q, p)
    with pytest.raises(eb.InvalidInput, match="mean_q and variance_p have different labels"):
        eb.gaussian_kl(q, 1, 0, p)
    with pytest.raises(eb.InvalidInput, match="different labels"):
        eb.gaussian_kl(q.to_frame("x"), 1, q.to_frame("y"), 1)
    assert eb.discrete_kl(q, p[q.index]).hi == 0
    assert f"{eb.discrete_kl(q, p.to_numpy()):.4f}" == "1.7578"


TAKES_A_SEQUENCE = [
    eb.microchoice_prior,
    lambda items: eb.margin_upper(items, 0.05),
    lambda items: eb.discrete_kl([1], items),
    lambda items: eb.gaussian_kl(0, 1, items, 1),
    lambda items: eb.train_test_upper(train=items, test=(1, 2), delta=0.05, bits=1),
]


@pytest.mark.parametrize("call", [*TAKES_A_SEQUENCE, arrays.gaussian_tail])
@pytest.mark.parametrize("items", [range(1, 10**12), range(10**30), np.broadcast_to(1, 10**12)])
def test_a_vast_sequence_is_refused_unread(call, items):
    with pytest.raises(eb.LimitExceeded, match=r"at most [\d,]+ numbers"):
        call(items)


@pytest.mark.parametrize("call", TAKES_A_SEQUENCE)
def test_an_endless_iterator_is_refused(call):
    with pytest.raises(eb.LimitExceeded, match="at most 10,000,000 numbers"):
        call(itertools.repeat(1))


def test_rows_and_broadcasting_count_toward_the_limit():
    endless = []
    endless += [endless, endless]
    for items in ([[1], range(10**12)], [[1] * 10**5] * 10**5, endless):
        for call in (arrays.gaussian_tail, lambda items: eb.gaussian_kl(items, 1, 0, 1)):
            with pytest.raises(eb.LimitExceeded):
                call(items)
    with pytest.raises(eb.LimitExceeded, match="the result must hold at most"):
        arrays.binary_kl(np.zeros((10**5, 1)), np.zeros(10**5))


def test_a_list_may_be_longer_than_an_iterator(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_GENERATED_ITEMS", 3)
    assert eb.microchoice_prior(iter([2] * 3)) == "1/8" and eb.microchoice_prior([2] * 4) == "1/16"
    with pytest.raises(eb.LimitExceeded):
        eb.microchoice_prior(iter([2] * 4))
