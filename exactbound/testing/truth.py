"""A true value, and its correct roundings."""

import math
from typing import NamedTuple

from exactbound.numerics.precision import MIN_EXPONENT
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.enclosure import SAFE_ROUNDING, Side
from exactbound.results.floats import Floats, rounded_floats, span_to_round
from exactbound.results.printing import general
from exactbound.results.rounding import Rounder

VALUE_DIGITS = 40


class Truth(NamedTuple):
    """A real number, with a span that holds it to about 42 digits unless it is far too small for a float."""

    recipe: Real
    span: Span
    side: Side | None

    @staticmethod
    def of(recipe: Real, side: Side | None) -> "Truth":
        if isinstance(recipe, Infinite):
            return Truth(recipe, Span.of(recipe.sign, 1), side)
        return Truth(recipe, span_to_round(recipe, VALUE_DIGITS), side)

    def floats(self, *, lenient: bool = False) -> Floats:
        """The correct roundings. A tie that cannot be settled raises Undecided, or if `lenient` rounds outward."""
        return rounded_floats(self.recipe, self.span, lenient=lenient)

    def text(self, digits: int = VALUE_DIGITS, *, lenient: bool = False) -> str:
        """Significant digits: a bound's rounded outward, and others' to nearest."""
        recipe, span, side = self
        if isinstance(recipe, Infinite):
            return str(math.inf * recipe.sign)
        if span.is_zero:
            return "0"
        if span.magnitude <= MIN_EXPONENT:
            return "between 0 and 2^(-10^100)"
        count, tens = Rounder(recipe, span, SAFE_ROUNDING[side], lenient).to_significant(digits)
        return general(count, tens, digits, keep_zeros=True)
