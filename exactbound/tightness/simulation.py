"""Plans a simulation, runs its chunks and judges the result."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from exactbound.errors import InvalidInput, WorkerDied
from exactbound.files.source import FilePath
from exactbound.inputs import DIGITS, Count, Number, read_choice, read_count, read_delta, refusal
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.tightness.checkpoints import Checkpoint, Counts, settings_of
from exactbound.tightness.chunks import Chunks, Sampler, Tally
from exactbound.tightness.fast import FastSampler
from exactbound.tightness.literal import LiteralSampler
from exactbound.tightness.problems import Problem
from exactbound.tightness.run_length import bearable_seconds, needed_trials
from exactbound.tightness.trials import TrialChunks
from exactbound.tightness.verdicts import Finding, judge
from exactbound.workers import read_executor, run_chunks

Mode: TypeAlias = Literal["fast", "literal"]
# Called with (done, total). What it returns is ignored.
Progress: TypeAlias = Callable[[int, int], object]
MODES: tuple[Mode, ...] = ("fast", "literal")
RISK = "1e-6"
MAX_TRIALS = 10**18
MAX_SEED = 2**128 - 1
_SAMPLERS: dict[Mode, Callable[[Problem], Sampler]] = {"fast": FastSampler, "literal": LiteralSampler}


@dataclass(frozen=True, eq=False)
class Simulation(Finding):
    """The result of `simulate`: a `Finding` for "some classifier's bound fails", with these attributes as well.

    Attributes
    ----------
    learner : Finding or None
        The finding for the classifier that the learner picks. A custom problem has none.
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

    learner: Finding | None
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
    checkpoint: FilePath | None = None,
) -> Simulation:
    """Draw samples from a problem, count how often its bound fails, and judge that against δ and the target.

    Parameters
    ----------
    problem : Problem
        From a function such as `occam_problem`.
    trials : int, optional
        By default `trials_needed`, which is refused if it would take over ten minutes. A custom problem needs it.
    seed : int, optional
        By default the checkpoint's, or a new one. One seed gives the same counts on any number of workers.
    mode : {"fast", "literal"}
        "fast" draws error counts, and "literal" whole samples. Their distributions are the same.
    risk : number or str
        A verdict is wrong with at most this chance.
    executor : concurrent.futures.Executor, optional
        Where the chunks of trials run. By default, in this process.
    progress : callable, optional
        Called with (trials done, trials) after each chunk.
    checkpoint : str or os.PathLike, optional
        A file that keeps the counts. The same call goes on from there, and ends as if it had never stopped.

    Returns
    -------
    Simulation
        The counts and the verdicts.

    Raises
    ------
    InvalidInput
        If a custom trial raises or returns no pair of numbers, or the checkpoint is that of another run.
    Interrupted
        On Ctrl-C. It holds the partial run.
    WorkerLost
        If a worker dies, or a Dask cluster has none for 30 seconds. It holds the partial run.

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
    return Plan.of(problem, trials, seed, mode, risk, executor, checkpoint).run(progress)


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
        If a bound of your own fails more often than δ, it is enough to show that too, where that is feasible.

    Raises
    ------
    InvalidInput
        If 10^30 trials are too few, an exact rate is within twice the sampling distance of the target, or the problem
        is custom.

    Examples
    --------
    >>> from exactbound.tightness import occam_problem, trials_needed
    >>> trials_needed(occam_problem(10, 100, "0.001", classifiers=10))
    310000000000
    """
    problem, mode, level = _read_problem(problem), read_choice("mode", mode, MODES), _read_risk(risk)
    return needed_trials(problem, _sampler(problem, mode), level)


@dataclass(frozen=True, eq=False)
class Plan:
    """A run whose arguments have been checked. `seconds` estimates its length, if the trials were chosen for it."""

    problem: Problem
    rates: tuple[Enclosure | None, Enclosure | None]
    mode: Mode
    risk: Enclosure
    chunks: Chunks
    executor: Executor | None
    seconds: float | None
    checkpoint: Checkpoint | None

    @staticmethod
    def of(
        problem: Problem,
        trials: Count | None,
        seed: Count | None,
        mode: str,
        risk: Number,
        executor: Executor | None,
        path: FilePath | None = None,
    ) -> Plan:
        problem, chosen_mode = _read_problem(problem), read_choice("mode", mode, MODES)
        level, executor = _read_risk(risk), read_executor(executor)
        checkpoint = None if path is None else Checkpoint.read(path)
        saved_seed = None if checkpoint is None else checkpoint.seed
        seed = saved_seed if seed is None else seed
        entropy = secrets.randbits(32) if seed is None else read_count("seed", seed, 0, MAX_SEED)
        given = None if trials is None else read_count("trials", trials, 1, MAX_TRIALS)
        sampler = _sampler(problem, chosen_mode)
        # Whatever can fail or take long is done now, so that no finished run is lost to it.
        rates = problem.exact, problem.learner_exact
        count = given or needed_trials(problem, sampler, level)
        if problem._trial is None:
            chunks = Chunks(sampler, count, entropy)
        else:
            problem._trial.check_sendable(executor)
            chunks = TrialChunks(problem._trial, count, entropy)
        is_settled = given is not None or saved_seed is not None
        seconds = None if is_settled else bearable_seconds(problem, chosen_mode, level, chunks, executor)
        if checkpoint is not None:
            checkpoint.claim(settings_of(problem, chosen_mode, level, chunks))
        return Plan(problem, rates, chosen_mode, level, chunks, executor, seconds, checkpoint)

    @property
    def start(self) -> Counts:
        return Counts() if self.checkpoint is None else self.checkpoint.counts

    def run(self, progress: Progress | None = None) -> Simulation:
        counts = self.start
        remaining = self.chunks.indices[-(-counts.tally.trials // self.chunks.size) :]
        try:
            with closing(run_chunks(self.chunks.run, remaining, executor=self.executor)) as results:
                for whole, passed in results:
                    counts = counts.plus(whole, passed)
                    if self.checkpoint is not None:
                        self.checkpoint.save_if_due(counts)
                    if progress is not None:
                        progress(counts.tally.trials, self.chunks.trials)
        except KeyboardInterrupt:
            raise Interrupted(self._judged(counts, partial=True)) from None
        except WorkerDied as loss:
            raise WorkerLost(str(loss), self._judged(counts, partial=True)) from loss
        finally:
            if self.checkpoint is not None:
                self.checkpoint.save(counts)
        return self._judged(counts, partial=False)

    def _judged(self, counts: Counts, *, partial: bool) -> Simulation:
        (tally, history), levels, roundings = counts, self.problem._levels, self.chunks.sampler.roundings

        def finding(failures: int, exact: Enclosure | None) -> Finding:
            return judge(failures, tally.trials, exact, levels, self.risk, roundings, partial)

        main = finding(tally.failures, self.rates[0])
        learner = None if self.problem._trial else finding(tally.learner_failures, self.rates[1])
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


def _sampler(problem: Problem, mode: Mode) -> Sampler:
    if problem._trial is None:
        return _SAMPLERS[mode](problem)
    if mode != "fast":
        raise InvalidInput("a custom problem has no modes, since its trial draws the samples")
    return problem._trial


def _read_risk(risk: Number) -> Enclosure:
    level = read_delta(risk, "risk")
    if compare(level, ONE) == 0:
        raise refusal("risk", risk, "above 0 and below 1")
    return enclosure(level, DIGITS)
