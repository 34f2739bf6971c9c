"""The exponential and the Gaussian tail on arrays, from + − × ÷ alone, so that their errors can be proved.

NumPy and SciPy promise no accuracy for theirs. The proofs are in docs/model-rounding.md.
"""

import math
from fractions import Fraction

import numpy as np

from exactbound.float64.elementwise import Floats

ROUNDOFF = 2.0**-53
# For every t ≥ 0, decay(t) is this close to e^−t.
DECAY_ERROR = 2.0**-39
_MOST_DECAY = 32.0
_SQUARINGS = 8
_TAYLOR = [1 / math.factorial(power) for power in range(9, -1, -1)]
_CACHED_ENTRIES = 1 << 14
_TAIL_TERMS = 96
_TAIL_BITS = 40
_ROOT_TWO_PI = 2.5066282746310007


def decay(t: Floats) -> Floats:
    """e^−t with t cut to [0, 32], to a relative 2^−40, as 1/(Taylor's series at t/256)^256."""
    flat = t.reshape(-1)
    result = np.empty_like(flat)
    for start in range(0, flat.size, _CACHED_ENTRIES):
        piece = slice(start, start + _CACHED_ENTRIES)
        reduced = np.clip(flat[piece], 0.0, _MOST_DECAY)
        reduced *= 2.0**-_SQUARINGS
        growth = np.full_like(reduced, _TAYLOR[0])
        for coefficient in _TAYLOR[1:]:
            growth *= reduced
            growth += coefficient
        for _ in range(_SQUARINGS):
            growth *= growth
        np.divide(1.0, growth, out=result[piece])
    return result.reshape(t.shape)


def gaussian_tails(z: Floats) -> Floats:
    """Pr[Z > z] to within 0.6·2^−40, as 1/2 − φ(z)·(z + z³/3 + z⁵/15 + ...)."""
    cut = np.clip(z, -8.0, 8.0)
    square = cut * cut
    series = np.ones_like(cut)
    for odd in range(2 * _TAIL_TERMS - 1, 1, -2):
        series *= square
        series /= odd
        series += 1.0
    return 0.5 - cut * series * decay(square / 2) / _ROOT_TWO_PI


def stochastic_error_above(margins: Floats, mu: Fraction) -> Fraction:
    """At least the mean of Pr[Z > mu·margin], and less than 2^−38 above it."""
    # One more unit covers the error of each tail, and the rounding of its argument.
    units = np.ceil(gaussian_tails(float(mu) * margins) * 2.0**_TAIL_BITS).astype(np.int64) + 1
    return min(Fraction(sum(units.tolist()), len(margins) << _TAIL_BITS), Fraction(1))
