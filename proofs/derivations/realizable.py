"""The realizable bound (Corollary 3.4)

With no errors, the true error is at most ln(1/δ)/m.
"""

from exactbound import binomial_upper
from proofs.checker.domains import above, between, whole
from proofs.checker.functions import exp, least, ln
from proofs.checker.rules import logarithms, slope
from proofs.checker.terms import variable
from proofs.notation import B, any_delta, delta, m, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

epsilon = variable("ε")
any_m = whole(m, 1)

STEPS = [
    holds("The tail at k = 0.", B(0, m, epsilon) == (1 - epsilon) ** m, given=[any_m, between(epsilon, 0, 1, "[]")]),
    *with_control(
        holds(
            "It is below an exponential.",
            (1 - epsilon) ** m <= exp(-epsilon * m),
            given=[any_m, between(epsilon, 0, 1, "[)")],
            by=[logarithms, slope(epsilon, 0)],
        ),
        "The same with twice the rate.",
        (1 - epsilon) ** m <= exp(-2 * epsilon * m),
    ),
    holds("It is so at ε = 1 too.", B(0, m, 1) <= exp(-m), given=[any_m]),
    holds(
        "Past the bound, the exponential is below δ.",
        exp(-epsilon * m) < delta,
        given=[any_m, any_delta, above(epsilon, ln(1 / delta) / m)],
        by=[logarithms],
    ),
    cited("So U(0, m, δ) ≤ ln(1/δ)/m, and Theorem 3.3 gives the corollary."),
    SpotCheck(
        "binomial_upper, method realizable",
        x == least(1, ln(1 / delta) / m),
        [any_m, any_delta],
        lambda m, delta: binomial_upper(0, m, delta, method="realizable"),
    ),
]
