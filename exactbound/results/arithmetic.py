"""Arithmetic on results, which keeps all their digits, and a bound's side and chance of failure."""

import numbers
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from exactbound.errors import DivisionByZero, InvalidInput, LimitExceeded, Undecided
from exactbound.inputs import read_real
from exactbound.numerics import expressions
from exactbound.numerics.domains import sign_of
from exactbound.numerics.precision import MIN_EXPONENT, compare, first_precision
from exactbound.numerics.rational import ONE, ZERO, Rational, rational
from exactbound.numerics.real import Complement, Infinite, Real
from exactbound.numerics.span import Imprecise, OutsideDomain
from exactbound.numerics.steps import Operation, first_step, step
from exactbound.results import sides
from exactbound.results.enclosure import Bound, Enclosure, enclosure
from exactbound.results.provenance import Risk
from exactbound.results.sides import Monotone, Trend

_TOO_LARGE = "the result lies above the limit of 2^(10^100) in size"
_MAX_EXPONENT = rational(-MIN_EXPONENT)


def _difference(a: Real, b: Real) -> Real:
    if a == ONE and not isinstance(b, Rational | Infinite):
        # A probability knows its own complement, however near to 1 it lies.
        return Complement(b)
    return expressions.subtract(a, b)


def _quotient(a: Real, b: Real) -> Real:
    if sign_of(b) == 0:
        raise DivisionByZero("cannot divide by a number that is exactly 0")
    if not isinstance(b, Infinite):
        return expressions.divide(a, b)
    if isinstance(a, Infinite):
        raise OutsideDomain("two infinities have no quotient")
    return ZERO


def _square_root(x: Real) -> Real:
    if isinstance(x, Infinite):
        return x
    return ZERO if sign_of(x) == 0 else expressions.sqrt(x)


class _Operator(NamedTuple):
    recipe: Operation
    trend: Callable[[Trend, Trend], Trend]


_OPERATORS = {
    "+": _Operator(expressions.add, sides.of_sum),
    "-": _Operator(_difference, sides.of_difference),
    "*": _Operator(expressions.multiply, sides.of_product),
    "/": _Operator(_quotient, sides.of_quotient),
}
FUNCTIONS = {
    "log": Monotone("the argument of log", expressions.log, least=ZERO),
    "exp": Monotone("the argument of exp", expressions.exp),
    "sqrt": Monotone("the argument of sqrt", _square_root, least=ZERO),
}


def combined(left: object, symbol: str, right: object) -> Enclosure:
    """`left symbol right`, where at least one is a result. NotImplemented if the other is no kind of number."""
    if not (_is_number(left) and _is_number(right)):
        return NotImplemented  # type: ignore[no-any-return]
    digits = max(each._digits for each in (left, right) if isinstance(each, Enclosure))
    a, b = (as_result(f"an operand of {symbol}", each, digits) for each in (left, right))
    operator = _OPERATORS[symbol]
    try:
        recipe = step(operator.recipe, a._operand, b._operand)
    except OutsideDomain:
        raise InvalidInput(f"{a:.6g} {symbol} {b:.6g} has no value") from None
    return _result(recipe, digits, operator.trend(_trend(a), _trend(b)), (a, b))


def applied(function: Monotone, x: Enclosure, digits: int) -> Enclosure:
    operand = x._operand
    if compare(operand, function.least) < 0 or compare(operand, function.greatest) > 0:
        most = "" if isinstance(function.greatest, Infinite) else f" and at most {enclosure(function.greatest, 6)}"
        raise InvalidInput(f"{function.argument} must be at least {enclosure(function.least, 6)}{most}, but is {x:.6g}")
    if function is FUNCTIONS["exp"] and not isinstance(operand, Infinite) and compare(operand, _MAX_EXPONENT) > 0:
        raise LimitExceeded(_TOO_LARGE)
    return _result(step(function.recipe, operand), digits, sides.of_function(function, _trend(x)), (x,))


def as_result(name: str, value: object, digits: int) -> Enclosure:
    return value if isinstance(value, Enclosure) else enclosure(read_real(name, value, infinite=True), digits)


def _is_number(value: object) -> bool:
    """Whether the value is meant as one number. An array is left to apply the operation to each element."""
    if isinstance(value, Enclosure | str | Decimal | numbers.Real):
        return True
    return hasattr(value, "_mpf_") or hasattr(value, "as_integer_ratio")


def _trend(x: Enclosure) -> Trend:
    if isinstance(x, Bound):
        return Trend(x.side, x._reach)
    return sides.of_constant(x._recipe, x._span) if x._is_fixed else sides.MIXED


def _result(recipe: Real, digits: int, trend: Trend, operands: tuple[Enclosure, ...]) -> Enclosure:
    try:
        plain = enclosure(ZERO if _cancels(recipe, digits) else recipe, digits, is_fixed=trend.standing == "fixed")
    except Undecided:
        # Terms that cancel beyond any precision may still cancel in form, as in (x + 1e-5000) − x.
        plain = enclosure(first_step(recipe.expanded()), digits, is_fixed=trend.standing == "fixed")
    if plain._span.magnitude > -MIN_EXPONENT:
        raise LimitExceeded(_TOO_LARGE)
    if trend.standing != "lower" and trend.standing != "upper":
        return plain
    risk = Risk(None, tuple(each._risk for each in operands if isinstance(each, Bound)))
    return Bound(plain._recipe, plain._span, digits, trend.standing, None, risk, _reach=trend.reach)


def _cancels(recipe: Real, digits: int) -> bool:
    """Whether the number is exactly 0. Asking early saves evaluating a long formula at every precision."""
    if isinstance(recipe, Rational | Infinite):
        return False
    with suppress(Imprecise):
        span = recipe.enclose(first_precision(digits))
        return span.lo <= 0 <= span.hi and sign_of(recipe) == 0
    return False
