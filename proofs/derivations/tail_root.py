"""The engine: inverting the tail

exactbound/distributions/binomial/kernels/tail_root.py evaluates the tail at an anchor, and reaches the root by a
short integral.
"""

from fractions import Fraction

from exactbound.distributions.binomial.kernels.tail_root import tail_root
from exactbound.numerics.span import Span
from proofs.checker.calculus import d, integral
from proofs.checker.domains import above, between, each, real, whole
from proofs.checker.functions import choose, let, ln
from proofs.checker.rules import slope
from proofs.checker.terms import term, variables
from proofs.notation import B, b, delta, k, n, rho, t, x
from proofs.spot_checks import SpotCheck, as_span
from proofs.steps import cited, holds, with_control

v, y = variables("v y")
m, p = let("m", k + n + 1), let("p", 1 / (1 + rho))
anywhere = [whole(k, 0), whole(n, 0), above(rho, 0)]
small = [each(k, 0, 3), each(n, 0, 3), above(rho, 0)]
drop = (n + 1) * b(k, m, p) * integral((1 + rho * v) ** k * (1 - v) ** n, v, 0, y)
half = term(1) / 2
_BITS = 80


def root(k: int, n: int, level: Fraction) -> Span:
    return tail_root(k, k + n + 1, as_span(level, 2 * _BITS), as_span(1 - level, 2 * _BITS), _BITS)[0]


STEPS = [
    holds(
        "The logarithm of the last term, from the odds.",
        ln(b(k, m, p)) == ln(choose(m, k)) + (n + 1) * ln(rho) - m * ln(rho + 1),
        given=anywhere,
    ),
    *with_control(
        holds(
            "The first term of the other tail.",
            b(k + 1, m, p) / b(k, m, p) == (n + 1) / ((k + 1) * rho),
            given=anywhere,
        ),
        "The same with the odds upside down.",
        b(k + 1, m, p) / b(k, m, p) == (n + 1) * rho / (k + 1),
    ),
    cited("The substitution in tail-ratio, over part of its range, gives the tail near the anchor."),
    holds("That, directly.", B(k, m, p + (1 - p) * y) == B(k, m, p) - drop, given=[*small, real(y)]),
    holds(
        "One factor of the integrand has a logarithm close to its linear term. That keeps the slope above 1/2.",
        ln(1 + t) <= t,
        ln(1 + t) >= t - t**2,
        given=[between(t, -half, half, "[]")],
        by=[slope(t, 0)],
    ),
    holds(
        "The slope for Newton's method in ln ρ, which moves the anchor and proves nothing.",
        rho * d(ln(B(k, m, p)), rho) == (n + 1) * b(k, m, p) / ((rho + 1) * B(k, m, p)),
        given=small,
    ),
    SpotCheck("tail_root", B(k, m, x) == delta, [whole(k, 0), whole(n, 0), between(delta, 0, 1)], root),
]
