"""Erratum: the construction of Theorem 6.2 misses δ − δ²

Both claims of the theorem are true as stated, but its proof needs another construction. A subset that leaves out n
examples has the level d = δ/(m·C(m, n)). The repair puts its classifier's true error just above
U(min(⌊kn/m⌋, n − 1), n, d). For k ≥ m − 1 that is just above U(n − 1, n, d), and this one case proves the theorem.
"""

from proofs.checker.calculus import total
from proofs.checker.domains import between, each, whole
from proofs.checker.functions import choose, computed, define, let, rounds_to
from proofs.checker.terms import number, term, variable
from proofs.derivations.tightness import ceiling, level
from proofs.errata import subsets
from proofs.notation import B, U, any_delta, any_p, b, delta, j, k, m, n, p
from proofs.steps import cited, holds, refuted, with_control

arguments = (m, k, delta)
printed = computed(
    "printed", arguments, "the chance that some subset fails, with true errors U(k, m, d)", subsets.printed_rate
)
rescaled = computed("rescaled", arguments, "the same with true errors U(⌊kn/m⌋, n, d)", subsets.rescaled_rate)
repaired = computed("repaired", arguments, "the same with the repaired true errors", subsets.repaired_rate)
best = computed(
    "best", arguments, "the chance that the subset with the least bound fails, once repaired", subsets.best_subset_rate
)
room = computed("room", (m, delta), "the least distance from 1 to U(n − 1, n, d)", subsets.least_room)

tenth, half = number("0.1"), number("0.5")
target = tenth - tenth**2
RATES = [
    (2, 0, "0.0969062500", "0.0797625787"),
    (3, 1, "0.0960139546", "0.0877110325"),
    (4, 1, "0.0956392519", "0.0761374609"),
    (6, 2, "0.0953546716", "0.0583116110"),
    (20, 5, "0.0951752077", "0.0186490108"),
    (100, 10, "0.0951630439", "0.0035752125"),
]

any_level = variable("d")
share = let("c", 1 - delta / 4)
true_error = define("t", (n, any_level, delta), (1 - share * any_level) ** (1 / n))
error = true_error(n, any_level, delta)

PROOF = [
    cited(
        "The theorem asks only that some distribution and learner exist, and k is in neither of its conclusions. So "
        "one construction for each m and δ serves every k. Let the label be a fair coin. Give each subset that leaves "
        "out n ≥ 1 positions a feature of its own, which differs from the label independently with chance "
        "t(n, d(n), δ). The learner sees a subset's positions, as in the printed proof, and predicts with its feature."
    ),
    holds(
        "That chance lies strictly between 0 and 1.",
        error > 0,
        error**n < 1,
        given=[whole(n, 1), any_delta, between(any_level, 0, 1, "(]")],
    ),
    *with_control(
        holds(
            "A classifier gets some of its n examples right with chance c·d, which is below its level.",
            1 - b(n, n, error) == share * any_level,
            1 - b(n, n, error) < any_level,
            given=[whole(n, 1), any_delta, between(any_level, 0, 1, "(]")],
        ),
        "The chance is the whole level.",
        1 - b(n, n, error) == any_level,
    ),
    cited(
        "So for j < n errors the tail B(j, n, t) is at most c·d. The tail falls as the true error grows, so "
        "U(j, n, d) < t and the bound fails. At n errors the bound is 1, as it is for the subset that leaves nothing "
        "out. So a subset fails just when its bound is below 1."
    ),
    holds("That tail, directly.", B(n - 1, n, p) == 1 - b(n, n, p), given=[each(n, 1, 6), any_p]),
    *with_control(
        holds(
            "Those bounds, directly.",
            U(j, n, level(n)) < true_error(n, level(n), delta),
            U(n, n, level(n)) == 1,
            given=[each(delta, 1, 1), each(m, 1, 5), each(n, 1, m), each(j, 0, n - 1)],
        ),
        "The bound also fails at one error more.",
        U(j + 1, n, level(n)) < true_error(n, level(n), delta),
    ),
    holds(
        "The subsets' chances of failing add up to c·δ.",
        total(choose(m, n) * share * level(n), n, 1, m) == share * delta,
        given=[whole(m, 1), any_delta],
    ),
    cited(
        "The subsets fail independently, since their features err independently. By the induction in the derivation "
        "named tightness, none fails with chance at most h(c·δ)."
    ),
    *with_control(
        holds("That gives the first claim.", 1 - ceiling(share * delta) > delta - delta**2, given=[any_delta]),
        "Half of each level would be enough.",
        1 - ceiling(delta / 2) > delta - delta**2,
    ),
    cited(
        "If some subset fails, its bound is below 1. Then so is the least bound, and every subset that has it fails, "
        "however ties are broken. So the second claim is about the same event as the first, and is true too."
    ),
]

STEPS = [
    refuted(
        "The printed construction reaches δ − δ².",
        printed(4, 1, tenth) > target,
        rounds_to(printed(4, 1, tenth), "0.0082592459"),
    ),
    refuted(
        "It does so if its error rate k/m is applied to the n examples left out.",
        rescaled(4, 1, tenth) > target,
        rounds_to(rescaled(4, 1, tenth), "0.0014199896"),
    ),
    *with_control(
        holds(
            "The repaired construction reaches it.",
            repaired(m, k, tenth) > target,
            given=[each(m, 1, 6), each(k, 0, m)],
        ),
        "It reaches δ.",
        repaired(m, k, tenth) > tenth,
    ),
    holds("Its rates.", *(rounds_to(repaired(m, k, tenth), some) for m, k, some, _ in RATES)),
    refuted(
        "The repaired construction serves for the second claim whatever k it is built with.",
        best(4, 1, tenth) > target,
        *(rounds_to(best(m, k, tenth), rate) for m, k, _, rate in RATES),
    ),
    holds(
        "With a small k it can serve at a larger δ.",
        best(4, 1, half) > half - half**2,
        rounds_to(best(4, 1, half), "0.2949656147"),
    ),
    *PROOF,
    *with_control(
        holds(
            "The second claim, directly, on the repaired construction with k ≥ m − 1.",
            best(m, k, tenth) > target,
            given=[each(m, 1, 6), each(k, m - 1, m)],
        ),
        "Building it with k = 0 does as well.",
        best(m, 0, tenth) > target,
    ),
    holds(
        "With k = m − 1, a true error is too near to 1 for a float at m = 43, and not yet at 42.",
        room(43, tenth) < term(2) ** -53,
        room(42, tenth) > term(2) ** -53,
    ),
]
