"""Which way a formula moves with the bounded quantities in it. docs/numerics.md has the proof."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from exactbound.numerics.domains import sign_of
from exactbound.numerics.expressions import add, divide, multiply, negate
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO, Rational, rational
from exactbound.numerics.real import INFINITY, MINUS_INFINITY, Infinite, Real
from exactbound.numerics.span import Imprecise, Span
from exactbound.results.enclosure import Side
from exactbound.results.provenance import Reach

# A constant; a bound on one side; or a number that depends on bounds, but is not shown to be one.
Standing: TypeAlias = Literal["fixed", "lower", "upper", "mixed"]

_END_BITS = 64
_MAX_EXACT_BITS = 512
_MAX_MAGNITUDE = 1 << 12
_EVERYTHING = Reach(MINUS_INFINITY, INFINITY)
_FLIPPED: dict[Standing, Standing] = {"fixed": "fixed", "lower": "upper", "upper": "lower", "mixed": "mixed"}


class Trend(NamedTuple):
    standing: Standing
    reach: Reach


class Monotone(NamedTuple):
    """A function that only rises, or only falls, from `least` to `greatest`, and has no value elsewhere."""

    argument: str  # as a refusal names it
    recipe: Callable[[Real], Real]
    rises: bool = True
    least: Real = MINUS_INFINITY
    greatest: Real = INFINITY


MIXED = Trend("mixed", _EVERYTHING)


def of_constant(number: Real, span: Span) -> Trend:
    if isinstance(number, Rational | Infinite):
        return Trend("fixed", _widened(number, number))
    return Trend("fixed", Reach(_end(span, "lower"), _end(span, "upper")))


def of_sum(a: Trend, b: Trend) -> Trend:
    least = MINUS_INFINITY if MINUS_INFINITY in (a.reach.least, b.reach.least) else add(a.reach.least, b.reach.least)
    greatest = INFINITY if INFINITY in (a.reach.greatest, b.reach.greatest) else add(a.reach.greatest, b.reach.greatest)
    return Trend(_together(a.standing, b.standing), _widened(least, greatest))


def of_difference(a: Trend, b: Trend) -> Trend:
    return of_sum(a, Trend(_FLIPPED[b.standing], Reach(negate(b.reach.greatest), negate(b.reach.least))))


def of_product(a: Trend, b: Trend) -> Trend:
    standing = _together(_times(a.standing, b.reach), _times(b.standing, a.reach))
    corners = [ZERO if ZERO in (x, y) else multiply(x, y) for x in a.reach for y in b.reach]
    return Trend(standing, _widened(_least(corners), _greatest(corners)))


def of_quotient(a: Trend, b: Trend) -> Trend:
    least, greatest = b.reach
    if sign_of(least) >= 0:
        reach = _widened(_reciprocal(greatest, INFINITY), _reciprocal(least, INFINITY))
    elif sign_of(greatest) <= 0:
        reach = _widened(_reciprocal(greatest, MINUS_INFINITY), _reciprocal(least, MINUS_INFINITY))
    else:
        return MIXED
    return of_product(a, Trend(_FLIPPED[b.standing], reach))


def of_function(function: Monotone, x: Trend) -> Trend:
    start, stop = _greatest([x.reach.least, function.least]), _least([x.reach.greatest, function.greatest])
    if function.rises:
        return Trend(x.standing, _widened(function.recipe(start), function.recipe(stop)))
    return Trend(_FLIPPED[x.standing], _widened(function.recipe(stop), function.recipe(start)))


def _together(a: Standing, b: Standing) -> Standing:
    if a == "fixed":
        return b
    return a if b in ("fixed", a) else "mixed"


def _times(standing: Standing, factor: Reach) -> Standing:
    """How a product moves with one operand, whatever value in its reach the other takes."""
    if standing == "fixed" or factor == Reach(ZERO, ZERO):
        return "fixed"
    if sign_of(factor.least) >= 0:
        return standing
    return _FLIPPED[standing] if sign_of(factor.greatest) <= 0 else "mixed"


def _reciprocal(end: Real, at_zero: Real) -> Real:
    if isinstance(end, Infinite):
        return ZERO
    return at_zero if end == ZERO else divide(ONE, end)


def _least(ends: list[Real]) -> Real:
    found = ends[0]
    for end in ends[1:]:
        if compare(end, found) < 0:
            found = end
    return found


def _greatest(ends: list[Real]) -> Real:
    return negate(_least(list(map(negate, ends))))


def _widened(least: Real, greatest: Real) -> Reach:
    return Reach(_short(least, "lower"), _short(greatest, "upper"))


def _short(end: Real, side: Side) -> Real:
    """The end itself if it is short, and otherwise a short number further out."""
    if isinstance(end, Infinite) or (isinstance(end, Rational) and end.expanded_bits <= _MAX_EXACT_BITS):
        return end
    try:
        return _end(end.enclose(_END_BITS), side)
    except Imprecise:
        return INFINITY if side == "upper" else MINUS_INFINITY


def _end(span: Span, side: Side) -> Real:
    if side == "lower":
        return negate(_end(-span, "upper"))
    top = span.upper().at(_END_BITS).upper()
    if top.is_zero:
        return ZERO
    if top.magnitude > _MAX_MAGNITUDE:
        return INFINITY if top.hi > 0 else rational(-1, 1, _MAX_MAGNITUDE - 1)
    if top.magnitude < -_MAX_MAGNITUDE:
        return rational(1, 1, -_MAX_MAGNITUDE) if top.hi > 0 else ZERO
    return rational(top.hi, 1, top.exp)
