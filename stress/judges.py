"""Decides with Arb whether a result holds its true value, and is as narrow as was promised."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx

from exactbound import Bound, Enclosure
from stress.oracles import Ball, Pair

# An oracle takes the number of good bits wanted. Arb's working precision is set well above it.
Value: TypeAlias = Callable[[int], Ball]
Rising: TypeAlias = Callable[[Pair, int], tuple[Ball, Ball]]

# The oracle must be this much finer than the result, or it could hide a miss.
_FINER = 40
_TO_WHOLE: dict[str, Callable[[Fraction], int]] = {"down": math.floor, "up": math.ceil, "nearest": round}


class Fault(Exception):
    """The library is wrong."""


class Unjudged(Exception):
    """Arb could not decide the case."""


def require(holds: bool, what: str) -> None:
    if not holds:
        raise Fault(what)


def check_value(result: Enclosure, digits: int, truth: Value) -> None:
    low, high = ends_of(result, digits)
    bits = bits_for(digits)
    with closing(_precisions(bits)) as attempts:
        for _ in attempts:
            value = truth(bits + 16)
            require(not (value < low or value > high), f"[{low}, {high}] misses {value}")
            if low <= value <= high or value.rel_accuracy_bits() >= bits:
                return


def check_root(result: Enclosure, digits: int, sides: Rising, *, complement: bool = False, flatness: int = 0) -> None:
    """The result holds the p in [0, 1] at which the first of two sides overtakes the second, or the nearer end.

    The sides are compared to `flatness` more bits than the result has.
    """
    if complement:
        result, direct = result.complement(), sides

        def sides(p: Pair, bits: int) -> tuple[Ball, Ball]:
            return direct(p[::-1], bits)[::-1]

    low, high = ends_of(result, digits)
    require(0 <= low <= high <= 1, f"[{low}, {high}] leaves [0, 1]")
    for end, wrong in ((low, 1), (high, -1)):
        if end != (1 - wrong) // 2:
            found = sign(lambda bits, end=end: sides((end, 1 - end), bits), bits_for(digits) + flatness)  # type: ignore[misc]
            require(found != wrong, f"the root is {'below' if wrong > 0 else 'above'} [{low}, {high}]")


def check_crossing(result: Enclosure, digits: int, sides: Callable[[Ball], tuple[Ball, Ball]]) -> None:
    """The result holds the real number at which the first of two sides overtakes the second."""
    low, high = ends_of(result, digits)
    require(sign(lambda _: sides(low), bits_for(digits)) <= 0, f"the root is below [{low}, {high}]")
    require(sign(lambda _: sides(high), bits_for(digits)) >= 0, f"the root is above [{low}, {high}]")


def check_round(result: Enclosure, places: int, ends: tuple[Fraction, Fraction]) -> None:
    """`ends` hold the true value. If they round apart, either rounding will do."""
    allowed = [Decimal(f"{_TO_WHOLE[_safe_way(result)](end * Fraction(10) ** places)}E{-places}") for end in ends]
    found = round(result, places)
    require(found.as_tuple() in [each.as_tuple() for each in allowed], f"round to {places} places gives {found}")


def check_mpf(result: Enclosure, dps: int, way: Any, ends: tuple[Fraction, Fraction]) -> None:
    bits = round((dps + 1) * math.log2(10))
    negative, man, exp, _ = result.to_mpf(dps, way)._mpf_
    found = int(-man if negative else man) * Fraction(2) ** int(exp)
    allowed = [_to_bits(end, bits, way or _safe_way(result)) for end in ends]
    require(found in allowed, f"to_mpf({dps}, {way!r}) gives {found}")


def sign(sides: Callable[[int], tuple[Ball, Ball]], bits: int) -> int:
    """The sign of the first side less the second; 0 if they agree to `bits` bits."""
    with closing(_precisions(bits)) as attempts:
        for _ in attempts:
            first, second = sides(bits + 16)
            if first < second or first > second:
                return 1 if first > second else -1
            if min(first.rel_accuracy_bits(), second.rel_accuracy_bits()) >= bits:
                break
    return 0


def _safe_way(result: Enclosure) -> str:
    return {"lower": "down", "upper": "up"}[result.side] if isinstance(result, Bound) else "nearest"


def _to_bits(number: Fraction, bits: int, way: str) -> Fraction:
    unit = Fraction(2) ** (number.numerator.bit_length() - number.denominator.bit_length() - bits)
    if abs(number) >= unit * 2**bits:
        unit *= 2
    return _TO_WHOLE[way](number / unit) * unit


def bits_for(digits: int) -> int:
    return digits * 10 // 3 + _FINER


def _precisions(bits: int) -> Any:
    def attempts() -> Iterator[None]:
        for spare in (100, 400, 3000, 20000):
            with ctx.workprec(bits + spare):
                yield
        raise Unjudged

    return attempts()


def ends_of(result: Enclosure, digits: int) -> Pair:
    low, high = (
        arb((int(-man if sign else man), int(exp))) for sign, man, exp, _ in (result.lo._mpf_, result.hi._mpf_)
    )
    with ctx.workprec(bits_for(digits) + 200):
        too_wide = (high - low) * 10**digits > max(abs(low), abs(high))
    require(low <= high and not too_wide, f"[{low}, {high}] is too wide for {digits} digits")
    return low, high
