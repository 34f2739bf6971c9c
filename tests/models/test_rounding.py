"""The proved error bounds, against Arb at 1,400 bits."""

import tracemalloc

import numpy as np
import pytest
from flint import arb, ctx
from scipy import sparse

from exactbound import LimitExceeded
from exactbound.models.svm.decision_function import Machine
from exactbound.models.svm.kernels import Gaussian, Polynomial, Settings
from exactbound.models.svm.lowered_margins import lowered_margins

KERNELS = [
    Settings(Polynomial),
    Settings(Polynomial, 0.3, 1.5, 5),
    Settings(Polynomial, 2.0, 0.0, 0),
    Settings(Gaussian, 0.7),
]


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(1400):
        yield


def true_margins(machine, X, signs, constant):
    settings = machine.kernel

    def k(x, s):
        pairs = [(arb(a), arb(b)) for a, b in zip(x.tolist(), s.tolist(), strict=True)]
        if settings.family is Gaussian:
            return (-settings.gamma * sum((a - b) * (a - b) for a, b in pairs)).exp()
        return (settings.gamma * sum(a * b for a, b in pairs) + settings.offset) ** settings.degree

    def h(x):
        return sum(float(a) * k(x, s) for a, s in zip(machine.weights, machine.vectors, strict=True))

    b, c = arb(machine.intercept), arb(constant)
    w = sum(float(a) * h(s) for a, s in zip(machine.weights, machine.vectors, strict=True)) + (b / c) ** 2
    return [float(y) * (h(x) + b) / (w * (k(x, x) + c * c)).sqrt() for x, y in zip(X, signs, strict=True)]


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("scale", "offset", "twins", "most_loss"),
    [
        pytest.param(1, 0, False, 1e-9, id="plain"),
        pytest.param(1, 1e4, False, 1e-3, id="far from the origin"),
        pytest.param(1e-170, 0, False, 1e-9, id="underflow"),
        pytest.param(1, 0, True, 2, id="cancelling weights"),
    ],
)
def test_margins_never_exceed_the_true_ones(container, kernel, scale, offset, twins, most_loss):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(24, 4)) * scale + offset
    vectors, weights = X[:8], rng.normal(size=8)
    if twins:
        vectors, weights = np.vstack([vectors, vectors + 1e-9]), np.concatenate([weights, -weights]) * 1e9
    signs = rng.choice([-1.0, 1.0], size=24)
    machine = Machine(kernel, vectors, weights, 0.25)
    lowered, allowance = lowered_margins(machine, container(X), signs, 2.0)
    losses = [true - low for true, low in zip(true_margins(machine, X, signs, 2.0), lowered.tolist(), strict=True)]
    assert all(0 < loss < most_loss for loss in losses)
    assert 0 < allowance < most_loss


def test_dense_gaussian_kernel_loses_nothing_to_a_huge_offset():
    X = np.random.default_rng(2).normal(size=(20, 3)) + 1e9
    machine, signs = Machine(Settings(Gaussian, 0.5), X[:5], np.arange(-2.0, 3), 0.1), np.ones(20)
    lowered, _ = lowered_margins(machine, X, signs, 1.0)
    assert all(0 < t - low < 1e-10 for t, low in zip(true_margins(machine, X, signs, 1), lowered.tolist(), strict=True))
    with pytest.raises(LimitExceeded, match="dense X"):
        lowered_margins(machine, sparse.csr_matrix(X), signs, 1.0)


@pytest.mark.parametrize(
    ("kernel", "size", "message"),
    [
        (Settings(Polynomial), 1e200, r"2\^100"),
        (Settings(Polynomial, 1.0, 0.0, 500), 10.0, r"2\^300"),
        (Settings(Polynomial, 1.0, 0.0, 10**9), 0.1, "degree"),
    ],
)
def test_sizes_outside_the_proof_are_refused(kernel, size, message):
    X = np.full((2, 2), size)
    with pytest.raises(LimitExceeded, match=message):
        lowered_margins(Machine(kernel, X, np.ones(2), 0.0), X, np.ones(2), 1.0)


def test_kernel_is_computed_in_blocks():
    X = np.random.default_rng(3).normal(size=(20000, 4))
    machine = Machine(Settings(Polynomial), X[:4000], np.ones(4000), 0.0)
    tracemalloc.start()
    lowered, _ = lowered_margins(machine, X, np.ones(20000), 1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # The whole kernel matrix would take 640 MB.
    assert peak < 50e6
    w = X[:4000].sum(axis=0)
    assert lowered == pytest.approx(X @ w / np.linalg.norm(w) / np.sqrt((X * X).sum(axis=1) + 1), abs=1e-7)
