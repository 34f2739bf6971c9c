"""Reads each row's name, theorem and exact inputs."""

from exactbound.bounds.loss import LOSS
from exactbound.declarations.theorems import Theorem
from exactbound.errors import InvalidInput
from exactbound.files import Table, column_key
from exactbound.files.table import Caution, quoted
from exactbound.inputs import read_choice
from exactbound.registry import TABLE_THEOREMS, THEOREMS
from exactbound.tables.model import Entry
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.columns import Columns, read_mapping
from exactbound.tables.reading.names import read_names
from exactbound.tables.reading.outcomes import OutcomeReader
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.theorem_inputs import read_inputs

_SPELLINGS = {
    column_key(spelling): theorem
    for theorem in TABLE_THEOREMS.values()
    for spelling in (theorem.name, theorem.title, theorem.title.removesuffix(" bound"))
}


def read_theorem(value: object) -> Theorem:
    theorem = _SPELLINGS.get(column_key(value)) if isinstance(value, str) else None
    return theorem or TABLE_THEOREMS[read_choice("theorem", value, TABLE_THEOREMS)]


def read_entries(table: Table, request: Request) -> list[Entry]:
    """One for each row of a table that is held in memory."""
    mapping = read_mapping({role: next(iter(headers), None) for role, headers in request.columns.items()})
    cells, columns, rows = Cells(table, request.decimal), Columns(table, mapping, request.unit), list(table.rows)
    chosen, size, places = request.theorem, request.size, request.rate_places
    theorems = _theorems(cells, columns.find("theorem"), chosen)
    examples = _examples(cells, columns, size)
    inputs = read_inputs(cells, columns, theorems, examples)
    trials = {line: theorems[line].trials(m, inputs[line]) for line, m in examples.items()}
    counted = {line for line, theorem in theorems.items() if theorem.takes_count}
    losses = {line for line, theorem in theorems.items() if theorem is LOSS}
    outcomes = OutcomeReader(cells, columns, trials, counted, places, losses).read()
    entries = []
    for row, name in zip(rows, read_names(table, columns), strict=True):
        errors, error, rate = outcomes[row.line]
        theorem, m, given = theorems[row.line], examples[row.line], inputs[row.line]
        entries.append(Entry(name, table.place(row), theorem, m, errors, given, rate, error))
    table.notes += columns.notes()
    return entries


def _theorems(cells: Cells, column: int | None, chosen: Theorem | None) -> dict[int, Theorem]:
    theorems, defaulted = {}, None
    for row in cells.table.rows:
        if column is None or is_blank(row.cells[column]):
            theorems[row.line] = chosen or THEOREMS["holdout"]
            defaulted = defaulted or row
            continue
        with cells.at(row, column):
            theorem = theorems[row.line] = read_theorem(row.cells[column])
            if chosen not in (None, theorem):
                raise InvalidInput(f"{quoted(row.cells[column])} contradicts --theorem; drop one of the two")
    if column is not None and chosen is None and defaulted is not None:
        place = cells.table.place(defaulted, column)
        cells.table.notes.append(Caution(f"{place}: empty, so 'holdout', like any others"))
    return theorems


def _examples(cells: Cells, columns: Columns, given: int | None) -> dict[int, int]:
    column, rows = columns.find("examples"), list(cells.table.rows)
    if column is None:
        if given is None:
            raise columns.missing(["examples"], other_remedy="give the size of the test set as --examples N")
        return {row.line: given for row in rows}
    examples = cells.counts(column, "examples", rows, 1)
    for row in rows:
        if row.line not in examples:
            if given is None:
                raise cells.fault(row, column, "there is no number of examples; fill it in, or give --examples N")
            examples[row.line] = given
        elif given not in (None, examples[row.line]):
            remedy = "drop that, or leave this column out with --column 'examples='"
            raise cells.fault(row, column, f"{examples[row.line]} contradicts --examples {given}; {remedy}")
    return examples
