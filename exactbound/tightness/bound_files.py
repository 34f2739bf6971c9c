"""Reads a file that holds a bound for each count of errors, as code in any language can write it."""

from exactbound.errors import InvalidInput, warn
from exactbound.files import Table, column_numbers, read_table
from exactbound.files.source import FilePath
from exactbound.files.table import Row
from exactbound.inputs import exact_float, read_count, read_share
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Real
from exactbound.results.enclosure import Side
from exactbound.results.floats import rounded_float
from exactbound.tightness.bound_values import SIDES, BoundValues, Sides, Values, warn_of_scale

_ERRORS, _EXAMPLES, _DELTA = ("k", "errors"), ("m", "examples"), ("delta", "alpha")
_SIDES: dict[Side, tuple[str, ...]] = {"lower": ("lower", "lower bound"), "upper": ("upper", "upper bound")}
_EITHER_SIDE = ("bound", "result")
_INFINITIES = {"inf": INFINITY, "infinity": INFINITY, "-inf": MINUS_INFINITY, "-infinity": MINUS_INFINITY}
_LARGEST = rational(50)
_KNOWN = (*_ERRORS, *_EXAMPLES, *_DELTA, *_SIDES["lower"], *_SIDES["upper"], *_EITHER_SIDE)


def values_in_file(path: FilePath, m: int, delta: Real, side: Sides) -> BoundValues:
    """The rows may come in any order. Columns for m and delta are optional, and must agree with those given."""
    table = read_table(path, _KNOWN)
    _require_setting(table, m, delta, side)
    rows = _rows_by_count(table, m)

    def values(name: Side) -> Values | None:
        if side not in (name, "both"):
            return None
        column = table.require(_SIDES[name] if side == "both" else (*_SIDES[name], *_EITHER_SIDE))
        numbers = _numbers(table, column, rows)
        warn_of_scale(table.source, numbers[m // 2])
        return Values.of_numbers(numbers)

    found = BoundValues(table.source, delta, values("lower"), values("upper"))
    for note in table.notes:
        warn(note)
    if side != "both" and all(table.find(names) is not None for names in _SIDES.values()):
        warn(f"{table.source} holds an interval, but only its {side} end is judged; for both ends, give --side both")
    return found


def _numbers(table: Table, column: int, rows: list[Row]) -> list[Real]:
    infinite = {row.line: _INFINITIES[cell] for row in rows if (cell := row.cells[column].lower()) in _INFINITIES}
    finite = [row for row in rows if row.line not in infinite]
    texts = zip(finite, column_numbers(table, column, "rate", rows=finite), strict=True)
    numbers = {row.line: read_share(table.place(row, column), text) for row, text in texts}
    # Clipped to 1, percentages would pass for a bound that never fails.
    if finite and compare(numbers[finite[-1].line], _LARGEST) > 0:
        raise InvalidInput(
            f"{table.place(finite[-1], column)}: {finite[-1].cells[column]} is far above 1; if these are percentages, "
            "put % in the header, and otherwise clip them to 1"
        )
    return [infinite.get(row.line) or numbers[row.line] for row in rows]


def _require_setting(table: Table, m: int, delta: Real, side: Sides) -> None:
    if (column := table.find(["side"])) is not None:
        for row in table.rows:
            if (written := row.cells[column].lower()) in SIDES and written != side:
                raise InvalidInput(f"{table.place(row, column)}: the side is {written}, not {side}; give that --side")
    if (column := table.find(_EXAMPLES)) is not None:
        for row, text in _distinct(table, column_numbers(table, column, "count")):
            if read_count(table.place(row, column), text) != m:
                raise InvalidInput(f"{table.place(row, column)}: the bound is for m = {text}, not for m = {m}")
    if (column := table.find(_DELTA)) is not None:
        for row, text in _distinct(table, column_numbers(table, column, "rate")):
            # Other code prints the float nearest to δ, with any number of digits.
            if compare(*map(_nearest_float, (read_share(table.place(row, column), text), delta))):
                raise InvalidInput(f"{table.place(row, column)}: the bound is for delta = {text}; give that --delta")


def _distinct(table: Table, texts: list[str]) -> list[tuple[Row, str]]:
    first: dict[str, Row] = {}
    for row, text in zip(table.rows, texts, strict=True):
        first.setdefault(text, row)
    return [(row, text) for text, row in first.items()]


def _nearest_float(number: Real) -> Real:
    return exact_float(min(max(rounded_float(number, "nearest", lenient=True), -1.0), 2.0))


def _rows_by_count(table: Table, m: int) -> list[Row]:
    column, rows = table.require(_ERRORS), dict[int, Row]()
    for row, text in zip(table.rows, column_numbers(table, column, "count"), strict=True):
        k = read_count(table.place(row, column), int(text) if text.isdigit() and len(text) < 20 else text)
        if k > m:
            raise InvalidInput(f"{table.place(row, column)}: k must be at most m = {m}, but is {k}")
        if k in rows:
            raise InvalidInput(f"{table.place(row, column)}: k = {k} is in {table.unit} {rows[k].line} too")
        rows[k] = row
    if missing := [k for k in range(m + 1) if k not in rows]:
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InvalidInput(f"{table.source} needs a row for every k from 0 to {m}, but lacks k = {missing[0]}{others}")
    return [rows[k] for k in range(m + 1)]
