"""Reads the rows of a vector file or a results file: a function's arguments, and numbers as programs print them.

A decimal stands for the float nearest to it. Under float32 that is a float32, if one can have been printed so.
"""

import math
import re
import struct
import unicodedata
from collections import defaultdict

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, says_percent
from exactbound.files.number_text import Readings, readings
from exactbound.files.table import quoted
from exactbound.inputs import read_real
from exactbound.testing.calls import Arguments
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype, printed_float32
from exactbound.testing.truth import Truth

_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
# Longer than any count, yet within the range of floats.
_WHOLE = re.compile(r"[-+]?\d{1,300}", re.ASCII)
_HEXADECIMAL = re.compile(r"[-+]?0x(?:[\da-f]+(?:\.[\da-f]*)?|\.[\da-f]+)(?:p[-+]?\d+)?", re.ASCII)
_INFINITY = re.compile(r"([-+]?)(?:inf(?:inity|32|64)?|1\.#inf0*|∞)")
# pandas and JSON write NaN as an empty cell and as null.
_NAN = re.compile(
    r"[-+]?(?:[qs]?nan(?:32|64|\(\w*\))?|1\.#(?:ind|[qs]nan)0*)|na(?:_real_|_integer_)?|<na>|#?n/a|#num!"
    r"|missing|nothing|none|null|"
)
_WRAPPED = re.compile(r"(?:np|numpy)\.(float32|float64|int32|int64)\(([^()]*)\)")
_JULIA_SINGLE = re.compile(r"([-+]?\d+\.\d+)f(-?\d+)", re.ASCII)


def column_of(table: Table, name: str) -> int:
    """The column of that name. If there is none, the error says so about the header."""
    column = table.find([name])
    if not table.columns:
        raise InvalidInput(f"{table.source}: there are no rows; it needs at least one, with a column {name!r}")
    if column is None:
        found = ", ".join(map(quoted, table.columns[:20]))
        where = {"line": "the header line", "record": "the first record"}.get(table.unit, "row 1")
        raise InvalidInput(f"{table.source}: {where} has no column {name!r}; its columns are {found}")
    return column


