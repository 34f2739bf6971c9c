"""Reads single cells, so that every refusal names the row and the column."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from exactbound.bounds.reported_rates import read_tally
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, column_numbers
from exactbound.files.number_text import DecimalMark, Kind

# How R, pandas, spreadsheets and people mark a cell that does not apply.
_BLANKS = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


@dataclass(frozen=True)
class Cells:
    table: Table
    decimal: DecimalMark | None

    def numbers(self, column: int, kind: Kind, rows: list[Row]) -> dict[int, str]:
        """The canonical text of the filled cells, by line."""
        filled = [row for row in rows if not is_blank(row.cells[column])]
        texts = column_numbers(self.table, column, kind, decimal=self.decimal, rows=filled)
        return {row.line: text for row, text in zip(filled, texts, strict=True)}

    def counts(
        self, column: int, role: str, rows: list[Row], least: int = 0, out_of: Mapping[int, int] | None = None
    ) -> dict[int, int]:
        """The whole numbers in the filled cells, by line. With `out_of`, a cell may be a tally such as 93/100."""
        texts, counts = self.numbers(column, "count", rows), {}
        for row in rows:
            if (text := texts.get(row.line)) is not None:
                self._check_not_split(row, column)
                with self.at(row, column):
                    counts[row.line] = read_tally(role, text, least, out_of[row.line] if out_of else None)
        return counts

    def _check_not_split(self, row: Row, column: int) -> None:
        """An unquoted 10,000 gives a row the right width if it also lacks its last cell."""
        if column and self.table.separator == "," and row.cells[column].startswith("0"):
            joined = f"{row.cells[column - 1]},{row.cells[column]}"
            if re.fullmatch(r"[1-9]\d{0,2},0\d\d", joined):
                raise self.fault(row, column, f"{joined} could be one number or two; put it in quotes, or drop the 0")

    def fault(self, row: Row, column: int | None, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.table.place(row, column)}: {cause}")

    @contextmanager
    def at(self, row: Row, column: int | None) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            raise type(error)(f"{self.table.place(row, column)}: {error}") from None
