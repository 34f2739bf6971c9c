"""Elementary functions of spans, for any exponent.

Each calls MPFR once, at the span's lower end, and covers the rest by a bound on the derivative.
"""

from gmpy2 import comb

from exactbound.numerics import mpfr
from exactbound.numerics.span import Imprecise, OutsideDomain, Span, require_complements

# exp(x) for x ≤ −2^UNDERFLOW is only bounded. That lies far below the least result allowed.
UNDERFLOW = 640
_DIRECT_RANGE = 20


def log(x: Span) -> Span:
    """ln x. The precision grows with the result, so that the absolute error is about 2^−bits too."""
    if x.lo <= 0:
        raise Imprecise
    twos = x.lo.bit_length() + x.exp
    bits = x.bits + twos.bit_length()
    if twos.bit_length() <= _DIRECT_RANGE:
        low = mpfr.at_point("log", x.lo, x.exp, bits)
    else:
        low = mpfr.at_point("log", x.lo, x.exp - twos, bits) + mpfr.log_two(bits) * twos
    if x.lo == x.hi:
        return low
    # ln is concave, so ln x − ln a ≤ (x − a)/a.
    return low + Span(0, x.hi - x.lo, 0, x.bits) / x.lo


def log1p(x: Span) -> Span:
    """ln(1 + x), with a small relative error near 0 as well."""
    size = x.magnitude
    if size > -1:
        return log(x + 1)
    if size < -x.bits:
        # 0 ≤ x − ln(1 + x) ≤ x² for |x| ≤ 1/2.
        return x - (x * x).from_zero()
    # The derivative is at most 2 for x ≥ −1/2.
    return mpfr.at_point("log1p", x.lo, x.exp, x.bits) + x.offsets() * 2


def log_probability(p: Span, rest: Span) -> Span:
    """ln p, where rest = 1 − p, with a small relative error even when p is next to 1."""
    require_complements(p, rest)
    return log1p(-rest) if rest.magnitude < 0 else log(p)


def exp(x: Span) -> Span:
    size = x.magnitude
    if size < -x.bits:
        return expm1(x) + 1
    width = x.hi - x.lo
    if width and width.bit_length() + x.exp > 0:
        return exp(x.upper()).from_zero()
    if size > UNDERFLOW:
        if x.hi >= 0:
            raise Imprecise
        # Here x < 1 − 2^UNDERFLOW, so e^x < 2^(−2^UNDERFLOW).
        return Span(0, 1, -(1 << UNDERFLOW), x.bits)
    if size <= _DIRECT_RANGE:
        low = mpfr.at_point("exp", x.lo, x.exp, x.bits)
    else:
        # e^x = 2^j·e^(x − j·ln 2) for any j. This j leaves an argument near 0.
        log_two = mpfr.log_two(x.bits + size + 4)
        twos = (x.lower() / log_two).on_grid(0)[0]
        low = exp(x.lower() - log_two * twos).scaled(twos).at(x.bits)
    # e^w ≤ 1 + 2w for 0 ≤ w ≤ 1.
    return low + Span(0, low.hi * width, low.exp + x.exp + 1, x.bits) if width else low


def expm1(x: Span) -> Span:
    """e^x − 1, with a small relative error near 0 as well."""
    size = x.magnitude
    if size > 0:
        return exp(x) - 1
    if size < -x.bits:
        # 0 ≤ e^x − 1 − x ≤ x² for |x| ≤ 1.
        return x + (x * x).from_zero()
    # The derivative is below 3 for x ≤ 1.
    return mpfr.at_point("expm1", x.lo, x.exp, x.bits) + x.offsets() * 3


def excess(x: Span, ratio: Span | None = None) -> Span:
    """x − ln(1 + x), without cancellation near 0. `ratio` is 1 + x, if the caller knows it better."""
    size = x.magnitude
    if size > -2:
        if ratio is None:
            return x - log(x + 1)
        require_complements(ratio, -x)
        return x - log(ratio)
    if size < -x.bits:
        # The series x²/2 − x³/3 + … differs from its first term by at most |x|³/2 for |x| ≤ 1/4.
        return (x * x * (x.either_sign() + 1)).scaled(-1)
    # The subtraction loses −size bits, so make it at one exact point, with that many more.
    point = Span(x.lo, x.lo, x.exp, x.bits - size + 4)
    value = point - mpfr.at_point("log1p", x.lo, x.exp, point.bits)
    # The derivative x/(1 + x) is at most 2|x| in size.
    return (value + (x * x.offsets()).either_sign().scaled(1)).at(x.bits)


def require_subset(m: int, k: int) -> None:
    if not 0 <= k <= m:
        raise OutsideDomain("C(m, k) needs 0 ≤ k ≤ m")


def log_choose(m: int, k: int, bits: int) -> Span:
    """ln C(m, k), with an absolute error of about 2^−bits."""
    require_subset(m, k)
    k = min(k, m - k)
    length = m.bit_length()
    if k * length <= 8000 + 16 * bits:
        return log(Span.of(int(comb(m, k)), bits))
    bits += length + length.bit_length()
    whole, first, second = (mpfr.at_point("lngamma", count + 1, 0, bits) for count in (m, k, m - k))
    return whole - first - second
