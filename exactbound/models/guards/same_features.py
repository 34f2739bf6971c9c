"""Says when two batches of features are the same, and when two different values only look it."""

import numbers
from collections.abc import Collection, Hashable
from contextlib import suppress

import numpy as np
from scipy import sparse

from exactbound.models.samples import Data, Floats, as_objects, dense, is_missing

# Single-precision products round differently in batches of different sizes.
_TOLERANCE = 1e-4
_ORDINARY_SIZE = 1e4
_TRUTH_VALUES = {"true": 1.0, "false": 0.0}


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


def lookalike(values: Collection[object], known: Collection[object]) -> tuple[object, object] | None:
    """A value that is not known, with a known one of another kind that is written alike, such as "3" with 3."""
    distinct = {x for x in known if isinstance(x, Hashable)}
    by_look = {_look(x): x for x in distinct}
    for value in dict.fromkeys(x for x in values if isinstance(x, Hashable)):
        if value not in distinct and (look := _look(value)) in by_look and kind(value) != kind(by_look[look]):
            return value, by_look[look]
    return None


def kind(value: object) -> str:
    if isinstance(value, str):
        return "text"
    return "bytes" if isinstance(value, bytes) else "other"


def _look(value: object) -> object:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
        return _TRUTH_VALUES.get(value.lower(), value)
    return value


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
