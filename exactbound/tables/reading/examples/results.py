"""Turns a table with a row for each example into a result for each model, data set and slice."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, Table, all_clean, check_rows, column_key, column_keys, quoted
from exactbound.tables.model import Entry, Group
from exactbound.tables.reading.columns import SYNONYMS
from exactbound.tables.reading.entries import counted_entry, with_details
from exactbound.tables.reading.examples.labels import class_key, class_name, meaning
from exactbound.tables.reading.examples.outcomes import ExampleOutcomes, KeptRows
from exactbound.tables.reading.examples.reader import Judged, Pass
from exactbound.tables.reading.examples.roles import ROLES as COMPARED_ROLES
from exactbound.tables.reading.examples.roles import Roles, find_roles, names_no_model
from exactbound.tables.reading.examples.tallies import GroupTallies, Key, Tally
from exactbound.tables.reading.grouping import DATASET_HEADERS, note_near_twins
from exactbound.tables.reading.names import check_length
from exactbound.tables.reading.request import Request
from exactbound.tables.reading.sources import MAX_ROWS

ROLES = ("name", *COMPARED_ROLES)
MODEL_HEADERS = (*SYNONYMS["name"][1:], "model id", "checkpoint", "run id", "run name", "estimator", "llm")
# Under one of these the examples recur, so that a count of the rows would overstate the test set.
_REPEATS = column_keys(["seed", "trial", "repeat", "repetition", "epoch", "step"])


@dataclass
class _Part:
    """The rows of one data set and slice; and of one model, where each has rows of its own."""

    name: str | None
    group: Group
    tally: Tally
    rows: KeptRows | None


def read_examples(table: Table, start: Table, request: Request, stem: str, *, may_join: bool) -> list[Entry]:
    """`start` has the table's first rows. With `may_join`, other files may have other models on these examples."""
    roles = find_roles(table, _with_guesses(table, start, request))
    keeps_rows = request.wants_pairs and roles.id is not None and (may_join or roles.name is not None)
    parts = _read_parts(table, roles, request, keeps_rows)
    check_rows(f"the table of {table.source}", len(parts) * len(roles.models), MAX_ROWS)
    _check_sizes(table, parts, request, stem)
    note_near_twins(table, "model", (part.name for part in parts))
    note_near_twins(table, "data set", (part.group.dataset for part in parts))
    note_near_twins(table, "slice", (part.group.slice for part in parts))
    owners = dict.fromkeys(part.name for part in parts)
    names = {owner: _names(table, roles, owner, stem) for owner in owners}
    by_name: dict[str, list[Entry]] = {name: [] for each in names.values() for name in each}
    for part in _sorted(parts):
        for model, name in enumerate(names[part.name]):
            for text in (name, *part.group):
                check_length(text or "", table.source)
            errors, examples = part.tally.errors[model], part.tally.examples
            entry = with_details(counted_entry(name, table.source, errors, examples, part.group, request), table)
            by_name[name].append(replace(entry, outcomes=ExampleOutcomes(part.tally, model, part.rows)))
    return [entry for entries in by_name.values() for entry in entries]


def _check_sizes(table: Table, parts: Sequence[_Part], request: Request, stem: str) -> None:
    sizes: Counter[tuple[str | None, str | None]] = Counter()
    for part in parts:
        sizes[part.name, part.group.dataset] += part.tally.examples
    for (_, dataset), size in sizes.items():
        request.check_size(table.source, dataset or stem, size)


def _with_guesses(table: Table, start: Table, request: Request) -> dict[str, Sequence[str]]:
    """The caller's columns, and those that only a table of results has a use for."""
    chosen = dict(request.columns)
    taken = {column_key(header) for role, headers in chosen.items() if role != "slice" for header in headers}
    free = {column_key(header): header for header in table.columns if column_key(header) not in taken}
    for role, usual in (("name", MODEL_HEADERS), ("dataset", DATASET_HEADERS)):
        found = [free[key] for key in map(column_key, usual) if key in free]
        if role not in chosen and found:
            chosen[role] = found[:1]
    if "name" not in chosen and "name" in free:
        names = _first_cells(start, free["name"])
        if 2 * len(set(names)) <= len(names):
            chosen["name"] = [free["name"]]
        else:
            doubt = f"column {quoted(free['name'])} seems to name the examples; if it names the models, give --column"
            table.notes.append(Caution(f"{table.source}: {doubt} {quoted('name=' + free['name'])}"))
    sliced = set(map(column_key, chosen.get("slice", ())))
    for header in (free[key] for key in free if key in _REPEATS and key not in sliced):
        doubt = f"each row counts as another example, whatever column {quoted(header)} says; if the examples recur"
        table.notes.append(Caution(f"{table.source}: {doubt}, give --column {quoted(f'slice={header}')}"))
    return chosen


