"""The columns that people read, as plain text that each format then escapes."""

import re
from typing import NamedTuple

from exactbound.inputs import printable
from exactbound.tables.model import Contents, Entry

ABSENT = "-"
_OTHER_SPACE = re.compile(r"[^\S ]")


class Column(NamedTuple):
    heading: str
    cells: list[str]
    numeric: bool = True


def visible(text: str) -> str:
    """A name on one line, with every kind of space as a plain one."""
    return printable(_OTHER_SPACE.sub(" ", text))


def columns(contents: Contents) -> list[Column]:
    entries = [line.entry for line in contents.lines]
    is_grid, mixed = contents.delta is None, len(contents.theorems) > 1
    quantities = {entry.rate.quantity for entry in entries if entry.rate}
    is_uniform = len(quantities) == 1
    reported = f"reported {contents.name_of(quantities.pop())}" if is_uniform else "reported"
    shown = [
        Column("name", ["" if is_grid else visible(entry.name) for entry in entries], numeric=False),
        Column("theorem" if mixed else "inputs", [_inputs(entry, mixed) for entry in entries], numeric=False),
        Column("examples", [str(entry.examples) for entry in entries]),
        Column(reported, [_reported(entry, not is_uniform) for entry in entries]),
        Column(
            "mean loss" if contents.are_losses else "errors", [_errors(entry, contents.are_losses) for entry in entries]
        ),
        Column("delta", [entry.delta or "" for entry in entries]),
    ]
    for side in contents.sides:
        cells = [line.claims[side].shown + contents.unit if side in line.claims else ABSENT for line in contents.lines]
        shown.append(Column(f"{contents.measure} {'at least' if side == 'lower' else 'at most'}", cells))
    return [column for column in shown if any(column.cells)]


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
