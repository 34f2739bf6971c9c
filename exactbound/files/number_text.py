"""Turns numbers as people write them into canonical text, with the written digits kept."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.table import PlainNumber, Row, Table, other_scale, quoted, says_percent
from exactbound.inputs import read_choice

Kind = Literal["count", "rate", "real"]
DecimalMark = Literal[".", ","]

_MARKS: tuple[DecimalMark, ...] = (".", ",")
_MARK_NAMES = {".": "point", ",": "comma"}
_LOOKALIKES = str.maketrans("\u2212\u2013\u2019", "--'")
# Full NFKC would also turn 10² into 102, so only full-width forms and spaces are folded.
_FOLDED = re.compile("[\uff01-\uff5e\xa0\u2007\u2009\u202f\u3000]")
_EXACT_FORM = re.compile(r"[-+]?[0-9]+(?:/[0-9]+|\^[-+]?[0-9]+)")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{thousands} '_])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    return re.compile(
        rf"(?P<sign>[-+]?)(?=[{decimal}]?\d)(?P<whole>\d*|{grouped}{lakhs})(?:[{decimal}](?P<fraction>\d*))?"
        r"(?P<exponent>[eE][-+]?\d+)? ?(?P<percent>%?)",
        re.ASCII,
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Readings(NamedTuple):
    """What a cell means with a decimal point and with a decimal comma; None where it is no number."""

    point: str | None
    comma: str | None

    def under(self, mark: str) -> str | None:
        return self.point if mark == "." else self.comma

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell proves, if any."""
        if (self.point is None) == (self.comma is None):
            return None
        return "." if self.point else ","


def read_mark(decimal: object) -> DecimalMark | None:
    return None if decimal is None else read_choice("decimal", decimal, _MARKS)


def readings(cell: str) -> Readings:
    text = cell
    if text.isascii() and text.isdigit():
        return Readings(text, text)
    if not text.isascii():
        text = _FOLDED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text).translate(_LOOKALIKES)
    if _EXACT_FORM.fullmatch(text):
        return Readings(text, text)
    point = _read(text, ".")
    return Readings(point, point if isinstance(cell, PlainNumber) else _read(text, ","))


def is_number(cell: str) -> bool:
    return any(readings(cell))


def _read(text: str, mark: str) -> str | None:
    match = _PATTERNS[mark].fullmatch(text)
    # Nobody groups thousands before an exponent, so 1.234e5 has one reading.
    if match is None or (match["exponent"] and match["gap"]):
        return None
    whole = re.sub(r"\D", "", match["whole"]) or "0"
    fraction = f".{match['fraction']}" if match["fraction"] else ""
    return f"{match['sign'].lstrip('+')}{whole}{fraction}{(match['exponent'] or '').lower()}{match['percent']}"


def column_numbers(
    table: Table,
    column: int,
    kind: Kind = "real",
    *,
    decimal: DecimalMark | None = None,
    rows: Iterable[Row] | None = None,
) -> list[str]:
    """Return a column of a table from `read_table` as text such as "50000", "76.10%" or "1e-5".

    `kind` only helps to read a cell like 1,234: a rate is never in the thousands, and a count has no
    decimals. Whether a value is whole or in range is for the caller to check. An empty cell is an
    error. `rows` restricts the work to some of the table's rows.
    """
    if not isinstance(table.rows, list):
        raise TypeError("column_numbers needs all the rows at once: use read_table")
    decimal = read_mark(decimal)
    if scale := other_scale(table.columns[column]):
        raise InvalidInput(
            f"{table.source}, column {quoted(table.columns[column])}: {quoted(scale)} scales its numbers; "
            "write them out in full, or as percentages, and take that out of the header"
        )
    cells = [(row, readings(row.cells[column])) for row in (table.rows if rows is None else rows)]

    def fault(row: Row, cause: str) -> InvalidInput:
        return InvalidInput(f"{table.place(row, column)}: {quoted(row.cells[column])} {cause}")

    mark: str | None = decimal
    shown_by = "as was asked for"
    for row, cell in cells:
        if not row.cells[column]:
            raise InvalidInput(f"{table.place(row, column)}: the cell is empty; fill in a number")
        if not any(cell):
            raise fault(row, "is not a number; write one such as 1234 or 0.25")
        if mark is None and cell.mark:
            mark, shown_by = cell.mark, f"like {quoted(row.cells[column])} in {table.unit} {row.line}"
        elif mark and cell.under(mark) is None:
            raise fault(row, f"is not written for a decimal {_MARK_NAMES[mark]}, {shown_by}; use one style")

    @cache
    def mark_elsewhere() -> str | None:
        return _mark_of_table(table)

    def settle(row: Row, cell: Readings) -> str:
        """Choose the decimal mark for a cell like 1,234 that its own column does not explain."""
        written = "," if "," in unicodedata.normalize("NFKC", row.cells[column]) else "."
        if kind == "rate":
            return written
        shown = mark_elsewhere()
        if shown and kind != "count":
            return shown
        # Semicolons separate cells where the comma is the decimal mark.
        usual = shown or ("," if table.separator == ";" else ".")
        # A count with three decimals is too unlikely to be taken on such evidence.
        if (written == usual) == (kind == "count"):
            raise fault(
                row,
                f"could be {cell.point} or {cell.comma}; "
                "write it without a thousands separator, or state the decimal mark",
            )
        return usual

    percent = says_percent(table.columns[column])
    numbers = []
    for row, cell in cells:
        if mark is None and cell.point != cell.comma:
            mark = settle(row, cell)
            if kind != "rate" and not mark_elsewhere() and (kind == "count" or table.separator != ","):
                table.notes.append(
                    f"{table.place(row, column)}: read {quoted(row.cells[column])} as {cell.under(mark)}"
                )
        # For a rate each cell's own mark is the decimal one, even if the column mixes them.
        own = settle(row, cell) if kind == "rate" and not decimal and all(cell) else mark
        number = cell.under(own or ".") or ""
        if percent and not number.endswith("%"):
            number += "%"
        if kind == "count" and number.endswith("%"):
            raise fault(row, "is a percentage, where a count is needed; give the count, or rename the column")
        numbers.append(number)
    return numbers


def _mark_of_table(table: Table) -> str | None:
    """Return the decimal mark that the columns of numbers show, if they agree on one."""
    marks: set[str | None] = set()
    for column in range(len(table.columns)):
        cells = [readings(row.cells[column]) for row in table.rows if row.cells[column]]
        if all(map(any, cells)):
            marks.update(cell.mark for cell in cells)
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None
