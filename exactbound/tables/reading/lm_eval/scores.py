"""Decides what one task's score is: a count, a mean of values in [0, 1], or nothing that can be bounded."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, quoted
from exactbound.tables.reading.lm_eval import figures, metrics
from exactbound.tables.reading.lm_eval.documents import number
from exactbound.tables.reading.lm_eval.metrics import Key, Kind
from exactbound.tables.reading.lm_eval.reports import Report
from exactbound.tables.reading.lm_eval.samples import Column

NO_SIZE = "there is no number of examples; give it as --examples TASK=N"

_NO_MEAN = "is not a mean of per-example values in [0, 1], so no bound here is valid"
_IF_PARTIAL = "; if an example can score between 0 and 1, give --theorem loss"


class Skipped(Exception):
    """The task has no valid bound. The reason leaves out the task, so that one note can name many."""


class Score(NamedTuple):
    size: int
    least: Fraction  # the exact mean of the examples' values lies between these
    most: Fraction
    ones: int | None  # the examples that scored 1, if the theorem is to take a count
    is_loss: bool  # whether lower is better


@dataclass(frozen=True)
class Scorer:
    """One task, from its report, its samples or both."""

    place: str
    task: str
    key: Key
    report: Report | None
    column: Column | None
    given_size: int | None
    notes: list[str]

    def score(self, wants_count: bool | None) -> Score:
        """`wants_count` is None if the metric is to choose the theorem."""
        kind = self._kind()
        self._check_is_mean(kind)
        if wants_count and kind == "in [0, 1]":
            raise Skipped(f"an example's {self.key.metric} can lie between 0 and 1, which only the loss bound allows")
        size = self._size()
        self._check_range()
        if wants_count or (wants_count is None and kind == "0 or 1"):
            count = self._count(size, "" if wants_count else _IF_PARTIAL)
            return Score(size, Fraction(count, size), Fraction(count, size), count, self._is_loss(kind))
        least, most = self._mean(size, kind)
        return Score(size, least, most, None, self._is_loss(kind))

    def _kind(self) -> Kind:
        repeats = None if self.report is None else self.report.repeats(self.task)
        return metrics.kind_of(self.task, self.key.metric, repeats)

    def _reported(self) -> float | None:
        if self.report is None:
            return None
        written = self.report.scores(self.task)[self.key]
        if (mean := number(written)) is None or isinstance(written, bool):
            raise self._unusable(self.place, f"is {quoted(str(written))}, which is no score", "is not a number")
        return mean

    def _standard_error(self) -> float | None:
        return None if self.report is None else self.report.standard_error(self.task, self.key)

    def _unusable(self, place: str, fault: str, reason: str) -> Exception:
        """An accuracy is always a share of the examples, so there it is the file that is wrong."""
        if self.key.metric == "acc":
            return InvalidInput(f"{place}: acc {fault}; correct it to a fraction from 0 to 1")
        return Skipped(f"{self.key.metric} {reason}")

    def _check_is_mean(self, kind: Kind) -> None:
        metric = self.key.metric
        aggregation = None if self.report is None else self.report.aggregation(self.task, metric)
        if kind == "unbounded" or aggregation not in (None, "mean"):
            raise Skipped(f"{metric} {_NO_MEAN}")
        if self.column is None:
            if aggregation is None and not metrics.is_always_a_mean(self.task, metric):
                raise Skipped(f"nothing shows that {metric} is a mean of per-example values; the samples would")
        elif self.column.flaw is not None:
            raise Skipped(f"{metric} is no mean over the examples: {self.column.flaw}")
        elif self.column.fault is not None:
            raise InvalidInput(self.column.fault)

    def _size(self) -> int:
        stated = None if self.report is None else self.report.size(self.task)
        size = stated
        if self.column is not None:
            size = len(self.column.values)
            if stated not in (None, size):
                raise self._disagreement(f"holds {size} examples", f"has {stated}")
        if size is not None and self.given_size not in (None, size):
            raise InvalidInput(f"{self.place}: its {size} examples contradict --examples {self.given_size}; drop that")
        limit = None if self.report is None else self.report.limit
        if size is None and self.given_size is not None and limit is not None and 1 <= limit < self.given_size:
            raise InvalidInput(
                f"{self.place}: was run with a limit of {limit:.0f}, so it cannot have {self.given_size} examples; "
                "give the number that was evaluated"
            )
        size = size or self.given_size
        if size is None:
            raise Skipped(NO_SIZE)
        return size

    def _check_range(self) -> None:
        def is_outside(value: float) -> bool:
            return not -figures.OVERSHOOT <= value <= 1 + figures.OVERSHOOT

        found = None if self.column is None else self.column.first(is_outside)
        if found is None and (mean := self._reported()) is not None and is_outside(mean):
            found = self.place, mean
        if found is not None:
            raise self._unusable(found[0], f"is {found[1]!r}", "has values outside [0, 1], as on a scale of 0 to 100")

    def _count(self, size: int, advice: str) -> int:
        mean, metric = self._reported(), self.key.metric
        if self.column is not None:
            if partial := self.column.first(lambda value: value not in (0, 1)):
                raise InvalidInput(f"{partial[0]}: {metric} is {partial[1]!r}, not 0 or 1{advice}")
            ones = self.column.values.count(1)
            if mean is not None and figures.count_behind(mean, size) != ones:
                raise self._disagreement(f"gives {metric} = {ones}/{size}", f"has {mean!r}")
            return ones
        assert mean is not None
        count = figures.count_behind(mean, size)
        if count is None:
            raise self._wrong_size(
                f"{metric} {mean!r} is not the rate of any count among {size} examples", mean, advice
            )
        implied = figures.size_if_zero_or_one(count / size, self._standard_error())
        if implied is not None and not figures.is_about(implied, size):
            raise self._wrong_size(
                f"the standard error of {metric} is not that of {size} values of 0 or 1", mean, advice
            )
        return count

    def _wrong_size(self, fault: str, mean: float, advice: str) -> InvalidInput:
        remedy = f"check the number of examples{advice}"
        if suggested := figures.suggested_size(mean, self._standard_error()):
            remedy = (
                f"the standard error suggests {suggested} examples, so correct the number, or give the samples alone"
            )
        return InvalidInput(f"{self.place}: {fault}; {remedy}")

    def _mean(self, size: int, kind: Kind) -> tuple[Fraction, Fraction]:
        mean, metric = self._reported(), self.key.metric
        if self.column is not None:
            return self._mean_of_samples(self.column, mean, kind)
        assert mean is not None
        spread = self._standard_error()
        # The standard error is the only sign of an unknown metric's range, so there even a rounded one is heard.
        is_telling = kind == "unknown" or figures.size_if_zero_or_one(mean, spread) is not None
        if is_telling and figures.varies_too_much(mean, spread, size):
            fault = f"the standard error of {metric} is too great for its number of values in [0, 1]"
            if kind == "0 or 1" or self.given_size is not None:
                raise InvalidInput(f"{self.place}: {fault}; check that there were {size} examples")
            raise Skipped(fault)
        if kind == "unknown":
            self.notes.append(
                Caution(f"{quoted(metric)} is taken to lie in [0, 1] on each example; check its definition")
            )
        slack = figures.summation_slack(mean, size)
        return max(Fraction(mean) - slack, Fraction(0)), min(Fraction(mean) + slack, Fraction(1))

    def _mean_of_samples(self, column: Column, reported: float | None, kind: Kind) -> tuple[Fraction, Fraction]:
        metric, size = self.key.metric, len(column.values)
        total = Fraction(math.fsum(min(max(value, 0.0), 1.0) for value in column.values))
        if reported is not None and abs(total / size - Fraction(reported)) > figures.summation_slack(reported, size):
            assert self.report is not None
            if self.report.aggregation(self.task, metric) is None and not metrics.is_always_a_mean(self.task, metric):
                raise Skipped(f"{metric} is not the mean of its samples")
            raise self._disagreement(f"gives {metric} = {float(total / size)!r}", f"has {reported!r}")
        if kind == "unknown":
            self.notes.append(
                Caution(f"{quoted(metric)} is taken to lie in [0, 1], as in its samples; check that it must")
            )
        if all(value in (0, 1) for value in column.values):
            return total / size, total / size
        # fsum rounds once.
        slack = Fraction(1, 2**52)
        return max(total / size - slack, Fraction(0)), min(total / size + slack, Fraction(1))

    def _is_loss(self, kind: Kind) -> bool:
        metric = self.key.metric
        stated = None if self.report is None else self.report.higher_is_better(self.task, metric)
        if stated is not None:
            return not stated
        if kind == "unknown" and not metrics.is_usually_a_loss(metric):
            self.notes.append(Caution(f"nothing says whether more {quoted(metric)} is better; it is taken to be"))
        return metrics.is_usually_a_loss(metric)

    def _disagreement(self, samples: str, report: str) -> InvalidInput:
        assert self.column is not None
        return InvalidInput(
            f"{self.column.source}: {samples}, but {self.place} {report}; "
            "they must be whole and from one run, so copy them again, or give only one"
        )
