"""The shape of the binary KL divergence

KL(q‖p) is monotone in p on each side of q, so kl_upper and kl_lower each have one root to find. Here 0·ln 0 = 0.
"""

from exactbound import binary_kl, kl_lower, kl_upper
from proofs.checker.calculus import d
from proofs.checker.domains import between
from proofs.checker.terms import number
from proofs.notation import KL, any_p, p, q, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import holds, with_control

any_q = between(q, 0, 1, "[]")
budget = between(t, 0, 1)

STEPS = [
    holds("The slope in p.", d(KL(q, p), p) == (p - q) / (p * (1 - p)), given=[any_q, any_p]),
    holds("It rises above q.", d(KL(q, p), p) > 0, given=[between(q, 0, 1, "[)"), between(p, q, 1)]),
    *with_control(
        holds("It falls below q.", d(KL(q, p), p) < 0, given=[between(q, 0, 1, "(]"), between(p, 0, q)]),
        "It rises there too.",
        d(KL(q, p), p) > 0,
    ),
    holds("It is 0 at q.", KL(q, q) == 0, given=[any_q]),
    *with_control(
        holds("The lower inverse mirrors the upper.", KL(q, p) == KL(1 - q, 1 - p), given=[any_q, any_p]),
        "Only q is mirrored.",
        KL(q, p) == KL(1 - q, p),
    ),
    SpotCheck("binary_kl", x == KL(q, p), [any_q, any_p], binary_kl),
    SpotCheck("kl_upper", KL(q, x) == t, [between(q, 0, number("0.9")), budget], kl_upper),
    SpotCheck("kl_lower", KL(1 - q, 1 - x) == t, [between(q, number("0.1"), 1), budget], kl_lower),
]
