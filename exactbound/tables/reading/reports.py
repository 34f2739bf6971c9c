"""Reads scikit-learn's classification report as each class's recall, on its support."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files import Row, Table, column_key, says_percent
from exactbound.files.table import Caution, check_rows, clean, column_keys, listed, quoted
from exactbound.tables.model import Entry
from exactbound.tables.reading import sources
from exactbound.tables.reading.cells import Cells
from exactbound.tables.reading.columns import Columns, Unit, possible_units, role_of
from exactbound.tables.reading.entries import read_entries
from exactbound.tables.reading.exact_recalls import with_exact_recalls
from exactbound.tables.reading.examples.labels import class_name
from exactbound.tables.reading.grouping import CLASS_HEADERS, DATASET_HEADERS
from exactbound.tables.reading.request import Request

ROLES = ("name", "dataset", "slice")
_MEASURES = ("precision", "recall", "f1-score", "support")
_AVERAGE_NAMES = ("accuracy", "macro avg", "weighted avg", "micro avg", "samples avg", "avg / total")
HEADERS = (*_MEASURES, *_AVERAGE_NAMES)
_AVERAGES = column_keys(_AVERAGE_NAMES)
# Such a row pools the classes, so it is none of them.
_POOLED = _AVERAGES | column_keys(["macro average", "weighted average", "micro average", "overall"])
# A class may be called so too.
_MAYBE_CLASSES = column_keys(["accuracy", "overall"])
_NEEDED = {"recall", "support"}
_MEASURE_KEYS = column_keys([*_MEASURES, "f1", "f-score"])
_UNNAMED = ("", "unnamed0", "index", "level1")
_REMARK = "The accuracy on one class is its recall."

_PRINTED_HEADER = re.compile(r"\s*precision +recall +f1-score +support\s*")
_PRINTED_ACCURACY = re.compile(r"accuracy +\S+ +\S+")
_PRINTED_NUMBER = re.compile(r"\d[\d.e+-]*|nan")


def is_report(table: Table) -> bool:
    return set(map(column_key, table.columns)) >= _NEEDED or _column_of_measures(table) is not None


def is_only_measures(table: Table) -> bool:
    """Whether each row is a measure, so that none can be a model."""
    column = _column_of_measures(table)
    return column is not None and all(column_key(row.cells[column]) in _MEASURE_KEYS for row in table.rows)


def _column_of_measures(table: Table) -> int | None:
    """There is one if the classes run across, as in a DataFrame of the report's dictionary."""
    start = list(islice(table.rows, 2 * len(_MEASURES)))
    for column in range(len(table.columns)):
        if {column_key(row.cells[column]) for row in start} >= {*_NEEDED, "precision"}:
            return column
    return None


def is_nested(document: Any) -> bool:
    if not isinstance(document, Mapping):
        return False
    scores = [value for key, value in document.items() if key != "accuracy"]
    return bool(scores) and all(isinstance(each, Mapping) and each.keys() >= _NEEDED for each in scores)


def is_printed(lines: Iterable[str]) -> bool:
    return any(map(_PRINTED_HEADER.fullmatch, map(clean, lines)))


def nested_table(name: str, document: Mapping[Any, Any]) -> Table:
    """From `output_dict=True`."""
    check_rows(name, len(document), sources.MAX_ROWS)
    rows = [
        Row(number, tuple(map(sources.as_cell, (label, scores["recall"], scores["support"]))))
        for number, (label, scores) in enumerate(document.items(), 1)
        if isinstance(scores, Mapping)
    ]
    return Table(name, ("class", "recall", "support"), rows, "record")


