"""Correct rounding of a recipe to decimal places or significant digits. docs/numerics.md has the proof."""

from typing import Literal, NamedTuple, TypeAlias

from exactbound.errors import LimitExceeded, Undecided
from exactbound.inputs import MAX_DIGITS
from exactbound.numerics import elementary
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span

Rounding: TypeAlias = Literal["down", "up", "nearest"]
ROUNDINGS: tuple[Rounding, ...] = ("down", "up", "nearest")

# Past this, the exact power of ten costs more than its enclosure.
_MAX_EXACT_PLACES = 700


def rounded_shift(number: int, shift: int, rounding: Rounding) -> int:
    """number/2^shift, rounded to a whole number, with ties to even."""
    if shift <= 0:
        return number << -shift
    if rounding == "down":
        return number >> shift
    if rounding == "up":
        return -(-number >> shift)
    if shift > number.bit_length():
        # The size is below 1/2, and the shift may be far too long for the lines below.
        return 0
    half = 1 << (shift - 1)
    count = (number + half) >> shift
    on_midpoint = count << shift == number + half
    return count - count % 2 if on_midpoint else count


class Rounder(NamedTuple):
    """Rounds the finite number `recipe` in decimal. `span` holds it, and lies on one side of zero or is zero.

    A tie that cannot be settled raises Undecided. If `lenient`, it goes to the neighbour in the
    direction of rounding instead, so a bound stays on its safe side.
    """

    recipe: Real
    span: Span
    rounding: Rounding
    lenient: bool = False

    def to_places(self, places: int) -> int:
        """The rounded value in units of 10^−places."""
        if self.span.is_zero:
            return 0
        whole_digits = self.span.magnitude * 30103 // 100000
        if whole_digits + max(places - MAX_DIGITS, 0) > MAX_DIGITS:
            raise LimitExceeded(f"this value to {places} places needs more than the limit of 2,000 digits")
        return self._in_units(-places, *_scaled(self.span, -places))

    def to_significant(self, digits: int) -> tuple[int, int]:
        """The rounded value as (count, tens), for count·10^tens, where the count has `digits` digits."""
        if self.span.is_zero:
            return 0, 1 - digits
        tens, limit = _decimal_exponent(self.span) + 1 - digits, 10**digits
        # The exponent may be too low, but never too high. Then the span or the count is too long, and shows it.
        while True:
            low, high, shift = _scaled(self.span, tens)
            if rounded_shift(max(low, -high), shift, "down") < limit:
                count = self._in_units(tens, low, high, shift)
                if abs(count) < limit:
                    return count, tens
                if abs(count) == limit:
                    return count // 10, tens + 1
            tens += 1

    def _in_units(self, tens: int, low: int, high: int, shift: int) -> int:
        """The rounded value in units of 10^tens. In those units it lies in [low, high]/2^shift."""
        while True:
            first, last = rounded_shift(low, shift, self.rounding), rounded_shift(high, shift, self.rounding)
            if first == last:
                return first
            # Ends less than a unit apart round to neighbours. Above 2^−8 units, refining is cheaper than comparing.
            if (high - low).bit_length() <= shift - 8:
                return self._choose(first, last, tens)
            whole_bits = max(-low, high).bit_length() - shift
            low, high, shift = _scaled(narrow(self.recipe, whole_bits * 31 // 100 + 8), tens)

    def _choose(self, first: int, last: int, tens: int) -> int:
        """Decide between two neighbours by comparing with the point that divides them."""
        halves = {"down": 2 * last, "up": 2 * first, "nearest": first + last}[self.rounding]
        try:
            side = compare(self.recipe, rational(halves, 1, tens - 1, tens))
        except Undecided:
            if not self.lenient:
                raise
            return first if self.rounding == "down" else last
        if side == 0:
            return rounded_shift(halves, 1, self.rounding)
        return last if side > 0 else first


def _scaled(span: Span, tens: int) -> tuple[int, int, int]:
    """(low, high, shift) such that [low, high]/2^shift holds the span over 10^tens."""
    if 0 <= -tens <= _MAX_EXACT_PLACES:
        power = 10**-tens
        return span.lo * power, span.hi * power, -span.exp
    scaled = span / rational(1, 1, tens, tens).enclose(span.bits + 8)
    return scaled.lo, scaled.hi, -scaled.exp


def _decimal_exponent(span: Span) -> int:
    """A whole number that is at most log10 of the size of each number in the span, and close to it."""
    # The end nearer to zero is at least 2^twos in size.
    twos = max(span.lo, -span.hi).bit_length() + span.exp - 1
    if abs(twos) < 10**5:
        # log10(2) lies between 0.30102 and 0.30103.
        return min(twos * 30102, twos * 30103) // 100000
    bits = twos.bit_length() + 40
    return (elementary.log(Span.of(2, bits)) * twos / elementary.log(Span.of(10, bits))).on_grid(0)[0]
