"""Draws each result's interval, under a heading for each data set."""

import io
import math
import textwrap
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exactbound.errors import MissingExtra
from exactbound.tables.model import Contents, Entry, Group, Style
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.compact import observed_error
from exactbound.tables.rendering.layout import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Past this many rows the names would overlap, so they are left out.
_NAMED_ROWS = 60
_NAME_CHARACTERS = 40
_HEADING: dict[str, Any] = {"ha": "right", "va": "center", "weight": "bold", "parse_math": False, "usetex": False}


def figure(contents: Contents) -> "Figure":
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra("A plot", "plot") from None

    heights, headings = _heights(contents)
    count, scale = max(heights), 100 if contents.percent else 1
    named = len(heights) <= _NAMED_ROWS
    # The plot has no brackets, bold marks or differences for its caption to explain.
    drawn = replace(contents, style=Style(caption=contents.style.caption), contrasts=[])
    words = textwrap.wrap(visible(caption(drawn)), 120, break_on_hyphens=False)
    rows_high = count if named else _NAMED_ROWS
    drawing = Figure(figsize=(7, 1.2 + 0.13 * len(words) + 0.26 * rows_high), layout="constrained")
    axes = drawing.subplots()
    centres = [observed_value(contents, line.entry) for line in contents.lines]
    lower, upper = (
        [float(line.claims[side].shown) if side in line.claims else None for line in contents.lines]
        for side in ("lower", "upper")
    )
    for side, ends in (("lower", lower), ("upper", upper)):
        marked = [(end, height) for end, height in zip(ends, heights, strict=True) if end is not None]
        if marked:
            axes.plot(*zip(*marked, strict=True), "|", color="C0", markersize=9 if named else 1, gid=side)
    axes.plot(centres, heights, "o", color="black", markersize=4 if named else 1, label="observed", zorder=3)
    # A missing side is no bound at all, so its line runs to the edge of the plot, or of what is possible.
    left, right = axes.get_xlim()
    starts, stops = (
        [max(left, 0) if x is None else x for x in lower],
        [min(right, scale) if x is None else x for x in upper],
    )
    axes.hlines(heights, starts, stops, color="C0", linewidth=1.5 if named else 0.5, label="certified")
    axes.set(xlim=(left, right), ylim=(count + 0.6, 0.4))
    axes.set_xlabel(f"{contents.subject} (%)" if contents.percent else contents.subject)
    if named:
        names = [_shortened(visible(line.entry.label)) for line in contents.lines]
        axes.set_yticks(heights, names, parse_math=False, usetex=False)
    elif headings:
        axes.set_yticks([])
    else:
        axes.set_ylabel("row")
    _draw_headings(axes, headings, count / rows_high)
    axes.grid(axis="x", alpha=0.3)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderaxespad=0)
    drawing.supxlabel("\n".join(words), x=0.01, ha="left", fontsize=7, parse_math=False, usetex=False)
    return drawing


def image(contents: Contents, kind: str) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure(contents).savefig(file, format=kind, dpi=120)
    return file.getvalue()


def observed_value(contents: Contents, entry: Entry) -> float:
    """In the table's own quantity and unit. NaN if nothing was observed."""
    error = observed_error(entry)
    if error is None:
        return math.nan
    value = 1 - error if contents.quantity == "accuracy" else error
    return float(100 * value if contents.percent else value)


def _heights(contents: Contents) -> tuple[list[int], dict[int, str]]:
    """How far down each result stands, and the titles of the groups by their own heights."""
    groups: dict[Group, list[int]] = {}
    for index, line in enumerate(contents.lines):
        groups.setdefault(line.entry.group, []).append(index)
    heights, headings, height = [0] * len(contents.lines), {}, 0
    for group, members in groups.items():
        if contents.has_groups:
            height += 1
            headings[height] = group.title
        for index in members:
            height += 1
            heights[index] = height
    return heights, headings


def _draw_headings(axes: "Axes", headings: dict[int, str], rows_in_a_line: float) -> None:
    """Where rows are thinner than a line of text, a title that would overlap the last one is left out."""
    free_from = 0.0
    for height, title in headings.items():
        axes.axhspan(height - 0.5, height + 0.5, color="0.92", linewidth=0, zorder=1.8)
        if height >= free_from:
            text, place = _shortened(visible(title)), axes.get_yaxis_transform()
            axes.text(-0.015, height, text, transform=place, **_HEADING)
            free_from = height + 0.7 * rows_in_a_line


def _shortened(name: str) -> str:
    half = _NAME_CHARACTERS // 2
    return name if len(name) <= _NAME_CHARACTERS else f"{name[:half]}…{name[1 - half :]}"
