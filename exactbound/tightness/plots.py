"""Pictures of a simulation's running rate. They are drawn in floats, and certify nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exactbound.bounds.holdout import binomial_interval
from exactbound.files.images import check_image_path
from exactbound.files.source import FilePath
from exactbound.inputs import refusal
from exactbound.tightness.figures import BLUE, GREEN, RED, new_figure, saved
from exactbound.tightness.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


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


def draw_simulation(axes: Axes, simulation: Simulation) -> None:
    problem, history = simulation.problem, simulation.history
    delta, target, exact = float(problem.delta), float(problem.target), float(simulation.exact)
    trials = [point.trials for point in history]
    intervals = [binomial_interval(point.failures, point.trials, simulation.risk, digits=6) for point in history]
    lows, highs = ([float(interval[side]) for interval in intervals] for side in (0, 1))
    band = f"pointwise interval, risk {simulation.risk:.3g}"
    axes.plot(trials, [point.failures / point.trials for point in history], color=BLUE, label="some bound fails")
    axes.fill_between(trials, lows, highs, color=BLUE, alpha=0.18, linewidth=0, label=band)
    levels = [delta, target, exact, *lows[-1:], *highs[-1:]]
    if simulation.learner.failures != simulation.failures:
        rates = [point.learner_failures / point.trials for point in history]
        axes.plot(trials, rates, color=GREEN, label="the learner's bound fails")
        levels.append(rates[-1])
    axes.axhline(exact, color=BLUE, linestyle=":", linewidth=1, label="exact rate")
    axes.axhline(delta, color="black", linestyle="--", linewidth=1, label="δ")
    is_whole_prior = abs(target - delta * (1 - delta)) <= 1e-12 * delta
    axes.axhline(target, color=RED, linewidth=1.2, label="target δ − δ²" if is_whole_prior else "target δs − (δs)²")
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
