"""Simulators for the tutorial's tightness theorems, and the exact coverage of intervals. See docs/tightness.md."""

from exactbound.tightness.interval_coverage import CoverageCurve, coverage, coverage_curve
from exactbound.tightness.plots import plot_coverage, plot_simulation
from exactbound.tightness.problems import (
    Problem,
    compression_problem,
    holdout_problem,
    occam_problem,
    pac_bayes_problem,
)
from exactbound.tightness.simulation import Interrupted, Simulation, WorkerLost, simulate, trials_needed
from exactbound.tightness.verdicts import Finding

__all__ = [
    "CoverageCurve",
    "Finding",
    "Interrupted",
    "Problem",
    "Simulation",
    "WorkerLost",
    "compression_problem",
    "coverage",
    "coverage_curve",
    "holdout_problem",
    "occam_problem",
    "pac_bayes_problem",
    "plot_coverage",
    "plot_simulation",
    "simulate",
    "trials_needed",
]
