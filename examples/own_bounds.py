"""Two bounds of a user's own, for `exactbound worst-case --call`."""

from math import log, sqrt
from statistics import NormalDist


def normal_upper(k: int, m: int, delta: float) -> float:
    """The normal approximation, which is not valid."""
    rate = k / m
    return rate + NormalDist().inv_cdf(1 - delta) * sqrt(rate * (1 - rate) / m)


def hoeffding_interval(k: int, m: int, delta: float) -> tuple[float, float]:
    reach = sqrt(log(2 / delta) / (2 * m))
    return k / m - reach, k / m + reach
