"""Vector files: their columns, how they are written, and how every version of them is read.

A later format may add columns at the end. It never renames or drops one, or changes what one means.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, TypeAlias

import exactbound
from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, open_table
from exactbound.files.source import FilePath
from exactbound.files.table import quoted
from exactbound.inputs import read_choice
from exactbound.registry import FUNCTIONS
from exactbound.results.floats import Floats
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype, read_dtype
from exactbound.testing.row_reader import RowReader, column_of
from exactbound.testing.vector_sets.generation import Sweep, Vector, drawable_regimes
from exactbound.workers import run_chunks

FileFormat: TypeAlias = Literal["csv", "json"]
FILE_FORMATS: tuple[FileFormat, ...] = ("csv", "json")
NEWEST_FORMAT = 2

ANSWERS = ("value", *Floats._fields, "regime")
PROVENANCE = ("function", "format_version", "version", "seed", "command")
# What format 2 adds. Vectors for float64 need none of it, so they are written in format 1.
ROUNDINGS32 = ("nearest32", "down32", "up32")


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
        sweep, dtype = self.sweep, self.sweep.scope.dtype
        provenance = (sweep.name, 1 if dtype == FLOAT64 else 2, exactbound.__version__, sweep.seed, self._command)
        rows = []
        for case in sweep.cases(block):
            added = () if dtype == FLOAT64 else (dtype.name, *case.roundings(sweep.function, dtype))
            rows.append((*case.arguments, case.value, *case.floats, case.regime, *provenance, *added))
        if self.file_format == "csv":
            # No cell holds a comma, a quote or a line end, so none needs quoting.
            return "".join(",".join(map(str, row)) + "\n" for row in rows)
        # JSON has no number for an infinity.
        cells = ([str(cell) if cell in (math.inf, -math.inf) else cell for cell in row] for row in rows)
        records = (json.dumps(dict(zip(self._columns, row, strict=True))) for row in cells)
        return ",\n".join(records) + ("\n" if block.stop == sweep.count else ",\n")

    @property
    def _columns(self) -> tuple[str, ...]:
        added = () if self.sweep.scope.dtype == FLOAT64 else ("dtype", *ROUNDINGS32)
        return *self.sweep.function.arguments, *ANSWERS, *PROVENANCE, *added

    @property
    def _command(self) -> str:
        """The command that makes this same file. Options that change no byte of it are left out."""
        sweep = self.sweep
        chosen = () if sweep.regimes == drawable_regimes(sweep.function, None, sweep.scope) else sweep.regimes
        options = f"--count {sweep.count} --seed {sweep.seed} --format {self.file_format}"
        if sweep.scope.dtype != FLOAT64:
            options += f" --dtype {sweep.scope.dtype.name}"
        if sweep.scope.max_examples is not None:
            options += f" --max-examples {sweep.scope.max_examples}"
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
    with open_table(path, (*ANSWERS, *PROVENANCE)) as table:
        column = cache(partial(column_of, table))
        for name in (*ANSWERS, "function", "format_version"):
            column(name)
        readers: dict[tuple[str, Dtype], RowReader] = {}
        for row in table.rows:
            dtype = FLOAT64
            if _read_version(table, row, column("format_version")) > 1:
                dtype = read_dtype(f"{table.place(row)}: the dtype", row.cells[column("dtype")])
            name = read_choice(f"{table.place(row)}: the function", row.cells[column("function")], FUNCTIONS)
            if (name, dtype) not in readers:
                readers[name, dtype] = RowReader(table, FUNCTIONS[name], dtype)
            reader = readers[name, dtype]
            arguments = dict(zip(FUNCTIONS[name].arguments, reader.arguments(row), strict=True))
            _, nearest, down, up = (reader.reference(row, column(key)) for key in ("value", *Floats._fields))
            narrow = [reader.reference(row, column(key), FLOAT32) for key in ROUNDINGS32 if dtype == FLOAT32]
            value, regime = str(row.cells[column("value")]), row.cells[column("regime")]
            yield Vector(name, arguments, value, nearest, down, up, regime, dtype.name, *narrow)


def _read_version(table: Table, row: Row, column: int) -> int:
    written = row.cells[column]
    if written.removesuffix(".0") not in map(str, range(1, NEWEST_FORMAT + 1)):
        raise InvalidInput(
            f"{table.place(row, column)}: format {quoted(written)} is unknown to exactbound {exactbound.__version__}, "
            f"which reads formats up to {NEWEST_FORMAT}; upgrade it"
        )
    return int(written.removesuffix(".0"))
