"""Finds the compiled kernel, and carries single numbers to it and back, exactly. This module needs no NumPy."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeAlias

from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Imprecise, Span

# hi, lo, rad and twos: the numbers x·2^twos with |x − hi − lo| < rad, or hi + lo alone if rad = 0.
Ball: TypeAlias = tuple[float, float, float, float]
# A tuple is a further call: a function's name and its operands.
Operand: TypeAlias = "int | Span | Real | tuple[str, *tuple[Operand, ...]]"

UNKNOWN: Ball = (math.nan, math.nan, math.nan, 0.0)
# Every whole number below this is a float.
EXACT_COUNTS = 1 << 53
# A ball holds a little more than two floats' worth.
BALL_BITS = 112

_FLOAT_BITS = 53
_MAX_MAGNITUDE = 900


class Kernel(NamedTuple):
    """One of the two builds of the kernel. Its functions are listed in kernel_source/functions.h."""

    fused: bool

    def enclose(self, name: str, result: object, *operands: object) -> None:
        """Fills a buffer of balls. An operand is a buffer of floats or of balls, with as many elements or with one."""
        _kernel.enclose(self.fused, name, result, operands)

    def round(self, rounding: str, result: object, balls: object) -> None:
        """Fills a buffer with each ball's correct rounding, or with NaN where the ball does not show it."""
        _kernel.round_balls(self.fused, ("nearest", "down", "up").index(rounding), result, balls)


def builds() -> list[Kernel]:
    """Those that run here, the quickest first."""
    if _kernel is None:
        return []
    return [Kernel(fused=True), Kernel(fused=False)] if _kernel.has_fma else [Kernel(fused=False)]


def span_at(name: str, *operands: Operand, bits: int) -> Span | None:
    """A span that holds the function's value, if the kernel is there and can give it `bits` good bits."""
    span = span_of(_ball_at(name, *operands))
    return span if span is not None and span.has_bits(bits) else None


def _ball_at(name: str, *operands: Operand) -> Ball:
    if active is None:
        return UNKNOWN
    return _kernel.enclose_one(active.fused, name, tuple(map(ball_of, operands)))


def ball_of(number: Operand) -> Ball:
    """A ball that holds the number, or UNKNOWN if it is out of range. No step here rounds a float."""
    if isinstance(number, int):
        return (float(number), 0.0, 0.0, 0.0) if abs(number) < EXACT_COUNTS else UNKNOWN
    if isinstance(number, Span):
        return _ball_around(number)
    if isinstance(number, tuple):
        return _ball_at(*number)
    if isinstance(number, Infinite):
        return math.inf * number.sign, 0.0, 0.0, 0.0
    try:
        return _ball_around(number.enclose(BALL_BITS))
    except Imprecise:
        return UNKNOWN


def span_of(ball: Ball) -> Span | None:
    """A span that holds the ball, if that is finite."""
    hi, lo, rad, twos = ball
    try:
        (a, a_unit), (b, b_unit), (c, c_unit) = hi.as_integer_ratio(), lo.as_integer_ratio(), rad.as_integer_ratio()
        exp = int(twos)
    except (ValueError, OverflowError):
        return None
    # Each denominator is a power of two, so the largest is a multiple of the others.
    unit = max(a_unit, b_unit, c_unit)
    middle, radius = a * (unit // a_unit) + b * (unit // b_unit), c * (unit // c_unit)
    return Span(middle - radius, middle + radius, exp + 1 - unit.bit_length(), BALL_BITS)


def _ball_around(span: Span) -> Ball:
    magnitude = span.magnitude
    if abs(magnitude) > _MAX_MAGNITUDE:
        return (0.0, 0.0, 0.0, 0.0) if span.is_zero else UNKNOWN
    exp = magnitude - 2 * _FLOAT_BITS
    low, high = span.on_grid(exp)
    # The ball is open, so the ends of the span must lie inside it.
    radius = high - low + 1 if high > low else 0
    surplus = max(radius.bit_length() - _FLOAT_BITS, 0)
    rad = math.ldexp(-(-radius >> surplus), exp + surplus)
    top, rest = divmod(low, EXACT_COUNTS)
    return math.ldexp(top, exp + _FLOAT_BITS), math.ldexp(rest, exp), rad, 0.0


def _working_build() -> Kernel | None:
    for build in builds():
        try:
            _kernel.enclose_one(build.fused, "add", (UNKNOWN, UNKNOWN))
        except FloatingPointError:
            continue
        return build
    return None


try:
    from exactbound.float64 import _kernel
except ImportError:
    _kernel = None  # type: ignore[assignment]

# The build in use. Callers look it up at each call, so that a test can set another, or None.
active = _working_build()
