"""Binomial terms and tails on spans, with n = m − k − 1 and the odds ρ = (1 − p)/p."""

from exactbound.distributions.binomial.kernels.tail_ratio import is_outer, tail_ratio
from exactbound.numerics.elementary import exp, expm1, log, log_choose, log_probability
from exactbound.numerics.span import OutsideDomain, Span, require_probability


def guard_bits(m: int) -> int:
    """Extra bits for p: a relative error in p grows at most m-fold in a term or a tail."""
    return m.bit_length() + m.bit_length().bit_length() + 8


def require_tail(k: int, m: int) -> None:
    if not 0 <= k < m:
        raise OutsideDomain("a tail lies strictly between 0 and 1 only for 0 ≤ k < m")


def term(k: int, m: int, p: Span, q: Span) -> Span:
    """Pr[X = k], where q = 1 − p."""
    require_probability(p, q)
    bits = max(p.bits, q.bits)
    return exp(log_choose(m, k, bits - m.bit_length() // 2) + log(p) * k + log(q) * (m - k))


def tails(k: int, m: int, p: Span, q: Span, bits: int) -> tuple[Span, Span]:
    """Pr[X ≤ k] and Pr[X > k], each with a small relative error, for 0 ≤ k < m and q = 1 − p."""
    require_tail(k, m)
    n = m - k - 1
    if k == 0:
        require_probability(p, q)
        exponent = log_probability(q, p) * m
        return exp(exponent), -expm1(exponent)
    if n == 0:
        return tails(0, m, q, p, bits)[::-1]
    # The outer tail is below 3/4, so little is lost in subtracting it from 1.
    odds = q / p
    if is_outer(k, n, odds):
        below = term(k, m, p, q) * tail_ratio(k, n, odds, bits + 4)
        return below, 1 - below
    above = term(k + 1, m, p, q) * tail_ratio(n, k, 1 / odds, bits + 4)
    return 1 - above, above
