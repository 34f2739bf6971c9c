"""Decides exactly whether a rational combination of logarithms of rationals is zero."""

from collections.abc import Sequence
from fractions import Fraction

from gmpy2 import gcd, remove

from exactbound.numerics.rational import Rational
from exactbound.numerics.span import OutsideDomain

_MAX_TERMS = 200
_MAX_BITS = 1 << 15


def cancel(terms: Sequence[tuple[Rational, Rational]]) -> bool:
    """True only if Σ weight·ln(number) = 0. It is False as well when the test would cost too much."""
    if any(number.sign <= 0 for _, number in terms):
        raise OutsideDomain("a logarithm needs a number above 0")
    if len(terms) > _MAX_TERMS or sum(w.expanded_bits + x.core_bits for w, x in terms) > _MAX_BITS:
        return False
    weighted = [(weight.as_fraction(), number) for weight, number in terms]
    if sum(w * x.twos for w, x in weighted) or sum(w * x.fives for w, x in weighted):
        return False
    # Each number is a product of powers of the factors, so the sum is zero if each factor's weight is.
    factors = _coprime_factors([part for _, x in weighted for part in (x.numerator, x.denominator)])
    return not any(_weight_of(factor, weighted) for factor in factors)


def _weight_of(factor: int, weighted: list[tuple[Fraction, Rational]]) -> Fraction:
    powers = ((w, remove(x.numerator, factor)[1] - remove(x.denominator, factor)[1]) for w, x in weighted)
    return sum((weight * power for weight, power in powers), Fraction())


def _coprime_factors(pending: list[int]) -> list[int]:
    """Pairwise coprime integers above 1, of which each number given is a product of powers."""
    factors: list[int] = []
    while pending:
        number = pending.pop()
        if number == 1:
            continue
        for factor in factors:
            common = int(gcd(number, factor))
            if common > 1:
                factors.remove(factor)
                pending += [common, int(remove(factor, common)[0]), int(remove(number, common)[0])]
                break
        else:
            factors.append(number)
    return factors
