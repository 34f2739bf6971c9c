"""Draws any function's arguments in any of its regimes."""

from collections.abc import Sequence, Set
from random import Random
from typing import TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.inputs import read_choice
from exactbound.numerics.real import Real
from exactbound.testing.calls import Arguments, counts_among, recipe_at
from exactbound.testing.cases.declaration import ExactCase
from exactbound.testing.cases.families import CASES
from exactbound.testing.cases.hard_to_round import harden
from exactbound.testing.cases.narrowing import narrowed
from exactbound.testing.cases.regimes import REGIMES, situation_in
from exactbound.testing.cases.scope import WIDEST, Scope
from exactbound.testing.dtypes import FLOAT32, FLOAT64, Dtype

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


def draw(
    function: Definition, regime: str, random: Random, grid_turn: int | None, scope: Scope = WIDEST
) -> tuple[Arguments, Real] | None:
    """One try at valid arguments and their value. With `grid_turn`, round numbers take their counts from the grid."""
    if regime == "ties":
        return _exact_case(function, random, scope)
    cases, situation = CASES[function.name], situation_in(regime, random, scope, grid_turn)
    arguments = None if situation is None else cases.draw(random, regime, situation)
    if arguments is not None and scope.dtype != FLOAT64:
        arguments = _narrowed(function, arguments, regime, scope.dtype)
    if arguments is None or scope.is_too_large(function, arguments):
        return None
    if regime == "hard-to-round" and cases.moved is not None:
        arguments = harden(function, arguments, function.arguments.index(cases.moved), scope.dtype)
    return None if arguments is None else (arguments, recipe_at(function, arguments))


def _exact_case(function: Definition, random: Random, scope: Scope) -> ExactCase | None:
    cases = CASES[function.name]
    exact = cases.exact32 if scope.dtype == FLOAT32 and cases.exact32 is not None else cases.exact
    assert exact is not None
    case = exact(random)
    is_held = all(scope.dtype.nearest(argument) == argument for argument in case.arguments)
    is_small = all(count <= scope.greatest_count for count in counts_among(function, case.arguments))
    return case if is_held and is_small and not scope.is_too_large(function, case.arguments) else None


def _narrowed(function: Definition, arguments: Arguments, regime: str, dtype: Dtype) -> Arguments | None:
    moved = tuple(each if isinstance(each, int) else narrowed(each, regime, dtype) for each in arguments)
    if None in moved:
        return None
    try:
        function.read(dict(zip(function.arguments, moved, strict=True)))
    except InvalidInput:
        return None
    return moved
