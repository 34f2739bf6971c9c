"""Gives each row its name."""

from exactbound.errors import LimitExceeded
from exactbound.files import Table, column_key
from exactbound.files.number_text import is_number
from exactbound.files.table import column_keys
from exactbound.tables.reading.columns import Columns

MAX_NAME_CHARACTERS = 500

# These name the rows only if nothing else does.
_GROUPINGS = column_keys(["class", "class name", "class id", "label", "category", "group", "digit"])


def read_names(table: Table, columns: Columns, default: str | None = None) -> list[str]:
    """Call it last, since a column that has no other role may hold the names. Failing that, `default` names all."""
    column = columns.find("name")
    found = _stand_ins(table, columns) if column is None else [column]
    if not found and default is not None:
        return [default for _ in table.rows]
    if not found:
        table.notes.append(f"{table.source}: no column is called 'name', so the rows are numbered")
        return [str(number) for number, _ in enumerate(table.rows, 1)]
    columns.take("name", found)
    names = [", ".join(row.cells[index] for index in found) for row in table.rows]
    for row, name in zip(table.rows, names, strict=True):
        check_length(name, table.place(row, found[0]))
    if nameless := next((row for row, name in zip(table.rows, names, strict=True) if not name), None):
        table.notes.append(f"{table.place(nameless, found[0])}: the row has no name")
    return names


def check_length(name: str, place: str) -> None:
    if len(name) > MAX_NAME_CHARACTERS:
        limit = f"longer than the limit of {MAX_NAME_CHARACTERS} characters"
        raise LimitExceeded(f"{place}: the name is {limit}; shorten it")


def _stand_ins(table: Table, columns: Columns) -> list[int]:
    """The columns that label the rows, though no header calls them names."""
    free = columns.free()
    first = [row.cells[0] for row in table.rows]
    if index := [column for column in range(table.index_columns) if column in free]:
        return index
    # pandas and R save the names of rows in a first column without a header.
    if 0 in free and not table.columns[0] and any(cell and not is_number(cell) for cell in first):
        return [0]
    if "name" in columns.mapping:
        return []
    if groupings := [column for column in free if column_key(table.columns[column]) in _GROUPINGS]:
        return groupings
    return [column for column in free if _would_be_mistaken(table, column)][:1]


def _would_be_mistaken(table: Table, column: int) -> bool:
    """Whether the column numbers the rows in its own way, so that numbering them from 1 would mislead."""
    cells = [row.cells[column].removesuffix(".0") for row in table.rows]
    if len(set(cells)) < len(cells) or not all(cell.isascii() and cell.isdigit() and len(cell) < 20 for cell in cells):
        return False
    numbers = list(map(int, cells))
    is_default_index = not table.columns[column] and numbers == list(range(len(cells)))
    return len(cells) > 1 and min(numbers) <= len(cells) and not is_default_index
