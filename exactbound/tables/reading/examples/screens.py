"""Looks in the columns that have no role for signs that the rows are not what they were taken for."""

import re
from array import array
from collections.abc import Sequence
from itertools import compress
from typing import Protocol

from exactbound.errors import InvalidInput
from exactbound.files.table import Batch, Caution, Table, clean, column_key, column_keys, listed, quoted
from exactbound.tables.reading.cells import is_blank
from exactbound.tables.reading.examples.labels import is_flag, meaning
from exactbound.tables.reading.examples.roles import COUNT_KEYS, Roles, is_index, usual_role, words_of
from exactbound.tables.reading.repeats import repeated_hashes, row_hashes

_SPLIT_HEADER = re.compile(
    r"(?:\w+ )?(?:split|partition|phase)(?: name| type)?|(?:data ?|sub)?set(?: name| type)?|stage|mode|usage|fold|"
    r"part|sample|group|type|source|train test"
)
_SPLIT_FLAG_HEADER = re.compile(r"(?:(?:is|in) )?(?:train|training|test|holdout)(?: set| mask)?|is (?:val|valid)")
_SPLITS = {
    "training": re.compile(r"train(?:ing|val)?(?:set|data)?\d*"),
    "validation": re.compile(r"(?:val|valid|validation|dev)(?:set|data)?\d*"),
    "test": re.compile(r"(?:public|private)?(?:test|testing|holdout|heldout|eval|evaluation)(?:set|data)?\d*"),
}
# A column with more values than this holds something else.
_MOST_SPLITS = 1000

_ID_HEADER = re.compile(r".+ (?:id|uid|uuid|path|file|filename|url)")
_SUBJECT_HEADER = re.compile(r"(?:patient|subject|participant|user|speaker|author|person|customer)(?: ?(?:id|no))?")
# These number a class, a model or a setting, and so recur by design.
_NO_EXAMPLE = re.compile(
    r"\b(?:class|label|category|cat|species|target|true|truth|gold|gt|pred|predicted|prediction|answer|choice|option|"
    r"model|checkpoint|config|run|experiment|job|fold|split|batch|seed|epoch|dataset|type)\b"
)
_CONTENT_KEYS = column_keys(["text", "sentence", "question", "prompt", "input", "problem", "query", "url"])

# A confusion matrix of so many cells is not told from examples, unless a header says that it has counts.
_MOST_UNMARKED_CELLS = 10_000
_MOST_CELLS = 2_000_000
_AMOUNT = re.compile(r"\d+(?:[.,]\d+)*%?")


class Screen(Protocol):
    def add(self, batch: Batch) -> None: ...

    def finish(self) -> None:
        """Refuse the table, or add a warning to its notes, or do neither."""


def screens_for(table: Table, roles: Roles, *, pools_slices: bool) -> list[Screen]:
    apart = [roles.name, roles.dataset, None if pools_slices else roles.slice]
    scope = [column for column in apart if column is not None]
    results = [column for model in roles.models for column in (model.prediction, model.is_correct)]
    labels = [column for column in (roles.truth, *results) if column is not None]
    others = [column for column in range(len(table.columns)) if column not in labels]
    screens: list[Screen] = []
    if roles.may_be_truth is not None:
        screens.append(_TruthOrFlags(table, *roles.may_be_truth))
    for column in others:
        words = words_of(table.columns[column])
        if _SPLIT_HEADER.fullmatch(words) or _SPLIT_FLAG_HEADER.fullmatch(words):
            screens.append(_Splits(table, column, is_pooled=column not in scope, may_slice=not pools_slices))
    # Before the labels stands an id, and after them perhaps what pandas counted in each group.
    if roles.id is None or roles.id > max(labels) or is_index(table, roles.id):
        keys = [*scope, *labels, *([] if roles.slice is None else [roles.slice])]
        counts = [column for column in others if column not in keys and not is_index(table, column)]
        marked = [column for column in counts if column_key(table.columns[column]) in COUNT_KEYS]
        if marked or (roles.truth is not None and len(counts) == 1 and counts[0] > max(labels)):
            screens.append(_CountedPairs(table, keys, (marked or counts)[0], is_marked=bool(marked)))
    for column in others:
        if column not in (roles.id, roles.slice, *scope) and (doubt := _doubt_if_repeated(table, roles, column)):
            screens.append(_Repeats(table, column, scope, doubt))
    return screens


def _doubt_if_repeated(table: Table, roles: Roles, column: int) -> str | None:
    header = table.columns[column]
    words = words_of(header)
    if roles.id is None and is_index(table, column):
        return "that does no harm if tables of different examples were joined, but an example may count only once"
    if roles.id is None and column_key(header) in _CONTENT_KEYS:
        return "if those rows are one example, remove the repeats, since it may count only once"
    is_id = usual_role(header) == "id" or _ID_HEADER.fullmatch(words) or _SUBJECT_HEADER.fullmatch(words)
    if is_id and not _NO_EXAMPLE.search(words):
        return "rows that share one may not be independent, as the bounds assume; if they are not, keep one of each"
    return None


