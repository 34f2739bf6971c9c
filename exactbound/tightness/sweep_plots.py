"""Draws the final rates of several simulations against the setting in which they differ. It certifies nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from typing import TYPE_CHECKING

from exactbound.errors import LimitExceeded
from exactbound.tightness.figures import BLUE, GREEN, RED
from exactbound.tightness.problems import Problem
from exactbound.tightness.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = (BLUE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", "#666666")
# In the order in which they are tried as the axis. The errors come last, since they often follow the examples.
_SETTINGS: dict[str, Callable[[Problem], float | None]] = {
    "examples, m": lambda problem: problem.examples,
    "δ": lambda problem: float(problem.delta),
    "classifiers": lambda problem: problem.classifiers,
    "errors, k": lambda problem: problem.errors,
}
_LEAST_DELTA = 1e-300
_MOST_TICKS = 10


def draw_sweep(axes: Axes, runs: list[Simulation]) -> None:
    """Where δ differs, every rate is divided by it, since δ and δ − δ² could not be told apart otherwise."""
    deltas = [float(run.problem.delta) for run in runs]
    if min(deltas) < _LEAST_DELTA:
        raise LimitExceeded(f"delta must be at least {_LEAST_DELTA:g} in the plot of a sweep, which is drawn in floats")
    is_relative = len(set(deltas)) > 1
    units = deltas if is_relative else [1.0] * len(runs)
    setting, places = _axis([run.problem for run in runs])
    points = sorted(zip(places, units, runs, strict=True), key=lambda point: point[0])
    series = defaultdict(list)
    for point in points:
        problem = point[2].problem
        shows_delta = is_relative and setting == "examples, m"
        series[f"{name_of(problem)}, δ = {problem.delta:.6g}" if shows_delta else name_of(problem)].append(point)
    axes.axhline(deltas[0] / units[0], color="black", linestyle="--", linewidth=1, label="δ")
    label: str | None = target_label([run.problem for run in runs])
    for (name, members), colour in zip(series.items(), cycle(_COLOURS)):
        targets = [float(run.target) / unit for _, unit, run in members]
        axes.plot([place for place, _, _ in members], targets, "_-", color=RED, linewidth=1.2, label=label)
        _draw_rates(axes, name, members, colour)
        label = None
    exact = [(place, float(run.exact) / unit) for place, unit, run in points if run.exact is not None]
    if exact:
        axes.plot(*zip(*exact, strict=True), "x", color="black", markersize=4, zorder=3, label="exact rate")
    if min(places) > 0 and max(places) >= 10 * min(places) and setting in _SETTINGS:
        axes.set_xscale("log")
    if len(set(places)) <= _MOST_TICKS:
        axes.set_xticks(sorted(set(places)), [f"{place:g}" for place in sorted(set(places))])
        axes.minorticks_off()
    axes.set(xlabel=setting, ylabel="failure rate / δ" if is_relative else "failure rate")
    axes.set_title(_summary(runs), fontsize="medium")


def name_of(problem: Problem) -> str:
    if problem._function is not None:
        # Matplotlib would read the text between two dollar signs as a formula.
        return f"{problem.name}, " + problem._function.replace("$", r"\$")
    if problem.as_printed:
        return f"{problem.name} as printed"
    return problem.name if problem.method == "exact" else f"{problem.name}, {problem.method}"


def target_label(problems: list[Problem]) -> str:
    pairs = [(float(problem.delta), float(problem.target)) for problem in problems]
    is_whole_prior = all(abs(target - delta * (1 - delta)) <= 1e-12 * delta for delta, target in pairs)
    return "target δ − δ²" if is_whole_prior else "target δs − (δs)²"


def _axis(problems: list[Problem]) -> tuple[str, list[float]]:
    for setting, read in _SETTINGS.items():
        places = [place for place in map(read, problems) if place is not None]
        if len(places) == len(problems) and len(set(places)) > 1:
            return setting, places
    return "place in the list", list(range(1, len(problems) + 1))


def _draw_rates(axes: Axes, name: str, members: list[tuple[float, float, Simulation]], colour: str) -> None:
    counted = [(place, unit, run) for place, unit, run in members if run.trials]
    places = [place for place, _, _ in counted]
    lows, highs = ([float(run.interval[side]) / unit for _, unit, run in counted] for side in (0, 1))
    axes.vlines(places, lows, highs, color=colour, alpha=0.35, linewidth=5)
    axes.plot(places, [run.failures / run.trials / unit for _, unit, run in counted], "o-", color=colour, label=name)


def _summary(runs: list[Simulation]) -> str:
    invalid = sum(1 for run in runs if run.invalid)
    reached = sum(1 for run in runs if run.verdict == "reached" and not run.invalid)
    partial = sum(1 for run in runs if run.partial)
    summary = (
        f"{len(runs)} runs, each with its interval\nshown invalid in {invalid}; otherwise target reached in {reached}"
    )
    return f"{summary}; {partial} partial" if partial else summary
