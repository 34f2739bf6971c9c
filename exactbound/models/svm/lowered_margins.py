"""Normalised margins, each lowered past its rounding error (docs/model-rounding.md)."""

import numpy as np
from scipy import sparse

from exactbound.errors import LimitExceeded
from exactbound.float64.float_functions import ROUNDOFF
from exactbound.models.samples import Floats
from exactbound.models.svm.decision_function import Machine
from exactbound.models.svm.kernels import Gaussian, Matrix, Polynomial

# Within these limits nothing overflows, and adding _FLOOR to each scale covers all that underflows.
LARGEST = 2.0**100
_LARGEST_KERNEL = 2.0**300
_MOST_DEGREE = 1000
_FLOOR = 2.0**-100
_MOST_ERROR = 2.0**-12
_BLOCK_ENTRIES = 1 << 20


def lowered_margins(machine: Machine, X: Matrix, signs: Floats, constant: float) -> tuple[Floats, float]:
    """A lower bound on each y·f(x)/(|w|·|Φ(x)|), and the most that any lies below its value in floats."""
    vectors, X = _alike(machine.vectors, X)
    _check_sizes(machine, vectors, X)
    weights, intercept = machine.weights, machine.intercept
    kernel = machine.kernel.family(machine.kernel, vectors, X)
    error = kernel.error + (2 * len(weights) + 16) * ROUNDOFF
    if error > _MOST_ERROR:
        raise LimitExceeded(
            f"rounding could move this kernel by {error:.1g}, and the limit is 2^-12: scale the features down "
            "by fixed constants, or fit and bound on dense X"
        )
    # The proof needs 1.01·error. The rest covers the rounding of the allowances themselves, and of the quotient.
    slack = 2 * error

    diagonal = _diagonal(kernel, X)
    reach = np.sqrt(diagonal) + _FLOOR
    mass = np.abs(weights) @ (np.sqrt(_diagonal(kernel, vectors)) + _FLOOR) + _FLOOR
    on_constant = intercept / constant if intercept else 0.0

    scores = signs * (_weighted_sums(kernel, X, weights) + intercept)
    least_scores = scores - slack * (mass * reach + abs(intercept))
    w_square = weights @ _weighted_sums(kernel, vectors, weights) + on_constant * on_constant
    w_error = slack * (mass * mass + on_constant * on_constant)
    x_square = diagonal + constant * constant
    x_error = slack * (reach * reach + constant * constant)

    def quotients(numerators: Floats, outward: Floats | float, undefined: float) -> Floats:
        w_length = np.sqrt(np.maximum(w_square + outward * w_error, 0.0))
        lengths = w_length * np.sqrt(np.maximum(x_square + outward * x_error, 0.0))
        with np.errstate(over="ignore"):
            ratios = np.divide(numerators, lengths, out=np.full_like(numerators, undefined), where=lengths > 0)
        return np.asarray(np.clip(ratios, -1.0, 1.0))

    # Longer vectors lower a positive margin, and shorter ones a negative margin.
    lowered = quotients(least_scores, np.where(least_scores >= 0, 1.0, -1.0), -1.0)
    return lowered, float((quotients(scores, 0.0, 0.0) - lowered).max())


def _weighted_sums(kernel: Polynomial | Gaussian, rows: Matrix, weights: Floats) -> Floats:
    step = max(_BLOCK_ENTRIES // len(weights), 1)
    return np.concatenate([kernel.block(rows[at : at + step]) @ weights for at in range(0, rows.shape[0], step)])


def _diagonal(kernel: Polynomial | Gaussian, rows: Matrix) -> Floats:
    with np.errstate(over="ignore"):
        diagonal = kernel.diagonal(rows)
    if not diagonal.max() <= _LARGEST_KERNEL:
        raise LimitExceeded(f"k(x, x) must be at most 2^300, but reaches {diagonal.max():.3g}: lower gamma or degree")
    return diagonal


def _alike(vectors: Matrix, X: Matrix) -> list[Matrix]:
    if not (sparse.issparse(vectors) or sparse.issparse(X)):
        return [np.asarray(rows, dtype=np.float64) for rows in (vectors, X)]
    both = [sparse.csr_array(rows, dtype=np.float64, copy=True) for rows in (vectors, X)]
    for rows in both:
        rows.sum_duplicates()
    return both


def _check_sizes(machine: Machine, vectors: Matrix, X: Matrix) -> None:
    if machine.kernel.degree > _MOST_DEGREE:
        raise LimitExceeded(f"degree must be at most {_MOST_DEGREE:,}, but is {machine.kernel.degree}")
    numbers = np.append(machine.weights, [machine.intercept, machine.kernel.gamma, machine.kernel.offset])
    for name, values in (("X", X), ("the model's vectors", vectors), ("the model's coefficients", numbers)):
        size = np.maximum(values.max(), -values.min())
        if not size <= LARGEST:
            raise LimitExceeded(f"the numbers in {name} must be at most 2^100 in size, but reach {size:.3g}")
