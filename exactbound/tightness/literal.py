"""Literal mode: draws labels and feature vectors, counts each classifier's errors, and runs the learner.

Classifier i predicts feature i. Arrays have the axes (feature, example, trial).
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.errors import LimitExceeded
from exactbound.numerics.precision import narrow
from exactbound.tightness.families import word_below
from exactbound.tightness.learner import Failures, Marks, failed, mark_tables
from exactbound.tightness.problems import Problem

_BLOCK_WORDS = 1 << 17
# What one sample may take, which leaves a worker below 300 MB.
_MOST_BYTES = 150 * 10**6
_BYTES_PER_VALUE, _BYTES_PER_FEATURE = 12, 48


class LiteralSampler:
    def __init__(self, problem: Problem) -> None:
        assert problem.classifiers is not None and problem.examples is not None
        self.features, self.examples = problem.classifiers, problem.examples
        if self.features * (self.examples * _BYTES_PER_VALUE + _BYTES_PER_FEATURE) > _MOST_BYTES:
            features = f"(2^{self.examples} - 1)" if problem.name == "compression" else f"{self.features:,}"
            raise LimitExceeded(
                f"a literal sample of {self.examples:,} by {features} (examples by features) does not fit in a "
                "worker's 300 MB; use fast mode, which has the same distribution"
            )
        families = problem._families
        self.words_per_trial = self.roundings = self.features * self.examples
        self.block_trials = max(1, _BLOCK_WORDS // self.words_per_trial)
        self.by_subset = problem.name == "compression"
        self.sizes = [family.size for family in families]
        # A feature differs from the label when its word is below 2^64 times the true error.
        self.thresholds = np.array([word_below(narrow(family.true_error, 25)) for family in families], np.uint64)
        self.failing_counts = np.array([family.last_failing + 1 for family in families])
        self.marks: Marks | None = None
        if problem._rule == "smallest bound":
            tables = mark_tables(families, problem._rule, [range(family.examples + 1) for family in families])
            self.marks = np.concatenate([np.pad(each, (0, self.examples + 1 - len(each))) for each in tables])

    def run(self, stream: np.random.BitGenerator, trials: int) -> Failures:
        marks = self._marks(self.count_errors(*self.draw(stream, trials)))
        return failed(np.bitwise_or.reduce(marks)), failed(marks.min(axis=0))

    def draw(self, stream: np.random.BitGenerator, trials: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Samples: fair coins for labels, and features that differ from their label independently."""
        count = self.examples * trials
        coins = np.unpackbits(stream.random_raw(-(-count // 64)).view(np.uint8), count=count).view(np.bool_)
        labels = self._shaped(coins, 1, trials)
        features = self._shaped(stream.random_raw(self.features * count), self.features, trials) < self._thresholds
        features ^= labels
        return features, labels

    def count_errors(self, features: NDArray[np.bool_], labels: NDArray[np.bool_]) -> Marks:
        """For each classifier and trial, the errors on the examples that it is judged on."""
        wrong = features != labels
        if self.by_subset:
            wrong &= self._left_out
        counts: Marks = wrong.view(np.uint8).sum(axis=1, dtype=np.min_scalar_type(self.examples))
        return counts

    def _marks(self, counts: Marks) -> Marks:
        """As in `mark_tables`. To rank by fewest errors needs no table."""
        if self.marks is not None:
            places = counts + self._family * (self.examples + 1)
            # `take` would not keep the order in memory.
            return self.marks.take(places.T).T if places.flags.f_contiguous else self.marks.take(places)
        marks: Marks = (counts.astype(self._family.dtype) * len(self.sizes) + self._family) * 2
        marks += counts < self._failing_counts
        return marks

    def _shaped(self, values: NDArray[Any], features: int, trials: int) -> NDArray[Any]:
        """NumPy is quick along the axis that is contiguous in memory, so that is the longest."""
        lengths = (self.features, self.examples, self.block_trials)
        order = sorted(range(3), key=lengths.__getitem__)
        shape = (features, self.examples, trials)
        return values.reshape([shape[axis] for axis in order]).transpose([order.index(axis) for axis in range(3)])

    # The arrays below have a row for each feature. Each worker makes its own, as they can be too large to send.

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @cached_property
    def _family(self) -> Marks:
        kind = np.min_scalar_type(2 * (self.examples + 1) * len(self.sizes))
        return np.repeat(np.arange(len(self.sizes), dtype=kind), self.sizes)[:, None]

    @cached_property
    def _thresholds(self) -> NDArray[np.uint64]:
        return np.repeat(self.thresholds, self.sizes)[:, None, None]

    @cached_property
    def _failing_counts(self) -> Marks:
        return np.repeat(self.failing_counts.astype(np.min_scalar_type(self.examples)), self.sizes)[:, None]

    @cached_property
    def _left_out(self) -> NDArray[np.bool_]:
        """Which examples each subset leaves out. Those that leave out more come first, as their families do."""
        subsets = np.arange(1, 1 << self.examples, dtype=np.uint32)
        members = np.stack([(subsets >> example & 1).astype(np.bool_) for example in range(self.examples)])
        return members.take(np.argsort(-members.sum(axis=0), kind="stable"), axis=1).T[:, :, None]
