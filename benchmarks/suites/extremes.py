"""The slowest and the largest of many 30-digit calls at the corners of the limits."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from multiprocessing import get_context

import exactbound as eb
from benchmarks.measure import Report, peak_megabytes

_SIZES = (1, 3, 1000, 10**6 + 1, 10**15, 10**60)
_LEAST, _NEXT_TO_ONE = "1e-1000000000000000", "0." + "9" * 1000
_LEVELS = ("0.05", "0.5", "1e-300", "1e-1000000", _LEAST, _NEXT_TO_ONE)
_RATES = ("0.5", "1/3", "1e-5", "1e-60", _LEAST, _NEXT_TO_ONE)
_SHAPES = ("1e-300", "1e-40", "0.5", "7.3", "900.5", "1000000.5", "9" * 59 + ".5", "1e60")


def run(report: Report) -> None:
    # A process of its own, so that the peak of memory is not another suite's.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        count, seconds, megabytes = pool.submit(_sweep).result()
    report.at_most(f"seconds for the slowest of {count:,} calls", seconds, 1)
    report.at_most("MB at the peak, for the whole process", megabytes, 200)


def _sweep() -> tuple[int, float, float]:
    times = []
    for call in _calls():
        start = time.perf_counter()
        with suppress(eb.LimitExceeded):
            str(call())
        times.append(time.perf_counter() - start)
    return len(times), max(times), peak_megabytes()


def _calls() -> Iterator[Callable[[], object]]:
    for m in _SIZES:
        counts = sorted({k for k in (0, 1, 10**4, m // 3, m // 2, m - 10**4, m - 1, m) if 0 <= k <= m})
        for k, delta in product(counts, _LEVELS):
            for method in ("exact", "chernoff", "hoeffding"):
                yield partial(eb.binomial_interval, k, m, delta, method=method)
            yield partial(eb.occam_interval, k, m, delta, bits=10**15)
            yield partial(eb.compression_upper, (m - k) // 2, m, k, delta)
            yield partial(eb.pac_bayes_upper, Fraction(k, m), "1e9", m, delta, constant="xi")
            yield partial(eb.catoni_upper, Fraction(k, m), 3, m, delta, "1e-3")
        for k, p in product(counts, _RATES):
            for tail in (eb.binomial_pmf, eb.binomial_cdf, eb.binomial_sf, eb.binomial_logcdf, eb.binomial_logsf):
                yield partial(tail, k, m, p)
        for level, p in product(_LEVELS, _RATES):
            yield partial(eb.binomial_ppf, level, m, p)
            yield partial(eb.binomial_isf, level, m, p)
            yield partial(eb.max_errors, m, p, level)
            yield partial(eb.sample_size, p, level, errors=m // 10)
    for a, b, number in product(_SHAPES, _SHAPES, sorted({*_LEVELS, *_RATES})):
        for function in (eb.beta_cdf, eb.beta_sf, eb.beta_logcdf, eb.beta_logsf, eb.beta_ppf, eb.beta_isf):
            yield partial(function, number, a, b)
    for q, other in product(_RATES, (*_RATES, "40", "1e15", "1e99")):
        yield partial(eb.kl_upper, q, other)
        yield partial(eb.kl_lower, q, other)
        yield partial(eb.gaussian_tail, other)
    # Fractions with a million digits above and below.
    long, other = "3^2000000/7^1130000", "11^1000000/13^1000000"
    yield partial(eb.occam_interval, 3, 100, long, prior=other)
    yield partial(eb.binary_kl, long, other)
    yield partial(eb.beta_ppf, long, "3^1261861/2^2000000", "7^712415/2^2000000")
    yield partial(eb.gaussian_kl, "7^-1398101", "3^-2000000", "11^-1000000", "13^-1000000")
