"""Inverts the binary KL divergence in its second argument, on spans."""

from exactbound.distributions.guesses import kl_drop
from exactbound.numerics.elementary import UNDERFLOW, excess, exp, expm1, log
from exactbound.numerics.span import Imprecise, OutsideDomain, Span, require_probability

_MAX_STEPS = 60
_FLOAT_RANGE = 300


def narrowed_root(q: Span, rest: Span, budget: Span, root: tuple[Span, Span]) -> tuple[Span, Span]:
    """Spans for the p > q with KL(q‖p) = budget and for 1 − p, with about twice the bits of those in `root`."""
    p, left = root
    # The point is an end of the lesser side's span, which therefore holds all between it and the root.
    if p.magnitude <= left.magnitude:
        point = Span(p.lo, p.lo, p.exp, q.bits)
        point_rest, gap, left = 1 - point, p - q, 1 - p
    else:
        point_rest = Span(left.lo, left.lo, left.exp, q.bits)
        point, gap, p = 1 - point_rest, rest - left, 1 - left
    # By the mean value theorem, with the slope (p − q)/(p(1 − p)).
    step = (budget - q * log(q / point) - rest * log(rest / point_rest)) * p * left / gap
    return point + step, point_rest - step


def kl_root(q: Span, rest: Span, budget: Span, bits: int) -> tuple[Span, Span]:
    """The p > q with KL(q‖p) = budget, and 1 − p. Here 0 < q < 1, rest = 1 − q and budget > 0.

    With 1 − p = rest·e^−y, v = 1 − e^−y and r = q/rest, the equation is F(y) = budget/rest, where
    F(y) = (y − v) + r·(v/r − ln(1 + v/r)). F′ = v/p is concave and increases from F′(0) = 0.
    """
    require_probability(q, rest)
    if budget.hi <= 0:
        raise OutsideDomain("the budget must be above 0")
    if rest.lo <= 0:
        # Nothing more than q ≤ p ≤ 1 can be said, which may be enough.
        return 1 - rest, rest
    target, odds = budget / rest, q / rest
    if target.magnitude > UNDERFLOW:
        # F(y) ≤ y, so y ≥ target.
        left = rest * exp(-target).from_zero()
        return 1 - left, left
    if target.lo <= 0 or odds.lo <= 0:
        raise Imprecise
    if max(abs(x.magnitude) for x in (q, rest, budget)) < _FLOAT_RANGE:
        y = Span.of_float(kl_drop(q.guess(), rest.guess(), budget.guess()), target.bits).lower()
    else:
        y = (target + (q * target).scaled(1).sqrt()).lower()
    for _ in range(_MAX_STEPS):
        if y.lo <= 0:
            break
        v = -expm1(-y)
        value = (excess(-v) if y.magnitude < -1 else y - v) + odds * excess(v / odds)
        step = (value - target) * (q + rest * v) / v
        # By concavity, F′ at y·(1 ± η) is within a factor 1 ± η of F′(y). With η ≥ 2|step|/y and η ≤ 1/2,
        # the root is in that range, at a distance step/(1 ± η), which is within 2η·|step| of step.
        eta = (step / y).either_sign().scaled(1)
        root = y - step + (step * eta).scaled(1)
        # Stop when the quadratic term is small enough, or when rounding hides the step.
        small = eta.is_zero or 2 * eta.magnitude + max(y.magnitude, 0) < -bits
        if small or step.lo <= 0 <= step.hi:
            if eta.magnitude > -1 and not eta.is_zero:
                break
            return q - rest * expm1(-root), rest * exp(-root)
        y = (y - step).lower()
    raise Imprecise
