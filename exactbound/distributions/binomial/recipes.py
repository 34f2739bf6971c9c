"""Recipes for binomial terms, tails and inverse tails.

The functions handle the edges exactly and use the symmetry k ↔ m − k − 1, p ↔ 1 − p to give equal
numbers equal recipes.
"""

from dataclasses import dataclass

from gmpy2 import comb

from exactbound.distributions import compiled
from exactbound.distributions.binomial.exact import exact_cdf, exact_monomial
from exactbound.distributions.binomial.kernels.tail_root import tail_root
from exactbound.distributions.binomial.kernels.terms_and_tails import guard_bits, require_tail, tails, term
from exactbound.numerics.domains import as_probability, require_inside_unit
from exactbound.numerics.elementary import log_choose, require_subset
from exactbound.numerics.expressions import Exp, divide, exp, log, multiply, negate
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Complement, Probability, Real
from exactbound.numerics.span import OutsideDomain, Span

_EXACT_CHOOSE_BITS = 4096


def pmf(k: int, m: int, p: Real) -> Real:
    """Pr[X = k], for any whole k."""
    p = _checked(m, p)
    if not 0 <= k <= m:
        return ZERO
    if is_mirrored(k, m - k, p):
        k, p = m - k, p.complement()
    if k == 0:
        return cdf(0, m, p)
    return ZERO if p in (ZERO, ONE) else Term(k, m, p)


def cdf(k: int, m: int, p: Real) -> Real:
    """Pr[X ≤ k], for any whole k."""
    p = _checked(m, p)
    if k < 0:
        return ZERO
    if k >= m or p == ZERO:
        return ONE
    if p == ONE:
        return ZERO
    if is_mirrored(k, m - k - 1, p):
        return cdf(m - k - 1, m, p.complement()).complement()
    if isinstance(p, InverseTail) and (p.k, p.m) == (k, m):
        return p.level
    if m == 1:
        return p.complement()
    if k == 0 and isinstance(p, Complement) and isinstance(p.inner, Exp):
        # As (1 − p)^m, Chernoff's bound for no errors is seen to have a tail of exactly its level.
        return exp(multiply(rational(m), p.inner.exponent))
    return HALF if 2 * k + 1 == m and p == HALF else Tail(k, m, p)


def upper_limit(k: int, m: int, level: Real) -> Real:
    """U(k, m, level): the largest p with Pr[X ≤ k] ≥ level."""
    level = _checked(m, level)
    if k >= m or level == ZERO:
        return ONE
    if k < 0:
        raise OutsideDomain("no p gives an impossible count a chance above 0")
    if level == ONE:
        return ZERO
    if is_mirrored(k, m - k - 1, level):
        return upper_limit(m - k - 1, m, level.complement()).complement()
    if isinstance(level, Tail) and (level.k, level.m) == (k, m):
        return level.p
    if m == 1:
        return level.complement()
    return HALF if 2 * k + 1 == m and level == HALF else InverseTail(k, m, level)


def lower_limit(k: int, m: int, level: Real) -> Real:
    """L(k, m, level) = 1 − U(m − k, m, level): the least p with Pr[X ≥ k] ≥ level."""
    return upper_limit(m - k, m, level).complement()


def one_in_choose(m: int, k: int) -> Real:
    """1/C(m, k)."""
    require_subset(m, k)
    k = min(k, m - k)
    if k * m.bit_length() <= _EXACT_CHOOSE_BITS:
        return rational(1, int(comb(m, k)))
    return exp(negate(LogChoose(m, k)))


def _checked(m: int, probability: Real) -> Real:
    if m < 0:
        raise OutsideDomain("m must be at least 0")
    return as_probability(probability)


def is_mirrored(k: int, mirror: int, argument: Real) -> bool:
    if k != mirror:
        return k > mirror
    if isinstance(argument, Rational):
        return compare(argument, HALF) > 0 and isinstance(argument.complement(), Rational)
    return isinstance(argument, Complement)


