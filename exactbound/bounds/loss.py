"""Bounds on the true mean of a loss in [0, 1] (Hoeffding 1963, Theorem 1)."""

from __future__ import annotations

from functools import partial

from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.domains import PROBABILITY
from exactbound.declarations.parameters import EXAMPLES, LEVEL, Parameter
from exactbound.declarations.theorems import Command, Theorem, counted
from exactbound.distributions.kl.recipes import budget_for, largest_within, least_within
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side

_MEAN = Parameter(
    "mean",
    PROBABILITY,
    "The mean loss on the test set, such as 0.048 or 4.8%. It is taken as exact.",
    "0.048",
    "result",
)


def _limit(side: Side, mean: Real, m: int, delta: Real) -> Real:
    budget = budget_for(m, delta)
    return largest_within(mean, budget) if side == "upper" else least_within(mean, budget)


def _one_side(side: Side) -> Definition:
    parameters = _MEAN, EXAMPLES, LEVEL
    return Definition(f"loss_{side}", parameters, partial(_limit, side), side, source=lambda _: "Hoeffding's Theorem 1")


_UPPER, _LOWER = _one_side("upper"), _one_side("lower")
_INTERVAL = TwoSided("loss_interval", _LOWER, _UPPER)
LOSS = Theorem(
    name="loss",
    title="loss bound",
    classifier="the model",
    assumption="the model was chosen without seeing them",
    quantity="true mean loss",
    remark="Each example's loss or score must lie in [0, 1], and not only their mean.",
    upper=_UPPER,
    lower=_LOWER,
    certificate_format=2,
    command=Command(
        "Bound the true mean of a loss or score in [0, 1].",
        "0.04786 10000",
        lambda given: f"a mean of {given['mean']} on {counted(given['m'], 'example')}",
    ),
)


@_UPPER.public
def loss_upper(
    mean: Number, m: Count, delta: Number | None = None, *, confidence: Number | None = None, digits: int = DIGITS
) -> Bound:
    """An upper bound on the true mean of a loss in [0, 1], from its mean over m test examples.

    It is the largest p with KL(mean‖p) ≤ ln(1/delta)/m (Hoeffding 1963, Theorem 1).

    Parameters
    ----------
    mean : number
        The mean loss, in [0, 1]. It is taken as exact.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true mean, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix the model, the loss and delta before seeing the examples, which must be independent draws from one distribution.
    Each example's loss must lie in [0, 1], not only their mean. A score in [0, 1] will do as well, and so will the mean
    accuracy of several fixed models on the same m examples.

    Examples
    --------
    >>> from exactbound import loss_upper
    >>> print(f"{loss_upper('0.04786', 10000, '0.05'):.4f}")
    0.0533
    """
    return _UPPER.bound(digits, mean=mean, m=m, delta=delta, confidence=confidence)


@_LOWER.public
def loss_lower(
    mean: Number, m: Count, delta: Number | None = None, *, confidence: Number | None = None, digits: int = DIGITS
) -> Bound:
    """A lower bound on the true mean of a loss in [0, 1], from its mean over m test examples.

    It is the least p with KL(mean‖p) ≤ ln(1/delta)/m (Hoeffding 1963, Theorem 1).

    Parameters
    ----------
    mean : number
        The mean loss, in [0, 1]. It is taken as exact.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At most the true mean, with probability at least 1 − delta. It prints rounded down.

    Notes
    -----
    Fix the model, the loss and delta before seeing the examples, which must be independent draws from one distribution.
    Each example's loss must lie in [0, 1], not only their mean. A score in [0, 1] will do as well, and so will the mean
    accuracy of several fixed models on the same m examples.

    Examples
    --------
    >>> from exactbound import loss_lower
    >>> print(f"{loss_lower('0.04786', 10000, '0.05'):.4f}")
    0.0428
    """
    return _LOWER.bound(digits, mean=mean, m=m, delta=delta, confidence=confidence)


@_INTERVAL.public
def loss_interval(
    mean: Number, m: Count, delta: Number | None = None, *, confidence: Number | None = None, digits: int = DIGITS
) -> Interval:
    """A confidence interval for the true mean of a loss in [0, 1], from its mean over m test examples.

    Its ends are `loss_lower` and `loss_upper`, each at delta/2.

    Parameters
    ----------
    mean : number
        The mean loss, in [0, 1]. It is taken as exact.
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Interval
        (lower, upper), which holds the true mean with probability at least 1 − delta. It prints rounded outward.

    Notes
    -----
    Fix the model, the loss and delta before seeing the examples, which must be independent draws from one distribution.
    Each example's loss must lie in [0, 1], not only their mean. A score in [0, 1] will do as well, and so will the mean
    accuracy of several fixed models on the same m examples.

    Examples
    --------
    >>> from exactbound import loss_interval
    >>> print(f"{loss_interval('0.04786', 10000, '0.05'):.4f}")
    [0.0422, 0.0539]
    """
    return _INTERVAL.interval(digits, mean=mean, m=m, delta=delta, confidence=confidence)
