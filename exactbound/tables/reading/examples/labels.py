"""Decides whether a prediction is its truth, and refuses labels that would count as errors by accident."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from itertools import compress, count
from operator import ne
from typing import TypeAlias

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.number_text import DecimalMark, is_number, readings
from exactbound.files.table import Batch, Caution, Table, clean, column_key, listed, quoted

# Distinct ones in a column. Each is held in memory.
MAX_LABELS = 2_000_000

# What all the spellings of one label share.
Meaning: TypeAlias = Decimal | str

_BOOLEANS = {"true": Decimal(1), "false": Decimal(0)}
_FLAGS: dict[Meaning, int] = {
    **dict.fromkeys([Decimal(1), "yes", "t", "y", "correct", "right", "wahr", "vrai"], 0),
    **dict.fromkeys([Decimal(0), "no", "f", "n", "incorrect", "wrong", "falsch", "faux"], 1),
}
_MISSING = re.compile(r"|[-+]?nan|<na>|#n/a|#\S+[!?]")
# These mark a missing value, but may also be a class.
_MAYBE_MISSING = {"na", "n/a", "null", "none", "nil", "missing", "-", "--", "–", "—", "?", "."}
# No program writes these for a missing value.
_SELDOM_MISSING = {"none", "-"}
_OTHER_REMEDY = "or give each model's is_correct column instead"


def meaning(label: str, mark: DecimalMark = ".") -> Meaning:
    folded = label.casefold()
    if folded in _BOOLEANS:
        return _BOOLEANS[folded]
    numbers = readings(label)
    try:
        if usual := numbers.under(mark):
            return Decimal(usual)
        # 3,0 is three in any file, but 1,2 may be two labels.
        if (other := numbers.point or numbers.comma) and re.search(r"[.,]0+$", label):
            return Decimal(other)
    except InvalidOperation:
        pass
    return folded


def is_flag(cell: str) -> bool:
    """Whether the cell could say that a model was right or wrong."""
    return meaning(cell) in _FLAGS


class _Column:
    """The labels met so far in one column."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}  # by the cell as written; equal meanings have equal codes
        self.written: set[str] = set()
        self.unmatched: set[str] = set()  # the truths, as written, that this column has not held
        self.first_lines: dict[str, int] = {}  # by the cleaned label


