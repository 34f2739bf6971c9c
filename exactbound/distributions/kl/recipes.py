"""Recipes for KL divergences and the inverse of the binary one."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from exactbound.distributions import compiled
from exactbound.distributions.kl.kernels import kl_root, narrowed_root
from exactbound.numerics import elementary
from exactbound.numerics.domains import as_probability, is_positive, require_inside_unit, sign_of
from exactbound.numerics.expressions import add, divide, exp, log, multiply, negate, subtract, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, Complement, Probability, Real
from exactbound.numerics.span import Imprecise, OutsideDomain, Span

_GUARD = 12
# Each narrowing doubles the bits of the compiled root.
_MOST_NARROWINGS, _MOST_NARROWED_BITS = 2, 240


def coin_divergence(q: Real, p: Real) -> Real:
    """KL(q‖p) between two coins."""
    q, p = as_probability(q), as_probability(p)
    if isinstance(p, InverseKl) and p.q == q:
        return p.budget
    if isinstance(mirror := p.complement(), InverseKl) and mirror.q == q.complement():
        return mirror.budget
    if compare(q, p) == 0:
        return ZERO
    if p in (ZERO, ONE):
        return INFINITY
    if q in (ZERO, ONE):
        return negate(log(p if q == ONE else mirror))
    return CoinDivergence(q, p)


def largest_within(q: Real, budget: Real) -> Real:
    """The largest p with KL(q‖p) ≤ budget, for a budget from 0 to infinity."""
    q, sign = as_probability(q), sign_of(budget)
    if sign < 0:
        raise OutsideDomain("no divergence is within a negative budget")
    if sign == 0 or q == ONE:
        return q
    if budget == INFINITY:
        return ONE
    if q == ZERO:
        return exp(negate(budget)).complement()
    return InverseKl(q, budget)


def least_within(q: Real, budget: Real) -> Real:
    """The least p with KL(q‖p) ≤ budget."""
    return largest_within(q.complement(), budget).complement()


def budget_for(m: int, level: Real, divergence: Real = ZERO, constant: Real = ONE) -> Real:
    """(divergence + ln(constant/level))/m."""
    if isinstance(level, Rational) and isinstance(constant, Rational):
        penalty = log(constant / level)
    else:
        penalty = subtract(log(constant), log(level))
    return divide(add(divergence, penalty), rational(m))


def mass_divergence(pairs: Iterable[tuple[Real, Real]]) -> Real:
    """Σ (b − a − a·ln(b/a)) over pairs (a, b) of positive numbers. Every term is at least 0."""
    unequal = []
    for a, b in pairs:
        _require_masses(a, b)
        if compare(a, b):
            unequal.append((a, b))
    return MassDivergence(tuple(unequal)) if unequal else ZERO


def _require_masses(a: Real, b: Real) -> None:
    if not (is_positive(a) and is_positive(b)):
        raise OutsideDomain("the masses in a divergence must be finite and above 0")


def _term(a: Span, b: Span, difference: Span) -> Span:
    return a * elementary.excess(difference / a, b / a)


def _exact_difference(a: Real, b: Real, bits: int) -> Span | None:
    difference = b.plus(-a) if isinstance(a, Rational) and isinstance(b, Rational) else None
    return None if difference is None else difference.enclose(bits)


def _in_logarithms(pairs: Iterable[tuple[Real, Real]]) -> Real:
    exact = ((a.expanded(), b.expanded()) for a, b in pairs)
    return total(add(subtract(b, a), multiply(a, subtract(log(a), log(b)))) for a, b in exact)


@dataclass(frozen=True)
class MassDivergence(Real):
    pairs: tuple[tuple[Real, Real], ...]

    def __post_init__(self) -> None:
        for a, b in self.pairs:
            _require_masses(a, b)
        if not any(compare(a, b) for a, b in self.pairs):
            raise OutsideDomain("a MassDivergence needs two masses that differ")

    @property
    def known_sign(self) -> int:
        return 1

    def enclose(self, bits: int) -> Span:
        bits += _GUARD + len(self.pairs).bit_length()
        result = Span.of(0, bits)
        for first, second in self.pairs:
            a, b = first.enclose(bits), second.enclose(bits)
            difference = b - a
            if difference.magnitude < a.magnitude - 4:
                difference = _exact_difference(first, second, bits) or difference
            result += _term(a, b, difference)
        return result

    def expanded(self) -> Real:
        return _in_logarithms(self.pairs)


@dataclass(frozen=True)
class CoinDivergence(Real):
    q: Real
    p: Real

    def __post_init__(self) -> None:
        require_inside_unit(self.q, self.p)

    def enclose(self, bits: int) -> Span:
        work = bits + _GUARD
        (q, q_rest), (p, p_rest) = self.q.split(work), self.p.split(work)
        if found := compiled.span(("binary_kl", q, p), bits):
            return found
        if isinstance(self.q, Complement) and isinstance(self.p, Complement):
            difference = _exact_difference(self.p.inner, self.q.inner, work)
        else:
            difference = _exact_difference(self.q, self.p, work)
        if difference is None:
            difference = p - q if q.guess() <= 0.5 else q_rest - p_rest
        return _term(q, p, difference) + _term(q_rest, p_rest, -difference)

    def expanded(self) -> Real:
        if not (isinstance(self.q.expanded(), Rational) and isinstance(self.p.expanded(), Rational)):
            return self
        return _in_logarithms(((self.q, self.p), (self.q.complement(), self.p.complement())))


def _from_compiled_root(q: Span, rest: Span, budget: Span, bits: int) -> tuple[Span, Span] | None:
    calls = ("kl_upper", q, budget), ("kl_lower", rest, budget)
    if bits <= compiled.MOST_BITS:
        return compiled.split(*calls, bits)
    root = compiled.full_split(*calls, compiled.START_BITS) if bits <= _MOST_NARROWED_BITS else None
    if root is None:
        return None
    with suppress(Imprecise):
        for _ in range(_MOST_NARROWINGS):
            root = narrowed_root(q, rest, budget, root)
            if root[0].has_bits(bits - 2) and root[1].has_bits(bits - 2):
                return root
    return None


@dataclass(frozen=True)
class InverseKl(Probability):
    q: Real
    budget: Real

    def __post_init__(self) -> None:
        require_inside_unit(self.q)
        if not is_positive(self.budget):
            raise OutsideDomain("the budget must be finite and above 0")

    def split(self, bits: int) -> tuple[Span, Span]:
        work = bits + _GUARD + 12
        budget = self.budget.enclose(work)
        # A small budget is what is left when two logarithms cancel, each about its root in size.
        q, rest = self.q.split(work + min(max(-budget.magnitude // 2 - 12, 0), 32))
        # 1 − p is about e^(−budget/rest), so the absolute error of that exponent counts.
        size = budget.magnitude - rest.magnitude
        if 12 < size <= elementary.UNDERFLOW + 1:
            (q, rest), budget = self.q.split(work + size), self.budget.enclose(work + size)
        return _from_compiled_root(q, rest, budget, bits) or kl_root(q, rest, budget, bits)

    def settle(self, other: Real) -> int | None:
        if isinstance(other, InverseKl) and other.q == self.q:
            return compare(self.budget, other.budget)
        if compare(other, self.q) <= 0:
            return 1
        if compare(other, ONE) >= 0:
            return -1
        # The divergence increases to the right of q.
        return compare(self.budget, coin_divergence(self.q, other))
