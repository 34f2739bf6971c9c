import math
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import exactbound
from exactbound import InvalidInput, Undecided, arrays
from exactbound.distributions.binomial.recipes import InverseTail
from exactbound.registry import FUNCTIONS
from exactbound.testing import vectors
from exactbound.workers import local_workers


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_rounding_in_every_regime(name):
    function, drawn = FUNCTIONS[name], list(vectors(name, count=40, seed=5))
    columns = {argument: np.array([v.arguments[argument] for v in drawn]) for argument in function.arguments}
    usual = {"upper": "up", "lower": "down", None: "nearest"}[function.side]
    for rounding in (None, "nearest", "down", "up"):
        result = getattr(arrays, name)(**columns, rounding=rounding)
        assert result.dtype == np.float64
        assert result.tolist() == [getattr(vector, rounding or usual) for vector in drawn]


def test_broadcasting_with_repeated_values():
    k, m = np.array([[3], [0], [3], [1]]), [10, 20, 10]
    expected = [[float(exactbound.binomial_lower(row[0], each, "0.05")) for each in m] for row in k]
    assert arrays.binomial_lower(k, m, "0.05").tolist() == expected
    assert arrays.binomial_lower(np.empty((0, 3)), m, 0.05).shape == (0, 3)
    assert [side.shape for side in arrays.binomial_interval([], 0, 0.05)] == [(0,), (0,)]
    assert type(arrays.gaussian_tail(0)) is np.float64


@pytest.mark.parametrize("method", ["exact", "chernoff", "hoeffding"])
@pytest.mark.parametrize("prior", [{"prior": 0.25}, {"bits": 1100}, {"nats": 0.5}])
def test_intervals_methods_and_priors(method, prior):
    for name, options in (("binomial", {"method": method}), ("occam", {"method": method, **prior})):
        lower, upper = getattr(arrays, f"{name}_interval")([380], 1000, 0.1, **options)
        expected = getattr(exactbound, f"{name}_interval")(380, 1000, 0.1, **options)
        assert (lower[0], upper[0]) == (float(expected.lower), float(expected.upper))
    assert arrays.occam_lower(380, 1000, 0.1, **prior) == float(exactbound.occam_lower(380, 1000, 0.1, **prior))


def test_elements_mean_just_what_they_say():
    values = [0.1, "0.1", Fraction(1, 10), Decimal("0.1"), np.float32(0.1), exactbound.gaussian_tail(1)]
    assert arrays.binary_kl(values, "0.1").tolist() == [float(exactbound.binary_kl(each, "0.1")) for each in values]
    assert arrays.binary_kl(values, "0.1")[0] > 0
    assert arrays.binary_kl(np.array([0.1], np.float32), 0.1)[0] == float(exactbound.binary_kl(np.float32(0.1), 0.1))
    # As a float, the odd count would lose its last bit and the tail its symmetry.
    assert arrays.binomial_cdf(2**59, [2**60 + 1, 2.0**60], 0.5).tolist()[0] == 0.5
    frame = pd.DataFrame({"whole": [2**60 + 1], "real": [2.0**60]})
    assert arrays.binomial_cdf(2**59, frame, 0.5)["whole"][0] == 0.5


def test_pandas_labels_are_kept():
    frame = pd.DataFrame({"errors": pd.array([1, 5], "Int64"), "size": [100, 200]}, index=["b", "a"])
    upper = arrays.binomial_upper(frame["errors"], frame["size"], 0.05)
    assert list(upper.index) == ["b", "a"] and upper["a"] == float(exactbound.binomial_upper(5, 200, 0.05))
    both = arrays.binomial_upper(frame, 1000, 0.05)
    assert both.loc["a", "size"] == float(exactbound.binomial_upper(200, 1000, 0.05))


def test_values_far_below_any_float_are_still_rounded_correctly():
    assert arrays.gaussian_tail([1e200, -1e200]).tolist() == [0, 1]
    assert arrays.gaussian_tail([1e200, -1e200], rounding="up").tolist() == [5e-324, 1]
    assert arrays.kl_lower(1e-300, 1) == 0 and arrays.kl_lower(1e-300, 1, rounding="up") == 5e-324
    assert arrays.binary_kl(0.5, [0, 0.5]).tolist() == [math.inf, 0]


def test_an_unsettled_tie_takes_a_bound_s_safe_side_and_otherwise_raises(monkeypatch):
    assert arrays.binomial_upper(0, 2, 9 / 16) == arrays.binomial_lower(2, 2, 1 / 16) == 0.25
    # Both bounds are exactly 1/4, which refinement alone can never show.
    monkeypatch.setattr(InverseTail, "settle", lambda self, other: None)
    assert arrays.binomial_upper(0, 2, 9 / 16) == math.nextafter(0.25, 1)
    assert arrays.binomial_lower(2, 2, 1 / 16) == math.nextafter(0.25, 0)
    with pytest.raises(Undecided, match=r"at result\[2\]"):
        arrays.binomial_upper(0, 2, [0.1, 0.1, 9 / 16], rounding="up")


def test_executors_change_nothing():
    x = np.linspace(-5, 5, 600)
    with ThreadPoolExecutor(2) as threads, local_workers(2) as processes:
        assert (arrays.gaussian_tail(x, executor=threads) == arrays.gaussian_tail(x)).all()
        assert arrays.binomial_upper([1, 2], 9, 0.1, executor=processes)[1] == arrays.binomial_upper(2, 9, 0.1)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 1, 11], 10, 0.05), {}, r"k must be at most m = 10.*at result\[2\]"),
        (([[1, 2.5]], 10, 0.05), {}, r"k must be a whole number.*at k\[0, 1\]"),
        ((1, 10, [0.05, math.nan]), {}, r"delta must be a finite number.*at delta\[1\]"),
        ((1, 10, [0.05, 0.0]), {}, "delta must be above 0"),
        ((0, 0, 0.05), {}, "m must be a whole number, at least 1"),
        (([1, True], 10, 0.05), {}, "k must be a whole number"),
        ((np.array([True]), 10, 0.05), {}, "k must hold numbers"),
        ((np.array([1], "timedelta64[ns]"), 10, 0.05), {}, "k must hold numbers"),
        ((pd.Series([1, None], dtype="Int64"), 10, 0.05), {}, r"at k\[1\]"),
        ((np.ma.array([1, 2], mask=[0, 1]), 10, 0.05), {}, "masked"),
        (([[1], [1, 2]], 10, 0.05), {}, "k must be"),
        (([1, 2], [10, 20, 30], 0.05), {}, r"broadcast together, but k has \(2,\), m has \(3,\)"),
        ((pd.Series([1, 2]), pd.Series([10, 20], index=[1, 0]), 0.05), {}, "k and m have different labels"),
        ((pd.Series([1, 2]), [[10], [20]], 0.05), {}, "must fit the pandas labels"),
        ((1, 10, 0.05), {"rounding": "safe"}, "rounding must be one of"),
        ((1, 10, 0.05), {"method": "wald"}, "method must be one of"),
    ],
)
def test_bad_input_names_the_element(arguments, options, message):
    with pytest.raises(InvalidInput, match=message):
        arrays.binomial_upper(*arguments, **options)


def test_occam_needs_one_prior():
    with pytest.raises(InvalidInput, match="bits and nats were given"):
        arrays.occam_upper(1, 10, 0.05, bits=[1], nats=[1])
    with pytest.raises(InvalidInput, match=r"bits must be at least 0.*at bits\[1\]"):
        arrays.occam_upper(1, 10, 0.05, bits=[1, -1])
