"""Both tails at a point, from whichever is the easier to compute."""

from typing import NamedTuple

from exactbound.distributions.beta.kernels.hazard import hazard
from exactbound.distributions.beta.kernels.power_series import power_sum
from exactbound.distributions.beta.kernels.shapes import Shapes
from exactbound.numerics.elementary import exp, expm1, log, log1p, log_probability
from exactbound.numerics.span import Span, require_probability


class Side(NamedTuple):
    """One tail: its logarithm, and that logarithm's slope in the logit, in size."""

    is_upper: bool
    log_tail: Span
    hazard: Span


def _series_reach(bits: int) -> int:
    """The greatest bx for the power series. Beyond it the fraction is quicker."""
    return bits // 20 + 2


def shape_bits(bits: int) -> int:
    """The bits of G. Where the series gives the larger tail, the smaller may be as little as 4^−bx."""
    return bits + 2 * _series_reach(bits) + 4


def operand_bits(a: Span, b: Span, bits: int) -> int:
    """The bits of the shapes and of x. A relative error in them grows about (a + b)-fold in a tail."""
    length = max(a.magnitude, b.magnitude, 0)
    return shape_bits(bits) + 2 * _series_reach(bits) + bits.bit_length() + length + length.bit_length() + 4


def tails(a: Span, b: Span, x: Span, y: Span, bits: int) -> tuple[Span, Span]:
    """I and 1 − I, each with a small relative error."""
    side = easier_side(Shapes.of(a, b, shape_bits(bits)), x, y, bits + 4)
    found = exp(side.log_tail), -expm1(side.log_tail)
    return found[::-1] if side.is_upper else found


def easier_side(shapes: Shapes, x: Span, y: Span, bits: int) -> Side:
    """Either tail. The error of its logarithm is about 2^−bits of the hazard, or of 1 if that is less."""
    require_probability(x, y)
    a, b = shapes.a, shapes.b
    is_upper = x.guess() > 0.5
    if (a.guess() * y.guess() if is_upper else b.guess() * x.guess()) <= _series_reach(bits):
        method = _by_series
    else:
        method, is_upper = _by_hazard, ((a - 1) * y - (b - 1) * x).hi < 0
    return Side(is_upper, *(method(shapes.mirrored, y, x, bits) if is_upper else method(shapes, x, y, bits)))


def _by_series(shapes: Shapes, x: Span, y: Span, bits: int) -> tuple[Span, Span]:
    a, b = shapes.a, shapes.b
    correction = a * power_sum(a, b, x, bits + int(2 * b.guess() * x.guess()) + max(a.magnitude, 0) + 2)
    log_tail = shapes.log_scale + a * log(x) + log1p(correction)
    return log_tail, a * exp(b * log_probability(y, x)) / (correction + 1)


def _by_hazard(shapes: Shapes, x: Span, y: Span, bits: int) -> tuple[Span, Span]:
    a, b = shapes.a, shapes.b
    found = hazard(a, b, x / y, bits)
    powers = a * log_probability(x, y) + b * log_probability(y, x)
    # 1/B(a, b) = C(a + b, a)·ab/(a + b).
    return shapes.log_ways + powers + log(a * b / ((a + b) * found)), found
