"""Catoni's form of the PAC-Bayes bound, with a recipe whose complement stays accurate next to 1."""

from __future__ import annotations

from dataclasses import dataclass

from exactbound.bounds.pac_bayes import DRAWS, DRAWS_DELTA, STOCHASTIC, posterior_evidence
from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import POSITIVE
from exactbound.declarations.parameters import DIVERGENCE, EXAMPLES, LEVEL, TRAINING_ERROR, Parameter
from exactbound.declarations.theorems import Command, Theorem
from exactbound.distributions.kl.recipes import budget_for
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.domains import as_probability, is_positive, sign_of
from exactbound.numerics.expressions import Exp, add, divide, multiply, negate, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Probability, Real
from exactbound.numerics.span import OutsideDomain, Span
from exactbound.results.enclosure import Bound


def catoni_limit(rate: Real, budget: Real, scale: Real) -> Real:
    """(1 − exp(−scale·rate − budget))/(1 − e^−scale), or 1 if that is less."""
    rate = as_probability(rate)
    if not is_positive(scale) or sign_of(budget) < 0:
        raise OutsideDomain("Catoni's bound needs a scale above 0 and a budget of at least 0")
    if rate == ZERO and sign_of(budget) == 0:
        return ZERO
    if compare(budget, multiply(scale, rate.complement())) >= 0:
        return ONE
    return CatoniRatio(rate, budget, scale)


@dataclass(frozen=True, init=False)
class CatoniRatio(Probability):
    """The ratio in `catoni_limit`. It builds both of its formulas itself, so they add up to 1."""

    value: Real
    rest: Real

    def __init__(self, rate: Real, budget: Real, scale: Real) -> None:
        exponent, room = add(multiply(scale, rate), budget), multiply(scale, rate.complement())
        # Exp refuses these unless 0 < exponent < scale, which puts the ratio strictly between 0 and 1.
        decay, whole = Exp(negate(exponent)), Exp(negate(scale)).complement()
        # e^−exponent − e^−scale = e^−exponent·(1 − e^(budget − room)), as scale − exponent = room − budget.
        rest = multiply(decay, Exp(subtract(budget, room)).complement())
        object.__setattr__(self, "value", divide(decay.complement(), whole))
        object.__setattr__(self, "rest", divide(rest, whole))

    def enclose(self, bits: int) -> Span:
        # The complement costs more than the value, and is not needed here.
        return self.value.enclose(bits).within_unit()

    def split(self, bits: int) -> tuple[Span, Span]:
        return self.value.enclose(bits), self.rest.enclose(bits)


# The bound is not monotone in c, so it has no side to which it may be rounded.
_SCALE = Parameter("c", POSITIVE, "Catoni's constant, above 0 and fixed before seeing the data.", "0.5")
_UPPER = Definition(
    "catoni_upper",
    (TRAINING_ERROR, DIVERGENCE, EXAMPLES, LEVEL, _SCALE),
    lambda error, divergence, m, delta, c: catoni_limit(error, budget_for(m, delta, divergence), c),
    "upper",
    source=lambda _: "Catoni's bound",
)
CATONI = Theorem(
    name="catoni",
    title="Catoni bound",
    classifier=STOCHASTIC,
    assumption="the prior and c were fixed before seeing them",
    upper=_UPPER,
    rules_out=(DRAWS, DRAWS_DELTA),
    certificate_format=2,
    command=Command(
        "Bound the true error of a stochastic classifier by Catoni's form.",
        "0.02 5 100 0.5",
        lambda given: f"{posterior_evidence(given)}, with c = {given['c']}",
    ),
)


@_UPPER.public
def catoni_upper(
    error: Number,
    divergence: Number,
    m: Count,
    delta: Number | None = None,
    c: Number | None = None,
    *,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """Catoni's PAC-Bayes upper bound on the true error of a stochastic (Gibbs) classifier.

    It is (1 − exp(−c·error − (divergence + ln(1/delta))/m))/(1 − e^−c), or 1 if that is less.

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
    c : number
        Catoni's constant, above 0. It must be given.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true error, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix the prior P, c and delta before seeing the examples, which must be independent draws from one distribution. The
    posterior Q may depend on them. To try several values of c, share delta among them.

    Examples
    --------
    >>> from exactbound import catoni_upper
    >>> print(f"{catoni_upper('0.02', 5, 1000, '0.05', c='0.5'):.6f}")
    0.045327
    """
    return _UPPER.bound(digits, error=error, divergence=divergence, m=m, delta=delta, confidence=confidence, c=c)
