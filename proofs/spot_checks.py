"""Samples a formula against the shipped code at seeded points. This catches drift and proves nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, TypeAlias

import sympy
from flint import ctx
from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

from exactbound import Enclosure
from exactbound.numerics.span import Span
from proofs.checker.algebra import is_defined
from proofs.checker.balls import BITS, as_expression, as_fraction, ends, has_sign
from proofs.checker.domains import Range, described
from proofs.checker.terms import Claim, Expr, Scope

Answer: TypeAlias = Enclosure | Span | tuple[Fraction, Fraction]

_POINTS = 30
# How far an unbounded range is sampled, and how finely a real one.
_WHOLE_REACH, _REAL_REACH, _GRID = 40, 8, 1000
# An enclosure that is wider than this, relative to its size, says too little.
_WIDEST = Fraction(1, 10**15)


@dataclass(frozen=True, eq=False)
class SpotCheck:
    """The x that solves the equation must lie in the enclosure that `code` returns.

    `code` is called with one exact number for each range given, in order.
    """

    says: str
    equation: Claim
    given: Sequence[Range]
    code: Callable[..., Answer]

    kind: ClassVar[str] = "spot check"
    lead: ClassVar[str] = "The code encloses x: "
    false: ClassVar[None] = None

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (self.equation,)

    @property
    def label(self) -> str:
        return f"sampled, not proved, at seeded points among {described(self.given)}"

    def check(self) -> tuple[bool, str]:
        points = self._points()
        with ctx.workprec(BITS):
            for point in points:
                if fault := self._fault_at(point):
                    return False, f"{fault} at " + ", ".join(f"{name} = {value}" for name, value in point.items())
        return bool(points), f"{len(points)} points"

    def _points(self) -> list[dict[str, Expr]]:
        points = []

        @seed(0)
        @settings(
            max_examples=_POINTS,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @given(strategies.data())
        def collect(data: strategies.DataObject) -> None:
            point: dict[str, Expr] = {}
            for values in self.given:
                point[values.x.text] = data.draw(_strategy(values, Scope(point)))
            points.append(point)

        collect()
        return points

    def _fault_at(self, point: dict[str, Expr]) -> str | None:
        low, high = _ends(self.code(*map(as_fraction, point.values())))
        if not 0 <= high - low <= _WIDEST * abs(high):
            return "the enclosure is too wide, or empty,"
        scopes = [Scope({**point, "x": as_expression(end)}) for end in (low, high)]
        first, second = (self.equation.gap.value(scope) for scope in scopes)
        # Both sides are continuous, so a change of sign puts a solution between the ends.
        crosses = any(has_sign(s * first, "nonnegative") and has_sign(-s * second, "nonnegative") for s in (1, -1))
        return None if crosses and all(map(is_defined, scopes)) else "the formula is not shown to be in the enclosure"


def _strategy(values: Range, scope: Scope) -> strategies.SearchStrategy[Expr]:
    if values.is_whole:
        first, last = values.whole_ends(scope)
        return strategies.integers(int(first), int(first + _WHOLE_REACH if last is None else last)).map(sympy.Integer)
    low = sympy.Integer(-_REAL_REACH) if values.low is None else values.low.value(scope)
    high = low + 2 * _REAL_REACH if values.high is None else values.high.value(scope)
    first_place = 1 if values.ends[0] == "(" else 0
    last_place = _GRID - 1 if values.ends[1] == ")" else _GRID
    places = strategies.integers(first_place, last_place)
    return places.map(lambda place: low + (high - low) * sympy.Rational(place, _GRID))


def _ends(answer: Answer) -> tuple[Fraction, Fraction]:
    if isinstance(answer, Span):
        unit = Fraction(2) ** int(answer.exp)
        return int(answer.lo) * unit, int(answer.hi) * unit
    return ends(answer) if isinstance(answer, Enclosure) else answer


def as_span(number: int | Fraction, bits: int) -> Span:
    """An exact argument, for the parts of the engine that work on spans."""
    return Span.of(number.numerator, bits) / number.denominator
