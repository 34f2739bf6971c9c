"""The constants of the PAC-Bayes bound (Lemma 5.2)

The expectation that Markov's inequality is applied to is m + 1 in the tutorial, and ξ(m) at best.
"""

from exactbound import pac_bayes_upper
from exactbound.bounds.pac_bayes import Constant
from proofs.checker.calculus import total
from proofs.checker.domains import between, each, whole
from proofs.checker.functions import exp, ln, sqrt
from proofs.checker.terms import Term, number, variable
from proofs.notation import KL, any_p, b, delta, k, m, p, q, x, xi
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

divergence = variable("D")
expectation = total(b(k, m, p) * (1 / b(k, m, p)), k, 0, m)
arguments = [between(q, 0, number("0.8"), "[)"), between(divergence, 0, 5), whole(m, 2), between(delta, 0, 1)]


def spot_check(name: Constant, constant: Term) -> SpotCheck:
    return SpotCheck(
        f"pac_bayes_upper, constant {name}",
        KL(q, x) == (divergence + ln(constant / delta)) / m,
        arguments,
        lambda q, divergence, m, delta: pac_bayes_upper(q, divergence, m, delta, constant=name),
    )


STEPS = [
    *with_control(
        holds("The expectation of Lemma 5.2.", expectation == m + 1, given=[whole(m, 1), any_p]),
        "The same, forgetting k = 0.",
        expectation == m,
    ),
    holds(
        "Each term of E exp(m·KL) is free of p, so that expectation is ξ(m).",
        b(k, m, p) * exp(m * KL(k / m, p)) == b(k, m, k / m),
        given=[whole(k, 1), whole(m, k + 1), any_p],
    ),
    holds(
        "So are the two terms at the ends.",
        b(0, m, p) * exp(m * KL(0, p)) == 1,
        b(m, m, p) * exp(m * KL(1, p)) == 1,
        given=[whole(m, 1), any_p],
    ),
    cited("The m + 1 terms of ξ(m) are probabilities, so ξ(m) ≤ m + 1.", in_coq="PacBayes.xi_range"),
    cited("ξ(m) ≤ 2√m for m ≥ 8 is from Maurer, “A Note on the PAC Bayesian Theorem”."),
    *with_control(
        holds("The cases that it leaves out.", xi(m) <= 2 * sqrt(m), given=[each(m, 1, 7)]),
        "The same with the 2 under the root.",
        xi(m) <= sqrt(2 * m),
    ),
    cited(
        "Swap the expectations over the sample and over the prior, and apply Markov's inequality.",
        in_coq="PacBayes.moment_small, for exp(m·KL) in place of 1/b",
    ),
    spot_check("m+1", m + 1),
    spot_check("2sqrt(m)", 2 * sqrt(m)),
    spot_check("xi", xi(m)),
]