def _first_cells(start: Table, header: str) -> list[str]:
    return [row.cells[start.columns.index(header)] for row in start.rows] if header in start.columns else []


def _read_parts(table: Table, roles: Roles, request: Request, keeps_rows: bool) -> list[_Part]:
    rows, tallies = Pass(table, roles, request.decimal, pools_slices=False), GroupTallies(len(roles.models))
    kept: dict[Key, KeptRows] = {}
    for judged in rows:
        labels = [judged.names, judged.datasets, _slices(table, roles, judged)]
        tallies.add(labels, judged.wrong)
        if keeps_rows:
            _keep(kept, table, judged, labels, rows)
    parts: dict[Key, _Part] = {}
    for key, tally in tallies.totals().items():
        name, dataset, label = key
        part = _Part(name, Group(dataset, label and class_name(label)), tally, kept.get(key))
        first = parts.setdefault((name, dataset, label and class_key(label)), part)
        if first is not part:
            first.tally.include(tally)
            if first.rows is not None and part.rows is not None:
                first.rows.include(part.rows)
    return list(parts.values())


def _slices(table: Table, roles: Roles, judged: Judged) -> Sequence[str] | None:
    if roles.slice is None:
        return None
    cells = all_clean(judged.batch.column(roles.slice))
    if not all(cells):
        place = table.at(judged.batch.lines[cells.index("")], roles.slice)
        raise InvalidInput(f"{place}: the slice is missing; fill it in, or pool the slices with --column slice=")
    return cells


def _keep(
    kept: dict[Key, KeptRows], table: Table, judged: Judged, labels: list[Sequence[str] | None], rows: Pass
) -> None:
    members: dict[Key, list[int]] = {}
    absent = [None] * len(judged.ids)
    for row, key in enumerate(zip(*(column or absent for column in labels), strict=True)):
        members.setdefault(key, []).append(row)
    truths = rows.labels.meanings(judged.truths)
    for key, some in members.items():
        new = KeptRows(
            table.at,
            [bytearray(map(wrong.__getitem__, some)) for wrong in judged.wrong],
            [judged.batch.lines[row] for row in some],
            [judged.ids[row] for row in some],
            [truths[row] for row in some] if truths else [],
        )
        if kept.setdefault(key, new) is not new:
            kept[key].include(new)


def _names(table: Table, roles: Roles, owner: str | None, stem: str) -> list[str]:
    """One for each column of results."""
    (first, *others) = roles.models
    if owner is not None:
        return [f"{owner}, {model.name}" for model in roles.models] if others else [owner]
    headers = [table.columns[column] for column in (first.prediction, first.is_correct) if column is not None]
    if not others and names_no_model(headers[0]):
        return [stem]
    return [model.name for model in roles.models]


def _sorted(parts: list[_Part]) -> list[_Part]:
    """Data sets in the order in which they came, and slices as a person would sort them."""
    order = {dataset: rank for rank, dataset in enumerate(dict.fromkeys(part.group.dataset for part in parts))}
    return sorted(parts, key=lambda part: (order[part.group.dataset], _natural(part.group.slice or "")))


def _natural(label: str) -> tuple[int, Decimal, list[tuple[str, Decimal]]]:
    if isinstance(number := meaning(label), Decimal) and number.is_finite():
        return 0, number, []
    runs = re.findall(r"([^0-9]*)([0-9]*)", label.casefold())
    return 1, Decimal(0), [(text, Decimal(digits or -1)) for text, digits in runs]
