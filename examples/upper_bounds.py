"""Two upper bounds on the true error, for `exactbound simulate holdout --call`. Only one is valid."""

from math import log, sqrt
from statistics import NormalDist


def hoeffding(k, m, delta):
    return k / m + sqrt(log(1 / delta) / (2 * m))


def wald(k, m, delta):
    rate = k / m
    return min(rate - NormalDist().inv_cdf(delta) * sqrt(rate * (1 - rate) / m), 1)
