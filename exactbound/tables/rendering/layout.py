"""The columns that people read, as plain text that each format then escapes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactbound.inputs import printable
from exactbound.tables.model import Contents, Entry, Group
from exactbound.tables.rendering.compact import difference_cell, result_cell

ABSENT = "-"
_OTHER_SPACE = re.compile(r"[^\S ]")


class Column(NamedTuple):
    heading: str
    cells: list[str]
    numeric: bool = True
    bold: frozenset[int] = frozenset()  # the rows whose cell is
    has_intervals: bool = False  # cells such as 76.1 [75.6, 76.6], under a heading that may hold the user's names


def visible(text: str) -> str:
    """A name on one line, with every kind of space as a plain one."""
    return printable(_OTHER_SPACE.sub(" ", text))


def columns(contents: Contents) -> list[Column]:
    shown = _pivoted(contents) if contents.style.pivot else _long(contents)
    return [column for column in shown if any(column.cells)]


def _long(contents: Contents) -> list[Column]:
    entries, places = [line.entry for line in contents.lines], range(len(contents.lines))
    is_grid, mixed = contents.delta is None, len(contents.theorems) > 1
    shown = [
        _words("name", ["" if is_grid else entry.label for entry in entries]),
        _words("dataset", [entry.dataset or "" for entry in entries]),
        _words("slice", [entry.slice or "" for entry in entries]),
        _words("theorem" if mixed else "inputs", [_inputs(entry, mixed) for entry in entries]),
        Column("examples", [str(entry.examples) for entry in entries]),
    ]
    if contents.style.compact:
        shown.append(_results(contents, _with_unit(contents, contents.measure), places))
    else:
        shown += _in_full(contents, entries)
    return [*shown, *_differences(contents, f"minus {contents.style.baseline}", places)]


def _in_full(contents: Contents, entries: list[Entry]) -> list[Column]:
    quantities = {entry.rate.quantity for entry in entries if entry.rate}
    is_uniform = len(quantities) == 1
    reported = f"reported {contents.name_of(quantities.pop())}" if is_uniform else "reported"
    shown = [
        Column(reported, [_reported(entry, not is_uniform) for entry in entries]),
        Column("mean loss" if contents.are_losses else "errors", [_errors(e, contents.are_losses) for e in entries]),
        Column("delta", [entry.delta or "" for entry in entries]),
    ]
    for side in contents.sides:
        cells = [line.claims[side].shown + contents.unit if side in line.claims else ABSENT for line in contents.lines]
        heading = f"{contents.measure} {'at least' if side == 'lower' else 'at most'}"
        shown.append(Column(heading, cells, bold=contents.bold_lines))
    return shown


def _pivoted(contents: Contents) -> list[Column]:
    groups: dict[Group, dict[str, int]] = {}
    for index, line in enumerate(contents.lines):
        groups.setdefault(line.entry.group, {})[line.entry.label] = index
    labels = list(dict.fromkeys(line.entry.label for line in contents.lines))
    shown = [_words("name", labels)]
    for group, by_label in groups.items():
        places, title = [by_label.get(label) for label in labels], group.title
        shown.append(_results(contents, title or _with_unit(contents, contents.measure), places))
        shown += _differences(contents, f"{title} minus {contents.style.baseline}".lstrip(), places)
    return shown


def _words(heading: str, cells: list[str]) -> Column:
    return Column(heading, list(map(visible, cells)), numeric=False)


def _with_unit(contents: Contents, heading: str) -> str:
    return f"{heading} (%)" if contents.percent else heading


def _results(contents: Contents, heading: str, places: Sequence[int | None]) -> Column:
    """`places` has the line that stands in each row, if any."""
    cells = [ABSENT if index is None else result_cell(contents, index) for index in places]
    bold = frozenset(row for row, index in enumerate(places) if index in contents.bold_lines)
    return Column(visible(heading), cells, bold=bold, has_intervals=True)


def _differences(contents: Contents, heading: str, places: Sequence[int | None]) -> list[Column]:
    if not any(index in contents.differences for index in places):
        return []
    cells = [
        difference_cell(contents, index) if index is not None and index in contents.differences else ABSENT
        for index in places
    ]
    return [Column(visible(heading), cells, has_intervals=True)]


def _inputs(entry: Entry, named: bool) -> str:
    inputs = ", ".join(f"{name} {value}" for name, value in entry.inputs.items())
    return ", ".join(filter(None, [entry.theorem.name, inputs])) if named else inputs


def _reported(entry: Entry, named: bool) -> str:
    if entry.rate is None:
        return ""
    return f"{entry.rate.quantity} {entry.rate.written}" if named else entry.rate.written


def _errors(entry: Entry, are_losses: bool) -> str:
    least, greatest = entry.worst("lower"), entry.worst("upper")
    is_range = least != greatest and (entry.errors is not None or entry.theorem.lower is not None)
    shown = f"{least} to {greatest}" if is_range else str(greatest)
    return f"rate {shown}" if entry.errors is None and not are_losses else shown
