"""The upper tail of the standard normal distribution, on spans."""

from exactbound.numerics import elementary, mpfr
from exactbound.numerics.span import Imprecise, Span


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
