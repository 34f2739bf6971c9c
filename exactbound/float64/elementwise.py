"""The compiled kernel on flat NumPy arrays. An array of balls has the columns hi, lo, rad and twos."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbound.float64.kernel import EXACT_COUNTS, Kernel

Floats: TypeAlias = NDArray[np.float64]

_LEAST_END = 2.0**-960


def exact_floats(numbers: NDArray[Any]) -> Floats:
    """Integers or floats as native float64, with NaN for any that the conversion may have rounded."""
    if numbers.dtype.kind == "f":
        # Widening a signalling NaN would otherwise warn.
        with np.errstate(invalid="ignore"):
            return numbers.astype(np.float64, copy=False)
    try:
        floats = numbers.astype(np.float64)
    except OverflowError:
        return np.array([each if -EXACT_COUNTS < each < EXACT_COUNTS else np.nan for each in numbers.tolist()], float)
    floats[(np.abs(floats) >= EXACT_COUNTS) & np.isfinite(floats)] = np.nan
    return floats


def balls_of(kernel: Kernel, name: str, *operands: Floats) -> Floats:
    """The function at each element. An operand holds floats or balls, and may be a single one."""
    result = np.empty((max(map(len, operands)), 4))
    kernel.enclose(name, result, *operands)
    return result


def float_ends(balls: Floats) -> tuple[Floats, Floats]:
    """Floats below and above each ball. They are equal if it is one float, and infinite if it is unknown."""
    hi, lo, rad, twos = balls.T
    is_float = (lo == 0) & (rad == 0) & (twos == 0)
    powers = np.nan_to_num(twos).astype(np.int32)
    ends = []
    with np.errstate(all="ignore"):
        for way in (-np.inf, np.inf):
            # Each operation errs by less than the step to the next float, in any rounding mode.
            end = np.nextafter(hi + np.nextafter(lo + np.copysign(rad, way), way), way)
            end = np.nextafter(np.ldexp(end, powers), way)
            # This holds even if subnormal floats are flushed to 0.
            end = np.where(np.abs(end) < _LEAST_END, np.copysign(_LEAST_END, way), end)
            ends.append(np.where(is_float & np.isfinite(hi), hi, np.where(np.isfinite(end), end, way)))
    return ends[0], ends[1]


def rounded(kernel: Kernel, balls: Floats, rounding: str) -> Floats:
    """Each ball's correct rounding, or NaN where the ball does not show it."""
    result = np.empty(len(balls))
    kernel.round(rounding, result, balls)
    return result
