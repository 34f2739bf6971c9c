"""Computes each row's bounds at its share of delta, and rounds them outward."""

import decimal
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.inputs import (
    DEFAULT_DELTA,
    MAX_EXPONENT,
    Count,
    gives_confidence,
    read_choice,
    read_confidence,
    read_count,
    read_delta,
    read_flag,
)
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import ZERO, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import OPPOSITE, Bound, Side, bound
from exactbound.tables.exact_text import as_written, exact_text
from exactbound.tables.model import Claim, Contents, Entry, Line

Sides: TypeAlias = Literal["both", "upper", "lower"]
SIDES: tuple[Sides, ...] = ("both", "upper", "lower")
MAX_PLACES = 100
_TEXT_DIGITS = 6
# With these few more, a rounding seldom has to refine its bound.
SPARE_DIGITS = 2
# A certificate cannot hold a value below about 10^(−10^15), and 0 is safe in place of such a lower bound.
_LEAST_MAGNITUDE = -MAX_EXPONENT * 3_321_928_094_887_362 // 10**15
_EXACT = decimal.Context(3 * MAX_PLACES, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])


def delta_text(delta: object, confidence: object = None) -> str:
    """A table states its delta, so a float stands for the decimal that it prints as."""
    written = DEFAULT_DELTA if delta is None else as_written(delta)
    if gives_confidence(written, confidence):
        return exact_text("delta", read_confidence(as_written(confidence)).complement())
    return str(exact_text("delta", read_delta(written), written))


@dataclass(frozen=True)
class Display:
    """Which bounds a table shows, and how."""

    sides: Sides
    accuracy: bool
    percent: bool
    places: int | None
    significant: int

    @staticmethod
    def chosen(sides: str, accuracy: bool, percent: bool, places: Count | None, significant: Count | None) -> "Display":
        if places is not None and significant is not None:
            raise InvalidInput("give places or significant, not both")
        return Display(
            read_choice("sides", sides, SIDES),
            read_flag("accuracy", accuracy),
            read_flag("percent", percent),
            None if places is None else read_count("places", places, 0, MAX_PLACES),
            read_count("significant", _TEXT_DIGITS if significant is None else significant, 1, MAX_PLACES),
        )

    @property
    def shift(self) -> int:
        """How far the point moves from a fraction to what is shown."""
        return 2 if self.percent else 0

    @property
    def digits(self) -> int:
        return (self.significant if self.places is None else self.places + self.shift) + SPARE_DIGITS

    @property
    def specification(self) -> str:
        """The format of a fraction that has the digits shown."""
        return f"#.{self.significant}g" if self.places is None else f".{self.places + self.shift}f"

    def flipped(self, side: Side) -> Side:
        """Turn a side of the error rate into that of the quantity shown, or back."""
        return OPPOSITE[side] if self.accuracy else side

    def claim(self, bound: Bound, share: Fraction) -> Claim:
        """Round once, in the bound's own `format`. Moving the point and subtracting from 1 are exact."""
        if self.places is None and self.accuracy:
            value = self._error_behind_accuracy(bound)
        else:
            value = format(bound, self.specification)
        shown = _EXACT.subtract(1, Decimal(value)) if self.accuracy else Decimal(value)
        return Claim(bound.side, value, share, self._scaled(shown, value))

    def difference(self, value: str) -> str:
        """A difference of errors as it is shown, with its sign."""
        shown = _EXACT.minus(Decimal(value)) if self.accuracy else Decimal(value)
        return ("+" if shown > 0 else "") + self._scaled(shown, value)

    def _scaled(self, fraction: Decimal, like: str) -> str:
        return format(_EXACT.scaleb(fraction, self.shift), "e" if "e" in like else "f")

    def _error_behind_accuracy(self, bound: Bound) -> str:
        # From 0.1 up to 1 an accuracy's significant digits are its places, which saves a second inversion.
        value = format(bound, f".{self.significant}f")
        if Decimal(value) < Decimal("0.9"):
            return value
        # A certificate holds 1 − accuracy in full, so a minute accuracy is shown only to those places.
        try:
            accuracy = format(bound.complement(), f"#.{self.significant}g")
        except LimitExceeded:
            return value
        minute = int(accuracy.partition("e")[2] or 0) < -MAX_PLACES
        return value if minute else f"{_EXACT.subtract(1, Decimal(accuracy)):f}"


def compute(
    entries: Sequence[Entry], delta: str | None, simultaneous: bool, display: Display, further: int = 0
) -> Contents:
    """`further` counts the other statements that share δ with the rows, if all are simultaneous."""
    lines, parts = [], len(entries) + further if simultaneous else 1
    for entry in entries:
        try:
            sides = _error_sides(entry, display)
            share = Fraction(1, len(sides) * parts)
            level = level_at(entry.delta or delta, Fraction(1, entry.theorem.parts(len(sides)) * parts))
            bounds = (entry_bound(entry, side, level, display.digits) for side in sides)
            claims = {display.flipped(each.side): display.claim(each, share) for each in bounds}
        except (InvalidInput, Undecided) as error:
            raise type(error)(f"{entry.place}: {error}") from None
        lines.append(Line(entry, claims))
    return Contents(lines, delta, simultaneous, "accuracy" if display.accuracy else "error", display.percent)


def _error_sides(entry: Entry, display: Display) -> list[Side]:
    sides = [side for side in entry.theorem.sides if display.sides in ("both", display.flipped(side))]
    if not sides:
        raise InvalidInput(
            f"the {entry.theorem.title} has no {display.sides} bound on the "
            f"{'accuracy' if display.accuracy else 'error rate'}; ask for the other side, or both"
        )
    return sides


@lru_cache(maxsize=256)
def level_at(delta: str, share: Fraction) -> Real:
    return both(read_delta(delta), rational(share.numerator, share.denominator))


def entry_bound(entry: Entry, side: Side, level: Real, digits: int) -> Bound:
    theorem = entry.theorem
    given = {theorem.examples.name: entry.examples, theorem.result.name: entry.worst(side), **entry.inputs}
    limit = theorem.definition(side).bound(digits, delta=level, **given)
    if side == "lower" and limit._span.magnitude < _LEAST_MAGNITUDE:
        return bound(ZERO, side, digits)
    return limit
