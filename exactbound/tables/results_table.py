"""From a user's results to a certified table."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from exactbound.bounds.reported_rates import read_tally
from exactbound.files.number_text import read_mark
from exactbound.inputs import DEFAULT_DELTA, Count, Number, read_choice, read_count, read_flag, refusal
from exactbound.tables.certified import CertifiedTable
from exactbound.tables.computing import Display, compute, delta_text
from exactbound.tables.notes import level_cautions, told
from exactbound.tables.reading.cells import Cells
from exactbound.tables.reading.columns import UNITS, Columns, known_names, read_mapping
from exactbound.tables.reading.entries import read_entries, read_theorem
from exactbound.tables.reading.rate_column import MAX_RATE_PLACES
from exactbound.tables.reading.sources import load
from exactbound.tables.saving import identity_of_input


def table(
    source: str | os.PathLike[str] | Iterable[Any],
    *,
    delta: Number | None = DEFAULT_DELTA,
    confidence: Number | None = None,
    examples: Count | None = None,
    theorem: str | None = None,
    sides: str = "both",
    simultaneous: bool = False,
    accuracy: bool = False,
    percent: bool = False,
    places: Count | None = None,
    significant: Count | None = None,
    columns: Mapping[str, str | None] | None = None,
    rate_unit: str | None = None,
    rate_places: Count | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> CertifiedTable:
    """Bound the true error of each row of a file, a list of records or a pandas DataFrame.

    A row has a `name`, its `examples`, and one of `errors`, `correct`, `error rate` and `accuracy`.
    `columns` maps such roles to other headers. What was skipped or assumed is in the result's `notes`,
    and is also a warning if it bears on the numbers.
    """
    display = Display.chosen(sides, accuracy, percent, places, significant)
    level, at_once = delta_text(delta, confidence), read_flag("simultaneous", simultaneous)
    size = None if examples is None else _read_examples(examples)
    chosen = None if theorem is None else read_theorem(theorem)
    unit = None if rate_unit is None else read_choice("rate_unit", rate_unit, UNITS)
    rounding = None if rate_places is None else read_count("rate_places", rate_places, 0, MAX_RATE_PLACES)
    mark = read_mark(decimal)
    mapping = read_mapping(columns)

    rows = load(source, known_names(mapping), encoding, sheet)
    entries = read_entries(Cells(rows, mark), Columns(rows, mapping, unit), chosen, size, rounding)
    contents = compute(entries, level, at_once, display)
    return CertifiedTable(contents, told([*rows.notes, *level_cautions([level])]), identity_of_input(source))


def _read_examples(value: Count) -> int:
    if not isinstance(value, str):
        return read_count("examples", value, 1)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", value.strip()):
        raise refusal("examples", value, "written without a thousands separator")
    return read_tally("examples", value, 1)
