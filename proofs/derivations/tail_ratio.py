"""The engine: the tail as a sum of ratios, and as an integral

exactbound/distributions/binomial/kernels/tail_ratio.py computes S, the tail over its last term, from the odds ρ =
(1 − p)/p.
"""

from fractions import Fraction

from exactbound.distributions.binomial.kernels.tail_ratio import by_integral, by_sum, tail_ratio
from exactbound.numerics.span import Span
from proofs.checker.calculus import at, d, integral
from proofs.checker.domains import above, between, each, whole
from proofs.checker.functions import define, let, ln
from proofs.checker.terms import term, variables
from proofs.notation import B, b, i, k, n, rho, x
from proofs.spot_checks import SpotCheck, as_span
from proofs.steps import cited, holds, with_control

u, v, w, a = variables("u v w a")
m, p = let("m", k + n + 1), let("p", 1 / (1 + rho))
S = define("S", (rho,), B(k, m, p) / b(k, m, p))
ratio = define("r", (i,), (k - i) * rho / (n + 2 + i))
integrand = (1 + rho * v) ** k * (1 - v) ** n
g = define("g", (u,), (1 + rho * w / (1 + rho * w) * u) ** k * (1 - w / (1 - w) * u) ** n)
odds = above(rho, 0)
terms = [whole(i, 0), whole(k, i + 1), whole(n, 0)]
_BITS = 80


def summed(k: int, n: int, eighths: int) -> Span:
    return by_sum(k, n, eighths, 3, _BITS)


def integrated(k: int, n: int, eighths: int) -> Span:
    # This length lets the integrand fall by more than 2^−80 on these ranges.
    return by_integral(k, n, eighths, 3, n // 3, 2 * _BITS)


def either(k: int, n: int, odds: Fraction) -> Span:
    return tail_ratio(k, n, as_span(odds, 2 * _BITS), _BITS)


STEPS = [
    *with_control(
        holds(
            "The ratio of each term to the one before, going down from k.",
            b(k - i - 1, m, p) / b(k - i, m, p) == ratio(i),
            given=[*terms, odds],
        ),
        "The same, off by one.",
        b(k - i - 1, m, p) / b(k - i, m, p) == (k - i) * rho / (n + 1 + i),
    ),
    holds("The ratios decrease, so a geometric series bounds the rest.", ratio(i + 1) < ratio(i), given=[*terms, odds]),
    holds(
        "On the outer side of the mode, they are below 1.",
        ratio(i) < 1,
        given=[whole(i, 0), whole(k, i + 1), whole(n, 1), between(rho, 0, n / k, "(]")],
    ),
    holds(
        "The beta density at t = p + (1 − p)·v, times dt/dv.",
        (1 - p) * m * b(k, m - 1, p + (1 - p) * v) == (n + 1) * b(k, m, p) * integrand,
        given=[whole(k, 0), whole(n, 0), odds, between(v, 0, 1)],
    ),
    cited("Substituting it in the incomplete beta integral gives S as an integral."),
    *with_control(
        holds(
            "That integral, directly.",
            S(rho) == (n + 1) * integral(integrand, v, 0, 1),
            given=[each(k, 0, 4), each(n, 0, 4), odds],
        ),
        "The same with m for n + 1.",
        S(rho) == m * integral(integrand, v, 0, 1),
    ),
    holds(
        "The code expands the integrand about v = w, so that v = w·(1 + u). That is the g of density-series.",
        at(integrand, v, w * (1 + u)) == g(u) / g(-1),
        given=[whole(k, 0), whole(n, 0), odds, between(w, 0, 1 / term(3), "(]"), between(u, -1, 1)],
    ),
    holds(
        "On the outer side the integrand decreases.",
        d(ln(integrand), v) < 0,
        given=[whole(k, 1), whole(n, 1), between(rho, 0, n / k, "(]"), between(v, 0, 1)],
    ),
    SpotCheck("by_sum", x == S(a / 8), [whole(k, 1), whole(n, k), each(a, 1, 8)], summed),
    SpotCheck("by_integral", x == S(a / 8), [each(k, 1, 20), each(n, 200, 300), each(a, 1, 8)], integrated),
    SpotCheck("tail_ratio", x == S(rho), [whole(k, 1), whole(n, 1), between(rho, 0, n / k)], either),
]
