"""Reads another program's results. Its true values, if it has any, are not trusted."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput, Undecided
from exactbound.files import Row, Table
from exactbound.files.source import FilePath
from exactbound.files.table import RaggedRow, listed, quoted
from exactbound.inputs import printable, refusal
from exactbound.testing.auditor.judging import MISSING
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.drawing import each_regime
from exactbound.testing.dtypes import DTYPES, FLOAT64, Dtype
from exactbound.testing.row_reader import RowReader, column_of

UNLABELLED = "unlabelled"

_MAX_REGIMES = 50
_MAX_LABEL = 40
_MAX_TEXT = 200
_MAX_LISTED = 1000
_MAX_IN_MESSAGE = 10
_SAMPLE_BYTES = 1 << 16
_NO_ANSWER = re.compile(
    r"(raised|hung|crash(?:ed)?|abort(?:ed)?|error|exception|timeout|timed out)(?![a-z])[ :_]*(.*)", re.IGNORECASE
)


class Result(NamedTuple):
    place: str
    regime: str
    arguments: Arguments
    answer: float | str  # text says what the call did instead of giving a number
    expected: float = math.nan  # the file's own `nearest`; it only shows whether the arguments lost digits

    @property
    def is_missing(self) -> bool:
        return self.answer == MISSING


class BadRow(NamedTuple):
    place: str  # such as "line 7"
    kind: type[InvalidInput] | type[Undecided]
    reason: str  # names the file and the place


@dataclass
class Omissions:
    """The rows that got no verdict, in memory that doesn't grow with their number."""

    left_out: int = 0  # by the choice of regimes
    too_large: int = 0  # for the greatest number of examples
    unanswered: int = 0  # vectors with no row, which those two choices would have left out
    not_judged: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)  # the first of those not judged
    first_invalid: BadRow | None = None
    stop: InvalidInput | None = None  # what kept the rest of the file from being read

    def add(self, row: BadRow) -> None:
        self.not_judged += 1
        if len(self.bad_rows) < _MAX_LISTED:
            self.bad_rows.append(row)
        if self.first_invalid is None and row.kind is not Undecided:
            self.first_invalid = row

    def error(self) -> InvalidInput | Undecided | None:
        """What the audit ends with, if it is incomplete. Bad input outranks a row that was undecided."""
        if not self.not_judged:
            return self.stop
        first = self.first_invalid or self.bad_rows[0]
        kind, message = first.kind, first.reason
        if self.not_judged > 1:
            places = [row.place for row in self.bad_rows[:_MAX_IN_MESSAGE]]
            if self.not_judged > len(places):
                places.append("...")
            message += f"; in all, {self.not_judged} rows were not judged ({', '.join(places)})"
        if self.stop is not None:
            message += f"; reading then stopped: {self.stop}"
            if self.first_invalid is None:
                kind = type(self.stop)
        return kind(message)


def known_columns(function: Definition) -> tuple[str, ...]:
    return *function.arguments, "result", "regime"


def declared_dtype(table: Table) -> Dtype:
    """The type in the first row, if a driver has copied the column from its vectors."""
    column = table.find(["dtype"])
    if column is None:
        return FLOAT64
    rows = iter(table.rows)
    first = next(rows)
    table.rows = chain([first], rows)
    return next((dtype for name, dtype in DTYPES.items() if name == first.cells[column]), FLOAT64)


def expected_rows(path: FilePath) -> int | None:
    """A guess from the first lines, for the progress bar. A pipe cannot be read twice, so it gets none."""
    if path == "-" or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            head = file.read(_SAMPLE_BYTES)
        return head.count(b"\n") * os.path.getsize(path) // max(len(head), 1) or None
    except OSError:
        return None


def read_labels(name: str, regimes: object) -> frozenset[str]:
    """The regimes to judge; none stands for all. A file may use any labels, so any text is allowed."""
    given = each_regime(regimes)
    if not all(isinstance(regime, str) for regime in given):
        raise refusal(name, regimes, "a label in the column 'regime', or a list of them")
    return frozenset(label_of(str(regime)) for regime in given)


def label_of(cell: str) -> str:
    return _one_line(cell) or UNLABELLED


def _one_line(cell: str) -> str:
    return printable(" ".join(cell.split()))


