"""Counts errors, and those that two models share, in memory that does not grow with the examples."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypeAlias

from exactbound.tables.model import Disagreements

# The cells that some rows share, with None for a column that the table lacks.
Key: TypeAlias = tuple[str | None, ...]

_MOST_PATTERNS = 50_000


class Tally:
    """How some models did on one set of examples. Models are known by their position."""

    def __init__(self, models: int) -> None:
        self.examples = 0
        self.errors = [0] * models
        self._shared: Counter[tuple[int, int]] = Counter()

    def add(self, wrong: Sequence[bytes], times: int = 1) -> None:
        """Each model has a byte for each example: 1 if it was wrong, and 0 if not."""
        self.examples += times * len(wrong[0])
        masks = [(model, mask) for model, mask in enumerate(map(int.from_bytes, wrong)) if mask]
        for model, mask in masks:
            self.errors[model] += times * mask.bit_count()
        for (a, mask_a), (b, mask_b) in combinations(masks, 2):
            self._shared[a, b] += times * (mask_a & mask_b).bit_count()

    def include(self, other: "Tally") -> None:
        self.examples += other.examples
        self.errors = [ours + theirs for ours, theirs in zip(self.errors, other.errors, strict=True)]
        self._shared.update(other._shared)

    def disagreements(self, a: int, b: int) -> Disagreements:
        shared = self.errors[a] if a == b else self._shared[min(a, b), max(a, b)]
        return Disagreements(self.errors[a] - shared, self.errors[b] - shared, self.examples)


class GroupTallies:
    """A tally for each group, in the order in which the groups appear."""

    def __init__(self, models: int) -> None:
        self._models = models
        self._tallies: dict[Key, Tally] = {}
        # A batch may hold a thousand groups, so equal rows are counted first and tallied once.
        self._patterns: Counter[tuple[Any, ...]] = Counter()

    def add(self, labels: Sequence[Sequence[str] | None], wrong: Sequence[bytes]) -> None:
        """`labels` are the columns that tell the groups apart."""
        if not any(labels):
            self._tally((None,) * len(labels)).add(wrong)
            return
        absent = [None] * len(wrong[0])
        self._patterns.update(zip(*(column or absent for column in labels), *wrong, strict=True))
        if len(self._patterns) > _MOST_PATTERNS:
            self.totals()

    def totals(self) -> dict[Key, Tally]:
        for pattern, times in self._patterns.items():
            key, wrong = pattern[: -self._models], pattern[-self._models :]
            self._tally(key).add([bytes([flag]) for flag in wrong], times)
        self._patterns.clear()
        return self._tallies

    def _tally(self, key: Key) -> Tally:
        if key not in self._tallies:
            self._tallies[key] = Tally(self._models)
        return self._tallies[key]
