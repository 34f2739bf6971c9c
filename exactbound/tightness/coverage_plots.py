"""Pictures of coverage and of the chance of failure, against the true error. They certify nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from exactbound.files.images import check_image_path
from exactbound.files.source import FilePath
from exactbound.inputs import refusal
from exactbound.results.enclosure import Enclosure
from exactbound.tightness.failure_curve import failure_curve
from exactbound.tightness.figures import BLUE, GREEN, RED, new_figure, saved
from exactbound.tightness.interval_coverage import CoverageCurve
from exactbound.tightness.worst_cases import WorstCase

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INTERVAL_COLOURS = {"exact": BLUE, "two-sigma": RED, "wilson": GREEN}


def plot_coverage(curves: CoverageCurve | Sequence[CoverageCurve], path: FilePath | None = None) -> Figure:
    """Draw one or more coverage curves against 1 − δ.

    Parameters
    ----------
    curves : CoverageCurve or sequence of CoverageCurve
        From `coverage_curve`.
    path : str or os.PathLike, optional
        Where to save the figure, as .png, .pdf or .svg.

    Returns
    -------
    matplotlib.figure.Figure
        It is drawn in floats, and certifies nothing.

    Notes
    -----
    It needs the `plot` extra.

    Examples
    --------
    >>> from exactbound.tightness import coverage_curve, plot_coverage
    >>> figure = plot_coverage([coverage_curve(20, method=name, points=9) for name in ("exact", "wilson")])
    >>> figure.axes[0].get_ylabel()
    'coverage'
    """
    chosen = list(curves) if isinstance(curves, Sequence) else [curves]
    if not chosen or not all(isinstance(curve, CoverageCurve) for curve in chosen):
        raise refusal("curves", curves, "a result of coverage_curve, or a list of them")
    if path is not None:
        check_image_path(path)
    figure = new_figure(7.5, 4.2)
    axes = figure.subplots()
    for curve in chosen:
        errors, chances = ([float(value) for value in column] for column in zip(*curve.points, strict=True))
        # A user's interval, or a second curve of one method, takes the next colour of the cycle.
        is_first = curve is next(each for each in chosen if each.method == curve.method)
        own_colour = _INTERVAL_COLOURS.get(curve.method) if is_first else None
        colour = own_colour or f"C{3 + chosen.index(curve)}"
        axes.plot(errors, chances, color=colour, linewidth=0.9, label=f"{curve.method}, m = {curve.examples:,}")
    levels = sorted({float(curve.delta) for curve in chosen})
    for level in levels:
        axes.axhline(1 - level, color="black", linestyle="--", linewidth=1, label=f"1 − δ = {1 - level:.6g}")
    # The two-sigma interval's coverage falls to 0 at the ends, which would flatten everything else.
    lowest = min(float(curve.lowest[1]) for curve in chosen)
    first_decile = min(sorted(float(each) for _, each in curve.points)[len(curve.points) // 10] for curve in chosen)
    depth = max(min(1 - lowest, 3 * (1 - first_decile)), levels[-1], 1e-9)
    axes.set(xlim=(0, 1), ylim=(max(1 - 1.1 * depth, -0.02), 1 + 0.03 * depth), xlabel="true error", ylabel="coverage")
    cut = f" (lowest: {lowest:.3g}, off the scale)" if lowest < 1 - 1.1 * depth else ""
    axes.set_title(f"How often the interval contains the true error{cut}", fontsize="medium")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return saved(figure, path)


def mark_coverage(figure: Figure, p: Enclosure, chance: Enclosure) -> None:
    """Show one point on a plot of coverage."""
    axes = figure.axes[0]
    axes.plot([float(p)], [float(chance)], "o", color="black", clip_on=False)
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, float(chance) - 0.03 * (high - float(chance))), high)


def plot_worst_case(worst: WorstCase, path: FilePath | None = None) -> Figure:
    """Draw a bound's chance of failure against the true error, with δ and the worst point.

    Parameters
    ----------
    worst : WorstCase
        The result of `worst_case`.
    path : str or os.PathLike, optional
        Where to save the figure, as .png, .pdf or .svg.

    Returns
    -------
    matplotlib.figure.Figure
        It is drawn in floats, and certifies nothing.

    Notes
    -----
    It needs the `plot` extra. For a large m it draws only some of the curve's teeth.

    Examples
    --------
    >>> from exactbound.tightness import plot_worst_case, worst_case
    >>> plot_worst_case(worst_case("wilson", 20, "0.05", side="both")).axes[0].get_ylabel()
    'chance of failure'
    """
    if not isinstance(worst, WorstCase):
        raise refusal("worst", worst, "the result of worst_case")
    if path is not None:
        check_image_path(path)
    figure = new_figure(7.5, 4.2)
    axes = figure.subplots()
    delta, failure, at = float(worst.delta), float(worst.failure), float(worst.at)
    axes.plot(*failure_curve(worst._values, at), color=BLUE, linewidth=0.9, label="the bound fails")
    axes.axhline(delta, color="black", linestyle="--", linewidth=1, label=f"δ = {worst.delta:.6g}")
    axes.plot([at], [failure], "o", color=RED, clip_on=False, zorder=3, label=f"worst: {failure:.6g}, at {at:.6g}")
    axes.set(xlim=(0, 1), ylim=(0, 1.08 * max(delta, failure) or 1), xlabel="true error", ylabel="chance of failure")
    verdict = "invalid, by rounding only" if worst.rounding_only else worst.verdict
    axes.set_title(f"{worst._values.title}, m = {worst.examples:,}: {verdict}", fontsize="medium", parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return saved(figure, path)
