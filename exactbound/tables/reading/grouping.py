"""Gives each row of a table its data set and its slice."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from exactbound.files.table import Caution, Table, column_key, quoted
from exactbound.tables.model import Group
from exactbound.tables.reading.columns import Columns
from exactbound.tables.reading.examples.labels import class_name
from exactbound.tables.reading.names import MAX_NAME_CHARACTERS, check_length, read_names

# Each in order of preference.
DATASET_HEADERS = ("dataset", "dataset name", "benchmark", "task", "task name")
_SLICE_HEADERS = ("slice", "subset", "task", "task name")
CLASS_HEADERS = ("class", "class name", "class id", "y_true", "true label", "true class")
# These may describe the model instead, unless a DataFrame was grouped by them.
_GROUPED_BY = (*CLASS_HEADERS, "label", "target", "category", "group", "digit")


def note_near_twins(table: Table, what: str, labels: Iterable[str | None]) -> None:
    """A slip in one row would silently start a group of its own."""
    first: dict[str, str] = {}
    for label in dict.fromkeys(filter(None, labels)):
        other = first.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if other != label:
            doubt = f"read {quoted(label)} as another {what} than {quoted(other)}; if they are one, spell them alike"
            table.notes.append(Caution(f"{table.source}: {doubt}"))
            return


class Grouping:
    """A column that is only guessed to be the data set may still name the rows, and then does only that."""

    def __init__(self, table: Table, columns: Columns, *, needs_datasets: bool) -> None:
        self._table, self._columns, self._rows = table, columns, list(table.rows)
        mapping = columns.mapping
        named = (header for header in mapping.values() if header is not None)
        self._named = set(map(table.index_of, named))
        self._dataset = columns.find("dataset") if "dataset" in mapping else self._guess(DATASET_HEADERS)
        self._slice = None if (header := mapping.get("slice")) is None else table.index_of(header)
        if needs_datasets and self._dataset is not None:
            columns.take("dataset", [self._dataset])
        if self._slice is not None:
            columns.take("slice", [self._slice])

    def datasets(self, default: str | None) -> list[str | None]:
        if self._dataset is None:
            return [default] * len(self._rows)
        return [row.cells[self._dataset] or None for row in self._rows]

    def names(self, stem: str | None) -> list[str]:
        """Rows that no column names are one model's, called by the stem, if each is on other data."""
        known = [column for column in (self._dataset, self._slice) if column is not None]
        keys = {tuple(row.cells[column] for column in known) for row in self._rows}
        return read_names(self._table, self._columns, stem if len(keys) == len(self._rows) else None)

    def groups(self, names: Sequence[str]) -> list[Group]:
        """Call it after `names`."""
        columns = self._columns
        if self._dataset in columns.free() and self._dataset is not None:
            columns.take("dataset", [self._dataset])
        datasets = self._cells(columns.find("dataset"), "data set")
        if "slice" not in columns.mapping:
            self._slice = self._guess_slice(len(set(zip(names, datasets, strict=True))) < len(names))
            columns.take("slice", [] if self._slice is None else [self._slice])
        slices = [cell and class_name(cell) for cell in self._cells(self._slice, "slice")]
        return list(map(Group, datasets, slices))

    def _guess_slice(self, names_recur: bool) -> int | None:
        guesses = [
            self._guess(_SLICE_HEADERS),
            self._guess(_GROUPED_BY, among=range(self._table.index_columns)),
            self._guess(CLASS_HEADERS) if names_recur else None,
        ]
        return next((column for column in guesses if column is not None), None)

    def _guess(self, headers: Sequence[str], among: Iterable[int] | None = None) -> int | None:
        free = set(self._columns.free()) - self._named
        candidates = sorted(free if among is None else free.intersection(among))
        for key in map(column_key, headers):
            for column in (each for each in candidates if column_key(self._table.columns[each]) == key):
                if 0 < max(len(row.cells[column]) for row in self._rows) <= MAX_NAME_CHARACTERS:
                    return column
        return None

    def _cells(self, column: int | None, what: str) -> list[str | None]:
        if column is None:
            return [None] * len(self._rows)
        for row in self._rows:
            check_length(row.cells[column], self._table.place(row, column))
        note_near_twins(self._table, what, (row.cells[column] for row in self._rows))
        if blank := next((row for row in self._rows if not row.cells[column]), None):
            doubt = f"empty, so the row has no {what}, like any others; if it is that of the row above, fill it in"
            self._table.notes.append(Caution(f"{self._table.place(blank, column)}: {doubt}"))
        return [row.cells[column] or None for row in self._rows]
