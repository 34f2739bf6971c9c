"""The values that each function can take. A result outside them is impossible, however near the truth it lies."""

import math
from collections.abc import Callable
from typing import NamedTuple

from exactbound.registry import Function
from exactbound.testing.calls import Arguments


class Range(NamedTuple):
    text: str
    holds: Callable[[float, Arguments], bool]  # of a result that is not NaN


def _is_count(result: float, arguments: Arguments) -> bool:
    _, m, _ = arguments
    return bool(0 <= result <= m) and result == math.floor(result)


_PROBABILITY = Range("[0, 1]", lambda result, _: 0 <= result <= 1)
_LOG_PROBABILITY = Range("[-inf, 0]", lambda result, _: result <= 0)
_DIVERGENCE = Range("[0, inf]", lambda result, _: result >= 0)
_COUNT = Range("the whole numbers from 0 to m", _is_count)

_RANGES = {
    "binomial_pmf": _PROBABILITY,
    "binomial_cdf": _PROBABILITY,
    "binomial_sf": _PROBABILITY,
    "binomial_logcdf": _LOG_PROBABILITY,
    "binomial_logsf": _LOG_PROBABILITY,
    "binomial_ppf": _COUNT,
    "binomial_isf": _COUNT,
    "binomial_upper": _PROBABILITY,
    "binomial_lower": _PROBABILITY,
    "binary_kl": _DIVERGENCE,
    "kl_upper": _PROBABILITY,
    "kl_lower": _PROBABILITY,
    "gaussian_tail": _PROBABILITY,
    "occam_upper": _PROBABILITY,
}


def range_of(function: Function) -> Range:
    return _RANGES[function.name]