class _TruthOrFlags:
    """A column called `correct` may hold the correct label. Only a prediction that is no flag shows otherwise."""

    def __init__(self, table: Table, column: int, predictions: Sequence[int]) -> None:
        self._table, self._column, self._predictions = table, column, predictions
        self._is_settled = False

    def add(self, batch: Batch) -> None:
        for cell in map(clean, set(batch.column(self._column))):
            if not (is_blank(cell) or is_flag(cell)):
                line = batch.lines[list(map(clean, batch.column(self._column))).index(cell)]
                raise InvalidInput(
                    f"{self._table.at(line, self._column)}: holds {quoted(cell)}, where it should say whether the "
                    f"model was right; write 1 or 0, or if it holds the true labels, give {self._flag('truth')}"
                )
        if not self._is_settled:
            cells = {clean(cell) for column in self._predictions for cell in set(batch.column(column))}
            self._is_settled = any(not (is_blank(cell) or is_flag(cell)) for cell in cells)

    def finish(self) -> None:
        if not self._is_settled:
            header, prediction = (self._table.columns[column] for column in (self._column, self._predictions[0]))
            as_truth = self._flag("truth")
            if usual_role(prediction) != "prediction":
                as_truth += f" --column {quoted(f'prediction={prediction}')}"
            raise InvalidInput(
                f"{self._table.source}: column {quoted(header)} could hold the true labels, or say whether "
                f"{quoted(prediction)} was right; choose with {as_truth} or {self._flag('is_correct')}"
            )

    def _flag(self, role: str) -> str:
        return f"--column {quoted(f'{role}={self._table.columns[self._column]}')}"


class _Splits:
    """The test set bound does not hold for examples that the model has seen."""

    def __init__(self, table: Table, column: int, *, is_pooled: bool, may_slice: bool) -> None:
        self._table, self._column, self._is_pooled, self._may_slice = table, column, is_pooled, may_slice
        self._cells: set[str] = set()

    def add(self, batch: Batch) -> None:
        if len(self._cells) <= _MOST_SPLITS:
            self._cells.update(batch.column(self._column))

    def finish(self) -> None:
        header = self._table.columns[self._column]
        place, cells = f"{self._table.source}, column {quoted(header)}", sorted(set(map(clean, self._cells)))
        found = {split: cell for cell in cells for split, form in _SPLITS.items() if form.fullmatch(column_key(cell))}
        is_mixed = "training" in found and len(found) > 1
        if _SPLIT_FLAG_HEADER.fullmatch(words_of(header)):
            is_mixed = all(map(is_flag, cells)) and len(set(map(meaning, cells))) > 1
        if is_mixed and self._is_pooled:
            apart = f", or part them with --column {quoted(f'slice={header}')}" if self._may_slice else ""
            raise InvalidInput(
                f"{place}: holds {listed(cells, 'and')}, so training and test examples would be pooled; keep only "
                f"the test rows{apart}. If no model was fitted to any of the rows, delete the column"
            )
        if is_mixed or "training" in found:
            doubt = "marks some rows as training examples; no bound holds for those that a model was fitted to"
            self._table.notes.append(Caution(f"{place}: {doubt}"))
        elif len(found) > 1 and self._is_pooled:
            doubt = "were pooled; if some of them served to choose a model, keep only the others"
            self._table.notes.append(Caution(f"{place}: {listed(found.values(), 'and')} {doubt}"))


class _CountedPairs:
    """A confusion matrix in long form has each pair of labels once, beside how often it came."""

    def __init__(self, table: Table, keys: Sequence[int], counts: int, *, is_marked: bool) -> None:
        self._table, self._keys, self._counts, self._is_marked = table, keys, counts, is_marked
        self._rows, self._pairs, self._amounts = 0, set[int](), set[str]()
        self._is_possible = True

    def add(self, batch: Batch) -> None:
        if not self._is_possible:
            return
        self._rows += len(batch.lines)
        self._pairs.update(map(hash, zip(*map(batch.column, self._keys), strict=True)))
        amounts = set(map(clean, batch.column(self._counts)))
        self._amounts |= amounts
        is_short = self._rows <= (_MOST_CELLS if self._is_marked else _MOST_UNMARKED_CELLS)
        self._is_possible = is_short and len(self._pairs) == self._rows and all(map(_AMOUNT.fullmatch, amounts))

    def finish(self) -> None:
        if not self._is_possible or set(map(meaning, self._amounts)) == {1}:
            return
        cause = (
            f"{self._table.source}: each combination of labels comes once, so this seems to be a confusion matrix "
            f"with its counts under {quoted(self._table.columns[self._counts])}"
        )
        remedy = "give a row for each example, or the totals in columns 'examples' and 'errors'"
        if self._is_marked:
            raise InvalidInput(f"{cause}; {remedy}. If each row is one example, delete that column")
        if self._rows >= 4 and all(map(str.isdecimal, self._amounts)):
            self._table.notes.append(Caution(f"{cause}, yet each row counts as one example; if it is, {remedy}"))


class _Repeats:
    """Only hashes are kept, since the cells may be long. A collision could only cause a needless warning."""

    def __init__(self, table: Table, column: int, scope: Sequence[int], doubt: str) -> None:
        self._table, self._column, self._scope, self._doubt = table, column, scope, doubt
        self._hashes = array("q")
        self._has_repeats = False

    def add(self, batch: Batch) -> None:
        if self._has_repeats:
            return
        cells = batch.column(self._column)
        hashes = row_hashes(cells, [batch.column(column) for column in self._scope])
        if not all(cells):
            hashes = array("q", compress(hashes, cells))
        # Most repeats show at once, which saves hashing the rest.
        self._has_repeats = not self._hashes and len(set(hashes)) < len(hashes)
        self._hashes += hashes

    def finish(self) -> None:
        if self._has_repeats or repeated_hashes(self._hashes):
            header = self._table.columns[self._column]
            column = f"column {quoted(header)}" if header else "the unnamed first column"
            self._table.notes.append(Caution(f"{self._table.source}: values recur in {column}; {self._doubt}"))
