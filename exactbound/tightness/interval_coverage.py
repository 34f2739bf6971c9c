"""Exact coverage: the chance that a confidence interval contains the true error."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf
from exactbound.distributions.gaussian.functions import gaussian_tail
from exactbound.distributions.guesses import normal_quantile
from exactbound.inputs import (
    DEFAULT_DELTA,
    DIGITS,
    Count,
    Number,
    read_choice,
    read_count,
    read_digits,
    read_level,
    read_probability,
    refusal,
    warn_of_levels,
)
from exactbound.numerics.expressions import add, both, divide, log, multiply, sqrt, subtract, total
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true
from exactbound.numerics.span import Imprecise, Span
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.tightness.bound_values import BoundValues
from exactbound.tightness.simulation import Progress
from exactbound.tightness.user_bounds import UserBound, values_of

IntervalMethod: TypeAlias = Literal["exact", "two-sigma", "wilson"]
INTERVAL_METHODS: tuple[IntervalMethod, ...] = ("exact", "two-sigma", "wilson")
POINTS = 999
MAX_POINTS = 10**5
_GUESS_BITS = 24


@dataclass(frozen=True, eq=False)
class CoverageCurve:
    """An interval's coverage at evenly spaced true errors. `coverage_curve` makes one.

    Attributes
    ----------
    examples : int
        The size of the sample.
    method : str
        The interval: "exact", "two-sigma" or "wilson", or the name of a user's function or file.
    delta : Enclosure
        The chance with which it is meant to miss.
    points : tuple of (Enclosure, Enclosure)
        The pairs (true error, coverage).
    lowest : (Enclosure, Enclosure)
        The first pair with the lowest coverage. Between the points, it can be lower still.

    Examples
    --------
    >>> from exactbound.tightness import coverage_curve
    >>> p, chance = coverage_curve(20, method="wilson", points=3).lowest
    >>> print(f"{p:.2f} {chance:.4f}")
    0.25 0.9348
    """

    examples: int
    method: str
    delta: Enclosure
    points: tuple[tuple[Enclosure, Enclosure], ...]
    _is_symmetric: bool = field(default=True, repr=False)

    @cached_property
    def lowest(self) -> tuple[Enclosure, Enclosure]:
        """The first point with the lowest coverage. Between the points, it can be lower still."""
        # If the second half mirrors the first, its ties need not be settled.
        points = self.points[: (len(self.points) + 1) // 2] if self._is_symmetric else self.points
        return min(points, key=lambda point: point[1])


def coverage(
    m: Count,
    p: Number,
    *,
    method: IntervalMethod | UserBound = "exact",
    delta: Number = DEFAULT_DELTA,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> Enclosure:
    """The coverage probability: the chance that an interval contains the true error, its ends included.

    Parameters
    ----------
    m : int
        The size of the sample.
    p : number or str
        The true error.
    method : {"exact", "two-sigma", "wilson"}, or an interval of your own
        "exact" is the Clopper–Pearson interval, `binomial_interval`, and "wilson" the score interval.
        "two-sigma" is the interval of Section 3.2, which takes no account of `delta`. Your own is a function of
        (k, m, delta) that returns (lower, upper), or any other form that `worst_case` takes.
    delta : number or str
        The chance with which the interval is meant to miss, half on each side.
    confidence : number or str, optional
        1 − delta, in its place.
    digits : int
        The significant digits to enclose.

    Returns
    -------
    Enclosure
        The exact chance.

    Notes
    -----
    The examples are drawn independently, and their number is fixed beforehand.

    Examples
    --------
    >>> from exactbound.tightness import coverage
    >>> print(f"{coverage(100, '0.01', method='two-sigma'):.4f}")
    0.6334
    """
    true_error, wanted = read_probability("p", p), read_digits(digits)
    return Intervals.read(m, method, delta, confidence).coverage(true_error, wanted)


def coverage_curve(
    m: Count,
    *,
    method: IntervalMethod | UserBound = "exact",
    delta: Number = DEFAULT_DELTA,
    confidence: Number | None = None,
    points: Count = POINTS,
    digits: int = DIGITS,
    progress: Progress | None = None,
) -> CoverageCurve:
    """The `coverage` of an interval at evenly spaced true errors.

    Parameters
    ----------
    m : int
        The size of the sample.
    method : {"exact", "two-sigma", "wilson"}, or an interval of your own
        "exact" is the Clopper–Pearson interval, `binomial_interval`, and "wilson" the score interval.
        "two-sigma" is the interval of Section 3.2, which takes no account of `delta`. Your own is a function of
        (k, m, delta) that returns (lower, upper), or any other form that `worst_case` takes.
    delta : number or str
        The chance with which the interval is meant to miss, half on each side.
    confidence : number or str, optional
        1 − delta, in its place.
    points : int
        The true errors are i/(points + 1), for i from 1 to `points`, which is at most 100,000.
    digits : int
        The significant digits to enclose.
    progress : callable, optional
        Called with (points done, points).

    Returns
    -------
    CoverageCurve
        Each true error, with its coverage.

    Examples
    --------
    >>> from exactbound.tightness import coverage_curve
    >>> [f"{chance:.4f}" for p, chance in coverage_curve(20, method="wilson", points=3).points]
    ['0.9348', '0.9586', '0.9348']
    """
    count, wanted = read_count("points", points, 1, MAX_POINTS), read_digits(digits)
    return Intervals.read(m, method, delta, confidence).curve(count, wanted, progress)


@dataclass(frozen=True, eq=False)
class Intervals:
    """An interval for each count of errors: those of a built-in method, or a user's values."""

    examples: int
    method: IntervalMethod | BoundValues
    delta: Real

    @staticmethod
    def read(
        m: Count, method: UserBound, delta: Number, confidence: Number | None, timeout: Number | None = None
    ) -> Intervals:
        examples, level = read_count("m", m, 1), read_level(delta, confidence)
        chosen: IntervalMethod | BoundValues
        if isinstance(method, str) and ":" not in method:
            chosen = read_choice("method", method, INTERVAL_METHODS)
        else:
            chosen = values_of(method, examples, level, "both", timeout, "method")
        if chosen == "two-sigma" and examples < 2:
            raise refusal("m", m, "at least 2 for the two-sigma interval, whose variance divides by m - 1")
        warn_of_levels([level])
        return Intervals(examples, chosen, level)

    @property
    def name(self) -> str:
        return self.method if isinstance(self.method, str) else self.method.title

    def coverage(self, p: Real, digits: int) -> Enclosure:
        if isinstance(self.method, str):
            return enclosure(_coverage(self.examples, p, self.method, self.delta), digits)
        runs = _covering_runs(self.method, p)
        return enclosure(total(_chance_between(*run, self.examples, p) for run in runs), digits)

    def curve(self, count: int, digits: int, progress: Progress | None) -> CoverageCurve:
        # A built-in method's coverage at 1 − p is that at p.
        is_symmetric = isinstance(self.method, str)
        chances, needed = [], (count + 1) // 2 if is_symmetric else count
        for index in range(1, needed + 1):
            chances.append(self.coverage(rational(index, count + 1), digits))
            if progress is not None:
                progress(min(2 * index, count) if is_symmetric else index, count)
        chances += chances[: count - needed][::-1]
        grid = (enclosure(rational(index, count + 1), digits) for index in range(1, count + 1))
        points = tuple(zip(grid, chances, strict=True))
        return CoverageCurve(self.examples, self.name, enclosure(self.delta, digits), points, is_symmetric)


