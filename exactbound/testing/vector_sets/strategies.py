"""Hypothesis strategies for the regimes. Hypothesis is imported only when one is asked for."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from exactbound.errors import MissingExtra
from exactbound.testing.calls import read_function
from exactbound.testing.cases.drawing import read_regimes
from exactbound.testing.vector_sets.generation import Vector, next_case, try_case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def vector_strategy(function: object, *, regimes: object = None) -> SearchStrategy[Vector]:
    """A strategy of vectors for a function, from one regime, from several, or by default from all."""
    try:
        from hypothesis import strategies
    except ImportError:
        raise MissingExtra("vector_strategy", "testing") from None
    entry = read_function(function)

    def build(regime: str, random: Random) -> Vector:
        # Hypothesis steers the first try, which lets it shrink. It could steer every later one astray too.
        case = try_case(entry, regime, random) or next_case(entry, regime, Random(random.getrandbits(32)))
        return case.vector(entry)

    chosen = strategies.sampled_from(read_regimes(entry, regimes))
    return strategies.builds(build, chosen, strategies.randoms(use_true_random=False))
