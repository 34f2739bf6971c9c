"""The engine: the two-sided p-value

exactbound/distributions/binomial/p_values.py finds the run of counts that are likelier than k, and adds the two tails
outside it.
"""

from fractions import Fraction
from math import comb

from exactbound import binomial_pvalue
from proofs.checker.domains import whole
from proofs.checker.functions import choose, computed, let
from proofs.notation import any_p, b, j, k, m, p, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

odds = p / (1 - p)
ratio = let("r", (m - j) / (j + 1) * odds)
neighbours = [whole(j, 0), whole(m, j + 1)]


def _by_definition(k: int, m: int, p: Fraction) -> Fraction:
    terms = [comb(m, j) * p**j * (1 - p) ** (m - j) for j in range(m + 1)]
    return sum((each for each in terms if each <= terms[k]), Fraction(0))


P = computed(
    "P", (k, m, p), "the sum of all b(j, m, p) that are at most b(k, m, p), in exact fractions", _by_definition
)

STEPS = [
    holds("The ratio of neighbouring terms.", b(j + 1, m, p) == ratio * b(j, m, p), given=[*neighbours, any_p]),
    *with_control(
        holds(
            "It is above 1 just when j + 1 < (m + 1)·p.",
            ratio - 1 == ((m + 1) * p - (j + 1)) / ((j + 1) * (1 - p)),
            given=[*neighbours, any_p],
        ),
        "The same with m·p.",
        ratio - 1 == (m * p - (j + 1)) / ((j + 1) * (1 - p)),
    ),
    cited(
        "So the terms rise strictly and then fall strictly, with at most one tie at the top. If k ≤ (m + 1)·p ≤ k + 1, "
        "no count is likelier than k, and the p-value is 1. If k lies below that, the likelier counts are one run that "
        "starts at k + 1. If it lies above, errors and successes change places."
    ),
    *with_control(
        holds(
            "The ratio of any two terms. Its coefficients are short if j is near k, so a tie is decided exactly.",
            b(j, m, p) / b(k, m, p) == choose(m - k, j - k) / choose(j, j - k) * odds ** (j - k),
            given=[whole(k, 0), whole(j, k + 1), whole(m, j), any_p],
        ),
        "The same without the divisor.",
        b(j, m, p) / b(k, m, p) == choose(m - k, j - k) * odds ** (j - k),
    ),
    holds(
        "For mirror images it is a power of the odds, so they tie just at p = 1/2.",
        b(m - k, m, p) / b(k, m, p) == odds ** (m - 2 * k),
        given=[whole(k, 0), whole(m, 2 * k + 1), any_p],
    ),
    SpotCheck("binomial_pvalue", x == P(k, m, p), [whole(k, 0), whole(m, k), any_p], binomial_pvalue),
]
