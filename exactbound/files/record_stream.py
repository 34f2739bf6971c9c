"""Reads JSON Lines, or any other run of records, without holding them all."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files.json_records import DECODER, RepeatedKey, json_cell, not_json
from exactbound.files.lines import Lines
from exactbound.files.table import HEADER_SEARCH_ROWS, Batch, Caution, Table, column_key, quoted

# A record may hold a whole document, so few are kept at once.
_BATCH_RECORDS = 64


def is_json_lines(lines: Lines) -> bool:
    """Whether the first filled line is a whole object, and more follows. No line is used up."""
    seen, filled = [], []
    for line in lines:
        seen.append(line)
        if line.strip():
            filled.append(line)
        if len(filled) == 2:
            break
    lines.put_back(seen)
    try:
        return len(filled) == 2 and isinstance(json.loads(filled[0], parse_int=str), dict)
    except (ValueError, RecursionError):
        return False


def json_lines(name: str, lines: Lines) -> Iterator[tuple[int, Any]]:
    """Each line's number and value, with numbers as PlainNumber."""
    for line in lines:
        if not line.strip():
            continue
        try:
            yield lines.taken, DECODER.decode(line.rstrip())
        except json.JSONDecodeError as error:
            raise not_json(name, lines.taken, error) from None
        except RepeatedKey as repeated:
            raise repeated.at(f"{name}, line {lines.taken}") from None
        except RecursionError:
            raise InvalidInput(f"{name}, line {lines.taken}: nested too deeply; give flat records") from None


def streamed_records(name: str, numbered: Iterator[tuple[int, Any]], unit: str, notes: list[str]) -> Table:
    """A table of batches, whose columns are the keys of the first records."""

    def checked() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, record in numbered:
            if not isinstance(record, dict):
                raise InvalidInput(
                    f'{name}, {unit} {number}: not an object; write each row as {{"column": value, ...}}'
                )
            yield number, record

    records = checked()
    start = list(islice(records, HEADER_SEARCH_ROWS))
    # Records may spell a key in different ways. Keys that one record holds together stay apart.
    spellings: list[list[str]] = []
    met: set[str] = set()

    def place_keys(number: int, record: dict[str, Any], may_add: bool) -> None:
        for key in [key for key in record if key not in met]:
            met.add(key)
            alike = (group for group in spellings if column_key(group[0]) == column_key(key))
            if group := next((group for group in alike if record.keys().isdisjoint(group)), None):
                group.append(key)
            elif may_add:
                spellings.append([key])
            elif not late:
                late.append(key)
                notes.append(
                    Caution(f"{name}, {unit} {number}: {quoted(key)} is not read, as the first records lack it")
                )

    late: list[str] = []
    for number, record in start:
        place_keys(number, record, may_add=True)

    def column(held: list[dict[str, Any]], index: int) -> list[str]:
        key, *others = spellings[index]
        values = [record.get(key) for record in held]
        for other in others:
            values = [record.get(other) if value is None else value for record, value in zip(held, values, strict=True)]
        return list(map(json_cell, values))

    def batches() -> Iterator[Batch]:
        stream = chain(start, records)
        while some := list(islice(stream, _BATCH_RECORDS)):
            for number, record in some:
                if not met.issuperset(record):
                    place_keys(number, record, may_add=False)
            yield Batch([number for number, _ in some], partial(column, [record for _, record in some]))

    return Table(name, tuple(json_cell(group[0]) for group in spellings), (), unit, None, notes, batches=batches())