@dataclass(frozen=True)
class LogChoose(Real):
    m: int
    k: int

    def __post_init__(self) -> None:
        require_subset(self.m, self.k)

    @property
    def known_sign(self) -> int:
        return 1 if 0 < self.k < self.m else 0

    def enclose(self, bits: int) -> Span:
        return log_choose(self.m, self.k, bits)


@dataclass(frozen=True)
class Term(Probability):
    k: int
    m: int
    p: Real

    def __post_init__(self) -> None:
        if not 0 < self.k < self.m:
            raise OutsideDomain("a Term needs 0 < k < m; the two outer terms are tails")
        require_inside_unit(self.p)

    def split(self, bits: int) -> tuple[Span, Span]:
        p, q = self.p.split(bits + guard_bits(self.m))
        if found := compiled.split(("binomial_pmf", self.k, self.m, p), None, bits):
            return found
        value = term(self.k, self.m, p, q)
        return value, 1 - value

    def expanded(self) -> Real:
        p = self.p.expanded()
        return exact_monomial(self.k, self.m, p, p.complement()) or self

    def settle(self, other: Real) -> int | None:
        # Dropping the power of p, or of 1 − p, leaves something larger.
        larger = (exact_monomial(self.k, self.m, *pair) for pair in ((self.p, ONE), (ONE, self.p.complement())))
        return -1 if any(other == each for each in larger) else None


@dataclass(frozen=True)
class Tail(Probability):
    k: int
    m: int
    p: Real

    def __post_init__(self) -> None:
        require_tail(self.k, self.m)
        require_inside_unit(self.p)

    def split(self, bits: int) -> tuple[Span, Span]:
        k, m = self.k, self.m
        p, q = self.p.split(bits + guard_bits(m))
        return compiled.split(("binomial_cdf", k, m, p), ("binomial_sf", k, m, p), bits) or tails(k, m, p, q, bits)

    def expanded(self) -> Real:
        return exact_cdf(self.k, self.m, self.p.expanded()) or self

    def settle(self, other: Real) -> int | None:
        k, m, p = self.k, self.m, self.p
        # The tail decreases in p.
        if isinstance(other, Tail) and (other.k, other.m) == (k, m):
            return compare(other.p, p)
        if 2 * k + 1 == m:
            if other == HALF:
                return compare(HALF, p)
            if isinstance(mirror := other.complement(), Tail) and (mirror.k, mirror.m) == (k, m):
                return compare(mirror.p.complement(), p)
        # The union bound is strict for two events or more:
        # Pr[X > k] < C(m, k + 1)·p^(k+1) and Pr[X ≤ k] < C(m, k)·q^(m−k).
        if k + 1 < m and other.complement() == exact_monomial(k + 1, m, p, ONE):
            return 1
        if k and other == exact_monomial(k, m, ONE, p.complement()):
            return -1
        return None


@dataclass(frozen=True)
class InverseTail(Probability):
    k: int
    m: int
    level: Real

    def __post_init__(self) -> None:
        require_tail(self.k, self.m)
        require_inside_unit(self.level)

    def split(self, bits: int) -> tuple[Span, Span]:
        k, m = self.k, self.m
        level, rest = self.level.split(bits + 8)
        if bits <= compiled.MOST_BITS:
            log_level = ("log_from_confidence", rest) if rest.magnitude < 0 else ("log_of_level", level)
            if found := compiled.split(("limit_above", k, m, log_level), ("limit_below", m - k, m, log_level), bits):
                return found
        return tail_root(k, m, level, rest, bits)

    def settle(self, other: Real) -> int | None:
        if self.k == 0 and not isinstance(other, Rational):
            return compare(exp(divide(log(self.level), rational(self.m))).complement(), other)
        if compare(other, ZERO) <= 0:
            return 1
        if compare(other, ONE) >= 0:
            return -1
        # The tail decreases in p, so the root lies above any point where the tail is above the level.
        return compare(cdf(self.k, self.m, other), self.level)
