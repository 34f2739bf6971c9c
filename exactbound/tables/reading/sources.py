"""Turns a path, records or a DataFrame into rows of text."""

import numbers
import os
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from exactbound.bounds.reported_rates import FloatFormat, as_scalar, narrow_format
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files import PlainNumber, Row, Table, read_table
from exactbound.files.json_records import json_cell, records_table
from exactbound.files.reader import held
from exactbound.files.table import check_rows
from exactbound.inputs import read_real, refusal
from exactbound.results.enclosure import Enclosure
from exactbound.tables.exact_text import as_written, exact_text

MAX_BYTES = 2**24
MAX_ROWS = 100_000


class ResultCell(PlainNumber):
    """A result of this library. Its column decides on which side it may be rounded."""

    result: Enclosure


class NarrowCell(PlainNumber):
    """A float that is narrower than a double, so that more of its digits may be noise."""

    stored_as: FloatFormat


def load(source: object, known: Collection[str], encoding: str | None, sheet: str | None) -> Table:
    if isinstance(source, str | os.PathLike):
        return read_table(source, known, max_bytes=MAX_BYTES, max_rows=MAX_ROWS, encoding=encoding, sheet=sheet)
    if encoding is not None or sheet is not None:
        raise InvalidInput("encoding and sheet apply only to a file")
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(source, pandas.DataFrame):
        table = _from_frame(source)
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        table = records_table("the records", [_record(each) for each in islice(source, MAX_ROWS + 1)], [])
    else:
        raise refusal("source", source, "a path, a list of records or a pandas DataFrame")
    return held(table, MAX_ROWS)


def _record(record: Any) -> object:
    if hasattr(record, "_asdict"):
        record = record._asdict()
    elif is_dataclass(record):
        record = {field.name: getattr(record, field.name) for field in fields(record)}
    elif hasattr(record, "keys"):  # a row from pandas or sqlite3
        record = dict(record)
    return {str(key): _cell(value) for key, value in record.items()} if isinstance(record, Mapping) else record


def _from_frame(frame: Any) -> Table:
    check_rows("the DataFrame", len(frame), MAX_ROWS)
    # Any index but the one that pandas makes by itself may name the rows.
    is_default = isinstance(frame.index, sys.modules["pandas"].RangeIndex) and frame.index.name is None
    levels = [] if is_default else ["" if name is None else name for name in frame.index.names]
    if levels:
        frame = frame.reset_index(names=levels, allow_duplicates=True)
    # A row that holds only its position is blank.
    own = 1 if levels == [""] and frame.dtypes.iloc[0].kind in "iu" else 0
    # Column by column, because a row would turn every number into one type, and float32 into float64.
    columns = [[_cell(value) for value in frame.iloc[:, index].array] for index in range(frame.shape[1])]
    rows = [Row(number, cells) for number, cells in enumerate(zip(*columns, strict=True), 1) if any(cells[own:])]
    return Table(
        "the DataFrame", tuple(json_cell(str(header)) for header in frame.columns), rows, index_columns=len(levels)
    )


def _cell(value: object) -> str:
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
