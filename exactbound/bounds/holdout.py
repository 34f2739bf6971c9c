"""The test set bound (Theorems 3.3 and 3.8) and its approximations (Corollaries 3.4, 3.6 and 3.7)."""

from __future__ import annotations

from functools import partial
from typing import Literal, TypeAlias

from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.domains import (
    one_of,
)
from exactbound.declarations.parameters import (
    DELTA,
    ERRORS,
    EXAMPLES,
    LEVEL,
    Parameter,
    at_most_the_examples,
)
from exactbound.declarations.theorems import Theorem
from exactbound.distributions.binomial.recipes import lower_limit, upper_limit
from exactbound.distributions.kl.recipes import budget_for, largest_within, least_within
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.expressions import add, clipped, multiply, sqrt, subtract
from exactbound.numerics.rational import HALF, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side

Method: TypeAlias = Literal["exact", "chernoff", "hoeffding", "realizable"]
METHODS: tuple[Method, ...] = ("exact", "chernoff", "hoeffding", "realizable")
_APPROXIMATIONS = {"realizable": "Corollary 3.4", "chernoff": "Corollary 3.6", "hoeffding": "Corollary 3.7"}
METHOD = Parameter(
    "method",
    one_of(METHODS),
    "The exact bound, or an approximation.",
    "exact",
    "variant",
    optional=True,
    default="exact",
)


def limit(side: Side, k: int, m: int, delta: Real, method: Method) -> Real:
    """The bound on one side of the true error that fails with probability at most `delta`."""
    upper = side == "upper"
    if method == "exact":
        return upper_limit(k, m, delta) if upper else lower_limit(k, m, delta)
    rate, budget = rational(k, m), budget_for(m, delta)
    if method == "chernoff":
        return largest_within(rate, budget) if upper else least_within(rate, budget)
    if method == "hoeffding":
        deviation = sqrt(multiply(HALF, budget))
        return clipped(add(rate, deviation) if upper else subtract(rate, deviation))
    if not upper:
        raise InvalidInput("method 'realizable' has only an upper bound; for a lower one, use method 'exact'")
    if k:
        raise InvalidInput(f"method 'realizable' needs k = 0 errors, but k is {k}; use method 'exact'")
    return clipped(budget)


def _one_side(side: Side, source: str) -> Definition:
    return Definition(
        f"binomial_{side}",
        (ERRORS, EXAMPLES, LEVEL, METHOD),
        partial(limit, side),
        side,
        constraints=(at_most_the_examples(ERRORS),),
        source=lambda values: _APPROXIMATIONS.get(values["method"], source),
        audited=(ERRORS, EXAMPLES, DELTA),
    )


_UPPER, _LOWER = _one_side("upper", "Theorem 3.3"), _one_side("lower", "Theorem 3.8")
_INTERVAL = TwoSided("binomial_interval", _LOWER, _UPPER)
HOLDOUT = Theorem(
    name="holdout",
    title="test set bound",
    classifier="the classifier",
    assumption="the classifier was chosen without seeing them",
    upper=_UPPER,
    lower=_LOWER,
)


@_UPPER.public
def binomial_upper(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound from above the true error of a classifier that made k errors on m fresh examples."""
    return _UPPER.bound(digits, k=k, m=m, delta=delta, confidence=confidence, method=method)


@_LOWER.public
def binomial_lower(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error from below. It inverts Pr[X ≥ k], not the Pr[X > k] that the tutorial prints."""
    return _LOWER.bound(digits, k=k, m=m, delta=delta, confidence=confidence, method=method)


@_INTERVAL.public
def binomial_interval(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Interval:
    """Both bounds, with delta/2 on each side. The exact method gives the Clopper–Pearson interval."""
    return _INTERVAL.interval(digits, k=k, m=m, delta=delta, confidence=confidence, method=method)