def printed_table(name: str, lines: Iterable[str]) -> Table:
    rows: list[Row] = []
    table = Table(name, ("class", *_MEASURES), rows, "line")
    has_begun, has_ended, skipped = False, False, []
    for number, line in enumerate(map(clean, lines), 1):
        if _PRINTED_HEADER.fullmatch(line):
            if has_begun:
                raise InvalidInput(f"{table.at(number)}: a second report starts here; give each a file of its own")
            has_begun = True
        elif not line or _PRINTED_ACCURACY.fullmatch(line):
            continue
        elif has_begun and (cells := _printed_cells(line)) and (not has_ended or column_key(cells[0]) in _AVERAGES):
            rows.append(Row(number, cells))
            check_rows(name, len(rows), sources.MAX_ROWS)
            has_ended = has_ended or column_key(cells[0]) in _AVERAGES - _MAYBE_CLASSES
        elif has_ended or not has_begun:
            skipped.append(number)
        else:
            raise InvalidInput(
                f"{table.at(number)}: {quoted(line)} is not a class and its four numbers; correct or delete the line"
            )
    if skipped:
        table.notes.append(f"{table.at(skipped[0])}: skipped this text, like any other outside the report")
    return table


def _printed_cells(line: str) -> tuple[str, ...]:
    """A class's name may hold spaces and numbers, so the line is split from its end."""
    cells = tuple(line.rsplit(maxsplit=len(_MEASURES)))
    return cells if len(cells) > len(_MEASURES) and all(map(_PRINTED_NUMBER.fullmatch, cells[1:])) else ()


def read_report(table: Table, request: Request, stem: str) -> list[Entry]:
    """The report becomes a table with a row for each class, whose recall is then read as any rate is."""
    if (measures := _column_of_measures(table)) is not None:
        table = _turned(table, measures)
    recall, support = table.require(["recall"]), table.require(["support"])
    label = _class_column(table, request)
    averages = _lines_of_averages(table, label, support)
    rows = [row for row in table.rows if row.line not in averages]
    if pooled := dict.fromkeys(row.cells[label] for row in table.rows if row.line in averages):
        table.notes.append(f"{table.source}: skipped {listed(pooled, 'and')}, which pool the classes")
    supports = Cells(table, request.decimal).counts(support, "support", rows)
    for row in rows:
        if row.line not in supports or not row.cells[label]:
            raise InvalidInput(f"{table.place(row)}: the class or its support is missing; fill it in")
        if not supports[row.line]:
            table.notes.append(f"{table.place(row)}: skipped the class {quoted(row.cells[label])}, whose support is 0")
    rows = [row for row in rows if supports[row.line]]
    if not rows:
        raise InvalidInput(f"{table.source}: the report has no class with any examples; give the whole report")
    if request.rate_places is None and request.unit != "percent" and not says_percent(table.columns[recall]):
        rows = with_exact_recalls(rows, recall, supports, _owners(table, request, label))
    entries = _recalls(replace(table, rows=rows), (label, recall, support), request, stem)
    totals: dict[tuple[str, str | None], int] = {}
    for entry in entries:
        totals[entry.name, entry.dataset] = totals.get((entry.name, entry.dataset), 0) + entry.examples
    for (_, dataset), total in totals.items():
        request.check_size(table.source, dataset or stem, total)
    return entries


def _lines_of_averages(table: Table, label: int, support: int) -> set[int]:
    """A row called accuracy is a class if the support of the next average needs it to add up."""
    lines = {row.line for row in table.rows if column_key(row.cells[label]) in _POOLED}
    total, doubtful = 0, dict[int, int]()
    for row in table.rows:
        text = class_name(row.cells[support])
        size = int(text) if text.isdecimal() and len(text) < 100 else 0
        if row.line not in lines:
            total += size
        elif column_key(row.cells[label]) in _MAYBE_CLASSES:
            doubtful.setdefault(size, row.line)
        else:
            if 0 < total < size and size - total in doubtful:
                lines.remove(doubtful[size - total])
            total, doubtful = 0, {}
    return lines


