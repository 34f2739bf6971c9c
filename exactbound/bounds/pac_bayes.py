"""The PAC-Bayes bound (Theorem 5.1), with its later constants."""

from __future__ import annotations

from typing import Literal, TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import POSITIVE_COUNT, POSITIVE_PROBABILITY, one_of
from exactbound.declarations.parameters import DIVERGENCE, EXAMPLES, LEVEL, TRAINING_ERROR, Parameter, Values, together
from exactbound.declarations.theorems import Command, Theorem, counted
from exactbound.distributions.kl.recipes import budget_for, largest_within
from exactbound.errors import warn
from exactbound.inputs import DIGITS, Count, Number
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
    # Imported on first use, which keeps `import exactbound` quick.
    from exactbound.distributions.binomial.xi import Xi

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
    """The PAC-Bayes-kl upper bound, in Seeger's or Maurer's form, on the true error of a stochastic (Gibbs) classifier.

    It is the largest p with KL(error‖p) ≤ (divergence + ln(constant/delta))/m (Langford's Theorem 5.1).

    Parameters
    ----------
    error : number
        The posterior's mean training error, in [0, 1]. It is taken as exact, so round it up.
    divergence : number
        KL(Q‖P) in nats, from 0 to infinity, as from `gaussian_kl` or `discrete_kl`.
    m : int
        The number of training examples, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    constant : {"m+1", "2sqrt(m)", "xi"}, default "m+1"
        Langford and Seeger's; Maurer's; or the least of the three, ξ(m) = Σₖ C(m, k)·(k/m)^k·(1 − k/m)^(m − k).
    draws : int, optional
        Says that `error` is the mean training error of this many independent draws from Q.
    draws_delta : number, optional
        The chance that the draws mislead, in (0, 1]. Give it together with `draws`.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true error, except with probability delta plus any draws_delta. It prints rounded up.

    Notes
    -----
    Fix the prior P, the constant and delta before seeing the examples, which must be independent draws from one
    distribution. The posterior Q may depend on them. The bound is about the classifier that draws afresh from Q for
    each prediction.

    With `draws`, the error is first raised to the largest p with KL(error‖p) ≤ ln(1/draws_delta)/draws.

    Examples
    --------
    >>> from exactbound import pac_bayes_upper
    >>> print(f"{pac_bayes_upper('0.1', 5, 1000, '0.05', constant='2sqrt(m)'):.6f}")
    0.153110
    """
    if confidence is not None and draws_delta is not None:
        warn("confidence sets delta alone, and draws_delta adds to it; the result's failure_probability is the whole")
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
