"""Evaluates a definition over arrays, correctly rounded: by the compiled kernel, and what that leaves by the engine."""

import math
import sys
from concurrent.futures import Executor
from typing import Any

import numpy as np

from exactbound.arrays import compiled, engine
from exactbound.arrays.elements import Argument, Array, as_array, common_shape
from exactbound.declarations.definitions import Definition, TwoSided, sides_of
from exactbound.declarations.parameters import Given
from exactbound.inputs import read_choice
from exactbound.results.rounding import ROUNDINGS, Rounding
from exactbound.sequences import labelled_argument
from exactbound.workers import read_executor, read_workers


def evaluate(
    declared: Definition | TwoSided, given: Given, rounding: Rounding | None, executor: Executor | None, workers: int
) -> tuple[Any, ...]:
    """An array for each side: one function, or the two bounds of an interval."""
    sides = sides_of(declared)
    chosen = sides[0].chosen(given)
    choices = {name: parameter.read(value) for name, (parameter, value) in chosen.items() if parameter.domain.choices}
    numbers = {name: pair for name, pair in chosen.items() if name not in choices}
    way = None if rounding is None else read_choice("rounding", rounding, ROUNDINGS)
    evaluation = engine.Evaluation(declared, choices, way)
    executor, workers = read_executor(executor), read_workers(workers)

    labelled = labelled_argument({parameter.name: value for parameter, value in numbers.values()})
    arrays = {parameter.name: as_array(parameter.name, value) for parameter, value in numbers.values()}
    shape = common_shape(arrays, labelled)
    results = [np.full(math.prod(shape), np.nan) for _ in sides]
    # An empty result refuses no element, so an empty group may come with m = 0.
    if 0 not in shape:
        arguments = {name: Argument(each, arrays[each.name], shape) for name, (each, _) in numbers.items()}
        compiled.fill(results, declared, arguments, choices, [evaluation.rounding_of(side) for side in sides], workers)
        engine.complete(results, evaluation, arguments, executor)
    return tuple(_labelled_like(result.reshape(shape), labelled) for result in results)


def _labelled_like(result: Array, labelled: Any) -> Any:
    if labelled is None:
        return result[()]
    pandas = sys.modules["pandas"]
    return (pandas.Series if labelled.ndim == 1 else pandas.DataFrame)(result, *labelled.axes, copy=False)
