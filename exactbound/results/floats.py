"""The one route from a recipe to a correctly rounded float. docs/numerics.md has the proof."""

import math
import sys
from typing import NamedTuple

from exactbound.errors import LimitExceeded, Undecided
from exactbound.inputs import flushes_subnormals, subnormal_fault
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.rounding import Rounding, rounded_shift

FLOAT_BITS = 53
LEAST_ULP = -1074

_MAX_MAGNITUDE = 1024
# Three digits more than a float has, so that few values need a second evaluation.
_DIGITS = 19
# A span is taken to hold a point for a reason, if the chance of that is otherwise below 2^−24.
_COINCIDENCE_BITS = 24


class Floats(NamedTuple):
    """The three correct roundings of one number."""

    nearest: float
    down: float
    up: float


def rounded_float(recipe: Real, rounding: Rounding, *, lenient: bool = False, span: Span | None = None) -> float:
    """The number, correctly rounded. A `span` of any width that holds it may save an evaluation.

    A tie that cannot be settled raises Undecided. If `lenient`, it goes to the lower neighbour when rounding
    down, and otherwise to the upper one, so a bound stays on its safe side.
    """
    if isinstance(recipe, Infinite):
        return math.inf * recipe.sign
    if span is None:
        span = span_to_round(recipe, _DIGITS)
    return _rounded(recipe, span, rounding, lenient, {})


def rounded_floats(recipe: Real, span: Span, *, lenient: bool = False) -> Floats:
    """`rounded_float` in each direction. Down and up turn on the same point, which is compared only once."""
    if isinstance(recipe, Infinite):
        infinity = math.inf * recipe.sign
        return Floats(infinity, infinity, infinity)
    if (floats := _between_steps(span)) is not None:
        return floats
    sides: dict[Rational, int] = {}
    return Floats(
        _rounded(recipe, span, "nearest", lenient, sides),
        _rounded(recipe, span, "down", lenient, sides),
        _rounded(recipe, span, "up", lenient, sides),
    )


def span_to_round(recipe: Real, digits: int) -> Span:
    """A span that holds the finite number, to `digits` digits unless it lies below the least result."""
    try:
        return narrow(recipe, digits)
    except LimitExceeded:
        # Such a number has no narrow span, but floats tell only its sign.
        return recipe.enclose(64)


def _between_steps(span: Span) -> Floats | None:
    """All three at once, for a span of normal size that holds no float and no midpoint between two."""
    shift = span.hi.bit_length() - FLOAT_BITS - 1
    twos = span.exp + shift + 1
    if span.lo <= 0 or shift < 0 or not LEAST_ULP <= twos < _MAX_MAGNITUDE - FLOAT_BITS:
        return None
    halves = span.hi >> shift
    if span.lo <= halves << shift:
        return None
    down, up = math.ldexp(halves // 2, twos), math.ldexp(halves // 2 + 1, twos)
    return Floats(up if halves % 2 else down, down, up)


def _rounded(recipe: Real, span: Span, rounding: Rounding, lenient: bool, sides: dict[Rational, int]) -> float:
    """`sides` keeps the sign of the number less each point that it has been compared with."""
    low, high = _exactly(span.lo, span.exp, rounding), _exactly(span.hi, span.exp, rounding)
    # Rounding never decreases, so the answer lies between these two.
    if low == high:
        return low
    if math.nextafter(low, math.inf) != high:
        # The ends of so narrow a span round alike or to neighbours, so this happens only once.
        return _rounded(recipe, narrow(recipe, _DIGITS), rounding, lenient, sides)
    if rounding == "down" and high == 1 and recipe.inside_unit:
        # Spans of probabilities often end at 1. The comparison below would say the same, more slowly.
        return low
    point = _dividing_point(low, high, rounding)
    if point not in sides:
        try:
            sides[point] = compare(recipe, point, likely_tie=_is_no_coincidence(span, point))
        except Undecided:
            if not lenient:
                raise
            return low if rounding == "down" else high
    if sides[point] == 0:
        return _exactly(point.numerator * 5**point.fives, point.twos, rounding)
    return high if sides[point] > 0 else low


def _exactly(mantissa: int, exp: int, rounding: Rounding) -> float:
    """mantissa·2^exp, correctly rounded. A zero has no sign."""
    if not mantissa:
        return 0.0
    twos = mantissa.bit_length() + exp - FLOAT_BITS
    if twos < LEAST_ULP:
        twos = LEAST_ULP
    count = rounded_shift(mantissa, twos - exp, rounding)
    if 0 < count.bit_length() < FLOAT_BITS and twos == LEAST_ULP and flushes_subnormals():
        raise subnormal_fault()
    if count.bit_length() + twos <= _MAX_MAGNITUDE:
        return math.ldexp(count, twos)
    toward_zero = rounding == ("down" if count > 0 else "up")
    return math.copysign(sys.float_info.max if toward_zero else math.inf, count)


def _dividing_point(low: float, high: float, rounding: Rounding) -> Rational:
    """Where the rounding steps from one float to the next."""
    if rounding == "down":
        return rational(*high.as_integer_ratio())
    if rounding == "up":
        return rational(*low.as_integer_ratio())
    return rational(_in_least_ulps(low) + _in_least_ulps(high), 1, LEAST_ULP - 1)


def _in_least_ulps(number: float) -> int:
    """The float over 2^−1074. In rounding to nearest, an infinity stands where 2^1024 would."""
    if math.isinf(number):
        beyond = 1 << (_MAX_MAGNITUDE - LEAST_ULP)
        return beyond if number > 0 else -beyond
    numerator, denominator = number.as_integer_ratio()
    return (numerator << -LEAST_ULP) // denominator


def _is_no_coincidence(span: Span, point: Rational) -> bool:
    """Whether the span is far narrower than the point's last bit. This only orders the work."""
    return (span.hi - span.lo).bit_length() + span.exp <= point.twos - _COINCIDENCE_BITS
