"""The PAC-Bayes bound (Lemma 5.3 and Theorem 5.1)

Lemma 5.3 is proved here by the joint convexity of KL, in place of the step that the tutorial prints.
"""

from exactbound import discrete_kl
from proofs.checker.calculus import at, d
from proofs.checker.domains import above, between, each, real, whole
from proofs.checker.functions import choose, define, exp, let, ln, times_ln
from proofs.checker.rules import convexity
from proofs.checker.terms import variables
from proofs.notation import KL, any_p, b, k, m, p, q, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

u, v, w, P, Q, G, Z = variables("u v w P Q G Z")
H = define("H", (q,), -times_ln(q, q) - times_ln(1 - q, 1 - q))
counts = [whole(k, 1), whole(m, k + 1)]
bend = let("κ", at(d(KL(q + t * u, p + t * v), t, 2), t, 0))
direction = [between(q, 0, 1), any_p, real(u), real(v)]
positives = [above(P, 0), above(Q, 0), above(w, 0), above(Z, 0)]

STEPS = [
    holds(
        "The binomial coefficient, measured against the entropy, is a probability.",
        choose(m, k) / exp(m * H(k / m)) == b(k, m, k / m),
        given=counts,
    ),
    cited("A probability is at most 1, so C(m, k) ≤ exp(m·H(k/m)). At k = 0 and k = m both sides are 1."),
    holds("That bound, directly.", choose(m, k) <= exp(m * H(k / m)), given=[each(m, 1, 12), each(k, 0, m)]),
    holds(
        "So ln(1/b) is at least m·KL for each classifier: the last two terms here add up to at least 0.",
        ln(1 / b(k, m, p)) == m * KL(k / m, p) + m * H(k / m) - ln(choose(m, k)),
        given=[*counts, any_p],
    ),
    holds(
        "The second derivative of KL in any direction (u, v) is a sum of squares.",
        bend == (u * p - v * q) ** 2 / (q * p**2) + (u * (1 - p) - v * (1 - q)) ** 2 / ((1 - q) * (1 - p) ** 2),
        given=direction,
    ),
    *with_control(
        holds(
            "That sum is at least 0, so KL is jointly convex.",
            (u * p - v * q) ** 2 / (q * p**2) + (u * (1 - p) - v * (1 - q)) ** 2 / ((1 - q) * (1 - p) ** 2) >= 0,
            given=direction,
        ),
        "The cross-entropy alone is jointly convex, as the printed proof needs.",
        at(d(KL(q + t * u, p + t * v) + H(q + t * u), t, 2), t, 0) >= 0,
    ),
    cited(
        "Jensen's inequality, with limits at the edges: the mean of KL over Q is at least KL of the means.",
        in_coq="Divergence.kl_convex",
    ),
    *with_control(
        holds(
            "The change of measure, at one classifier. With w = 1/b, and Z its mean under P, G = P·w/Z sums to 1.",
            Q * ln(Q / (P * w / Z)) == Q * ln(Q / P) - Q * ln(w) + Q * ln(Z),
            given=positives,
        ),
        "The same with the sign of ln Z flipped.",
        Q * ln(Q / (P * w / Z)) == Q * ln(Q / P) - Q * ln(w) - Q * ln(Z),
    ),
    holds(
        "Its left side is at least a difference that sums to 0.",
        Q * ln(Q / G) >= Q - G,
        given=[above(G, 0), above(Q, 0)],
        by=[convexity(Q, G)],
    ),
    cited(
        "Sum over the classifiers: the mean of ln w over Q is at most KL(Q‖P) + ln Z. Lemma 5.3 bounds the left "
        "side and Lemma 5.2 bounds Z, which is Theorem 5.1. With w = exp(m·KL) the constant is ξ(m).",
        in_coq="Divergence.change_of_measure and Theorems.pac_bayes, with w = exp(m·KL)",
    ),
    SpotCheck(
        "discrete_kl of (q, 1 − q) from (p, 1 − p)",
        x == KL(q, p),
        [between(q, 0, 1, "[]"), any_p],
        lambda q, p: discrete_kl([q, 1 - q], [p, 1 - p]),
    ),
]
