"""Reads a column of rates: whether they are fractions or percentages, and what is worth saying about them."""

import decimal
import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from exactbound.bounds.reported_rates import (
    Reading,
    Written,
    as_rounded,
    exact_counts,
    no_count,
    rounding_sets_width,
    shows_double_rounding,
)
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files import Row
from exactbound.files.table import Caution, quoted, says_percent
from exactbound.inputs import read_probability, read_real, refusal
from exactbound.tables.exact_text import amount_text, exact_text
from exactbound.tables.model import Outcome, Quantity, Rate
from exactbound.tables.reading.cells import Cells
from exactbound.tables.reading.columns import Unit, possible_units, says_fraction, says_rate
from exactbound.tables.reading.sources import NarrowCell

MAX_RATE_PLACES = 100

_WIDE = decimal.Context(prec=3 * MAX_RATE_PLACES, Emin=-999, Emax=999, traps=[])
_REMEDY = "add % to the header or the cells, add (fraction) to the header, or give --rate-unit"
_MEAN_HINT = "If it is a mean over several seeds, or of scores in [0, 1], give --theorem loss"


@dataclass(frozen=True)
class RateColumn:
    cells: Cells
    column: int
    quantity: Quantity
    unit: Unit | None
    places: int | None
    losses: set[int]  # the lines whose result is a mean loss

    def read(self, rows: list[Row], trials: Mapping[int, int], counted: set[int], twice: bool) -> dict[int, Outcome]:
        """The outcomes by line. In the lines `counted`, a rate must come from a count of the line's `trials`.

        `twice` says that other rows have shown the column to be rounded twice.
        """
        texts = self.cells.numbers(self.column, "rate", rows)
        numbers = {}
        for row in rows:
            with self.cells.at(row, self.column):
                if row.line in counted and not trials[row.line]:
                    raise InvalidInput("no example is left out, so there is no rate; give 0 errors")
                if not _is_ratio(texts[row.line]):
                    numbers[row.line] = _decimal(texts[row.line])
        sizes = {line: trials[line] for line in counted}
        rounded = [row for row in rows if row.line in numbers]
        bare = [row for row in rounded if not texts[row.line].endswith("%")]
        in_percent = bool(bare) and self._unit_of(bare, numbers, sizes) == "percent"
        written = {}
        for row in rounded:
            with self.cells.at(row, self.column):
                percent = in_percent or texts[row.line].endswith("%")
                written[row.line] = self._written(row, numbers[row.line], percent)
        twice = twice or shows_double_rounding([(written[line], n) for line, n in sizes.items() if line in written])
        outcomes = {}
        for row in rows:
            with self.cells.at(row, self.column):
                if row.line in written:
                    outcome = self._from_decimal(written[row.line], sizes.get(row.line), twice)
                else:
                    outcome = self._from_ratio(texts[row.line], sizes.get(row.line))
            outcomes[row.line] = outcome
        if tally := next((row for row in rows if _is_other_tally(texts[row.line], sizes.get(row.line))), None):
            self._caution(tally, f"{texts[tally.line]} is read as an exact rate, but on {sizes[tally.line]} examples")
        if rounded:
            self._remark(rounded, outcomes, trials, twice)
        return outcomes

    def possible_errors(self, rows: list[Row], *, twice: bool = True) -> dict[int, list[tuple[Fraction, Fraction]]]:
        """By line, the ranges of error rates that do not contradict the cell: one for each unit that it may have."""
        texts, ranges = self.cells.numbers(self.column, "rate", rows), {}
        bare = [unit == "percent" for unit in possible_units(self.cells.table, self.column)] if rows else []
        for row in rows:
            text, ends = texts[row.line], []
            with self.cells.at(row, self.column):
                if _is_ratio(text):
                    ends.append((Fraction(_ratio_text(text)),) * 2)
                else:
                    number = _decimal(text)
                    units = [True] if text.endswith("%") or number > 1 else bare
                    ends += [self._written(row, number, percent).possible(twice=twice) for percent in units]
            ranges[row.line] = [(1 - b, 1 - a) if self.quantity == "accuracy" else (a, b) for a, b in ends]
        return ranges

    def _written(self, row: Row, number: Decimal, percent: bool) -> Written:
        shift, cell = 2 if percent else 0, row.cells[self.column]
        value = _WIDE.scaleb(number, -shift)
        if value > 1:
            raise refusal("a rate", f"{number:f}", "at most 1 as a fraction")
        stored_as = cell.stored_as if isinstance(cell, NarrowCell) else None
        return Written(value, percent, stored_as, None if self.places is None else self.places + shift)

    def _from_decimal(self, written: Written, trials: int | None, twice: bool) -> Outcome:
        reading = written.reading(trials, twice=twice)
        if reading is None:
            assert trials is not None
            cause = no_count(_shown(written.value, written.percent), as_rounded(written.value).counts(trials), trials)
            raise InvalidInput(f"{cause}. If it has more digits than are right, give --rate-places. {_MEAN_HINT}")
        rate = Rate(self.quantity, f"{reading.value:f}", f"{reading.within:f}", _shown(reading.value, written.percent))
        if trials is None:
            return Outcome(None, self._error_ends(reading), rate)
        return Outcome(self._errors(reading.counts(trials), trials), None, rate)

    def _from_ratio(self, text: str, trials: int | None) -> Outcome:
        value, rate = read_probability("the rate", text), Rate(self.quantity, _ratio_text(text), "0", text)
        if trials is None:
            error = exact_text("the rate", value.complement() if self.quantity == "accuracy" else value)
            return Outcome(None, (error, error), rate)
        if not (counts := exact_counts(value, trials)):
            raise InvalidInput(f"{no_count(text, counts, trials)}. {_MEAN_HINT}")
        return Outcome(self._errors(counts, trials), None, rate)

    def _errors(self, counts: range, trials: int) -> tuple[int, int]:
        return (trials - counts[-1], trials - counts[0]) if self.quantity == "accuracy" else (counts[0], counts[-1])

    def _error_ends(self, reading: Reading) -> tuple[str, str]:
        low, high = reading.ends
        if self.quantity == "accuracy":
            low, high = _WIDE.subtract(1, high), _WIDE.subtract(1, low)
        return exact_text("the rate", read_real("the rate", low)), exact_text("the rate", read_real("the rate", high))

    def _unit_of(self, rows: list[Row], numbers: Mapping[int, Decimal], trials: Mapping[int, int]) -> Unit:
        """The unit of the cells that have no percent sign."""
        table = self.cells.table
        header = table.columns[self.column]
        if says_fraction(header):
            return "fraction"
        if self.unit is not None:
            return self.unit
        has_losses = any(row.line in self.losses for row in rows)
        if has_losses and not says_rate(header):
            return self._unit_of_losses(rows, numbers)

        def doubt(row: Row, cause: str, joint: str = "; ") -> InvalidInput:
            return self.cells.fault(row, self.column, f"{quoted(row.cells[self.column])} {cause}{joint}{_REMEDY}")

        may_count = self.quantity == "error" and "rate" not in header.casefold()
        if may_count and all(numbers[row.line].as_tuple().exponent == 0 for row in rows):
            raise doubt(rows[0], "could be a count or a rate: if counts, call the column 'errors'", "; if rates, ")
        large = next((row for row in rows if numbers[row.line] > 1), None)
        small = next((row for row in rows if 0 < numbers[row.line] <= 1), None)
        if large is not None:
            if small is not None:
                raise doubt(small, f"could be a fraction, or a percentage like that in {table.unit} {large.line}")
            if may_count and all(numbers[row.line] == int(numbers[row.line]) for row in rows):
                self._caution(None, "read as percentages, though all are whole; if counts, call the column 'errors'")
            return "percent"
        for row in rows:
            as_percentage = self._written(row, numbers[row.line], percent=True)
            if row.line in trials and as_percentage.reading(trials[row.line], twice=True) is None:
                reason = f"no count gives {numbers[row.line]}% in {table.unit} {row.line}"
                table.notes.append(f"{self._place(None)}: read as fractions, since {reason}")
                return "fraction"
        if self.quantity == "accuracy" and has_losses:
            self._caution(None, f"read as fractions, since as percentages all would be at most 1%; if not, {_REMEDY}")
            return "fraction"
        if self.quantity == "accuracy" or has_losses or any(row.line in trials for row in rows):
            raise doubt(small or rows[0], "could be a fraction or a percentage")
        # These rows have only an upper bound, which the larger reading keeps safe.
        reason = "that is the safe reading; if they are percentages, add % to the header"
        self._caution(None, f"read as fractions, since {reason}")
        return "fraction"

    def _unit_of_losses(self, rows: list[Row], numbers: Mapping[int, Decimal]) -> Unit:
        """A loss above 1 is far likelier to be unbounded than to be a percentage."""
        if large := next((row for row in rows if numbers[row.line] > 1), None):
            cause = (
                f"{quoted(large.cells[self.column])} is above 1, but each example's loss or score must lie in [0, 1]"
            )
            raise self.cells.fault(large, self.column, f"{cause}; if it is a percentage, add % to the header")
        return "fraction"

    def _remark(self, rows: list[Row], outcomes: Mapping[int, Outcome], trials: Mapping[int, int], twice: bool) -> None:
        rates = {row.line: rate for row in rows if (rate := outcomes[row.line].rate)}
        places = {line: len(rate.value.partition(".")[2]) for line, rate in rates.items()}
        if len(set(places.values())) > 1:
            coarsest = min(rows, key=lambda row: places[row.line])
            self.cells.table.notes.append(
                f"{self._place(coarsest)}: {rates[coarsest.line].written} has fewer places "
                "than other rates, which widens its bounds; if zeros were dropped, give --rate-places"
            )
        header = self.cells.table.columns[self.column]
        if self.unit == "fraction" and says_percent(header):
            self._caution(None, "read as percentages, as the header says, and not as --rate-unit says")
        if self.unit == "percent" and says_fraction(header) and not says_percent(header):
            self._caution(None, "read as fractions, as the header says, and not as --rate-unit says")
        if twice:
            self._caution(
                None,
                "some rates fit a count only if they were rounded twice, so each is read as within 0.55 of a unit "
                "in its last place, not 0.5; check the number of examples",
            )
        if self.places is None and _is_padded(rates, trials):
            self._caution(None, "every rate ends in 0, which is read as a digit; if it is padding, give --rate-places")
        for row in rows:
            rate, n = rates[row.line], trials[row.line]
            counts = Reading(Decimal(rate.value), Decimal(rate.within)).counts(n)
            if row.line not in self.losses and counts and rounding_sets_width(counts[0], counts[-1], n):
                fewest, most = self._errors(counts, n)
                self._caution(
                    row,
                    f"{rate.written} stands for {fewest} to {most} errors, so its rounding and not the sample sets "
                    "the width of its bounds, like that of any such row; give counts, more digits or --rate-places "
                    "(in Python, rate_places=)",
                )
                break

    def _place(self, row: Row | None) -> str:
        table = self.cells.table
        return table.place(row, self.column) if row else f"{table.source}, column {quoted(table.columns[self.column])}"

    def _caution(self, row: Row | None, text: str) -> None:
        self.cells.table.notes.append(Caution(f"{self._place(row)}: {text}"))


