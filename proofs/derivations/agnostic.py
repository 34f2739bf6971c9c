"""Pinsker's inequality and the agnostic bounds (Corollaries 3.6, 3.7 and 4.2)

Each corollary names a point past which the Chernoff bound, and so the tail, is below the level.
"""

from exactbound import binomial_lower, binomial_upper, occam_upper
from proofs.checker.domains import above, between, whole
from proofs.checker.functions import exp, greatest, least, let, ln, sqrt
from proofs.checker.rules import logarithms, slope
from proofs.checker.terms import variable
from proofs.notation import KL, any_delta, any_p, delta, k, m, p, q, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

prior = variable("P")
any_q, any_m, any_prior = between(q, 0, 1, "[]"), whole(m, 1), between(prior, 0, 1, "(]")
counts = [whole(k, 0), whole(m, k + 1)]
radius = let("r", sqrt(ln(1 / delta) / (2 * m)))
occam_radius = let("r_P", sqrt((ln(1 / prior) + ln(1 / delta)) / (2 * m)))

STEPS = [
    holds(
        "Corollary 3.6: where t = KL(k/m‖p) exceeds the budget, the bound of Lemma 3.5 is below δ.",
        exp(-m * t) < delta,
        given=[any_m, any_delta, above(t, ln(1 / delta) / m)],
        by=[logarithms],
    ),
    *with_control(
        holds("Pinsker's inequality.", KL(q, p) >= 2 * (p - q) ** 2, given=[any_q, any_p], by=[slope(p, q)]),
        "The same with a larger constant.",
        KL(q, p) >= 3 * (p - q) ** 2,
    ),
    *with_control(
        holds(
            "Corollary 3.7: where t = p − k/m exceeds r, the bound with Pinsker's inequality in it is below δ.",
            exp(-2 * m * t**2) < delta,
            given=[any_m, any_delta, above(t, radius)],
            by=[logarithms],
        ),
        "The same radius serves both sides at once.",
        2 * exp(-2 * m * t**2) < delta,
    ),
    holds(
        "Corollary 4.2: past its radius, the same bound is below δ·P, where P is the classifier's prior.",
        exp(-2 * m * t**2) < delta * prior,
        given=[any_m, any_delta, any_prior, above(t, occam_radius)],
        by=[logarithms],
    ),
    cited("So each is at least U at its level. Theorem 3.3 gives the first two corollaries."),
    cited(
        "The union bound: the levels δ·P add up to at most δ. That gives Theorem 4.1 and Corollary 4.2.",
        in_coq="Theorems.occam_upper, for Theorem 4.1 but not the corollary",
    ),
    SpotCheck(
        "binomial_upper, method chernoff",
        exp(-m * KL(k / m, x)) == delta,
        [*counts, between(delta, 0, 1)],
        lambda k, m, delta: binomial_upper(k, m, delta, method="chernoff"),
    ),
    SpotCheck(
        "binomial_upper, method hoeffding",
        x == least(1, k / m + radius),
        [*counts, between(delta, 0, 1)],
        lambda k, m, delta: binomial_upper(k, m, delta, method="hoeffding"),
    ),
    SpotCheck(
        "binomial_lower, method hoeffding",
        x == greatest(0, k / m - radius),
        [*counts, between(delta, 0, 1)],
        lambda k, m, delta: binomial_lower(k, m, delta, method="hoeffding"),
    ),
    SpotCheck(
        "occam_upper, method hoeffding",
        x == least(1, k / m + occam_radius),
        [*counts, between(delta, 0, 1), any_prior],
        lambda k, m, delta, prior: occam_upper(k, m, delta, prior=prior, method="hoeffding"),
    ),
]
