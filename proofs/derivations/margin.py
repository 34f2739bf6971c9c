"""The margin bound (Corollary 5.4)

The stochastic classifier errs with probability F̄(μγ) on an example of normalised margin γ. A kernel gives γ.
"""

import exactbound
from proofs.checker.calculus import integral, total
from proofs.checker.domains import between, each, real
from proofs.checker.functions import define, indexed, infinity, let, ln, sqrt
from proofs.checker.rules import logarithms
from proofs.checker.terms import term, variables
from proofs.notation import KL, N, delta, gaussian_tail, i, j, m, mu, n, t, x
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

gamma, other, r, u, v = variables("γ γ_2 r u v")
alpha, feature = indexed("α"), indexed("Φ")
along, across = gamma, let("s", sqrt(1 - gamma**2))
margin = between(gamma, -1, 1, "[]")
mistake = integral(N(t, mu * gamma, 1), t, -infinity, 0)

kernel = define("K", (i, j), total(feature(i, r) * feature(j, r), r, 1, n))
weight = define("w", (r,), total(alpha(i) * feature(i, r), i, 1, m))
sizes = [each(m, 1, 3), each(n, 1, 3)]

STEPS = [
    holds(
        "Draw the weight μ + u along w, and v across it towards x. Then y·(w′·x)/‖x‖ = μγ + (γu + sv), and "
        "γu + sv is one coordinate of a rotation, which leaves the density of (u, v) as it is.",
        N(along * u + across * v, 0, 1) * N(along * v - across * u, 0, 1) == N(u, 0, 1) * N(v, 0, 1),
        given=[margin, real(u), real(v)],
        by=[logarithms],
    ),
    cited("A rotation keeps areas, so γu + sv is a unit Gaussian."),
    holds("F̄ is its upper tail.", integral(N(t, 0, 1), t, x, infinity) == gaussian_tail(x), given=[real(x)]),
    *with_control(
        holds("The chance of a mistake.", mistake == gaussian_tail(mu * gamma), given=[real(mu), real(gamma)]),
        "The same with the margin's sign flipped.",
        mistake == gaussian_tail(-mu * gamma),
    ),
    *with_control(
        holds(
            "With m training points Φ[1], …, Φ[m] in n dimensions, and the example Φ[0], the dot product and the "
            "squared length of w need only the kernel, whatever the real numbers α and Φ are.",
            total(weight(r) * feature(term(0), r), r, 1, n) == total(alpha(i) * kernel(i, 0), i, 1, m),
            total(weight(r) ** 2, r, 1, n) == total(total(alpha(i) * alpha(j) * kernel(i, j), j, 1, m), i, 1, m),
            given=sizes,
        ),
        "The squared length without its cross terms.",
        total(weight(r) ** 2, r, 1, n) == total(alpha(i) ** 2 * kernel(i, i), i, 1, m),
    ),
    cited("By bilinearity the same holds at any size. So γ = y·Σ α[i]·K(i, 0)/√(K(0, 0)·ΣΣ α[i]·α[j]·K(i, j))."),
    cited("Theorem 5.1, with this error and KL(Q‖P) = μ²/2, is the corollary."),
    SpotCheck("gaussian_tail", x == gaussian_tail(t), [real(t)], exactbound.gaussian_tail),
    SpotCheck(
        "margin_upper, on m margins γ and m margins γ_2",
        KL((gaussian_tail(mu * gamma) + gaussian_tail(mu * other)) / 2, x)
        == (mu**2 / 2 + ln((2 * m + 1) / delta)) / (2 * m),
        [each(m, 5, 40), margin, between(other, 0, 1), between(mu, 0, 6), between(delta, 0, 1)],
        lambda m, first, second, mu, delta: exactbound.margin_upper([first, second] * m, delta, mu=mu),
    ),
]
