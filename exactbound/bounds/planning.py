"""How many examples, and how few errors, a test set bound needs.

For k < m, the upper bound is at most ε just when Pr[X ≤ k] ≤ δ at p = ε, so no root is needed.
"""

from __future__ import annotations

from exactbound.declarations.definitions import NOT_NEGATIVE, Definition, Range
from exactbound.declarations.domains import COUNT, PROBABILITY
from exactbound.declarations.parameters import EXAMPLES, LEVEL, Parameter
from exactbound.distributions.binomial.quantiles import first_count, first_size
from exactbound.errors import LimitExceeded
from exactbound.inputs import MAX_COUNT, Count, Number, refusal
from exactbound.numerics.rational import ONE, ZERO, rational
from exactbound.numerics.real import Real


def _least_size(epsilon: Real, delta: Real, errors: int) -> Real:
    if epsilon == ONE:
        return rational(max(errors, 1))
    if epsilon == ZERO and delta != ONE:
        raise refusal("epsilon", 0, "above 0, since no sample proves a true error of 0")
    size = first_size(delta, errors, epsilon, MAX_COUNT) if errors < MAX_COUNT else MAX_COUNT + 1
    if size > MAX_COUNT:
        raise LimitExceeded("this epsilon needs more than the limit of 10^60 examples")
    return rational(size)


def _most_errors(m: int, epsilon: Real, delta: Real) -> Real:
    """−1 if even 0 is too many."""
    return rational(m if epsilon == ONE else first_count(delta, m, epsilon, strict=True) - 1)


_EPSILON = Parameter("epsilon", PROBABILITY, "The true error to certify.", "0.1")
_ERRORS = Parameter("errors", COUNT, "The errors to allow for.", 1, optional=True, default=0)
_SAMPLE_SIZE = Definition(
    "sample_size", (_EPSILON, LEVEL, _ERRORS), _least_size, "count", NOT_NEGATIVE, in_arrays=False
)
_MAX_ERRORS = Definition(
    "max_errors", (EXAMPLES, _EPSILON, LEVEL), _most_errors, "count", Range(-1, MAX_COUNT), in_arrays=False
)


@_SAMPLE_SIZE.public
def sample_size(
    epsilon: Number, delta: Number | None = None, *, confidence: Number | None = None, errors: Count = 0
) -> int:
    """The least number of test examples that can certify a true error of at most epsilon.

    It is the least m with `binomial_upper(errors, m, delta)` ≤ epsilon.

    Parameters
    ----------
    epsilon : number
        The true error to certify, in (0, 1].
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    errors : int, default 0
        The number of errors to allow for.

    Returns
    -------
    int
        The number of examples, at least 1. Past 10^60, `LimitExceeded` is raised.

    Notes
    -----
    Fix the number of examples before testing. The bound does not cover testing on until it is met.

    Examples
    --------
    >>> from exactbound import sample_size
    >>> sample_size("0.01", "0.05"), sample_size("0.01", "0.05", errors=1)
    (299, 473)
    """
    return _SAMPLE_SIZE.count(epsilon=epsilon, delta=delta, confidence=confidence, errors=errors)


@_MAX_ERRORS.public
def max_errors(
    m: Count, epsilon: Number, delta: Number | None = None, *, confidence: Number | None = None
) -> int | None:
    """The most errors in m test examples that still certify a true error of at most epsilon: the acceptance number.

    It is the greatest k with `binomial_upper(k, m, delta)` ≤ epsilon.

    Parameters
    ----------
    m : int
        The number of examples, at least 1.
    epsilon : number
        The true error to certify, in [0, 1].
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".

    Returns
    -------
    int or None
        None if even 0 errors are too many.

    Notes
    -----
    Fix the classifier, m and delta before seeing the examples, which must be independent draws from one distribution.

    Examples
    --------
    >>> from exactbound import max_errors
    >>> max_errors(1000, "0.01", "0.05"), max_errors(100, "0.01", "0.05")
    (4, None)
    """
    most = _MAX_ERRORS.count(m=m, epsilon=epsilon, delta=delta, confidence=confidence)
    return None if most < 0 else most
