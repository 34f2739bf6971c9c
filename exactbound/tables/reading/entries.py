"""Reads each row's name, theorem and exact inputs."""

from collections.abc import Sequence
from dataclasses import replace

from exactbound.bounds.loss import LOSS
from exactbound.declarations.theorems import Theorem
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, column_key
from exactbound.files.table import Caution, listed, quoted
from exactbound.inputs import read_choice
from exactbound.registry import TABLE_THEOREMS, THEOREMS
from exactbound.tables.model import Entry, Group
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.columns import Columns
from exactbound.tables.reading.grouping import Grouping
from exactbound.tables.reading.outcomes import OutcomeReader
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.theorem_inputs import read_inputs

_SPELLINGS = {
    column_key(spelling): theorem
    for theorem in TABLE_THEOREMS.values()
    for spelling in (theorem.name, theorem.title, theorem.title.removesuffix(" bound"))
}


class MissingSize(InvalidInput):
    """Sizes were given by data set, but not for this one."""


def read_theorem(value: object) -> Theorem:
    theorem = _SPELLINGS.get(column_key(value)) if isinstance(value, str) else None
    return theorem or TABLE_THEOREMS[read_choice("theorem", value, TABLE_THEOREMS)]


def read_entries(table: Table, request: Request, stem: str | None = None) -> list[Entry]:
    """One for each row of a table that is held in memory. `stem` may name a model or a data set that has no column."""
    mapping = request.mapping
    cells, columns, rows = Cells(table, request.decimal), Columns(table, mapping, request.unit), list(table.rows)
    chosen, places = request.theorem, request.rate_places
    grouping = Grouping(table, columns, needs_datasets=bool(request.sizes))
    theorems = _theorems(cells, columns.find("theorem"), chosen)
    examples = _examples(cells, columns, request, grouping.datasets(stem))
    inputs = read_inputs(cells, columns, theorems, examples)
    trials = {line: theorems[line].trials(m, inputs[line]) for line, m in examples.items()}
    counted = {line for line, theorem in theorems.items() if theorem.takes_count}
    losses = {line for line, theorem in theorems.items() if theorem is LOSS}
    outcomes = OutcomeReader(cells, columns, trials, counted, places, losses).read()
    names = grouping.names(stem)
    groups, unused = grouping.groups(names), columns.free()
    entries = []
    for row, name, group in zip(rows, names, groups, strict=True):
        errors, error, rate = outcomes[row.line]
        theorem, m, given = theorems[row.line], examples[row.line], inputs[row.line]
        entry = Entry(name, table.place(row), theorem, m, errors, given, rate, error, None, *group)
        entries.append(with_details(entry, table, row, unused))
    table.notes += columns.notes()
    return entries


def counted_entry(name: str, place: str, errors: int, examples: int, group: Group, request: Request) -> Entry:
    """From a layout that has exact counts, and no room for a theorem's further inputs."""
    theorem = request.theorem or THEOREMS["holdout"]
    if theorem.needs:
        raise InvalidInput(
            f"{place}: the {theorem.title} needs {listed(theorem.needs[0], 'or')}, which a file of this layout cannot "
            "give; drop --theorem, or give a file with a row for each model"
        )
    entry = Entry(name, place, theorem, examples, (errors, errors), dataset=group.dataset, slice=group.slice)
    return entry if theorem.takes_count else replace(entry, errors=None, error=(f"{errors}/{examples}",) * 2)


def with_details(entry: Entry, table: Table, row: Row | None = None, unused: Sequence[int] = ()) -> Entry:
    details = {table.columns[index]: row.cells[index] for index in unused} if row else {}
    ours = {"theorem": entry.theorem.name, "examples": str(entry.examples), "file": table.source}
    if row:
        ours[table.unit] = str(row.line)
    return replace(entry, details=details | {key: text for key, text in ours.items() if key not in details})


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


def _examples(cells: Cells, columns: Columns, request: Request, datasets: Sequence[str | None]) -> dict[int, int]:
    column, rows = columns.find("examples"), list(cells.table.rows)
    if column is None and request.size is None and not request.sizes:
        raise columns.missing(["examples"], other_remedy="give the size of the test set as --examples N")
    examples = {} if column is None else cells.counts(column, "examples", rows, 1)
    for row, dataset in zip(rows, datasets, strict=True):
        given = request.size_of(dataset)
        if row.line in examples:
            if given not in (None, examples[row.line]):
                remedy = "drop that, or leave this column out with --column 'examples='"
                raise cells.fault(row, column, f"{examples[row.line]} contradicts --examples {given}; {remedy}")
        elif given is not None:
            examples[row.line] = given
        elif across := [name for name in request.sizes if column_key(name) in map(column_key, cells.table.columns)]:
            raise InvalidInput(
                f"{cells.table.source}: has a column for each data set, as for {listed(across, 'and')}; give a row "
                "for each model and data set, with columns 'dataset' and 'accuracy' or 'errors', or take one at a "
                f"time, as with --column {quoted(f'accuracy={across[0]}')} --examples {request.sizes[across[0]]}"
            )
        elif request.sizes and dataset is not None:
            raise MissingSize(
                f"{cells.table.place(row)}: --examples gives the size of {listed(request.sizes, 'and')}, but not of "
                f"{quoted(dataset)}; give DATASET=N for {listed(dict.fromkeys(filter(None, datasets)), 'and')}"
            )
        elif request.sizes:
            remedy = "name their column with --column 'dataset=HEADER', or give --examples N"
            raise cells.fault(row, None, f"--examples gives sizes by data set, but this row has none; {remedy}")
        else:
            raise cells.fault(row, column, "there is no number of examples; fill it in, or give --examples N")
    return examples
