"""What a mean and a standard error, as lm-eval computed them in floats, say about the values behind them."""

import math
from decimal import Decimal
from fractions import Fraction

# A sum of probabilities may pass 1 by a few roundings. Such a value counts as 1.
OVERSHOOT = 1e-13

_DOUBLE_STEP, _SINGLE_STEP = Fraction(1, 2**52), Fraction(1, 2**23)
_LEAST_ROUNDED_PLACES = 4
_FULL_DIGITS = 12
_TOLERANCE = 1e-6


def count_behind(mean: float, size: int) -> int | None:
    """The one count that gives this mean. lm-eval never rounds, but a copy may have been, to four places or more."""
    if not 0 <= mean <= 1:
        return None
    count = round(Fraction(mean) * size)
    distance = abs(Fraction(mean) - Fraction(count, size))
    if distance <= 4 * _DOUBLE_STEP:
        return count
    places = _places(mean)
    reach = Fraction(1, 2 * 10**places)
    if _is_single(mean):
        reach = _SINGLE_STEP
    is_only_one = distance <= reach < Fraction(1, size) - distance
    return count if places >= _LEAST_ROUNDED_PLACES and is_only_one else None


def summation_slack(mean: float, size: int) -> Fraction:
    """How far a computed mean of `size` values in [0, 1] may be from their exact mean.

    With unit roundoff u, n - 1 additions and a division move it by at most nu/(1 - nu), which is at most 2nu while
    that is below 1. Beyond that the slack covers all of [0, 1].
    """
    return size * (_SINGLE_STEP if _is_single(mean) else _DOUBLE_STEP) + Fraction(OVERSHOOT)


def _is_single(mean: float) -> bool:
    """Whether it has the digits of a double, but needs only the 24 bits of a single."""
    return _has_full_digits(mean) and (math.frexp(mean)[0] * 2**24).is_integer()


def _has_full_digits(value: float) -> bool:
    return len(Decimal(repr(value)).as_tuple().digits) >= _FULL_DIGITS


def size_if_zero_or_one(mean: float, standard_error: float | None) -> float | None:
    """The n at which values of 0 and 1 have this standard error, which lm-eval takes as sqrt(p(1 - p)/(n - 1)).

    No values in [0, 1] vary more than those, so n is at most this. None if the digits are too few to tell.
    """
    if standard_error is None or not (0 < mean < 1 and 1e-9 < standard_error < 1e9):
        return None
    if not _has_full_digits(standard_error):
        return None
    return mean * (1 - mean) / standard_error**2 + 1


def varies_too_much(mean: float, standard_error: float | None, size: int) -> bool:
    """Whether no `size` values in [0, 1] have this mean and this standard error, even if that was rounded."""
    if standard_error is None or size == 1:
        return False
    least = standard_error - 10.0 ** -_places(standard_error) / 2
    return least > math.sqrt(max(mean * (1 - mean), 0) / (size - 1)) + _TOLERANCE


def _places(value: float) -> int:
    return -int(Decimal(repr(value)).as_tuple().exponent)


def is_about(found: float, size: int) -> bool:
    """Other programs that write this layout divide by n, not by n - 1."""
    return any(math.isclose(found, each, rel_tol=_TOLERANCE) for each in (size, size + 1))


def suggested_size(mean: float, standard_error: float | None) -> int | None:
    found = size_if_zero_or_one(mean, standard_error)
    if found is None or not is_about(found, round(found)) or count_behind(mean, round(found)) is None:
        return None
    return round(found)
