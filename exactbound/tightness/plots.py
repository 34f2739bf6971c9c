"""Pictures of a simulation's running rate. They are drawn in floats, and certify nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from exactbound.bounds.holdout import binomial_interval
from exactbound.files.images import check_image_path
from exactbound.files.source import FilePath
from exactbound.inputs import is_sequence, refusal
from exactbound.tightness.figures import BLUE, GREEN, RED, new_figure, saved
from exactbound.tightness.simulation import Simulation
from exactbound.tightness.sweep_plots import draw_sweep, name_of, target_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_simulation(simulation: Simulation | Iterable[Simulation], path: FilePath | None = None) -> Figure:
    """Draw a simulation's running rate of failure, with its interval, against δ and the target.

    For a list, draw each one's final rate and interval against the setting that varies, such as m or δ.

    Parameters
    ----------
    simulation : Simulation or list of Simulation
        The result of `simulate`, or one for each point of a sweep.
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
    runs = [simulation] if isinstance(simulation, Simulation) else _read_sweep(simulation)
    if path is not None:
        check_image_path(path)
    figure = new_figure(7.5, 4.6)
    if len(runs) == 1:
        draw_simulation(figure.subplots(), runs[0])
    else:
        draw_sweep(figure.subplots(), runs)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return saved(figure, path)


def _read_sweep(sweep: Iterable[Simulation]) -> list[Simulation]:
    runs = list(sweep) if is_sequence(sweep) else []
    if not runs:
        raise refusal("simulation", sweep, "the result of simulate, or a list of at least one")
    for index, run in enumerate(runs):
        if not isinstance(run, Simulation):
            raise refusal(f"simulation[{index}]", run, "the result of simulate")
    return runs


def draw_simulation(axes: Axes, simulation: Simulation) -> None:
    problem, history = simulation.problem, simulation.history
    delta, target = float(problem.delta), float(problem.target)
    trials = [point.trials for point in history]
    intervals = [binomial_interval(point.failures, point.trials, simulation.risk, digits=6) for point in history]
    lows, highs = ([float(interval[side]) for interval in intervals] for side in (0, 1))
    band = f"pointwise interval, risk {simulation.risk:.3g}"
    label = "the bound fails" if simulation.learner is None else "some bound fails"
    axes.plot(trials, [point.failures / point.trials for point in history], color=BLUE, label=label)
    axes.fill_between(trials, lows, highs, color=BLUE, alpha=0.18, linewidth=0, label=band)
    levels = [delta, target, *lows[-1:], *highs[-1:]]
    if simulation.learner is not None and simulation.learner.failures != simulation.failures:
        rates = [point.learner_failures / point.trials for point in history]
        axes.plot(trials, rates, color=GREEN, label="the learner's bound fails")
        levels.append(rates[-1])
    if simulation.exact is not None:
        levels.append(float(simulation.exact))
        axes.axhline(levels[-1], color=BLUE, linestyle=":", linewidth=1, label="exact rate")
    axes.axhline(delta, color="black", linestyle="--", linewidth=1, label="δ")
    axes.axhline(target, color=RED, linewidth=1.2, label=target_label([problem]))
    margin = 0.5 * (max(levels) - min(levels)) or 0.01
    low, high = max(min(levels) - margin, -margin / 10), min(max(levels) + margin, 1 + margin / 10)
    # Until the interval is about as narrow as the picture, it shows only noise.
    start = next((n for n, a, b in zip(trials, lows, highs, strict=True) if b - a < 4 * (high - low)), 1)
    end = max(simulation.trials, 10)
    axes.set(xscale="log", xlim=(max(min(start, end / 100), 1), end), ylim=(low, high))
    axes.set(xlabel="trials", ylabel="failure rate")
    sizes = "" if problem.name == "custom" else f"k = {problem.errors}, m = {problem.examples}, "
    title = f"{name_of(problem)}, {sizes}δ = {problem.delta:.6g}\n{_findings(simulation)}"
    axes.set_title(title, fontsize="medium")


def _findings(simulation: Simulation) -> str:
    if simulation.verdict is None:
        return "partial, no verdict"
    if simulation.invalid:
        return "invalid: it fails more often than δ"
    tightness = {"reached": "target reached", "refuted": "target not reached", "inconclusive": "target inconclusive"}
    return f"not shown invalid; {tightness[simulation.verdict]}"
