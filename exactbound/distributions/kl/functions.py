"""The binary KL divergence in nats, and its inverses."""

from __future__ import annotations

import math
from dataclasses import replace

from exactbound.declarations.definitions import NOT_NEGATIVE, Definition, Range
from exactbound.declarations.domains import (
    POSITIVE,
    PROBABILITY,
    UP_TO_INFINITY,
)
from exactbound.declarations.parameters import (
    DELTA,
    DIVERGENCE,
    EXAMPLES,
    Parameter,
)
from exactbound.distributions.kl.recipes import (
    budget_for,
    coin_divergence,
    largest_within,
    least_within,
)
from exactbound.inputs import (
    DIGITS,
    Count,
    Number,
)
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
    """KL(q‖p) = q·ln(q/p) + (1 − q)·ln((1 − q)/(1 − p))."""
    return _DIVERGENCE.enclosure(digits, q=q, p=p)


@_UPPER.public
def kl_upper(q: Number, budget: Number, *, digits: int = DIGITS) -> Bound:
    """The largest p with KL(q‖p) ≤ budget."""
    return _UPPER.bound(digits, q=q, budget=budget)


@_LOWER.public
def kl_lower(q: Number, budget: Number, *, digits: int = DIGITS) -> Bound:
    """The least p with KL(q‖p) ≤ budget."""
    return _LOWER.bound(digits, q=q, budget=budget)


@_BUDGET.public
def kl_budget(
    m: Count, delta: Number, *, divergence: Number = 0, constant: Number = 1, digits: int = DIGITS
) -> Enclosure:
    """(divergence + ln(constant/delta))/m, unrounded, to pass to `kl_upper` or `kl_lower`."""
    return _BUDGET.enclosure(digits, m=m, delta=delta, divergence=divergence, constant=constant)
