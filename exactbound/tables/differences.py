"""Printed bounds on a difference of errors, each with the witnesses from which a checker can prove it."""

import decimal
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from exactbound.bounds.difference import DIFFERENCE, Factor, factors
from exactbound.inputs import read_delta, read_real
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import rational
from exactbound.results.enclosure import Side, bound
from exactbound.tables.reading.examples.tallies import Disagreements

_MOST_WITNESS_DIGITS = 400
_EXACT = decimal.Context(
    3 * _MOST_WITNESS_DIGITS, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact]
)


class Witness(NamedTuple):
    split: str  # bounds the chance that A is the wrong one when just one is
    disagreement: str  # bounds the chance that just one is wrong

    @property
    def lead(self) -> Decimal:
        return _EXACT.fma(2, Decimal(self.split), -1)

    @property
    def product(self) -> Decimal:
        return _EXACT.multiply(self.lead, Decimal(self.disagreement))


class DifferenceClaim(NamedTuple):
    """One printed bound on A's true error minus B's."""

    side: Side
    value: str
    share: Fraction  # of delta
    witness: Witness

    def fields(self, row: int) -> dict[str, Any]:
        """The claim, as a certificate holds it."""
        witness = self.witness._asdict()
        return {"row": row, "side": self.side, "value": self.value, "share": str(self.share), "witness": witness}


def difference_row(name: str, counts: Disagreements) -> dict[str, Any]:
    """The row of a certificate that such claims are about."""
    return {"name": name, "theorem": DIFFERENCE.name, **counts._asdict()}


def difference_claim(
    side: Side, counts: Disagreements, delta: str, share: Fraction, specification: str
) -> DifferenceClaim:
    """The bound at `share` of delta, rounded outward by a format such as ".4f", and the shortest witnesses for it."""
    level = both(read_delta(delta), rational(share.numerator, share.denominator))
    given = {"only_a_wrong": counts.only_a_wrong, "only_b_wrong": counts.only_b_wrong, "m": counts.examples}
    value = format(DIFFERENCE.definition(side).bound(20, delta=level, **given), specification)
    for witness in _witnesses(side, *factors(side, *counts, level)):
        is_supported = witness.product <= Decimal(value) if side == "upper" else witness.product >= Decimal(value)
        if is_supported:
            return DifferenceClaim(side, value, share, witness)
    # The bound is the printed value itself, or all but, and a factor has no short decimal.
    looser = format(bound(read_real("a witness", witness.product), side, 20), specification)
    return DifferenceClaim(side, looser, share, witness)


def _witnesses(side: Side, split: Factor, disagreement: Factor) -> Iterator[Witness]:
    """Both limits, rounded outward to ever more digits."""
    first, second = (bound(factor.limit, factor.side, 20) for factor in (split, disagreement))
    for digits in (*range(1, 111), 150, 250, _MOST_WITNESS_DIGITS):
        if digits in (20, 50, 110):
            first, second = first.refine(2 * digits + 20), second.refine(2 * digits + 20)
        # The split goes by places, as it is its distance from 1/2 that counts.
        witness = Witness(format(first, f".{digits}f"), format(second, f".{digits}g"))
        needs_upper = witness.lead > 0 if side == "upper" else witness.lead < 0
        if needs_upper != (disagreement.side == "upper"):
            # Rounding took the split across 1/2, so the limit at hand is on the wrong side. 0 and 1 need no proof.
            witness = witness._replace(disagreement="1" if needs_upper else "0")
        yield witness
