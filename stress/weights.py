"""How often each kind of case is drawn."""

from collections.abc import Callable
from typing import TypeAlias

from stress import (
    array_cases,
    cases,
    coverage_cases,
    method_cases,
    model_cases,
    problem_cases,
    rate_cases,
    table_cases,
    vector_cases,
)
from stress.calls import Case

Check: TypeAlias = Callable[[Case], None]

# Slow kinds get little weight, so that a case takes about 2 ms on average.
WEIGHTS: dict[Check, int] = {
    cases.tail: 400,
    cases.term: 130,
    cases.limit: 320,
    cases.beta_tail: 160,
    cases.beta_quantile: 100,
    cases.holdout: 90,
    cases.occam: 80,
    cases.compression: 30,
    cases.train_test: 20,
    cases.quantile: 30,
    cases.planning: 15,
    cases.divergence: 160,
    cases.inverse_divergence: 140,
    cases.pac_bayes: 50,
    cases.catoni: 60,
    cases.size_prior: 20,
    cases.microchoice_prior: 20,
    cases.kl_budget: 20,
    cases.gaussian: 140,
    cases.margin: 10,
    cases.rounding: 160,
    cases.difference: 30,
    cases.mcnemar: 15,
    cases.p_value: 60,
    cases.loss: 50,
    cases.anytime: 40,
    cases.inverse_gaussian: 70,
    cases.arithmetic: 50,
    cases.elementary: 50,
    cases.edges: 30,
    cases.gaussian_coordinates: 8,
    cases.discrete_coordinates: 8,
    rate_cases.written_rate: 40,
    rate_cases.computed_rate: 40,
    method_cases.methods: 50,
    method_cases.interval: 10,
    array_cases.array: 60,
    array_cases.array_tie: 20,
    coverage_cases.coverage: 10,
    coverage_cases.coverage_curve: 3,
    coverage_cases.worst_case: 3,
    problem_cases.exact_rates: 3,
    problem_cases.own_bound_rates: 2,
    problem_cases.simulation: 1,
    problem_cases.custom_simulation: 1,
    problem_cases.trials_needed: 1,
    model_cases.model_holdout: 2,
    model_cases.svm_margin: 1,
    model_cases.svm_compression: 1,
    model_cases.tree: 1,
    table_cases.table: 5,
    table_cases.grid: 2,
    table_cases.baseline: 1,
    table_cases.compare: 2,
    vector_cases.vector: 10,
    vector_cases.audit: 1,
}


def long_share(check: Check) -> float:
    """The chance of a draw above 250 digits. It is greater for a rare kind, so that a million cases have some."""
    return max(0.004, 0.06 / WEIGHTS[check]) if check in WEIGHTS else 0.0
