"""Vector files: their columns, how they are written, and how every version of them is read.

A later format may add columns at the end. It never renames or drops one, or changes what one means.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Literal, TypeAlias

import exactbound
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, open_table
from exactbound.files.source import FilePath
from exactbound.files.table import quoted
from exactbound.inputs import read_choice
from exactbound.registry import FUNCTIONS
from exactbound.results.floats import Floats
from exactbound.testing.cases.drawing import regimes_of
from exactbound.testing.row_reader import RowReader, column_of
from exactbound.testing.vector_sets.generation import Sweep, Vector
from exactbound.workers import run_chunks

FileFormat: TypeAlias = Literal["csv", "json"]
FILE_FORMATS: tuple[FileFormat, ...] = ("csv", "json")
FORMAT_VERSION = 1

ANSWERS = ("value", *Floats._fields, "regime")
PROVENANCE = ("function", "format_version", "version", "seed", "command")


@dataclass(frozen=True)
class Writer:
    sweep: Sweep
    file_format: FileFormat

    def pieces(self, executor: Executor | None, progress: Callable[[int], object]) -> Iterator[str]:
        """The text of the file, a block at a time. `progress` hears how many vectors are done."""
        as_csv = self.file_format == "csv"
        yield ",".join(self._columns) + "\n" if as_csv else "[\n"
        done = 0
        for text in run_chunks(self.block_text, self.sweep.blocks, executor=executor):
            yield text
            done += text.count("\n")
            progress(done)
        if not as_csv:
            yield "]\n"

    def block_text(self, block: range) -> str:
        sweep = self.sweep
        provenance = (sweep.name, FORMAT_VERSION, exactbound.__version__, sweep.seed, self._command)
        rows = [(*case.arguments, case.value, *case.floats, case.regime) for case in sweep.cases(block)]
        if self.file_format == "csv":
            # No cell holds a comma, a quote or a line end, so none needs quoting.
            ending = "".join(f",{cell}" for cell in provenance) + "\n"
            return "".join(",".join(map(str, row)) + ending for row in rows)
        # JSON has no number for an infinity.
        cells = ([str(cell) if cell in (math.inf, -math.inf) else cell for cell in row] for row in rows)
        records = (json.dumps(dict(zip(self._columns, (*row, *provenance), strict=True))) for row in cells)
        return ",\n".join(records) + ("\n" if block.stop == sweep.count else ",\n")

    @property
    def _columns(self) -> tuple[str, ...]:
        return *self.sweep.function.arguments, *ANSWERS, *PROVENANCE

    @property
    def _command(self) -> str:
        """The command that makes this same file. Options that change no byte of it are left out."""
        sweep = self.sweep
        chosen = () if sweep.regimes == regimes_of(sweep.function) else sweep.regimes
        options = f"--count {sweep.count} --seed {sweep.seed} --format {self.file_format}"
        return f"exactbound vectors {sweep.name} {options}" + "".join(f" --regime {regime}" for regime in chosen)


def read_vectors(path: FilePath) -> Iterator[Vector]:
    """Read a file written by `exactbound vectors`, in this version or any earlier one.

    Parameters
    ----------
    path : str or path
        A CSV or JSON file; "-" is standard input.

    Yields
    ------
    Vector
        As written. The arguments are checked, but the values are not computed again.

    Raises
    ------
    InvalidInput
        On reaching a row that cannot be read, or whose format is newer than this version.

    Examples
    --------
    >>> from pathlib import Path
    >>> from exactbound.testing import read_vectors
    >>> header = "x,value,nearest,down,up,regime,function,format_version"
    >>> _ = Path("vectors.csv").write_text(header + "\\n0.0,0.5,0.5,0.5,0.5,edges,gaussian_tail,1\\n")
    >>> [(vector.arguments, vector.nearest) for vector in read_vectors("vectors.csv")]
    [({'x': 0.0}, 0.5)]
    """
    known = (*ANSWERS, *PROVENANCE)
    with open_table(path, known) as table:
        columns = {name: column_of(table, name) for name in (*ANSWERS, "function", "format_version")}
        readers: dict[str, RowReader] = {}
        for row in table.rows:
            _check_version(table, row, columns["format_version"])
            name = read_choice(f"{table.place(row)}: the function", row.cells[columns["function"]], FUNCTIONS)
            function = FUNCTIONS[name]
            if name not in readers:
                readers[name] = RowReader(table, function)
            arguments = dict(zip(function.arguments, readers[name].arguments(row), strict=True))
            numbers = []
            for key in ("value", *Floats._fields):
                numbers.append(readers[name].result(row, columns[key]))
                if math.isnan(numbers[-1]):
                    raise InvalidInput(f"{table.place(row, columns[key])}: the number is missing; write the file again")
            value, regime = str(row.cells[columns["value"]]), row.cells[columns["regime"]]
            yield Vector(name, arguments, value, numbers[1], numbers[2], numbers[3], regime)


def _check_version(table: Table, row: Row, column: int) -> None:
    written = row.cells[column]
    if written.removesuffix(".0") not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InvalidInput(
            f"{table.place(row, column)}: format {quoted(written)} is unknown to exactbound {exactbound.__version__}, "
            f"which reads formats up to {FORMAT_VERSION}; upgrade it"
        )
