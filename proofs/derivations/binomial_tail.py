"""The binomial tail and its two inverses

The tail B falls as p grows, so each level has one inverse. That gives the test set bound (Theorems 3.3 and 3.8).
"""

from exactbound import binomial_cdf, binomial_lower, binomial_pmf, binomial_upper
from proofs.checker.calculus import d, integral, total
from proofs.checker.domains import between, each, whole
from proofs.checker.functions import choose
from proofs.notation import B, any_p, b, delta, i, k, m, p, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

counts = [whole(k, 0), whole(m, k + 1)]
small_counts = [each(m, 1, 8), each(k, 0, m - 1)]
beta_density = (m - k) * choose(m, k) * t**k * (1 - t) ** (m - k - 1)
level = between(delta, 0, 1)

STEPS = [
    holds("The slope of the first term.", d(b(0, m, p), p) == -m * b(0, m - 1, p), given=[whole(m, 1), any_p]),
    holds(
        "The slope of each later term is a difference.",
        d(b(k, m, p), p) == m * b(k - 1, m - 1, p) - m * b(k, m - 1, p),
        given=[whole(k, 1), whole(m, k + 1), any_p],
    ),
    cited("Adding these up, the differences telescope: for k < m the slope of B(k, m, p) is −m·b(k, m − 1, p)."),
    holds("That slope is negative, so the tail decreases.", -m * b(k, m - 1, p) < 0, given=[*counts, any_p]),
    holds(
        "Its size is a beta density, and every term of the tail vanishes at p = 1.",
        m * b(k, m - 1, t) == beta_density,
        b(k, m, 1) == 0,
        given=[*counts, between(t, 0, 1)],
    ),
    cited("By the fundamental theorem of calculus, the tail is the integral of that density from p to 1."),
    *with_control(
        holds(
            "The incomplete beta integral, directly.",
            B(k, m, p) == integral(beta_density, t, p, 1),
            given=[*small_counts, any_p],
        ),
        "The integral over the other side.",
        B(k, m, p) == integral(beta_density, t, 0, p),
    ),
    holds(
        "Errors and successes can change places.",
        b(k, m, p) == b(m - k, m, 1 - p),
        given=[whole(k, 0), whole(m, k), any_p],
    ),
    cited(
        "Adding these up, Pr[X ≥ k] = B(m − k, m, 1 − p). So L(k, m, δ) = 1 − U(m − k, m, δ).",
        in_coq="TestSet.errors_at_least",
    ),
    *with_control(
        holds("That sum, directly.", total(b(i, m, p), i, k, m) == B(m - k, m, 1 - p), given=[*small_counts, any_p]),
        "The same for Pr[X > k].",
        1 - B(k, m, p) == B(m - k, m, 1 - p),
    ),
    cited(
        "Theorem 3.3: the bound fails just when B(X, m, p) < δ, and a distribution function, taken at its own "
        "random variable, is below δ with probability at most δ. Theorem 3.8 follows by the symmetry.",
        in_coq="Theorems.test_set_upper and Theorems.test_set_lower",
    ),
    SpotCheck("binomial_pmf", x == b(k, m, p), [*counts, any_p], binomial_pmf),
    SpotCheck("binomial_cdf", x == integral(beta_density, t, p, 1), [*counts, any_p], binomial_cdf),
    SpotCheck("binomial_upper", B(k, m, x) == delta, [*counts, level], binomial_upper),
    SpotCheck("binomial_lower", B(m - k, m, 1 - x) == delta, [whole(k, 1), whole(m, k), level], binomial_lower),
]
