"""The rate δ − δ², and the levels of the compression bound (Theorems 4.4, 6.1 and 6.2)

Independent events whose probabilities δ·P add up to δ have a union of probability at least δ − δ².
"""

from exactbound import compression_upper, occam_upper
from proofs.checker.calculus import total
from proofs.checker.domains import at_least, between, each, whole
from proofs.checker.functions import choose, define
from proofs.checker.terms import variables
from proofs.notation import B, any_delta, delta, k, m, n, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

s, prior, first, second = variables("s P P_1 P_2")
ceiling = define("h", (s,), 1 - s + s**2 / 2)
level = define("d", (n,), delta / (m * choose(m, n)))
some_fail = 1 - (1 - delta * first) * (1 - delta * second) * (1 - delta * (1 - first - second))

STEPS = [
    holds("With no events, the chance that none happens is h(0).", ceiling(0) == 1),
    holds(
        "One more event, of probability t, keeps that chance below h of the sum s of the probabilities.",
        ceiling(s) * (1 - t) <= ceiling(s + t),
        given=[at_least(s, 0), between(t, 0, 1, "[]")],
    ),
    cited(
        "By induction on the number of events, ∏(1 − δ·P) ≤ h(δ·ΣP), which is h(δ) when ΣP = 1. Less mass scales δ.",
        in_coq="Tightness.all_miss and Theorems.occam_tightness, for the problem built",
    ),
    holds("That leaves more than δ − δ² for the union.", 1 - ceiling(delta) > delta - delta**2, given=[any_delta]),
    *with_control(
        holds(
            "The same for three classifiers, directly.",
            some_fail >= delta - delta**2,
            given=[any_delta, between(first, 0, 1), between(second, 0, 1 - first)],
        ),
        "The union bound is attained.",
        some_fail >= delta,
    ),
    *with_control(
        holds(
            "The levels of Theorem 6.1 add up to δ over S′ ≠ S. There are C(m, n) subsets that leave n examples out.",
            total(choose(m, n) * level(n), n, 1, m) == delta,
            given=[whole(m, 1), any_delta],
        ),
        "The same with S′ = S counted.",
        total(choose(m, n) * level(n), n, 0, m) == delta,
    ),
    cited(
        "The union bound gives Theorem 6.1. At S′ = S the bound is 1, which cannot fail.", in_coq="Theorems.compression"
    ),
    SpotCheck(
        "occam_upper",
        B(k, m, x) == delta * prior,
        [whole(k, 0), whole(m, k + 1), between(delta, 0, 1), between(prior, 0, 1, "(]")],
        lambda k, m, delta, prior: occam_upper(k, m, delta, prior=prior),
    ),
    SpotCheck(
        "compression_upper, with n examples left out",
        B(k, n, x) == level(n),
        [whole(m, 1), each(n, 1, m), each(k, 0, n - 1), between(delta, 0, 1)],
        lambda m, n, k, delta: compression_upper(k, m, m - n, delta),
    ),
]
