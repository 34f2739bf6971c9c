"""The kernel: the lower binomial tail divided by its last term, S = Pr[X ≤ k]/Pr[X = k].

Throughout, n = m − k − 1 and the odds are ρ = (1 − p)/p. S is a polynomial in ρ with positive
coefficients. It is computed on the outer side of the mode, where kρ ≤ n.
"""

import math
from operator import floordiv

from gmpy2 import mpz

from exactbound.distributions.binomial.kernels.density_series import Exponent, density_series
from exactbound.numerics.span import Imprecise, OutsideDomain, Span

# The integral takes about 2 terms for each bit, and its terms cost three times those of the sum.
_SUM_TERMS_PER_BIT = 6


def is_outer(k: int, n: int, odds: Span) -> bool:
    """Whether kρ ≤ n at the lower end of `odds`, for k, n ≥ 1."""
    if k < 1 or n < 1:
        raise OutsideDomain("the tail ratio needs k, n ≥ 1")
    if odds.lo <= 0:
        return True
    size = (k * odds.lo).bit_length() + odds.exp - n.bit_length()
    if size:
        return size < 0
    return k * odds.lo << odds.exp <= n if odds.exp >= 0 else k * odds.lo <= n << -odds.exp


def tail_ratio(k: int, n: int, odds: Span, bits: int) -> Span:
    """Enclose S to about `bits` bits, for k, n ≥ 1 and outer odds."""
    if odds.lo <= 0 or not is_outer(k, n, odds):
        raise Imprecise
    if k.bit_length() + odds.magnitude - n.bit_length() < -bits - 2:
        # Every ratio of terms is below r = kρ/n < 2^(−bits−1), so 1 ≤ S ≤ 1/(1 − r).
        return Span(1 << bits, (1 << bits) + 1, -bits, bits + 1)
    zeros = (odds.lo & -odds.lo).bit_length() - 1
    exp = odds.exp + zeros
    mantissa, shift = odds.lo >> zeros << max(exp, 0), max(-exp, 0)
    # The slope 1 − kρ/n can be 10^−30, so it is subtracted in integers.
    length = decay_length(k, n, ((n << shift) - k * mantissa) / (n << shift), bits)
    ratio = _by_quickest_method(k, n, mantissa, shift, length, bits)
    if odds.lo == odds.hi:
        return ratio
    # S has degree k, so raising ρ by a factor 1 + ε raises S by at most (1 + ε)^k ≤ 1 + 2kε, if kε ≤ 1.
    spread = k * (odds.hi - odds.lo)
    if spread > odds.lo:
        raise Imprecise
    return ratio + ratio * (Span(0, 2 * spread, 0, ratio.bits) / odds.lo)


def _by_quickest_method(k: int, n: int, mantissa: int, shift: int, length: float, bits: int) -> Span:
    # Imported on first use, which keeps `import exactbound` quick.
    from exactbound.distributions.binomial.kernels.fraction import inverse_hazard, steps_for

    # The fraction costs as much as 50 terms of the sum, and 1.5 for each of its steps.
    m, hit, most_steps = k + n + 1, 1 << shift, (min(length, k, 4 * bits) - 50) / 1.5
    if most_steps > 0 and (steps := steps_for(k, m, hit, mantissa, bits)) < most_steps:
        found = inverse_hazard(k, m, hit, mantissa, steps, bits + 8)
        if found is not None and found.has_bits(bits - 2):
            return Span.ratio(n + 1 << shift, hit + mantissa, found.bits) * found
    if length <= _SUM_TERMS_PER_BIT * bits:
        return by_sum(k, n, mantissa, shift, bits + 2 * int(length).bit_length() + 2)
    return by_integral(k, n, mantissa, shift, int(length), bits + bits.bit_length() + 10)


def decay_length(k: float, n: float, slope: float, bits: int) -> float:
    """About how many terms it takes to fall by 2^−bits. It only chooses the method and its range."""
    decay = (bits + 4) * math.log(2)
    curvature = (1 - slope) ** 2 / k + 1 / n
    length = 2 * decay / (slope + math.sqrt(slope**2 + 2 * curvature * decay))
    # ln(1 + x) bends less than its quadratic does, by a factor of about 1 − 2x/3.
    return length * (1 + min(length / k, 1) / 3)


def _require_outer(k: Exponent, n: Exponent, mantissa: int, shift: int) -> None:
    if k < 1 or n < 1 or not 0 <= k * mantissa <= n * (1 << shift):
        raise OutsideDomain("the tail ratio needs k, n ≥ 1 and 0 ≤ kρ ≤ n")


def by_sum(k: int, n: int, mantissa: int, shift: int, bits: int) -> Span:
    """S at ρ = mantissa/2^shift, adding terms in units of 2^−bits until they round to zero."""
    _require_outer(k, n, mantissa, shift)
    step = mpz(mantissa)
    above, below = k * step, mpz(n + 2)
    term = total = mpz(1) << bits
    while term:
        term = (term * above >> shift) // below
        total += term
        above -= step
        below += 1
    count = int(below) - n - 2
    # The ratios are below 1, so term i is too small by at most i units.
    rounding = count * (count + 1) // 2
    # So the last term is at most `count`. The ratios decrease, and the rest is at most count·r/(1 − r).
    rest = count * above // ((below << shift) - above) + 1 if above > 0 else 0
    return Span(int(total), int(total + rounding + rest), -bits, bits)


def by_integral(k: Exponent, n: Exponent, mantissa: int, shift: int, length: int, bits: int) -> Span:
    """S at ρ = mantissa/2^shift, as (n + 1)·∫(1 + ρv)^k·(1 − v)^n dv over 0 ≤ v ≤ 1.

    The integrand is negligible beyond 2w ≈ length/n. With v = w·(1 + u) it is g(u)/g(−1), for the g of
    `density_series` with α = ρw/(1 + ρw) and β = w/(1 − w).
    """
    _require_outer(k, n, mantissa, shift)
    if length < 0:
        raise OutsideDomain("the integral's length must be at least 0")
    places = int(n).bit_length() + 4
    half = int((length << places - 1) // n) + 1
    rise = half * mantissa
    if rise > 1 << places + shift or 3 * half > 1 << places:
        raise Imprecise
    alpha, beta = (rise, (1 << places + shift) + rise), (half, (1 << places) - half)
    coefficients, error = density_series(k, n, alpha, beta, bits)
    even, odd = int(sum(coefficients[::2])), int(sum(coefficients[1::2]))
    # On the outer side g decreases. So P is within `error` of it on [0, 1], and within error·g(−1) on [−1, 0].
    start, end = even - odd, even + odd + error
    if 3 * max(end, error) > 1 << bits:
        raise Imprecise
    # With an error below 1/2, g(−1) is at most 2·P(−1).
    slack = (2 * error * start >> bits) + 1
    count = len(coefficients) + 1
    area = 2 * int(sum(map(floordiv, coefficients[::2], range(1, count, 2))))
    # g is log-concave with g(0) = 1, so g(u) ≤ g(1)^u beyond 1. That integrates to at most g(1) ≤ 1/e.
    # Each of the count/2 divisions rounded down by less than a unit, and was doubled.
    integral = Span(area - slack - error, area + slack + error + count + end, -places, bits)
    weight = (n + 1) * half
    return integral * int(weight.numerator) / (Span(start - slack, start + slack, 0, bits) * int(weight.denominator))
