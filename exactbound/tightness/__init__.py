"""Simulators for the tightness theorems, and exact coverage and worst cases. See docs/rules/simulations.md."""

from exactbound.tightness.coverage_plots import plot_coverage, plot_worst_case
from exactbound.tightness.custom import custom_problem
from exactbound.tightness.interval_coverage import CoverageCurve, coverage, coverage_curve
from exactbound.tightness.plots import plot_simulation
from exactbound.tightness.problems import (
    Problem,
    compression_problem,
    holdout_problem,
    occam_problem,
    pac_bayes_problem,
)
from exactbound.tightness.simulation import Interrupted, Simulation, WorkerLost, simulate, trials_needed
from exactbound.tightness.verdicts import Finding
from exactbound.tightness.worst_cases import WorstCase, worst_case

__all__ = [
    "CoverageCurve",
    "Finding",
    "Interrupted",
    "Problem",
    "Simulation",
    "WorkerLost",
    "WorstCase",
    "compression_problem",
    "coverage",
    "coverage_curve",
    "custom_problem",
    "holdout_problem",
    "occam_problem",
    "pac_bayes_problem",
    "plot_coverage",
    "plot_simulation",
    "plot_worst_case",
    "simulate",
    "trials_needed",
    "worst_case",
]
