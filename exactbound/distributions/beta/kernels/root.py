"""Inverts the tail: in closed form next to an end, and otherwise by one evaluation at a guess and a short series."""

from gmpy2 import mpq

from exactbound.distributions.beta.guesses import LEAST_LARGE_SHAPE, small_shape_logit
from exactbound.distributions.beta.kernels.shapes import Shapes
from exactbound.distributions.beta.kernels.tails import easier_side, operand_bits, shape_bits
from exactbound.distributions.binomial.kernels.tail_root import solve_nearby
from exactbound.distributions.guesses import log_odds_shift
from exactbound.numerics.elementary import exp, expm1, log_probability
from exactbound.numerics.span import Imprecise, Span, require_probability

_MAX_ANCHORS = 60


def root(a: Span, b: Span, level: Span, rest: Span, bits: int) -> tuple[Span, Span]:
    """The x with I = level, and y. Here rest = 1 − level."""
    require_probability(level, rest)
    shapes = Shapes.of(a, b, shape_bits(bits))
    log_levels = log_probability(level, rest), log_probability(rest, level)
    log_lower, log_upper = log_levels[0].guess(), log_levels[1].guess()
    anchor_bits = max(a.magnitude, b.magnitude, 0) + 32
    is_small = min(a.guess(), b.guess()) < LEAST_LARGE_SHAPE
    if is_small or min(log_lower, log_upper) < -bits:
        # The roots of K·x^a = level, and of its mirror image, as logarithms.
        log_x, log_y = (log_levels[0] - shapes.log_scale()) / a, (log_levels[1] - shapes.mirrored().log_scale()) / b
        if found := next_to_zero(log_x, b, bits):
            return found
        if found := next_to_zero(log_y, a, bits):
            return found[::-1]
    if is_small:
        logit = small_shape_logit(a.guess(), b.guess(), (log_x.guess(), log_y.guess()), (log_lower, log_upper))
        odds = exp(Span.of_float(-logit, 53))
    else:
        is_upper = log_upper <= log_lower
        first, second = (a, b) if is_upper else (b, a)
        shift = log_odds_shift(first.guess(), second.guess(), min(log_lower, log_upper))
        odds = exp(Span.of_float(-shift if is_upper else shift, max(anchor_bits, 53))) * b / a
    return _from_anchor(shapes, log_levels, odds.at(anchor_bits), bits)


def next_to_zero(log_start: Span, b: Span, bits: int) -> tuple[Span, Span] | None:
    """The root and its complement, from the logarithm of the s with K·s^a = level, if (b + 1)·s is negligible."""
    if log_start.upper().guess() > -bits / 2:
        return None
    start = exp(log_start)
    drift = ((b + 1) * start).scaled(3)
    if drift.magnitude > min(-bits, -1):
        return None
    # The root is within a factor e^±η of the start, for η = 8(b + 1)·s ≤ 1/2. And e^η ≤ 1 + 2η.
    x = start * (drift.scaled(1).either_sign() + 1)
    return x, 1 - x


def _from_anchor(shapes: Shapes, log_levels: tuple[Span, Span], odds: Span, bits: int) -> tuple[Span, Span]:
    """The odds are y/x. Newton's method moves them until the root is near."""
    a, b, _ = shapes
    anchor_bits, work_bits = odds.bits, operand_bits(a, b, bits)
    # With large shapes the tail is steep, so the root has more good bits than the tail needs.
    tail_bits = max(bits - max(min(a.magnitude, b.magnitude), 0) // 2 + 2, min(bits, 32))
    for _ in range(_MAX_ANCHORS):
        odds = odds.at(anchor_bits).lower().at(work_bits)
        if odds.lo <= 0:
            break
        x = 1 / (odds + 1)
        y = odds * x
        side = easier_side(shapes, x, y, tail_bits)
        log_goal = log_levels[side.is_upper] - side.log_tail
        slope = -side.hazard if side.is_upper else side.hazard
        if log_goal.magnitude <= 10:
            # Moving to x + y·v raises I by (F/x)·∫(1 + ρv)^(a−1)·(1 − v)^(b−1) dv, for the odds ρ.
            v = step_for(a, b, odds, x * expm1(log_goal) / slope, tail_bits)
            if v is not None:
                move = y * v
                return x + move, y - move
        # ln(tail) is concave in the logit.
        odds = odds * exp(-(log_goal / slope).lower())
    raise Imprecise


def step_for(a: Span, b: Span, odds: Span, area: Span, bits: int) -> Span | None:
    """The v with ∫(1 + ρv)^(a−1)·(1 − v)^(b−1) dv = area from 0 to v, or None if it may be too far from 0."""
    places = bits + 4
    one = 1 << places
    (a_lo, a_hi), (b_lo, b_hi) = a.on_grid(-places), b.on_grid(-places)
    width = (a_hi - a_lo) + (b_hi - b_lo)
    if min(a_lo, b_lo) < 0 or width > one:
        raise Imprecise
    # Both bases lie in [3/4, 5/4], so the shapes' lower ends give the integrand to within a factor 1 ± width.
    area = area * Span(one - width, one + width, -places, places + 4)
    return solve_nearby(mpq(a_lo - one, one), mpq(b_lo - one, one), odds, area, bits)
