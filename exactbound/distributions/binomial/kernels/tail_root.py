"""Inverts the binomial tail: one evaluation at a guessed anchor, then a short series to the root."""

from exactbound.distributions.binomial.kernels.density_series import Exponent, density_series
from exactbound.distributions.binomial.kernels.tail_ratio import is_outer, tail_ratio
from exactbound.distributions.binomial.kernels.terms_and_tails import guard_bits, require_tail
from exactbound.distributions.guesses import log_odds_shift
from exactbound.numerics.elementary import exp, expm1, log, log_choose, log_probability
from exactbound.numerics.span import Imprecise, OutsideDomain, Span, require_probability

_MAX_ANCHORS = 60
# Above this precision a cheap first solution pays for itself, by shortening the series.
_TWO_STAGE_BITS = 600


def tail_root(k: int, m: int, level: Span, rest: Span, bits: int) -> tuple[Span, Span]:
    """The p with Pr[X ≤ k] = level, and 1 − p. Here 0 ≤ k < m, and rest = 1 − level."""
    require_tail(k, m)
    require_probability(level, rest)
    n = m - k - 1
    if k == 0:
        exponent = log_probability(level, rest) / m
        return -expm1(exponent), exp(exponent)
    if n == 0:
        return tail_root(0, m, rest, level, bits)[::-1]
    # Imported on first use, which keeps `import exactbound` quick.
    from exactbound.distributions.binomial.kernels.close_root import close_root

    if level.guess() <= 0.5:
        return close_root(k, m, level, bits) or _interior_root(k, n, log(level), bits)
    return (close_root(n, m, rest, bits) or _interior_root(n, k, log(rest), bits))[::-1]


def _interior_root(k: int, n: int, log_level: Span, bits: int) -> tuple[Span, Span]:
    m = k + n + 1
    first_stage_bits = m.bit_length() + 64
    if bits > _TWO_STAGE_BITS:
        anchor_bits = first_stage_bits
        p, q = _interior_root(k, n, log_level, first_stage_bits)
        odds = (q / p).at(anchor_bits)
    else:
        anchor_bits = m.bit_length() + 24
        shift = log_odds_shift(k + 1, n + 1, log_level.guess())
        odds = exp(Span.of_float(-shift, max(anchor_bits, 53))) * (n + 1) / (k + 1)
    # In a large sample the tail is steep, so the root has more good bits than the tail needs.
    tail_bits = max(bits - min(k, n).bit_length() // 2 + 4, min(bits, 32))
    work_bits = max(tail_bits + guard_bits(m), bits + 4, first_stage_bits)
    log_ways = log_choose(m, k, tail_bits + 4)
    for _ in range(_MAX_ANCHORS):
        odds = odds.at(anchor_bits).lower().at(work_bits)
        total = odds + 1
        log_term = log_ways + log(odds) * (n + 1) - log(total) * m
        ratio = _ratio_on_either_side(k, n, odds, log_term, tail_bits)
        log_goal = log_level - log_term
        if log_goal.magnitude <= 10:
            # Moving to p + (1 − p)·y lowers the tail by (n + 1)·Pr[X = k]·∫(1 + ρv)^k·(1 − v)^n dv.
            y = solve_nearby(k, n, odds, (ratio - exp(log_goal)) / (n + 1), tail_bits)
            if y is not None:
                p = 1 / total
                q = odds * p
                move = q * y
                return p + move, q - move
        # Newton's method on ln(tail), which is concave in ln ρ.
        step = (log_goal - log(ratio)) * ratio * total / (n + 1)
        odds = odds * exp(step.lower())
        if odds.lo <= 0:
            break
    raise Imprecise


def _ratio_on_either_side(k: int, n: int, odds: Span, log_term: Span, bits: int) -> Span:
    if is_outer(k, n, odds):
        return tail_ratio(k, n, odds, bits)
    # Pr[X ≤ k] = 1 − Pr[X > k], and Pr[X = k + 1]/Pr[X = k] = (n + 1)/((k + 1)ρ).
    return exp(-log_term) - tail_ratio(n, k, 1 / odds, bits + 2) * (n + 1) / (odds * (k + 1))


def solve_nearby(k: Exponent, n: Exponent, odds: Span, area: Span, bits: int) -> Span | None:
    """The y with ∫(1 + ρv)^k·(1 − v)^n dv = area from 0 to y, or None if it may be too far from 0."""
    if odds.lo != odds.hi:
        raise OutsideDomain("the anchor must be exact")
    # Put v = 2^reach·u, so that |area|/2^reach < 1/2. Then β = 2^reach and α = βρ.
    reach = area.magnitude + 1
    if max(reach, reach + odds.magnitude) > -2:
        return None
    bits += bits.bit_length() + 4
    # Rounding α and β down to this scale changes the integrand g by less than a unit, 2^−bits.
    scale = bits + int(abs(k) + abs(n)).bit_length() + 4
    alpha = odds.on_grid(-scale - reach)[0]
    beta = 1 << (scale + reach) if scale + reach >= 0 else 0
    # |ln g| ≤ |kα − nβ| + |k|α² + |n|β² for |u| ≤ 1. If that is at most 1/2, then g > 1/2 and the root has |u| < 1.
    if 2 * (abs(k * alpha - n * beta) * (1 << scale) + abs(k) * alpha**2 + abs(n) * beta**2) > 1 << 2 * scale:
        return None
    coefficients, error = density_series(k, n, (alpha, 1 << scale), (beta, 1 << scale), bits)
    low, high = area.on_grid(reach - bits)
    u, reached = _newton(coefficients, low, bits)
    # g varies by less than a factor 3, α and β add a unit, and Horner's rule adds two for each term.
    slack = 3 * error + 1 + 2 * len(coefficients)
    # The slope g is above 1/2, so the root is within twice the area that is missing.
    radius = 2 * (max(high - reached, reached - low) + slack)
    return Span(u - radius, u + radius, reach - bits, bits)


def _newton(coefficients: list[int], goal: int, bits: int) -> tuple[int, int]:
    """A point u in [−1, 1] where the polynomial's integral is near the goal, and that integral."""
    pairs = [(c, c // power) for power, c in enumerate(coefficients, 1)][::-1]
    one = 1 << bits
    u = goal
    steps_left = bits.bit_length() + 2
    while True:
        slope = reached = 0
        for coefficient, integrated in pairs:
            slope = coefficient + (slope * u >> bits)
            reached = (integrated + reached) * u >> bits
        if abs(reached - goal) <= 2 * len(pairs) or slope <= 0 or not steps_left:
            return int(u), int(reached)
        u = min(max(u + ((goal - reached) << bits) // slope, -one), one)
        steps_left -= 1
