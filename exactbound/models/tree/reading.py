"""Reads a tree's table of nominal values, and the sets that its user declared beforehand."""

import math
import numbers
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
from scipy import sparse

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.inputs import is_sequence, refusal, shown
from exactbound.models.samples import Data, Objects, as_objects, check_unmasked, explained, is_missing
from exactbound.models.tree.language import Language
from exactbound.models.tree.spelling import SPELLED

_MOST_SPARSE_CELLS = 10**8
_MOST_DECLARED = 10**7


def read_table(X: Data) -> Objects:
    if sparse.issparse(X) and (cells := math.prod(X.shape)) > _MOST_SPARSE_CELLS:
        raise LimitExceeded(
            f"a sparse X is made dense, so it must have at most {_MOST_SPARSE_CELLS:,} cells, but has {cells:,}"
        )
    check_unmasked("X", X)
    with explained("X must be a table"):
        table = as_objects(X)
    if table.ndim != 2 or not table.size:
        raise InvalidInput(
            f"X must be a table with at least one row and one column, but has the shape {table.shape}. "
            "Reshape your data to one row for each example"
        )
    for column in range(table.shape[1]):
        with explained(f"column {column} of X must hold nominal values, such as numbers or strings"):
            distinct = set(table[:, column].tolist())
        if any(map(is_missing, distinct)):
            row = next(row for row, value in enumerate(table[:, column]) if is_missing(value))
            raise InvalidInput(
                f"X must have no NaN, infinite or missing value, but row {row}, column {column} has "
                f"{table[row, column]}. Replace these with a value of their own, such as '?'"
            )
    return table


def with_text(table: Objects, declared: Container[int]) -> Objects:
    """In a column with no declared values, one that has no spelling of its own, such as a date, becomes its text."""
    named = table.copy()
    for column, cells in enumerate(table.T):
        if column not in declared and not all(issubclass(kind, SPELLED) for kind in set(map(type, cells))):
            named[:, column] = [cell if isinstance(cell, SPELLED) else str(cell) for cell in cells]
    return named


def in_order(values: Iterable[Any]) -> tuple[Hashable, ...]:
    """The distinct values, in an order that doesn't depend on the order of the rows."""
    distinct = {value.item() if isinstance(value, np.generic) else value for value in set(values)}
    try:
        return tuple(sorted(distinct))
    except TypeError:
        return tuple(sorted(distinct, key=repr))


def read_language(
    table: Objects, y: Objects, names: Sequence[str], *, features: object, values: object, labels: object
) -> Language:
    width = table.shape[1]
    # The first of two columns with one name is the one meant.
    places = {name: place for place, name in reversed(list(enumerate(names)))}
    columns = tuple(range(width))
    if features is not None:
        columns = tuple(sorted({_position("features", x, places, width) for x in _read_set("features", features)}))
    declared = _read_values(values, places, width)
    for column in declared.keys() & columns:
        _check_within(f"column {column} of X", table[:, column], "values", declared[column])
    if labels is None:
        classes = in_order(y.tolist())
        if any(isinstance(label, float) and not label.is_integer() for label in classes):
            raise InvalidInput("y looks continuous, as it has fractions. If they are classes, declare them in labels=")
    else:
        classes = _read_set("labels", labels)
        _check_within("y", y, "labels", classes)
    return Language(columns, features is not None, classes, labels is not None, declared)


def _read_values(values: Any, places: Mapping[str, int], width: int) -> dict[int, tuple[Hashable, ...]]:
    if values is None:
        return {}
    if isinstance(values, Mapping):
        lists = values.items()
    elif getattr(values, "ndim", 1) == 2 or _holds_lists(values):
        if len(values) != width:
            raise InvalidInput(f"values must have a list for each of the {width} columns of X, but has {len(values)}")
        lists = dict(enumerate(values)).items()
    else:
        return dict.fromkeys(range(width), _read_set("values", values))
    return {
        _position("values", x, places, width): _read_set(f"values[{x!r}]", each)
        for x, each in lists
        if each is not None
    }


def _holds_lists(values: object) -> bool:
    return isinstance(values, Sequence) and not isinstance(values, range) and any(map(_is_set, values))


def _is_set(value: object) -> bool:
    return isinstance(value, Set) or (is_sequence(value) and hasattr(value, "__len__"))


def _read_set(name: str, value: Any) -> tuple[Hashable, ...]:
    # len() overflows on a huge range.
    if _is_set(value) and len(value[: _MOST_DECLARED + 1] if isinstance(value, range) else value) > _MOST_DECLARED:
        raise refusal(name, value, f"a list of at most {_MOST_DECLARED:,} values", LimitExceeded)
    if not (_is_set(value) and len(value)) or any(not isinstance(x, Hashable) or is_missing(x) for x in value):
        raise refusal(name, value, "a list of one or more values, none of them NaN")
    return in_order(value)


def _position(name: str, column: object, places: Mapping[str, int], width: int) -> int:
    if isinstance(column, str) and column in places:
        return places[column]
    if isinstance(column, numbers.Integral) and not isinstance(column, bool) and 0 <= int(column) < width:
        return int(column)
    raise refusal(f"each column in {name}", column, f"a position from 0 to {width - 1}, or a column name of X")


def _check_within(where: str, found: Objects, name: str, declared: tuple[Hashable, ...]) -> None:
    if extra := set(found.tolist()).difference(declared):
        raise InvalidInput(
            f"{where} has {shown(min(extra, key=str))}, which is not among the declared {name}, "
            f"{shown(list(declared))}. Leave {name} undeclared if they were not all known beforehand"
        )
