"""Opens a table in whichever format it was saved."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files.delimited import read_delimited
from exactbound.files.json_records import json_table, parse_json
from exactbound.files.record_stream import is_json_lines, json_lines, streamed_records
from exactbound.files.source import FilePath, Source, open_source
from exactbound.files.table import (
    BATCH_ROWS,
    HEADER_SEARCH_ROWS,
    Batch,
    Caution,
    Row,
    Table,
    all_clean,
    check_cells,
    check_rows,
    column_key,
)
from exactbound.files.workbook import read_sheet, sheet_table

SUMMARIES = {"total", "totals", "grandtotal", "sum", "average", "avg", "mean"}


@contextmanager
def open_table(
    path: FilePath,
    known: Collection[str],
    *,
    max_bytes: int | None = None,
    max_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_ragged: bool = False,
) -> Iterator[Table]:
    """Open a file, or standard input for "-", for one pass over its rows.

    `known` holds every column name that the caller understands; it is how the header is found.
    Delimited text is streamed. A bad row, too many rows or no rows raise during the pass.
    With `keep_ragged`, a line with the wrong number of cells comes as a RaggedRow.
    """
    with open_source(path, max_bytes) as source:
        table = table_in(source, known, max_bytes, max_rows, encoding, sheet, keep_ragged=keep_ragged)
        yield replace(table, rows=checked_rows(table, max_rows))


def table_in(
    source: Source,
    known: Collection[str],
    max_bytes: int | None,
    max_rows: int | None,
    encoding: str | None,
    sheet: str | None,
    *,
    keep_ragged: bool = False,
) -> Table:
    """The table of a source that is open. Its rows are not yet counted."""
    source.check_sheet(sheet)
    if source.is_workbook:
        return sheet_table(source, *read_sheet(source, known, sheet, max_bytes, max_rows), known)
    if source.is_json(encoding):
        return json_table(source, _document(source, source.lines(encoding), max_rows), known)
    return read_delimited(source, source.lines(encoding), known, keep_ragged=keep_ragged)


def _document(source: Source, lines: Iterable[str], max_rows: int | None) -> Any:
    if source.document is None:
        source.document = parse_json(source.name, lines, max_rows)
    return source.document


@contextmanager
def open_batched(
    path: FilePath,
    known: Collection[str],
    *,
    max_rows: int,
    max_held_bytes: int,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[Table]:
    """Like `open_table`, for a long table: its `batches` take the place of its rows.

    Delimited text and JSON Lines are streamed, at any size. Other forms may have `max_held_bytes`.
    """
    with open_source(path, None) as source:
        yield checked_batches(batches_in(source, known, max_held_bytes, max_rows, encoding, sheet), max_rows)


def batches_in(
    source: Source, known: Collection[str], max_held_bytes: int, max_rows: int, encoding: str | None, sheet: str | None
) -> Table:
    """Like `table_in`, with batches in place of the rows."""
    source.check_sheet(sheet)
    if source.is_workbook:
        source.limit_size(max_held_bytes)
        return batched(sheet_table(source, *read_sheet(source, known, sheet, max_held_bytes, max_rows), known))
    if not source.is_json(encoding):
        return read_delimited(source, source.lines(encoding), known)
    if is_json_lines(lines := source.lines(encoding)):
        return streamed_records(source.name, json_lines(source.name, lines), "line", source.notes)
    source.limit_size(max_held_bytes)
    return batched(json_table(source, _document(source, lines, max_rows), known, keep_blank=True))


def first_rows(table: Table) -> Table:
    """The start of a table of batches, up to any fault, which is left for the full reading to report."""
    rows: list[Row] = []
    with suppress(InvalidInput):
        for batch in table.batches:
            columns = [all_clean(batch.column(index)[:HEADER_SEARCH_ROWS]) for index in range(len(table.columns))]
            rows += map(Row, batch.lines, zip(*columns, strict=True))
            if len(rows) >= HEADER_SEARCH_ROWS:
                break
    return replace(table, rows=rows[:HEADER_SEARCH_ROWS], batches=())


def batched(table: Table) -> Table:
    rows = iter(table.rows)
    return replace(table, batches=map(Batch.of, iter(lambda: list(islice(rows, BATCH_ROWS)), [])))


def checked_batches(table: Table, max_rows: int) -> Table:
    def batches() -> Iterator[Batch]:
        count = 0
        for batch in table.batches:
            count += len(batch.lines)
            check_rows(table.source, count, max_rows)
            yield batch
        if not count:
            raise _no_rows(table)

    return replace(table, rows=(), batches=batches())


def _no_rows(table: Table) -> InvalidInput:
    return InvalidInput(f"{table.source}: there are no rows of data")


def read_table(
    path: FilePath,
    known: Collection[str],
    *,
    max_bytes: int | None = None,
    max_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Like `open_table`, but with all the rows in a list."""
    with open_table(path, known, max_bytes=max_bytes, max_rows=max_rows, encoding=encoding, sheet=sheet) as table:
        return _in_memory(table)


def held(table: Table, max_rows: int | None) -> Table:
    """The table with its rows checked, and in a list."""
    return _in_memory(replace(table, rows=checked_rows(table, max_rows)))


def _in_memory(table: Table) -> Table:
    rows = []
    for row in table.rows:
        rows.append(row)
        check_cells(table.source, len(rows), len(table.columns))
    return replace(table, rows=rows)


def checked_rows(table: Table, max_rows: int | None) -> Iterator[Row]:
    last = None
    for count, last in enumerate(table.rows, 1):
        check_rows(table.source, count, max_rows)
        yield last
    if last is None:
        raise _no_rows(table)
    # Pooled results can be a row in their own right, so it is the user's to delete.
    if any(column_key(cell) in SUMMARIES for cell in last.cells):
        table.notes.append(Caution(f"{table.place(last)}: looks like a total or an average, but was read as data"))
