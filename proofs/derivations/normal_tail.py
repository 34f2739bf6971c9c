"""The engine: the Gaussian tail

exactbound/distributions/gaussian/kernels.py widens one value of erfc by a bound on its slope, or sums an asymptotic
series.
"""

from fractions import Fraction

from exactbound.distributions.gaussian.kernels import half_erfc
from exactbound.numerics.span import Span
from proofs.checker.calculus import d, limit_at_infinity
from proofs.checker.domains import above, at_least, between, real, whole
from proofs.checker.functions import define, erfc, exp, let, pi, sqrt
from proofs.checker.rules import convexity, slope
from proofs.notation import j, t, x
from proofs.spot_checks import SpotCheck, as_span
from proofs.steps import cited, holds, with_control

room = let("h", (2 * t + 2) * erfc(t) + d(erfc(t), t))
scaled_room = room / (2 * t + 2)
weight = define("w", (j,), exp(-(t**2)) / t ** (2 * j))
_BITS = 80


def tail(t: Fraction) -> Span:
    return half_erfc(as_span(t, 2 * _BITS), _BITS)


STEPS = [
    holds(
        "The slope of erfc/2 is at most 1/√π in size.",
        -d(erfc(t) / 2, t) <= 1 / sqrt(pi),
        given=[real(t)],
        by=[slope(t, 0)],
    ),
    holds(
        "This multiple of h decreases to 0.",
        d(scaled_room, t) < 0,
        limit_at_infinity(scaled_room, t) == 0,
        given=[at_least(t, 0)],
    ),
    cited("So h > 0, which says that −(ln erfc)′ ≤ 2t + 2 for t ≥ 0."),
    holds("A drop in the logarithm bounds the relative drop.", exp(-t) >= 1 - t, given=[real(t)], by=[convexity(t, 0)]),
    *with_control(
        holds(
            "One integration by parts.",
            weight(j) == -d(weight(j) / (2 * t), t) - (2 * j + 1) / 2 * weight(j + 1),
            given=[whole(j, 0), above(t, 0)],
        ),
        "The same with a series that does not alternate.",
        weight(j) == -d(weight(j) / (2 * t), t) + (2 * j + 1) / 2 * weight(j + 1),
    ),
    cited(
        "Start from the integral of w(0), which is erfc(t)·√π/2, and repeat. Every w is positive, "
        "so the remainders alternate in sign, and each lies between 0 and the first term left out."
    ),
    SpotCheck("half_erfc, near the middle", x == erfc(t) / 2, [between(t, 0, 7, "[]")], tail),
    SpotCheck("half_erfc, by the series", x == erfc(t) / 2, [between(t, 8, 14)], tail),
]
