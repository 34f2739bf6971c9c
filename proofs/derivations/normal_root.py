"""The engine: inverting the Gaussian tail

tail_root in exactbound/distributions/gaussian/kernels.py encloses the x > 0 at which the tail is q. Next to
q = 1/2 it uses the start of a series. Elsewhere it takes a Newton step on −ln F̄, whose slope is the hazard h, with an
interval for that slope.
"""

from fractions import Fraction

from exactbound import gaussian_isf
from proofs.checker.calculus import d, limit_at_infinity
from proofs.checker.domains import above, at_least, between, real
from proofs.checker.functions import define, exp, let, pi, sqrt
from proofs.checker.rules import convexity
from proofs.checker.terms import term, variables
from proofs.notation import gaussian_tail, q, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

w, y, z = variables("w y z")
half = term(1) / 2
density = define("f", (t,), exp(-(t**2) / 2) / sqrt(2 * pi))
area = define("A", (t,), sqrt(2 * pi) * (half - gaussian_tail(t)))
far_end = w * (1 + w**2)
# The tail is written as an unknown z, since the checker cannot see that it is positive.
hazard = let("h", density(t) / z)
hazard_slope = d(hazard, t) + d(hazard, z) * d(gaussian_tail(t), t)
above_t = density(t) / t - gaussian_tail(t)
root = let("g", (t + sqrt(t**2 + 4)) / 2)

STEPS = [
    holds(
        "With w = √(2π)·(1/2 − q), the root solves A(x) = w, where A is the area under exp(−t²/2) from 0.",
        area(0) == 0,
        d(area(t), t) == exp(-(t**2) / 2),
        given=[real(t)],
    ),
    holds(
        "That integrand is at most 1, so A(w) ≤ w and the root is at least w.",
        exp(-y) <= 1,
        given=[at_least(y, 0)],
    ),
    holds(
        "With y = t²/2, it is at least 1 − t²/2. So A(t) ≥ t − t³/6.",
        exp(-y) >= 1 - y,
        given=[real(y)],
        by=[convexity(y, 0)],
    ),
    *with_control(
        holds(
            "So A has passed w at w·(1 + w²), and the root is at most that.",
            far_end - far_end**3 / 6 >= w,
            given=[between(w, 0, half, "(]")],
        ),
        "The same with the next term of the series as the end.",
        (w + w**3 / 6) - (w + w**3 / 6) ** 3 / 6 >= w,
    ),
    *with_control(
        holds(
            "The slope of the hazard, where z is the tail at t.",
            hazard_slope == hazard * (hazard - t),
            given=[real(t), above(z, 0)],
        ),
        "The same with the other sign.",
        hazard_slope == hazard * (hazard + t),
    ),
    holds(
        "f/t less the tail falls to 0. So it is positive, h > t, and the hazard rises.",
        d(above_t, t) < 0,
        limit_at_infinity(above_t, t) == 0,
        given=[above(t, 0)],
    ),
    cited("For t ≤ 0, h > t as h is positive."),
    holds(
        "The slope h·(h − t) is below 1 just when h is below the positive root g of this quadratic.",
        root * (root - t) == 1,
        given=[real(t)],
    ),
    holds(
        "Put t = y − 1/y, so that g = y. The tail less f/g falls as y, and so t, rises.",
        d(gaussian_tail(y - 1 / y) - density(y - 1 / y) / y, y) < 0,
        given=[above(y, 0)],
    ),
    cited("Both its terms tend to 0, so it is positive. Hence h < g, and the hazard's slope lies between 0 and 1."),
    *with_control(
        holds("The hazard is above 1/2 at 0, and so from there on.", density(0) / gaussian_tail(0) > half),
        "It is above 1 there.",
        density(0) / gaussian_tail(0) > 1,
    ),
    cited(
        "At a guess y > 0, let r = ln q − ln F̄(y). By the mean value theorem the root is y − r/h(t), for some t "
        "between it and y. Both are positive, so h(t) > 1/2 and t is within 2·|r| of y. So h(t) is within "
        "2·|r| of h(y)."
    ),
    SpotCheck("gaussian_isf", gaussian_tail(x) == q, [between(q, 0, half)], gaussian_isf),
    SpotCheck(
        "gaussian_isf, by the series",
        gaussian_tail(x) == half - t / 10**25,
        [between(t, 0, 1)],
        lambda t: gaussian_isf(Fraction(1, 2) - t / 10**25),
    ),
]
