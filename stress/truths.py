"""A true value in one of several forms. Each judges an enclosure, and says on which side of it a number lies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from flint import arb, ctx

from exactbound import Enclosure, LimitExceeded
from stress.draws import Exact
from stress.equations import mirrored
from stress.judges import Rising, Value, bits_for, check_crossing, check_root, check_value, require, sign
from stress.oracles import Ball, ball


class Truth(Protocol):
    def check(self, result: Enclosure, digits: int) -> None:
        """The result holds this value, and is as narrow as its digits promise."""

    def place(self, x: Exact, digits: int) -> int | None:
        """The sign of x less this value. None if they agree to 40 bits more than the digits, and may yet differ."""


@dataclass(frozen=True)
class Known:
    """A fraction or an infinity, so ties are settled."""

    value: Fraction | float

    def check(self, result: Enclosure, digits: int) -> None:
        if isinstance(self.value, float):
            require(result.lo == result.hi == self.value, f"is not {self.value}")
        else:
            check_value(result, digits, lambda _: ball(Fraction(self.value)))

    def place(self, x: Exact, digits: int) -> int | None:
        if isinstance(self.value, float):
            return -1 if self.value > 0 else 1
        if abs(x.tens) > 10**4:
            return sign(lambda _: (x.ball(), ball(Fraction(self.value))), bits_for(digits)) or None
        number = x.fraction * Fraction(10) ** x.tens
        return (number > self.value) - (number < self.value)


@dataclass(frozen=True)
class Valued:
    """A ball at any precision. `rest` is 1 less it, by which a number next to 1 is placed."""

    value: Value
    rest: Value | None = None

    def check(self, result: Enclosure, digits: int) -> None:
        check_value(result, digits, self.value)

    def place(self, x: Exact, digits: int) -> int | None:
        def sides(bits: int) -> tuple[Ball, Ball]:
            return (self.rest(bits), x.pair()[1]) if self.rest and x.ball() > 0.5 else (x.ball(), self.value(bits))

        if found := sign(sides, bits_for(digits)):
            return found
        with ctx.workprec(bits_for(digits) + 100):
            first, second = sides(bits_for(digits))
        # Balls are equal only if both are exact, as a bound that was clipped to 1 is.
        return 0 if first == second else None


@dataclass(frozen=True)
class Root:
    """The p in [0, 1] at which the first of two sides overtakes the second, or the nearer end."""

    sides: Rising
    flatness: int = 0

    def check(self, result: Enclosure, digits: int) -> None:
        check_root(result, digits, self.sides, flatness=self.flatness)

    def check_complement(self, result: Enclosure, digits: int) -> None:
        try:
            check_root(result, digits, self.sides, complement=True, flatness=self.flatness)
        except LimitExceeded:
            require(Root(mirrored(self.sides)).is_beyond_limit(), "refused a complement within the limit")

    def is_beyond_limit(self) -> bool:
        least = arb((1, -(10**100)))
        return sign(lambda bits: self.sides((least, 1 - least), bits), 64) >= 0

    def place(self, x: Exact, digits: int) -> int | None:
        if x.fraction < 0 or (not x.tens and x.fraction > 1):
            return -1 if x.fraction < 0 else 1
        found = sign(lambda bits: self.sides(x.pair(), bits), bits_for(digits) + self.flatness)
        if (x.fraction == 0 and found > 0) or (x == Exact(Fraction(1)) and found < 0):
            return 0
        return found or None


@dataclass(frozen=True)
class Crossing:
    """The real number at which the first of two sides overtakes the second."""

    sides: Callable[[Ball], tuple[Ball, Ball]]

    def check(self, result: Enclosure, digits: int) -> None:
        check_crossing(result, digits, self.sides)

    def place(self, x: Exact, digits: int) -> int | None:
        return sign(lambda _: self.sides(x.ball()), bits_for(digits)) or None


@dataclass(frozen=True)
class Count:
    """The least count from 0 at which `shortfall` is not above 0. A shortfall of 0 is a tie, which may be inexact."""

    shortfall: Callable[[int], int]

    def check(self, result: Any, digits: int) -> None:
        require(isinstance(result, int) and not self.place(Exact(Fraction(result)), digits), f"{result} is no quantile")

    def place(self, x: Exact, digits: int) -> int | None:
        number = x.fraction * Fraction(10) ** x.tens
        at = 1 if number < 0 else self.shortfall(math.floor(number))
        if at > 0:
            return -1
        before = 1 if number == 0 else self.shortfall(math.ceil(number) - 1)
        return 1 if before < 0 else 0 if at and before else None


@dataclass(frozen=True)
class Complement:
    of: Truth

    def check(self, result: Enclosure, digits: int) -> None:
        self.of.check(result.complement(), digits)

    def place(self, x: Exact, digits: int) -> int | None:
        # A tiny x is told from 0 only by that many more digits of 1 − x.
        number = x.fraction * Fraction(10) ** x.tens
        lost = max(number.denominator.bit_length() - number.numerator.bit_length(), 0) // 3
        found = self.of.place(Exact(1 - number), digits + lost)
        return None if found is None else -found
