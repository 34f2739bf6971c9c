"""The relative entropy Chernoff bound (Lemma 3.5)

For k/m < p, B(k, m, p) ≤ exp(−m·KL(k/m‖p)).
"""

from fractions import Fraction

from exactbound import binary_kl
from proofs.checker.calculus import at, d, total
from proofs.checker.domains import between, each, real, whole
from proofs.checker.functions import define, exp, let, ln
from proofs.checker.rules import convexity
from proofs.checker.terms import variable
from proofs.notation import KL, any_p, b, j, k, m, p, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

lam = variable("λ")
counts = [whole(k, 1), whole(m, k + 1)]
one_coin = p * exp(-lam) + 1 - p
f = define("f", (lam,), lam * (k / m) + ln(one_coin))
best = let("λ*", ln(p * (1 - k / m) / (k / m * (1 - p))))

STEPS = [
    cited(
        "Markov's inequality: for λ > 0, B(k, m, p) ≤ exp(λk)·E exp(−λX), where X counts the errors.",
        in_coq="Chernoff.tail_by_moment, with the power below; Theorems.chernoff is the whole lemma",
    ),
    holds(
        "The moment generating function of one coin.",
        total(b(j, 1, p) * exp(-lam * j), j, 0, 1) == one_coin,
        given=[any_p, real(lam)],
    ),
    cited("By independence, that of m coins is its m-th power.", in_coq="Chernoff.tail_by_moment"),
    holds(
        "That power, directly.",
        total(b(j, m, p) * exp(-lam * j), j, 0, m) == one_coin**m,
        given=[each(m, 1, 5), any_p, real(lam)],
    ),
    holds(
        "So the bound is an exponential.",
        exp(lam * k) * one_coin**m == exp(m * f(lam)),
        given=[*counts, any_p, real(lam)],
    ),
    *with_control(
        holds("The stationary point.", at(d(f(lam), lam), lam, best) == 0, given=[*counts, any_p]),
        "The same with its sign flipped.",
        at(d(f(lam), lam), lam, -best) == 0,
    ),
    holds("It is the minimum.", f(lam) >= f(best), given=[*counts, any_p, real(lam)], by=[convexity(lam, best)]),
    holds("It is positive, as Markov's inequality needs, above k/m.", best > 0, given=[*counts, between(p, k / m, 1)]),
    holds("It is not positive anywhere else.", best <= 0, given=[*counts, between(p, 0, k / m, "(]")]),
    *with_control(
        holds("The value at the minimum.", f(best) == -KL(k / m, p), given=[*counts, any_p]),
        "The same with KL as the lemma prints it.",
        f(best) == -(k / m * ln(k / m) + (1 - k / m) * ln((1 - k / m) / (1 - p))),
    ),
    holds(
        "At k = 0 there is no stationary point, and the lemma is an equality.",
        b(0, m, p) == exp(-m * KL(0, p)),
        given=[whole(m, 1), any_p],
    ),
    SpotCheck("binary_kl(k/m, p)", x == -f(best), [*counts, any_p], lambda k, m, p: binary_kl(Fraction(k, m), p)),
]
