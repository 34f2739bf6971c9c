"""Takes the printed bounds out of a table, and leaves the usual columns."""

import decimal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, column_key, column_numbers
from exactbound.files.number_text import DecimalMark, is_number
from exactbound.files.table import listed, other_scale, quoted
from exactbound.results.enclosure import Side
from exactbound.tables.checking.headings import Form, read_heading, read_headings
from exactbound.tables.checking.neighbours import other_measure_before
from exactbound.tables.checking.notation import Parts, split
from exactbound.tables.model import Quantity
from exactbound.tables.reading.cells import is_blank
from exactbound.tables.reading.columns import MEAN_HEADERS, SYNONYMS, Unit

BOUND_ROLES: tuple[Form, ...] = ("lower", "upper", "interval")
_RESULT_ROLES: dict[str, Quantity] = {"accuracy": "accuracy", "errorrate": "error", "loss": "error", "mean": "error"}
_RATE_HEADERS: dict[str, Quantity] = {
    column_key(name): quantity for role, quantity in _RESULT_ROLES.items() for name in SYNONYMS.get(role, ())
} | {column_key(name): "error" for name in SYNONYMS["error rate"]}
_MEAN_HEADERS = {column_key(name) for names in MEAN_HEADERS.values() for name in names}
_EXACT = decimal.Context(prec=1000, traps=[decimal.Inexact, decimal.InvalidOperation])
_FORMS = "[75.6, 76.6], 75.6-76.6, 76.1 [75.6, 76.6] or 76.1% ± 0.4%"


class End(NamedTuple):
    """One printed bound."""

    row: Row
    column: int
    side: Side
    text: str  # a decimal, with % if its cell has one
    quantity: Quantity | None  # as the file states them
    unit: Unit | None


class Level(NamedTuple):
    delta: str
    place: str


@dataclass
class Separated:
    rest: Table
    mapping: dict[str, Sequence[str]]  # the caller's headers, as `rest` has them
    ends: list[End]
    levels: list[Level]
    remarks: list[str]  # what a reader of the verdict must know
    rates: dict[int, dict[Quantity, str]]  # the rates that each line reports, with % if the header has one


def is_understood(header: str) -> bool:
    heading = read_heading(header)
    return (heading.form is not None and not heading.subject) or column_key(heading.plain) in _RATE_HEADERS


