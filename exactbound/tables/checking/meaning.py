"""Settles which quantity a printed bound is on, and in which unit, by the result that stands beside it.

Floats serve here, as they only choose or refuse a reading. They decide no verdict.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files import Table
from exactbound.files.number_text import readings
from exactbound.files.table import listed, quoted
from exactbound.inputs import read_share
from exactbound.results.claims import Printed
from exactbound.results.enclosure import OPPOSITE, Side
from exactbound.tables.checking.printed import End
from exactbound.tables.model import Entry, Quantity
from exactbound.tables.reading.columns import UNITS, Unit

# Wald's interval may end just above 1, but a number this large is no fraction unless the file says so.
_MOST_FRACTION = 2
# A lone bound that is this many times its result, or as many times less, suggests the other unit.
_FAR = 20
_OTHER: dict[Quantity, Quantity] = {"error": "accuracy", "accuracy": "error"}
_PLURAL = {"fraction": "fractions", "percent": "percentages"}
_SAY_UNIT = "add % or (fraction) to the header, or give --rate-unit"
_SAY_QUANTITY = "put 'accuracy' or 'error' in the header"


class Stated(NamedTuple):
    """A printed bound whose meaning is settled."""

    column: str
    side: Side  # of the claim's quantity
    claim: Printed

    @property
    def error_side(self) -> Side:
        return OPPOSITE[self.side] if self.claim.quantity == "accuracy" else self.side


@dataclass(frozen=True)
class _Beside:
    """A row's bounds from columns that state the same, and the result beside them."""

    ends: list[End]
    entry: Entry
    quantity: Quantity
    is_default: bool  # whether nothing at all chose the quantity
    rate_unit: Unit | None

    @property
    def is_two_sided(self) -> bool:
        return len({end.side for end in self.ends}) == 2

    @property
    def bare(self) -> list[float]:
        return [float(end.text) for end in self.ends if not end.text.endswith("%")]

    def observed(self, quantity: Quantity) -> tuple[float, float]:
        entry = self.entry
        if entry.errors is not None and not entry.trials:
            return 0, 1
        divisor = 1 if entry.errors is None else entry.trials
        least, greatest = (float(Fraction(entry.worst(side)) / divisor) for side in ("lower", "upper"))
        return (1 - greatest, 1 - least) if quantity == "accuracy" else (least, greatest)

    def holds(self, unit: Unit, quantity: Quantity) -> bool:
        """Whether each bound is on its own side of the result, but for its rounding."""
        least, greatest = self.observed(quantity)
        for end in self.ends:
            value, slack = _value(end, unit), _slack(end, unit)
            is_across = value - slack > greatest if end.side == "lower" else value + slack < least
            if is_across:
                return False
        return True

    def may_be(self, unit: Unit) -> bool:
        return unit == "percent" or all(value < _MOST_FRACTION for value in self.bare)

    def distance(self, unit: Unit, quantity: Quantity) -> float:
        return max(abs(_value(end, unit) - self.observed(quantity)[0]) for end in self.ends)

    def is_far(self, unit: Unit) -> bool:
        result = max(self.observed(self.quantity)[1], 1 / self.entry.examples)
        values = [_value(end, unit) for end in self.ends]
        return not self.is_two_sided and all(value > _FAR * result or 0 < _FAR * value < result for value in values)


