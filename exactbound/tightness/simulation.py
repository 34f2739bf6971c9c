"""Plans a simulation, runs its chunks and judges the result."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from exactbound.errors import InvalidInput, WorkerDied
from exactbound.inputs import DIGITS, Count, Number, read_choice, read_count, read_delta, refusal
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.tightness.chunks import Chunks, Sampler, Tally
from exactbound.tightness.fast import FastSampler
from exactbound.tightness.literal import LiteralSampler
from exactbound.tightness.problems import Problem
from exactbound.tightness.verdicts import Finding, enough_trials, judge
from exactbound.workers import read_executor, run_chunks, worker_count

Mode: TypeAlias = Literal["fast", "literal"]
# Called with (done, total). What it returns is ignored.
Progress: TypeAlias = Callable[[int, int], object]
MODES: tuple[Mode, ...] = ("fast", "literal")
RISK = "1e-6"
MAX_TRIALS = 10**18
MAX_SEED = 2**128 - 1
PATIENCE_SECONDS = 600
# Runs of fewer random words than this take a moment, so their speed is not measured first.
_BRIEF_WORDS = 10**8
_SAMPLERS: dict[Mode, Callable[[Problem], Sampler]] = {"fast": FastSampler, "literal": LiteralSampler}


@dataclass(frozen=True, eq=False)
class Simulation(Finding):
    """The result of `simulate`: a `Finding` for "some classifier's bound fails", with these attributes as well.

    Attributes
    ----------
    learner : Finding
        The finding for the classifier that the learner picks.
    problem : Problem
        What was simulated.
    mode : {"fast", "literal"}
        How its samples were drawn.
    seed : int
        The seed, which repeats the run.
    risk : Enclosure
        The most that the chance of a wrong verdict can be.
    planned_trials : int
        The trials that a whole run has.
    partial : bool
        Whether the run was cut short.
    history : tuple of (int, int, int)
        (trials, failures, learner_failures) at up to 301 points of the run.

    Examples
    --------
    >>> from exactbound.tightness import holdout_problem, simulate
    >>> run = simulate(holdout_problem(10, 100, "0.1"), trials=100_000, seed=1)
    >>> run.trials, run.verdict, run.partial
    (100000, 'reached', False)
    """

    learner: Finding
    problem: Problem
    mode: Mode
    seed: int
    risk: Enclosure
    planned_trials: int
    history: tuple[Tally, ...] = field(repr=False)

    @property
    def partial(self) -> bool:
        """Whether the run was cut short, and so has no verdict."""
        return self.verdict is None


class Interrupted(KeyboardInterrupt):
    """The KeyboardInterrupt that `simulate` raises on Ctrl-C.

    Attributes
    ----------
    simulation : Simulation
        The partial run, which has no verdict: the chunks up to the first that was not finished.

    Examples
    --------
    >>> from exactbound.tightness import Interrupted, holdout_problem, simulate
    >>> def press_ctrl_c(done, trials):
    ...     raise KeyboardInterrupt
    >>> try:
    ...     simulate(holdout_problem(10, 100, "0.1"), trials=10**12, progress=press_ctrl_c)
    ... except Interrupted as stop:
    ...     print(stop.simulation.partial, stop.simulation.trials > 0)
    True True
    """

    def __init__(self, simulation: Simulation) -> None:
        super().__init__()
        self.simulation = simulation


class WorkerLost(WorkerDied):
    """The RuntimeError that `simulate` raises if a worker dies.

    Attributes
    ----------
    simulation : Simulation
        The partial run, which has no verdict: the chunks up to the first that was not finished.

    Examples
    --------
    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from exactbound.tightness import WorkerLost, holdout_problem, simulate
    >>> with ThreadPoolExecutor(2) as executor:
    ...     try:
    ...         run = simulate(holdout_problem(10, 100, "0.1"), trials=1000, executor=executor)
    ...     except WorkerLost as loss:
    ...         run = loss.simulation
    >>> run.planned_trials
    1000
    """

    def __init__(self, message: str, simulation: Simulation) -> None:
        super().__init__(message, simulation)
        self.simulation = simulation

    def __str__(self) -> str:
        return str(self.args[0])


def simulate(
    problem: Problem,
    *,
    trials: Count | None = None,
    seed: Count | None = None,
    mode: Mode = "fast",
    risk: Number = RISK,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Draw samples from a problem, count how often its bound fails, and judge that against the target.

    Parameters
    ----------
    problem : Problem
        From a function such as `occam_problem`.
    trials : int, optional
        By default `trials_needed`, which is refused if it would take over ten minutes.
    seed : int, optional
        By default a new one. One seed gives the same counts on any number of workers.
    mode : {"fast", "literal"}
        "fast" draws error counts, and "literal" whole samples. Their distributions are the same.
    risk : number or str
        A verdict is wrong with at most this chance.
    executor : concurrent.futures.Executor, optional
        Where the chunks of trials run. By default, in this process.
    progress : callable, optional
        Called with (trials done, trials) after each chunk.

    Returns
    -------
    Simulation
        The counts and the verdicts.

    Raises
    ------
    Interrupted
        On Ctrl-C. It holds the partial run.
    WorkerLost
        If a worker dies. It holds the partial run.

    Notes
    -----
    Fix the number of trials beforehand. The risk does not cover rerunning until you like the verdict.

    Examples
    --------
    >>> from exactbound.tightness import occam_problem, simulate
    >>> simulate(occam_problem(10, 100, "0.1", classifiers=10), seed=1).verdict
    'reached'
    """
    if not (progress is None or callable(progress)):
        raise refusal("progress", progress, "a function or None")
    return Plan.of(problem, trials, seed, mode, risk, executor).run(progress)


