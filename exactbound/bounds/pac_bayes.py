"""The PAC-Bayes bound (Theorem 5.1), with its later constants."""

from __future__ import annotations

from typing import Literal, TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import (
    POSITIVE_COUNT,
    POSITIVE_PROBABILITY,
    one_of,
)
from exactbound.declarations.parameters import (
    DIVERGENCE,
    EXAMPLES,
    LEVEL,
    TRAINING_ERROR,
    Parameter,
    Values,
    together,
)
from exactbound.declarations.theorems import Command, Theorem, counted
from exactbound.distributions.binomial.xi import Xi
from exactbound.distributions.kl.recipes import budget_for, largest_within
from exactbound.inputs import (
    DIGITS,
    Count,
    Number,
)
from exactbound.numerics.expressions import sqrt
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound

Constant: TypeAlias = Literal["m+1", "2sqrt(m)", "xi"]
CONSTANTS: tuple[Constant, ...] = ("m+1", "2sqrt(m)", "xi")
STOCHASTIC = "the stochastic classifier that draws from the posterior"

_CONSTANT = Parameter(
    "constant",
    one_of(CONSTANTS, {"ξ": "xi", "2√m": "2sqrt(m)"}),
    "The constant in the logarithm.",
    "m+1",
    optional=True,
    default="m+1",
)
DRAWS = Parameter("draws", POSITIVE_COUNT, "The error is the mean of this many independent draws.", 1000, optional=True)
DRAWS_DELTA = Parameter(
    "draws_delta",
    POSITIVE_PROBABILITY,
    "The chance that the draws mislead; it adds to delta.",
    "0.01",
    optional=True,
    looser="lower",
    is_failure=True,
)


def _limit(
    error: Real,
    divergence: Real,
    m: int,
    delta: Real,
    constant: Constant,
    draws: int | None = None,
    draws_delta: Real | None = None,
) -> Real:
    if draws is not None and draws_delta is not None:
        error = largest_within(error, budget_for(draws, draws_delta))
    return largest_within(error, budget_for(m, delta, divergence, _constant(constant, m)))


def _constant(name: Constant, m: int) -> Real:
    """Each is at least ξ(m), which bounds the expectation of e^(m·KL) in Lemma 5.2's place."""
    if name == "m+1":
        return rational(m + 1)
    if name == "2sqrt(m)":
        return sqrt(rational(4 * m))
    return Xi(m)


def posterior_evidence(given: Values) -> str:
    estimated = f", estimated from {counted(given['draws'], 'draw')}," if "draws" in given else ""
    return (
        f"a training error of exactly {given['error']}{estimated} on {counted(given['m'], 'example')} "
        f"and a divergence of {given['divergence']} nats"
    )


_UPPER = Definition(
    "pac_bayes_upper",
    (TRAINING_ERROR, DIVERGENCE, EXAMPLES, LEVEL, _CONSTANT, DRAWS, DRAWS_DELTA),
    _limit,
    "upper",
    constraints=(
        together(DRAWS, DRAWS_DELTA, "give both draws and draws_delta, the chance that the draws mislead, or neither"),
    ),
    source=lambda _: "Theorem 5.1",
)
PAC_BAYES = Theorem(
    name="pac-bayes",
    title="PAC-Bayes bound",
    classifier=STOCHASTIC,
    assumption="the prior was fixed before seeing them",
    upper=_UPPER,
    command=Command(
        "Bound the true error of a stochastic classifier.",
        "0.02 5 100 --constant xi",
        lambda given: f"{posterior_evidence(given)}, with the constant {given['constant']}",
    ),
)


@_UPPER.public
def pac_bayes_upper(
    error: Number,
    divergence: Number,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    constant: Constant = "m+1",
    draws: Count | None = None,
    draws_delta: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error of the stochastic classifier Q, from its training error and KL(Q‖P) in nats.

    With `draws`, `error` is the mean training error of that many independent draws from Q. It is first
    raised to a bound that fails with `draws_delta`, so the whole fails with delta + draws_delta.
    """
    return _UPPER.bound(
        digits,
        error=error,
        divergence=divergence,
        m=m,
        delta=delta,
        confidence=confidence,
        constant=constant,
        draws=draws,
        draws_delta=draws_delta,
    )
