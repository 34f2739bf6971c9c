"""The counts at which a binomial tail crosses a level, in k and in m."""

from exactbound.distributions.binomial.kernels.terms_and_tails import guard_bits, tails, term
from exactbound.distributions.binomial.recipes import cdf
from exactbound.distributions.guesses import normal_quantile
from exactbound.numerics.domains import as_probability
from exactbound.numerics.elementary import log, log1p
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true, newton_guess
from exactbound.numerics.span import Imprecise, OutsideDomain, Span


def first_count(level: Real, m: int, p: Real, *, strict: bool = False) -> int:
    """The least k in 0..m − 1 with Pr[X ≤ k] ≥ level, or > level if strict; m if there is none."""
    level, p = as_probability(level), as_probability(p)
    if m < 0:
        raise OutsideDomain("m must be at least 0")
    if level == ONE or p == ONE:
        guess = m
    elif level == ZERO or p == ZERO or m < 2:
        guess = 0
    else:
        guess = _guess_count(level, m, p)
    least_sign = 1 if strict else 0
    return first_true(lambda k: compare(cdf(k, m, p), level) >= least_sign, guess, 0, m)


def first_size(level: Real, k: int, p: Real, limit: int) -> int:
    """The least m in k + 1..limit with Pr[X ≤ k] ≤ level; limit + 1 if there is none."""
    level, p = as_probability(level), as_probability(p)
    if not 0 <= k <= limit:
        raise OutsideDomain("k must lie between 0 and the limit")
    if ONE in (level, p):
        guess = k + 1
    elif ZERO in (level, p):
        guess = limit
    else:
        guess = _guess_size(level, k, p, limit)
    return first_true(lambda m: compare(cdf(k, m, p), level) <= 0, guess, k + 1, limit + 1)


def _smaller_side(level: Real, bits: int) -> tuple[bool, Span]:
    """Whether the level is above 1/2, and the logarithm of whichever of it and its complement is less."""
    value, rest = level.split(bits)
    mirrored = value.guess() > 0.5
    return mirrored, log(rest if mirrored else value)


def _guess_count(level: Real, m: int, p: Real) -> int:
    bits = m.bit_length() + 24
    try:
        mirrored, log_level = _smaller_side(level, bits)
    except Imprecise:
        return m // 2
    hit, miss = p.split(bits + guard_bits(m))
    if mirrored:
        hit, miss = miss, hit

    def step_from(k: int) -> Span:
        # ln Pr[X ≤ k] is concave in k, so Newton's method converges from anywhere.
        below = tails(k, m, hit, miss, bits)[0]
        return (log_level - log(below)) / log1p(term(k + 1, m, hit, miss) / below)

    spread = (hit * miss * m).sqrt() * Span.of_float(normal_quantile(log_level.guess()), 53)
    count = newton_guess(step_from, (hit * m - spread).on_grid(0)[0], 0, m - 1)
    return m - count if mirrored else count


def _guess_size(level: Real, k: int, p: Real, limit: int) -> int:
    rough = narrow(p, 3)
    if rough.magnitude < -4 * limit.bit_length() and level.enclose(32).guess() <= 0.5:
        return limit
    bits = min(k.bit_length() - rough.magnitude, limit.bit_length()) + 96
    try:
        mirrored, log_level = _smaller_side(level, bits)
    except Imprecise:
        return k + 1
    hit, miss = p.split(2 * bits)

    def step_from(m: int) -> Span:
        # Both tails are log-concave in m. One more example moves p·Pr[X = k] from the lower to the upper.
        below, above = tails(k, m, hit, miss, bits)
        moved = hit * term(k, m, hit, miss)
        if mirrored:
            return (log_level - log(above)) / log1p(moved / above)
        return (log(below) - log_level) / log1p(moved / tails(k, m + 1, hit, miss, bits)[0])

    spread = (miss * (k + 1)).sqrt() * Span.of_float(normal_quantile(log_level.guess()), 53)
    start = ((-spread if mirrored else spread) + (k + 1)) / hit
    if start.magnitude > limit.bit_length():
        return newton_guess(step_from, limit if start.hi > 0 else k + 1, k + 1, limit)
    return newton_guess(step_from, start.on_grid(0)[0], k + 1, limit)
