"""Draws each row's interval."""

import io
import textwrap
import warnings
from fractions import Fraction
from typing import TYPE_CHECKING

from exactbound.errors import MissingExtra
from exactbound.tables.model import Contents, Entry
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.layout import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Past this many rows the names would overlap, so the rows are numbered.
_NAMED_ROWS = 60
_NAME_CHARACTERS = 40


def figure(contents: Contents) -> "Figure":
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra("A plot", "plot") from None

    count, scale = len(contents.lines), 100 if contents.percent else 1
    heights, named = range(1, count + 1), count <= _NAMED_ROWS
    words = textwrap.wrap(caption(contents), 120, break_on_hyphens=False)
    drawing = Figure(figsize=(7, 1.2 + 0.13 * len(words) + 0.26 * min(count, _NAMED_ROWS)), layout="constrained")
    axes = drawing.subplots()
    observed = [_observed(line.entry) for line in contents.lines]
    centres = [scale * (1 - rate if contents.quantity == "accuracy" else rate) for rate in observed]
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
        names = [_shortened(visible(line.entry.name)) for line in contents.lines]
        axes.set_yticks(heights, names, parse_math=False, usetex=False)
    else:
        axes.set_ylabel("row")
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


def _shortened(name: str) -> str:
    half = _NAME_CHARACTERS // 2
    return name if len(name) <= _NAME_CHARACTERS else f"{name[:half]}…{name[1 - half :]}"


def _observed(entry: Entry) -> float:
    if entry.rate is not None:
        rate = float(Fraction(entry.rate.value))
        return 1 - rate if entry.rate.quantity == "accuracy" else rate
    if entry.errors is None:
        return float(Fraction(entry.worst("upper")))
    return entry.errors[0] / entry.trials if entry.trials else float("nan")
