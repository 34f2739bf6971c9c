"""Printed bounds on a difference of errors, each with the witnesses from which a checker can prove it."""

import decimal
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from exactbound.bounds.difference import DIFFERENCE, Factor, factors
from exactbound.inputs import read_real
from exactbound.numerics.expressions import subtract
from exactbound.numerics.rational import ONE, rational
from exactbound.results.enclosure import OPPOSITE, Bound, Side, bound
from exactbound.results.provenance import Reach
from exactbound.tables.computing import Display, level_at
from exactbound.tables.model import Claim, Disagreements

# The most that the compiled kernel gives. They nearly always settle a rounding to a float too.
WORKING_DIGITS = 16
_DIFFERENCES = Reach(rational(-1), ONE)
_MOST_WITNESS_DIGITS = 400
_PRECISION = 3 * _MOST_WITNESS_DIGITS
_EXACT = decimal.Context(_PRECISION, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])


class _Witness(NamedTuple):
    limits: dict[str, str]
    proves: Decimal  # the bound that follows from them


def paired_claim(side: Side, counts: Disagreements, delta: str, share: Fraction, display: Display) -> Claim:
    """The bound on A's true error minus B's at `share` of delta, from the examples on which they disagree."""
    level = level_at(delta, share)
    given = {"only_a_wrong": counts.only_a_wrong, "only_b_wrong": counts.only_b_wrong, "m": counts.examples}
    limit = DIFFERENCE.definition(side).bound(display.digits, delta=level, **given)
    return _claim(limit, _paired_witnesses(side, *factors(side, *counts, level)), share, display)


def separate_claim(a: Bound, b: Bound, share: Fraction, display: Display) -> Claim:
    """The same from a bound on A's true error and one on the other side of B's, each at half of the share."""
    assert b.side == OPPOSITE[a.side]
    difference = bound(subtract(a._operand, b._operand), a.side, display.digits, reach=_DIFFERENCES)
    return _claim(difference, _separate_witnesses(a, b), share, display)


def _claim(limit: Bound, witnesses: Iterator[_Witness], share: Fraction, display: Display) -> Claim:
    """The bound rounded outward, with the shortest witnesses for that."""
    value = format(limit, display.specification)
    for witness in witnesses:
        is_supported = witness.proves <= Decimal(value) if limit.side == "upper" else witness.proves >= Decimal(value)
        if is_supported:
            break
    else:
        # The bound is the printed value itself, or all but, and a limit has no short decimal.
        proved = bound(read_real("a witness", witness.proves), limit.side, WORKING_DIGITS, reach=_DIFFERENCES)
        value = format(proved, display.specification)
    return Claim(limit.side, value, share, display.difference(value), witness.limits)


def _ever_finer(first: Bound, second: Bound) -> Iterator[tuple[int, Bound, Bound]]:
    for digits in (*range(1, 111), 150, 250, _MOST_WITNESS_DIGITS):
        if digits in (WORKING_DIGITS, 50, 110):
            first, second = first.refine(2 * digits + 20), second.refine(2 * digits + 20)
        yield digits, first, second


def _paired_witnesses(side: Side, split: Factor, disagreement: Factor) -> Iterator[_Witness]:
    for digits, first, second in _ever_finer(*(bound(*each, WORKING_DIGITS) for each in (split, disagreement))):
        # The split goes by places, as it is its distance from 1/2 that counts.
        chance, rate = format(first, f".{digits}f"), format(second, f".{digits}g")
        lead = _EXACT.fma(2, Decimal(chance), -1)
        needs_upper = lead > 0 if side == "upper" else lead < 0
        if needs_upper != (disagreement.side == "upper"):
            # Rounding took the split across 1/2, so the limit at hand is on the wrong side. 0 and 1 need no proof.
            rate = "1" if needs_upper else "0"
        yield _Witness({"split": chance, "disagreement": rate}, _EXACT.multiply(lead, Decimal(rate)))


def _separate_witnesses(a: Bound, b: Bound) -> Iterator[_Witness]:
    rounding = decimal.ROUND_CEILING if a.side == "upper" else decimal.ROUND_FLOOR
    outward = decimal.Context(_MOST_WITNESS_DIGITS, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=[])
    for digits, first, second in _ever_finer(a, b):
        limits = {"a": format(first, f".{digits}g"), "b": format(second, f".{digits}g")}
        yield _Witness(limits, outward.subtract(Decimal(limits["a"]), Decimal(limits["b"])))
