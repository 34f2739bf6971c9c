"""Reads array arguments: their shapes, and each distinct element once, exactly."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from exactbound.declarations.domains import Value
from exactbound.declarations.parameters import Parameter
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import (
    require_few_enough,
)
from exactbound.sequences import check_size

Array: TypeAlias = np.ndarray[Any, Any]


def as_array(name: str, value: Any) -> Array:
    check_size(name, value)
    if np.ma.is_masked(value):
        raise InvalidInput(f"{name} has masked elements; fill them or leave them out")
    # NumPy would round a long int in a list with floats, and print a float in a list with text.
    plain = isinstance(value, np.ndarray) or isinstance(getattr(value, "dtype", None), np.dtype)
    try:
        if hasattr(value, "columns") and hasattr(value, "astype"):
            value = value.astype(object)
        array = np.asarray(value) if plain else np.asarray(value, dtype=object)
    except ValueError:
        raise InvalidInput(f"{name} must be rectangular, but its rows differ in length") from None
    if array.dtype.kind not in "iufUOT":
        raise InvalidInput(f"{name} must hold numbers, but its dtype is {array.dtype}")
    return array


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


def read_each(parameter: Parameter[Value], array: Array) -> tuple[list[Value], Array]:
    """The distinct values, read exactly, and for each element its place among them."""
    values: list[Value] = []
    places: dict[object, int] = {}
    codes = []
    for position, value in enumerate(array.ravel().tolist()):
        # Other types may have no hash, or like True may equal a number that they must not stand for.
        key = value if type(value) in (int, float, str) else (id(value),)
        if key not in places:
            places[key] = len(values)
            try:
                values.append(parameter.read(value))
            except (InvalidInput, Undecided) as fault:
                raise located(fault, parameter.name, position, array.shape) from None
        codes.append(places[key])
    return values, np.array(codes, np.int64).reshape(array.shape)


def located(fault: Exception, what: str, position: int, shape: tuple[int, ...]) -> Exception:
    index = ", ".join(map(str, np.unravel_index(position, shape))) if shape else ""
    return type(fault)(f"{fault} (at {what}[{index}])" if shape else str(fault))
