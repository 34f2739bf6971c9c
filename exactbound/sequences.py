"""Reads arguments that hold many numbers and are paired by position: their shapes, pandas labels and tensors."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol

from exactbound.errors import InvalidInput
from exactbound.inputs import (
    flushes_subnormals,
    is_sequence,
    read_sequence,
    refusal,
    require_few_enough,
    require_true_zero,
    shown,
)
from exactbound.numerics.real import Real

# NumPy's own limit. It also ends the reading of a list that holds itself.
_MAX_DIMENSIONS = 64


@dataclass(frozen=True)
class Shaped:
    """The numbers of one argument, row by row. A scalar has the shape ()."""

    shape: tuple[int, ...]
    numbers: list[Real]
    is_fixed: bool = True  # whether no bound is among them


class HasShape(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


def labelled_argument(arguments: Mapping[str, object]) -> Any:
    """The first Series or DataFrame, if there is one. Values pair by position, so all labels must agree."""
    found: list[tuple[str, Any]] = [(name, value) for name, value in arguments.items() if is_labelled(value)]
    for name, value in found[1:]:
        first = found[0][1]
        if value.ndim != first.ndim or not all(a.equals(b) for a, b in zip(value.axes, first.axes, strict=True)):
            raise InvalidInput(
                f"{found[0][0]} and {name} have different labels; align them, or pass .to_numpy() to pair by position"
            )
    return found[0][1] if found else None


def check_size(name: str, value: object) -> int:
    """Refuses nested sequences that hold too many numbers, before any is copied. Rows may be shared, or ranges.

    Gives the count of the innermost items, which is 0 for a scalar or an iterator.
    """
    rows: dict[int, Any] = {id(value): value} if _size(value) else {}
    repeats = Counter(list(rows))
    for _ in range(_MAX_DIMENSIONS + 1):
        sizes = [(row, _size(row) * repeats[key]) for key, row in rows.items()]
        require_few_enough(name, sum(size for row, size in sizes if isinstance(row, range)), stored=False)
        require_few_enough(name, sum(size for _, size in sizes), stored=True)
        inner = [(item, repeats[key]) for key, row in rows.items() for item in _rows_among(row)]
        if not inner:
            return sum(size for _, size in sizes)
        rows, repeats = {id(item): item for item, _ in inner}, Counter()
        for item, times in inner:
            repeats[id(item)] += times
    raise InvalidInput(f"{name} must have at most {_MAX_DIMENSIONS} dimensions")


def require_true_zeros(value: Any) -> None:
    """Refuses subnormal floats while the processor flushes them, before any conversion can turn one into 0."""
    if not flushes_subnormals():
        return
    if is_labelled(value):
        value = [column.to_numpy() for _, column in value.items()] if value.ndim > 1 else value.to_numpy()
    if not hasattr(value, "flat") and (hasattr(value, "__array__") or _is_buffer(value)):
        import numpy

        # With no dtype given, the floats keep their width and their bits.
        value = numpy.asarray(value.detach() if hasattr(value, "detach") else value)
    if hasattr(value, "flat") and value.dtype.kind == "f":
        for zero in value[value == 0]:
            require_true_zero(zero)
    elif hasattr(value, "flat") and value.dtype.kind == "O":
        require_true_zeros(list(value.flat))
    elif isinstance(value, Sequence) and not isinstance(value, str | range):
        for item in value:
            require_true_zeros(item)
    elif isinstance(value, float) and not value:
        require_true_zero(value)


def _is_buffer(value: Any) -> bool:
    try:
        memoryview(value)
    except TypeError:
        return False
    return True


def read_shaped(name: str, value: object, read: Callable[[str, object], Real]) -> Shaped:
    """A scalar, a flat sequence, nested lists, or an array or a DataFrame of any shape."""
    check_size(name, value)
    require_true_zeros(value)
    shape, items = _flattened(name, value)
    numbers = [read(place, item) for place, item in zip(_places(name, shape), items, strict=True)]
    return Shaped(shape, numbers, all(getattr(item, "_is_fixed", True) for item in items))


def shared_shape(arguments: Mapping[str, HasShape]) -> tuple[int, ...]:
    """The one shape of all that are not scalars. Broadcasting would pair a row with a column unasked."""
    shapes = {name: argument.shape for name, argument in arguments.items() if argument.shape}
    if len(set(shapes.values())) > 1:
        found = ", ".join(f"{name} has {' x '.join(map(str, shape))}" for name, shape in shapes.items())
        raise InvalidInput(f"the sequences must have the same length in every dimension, but {found}")
    return next(iter(shapes.values()), ())


def place_of(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def without_tensors(name: str, value: Any) -> Any:
    """A PyTorch tensor, or a list of them, as NumPy arrays of the same numbers. Anything else is left as it is."""
    torch = sys.modules.get("torch")
    if torch is None:
        return value
    if isinstance(value, torch.Tensor):
        return _tensor_as_array(name, value, torch)
    if isinstance(value, list | tuple) and any(issubclass(kind, torch.Tensor) for kind in set(map(type, value))):
        return [
            _tensor_as_array(place_of(name, (index,)), item, torch) if isinstance(item, torch.Tensor) else item
            for index, item in enumerate(value)
        ]
    return value


def _tensor_as_array(name: str, tensor: Any, torch: Any) -> Any:
    if tensor.device.type != "cpu":
        raise InvalidInput(f"{name} must be on the CPU, but is on {tensor.device}; pass {name}.cpu()")
    if tensor.layout != torch.strided:
        raise InvalidInput(f"{name} must be a dense tensor, but has the layout {tensor.layout}; pass {name}.to_dense()")
    try:
        require_few_enough(name, tensor.numel(), stored=True)
        # NumPy lacks most of the short floats, and float32 holds them all exactly.
        is_short = tensor.is_floating_point() and tensor.element_size() < 4
        return (tensor.detach().float() if is_short else tensor).numpy(force=True)
    except InvalidInput:
        raise
    except (TypeError, ValueError, RuntimeError) as error:
        raise InvalidInput(f"{name} must be a plain tensor of numbers, but PyTorch says: {shown(error)}") from error


def is_labelled(value: object) -> bool:
    # A library that was never imported made no argument, and importing it would be slow.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def _is_array(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray) and value.ndim > 0


def _size(value: Any) -> int:
    if isinstance(value, range):
        # A slice keeps the length of a vast range from overflowing.
        return len(value[: sys.maxsize])
    if _is_array(value) or is_labelled(value):
        return int(value.size)
    return len(value) if is_sequence(value) and isinstance(value, Sized) else 0


def _is_row(value: object) -> bool:
    """Whether the value can be part of a larger array. Labels would be lost there, so pandas objects cannot."""
    return isinstance(value, list | tuple | range) or _is_array(value)


def _rows_among(items: object) -> list[object]:
    if not isinstance(items, list | tuple) or set(map(type, items)) <= {int, float, str}:
        return []
    return [item for item in items if _is_row(item)]


def _flattened(name: str, value: Any) -> tuple[tuple[int, ...], list[object]]:
    if is_labelled(value) and value.ndim > 1:
        # A common dtype would round long integers beside floats.
        value = value.astype(object).to_numpy()
    if _is_array(value) and value.ndim > 1:
        return value.shape, read_sequence(name, list(value.flat))
    if not is_sequence(value) and getattr(value, "ndim", 0) == 0:
        return (), [value]
    items = read_sequence(name, value)
    if not _rows_among(value):
        return (len(items),), items
    rows = [_flattened(name, item) for item in items if _is_row(item)]
    if len(rows) < len(items) or len({shape for shape, _ in rows}) > 1:
        raise refusal(name, value, "rectangular; flatten rows of different lengths and join them")
    return (len(rows), *rows[0][0]), [item for _, row in rows for item in row]


def _places(name: str, shape: tuple[int, ...]) -> Iterator[str]:
    return (place_of(name, index) for index in product(*map(range, shape)))
