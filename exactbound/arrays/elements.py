"""Reads array arguments: their shapes, and each distinct element once, exactly."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic, TypeAlias

import numpy as np

from exactbound.declarations.domains import Value
from exactbound.declarations.parameters import Parameter
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import require_few_enough
from exactbound.sequences import check_size, require_true_zeros

Array: TypeAlias = np.ndarray[Any, Any]

_PLAIN_TYPES = {int, float, *(np.dtype(code).type for code in np.typecodes["AllInteger"] + "efd")}


def as_array(name: str, value: Any) -> Array:
    check_size(name, value)
    require_true_zeros(value)
    if np.ma.is_masked(value):
        raise InvalidInput(f"{name} has masked elements; fill them or leave them out")
    # NumPy would round a long int in a list with floats, and print a float in a list with text.
    plain = isinstance(value, np.ndarray) or isinstance(getattr(value, "dtype", None), np.dtype)
    try:
        if hasattr(value, "columns") and hasattr(value, "astype"):
            plain = _has_one_dtype(value)
            value = value if plain else value.astype(object)
        array = np.asarray(value) if plain else np.asarray(value, dtype=object)
    except ValueError:
        raise InvalidInput(f"{name} must be rectangular, but its rows differ in length") from None
    if array.dtype.kind not in "iufUOT":
        raise InvalidInput(f"{name} must hold numbers, but its dtype is {array.dtype}")
    return array


def _has_one_dtype(frame: Any) -> bool:
    dtypes = set(getattr(frame, "dtypes", ()))
    return len(dtypes) == 1 and all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes)


def common_shape(given: Mapping[str, Array], labelled: Any) -> tuple[int, ...]:
    shapes = ", ".join(f"{name} has {array.shape}" for name, array in given.items())
    try:
        shape = np.broadcast_shapes(*(array.shape for array in given.values()))
    except ValueError:
        raise InvalidInput(f"the shapes must broadcast together, but {shapes}") from None
    require_few_enough("the result", math.prod(shape), stored=True)
    if labelled is not None and shape != labelled.shape:
        raise InvalidInput(f"the result must fit the pandas labels, but {shapes}; pass .to_numpy() to drop them")
    return shape


class Argument(Generic[Value]):
    """One array argument, broadcast to the result's shape. It reads each distinct element at most once."""

    def __init__(self, parameter: Parameter[Value], array: Array, shape: tuple[int, ...]) -> None:
        self.parameter, self.array, self.shape = parameter, array, shape
        self.values: list[Value] = []
        self._codes: dict[object, int] = {}
        # An element that is known by its identity must stay alive.
        self._kept: list[object] = []

    @cached_property
    def is_plain(self) -> bool:
        """Whether all elements are integers, or floats of at most 64 bits."""
        if self.array.dtype.kind == "O":
            return set(map(type, self.array.flat)) <= _PLAIN_TYPES
        return self.array.dtype.kind in "iuf" and self.array.dtype.itemsize <= 8

    def piece(self, places: slice) -> Array:
        """The elements at a run of the result's flat positions, or the one that stands for them all."""
        if self.array.size == 1:
            return self.array.reshape(1)
        spread = np.broadcast_to(self.array, self.shape)
        return spread.reshape(-1)[places] if spread.ndim == 1 or spread.flags.c_contiguous else spread.flat[places]

    def code_of(self, element: object) -> int:
        """The place of the element's exact value in `values`."""
        # Other types may have no hash, or like True may equal a number that they must not stand for.
        key = element if type(element) in (int, float, str) else (id(element),)
        if key not in self._codes:
            self.values.append(self.parameter.read(element))
            self._codes[key] = len(self.values) - 1
            self._kept.append(element)
        return self._codes[key]

    def codes_at(self, positions: Array) -> Array:
        """`code_of` at these flat positions of the result. A bad element is named by its place in this argument."""
        own, repeats = np.unique(self._own_positions(positions), return_inverse=True)
        codes = []
        for position, element in zip(own.tolist(), self._elements_at(own), strict=True):
            try:
                codes.append(self.code_of(element))
            except (InvalidInput, Undecided) as fault:
                raise located(fault, self.parameter.name, position, self.array.shape) from None
        return np.array(codes, np.int64)[repeats]

    def extremes(self) -> list[Value]:
        """Some of the values, with the least and the greatest among them. No element may be bad."""
        elements = [self.array.min(), self.array.max()] if self.is_plain else self.array.ravel().tolist()
        return [self.values[code] for code in sorted(set(map(self.code_of, elements)))]

    def _own_positions(self, positions: Array) -> Array:
        if self.array.size == 1:
            return np.zeros_like(positions)
        index = np.unravel_index(positions, self.shape)[-self.array.ndim :]
        # An axis of length 1 is broadcast, and clipping takes every index on it to 0.
        return np.asarray(np.ravel_multi_index(index, self.array.shape, mode="clip"))

    def _elements_at(self, own: Array) -> list[object]:
        array = np.atleast_1d(self.array)
        return list(array[np.unravel_index(own, array.shape)].tolist())


def located(fault: Exception, what: str, position: int, shape: tuple[int, ...]) -> Exception:
    index = ", ".join(map(str, np.unravel_index(position, shape))) if shape else ""
    return type(fault)(f"{fault} (at {what}[{index}])" if shape else str(fault))
