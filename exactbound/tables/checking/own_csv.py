"""Reads the CSV that this library writes, whose rows state their exact results, quantity and delta."""

from collections.abc import Sequence
from dataclasses import replace

from exactbound.files import Row, Table, column_key
from exactbound.inputs import read_choice
from exactbound.tables.checking.printed import End
from exactbound.tables.computing import delta_text
from exactbound.tables.model import Entry, Quantity
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.entries import read_entries
from exactbound.tables.reading.request import Request

HEADERS = ("fewest_errors", "most_errors", "quantity", "delta", "scope")
_REAL_RESULTS = ("least_mean", "greatest_mean", "error")
_QUANTITIES: tuple[Quantity, ...] = ("error", "accuracy")


def is_own(table: Table) -> bool:
    return all(table.find([header]) is not None for header in HEADERS)


def own_entries(table: Table, request: Request) -> list[Entry]:
    """A row's result is a range. Each end of it is read as a table of its own."""
    least = read_entries(replace(_one_end(table, "fewest_errors", "least_mean"), notes=[]), request)
    greatest = read_entries(_one_end(table, "most_errors", "greatest_mean"), request)
    cells, column = Cells(table, request.decimal), table.require(["delta"])
    deltas = cells.numbers(column, "rate", list(table.rows))
    entries = []
    for row, low, high in zip(table.rows, least, greatest, strict=True):
        with cells.at(row, column):
            entry = replace(high, rate=None, delta=delta_text(deltas.get(row.line, "")))
        if low.errors is not None and high.errors is not None:
            if low.errors > high.errors:
                raise cells.fault(row, table.require(["fewest_errors"]), "it is more than most_errors; correct one")
            entries.append(replace(entry, errors=(low.errors[0], high.errors[1])))
        else:
            entries.append(replace(entry, error=(_exact_rate(low), _exact_rate(high))))
    return entries


def own_ends(table: Table, ends: Sequence[End]) -> list[End]:
    cells, column = Cells(table, None), table.require(["quantity"])
    stated = []
    for end in ends:
        with cells.at(end.row, column):
            quantity = read_choice("the quantity", end.row.cells[column].lower(), _QUANTITIES)
        stated.append(end._replace(quantity=quantity, unit=end.unit or "fraction"))
    return stated


def says_simultaneous(table: Table) -> bool:
    cells, column = Cells(table, None), table.require(["scope"])
    scopes = set()
    for row in table.rows:
        with cells.at(row, column):
            scopes.add(read_choice("the scope", row.cells[column].lower(), ("each row", "each interval", "all rows")))
    return "all rows" in scopes


def _one_end(table: Table, count: str, mean: str) -> Table:
    own = {column_key(header) for header in (*HEADERS, *_REAL_RESULTS)}
    kept = [column for column, header in enumerate(table.columns) if column_key(header) not in own]
    counts = table.require([count])
    rates = [column for header in (mean, "error") if (column := table.find([header])) is not None]
    rows = []
    for row in table.rows:
        rate = next((row.cells[column] for column in rates if not is_blank(row.cells[column])), "")
        rows.append(Row(row.line, (*(row.cells[column] for column in kept), row.cells[counts], rate)))
    return replace(table, columns=(*(table.columns[i] for i in kept), "errors", "error rate (fraction)"), rows=rows)


def _exact_rate(entry: Entry) -> str:
    return str(entry.worst("upper")) if entry.rate is None else entry.rate.value
