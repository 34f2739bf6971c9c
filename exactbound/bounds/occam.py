"""The Occam's razor bound (Theorems 4.1 and 4.3, Corollary 4.2): a test set bound at the level δ·P(c)."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from exactbound.bounds.holdout import METHOD, Method, limit
from exactbound.bounds.priors import BITS, PRIOR
from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.parameters import DELTA, ERRORS, EXAMPLES, LEVEL, at_most_the_examples
from exactbound.declarations.theorems import Theorem
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.expressions import both
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side


def _limit(side: Side, k: int, m: int, delta: Real, prior: Real, method: Method) -> Real:
    return limit(side, k, m, both(delta, prior), method)


_UPPER = Definition(
    "occam_upper",
    (ERRORS, EXAMPLES, LEVEL, PRIOR, METHOD),
    partial(_limit, "upper"),
    "upper",
    constraints=(at_most_the_examples(ERRORS),),
    source=lambda values: "Corollary 4.2" if values["method"] == "hoeffding" else "Theorem 4.1",
    audited=(ERRORS, EXAMPLES, DELTA, BITS),
)
_LOWER = replace(
    _UPPER,
    name="occam_lower",
    formula=partial(_limit, "lower"),
    returns="lower",
    source=lambda _: "Theorem 4.3",
    audited=(),
)
_INTERVAL = TwoSided("occam_interval", _LOWER, _UPPER)
OCCAM = Theorem(
    name="occam",
    title="Occam's razor bound",
    classifier="the learned classifier",
    assumption="the prior was fixed before seeing them",
    upper=_UPPER,
    lower=_LOWER,
)


@_UPPER.public
def occam_upper(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """The Occam's razor upper bound on the true error, from k errors in m training examples and a prior.

    It is `binomial_upper` at the level delta·P(c), and holds for all classifiers c at once (Langford's Theorem 4.1).

    Parameters
    ----------
    k : int
        The number of training errors, from 0 to m.
    m : int
        The number of training examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    prior, bits, nats : number
        The prior probability P(c), in (0, 1]; or log₂(1/P(c)); or ln(1/P(c)). Give exactly one.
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
    Fix the prior, of total mass at most 1, and delta before seeing the examples, which must be independent draws from
    one distribution. The length of c in a prefix-free code is a valid `bits`, if the code was fixed beforehand too.

    Examples
    --------
    >>> from exactbound import occam_upper
    >>> print(f"{occam_upper(600, 60000, '0.05', bits=1100):.6f}")
    0.034867
    """
    return _UPPER.bound(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )


@_LOWER.public
def occam_lower(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """The Occam's razor lower bound on the true error, from k errors in m training examples and a prior.

    It is `binomial_lower` at the level delta·P(c), and holds for all classifiers c at once (Langford's Theorem 4.3).

    Parameters
    ----------
    k : int
        The number of training errors, from 0 to m.
    m : int
        The number of training examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    prior, bits, nats : number
        The prior probability P(c), in (0, 1]; or log₂(1/P(c)); or ln(1/P(c)). Give exactly one.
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
    Fix the prior, of total mass at most 1, and delta before seeing the examples, which must be independent draws from
    one distribution.

    Examples
    --------
    >>> from exactbound import occam_lower
    >>> print(f"{occam_lower(600, 60000, '0.05', bits=100):.6f}")
    0.005948
    """
    return _LOWER.bound(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )


@_INTERVAL.public
def occam_interval(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Interval:
    """The Occam's razor confidence interval for the true error, from k errors in m training examples and a prior.

    Its ends are `occam_lower` and `occam_upper`, each at delta/2.

    Parameters
    ----------
    k : int
        The number of training errors, from 0 to m.
    m : int
        The number of training examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    prior, bits, nats : number
        The prior probability P(c), in (0, 1]; or log₂(1/P(c)); or ln(1/P(c)). Give exactly one.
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
    Fix the prior, of total mass at most 1, and delta before seeing the examples, which must be independent draws from
    one distribution. A delta above 1/2 gives a warning, since it is usually a confidence.

    Examples
    --------
    >>> from exactbound import occam_interval
    >>> print(f"{occam_interval(38, 100, '0.05', prior='1/1000'):.4f}")
    [0.2000, 0.5866]
    """
    return _INTERVAL.interval(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )
