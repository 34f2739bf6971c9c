"""Draws each function's arguments in each regime. The floats computed here only choose where to look."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.distributions.guesses import kl_drop, normal_quantile
from exactbound.inputs import read_choice
from exactbound.numerics.real import Real
from exactbound.registry import FUNCTIONS
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.cases import ties
from exactbound.testing.cases.hard_to_round import harden
from exactbound.testing.cases.regimes import (
    SITUATIONS,
    TYPED_RATES,
    Situation,
    edge_probability,
    nudged,
    on_round_grid,
    spread,
)
from exactbound.testing.truth import Truth

REGIMES = (
    "ordinary",
    "edges",
    "few-errors",
    "tiny-delta",
    "delta-near-1",
    "near-underflow",
    "round-numbers",
    "ties",
    "hard-to-round",
)

# Turns a situation into arguments, or gives None if it has no counterpart for this function.
Translation: TypeAlias = Callable[[Random, str, Situation], Arguments | None]

_TYPED_SCORES = (0.5, 1.0, 1.28, 1.645, 1.96, 2.0, 2.326, 2.576, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 20.0, 30.0)
_TYPED_BUDGETS = (1e-6, 1e-5, 1e-4, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, 1.0, 2.0, 10.0)
_TYPED_BITS = (1, 8, 10, 32, 64, 100, 128, 256, 1000, 1024, 10**4, 10**5, 10**6)


def _rate(k: int, m: int, log_tail: float, *, above: bool) -> float:
    """About the p at which Pr[X > k] if `above`, and otherwise Pr[X ≤ k], is e^log_tail ≤ 1/2."""
    # The Chernoff bound overstates a tail by about the factor z·√(2π) that it would for a Gaussian.
    nats = max(-log_tail - math.log(2 - 4 * math.pi * log_tail) / 2, 0.01)
    return _at_divergence((k + 1) / (m + 1), nats / (m + 1), below=above)


def _at_divergence(q: float, budget: float, *, below: bool) -> float:
    """About the p, on one side of q, with KL(q‖p) = budget."""
    if below:
        return q * math.exp(-kl_drop(1 - q, q, budget))
    return q - (1 - q) * math.expm1(-kl_drop(q, 1 - q, budget))


def _smaller_tail(delta: float) -> float:
    return math.log(min(delta, 1 - delta))


def _tail(
    random: Random, regime: str, situation: Situation, *, above: bool | None, logarithm: bool = False
) -> Arguments | None:
    """δ is about the size of the tail. `above` says which tail that is, or None for either."""
    k, m, delta = situation
    if regime == "edges":
        return k, m, edge_probability(random)
    if k >= m or delta == 1:
        return None
    if above is None or regime in ("ordinary", "few-errors", "round-numbers", "hard-to-round"):
        above = random.random() < 0.5
    # A logarithm is the way to reach tails that no float can hold.
    depth = spread(random, 0, 2) if logarithm and regime == "tiny-delta" else 1
    p = _rate(k, m, _smaller_tail(delta) * depth, above=above != (delta > 0.5))
    if regime == "round-numbers":
        p = nudged(random, float(f"{p:.{random.randint(1, 2)}g}"))
    return (k, m, p) if 0 < p < 1 else None


def _log_tail(random: Random, regime: str, situation: Situation, *, above: bool) -> Arguments | None:
    # Near underflow, either the tail is that small, or its logarithm is, because the other tail is.
    return _tail(random, regime, situation, above=None if regime == "near-underflow" else above, logarithm=True)


def _quantile(random: Random, regime: str, situation: Situation) -> Arguments | None:
    k, m, delta = situation
    if regime == "edges":
        return edge_probability(random), m, edge_probability(random)
    if regime == "round-numbers":
        return delta, m, k / m if random.random() < 0.5 else nudged(random, random.choice(TYPED_RATES))
    either_end = regime in ("ordinary", "few-errors") and random.random() < 0.5
    return 1 - delta if either_end else delta, m, (k + random.random()) / (m + 1)


def _limit(random: Random, regime: str, situation: Situation) -> Arguments:
    return tuple(situation)


def _occam(random: Random, regime: str, situation: Situation) -> Arguments:
    """The level that a regime speaks of is δ·2^−bits."""
    k, m, delta = situation
    if regime == "edges":
        bits = random.choice((0, 0, 2.0**-53, 1, 1022, 1074, 1075))
    elif regime == "round-numbers":
        bits = random.choice(_TYPED_BITS)
    elif regime == "delta-near-1":
        bits = random.choice((0, (1 - delta) * random.random()))
    elif regime == "near-underflow":
        usual = spread(random, -3, -1)
        delta, bits = usual, math.log2(usual) - math.log2(delta)
    elif regime == "tiny-delta":
        delta, bits = random.choice((delta, 0.05)), spread(random, 1.5, 6)
    else:
        bits = spread(random, 0, 2)
    fractional = regime in ("edges", "delta-near-1") or random.random() < 0.5
    return k, m, delta, float(bits if fractional else round(bits))


def _kl_inverse(random: Random, regime: str, situation: Situation) -> Arguments:
    """The observed rate k/m and the budget ln(1/δ)/m of the Chernoff bound."""
    k, m, delta = situation
    if regime == "edges":
        return edge_probability(random), random.choice((edge_probability(random), 36.0, 37.5, 700.0, 750.0))
    if regime == "round-numbers" and random.random() < 0.5:
        return nudged(random, random.choice(TYPED_RATES)), nudged(random, random.choice(_TYPED_BUDGETS))
    if regime == "near-underflow":
        # Tiny arguments, or a lower root of about e^(−budget/q) that is tiny.
        q = (k + 1) / (m + 1)
        return random.choice(((delta, delta * spread(random, 0, 2)), (q, delta), (q, -q * math.log(delta))))
    return k / m, abs(math.log(delta)) / m


def _kl(random: Random, regime: str, situation: Situation) -> Arguments | None:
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
    p = _at_divergence(q, -math.log(delta) / m, below=random.random() < 0.5)
    return (q, p) if 0 < p < 1 else None


def _score(random: Random, regime: str, situation: Situation) -> Arguments:
    """The x whose Gaussian tail is about δ."""
    sign = random.choice((-1, 1))
    if regime == "edges":
        return (sign * random.choice((0.0, spread(random, -323, -15), spread(random, 1.6, 300), 40.0, 100.0)) + 0.0,)
    if regime == "round-numbers":
        return (sign * nudged(random, random.choice(_TYPED_SCORES)),)
    if regime not in ("ordinary", "hard-to-round"):
        sign = -1 if situation.delta > 0.5 else 1
    return (sign * normal_quantile(_smaller_tail(situation.delta)),)


@dataclass(frozen=True)
class _Family:
    translate: Translation
    moved: int  # the argument that the search for hard cases moves
    tie: Callable[[Random], ties.Tie] | None = None  # None where all but trivial values are irrational
    has_counts: bool = True


_FAMILIES = {
    "binomial_pmf": _Family(partial(_tail, above=None), 2, ties.term),
    "binomial_cdf": _Family(partial(_tail, above=False), 2, partial(ties.tail, above=False)),
    "binomial_sf": _Family(partial(_tail, above=True), 2, partial(ties.tail, above=True)),
    "binomial_logcdf": _Family(partial(_log_tail, above=False), 2),
    "binomial_logsf": _Family(partial(_log_tail, above=True), 2),
    "binomial_ppf": _Family(_quantile, 0, partial(ties.quantile, above=False)),
    "binomial_isf": _Family(_quantile, 0, partial(ties.quantile, above=True)),
    "binomial_upper": _Family(_limit, 2, partial(ties.limit, upper=True)),
    "binomial_lower": _Family(_limit, 2, partial(ties.limit, upper=False)),
    "binary_kl": _Family(_kl, 1),
    "kl_upper": _Family(_kl_inverse, 1),
    "kl_lower": _Family(_kl_inverse, 1),
    "gaussian_tail": _Family(_score, 0, has_counts=False),
    "occam_upper": _Family(_occam, 2, ties.occam),
}


def regimes_of(function: Definition) -> tuple[str, ...]:
    family = _FAMILIES[function.name]
    absent = {"ties": family.tie is None, "few-errors": not family.has_counts}
    return tuple(regime for regime in REGIMES if not absent.get(regime))


def read_regimes(function: Definition, regimes: object) -> tuple[str, ...]:
    """One regime or several; None or none at all stands for every one that the function has."""
    known = regimes_of(function)
    given = () if regimes is None else regimes if isinstance(regimes, list | tuple | set | frozenset) else (regimes,)
    chosen = {read_choice(f"a regime of {function.name}", regime, known) for regime in given}
    return tuple(regime for regime in known if regime in chosen or not chosen)


def draw(
    function: Definition, regime: str, random: Random, grid_turn: int | None = None
) -> tuple[Arguments, Real] | None:
    """One try at valid arguments and their value. With `grid_turn`, round numbers take their counts from the grid."""
    family = _FAMILIES[function.name]
    if regime == "ties" and family.tie is not None:
        return family.tie(random)
    situation = SITUATIONS[regime](random) if grid_turn is None else on_round_grid(random, grid_turn)
    if regime == "hard-to-round" and function.returns_count:
        arguments = _beside_a_step(function, random, situation)
    else:
        arguments = family.translate(random, regime, situation)
        if regime == "hard-to-round" and arguments is not None:
            arguments = harden(function, arguments, family.moved)
    return None if arguments is None else (arguments, recipe_at(function, arguments))


def _beside_a_step(function: Definition, random: Random, situation: Situation) -> Arguments | None:
    """A level that is one of the two floats around a tail, where the quantile steps from k to k + 1."""
    arguments = _tail(random, "ordinary", situation, above=None)
    if arguments is None:
        return None
    tail = recipe_at(FUNCTIONS["binomial_sf" if function.name == "binomial_isf" else "binomial_cdf"], arguments)
    return random.choice(Truth.of(tail, None).floats(lenient=True)[1:]), *arguments[1:]
