"""Binomial terms at an exact p, by Stirling's series in integers, which is quicker than MPFR's lngamma."""

import math
from functools import cache

from exactbound.numerics import mpfr
from exactbound.numerics.elementary import exp, log
from exactbound.numerics.span import OutsideDomain, Span

MOST_BITS = 176
# From this count on, this many terms of the series give all the places of its coefficients.
_LEAST_COUNT, _TERMS, _PLACES = 32, 32, 192


def peak(k: int, m: int, bits: int) -> Span:
    """Pr[X = k] at p = k/m, for 0 < k < m."""
    return _times_peak(k, m, 0, 0, bits + 8)


def term_at(k: int, m: int, hit: int, places: int, bits: int) -> Span:
    """Pr[X = k] at p = hit/2^places, for 0 < k < m and 0 < p < 1."""
    miss = (1 << places) - hit
    if not (0 < k < m and hit > 0 and miss > 0):
        raise OutsideDomain("Stirling's form of a term needs 0 < k < m and 0 < p < 1")
    bits += 8
    errors = _scaled_log(k, m * hit, k << places, bits)
    successes = _scaled_log(m - k, m * miss, m - k << places, bits)
    return _times_peak(k, m, errors[0] + successes[0], errors[1] + successes[1], bits)


def _scaled_log(count: int, above: int, below: int, places: int) -> tuple[int, int]:
    """Bounds on count·ln(above/below), in units of 2^−places."""
    difference, total = abs(above - below), above + below
    if difference << 2 <= total:
        low, high = _scaled_atanh(2 * count, difference, total, places)
        return (low, high) if above >= below else (-high, -low)
    bits = places + count.bit_length() + 4
    shift = max(bits + 1 + below.bit_length() - above.bit_length(), 0)
    # The quotient is at least 2^bits, so rounding it down lowers count times its logarithm by less than a unit.
    value = mpfr.at_point("log", (above << shift) // below, -shift, bits)
    low, high = value.on_grid(-bits)
    return count * low >> bits - places, (count * high >> bits - places) + 2


def _scaled_atanh(count: int, above: int, below: int, places: int) -> tuple[int, int]:
    """Bounds on count·atanh(t) in units of 2^−places, for t = above/below from 0 to 1/2."""
    power = (count * above << places) // below
    shift = power.bit_length()
    square = (above * above << shift) // (below * below)
    total, odd = 0, 1
    while power:
        total += power // odd
        power = power * square >> shift
        odd += 2
    # Each power is too small by less than 3 units, so each term by less than 2, and so is the rest of the series.
    return total, total + odd + 1


def _times_peak(k: int, m: int, low: int, high: int, places: int) -> Span:
    """e^x·√(m/(2πk(m − k)))·e^(s(m) − s(k) − s(m − k)), for x from `low` to `high` in units of 2^−places."""
    if not (0 < k < m and places <= _PLACES):
        raise OutsideDomain("Stirling's form of a term needs 0 < k < m, and has only so many bits")
    (whole, a), (first, b), (second, c) = rest(m, places), rest(k, places), rest(m - k, places)
    middle, radius = whole - first - second, a + b + c
    power = exp(Span(low + middle - radius, high + middle + radius, -places, places + 8))
    shift, constant = places + m.bit_length() // 2, _over_root_two_pi()
    # The quotient and its root are rounded down, which loses less than a unit of the root in all.
    root = math.isqrt((m << 2 * shift) // (k * (m - k)))
    lo, hi = power.lo * constant.lo * root, power.hi * constant.hi * (root + 1)
    return Span(lo, hi, power.exp + constant.exp - shift, places)


def rest(n: int, places: int) -> tuple[int, int]:
    """s(n) = ln n! − ln(√(2πn)·(n/e)^n) in units of 2^−places, and a bound on its error."""
    if n < _LEAST_COUNT:
        low, high = _small_rest(n).on_grid(-places)
        return low, high - low
    # The series alternates, and what is left out is less than its first term.
    power, square, total, sign, count = n << _PLACES - places, n * n, 0, 1, 0
    for coefficient in _coefficients():
        term = coefficient // power
        count += 1
        if not term or count == _TERMS:
            break
        total += sign * term
        power, sign = power * square, -sign
    return total, term + count


@cache
def _coefficients() -> list[int]:
    """|B_2j|/(2j(2j − 1)) in units of 2^−_PLACES, rounded down. That is T_j/((2j − 1)·4^j·(4^j − 1))."""
    # The tangent numbers T_j, by the recurrence of Knuth and Buckholtz.
    tangents = [math.factorial(j) for j in range(_TERMS)]
    for i in range(1, _TERMS):
        for j in range(i, _TERMS):
            tangents[j] = (j - i) * tangents[j - 1] + (j - i + 2) * tangents[j]
    return [(each << _PLACES) // ((2 * j - 1) * 4**j * (4**j - 1)) for j, each in enumerate(tangents, 1)]


@cache
def _small_rest(n: int) -> Span:
    count = Span.of(n, _PLACES + 16)
    return log(_over_root_two_pi() * math.factorial(n) / (count**n * count.sqrt())) + n


@cache
def _over_root_two_pi() -> Span:
    return 1 / mpfr.pi(_PLACES + 16).scaled(1).sqrt()
