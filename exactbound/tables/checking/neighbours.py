"""Tells whether a bound whose header names no measure, such as "95% CI", follows another measure than the result."""

import re
from collections.abc import Collection, Sequence

from exactbound.files import Table
from exactbound.files.number_text import readings
from exactbound.tables.checking.headings import Heading
from exactbound.tables.checking.notation import split
from exactbound.tables.reading.columns import role_of

_MEASURE = re.compile(
    r"auc\w*|auroc|auprc|aupr|roc|m?ap\d*|f\d*|f1score|fscore|sens\w*|spec|specificity|prec|precision|recall|[pn]pv|"
    r"[tf][pn]r|mcc|kappa|dice|m?iou|jaccard|brier|ece|nll|loss|logloss|perplexity|ppl|bleu|rouge\w*|r?mse|mae|r2|"
    r"top\d+|balanced|odds|ratio|diff|difference|gain|prevalence|youden"
)


def other_measure_before(
    table: Table, headings: Sequence[Heading], column: int, results: Collection[int], own_words: frozenset[str]
) -> int | None:
    """The nearest such column to the left, unless one of the `results`, or a count of errors, is nearer."""
    for other in reversed(range(column)):
        heading, role = headings[other], role_of(table.columns[other])
        if other in results or role in ("errors", "correct"):
            return None
        if heading.form is not None and heading.quantity is not None and heading.subject <= own_words:
            return None
        if any(map(_MEASURE.fullmatch, heading.subject - own_words)):
            return other
        if heading.form is not None or heading.is_deviation:
            continue
        if heading.quantity is not None or (role is None and _lies_within(table, headings, other, column)):
            return other
    return None


def _lies_within(table: Table, headings: Sequence[Heading], other: int, column: int) -> bool:
    """Whether the interval, of which the column may be one end, holds the other column's value in every row."""
    sides = {"lower": (column, column + 1), "upper": (column - 1, column)}
    low, high = sides.get(headings[column].form or "", (column, column))
    if high == len(headings):
        return False
    verdicts = []
    for row in table.rows:
        parts = split(row.cells[column])
        ends = (parts.lower, parts.upper) if parts else (row.cells[low], row.cells[high])
        lower, upper, value = map(_as_float, (*ends, row.cells[other]))
        if lower is not None and upper is not None and value is not None and other not in (low, high):
            verdicts.append(lower <= value <= upper)
    return bool(verdicts) and all(verdicts)


def _as_float(cell: str | None) -> float | None:
    try:
        return float(next(filter(None, readings(cell or "")), "").removesuffix("%"))
    except ValueError:
        return None