def _recalls(table: Table, used: tuple[int, int, int], request: Request, stem: str) -> list[Entry]:
    label, recall, support = used
    headers = list(table.columns)
    headers[label] = headers[label] or "class"
    # Only the columns that say whose report it is are kept, so that none can be taken for another result.
    kept = [*_owners(table, request, label), *used]
    rows = [Row(row.line, tuple(row.cells[index] for index in kept)) for row in table.rows]
    narrow = replace(table, columns=tuple(headers[index] for index in kept), rows=rows, index_columns=0)
    roles = {"slice": [headers[label]], "accuracy": [headers[recall]], "examples": [headers[support]]}
    owner = next((headers[index] for index in kept[:-3] if role_of(headers[index]) == "name"), None)
    chosen = {"name": [] if owner is None else [owner], **request.columns, **roles}
    # scikit-learn gives fractions. A recall above 1 shows that someone has made percentages of them.
    unit: Unit = "fraction" if "fraction" in possible_units(table, recall, request.unit) else "percent"
    entries = read_entries(narrow, replace(request, columns=chosen, size=None, sizes={}, unit=unit), stem)
    _check_each_class_once(entries, is_named=bool(chosen["name"]))
    return [replace(entry, is_success_rate=True, remark=_REMARK) for entry in entries]


def _owners(table: Table, request: Request, label: int) -> list[int]:
    columns = Columns(table, request.mapping, None)
    datasets = column_keys(DATASET_HEADERS)
    found = {columns.find("name"), columns.find("dataset")}
    found.update(index for index, header in enumerate(table.columns) if column_key(header) in datasets)
    return sorted(index for index in found if index is not None and index != label)


def _check_each_class_once(entries: Sequence[Entry], *, is_named: bool) -> None:
    seen = set()
    for entry in entries:
        if entry.group in seen and not is_named:
            raise InvalidInput(
                f"{entry.place}: the class {quoted(entry.slice or '')} comes twice; give each report a file of its "
                "own, or name the column that tells them apart with --column 'name=HEADER'"
            )
        seen.add(entry.group)


def _class_column(table: Table, request: Request) -> int:
    if (header := request.mapping.get("slice")) is not None:
        return table.index_of(header)
    keys = list(map(column_key, table.columns))
    for index in range(len(keys)):
        if any(column_key(row.cells[index]) in _AVERAGES for row in table.rows):
            return index
    for key in map(column_key, (*CLASS_HEADERS, "label", "category")):
        if key in keys:
            return keys.index(key)
    numbers = [class_name(row.cells[0]) for row in table.rows]
    # With no names, pandas numbers the rows from 0, and the averages among them.
    if keys[0] in _UNNAMED and not (numbers == list(map(str, range(len(numbers)))) and _ends_in_averages(table)):
        doubt = "took the first column for the classes; a recall that is averaged over classes has no valid bound"
        table.notes.append(Caution(f"{table.source}: {doubt}"))
        return 0
    raise InvalidInput(
        f"{table.source}: has recall and support, but no column names the classes, so an average cannot be told from "
        "a class; save the report with its index, or give --column 'slice=HEADER'"
    )


def _ends_in_averages(table: Table) -> bool:
    """Whether the last two rows have one support, which is greater than any other."""
    column = table.require(["support"])
    supports = [row.cells[column] for row in table.rows]
    return len(supports) > 2 and supports[-1] == supports[-2] and supports[-1] not in supports[:-2]


class _Turned(Table):
    def place(self, row: Row, column: int | None = None) -> str:
        where = f"{self.source}, column {row.line}"
        return where if column is None else f"{where}, row {quoted(self.columns[column])}"


def _turned(table: Table, measures: int) -> Table:
    columns = list(zip(table.columns, *(row.cells for row in table.rows), strict=True))
    rows = [Row(index + 1, cells) for index, cells in enumerate(columns) if index != measures and any(cells)]
    return _Turned(table.source, ("class", *columns[measures][1:]), rows, "column", table.separator, table.notes)
