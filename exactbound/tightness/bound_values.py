"""A bound's exact values for every count of errors, with floats around each so that most comparisons are quick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbound.errors import InvalidInput, warn
from exactbound.float64 import kernel
from exactbound.float64.elementwise import Floats, balls_of, float_ends
from exactbound.float64.kernel import UNKNOWN, Ball, ball_of
from exactbound.inputs import exact_float
from exactbound.numerics.expressions import clipped, multiply, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.search import first_true
from exactbound.numerics.span import Imprecise
from exactbound.results.enclosure import Side, enclosure

Sides: TypeAlias = Literal["upper", "lower", "both"]
SIDES: tuple[Sides, ...] = ("upper", "lower", "both")
Counts: TypeAlias = NDArray[np.intp]

# Enough to tell apart nearly all chances of failure, and few enough for the compiled kernel.
_BALL_BITS = 64


@dataclass(frozen=True, eq=False)
class Values:
    """One side of a bound, clipped to [0, 1]. `number(k)` is its exact value for k errors, and row k holds that."""

    number: Callable[[int], Real]
    balls: Floats

    @staticmethod
    def of_floats(values: Sequence[float]) -> Values:
        balls = np.zeros((len(values), 4))
        balls[:, 0] = np.clip(values, 0, 1)
        return Values(partial(_float_at, balls), balls)

    @staticmethod
    def of_numbers(numbers: Sequence[Real], known: Sequence[Ball] | None = None) -> Values:
        """`known` holds a ball around each number, if finding one would take long."""
        return _clipped(numbers.__getitem__, np.array(list(map(ball_around, numbers)) if known is None else known))

    def times(self, factor: Rational) -> Values:
        """Each value times a factor above 0, and clipped again."""
        number = partial(_product_at, self.number, factor)
        if kernel.active is None:
            return Values.of_numbers(list(map(number, range(len(self)))))
        balls = balls_of(kernel.active, "multiply", self.balls, np.array([ball_of(factor)]))
        # A product of balls is never exact, and an exact 0 spares a comparison later.
        balls[~self.balls.any(axis=1)] = 0
        return _clipped(number, balls)

    def __len__(self) -> int:
        return len(self.balls)

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        low, high = float_ends(self.balls)
        return np.clip(low, 0, 1), np.clip(high, 0, 1)

    def signs(self, point: Real) -> NDArray[Any]:
        """The sign of each value less the point."""
        (point_low,), (point_high,) = float_ends(np.array([ball_around(point)]))
        low, high = self.ends
        signs = np.where(low > point_high, 1, 0) - np.where(high < point_low, 1, 0)
        is_settled = (signs != 0) | ((low == high) & (point_low == point_high))
        for k in np.flatnonzero(~is_settled).tolist():
            signs[k] = compare(self.number(k), point)
        return signs

    def count_below(self, points: Values, at: Counts, *, or_equal: bool) -> Counts:
        """For each of these points, how many values lie below it. The values must not fall."""
        (low, high), (point_low, point_high) = self.ends, (end[at] for end in points.ends)
        # Since the values do not fall, an end of one is also an end of those on its far side.
        low, high = np.maximum.accumulate(low), np.minimum.accumulate(high[::-1])[::-1]
        way: Literal["left", "right"] = "right" if or_equal else "left"
        fewest, most = high.searchsorted(point_low, way), low.searchsorted(point_high, way)
        for place in np.flatnonzero(fewest < most).tolist():
            point = points.number(int(at[place]))
            fewest[place] = self._count_among(int(fewest[place]), int(most[place]), point, or_equal)
        return fewest

    def first_fall(self) -> int | None:
        """The first k whose value is above the next one."""
        low, high = self.ends
        for k in np.flatnonzero(high[:-1] > low[1:]).tolist():
            if compare(self.number(k), self.number(k + 1)) > 0:
                return int(k)
        return None

    def _count_among(self, fewest: int, most: int, point: Real, or_equal: bool) -> int:
        def is_beyond(k: int) -> bool:
            sign = compare(self.number(k), point)
            return sign > 0 if or_equal else sign >= 0

        return first_true(is_beyond, fewest, fewest, most)


@dataclass(frozen=True, eq=False)
class BoundValues:
    """A bound on one side or both, for 0 to m errors. It may fail with the chance `delta`."""

    title: str
    delta: Real
    lower: Values | None
    upper: Values | None

    @property
    def sides(self) -> dict[Side, Values]:
        given: dict[Side, Values | None] = {"lower": self.lower, "upper": self.upper}
        return {side: values for side, values in given.items() if values is not None}

    @property
    def examples(self) -> int:
        return len(next(iter(self.sides.values()))) - 1

    def require_monotone(self) -> None:
        for side, values in self.sides.items():
            if (k := values.first_fall()) is not None:
                value = enclosure(values.number(k), 6)
                fall = enclosure(subtract(values.number(k), values.number(k + 1)), 3)
                raise InvalidInput(
                    f"the {side} bound of {self.title} must not fall as the errors grow, but is {value:.6g} at k = {k} "
                    f"and {fall:.3g} less at k = {k + 1}"
                )


def is_pair(answer: Any) -> bool:
    """Whether a user's function gave two items: in a tuple, a list, or a flat array or column."""
    return (isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) == 1) and len(answer) == 2


def warn_of_scale(title: str, middle: Real) -> None:
    """Clipped to 1, percentages or counts would pass for a bound that never fails. `middle` is its value at k = m/2."""
    if not isinstance(middle, Infinite) and compare(middle, rational(2)) > 0:
        value = f"{enclosure(middle, 6):.6g}"
        warn(f"{title} is {value} at k = m/2, which counts as 1; a bound is a rate, and not a percentage or a count")


def _clipped(number: Callable[[int], Real], balls: Floats) -> Values:
    low, high = float_ends(balls)
    balls[low >= 1], balls[high <= 0] = ball_of(1), ball_of(0)
    for k in np.flatnonzero(((low < 0) & (high > 0)) | ((low < 1) & (high > 1))).tolist():
        balls[k] = ball_around(clipped(number(k)))
    return Values(partial(_exact_at, number, balls), balls)


def _exact_at(number: Callable[[int], Real], balls: Floats, k: int) -> Real:
    """The balls are those of the clipped values, and an exact one is the value."""
    hi, lo, rad, _ = balls[k].tolist()
    if lo == rad == 0:
        return exact_float(hi)
    return number(k) if 2 * (abs(lo) + rad) < min(hi, 1 - hi) else clipped(number(k))


def _float_at(balls: Floats, k: int) -> Real:
    return exact_float(float(balls[k, 0]))


def _product_at(number: Callable[[int], Real], factor: Rational, k: int) -> Real:
    return multiply(factor, number(k))


def ball_around(number: Real) -> Ball:
    if isinstance(number, Infinite):
        return UNKNOWN
    try:
        return ball_of(number.enclose(_BALL_BITS))
    except Imprecise:
        return UNKNOWN
