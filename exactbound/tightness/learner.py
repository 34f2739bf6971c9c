"""The order in which a learner prefers classifiers, given their error counts."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbound.errors import Undecided
from exactbound.results.enclosure import Bound
from exactbound.tightness.families import Family

Rule: TypeAlias = Literal["fewest errors", "smallest bound"]
Marks: TypeAlias = NDArray[np.unsignedinteger]
Failures: TypeAlias = tuple[NDArray[np.bool_], NDArray[np.bool_]]


def preferences(families: Sequence[Family], rule: Rule, starts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every pair (index of a family, count) from the counts `starts` on, best first. Ties go to the earlier family."""

    def candidates(index: int) -> Iterator[tuple[int | _Rival, int, int]]:
        family = families[index]
        for count in range(starts[index], family.examples + 1):
            yield count if rule == "fewest errors" else _Rival(family.bound(count), index), index, count

    return ((index, count) for _, index, count in heapq.merge(*map(candidates, range(len(families)))))


def mark_tables(families: Sequence[Family], rule: Rule, windows: Sequence[range]) -> list[Marks]:
    """For each family, and each count in its window, 2·(the learner's rank of it) + (1 if the bound fails there).

    So the least mark in a trial is the learner's choice. Neighbours in its order whose bounds both hold
    share a rank, which keeps the tables small. So do failing ones when it ranks by bound, as there are hundreds.
    No mark is the largest number of its type.
    """
    ranks = [np.full(len(window), -1) for window in windows]
    rank, held = -1, None
    failing_left = sum(_failing(family, window) for family, window in zip(families, windows, strict=True))
    for index, count in preferences(families, rule, [window.start for window in windows]):
        if not failing_left:
            break
        holds = count > families[index].last_failing
        shares_rank = holds == held and (holds or rule == "smallest bound")
        if not shares_rank:
            rank += 1
        ranks[index][count - windows[index].start], held = rank, holds
        if not holds:
            failing_left -= 1
        if count == windows[index][-1]:
            # This family always offers something at least as good, so the rest are never chosen.
            break
    kind = np.min_scalar_type(2 * rank + 4)
    tables = []
    for family, window, ranked in zip(families, windows, ranks, strict=True):
        marks = 2 * np.where(ranked < 0, rank + 1, ranked)
        marks[: _failing(family, window)] += 1
        tables.append(marks.astype(kind))
    return tables


def failed(marks: Marks) -> NDArray[np.bool_]:
    """Whether each mark is that of a failing bound. It overwrites the marks."""
    marks &= 1
    return marks.view(np.bool_) if marks.itemsize == 1 else marks.astype(np.bool_)


def _failing(family: Family, window: range) -> int:
    return min(max(family.last_failing + 1 - window.start, 0), len(window))


@dataclass(frozen=True, eq=False)
class _Rival:
    """A bound, ordered by certified comparisons."""

    bound: Bound
    family: int

    def __lt__(self, other: "_Rival") -> bool:
        try:
            return self.bound <= other.bound if self.family < other.family else self.bound < other.bound
        except Undecided:
            # The learner's rule counts bounds that agree to thousands of digits as tied.
            return self.family < other.family
