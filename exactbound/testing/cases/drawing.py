"""Draws any function's arguments in any of its regimes."""

from collections.abc import Sequence, Set
from random import Random
from typing import TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.inputs import read_choice
from exactbound.numerics.real import Real
from exactbound.testing.calls import Arguments, recipe_at
from exactbound.testing.cases.families import CASES
from exactbound.testing.cases.hard_to_round import harden
from exactbound.testing.cases.regimes import REGIMES, SITUATIONS, on_round_grid

Regimes: TypeAlias = str | Sequence[str] | Set[str]


def regimes_of(function: Definition) -> tuple[str, ...]:
    cases = CASES[function.name]
    absent = (*cases.lacks, "ties") if cases.exact is None else cases.lacks
    return tuple(regime for regime in REGIMES if regime not in absent)


def each_regime(regimes: object) -> list[object]:
    """None, one regime or several, as a list that is still unread."""
    if regimes is None:
        return []
    if isinstance(regimes, Sequence | Set) and not isinstance(regimes, str | bytes):
        return list(regimes)
    return [regimes]


def read_regimes(function: Definition, regimes: object) -> tuple[str, ...]:
    """One regime or several; None or none at all stands for every one that the function has."""
    known = regimes_of(function)
    chosen = {read_choice(f"a regime of {function.name}", regime, known) for regime in each_regime(regimes)}
    return tuple(regime for regime in known if regime in chosen or not chosen)


def draw(function: Definition, regime: str, random: Random, grid_turn: int | None) -> tuple[Arguments, Real] | None:
    """One try at valid arguments and their value. With `grid_turn`, round numbers take their counts from the grid."""
    cases = CASES[function.name]
    if regime == "ties" and cases.exact is not None:
        return cases.exact(random)
    situation = SITUATIONS[regime](random) if grid_turn is None else on_round_grid(random, grid_turn)
    arguments = cases.draw(random, regime, situation)
    if regime == "hard-to-round" and arguments is not None and cases.moved is not None:
        arguments = harden(function, arguments, function.arguments.index(cases.moved))
    return None if arguments is None else (arguments, recipe_at(function, arguments))
