"""Floats near the root's ln(x/y), where a shape is small. Nothing here is trusted: a bad guess costs only time."""

import math

# Newton's method stops at a step this small, which leaves an error of about its square.
_LAST_STEP = 0.01
_MOST_TURNS, _MOST_TERMS = 20, 100
_LOG_OF_MOST_X = math.log(0.85)
_FRACTION_STEPS = 10


def logit_by_series(a: float, b: float, log_start: float) -> float:
    """Solves ln x + ln(1 + a·Σ)/a = log_start, for the Σ of the power series, where bx is small."""
    log_x = min(log_start, _LOG_OF_MOST_X)
    for _ in range(_MOST_TURNS):
        x = math.exp(log_x)
        z, term, total, j = b * x, 1.0, 0.0, 0
        while abs(term) > 1e-5 and j < _MOST_TERMS:
            j += 1
            term *= x - z / j
            total += term / (a + j)
        step = (log_start - log_x - math.log1p(a * total) / a) * (1 + a * total) * math.exp((1 - b) * math.log1p(-x))
        log_x = min(log_x + min(step, 1), _LOG_OF_MOST_X)
        if abs(step) < _LAST_STEP:
            break
    return log_x - math.log1p(-math.exp(log_x))


def logit_by_fraction(a: float, b: float, log_start: float) -> float:
    """Far above the mean, solves b·ln y + ln(x^a·b/R) = b·log_start for the drop −ln y, with the upper tail's R."""
    drop = max(-log_start + (1 - a) * math.log(b) / b, 1 / b)
    for _ in range(_MOST_TURNS):
        x, y = -math.expm1(-drop), math.exp(-drop)
        gap = b * x - a * y + y
        hazard = gap + _FRACTION_STEPS
        for j in range(_FRACTION_STEPS, 0, -1):
            hazard = max(gap + (j - 1) * (1 + y) + j * (a - j) * y / hazard, j - 0.9)
        step = (a * math.log(x) + math.log(b / hazard) - b * (drop + log_start)) * x / hazard
        drop = max(drop + step, drop / 2)
        if abs(step) * hazard < _LAST_STEP * x:
            break
    return drop + math.log(-math.expm1(-drop))
