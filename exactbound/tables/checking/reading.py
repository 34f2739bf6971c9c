"""Reads each source's results, with the bounds that it prints for them and the confidence that it states."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files import Table, column_key
from exactbound.files.table import OpenNames, quoted
from exactbound.inputs import DEFAULT_DELTA, read_delta, refusal
from exactbound.tables.checking import own_csv
from exactbound.tables.checking.meaning import Interpreter, Stated
from exactbound.tables.checking.printed import BOUND_ROLES, Level, Separator, is_understood
from exactbound.tables.model import Entry
from exactbound.tables.reading.columns import RESULT_ROLES, ROLE_NAMES, ROLES, SYNONYMS, known_names, role_of
from exactbound.tables.reading.confusion import has_counts
from exactbound.tables.reading.entries import read_entries
from exactbound.tables.reading.gathering import listed_sources
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.sources import load

_LEVEL_HEADERS = {"confidence", "confidencelevel", "conflevel", "cilevel", "level", "alpha", "delta", "δ"}


@dataclass
class Paper:
    """All that was read."""

    entries: list[Entry] = field(default_factory=list)  # each with its delta
    stated: list[list[Stated]] = field(default_factory=list)  # for each entry
    simultaneous: bool = False
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_paper(source: Any, request: Request, delta: str | None, accuracy: bool) -> Paper:
    """With `delta` None, a file's own confidence applies, or else the default."""
    for role in request.columns:
        if column_key(role) not in (*BOUND_ROLES, *ROLE_NAMES):
            raise refusal("a column's role", role, "one of " + ", ".join([*BOUND_ROLES, *ROLES]))
    known = OpenNames([*(header for headers in request.columns.values() for header in headers), *known_names({})])
    known.fits = is_understood
    paper = Paper()
    for each in listed_sources(source):
        _add(paper, _without_rules(load(each, known, request.encoding, request.sheet)), request, delta, accuracy)
    return paper


def _without_rules(table: Table) -> Table:
    """A pasted Markdown table has a line of dashes under its header."""
    return replace(table, rows=[row for row in table.rows if not re.fullmatch("[-:]{3,}", "".join(row.cells))])


def _add(paper: Paper, table: Table, request: Request, delta: str | None, accuracy: bool) -> None:
    is_own = own_csv.is_own(table)
    separator = Separator(table, request.columns, request.decimal, is_own=is_own)
    if not separator.rate_columns:
        _check_not_confusion(table, request)
    found = separator.separated()
    ends, request = found.ends, replace(request, columns=found.mapping)
    if is_own:
        entries, ends = own_csv.own_entries(found.rest, request), own_csv.own_ends(table, ends)
        paper.simultaneous |= own_csv.says_simultaneous(table)
        for entry in entries:
            _agreed([Level(entry.delta or "", entry.place)], delta)
    else:
        level = _agreed(found.levels, delta)
        if delta is None and not found.levels:
            found.remarks += _unread_levels(table)
        entries = [replace(entry, delta=level) for entry in read_entries(found.rest, request)]
    by_line = {row.line: entry for row, entry in zip(table.rows, entries, strict=True)}
    correct = {column_key(name) for name in SYNONYMS["correct"]}
    counts_correct = "correct" in request.columns or any(column_key(name) in correct for name in table.columns)
    interpreter = Interpreter(table, by_line, found.rates, request.unit, accuracy, counts_correct, found.remarks)
    paper.stated += interpreter.stated(ends).values()
    paper.entries += entries
    paper.notes += table.notes
    paper.remarks += found.remarks


def _check_not_confusion(table: Table, request: Request) -> None:
    roles = {*map(role_of, table.columns), *(ROLE_NAMES.get(column_key(role)) for role in request.columns)}
    if has_counts(table) and roles.isdisjoint(RESULT_ROLES):
        raise InvalidInput(
            f"{table.source}: holds confusion counts, but --check needs one result in each row; give a row for each "
            "measure, with columns 'correct', 'examples' and, for its bounds, 'accuracy lower' and 'accuracy upper'. "
            "For a sensitivity, correct is TP and examples is TP + FN"
        )


def _unread_levels(table: Table) -> list[str]:
    """Such a column may as well hold a mean score, a setting or a change."""
    return [
        f"{table.source}, column {quoted(header)} was not read as the level; if it is, give --delta or --confidence."
        for header in table.columns
        if column_key(header) in _LEVEL_HEADERS
    ]


def _agreed(levels: list[Level], given: str | None) -> str:
    if not levels:
        return given or str(DEFAULT_DELTA)
    first = levels[0]
    for level in levels:
        if _differ(level.delta, first.delta):
            raise InvalidInput(
                f"{level.place}: its confidence means delta {level.delta}, but that of {first.place} means "
                f"{first.delta}; check one at a time, with --column"
            )
    if given is not None and _differ(given, first.delta):
        raise InvalidInput(
            f"{first.place}: the file's confidence means delta {first.delta}, but delta {given} was asked for; "
            "drop --delta or --confidence, or change the file"
        )
    return first.delta


def _differ(one: str, other: str) -> bool:
    return one != other and read_delta(one) != read_delta(other)
