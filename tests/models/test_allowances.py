"""Each allowance is the one that docs/model-rounding.md proves.

True errors stay far below their bounds, so a comparison with true margins would not miss a dropped term.
"""

import math

import numpy as np
import pytest
from flint import arb
from scipy import sparse

from exactbound import LimitExceeded
from exactbound.models.svm.decision_function import Machine
from exactbound.models.svm.kernels import Gaussian, Polynomial, Settings
from exactbound.models.svm.lowered_margins import lowered_margins

U, FLOOR = 2.0**-53, 2.0**-100
LINEAR = Settings(Polynomial)


def linear_with_error(kappa):
    class Stated(Polynomial):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.error = kappa

    return Settings(Stated)


def proved_margin(kappa, vectors, weights, b, x, y, c):
    """Steps 3 to 5 in one dimension: the margin, and the margin lowered by twice ε."""
    slack = 2 * (arb(kappa) + (2 * len(weights) + 16) * U)
    w = sum(arb(a) * s for a, s in zip(weights, vectors, strict=True))
    mass = sum(abs(a) * (arb(abs(s)) + FLOOR) for a, s in zip(weights, vectors, strict=True)) + FLOOR
    reach, extra, score = arb(abs(x)) + FLOOR, (arb(b) / c) ** 2, y * (w * x + b)
    least = score - slack * (mass * reach + abs(b))
    way = 1 if least > 0 else -1
    w_square, x_square = w * w + extra, arb(x) * x + c * c
    lengths = (w_square + way * slack * (mass * mass + extra)) * (x_square + way * slack * (reach * reach + c * c))
    return float(score / (w_square * x_square).sqrt()), float(least / lengths.sqrt())


@pytest.mark.parametrize(
    ("kappa", "vectors", "weights", "b", "X", "c"),
    [
        pytest.param(2.0**-13, [3.0, 2.0], [2.0, -1.5], -4.5, [5.0, -0.5, 1.5], 3.0, id="the kernel's error"),
        pytest.param(0.0, [1.0] * 4, [1.0] * 4, -8.0, [2.0], 1.0, id="the sums' errors"),
        pytest.param(2.0**-20, [FLOOR], [3.0], 0.0, [0.0, FLOOR], 2 * FLOOR, id="underflow"),
    ],
)
def test_margins_are_lowered_as_the_proof_says(fine_arb, kappa, vectors, weights, b, X, c):
    machine = Machine(linear_with_error(kappa), np.array(vectors)[:, None], np.array(weights), b)
    for y in (1.0, -1.0):
        lowered, allowance = lowered_margins(machine, np.array(X)[:, None], np.full(len(X), y), c)
        margins, proved = np.array([proved_margin(kappa, vectors, weights, b, x, y, c) for x in X]).T
        assert lowered == pytest.approx(proved, rel=1e-13, abs=0)
        assert allowance == pytest.approx(max(margins - proved), rel=1e-7, abs=0)


def test_a_margin_is_minus_one_if_a_length_may_be_zero():
    X, signs = np.array([[1.0], [0.0]]), np.ones(2)
    cancelling = Machine(LINEAR, np.ones((2, 1)), np.array([1.0, -1.0]), 0.0)
    lowered, allowance = lowered_margins(cancelling, X, signs, 1.0)
    assert (lowered.tolist(), allowance) == ([-1, -1], 1)
    lowered, _ = lowered_margins(Machine(LINEAR, np.ones((1, 1)), np.ones(1), 0.0), X, -signs, 0.0)
    assert lowered.tolist() == [-1, -1]


def test_a_polynomial_kernel_allows_for_each_rounding_of_each_factor():
    X = np.ones((2, 5))
    assert Polynomial(Settings(Polynomial, degree=7), X, X).error == 2 * 7 * (5 + 3) * U
    # Only stored entries count, in the fullest row of either matrix.
    few, many = (sparse.csr_array(np.tri(rows, 9)) for rows in (2, 4))
    assert Polynomial(LINEAR, few, many).error == Polynomial(LINEAR, many, few).error == 2 * (4 + 3) * U


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("longest", [3.0, 32.0, 33.0])
def test_a_gaussian_kernel_allows_for_the_way_that_it_finds_distances(container, longest):
    short, long = (container(np.diag([1.0, size, 1.0, 1.0, 1.0])) for size in (2.0, longest))
    relative, gamma = 2 * (4 if container is sparse.csr_array else 8) * U, 2.0
    cancelled = relative * gamma * 4 * longest**2
    # At a length of 32 the dense Δ is exactly 2^−36.
    delta = relative if container is np.asarray and longest > 32 else cancelled
    for vectors, X in (short, long), (long, short):
        assert Gaussian(Settings(Gaussian, gamma), vectors, X).error == 2.0**-39 + delta


def attempt(kernel=LINEAR, vector=1.0, x=1.0, weight=1.0, b=0.0):
    machine = Machine(kernel, np.array([[vector], [0.5]]), np.array([weight, 1.0]), b)
    return lowered_margins(machine, np.array([[x], [0.5]]), np.ones(2), 1.0)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("name", ["vector", "x", "weight", "b"])
def test_each_number_may_reach_its_limit_and_no_more(name, sign):
    attempt(**{name: sign * 2.0**100})
    for beyond in (math.nextafter(2.0**100, math.inf), math.nan):
        with pytest.raises(LimitExceeded, match=r"2\^100"):
            attempt(**{name: sign * beyond})


def test_the_kernel_may_reach_its_limits_and_no_more():
    attempt(Settings(Polynomial, degree=1000))
    attempt(Settings(Polynomial, degree=150), x=2.0)
    attempt(linear_with_error(2.0**-12 - 20 * U))
    for kernel, x, message in [
        (Settings(Polynomial, degree=1001), 1.0, "degree"),
        (Settings(Polynomial, degree=151), 2.0, r"2\^300"),
        (linear_with_error(2.0**-12 - 19 * U), 1.0, r"2\^-12"),
    ]:
        with pytest.raises(LimitExceeded, match=message):
            attempt(kernel, x=x)


def test_repeated_entries_of_a_sparse_row_are_added_first():
    repeated = sparse.csr_array((np.full(2, 2.0**100), [0, 0], [0, 2]), shape=(1, 1))
    machine = Machine(LINEAR, np.ones((1, 1)), np.ones(1), 0.0)
    with pytest.raises(LimitExceeded):
        lowered_margins(machine, repeated, np.ones(1), 1.0)


@pytest.mark.parametrize("kernel", [LINEAR, Settings(Gaussian, 0.5)])
def test_either_matrix_may_be_sparse(kernel):
    X, found = np.array([[1.0, 2.0], [0.5, -1.0]]), []
    for first in (np.asarray, sparse.csr_array):
        for second in (np.asarray, sparse.csr_array):
            found.append(lowered_margins(Machine(kernel, first(X), np.ones(2), 0.5), second(X), np.ones(2), 1.0)[0])
    assert np.ptp(found, axis=0).max() < 1e-14
