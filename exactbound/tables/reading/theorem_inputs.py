"""Reads the columns that only some theorems take, as their declarations describe them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from exactbound.declarations.parameters import Parameter
from exactbound.declarations.theorems import Theorem
from exactbound.files import Row
from exactbound.inputs import DIGITS, read_real, refusal
from exactbound.registry import TABLE_INPUTS
from exactbound.results.enclosure import bound
from exactbound.tables.exact_text import amount_text, exact_text
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.columns import Columns
from exactbound.tables.reading.sources import ResultCell

Inputs: TypeAlias = dict[str, str | int]


def read_inputs(
    cells: Cells, columns: Columns, theorems: Mapping[int, Theorem], examples: Mapping[int, int]
) -> dict[int, Inputs]:
    """Each row's inputs, by line. A column is read only in the rows whose theorem takes it."""
    table = cells.table
    inputs: dict[int, Inputs] = {line: {} for line in theorems}
    for role, parameter in TABLE_INPUTS.items():
        rows = [row for row in table.rows if role in theorems[row.line].inputs]
        matters = rows or any(parameter in theorem.rules_out for theorem in set(theorems.values()))
        column = columns.find(role) if matters else None
        if column is None:
            continue
        read = _reader(cells, parameter, column, rows)
        passed_over = None
        for row in table.rows:
            theorem = theorems[row.line]
            if is_blank(row.cells[column]):
                continue
            if parameter in theorem.rules_out:
                raise cells.fault(
                    row, column, f"the {theorem.title} does not allow for {role}; use a theorem that does"
                )
            if role in theorem.inputs:
                with cells.at(row, column):
                    inputs[row.line][role] = read(row)
            else:
                passed_over = passed_over or row
        if passed_over is not None:
            place = table.place(passed_over, column)
            table.notes.append(f"{place}: not used in the rows whose theorem has no {role}, such as this")
    for row in table.rows:
        _complete(cells, columns, row, theorems[row.line], inputs[row.line], examples[row.line])
    return inputs


def _reader(cells: Cells, parameter: Parameter[Any], column: int, rows: list[Row]) -> Callable[[Row], str | int]:
    kind = parameter.domain.kind
    if kind == "choice":
        return lambda row: _choice(parameter, row.cells[column])
    if kind == "count":
        counts = cells.counts(column, parameter.name, rows)
        return lambda row: int(parameter.read(counts[row.line]))
    texts = cells.numbers(column, "rate" if kind == "probability" else "real", rows)
    return lambda row: _real(parameter, row.cells[column], texts[row.line])


def _choice(parameter: Parameter[Any], cell: str) -> str:
    spelling = "".join(cell.casefold().replace("*", "").split())
    return str(parameter.read(parameter.domain.spellings.get(spelling, spelling)))


def _real(parameter: Parameter[Any], cell: str, text: str) -> str:
    name = parameter.name
    if isinstance(cell, ResultCell):
        result = read_real(name, cell.result)
        if parameter.looser is None:
            text = exact_text(name, result.expanded(), cell.result)
        else:
            text = str(bound(result, parameter.looser, DIGITS))
    parameter.read(text)
    as_text = exact_text if parameter.domain.kind == "probability" else amount_text
    return as_text(name, read_real(name, text), text)


def _complete(cells: Cells, columns: Columns, row: Row, theorem: Theorem, given: Inputs, m: int) -> None:
    """Fill in the defaults, and refuse a row that lacks what its theorem needs."""
    for roles in theorem.needs:
        if not any(role in given for role in roles):
            found = [column for role in roles if (column := columns.find(role)) is not None]
            if not found:
                raise columns.missing(roles, f", which the {theorem.title} needs")
            raise cells.fault(row, found[0], f"the {theorem.title} needs a number here; fill it in")
    for name, parameter in theorem.inputs.items():
        if isinstance(parameter.default, str | int):
            given.setdefault(name, parameter.default)
    if theorem.set_aside is not None and theorem.trials(m, given) < 0:
        name = theorem.set_aside.name
        with cells.at(row, columns.find(name)):
            raise refusal(name, given[name], f"at most {m}, the number of examples")
