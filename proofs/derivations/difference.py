"""The difference of two true errors

Only A is wrong with the chance u, and only B with the chance v. So just one is wrong with the chance θ = u + v, and
then it is A with the chance ρ = u/θ. Of m examples, n have just one wrong, and in k of those it is A. The upper bound
is s·t, where s = 2·U(k, n, 0.9δ) − 1, and t is U(n, m, 0.1δ) if s > 0 and otherwise L(n, m, 0.1δ).
"""

from exactbound import difference_lower, difference_upper, mcnemar_pvalue
from proofs.checker.calculus import total
from proofs.checker.domains import above, at_least, between, each, whole
from proofs.checker.functions import choose, let
from proofs.checker.terms import number, term, variables
from proofs.notation import B, L, U, b, delta, j, k, m, n, rho, t, v, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

u, s, theta = variables("u s θ")
half = term(1) / 2
for_split, for_disagreement = number("0.9") * delta, number("0.1") * delta
lead = 2 * rho - 1
difference = theta * lead
joint = let("J", choose(m, k) * choose(m - k, n - k) * (theta * rho) ** k * (theta * (1 - rho)) ** (n - k))
any_theta = between(theta, 0, 1, "[]")
small_level = between(delta, number("0.01"), half)

STEPS = [
    *with_control(
        holds(
            "The examples on which both are wrong cancel, so the difference is u − v, which is θ·(2ρ − 1).",
            u - v == (u + v) * (2 * (u / (u + v)) - 1),
            given=[at_least(u, 0), above(v, 0)],
        ),
        "The same with ρ − 1/2.",
        u - v == (u + v) * (u / (u + v) - half),
    ),
    cited("The same holds at v = 0 < u, where ρ = 1. At θ = 0 the difference is 0, and any ρ will do."),
    *with_control(
        holds(
            "The trinomial chance of the counts factorises. So n is binomial, and so is k once n is given.",
            joint * (1 - theta) ** (m - n) == b(n, m, theta) * b(k, n, rho),
            given=[whole(k, 0), whole(n, k), whole(m, n), between(theta, 0, 1), between(rho, 0, 1)],
        ),
        "The same with k binomial in all m examples.",
        joint * (1 - theta) ** (m - n) == b(n, m, theta) * b(k, m, rho),
    ),
    cited(
        "Both sides are polynomials, so they agree at the ends too. By Theorem 3.3 for each n, and so on average over "
        "n, 2ρ − 1 ≤ s except with the chance 0.9δ. Suppose that it is so. There are three cases."
    ),
    *with_control(
        holds(
            "If ρ > 1/2, then s > 0 and t is the upper limit. The bound holds if θ ≤ t.",
            difference <= s * t,
            given=[between(rho, half, 1, "(]"), at_least(s, lead), any_theta, at_least(t, theta)],
        ),
        "The same with the estimate of θ halved.",
        difference <= s * t / 2,
    ),
    holds(
        "If ρ ≤ 1/2 and s ≥ 0, the bound holds whatever t is.",
        difference <= s * t,
        given=[between(rho, 0, half, "[]"), at_least(s, 0), any_theta, at_least(t, 0)],
    ),
    *with_control(
        holds(
            "If ρ ≤ 1/2 and s < 0, then t is the lower limit. The bound holds if t ≤ θ.",
            difference <= s * t,
            given=[
                between(rho, 0, half, "[)"),
                between(s, lead, 0, "[)"),
                between(theta, 0, 1, "(]"),
                between(t, 0, theta, "[]"),
            ],
        ),
        "The same with a limit above θ.",
        difference <= s * (2 * theta - t),
    ),
    cited(
        "At θ = 0, n is 0, so s = 1 and the second case applies. The true ρ, which is not random, decides which limit "
        "on θ is needed. So just one of them can matter, and the bound fails with a chance of at most 0.9δ + 0.1δ. "
        "Swapping A and B gives the lower bound."
    ),
    *with_control(
        holds(
            "At ρ = 1/2 the two tails mirror each other, so McNemar's p-value is twice the lesser, or 1.",
            total(b(j, n, half), j, n - k, n) == B(k, n, half),
            given=[each(n, 1, 8), each(k, 0, n)],
        ),
        "The same with the far count left out.",
        total(b(j, n, half), j, n - k + 1, n) == B(k, n, half),
    ),
    cited(
        "The tail decreases strictly, so s < 0 just when B(k, n, 1/2) < 0.9δ. Then n > 0, so t > 0 and the bound is "
        "negative. With δ/2 a side, the interval excludes 0 just when McNemar's p-value is below 0.9δ."
    ),
    SpotCheck(
        "difference_upper, where s > 0",
        x == (2 * U(k, n, for_split) - 1) * U(n, m, for_disagreement),
        [whole(n, 1), each(k, n / 2, n), whole(m, n), small_level],
        lambda n, k, m, delta: difference_upper(k, n - k, m, delta, digits=20),
    ),
    SpotCheck(
        "difference_lower, where it is positive",
        x == (2 * L(k, n, for_split) - 1) * L(n, m, for_disagreement),
        [whole(n, 20), each(k, n - 3, n), whole(m, n), small_level],
        lambda n, k, m, delta: difference_lower(k, n - k, m, delta, digits=20),
    ),
    SpotCheck(
        "mcnemar_pvalue",
        x == 2 * B(k, n, half),
        [whole(k, 0), whole(n, 2 * k + 1)],
        lambda k, n: mcnemar_pvalue(k, n - k),
    ),
]
