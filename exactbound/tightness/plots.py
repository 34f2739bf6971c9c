"""Pictures of a simulation's running rate and of coverage. They are drawn in floats, and certify nothing."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from exactbound.bounds.holdout import binomial_interval
from exactbound.errors import MissingExtra
from exactbound.files import write_whole
from exactbound.files.images import check_image_path, image_format
from exactbound.files.source import FilePath
from exactbound.inputs import refusal
from exactbound.results.enclosure import Enclosure
from exactbound.tightness.interval_coverage import CoverageCurve
from exactbound.tightness.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _GREEN, _RED = "#0072b2", "#009e73", "#d55e00"
_INTERVAL_COLOURS = {"exact": _BLUE, "two-sigma": _RED, "wilson": _GREEN}


def plot_simulation(simulation: Simulation, path: FilePath | None = None) -> Figure:
    """Draw a simulation's running rate of failure, with its interval, against δ and the target.

    Parameters
    ----------
    simulation : Simulation
        The result of `simulate`.
    path : str or os.PathLike, optional
        Where to save the figure, as .png, .pdf or .svg.

    Returns
    -------
    matplotlib.figure.Figure
        It is drawn in floats, and certifies nothing.

    Notes
    -----
    It needs the `plot` extra. The band holds at each point, and not at all points at once, so it does not
    say when to stop.

    Examples
    --------
    >>> from exactbound.tightness import holdout_problem, plot_simulation, simulate
    >>> figure = plot_simulation(simulate(holdout_problem(10, 100, "0.1"), trials=1000, seed=1))
    >>> figure.axes[0].get_ylabel()
    'failure rate'
    """
    if not isinstance(simulation, Simulation):
        raise refusal("simulation", simulation, "the result of simulate")
    if path is not None:
        check_image_path(path)
    figure = new_figure(7.5, 4.6)
    draw_simulation(figure.subplots(), simulation)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return saved(figure, path)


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
        # A second curve of the same method takes the next colour of the cycle.
        is_first = curve is next(each for each in chosen if each.method == curve.method)
        colour = _INTERVAL_COLOURS[curve.method] if is_first else f"C{3 + chosen.index(curve)}"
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


def draw_simulation(axes: Axes, simulation: Simulation) -> None:
    problem, history = simulation.problem, simulation.history
    delta, target, exact = float(problem.delta), float(problem.target), float(simulation.exact)
    trials = [point.trials for point in history]
    intervals = [binomial_interval(point.failures, point.trials, simulation.risk, digits=6) for point in history]
    lows, highs = ([float(interval[side]) for interval in intervals] for side in (0, 1))
    band = f"pointwise interval, risk {simulation.risk:.3g}"
    axes.plot(trials, [point.failures / point.trials for point in history], color=_BLUE, label="some bound fails")
    axes.fill_between(trials, lows, highs, color=_BLUE, alpha=0.18, linewidth=0, label=band)
    levels = [delta, target, exact, *lows[-1:], *highs[-1:]]
    if simulation.learner.failures != simulation.failures:
        rates = [point.learner_failures / point.trials for point in history]
        axes.plot(trials, rates, color=_GREEN, label="the learner's bound fails")
        levels.append(rates[-1])
    axes.axhline(exact, color=_BLUE, linestyle=":", linewidth=1, label="exact rate")
    axes.axhline(delta, color="black", linestyle="--", linewidth=1, label="δ")
    is_whole_prior = abs(target - delta * (1 - delta)) <= 1e-12 * delta
    axes.axhline(target, color=_RED, linewidth=1.2, label="target δ − δ²" if is_whole_prior else "target δs − (δs)²")
    margin = 0.5 * (max(levels) - min(levels)) or 0.01
    low, high = max(min(levels) - margin, -margin / 10), min(max(levels) + margin, 1 + margin / 10)
    # Until the interval is about as narrow as the picture, it shows only noise.
    start = next((n for n, a, b in zip(trials, lows, highs, strict=True) if b - a < 4 * (high - low)), 1)
    end = max(simulation.trials, 10)
    axes.set(xscale="log", xlim=(max(min(start, end / 100), 1), end), ylim=(low, high))
    axes.set(xlabel="trials", ylabel="failure rate")
    name = f"{problem.name} as printed" if problem.as_printed else problem.name
    setting = f"k = {problem.errors}, m = {problem.examples}, δ = {problem.delta:.6g}"
    axes.set_title(f"{name}, {setting}: {simulation.verdict or 'partial, no verdict'}", fontsize="medium")


def new_figure(width: float, height: float) -> Figure:
    try:
        # Not pyplot, which keeps global state and may open a window.
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra("plotting", "plot") from None
    return Figure((width, height), dpi=110, layout="constrained")


def saved(figure: Figure, path: FilePath | None) -> Figure:
    if path is not None:
        picture = io.BytesIO()
        figure.savefig(picture, format=image_format(path))
        write_whole(path, picture.getvalue())
    return figure
