"""How far an answer is from the truth. Whether it is near enough, and on which side, is decided exactly."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import NamedTuple

from exactbound.errors import Undecided
from exactbound.inputs import exact_float
from exactbound.numerics.expressions import add, divide, multiply, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO, rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.enclosure import SAFE_ROUNDING
from exactbound.results.floats import Floats
from exactbound.testing.dtypes import FLOAT64, Dtype
from exactbound.testing.truth import Truth

INFINITE = Decimal("Infinity")

_REPORTED_DIGITS = 6
# Decimal's exponents end near 10^18.
_MAX_TWOS = 10**17


class Error(NamedTuple):
    """Sizes for reports, to six digits. They decide nothing."""

    ulps: Decimal
    relative: Decimal


def as_real(number: float) -> Real:
    """Any int, and any float but NaN."""
    if isinstance(number, float) and math.isinf(number):
        return Infinite(1 if number > 0 else -1)
    return exact_float(number)


def accepted(truth: Truth, floats: Floats, dtype: Dtype) -> tuple[float, ...]:
    """The floats that pass at any tolerance: the nearest, and a bound's safe rounding, in the type or in binary64."""
    narrow, safe = dtype.roundings(floats), SAFE_ROUNDING[truth.side]
    return floats.nearest, getattr(floats, safe), narrow.nearest, getattr(narrow, safe)


def ulp_exponent(truth: Truth, dtype: Dtype = FLOAT64) -> int:
    """An ulp of the true value is 2 to this power: the gap between the floats in its binade."""
    span = truth.span
    if span.is_zero or span.magnitude - dtype.bits <= dtype.least_ulp:
        return dtype.least_ulp
    twos = span.magnitude - 1
    if min(abs(span.lo), abs(span.hi)).bit_length() + span.exp <= twos:
        sign = 1 if span.hi > 0 else -1
        if _order(truth.recipe, rational(sign, 1, twos)) == -sign:
            twos -= 1
    return twos + 1 - dtype.bits


def error_of(answer: Real, truth: Truth, unit: int) -> Error:
    """The distance in units of 2^unit, and as a share of the true value."""
    if isinstance(answer, Infinite) or isinstance(truth.recipe, Infinite):
        distance = Decimal(0) if answer == truth.recipe else INFINITE
        return Error(distance, distance)
    gap = answer.enclose(max(truth.span.bits, 160)) - truth.span
    if gap.lo <= 0 <= gap.hi:
        return Error(Decimal(0), Decimal(0))
    size = truth.span.upper() if truth.span.hi > 0 else truth.span.lower()
    return Error(_size(gap.scaled(-unit)), INFINITE if size.is_zero else _size(gap / size))


def within_rtol(answer: Real, truth: Truth, rtol: Real) -> bool:
    """Whether |answer − truth| ≤ rtol·|truth|."""
    if isinstance(answer, Infinite) or isinstance(truth.recipe, Infinite) or truth.span.is_zero:
        return _order(answer, truth.recipe) == 0
    size = truth.span if truth.span.hi > 0 else -truth.span
    if (plain := _by_spans(answer, truth, size * rtol.enclose(64))) is not None:
        return plain
    # The answer is moved rather than the truth, which the engine then compares with a plain rational.
    sign = 1 if truth.span.hi > 0 else -1
    grown, shrunk = add(ONE, rtol), subtract(ONE, rtol)
    if sign * _order(truth.recipe, divide(answer, grown)) < 0:
        return False
    if compare(shrunk, ZERO) <= 0:
        return sign * _order(answer, multiply(shrunk, truth.recipe)) >= 0
    return sign * _order(truth.recipe, divide(answer, shrunk)) <= 0


def within_ulps(answer: Real, truth: Truth, ulps: Real, dtype: Dtype) -> bool:
    return within_atol(answer, truth, multiply(ulps, rational(1, 1, ulp_exponent(truth, dtype))))


def within_atol(answer: Real, truth: Truth, reach: Real) -> bool:
    """Whether |answer − truth| ≤ reach."""
    if isinstance(answer, Infinite) or isinstance(truth.recipe, Infinite):
        return answer == truth.recipe
    if (plain := _by_spans(answer, truth, reach.enclose(64))) is not None:
        return plain
    return _order(truth.recipe, subtract(answer, reach)) >= 0 >= _order(truth.recipe, add(answer, reach))


def is_unsafe(answer: Real, truth: Truth) -> bool:
    """Whether the answer is below an upper bound or above a lower one. Raises Undecided if nothing proves either."""
    return truth.side is not None and compare(answer, truth.recipe) == (-1 if truth.side == "upper" else 1)


def _by_spans(answer: Real, truth: Truth, reach: Span) -> bool | None:
    gap = answer.enclose(max(truth.span.bits, 160)) - truth.span
    if (gap.either_sign().upper() - reach).hi < 0:
        return True
    if (gap - reach).lo > 0 or (gap + reach).hi < 0:
        return False
    return None


def _order(a: Real, b: Real) -> int:
    """The sign of a − b. A miss must be proved, so numbers that agree to thousands of bits count as equal."""
    try:
        return compare(a, b)
    except Undecided:
        return 0


def _size(span: Span) -> Decimal:
    span = span.at(64)
    if abs(span.magnitude) > _MAX_TWOS:
        return INFINITE if span.magnitude > 0 else Decimal(0)
    context = Context(prec=24, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
    size = context.multiply(abs(span.lo + span.hi), context.power(2, span.exp - 1))
    context.prec = _REPORTED_DIGITS
    return context.plus(size)


def size_text(size: Decimal, digits: int = 3) -> str:
    """A size as Python would print a float, whatever its exponent."""
    if not size.is_finite() or abs(size.adjusted()) < 300:
        return f"{float(size):.{digits}g}"
    return f"{Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[]).normalize(size):e}"
