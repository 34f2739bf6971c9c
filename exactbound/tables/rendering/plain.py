"""Aligned text and Markdown."""

import re
import textwrap
import unicodedata

from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.layout import Column, columns, visible

_CAPTION_WIDTH = 100
# Whatever starts emphasis, code, a link, a cell, mathematics, an emoji or a bare address.
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]{}|~$#!:@^]|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def text(contents: Contents) -> str:
    padded = [_padded(_starred(column)) for column in columns(contents)]
    for cells in padded:
        cells.insert(1, "-" * _width(cells[0]))
    lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    words = caption(contents) + (" Here * stands for bold." if contents.style.bold else "")
    wrapped = textwrap.wrap(visible(words), _CAPTION_WIDTH, break_on_hyphens=False, break_long_words=False)
    return "\n".join([*lines, "", *wrapped, ""])


def markdown(contents: Contents) -> str:
    padded = []
    for column in columns(contents):
        # A result's brackets make no link, as no parenthesis follows them.
        texts = column.cells if column.has_intervals else map(_escaped, column.cells)
        marked = [f"**{text}**" if row in column.bold else text for row, text in enumerate(texts)]
        cells = _padded(column._replace(heading=_escaped(column.heading), cells=marked))
        cells.insert(1, "-" * (_width(cells[0]) - 1) + (":" if column.numeric else "-"))
        padded.append(cells)
    lines = [f"| {' | '.join(cells)} |" for cells in zip(*padded, strict=True)]
    return "\n".join([*lines, "", _escaped(visible(caption(contents))), ""])


def _starred(column: Column) -> Column:
    if not column.bold:
        return column
    return column._replace(
        cells=[cell + (" *" if row in column.bold else "  ") for row, cell in enumerate(column.cells)]
    )


def _escaped(cell: str) -> str:
    return _MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", cell).translate(_ENTITIES)


def _padded(column: Column) -> list[str]:
    cells = [column.heading, *column.cells]
    widths = list(map(_width, cells))
    widest = max(widths)
    gaps = [" " * (widest - width) for width in widths]
    return [gap + cell if column.numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _width(cell: str) -> int:
    """How many places a terminal gives the text."""
    if cell.isascii():
        return len(cell)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in cell if not unicodedata.combining(c))
