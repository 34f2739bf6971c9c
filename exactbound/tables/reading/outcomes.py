"""Reads how each classifier did, from whichever of the four columns its row fills."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactbound.errors import InvalidInput
from exactbound.files import Row, column_key
from exactbound.files.table import Caution, quoted
from exactbound.tables.model import Outcome, Quantity
from exactbound.tables.reading.cells import Cells, is_blank
from exactbound.tables.reading.columns import MEAN_HEADERS, TOP_1_HEADERS, Columns
from exactbound.tables.reading.rate_column import RateColumn

_COUNTS, _RATES = ("errors", "correct"), ("error rate", "accuracy")
_Range: TypeAlias = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class OutcomeReader:
    cells: Cells
    columns: Columns
    trials: Mapping[int, int]  # by line
    counted: set[int]  # the lines whose theorem takes a count, not a real number
    places: int | None
    losses: set[int]  # the lines whose result is a mean loss, which is bounded on both sides

    def read(self) -> dict[int, Outcome]:
        """The outcomes by line. A row takes the first result that it has, and its others must agree."""
        found = self._result_columns()
        outcomes: dict[int, Outcome] = {}
        sources: dict[int, str] = {}
        for role, column in found.items():
            filled = self._filled(column)
            fresh, repeated = [r for r in filled if r.line not in outcomes], [r for r in filled if r.line in outcomes]
            known = {row.line: [_error_range(outcomes[row.line], self.trials[row.line])] for row in repeated}
            if row := self._contradiction(role, column, known):
                raise self._disagreement(row, (role, column), (sources[row.line], found[sources[row.line]]))
            if role in _COUNTS:
                outcomes |= self._from_counts(role, column, fresh)
            elif fresh:
                twice = self._contradiction(role, column, known, twice=False) is not None
                outcomes |= self._rates(role, column).read(fresh, self.trials, self.counted, twice)
            sources |= dict.fromkeys((row.line for row in fresh), role)
        for row in self.cells.table.rows:
            if row.line not in outcomes:
                column = next(iter(found.values()))
                raise self.cells.fault(row, column, "there is no result; fill in a number, or delete the row")
        self._note_stand_ins(found, sources)
        return outcomes

    def _note_stand_ins(self, found: Mapping[str, int], sources: Mapping[int, str]) -> None:
        """A guessed column that fills a gap in the named ones may measure something else."""
        table, named = self.cells.table, [column for role, column in found.items() if role in self.columns.mapping]
        gap = next((row for row in table.rows if all(is_blank(row.cells[column]) for column in named)), None)
        if named and gap is not None:
            role = sources[gap.line]
            cause = f"used since {quoted(table.columns[named[0]])} is empty, here and in any such row"
            remedy = f"if it is another measure, leave it out with --column '{role}='"
            table.notes.append(Caution(f"{table.place(gap, found[role])}: {cause}; {remedy}"))

    def _result_columns(self) -> dict[str, int]:
        """By role, in order of preference: exact counts first, and then a rate that the caller named."""
        roles, mapping = [*_COUNTS, *_RATES], self.columns.mapping
        named = {role: column for role in roles if role in mapping and (column := self.columns.find(role)) is not None}
        found = dict(named)
        for role in (role for role in roles if role not in mapping):
            column = self._guess_beside(role, named) if named else self.columns.find(role)
            if column is not None:
                found[role] = column
        if not found and len(self.losses) == len(self.trials):
            found = self._loss_column()
        if not found and "accuracy" not in mapping and (top := self.cells.table.find(TOP_1_HEADERS)) is not None:
            found = {"accuracy": top}
            self.columns.take("accuracy", [top])
        if not found:
            raise self.columns.missing(roles)
        order = [*_COUNTS, *sorted(_RATES, key=lambda role: role not in named)]
        return {role: found[role] for role in order if role in found}

    def _loss_column(self) -> dict[str, int]:
        """Beside another result or theorem, a column called 'loss' is more likely a cross-entropy."""
        for role, headers in MEAN_HEADERS.items():
            column = self.cells.table.find(headers)
            if column is not None and role not in self.columns.mapping:
                self.columns.take(role, [column])
                header = self.cells.table.columns[column]
                if column_key(header).endswith("mean"):
                    doubt = f"read as a loss; if it is an accuracy, give --column {quoted(f'accuracy={header}')}"
                    self.cells.table.notes.append(Caution(f"{self.cells.table.source}, {quoted(header)}: {doubt}"))
                return {role: column}
        return {}

    def _guess_beside(self, role: str, named: Mapping[str, int]) -> int | None:
        """The column that seems to have this role, unless it is at odds with those that the caller named."""
        table = self.cells.table
        try:
            column = self.columns.find(role)
            if column is None:
                return None
            guessed = self._possible_errors(role, column, self._filled(column))
        except InvalidInput as error:
            table.notes.append(f"{error} (so no column is used as the {role})")
            self.columns.release(role)
            return None
        for other_role, other in named.items():
            if row := self._contradiction(other_role, other, guessed):
                cause = f"it disagrees with {quoted(table.columns[other])}, which was asked for"
                table.notes.append(Caution(f"{table.place(row, column)}: this column is not used, since {cause}"))
                self.columns.release(role)
                return None
        return column

    def _filled(self, column: int) -> list[Row]:
        return [row for row in self.cells.table.rows if not is_blank(row.cells[column])]

    def _rates(self, role: str, column: int) -> RateColumn:
        quantity: Quantity = "accuracy" if role == "accuracy" else "error"
        return RateColumn(self.cells, column, quantity, self.columns.unit, self.places, self.losses)

    def _error_counts(self, role: str, column: int, rows: list[Row]) -> dict[int, int]:
        counts, errors = self.cells.counts(column, role, rows, out_of=self.trials), {}
        for row in rows:
            count, most = counts[row.line], self.trials[row.line]
            if count > most:
                raise self.cells.fault(row, column, f"{count} is more than the {most} examples that it is counted on")
            errors[row.line] = count if role == "errors" else most - count
        return errors

    def _from_counts(self, role: str, column: int, rows: list[Row]) -> dict[int, Outcome]:
        return {
            line: Outcome((k, k), None) if line in self.counted else Outcome(None, (f"{k}/{self.trials[line]}",) * 2)
            for line, k in self._error_counts(role, column, rows).items()
        }

    def _possible_errors(self, role: str, column: int, rows: list[Row], twice: bool = True) -> dict[int, list[_Range]]:
        if role in _RATES:
            return self._rates(role, column).possible_errors(rows, twice=twice)
        outcomes = self._from_counts(role, column, rows)
        return {line: [_error_range(outcome, self.trials[line])] for line, outcome in outcomes.items()}

    def _contradiction(
        self, role: str, column: int, known: Mapping[int, list[_Range]], *, twice: bool = True
    ) -> Row | None:
        """The first row in which the column allows none of the error rates `known` for it."""
        rows = [row for row in self._filled(column) if row.line in known and self.trials[row.line]] if known else []
        possible = self._possible_errors(role, column, rows, twice)
        for row in rows:
            if not any(a <= d and c <= b for a, b in possible[row.line] for c, d in known[row.line]):
                return row
        return None

    def _disagreement(self, row: Row, this: tuple[str, int], other: tuple[str, int]) -> InvalidInput:
        """One of the two columns, each given with its role, is not what it seems."""
        headers = self.cells.table.columns
        if this[0] in self.columns.mapping or other[0] in self.columns.mapping:
            remedies = [f"'{role}='" for role, _ in (this, other)]
            remedy = f"leave one out with --column {' or '.join(remedies)}"
        else:
            remedies = [quoted(f"{role}={headers[column]}") for role, column in (this, other)]
            remedy = f"choose one with --column {' or '.join(remedies)}"
        cause = f"{quoted(row.cells[this[1]])} disagrees with the row's result under {quoted(headers[other[1]])}"
        return self.cells.fault(row, this[1], f"{cause}; correct one, or {remedy}")


def _error_range(outcome: Outcome, trials: int) -> _Range:
    if outcome.errors is not None:
        return Fraction(outcome.errors[0], trials or 1), Fraction(outcome.errors[1], trials or 1)
    assert outcome.error is not None
    return Fraction(outcome.error[0]), Fraction(outcome.error[1])
