"""Recipes: immutable descriptions of real numbers that can be enclosed at any precision."""

from __future__ import annotations

from dataclasses import dataclass

from exactbound.numerics.span import OutsideDomain, Span


class Real:
    """A real number. Recipes that are equal as Python values stand for the same number."""

    @property
    def inside_unit(self) -> bool:
        """Whether the number is known, from its form alone, to lie strictly between 0 and 1."""
        return False

    @property
    def above_one(self) -> bool:
        """Whether the number is known, from its form alone, to exceed 1."""
        return False

    @property
    def known_sign(self) -> int | None:
        """The sign of the number, if its form alone shows it."""
        return 1 if self.inside_unit or self.above_one else None

    def enclose(self, bits: int) -> Span:
        """A span that holds the number. It aims at `bits` good bits, but may be wider or raise Imprecise."""
        raise NotImplementedError

    def split(self, bits: int) -> tuple[Span, Span]:
        """Spans that hold x and 1 − x. A recipe overrides this if it can avoid the subtraction."""
        value = self.enclose(bits)
        return value, 1 - value

    def complement(self) -> Real:
        return Complement(self)

    def expanded(self) -> Real:
        """The same number in exact terms, rationals and their logarithms, if that is affordable."""
        return self

    def settle(self, other: Real) -> int | None:
        """The sign of self − other, if an argument other than refinement proves it."""
        return None


class Probability(Real):
    """A number strictly between 0 and 1, computed together with its complement."""

    @property
    def inside_unit(self) -> bool:
        return True

    def enclose(self, bits: int) -> Span:
        return self.split(bits)[0].within_unit()

    def split(self, bits: int) -> tuple[Span, Span]:
        raise NotImplementedError


@dataclass(frozen=True)
class Complement(Real):
    """1 − inner."""

    inner: Real

    def __post_init__(self) -> None:
        require_finite(self.inner)

    @property
    def inside_unit(self) -> bool:
        return self.inner.inside_unit

    def enclose(self, bits: int) -> Span:
        value = self.inner.split(bits)[1]
        return value.within_unit() if self.inside_unit else value

    def split(self, bits: int) -> tuple[Span, Span]:
        rest, value = self.inner.split(bits)
        return value, rest

    def complement(self) -> Real:
        return self.inner

    def expanded(self) -> Real:
        return self.inner.expanded().complement()

    def settle(self, other: Real) -> int | None:
        sign = self.inner.settle(other.complement())
        return None if sign is None else -sign


@dataclass(frozen=True)
class Infinite(Real):
    """An exact infinity. It has no span, so whoever may meet one tests for it first."""

    sign: int

    def __post_init__(self) -> None:
        if self.sign not in (1, -1):
            raise OutsideDomain("an infinity needs a sign, so 0 times infinity has no value")

    def complement(self) -> Real:
        return Infinite(-self.sign)


def require_finite(*numbers: Real) -> None:
    for number in numbers:
        if isinstance(number, Infinite):
            raise OutsideDomain("this recipe takes only finite numbers")


INFINITY = Infinite(1)
MINUS_INFINITY = Infinite(-1)
