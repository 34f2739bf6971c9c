"""Catoni's bound as a recipe, whose complement stays accurate next to 1."""

from dataclasses import dataclass

from exactbound.numerics.domains import as_probability, is_positive, sign_of
from exactbound.numerics.expressions import Exp, add, divide, multiply, negate, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Probability, Real
from exactbound.numerics.span import OutsideDomain, Span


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
