"""The binary KL divergence in nats, and its inverses."""

from __future__ import annotations

import math
from dataclasses import replace

from exactbound.declarations.definitions import NOT_NEGATIVE, Definition, Range
from exactbound.declarations.domains import POSITIVE, PROBABILITY, UP_TO_INFINITY
from exactbound.declarations.parameters import DELTA, DIVERGENCE, EXAMPLES, Parameter
from exactbound.distributions.kl.recipes import budget_for, coin_divergence, largest_within, least_within
from exactbound.inputs import DIGITS, Count, Number
from exactbound.results.enclosure import Bound, Enclosure

_Q = Parameter("q", PROBABILITY, "The observed rate.", "0.1")
_P = Parameter("p", PROBABILITY, "The true rate.", "0.3")
_NATS = Parameter("budget", UP_TO_INFINITY, "The divergence allowed, in nats.", "0.05")
_CONSTANT = Parameter("constant", POSITIVE, "The theorem's constant, such as m + 1.", 101, optional=True, default=1)

_DIVERGENCE = Definition("binary_kl", (_Q, _P), coin_divergence, range=NOT_NEGATIVE, audited=(_Q, _P))
_UPPER = Definition("kl_upper", (_Q, _NATS), largest_within, "upper", audited=(_Q, _NATS))
_LOWER = Definition("kl_lower", (_Q, _NATS), least_within, "lower", audited=(_Q, _NATS))
_BUDGET = Definition(
    "kl_budget",
    (EXAMPLES, DELTA, replace(DIVERGENCE, optional=True, default=0), _CONSTANT),
    lambda m, delta, divergence, constant: budget_for(m, delta, divergence, constant),
    range=Range(-math.inf, math.inf),
    in_arrays=False,
)


@_DIVERGENCE.public
def binary_kl(q: Number, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The binary Kullback–Leibler divergence KL(q‖p), or relative entropy of two coins, in nats.

    It is q·ln(q/p) + (1 − q)·ln((1 − q)/(1 − p)), where 0·ln 0 = 0.

    Parameters
    ----------
    q : number
        The observed rate, in [0, 1].
    p : number
        The true rate, in [0, 1].
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The divergence, which is infinite if p is 0 or 1 and q differs from it.

    Examples
    --------
    >>> from exactbound import binary_kl
    >>> print(f"{binary_kl('0.1', '0.3'):.6f}")
    0.116322
    """
    return _DIVERGENCE.enclosure(digits, q=q, p=p)


@_UPPER.public
def kl_upper(q: Number, budget: Number, *, digits: int = DIGITS) -> Bound:
    """The upper inverse of the binary KL divergence: the largest p with KL(q‖p) ≤ budget.

    Parameters
    ----------
    q : number
        The observed rate, in [0, 1].
    budget : number
        The divergence allowed in nats, from 0 to infinity, as from `kl_budget`.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        A number from q to 1, which prints rounded up.

    Notes
    -----
    This only inverts the divergence, so `theorem` and `failure_probability` are None. What must be fixed beforehand
    depends on the theorem that gave the budget.

    Examples
    --------
    >>> from exactbound import kl_upper
    >>> print(f"{kl_upper('0.1', '0.05'):.6f}")
    0.220079
    """
    return _UPPER.bound(digits, q=q, budget=budget)


@_LOWER.public
def kl_lower(q: Number, budget: Number, *, digits: int = DIGITS) -> Bound:
    """The lower inverse of the binary KL divergence: the least p with KL(q‖p) ≤ budget.

    Parameters
    ----------
    q : number
        The observed rate, in [0, 1].
    budget : number
        The divergence allowed in nats, from 0 to infinity, as from `kl_budget`.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        A number from 0 to q, which prints rounded down.

    Notes
    -----
    This only inverts the divergence, so `theorem` and `failure_probability` are None. What must be fixed beforehand
    depends on the theorem that gave the budget.

    Examples
    --------
    >>> from exactbound import kl_lower
    >>> print(f"{kl_lower('0.1', '0.05'):.6f}")
    0.031278
    """
    return _LOWER.bound(digits, q=q, budget=budget)


@_BUDGET.public
def kl_budget(
    m: Count, delta: Number, *, divergence: Number = 0, constant: Number = 1, digits: int = DIGITS
) -> Enclosure:
    """The right-hand side of a Chernoff or PAC-Bayes-kl bound: (divergence + ln(constant/delta))/m.

    Parameters
    ----------
    m : int
        The number of examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    divergence : number, default 0
        KL(Q‖P) in nats, from 0 to infinity, as from `gaussian_kl` or `discrete_kl`.
    constant : number, default 1
        The theorem's constant, above 0.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The budget in nats, to pass unrounded to `kl_upper` or `kl_lower`.

    Notes
    -----
    The defaults give Chernoff's bound for one classifier, and a constant of m + 1 gives `pac_bayes_upper`. What must be
    fixed beforehand depends on the theorem that you apply.

    Examples
    --------
    >>> from exactbound import kl_budget, kl_upper
    >>> budget = kl_budget(1000, "0.05", divergence=5, constant=1001)
    >>> print(f"{budget:.6f}", f"{kl_upper('0.02', budget):.6f}")
    0.014904 0.054249
    """
    return _BUDGET.enclosure(digits, m=m, delta=delta, divergence=divergence, constant=constant)
