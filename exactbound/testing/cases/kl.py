"""The audit cases of the binary KL divergence and its inverses."""

import math
from random import Random

from exactbound.distributions.guesses import kl_drop
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.declaration import Cases, Peer
from exactbound.testing.cases.regimes import TYPED_RATES, Situation, edge_probability, nudged, spread
from exactbound.testing.dtypes import FLOAT32, FLOAT64

_TYPED_BUDGETS = (1e-6, 1e-5, 1e-4, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, 1.0, 2.0, 10.0)
# Around those at which 1 − e^−budget rounds to 1, and e^−budget to 0.
_EDGE_BUDGETS = {FLOAT64: (36.0, 37.5, 700.0, 750.0), FLOAT32: (16.0, 17.5, 87.0, 105.0)}


def at_divergence(q: float, budget: float, *, below: bool) -> float:
    """About the p, on one side of q, with KL(q‖p) = budget."""
    if below:
        return q * math.exp(-kl_drop(1 - q, q, budget))
    return q - (1 - q) * math.expm1(-kl_drop(q, 1 - q, budget))


def _divergence(random: Random, regime: str, situation: Situation) -> Arguments | None:
    """The rate k/m, and a p at which the divergence is about ln(1/δ)/m."""
    k, m, delta = situation
    q = k / m
    if regime == "edges":
        return edge_probability(random), edge_probability(random)
    if regime == "round-numbers":
        return random.choice((q, random.choice(TYPED_RATES))), nudged(random, random.choice(TYPED_RATES))
    if regime == "near-underflow":
        return random.choice(((q, delta), (delta, delta * spread(random, 0, 2)), (0.0, delta)))
    if not 0 < k < m:
        return None
    p = at_divergence(q, -math.log(delta) / m, below=random.random() < 0.5)
    return (q, p) if 0 < p < 1 else None


def _inverse(random: Random, regime: str, situation: Situation) -> Arguments:
    """The observed rate k/m and the budget ln(1/δ)/m of the Chernoff bound."""
    k, m, delta = situation
    if regime == "edges":
        return edge_probability(random), random.choice((edge_probability(random), *_EDGE_BUDGETS[situation.dtype]))
    if regime == "round-numbers" and random.random() < 0.5:
        return nudged(random, random.choice(TYPED_RATES)), nudged(random, random.choice(_TYPED_BUDGETS))
    if regime == "near-underflow":
        # Tiny arguments, or a lower root of about e^(−budget/q) that is tiny.
        q = (k + 1) / (m + 1)
        return random.choice(((delta, delta * spread(random, 0, 2)), (q, delta), (q, -q * math.log(delta))))
    return k / m, abs(math.log(delta)) / m


CASES = {
    "binary_kl": Cases(
        _divergence,
        moved="p",
        peers=(Peer("scipy", "from scipy.special import rel_entr", "rel_entr({q}, {p}) + rel_entr(1 - {q}, 1 - {p})"),),
    ),
    "kl_upper": Cases(_inverse, moved="budget"),
    "kl_lower": Cases(_inverse, moved="budget"),
}
