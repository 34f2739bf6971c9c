"""Private copies of long arrays, read from their bits so that flush-to-zero modes cannot change a value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.inputs import flushes_subnormals, read_nonnegative, read_positive, refusal
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Real
from exactbound.sequences import is_labelled, place_of

_SAMPLES = 16


@dataclass(frozen=True, eq=False)
class Column:
    """The numbers of one argument, row by row, as finite float32, float64, int64 or uint64. Nothing changes them."""

    shape: tuple[int, ...]
    values: NDArray[Any]

    def __repr__(self) -> str:
        return f"<Column of {self.size} {self.values.dtype}>"

    @property
    def size(self) -> int:
        return self.values.size

    @property
    def is_fixed(self) -> bool:
        return True

    @property
    def bits(self) -> NDArray[Any]:
        return self.values.view(f"u{self.values.itemsize}")

    @property
    def numbers(self) -> list[Real]:
        return list(_rationals(self.values))

    def samples(self) -> list[Rational]:
        """The first number and a few others, which settle most questions of equality at once."""
        return _rationals(self.values[:: max(self.size // _SAMPLES, 1)])

    def taken(self, positions: NDArray[np.intp]) -> Column:
        return Column(positions.shape, self.values[positions])

    def zeros(self) -> NDArray[np.bool_]:
        magnitudes = self.bits << 1 if self.values.dtype.kind == "f" else self.bits
        return np.equal(magnitudes, 0)  # type: ignore[no-any-return]

    def constant(self) -> Rational | None:
        """The one number that it holds, if there is only one."""
        first, *others = self.samples()
        if any(other != first for other in others):
            return None
        same = self.bits == self.bits[0] if first.sign else self.zeros()
        return first if same.all() else None


def binary_parts(values: NDArray[Any]) -> list[tuple[int, int]]:
    """Each number as (whole, twos), for whole·2^twos."""
    if values.dtype.kind != "f":
        return [(whole, 0) for whole in values.tolist()]
    form = np.finfo(values.dtype)
    bits = values.view(f"i{values.itemsize}").astype(np.int64)
    fraction, field = bits & ((1 << form.nmant) - 1), (bits >> form.nmant) & ((1 << form.nexp) - 1)
    whole = np.where(field == 0, fraction, fraction | (1 << form.nmant))
    twos = np.maximum(field, 1) + (form.minexp - 1 - form.nmant)
    return list(zip(np.where(bits < 0, -whole, whole).tolist(), twos.tolist(), strict=True))


def read_column(name: str, value: object, read: Callable[[str, object], Real]) -> Column | None:
    """A copy of the value, if it holds only machine numbers. `read` names their domain, and words the error."""
    array = _as_array(value)
    if array is None:
        return None
    # The copy is what gets checked, since another thread may be changing the original.
    # The view drops a byte order that is spelled out, which the compiled sums would refuse.
    widened = _widened(array.dtype)
    column = Column(array.shape, np.array(array, dtype=widened, order="C").reshape(-1).view(widened))
    refused = ~np.isfinite(column.values)
    if read is read_positive:
        refused |= np.signbit(column.values) | column.zeros()
    elif read is read_nonnegative:
        refused |= np.signbit(column.values) & ~column.zeros()
    if np.ma.is_masked(array):
        refused |= np.ma.getmaskarray(array).reshape(-1)
    if not refused.any():
        return column
    index = tuple(map(int, np.unravel_index(refused.argmax(), array.shape)))
    item = _as_given(value, index)
    read(place_of(name, index), item)
    # It was changed meanwhile, or it is a negative subnormal that the processor reads as 0.
    raise refusal(place_of(name, index), item, "finite, unchanged during the call, and of the right sign")


def _as_given(value: Any, index: tuple[int, ...]) -> object:
    """One element, in the type that reading them one by one would show in a message."""
    if isinstance(value, list | tuple):
        return _as_given(value[index[0]], index[1:])
    if is_labelled(value):
        return value.iloc[index[0] : index[0] + 1].astype(object).to_numpy()[(0, *index[1:])]
    return value[index] if index else value


def _rationals(values: NDArray[Any]) -> list[Rational]:
    return [rational(whole, 1, twos) for whole, twos in binary_parts(values)]


def _is_machine_type(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu" and dtype.itemsize <= 8


def _widened(dtype: np.dtype[Any]) -> str:
    return f"f{max(dtype.itemsize, 4)}" if dtype.kind == "f" else f"{dtype.kind}8"


def _as_array(value: Any) -> NDArray[Any] | None:
    # Another subclass may give its elements a meaning, such as a unit.
    if type(value) in (np.ndarray, np.matrix, np.memmap, np.ma.MaskedArray):
        return value if _is_machine_type(value.dtype) else None
    if is_labelled(value):
        return _from_pandas(value)
    return _from_list(value) if type(value) in (list, tuple) else None


def _from_list(items: Sequence[Any]) -> NDArray[Any] | None:
    types = set(map(type, items))
    if types <= {int, float}:
        is_exact = int not in types or all(abs(item) <= 2**53 for item in items if type(item) is int)
        return np.array(items, dtype=np.float64) if is_exact else None
    if not types <= {list, tuple, np.ndarray}:
        return None
    rows = [row for row in map(_as_array, items) if row is not None]
    is_regular = len(rows) == len(items) and len({(row.shape, row.dtype) for row in rows}) == 1
    return np.stack(rows) if is_regular else None


def _from_pandas(value: Any) -> NDArray[Any] | None:
    declared = set(value.dtypes) if value.ndim > 1 else {value.dtype}
    dtypes = {getattr(dtype, "numpy_dtype", dtype) for dtype in declared}
    if not all(map(_is_machine_type, dtypes)):
        return None
    if not all(isinstance(dtype, np.dtype) for dtype in declared) and value.isna().to_numpy().any():
        return None
    common = np.result_type(*dtypes)
    if len(dtypes) > 1 and flushes_subnormals():
        return None
    array: NDArray[Any] = value.to_numpy(dtype=common)
    # A common dtype would round long integers beside floats.
    may_round = common.kind == "f" and any(dtype.kind != "f" and dtype.itemsize == 8 for dtype in dtypes)
    return None if may_round and (np.abs(array) >= 2.0**53).any() else array
