"""A float starting point for the root, where a shape is small. Nothing here is trusted: a bad guess costs only time."""

import math

# From here on, a normal approximation is close enough.
LEAST_LARGE_SHAPE = 2
# Newton's method stops at a step this small, which leaves an error of about its square.
_LAST_STEP = 0.01
_MOST_TURNS = 20
_LOG_OF_MOST_X = math.log(0.85)
_FRACTION_STEPS = 10


def small_shape_logit(a: float, b: float, log_starts: tuple[float, float], log_levels: tuple[float, float]) -> float:
    """The root's ln(x/y). The pairs hold ln x and ln y by the first term of each series, and ln I and ln(1 − I)."""
    if a > b:
        return -small_shape_logit(b, a, log_starts[::-1], log_levels[::-1])
    log_x, log_y = log_starts
    if b < LEAST_LARGE_SHAPE:
        return _by_series(a, b, log_x) if log_x <= log_y else -_by_series(b, a, log_y)
    return _by_series(a, b, log_x) if log_levels[1] > math.log(a / 10) else _by_fraction(a, b, log_y)


def _by_series(a: float, b: float, log_start: float) -> float:
    """Solves ln x + ln(1 + a·Σ)/a = log_start."""
    log_x = min(log_start, _LOG_OF_MOST_X)
    for _ in range(_MOST_TURNS):
        x = math.exp(log_x)
        z, term, total, j = b * x, 1.0, 0.0, 0
        while abs(term) > 1e-5:
            j += 1
            term *= x - z / j
            total += term / (a + j)
        step = (log_start - log_x - math.log1p(a * total) / a) * (1 + a * total) * math.exp((1 - b) * math.log1p(-x))
        log_x = min(log_x + min(step, 1), _LOG_OF_MOST_X)
        if abs(step) < _LAST_STEP:
            break
    return log_x - math.log1p(-math.exp(log_x))


def _by_fraction(a: float, b: float, log_start: float) -> float:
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
