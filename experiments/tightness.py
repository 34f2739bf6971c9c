"""The Occam problem at four deltas for docs/experiments.md, and the images of the worst case and of coverage."""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from exactbound.tightness import (
    Simulation,
    coverage_curve,
    occam_problem,
    plot_coverage,
    plot_worst_case,
    simulate,
    worst_case,
)
from exactbound.tightness.figures import new_figure
from exactbound.tightness.interval_coverage import INTERVAL_METHODS
from exactbound.tightness.plots import draw_simulation

DELTAS = ("0.5", "0.1", "0.05", "0.01")


def measure(seed: int) -> list[Simulation]:
    return [simulate(occam_problem(10, 100, delta, classifiers=10), seed=seed) for delta in DELTAS]


def figures(runs: Sequence[Simulation]) -> Iterator[tuple[str, Figure]]:
    figure = new_figure(9, 6.4)
    for place, run in enumerate(runs, 1):
        draw_simulation(figure.add_subplot(2, 2, place), run)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    yield "tightness", figure
    yield "coverage", plot_coverage([coverage_curve(100, method=method) for method in INTERVAL_METHODS])
    yield "worst-case", plot_worst_case(worst_case("wilson", 100, "0.05", side="both"))


def summary(runs: Sequence[Simulation]) -> str:
    rows = (
        f"| {run.problem.delta} | {run.trials:,} | {run.failures:,} | {run.interval:#.5g} | {run.exact:#.5g} "
        f"| {run.target} | {run.verdict} |"
        for run in runs
    )
    return "\n".join(["| δ | trials | failures | interval | exact | δ − δ² | verdict |", "| --- " * 7 + "|", *rows])
