"""A booktabs table for pdflatex: in floats that fit a page of one or two columns, or as a bare tabular."""

import math
from typing import NamedTuple

from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.latex_caption import latex_caption
from exactbound.tables.rendering.latex_columns import Block, blocks, whole

# The definitions are local and the box is made once, so a paper may \input many tables.
_OPENING = r"""% Needs \usepackage{booktabs,graphicx}
\begingroup
% LaTeX measures the table. It spans both columns if one is too narrow, and shrinks if the page is too.
% It keeps at least 60% of its size: past that, or without graphicx, LaTeX reports an overfull box.
\providecommand{\resizebox}[3]{#3}
\ifdefined\exactboundbox\else\newsavebox{\exactboundbox}\fi
\newcommand{\exactboundfitted}{\centering\exactboundtitle\par\medskip
  \ifdim\wd\exactboundbox>\linewidth
    \resizebox{\ifdim0.6\wd\exactboundbox>\linewidth0.6\width\else\linewidth\fi}{!}{\usebox{\exactboundbox}}%
  \else\usebox{\exactboundbox}\fi}
\newenvironment{exactboundtable}[1]
  {\def\exactboundtitle{#1}\begin{lrbox}{\exactboundbox}%
   \normalfont\linespread{1}\fontsize{9}{11}\selectfont\setlength{\tabcolsep}{4pt}\ignorespaces}
  {\end{lrbox}\ifdim\wd\exactboundbox>\columnwidth\begin{table*}[htbp]\exactboundfitted\end{table*}%
   \else\begin{table}[htbp]\exactboundfitted\end{table}\fi\ignorespacesafterend}"""
_CONTINUED = r"\begin{exactboundtable}{\tablename~\thetable{} (continued)}"

# Lines of 11 points, on a text of 548 points, which is as short as papers come.
_LINES_IN_A_FLOAT = 47
_LINES_FOR_RULES = 2
# How much of a caption takes the height of one such line, in a narrow column.
_CAPTION_CHARACTERS = 40
_FEWEST_LINES = 8
# LaTeX stops if too many floats wait for a page: 52, or 18 before 2015.
_FLOATS_BETWEEN_FLUSHES = 12
_FLOATS_LEFT_WAITING = 4


class _Part(NamedTuple):
    """One tabular."""

    block: Block
    rows: range
    scale: float = 1  # less only for one row that is taller than a page


def latex(contents: Contents) -> str:
    title = rf"\caption{{{latex_caption(contents)}}}"
    if contents.style.label:
        title += rf"\label{{{contents.style.label}}}"
    floats = _floats(blocks(contents), math.ceil(len(caption(contents)) / _CAPTION_CHARACTERS))
    lines = [_OPENING]
    for number, parts in enumerate(floats, 1):
        lines += [r"\begin{exactboundtable}{%", title + "}"] if number == 1 else [_CONTINUED]
        lines += [*_stacked(parts), r"\end{exactboundtable}"]
        is_last_of_many = number == len(floats) and number > _FLOATS_LEFT_WAITING
        if number % _FLOATS_BETWEEN_FLUSHES == 0 or is_last_of_many:
            lines.append(r"\clearpage")
    return "\n".join([*lines, r"\endgroup", ""])


def tabular(contents: Contents) -> str:
    block = whole(contents)
    comments = [r"% Needs \usepackage{booktabs}", f"% Caption: {latex_caption(contents)}"]
    return "\n".join([*comments, *_tabular(_Part(block, range(len(block[0].cells)))), ""])


def _floats(all_blocks: list[Block], caption_lines: int) -> list[list[_Part]]:
    """A float cannot break across pages, so each takes the rows that fit one."""
    floats: list[list[_Part]] = [[]]
    room = max(_LINES_IN_A_FLOAT - caption_lines, _FEWEST_LINES)
    for block in all_blocks:
        heights = [max(lines) for lines in zip(*(column.lines for column in block), strict=True)]
        frame = max(column.heading_lines for column in block) + _LINES_FOR_RULES
        start = 0
        while start < len(heights):
            stop = _fitting(heights, start, room - frame)
            # A block that must be cut starts a float of its own.
            if floats[-1] and (stop < len(heights) or frame + sum(heights[start:]) > room):
                floats.append([])
                room = _LINES_IN_A_FLOAT - 1
                continue
            height = frame + sum(heights[start:stop])
            floats[-1].append(_Part(block, range(start, stop), min(1, _LINES_IN_A_FLOAT / height)))
            room -= height
            start = stop
    return floats


def _fitting(heights: list[int], start: int, room: int) -> int:
    """Where the rows that fit end. There is always one, and never only one or two left over for the next float."""
    stop, used = start + 1, heights[start]
    while stop < len(heights) and used + heights[stop] <= room:
        used += heights[stop]
        stop += 1
    return max(len(heights) - 3, start + 1) if 0 < len(heights) - stop < 3 else stop


def _stacked(parts: list[_Part]) -> list[str]:
    if parts[0].scale < 1:
        return [rf"\scalebox{{{parts[0].scale:.2f}}}{{%", *_tabular(parts[0]), r"\unskip}"]
    if len(parts) == 1:
        return _tabular(parts[0])
    lines = [r"\vbox{\hbox{%", *_tabular(parts[0])]
    for part in parts[1:]:
        lines += [r"\unskip}\medskip\hbox{%", *_tabular(part)]
    return [*lines, r"\unskip}}"]


def _tabular(part: _Part) -> list[str]:
    block, rows = part.block, part.rows
    return [
        rf"\begin{{tabular}}{{@{{}}{''.join(column.alignment for column in block)}@{{}}}}",
        r"\toprule",
        " & ".join(column.heading for column in block) + r" \\",
        r"\midrule",
        *(" & ".join(column.cells[row] for column in block) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
