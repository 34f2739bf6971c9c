"""Gives rows of a pandas frame the types that they would have had without the rest of the sample.

One gap turns a column of whole numbers into floats, one "?" turns it into text, and the categories
are all the values that occur. So a row carries word of the other rows, even once it is taken from them.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.models.samples import Data, Indices, is_pandas, take_rows

# A type that more cells than this call for would be the same in almost any other sample.
_MOST_ODD_CELLS = 30
_MOST_ODD_SHARE = 0.2
_PROBED_ROWS = 8


@dataclass(frozen=True)
class _Narrower:
    """A column's `values` in a narrower type, which holds all but its `odd` cells."""

    dtype: type
    values: NDArray[Any]
    odd: NDArray[np.bool_]


class InferredTypes:
    """The columns of X whose types or categories could have been different in another sample."""

    def __init__(self, X: Data) -> None:
        self._X = X
        self._narrower: dict[int, list[_Narrower]] = {}
        self._categorical: list[int] = []
        for place, column in enumerate(_columns(X)):
            if column.dtype == "category":
                if not _is_declared(column.dtype):
                    self._categorical.append(place)
            elif narrower := _narrower_types(column):
                self._narrower[place] = narrower

    def __bool__(self) -> bool:
        return bool(self._narrower or self._categorical)

    def alone(self, rows: Indices) -> Data:
        """These rows, typed by their own values."""
        taken = take_rows(self._X, rows)
        columns = _columns(taken)
        for place in self._categorical:
            columns[place] = columns[place].cat.remove_unused_categories()
        pandas = sys.modules["pandas"]
        for place, options in self._narrower.items():
            for narrower in options:
                if not narrower.odd[rows].any():
                    values: NDArray[Any] = narrower.values[rows].astype(narrower.dtype)
                    columns[place] = pandas.Series(values, taken.index, name=columns[place].name)
        if taken.ndim == 1:
            return columns[0]
        retyped = pandas.DataFrame({place: column.array for place, column in enumerate(columns)}, taken.index)
        return retyped.set_axis(taken.columns, axis=1)

    def telling_rows(self) -> list[Indices]:
        """Single rows, among which each narrower type and a category other than the first are likely to show."""
        if not self:
            return []
        m = len(self._X)
        odd_cells = sum((each.odd for options in self._narrower.values() for each in options), np.zeros(m))
        rows = {int(odd_cells.argmin()), *np.linspace(0, m - 1, _PROBED_ROWS, dtype=int).tolist()}
        columns = _columns(self._X) if self._categorical else []
        rows.update(int(columns[place].cat.codes.argmax()) for place in self._categorical[:_PROBED_ROWS])
        return [np.array([row]) for row in sorted(rows)]


def _columns(X: Data) -> list[Any]:
    if not is_pandas(X):
        return []
    return [X] if X.ndim == 1 else [column for _, column in X.items()]


def _is_declared(dtype: Any) -> bool:
    """pandas never infers an order such as low < medium < high."""
    return bool(dtype.ordered and not dtype.categories.is_monotonic_increasing)


def _narrower_types(column: Any) -> list[_Narrower]:
    """From the widest to the narrowest."""
    is_text = column.dtype.kind == "O"
    if not (is_text or (column.dtype.kind == "f" and column.dtype.itemsize == 8)):
        return []
    gaps = column.isna().to_numpy()
    if is_text and sys.modules["pandas"].api.types.infer_dtype(column) == "boolean":
        options = [_Narrower(bool, column.to_numpy(), gaps)]
    else:
        numbers = _as_numbers(column)
        with np.errstate(invalid="ignore"):
            whole = (numbers == np.rint(numbers)) & (np.abs(numbers) < 2.0**53)
        options = [_Narrower(float, numbers, np.isnan(numbers) & ~gaps)] if is_text else []
        options.append(_Narrower(np.int64, numbers, ~whole))
    return [narrower for narrower in options if _are_few(narrower.odd, gaps)]


def _as_numbers(column: Any) -> NDArray[np.float64]:
    """NaN wherever a cell is no number."""
    if column.dtype.kind != "f":
        column = sys.modules["pandas"].to_numeric(column.astype(str), errors="coerce")
    return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))


def _are_few(odd: NDArray[np.bool_], gaps: NDArray[np.bool_]) -> bool:
    return bool(0 < odd.sum() <= _MOST_ODD_CELLS and (odd & ~gaps).sum() <= _MOST_ODD_SHARE * len(odd))
