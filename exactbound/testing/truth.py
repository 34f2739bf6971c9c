"""A true value, and its correct roundings."""

import math
from typing import NamedTuple

from exactbound.errors import LimitExceeded, Undecided
from exactbound.numerics.precision import MIN_EXPONENT, narrow
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.enclosure import SAFE_ROUNDING, Side
from exactbound.results.printing import general
from exactbound.results.rounding import Rounder, Rounding
from exactbound.testing.span_rounding import FLOAT_BITS, Floats, digits_of, floats_of

VALUE_DIGITS = 40

_WAYS: tuple[Rounding, ...] = ("nearest", "down", "up")


class Truth(NamedTuple):
    """A real number, with a span that holds it to about 43 digits unless it is far too small for a float."""

    recipe: Real
    span: Span
    side: Side | None

    @staticmethod
    def of(recipe: Real, side: Side | None) -> "Truth":
        if isinstance(recipe, Infinite):
            return Truth(recipe, Span.of(recipe.sign, 1), side)
        try:
            # Two more digits than are printed, so that the last one seldom needs a second evaluation.
            return Truth(recipe, narrow(recipe, VALUE_DIGITS + 2), side)
        except LimitExceeded:
            # Only a positive number below 2^(−10^100) gets here. No float can tell it from another such.
            return Truth(recipe, recipe.enclose(64), side)

    def floats(self, *, lenient: bool = False) -> Floats:
        """The correct roundings. A tie that cannot be settled raises Undecided, or if `lenient` rounds outward."""
        recipe, span, _ = self
        if isinstance(recipe, Infinite):
            return Floats(*[math.inf * recipe.sign] * 3)
        quick = floats_of(span, self._is_capped()) or self._floats_near_a_tie()
        return quick or Floats(*(Rounder(recipe, span, way, lenient).to_float() for way in _WAYS))

    def text(self, digits: int = VALUE_DIGITS, *, lenient: bool = False) -> str:
        """Significant digits: a bound's rounded outward, and others' to nearest."""
        recipe, span, side = self
        if isinstance(recipe, Infinite):
            return str(math.inf * recipe.sign)
        if span.is_zero:
            return "0"
        quick = digits_of(span, self._is_capped(), digits, SAFE_ROUNDING[side])
        if quick is None and span.magnitude <= MIN_EXPONENT:
            return "between 0 and 2^(-10^100)"
        count, tens = quick or Rounder(recipe, span, SAFE_ROUNDING[side], lenient).to_significant(digits)
        return general(count, tens, digits, keep_zeros=True)

    def _is_capped(self) -> bool:
        """Whether the span ends at exactly 1, which the number is known to lie below."""
        span = self.span
        return span.hi.bit_count() == 1 and span.hi.bit_length() + span.exp == 1 and self.recipe.inside_unit

    def _floats_near_a_tie(self) -> Floats | None:
        """The roundings, if the span holds a float or a midpoint and an exact argument places the number beside it.

        That point is a multiple of g = 2^twos, and no other float or midpoint is nearer to it than g/2. So if the span
        is narrower than g/2, the number rounds as the point moved by g/4 to its side does.
        """
        recipe, span, _ = self
        twos = span.magnitude - FLOAT_BITS - 1
        shift = twos - span.exp
        if shift < 1 or (span.hi - span.lo) >> (shift - 1) or (point := span.hi >> shift) << shift < span.lo:
            return None
        try:
            sign = recipe.settle(rational(point, 1, twos))
        except Undecided:
            return None
        return None if sign is None else floats_of(Span.of(4 * point + sign, 64).scaled(twos - 2))
