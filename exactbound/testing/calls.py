"""A declared function at float arguments: its recipe, its counts, and the call as text."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from exactbound.declarations.definitions import Definition
from exactbound.inputs import read_choice, refusal
from exactbound.numerics.real import Real
from exactbound.registry import FUNCTIONS
from exactbound.results.enclosure import Enclosure

Function: TypeAlias = str | Callable[..., Enclosure | int]  # one of exactbound's, or its name
Arguments: TypeAlias = tuple[Any, ...]  # in the function's order: an int for a count, otherwise a float


def read_function(function: object) -> Definition:
    """A function that has vectors, given by its name or as itself."""
    if not callable(function):
        return FUNCTIONS[read_choice("function", function, FUNCTIONS)]
    for entry in FUNCTIONS.values():
        if entry.call is function:
            return entry
    raise refusal("function", function, "one of " + ", ".join(map(repr, FUNCTIONS)))


def recipe_at(function: Definition, arguments: Arguments) -> Real:
    return function.recipe(dict(zip(function.arguments, arguments, strict=True)))


def takes_counts(function: Definition) -> bool:
    return any(parameter.domain.kind == "count" for parameter in function.audited)


def counts_among(function: Definition, arguments: Arguments) -> tuple[int, ...]:
    pairs = zip(function.audited, arguments, strict=True)
    return tuple(value for parameter, value in pairs if parameter.domain.kind == "count")


def call_text(name: str, arguments: Mapping[str, object]) -> str:
    return f"{name}({', '.join(f'{argument}={_literal(value)}' for argument, value in arguments.items())})"


def _literal(value: object) -> str:
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)
