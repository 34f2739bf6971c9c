"""Figures 3.4 and 4.3: intervals for decision trees on nominal data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matplotlib.figure import Figure

from exactbound import Interval, occam_interval
from exactbound.models import MicrochoiceTree, holdout_interval
from experiments.datasets import Dataset
from experiments.drawing import ranges, table

# Each side gets 0.025, which is about what two sigmas claim.
DELTA = Fraction(1, 20)


@dataclass(frozen=True)
class Outcome:
    name: str
    examples: int
    test_errors: int
    test_examples: int
    holdout: Interval
    leaves: int
    train_errors: int
    occam: Interval
    undeclared: Interval


def measure(data: Dataset) -> Outcome:
    def declared(part: Dataset) -> MicrochoiceTree:
        columns = range(data.X.shape[1])
        return MicrochoiceTree(DELTA / 2, features=columns, values=data.values, labels=data.labels).fit(part.X, part.y)

    def occam(tree: MicrochoiceTree) -> Interval:
        return occam_interval(tree.errors_, len(data.y), DELTA, prior=tree.prior_)

    train, test = data.split(80)
    holdout = holdout_interval(declared(train), test.X, test.y, DELTA)
    tree, bare = declared(data), MicrochoiceTree(DELTA / 2).fit(data.X, data.y)
    return Outcome(
        name=data.name,
        examples=len(data.y),
        test_errors=holdout.upper.errors,
        test_examples=len(test.y),
        holdout=holdout,
        leaves=tree.n_leaves_,
        train_errors=tree.errors_,
        occam=occam(tree),
        undeclared=occam(bare),
    )


def two_sigma(k: int, m: int) -> tuple[float, float, float]:
    """The recipe of Section 3.2, which is no bound: the mean, less and plus two of its standard errors."""
    rate = k / m
    sigma = math.sqrt(rate * (1 - rate) / (m - 1))
    return rate - 2 * sigma, rate, rate + 2 * sigma


def figures(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, Figure]]:
    holdout = [(x.holdout.lower, x.test_errors / x.test_examples, x.holdout.upper) for x in outcomes]
    sigmas = [two_sigma(x.test_errors, x.test_examples) for x in outcomes]
    occam = [(x.occam.lower, x.train_errors / x.examples, x.occam.upper) for x in outcomes]
    names = [f"{x.name}\n{x.test_errors}/{x.test_examples}" for x in outcomes]
    title = "Figure 3.4: exact and two-sigma intervals, from the test errors shown"
    yield "3-4", ranges(title, names, {"test set bound, δ = 0.025 a side": holdout, "two sigma": sigmas})
    names = [f"{x.name}\n{x.examples:,}" for x in outcomes]
    title = "Figure 4.3: test set and Occam intervals for trees, δ = 0.025 a side"
    yield "4-3", ranges(title, names, {"test set bound, 80/20 split": holdout, "Occam bound, all examples": occam})


def summary(outcomes: Sequence[Outcome]) -> str:
    header = ("data", "test errors", "exact", "two sigma", "leaves", "train errors", "Occam", "nothing declared")
    rows = [
        (
            x.name,
            f"{x.test_errors}/{x.test_examples}",
            f"{x.holdout:.3f}",
            "[{0:.3f}, {2:.3f}]".format(*two_sigma(x.test_errors, x.test_examples)),
            x.leaves,
            f"{x.train_errors}/{x.examples}",
            f"{x.occam:.3f}",
            f"{x.undeclared:.3f}",
        )
        for x in outcomes
    ]
    return table(header, rows)
