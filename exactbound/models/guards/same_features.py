"""Says when two batches of features are the same but for rounding."""

import numbers
from contextlib import suppress

import numpy as np
from scipy import sparse

from exactbound.models.samples import Data, Floats, as_objects, dense, is_missing

# Single-precision products round differently in batches of different sizes.
_TOLERANCE = 1e-4
_ORDINARY_SIZE = 1e4


def agree(first: Data, second: Data) -> bool:
    """Whether two batches are equal but for rounding, whatever their containers and types."""
    a, b = (x if sparse.issparse(x) else _as_array(x) for x in (first, second))
    if a.shape != b.shape:
        return False
    if 0 in b.shape:
        return True
    if sparse.issparse(a) and sparse.issparse(b):
        a, b = (sparse.csr_array(x, dtype=float) for x in (a, b))
        return not abs(a - b).max() > _TOLERANCE * abs(b).max()
    a, b = dense(a), dense(b)
    if a.dtype.kind in "biuf" and b.dtype.kind in "biuf":
        if "f" not in (a.dtype.kind, b.dtype.kind):
            return bool(np.array_equal(a, b))
        return bool(_close(a.astype(float), b.astype(float)).all())
    a, b = as_objects(a), as_objects(b)
    # A data frame that mixes floats with booleans or text gives objects.
    as_number = np.vectorize(_as_number, otypes=[float])
    a_numbers, b_numbers = as_number(a), as_number(b)
    same_number = _close(a_numbers, b_numbers) & ~np.isnan(b_numbers)
    both_text = np.vectorize(lambda x, y: isinstance(x, str) and isinstance(y, str), otypes=[bool])(a, b)
    return bool((np.vectorize(_same, otypes=[bool])(a, b) | (same_number & ~both_text)).all())


def same_numbers(first: Data, second: Data) -> bool:
    """Whether two matrices, dense or sparse, agree but for rounding."""
    if np.shape(first) != np.shape(second):
        return False
    a, b = (sparse.csr_array(x if sparse.issparse(x) else np.asarray(x), dtype=float) for x in (first, second))
    return bool((abs(a - b) - 1e-9 * abs(b)).max() <= 0)


def _as_array(batch: Data) -> Data:
    try:
        return np.asarray(batch)
    except ValueError:
        # Rows of different lengths, such as lists of words.
        return np.fromiter(batch, dtype=object)


def _as_number(cell: object) -> float:
    if isinstance(cell, numbers.Real | str | np.bool_):
        with suppress(ValueError, OverflowError):
            return float(cell)
    return np.nan


def _same(first: object, second: object) -> bool:
    if str(first) == str(second):
        return True
    with suppress(TypeError, ValueError):
        return bool((is_missing(first) and is_missing(second)) or first == second)
    return False


def _close(a: Floats, b: Floats) -> Data:
    sizes = np.abs(np.nan_to_num(np.atleast_1d(b), posinf=0, neginf=0))
    # A feature that cancels to nearly 0 errs in proportion to those computed with it. A huge one that
    # came out the same both times, such as a timestamp, must not excuse the others.
    moved = float(sizes.max(initial=0, where=a != b))
    shared = max(moved, min(float(sizes.max()), _ORDINARY_SIZE))
    slack = _TOLERANCE * (sizes.max(axis=0) + 0.01 * shared) + 1e-12 * sizes.max()
    return np.isclose(a, b, rtol=0, atol=slack, equal_nan=True)
