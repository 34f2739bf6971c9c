"""Kernels in floats, each with a bound on its rounding error (docs/model-rounding.md).

`error` is a κ such that each computed k(x, s) is within κ·√(k(x, x)·k(s, s)) of the true one.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from exactbound.float64.float_functions import DECAY_ERROR, ROUNDOFF, decay
from exactbound.models.samples import Floats, dense

# Rows of doubles, as an array or in canonical CSR form. Two that meet are both dense or both sparse.
Matrix: TypeAlias = Any
_NEGLIGIBLE = 2.0**-36


class Polynomial:
    """(gamma·x·s + offset)^degree, between any row x of X or of `vectors` and each row s of `vectors`."""

    def __init__(self, settings: "Settings", vectors: Matrix, X: Matrix) -> None:
        self._settings, self._columns = settings, _transposed(vectors)
        self.error = settings.degree * _dot_error(vectors, X)

    def diagonal(self, rows: Matrix) -> Floats:
        return self._of_products(_squared_lengths(rows))

    def block(self, rows: Matrix) -> Floats:
        return self._of_products(dense(rows @ self._columns))

    def _of_products(self, base: Floats) -> Floats:
        base *= self._settings.gamma
        base += self._settings.offset
        power = np.ones_like(base)
        for _ in range(self._settings.degree):
            power *= base
        return power


class Gaussian:
    """exp(−gamma·|x − s|²), for the same x and s."""

    def __init__(self, settings: "Settings", vectors: Matrix, X: Matrix) -> None:
        self._gamma, self._vectors, self._columns = settings.gamma, vectors, _transposed(vectors)
        self._squares = _squared_lengths(vectors)
        # |x|² + |s|² − 2x·s is quick, but errs in proportion to (|x| + |s|)². Differences don't cancel.
        relative = _dot_error(vectors, X)
        cancelled = relative * 4 * self._gamma * float(max(self._squares.max(), _squared_lengths(X).max()))
        self._expand = sparse.issparse(X) or cancelled <= _NEGLIGIBLE
        self.error = DECAY_ERROR + (cancelled if self._expand else relative)

    def diagonal(self, rows: Matrix) -> Floats:
        return np.ones(rows.shape[0])

    def block(self, rows: Matrix) -> Floats:
        if self._expand:
            distances = dense(rows @ self._columns)
            distances *= -2.0
            distances += self._squares
            distances += _squared_lengths(rows)[:, None]
        else:
            distances = cdist(rows, self._vectors, "sqeuclidean")
        distances *= self._gamma
        return decay(distances)


@dataclass(frozen=True)
class Settings:
    """Which kernel. The defaults make a polynomial the plain dot product."""

    family: type[Polynomial | Gaussian]
    gamma: float = 1.0
    offset: float = 0.0
    degree: int = 1


def _dot_error(vectors: Matrix, X: Matrix) -> float:
    """Covers a sum of products over the features, and three more roundings. Adding a zero is exact."""
    terms = max(np.diff(rows.indptr).max() if sparse.issparse(rows) else rows.shape[1] for rows in (vectors, X))
    return 2 * (int(terms) + 3) * ROUNDOFF


def _squared_lengths(rows: Matrix) -> Floats:
    squares = rows.multiply(rows).sum(axis=1) if sparse.issparse(rows) else np.einsum("ij,ij->i", rows, rows)
    return np.asarray(squares, dtype=np.float64).ravel()


def _transposed(rows: Matrix) -> Matrix:
    return rows.T.tocsr() if sparse.issparse(rows) else rows.T