class Labels:
    """Judges one table's batches. Some faults show only in the whole, so call `finish` after the last."""

    def __init__(
        self, table: Table, truth: int | None, predictions: Iterable[int | None], decimal: DecimalMark | None
    ) -> None:
        self._table, self._truth = table, truth
        self._mark: DecimalMark = decimal or ("," if table.separator == ";" else ".")
        self._columns = {column: _Column() for column in (truth, *predictions) if column is not None}
        self._meanings: dict[str, Meaning] = {}
        self._codes: dict[Meaning, int] = {}
        self._first_spellings: dict[int, str] = {}
        self._has_variants = False
        self._flags: dict[str, int] = {}
        # For each label that was right only in another spelling: the first such line, column, prediction and truth.
        self._respelled: dict[int, tuple[int, int, str, str]] = {}

    def truths(self, batch: Batch) -> Sequence[str]:
        """The truths, none of which is plainly missing; or nothing, if the table has no such column."""
        if self._truth is None:
            return []
        cells = batch.column(self._truth)
        if not self._columns[self._truth].written.issuperset(cells):
            self._learn_all(batch.lines, cells, self._truth)
        return cells

    def meanings(self, truths: Sequence[str]) -> list[Meaning]:
        return list(map(self._meanings.__getitem__, truths))

    def wrong(self, batch: Batch, column: int, truths: Sequence[str]) -> bytes:
        """For each row, 1 if the prediction is wrong and 0 if it is right."""
        assert self._truth is not None
        predictions, known = batch.column(column), self._columns[column]
        differ = bytes(map(ne, truths, predictions))
        # Once every truth has been predicted, only a prediction that differs from its truth can be new.
        may_be_new = predictions if known.unmatched else compress(predictions, differ)
        if not known.written.issuperset(may_be_new):
            self._learn_all(batch.lines, predictions, column)
        if not self._has_variants:
            return differ
        true_codes = list(map(self._columns[self._truth].codes.__getitem__, truths))
        wrong = bytes(map(ne, true_codes, map(known.codes.__getitem__, predictions)))
        if wrong != differ:
            respelled = (int.from_bytes(wrong) ^ int.from_bytes(differ)).to_bytes(len(wrong))
            if not self._respelled.keys() >= set(compress(true_codes, respelled)):
                for row in compress(count(), respelled):
                    prediction, truth = clean(predictions[row]), clean(truths[row])
                    if prediction != truth:
                        self._respelled.setdefault(true_codes[row], (batch.lines[row], column, prediction, truth))
        return wrong

    def flagged_wrong(self, batch: Batch, column: int) -> bytes:
        """Like `wrong`, from a column that says whether each prediction was right."""
        cells = batch.column(column)
        try:
            return bytes(map(self._flags.__getitem__, cells))
        except KeyError:
            pass
        for line, cell in zip(batch.lines, cells, strict=True):
            if cell not in self._flags:
                flag = _FLAGS.get(meaning(clean(cell), self._mark))
                if flag is None:
                    found = quoted(clean(cell)) if clean(cell) else "nothing"
                    raise InvalidInput(
                        f"{self._table.at(line, column)}: holds {found}, where it should say whether the model was "
                        "right; write 1 or true if it was, and 0 or false if not"
                    )
                self._flags[cell] = flag
        return bytes(map(self._flags.__getitem__, cells))

    def finish(self, unconfirmed: Iterable[int]) -> None:
        """`unconfirmed` are the columns of predictions that no is_correct column bears out."""
        if self._truth is None or not (columns := list(unconfirmed)):
            return
        truths = self._lines_by_label(self._truth)
        self._check_maybe_missing(self._truth, columns)
        self._check_spellings(truths)
        for column in columns:
            self._check_meeting(column, truths)
        self._note_stray_truth(truths, columns)

    def _learn_all(self, lines: Sequence[int], cells: Sequence[str], column: int) -> None:
        known = self._columns[column]
        for line, cell in zip(lines, cells, strict=True):
            if cell not in known.written:
                self._learn(known, cell, line, column)

    def _learn(self, known: _Column, cell: str, line: int, column: int) -> None:
        label = clean(cell)
        if _MISSING.fullmatch(label.casefold()):
            raise self._missing(line, column, label)
        if len(known.written) == MAX_LABELS:
            raise LimitExceeded(
                f"{self._table.at(line, column)}: more than the limit of {MAX_LABELS:,} different labels; "
                "give each model's is_correct column instead"
            )
        if cell not in self._meanings:
            self._meanings[cell] = self._meanings[label] = meaning(label, self._mark)
        code = self._codes.setdefault(self._meanings[cell], len(self._codes))
        if self._first_spellings.setdefault(code, cell) != cell:
            self._has_variants = True
        known.written.add(cell)
        known.codes[cell] = code
        known.unmatched.discard(cell)
        if column == self._truth:
            for other in self._columns.values():
                if cell not in other.written:
                    other.unmatched.add(cell)
        known.first_lines.setdefault(label, line)

    def _lines_by_label(self, column: int) -> dict[str, int]:
        return self._columns[column].first_lines

    def _missing(self, line: int, column: int, label: str, other_remedy: str = "") -> InvalidInput:
        if column == self._truth:
            what, remedy = "truth", "fill it in, or leave that example out"
        else:
            what, remedy = "prediction", "fill it in, with a wrong label if the model gave no answer"
        shown = f" ({quoted(label)})" if label else ""
        return InvalidInput(f"{self._table.at(line, column)}: the {what} is missing{shown}; {remedy}{other_remedy}")

    def _check_maybe_missing(self, truth: int, predictions: list[int]) -> None:
        """Such a label is a class only if it is a truth among other words, and some model predicts it too."""
        truths = {self._meanings[label] for label in self._lines_by_label(truth)}
        predicted = {self._meanings[label] for column in predictions for label in self._lines_by_label(column)}
        among_words = any(isinstance(each, str) for each in truths - _MAYBE_MISSING)
        for column in (truth, *predictions):
            for label, line in self._lines_by_label(column).items():
                key = self._meanings[label]
                if key not in _MAYBE_MISSING:
                    continue
                if not (among_words and key in truths and (key in predicted or label in _SELDOM_MISSING)):
                    raise self._missing(line, column, label, ". If it is a class, rename it")
                if column == truth:
                    doubt = f"read {quoted(label)} as a class, not as a missing value"
                    self._table.notes.append(Caution(f"{self._table.at(line, column)}: {doubt}"))

    def _check_spellings(self, truths: Mapping[str, int]) -> None:
        """Two spellings among the truths may be two classes, as a and A are in handwriting."""
        first: dict[int, str] = {}
        for label, line in truths.items():
            code = self._codes[self._meanings[label]]
            other = first.setdefault(code, label)
            if code in self._respelled and class_key(other) != class_key(label):
                raise InvalidInput(
                    f"{self._table.at(line, self._truth)}: {quoted(label)} and the earlier {quoted(other)} could be "
                    f"one class or two; spell them alike if one, and rename one if two, {_OTHER_REMEDY}"
                )
        if self._respelled:
            line, column, prediction, truth = min(self._respelled.values())
            self._table.notes.append(
                f"{self._table.at(line, column)}: took {quoted(prediction)} for the label {quoted(truth)}, "
                "like any others that differ only in case or in how a number is written"
            )

    def _check_meeting(self, column: int, truths: Mapping[str, int]) -> None:
        predictions = self._lines_by_label(column)
        classes = {self._meanings[label] for label in truths}
        predicted = {self._meanings[label] for label in predictions}
        strangers = [label for label in predictions if self._meanings[label] not in classes]
        if not strangers or classes | predicted == {0, 1}:
            return

        def fault(label: str, cause: str, remedy: str) -> InvalidInput:
            place = self._table.at(predictions[label], column)
            return InvalidInput(f"{place}: {quoted(label)} {cause}; {remedy}, {_OTHER_REMEDY}")

        shown = f"the truths are {listed(truths, 'and')}"
        if not any(self._is_fraction(label) for label in truths):
            for label in filter(self._is_fraction, strangers):
                raise fault(label, f"looks like a score, but {shown}", "turn each score into a class")
        is_one_kind = len(set(map(type, classes | predicted))) == 1
        if classes.isdisjoint(predicted) and not (len(classes) == 1 and is_one_kind):
            raise fault(strangers[0], f"is no true label, nor is any other prediction: {shown}", "use the same labels")
        if _is_recoded(classes, predicted):
            cause = f"is no true label, and the classes seem to be numbered in another way: {shown}"
            raise fault(strangers[0], cause, "number them alike")
        words = {column_key(label): label for label in truths if isinstance(self._meanings[label], str)}
        whole = {label: label for label in truths if label.isdecimal()}
        for label in strangers:
            key = column_key(label)
            if key and (alike := words.get(key) or (None if is_number(label) else whole.get(key))):
                raise fault(label, f"is very like the truth {quoted(alike)}, but not equal", "spell them alike")
        self._table.notes.append(
            Caution(
                f"{self._table.at(predictions[strangers[0]], column)}: counted as wrong each prediction that is "
                f"no example's truth: {listed(strangers, 'and')}"
            )
        )

    def _note_stray_truth(self, truths: Mapping[str, int], columns: list[int]) -> None:
        """A truth such as "cat." that no model predicts may be a slip, but C++ is no slip for C."""
        predicted = {self._meanings[label] for column in columns for label in self._lines_by_label(column)}
        words = [label for label in truths if isinstance(self._meanings[label], str) and column_key(label)]
        usual = {column_key(label): label for label in words if self._meanings[label] in predicted}
        for label in words:
            if self._meanings[label] not in predicted and (alike := usual.get(column_key(label))):
                doubt = f"read {quoted(label)}, which no model predicts, as another class than {quoted(alike)}"
                self._table.notes.append(Caution(f"{self._table.at(truths[label], self._truth)}: {doubt}"))
                return

    def _is_fraction(self, label: str) -> bool:
        number = self._meanings[label]
        if isinstance(number, str):
            return is_number(label)
        return number != number.to_integral_value()


def class_name(label: str) -> str:
    """The label as it is shown: 3 for 3.0."""
    whole = re.fullmatch(r"([-+]?\d+)[.,]0{0,2}|([-+]?\d+)\.0+", label)
    return label if whole is None else whole[1] or whole[2]


def class_key(label: str) -> str:
    """The label without the differences that never part two classes: 3.0 is 3, and TRUE is 1."""
    return str(_BOOLEANS.get(label.casefold(), re.sub(r"(?<=\d)[.,]0*$", "", label)))


def _is_recoded(classes: set[Meaning], predicted: set[Meaning]) -> bool:
    """Whether one counts from 0 and the other from 1, or one is ±1 and the other 0 and 1."""
    if classes | predicted == {-1, 0, 1} and len(classes) == len(predicted) == 2 and 1 in classes & predicted:
        return True
    from_zero, from_one = (set[Meaning](map(Decimal, range(first, first + len(classes)))) for first in (0, 1))
    return len(classes) > 1 and (classes, predicted) in ((from_zero, from_one), (from_one, from_zero))
