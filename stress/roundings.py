"""Decides whether a float or a decimal is the true value correctly rounded."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from stress.draws import Exact
from stress.judges import require
from stress.truths import Known, Truth

WAYS = ("down", "up", "nearest")
SAFE_WAY = {"lower": "down", "upper": "up", None: "nearest"}


def check_float(found: float, way: str, truth: Truth, kind: Any = np.float64) -> None:
    require(not math.isnan(found) and float(kind(found)) == found, f"{found!r} is no {kind.__name__}")
    if math.isinf(found) or (isinstance(truth, Known) and isinstance(truth.value, float)):
        require(truth == Known(found), f"{found!r} is wrongly finite or infinite")
        return
    below, above = (Fraction(float(np.nextafter(kind(found), kind(end)))) for end in (-math.inf, math.inf))
    is_even = int(kind(found).view(f"u{kind(found).itemsize}")) % 2 == 0
    is_right = _is_rounded((below, Fraction(found), above), 0, way, truth, 30, is_even=is_even)
    require(is_right, f"{found!r} is not the value rounded {way}")


def check_places(found: Decimal, places: int, way: str, truth: Truth) -> None:
    units = Fraction(found) * Fraction(10) ** places
    require(units.denominator == 1, f"{found} has more than {places} places")
    digits = units.numerator.bit_length() // 3 + 10
    is_right = _is_rounded((units - 1, units, units + 1), -places, way, truth, digits, is_even=units % 2 == 0)
    require(is_right, f"{found} is not the value rounded {way} to {places} places")


def check_significant(text: str, digits: int, way: str, truth: Truth) -> None:
    """The exponent may be too large for a Decimal."""
    mantissa, _, exponent = text.lower().partition("e")
    number = Decimal(mantissa)
    if number.is_infinite() or not number:
        is_right = truth == Known(float(number)) if number else not truth.place(Exact(Fraction(0)), digits)
        require(is_right, f"{text} is not the value")
        return
    shift = digits - 1 - number.adjusted()
    units, least = Fraction(number) * Fraction(10) ** shift, 10 ** (digits - 1)
    require(units.denominator == 1, f"{text} has more than {digits} digits")
    # Below a power of ten the steps are finer.
    below, above = (units + step * Fraction(1, 10 if units == -step * least else 1) for step in (-1, 1))
    tens = int(exponent or 0) - shift
    is_even = units % 2 == 0 or abs(units) == least
    is_right = _is_rounded((below, units, above), tens, way, truth, digits + 10, is_even=is_even)
    require(is_right, f"{text} is not the value rounded {way} to {digits} digits")


def _is_rounded(
    neighbours: tuple[Fraction, Fraction, Fraction], tens: int, way: str, truth: Truth, digits: int, *, is_even: bool
) -> bool:
    """The value lies among those that round to the middle one of three neighbours, each times 10^tens."""
    below, found, above = neighbours
    ends = {
        "down": ((found, True), (above, False)),
        "up": ((below, False), (found, True)),
        "nearest": (((below + found) / 2, is_even), ((found + above) / 2, is_even)),
    }[way]
    for (end, is_included), side in zip(ends, (-1, 1), strict=True):
        exact = Exact(end * Fraction(10) ** tens) if abs(tens) < 3000 else Exact(end, tens)
        if truth.place(exact, digits) not in (None, side, 0 if is_included else side):
            return False
    return True
