"""Bounds of a user's own, for `--call` in `exactbound worst-case` and `simulate`. Wald's is not valid."""

from math import log, sqrt
from statistics import NormalDist


def hoeffding(k, m, delta):
    return k / m + sqrt(log(1 / delta) / (2 * m))


def hoeffding_interval(k, m, delta):
    return 1 - hoeffding(m - k, m, delta / 2), hoeffding(k, m, delta / 2)


def wald(k, m, delta):
    rate = k / m
    return min(rate - NormalDist().inv_cdf(delta) * sqrt(rate * (1 - rate) / m), 1)
