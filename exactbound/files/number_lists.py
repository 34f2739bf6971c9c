"""Reads one list of numbers, whether it is bare or a column of a table."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from exactbound.errors import InvalidInput
from exactbound.files.delimited import find_header, first_lines, read_delimited
from exactbound.files.json_records import json_cell, json_table, parse_json
from exactbound.files.lines import Lines
from exactbound.files.number_text import DecimalMark, column_numbers, is_number
from exactbound.files.reader import held
from exactbound.files.source import FilePath, Source, empty, open_source
from exactbound.files.table import (
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    check_rows,
    clean,
    column_keys,
    header_score,
    listed,
    quoted,
)
from exactbound.files.workbook import read_sheet, sheet_table

_MISSING_VALUE = re.compile(r"[-+#]?(n/?a|nan|inf|infinity|null|none|missing|true|false)|#\S+[!?]", re.I)
# How R and pandas head a lone column that follows the row names.
_AFTER_ROW_NAMES = re.compile(r'(?:"")?[,;]"?(\w+)"?\s*')


class NumberList(list[str]):
    """Numbers that know where in the file each stood."""

    def __init__(self, numbers: list[str], table: Table) -> None:
        super().__init__(numbers)
        self._table = table

    def place(self, index: int) -> str:
        return self._table.place(next(islice(self._table.rows, index, None)))


def read_numbers(
    path: FilePath,
    names: Sequence[str],
    *,
    decimal: DecimalMark | None = None,
    max_bytes: int | None = None,
    max_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> NumberList:
    """Return the numbers in a file as canonical text: all of them, or the column called one of `names`.

    Each thing that was skipped or assumed gets a note on standard error.
    """
    with open_source(path, max_bytes) as source:
        source.check_sheet(sheet)
        if source.is_workbook:
            table = _from_sheet(source, *read_sheet(source, names, sheet, max_bytes, max_rows), names)
        elif source.is_json(encoding):
            table = _from_json(source, parse_json(source.name, source.lines(encoding), max_rows), names)
        else:
            table = _from_text(source, _lines(source, encoding, max_rows), names, decimal)
        table = held(table, max_rows)
    # In a lone column a missing value looks just like a blank line.
    gaps = [above.line + 1 for above, below in pairwise(table.rows) if below.line > above.line + 1]
    if gaps and len(table.columns) == 1:
        table.notes.append(f"{table.source}, {table.unit} {gaps[0]}: blank, so skipped, like any others")
    column = 0 if len(table.columns) == 1 else table.require(names)
    numbers = column_numbers(table, column, decimal=decimal)
    for line in table.notes:
        print(f"note: {line}", file=sys.stderr)
    return NumberList(numbers, table)


def _missing(place: str) -> InvalidInput:
    return InvalidInput(f"{place}: the value is missing; fill in a number, or delete it")


def _lines(source: Source, encoding: str | None, max_rows: int | None) -> list[str]:
    """All the lines, unless there are plainly too many, wherever the header is."""
    lines, filled = [], 0
    for line in source.lines(encoding):
        lines.append(line)
        if not line.isspace():
            filled += 1
        check_rows(source.name, filled - HEADER_SEARCH_ROWS, max_rows)
        if max_rows is not None and len(line) > 4 * max_rows:
            # A number with a decimal comma is two pieces.
            pieces = re.split(r"[,;\s]+", line, maxsplit=2 * (max_rows + HEADER_SEARCH_ROWS + 1))
            check_rows(source.name, len(pieces) // 2 - HEADER_SEARCH_ROWS, max_rows)
    return lines


def _from_json(source: Source, document: object, names: Sequence[str]) -> Table:
    if isinstance(document, list) and not any(isinstance(item, dict) for item in document):
        return _items(source, map(json_cell, document), None)
    table = json_table(source, document, names, keep_blank=True)
    rows = list(table.rows)
    if blank := next((row for row in rows if not any(row.cells)), None):
        raise _missing(table.place(blank))
    return replace(table, rows=rows)


def _from_sheet(source: Source, name: str, rows: list[Row], names: Sequence[str]) -> Table:
    if any(header_score(row.cells, column_keys(names)) for row in rows[:HEADER_SEARCH_ROWS]):
        return sheet_table(source, name, rows, names)
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    if len(filled) == 1:
        column = [Row(row.line, row.cells[-1:]) for row in rows]
        return Table(name, ("",), _below_heading(source, column), "row", None, source.notes)
    if len(rows) > 1:
        raise _several_columns(name, names)
    return _items(source, rows[0].cells[min(filled) :], None)


def _from_text(source: Source, lines: list[str], names: Sequence[str], decimal: DecimalMark | None) -> Table:
    header = find_header(first_lines(iter(lines)), names)
    top = header.offset if header else 0
    # This is how CSV writers tell a missing value in a lone column from a blank line.
    if empty_cell := next((number for number, line in enumerate(lines[top:], top + 1) if line.strip() == '""'), None):
        raise _missing(f"{source.name}, line {empty_cell}")
    if header:
        table = read_delimited(source, Lines(lines), names)
        # A heading may also stand over numbers that are all on one line.
        if len(table.columns) > 1 or sum(bool(line.strip()) for line in lines) != 2:
            return table
    rows = [Row(number, (text,)) for number, line in enumerate(lines, 1) if (text := clean(line))]
    if not rows:
        raise empty(source.name)
    if (lone := _AFTER_ROW_NAMES.fullmatch(rows[0].cells[0])) and len(rows) > 1:
        table = read_delimited(source, Lines(lines), [lone[1]])
        return replace(table, columns=("", names[0]))
    rows = _below_heading(source, rows, names)
    if len(rows) == 1:
        return _one_line(source, rows[0], decimal)
    rows = [Row(row.line, (_unquoted(row.cells[0].rstrip(",;")),)) for row in rows]
    if rows and not is_number(rows[0].cells[0]) and re.search(r"[,;\t]|\d +[-+.\d]", rows[0].cells[0]):
        raise _several_columns(source.name, names)
    return Table(source.name, ("",), rows, "line", ",", source.notes)


def _below_heading(source: Source, rows: list[Row], names: Sequence[str] = ()) -> list[Row]:
    """Drop a first row that is words, but not one that is a missing or mistyped number."""
    text = _unquoted(rows[0].cells[0])
    if header_score([text], column_keys(names)):
        return rows[1:]
    if not re.match(r"#? ?[^\W\d]", text) or re.search(r"\b\d|[,;\t]", text) or _MISSING_VALUE.fullmatch(text):
        return rows
    source.notes.append(f"{source.name}: took {quoted(text)} for a heading")
    return rows[1:]


def _one_line(source: Source, row: Row, decimal: DecimalMark | None) -> Table:
    text = row.cells[0].rstrip(",;")
    if ";" in text:
        return _items(source, map(_unquoted, text.split(";")), ";")
    if decimal is None and "," in text and is_number(text):
        raise InvalidInput(
            f"{source.name}, line {row.line}: {quoted(text)} could be one number or several; "
            "put each number on its own line, with a decimal point"
        )
    # Commas separate, unless spaces do and the commas are inside the numbers, as in "0,5 0,25".
    inside = decimal == "," or (len(text.split()) > 1 and "." not in text and not re.search(r",\s", text))
    items = re.split(r",?[ \t]+" if inside else r"[ \t]*,[ \t]*|[ \t]+", text)
    return _items(source, map(_unquoted, items), ",")


def _items(source: Source, items: Iterable[str], separator: str | None) -> Table:
    rows = (Row(number, (item,)) for number, item in enumerate(items, 1))
    return Table(source.name, ("",), rows, "item", separator, source.notes)


def _unquoted(text: str) -> str:
    text = clean(text)
    return clean(text[1:-1]) if len(text) > 1 and text[0] == text[-1] == '"' else text


def _several_columns(name: str, names: Sequence[str]) -> InvalidInput:
    return InvalidInput(f"{name}: has several columns; head the one to read {listed(names, 'or')}")
