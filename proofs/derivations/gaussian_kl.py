"""The KL divergence between Gaussians

From its integral, for the margin bound and for gaussian_kl.
"""

from exactbound import gaussian_kl
from proofs.checker.calculus import integral
from proofs.checker.domains import above, real
from proofs.checker.functions import infinity, let, ln
from proofs.checker.terms import Term, variables
from proofs.notation import N, mu, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

mean_q, variance_q, mean_p, variance_p = variables("μ_q v_q μ_p v_p")
gaussians = [real(mean_q), above(variance_q, 0), real(mean_p), above(variance_p, 0)]
ratio = variance_q / variance_p
closed_form = let("K", ((mean_q - mean_p) ** 2 / variance_p + ratio - 1 - ln(ratio)) / 2)


def divergence(posterior: Term, prior: Term) -> Term:
    return integral(posterior * ln(posterior / prior), t, -infinity, infinity)


shifted = divergence(N(t, mu, 1), N(t, 0, 1))

STEPS = [
    *with_control(
        holds("A unit Gaussian, moved by μ.", shifted == mu**2 / 2, given=[real(mu)]),
        "The same without the half.",
        shifted == mu**2,
    ),
    holds(
        "Any two Gaussians on the line.",
        divergence(N(t, mean_q, variance_q), N(t, mean_p, variance_p)) == closed_form,
        given=gaussians,
    ),
    cited("KL adds over independent coordinates, and a spherical Gaussian is the same in any orthonormal basis."),
    SpotCheck("gaussian_kl", x == closed_form, gaussians, gaussian_kl),
]
