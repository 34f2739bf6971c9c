"""Moves one argument by some ulps, until the value lies very near a float or a midpoint between two.

Over so short a range the value is almost linear in the number j of ulps moved: a + b·j, in half ulps.
The continued fraction of b gives a j that makes this nearly whole. Ulps of float32 are too wide for that, so there a
polynomial in j is scanned. The search only proposes; `is_hard` decides.
"""

import math
from collections.abc import Callable
from itertools import pairwise

from exactbound.declarations.definitions import Definition
from exactbound.errors import LimitExceeded
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Imprecise, Span
from exactbound.results.binary import rounded_binary
from exactbound.results.floats import rounded_float
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.dtypes import FLOAT64, Dtype

# A hard case lies within 2^−HARDNESS ulps of a point where some rounding changes.
HARDNESS = 14

_REACH = 1 << 16
_FRACTION_BITS = 48
_SEARCH_BITS, _GUARD = 76, 16
# One float32 in 2^(HARDNESS − 2) is a hard case, so a scan over this many meets one with a chance of 95%.
_DEGREE, _STRIDE = 6, 1 << 11


def harden(function: Definition, arguments: Arguments, moved: int, dtype: Dtype = FLOAT64) -> Arguments | None:
    start = arguments[moved]
    step = dtype.ulp(start)

    def at(ulps: int) -> Arguments:
        return (*arguments[:moved], start + ulps * step, *arguments[moved + 1 :])

    # Away from 0 and 1, and within one binade, every moved argument is valid and evenly spaced.
    if not start or any(dtype.ulp(start + way * _REACH * step) != step for way in (-2, 2)):
        return None
    if dtype != FLOAT64:
        ulps = _scan(lambda j: rounded_float(recipe_at(function, at(j)), "nearest"), dtype)
        return None if ulps is None else at(ulps)
    recipes = recipe_at(function, arguments), recipe_at(function, at(_REACH))
    if any(isinstance(recipe, Infinite) for recipe in recipes):
        return None
    try:
        here, there = map(_leading_bits, recipes)
    except (Imprecise, LimitExceeded):
        return None
    grid = here.magnitude - 54 - _FRACTION_BITS
    a = here.on_grid(grid)[0]
    return at(_nearly_whole(a, (there.on_grid(grid)[0] - a) // _REACH))


def _scan(value_at: Callable[[int], float], dtype: Dtype) -> int | None:
    """The first j at which the polynomial through a few values is near a multiple of half an ulp."""
    values = [value_at(node * _STRIDE) for node in range(_DEGREE + 1)]
    if not all(dtype.least_normal <= abs(value) < math.inf for value in values):
        return None
    half, newton = dtype.ulp(values[0]) / 2, []
    for order in range(_DEGREE + 1):
        newton.append((order * _STRIDE, values[0] / half))
        values = [(right - left) / ((order + 1) * _STRIDE) for left, right in pairwise(values)]
    newton.reverse()
    for j in range(_DEGREE * _STRIDE):
        halves = 0.0
        for node, difference in newton:
            halves = halves * (j - node) + difference
        if abs(math.remainder(halves, 1)) < 2.0 ** (1 - HARDNESS):
            return j
    return None


def _leading_bits(recipe: Real) -> Span:
    """Correctly rounded, since the ends of a span depend on whether the compiled kernel is there."""
    count, twos = rounded_binary(recipe, recipe.enclose(_SEARCH_BITS + _GUARD), _SEARCH_BITS, "down")
    return Span(count, count, twos, _SEARCH_BITS)


def _nearly_whole(a: int, b: int) -> int:
    """A j of about _REACH or less in size, with a + b·j near a multiple of 2^_FRACTION_BITS."""
    one = 1 << _FRACTION_BITS
    j, miss = 0, (a + one // 2) % one - one // 2
    # Moving j by `stride` moves the fraction by `gain`. Euclid's algorithm makes the gains ever finer.
    stride, gain, last_stride, last_gain = 1, b % one, 0, -one
    while gain:
        times = round(-miss / gain)
        if abs(j + times * stride) > _REACH:
            break
        j, miss = j + times * stride, miss + times * gain
        times = abs(last_gain) // abs(gain)
        stride, gain, last_stride, last_gain = last_stride + times * stride, last_gain + times * gain, stride, gain
    return j


def is_hard(span: Span, dtype: Dtype = FLOAT64) -> bool:
    """Whether all of the span is near a multiple of half an ulp, and none of it on one."""
    fine = HARDNESS + 32
    low, high = span.on_grid(span.magnitude - dtype.bits - fine)
    half = 1 << (fine - 1)
    nearest = (low + half // 2) // half * half
    return not low <= nearest <= high and max(high - nearest, nearest - low) <= 1 << (fine - HARDNESS)
