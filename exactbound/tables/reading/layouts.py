"""Tells from the start of a source what its rows are. docs/formats/layouts.md has the rules."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.table import NoHeader, OpenNames, Table, column_key, column_keys
from exactbound.tables.reading import columns, confusion, reports
from exactbound.tables.reading.cells import is_blank
from exactbound.tables.reading.choices import ColumnChoices
from exactbound.tables.reading.examples import roles
from exactbound.tables.reading.examples.labels import is_flag, meaning
from exactbound.tables.reading.opened import Opened

_TOP_1 = column_keys(columns.TOP_1_HEADERS)
_ACCURACIES = column_keys(["acc", "accuracy"])
# So many perfect scores are more likely right answers than perfect models.
_MANY_ROWS = 20
_IF_EXAMPLES = "If each row is one example, give --column 'truth=HEADER' and --column 'prediction=HEADER'"


class Layout(Enum):
    SUMMARY = "a row for each model"
    EXAMPLES = "a row for each example"
    CONFUSION = "confusion counts"
    REPORT = "a classification report"
    PRINTED_REPORT = "a printed classification report"
    NESTED_REPORT = "a classification report's dictionary"


class Found(NamedTuple):
    layout: Layout
    known: Collection[str]  # the names by which its header is found
    start: Table | None = None
    flags: str | None = None  # a header such as acc, whose cells say whether each example was right
    hint: str = ""  # for the message, if it cannot be read in this layout


def layout_of(source: Opened, choices: ColumnChoices) -> Found:
    """A file that has both a size and a result under their usual headers is a summary, whatever else it has."""
    summary = Found(Layout.SUMMARY, [*choices.headers, *columns.known_names({})])
    start, lacks_header = None, False
    try:
        start = _Start(source.start(summary.known), choices)
    except InvalidInput as error:
        lacks_header = isinstance(error, NoHeader)
    if start is not None and start.is_whole_summary():
        return summary
    if reports.is_nested(source.document):
        return Found(Layout.NESTED_REPORT, ())
    if reports.is_printed(source.first_lines()):
        return Found(Layout.PRINTED_REPORT, ())
    usual = roles.known_names({"": choices.headers})
    known = OpenNames([*usual, *confusion.HEADERS, *reports.HEADERS, "model", "name", "acc"])
    known.fits = usual.fits
    has_result = start is not None and bool(start.results)
    try:
        other = _Start(source.start(known), choices)
    except InvalidInput as error:
        if has_result or isinstance(error, NoHeader):
            return summary
        raise
    if reports.is_report(other.table) and not other.names_result:
        return Found(Layout.REPORT, known)
    if other.is_by_example(may_be_summary=has_result):
        return Found(Layout.EXAMPLES, known, other.table)
    if confusion.has_counts(other.table) and not other.names_result:
        return Found(Layout.CONFUSION, known)
    if (flags := other.accuracy_as_flags()) is not None:
        return Found(Layout.EXAMPLES, known, other.table, flags)
    if lacks_header and other.has_usual(["truth", "id"]):
        return Found(Layout.EXAMPLES, known, other.table)
    if other.has_usual(["prediction"] if has_result else ["truth"]) and not other.names_result:
        return summary._replace(hint=_IF_EXAMPLES)
    return summary


class _Start:
    """A header and the first rows, with the roles that its columns could have in any layout."""

    def __init__(self, table: Table, choices: ColumnChoices) -> None:
        self.table = table
        self._chosen: Mapping[str, Sequence[str]] = choices.found_in(table)
        self._summary_roles = list(map(columns.role_of, table.columns))
        self.results = [column for role in columns.RESULT_ROLES for column in self._of(role, self._summary_roles)]
        if "accuracy" not in self._chosen:
            self.results += [index for index, header in enumerate(table.columns) if column_key(header) in _TOP_1]
        self.names_result = self._names(columns.RESULT_ROLES)
        self._example_roles = list(map(roles.usual_role, table.columns))

    def is_whole_summary(self) -> bool:
        sizes = self._of("examples", self._summary_roles)
        if self._names(roles.RESULT_ROLES) or not (sizes and self.results):
            return False
        # A class called n would give a report the same headers, and so would a row of letters that are labels.
        has_sizes = any(all(map(_has_digit, self._filled(column))) for column in sizes)
        if not has_sizes or reports.is_only_measures(self.table):
            return False
        if self.names_result:
            return True
        are_words = any(self._has_flags(each) and not any(map(_has_digit, self._filled(each))) for each in self.results)
        return not (are_words or self._flags_follow_labels())

    def is_by_example(self, *, may_be_summary: bool) -> bool:
        if self._names(roles.RESULT_ROLES):
            return True
        if self.names_result or self.is_whole_summary():
            return False
        truths, predictions, flags = (self._of(role, self._example_roles) for role in ("truth", *roles.RESULT_ROLES))
        if (truths and predictions) or any(map(self._has_flags, flags)):
            return True
        # What it lacks is then for the reader of examples to say.
        is_begun = bool(predictions or flags or self._names(["truth"]))
        return is_begun and not may_be_summary and not confusion.has_counts(self.table)

    def has_usual(self, example_roles: Sequence[str]) -> bool:
        return any(role in example_roles for role in self._example_roles)

    def accuracy_as_flags(self) -> str | None:
        if self.names_result or len(self.results) != 1 or self._of("examples", self._summary_roles):
            return None
        header, cells = self.table.columns[self.results[0]], self._filled(self.results[0])
        if column_key(header) not in _ACCURACIES or not cells or not all(map(is_flag, cells)):
            return None
        for names in map(self._filled, self._of("name", self._summary_roles)):
            if len(set(names)) == len(names):
                return None
        return header if len(cells) >= _MANY_ROWS or any(meaning(cell) != 1 for cell in cells) else None

    def _flags_follow_labels(self) -> bool:
        """Whether a column says just where a prediction is its truth, so that it cannot be a count."""
        found = [self._of(role, self._example_roles) for role in ("truth", *roles.RESULT_ROLES)]
        if not all(found) or self._names(["examples"]) or len(set(self._filled(found[-1][0]))) < 2:
            return False
        labels = ([meaning(row.cells[each[0]]) for each in found] for row in self.table.rows)
        return all(flag == int(truth == prediction) for truth, prediction, flag in labels)

    def _names(self, some_roles: Sequence[str]) -> bool:
        return any(self._chosen.get(role) for role in some_roles)

    def _of(self, role: str, usual: Sequence[str | None]) -> list[int]:
        if role not in self._chosen:
            return [index for index, each in enumerate(usual) if each == role]
        keys = set(map(column_key, self._chosen[role]))
        return [index for index, header in enumerate(self.table.columns) if column_key(header) in keys]

    def _filled(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.table.rows if not is_blank(row.cells[column])]

    def _has_flags(self, column: int) -> bool:
        """Most cells are enough, so that a stray one is refused in its place."""
        cells = self._filled(column)
        return 2 * sum(map(is_flag, cells)) > len(cells)


def _has_digit(cell: str) -> bool:
    """The digits of a nested JSON object do not count."""
    return any(map(str.isdigit, cell)) and not cell.startswith("{")
