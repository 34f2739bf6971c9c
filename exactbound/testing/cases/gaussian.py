"""The audit cases of the Gaussian distribution."""

from random import Random

from exactbound.distributions.guesses import normal_quantile
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.declaration import Cases, in_mpmath, in_scipy
from exactbound.testing.cases.regimes import Situation, edge_probability, nudged, spread

_TYPED_SCORES = (0.5, 1.0, 1.28, 1.645, 1.96, 2.0, 2.326, 2.576, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 20.0, 30.0)


def _score(random: Random, regime: str, situation: Situation) -> Arguments:
    """The x whose Gaussian tail is about δ."""
    sign = random.choice((-1, 1))
    if regime == "edges":
        return (sign * random.choice((0.0, spread(random, -323, -15), spread(random, 1.6, 300), 40.0, 100.0)) + 0.0,)
    if regime == "round-numbers":
        return (sign * nudged(random, random.choice(_TYPED_SCORES)),)
    if regime not in ("ordinary", "hard-to-round"):
        sign = -1 if situation.delta > 0.5 else 1
    return (sign * normal_quantile(situation.log_smaller_tail),)


def _level(random: Random, regime: str, situation: Situation) -> Arguments:
    if regime == "edges":
        # Beside 1/2 the value is near 0, where its relative error shows.
        return (random.choice((edge_probability(random), 0.5 + random.choice((-1, 1)) * spread(random, -16, -2))),)
    either_end = regime in ("ordinary", "round-numbers", "hard-to-round") and random.random() < 0.5
    return (1 - situation.delta if either_end else situation.delta,)


CASES = {
    "gaussian_tail": Cases(
        _score, moved="x", peers=(in_scipy("norm.sf", "{x}"), in_mpmath("ncdf(-mpf({x}))")), lacks=("few-errors",)
    ),
    "gaussian_isf": Cases(
        _level,
        moved="q",
        # mpmath has only erfinv, whose argument needs the digits to hold 1 − 2q.
        peers=(in_scipy("norm.isf", "{q}"), in_mpmath("workdps(400)(lambda: sqrt(2) * erfinv(1 - 2 * mpf({q})))()")),
        lacks=("few-errors",),
    ),
}