@dataclass(frozen=True)
class Interpreter:
    table: Table
    entries: Mapping[int, Entry]  # by line
    rates: Mapping[int, Mapping[Quantity, str]]
    unit: Unit | None  # the caller's
    accuracy: bool
    counts_correct: bool  # whether the file counts right answers, so that its authors think in accuracies
    remarks: list[str]

    def stated(self, ends: Sequence[End]) -> dict[int, list[Stated]]:
        """By line, in the order of the columns."""
        alike: dict[object, dict[int, list[End]]] = defaultdict(lambda: defaultdict(list))
        for end in ends:
            alike[end.quantity, end.unit][end.row.line].append(end)
        settled: dict[End, Printed] = {}
        for by_line in alike.values():
            rows = [self._beside(own) for own in by_line.values()]
            unit = rows[0].ends[0].unit or self.unit or self._inferred_unit(rows)
            self._check_results_are_held(rows, unit)
            self._check_quantity(rows, unit)
            self._note(rows, unit)
            settled |= {end: self._printed(end, unit, row.quantity) for row in rows for end in row.ends}
        stated: dict[int, list[Stated]] = {line: [] for line in self.entries}
        for end in ends:
            stated[end.row.line].append(Stated(self.table.columns[end.column], end.side, settled[end]))
        return stated

    def _beside(self, ends: list[End]) -> _Beside:
        entry, rates = self.entries[ends[0].row.line], self.rates[ends[0].row.line]
        if entry.rate is not None and len(rates) < 2:
            rates = {entry.rate.quantity: entry.rate.written}
        quantity = ends[0].quantity
        if quantity is None and len(rates) == 1:
            (quantity,) = rates
        if quantity is None and self.accuracy:
            quantity = "accuracy"
        units = {_unit_of_rate(text) for text in rates.values()}
        return _Beside(ends, entry, quantity or "error", quantity is None, units.pop() if len(units) == 1 else None)

    def _inferred_unit(self, rows: list[_Beside]) -> Unit:
        rows = [row for row in rows if any(row.bare)]
        if not rows:
            return "fraction"
        fitting = [[unit for unit in UNITS if row.may_be(unit) and row.holds(unit, row.quantity)] for row in rows]
        telling = {units[0]: row for row, units in zip(rows, fitting, strict=True) if len(units) == 1}
        if len(telling) == 2:
            other = f"{self.table.unit} {telling['percent'].ends[0].row.line}"
            cause = f"fits its result only as a fraction, but that in {other} only as a percentage"
            raise self._doubt(telling["fraction"], cause, f"use one unit, and {_SAY_UNIT}")
        is_large = any(value > 1 for row in rows for value in row.bare)
        like_rates = {row.rate_unit for row in rows}
        if telling:
            (unit,) = telling
            is_natural = unit == "fraction" and like_rates == {"fraction"}
            is_open = all(row.may_be("fraction") and row.is_far(unit) for row in rows)
            if is_natural or not is_open:
                return unit
        elif not any(fitting):
            return "percent" if is_large else "fraction"  # which the next check refuses
        elif any(end.side == "lower" and _value(end, "fraction") > 0 for row in rows for end in row.ends):
            return "fraction"  # as a percentage it would be a hundredth of its result, or less
        elif like_rates == {"percent"}:
            return "percent"
        elif like_rates == {"fraction"} and not is_large:
            return "fraction"
        raise self._doubt(rows[0], "could be a fraction or a percentage", _SAY_UNIT)

    def _check_results_are_held(self, rows: list[_Beside], unit: Unit) -> None:
        """A bound across its own result is judged only where no other reading is likely."""
        is_stated = rows[0].ends[0].unit is not None
        odd = [row for row in rows if not (row.holds(unit, row.quantity) and (is_stated or row.may_be(unit)))]
        for row in odd:
            units = [unit] if (is_stated or not row.bare) and not row.is_two_sided else UNITS
            is_named = row.ends[0].quantity is not None
            quantities = [row.quantity] if is_named and not row.is_two_sided else [row.quantity, _OTHER[row.quantity]]
            others = [(u, q) for q in quantities for u in units if row.may_be(u) and row.holds(u, q)]
            likely = [(u, q) for u, q in others if not row.is_far(u)]
            least, greatest = row.observed(row.quantity)
            cause = f"does not fit the row's own {row.quantity} of {(least + greatest) / 2:.4g}"
            if likely and likely[0][1] != row.quantity:
                remedy = f"{_SAY_QUANTITY}, or give --accuracy" if row.is_default else _SAY_QUANTITY
                raise self._doubt(row, cause, f"if it bounds the {likely[0][1]}, {remedy}")
            if likely:
                raise self._doubt(row, f"{cause}, unless it is in {_PLURAL[likely[0][0]]}", _SAY_UNIT)
            is_certain = is_named and (is_stated or not row.bare or self.unit is not None)
            if not is_certain and 2 * len(odd) > len(rows):
                remedy = f"if it is on this measure and typed as printed, {_SAY_QUANTITY}, and {_SAY_UNIT}"
                raise self._doubt(row, cause, remedy)
            self.remarks.append(f"{self._cells(row)} {cause}; see that it was typed as printed.")

    def _check_quantity(self, rows: list[_Beside], unit: Unit) -> None:
        """A lone bound, or an interval about one half, may hold both the error and the accuracy."""
        if rows[0].ends[0].quantity is not None or not all(row.holds(unit, _OTHER[row.quantity]) for row in rows):
            return
        if self.counts_correct and all(row.is_default for row in rows):
            raise self._doubt(rows[0], "could bound the accuracy or the error", f"{_SAY_QUANTITY}, or give --accuracy")
        for row in rows:
            own, other = (row.distance(unit, quantity) for quantity in (row.quantity, _OTHER[row.quantity]))
            # That is six standard deviations at least.
            if own <= max(other, 3 / math.sqrt(row.entry.examples)):
                return
        cause = f"is far from the row's {rows[0].quantity}, and nearer to its {_OTHER[rows[0].quantity]}"
        raise self._doubt(rows[0], cause, _SAY_QUANTITY)

    def _note(self, rows: list[_Beside], unit: Unit) -> None:
        headers = dict.fromkeys(self.table.columns[end.column] for row in rows for end in row.ends)
        quantities = " or ".join(dict.fromkeys(row.quantity for row in rows))
        scale = _PLURAL[unit if any(row.bare for row in rows) else "percent"]
        self.table.notes.append(
            f"{self.table.source}: bounds on the {quantities}, as {scale}, from {listed(headers, 'and')}"
        )

    def _printed(self, end: End, unit: Unit, quantity: Quantity) -> Printed:
        text = f"{end.text}%" if unit == "percent" and not end.text.endswith("%") else end.text
        return Printed(text, read_share(self.table.place(end.row, end.column), text), quantity)

    def _cells(self, row: _Beside) -> str:
        first = row.ends[0]
        cells = dict.fromkeys(first.row.cells[end.column] for end in row.ends)
        return f"{self.table.place(first.row, first.column)}: {quoted(' to '.join(list(cells)[:2]))}"

    def _doubt(self, row: _Beside, cause: str, remedy: str) -> InvalidInput:
        return InvalidInput(f"{self._cells(row)} {cause}; {remedy}")


def _scale(end: End, unit: Unit) -> int:
    return 100 if unit == "percent" or end.text.endswith("%") else 1


def _value(end: End, unit: Unit) -> float:
    return float(end.text.removesuffix("%")) / _scale(end, unit)


def _slack(end: End, unit: Unit) -> float:
    """Half a unit in the last place, and the noise of floats. A whole fraction, 0 or 1, is exact."""
    mantissa, _, exponent = end.text.removesuffix("%").partition("e")
    places = len(mantissa.partition(".")[2]) - float(exponent or 0)
    is_exact = places <= 0 and _scale(end, unit) == 1
    return 1e-12 + (0 if is_exact else math.pow(0.1, max(places, 0)) / 2 / _scale(end, unit))


def _unit_of_rate(text: str) -> Unit | None:
    if text.endswith("%"):
        return "percent"
    number = next(filter(None, readings(text)))
    if "/" in number or "^" in number:
        return None
    return "percent" if float(number) > 1 else "fraction"
