"""Grows a tree greedily, in floats. The bound holds for every tree, so nothing here is trusted."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from exactbound.errors import LimitExceeded
from exactbound.models.samples import Floats, Indices, Objects
from exactbound.models.tree.language import Language, Leaf, Split
from exactbound.models.tree.reading import in_order

# Each node reads its rows, and counts every label for every split. A deep tree with many labels makes that cubic.
_MOST_COUNTS = 10**8
_WORK = 10**9
_WORK_PER_CELL = 1000


class Grown(NamedTuple):
    """A node: the leaf that it would be if pruned, that leaf's errors, and its split if it has one."""

    leaf: Leaf
    errors: int
    split: Split | None


def nats(choices: Iterable[int]) -> float:
    return math.fsum(map(math.log, choices))


def grow(language: Language, table: Objects, labels: Indices) -> list[Grown]:
    """The nodes in preorder. Each split is the one whose information gain most exceeds its cost."""
    classes = len(language.labels)
    # One error fewer is worth about ln m nats at most, so a split that sets few rows apart can't pay for itself.
    row_worth = 2 * math.log(len(labels) + 1)
    splits, codes = _candidates(language, table, row_worth)
    costs = np.array([nats(language.node_choices(split)) for split in splits] + [math.inf])
    nodes, waiting = [], [np.arange(len(labels))]
    counted, work_left = len(costs) * classes, _WORK + _WORK_PER_CELL * codes.size
    while waiting:
        rows = waiting.pop()
        totals = np.bincount(labels[rows], minlength=classes)
        errors, split = len(rows) - int(totals.max()), None
        if errors:
            work_left -= len(rows) * codes.shape[1] + counted
            if counted > _MOST_COUNTS or work_left < 0:
                raise LimitExceeded(
                    f"growing a tree on {len(splits):,} values and {classes:,} labels passes the limit on work: "
                    "merge rare labels, or leave columns of identifiers out of features="
                )
            cells = (codes[rows] * classes + labels[rows, None]).ravel()
            counts = np.bincount(cells, minlength=len(costs) * classes).reshape(-1, classes)
            sizes = counts.sum(axis=1)
            useful = np.flatnonzero(np.minimum(sizes, len(rows) - sizes) * row_worth >= costs)
            if len(useful):
                best = useful[np.argmin(_entropy(counts[useful]) + _entropy(totals - counts[useful]) + costs[useful])]
                split, yes = splits[best], (codes[rows] == best).any(axis=1)
                waiting += [rows[~yes], rows[yes]]
        nodes.append(Grown(Leaf(int(totals.argmax())), errors, split))
    return nodes


def _candidates(language: Language, table: Objects, row_worth: float) -> tuple[list[Split], Indices]:
    """The splits worth trying, and for each cell the index of the one that it answers yes to, or their number."""
    splits: list[Split] = []
    codes = np.empty((len(table), len(language.columns)), dtype=np.intp)
    for place, column in enumerate(language.columns):
        cells = table[:, column].tolist()
        counts, indices = Counter(cells), {}
        for value in language.offered(column) or in_order(counts):
            if counts[value] * row_worth >= nats(language.node_choices(Split(column, value))):
                indices[value] = len(splits)
                splits.append(Split(column, value))
        codes[:, place] = [indices.get(cell, -1) for cell in cells]
    codes[codes < 0] = len(splits)
    return splits, codes


def _entropy(counts: Indices) -> Floats:
    """The nats needed for all the labels in each row of class counts."""
    sizes = counts.sum(axis=1)
    return np.asarray(xlogy(sizes, sizes) - xlogy(counts, counts).sum(axis=1), dtype=np.float64)
