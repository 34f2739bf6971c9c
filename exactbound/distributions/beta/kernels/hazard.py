"""The hazard R = F/I, where F = x^a·y^b/B(a, b) is the slope of I in the logit. It is quick below the mean."""

import math

from gmpy2 import mpq, mpz

from exactbound.distributions.binomial.kernels.tail_ratio import by_integral, decay_length
from exactbound.numerics.span import Imprecise, OutsideDomain, Span

# A step of the fraction costs as much as a term of the integral, of which there are about 2 for each bit.
_MOST_STEPS_PER_BIT = 2
# With shapes of this size the integrand dies away well inside its range.
_LEAST_SHAPE_PER_BIT = 8


class Point:
    """Exact shapes, in units of 2^−places, and the exact odds x/y = mantissa/2^shift, at the spans' lower ends."""

    def __init__(self, a: Span, b: Span, odds: Span, places: int) -> None:
        (self.a, a_hi), (self.b, b_hi) = a.on_grid(-places), b.on_grid(-places)
        if odds.lo <= 0 or self.a <= 0 or self.b < 0:
            raise Imprecise
        self.places = places
        self.mantissa, self.shift = odds.lo << max(odds.exp, 0), max(-odds.exp, 0)
        # R moves by no more than the slope of ln F can, and that is a·y − b·x.
        by_shapes = Span(0, (a_hi - self.a) + (b_hi - self.b), -places, odds.bits)
        self.slack = (by_shapes + ((a + b) * odds.offsets() / odds.lower()).scaled(-2)).either_sign()

    @property
    def lean(self) -> int:
        """(a − 1)·y − (b − 1)·x, times 2^(places + shift)/y. It is at least 0 on the outer side of the density."""
        one = 1 << self.places
        return (self.a - one << self.shift) - (self.b - one) * self.mantissa


def hazard(a: Span, b: Span, odds: Span, bits: int) -> Span:
    """R to about `bits` bits. The odds x/y and the shapes must not be so extreme that the power series is quicker."""
    point = Point(a, b, odds, bits + 8)
    steps = _steps_for(point, bits)
    are_large = min(point.a, point.b) >> point.places >= _LEAST_SHAPE_PER_BIT * bits
    if steps <= _MOST_STEPS_PER_BIT * bits or not are_large:
        return by_fraction(point, steps, bits + 12) + point.slack
    if point.lean < 0:
        # At the mode, rounding may leave the point on the inner side. So the odds are widened to reach the mode's.
        mode = (a.lower() - 1) / (b.lower() - 1)
        point = Point(a, b, odds + (mode - odds.lower()).from_zero(), max(a.bits, b.bits))
    return _by_integral(point, bits) + point.slack


def _by_integral(point: Point, bits: int) -> Span:
    """The binomial's ratio S, for k = b − 1 and n = a − 1, is a·y/R."""
    one, hit = 1 << point.places, 1 << point.shift
    k, n = mpq(point.b - one, one), mpq(point.a - one, one)
    length = decay_length(float(k), float(n), point.lean / (point.a - one << point.shift), bits)
    ratio = by_integral(k, n, point.mantissa, point.shift, int(length), bits + bits.bit_length() + 10)
    return Span.ratio(point.a * hit, one * (hit + point.mantissa), ratio.bits) / ratio


def by_fraction(point: Point, steps: int, bits: int) -> Span:
    """R = R_0 at the point, from R_j = ay − bx + x + j(1 + x) + (j + 1)(b − 1 − j)x/R_(j+1), and j ≤ R_j < ∞."""
    if steps < 1:
        raise OutsideDomain("the fraction needs a step")
    hit, miss = 1 << point.shift, point.mantissa
    total, places = hit + miss, point.places
    # In units of 2^−(places + extra)/total, the coefficients are whole.
    extra = max(bits - places - total.bit_length(), 0)
    one = mpz(total) << places + extra
    slope = mpz(total + miss) << places + extra
    base = (mpz(point.a * hit - point.b * miss + (miss << places)) << extra) + steps * slope
    # The numerator j·(b − j)·x is j·factor.
    fall = one * miss << places + extra
    factor = (one * miss * point.b << extra) - steps * fall
    least = low = steps * one
    high = 0  # which stands for infinity
    for j in range(steps, 0, -1):
        above = j * factor
        base -= slope
        factor += fall
        least -= one
        near, far = above // low, above // high if high else 0
        low, high = (base + far, base + near + 1) if above >= 0 else (base + near, base + far + 1)
        if low < least:
            low = least
    return Span(int(low), int(high), -places - extra, bits) / total


def _steps_for(point: Point, bits: int) -> int:
    """About how many steps give `bits` bits, up to 64 for each. It only chooses the method and its length."""
    hit, one = 1 << point.shift, 1 << point.places
    total = hit + point.mantissa
    x, y, b = point.mantissa / total, hit / total, point.b / one
    gap = max((point.a * hit - point.b * point.mantissa) / (total * one), 0)
    j, nats = 0, (bits + 4) * math.log(2)
    while j < 64 * bits:
        stride = j // 2 + 2
        middle = j + stride / 2
        # A step damps an error by the ratio of its two fixed points. The larger is written so that nothing cancels.
        base = gap + middle * (1 + x)
        larger = (base + math.sqrt(gap * (2 * base - gap) + (middle * y) ** 2 + 4 * middle * b * x)) / 2
        rate = max(math.log(larger * larger / (middle * x * max(abs(b - middle), stride / 3))), 1e-9)
        if rate * stride >= nats:
            return j + int(nats / rate) + 3
        j, nats = j + stride, nats - rate * stride
    return j
