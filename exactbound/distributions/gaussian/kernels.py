"""The upper tail of the standard normal distribution and its inverse, on spans."""

from exactbound.distributions.guesses import normal_quantile
from exactbound.numerics import elementary, mpfr
from exactbound.numerics.span import Imprecise, OutsideDomain, Span

_MAX_STEPS = 60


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


def tail_root(level: Span, gap: Span, bits: int) -> Span:
    """The x > 0 with Pr[Z > x] = level, where gap = 1/2 − level > 0."""
    if level.hi <= 0 or gap.hi <= 0:
        raise OutsideDomain("the tail must lie strictly between 0 and 1/2")
    if level.lo <= 0 or gap.lo <= 0:
        raise Imprecise
    if gap.magnitude < -bits // 2 - 4:
        # With w = √(2π)·gap ≤ 1/2, the root lies between w and w·(1 + w²).
        w = mpfr.pi(bits + 4).scaled(1).sqrt() * gap
        return w + (w * w * w).from_zero()
    log_level = elementary.log(level)
    # Near 0 the residual cancels, and far out a relative error in x grows by x² in the tail.
    tail_bits = bits + 8 - gap.magnitude
    work = tail_bits + max(log_level.magnitude, 0) + 8
    root_half, root_two_pi = Span(1, 1, -1, work).sqrt(), mpfr.pi(work).scaled(1).sqrt()
    if gap.magnitude < -10:
        y = (root_two_pi * gap).lower()
    else:
        y = Span.of_float(normal_quantile(log_level.lower().guess()), work).lower()
    for _ in range(_MAX_STEPS):
        if y.lo <= 0:
            break
        tail = half_erfc(y * root_half, tail_bits)
        residual = log_level - elementary.log(tail)
        hazard = elementary.exp(-(y * y).scaled(-1)) / (root_two_pi * tail)
        if residual.magnitude < -3:
            # The hazard is above 1/2, so the root is within 2·|residual| of y. Its slope is below 1.
            root = y - residual / (hazard + residual.either_sign().scaled(1))
            if residual.lo <= 0 <= residual.hi or root.offsets().magnitude < root.magnitude - bits:
                return root
        y = (y - residual / hazard).lower()
    raise Imprecise
