"""Evaluates a definition once for each distinct combination of elements, and rounds it correctly to a float."""

import sys
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactbound.arrays.elements import Array, as_array, common_shape, located, read_each
from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.parameters import Given, Values
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import read_choice, warn_of_levels
from exactbound.results.enclosure import SAFE_ROUNDING
from exactbound.results.floats import rounded_float
from exactbound.results.rounding import ROUNDINGS, Rounding
from exactbound.sequences import labelled_argument
from exactbound.workers import read_executor, run_chunks

_CHUNK = 256


def sides_of(declared: Definition | TwoSided) -> tuple[Definition, ...]:
    return (declared.lower, declared.upper) if isinstance(declared, TwoSided) else (declared,)


def evaluate(
    declared: Definition | TwoSided, given: Given, rounding: Rounding | None, executor: Executor | None
) -> tuple[Any, ...]:
    """An array for each side: one function, or the two bounds of an interval."""
    sides = sides_of(declared)
    chosen = sides[0].chosen(given)
    choices = {name: parameter.read(value) for name, (parameter, value) in chosen.items() if parameter.domain.choices}
    numbers = {name: pair for name, pair in chosen.items() if name not in choices}
    way = None if rounding is None else read_choice("rounding", rounding, ROUNDINGS)
    evaluation, executor = _Evaluation(declared, choices, way), read_executor(executor)

    labelled = labelled_argument({parameter.name: value for parameter, value in numbers.values()})
    arrays = {parameter.name: as_array(parameter.name, value) for parameter, value in numbers.values()}
    shape = common_shape(arrays, labelled)
    if 0 in shape:
        # No element is refused, so an empty group may come with m = 0.
        return tuple(_labelled_like(np.empty(shape), labelled) for _ in sides)
    columns = {name: read_each(parameter, arrays[parameter.name]) for name, (parameter, _) in numbers.items()}
    if len(sides) == 2:
        warn_of_levels(columns["delta"][0])

    codes = np.stack([np.broadcast_to(code, shape).ravel() for _, code in columns.values()], axis=1)
    firsts, places = _distinct_rows(codes)
    chunks = (
        [{name: values[code] for (name, (values, _)), code in zip(columns.items(), row, strict=True)} for row in rows]
        for rows in (codes[firsts[start : start + _CHUNK]].tolist() for start in range(0, len(firsts), _CHUNK))
    )
    found: list[list[float]] = []
    with closing(run_chunks(evaluation.of_chunk, chunks, executor=executor)) as outcomes:
        for floats, fault in outcomes:
            found += floats
            if fault is not None:
                raise located(fault, "result", int(firsts[len(found)]), shape)
    by_side = np.array(found, np.float64).T
    return tuple(_labelled_like(each[places].reshape(shape), labelled) for each in by_side)


def _labelled_like(result: Array, labelled: Any) -> Any:
    if labelled is None:
        return result[()]
    pandas = sys.modules["pandas"]
    return (pandas.Series if labelled.ndim == 1 else pandas.DataFrame)(result, *labelled.axes)


@dataclass(frozen=True)
class _Evaluation:
    declared: Definition | TwoSided
    choices: Values
    rounding: Rounding | None

    def of_chunk(self, rows: list[dict[str, Any]]) -> tuple[list[list[float]], Exception | None]:
        """Each side's values up to the first fault, and that fault."""
        found: list[list[float]] = []
        sides = sides_of(self.declared)
        try:
            for row in rows:
                values: Values = {**row, **self.choices}
                sides[0].check(values)
                if isinstance(self.declared, TwoSided):
                    values = self.declared.for_one_side(values)
                found.append([self._rounded(definition, values) for definition in sides])
        except (InvalidInput, Undecided) as fault:
            return found, fault
        return found, None

    def _rounded(self, definition: Definition, values: Values) -> float:
        recipe = definition.formula(**values)
        if self.rounding is not None:
            return rounded_float(recipe, self.rounding)
        # Only a bound that was left to round to its safe side may take that neighbour at an unsettled tie.
        return rounded_float(recipe, SAFE_ROUNDING[definition.side], lenient=definition.side is not None)


def _distinct_rows(codes: Array) -> tuple[Array, Array]:
    """Where each distinct row first stands, in order, and for each row its place among those."""
    labels = codes[:, 0]
    for column in codes.T[1:]:
        labels = np.unique(labels * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[places]
