"""A problem whose trials the user writes."""

from __future__ import annotations

from exactbound.inputs import DIGITS, Number, read_delta, refusal
from exactbound.isolation.process import named_function, read_timeout, require_no_timeout
from exactbound.results.enclosure import enclosure
from exactbound.tightness.isolated_trials import IsolatedTrial
from exactbound.tightness.problems import Problem, target_of
from exactbound.tightness.trials import DirectTrial, Trial, TrialSampler


def custom_problem(trial: Trial | str, delta: Number, *, timeout: Number | None = None) -> Problem:
    """A problem made of your own trial, which draws a sample, learns from it and bounds the true error.

    Parameters
    ----------
    trial : callable or str
        `trial(rng)` gets a `numpy.random.Generator` and returns (bound, true error). The bound fails if the true
        error is strictly above it, which is decided exactly. "MODULE:NAME" runs in a process of its own.
    delta : number or str
        The chance of failure that the bound allows.
    timeout : number, optional
        For "MODULE:NAME", the seconds after which one trial counts as hung. By default 2.

    Returns
    -------
    Problem
        For `simulate`, which then needs `trials`. It has no exact rates.

    Notes
    -----
    Take all randomness from `rng`, and let no trial depend on an earlier one. The verdicts rest on that.

    Examples
    --------
    >>> from exactbound.tightness import custom_problem, simulate
    >>> def trial(rng):
    ...     return rng.binomial(100, 0.3) / 100 + 0.05, 0.3
    >>> simulate(custom_problem(trial, "0.05"), trials=10_000, seed=1).invalid
    True
    """
    level = read_delta(delta)
    given, sampler = enclosure(level, DIGITS), _sampler(trial, timeout)
    return Problem(
        "custom", None, None, None, given, target_of(level), False, None, "fewest errors", tuple, _trial=sampler
    )


def _sampler(trial: Trial | str, timeout: Number | None) -> TrialSampler:
    if isinstance(trial, str):
        return IsolatedTrial(named_function("trial", trial), read_timeout("timeout", timeout))
    if not callable(trial):
        raise refusal("trial", trial, "a function of a random generator, or MODULE:NAME")
    require_no_timeout(timeout)
    return DirectTrial(trial)
