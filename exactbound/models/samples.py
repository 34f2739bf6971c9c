"""Reads the examples and labels that come with a model, in any container that scikit-learn takes."""

import math
import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

from exactbound.errors import InvalidInput
from exactbound.inputs import refusal, shown

# The Rows of protocols.py, inside the package, where the code looks at run time for which container it has.
Data: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
# Python objects, so that labels of any two types can be compared.
Objects: TypeAlias = NDArray[np.object_]


def count_rows(name: str, data: Data) -> int:
    if sparse.issparse(data):
        return int(data.shape[0])
    if hasattr(data, "__array__") and not hasattr(data, "__len__"):
        data = np.asarray(data)
    shape = getattr(data, "shape", None)
    if shape == () or isinstance(data, str | bytes | Mapping | Set) or not hasattr(data, "__len__"):
        raise refusal(name, data, "an array, a data frame or a list, with one entry for each example")
    return int(shape[0]) if shape else len(data)


def is_pandas(data: Data) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.Series | pandas.DataFrame)


def take_rows(data: Data, rows: Indices) -> Data:
    return data.tocsr()[rows] if sparse.issparse(data) else _safe_indexing(data, rows)


def dense(data: Data) -> NDArray[Any]:
    return np.asarray(data.toarray() if sparse.issparse(data) else data)


def as_objects(data: Data) -> Objects:
    if is_pandas(data):
        # NumPy would first round a frame's large integers to the floats of its other columns.
        return np.asarray(data.to_numpy(dtype=object))
    # Without the dtype, NumPy would turn the list [1, "a", nan] into three strings.
    return np.asarray(data.toarray() if sparse.issparse(data) else data, dtype=object)


def is_missing(value: object) -> bool:
    if value is None or (isinstance(value, float | np.floating) and math.isinf(value)):
        return True
    try:
        return bool(value != value)
    except TypeError:
        # pandas.NA has no truth value.
        return True


def read_labels(X: Data, y: Data, *, several_outputs: bool = False) -> Objects:
    """One label for each row of X, none missing."""
    examples, count = count_rows("X", X), count_rows("y", y)
    if examples != count:
        raise InvalidInput(f"X and y must have the same length, but X has {examples} rows and y has {count}")
    if not count:
        raise InvalidInput("X and y must hold at least one example, but are empty")
    _check_aligned(X, y)
    check_unmasked("X", X)
    check_unmasked("y", y)
    labels = as_objects(y)
    if labels.shape == (count, 1):
        labels = labels[:, 0]
    if labels.ndim > (2 if several_outputs else 1):
        raise InvalidInput(f"y must hold one label for each example, but has the shape {labels.shape}")
    with explained("y must hold labels, such as numbers or strings"):
        distinct = set(labels.ravel().tolist())
    if any(map(is_missing, distinct)):
        where = next(index for index, label in np.ndenumerate(labels) if is_missing(label))
        raise InvalidInput(f"y must have no NaN, infinite or missing label, but row {where[0]} has {labels[where]}")
    return labels


def check_unmasked(name: str, data: Data) -> None:
    if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        raise InvalidInput(f"{name} must have no masked entry, as the value under it would be read: use .filled()")


def _check_aligned(X: Data, y: Data) -> None:
    """Rows pair by position. The index 0, 1, 2, ... is only a default, unless the other one is a shuffle of it."""
    if not (is_pandas(X) and is_pandas(y)) or X.index.equals(y.index):
        return
    positions = sys.modules["pandas"].RangeIndex(len(X))
    for default, other in ((X.index, y.index), (y.index, X.index)):
        if default.equals(positions) and set(other) != set(positions):
            return
    raise InvalidInput(
        "X and y have different pandas indexes, so their rows may not belong together: "
        "align them with y.loc[X.index], or pass y.to_numpy() to pair them by position"
    )


def check_known(labels: Objects, classes: Data) -> None:
    known = as_objects(classes).tolist()
    if unknown := set(labels.tolist()).difference(known):
        raise InvalidInput(
            f"y must hold only the model's {len(known)} classes, {shown(known)}, "
            f"but also has {shown(min(unknown, key=str))}"
        )


def count_errors(predicted: Objects, labels: Objects) -> int:
    """On how many examples the predictions are wrong, in any output."""
    if predicted.size != labels.size or predicted.shape[:1] != labels.shape[:1]:
        raise InvalidInput(f"the model's predictions have the shape {predicted.shape}, but y has {labels.shape}")
    _check_discrete("the model's predictions", predicted, labels)
    _check_discrete("y", labels, predicted)
    wrong = predicted.reshape(labels.shape) != labels
    return int(wrong.reshape(len(labels), -1).any(axis=1).sum())


def _check_discrete(name: str, these: Objects, others: Objects) -> None:
    """Probabilities or scores would make every example an error."""
    fractions = {x for x in these.ravel().tolist() if isinstance(x, float) and not x.is_integer()}
    if len(fractions) > 1 and fractions.isdisjoint(others.flat):
        raise InvalidInput(f"{name} must hold labels, and not scores such as {min(fractions)}: turn them into classes")


@contextmanager
def explained(problem: str, remedy: str = "") -> Iterator[None]:
    """Turns scikit-learn's complaint about its input into this library's error."""
    try:
        yield
    except InvalidInput:
        raise
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        reason = " ".join(str(error).split("\n")[:2]).split(". ")[0].strip().rstrip(".")
        raise InvalidInput(f"{problem}: {reason}" + (f". {remedy}" if remedy else "")) from error
