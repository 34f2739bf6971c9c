"""Reads a function's arguments from the rows of a table, and checks them as the function would."""

import math

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table
from exactbound.files.table import quoted
from exactbound.testing.calls import Arguments
from exactbound.testing.row_reader import NumberReader


class ArgumentReader:
    def __init__(self, table: Table, function: Definition) -> None:
        self.numbers = NumberReader(table)
        self._table, self._function = table, function
        self._columns = {parameter: column_of(table, parameter.name) for parameter in function.audited}

    def read(self, row: Row) -> Arguments:
        values = {}
        for parameter, column in self._columns.items():
            name = parameter.name
            values[name] = self.numbers.number(row, column, name, count=parameter.domain.kind == "count")
            if isinstance(values[name], float) and math.isnan(values[name]):
                raise InvalidInput(f"{self._table.place(row, column)}: the argument is missing or NaN; fill it in")
        try:
            self._function.read(values)
        except InvalidInput as fault:
            raise type(fault)(f"{self._table.place(row)}: {fault}") from None
        return tuple(values.values())


def column_of(table: Table, name: str) -> int:
    """The column of that name. If there is none, the error says so about the header."""
    column = table.find([name])
    if not table.columns:
        raise InvalidInput(f"{table.source}: there are no rows; it needs at least one, with a column {name!r}")
    if column is None:
        found = ", ".join(map(quoted, table.columns[:20]))
        where = {"line": "the header line", "record": "the first record"}.get(table.unit, "row 1")
        raise InvalidInput(f"{table.source}: {where} has no column {name!r}; its columns are {found}")
    return column
