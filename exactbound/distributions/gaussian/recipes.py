"""The upper tail of the standard normal distribution and its inverse, as recipes."""

from dataclasses import dataclass

from exactbound.distributions import compiled
from exactbound.distributions.gaussian.kernels import half_erfc, tail_root
from exactbound.numerics import elementary
from exactbound.numerics.domains import as_probability, is_positive, sign_of
from exactbound.numerics.expressions import negate, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Infinite, Probability, Real
from exactbound.numerics.span import OutsideDomain, Span

_GUARD = 12


def upper_tail(x: Real) -> Real:
    """Pr[Z > x]."""
    if isinstance(x, Infinite):
        return ZERO if x.sign > 0 else ONE
    sign = sign_of(x)
    if sign == 0:
        return HALF
    size = x if sign > 0 else negate(x)
    lesser = size.level if isinstance(size, InverseNormalTail) else NormalTail(size)
    return lesser if sign > 0 else lesser.complement()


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
        tail = compiled.span(("gaussian_tail", x), bits) or half_erfc(x * Span(1, 1, -1, x.bits).sqrt(), bits + 2)
        return tail, 1 - tail

    def expanded(self) -> Real:
        return upper_tail(self.x.expanded())

    def settle(self, other: Real) -> int | None:
        if isinstance(other, NormalTail):
            return compare(other.x, self.x)
        return -1 if other == HALF or isinstance(other.complement(), NormalTail) else None


def inverse_tail(q: Real) -> Real:
    """The x with Pr[Z > x] = q."""
    q = as_probability(q)
    if q in (ZERO, ONE):
        return INFINITY if q == ZERO else MINUS_INFINITY
    side = compare(q, HALF)
    if side == 0:
        return ZERO
    lesser = q if side < 0 else q.complement()
    size = lesser.x if isinstance(lesser, NormalTail) else InverseNormalTail(lesser)
    return size if side < 0 else negate(size)


@dataclass(frozen=True)
class InverseNormalTail(Real):
    """The x > 0 with Pr[Z > x] = level."""

    level: Real

    def __post_init__(self) -> None:
        if not is_positive(self.level) or compare(self.level, HALF) >= 0:
            raise OutsideDomain("an InverseNormalTail needs a level strictly between 0 and 1/2")

    @property
    def known_sign(self) -> int:
        return 1

    def enclose(self, bits: int) -> Span:
        gap = subtract(HALF, self.level).enclose(bits + _GUARD)
        cancelled = min(-gap.magnitude, bits)
        level = self.level.enclose(bits + _GUARD + cancelled)
        return compiled.span(("gaussian_isf", level), bits) or tail_root(level, gap, bits)

    def expanded(self) -> Real:
        return inverse_tail(self.level.expanded())

    def settle(self, other: Real) -> int | None:
        # The tail decreases strictly, so the root lies above any point where the tail is above the level.
        return compare(upper_tail(other), self.level)
