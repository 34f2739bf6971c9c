"""Reads numbers as programs print them. A decimal stands for the float nearest to it."""

import math
import re
import struct
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, says_percent
from exactbound.files.number_text import Readings, readings
from exactbound.files.table import quoted
from exactbound.inputs import read_real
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
_WRAPPED = re.compile(r"(?:np|numpy)\.(?:float|int)64\(([^()]*)\)")
_JULIA_SINGLE = re.compile(r"([-+]?\d+\.\d+)f(-?\d+)", re.ASCII)
_PROBABILITIES = ("p", "q", "delta")


@dataclass
class NumberReader:
    """Reads the cells of one table in a single pass, so it remembers the decimal marks that each column has shown."""

    table: Table

    def __post_init__(self) -> None:
        self._percent = [says_percent(name) for name in self.table.columns]
        self._marks: defaultdict[int, set[str]] = defaultdict(set)

    def number(self, row: Row, column: int, name: str, *, count: bool = False) -> float:
        """A float, perhaps infinite or NaN. For a `count`, a whole number is an int; written in full, it is exact."""
        cell = row.cells[column]
        try:
            number = self._read(cell, column, name, count)
        except InvalidInput as fault:
            raise InvalidInput(f"{self.table.place(row, column)}: {quoted(cell)} {fault}") from None
        return int(number) if count and isinstance(number, float) and number.is_integer() else number

    def _read(self, cell: str, column: int, name: str, count: bool) -> float:
        percent = self._percent[column]
        has_points = not count and self._marks[column] == {"."}
        if _PLAIN.fullmatch(cell) and not percent and ("." not in cell or has_points):
            return _nearest(cell, count)
        forms = readings(cell)
        if any(forms):
            text = self._choose(cell, forms, column, name, count)
            return _nearest(text + "%" * (percent and not text.endswith("%")), count)
        text = cell.lower().replace("−", "-")
        if wrapped := _WRAPPED.fullmatch(text):
            return self._read(wrapped[1], column, name, count)
        number = _special(text)
        if number is None:
            raise InvalidInput("is not a number; write one such as 0.25, 1e-300, 0x1p-2, Inf or NaN")
        return number / 100 if percent else number

    def _choose(self, cell: str, forms: Readings, column: int, name: str, count: bool) -> str:
        if forms.mark is not None and not count:
            self._marks[column].add(forms.mark)
        if forms.point is None or forms.comma is None or forms.point == forms.comma:
            return forms.point or forms.comma or ""
        # A cell such as 1,234 or 1.234.
        written = "," if "," in unicodedata.normalize("NFKC", cell) else "."
        if name in _PROBABILITIES:
            return forms.under(written) or ""
        shown = self._marks[column] or set().union(*self._marks.values())
        # Semicolons separate cells where the comma is the decimal mark.
        marks = shown or {"," if self.table.separator == ";" else "."}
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
