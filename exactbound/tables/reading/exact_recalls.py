"""Finds the counts behind a classification report that was saved without rounding."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from exactbound.files import Row

_FRACTION = re.compile(r"0\.\d{1,30}|1\.0|0|1")
# Covers dividing in doubles, and printing 15 places or more.
_NOISE = Fraction(1, 10**15)
# Any such support keeps its ratios much further apart than that.
_LARGEST_SUPPORT = 10**12


def with_exact_recalls(
    rows: Sequence[Row], recall: int, supports: Mapping[int, int], owners: Sequence[int]
) -> list[Row]:
    """Each unrounded report's recalls become ratios such as 77/90. The columns `owners` tell the reports apart."""
    reports: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        reports.setdefault(tuple(row.cells[column] for column in owners), []).append(row)
    ratios: dict[int, str] = {}
    for report in reports.values():
        ratios |= _ratios({row.line: row.cells[recall] for row in report}, supports)
    return [Row(line, (*cells[:recall], ratios.get(line, cells[recall]), *cells[recall + 1 :])) for line, cells in rows]


def _ratios(cells: Mapping[int, str], supports: Mapping[int, int]) -> dict[int, str]:
    """By line, if every recall is a count over its support and one shows that they were not rounded."""
    ratios, is_unrounded = {}, False
    for line, cell in cells.items():
        support = supports[line]
        if not _FRACTION.fullmatch(cell) or support > _LARGEST_SUPPORT:
            return {}
        value = Fraction(cell)
        right = round(value * support)
        if abs(value - Fraction(right, support)) > _NOISE:
            return {}
        ratios[line] = f"{right}/{support}"
        # Rounding in floats may leave 0.9400000000000001, whose length shows nothing.
        is_unrounded = is_unrounded or abs(value - round(value, 12)) > 10 * _NOISE
    return ratios if is_unrounded else {}
