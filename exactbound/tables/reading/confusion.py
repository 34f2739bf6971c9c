"""Reads confusion counts as sensitivity, specificity and precision, each on its own denominator."""

from dataclasses import replace

from exactbound.errors import InvalidInput
from exactbound.files import Table, column_key, says_percent
from exactbound.files.table import column_keys, listed, quoted
from exactbound.tables.model import Entry, Group
from exactbound.tables.reading.cells import Cells
from exactbound.tables.reading.columns import Columns
from exactbound.tables.reading.entries import counted_entry, with_details
from exactbound.tables.reading.grouping import Grouping
from exactbound.tables.reading.request import Request

ROLES = ("name", "dataset", "slice")


def _spellings(short: str, verdict: str, sign: str) -> tuple[str, ...]:
    words = (short, f"{short}s", f"{verdict} {sign}", f"{verdict} {sign}s", f"{verdict} {sign[:3]}")
    forms = ("{}", "n {}", "num {}", "number of {}", "{} count", "test {}", f"{{}} ({short})", f"{short} ({{}})")
    return tuple(form.format(word) for form in forms for word in words)


_COUNTS = {
    "TP": _spellings("TP", "true", "positive"),
    "FP": _spellings("FP", "false", "positive"),
    "FN": _spellings("FN", "false", "negative"),
    "TN": _spellings("TN", "true", "negative"),
}
HEADERS = tuple(name for names in _COUNTS.values() for name in names)
_KEYS = column_keys(HEADERS)
# The successes and the failures of each.
_MEASURES = {"sensitivity": ("TP", "FN"), "specificity": ("TN", "FP"), "precision": ("TP", "FP")}
_REMARKS = {"precision": "Precision assumes that the test set has the natural share of positives."}


def has_counts(table: Table) -> bool:
    return sum(column_key(header) in _KEYS for header in table.columns) > 1


def read_confusion(table: Table, request: Request, stem: str) -> list[Entry]:
    cells, columns, rows = Cells(table, request.decimal), Columns(table, request.mapping, None), list(table.rows)
    found = {count: column for count, names in _COUNTS.items() if (column := table.find(names)) is not None}
    measures = _measures(table, found)
    counts = {count: _counts(cells, column, count) for count, column in found.items()}
    for count, column in found.items():
        columns.take(count, [column])
    grouping = Grouping(table, columns, needs_datasets=True)
    names = grouping.names(stem)
    groups, unused = grouping.groups(names), columns.free()
    entries = []
    for row, name, group in zip(rows, names, groups, strict=True):
        place = table.place(row)
        if len(found) == len(_COUNTS):
            request.check_size(place, group.dataset or stem, sum(each[row.line] for each in counts.values()))
        for measure in measures:
            right, wrong = (counts[count][row.line] for count in _MEASURES[measure])
            if not right + wrong:
                table.notes.append(f"{place}: skipped the {measure}, since {' + '.join(_MEASURES[measure])} is 0")
                continue
            part = Group(group.dataset, measure if group.slice is None else f"{group.slice}, {measure}")
            entry = with_details(counted_entry(name, place, wrong, right + wrong, part, request), table, row, unused)
            entries.append(replace(entry, is_success_rate=True, remark=_REMARKS.get(measure)))
    if not entries:
        raise InvalidInput(f"{table.place(rows[0])}: every count is 0, so there is nothing to bound; fill them in")
    table.notes += columns.notes()
    return entries


def _measures(table: Table, found: dict[str, int]) -> list[str]:
    measures = [measure for measure, needed in _MEASURES.items() if found.keys() >= set(needed)]
    lacking = f"no column is called {listed([count for count in _COUNTS if count not in found], 'or')}"
    if not measures:
        raise InvalidInput(f"{table.source}: {lacking}; its columns are {listed(table.columns, 'and')}. Add them")
    if skipped := [measure for measure in _MEASURES if measure not in measures]:
        table.notes.append(f"{table.source}: skipped the {' and the '.join(skipped)}, since {lacking}")
    return measures


def _counts(cells: Cells, column: int, count: str) -> dict[int, int]:
    table = cells.table
    if says_percent(header := table.columns[column]):
        raise InvalidInput(f"{table.source}: column {quoted(header)} holds percentages; give the counts instead")
    counts = cells.counts(column, count, list(table.rows))
    for row in table.rows:
        if row.line not in counts:
            raise cells.fault(row, column, "there is no count; fill it in, with 0 if there were none")
    return counts