class Separator:
    def __init__(
        self, table: Table, mapping: Mapping[str, Sequence[str]], mark: DecimalMark | None, *, is_own: bool
    ) -> None:
        self.is_own = is_own  # whether this library wrote the table, so that its bounds are on its results
        self.table, self.rows, self.mark = table, list(table.rows), mark
        self.headings = read_headings(table.columns)
        self.named = {role: list(map(table.index_of, headers)) for role, headers in mapping.items()}
        self.roles = {column: column_key(role) for role, columns in self.named.items() for column in columns}
        self.rate_columns = self._rate_columns()
        self.levels: list[Level] = []
        self.remarks: list[str] = []

    def separated(self) -> Separated:
        ends: list[End] = []
        headers, cells = {}, {}
        for column, header in enumerate(self.table.columns):
            written = [row.cells[column] for row in self.rows]
            points, form = self._points(column), self._form(column)
            if form is not None:
                ends += self._ends(column, form)
            if column in self.rate_columns:
                # Any level in the header must go, as its % would pass for the unit.
                is_mixed = points != written or self.headings[column].delta is not None
                headers[column], cells[column] = self._plain(column) if is_mixed else header, points
            elif form is None:
                headers[column], cells[column] = header, written
        if not ends:
            raise self._no_bounds()
        rows = [Row(row.line, own) for row, own in zip(self.rows, zip(*cells.values(), strict=True), strict=False)]
        if not rows:
            raise InvalidInput(f"{self.table.source}: it has only bounds; add columns 'examples' and 'errors'")
        index_columns = sum(column in headers for column in range(self.table.index_columns))
        rest = replace(self.table, columns=tuple(headers.values()), rows=rows, index_columns=index_columns)
        mapping: dict[str, Sequence[str]] = {
            role: [headers[column] for column in columns]
            for role, columns in self.named.items()
            if column_key(role) not in BOUND_ROLES
        }
        return Separated(rest, mapping, ends, self.levels, self.remarks, self._rates(cells))

    def _plain(self, column: int) -> str:
        header = self.table.columns[column]
        self._check_scale(column)
        return self.headings[column].plain or header.replace("%", "")

    def _rate_columns(self) -> dict[int, Quantity | None]:
        """Those that report a result, perhaps with its interval. A mean's header need not say of what."""
        found: dict[int, Quantity | None] = {
            column: _RESULT_ROLES[role] for column, role in self.roles.items() if role in _RESULT_ROLES
        }
        if found:
            return found
        for column, heading in enumerate(self.headings):
            key, role = column_key(heading.plain), self.roles.get(column)
            is_alone = heading.form is None and not heading.is_deviation
            if role in (None, "interval") and (is_alone or self._has_points(column)):
                if key in _RATE_HEADERS:
                    found[column] = _RATE_HEADERS[key]
                elif key in _MEAN_HEADERS:
                    found[column] = heading.quantity
        left_out = {_RESULT_ROLES.get(column_key(role)) for role, columns in self.named.items() if not columns} - {None}
        rates = {column: quantity for column, quantity in found.items() if quantity is not None}
        return {column: quantity for column, quantity in (rates or found).items() if quantity not in left_out}

    def _has_points(self, column: int) -> bool:
        return any(parts.point for row in self.rows if (parts := split(row.cells[column])))

    def _points(self, column: int) -> list[str]:
        cells = [row.cells[column] for row in self.rows]
        if column not in self.rate_columns:
            return cells
        return [
            parts.point if not is_number(cell) and (parts := split(cell)) and parts.point else cell for cell in cells
        ]

    def _form(self, column: int) -> Form | None:
        """How the column holds bounds that are to be judged."""
        heading, role = self.headings[column], self.roles.get(column)
        if role is not None and column not in self.rate_columns:
            return next((form for form in BOUND_ROLES if form == role), None)
        cells = [row.cells[column] for row in self.rows if not is_blank(row.cells[column])]
        has_intervals = any(not is_number(cell) and split(cell) for cell in cells)
        form: Form | None = "interval" if has_intervals else heading.form
        if column in self.rate_columns and not has_intervals:
            return None
        names_methods = column_key(self.table.columns[column]) == "bound" and not any(map(is_number, cells))
        if form is None or (names_methods and not has_intervals):
            return None
        if heading.is_deviation and (form == "margin" or any(p.margin for cell in cells if (p := split(cell)))):
            return self._pass_over(column, "a standard error or deviation is no bound")
        if self.is_own and self.table.columns[column].startswith("difference_"):
            return self._pass_over(column, "a difference is checked by 'verify --table', with the certificate")
        if role is None and self._is_displaced(form):
            return self._pass_over(column, "--column chose others")
        flag = quoted(f"{'interval' if form == 'margin' else form}={self.table.columns[column]}")
        if column in self.rate_columns:
            return form
        if heading.form is not None and heading.subject <= self._subject():
            if (other := self._other_measure(column, form)) is None:
                return form
            cause = f"it follows {quoted(self.table.columns[other])}, and may be about that"
            return self._pass_over(column, f"{cause}; if it is not, give --column {flag}")
        if has_intervals and heading.form is None and not any(p.point for cell in cells if (p := split(cell))):
            return None  # a range, such as of ages
        if has_intervals or any(map(is_number, cells)):
            return self._pass_over(column, f"it may be about another measure; if it is not, give --column {flag}")
        return None

    def _other_measure(self, column: int, form: Form) -> int | None:
        heading = self.headings[column]
        has_named_end = form in ("lower", "upper") and not {"lower", "upper"}.isdisjoint(self.roles.values())
        if self.is_own or heading.subject or heading.quantity is not None or has_named_end:
            return None
        counts = [each for each, role in self.roles.items() if role in ("errors", "correct")]
        return other_measure_before(self.table, self.headings, column, [*self.rate_columns, *counts], self._subject())

    def _is_displaced(self, form: Form) -> bool:
        """A named end leaves the other to be guessed, since without it the named one would get all of delta."""
        named = {column_key(role): columns for role, columns in self.named.items()}
        if form in ("lower", "upper"):
            return form in named or bool(named.get("interval"))
        return "interval" in named or bool(named.get("lower") and named.get("upper"))

    def _subject(self) -> frozenset[str]:
        """The words by which a bound's header may point to the result."""
        named = [column for column, role in self.roles.items() if role in (*_RESULT_ROLES, *BOUND_ROLES)]
        words = frozenset().union(*(self.headings[column].subject for column in [*named, *self.rate_columns]))
        return words if set(named) & set(self.rate_columns) else words | {"top1"}

    def _pass_over(self, column: int, reason: str) -> Form | None:
        self.remarks.append(f"{self._place(column)} was not judged: {reason}.")
        return None

    def _ends(self, column: int, form: Form) -> list[End]:
        self._check_scale(column)
        heading = self.headings[column]
        if heading.delta is not None:
            self.levels.append(Level(heading.delta, self._place(column)))
        quantity = self.rate_columns.get(column) or heading.quantity
        ends, has_margin = [], False
        for row in self.rows:
            cell = row.cells[column]
            if is_blank(cell) or (column in self.rate_columns and is_number(cell)):
                continue
            parts = self._parts(row, column, form)
            if parts.delta is not None:
                self.levels.append(Level(parts.delta, self.table.place(row, column)))
            if parts.margin is None:
                sides: dict[Side, str | None] = {"lower": parts.lower, "upper": parts.upper}
                texts = {side: self._number(row, column, text) for side, text in sides.items() if text}
            else:
                texts = self._around(row, column, parts.point, parts.margin)
                if not has_margin:
                    self.remarks.append(
                        f"{self.table.place(row, column)}: {quoted(cell)} was read as the interval from "
                        f"{texts['lower']} to {texts['upper']}, and any other margin likewise. If it is a standard "
                        "error or deviation, the authors claim no such interval."
                    )
                has_margin = True
            ends += [End(row, column, side, text, quantity, heading.unit) for side, text in texts.items()]
        return ends

    def _parts(self, row: Row, column: int, form: Form) -> Parts:
        cell = row.cells[column]
        if form == "lower":
            return Parts(lower=cell.lstrip("≥> =") if cell[0] in "≥>" else cell)
        if form == "upper":
            return Parts(upper=cell.lstrip("≤< =") if cell[0] in "≤<" else cell)
        parts = split(f"±{cell}" if self.headings[column].form == "margin" and is_number(cell) else cell)
        if parts is None or (is_number(cell) and parts.margin is None):
            raise self._fault(row, column, f"is not an interval; write one such as {_FORMS}")
        return parts

    def _around(self, row: Row, column: int, point: str | None, margin: str) -> dict[Side, str]:
        if point is None:
            point, margin = self._beside(row, column, margin)
        sign = "%" if point.endswith("%") else ""
        try:
            middle, half = (_EXACT.create_decimal(self._number(row, column, x).rstrip("%")) for x in (point, margin))
            ends: dict[Side, Decimal] = {"lower": _EXACT.subtract(middle, half), "upper": _EXACT.add(middle, half)}
        except decimal.DecimalException:
            raise self._fault(row, column, f"has too many places; write it like {_FORMS}") from None
        return {side: f"{end}{sign}".lower() for side, end in ends.items()}

    def _beside(self, row: Row, column: int, margin: str) -> tuple[str, str]:
        """A margin in a column of its own is around the row's one rate, and in its unit."""
        rates = [each for each in self.rate_columns if is_number(row.cells[each])]
        if len(rates) != 1:
            raise self._fault(row, column, "needs one rate to stand around; write both in one cell, as 76.1 ± 0.4")
        point = self._number(row, rates[0], row.cells[rates[0]])
        is_percent = point.endswith("%") or self.headings[rates[0]].unit == "percent" or float(point) > 1
        said = "percent" if margin.endswith("%") else self.headings[column].unit
        if said == ("fraction" if is_percent else "percent"):
            raise self._fault(row, column, "may not be in the unit of its rate; give both in one unit, and say which")
        return point.rstrip("%") + ("%" if is_percent else ""), margin

    def _number(self, row: Row, column: int, text: str) -> str:
        """The text for a decimal point. No bound is in the thousands, so a number's own mark is the decimal one."""
        part = _Part(self.table.place(row, column), ("",), [Row(row.line, (text,))])
        (number,) = column_numbers(part, 0, "rate", decimal=self.mark)
        if "/" in number or "^" in number:
            raise self._fault(row, column, "is not a decimal; write one such as 0.756 or 75.6%")
        return number

    def _rates(self, cells: Mapping[int, Sequence[str]]) -> dict[int, dict[Quantity, str]]:
        rates: dict[int, dict[Quantity, str]] = {row.line: {} for row in self.rows}
        for column, quantity in self.rate_columns.items():
            sign = "%" if self.headings[column].unit == "percent" else ""
            for row, cell in zip(self.rows, cells[column], strict=True):
                if quantity is not None and is_number(cell):
                    rates[row.line][quantity] = cell.rstrip(" %") + ("%" if "%" in cell else sign)
        return rates

    def _check_scale(self, column: int) -> None:
        if scale := other_scale(self.table.columns[column]):
            remedy = "write them as fractions or percentages, and take that out of the header"
            raise InvalidInput(f"{self._place(column)}: {quoted(scale)} scales its numbers; {remedy}")

    def _no_bounds(self) -> InvalidInput:
        return InvalidInput(
            f"{self.table.source}: found no bounds to check; its columns are {listed(self.table.columns, 'and')}. "
            + "".join(f"{remark} " for remark in self.remarks)
            + "Fill in a column called 'lower', 'upper' or '95% CI', or give --column with one of the roles "
            "lower, upper and interval, such as 'upper=HEADER'"
        )

    def _place(self, column: int) -> str:
        return f"{self.table.source}, column {quoted(self.table.columns[column])}"

    def _fault(self, row: Row, column: int, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.table.place(row, column)}: {quoted(row.cells[column])} {cause}")


class _Part(Table):
    """One number out of a cell, whose place is the table's source."""

    def place(self, row: Row, column: int | None = None) -> str:
        return self.source
