"""Refuses to read examples as if each were a model's result on a whole test set."""

from exactbound.errors import InvalidInput
from exactbound.files import Table
from exactbound.files.table import quoted
from exactbound.tables.model import Entry
from exactbound.tables.reading.columns import Columns
from exactbound.tables.reading.entries import read_entries
from exactbound.tables.reading.request import Request

_FEWEST_ROWS = 10


def read_summary(table: Table, request: Request, stem: str | None) -> list[Entry]:
    entries = read_entries(table, request, stem)
    columns = Columns(table, request.mapping, request.unit)
    if len(entries) < _FEWEST_ROWS or columns.find("examples") is not None or request.columns.get("name"):
        return entries
    if columns.find("name") is not None and 2 * len({(entry.name, entry.group) for entry in entries}) > len(entries):
        return entries
    if all(entry.examples == len(entries) for entry in entries):
        sign = "there are as many rows as --examples says"
    elif all(map(_is_all_or_nothing, entries)):
        sign = "every result is 0 or 1"
    else:
        return entries
    raise InvalidInput(
        f"{entries[0].place}: each row seems to be one example, since {sign}. If so, drop --examples and give "
        f"--column {quoted('is_correct=HEADER')}, where 1 is right; if each is a model, give --column 'name=HEADER'"
    )


def _is_all_or_nothing(entry: Entry) -> bool:
    if entry.rate is not None:
        return float(entry.rate.value.partition("/")[0]) in (0, 1) and "/" not in entry.rate.value
    m = entry.examples
    return entry.errors is not None and entry.errors[0] in (0, 1, m - 1, m)
