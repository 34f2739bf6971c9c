"""Correct rounding to binary32, with no double rounding. docs/float32.md has the proof."""

import math

from exactbound.results.floats import Floats
from exactbound.results.rounding import Rounding, rounded_shift

FLOAT32_BITS = 24
LEAST_ULP32 = -149

_LARGEST = math.ldexp(2**FLOAT32_BITS - 1, 128 - FLOAT32_BITS)
# Every number of this size or more rounds as this one does.
_BEYOND = 2.0**128


def rounded_float32(down: float, up: float) -> Floats:
    """The three roundings to binary32 of a number, given its roundings down and up to binary64."""
    if down == up and math.isinf(down):
        return Floats(down, down, down)
    (a, b), (c, d) = (max(-_BEYOND, min(end, _BEYOND)).as_integer_ratio() for end in (down, up))
    # No step of these roundings lies strictly between two doubles, so their midpoint rounds as the number does.
    middle, exp = a * d + c * b, -(b * d).bit_length()
    return Floats(_rounded(middle, exp, "nearest"), _rounded(a * d * 2, exp, "down"), _rounded(c * b * 2, exp, "up"))


def _rounded(mantissa: int, exp: int, rounding: Rounding) -> float:
    twos = max(mantissa.bit_length() + exp - FLOAT32_BITS, LEAST_ULP32)
    number = math.ldexp(rounded_shift(mantissa, twos - exp, rounding), twos)
    if abs(number) <= _LARGEST:
        return number
    toward_zero = rounding == ("down" if number > 0 else "up")
    return math.copysign(_LARGEST if toward_zero else math.inf, number)
