"""The two shapes, and the constant G = ln C(a + b, a) that normalises their density."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from exactbound.numerics import mpfr
from exactbound.numerics.elementary import log1p
from exactbound.numerics.span import Imprecise, Span


@dataclass
class Shapes:
    a: Span
    b: Span
    log_ways: Span

    @staticmethod
    def of(a: Span, b: Span, bits: int) -> Shapes:
        return Shapes(a, b, log_ways(a, b, bits))

    @cached_property
    def mirrored(self) -> Shapes:
        return Shapes(self.b, self.a, self.log_ways)

    @cached_property
    def log_scale(self) -> Span:
        """ln K, where I/x^a tends to K = 1/(a·B(a, b)) as x falls to 0."""
        return self.log_ways - log1p(self.a / self.b)


def log_ways(a: Span, b: Span, bits: int) -> Span:
    """G = ln Γ(1 + a + b) − ln Γ(1 + a) − ln Γ(1 + b), to within about 2^−bits of the least of 1, a and b."""
    if a.lo <= 0 or b.lo <= 0:
        raise Imprecise
    if a.magnitude > b.magnitude:
        a, b = b, a
    if b.magnitude <= -bits:
        # G is an integral of ψ′(1 + s + t) < 2 over a rectangle with the sides a and b.
        return (a * b).scaled(1).from_zero()
    if a.magnitude <= -bits:
        # G/a falls as a rises, with a slope below 1 in size.
        step = Span(1, 1, -bits, a.bits)
        at_lower_b = (_at_lower_ends(step, b, bits).scaled(bits) + step.from_zero()) * a
    else:
        at_lower_b = _across(a, _at_lower_ends(a, b, bits))
    return _across(b, at_lower_b)


def _across(shape: Span, at_lower_end: Span) -> Span:
    """G rises from 0 and is concave in each shape, so it rises by no greater a factor than the shape does."""
    return at_lower_end if shape.lo == shape.hi else at_lower_end * (shape / shape.lower())


def _at_lower_ends(a: Span, b: Span, bits: int) -> Span:
    exp = min(a.exp, b.exp, 0)
    one, first, second = 1 << -exp, a.lo << a.exp - exp, b.lo << b.exp - exp
    length = max(b.magnitude, 0) + 1
    bits += max(-a.magnitude, 0) + length + length.bit_length()
    whole, left, right = (mpfr.at_point("lngamma", one + each, exp, bits) for each in (first + second, first, second))
    return whole - left - right
