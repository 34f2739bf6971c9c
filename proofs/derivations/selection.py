"""The best of n candidates on one test set

Each candidate gets the test set bound at δ/n. That is Occam's razor (Theorem 4.1) with the uniform prior 1/n.
"""

from fractions import Fraction

from exactbound import occam_upper
from proofs.checker.calculus import total
from proofs.checker.domains import whole
from proofs.notation import B, any_delta, delta, j, k, m, n, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

STEPS = [
    cited(
        "No candidate depends on the test set, so by Theorem 3.3 the bound of each fails with a chance of at most its "
        "level. A candidate that was tuned on the test scores does depend on it.",
        in_coq="Theorems.test_set_upper",
    ),
    *with_control(
        holds("The levels add up to δ.", total(delta / n, j, 1, n) <= delta, given=[whole(n, 1), any_delta]),
        "Each candidate keeps the whole of δ.",
        total(delta, j, 1, n) <= delta,
    ),
    cited(
        "By the union bound, all n bounds hold together except with the chance δ, however the candidates' errors "
        "depend on each other. So that of the one selected holds, by whatever rule it was picked.",
        in_coq="Theorems.occam_upper",
    ),
    SpotCheck(
        "occam_upper with the prior 1/n",
        B(k, m, x) == delta / n,
        [whole(k, 0), whole(m, k + 1), whole(n, 2), any_delta],
        lambda k, m, n, delta: occam_upper(k, m, delta, prior=Fraction(1, n)),
    ),
]
