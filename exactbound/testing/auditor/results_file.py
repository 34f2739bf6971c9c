"""Reads another program's results, in chunks to be judged. Only the arguments and `result` are trusted."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput, Undecided
from exactbound.files import Row, Table
from exactbound.files.source import FilePath
from exactbound.files.table import RaggedRow, listed, quoted
from exactbound.inputs import printable, refusal
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.drawing import each_regime
from exactbound.testing.row_reader import RowReader, column_of

UNLABELLED = "unlabelled"

_CHUNK = 100
_MAX_REGIMES = 50
_MAX_LABEL = 40
_MAX_LISTED = 1000
_MAX_IN_MESSAGE = 10
_SAMPLE_BYTES = 1 << 16


class Result(NamedTuple):
    place: str
    regime: str
    arguments: Arguments
    answer: float
    expected: float  # the file's own `nearest`, or NaN; it only shows whether the arguments lost digits


class BadRow(NamedTuple):
    place: str  # such as "line 7"
    kind: type[InvalidInput] | type[Undecided]
    reason: str  # names the file and the place


@dataclass
class Omissions:
    """The rows that got no verdict, in memory that doesn't grow with their number."""

    left_out: int = 0  # by the choice of regimes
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
    return frozenset(_label(str(regime)) for regime in given)


def _label(cell: str) -> str:
    return printable(" ".join(cell.split())) or UNLABELLED


@dataclass
class ResultsFile:
    """One pass over the rows in the `chosen` regimes. Other rows, and a fault that ends it, go to `omissions`."""

    table: Table
    function: Definition
    chosen: frozenset[str]
    omissions: Omissions

    def __post_init__(self) -> None:
        self._reader, self._result = RowReader(self.table, self.function), column_of(self.table, "result")
        self._regime = self.table.find(["regime"])
        self._nearest = self.table.find(["nearest"])
        self._made_for = self.table.find(["function"])
        self._groups: set[str] = set()

    def chunks(self) -> Iterator[list[Result | BadRow]]:
        results = (self._read(row, label) for row, label in self._chosen_rows())
        while chunk := list(islice(results, _CHUNK)):
            yield chunk

    def _chosen_rows(self) -> Iterator[tuple[Row, str]]:
        found: set[str] = set()
        others: set[str] = set()
        try:
            for row in self.table.rows:
                label = _label("" if self._regime is None else row.cells[self._regime])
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
        try:
            arguments = self._reader.arguments(row)
            answer = self._reader.result(row, self._result)
        except InvalidInput as fault:
            return BadRow(place, type(fault), str(fault))
        return Result(place, self._group(label[:_MAX_LABEL]), arguments, answer, self._expected(row))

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
