"""The test set bound (Theorems 3.3 and 3.8) and its approximations (Corollaries 3.4, 3.6 and 3.7)."""

from __future__ import annotations

from functools import partial
from typing import Literal, TypeAlias

from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.domains import one_of
from exactbound.declarations.parameters import DELTA, ERRORS, EXAMPLES, LEVEL, Parameter, at_most_the_examples
from exactbound.declarations.theorems import Theorem
from exactbound.distributions.binomial.recipes import lower_limit, upper_limit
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
    # Imported on first use, which keeps `import exactbound` quick.
    from exactbound.distributions.kl.recipes import budget_for, largest_within, least_within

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
    """The one-sided Clopper–Pearson upper bound on the true error, from k errors in m test examples.

    This is the test set bound: the largest p with Pr[X ≤ k] ≥ delta for X ~ Binomial(m, p) (Langford's Theorem 3.3).

    Parameters
    ----------
    k : int
        The number of errors, from 0 to m.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"exact", "chernoff", "hoeffding", "realizable"}, default "exact"
        The exact bound, or an approximation that is never tighter.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true error, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix the classifier and delta before seeing the examples, which must be independent draws from one distribution.

    With b = ln(1/delta)/m, "chernoff" is the largest p with KL(k/m‖p) ≤ b, "hoeffding" is k/m + √(b/2), and
    "realizable", for k = 0 only, is b. None exceeds 1.

    Examples
    --------
    >>> from exactbound import binomial_upper
    >>> print(f"{binomial_upper(38, 100, '0.05'):.6f}")
    0.466754
    """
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
    """The one-sided Clopper–Pearson lower bound on the true error, from k errors in m test examples.

    It is the least p with Pr[X ≥ k] ≥ delta for X ~ Binomial(m, p). Langford's Theorem 3.8 prints Pr[X > k], wrongly.

    Parameters
    ----------
    k : int
        The number of errors, from 0 to m.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"exact", "chernoff", "hoeffding"}, default "exact"
        The exact bound, or an approximation that is never tighter.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At most the true error, with probability at least 1 − delta. It prints rounded down.

    Notes
    -----
    Fix the classifier and delta before seeing the examples, which must be independent draws from one distribution.

    With b = ln(1/delta)/m, "chernoff" is the least p with KL(k/m‖p) ≤ b, and "hoeffding" is k/m − √(b/2), or 0 if that
    is more.

    Examples
    --------
    >>> from exactbound import binomial_lower
    >>> print(f"{binomial_lower(38, 100, '0.05'):.6f}")
    0.298710
    """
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
    """The Clopper–Pearson (exact binomial) confidence interval for the true error, from k errors in m test examples.

    Its ends are `binomial_lower` and `binomial_upper`, each at delta/2.

    Parameters
    ----------
    k : int
        The number of errors, from 0 to m.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"exact", "chernoff", "hoeffding"}, default "exact"
        The exact bound, or an approximation that is never tighter.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Interval
        (lower, upper), which holds the true error with probability at least 1 − delta. It prints rounded outward.

    Notes
    -----
    Fix the classifier and delta before seeing the examples, which must be independent draws from one distribution. A
    delta above 1/2 gives a warning, since it is usually a confidence.

    Examples
    --------
    >>> from exactbound import binomial_interval
    >>> print(f"{binomial_interval(38, 100, confidence='95%'):.4f}")
    [0.2847, 0.4826]
    """
    return _INTERVAL.interval(digits, k=k, m=m, delta=delta, confidence=confidence, method=method)
