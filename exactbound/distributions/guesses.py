"""Float starting points for the searches. Nothing here is trusted: a bad guess costs only time."""

import math


def normal_quantile(log_tail: float) -> float:
    """The z ≥ 0 whose upper Gaussian tail has the given logarithm."""
    z = math.sqrt(max(-2 * log_tail - math.log(4), 0))
    if z > 30:
        return math.sqrt(-2 * log_tail - math.log(2 * math.pi) - 2 * math.log(z))
    for _ in range(8):
        tail = math.erfc(z / math.sqrt(2)) / 2
        step = (math.log(tail) - log_tail) * tail * math.sqrt(2 * math.pi) * math.exp(z * z / 2)
        z += step
        if abs(step) < 1e-6:
            break
    return z


def _excess(x: float) -> float:
    if abs(x) < 1e-3:
        return x * x * (1 / 2 - x * (1 / 3 - x * (1 / 4 - x * (1 / 5 - x / 6))))
    return x - math.log1p(x)


def kl_drop(q: float, rest: float, budget: float) -> float:
    """The y > 0 at which p = 1 − rest·e^−y has KL(q‖p) = budget, where rest = 1 − q."""
    odds, target = q / rest, budget / rest
    y = target + math.sqrt(2 * q * target)
    for _ in range(30):
        v = -math.expm1(-y)
        value = (_excess(-v) if y < 0.5 else y - v) + odds * _excess(v / odds)
        step = (value - target) * (q + rest * v) / v
        y -= step
        if abs(step) < 1e-8 * y:
            break
    return y


def log_odds_shift(a: float, b: float, log_tail: float) -> float:
    """How far above ln(a/b) the logit of a Beta(a, b) variable has the given upper tail, at most 1/2."""
    z = normal_quantile(log_tail)
    variance = 1 / a + 1 / b
    if z < 1 or z * z * math.sqrt(variance) < 0.2:
        # Cornish and Fisher's expansion, with the first three cumulants.
        return z * math.sqrt(variance + (1 / a**2 + 1 / b**2) / 2) + (1 / b - 1 / a) * (z * z + 2) / 6
    # Barndorff-Nielsen's approximation: z = w + ln(u/w)/w, for the signed root w and the score u.
    total, w = a + b, z
    for _ in range(3):
        y = kl_drop(a / total, b / total, w * w / (2 * total))
        v = -math.expm1(-y)
        w = max(z - math.log(v * math.sqrt(total * b / a) / w) / w, 0.25)
    return y + math.log1p(v * b / a)
