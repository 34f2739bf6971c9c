"""Sets the columns in LaTeX, and fits them to a page: long names wrap, and a wide table is cut into blocks."""

import math
from typing import NamedTuple

from exactbound.tables.model import Contents
from exactbound.tables.rendering.latex_text import escaped
from exactbound.tables.rendering.latex_widths import BOLD_STRETCH, WIDEST_WORD, breakable, filled, pieces, width
from exactbound.tables.rendering.layout import ABSENT, Column, columns

# In ems of 9 points. On a text of 345 points, as narrow as papers come, the widest block shrinks to 7.2 points.
_BLOCK_WIDTH = 48.0
_GAP = 0.9
# Names wrap at the first of these that lets the table fit.
_NAME_WIDTHS = (27, 25, 23, 21, 19, 17, 15, 13)
_NAME_WIDTHS_IN_BLOCKS = (19, 17, 15, 13, 11, 9)
# A theorem's inputs are a list, which wraps better than a name does.
_INPUTS_SHARE = 0.7
_NUMBER_WIDTH = 22.0
_HEADING_WIDTH = 8.0
_INDENT = 1.0
# Room for a font that is wider than the estimate.
_SLACK = 1.1
_KEYS = ("name", "dataset", "slice")


class SetColumn(NamedTuple):
    """A column as LaTeX source, with the room that it takes."""

    alignment: str
    heading: str
    cells: list[str]
    heading_lines: int
    lines: list[int]  # of each cell
    width: float


Block = list[SetColumn]


def whole(contents: Contents) -> Block:
    return [_set(column, _NUMBER_WIDTH if column.numeric else WIDEST_WORD) for column in _titled(contents)]


def blocks(contents: Contents) -> list[Block]:
    """The table in one block if it can fit a page, or else in several that each repeat the names."""
    shown = _titled(contents)
    count = sum(not column.numeric and column.heading.lower() in _KEYS for column in shown)
    widest = [_set(column, _NUMBER_WIDTH if column.numeric else math.inf) for column in shown]

    def wrapped_at(limit: float) -> Block:
        limits = [limit if place < count else _INPUTS_SHARE * limit for place in range(len(shown))]
        return [
            typeset if column.numeric or typeset.width <= room else _set(column, room)
            for column, typeset, room in zip(shown, widest, limits, strict=True)
        ]

    for limit in _NAME_WIDTHS:
        if _width(block := wrapped_at(limit)) <= _BLOCK_WIDTH:
            return [block]
    for limit in _NAME_WIDTHS_IN_BLOCKS:
        block = wrapped_at(limit)
        if _width(block[:count]) <= _BLOCK_WIDTH / 2:
            break
    keys, room = block[:count], _BLOCK_WIDTH - _width(block[:count]) - _GAP
    units = _units(contents, shown[count:], block[count:], room)
    return [keys + part for part in _evenly_packed(units, room)]


def _titled(contents: Contents) -> list[Column]:
    """A heading gains a capital, unless it starts with the user's name for a data set."""
    keeps_case = contents.style.pivot and contents.has_groups
    return [
        column
        if keeps_case and column.has_intervals
        else column._replace(heading=column.heading[:1].upper() + column.heading[1:])
        for column in columns(contents)
    ]


def _units(contents: Contents, shown: list[Column], block: Block, room: float) -> list[Block]:
    """What is read together stays together where it fits: two bounds, or a result and its difference."""
    endings = (" at most", f"inus {contents.style.baseline}")
    units: list[Block] = []
    for column, typeset in zip(shown, block, strict=True):
        if units and column.heading.endswith(endings) and _width([*units[-1], typeset]) <= room:
            units[-1].append(typeset)
        else:
            units.append([typeset])
    return units


def _evenly_packed(units: list[Block], room: float) -> list[Block]:
    """As few blocks as fit the room, and then as narrow as that many can be."""
    best = _packed(units, room)
    while room > 0 and len(narrower := _packed(units, room := room - 1)) == len(best):
        best = narrower
    return best


def _packed(units: list[Block], room: float) -> list[Block]:
    packed: list[Block] = []
    for unit in units:
        if packed and _width(packed[-1] + unit) <= room:
            packed[-1] = packed[-1] + unit
        else:
            packed.append(unit)
    return packed


def _width(block: Block) -> float:
    return sum(column.width + _GAP for column in block) - _GAP


def _set(column: Column, limit: float) -> SetColumn:
    widths = [_cell_width(column, row) for row in range(len(column.cells))]
    widest_word = _NUMBER_WIDTH / 2 if column.numeric else WIDEST_WORD
    parts = {row: pieces(column.cells[row], widest_word) for row, each in enumerate(widths) if each > limit}
    # A word stays whole, even if its column must grow.
    limit = max([limit, *(widths[row] for row, each in parts.items() if len(each) == 1)])
    limit = max([limit, *(_SLACK * width(part) + _INDENT for each in parts.values() if len(each) > 1 for part in each)])
    cells, lines = [], []
    for row, text in enumerate(column.cells):
        if widths[row] > limit:
            cell = rf"\parbox[t]{{{limit:.1f}em}}{{\raggedright\hangindent=1em {breakable(parts[row])}\strut}}"
            stretch = BOLD_STRETCH if row in column.bold else 1
            lines.append(len(filled(parts[row], (limit - _INDENT) / stretch)))
        else:
            cell = _number(text) if column.numeric else escaped(text)
            lines.append(1)
        cells.append(rf"\textbf{{{cell}}}" if row in column.bold else cell)
    cells_width = min(limit, max(widths))
    heading = _heading_lines(column, cells_width)
    total = max(cells_width, *map(width, heading))
    return SetColumn("r" if column.numeric else "l", _stacked(heading), cells, len(heading), lines, total)


def _cell_width(column: Column, row: int) -> float:
    text = column.cells[row]
    # A minus is as wide as a plus.
    plain = width(text.replace(" to ", "0").replace("-", "+") if column.numeric else text)
    return plain * BOLD_STRETCH if row in column.bold else plain


def _number(text: str) -> str:
    if text == ABSENT:
        return "--"
    source = escaped(text).replace("-", "$-$").replace(" to ", "--")
    # At the start of a row, a bare bracket would open the option of the \\ before it.
    return source if text.startswith("[") else source.replace("{[}", "[").replace("{]}", "]")


def _heading_lines(column: Column, cells_width: float) -> list[str]:
    if not column.has_intervals:
        return column.heading.split(" ", 1)
    limit = max(cells_width, _HEADING_WIDTH)
    parts = []
    for word in column.heading.split():
        parts += pieces(f"{word} ", _NUMBER_WIDTH) if width(word) > 1.5 * limit else [f"{word} "]
    return [line.strip() for line in filled(parts, limit)]


def _stacked(lines: list[str]) -> str:
    source = r"\\".join(map(escaped, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{source}\end{{tabular}}" if len(lines) > 1 else source
