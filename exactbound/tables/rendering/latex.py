"""A booktabs table for pdflatex."""

import re

from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.latex_text import escaped
from exactbound.tables.rendering.layout import ABSENT, Column, columns

# A float cannot break across pages, so a table of more lines than this is a longtable.
_LINES_IN_A_FLOAT = 36
# A column with a cell longer than this wraps, at about _LINE_CHARACTERS.
_UNWRAPPED_CHARACTERS = 30
_LINE_CHARACTERS = 24
_LONG_WORD = re.compile(rf"(\S{{{_LINE_CHARACTERS // 2}}})(?=\S{{4}})")
_BREAK = "\n"


def latex(contents: Contents) -> str:
    shown = columns(contents)
    wraps = list(map(_wraps, shown))
    shape = "".join(map(_alignment, shown, wraps))
    cells = [[_cell(text, column, wrap) for text in column.cells] for column, wrap in zip(shown, wraps, strict=True)]
    body = [" & ".join(row) + r" \\" for row in zip(*cells, strict=True)]
    head = [r"\toprule", " & ".join(map(_heading, shown)) + r" \\", r"\midrule"]
    title = rf"\caption{{{escaped(caption(contents)).replace(' - ', ' $-$ ')}}}"
    wrapped = [column.cells for column, wrap in zip(shown, wraps, strict=True) if wrap]
    height = len(body) + sum(max(map(len, row)) // _LINE_CHARACTERS for row in zip(*wrapped, strict=True))
    style = [r"\small", r"\setlength{\tabcolsep}{4pt}"]
    if height > _LINES_IN_A_FLOAT:
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            *[r"\begingroup", *style, r"\setlength{\LTcapwidth}{\linewidth}"],
            r"\setlength{\LTleft}{0pt plus 1fill minus 1fill}\setlength{\LTright}{\LTleft}",
            *[rf"\begin{{longtable}}{{@{{}}{shape}@{{}}}}", title + r" \\", *head, r"\endfirsthead"],
            *[*head, r"\endhead", r"\bottomrule", r"\endfoot", *body, r"\end{longtable}", r"\endgroup"],
        ]
    else:
        lines = [
            r"% Needs \usepackage{booktabs}",
            *[r"\begin{table}[htbp]", r"\centering", title, r"\medskip", *style],
            # The box keeps a table that is wider than the text centred.
            r"\makebox[\linewidth]{%",
            *[rf"\begin{{tabular}}{{@{{}}{shape}@{{}}}}", *head, *body, r"\bottomrule", r"\end{tabular}}"],
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])


def _wraps(column: Column) -> bool:
    longest = 2 * _UNWRAPPED_CHARACTERS if column.numeric else _UNWRAPPED_CHARACTERS
    return max(map(len, column.cells)) > longest


def _alignment(column: Column, wrap: bool) -> str:
    if wrap:
        return "p{10em}"
    return "r" if column.numeric else "l"


def _heading(column: Column) -> str:
    first, _, rest = column.heading.capitalize().partition(" ")
    return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{first}\\{rest}\end{{tabular}}" if rest else first


def _cell(text: str, column: Column, wrap: bool) -> str:
    if column.numeric and text == ABSENT:
        return "--"
    if wrap:
        pieces = _LONG_WORD.sub(rf"\1{_BREAK}", text).split(_BREAK)
        return r"\raggedright\let\\\tabularnewline " + r"\allowbreak{}".join(map(escaped, pieces))
    return escaped(text).replace(" to ", "--") if column.numeric else escaped(text)
