"""The anytime interval

After k errors in m examples, M is the mean over t in [0, 1] of the likelihood of t, divided by that of the true error
p. It is a martingale, so it is unlikely ever to reach 1/δ.
"""

from exactbound import anytime_interval
from proofs.checker.calculus import d, integral
from proofs.checker.domains import between, each, whole
from proofs.checker.functions import define, exp, ln
from proofs.checker.terms import number
from proofs.notation import KL, any_p, b, delta, k, m, p, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

M = define("M", (k, m), 1 / ((m + 1) * b(k, m, p)))
mixture = integral(t**k * (1 - t) ** (m - k), t, 0, 1) / (p**k * (1 - p) ** (m - k))
counts, inner_counts = [whole(k, 0), whole(m, k)], [whole(k, 1), whole(m, k + 1)]
peak = (m + 1) * b(k, m, k / m)
level = between(delta, 0, number("0.5"), "(]")

STEPS = [
    *with_control(
        holds("The mixture is a beta integral.", mixture == M(k, m), given=[each(m, 0, 6), each(k, 0, m), any_p]),
        "The same without the factor m + 1.",
        mixture == 1 / b(k, m, p),
    ),
    cited("That explains M, but nothing below rests on it: the next two steps hold for all counts."),
    holds("It starts at 1.", M(0, 0) == 1, given=[any_p]),
    *with_control(
        holds(
            "One more example leaves its mean unchanged.",
            p * M(k + 1, m + 1) + (1 - p) * M(k, m + 1) == M(k, m),
            given=[*counts, any_p],
        ),
        "The same with the two chances swapped.",
        (1 - p) * M(k + 1, m + 1) + p * M(k, m + 1) == M(k, m),
    ),
    cited(
        "Ville's inequality: a nonnegative martingale that starts at 1 ever reaches 1/δ with a chance of at most δ. "
        "Outside that one event, (m + 1)·b(k, m, p) > δ at every m. At p = 0 or 1 the term is always 1."
    ),
    holds(
        "The term rises up to k/m and then falls, so those p form an interval.",
        d(ln(b(k, m, p)), p) == (k - m * p) / (p * (1 - p)),
        given=[*counts, any_p],
    ),
    *with_control(
        holds(
            "In terms of KL. So the ends are the KL inverses at the budget ln((m + 1)·b(k, m, k/m)/δ)/m.",
            (m + 1) * b(k, m, p) == peak * exp(-m * KL(k / m, p)),
            given=[*inner_counts, any_p],
        ),
        "The same with the term at k/m taken as 1.",
        (m + 1) * b(k, m, p) == (m + 1) * exp(-m * KL(k / m, p)),
    ),
    holds(
        "At k = 0 and k = m, the term at k/m is 1.",
        b(0, m, p) == exp(-m * KL(0, p)),
        b(m, m, p) == exp(-m * KL(1, p)),
        given=[whole(m, 1), any_p],
    ),
    holds(
        "The budget is positive, since (m + 1)·b has the mean 1 over p and is not constant.",
        integral((m + 1) * b(k, m, t), t, 0, 1) == 1,
        peak > 1,
        given=[each(m, 1, 6), each(k, 0, m)],
    ),
    SpotCheck(
        "anytime_interval, lower end",
        (m + 1) * b(k, m, x) == delta,
        [whole(k, 1), whole(m, k), level],
        lambda k, m, delta: anytime_interval(k, m, delta).lower,
    ),
    SpotCheck(
        "anytime_interval, upper end",
        (m + 1) * b(k, m, x) == delta,
        [whole(k, 0), whole(m, k + 1), level],
        lambda k, m, delta: anytime_interval(k, m, delta).upper,
    ),
]
