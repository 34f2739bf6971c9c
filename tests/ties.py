"""Helpers for tests of the exact rules. The truth comes from spans, which no rule has a part in."""

from dataclasses import dataclass
from fractions import Fraction

import pytest

from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import OutsideDomain
from tests.spans import ends

# The numbers in these tests are equal, or much further apart than this.
_CLOSE = Fraction(1, 2**40)


def r(text):
    return rational(*Fraction(text).as_integer_ratio())


def value(x):
    low, high = ends(x.enclose(60))
    assert high - low < _CLOSE / 4
    return low


def sign(x):
    return (x > _CLOSE) - (x < -_CLOSE)


def is_near(x, number):
    return not sign(value(x) - Fraction(number))


def settles(x, *others):
    """Checks that the rule of x gives the true sign against each."""
    assert [x.settle(other) for other in others] == [sign(value(x) - value(other)) for other in others]


def never_errs(numbers):
    """Checks that whatever a form or a rule says of these numbers, and of any pair, is true."""
    values = [value(x) for x in numbers]
    for x, a in zip(numbers, values, strict=True):
        assert x.known_sign in (None, sign(a)), x
        assert not x.inside_unit or (sign(a), sign(a - 1)) == (1, -1), x
        assert not x.above_one or sign(a - 1) == 1, x
        assert is_near(x.expanded(), a) and is_near(x.complement(), 1 - a), x
        for y, b in zip(numbers, values, strict=True):
            assert x.settle(y) in (None, sign(a - b)), (x, y)


def refuses(build, *cases):
    for arguments in cases:
        with pytest.raises(OutsideDomain):
            build(*arguments)


@dataclass(frozen=True)
class Opaque(Real):
    """A number with spans alone: it has no form and no rule. The span of a dyadic rational is a point."""

    inner: Real

    def enclose(self, bits):
        return self.inner.enclose(bits)


@dataclass(frozen=True)
class Hidden(Opaque):
    """A number that shows its form only when it is expanded."""

    def expanded(self):
        return self.inner
