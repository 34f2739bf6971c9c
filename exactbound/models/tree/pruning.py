"""Finds the pruning with the least Occam bound (Section 7.1). Floats choose it; the caller certifies it."""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from exactbound.models.samples import Floats, Indices
from exactbound.models.tree.growth import Grown, nats
from exactbound.models.tree.language import Language, Node

_PRUNED = -1


class _Frontier(NamedTuple):
    """The prunings of a subtree that no other beats on both counts: errors rise as costs fall.

    Each is made of an entry in the frontier of either branch, or is _PRUNED to a leaf.
    """

    errors: Indices
    costs: Floats
    yes: Indices
    no: Indices


def prune(language: Language, grown: Sequence[Grown], bound: Callable[[int, float], float]) -> list[Node]:
    """`bound` takes errors and nats, and rises with both, so its least value is on the root's frontier."""
    frontiers: dict[int, _Frontier] = {}
    no_branch: dict[int, int] = {}
    finished: list[int] = []
    for at, node in reversed(list(enumerate(grown))):
        leaf = nats(language.node_choices(node.leaf))
        if node.split is None:
            frontiers[at] = _Frontier(np.array([node.errors]), np.array([leaf]), *np.full((2, 1), _PRUNED))
        else:
            yes, no_branch[at] = finished.pop(), finished.pop()
            split = nats(language.node_choices(node.split))
            frontiers[at] = _joined(frontiers[yes], frontiers[no_branch[at]], split, node.errors, leaf)
        finished.append(at)

    root, preamble = frontiers[0], nats(language.preamble())
    best = _least(len(root.errors), lambda i, j: bound(int(root.errors[i]), preamble + float(root.costs[j])))
    tree: list[Node] = []
    waiting = [(0, best)]
    while waiting:
        at, entry = waiting.pop()
        frontier, node = frontiers[at], grown[at]
        if node.split is None or frontier.yes[entry] == _PRUNED:
            tree.append(node.leaf)
        else:
            tree.append(node.split)
            waiting += [(no_branch[at], frontier.no[entry]), (at + 1, frontier.yes[entry])]
    return tree


def _joined(yes: _Frontier, no: _Frontier, split_cost: float, leaf_errors: int, leaf_cost: float) -> _Frontier:
    # A branch's majority never errs more than its parent's, so no pruning has more than leaf_errors.
    costs = np.full(leaf_errors + 1, math.inf)
    picks = np.full((2, leaf_errors + 1), _PRUNED)
    yes_picks, no_picks = picks
    if len(yes.errors) > len(no.errors):
        short, short_picks, long, long_picks = no, no_picks, yes, yes_picks
    else:
        short, short_picks, long, long_picks = yes, yes_picks, no, no_picks
    for entry, (errors, cost) in enumerate(zip(short.errors, short.costs, strict=True)):
        together = long.costs + (cost + split_cost)
        better = np.flatnonzero(together < costs[long.errors + errors])
        places = long.errors[better] + errors
        costs[places] = together[better]
        short_picks[places] = entry
        long_picks[places] = better
    costs[leaf_errors], picks[:, leaf_errors] = leaf_cost, _PRUNED
    kept = np.flatnonzero(costs < np.minimum.accumulate(np.append(math.inf, costs[:-1])))
    return _Frontier(kept, costs[kept], *picks[:, kept])


def _least(count: int, corner: Callable[[int, int], float]) -> int:
    """The i with the least corner(i, i), where corner(i, j) is at most that of every entry from i to j."""
    # Ties go to the later entry, which is the smaller tree.
    ranges = [(0.0, 1 - count, 0)]
    while True:
        _, negated, first = heapq.heappop(ranges)
        last = -negated
        if first == last:
            return first
        middle = (first + last) // 2
        for i, j in ((first, middle), (middle + 1, last)):
            heapq.heappush(ranges, (corner(i, j), -j, i))
