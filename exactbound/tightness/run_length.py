"""Chooses the number of trials, and refuses a choice that would take too long."""

import time
from concurrent.futures import Executor

from exactbound.errors import InvalidInput
from exactbound.results.enclosure import Enclosure
from exactbound.tightness.chunks import Chunks, Sampler
from exactbound.tightness.problems import Problem
from exactbound.tightness.verdicts import enough_trials
from exactbound.workers import worker_count

PATIENCE_SECONDS = 600
# Runs of fewer random words than this take a moment, so their speed is not measured first.
_BRIEF_WORDS = 10**8
# The most that is spent, unasked, on showing a bound invalid: about half a minute.
_INVALIDITY_WORDS = 10**10


def needed_trials(problem: Problem, sampler: Sampler, risk: Enclosure) -> int:
    exact, learner_exact = problem.exact, problem.learner_exact
    if exact is None or learner_exact is None:
        raise InvalidInput(
            "a custom problem has no exact rate from which to choose the trials; give --trials (in Python, trials=)"
        )
    pairs = [(exact, problem.target), (learner_exact, problem.target)]
    if problem._exceeds_delta:
        needed = enough_trials([*pairs, (exact, problem._levels.allowed)], risk._recipe, sampler.roundings)
        if needed is not None and needed * sampler.words_per_trial <= _INVALIDITY_WORDS:
            return needed
    needed = enough_trials(pairs, risk._recipe, sampler.roundings)
    if needed is None:
        raise InvalidInput(
            "the exact rate is so near the target that no feasible run would give a verdict; to run one anyway, "
            "give --trials (in Python, trials=)"
        )
    return needed


def bearable_seconds(problem: Problem, mode: str, risk: Enclosure, chunks: Chunks, executor: Executor | None) -> float:
    seconds = _seconds(chunks, executor)
    if seconds > PATIENCE_SECONDS:
        raise _too_long(problem, mode, risk, chunks, seconds)
    return seconds


def _seconds(chunks: Chunks, executor: Executor | None) -> float:
    """How long the run would take, from a few trials timed here and thrown away."""
    sampler = chunks.sampler
    if chunks.trials * sampler.words_per_trial < _BRIEF_WORDS:
        return 0.0
    trials, times = min(sampler.block_trials, chunks.size), []
    for _ in range(3):
        start = time.perf_counter()
        sampler.run(chunks.stream(0), trials)
        times.append(time.perf_counter() - start)
    return min(times) * chunks.trials / trials / worker_count(executor)


def _too_long(problem: Problem, mode: str, risk: Enclosure, chunks: Chunks, seconds: float) -> InvalidInput:
    units = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))
    length = next(f"{seconds / span:,.0f} {unit}" for unit, span in units if seconds >= 2 * span)
    assert problem.exact is not None
    trials = chunks.trials
    main = enough_trials([(problem.exact, problem.target)], risk._recipe, chunks.sampler.roundings)
    fewer = f" ({main:,} for the main verdict alone)" if main is not None and main < trials else ""
    remedy = "more workers or fast mode" if mode == "literal" else "more workers"
    return InvalidInput(
        f"a verdict needs {trials:,} trials{fewer}, which would take about {length}, and the limit is ten minutes "
        f"unless you give --trials (in Python, trials=); {remedy} would be quicker"
    )
