"""Holds a results file against its vectors. Each vector needs a row of its own, with exactly its arguments."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.files.table import listed
from exactbound.inputs import printable
from exactbound.testing.auditor.judging import MISSING
from exactbound.testing.auditor.results_file import BadRow, Result, label_of
from exactbound.testing.calls import Arguments
from exactbound.testing.dtypes import DTYPES, FLOAT64
from exactbound.testing.vector_sets.files import read_vectors


class _Waiting(NamedTuple):
    number: int  # counted from 1
    regime: str


class RollCall:
    def __init__(self, path: FilePath, function: Definition) -> None:
        self.source = "standard input" if path == "-" else printable(str(path))
        self._waiting: dict[Arguments, list[_Waiting]] = {}
        dtypes = set()
        for number, vector in enumerate(read_vectors(path), 1):
            if vector.function != function.name:
                raise InvalidInput(f"{self.source}: vector {number} is of {vector.function}, not of {function.name}")
            waiting = _Waiting(number, label_of(vector.regime))
            self._waiting.setdefault(tuple(vector.arguments.values()), []).append(waiting)
            dtypes.add(DTYPES[vector.dtype])
        self.dtype = dtypes.pop() if len(dtypes) == 1 else FLOAT64
        # For the rows that answer no vector: how many, and the place of the first.
        self._strays, self._first_stray = 0, ""
        self._repeats, self._first_repeat = 0, ""

    def require_regimes(self, chosen: frozenset[str]) -> None:
        regimes = {waiting.regime for each in self._waiting.values() for waiting in each}
        if absent := sorted(chosen - regimes):
            raise InvalidInput(
                f"{self.source}: no vector is in the regime {listed(absent, 'or')}; "
                f"it has {listed(sorted(regimes), 'and')}"
            )

    def called(self, rows: Iterable[Result | BadRow]) -> Iterator[Result | BadRow]:
        """The rows, each in its vector's regime; then a missing result for each vector that is left."""
        for row in rows:
            yield row if isinstance(row, BadRow) else self._matched(row)
        left = [(waiting, arguments) for arguments, each in self._waiting.items() for waiting in each]
        for (number, regime), arguments in sorted(left):
            yield Result(f"vector {number}", regime, arguments, MISSING)

    def _matched(self, row: Result) -> Result:
        waiting = self._waiting.get(row.arguments)
        if waiting:
            # Two regimes may have drawn the same arguments.
            mine = next((each for each in waiting if each.regime == row.regime), waiting[0])
            waiting.remove(mine)
            return row._replace(regime=mine.regime)
        if waiting is None:
            self._strays, self._first_stray = self._strays + 1, self._first_stray or row.place
        else:
            self._repeats, self._first_repeat = self._repeats + 1, self._first_repeat or row.place
        return row

    def notes(self, results: str) -> list[str]:
        notes = []
        if self._strays:
            notes.append(
                f"{results}: in {self._strays} rows, first at {self._first_stray}, the arguments are those of no "
                f"vector in {self.source}; they were judged as written, so if they lost digits, write them with %.17g"
            )
        if self._repeats:
            notes.append(
                f"{results}: {self._repeats} rows, first at {self._first_repeat}, repeat an earlier row's arguments; "
                "each was judged"
            )
        return notes
