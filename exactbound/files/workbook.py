"""Reads the cells of an xlsx workbook as text."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from decimal import Decimal
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from exactbound.errors import InvalidInput, LimitExceeded, MissingExtra
from exactbound.files.cell_formats import unit_shown
from exactbound.files.source import Source, empty
from exactbound.files.table import (
    HEADER_SEARCH_ROWS,
    PlainNumber,
    Row,
    Table,
    check_cells,
    clean,
    column_keys,
    header_score,
    listed,
    no_header,
    quoted,
)

# A workbook is a zip archive, so its size says little about the work of reading it.
MAX_EXPANSION = 20


def read_sheet(
    source: Source, known: Collection[str], sheet: str | None, max_bytes: int | None, max_rows: int | None
) -> tuple[str, list[Row]]:
    """Return a name for messages, and the filled rows of the one sheet that holds the table."""
    try:
        import openpyxl
    except ImportError:
        raise MissingExtra("Reading an xlsx file", "xlsx") from None

    data = source.stream.read()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if max_bytes and sum(part.file_size for part in archive.infolist()) > MAX_EXPANSION * max_bytes:
                raise LimitExceeded(
                    f"{source.name}: unpacks to more than the limit of {MAX_EXPANSION * max_bytes:,} bytes; "
                    "save the table alone as CSV"
                )
            never_calculated = _awaits_calculation(archive.read("xl/workbook.xml"))
        # openpyxl gives either the values or the formulas, and warns of styling that is of no use here.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            title = _choose_sheet(source, values, known, sheet)
            name = f"{source.name}, sheet {quoted(title)}"
            rows = _rows(name, values[title], formulas[title], never_calculated)
            # Enough for the caller to see that the limit is passed, wherever the header is.
            return name, list(islice(rows, None if max_rows is None else max_rows + HEADER_SEARCH_ROWS + 1))
    except (InvalidInput, MemoryError):
        raise
    except Exception as error:  # a damaged archive raises errors of many unrelated types
        raise InvalidInput(
            f"{source.name}: not a readable xlsx workbook ({quoted(str(error))}); save it as xlsx or CSV"
        ) from error


def sheet_table(source: Source, name: str, rows: list[Row], known: Collection[str]) -> Table:
    keys = column_keys(known)
    scores = [header_score(row.cells, keys) for row in rows[:HEADER_SEARCH_ROWS]]
    if not any(scores):
        raise no_header(name, known, ", ".join(filter(None, rows[0].cells)))
    top = scores.index(max(scores))
    if top:
        source.notes.append(f"{name}: skipped the text above the header in row {rows[top].line}")
    width = max(len(row.cells) for row in rows[top:])
    check_cells(name, len(rows) - top, width)
    header, *body = (Row(row.line, row.cells + ("",) * (width - len(row.cells))) for row in rows[top:])
    return Table(name, header.cells, body, "row", None, source.notes)


def _choose_sheet(source: Source, book: Any, known: Collection[str], requested: str | None) -> str:
    keys = column_keys(known)
    scores: dict[str, int] = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
        filled = (row for row in sheet.iter_rows(values_only=True) if any(v is not None for v in row))
        if top := list(islice(filled, HEADER_SEARCH_ROWS)):
            scores[sheet.title] = max(header_score((v for v in row if isinstance(v, str)), keys) for row in top)
    if not scores:
        raise empty(source.name)
    if requested is not None:
        for title in scores:
            if title.casefold() == requested.casefold():
                return title
        raise InvalidInput(
            f"{source.name}: no filled sheet is called {quoted(requested)}; choose {listed(scores, 'or')}"
        )
    best = [title for title, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InvalidInput(f"{source.name}: the table could be on sheet {listed(best, 'or')}; choose a sheet")
    if others := [title for title in scores if title != best[0]]:
        source.notes.append(f"{source.name}: read sheet {quoted(best[0])}, not {listed(others, 'or')}")
    return best[0]


def _rows(name: str, values: Any, formulas: Any, never_calculated: bool) -> Iterator[Row]:
    formulas.reset_dimensions()
    found = 0
    for line, (cells, written) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        for cell, formula in zip(cells, written, strict=True):
            # XlsxWriter stores 0 for each formula, and asks for the workbook to be calculated on loading.
            missing = (cell.value is None and cell.data_type != "str") or (never_calculated and cell.value == 0)
            if formula.data_type == "f" and missing:
                raise InvalidInput(
                    f"{name}, row {line}, column {formula.column_letter}: the formula has no saved value; "
                    "open the workbook in a spreadsheet program, recalculate and save it"
                )
        texts = [_text(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            found += 1
            check_cells(name, found, len(texts))
            yield Row(line, tuple(texts))
    if not found:
        raise empty(name)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return clean(str(value))
    shortest = repr(value).removesuffix(".0")
    unit = unit_shown(cell.number_format or "", value < 0)
    if unit == "scaled to %":
        # Moving the point keeps the digits; multiplying the float by 100 would invent some.
        sign, digits, exponent = Decimal(shortest).as_tuple()
        return PlainNumber(f"{Decimal((sign, digits, int(exponent) + 2)):f}%")
    return PlainNumber(shortest + unit)


def _awaits_calculation(workbook_part: bytes) -> bool:
    """Whether the workbook says that the values saved with its formulas are not to be trusted."""
    settings = ElementTree.fromstring(workbook_part).find("{*}calcPr")
    if settings is None:
        return False
    on_load, completed = settings.get("fullCalcOnLoad", "").strip(), settings.get("calcCompleted", "").strip()
    return on_load in ("1", "true") or completed in ("0", "false")
