"""Turns a path, records or a DataFrame into rows of text."""

import numbers
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from exactbound.bounds.reported_rates import FloatFormat, as_scalar, narrow_format
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files import PlainNumber, Row, Table, read_table
from exactbound.files.json_records import json_cell, records_table
from exactbound.files.reader import checked_batches, held, open_batched
from exactbound.files.record_stream import streamed_records
from exactbound.files.table import Batch, check_rows
from exactbound.inputs import is_sequence, read_real, refusal
from exactbound.results.enclosure import Enclosure
from exactbound.sequences import labelled_argument
from exactbound.tables.exact_text import as_written, exact_text

MAX_BYTES = 2**24
MAX_ROWS = 100_000
# With a row for each example. The bytes are limited only in the forms that cannot be streamed.
MAX_EXAMPLES = 10**9
MAX_HELD_BYTES = 2**28
_BATCH_VALUES = 8192


class ResultCell(PlainNumber):
    """A result of this library. Its column decides on which side it may be rounded."""

    result: Enclosure


class NarrowCell(PlainNumber):
    """A float that is narrower than a double, so that more of its digits may be noise."""

    stored_as: FloatFormat


def load(source: Any, known: Collection[str], encoding: str | None, sheet: str | None) -> Table:
    if isinstance(source, str | os.PathLike):
        return read_table(source, known, max_bytes=MAX_BYTES, max_rows=MAX_ROWS, encoding=encoding, sheet=sheet)
    check_in_memory(source, encoding, sheet)
    if is_frame(source):
        table = _from_frame(source)
    else:
        table = records_table("the records", [_record(each) for each in islice(source, MAX_ROWS + 1)], [])
    return held(table, MAX_ROWS)


@contextmanager
def open_long(
    source: Any, known: Collection[str], encoding: str | None, sheet: str | None, of: str = ""
) -> Iterator[Table]:
    """A table with a row for each example, for one pass over its batches. `of` tells two sources in memory apart."""
    if isinstance(source, str | os.PathLike):
        with open_batched(
            source, known, max_rows=MAX_EXAMPLES, max_held_bytes=MAX_HELD_BYTES, encoding=encoding, sheet=sheet
        ) as table:
            yield table
    else:
        yield in_batches(source, encoding, sheet, of)


def in_batches(source: Any, encoding: str | None, sheet: str | None, of: str = "") -> Table:
    """Records or a DataFrame, for one pass over the batches."""
    check_in_memory(source, encoding, sheet)
    if is_frame(source):
        frame, levels = _with_index(source)
        batches = _sliced(len(frame), lambda index: frame.iloc[:, index].array, first=1)
        table = Table(f"the DataFrame{of}", _headers(frame), (), index_columns=len(levels), batches=batches)
    else:
        table = streamed_records(f"the records{of}", enumerate(map(_record, source), 1), "record", [])
        if not table.columns:
            raise InvalidInput(f"{table.source}: there are no rows of data")
    return checked_batches(table, MAX_EXAMPLES)


class _Arguments(Table):
    def place(self, row: Row, column: int | None = None) -> str:
        return f"item {row.line}" if column is None else f"{self.columns[column]}[{row.line}]"


def from_sequences(arguments: Mapping[str, Any]) -> Table:
    """A table of batches, with a column for each of some lists, arrays or Series."""
    columns = []
    for name, values in arguments.items():
        if not is_sequence(values):
            raise refusal(name, values, "a flat list, array or Series, with one label for each example")
        if not (isinstance(values, list | tuple | range) or hasattr(values, "__array__")):
            values = list(islice(values, MAX_EXAMPLES + 1))
        check_rows(name, len(values[: MAX_EXAMPLES + 1] if isinstance(values, range) else values), MAX_EXAMPLES)
        columns.append(getattr(values, "array", values))
    sizes = list(map(len, columns))
    if len(set(sizes)) > 1 or not sizes[0]:
        found = ", ".join(f"{name} has {size}" for name, size in zip(arguments, sizes, strict=True))
        raise InvalidInput(f"the labels must have the same length, at least 1, but {found}")
    labelled_argument(arguments)
    return _Arguments("the labels", tuple(arguments), (), batches=_sliced(sizes[0], columns.__getitem__, first=0))


def _sliced(size: int, column: Callable[[int], Any], first: int) -> Iterator[Batch]:
    def cells(start: int, index: int) -> list[str]:
        values = column(index)[start : start + _BATCH_VALUES]
        values = values.tolist() if hasattr(values, "tolist") else list(values)
        if set(map(type, values)) <= {int, bool} and max(map(abs, values)) < 2**64:
            return list(map(str, values))
        return values if set(map(type, values)) == {str} else list(map(as_cell, values))

    for start in range(0, size, _BATCH_VALUES):
        yield Batch(range(first, first + size)[start : start + _BATCH_VALUES], partial(cells, start))


def is_frame(source: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def check_in_memory(source: object, encoding: str | None, sheet: str | None) -> None:
    if encoding is not None or sheet is not None:
        raise InvalidInput("encoding and sheet apply only to a file")
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise refusal("source", source, "a path, a list of records or a pandas DataFrame")


def _record(record: Any) -> object:
    if hasattr(record, "_asdict"):
        record = record._asdict()
    elif is_dataclass(record):
        record = {field.name: getattr(record, field.name) for field in fields(record)}
    elif hasattr(record, "keys"):  # a row from pandas or sqlite3
        record = dict(record)
    return {str(key): as_cell(value) for key, value in record.items()} if isinstance(record, Mapping) else record


def _with_index(frame: Any) -> tuple[Any, list[Any]]:
    """The frame with its index as its first columns, and their names."""
    # Any index but the one that pandas makes by itself may name the rows.
    is_default = isinstance(frame.index, sys.modules["pandas"].RangeIndex) and frame.index.name is None
    levels = [] if is_default else ["" if name is None else name for name in frame.index.names]
    if levels:
        frame = frame.reset_index(names=levels, allow_duplicates=True)
    return frame, levels


def _headers(frame: Any) -> tuple[str, ...]:
    return tuple(json_cell(str(header)) for header in frame.columns)


def _from_frame(frame: Any) -> Table:
    check_rows("the DataFrame", len(frame), MAX_ROWS)
    frame, levels = _with_index(frame)
    # A row that holds only its position is blank.
    own = 1 if levels == [""] and frame.dtypes.iloc[0].kind in "iu" else 0
    # Column by column, because a row would turn every number into one type, and float32 into float64.
    columns = [[as_cell(value) for value in frame.iloc[:, index].array] for index in range(frame.shape[1])]
    rows = [Row(number, cells) for number, cells in enumerate(zip(*columns, strict=True), 1) if any(cells[own:])]
    return Table("the DataFrame", _headers(frame), rows, index_columns=len(levels))


def as_cell(value: object) -> str:
    value = as_scalar(value)
    if isinstance(value, str):
        return json_cell(str(value))
    if isinstance(value, Enclosure):
        cell = ResultCell(value)
        cell.result = value
        return cell
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if hasattr(value, "_mpf_"):
        return PlainNumber(exact_text("a cell", read_real("a cell", value), value))
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        try:
            text = str(as_written(value))
        except ValueError:  # Python refuses to print integers of thousands of digits
            raise refusal("a cell", value, "a shorter number", LimitExceeded) from None
        if text.lower() == "nan":
            return ""
        if (stored_as := narrow_format(value)) is None:
            return PlainNumber(text)
        narrow = NarrowCell(text)
        narrow.stored_as = stored_as
        return narrow
    return json_cell(str(value))
