"""Exact rational numbers whose powers of 2 and 5 are never expanded, so 1e-1000000000 is cheap."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from gmpy2 import gcd, mpz, remove

from exactbound.numerics.real import Complement, Real
from exactbound.numerics.span import OutsideDomain, Span

# A sum may expand powers into this many bits, beyond twice the size of its operands.
_EXPANSION_BITS = 1 << 17
# Longer fractions take seconds to reduce, and are left as they are. `compare` still finds them equal.
_REDUCED_BITS = 1 << 19
# The last digits of the numbers that are prime to 10.
_UNITS = frozenset((1, 3, 7, 9))


@dataclass(frozen=True)
class Rational(Real):
    """numerator/denominator · 2^twos · 5^fives, in the normal form that `rational` gives."""

    numerator: int
    denominator: int
    twos: int
    fives: int

    def __post_init__(self) -> None:
        if self.numerator:
            normal = self.denominator > 0 and self.numerator % 10 in _UNITS and self.denominator % 10 in _UNITS
        else:
            normal = (self.denominator, self.twos, self.fives) == (1, 0, 0)
        if not normal:
            raise OutsideDomain("a Rational must be in normal form; build it with `rational`")

    @property
    def sign(self) -> int:
        return _sign_of_difference(self.numerator, 0)

    @property
    def known_sign(self) -> int:
        return self.sign

    @property
    def inside_unit(self) -> bool:
        if self.numerator <= 0:
            return False
        # The number is below 2^size, since 2² < 5 < 2³.
        size = self.numerator.bit_length() - self.denominator.bit_length() + 1 + self.twos
        size += 3 * self.fives if self.fives > 0 else 2 * self.fives
        if size <= 0:
            return True
        if self._is_plainly_above_one():
            return False
        sign = self.settle(ONE)
        return self.enclose(8).magnitude <= 0 if sign is None else sign < 0

    @property
    def above_one(self) -> bool:
        if self.numerator <= 0:
            return False
        return self._is_plainly_above_one() or self.settle(ONE) == 1 or self.enclose(8).lower().magnitude > 1

    def _is_plainly_above_one(self) -> bool:
        # A positive number is above 2^size, since 2² < 5 < 2³.
        size = self.numerator.bit_length() - 1 - self.denominator.bit_length() + self.twos
        return size + min(2 * self.fives, 3 * self.fives) >= 0

    @property
    def is_whole(self) -> bool:
        return self.denominator == 1 and self.twos >= 0 and self.fives >= 0

    @property
    def core_bits(self) -> int:
        """The size of the part that is stored in full; 0 for a product of 2s and 5s."""
        return (abs(self.numerator) - 1).bit_length() + (self.denominator - 1).bit_length()

    @property
    def expanded_bits(self) -> int:
        """At least the size, less two bits, of the integers in `as_integer_ratio`."""
        return self.core_bits + abs(self.twos) + 7 * abs(self.fives) // 3 + 1

    def as_integer_ratio(self) -> tuple[int, int]:
        """Expands the powers, so look at `expanded_bits` first."""
        return (
            _expand(self.numerator, max(self.twos, 0), max(self.fives, 0)),
            _expand(self.denominator, max(-self.twos, 0), max(-self.fives, 0)),
        )

    def as_fraction(self) -> Fraction:
        return Fraction(*self.as_integer_ratio())

    def enclose(self, bits: int) -> Span:
        fives = abs(self.fives)
        if fives <= bits:
            numerator, denominator = self.numerator, self.denominator
            if self.fives >= 0:
                numerator *= 5**fives
            else:
                denominator *= 5**fives
            value = Span(numerator, numerator, self.twos, bits)
            return value if denominator == 1 else value / denominator
        power = Span.of(5, bits + fives.bit_length() + 4) ** fives
        value = Span(self.numerator, self.numerator, self.twos, power.bits) / self.denominator
        return (value * power if self.fives > 0 else value / power).at(bits)

    def split(self, bits: int) -> tuple[Span, Span]:
        value = self.enclose(bits)
        rest = ONE.plus(-self) if 0 <= value.magnitude <= 1 else None
        return value, 1 - value if rest is None else rest.enclose(bits)

    def complement(self) -> Real:
        return ONE.plus(-self) or Complement(self)

    def settle(self, other: Real) -> int | None:
        if not isinstance(other, Rational):
            return None
        if self.sign != other.sign:
            return 1 if self.sign > other.sign else -1
        cross = self._cross_multiplied(other)
        return None if cross is None else _sign_of_difference(*cross)

    def _cross_multiplied(self, other: Rational) -> tuple[int, int] | None:
        """Both numbers as multiples of one unit, unless their exponents are too far apart."""
        twos, fives = self.twos - other.twos, self.fives - other.fives
        growth = abs(twos) + 7 * abs(fives) // 3
        if growth > _EXPANSION_BITS and growth > _EXPANSION_BITS + 2 * (self.core_bits + other.core_bits):
            return None
        return (
            _expand(_multiply(self.numerator, other.denominator), max(twos, 0), max(fives, 0)),
            _expand(_multiply(other.numerator, self.denominator), max(-twos, 0), max(-fives, 0)),
        )

    def plus(self, other: Rational) -> Rational | None:
        """The sum, or None if it is too long to write out."""
        if not (self.numerator and other.numerator):
            return self if self.numerator else other
        cross = self._cross_multiplied(other)
        if cross is None:
            return None
        twos, fives = min(self.twos, other.twos), min(self.fives, other.fives)
        return rational(sum(cross), _multiply(self.denominator, other.denominator), twos, fives)

    def __neg__(self) -> Rational:
        return Rational(-self.numerator, self.denominator, self.twos, self.fives)

    def __mul__(self, other: Rational) -> Rational:
        return rational(
            _multiply(self.numerator, other.numerator),
            _multiply(self.denominator, other.denominator),
            self.twos + other.twos,
            self.fives + other.fives,
        )

    def __truediv__(self, other: Rational) -> Rational:
        return rational(
            _multiply(self.numerator, other.denominator),
            _multiply(self.denominator, other.numerator),
            self.twos - other.twos,
            self.fives - other.fives,
        )

    def __pow__(self, count: int) -> Rational:
        """A whole power. It takes |count|·core_bits bits."""
        if count < 0:
            return ONE / self**-count
        numerator, denominator = (
            1 if part == 1 else int(mpz(part) ** count) for part in (self.numerator, self.denominator)
        )
        return Rational(numerator, denominator, self.twos * count, self.fives * count)


def _sign_of_difference(a: int, b: int) -> int:
    if a > b:
        return 1
    return -1 if a < b else 0


def _multiply(a: int, b: int) -> int:
    # Python's own multiplication takes seconds on millions of bits.
    return a * b if b.bit_length() < 2000 else int(mpz(a) * b)


def _expand(core: int, twos: int, fives: int) -> int:
    return int(core * 5**fives if fives < 500 else core * mpz(5) ** fives) << twos


def _without_tens(number: int) -> tuple[int, int, int]:
    twos = (number & -number).bit_length() - 1
    number >>= twos
    if number % 5:
        return number, twos, 0
    core, fives = remove(number, 5)
    return int(core), twos, fives


def rational(numerator: int, denominator: int = 1, twos: int = 0, fives: int = 0) -> Rational:
    """numerator/denominator · 2^twos · 5^fives in normal form: both parts prime to 10 and to each other."""
    if denominator <= 0:
        if not denominator:
            raise ZeroDivisionError("a rational needs a nonzero denominator")
        numerator, denominator = -numerator, -denominator
    if not numerator:
        return ZERO
    numerator, twos_above, fives_above = _without_tens(numerator)
    if denominator == 1:
        return Rational(numerator, 1, twos + twos_above, fives + fives_above)
    denominator, twos_below, fives_below = _without_tens(denominator)
    is_long = denominator.bit_length() > _REDUCED_BITS and numerator.bit_length() > _REDUCED_BITS
    common = 1 if is_long else gcd(numerator, denominator)
    if common != 1:
        numerator, denominator = int(numerator // common), int(denominator // common)
    return Rational(numerator, denominator, twos + twos_above - twos_below, fives + fives_above - fives_below)


ZERO = Rational(0, 1, 0, 0)
ONE = rational(1)
HALF = rational(1, 2)