def trials_needed(problem: Problem, *, mode: Mode = "fast", risk: Number = RISK) -> int:
    """The number of trials that `simulate` runs by default.

    Parameters
    ----------
    problem : Problem
        From a function such as `occam_problem`.
    mode : {"fast", "literal"}
        "fast" draws error counts, and "literal" whole samples. Their distributions are the same.
    risk : number or str
        The risk of the simulation.

    Returns
    -------
    int
        A round number at which the verdict, and the learner's too, is inconclusive with a chance of at most `risk`.

    Raises
    ------
    InvalidInput
        If an exact rate is so near the target that no feasible run would give a verdict.

    Examples
    --------
    >>> from exactbound.tightness import occam_problem, trials_needed
    >>> trials_needed(occam_problem(10, 100, "0.001", classifiers=10))
    310000000000
    """
    problem, mode, level = _read_problem(problem), read_choice("mode", mode, MODES), _read_risk(risk)
    return _needed(problem, _SAMPLERS[mode](problem), level)


@dataclass(frozen=True, eq=False)
class Plan:
    """A run whose arguments have been checked. `seconds` estimates its length, if the trials were chosen for it."""

    problem: Problem
    rates: tuple[Enclosure, Enclosure]
    mode: Mode
    risk: Enclosure
    chunks: Chunks
    executor: Executor | None
    seconds: float | None

    @staticmethod
    def of(
        problem: Problem, trials: Count | None, seed: Count | None, mode: str, risk: Number, executor: Executor | None
    ) -> Plan:
        problem, chosen_mode = _read_problem(problem), read_choice("mode", mode, MODES)
        level, executor = _read_risk(risk), read_executor(executor)
        entropy = secrets.randbits(32) if seed is None else read_count("seed", seed, 0, MAX_SEED)
        given = None if trials is None else read_count("trials", trials, 1, MAX_TRIALS)
        sampler = _SAMPLERS[chosen_mode](problem)
        # Whatever can fail or take long is done now, so that no finished run is lost to it.
        rates = problem.exact, problem.learner_exact
        chunks = Chunks(sampler, given or _needed(problem, sampler, level), entropy)
        seconds = None if given else _seconds(chunks, executor)
        if seconds is not None and seconds > PATIENCE_SECONDS:
            raise _too_long(problem, chosen_mode, level, chunks, seconds)
        return Plan(problem, rates, chosen_mode, level, chunks, executor, seconds)

    def run(self, progress: Progress | None = None) -> Simulation:
        tally, history = Tally(), list[Tally]()
        try:
            with closing(run_chunks(self.chunks.run, self.chunks.indices, executor=self.executor)) as results:
                for whole, passed in results:
                    # One assignment, so that Ctrl-C finds the two consistent.
                    tally, history = tally.plus(whole), history + [tally.plus(each) for each in passed]
                    if progress is not None:
                        progress(tally.trials, self.chunks.trials)
        except KeyboardInterrupt:
            raise Interrupted(self._judged(tally, history, partial=True)) from None
        except WorkerDied as loss:
            raise WorkerLost(str(loss), self._judged(tally, history, partial=True)) from loss
        return self._judged(tally, history, partial=False)

    def _judged(self, tally: Tally, history: list[Tally], *, partial: bool) -> Simulation:
        main, learner = (
            judge(failures, tally.trials, exact, self.problem.target, self.risk, self.chunks.sampler.roundings, partial)
            for failures, exact in zip((tally.failures, tally.learner_failures), self.rates, strict=True)
        )
        return Simulation(
            **vars(main),
            learner=learner,
            problem=self.problem,
            mode=self.mode,
            seed=self.chunks.seed,
            risk=self.risk,
            planned_trials=self.chunks.trials,
            history=tuple(sorted({*history, tally} - {Tally()})),
        )


def _read_problem(problem: object) -> Problem:
    if not isinstance(problem, Problem):
        raise refusal("problem", problem, "made by a function such as occam_problem or compression_problem")
    return problem


def _read_risk(risk: Number) -> Enclosure:
    level = read_delta(risk, "risk")
    if compare(level, ONE) == 0:
        raise refusal("risk", risk, "above 0 and below 1")
    return enclosure(level, DIGITS)


def _needed(problem: Problem, sampler: Sampler, risk: Enclosure) -> int:
    needed = enough_trials([problem.exact, problem.learner_exact], problem.target, risk._recipe, sampler.roundings)
    if needed is None:
        raise InvalidInput(
            "the exact rate is so near the target that no feasible run would give a verdict; to run one anyway, "
            "give --trials (in Python, trials=)"
        )
    return needed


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


def _too_long(problem: Problem, mode: Mode, risk: Enclosure, chunks: Chunks, seconds: float) -> InvalidInput:
    units = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))
    length = next(f"{seconds / span:,.0f} {unit}" for unit, span in units if seconds >= 2 * span)
    trials, main = chunks.trials, enough_trials([problem.exact], problem.target, risk._recipe, chunks.sampler.roundings)
    fewer = f" ({main:,} for the main verdict alone)" if main is not None and main < trials else ""
    remedy = "more workers or fast mode" if mode == "literal" else "more workers"
    return InvalidInput(
        f"a verdict needs {trials:,} trials{fewer}, which would take about {length}, and the limit is ten minutes "
        f"unless you give --trials (in Python, trials=); {remedy} would be quicker"
    )
