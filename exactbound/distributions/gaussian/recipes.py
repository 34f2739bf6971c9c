"""The upper tail of the standard normal distribution, on spans and as a recipe."""

from dataclasses import dataclass

from exactbound.numerics import elementary, mpfr
from exactbound.numerics.domains import is_positive, sign_of
from exactbound.numerics.expressions import negate
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO
from exactbound.numerics.real import Infinite, Probability, Real
from exactbound.numerics.span import Imprecise, OutsideDomain, Span


def upper_tail(x: Real) -> Real:
    """Pr[Z > x]."""
    if isinstance(x, Infinite):
        return ZERO if x.sign > 0 else ONE
    sign = sign_of(x)
    if sign == 0:
        return HALF
    return NormalTail(x) if sign > 0 else NormalTail(negate(x)).complement()


def half_erfc(t: Span, bits: int) -> Span:
    """erfc(t)/2, which is Pr[Z > t·√2], to about `bits` bits, for t ≥ 0 or t next to 0."""
    if t.magnitude < -bits or t.is_zero:
        # The slope is at most 1/√π in size.
        return Span(1, 1, -1, bits + 2) - t.at(bits + 2).from_zero()
    if t.lo < 0:
        raise Imprecise
    size = t.lower().guess()
    if size > (0.7 * bits + 4) ** 0.5:
        return _far_tail(t, bits)
    # MPFR's erfc finds by trial how many bits cancel in 1 − erf, at twice the cost of being told.
    erf = mpfr.at_point("erf", t.lo, t.exp, bits + int(1.45 * size * size + size) + 4)
    low = (1 - erf).at(bits).scaled(-1)
    # −(ln erfc)′(t) ≤ 2t + 2, and e^−w ≥ 1 − w.
    return low if t.lo == t.hi else low - low * (t.offsets() * (t + 1)).scaled(1)


def _far_tail(t: Span, bits: int) -> Span:
    """e^(−t²)/(2t√π) · (1 − 1/(2t²) + 1·3/(2t²)² − …), where MPFR is slow or would underflow."""
    square = t * t
    ratio = -1 / square.at(bits + 16).scaled(1)
    series, term = Span.of(0, ratio.bits), Span.of(1, ratio.bits)
    for odd in range(1, 2 * bits, 2):
        if term.magnitude < -bits - 2:
            break
        series += term
        term = term * ratio * odd
    # Wherever the series stops, the rest lies between 0 and the first term left out.
    return elementary.exp(-square) * (series + term.from_zero()) / (t * mpfr.pi(ratio.bits).sqrt()).scaled(1)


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
