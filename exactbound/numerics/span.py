"""The private interval type: two integers and a shared, unbounded exponent."""

from __future__ import annotations

import math


class Imprecise(Exception):
    """The working precision was too low to give any enclosure. The precision loop tries again."""


class OutsideDomain(ValueError):
    """An argument breaks the precondition of a span, a kernel or a recipe. No precision would help."""


class Span:
    """The interval [lo·2^exp, hi·2^exp], rounded outward to `bits` significant bits.

    An operation encloses its result for all points of its operands, at the larger of their
    precisions. An `int` operand is exact. No span is changed once it is made.
    """

    __slots__ = ("bits", "exp", "hi", "lo")

    def __init__(self, lo: int, hi: int, exp: int, bits: int) -> None:
        if lo > hi:
            raise OutsideDomain("a span's lower end must not exceed its upper end")
        surplus = (hi if lo >= 0 else max(-lo, hi)).bit_length() - bits
        if surplus > 0:
            lo >>= surplus
            hi = -(-hi >> surplus)
            exp += surplus
        self.lo = lo
        self.hi = hi
        self.exp = exp
        self.bits = bits

    @staticmethod
    def of(number: int, bits: int) -> Span:
        return Span(number, number, 0, bits)

    @staticmethod
    def ratio(numerator: int, denominator: int, bits: int) -> Span:
        """The quotient, for a denominator above 0."""
        shift = max(bits + denominator.bit_length() - numerator.bit_length(), 0)
        quotient, remainder = divmod(numerator << shift, denominator)
        return Span(quotient, quotient + 1 if remainder else quotient, -shift, bits)

    @staticmethod
    def of_float(number: float, bits: int) -> Span:
        numerator, power_of_two = number.as_integer_ratio()
        return Span(numerator, numerator, 1 - power_of_two.bit_length(), bits)

    def __repr__(self) -> str:
        return f"Span({self.lo:#x}, {self.hi:#x}, {self.exp}, {self.bits})"

    def __getstate__(self) -> object:
        # The oldest pickle protocols refuse slots unless a class defines this itself.
        return super().__getstate__()

    @property
    def magnitude(self) -> int:
        """An exponent e with |x| < 2^e for every x in the span: the least, unless the span is zero."""
        return (self.hi if self.lo >= 0 else max(-self.lo, self.hi)).bit_length() + self.exp

    @property
    def is_zero(self) -> bool:
        return self.lo == 0 == self.hi

    def has_bits(self, bits: int) -> bool:
        """Whether the width is at most 2^−bits of every number in the span, in size."""
        return (self.hi - self.lo) << bits <= (self.lo if self.lo >= 0 else -self.hi)

    def guess(self) -> float:
        """A float near the span, clamped to about 2^±1000. It may steer a search and proves nothing."""
        middle = self.lo + self.hi
        length = middle.bit_length()
        return math.ldexp(middle / (1 << length), max(-1000, min(1000, length + self.exp - 1)))

    def at(self, bits: int) -> Span:
        return Span(self.lo, self.hi, self.exp, bits)

    def lower(self) -> Span:
        return Span(self.lo, self.lo, self.exp, self.bits)

    def upper(self) -> Span:
        return Span(self.hi, self.hi, self.exp, self.bits)

    def from_zero(self) -> Span:
        """The least span that holds this one and zero."""
        return Span(min(self.lo, 0), max(self.hi, 0), self.exp, self.bits)

    def either_sign(self) -> Span:
        """The least span that holds this one and its negative."""
        size = max(-self.lo, self.hi)
        return Span(-size, size, self.exp, self.bits)

    def offsets(self) -> Span:
        """All x − lower() for x in the span."""
        return Span(0, self.hi - self.lo, self.exp, self.bits)

    def scaled(self, twos: int) -> Span:
        """The span times 2^twos."""
        return Span(self.lo, self.hi, self.exp + twos, self.bits)

    def on_grid(self, exp: int) -> tuple[int, int]:
        """The ends as multiples of 2^exp, rounded outward."""
        shift = exp - self.exp
        if shift >= 0:
            return self.lo >> shift, -(-self.hi >> shift)
        if self.is_zero:
            return 0, 0
        return self.lo << -shift, self.hi << -shift

    def within_unit(self) -> Span:
        """The span cut to [0, 1], which it must meet."""
        if self.lo >= 0 and self.hi.bit_length() + self.exp <= 0:
            return self
        if self.hi < 0 or (self.lower() - 1).hi > 0:
            raise OutsideDomain("the span holds no probability")
        if self.exp >= 0:
            return Span(1 if self.lo > 0 else 0, 1, 0, self.bits)
        hi = self.hi if self.hi.bit_length() + self.exp <= 0 else 1 << -self.exp
        return Span(max(self.lo, 0), hi, self.exp, self.bits)

    def _aligned(self, other: Span, bits: int) -> tuple[int, int, int, int, int]:
        """Both spans on one grid, which stays coarse however far apart their exponents are."""
        if self.is_zero:
            return 0, 0, other.lo, other.hi, other.exp
        if other.is_zero:
            return self.lo, self.hi, 0, 0, self.exp
        exp = max(min(self.exp, other.exp), max(self.magnitude, other.magnitude) - 2 * bits)
        return *self.on_grid(exp), *other.on_grid(exp), exp

    def minimum(self, other: Span) -> Span:
        if (self - other).hi <= 0:
            return self
        if (other - self).hi <= 0:
            return other
        bits = max(self.bits, other.bits)
        a, b, c, d, exp = self._aligned(other, bits)
        return Span(min(a, c), min(b, d), exp, bits)

    def __neg__(self) -> Span:
        return Span(-self.hi, -self.lo, self.exp, self.bits)

    def __add__(self, other: Span | int) -> Span:
        if isinstance(other, int):
            other = Span(other, other, 0, self.bits)
        bits = self.bits if self.bits > other.bits else other.bits
        gap = self.exp - other.exp
        if 0 <= gap <= bits:
            return Span((self.lo << gap) + other.lo, (self.hi << gap) + other.hi, other.exp, bits)
        if 0 <= -gap <= bits:
            return Span(self.lo + (other.lo << -gap), self.hi + (other.hi << -gap), self.exp, bits)
        a, b, c, d, exp = self._aligned(other, bits)
        return Span(a + c, b + d, exp, bits)

    __radd__ = __add__

    def __sub__(self, other: Span | int) -> Span:
        if isinstance(other, Span):
            bits = self.bits if self.bits > other.bits else other.bits
            gap = self.exp - other.exp
            if 0 <= gap <= bits:
                return Span((self.lo << gap) - other.hi, (self.hi << gap) - other.lo, other.exp, bits)
            if 0 <= -gap <= bits:
                return Span(self.lo - (other.hi << -gap), self.hi - (other.lo << -gap), self.exp, bits)
        return self + -other

    def __rsub__(self, other: int) -> Span:
        if self.exp <= 0 <= self.exp + 2 * self.bits:
            whole = other << -self.exp
            return Span(whole - self.hi, whole - self.lo, self.exp, self.bits)
        return -self + other

    def __mul__(self, other: Span | int) -> Span:
        if isinstance(other, int):
            if other >= 0:
                return Span(self.lo * other, self.hi * other, self.exp, self.bits)
            return Span(self.hi * other, self.lo * other, self.exp, self.bits)
        bits = self.bits if self.bits > other.bits else other.bits
        if self.lo >= 0 and other.lo >= 0:
            return Span(self.lo * other.lo, self.hi * other.hi, self.exp + other.exp, bits)
        corners = (self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi)
        return Span(min(corners), max(corners), self.exp + other.exp, bits)

    __rmul__ = __mul__

    def __truediv__(self, other: Span | int) -> Span:
        if isinstance(other, int):
            other = Span(other, other, 0, self.bits)
        if other.lo <= 0:
            if other.hi < 0:
                return -self / -other
            raise Imprecise
        bits = self.bits if self.bits > other.bits else other.bits
        shift = bits + 2 + other.hi.bit_length() - max(-self.lo, self.hi).bit_length()
        lo = (self.lo << shift) // (other.hi if self.lo >= 0 else other.lo)
        hi = -((-self.hi << shift) // (other.lo if self.hi >= 0 else other.hi))
        return Span(lo, hi, self.exp - other.exp - shift, bits)

    def __rtruediv__(self, other: int) -> Span:
        return Span(other, other, 0, self.bits) / self

    def __pow__(self, count: int) -> Span:
        """A whole power, by repeated squaring."""
        if count < 0:
            return 1 / self**-count
        power = Span.of(1, self.bits)
        for digit in f"{count:b}":
            power = power * power * self if digit == "1" else power * power
        return power

    def sqrt(self) -> Span:
        """The square root of each value in the span that is at least 0. There must be one."""
        if self.hi < 0:
            raise OutsideDomain("a negative number has no square root")
        shift = 2 * self.bits + self.exp % 2
        lo, hi = max(self.lo, 0) << shift, self.hi << shift
        above = math.isqrt(hi - 1) + 1 if hi else 0
        return Span(math.isqrt(lo), above, (self.exp - shift) // 2, self.bits)


def require_complements(value: Span, rest: Span) -> None:
    """Raises unless the spans hold some x and 1 − x."""
    total = value + rest
    if total.exp <= 0 < total.magnitude:
        holds_one = total.lo <= 1 << -total.exp <= total.hi
    else:
        holds_one = total.exp > 0 and total.lo <= 0 < total.hi
    if not holds_one:
        raise OutsideDomain("a number and its complement must add up to 1")


def require_probability(value: Span, rest: Span) -> None:
    """Raises unless the spans hold some x and 1 − x, with 0 < x < 1."""
    if value.hi <= 0 or rest.hi <= 0:
        raise OutsideDomain("the probability must lie strictly between 0 and 1")
    require_complements(value, rest)
