"""Certified values of constant expressions, by Arb. sympy's own numerical values come from mpmath and prove nothing."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import sympy
from flint import arb, fmpq

from exactbound import Enclosure
from proofs.checker.opaque import Least
from proofs.checker.terms import Expr, Sign

BITS = 512
Ball: TypeAlias = Any
Number: TypeAlias = int | Fraction | Enclosure | Ball

_OPERATIONS: dict[Any, Callable[..., Ball]] = {
    sympy.Add: lambda first, *rest: sum(rest, first),
    sympy.Mul: lambda first, *rest: math.prod(rest, start=first),
    sympy.Pow: lambda base, exponent: base * base if exponent == 2 else base**exponent,
    Least: lambda first, *rest: reduce(arb.min, rest, first),
    sympy.Abs: abs,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.erf: arb.erf,
    sympy.erfc: arb.erfc,
    sympy.atan: arb.atan,
    sympy.factorial: lambda x: (x + 1).gamma(),
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
}


class Enclosed(sympy.Dummy):  # type: ignore[misc]
    """A constant of which only an enclosure is known."""

    ball: Ball


def is_constant(expression: Expr) -> bool:
    return all(isinstance(symbol, Enclosed) for symbol in expression.free_symbols)


def evaluate(expression: Expr, point: Mapping[Expr, Expr]) -> Ball:
    """A ball around the value at a point. It is NaN, which decides nothing, if Arb has no such operation."""
    if isinstance(expression, Enclosed):
        return expression.ball
    if expression.is_Symbol:
        return evaluate(point[expression], {})
    if expression.is_Rational:
        return arb(fmpq(expression.p, expression.q))
    if expression.func not in _OPERATIONS:
        return arb.nan()
    return _OPERATIONS[expression.func](*(evaluate(argument, point) for argument in expression.args))


def has_sign(expression: Expr, sign: Sign, point: Mapping[Expr, Expr] | None = None) -> bool | None:
    """Whether the value has this sign, or None if its ball is too wide to tell."""
    # A comparison of balls is true only if it holds for all of their points.
    x = expression.p if expression.is_Rational else evaluate(expression, point or {})
    surely, surely_not = {
        "zero": (x == 0, x < 0 or x > 0),
        "nonzero": (x < 0 or x > 0, x == 0),
        "positive": (x > 0, x <= 0),
        "nonnegative": (x >= 0, x < 0),
    }[sign]
    if surely:
        return True
    if surely_not:
        return False
    return None


def ends(enclosure: Enclosure) -> tuple[Fraction, Fraction]:
    return _exactly(enclosure.lo), _exactly(enclosure.hi)


def as_ball(number: Number) -> Ball:
    if isinstance(number, Enclosure):
        low, high = ends(number)
        return as_ball(low).union(as_ball(high))
    return arb(fmpq(number.numerator, number.denominator)) if isinstance(number, int | Fraction) else number


def as_expression(number: Number) -> Expr:
    if isinstance(number, Enclosure) and number.lo == number.hi:
        number = ends(number)[0]
    if isinstance(number, int | Fraction):
        return sympy.Rational(number.numerator, number.denominator)
    ball = as_ball(number)
    if not (isinstance(ball, arb) and ball.is_finite()):
        raise ValueError(f"{number!r} is neither exact nor a finite enclosure")
    constant = Enclosed(real=True)
    constant.ball = ball
    return constant


def as_fraction(expression: Expr) -> int | Fraction:
    """A rational expression as a Python number, which is an int if it is whole."""
    if not expression.is_Rational:
        raise ValueError(f"{expression} is not an exact number")
    return int(expression) if expression.is_Integer else Fraction(int(expression.p), int(expression.q))


def _exactly(end: Any) -> Fraction:
    if not end.context.isfinite(end):
        raise ValueError(f"an enclosure ends at {end}")
    mantissa, exponent = end.man_exp
    size = abs(int(mantissa)) * Fraction(2) ** int(exponent)
    return -size if end < 0 else size
