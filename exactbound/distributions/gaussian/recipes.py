"""The upper tail of the standard normal distribution, as a recipe."""

from dataclasses import dataclass

from exactbound.distributions.gaussian.kernels import half_erfc
from exactbound.numerics import elementary
from exactbound.numerics.domains import is_positive, sign_of
from exactbound.numerics.expressions import negate
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO
from exactbound.numerics.real import Infinite, Probability, Real
from exactbound.numerics.span import OutsideDomain, Span


def upper_tail(x: Real) -> Real:
    """Pr[Z > x]."""
    if isinstance(x, Infinite):
        return ZERO if x.sign > 0 else ONE
    sign = sign_of(x)
    if sign == 0:
        return HALF
    return NormalTail(x) if sign > 0 else NormalTail(negate(x)).complement()


@dataclass(frozen=True)
class NormalTail(Probability):
    """Pr[Z > x], for x > 0."""

    x: Real

    def __post_init__(self) -> None:
        if not is_positive(self.x):
            raise OutsideDomain("a NormalTail needs a finite x above 0")

    def split(self, bits: int) -> tuple[Span, Span]:
        # A relative error in x grows by x² in the tail.
        x = self.x.enclose(bits + 24)
        if 8 < x.magnitude <= elementary.UNDERFLOW // 2 + 1:
            x = self.x.enclose(bits + 8 + 2 * x.magnitude)
        tail = half_erfc(x * Span(1, 1, -1, x.bits).sqrt(), bits + 2)
        return tail, 1 - tail

    def settle(self, other: Real) -> int | None:
        if isinstance(other, NormalTail):
            return compare(other.x, self.x)
        return -1 if other == HALF or isinstance(other.complement(), NormalTail) else None
