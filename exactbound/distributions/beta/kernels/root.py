"""Inverts the tail: in closed form next to an end, and otherwise by one evaluation at a guess and a short series."""

from functools import cached_property

from gmpy2 import mpq

from exactbound.distributions.beta.guesses import logit_by_fraction, logit_by_series
from exactbound.distributions.beta.kernels.shapes import Shapes
from exactbound.distributions.beta.kernels.tails import easier_side, operand_bits, shape_bits
from exactbound.distributions.binomial.kernels.tail_root import solve_nearby
from exactbound.distributions.guesses import log_odds_shift
from exactbound.numerics.elementary import exp, expm1, log_probability
from exactbound.numerics.span import Imprecise, Span, require_probability

# From here on, a normal approximation gives a close enough guess.
_LEAST_LARGE_SHAPE = 2
_ANCHOR_BITS = 32
_MAX_ANCHORS = 60
# The precision loop asks for 8 bits more than it needs.
_SHORTFALL = 4


class _Problem:
    """I = level. Each logarithm costs a tenth of a root's time, so it is taken only if it is needed."""

    def __init__(self, shapes: Shapes, level: Span, rest: Span) -> None:
        self.shapes, self.level, self.rest = shapes, level, rest

    @cached_property
    def log_level(self) -> Span:
        return log_probability(self.level, self.rest)

    @cached_property
    def log_start(self) -> Span:
        """ln s, for the s with K·s^a = level."""
        return (self.log_level - self.shapes.log_scale) / self.shapes.a


def root(a: Span, b: Span, level: Span, rest: Span, bits: int) -> tuple[Span, Span]:
    """The x with I = level, and y. Here rest = 1 − level."""
    require_probability(level, rest)
    shapes = Shapes.of(a, b, shape_bits(bits))
    lower, upper = _Problem(shapes, level, rest), _Problem(shapes.mirrored, rest, level)
    if _may_be_at_end(lower, bits) and (found := next_to_zero(lower.log_start, b, bits)):
        return found
    if _may_be_at_end(upper, bits) and (found := next_to_zero(upper.log_start, a, bits)):
        return found[::-1]
    anchor_bits = max(a.magnitude, b.magnitude, 0) + _ANCHOR_BITS
    try:
        odds = _guessed_odds(lower, upper, anchor_bits)
    except (OverflowError, ValueError, ZeroDivisionError):
        # The middles of wide spans need not pose a problem that floats can solve.
        raise Imprecise from None
    return _from_anchor(lower, upper, odds, bits)


def _may_be_at_end(problem: _Problem, bits: int) -> bool:
    return problem.shapes.a.guess() < _LEAST_LARGE_SHAPE or problem.level.magnitude < -bits


def _guessed_odds(lower: _Problem, upper: _Problem, bits: int) -> Span:
    """About y/x at the root."""
    a, b = lower.shapes.a, lower.shapes.b
    first, second = a.guess(), b.guess()
    if min(first, second) >= _LEAST_LARGE_SHAPE:
        if upper.level.guess() <= 0.5:
            shift = log_odds_shift(first, second, upper.log_level.guess())
        else:
            shift = -log_odds_shift(second, first, lower.log_level.guess())
        return (exp(Span.of_float(-shift, bits)) * b / a).at(bits)
    if first > second:
        return 1 / _guessed_odds(upper, lower, bits)
    if second < _LEAST_LARGE_SHAPE and upper.log_start.guess() < lower.log_start.guess():
        logit = -logit_by_series(second, first, upper.log_start.guess())
    elif second < _LEAST_LARGE_SHAPE or upper.level.guess() > first / 10:
        logit = logit_by_series(first, second, lower.log_start.guess())
    else:
        logit = logit_by_fraction(first, second, upper.log_start.guess())
    return exp(Span.of_float(-logit, bits))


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


def _from_anchor(lower: _Problem, upper: _Problem, odds: Span, bits: int) -> tuple[Span, Span]:
    """The odds are y/x. Newton's method moves them until the root is near."""
    a, b = lower.shapes.a, lower.shapes.b
    anchor_bits, work_bits = odds.bits, max(operand_bits(a, b, bits), odds.bits)
    # With large shapes the tail is steep, so the root has more good bits than the tail needs.
    tail_bits = max(bits - max(min(a.magnitude, b.magnitude), 0) // 2 - _SHORTFALL, min(bits, 32))
    for _ in range(_MAX_ANCHORS):
        odds = odds.at(anchor_bits).lower().at(work_bits)
        if odds.lo <= 0:
            break
        x = 1 / (odds + 1)
        y = odds * x
        side = easier_side(lower.shapes, x, y, tail_bits)
        log_goal = (upper if side.is_upper else lower).log_level - side.log_tail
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
