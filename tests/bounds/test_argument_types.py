"""What a user's type checker makes of the arguments of bounds and distributions."""

from tests.user_types import lines_refused

ACCEPTED = """
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd

import exactbound as eb

eb.binomial_upper(np.int64(3), 1e3, Decimal("0.05"), method="chernoff")
eb.occam_interval(3, "1e3", confidence="95%", prior=eb.size_prior(3, 7))
eb.pac_bayes_upper(np.float32(0.5), eb.binary_kl(0.1, Fraction(1, 3)), 100, 0.05, constant="xi")
mu: Fraction = eb.margin_upper([1, "0.5", 0.25], "0.05", mu=2).mu
eb.margin_upper((x / 4 for x in range(4)), "0.05", mu=2)
eb.margin_upper(np.ones(3), "0.05", mu=2)
eb.margin_upper(pd.Series([0.5, 1.0]), "0.05", mu=2)
eb.microchoice_prior(range(1, 4))
eb.microchoice_prior(np.arange(1, 4))
rows: list[list[float]] = [[0.25, 0.25], [0.5, 0.0]]
eb.gaussian_kl(rows, "0.25", np.zeros((2, 2)), 1)
eb.gaussian_kl(np.ones((2, 1, 2)), [[[1, "1/2"]], [[2, 0.5]]], 0, 1)
eb.gaussian_kl((x for x in range(2)), pd.Series([1, 2]), 0, 1)
eb.discrete_kl(rows, np.full((2, 2), 0.25))
eb.discrete_kl(pd.DataFrame(rows), rows)
eb.discrete_kl(pd.Series([0.5, 0.5]), ("1/2" for _ in range(2)))
counts: Sequence[int] = [3, 50]
eb.train_test_upper(train=(12, "400"), test=counts, delta="0.05", bits=16)
eb.train_test_upper(train=np.array([12, 400]), test=[3, 50], delta="0.05", bits=16)
eb.train_test_upper(train=pd.Series([12, 400]), test=(3, 50), delta="0.05", bits=16)
"""
REFUSED = [
    "eb.binomial_upper(object(), 100, 0.05)",
    "eb.binomial_upper([1, 2], 100, 0.05)",
    "eb.binomial_upper(1, 100, 0.05, method='wilson')",
    "eb.binomial_cdf(1, None, 0.5)",
    "eb.pac_bayes_upper(0.1, 5, 100, 0.05, constant=101)",
    "eb.margin_upper(0.5, 0.05)",
    "eb.margin_upper(rows, 0.05)",
    "eb.microchoice_prior([None])",
    "eb.gaussian_kl([[None]], 1, 0, 1)",
    "eb.gaussian_kl(print, 1, 0, 1)",
    "eb.discrete_kl(0.1, 0.3)",
    "eb.train_test_upper(train='12', test=(3, 50), delta=0.05, bits=16)",
    "eb.train_test_upper(train={12, 400}, test=(3, 50), delta=0.05, bits=16)",
    "eb.train_test_upper(train=12, test=(3, 50), delta=0.05, bits=16)",
    "eb.max_errors(100, 0.01, 0.05) + 1",
]


def test_documented_arguments_run_and_check_and_wrong_ones_are_refused(tmp_path):
    assert lines_refused(ACCEPTED, REFUSED, tmp_path) == REFUSED
