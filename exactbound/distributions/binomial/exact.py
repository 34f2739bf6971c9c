"""Binomial terms and tails as exact rationals, where they are short enough. They settle ties."""

from gmpy2 import comb, mpz

from exactbound.numerics.domains import require_inside_unit
from exactbound.numerics.elementary import require_subset
from exactbound.numerics.rational import ONE, Rational, rational
from exactbound.numerics.real import Real

# Integers of this size take about a tenth of a second to build and reduce.
_MAX_BITS = 1 << 21


def exact_monomial(k: int, m: int, p: Real, q: Real) -> Rational | None:
    """C(m, k)·p^k·q^(m−k), for 0 ≤ k ≤ m."""
    require_subset(m, k)
    if not (isinstance(p, Rational) and isinstance(q, Rational)):
        return None
    if min(min(k, m - k) * m.bit_length(), m) + k * p.core_bits + (m - k) * q.core_bits > _MAX_BITS:
        return None
    return rational(int(comb(m, min(k, m - k)))) * p**k * q ** (m - k)


def exact_cdf(k: int, m: int, p: Real) -> Rational | None:
    """Pr[X ≤ k], for 0 ≤ k ≤ m and 0 < p < 1."""
    require_subset(m, k)
    require_inside_unit(p)
    q = p.complement()
    if k == 0:
        return exact_monomial(0, m, ONE, q)
    if not (isinstance(p, Rational) and isinstance(q, Rational)):
        return None
    odds = p / q
    if k * (m.bit_length() + odds.expanded_bits) + m * q.core_bits > _MAX_BITS:
        return None
    _, below, total = _split_sum(0, k, m, *map(mpz, odds.as_integer_ratio()))
    return rational(int(below + total), int(below)) * q**m


def _split_sum(start: int, stop: int, m: int, a: int, b: int) -> tuple[int, int, int]:
    """Binary splitting for the term ratios r[j] = (m − j)a/((j + 1)b), start ≤ j < stop.

    Returns (A, B, T): the ratios multiply to A/B, and their running products add up to T/B.
    """
    if stop - start == 1:
        above = (m - start) * a
        return above, (start + 1) * b, above
    middle = (start + stop) // 2
    left_above, left_below, left_total = _split_sum(start, middle, m, a, b)
    right_above, right_below, right_total = _split_sum(middle, stop, m, a, b)
    return (
        left_above * right_above,
        left_below * right_below,
        left_total * right_below + left_above * right_total,
    )
