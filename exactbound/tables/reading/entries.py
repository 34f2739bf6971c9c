"""Reads each row's name, theorem and exact inputs."""

from collections.abc import Callable

from exactbound.bounds.pac_bayes import CONSTANTS
from exactbound.errors import InvalidInput
from exactbound.files import Row, column_key
from exactbound.files.table import Caution, quoted
from exactbound.inputs import DIGITS, read_choice, read_delta, read_nonnegative, read_real, refusal
from exactbound.registry import THEOREMS, Theorem
from exactbound.results.enclosure import Side, bound
from exactbound.tables.exact_text import amount_text, exact_text
from exactbound.tables.model import Entry
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.columns import SYNONYMS, Columns
from exactbound.tables.reading.names import read_names
from exactbound.tables.reading.outcomes import OutcomeReader
from exactbound.tables.reading.sources import ResultCell

# A theorem fits in a row if it needs only a number of examples and a few scalars.
TABLE_THEOREMS = {name: theorem for name, theorem in THEOREMS.items() if "m" in theorem.arguments}
_SPELLINGS = {
    column_key(spelling): theorem
    for theorem in TABLE_THEOREMS.values()
    for spelling in (theorem.name, theorem.title, theorem.title.removesuffix(" bound"))
}
_PRIORS = ("prior", "bits", "nats")
_LEAST_COUNT = {"size": 0, "draws": 1}
_PROBABILITIES = ("prior", "draws_delta")


def read_theorem(value: object) -> Theorem:
    theorem = _SPELLINGS.get(column_key(value)) if isinstance(value, str) else None
    return theorem or TABLE_THEOREMS[read_choice("theorem", value, TABLE_THEOREMS)]


def read_entries(
    cells: Cells, columns: Columns, chosen: Theorem | None, size: int | None, places: int | None
) -> list[Entry]:
    table, rows = cells.table, list(cells.table.rows)
    theorems = _theorems(cells, columns.find("theorem"), chosen)
    examples = _examples(cells, columns, size)
    inputs = _inputs(cells, columns, theorems, examples)
    trials = {line: m - int(inputs[line].get("size", 0)) for line, m in examples.items()}
    counted = {line for line, theorem in theorems.items() if "k" in theorem.arguments}
    outcomes = OutcomeReader(cells, columns, trials, counted, places).read()
    entries = []
    for row, name in zip(rows, read_names(table, columns), strict=True):
        errors, error, rate = outcomes[row.line]
        given = inputs[row.line] if error is None else {"error": error, **inputs[row.line]}
        entries.append(Entry(name, table.place(row), theorems[row.line], examples[row.line], errors, given, rate))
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


def _inputs(
    cells: Cells, columns: Columns, theorems: dict[int, Theorem], examples: dict[int, int]
) -> dict[int, dict[str, str | int]]:
    """The arguments that only some theorems take. A column is read only in the rows of those theorems."""
    inputs: dict[int, dict[str, str | int]] = {line: {} for line in theorems}
    takes = {name: {*theorem.arguments, *theorem.options} for name, theorem in TABLE_THEOREMS.items()}
    for role in (role for role in SYNONYMS if any(role in names for names in takes.values())):
        rows = [row for row in cells.table.rows if role in takes[theorems[row.line].name]]
        column = columns.find(role) if rows else None
        if column is None:
            continue
        read = _reader(cells, role, column, rows)
        passed_over = None
        for row in cells.table.rows:
            if is_blank(row.cells[column]):
                continue
            if role in takes[theorems[row.line].name]:
                with cells.at(row, column):
                    inputs[row.line][role] = read(row)
            else:
                passed_over = passed_over or row
        if passed_over is not None:
            place = cells.table.place(passed_over, column)
            cells.table.notes.append(f"{place}: not used in the rows whose theorem has no {role}, such as this")
    for row in cells.table.rows:
        _complete(cells, columns, row, theorems[row.line], inputs[row.line], examples[row.line])
    return inputs


def _reader(cells: Cells, role: str, column: int, rows: list[Row]) -> Callable[[Row], str | int]:
    if role == "constant":
        return lambda row: _constant(row.cells[column])
    if role in _LEAST_COUNT:
        counts = cells.counts(column, role, rows, _LEAST_COUNT[role])
        return lambda row: counts[row.line]
    texts = cells.numbers(column, "rate" if role in _PROBABILITIES else "real", rows)
    return lambda row: _real(role, row.cells[column], texts[row.line])


def _constant(cell: str) -> str:
    spelling = "".join(cell.casefold().replace("*", "").split())
    return read_choice("constant", {"ξ": "xi", "2√m": "2sqrt(m)"}.get(spelling, spelling), CONSTANTS)


def _real(role: str, cell: str, text: str) -> str:
    if isinstance(cell, ResultCell):
        # A smaller probability, or a longer description, only loosens the bound.
        side: Side = "lower" if role in _PROBABILITIES else "upper"
        text = str(bound(read_real(role, cell.result), side, DIGITS))
    if role in _PROBABILITIES:
        return exact_text(role, read_delta(text, role), text)
    return amount_text(role, read_nonnegative(role, text), text)


def _complete(cells: Cells, columns: Columns, row: Row, theorem: Theorem, given: dict[str, str | int], m: int) -> None:
    """Fill in the defaults, and refuse a row that lacks what its theorem needs."""
    needs = [[name] for name in theorem.arguments if name in SYNONYMS]
    needs += [list(_PRIORS)] * ("prior" in theorem.options)
    for roles in needs:
        if not any(role in given for role in roles):
            found = [column for role in roles if (column := columns.find(role)) is not None]
            if not found:
                raise columns.missing(roles, f", which the {theorem.title} needs")
            raise cells.fault(row, found[0], f"the {theorem.title} needs a number here; fill it in")
    if "constant" in theorem.options:
        given.setdefault("constant", "m+1")
    if int(given.get("size", 0)) > m:
        with cells.at(row, columns.find("size")):
            raise refusal("size", given["size"], f"at most {m}, the number of examples")
