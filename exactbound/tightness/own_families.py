"""Builds classifiers around the values of a user's own bound."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from exactbound.distributions.binomial.recipes import cdf
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import DIGITS, Number, refusal
from exactbound.numerics.expressions import both, multiply, total
from exactbound.numerics.precision import compare, narrow, precisions
from exactbound.numerics.rational import ONE, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, bound, enclosure
from exactbound.tightness.bound_values import Values
from exactbound.tightness.families import Family
from exactbound.tightness.fingerprints import digest
from exactbound.tightness.user_bounds import values_of

# A function of (k, m, delta), or MODULE:NAME.
BoundFunction: TypeAlias = Callable[[int, int, float], Any] | str


@dataclass(frozen=True, eq=False)
class OwnBound:
    """`allowed` is δ, or if that is larger, the sum of its shares, each raised to the float that the function got."""

    title: str
    families: tuple[Family, ...]
    allowed: Real
    fingerprint: str
    overspends: bool  # whether some classifier's bound is proved to fail more often than its share allows

    @staticmethod
    def of(
        function: BoundFunction, k: int, m: int, delta: Real, sizes: dict[Real, int], timeout: Number | None
    ) -> OwnBound:
        """`sizes` counts the classifiers that have each prior, in the order of the families."""
        if not (callable(function) or (isinstance(function, str) and ":" in function)):
            raise refusal("bound", function, "a function of (k, m, delta), or MODULE:NAME")
        # A tail's slope in the true error is at most m. So a step of 2^(2 − bits) for every classifier moves the
        # rate of failure by less than 2^−64·δ.
        bits = 68 + (m * sum(sizes.values())).bit_length() - narrow(delta, 3).magnitude
        families, levels, digests, overspends = [], [], [], False
        for prior, size in sizes.items():
            share = both(delta, prior)
            given = values_of(function, m, share, "upper", timeout)
            given.require_monotone()
            values = given.sides["upper"]
            if compare(values.number(k), ONE) == 0:
                raise InvalidInput(
                    f"{given.title}(k={k}, m={m}, delta={enclosure(share, 6):.6g}) is 1 or more, and no true error "
                    "lies above that; give fewer errors or more examples"
                )
            families.append(_family(size, values, k, bits))
            overspends = overspends or _fails_more_often(families[-1], given.delta)
            levels.append(multiply(rational(size), given.delta))
            digests.append(digest(values.balls[:, 0].tobytes()))
        return OwnBound(given.title, tuple(families), _larger(delta, total(levels)), digest(digests), overspends)


def _family(size: int, values: Values, k: int, bits: int) -> Family:
    """The bound fails at k errors, and at every count where it has the same value or less."""
    value, m = values.number(k), len(values) - 1
    last_failing = int((values.signs(value) <= 0).sum()) - 1
    ceiling = values.number(last_failing + 1) if last_failing < m else ONE
    return Family(size, m, _just_above(value, ceiling, bits), partial(_bound_at, values), last_failing)


def _fails_more_often(family: Family, level: Real) -> bool:
    """Just above its own value."""
    with suppress(Undecided):
        value = family.bound(family.last_failing)._recipe
        return compare(cdf(family.last_failing, family.examples, value), level) > 0
    return False


def _just_above(value: Real, ceiling: Real, least_bits: int) -> Real:
    """A fraction strictly between the two, at most 2^(2 − least_bits) above the value."""
    for bits in precisions(least_bits):
        # A digit is more than three bits, so the span is narrower than the grid, and touches at most three points.
        _, high = narrow(value, bits // 3 + 2).on_grid(-bits)
        point = rational(high + 1, 1, -bits)
        if compare(point, ceiling) < 0:
            return point
    raise Undecided("two values of the bound are too near each other to put a true error between them")


def _larger(delta: Real, spent: Real) -> Real:
    """At least both. It need not be the least such number, so a tie is no obstacle."""
    try:
        return spent if compare(spent, delta) > 0 else delta
    except Undecided:
        return multiply(delta, rational(2**100 + 1, 2**100))


def _bound_at(values: Values, count: int) -> Bound:
    return bound(values.number(count), "upper", DIGITS)
