"""Checks that a recipe lies in a domain. A check that cannot be proved either way raises Undecided."""

from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import OutsideDomain


def sign_of(x: Real) -> int:
    sign = x.known_sign
    return compare(x, ZERO) if sign is None else sign


def is_positive(x: Real) -> bool:
    """Whether 0 < x < ∞."""
    return not isinstance(x, Infinite) and sign_of(x) > 0


def is_inside_unit(x: Real) -> bool:
    """Whether 0 < x < 1."""
    return x.inside_unit or (sign_of(x) > 0 and compare(x, ONE) < 0)


def require_inside_unit(*numbers: Real) -> None:
    for number in numbers:
        if not is_inside_unit(number):
            raise OutsideDomain("the probability must lie strictly between 0 and 1")


def as_probability(x: Real) -> Real:
    """x as ZERO, ONE, or a recipe strictly between, so that == finds the two ends."""
    if is_inside_unit(x):
        return x
    if sign_of(x) == 0:
        return ZERO
    if compare(x, ONE) == 0:
        return ONE
    raise OutsideDomain("a probability must lie between 0 and 1")
