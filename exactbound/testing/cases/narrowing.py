"""Moves an argument that was drawn as a double to the float32 that plays the same part in its regime."""

import math

from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype

_LANDMARKS = {
    FLOAT64.least: FLOAT32.least,
    FLOAT64.least_normal: FLOAT32.least_normal,
    FLOAT64.gap_below_one: FLOAT32.gap_below_one,
    1 - FLOAT64.gap_below_one: 1 - FLOAT32.gap_below_one,
}
# The share by which rounding may change a number's distance from 0 or from 1. More would take it out of its regime.
_DISTORTION = 0.01


def narrowed(number: float, regime: str, dtype: Dtype) -> float | None:
    """None if the type has no such number. Narrowing twice changes nothing more."""
    if dtype == FLOAT64:
        return number
    if regime == "edges" and number in _LANDMARKS:
        return _LANDMARKS[number]
    nearest = dtype.nearest(number)
    if nearest == number:
        return number
    if regime == "round-numbers" and dtype.least_normal < abs(nearest) < math.inf:
        # The neighbour of a typed number stays its neighbour.
        if _is_typed(math.nextafter(number, -math.inf)):
            return dtype.roundings_of(math.nextafter(nearest, math.inf)).up
        if _is_typed(math.nextafter(number, math.inf)):
            return dtype.roundings_of(math.nextafter(nearest, -math.inf)).down
    return nearest if abs(nearest - number) <= _DISTORTION * min(abs(number), abs(1 - number)) else None


def _is_typed(number: float) -> bool:
    return float(f"{number:.6g}") == number
