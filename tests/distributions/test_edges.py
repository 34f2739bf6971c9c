"""Negative counts and infinite arguments, wherever they have a value."""

import math
from decimal import Decimal

import mpmath
import numpy as np
import pytest

import exactbound as eb
from exactbound import arrays

AT_A_NEGATIVE_COUNT = {"pmf": 0, "cdf": 0, "sf": 1, "logcdf": -math.inf, "logsf": 0}


@pytest.mark.parametrize("kind", AT_A_NEGATIVE_COUNT)
def test_no_count_is_negative(kind):
    scalar, array = (getattr(module, f"binomial_{kind}") for module in (eb, arrays))
    counts = [-1, -7.0, "-1e100", np.int8(-2)]
    for m, p in ((10, 0.3), (0, 0.3), (10, 0), (10, 1)):
        assert all(scalar(k, m, p) == AT_A_NEGATIVE_COUNT[kind] for k in counts)
        assert array(counts, m, p).tolist() == [AT_A_NEGATIVE_COUNT[kind]] * 4
    for call in (scalar, array):
        for arguments, message in (
            ((11, 10, 0.3), "k must be at most m"),
            ((-0.5, 10, 0.3), "k must be a whole number"),
            ((-1, -1, 0.3), "m must be"),
            ((-1, 10, 2), "p must be"),
        ):
            with pytest.raises(eb.InvalidInput, match=message):
                call(*arguments)


def test_a_bound_still_needs_a_true_count():
    with pytest.raises(eb.InvalidInput, match=r"at least 0, but is -3 \(at k\[1\]\)"):
        arrays.binomial_upper([0, -3], 10, 0.05)


@pytest.mark.parametrize("infinity", [math.inf, np.float32("inf"), Decimal("Infinity"), mpmath.inf])
def test_an_infinite_argument_gives_the_limit(infinity):
    assert eb.gaussian_tail(infinity) == 0 and eb.gaussian_tail(-infinity) == 1
    assert arrays.gaussian_tail([infinity, -infinity]).tolist() == [0, 1]
    assert eb.kl_upper(0.3, infinity) == 1 == arrays.kl_upper(0.3, infinity)
    assert eb.kl_lower(0.3, infinity) == 0 == arrays.kl_lower(0.3, infinity)
    assert eb.kl_budget(10, 0.05, divergence=infinity) == infinity
    assert eb.pac_bayes_upper(0.1, infinity, 10, 0.05) == 1 == eb.catoni_upper(0.1, infinity, 10, 0.05, 1)
    for refused in (lambda: eb.kl_upper(0.3, -infinity), lambda: eb.gaussian_kl(infinity, 1, 0, 1)):
        with pytest.raises(eb.InvalidInput):
            refused()
