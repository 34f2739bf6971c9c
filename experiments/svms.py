"""Figures 5.2, 5.3 and 6.2: bounds for SVMs with a Gaussian kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure
from sklearn.svm import SVC

from exactbound.models import (
    HoldoutBound,
    SvmCompressionBound,
    SvmMarginBound,
    holdout_interval,
    svm_compression_upper,
    svm_margin_upper,
)
from experiments.datasets import Dataset
from experiments.drawing import Range, ranges, table

DELTA = Fraction(1, 100)


@dataclass(frozen=True)
class Outcome:
    name: str
    holdout: HoldoutBound
    margin: SvmMarginBound
    margin_on_all: SvmMarginBound
    compression: SvmCompressionBound


def fitted(data: Dataset) -> Any:
    # One rule for all the data sets, since tuning gamma on any of them would void its bounds.
    return SVC(C=1, gamma=8 / data.X.shape[1]).fit(data.X, data.y)


def measure(data: Dataset) -> Outcome:
    train, test = data.split(70)
    svm = fitted(train)
    # The upper end of an interval has half of its delta.
    holdout = holdout_interval(svm, test.X, test.y, 2 * DELTA).upper
    return Outcome(
        name=data.name,
        holdout=holdout,
        margin=svm_margin_upper(svm, train.X, train.y, DELTA),
        margin_on_all=svm_margin_upper(fitted(data), data.X, data.y, DELTA),
        compression=svm_compression_upper(svm, train.X, train.y, DELTA),
    )


def figures(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, Figure]]:
    names = [f"{x.name}\n{len(x.margin_on_all.margins):,}" for x in outcomes]
    test = {"test set bound, 30%": [_above(x.holdout.errors, x.holdout.examples, x.holdout) for x in outcomes]}
    margin = {"margin bound, 70%": [_margin_range(x.margin) for x in outcomes]}
    on_all = {"margin bound, all examples": [_margin_range(x.margin_on_all) for x in outcomes]}
    compression = {"compression bound, 70%": [_compression_range(x.compression) for x in outcomes]}
    yield "5-2", ranges("Figure 5.2: test set and margin bounds, δ = 0.01", names, test | margin)
    yield "5-3", ranges("Figure 5.3: the margin bound on all of the data, δ = 0.01", names, test | margin | on_all)
    yield "6-2", ranges("Figure 6.2: the compression bound, δ = 0.01", names, test | margin | compression)


def _above(errors: int, examples: int, bound: HoldoutBound | SvmCompressionBound) -> Range:
    rate = errors / max(examples, 1)
    return rate, rate, bound


def _margin_range(bound: SvmMarginBound) -> Range:
    return bound.stochastic_error, bound.stochastic_error, bound


def _compression_range(bound: SvmCompressionBound) -> Range:
    return _above(bound.errors, bound.examples - len(bound.support), bound)


def summary(outcomes: Sequence[Outcome]) -> str:
    header = ("data", "test errors", "test set", "margin, 70%", "doubled", "margin, all", "kept", "compression")
    rows = [
        (
            x.name,
            f"{x.holdout.errors}/{x.holdout.examples}",
            *(f"{bound:.3f}" for bound in (x.holdout, x.margin, x.margin.svm, x.margin_on_all)),
            f"{len(x.compression.support)}/{x.compression.examples}",
            f"{x.compression:.3f}",
        )
        for x in outcomes
    ]
    return table(header, rows)
