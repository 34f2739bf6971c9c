"""Correct rounding of a recipe to any number of bits, for mpmath. docs/numerics.md has the proof."""

from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.results.rounding import Rounding, rounded_shift


def rounded_binary(recipe: Real, span: Span, bits: int, rounding: Rounding) -> tuple[int, int]:
    """The finite number as (count, twos), for count·2^twos, correctly rounded to `bits` significant bits."""
    if span.is_zero:
        return 0, 0
    # Two steps of the rounding are more than 2^(−bits−2)·|x| apart, so a span this narrow holds at most one.
    if (span.hi - span.lo) << (bits + 8) > max(span.lo, -span.hi):
        span = narrow(recipe, (bits + 8) * 30103 // 100000 + 1)
    low, high = (_to_bits(end, bits, rounding) for end in (span.lo, span.hi))
    if low == high:
        return low, span.exp
    halves = {"down": 2 * high, "up": 2 * low, "nearest": low + high}[rounding]
    side = compare(recipe, rational(halves, 1, span.exp - 1))
    if side == 0:
        return _to_bits(halves, bits, rounding), span.exp - 1
    return high if side > 0 else low, span.exp


def _to_bits(number: int, bits: int, rounding: Rounding) -> int:
    surplus = max(number.bit_length() - bits, 0)
    return rounded_shift(number, surplus, rounding) << surplus
