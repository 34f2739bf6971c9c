"""Divergences over long columns, as recipes that remember their best span. docs/long-sums.md has the proofs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbound.distributions.kl.coordinate_terms import gaussian_terms, unnormalised_kl
from exactbound.distributions.kl.recipes import mass_divergence
from exactbound.float64.columns import Column
from exactbound.float64.long_sums import (
    Pair,
    are_equal,
    are_proportional,
    log_sum,
    product_sums,
    quotient_sums,
    shortfall,
    working_bits,
)
from exactbound.numerics import elementary
from exactbound.numerics.expressions import add, divide, multiply, subtract, total
from exactbound.numerics.precision import compare, separated
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, Real
from exactbound.numerics.span import Imprecise, Span

# A scalar stands for every coordinate.
Part: TypeAlias = Column | Real
# A coefficient, and the columns whose product it multiplies.
_Term: TypeAlias = tuple[Real, Pair]

_GUARD = 12
_LEAST_LIMBS = 4
# A bound asks its divergence for some 60 bits more than it was asked for itself.
_SPARE_BITS = 80
# Machine numbers cannot cancel further than this. Only scalars can, and the precision loop deals with those.
_MOST_CANCELLED_BITS = 4500
# Exact terms take about a second for each 10,000 distinct coordinates.
_MOST_EXACT_TERMS = 1 << 16
# More are expanded only for a number that agrees to this many bits, and so is all but surely equal.
_TIE_BITS = 2500


def long_gaussian(parts: Sequence[Part], size: int) -> Real:
    """The divergence between Gaussians, from μq, vq, μp and vp."""
    mean_q, variance_q, mean_p, variance_p = collapsed = tuple(map(_collapsed, parts))
    if isinstance(variance_q, Real) and isinstance(variance_p, Real):
        terms = _squared_shift(mean_q, mean_p)
        means = divide(_combined(terms, product_sums([pair for _, pair in terms], size)), variance_p)
        variances = multiply(rational(size), mass_divergence([(ONE, divide(variance_q, variance_p))]))
        return multiply(HALF, add(means, variances))
    same_variances = _agree(variance_q, variance_p)
    if same_variances and _agree(mean_q, mean_p):
        return ZERO
    return _LongGaussian((mean_q, variance_p, mean_p, variance_p) if same_variances else collapsed, size)


def long_discrete(q: Column, mass_q: Rational, p: Column, mass_p: Rational) -> Real:
    """The divergence between two columns of masses, each divided by its sum."""
    if (p.zeros() & ~q.zeros()).any():
        return INFINITY
    if are_proportional(q, mass_q, p, mass_p):
        return ZERO
    return _LongDiscrete((q, p, mass_q, mass_p), q.size)


class _LongDivergence(Real):
    """A sum over the coordinates of its parts, which is above 0."""

    def __init__(self, parts: tuple[Part, ...], size: int) -> None:
        self.parts, self.size = parts, size
        # The most bits that the span answers for. One assignment changes both, so threads may share it.
        self._best: tuple[int, Span] | None = None

    def span_at(self, limbs: int) -> Span:
        """One pass over the data."""
        raise NotImplementedError

    def terms_of(self, coordinates: list[tuple[Real, ...]]) -> Real:
        """The share of these coordinates, with a term for each."""
        raise NotImplementedError

    @property
    def known_sign(self) -> int:
        return 1

    def enclose(self, bits: int) -> Span:
        best = self._best
        if best is None or best[0] < bits:
            best = self._best = self._computed(bits)
        # Some bits are held back, so that a comparison with an end of the result needs no new pass.
        return best[1].at(bits + _GUARD)

    def expanded(self) -> Real:
        return self._exact if self._has_few_terms else self

    def settle(self, other: Real) -> int | None:
        if isinstance(other, Rational) and self._best is not None:
            span = self._best[1]
            if (sign := separated(span, other.enclose(span.bits))) is not None:
                return sign
        if self._is_rearranged(other):
            return 0
        try:
            sign = separated(self.enclose(_TIE_BITS), other.enclose(_TIE_BITS))
        except Imprecise:
            return None
        return compare(self._exact, other) if sign is None else sign

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)) or self.size != other.size:
            return False
        return self is other or all(map(_have_one_form, self.parts, other.parts))

    def __hash__(self) -> int:
        return hash((self.size, *(tuple(each.samples()) for each in self._columns)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.parts}, {self.size})"

    def __getstate__(self) -> dict[str, Any]:
        return {"parts": self.parts, "size": self.size, "_best": self._best}

    @property
    def _columns(self) -> list[Column]:
        return [part for part in self.parts if isinstance(part, Column)]

    def _computed(self, bits: int) -> tuple[int, Span]:
        wanted = bits + _SPARE_BITS
        limbs = max(_LEAST_LIMBS, (wanted + self.size.bit_length()) // 64 + 1)
        while True:
            span = self.span_at(limbs)
            good = span.lo.bit_length() - (span.hi - span.lo).bit_length() - 1 if span.lo > 0 else 0
            if good >= wanted or 64 * limbs > wanted + _MOST_CANCELLED_BITS:
                return max(good, bits), span
            limbs += (wanted - good) // 64 + 1 if good > 0 else limbs

    def _is_rearranged(self, other: Real) -> bool:
        if not isinstance(other, type(self)) or self.size != other.size:
            return False
        # The least and the greatest numbers often spare a sort.
        ends = [[(each.values.min(), each.values.max()) for each in side._columns] for side in (self, other)]
        return ends[0] == ends[1] and self._in_order() == other._in_order()

    def _order(self) -> NDArray[np.intp]:
        return np.lexsort([each.values for each in self._columns])

    def _in_order(self) -> _LongDivergence:
        order = self._order()
        return type(self)(
            tuple(each.taken(order) if isinstance(each, Column) else each for each in self.parts), self.size
        )

    def _runs(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """An order of the coordinates, and where each run of equal ones starts in it."""
        order = self._order()
        changes = np.logical_or.reduce([np.diff(each.bits[order]) != 0 for each in self._columns])
        return order, np.flatnonzero(np.concatenate(([True], changes)))

    @cached_property
    def _has_few_terms(self) -> bool:
        if any(len(np.unique(each.bits[: 2 * _MOST_EXACT_TERMS])) > _MOST_EXACT_TERMS for each in self._columns):
            return False
        return len(self._runs()[1]) <= _MOST_EXACT_TERMS

    @cached_property
    def _exact(self) -> Real:
        """Equal coordinates share a term, so long arrays of a few values are affordable too."""
        order, starts = self._runs()
        numbers = [
            each.taken(order[starts]).numbers if isinstance(each, Column) else [each] * len(starts)
            for each in self.parts
        ]
        by_count = defaultdict(list)
        for count, *coordinate in zip(np.diff(starts, append=self.size).tolist(), *numbers, strict=True):
            by_count[count].append(tuple(coordinate))
        return total(multiply(rational(count), self.terms_of(each)) for count, each in by_count.items()).expanded()


class _LongGaussian(_LongDivergence):
    """Its parts are μq, vq, μp and vp. Variances that are equal throughout are one object."""

    def span_at(self, limbs: int) -> Span:
        mean_q, variance_q, mean_p, variance_p = self.parts
        terms = _squared_shift(mean_q, mean_p)
        if variance_q is variance_p:
            return self._over_prior(terms, limbs).scaled(-1)
        terms.append((ONE, (variance_q, None)) if isinstance(variance_q, Column) else (variance_q, (None, None)))
        logarithms = self._log_sum(variance_q, limbs) - self._log_sum(variance_p, limbs)
        return (self._over_prior(terms, limbs) - self.size - logarithms).scaled(-1)

    def terms_of(self, coordinates: list[tuple[Real, ...]]) -> Real:
        return gaussian_terms(coordinates)

    def _over_prior(self, terms: list[_Term], limbs: int) -> Span:
        """Σ Nᵢ/vpᵢ, where the terms add up to Nᵢ ≥ 0."""
        variance_p, pairs, bits = self.parts[3], [pair for _, pair in terms], working_bits(limbs)
        if isinstance(variance_p, Real):
            return _combined(terms, product_sums(pairs, self.size)).enclose(bits) / variance_p.enclose(bits)
        cut = _combined(terms, quotient_sums(pairs, variance_p, self.size, limbs)).enclose(bits)
        return cut * (shortfall(limbs) + 1)

    def _log_sum(self, variance: Part, limbs: int) -> Span:
        if isinstance(variance, Column):
            return log_sum(None, rational(self.size), variance, limbs)
        return elementary.log(variance.enclose(working_bits(limbs))) * self.size


class _LongDiscrete(_LongDivergence):
    """Its parts are the masses a and b, and their sums A and B."""

    def span_at(self, limbs: int) -> Span:
        a, b, mass_a, mass_b = self.parts
        assert isinstance(a, Column) and isinstance(b, Column)
        assert isinstance(mass_a, Rational) and isinstance(mass_b, Rational)
        bits = working_bits(limbs)
        unnormalised = log_sum(a, mass_a, a, limbs) - log_sum(a, mass_a, b, limbs)
        return unnormalised / mass_a.enclose(bits) - elementary.log((mass_a / mass_b).enclose(bits))

    def terms_of(self, coordinates: list[tuple[Real, ...]]) -> Real:
        return unnormalised_kl([(divide(a, mass_a), divide(b, mass_b)) for a, b, mass_a, mass_b in coordinates])


def _collapsed(part: Part) -> Part:
    constant = part.constant() if isinstance(part, Column) else None
    return part if constant is None else constant


def _agree(a: Part, b: Part) -> bool:
    """Whether they are equal in every coordinate. A column holds two different numbers, so it equals no scalar."""
    if isinstance(a, Real) and isinstance(b, Real):
        return compare(a, b) == 0
    return _have_one_form(a, b)


def _have_one_form(a: Part, b: Part) -> bool:
    return are_equal(a, b) if isinstance(a, Column) and isinstance(b, Column) else a == b


def _squared_shift(a: Part, b: Part) -> list[_Term]:
    """Terms that add up to (a − b)²."""
    if isinstance(a, Real):
        if isinstance(b, Column):
            return _squared_shift(b, a)
        shift = subtract(a, b)
        return [(multiply(shift, shift), (None, None))]
    if isinstance(b, Column):
        return [(ONE, (a, a)), (rational(-2), (a, b)), (ONE, (b, b))]
    if b == ZERO:
        return [(ONE, (a, a))]
    return [(ONE, (a, a)), (multiply(rational(-2), b), (a, None)), (multiply(b, b), (None, None))]


def _combined(terms: list[_Term], sums: list[Rational]) -> Real:
    return total(multiply(each, coefficient) for (coefficient, _), each in zip(terms, sums, strict=True))
