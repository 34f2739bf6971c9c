"""Exact sums of many rationals. Adding them one by one is quadratic, as the common denominator keeps growing."""

from collections.abc import Iterable

from exactbound.numerics.rational import ZERO, Rational

# A sum of at most this many terms, or of at most this many bits, is cheap enough to carry on with.
SHORT_TERMS = 16
SHORT_BITS = 1 << 12


def partial_sums(numbers: Iterable[Rational], least_terms: int = SHORT_TERMS) -> list[Rational]:
    """Nonzero rationals with the same total, in linear time: a sum that has grown long is set aside."""
    sums: list[Rational] = []
    too_distant: list[Rational] = []
    running, terms = ZERO, 0
    for number in numbers:
        if terms >= least_terms and running.core_bits > SHORT_BITS:
            sums.append(running)
            running, terms = ZERO, 0
        folded = running.plus(number)
        if folded is None:
            too_distant.append(number)
        else:
            running, terms = folded, terms + 1
    if running.sign:
        sums.append(running)
    return sums + too_distant


def full_sums(numbers: Iterable[Rational]) -> list[Rational]:
    """Likewise, but added on in pairs. At most one is left, unless their exponents are too far apart."""
    sums = partial_sums(numbers)
    while len(sums) > 1:
        fewer = partial_sums(sums, least_terms=2)
        if len(fewer) == len(sums):
            break
        sums = fewer
    return sums