class RowReader:
    """Reads the cells of one table in a single pass, so it remembers the decimal marks that each column has shown."""

    def __init__(self, table: Table, function: Definition, dtype: Dtype = FLOAT64) -> None:
        self._table, self._function, self._dtype = table, function, dtype
        self._columns = {parameter: column_of(table, parameter.name) for parameter in function.audited}
        self._percent = [says_percent(name) for name in table.columns]
        self._marks: defaultdict[int, set[str]] = defaultdict(set)

    def arguments(self, row: Row) -> Arguments:
        """The arguments, checked as the function would check them."""
        values = {}
        for parameter, column in self._columns.items():
            value = values[parameter.name] = self._number(row, column, parameter.domain.kind)
            if isinstance(value, float) and math.isnan(value):
                raise InvalidInput(f"{self._table.place(row, column)}: the argument is missing or NaN; fill it in")
            if self._dtype == FLOAT32:
                values[parameter.name] = self._float32(row, column, value)
        try:
            self._function.read(values)
        except InvalidInput as fault:
            raise type(fault)(f"{self._table.place(row)}: {fault}") from None
        return tuple(values.values())

    def result(self, row: Row, column: int) -> float:
        """What a program says the function's value is. One with more digits than its type is taken as written."""
        number = self._value(row, column)
        single = printed_float32(number) if self._dtype == FLOAT32 else None
        return number if single is None else single

    def reference(self, row: Row, column: int, dtype: Dtype = FLOAT64) -> float:
        """A vector's value, or one of its roundings to `dtype`."""
        number = self._value(row, column)
        if isinstance(number, float) and math.isnan(number):
            raise InvalidInput(f"{self._table.place(row, column)}: the number is missing; write the file again")
        return self._float32(row, column, number) if dtype == FLOAT32 else number

    def real(self, row: Row, column: int) -> float:
        return self._number(row, column, "real")

    def _value(self, row: Row, column: int) -> float:
        return self._number(row, column, "count" if self._function.returns_count else "real")

    def _float32(self, row: Row, column: int, number: float) -> float:
        cell = row.cells[column]
        # %.9g writes a large count with an exponent, and too few digits for it to be exact.
        is_rounded_count = isinstance(number, int) and "e" in cell.lower()
        single = printed_float32(float(number) if is_rounded_count else number)
        if single is None:
            raise InvalidInput(
                f"{self._table.place(row, column)}: float32 cannot hold {quoted(cell)}; "
                "use vectors made for float32, or judge the file as float64"
            )
        return int(single) if isinstance(number, int) else single

    def _number(self, row: Row, column: int, kind: str) -> float:
        """A float, perhaps infinite or NaN. For a count, a whole number is an int; written in full, it is exact."""
        cell = row.cells[column]
        try:
            number = self._read(cell, column, kind)
        except InvalidInput as fault:
            raise InvalidInput(f"{self._table.place(row, column)}: {quoted(cell)} {fault}") from None
        if kind == "count" and isinstance(number, float) and number.is_integer():
            return int(number)
        return number

    def _read(self, cell: str, column: int, kind: str) -> float:
        count, percent = kind == "count", self._percent[column]
        has_points = not count and self._marks[column] == {"."}
        if _PLAIN.fullmatch(cell) and not percent and ("." not in cell or has_points):
            return _nearest(cell, count)
        forms = readings(cell)
        if any(forms):
            text = self._choose(cell, forms, column, kind)
            if percent and not text.endswith("%"):
                text += "%"
            return _nearest(text, count)
        text = cell.lower().replace("−", "-")
        if wrapped := _WRAPPED.fullmatch(text):
            inner = self._read(wrapped[2], column, kind)
            return (printed_float32(inner) or inner) if wrapped[1] == "float32" else inner
        number = _special(text)
        if number is None:
            raise InvalidInput("is not a number; write one such as 0.25, 1e-300, 0x1p-2, Inf or NaN")
        return number / 100 if percent else number

    def _choose(self, cell: str, forms: Readings, column: int, kind: str) -> str:
        count = kind == "count"
        if forms.mark is not None and not count:
            self._marks[column].add(forms.mark)
        if forms.point is None or forms.comma is None or forms.point == forms.comma:
            return forms.point or forms.comma or ""
        # A cell such as 1,234 or 1.234.
        written = "," if "," in unicodedata.normalize("NFKC", cell) else "."
        if kind == "probability":
            return forms.under(written) or ""
        shown = self._marks[column] or set().union(*self._marks.values())
        # Semicolons separate cells where the comma is the decimal mark.
        marks = shown or {"," if self._table.separator == ";" else "."}
        # A count has no decimals, so 50.000 may be grouped even where other columns have decimal points.
        is_doubtful = written in marks if count else not shown and written not in marks
        if is_doubtful or len(marks) > 1:
            raise InvalidInput(f"could be {forms.point} or {forms.comma}; write it without a thousands separator")
        (mark,) = marks
        return forms.under(mark) or ""


def _nearest(text: str, count: bool) -> float:
    if count and _WHOLE.fullmatch(text):
        return int(text)
    if _PLAIN.fullmatch(text):
        return float(text)
    try:
        value = read_real("it", f"{text.removesuffix('%')}/100" if text.endswith("%") else text)
    except InvalidInput:
        raise InvalidInput("is not a number; write one such as 0.25") from None
    return Truth.of(value, None).floats().nearest


def _special(text: str) -> float | None:
    if _NAN.fullmatch(text):
        return math.nan
    if infinity := _INFINITY.fullmatch(text):
        return float(f"{infinity[1]}inf")
    try:
        if _HEXADECIMAL.fullmatch(text):
            return float.fromhex(text)
        if single := _JULIA_SINGLE.fullmatch(text):
            return float(struct.unpack("f", struct.pack("f", float(f"{single[1]}e{single[2]}")))[0])
    except OverflowError:
        return -math.inf if text.startswith("-") else math.inf
    return None
