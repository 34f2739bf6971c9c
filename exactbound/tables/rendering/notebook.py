"""HTML for notebooks. Every text in it is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.layout import Column, columns, visible

_MOST_ROWS = 60
_ROWS_AT_EACH_END = 15
# Without these, Jupyter would read the text between two $ signs as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


def html_table(contents: Contents, notes: Sequence[str]) -> str:
    shown = columns(contents)
    count = len(shown[0].cells)
    if count <= _MOST_ROWS:
        body = _rows(shown, range(count))
    else:
        gap = f"… {count - 2 * _ROWS_AT_EACH_END:,} more rows; print() shows them all …"
        body = [
            *_rows(shown, range(_ROWS_AT_EACH_END)),
            f'<tr><td colspan="{len(shown)}" style="text-align: center">{gap}</td></tr>',
            *_rows(shown, range(count - _ROWS_AT_EACH_END, count)),
        ]
    headings = "".join(f"<th{_style(column)}>{_text(column.heading)}</th>" for column in shown)
    table = ["<table>", f"<thead><tr>{headings}</tr></thead>", "<tbody>", *body, "</tbody>", "</table>"]
    return _division([*table, _paragraph(caption(contents))], notes)


def html_sentences(verdict: str, sentences: Sequence[str], notes: Sequence[str]) -> str:
    return _division([f"<p><strong>{_text(verdict)}</strong></p>", *map(_paragraph, sentences)], notes)


def _division(parts: list[str], notes: Sequence[str]) -> str:
    remarks = [f"<div><small>note: {_text(note)}</small></div>" for note in notes]
    return "\n".join([f'<div class="{_NO_MATHEMATICS}">', *parts, *remarks, "</div>"])


def _rows(shown: list[Column], rows: Iterable[int]) -> list[str]:
    return [f"<tr>{''.join(_cell(column, row) for column in shown)}</tr>" for row in rows]


def _cell(column: Column, row: int) -> str:
    text = _text(column.cells[row])
    if row in column.bold:
        text = f"<strong>{text}</strong>"
    return f"<td{_style(column)}>{text}</td>"


def _style(column: Column) -> str:
    return ' style="text-align: right; white-space: nowrap"' if column.numeric else ' style="text-align: left"'


def _paragraph(text: str) -> str:
    return f'<p style="max-width: 50em">{_text(text)}</p>'


def _text(text: str) -> str:
    return escape(visible(text))
