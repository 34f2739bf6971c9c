"""Recipes for the beta's lower tail and its inverse.

The functions handle the edges exactly, hand whole shapes to the binomial, and use the symmetry a ↔ b, x ↔ 1 − x to
give equal numbers equal recipes.
"""

from dataclasses import dataclass

from exactbound.distributions.beta.kernels.root import root
from exactbound.distributions.beta.kernels.tails import operand_bits, tails
from exactbound.distributions.binomial import recipes as binomial
from exactbound.errors import LimitExceeded
from exactbound.numerics.domains import as_probability, is_positive, require_inside_unit
from exactbound.numerics.expressions import divide, exp, log, multiply
from exactbound.numerics.precision import MIN_EXPONENT, compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Complement, Probability, Real
from exactbound.numerics.span import OutsideDomain, Span

_ROUGH_BITS = 16
# A finite sum of this size takes well under a second.
_EXACT_BITS = 1 << 15


def cdf(x: Real, a: Real, b: Real) -> Real:
    """Pr[X ≤ x] for X ~ Beta(a, b)."""
    x = _checked(x, a, b)
    if x in (ZERO, ONE):
        return x
    if counts := _as_binomial(a, b):
        return binomial.cdf(*counts, x).complement()
    if _is_mirrored(x, a, b):
        return cdf(x.complement(), b, a).complement()
    if a == ONE:
        return exp(multiply(b, log(x.complement()))).complement()
    if b == ONE:
        return exp(multiply(a, log(x)))
    if isinstance(x, InverseBetaTail) and (x.a, x.b) == (a, b):
        return x.level
    if isinstance(x, Complement) and isinstance(y := x.inner, InverseBetaTail) and (y.a, y.b) == (b, a):
        return y.level.complement()
    return HALF if a == b and x == HALF else BetaTail(x, a, b)


def quantile(level: Real, a: Real, b: Real) -> Real:
    """The x with Pr[X ≤ x] = level."""
    level = _checked(level, a, b)
    if level in (ZERO, ONE):
        return level
    if counts := _as_binomial(a, b):
        return binomial.upper_limit(*counts, level.complement())
    if _is_mirrored(level, a, b):
        return quantile(level.complement(), b, a).complement()
    if a == ONE:
        return exp(divide(log(level.complement()), b)).complement()
    if b == ONE:
        return exp(divide(log(level), a))
    if isinstance(level, BetaTail) and (level.a, level.b) == (a, b):
        return level.x
    if isinstance(level, Complement) and isinstance(rest := level.inner, BetaTail) and (rest.a, rest.b) == (b, a):
        return rest.x.complement()
    return HALF if a == b and level == HALF else InverseBetaTail(level, a, b)


def _checked(probability: Real, a: Real, b: Real) -> Real:
    if not (is_positive(a) and is_positive(b)):
        raise OutsideDomain("the shapes must be finite and above 0")
    return as_probability(probability)


def _whole(shape: Real) -> int | None:
    return shape.as_integer_ratio()[0] if isinstance(shape, Rational) and shape.is_whole else None


def _as_binomial(a: Real, b: Real) -> tuple[int, int] | None:
    """The k and m whose Pr[X > k] is the lower tail, if the shapes are whole."""
    first, second = _whole(a), _whole(b)
    return None if first is None or second is None else (first - 1, first + second - 1)


def _is_mirrored(argument: Real, a: Real, b: Real) -> bool:
    order = 0 if a == b else a.settle(b) if isinstance(a, Rational) else None
    return order is not None and binomial.is_mirrored(order, 0, argument)


def _split(probability: Real, bits: int) -> tuple[Span, Span]:
    spans = probability.split(bits)
    if any(span.lo <= 0 and span.magnitude <= MIN_EXPONENT for span in spans):
        raise LimitExceeded("an argument is nearer to 0 or 1 than the limit of 2^(-10^100), but not equal to it")
    return spans


def _log_bits(probability: Span) -> int:
    """About the length of its logarithm's whole part."""
    return probability.magnitude.bit_length() + 1


@dataclass(frozen=True)
class BetaTail(Probability):
    x: Real
    a: Real
    b: Real

    def __post_init__(self) -> None:
        require_inside_unit(_checked(self.x, self.a, self.b))

    def split(self, bits: int) -> tuple[Span, Span]:
        work = operand_bits(self.a.enclose(_ROUGH_BITS), self.b.enclose(_ROUGH_BITS), bits)
        x, y = _split(self.x, work)
        # A shape multiplies the logarithm of x or y.
        work += max(_log_bits(x), _log_bits(y))
        return tails(self.a.enclose(work), self.b.enclose(work), x, y, bits)

    def expanded(self) -> Real:
        x, a, b = self.x.expanded(), self.a.expanded(), self.b.expanded()
        if (x, a, b) != (self.x, self.a, self.b):
            return cdf(x, a, b).expanded()
        if (upper := _finite_sum(x.complement(), b, a)) is not None:
            return upper.complement()
        return _finite_sum(x, a, b) or self

    def settle(self, other: Real) -> int | None:
        x, a, b = self.x, self.a, self.b
        # The tail rises with x.
        if isinstance(other, BetaTail) and (other.a, other.b) == (a, b):
            return compare(x, other.x)
        if isinstance(mirror := other.complement(), BetaTail) and (mirror.a, mirror.b) == (b, a):
            return compare(x, mirror.x.complement())
        return compare(x, HALF) if a == b and other == HALF else None


def _finite_sum(x: Real, a: Real, b: Real) -> Real | None:
    """For a whole b, the tail is x^a times the sum of a(a + 1)⋯(a + j − 1)·y^j/j! over j < b. None if that is long."""
    y, count = x.complement(), _whole(b)
    if count is None or not (isinstance(a, Rational) and isinstance(y, Rational)):
        return None
    if count * (a.expanded_bits + y.expanded_bits + count.bit_length()) > _EXACT_BITS:
        return None
    shape, rest, total = a.as_fraction(), y.as_fraction(), ONE.as_fraction()
    for j in range(count - 1, 0, -1):
        total = 1 + total * (shape + j - 1) * rest / j
    return multiply(rational(*total.as_integer_ratio()), exp(multiply(a, log(x))))


@dataclass(frozen=True)
class InverseBetaTail(Probability):
    level: Real
    a: Real
    b: Real

    def __post_init__(self) -> None:
        require_inside_unit(_checked(self.level, self.a, self.b))

    def split(self, bits: int) -> tuple[Span, Span]:
        a, b = self.a.enclose(_ROUGH_BITS), self.b.enclose(_ROUGH_BITS)
        work = operand_bits(a, b, bits)
        level, rest = _split(self.level, work)
        # ln x is about ln(level)/a, and ln y about ln(rest)/b. The whole parts of those take up bits.
        lost = max(_log_size(level, rest) - a.magnitude, _log_size(rest, level) - b.magnitude)
        if lost > _ROUGH_BITS:
            work += lost
            level, rest = self.level.split(work)
        return root(self.a.enclose(work), self.b.enclose(work), level, rest, bits)

    def settle(self, other: Real) -> int | None:
        if compare(other, ZERO) <= 0:
            return 1
        if compare(other, ONE) >= 0:
            return -1
        # The tail rises with x, so the root lies above any point where the tail is below the level.
        return compare(self.level, cdf(other, self.a, self.b))


def _log_size(probability: Span, rest: Span) -> int:
    """About the magnitude of its logarithm."""
    return rest.magnitude if rest.magnitude < 0 else _log_bits(probability)
