"""Refuses steps that go by the types and categories that pandas inferred from the whole sample.

One gap turns a column of whole numbers into floats, one "?" turns it into text, and the categories
are all the values that occur. So a row carries word of the other rows, even once it is taken from them.
The probe gives rows the types that they would have had alone, and looks for a change in what a step makes of them.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import AdditiveChi2Sampler
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from exactbound.errors import InvalidInput
from exactbound.inputs import shown
from exactbound.models.chains import Chain, Estimator, take_apart
from exactbound.models.guards.fitted_parts import parts
from exactbound.models.guards.lookalikes import lookalike
from exactbound.models.guards.nested_steps import (
    Batches,
    all_steps,
    attempt,
    runs_users_code,
    step_name,
    suspects,
    visits,
)
from exactbound.models.guards.same_features import agree
from exactbound.models.samples import Data, Indices, as_objects, is_pandas, take_rows

# A type that more cells than this call for would be the same in almost any other sample.
_MOST_ODD_CELLS = 30
_MOST_ODD_SHARE = 0.2
_PROBED_ROWS = 8
_ENCODERS = (OneHotEncoder, OrdinalEncoder)
_INFERRED = "pandas infers each column's type and categories from all the rows, so the model depends on the sample"
_LIST_COLUMNS = "List the columns by name instead, chosen without looking at the sample or its types"
_FIX_TYPES = (
    "Fix the types inside the model, before anything reads them: X.astype(float), X.astype(str), "
    "or pandas.Categorical(column, categories=...) with categories listed beforehand"
)


def check_no_type_selector(settings: object) -> None:
    """Refuse a selector by dtype, wherever these settings or their functions hold it."""
    for part in parts(settings, into_functions=True):
        if not isinstance(part, make_column_selector):
            continue
        if part.dtype_include is not None or part.dtype_exclude is not None:
            raise InvalidInput(
                f"the model's make_column_selector picks columns by dtype, but {_INFERRED}. {_LIST_COLUMNS}, "
                "or select by pattern= alone"
            )


def check_types_unread(chain: Chain, X: Data) -> None:
    """Refuse a fitted step that would have treated a row differently, had that row been typed alone."""
    steps = list(all_steps(chain.steps))
    if any(isinstance(step, _ENCODERS) for step in steps):
        for step, (received,) in visits(chain.steps, (X,)):
            if isinstance(step, _ENCODERS):
                _check_categories(step, received)
    if not any(_reads_types(step) or _selectors(step) for step in steps):
        return
    types = _InferredTypes(X)
    for rows in types.telling_rows():
        for step, (among_others, alone) in visits(chain.steps, (take_rows(X, rows), types.alone(rows)), _advanced):
            if _reads_types(step) and _differ(step.transform, among_others, alone):
                raise InvalidInput(
                    f"the model's {step_name(step)} goes by the types or categories of its input, "
                    f"but {_INFERRED}. {_FIX_TYPES}"
                )
            for select, fitted in _selectors(step):
                # If X gives another selection, it was not read with the rows that the step was fitted on.
                if not _other_selection(select, among_others, fitted) and _other_selection(select, alone, fitted):
                    raise InvalidInput(
                        f"the model's ColumnTransformer picks columns by dtype, and a few rows of X decide which: "
                        f"{_INFERRED}. {_LIST_COLUMNS}"
                    )


def check_refit_alone(refitted: Estimator, X: Data, support: Indices, labels: Data) -> None:
    """Refuse steps whose fit on the support vectors changes once those are typed without the other rows."""
    chain = take_apart(refitted)
    if not (chain.steps and (types := _InferredTypes(X))):
        return
    steps = Pipeline([(f"step{place}", step) for place, step in enumerate(chain.steps)])

    def features(rows: Data) -> Data:
        return clone(steps).fit(rows, labels).transform(rows)

    if _differ(features, take_rows(X, support), types.alone(support)):
        raise InvalidInput(
            f"{suspects(chain.steps)} goes by the types or categories of X while it is fitted, "
            f"but {_INFERRED}. {_FIX_TYPES}"
        )


def _reads_types(step: Estimator) -> bool:
    # AdditiveChi2Sampler writes its features in the type of its input, so it truncates them for integers.
    return hasattr(step, "transform") and (runs_users_code(step) or isinstance(step, AdditiveChi2Sampler))


def _differ(function: Callable[[Data], Data], among_others: Data, alone: Data) -> bool:
    """A function that fails on the narrower types, or answers at random, shows nothing."""
    first, second = attempt(function, among_others), attempt(function, alone)
    if first is None or second is None or agree(second, first):
        return False
    return all(agree(attempt(function, among_others), first) for _ in range(3))


def _advanced(step: Estimator, batches: Batches) -> Batches | None:
    if not hasattr(step, "transform"):
        return None
    among_others, alone = (attempt(step.transform, batch) for batch in batches)
    if alone is None and isinstance(step, SimpleImputer):
        # Fitted on floats, it rejects integers. Fitted on those, it would have passed them on.
        alone = batches[1] if is_pandas(among_others) else np.asarray(batches[1])
    if among_others is None or alone is None or not agree(alone, among_others):
        return None
    return among_others, alone


def _selectors(step: Estimator) -> list[tuple[Callable[[Data], Data], Data]]:
    """Each function that picks columns, with those that it picked when the step was fitted."""
    if not isinstance(step, ColumnTransformer):
        return []
    picked = {name: columns for name, _, columns in step.transformers_}
    return [(select, picked.get(name)) for name, _, select in step.transformers if callable(select)]


def _other_selection(select: Callable[[Data], Data], X: Data, fitted: Data) -> bool:
    picked = attempt(select, X)
    return picked is not None and not np.array_equal(as_objects(picked), as_objects(fitted))


def _check_categories(encoder: Estimator, X: Data) -> None:
    """An encoder casts its categories to each column's type, and never matches text with a number."""
    lists = encoder.categories_ if isinstance(encoder.categories, str) else encoder.categories
    for column, (listed, cells) in enumerate(zip(lists, as_objects(X).T, strict=False)):
        name = getattr(encoder, "feature_names_in_", range(encoder.n_features_in_))[column]
        if cut := next(_truncated(listed, encoder.categories_[column]), None):
            raise InvalidInput(
                f"the model's {step_name(encoder)} cut the category {cut} to a whole number, as column {name} "
                f"had only those, but {_INFERRED}. Convert the column with astype(float) before fitting"
            )
        if pair := lookalike(cells.tolist(), as_objects(encoder.categories_[column]).tolist()):
            raise InvalidInput(
                f"the model's {step_name(encoder)} has the category {shown(pair[1])}, which does not match "
                f"{shown(pair[0])} in column {name}: {_INFERRED}. Give the column and its categories one type"
            )


def _truncated(listed: Sequence[object], fitted: Data) -> Iterator[object]:
    if fitted.dtype.kind in "iub":
        yield from (x for x, cast in zip(listed, fitted.tolist(), strict=False) if not isinstance(x, str) and x != cast)


@dataclass(frozen=True)
class _Narrower:
    """A column's `values` in a narrower type, which holds all but its `odd` cells."""

    dtype: type
    values: NDArray[Any]
    odd: NDArray[np.bool_]


class _InferredTypes:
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