class _Constant:
    """An optional column that says the same in every row that fills it. If it does not, it names nothing."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._column = table, table.find([name])
        self.value: str | None = None

    def see(self, row: Row) -> None:
        if self._column is None or not (text := _one_line(row.cells[self._column])[:_MAX_TEXT]):
            return
        if self.value in (None, text):
            self.value = text
            return
        place = self._table.place(row, self._column)
        self._table.notes.append(f"{place}: {quoted(text)} differs from the rows above, so the report names neither")
        self._column = self.value = None


@dataclass
class ResultsFile:
    """One pass over the rows in the `chosen` regimes. Other rows, and a fault that ends it, go to `omissions`."""

    table: Table
    function: Definition
    dtype: Dtype
    chosen: frozenset[str]
    omissions: Omissions

    def __post_init__(self) -> None:
        self._reader, self._result = RowReader(self.table, self.function, self.dtype), column_of(self.table, "result")
        self._regime = self.table.find(["regime"])
        self._nearest = self.table.find(["nearest"])
        self._made_for = self.table.find(["function"])
        self._outcome = self.table.find(["outcome"])
        self._subject, self._version = (_Constant(self.table, name) for name in ("subject", "subject_version"))
        self._groups: set[str] = set()
        self._has_odd_outcome = False

    @property
    def subject(self) -> str | None:
        return self._subject.value

    @property
    def version(self) -> str | None:
        return self._version.value

    def rows(self) -> Iterator[Result | BadRow]:
        return (self._read(row, label) for row, label in self._chosen_rows())

    def _chosen_rows(self) -> Iterator[tuple[Row, str]]:
        found: set[str] = set()
        others: set[str] = set()
        try:
            for row in self.table.rows:
                label = label_of("" if self._regime is None else row.cells[self._regime])
                if isinstance(row, RaggedRow):
                    # Its regime is unknown, so it may be one that was chosen.
                    found.update(self.chosen)
                elif label in self.chosen:
                    found.add(label)
                elif self.chosen:
                    self.omissions.left_out += 1
                    if len(others) < _MAX_REGIMES:
                        others.add(label)
                    continue
                yield row, label
        except InvalidInput as fault:
            self.omissions.stop = fault
            return
        if absent := sorted(self.chosen - found):
            message = f"{self.table.source}: no row is in the regime {listed(absent, 'or')}"
            if found:
                self.table.notes.append(message)
            elif self._regime is None:
                raise InvalidInput(f"{message}, since it has no column 'regime'")
            else:
                raise InvalidInput(f"{message}; it has {listed(sorted(others), 'and')}")

    def _read(self, row: Row, label: str) -> Result | BadRow:
        place = f"{self.table.unit} {row.line}"
        if isinstance(row, RaggedRow):
            return BadRow(place, InvalidInput, row.fault)
        self._check_function(row)
        self._subject.see(row)
        self._version.see(row)
        try:
            arguments = self._reader.arguments(row)
            answer = self._answer(row)
        except InvalidInput as fault:
            return BadRow(place, type(fault), str(fault))
        return Result(place, self._group(label[:_MAX_LABEL]), arguments, answer, self._expected(row))

    def _answer(self, row: Row) -> float | str:
        outcome = "" if self._outcome is None else _one_line(row.cells[self._outcome])[:_MAX_TEXT]
        if told := _NO_ANSWER.fullmatch(outcome):
            # Whatever stands in `result` then is no answer.
            return f"{told[1].lower()} {told[2]}".strip()
        answer = self._reader.result(row, self._result)
        if outcome.lower() in ("", "ok"):
            return answer
        if not self._has_odd_outcome:
            self._has_odd_outcome = True
            self.table.notes.append(
                f"{self.table.place(row)}: the outcome {quoted(outcome)} is not ok, raised or hung, "
                "so such rows were judged by their results"
            )
        return f"gave no number ({outcome})" if isinstance(answer, float) and math.isnan(answer) else answer

    def _check_function(self, row: Row) -> None:
        if self._made_for is not None and row.cells[self._made_for] != self.function.name:
            other = quoted(row.cells[self._made_for])
            self.table.notes.append(f"{self.table.place(row)}: made for {other}, but judged as {self.function.name}")
            self._made_for = self._nearest = None

    def _group(self, label: str) -> str:
        if len(self._groups) < _MAX_REGIMES:
            self._groups.add(label)
        return label if label in self._groups else "other"

    def _expected(self, row: Row) -> float:
        try:
            return math.nan if self._nearest is None else self._reader.real(row, self._nearest)
        except InvalidInput:
            return math.nan
