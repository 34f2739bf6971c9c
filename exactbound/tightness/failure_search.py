"""Finds the greatest chance that a monotone bound fails. docs/simulation-methods.md proves the method."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from exactbound.distributions.binomial.recipes import cdf
from exactbound.errors import Undecided
from exactbound.float64 import kernel
from exactbound.float64.elementwise import Floats, balls_of, float_ends
from exactbound.numerics.expressions import add, smaller
from exactbound.numerics.precision import compare, separated
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Real
from exactbound.numerics.span import Imprecise, Span
from exactbound.results.enclosure import Side
from exactbound.tightness.bound_values import BoundValues, Counts, Values

# Contenders are thinned out at each of these precisions, and only then compared exactly.
_THINNING_BITS = (48, 128, 256)


class Peak(NamedTuple):
    """A chance of failure, which is approached just outside one side's value for k errors."""

    failure: Real
    at: Real
    place: tuple[Side, int] | None


class _Candidates(NamedTuple):
    """Just outside the value for each count k, the bound fails if X ≤ last_low or X ≥ first_high."""

    side: Side
    values: Values
    counts: Counts
    last_low: Counts
    first_high: Counts

    def peaks(self, chosen: Counts) -> Iterator[Peak]:
        m, columns = len(self.values) - 1, (self.counts, self.last_low, self.first_high)
        for k, last_low, first_high in zip(*(column[chosen].tolist() for column in columns), strict=True):
            p = self.values.number(k)
            yield Peak(_chance_outside(last_low, first_high, m, p), p, (self.side, k))

    def chance_ends(self) -> tuple[Floats, Floats]:
        """Floats below and above each chance. Without the compiled kernel they say nothing."""
        if kernel.active is None or not len(self.counts):
            return np.zeros(len(self.counts)), np.ones(len(self.counts))
        m, p = np.array([len(self.values) - 1.0]), self.values.balls[self.counts]
        below = float_ends(balls_of(kernel.active, "binomial_cdf", self.last_low.astype(float), m, p))
        above = float_ends(balls_of(kernel.active, "binomial_sf", (self.first_high - 1).astype(float), m, p))
        low, high = (np.clip(a, 0, 1) + np.clip(b, 0, 1) for a, b in zip(below, above, strict=True))
        return np.nextafter(low, -1), np.nextafter(high, 3)


def greatest_failure(bound: BoundValues) -> Peak:
    groups = [_candidates(bound, side) for side in bound.sides]
    for group in groups:
        # No count is left between the two tails, so the bound fails for certain.
        for peak in group.peaks(np.flatnonzero(group.first_high - group.last_low <= 1)[:1]):
            return peak
    ends = [group.chance_ends() for group in groups]
    surely_reached = max(low.max(initial=0) for low, _ in ends)
    contenders: dict[Real, Peak] = {}
    for group, (_, high) in zip(groups, ends, strict=True):
        for peak in group.peaks(np.flatnonzero(high >= surely_reached)):
            contenders.setdefault(peak.failure, peak)
    peaks = list(contenders.values())
    for bits in _THINNING_BITS:
        if len(peaks) > 1:
            peaks = _not_surely_beaten(peaks, bits)
    return _greatest(peaks) if peaks else Peak(ZERO, ZERO, None)


def _candidates(bound: BoundValues, side: Side) -> _Candidates:
    """No true error lies above 1 or below 0, so a value there is no candidate."""
    values, m = bound.sides[side], bound.examples
    if side == "upper":
        counts = np.flatnonzero(values.signs(ONE) < 0)
        if bound.lower is None:
            return _Candidates(side, values, counts, counts, np.full_like(counts, m + 1))
        return _Candidates(side, values, counts, counts, bound.lower.count_below(values, counts, or_equal=True))
    counts = np.flatnonzero(values.signs(ZERO) > 0)
    if bound.upper is None:
        return _Candidates(side, values, counts, np.full_like(counts, -1), counts)
    return _Candidates(side, values, counts, bound.upper.count_below(values, counts, or_equal=False) - 1, counts)


def _chance_outside(last_low: int, first_high: int, m: int, p: Real) -> Real:
    if first_high - last_low <= 1:
        return ONE
    if first_high > m:
        return cdf(last_low, m, p)
    above = cdf(first_high - 1, m, p).complement()
    return above if last_low < 0 else add(cdf(last_low, m, p), above)


def _not_surely_beaten(peaks: list[Peak], bits: int) -> list[Peak]:
    spans = [_span_of(peak.failure, bits) for peak in peaks]
    best = spans[0].lower()
    for span in spans:
        if separated(span.lower(), best) == 1:
            best = span.lower()
    return [peak for peak, span in zip(peaks, spans, strict=True) if separated(span, best) != -1]


def _span_of(chance: Real, bits: int) -> Span:
    with suppress(Imprecise):
        return chance.enclose(bits)
    return Span(0, 1, 0, bits)


def _greatest(peaks: list[Peak]) -> Peak:
    """The first of the greatest. At a tie that cannot be settled the chance is still exact, and the first is named."""
    best = peaks[0]
    for peak in peaks[1:]:
        try:
            if compare(peak.failure, best.failure) > 0:
                best = peak
        except Undecided:
            best = best._replace(failure=smaller(best.failure.complement(), peak.failure.complement()).complement())
    return best
