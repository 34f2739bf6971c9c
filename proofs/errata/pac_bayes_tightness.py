"""Erratum: PAC-Bayes does not inherit the rate δ − δ² (Section 5.2)

The problem is that of Theorem 4.4, with m = 100, k = 10, δ = 0.1 and ten equally likely classifiers.
"""

from fractions import Fraction

from exactbound import Bound, kl_budget, pac_bayes_upper
from proofs.checker.functions import computed, rounds_to
from proofs.checker.terms import number
from proofs.notation import B, U, delta, k, m, n, xi
from proofs.steps import cited, holds, refuted, with_control


def single_classifier_bound(k: int, m: int, n: int, delta: Fraction) -> Bound:
    # kl_budget(1, 1/n) is ln n, the divergence of one classifier from the uniform prior.
    return pac_bayes_upper(Fraction(k, m), kl_budget(1, Fraction(1, n)), m, delta)


bound = computed(
    "bound",
    (k, m, n, delta),
    "pac_bayes_upper for one of n equally likely classifiers, with k errors",
    single_classifier_bound,
)
tenth = number("0.1")
target = tenth - tenth**2
error = U(10, 100, tenth / 10)
rate = 1 - (1 - B(4, 100, error)) ** 10

STEPS = [
    *with_control(
        holds(
            "Theorem 5.1 fails for a classifier just when it makes 4 errors or fewer.",
            bound(4, 100, 10, tenth) < error,
            bound(5, 100, 10, tenth) > error,
        ),
        "It fails at 10 errors, where Occam's bound begins to.",
        bound(10, 100, 10, tenth) <= error,
    ),
    refuted("It fails for some classifier at the rate δ − δ².", rate >= target, rounds_to(rate, "8.81732748e-5")),
    holds("The two bounds at 10 errors.", rounds_to(bound(10, 100, 10, tenth), "0.2736"), rounds_to(error, "0.1913")),
    cited(
        "The theorem holds with ξ(m) for m + 1. So as printed it fails with probability at most δ·ξ(m)/(m + 1).",
        in_coq="PacBayes.pac_bayes_with, for the first sentence",
    ),
    refuted(
        "That leaves room for some other problem to reach δ − δ².",
        tenth * xi(100) / 101 >= target,
        rounds_to(xi(100), "13.2099606302"),
    ),
]