def _is_padded(rates: Mapping[int, Rate], trials: Mapping[int, int]) -> bool:
    """Whether too many last places are 0 for chance, and without them some rate would stand for more counts."""
    numbers = {line: rate.written.removesuffix("%") for line, rate in rates.items() if "." in rate.written}
    # A whole float prints as 79.0, so two of those are telling.
    least = 2 if all(number.endswith(".0") for number in numbers.values()) else 3
    if len(numbers) < least or not all(number.endswith("0") for number in numbers.values()):
        return False
    values = ((rates[line].value, trials[line]) for line in numbers)
    return any(as_rounded(Decimal(value[:-1])).counts(n) != as_rounded(Decimal(value)).counts(n) for value, n in values)


def _is_other_tally(text: str, trials: int | None) -> bool:
    """Whether a ratio is not in lowest terms, and so seems to count examples other than the row's."""
    count, slash, total = text.partition("/")
    if not slash or trials is None or len(text) > 200:
        return False
    return int(total) != trials and math.gcd(int(count), int(total)) > 1


def _is_ratio(text: str) -> bool:
    if "/" in text and text.endswith("%"):
        raise InvalidInput(f"{quoted(text[:-1])} is a ratio, in a column of percentages; take % out of the header")
    return "/" in text


def _ratio_text(text: str) -> str:
    return amount_text("the rate", read_probability("the rate", text), text)


def _shown(value: Decimal, percent: bool) -> str:
    return f"{_WIDE.scaleb(value, 2):f}%" if percent else f"{value:f}"


def _decimal(text: str) -> Decimal:
    value = _WIDE.create_decimal(text.removesuffix("%"))
    if not value.is_finite() or not 0 <= value <= 100:
        raise refusal("a rate", text, "a decimal from 0 to 1, a percentage from 0 to 100, or a ratio such as 38/100")
    exponent = int(value.as_tuple().exponent)
    if exponent < -MAX_RATE_PLACES:
        raise refusal("a rate", text, f"written with at most {MAX_RATE_PLACES} places", LimitExceeded)
    # A spreadsheet's 1E+2 is 100, not anything from 50 to 150.
    return (_WIDE.quantize(value, Decimal(1)) if exponent > 0 else value).copy_abs()