def _covering_runs(values: BoundValues, p: Real) -> list[tuple[int, int]]:
    """The first and the last count of each run whose intervals contain p. Their ends need not be monotone."""
    covers = (values.sides["lower"].signs(p) <= 0) & (values.sides["upper"].signs(p) >= 0)
    changes = np.flatnonzero(np.diff(covers, prepend=False, append=False)).tolist()
    return [(first, beyond - 1) for first, beyond in zip(changes[::2], changes[1::2], strict=True)]


def _coverage(m: int, p: Real, method: IntervalMethod, delta: Real) -> Real:
    if p in (ZERO, ONE):
        return ONE
    # Each interval treats errors and successes alike, and small numbers keep their digits.
    if compare(p, HALF) > 0:
        p = p.complement()
    return _chance_between(*_covering_counts(m, p, method, delta), m, p)


def _chance_between(fewest: int, most: int, m: int, p: Real) -> Real:
    """Pr[fewest ≤ X ≤ most], in the form that cancels least."""
    if fewest > most:
        return ZERO
    below, above = cdf(fewest - 1, m, p), cdf(most, m, p).complement()
    misses = add(below, above)
    if misses.enclose(_GUESS_BITS).guess() < 0.5:
        return misses.complement()
    if above.enclose(_GUESS_BITS).guess() > 0.75:
        return subtract(above.complement(), below)
    return subtract(below.complement(), above)


