"""The bound on a loss in [0, 1] (Hoeffding 1963, Theorem 1)

If the true mean is p, the mean of m losses is at most q < p with a chance of at most exp(−m·KL(q‖p)).
"""

from exactbound import loss_lower, loss_upper
from proofs.checker.calculus import at, d
from proofs.checker.domains import above, between, real, whole
from proofs.checker.functions import define, exp, let, ln
from proofs.checker.rules import convexity
from proofs.checker.terms import number, variable
from proofs.notation import KL, any_p, delta, m, p, q, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

lam = variable("λ")
chord = define("c", (t,), t * exp(-lam) + 1 - t)
room = chord(t) - exp(-lam * t)
f = define("f", (lam,), lam * q + ln(p * exp(-lam) + 1 - p))
best = let("λ*", ln(p * (1 - q) / (q * (1 - p))))
any_q, any_loss = between(q, 0, 1), between(t, 0, 1, "[]")
sizes = [whole(m, 5), between(delta, number("0.01"), 1)]

STEPS = [
    holds(
        "The chord c meets the exponential at the losses 0 and 1.",
        at(room, t, 0) == 0,
        at(room, t, 1) == 0,
        given=[real(lam)],
    ),
    *with_control(
        holds("The room between them is concave.", d(room, t, 2) <= 0, given=[real(lam), any_loss]),
        "It is convex.",
        d(room, t, 2) >= 0,
    ),
    cited(
        "So exp(−λt) ≤ c(t) on [0, 1]. The chord is linear, so the mean of exp(−λ·loss) is at most c(p), as for a "
        "coin. By independence and Markov's inequality, for λ > 0 the chance is at most exp(λmq)·c(p)^m."
    ),
    holds(
        "That is the m-th power of an exponential.",
        exp(lam * q) * chord(p) == exp(f(lam)),
        given=[any_q, any_p, real(lam)],
    ),
    holds("Its minimum.", f(lam) >= f(best), given=[any_q, any_p, real(lam)], by=[convexity(lam, best)]),
    holds("That λ is positive, as Markov's inequality needs.", best > 0, given=[any_q, between(p, q, 1)]),
    *with_control(
        holds("The value at the minimum.", f(best) == -KL(q, p), given=[any_q, any_p]),
        "The same with the arguments of KL swapped.",
        f(best) == -KL(p, q),
    ),
    holds(
        "At q = 0, the bound c(p)^m tends to the same value as λ grows.",
        ln(1 - p) == -KL(0, p),
        chord(p) - (1 - p) == p * exp(-lam),
        given=[any_p, above(lam, 0)],
    ),
    cited(
        "The upper bound fails just when the mean q is below p and KL(q‖p) > ln(1/δ)/m. KL falls as q rises to p, so "
        "those means lie below the q at which it equals ln(1/δ)/m, if there are any. Their chance is at most δ. At "
        "p = 0 or 1 the loss is constant, and the bound holds. The loss 1 − t gives the lower bound."
    ),
    SpotCheck("loss_upper", KL(q, x) == ln(1 / delta) / m, [between(q, 0, number("0.9")), *sizes], loss_upper),
    SpotCheck("loss_lower", KL(q, x) == ln(1 / delta) / m, [between(q, number("0.1"), 1), *sizes], loss_lower),
]
