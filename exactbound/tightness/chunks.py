"""Cuts a run into chunks, each with a random stream that depends only on the seed and the chunk's place."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from exactbound.tightness.learner import Failures

# About a tenth of a second of work: long beside the cost of sending it, and short to lose to Ctrl-C.
_CHUNK_WORDS = 1 << 25
_HISTORY_POINTS = 300


class Sampler(Protocol):
    words_per_trial: int
    block_trials: int
    # A trial is within this many times 2^−63 of the exact distribution, in total variation.
    roundings: int

    def run(self, stream: np.random.BitGenerator, trials: int) -> Failures:
        """For each of at most `block_trials` trials, whether some bound failed, and whether the learner's did."""


class Tally(NamedTuple):
    """The failures in a number of trials: of any classifier's bound, and of the learner's choice."""

    trials: int = 0
    failures: int = 0
    learner_failures: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            self.trials + other.trials, self.failures + other.failures, self.learner_failures + other.learner_failures
        )


@dataclass(frozen=True, eq=False)
class Chunks:
    sampler: Sampler
    trials: int
    seed: int

    @property
    def size(self) -> int:
        return max(1, _CHUNK_WORDS // self.sampler.words_per_trial)

    @property
    def indices(self) -> range:
        return range(-(-self.trials // self.size))

    @cached_property
    def history_points(self) -> list[int]:
        """The numbers of trials at which the running rate is kept: evenly spread on a logarithmic axis."""
        points = {round(self.trials ** (step / _HISTORY_POINTS)) for step in range(_HISTORY_POINTS)}
        return sorted(points | {self.trials})

    def stream(self, index: int) -> np.random.BitGenerator:
        return chunk_stream(self.seed, index)

    def run(self, index: int) -> tuple[Tally, list[Tally]]:
        """The tally of a chunk, and the tallies from its start to each point of the history in it."""
        # Once it has freed an array this large, glibc keeps smaller ones for reuse. Otherwise it hands each
        # block's arrays back to the system, and the page faults halve the speed.
        np.empty(1 << 23, np.uint8)
        stream, start = self.stream(index), index * self.size
        end = min(start + self.size, self.trials)
        tally, passed, points = Tally(), [], self.history_points
        for low in range(start, end, self.sampler.block_trials):
            high = min(low + self.sampler.block_trials, end)
            failures = self.sampler.run(stream, high - low)
            inside = points[bisect_right(points, low) : bisect_right(points, high)]
            passed += [tally.plus(_tally(failures, point - low)) for point in inside]
            tally = tally.plus(_tally(failures, high - low))
        return tally, passed


def chunk_stream(seed: int, index: int) -> np.random.BitGenerator:
    # The generator that NumPy recommends for very many parallel streams.
    return np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(index,)))


def _tally(failures: Failures, trials: int) -> Tally:
    anywhere, chosen = failures
    count = int(np.count_nonzero(anywhere[:trials]))
    return Tally(trials, count, count if chosen is anywhere else int(np.count_nonzero(chosen[:trials])))