def _covering_counts(m: int, p: Real, method: IntervalMethod, delta: Real) -> tuple[int, int]:
    """The fewest and the most errors whose interval contains p."""
    half = both(delta, HALF)
    if method == "exact":
        # The interval contains p just when Pr[X ≤ k] and Pr[X ≥ k] are both at least δ/2 at p.
        return first_count(half, m, p), first_count(half.complement(), m, p, strict=True)
    mean = multiply(rational(m), p)

    def side(k: int) -> int:
        """−1 if the interval for k errors lies below p, 1 if above, and 0 if it contains p."""
        gap = subtract(rational(k), mean)
        square = multiply(gap, gap)
        if method == "two-sigma":
            # |k/m − p| > 2·√(σ̂²/m), with σ̂² = k(m − k)/(m(m − 1)).
            misses = compare(square, rational(4 * k * (m - k), m - 1)) > 0
        else:
            misses = _beyond_quantile(divide(square, multiply(mean, p.complement())), delta, half)
        return compare(rational(k), mean) if misses else 0

    # Both tests are convex quadratics in k that pass at k = mp, so `side` never decreases.
    low, high = _guess_ends(m, p, method, half)
    fewest = first_true(lambda k: side(k) >= 0, low, 0, m + 1)
    return fewest, first_true(lambda k: side(k) > 0, high, 0, m + 1) - 1


def _guess_ends(m: int, p: Real, method: IntervalMethod, half: Real) -> tuple[int, int]:
    """The whole numbers just above the two roots of the method's quadratic, roughly."""
    hit, miss = p.split(m.bit_length() + _GUESS_BITS)
    middle, variance = hit * m, hit * miss * m
    if method == "two-sigma":
        middle = (middle * (m - 1) + 2 * m) / (m + 3)
        reach = ((variance * (m - 1) + m) * 4 * m).sqrt() / (m + 3)
    else:
        try:
            quantile = normal_quantile(log(half).enclose(64).guess())
        except Imprecise:
            quantile = 0.0
        reach = variance.sqrt() * Span.of_float(quantile, hit.bits)
    return (middle - reach).on_grid(0)[1], (middle + reach).on_grid(0)[1]


def _beyond_quantile(square: Real, delta: Real, half: Real) -> bool:
    """Whether a score x with this square has a Gaussian tail below δ/2: Wilson's test, with no quantile needed."""
    # The tail is below e^(−x²/2)/2 for x > 0, which settles scores too large to have a tail within the limits.
    if compare(square, multiply(rational(-2), log(delta))) > 0:
        return True
    return gaussian_tail(enclosure(sqrt(square), 6), digits=6) < enclosure(half, 6)
