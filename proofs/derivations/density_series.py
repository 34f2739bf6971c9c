"""The engine: the Taylor series of the beta density

exactbound/distributions/binomial/kernels/density_series.py expands g by a recurrence, and bounds the error by a
differential equation's residual.
"""

from fractions import Fraction

from exactbound.distributions.binomial.kernels.density_series import density_series
from proofs.checker.calculus import arbitrary, d
from proofs.checker.domains import between, each, real, whole
from proofs.checker.functions import define, let, ln
from proofs.checker.terms import Term, term, variables
from proofs.notation import j, k, n, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

alpha, beta, u, a, c = variables("α β u a c")
half = term(1) / 2
g = let("g", (1 + alpha * u) ** k * (1 - beta * u) ** n)
D = let("D", (1 + alpha * u) * (1 - beta * u))
M = let("M", k * alpha - n * beta - (k + n) * alpha * beta * u)
near = define("near", (j,), k * alpha - n * beta - (alpha - beta) * j)
far = define("far", (j,), alpha * beta * (j - 1 - k - n))
P = arbitrary("P", u)

scales = [between(alpha, 0, half, "[]"), between(beta, 0, half, "[]")]
everywhere = [whole(k, 0), whole(n, 0), *scales, between(u, -1, 1)]
_BITS = 200


def residual(function: Term) -> Term:
    return D * d(function, u) - M * function


def polynomial_and_error(k: int, n: int, beta: int, alpha: int, u: Fraction) -> tuple[Fraction, Fraction]:
    coefficients, error = density_series(k, n, (alpha, 256), (beta, 256), _BITS)
    value = sum(int(coefficient) * u**power for power, coefficient in enumerate(coefficients))
    return Fraction(value - error, 2**_BITS), Fraction(value + error, 2**_BITS)


STEPS = [
    *with_control(
        holds("The differential equation.", residual(g) == 0, given=everywhere),
        "The same without the last term of M.",
        D * d(g, u) == (k * alpha - n * beta) * g,
    ),
    *with_control(
        holds(
            "What the equation makes of one power of u.",
            residual(u**j) == j * u ** (j - 1) - near(j) * u**j - far(j + 1) * u ** (j + 1),
            given=[whole(j, 1), whole(k, 0), whole(n, 0), real(alpha), real(beta), real(u)],
        ),
        "The same, off by one.",
        residual(u**j) == j * u ** (j - 1) - near(j) * u**j - far(j) * u ** (j + 1),
    ),
    holds(
        "What it makes of the constant term.",
        residual(term(1)) == -near(0) - far(1) * u,
        given=[whole(k, 0), whole(n, 0), real(alpha), real(beta), real(u)],
    ),
    cited(
        "By linearity, for P = Σ c[j]·u^j the coefficient of u^j in the residual R = D·P′ − M·P is "
        "(j + 1)·c[j+1] − near(j)·c[j] − far(j)·c[j−1]. Setting it to 0 is the recurrence."
    ),
    *with_control(
        holds(
            "For any smooth P, the residual drives the ratio of P to g.",
            d(P / g, u) == residual(P) / (D * g),
            given=everywhere,
        ),
        "The same without D.",
        d(P / g, u) == residual(P) / g,
    ),
    holds("D stays away from 0.", half <= D, given=[*scales, between(u, -1, 1, "[]")]),
    cited("Integrating from 0, where P = g = 1: |P(u) − g(u)| ≤ 2·∫|R|·max g(u)/g(v), over v between 0 and u."),
    holds("g is log-concave, which bounds its integral beyond 1.", d(ln(g), u, 2) <= 0, given=everywhere),
    SpotCheck(
        "density_series, within its stated error, for α = a/256 and β = c/256, where g falls",
        x == (1 + a / 256 * u) ** k * (1 - c / 256 * u) ** n,
        [whole(k, 0), whole(n, k), each(c, 0, 128), each(a, 0, c), between(u, 0, 1, "[]")],
        polynomial_and_error,
    ),
]
