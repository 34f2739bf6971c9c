"""Runs a user's trials, and decides exactly whether each one's bound failed."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable, MutableSequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import read_real, shown
from exactbound.isolation.child import described
from exactbound.local_pool import LocalPool
from exactbound.numerics.precision import compare
from exactbound.results.enclosure import Bound, Enclosure
from exactbound.tightness.bound_values import is_pair
from exactbound.tightness.chunks import Chunks, Tally, chunk_stream
from exactbound.tightness.fingerprints import digest, function_digest
from exactbound.tightness.learner import Failures

# From a generator to (bound, true error).
Trial: TypeAlias = Callable[[np.random.Generator], Any]

# A trial's cost is unknown, and the counts must not depend on a clock. So a run has at least this many chunks,
_FEWEST_CHUNKS = 50
# and they are no longer than it takes to hide their own cost behind the cheapest trials.
_MOST_CHUNK_TRIALS = 32768
# Python compares these with each other exactly.
_PLAIN = (float, int, Fraction)
_PROBES = 3
# Threads would mix up the arrays that a trial reuses, and so change the counts.
_ONE_AT_A_TIME = threading.RLock()


class TrialFault(Exception):
    """What a trial did in place of giving a pair of numbers. `place` counts from the start of its chunk."""

    def __init__(self, place: int, phrase: str) -> None:
        super().__init__(place, phrase)
        self.place, self.phrase = place, phrase


class TrialSampler:
    """A user's trial, as a `Sampler`. It defines its own distribution, so nothing is rounded."""

    words_per_trial, block_trials, roundings = 1, _MOST_CHUNK_TRIALS, 0
    title: str

    def run(self, stream: np.random.BitGenerator, trials: int) -> Failures:
        fails = np.zeros(trials, np.bool_)
        fails[self.failing(stream, trials)] = True
        return fails, fails

    def failing(self, stream: np.random.BitGenerator, trials: int) -> list[int]:
        raise NotImplementedError

    def fingerprint(self) -> str:
        raise NotImplementedError

    def check_sendable(self, executor: Executor | None) -> None:
        """Refuse a trial that cannot reach the workers."""


class DirectTrial(TrialSampler):
    """A function that is called in the process that runs the chunk."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.title = trial, getattr(trial, "__name__", type(trial).__name__)

    def failing(self, stream: np.random.BitGenerator, trials: int) -> list[int]:
        with _ONE_AT_A_TIME:
            return failing_places(self.trial, stream, trials, [0])

    def fingerprint(self) -> str:
        with _ONE_AT_A_TIME:
            return trial_digest(self.trial, [0])

    def check_sendable(self, executor: Executor | None) -> None:
        # Threads need no pickling, and Dask can send a lambda.
        if isinstance(executor, ProcessPoolExecutor | LocalPool):
            try:
                pickle.dumps(self.trial)
            except Exception as error:
                raise InvalidInput(
                    f"the trial {self.title} cannot be sent to other processes ({described(error)}); in place of a "
                    "lambda or a nested function, define it with def at the top level of a module"
                ) from None


@dataclass(frozen=True, eq=False)
class TrialChunks(Chunks):
    sampler: TrialSampler

    @property
    def size(self) -> int:
        return min(max(self.trials // _FEWEST_CHUNKS, 1), _MOST_CHUNK_TRIALS)

    def run(self, index: int) -> tuple[Tally, list[Tally]]:
        try:
            return super().run(index)
        except TrialFault as fault:
            number = index * self.size + fault.place + 1
            raise InvalidInput(
                f"in trial {number} of {self.trials}, with seed {self.seed}, {self.sampler.title} {fault.phrase}"
            ) from fault.__cause__


def failing_places(
    trial: Trial, stream: np.random.BitGenerator, trials: int, current: MutableSequence[int]
) -> list[int]:
    """The trials whose true error is above their bound. `current[0]` shows which one is running."""
    rng, failing = np.random.Generator(stream), []
    for place in range(trials):
        current[0] = place
        try:
            answer = trial(rng)
        except (Exception, SystemExit) as error:
            raise TrialFault(place, f"raised {described(error)}") from error
        # A pair of floats is decided here, since one more call would cost a tenth of a cheap trial. NaN falls through.
        if type(answer) is tuple:
            try:
                bound, true_error = answer
            except ValueError:
                bound = true_error = None
            if isinstance(bound, float) and isinstance(true_error, float):
                if true_error <= bound:
                    continue
                if true_error > bound:
                    failing.append(place)
                    continue
        if _fails(answer, place):
            failing.append(place)
    return failing


def trial_digest(trial: Trial, current: MutableSequence[int]) -> str:
    """Of a few answers, which show changes that the code does not, and then of the code."""
    rng, answers = np.random.Generator(chunk_stream(0, 0)), []
    for place in range(_PROBES):
        current[0] = place
        try:
            answers.append([str(each) for each in trial(rng)])
        except (Exception, SystemExit):
            # The run reports that, with a trial of its own.
            break
    # The scratch arrays that the code names now hold the same in every run.
    return digest([answers, function_digest(trial)])


def _is_swapped(answer: Any, bound: object, true_error: object) -> bool:
    labels = list(getattr(answer, "_fields", answer.index if hasattr(answer, "iloc") else ()))
    is_second_a_bound = isinstance(true_error, Bound) and true_error.side == "upper" and not isinstance(bound, Bound)
    return is_second_a_bound or (len(labels) == 2 and ("true" in str(labels[0]).lower() or labels[1] == "bound"))


def _fails(answer: Any, place: int) -> bool:
    def fault(reason: str) -> TrialFault:
        return TrialFault(place, f"returned {shown(answer)}, {reason}")

    if not is_pair(answer):
        raise fault("which is not a pair (bound, true error)")
    bound, true_error = map(_plain, answer)
    if _is_swapped(answer, bound, true_error):
        raise fault("which seems to be (true error, bound); return the bound first, and the true error as no Bound")
    if type(bound) in _PLAIN and type(true_error) in _PLAIN:
        if true_error <= bound:
            return False
        if true_error > bound:
            return True
    if getattr(bound, "side", None) == "lower":
        raise fault("whose bound is a lower one; to judge that, return 1 less the bound and 1 less the true error")
    try:
        numbers = read_real("the true error", true_error, infinite=True), read_real("the bound", bound, infinite=True)
        # A result already has an enclosure, which spares computing one.
        return bool(bound < true_error) if isinstance(bound, Enclosure) else compare(*numbers) > 0
    except InvalidInput as error:
        raise fault(f"which is not a pair of numbers: {error}") from None
    except Undecided:
        raise fault("which are too near each other to compare") from None


def _plain(number: Any) -> Any:
    """NumPy would round a Python float to compare it with one of its own narrower ones."""
    return number.item() if isinstance(number, np.floating | np.integer) else number
