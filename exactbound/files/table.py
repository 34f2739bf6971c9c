"""A table as rows of text, and how its columns are matched by name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from exactbound.errors import InvalidInput, LimitExceeded

# How many rows, blank ones apart, are searched for the header.
HEADER_SEARCH_ROWS = 100
# Of a table in memory. Empty cells take no room in a file, so its size is no limit on them.
MAX_CELLS = 2**24
# Of a batch that is put together from single rows.
BATCH_ROWS = 512

_PADDING = " \t\r\n\0"
_PERCENT = re.compile(r"(?:\bin )?(?:[%\u066a]|(?<![a-z])(?:percent(?:age)?|pct)(?![a-z]))")
_OTHER_SCALE = re.compile(
    r"[‰‱\u0609\u060a]|(?<![a-z])(?:pp[mb]|bps|basis.?points?|p(?:er|ro).?mil+e?|thousands?|millions?)(?![a-z])"
    r"|(?:(?<![a-z])(?:per|x)|[×*/]).?(?:1[,. ]?000|10+k|1k|10 ?(?:\^|\*\*|[-−])|10[3-9](?!\d)|1e[-+]?\d)"
    r"|\(1e[-+]?\d+\)|\(10\^"
)


class PlainNumber(str):
    """A cell that was stored as a number, so that its point can only be a decimal point."""

    __slots__ = ()


class Caution(str):
    """A note that bears on the numbers, so that in Python it is a warning as well."""

    __slots__ = ()


class Row(NamedTuple):
    line: int  # counted from 1: the line of a text file, the row of a sheet, or the JSON record
    cells: tuple[str, ...]  # one for each column


class RaggedRow(Row):
    """Stands for a line with the wrong number of cells. Its own cells are empty."""

    fault: str


class Batch(NamedTuple):
    """Some rows, column by column, so that a long table needs no Python step for each row."""

    lines: Sequence[int]  # as in Row
    column: Callable[[int], Sequence[str]]  # the cells at an index, which have yet to pass through `clean`

    @staticmethod
    def of(rows: Sequence[Row]) -> "Batch":
        return Batch([row.line for row in rows], lambda index: [row.cells[index] for row in rows])


class OpenNames(tuple[str, ...]):
    """Known column names, and a test for those that no list can hold, such as pred_MODEL."""

    fits: Callable[[str], bool]


class _OpenKeys(frozenset[str]):
    fits: Callable[[str], bool]


@dataclass
class Table:
    source: str  # the file, as messages name it
    columns: tuple[str, ...]  # as written; "" for an unnamed column
    rows: Iterable[Row]  # a list from read_table, a single pass from open_table
    unit: str = "row"  # what Row.line counts: "line", "row" or "record"
    separator: str | None = None
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed; show these to the user
    index_columns: int = 0  # how many of the first columns were a DataFrame's index
    batches: Iterable[Batch] = ()  # from open_batched, a single pass in place of `rows`

    def find(self, names: Iterable[str]) -> int | None:
        """Return the index of the one column called any of `names`, or None."""
        keys = column_keys(names)
        found = [index for index, name in enumerate(self.columns) if column_key(name) in keys]
        if len(found) > 1:
            both = " and ".join(f"{index + 1} ({quoted(self.columns[index])})" for index in found[:2])
            raise InvalidInput(f"{self.source}: columns {both} mean the same; remove or rename one")
        return found[0] if found else None

    def require(self, names: Sequence[str]) -> int:
        """Like `find`, but a missing column is an error."""
        index = self.find(names)
        if index is None:
            raise InvalidInput(
                f"{self.source}: no column is called {listed(names, 'or')}; "
                f"its columns are {listed(self.columns, 'and')}"
            )
        return index

    def index_of(self, header: str) -> int:
        """The column that a user means by this header. The exact spelling wins."""
        return self.columns.index(header) if self.columns.count(header) == 1 else self.require([header])

    def place(self, row: Row, column: int | None = None) -> str:
        """Name a row or a cell, to start a message."""
        where = f"{self.source}, {self.unit} {row.line}"
        if column is None:
            return where
        return f"{where}, column {quoted(self.columns[column]) if self.columns[column] else column + 1}"

    def at(self, line: int, column: int | None = None) -> str:
        """Like `place`, for a row of a batch."""
        return self.place(Row(line, ()), column)


def column_key(name: str) -> str:
    """Reduce a header to what identifies it: 'Error_Rate (%)' and 'error rate' have the same key."""
    words = _PERCENT.sub("", unicodedata.normalize("NFKC", name).casefold())
    return "".join(filter(str.isalnum, words))


def column_keys(names: Iterable[str]) -> frozenset[str]:
    keys = frozenset(map(column_key, names)) - {""}
    if isinstance(names, OpenNames):
        keys = _OpenKeys(keys)
        keys.fits = names.fits
    return keys


def says_percent(name: str) -> bool:
    """Tell whether a header declares its column to be in percent."""
    return _PERCENT.search(unicodedata.normalize("NFKC", name).casefold()) is not None


def other_scale(name: str) -> str | None:
    """The part of a header that puts its column in a unit other than percent, such as ‰ or ppm."""
    found = _OTHER_SCALE.search(unicodedata.normalize("NFKC", name).casefold())
    return found[0] if found else None


def header_score(cells: Iterable[str], keys: frozenset[str]) -> int:
    """Count the known names in a row. The header is the first row with the most."""
    short = [cell for cell in cells if len(cell) < 200]
    found = keys & set(map(column_key, short))
    if isinstance(keys, _OpenKeys):
        found |= set(map(column_key, filter(keys.fits, short)))
    return len(found)


class NoHeader(InvalidInput):
    """No row has any of the names that were sought."""


def no_header(source: str, known: Collection[str], first: str) -> InvalidInput:
    return NoHeader(
        f"{source}: found no header; it starts with {quoted(first)}, "
        f"and needs a row of column names such as {listed(known, 'or')}"
    )


def check_rows(source: str, rows: int, max_rows: int | None) -> None:
    if max_rows is not None and rows > max_rows:
        raise LimitExceeded(f"{source}: more than the limit of {max_rows:,} rows")


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise LimitExceeded(
            f"{source}: more than the limit of {MAX_CELLS:,} cells, in {columns:,} columns; delete those not needed"
        )


def clean(cell: str) -> str:
    """Remove differences that nobody can see: padding, no-break spaces and decomposed accents."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip().strip("\ufeff\u200b")
    return cell.strip(_PADDING)


def all_clean(cells: Sequence[str]) -> Sequence[str]:
    """`clean` for a whole column, which seldom needs it."""
    joined = "".join(cells)
    if not joined.isascii():
        return list(map(clean, cells))
    if any(character in joined for character in _PADDING):
        return list(map(str.strip, cells, repeat(_PADDING)))
    return cells


def quoted(text: str) -> str:
    """Quote a user's text so that a message stays one short line."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Collection[str], conjunction: str) -> str:
    shown = [quoted(name) for name in list(names)[:12]]
    if len(names) > 12:
        shown.append("others")
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if len(shown) > 1 else "".join(shown)
