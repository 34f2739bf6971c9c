"""Reads JSON as a table, keeping the digits with which its numbers were written."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files.source import Source, empty
from exactbound.files.table import (
    PlainNumber,
    Row,
    Table,
    check_cells,
    check_rows,
    clean,
    column_key,
    column_keys,
    header_score,
    listed,
    quoted,
)

_SPACE = re.compile(r"\s*")


class RepeatedKey(Exception):
    def at(self, place: str) -> InvalidInput:
        return InvalidInput(f"{place}: the key {quoted(self.args[0])} appears twice in one object; remove one")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return record


DECODER = json.JSONDecoder(
    parse_float=PlainNumber, parse_int=PlainNumber, parse_constant=str, object_pairs_hook=_without_repeats
)


def not_json(name: str, line: int, error: json.JSONDecodeError) -> InvalidInput:
    return InvalidInput(
        f"{name}, line {line}, character {error.colno}: not valid JSON ({error.msg}); "
        "look for a comment, a trailing comma or a missing quote or bracket"
    )


def parse_json(name: str, lines: Iterable[str], max_rows: int | None) -> Any:
    """Parse one JSON value, or JSON Lines as a list."""
    text = "".join(lines).rstrip()
    if '"' not in text:
        # A number takes a hundred bytes once it is parsed, so a bare list is counted first.
        check_rows(name, text.count(","), max_rows)
    values, position = [], 0
    try:
        while position < len(text):
            space = _SPACE.match(text, position)
            value, position = DECODER.raw_decode(text, space.end() if space else position)
            values.append(value)
    except json.JSONDecodeError as error:
        raise not_json(name, error.lineno, error) from None
    except RepeatedKey as repeated:
        raise repeated.at(name) from None
    except RecursionError:
        raise InvalidInput(f"{name}: nested too deeply; give a list of records") from None
    if not values:
        raise empty(name)
    return values[0] if len(values) == 1 else values


def json_table(source: Source, document: Any, known: Collection[str], *, keep_blank: bool = False) -> Table:
    return records_table(source.name, _records(source, document, known), source.notes, keep_blank=keep_blank)


def records_table(name: str, records: list[Any], notes: list[str], *, keep_blank: bool = False) -> Table:
    # Records may spell a key in different ways. Keys that one record holds together stay apart.
    names: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InvalidInput(f'{name}, record {number}: not an object; write each row as {{"column": value, ...}}')
        names.update((key, key) for key in record if key not in names)
    check_cells(name, len(records), len(names))
    spellings: dict[str, list[str]] = {}
    for key in names:
        spellings.setdefault(column_key(key), []).append(key)
    for group in spellings.values():
        if len(group) > 1 and all(sum(key in record for key in group) < 2 for record in records):
            names.update(dict.fromkeys(group, group[0]))
    columns = dict.fromkeys(names.values(), "")
    rows = (
        Row(number, tuple((columns | {names[key]: json_cell(v) for key, v in record.items()}).values()))
        for number, record in enumerate(records, 1)
    )
    filled = (row for row in rows if keep_blank or any(row.cells))
    return Table(name, tuple(map(json_cell, columns)), filled, "record", None, notes)


def _records(source: Source, document: Any, known: Collection[str]) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise InvalidInput(f"{source.name}: holds a single value; give a list of records")
    if document and all(isinstance(value, dict) for value in document.values()):
        return _labelled_records(document, known)
    if {"columns", "data"} <= document.keys() <= {"columns", "data", "index"}:
        return _split_records(source.name, document)
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [key for key, value in lists.items() if value and isinstance(value[0], dict)]
    if len(tables) > 1:
        raise InvalidInput(f"{source.name}: {listed(tables, 'and')} each hold records; keep one")
    if not lists:
        return [document]
    used = tables or list(lists)
    if skipped := [key for key in document if key not in used]:
        source.notes.append(f"{source.name}: skipped {listed(skipped, 'and')}, outside the records")
    if tables:
        return lists[tables[0]]
    if len({len(column) for column in lists.values()}) > 1:
        raise InvalidInput(f"{source.name}: the lists {listed(used, 'and')} differ in length; even them up")
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def _labelled_records(document: dict[str, dict[str, Any]], known: Collection[str]) -> list[Any]:
    """Read {row: {column: value}}, or {column: {row: value}} as pandas saves by default. Labels become a column."""
    keys = column_keys(known)
    if header_score(document, keys) <= header_score(next(iter(document.values())), keys):
        return [{"": label, **record} for label, record in document.items()]
    records: dict[str, dict[str, Any]] = {}
    for column, cells in document.items():
        for label, cell in cells.items():
            records.setdefault(label, {"": label})[column] = cell
    return list(records.values())


def _split_records(name: str, document: dict[str, Any]) -> list[Any]:
    """Read a header and rows that are kept apart, as by pandas' orient="split"."""
    header, rows = document["columns"], document["data"]
    if not isinstance(header, list) or not isinstance(rows, list):
        raise InvalidInput(f"{name}: 'columns' and 'data' must be lists")
    columns = list(map(json_cell, header))
    if len(set(columns)) < len(columns):
        raise InvalidInput(f"{name}: 'columns' holds a name twice; rename one")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict) and (not isinstance(row, list) or len(row) != len(columns)):
            raise InvalidInput(f"{name}, record {number}: not a list with one value for each of 'columns'")
    records = [row if isinstance(row, dict) else dict(zip(columns, row, strict=True)) for row in rows]
    labels = document.get("index")
    if isinstance(labels, list) and len(labels) == len(records):
        return [{"": label, **record} for label, record in zip(labels, records, strict=True)]
    return records


def json_cell(value: Any) -> str:
    if isinstance(value, PlainNumber):
        return value
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which could never be written out again.
        return clean(value.encode("utf-8", "backslashreplace").decode())
    return "" if value is None else json.dumps(value)
