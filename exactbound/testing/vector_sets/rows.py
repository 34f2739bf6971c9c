"""Reads a function's arguments from the rows of a table, and checks them as the function would."""

import math

from exactbound.bounds.priors import read_prior
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table
from exactbound.files.table import quoted
from exactbound.inputs import read_count, read_counts, read_delta, read_nonnegative, read_probability
from exactbound.registry import Function
from exactbound.testing.calls import COUNTS, Arguments
from exactbound.testing.vector_sets.spellings import NumberReader


class ArgumentReader:
    def __init__(self, table: Table, function: Function) -> None:
        self.numbers = NumberReader(table)
        self._table = table
        self._columns = {name: column_of(table, name) for name in function.arguments}

    def read(self, row: Row) -> Arguments:
        values = {}
        for name, column in self._columns.items():
            values[name] = self.numbers.number(row, column, name, count=name in COUNTS)
            if isinstance(values[name], float) and math.isnan(values[name]):
                raise InvalidInput(f"{self._table.place(row, column)}: the argument is missing or NaN; fill it in")
        try:
            _check(values)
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
        where = "the header line" if table.unit == "line" else "the first record" if table.unit == "record" else "row 1"
        raise InvalidInput(f"{table.source}: {where} has no column {name!r}; its columns are {found}")
    return column


def _check(values: dict[str, float]) -> None:
    least_m = int("delta" in values)
    if "k" in values and not _is_below_support(values):
        read_counts(values["k"], values["m"], least_m=least_m)
    for name, value in values.items():
        if name == "m":
            read_count(name, value, least_m)
        elif name in ("p", "q") and not 0 <= value <= 1:
            read_probability(name, value)
        elif name == "delta" and not 0 < value <= 1:
            read_delta(value)
        elif name == "budget" and value != math.inf:
            read_nonnegative(name, value)
        elif name == "bits":
            read_prior(None, value, None)


def _is_below_support(values: dict[str, float]) -> bool:
    """A probability of the binomial distribution is defined at a negative whole k, but a limit is not."""
    return "p" in values and isinstance(values["k"], int) and values["k"] < 0
