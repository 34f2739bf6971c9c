"""The engine: inverting KL

exactbound/distributions/kl/kernels.py solves F(y) = budget/(1 − q). The concavity of F′ bounds the error of a
Newton step.
"""

from fractions import Fraction

from exactbound.distributions.kl.kernels import kl_root
from exactbound.numerics.span import Span
from proofs.checker.calculus import at, d
from proofs.checker.domains import above, between
from proofs.checker.functions import exp, let, ln
from proofs.checker.rules import slope
from proofs.checker.terms import number, variable
from proofs.notation import KL, q, t, x
from proofs.spot_checks import SpotCheck, as_span
from proofs.steps import cited, holds, with_control

y = variable("y")
p, v, r = let("p", 1 - (1 - q) * exp(-y)), let("v", 1 - exp(-y)), let("r", q / (1 - q))
F = let("F", y - v + r * (v / r - ln(1 + v / r)))
anywhere = [between(q, 0, 1), above(y, 0)]
_BITS = 80


def root(q: Fraction, budget: Fraction) -> Span:
    return kl_root(as_span(q, 2 * _BITS), as_span(1 - q, 2 * _BITS), as_span(budget, 2 * _BITS), _BITS)[0]


STEPS = [
    holds("The equation in y.", KL(q, p) == (1 - q) * F, given=anywhere),
    *with_control(
        holds("Its slope.", d(F, y) == v / p, given=anywhere),
        "The same with q for p.",
        d(F, y) == v / q,
    ),
    holds("The slope starts at 0.", at(d(F, y), y, 0) == 0, given=[between(q, 0, 1)]),
    holds("It increases, and is concave.", d(F, y, 2) > 0, d(F, y, 3) < 0, given=anywhere),
    cited("Such a slope, at y·(1 ± η), is within a factor 1 ± η of its value at y."),
    holds("For a huge budget, the root is at least the target.", y >= F, given=anywhere, by=[slope(y, 0)]),
    SpotCheck("kl_root", KL(q, x) == t, [between(q, 0, number("0.9")), between(t, 0, 2)], root),
]
