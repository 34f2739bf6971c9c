"""Evaluates a formula once for each distinct combination of elements, and rounds it correctly to a float."""

import math
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactbound.arrays.elements import Array, Reader, Values, as_array, common_shape, located, read_each
from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.inputs import read_choice
from exactbound.numerics.precision import narrow
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Infinite, Real
from exactbound.numerics.span import Span
from exactbound.results.enclosure import SAFE_ROUNDING, Side
from exactbound.results.rounding import ROUNDINGS, Rounder, Rounding
from exactbound.sequences import labelled_argument
from exactbound.workers import read_executor, run_chunks

# Three digits more than a float has, so that few values need a second evaluation.
_DIGITS = 19
_SHORT_BITS = 32
_CHUNK = 256


def evaluate(
    formula: Callable[..., Real],
    arguments: Mapping[str, Values],
    side: Side | None,
    rounding: Rounding | None,
    executor: Executor | None,
    **readers: Reader,
) -> Values:
    """Each argument is read as its name says, unless `readers` has another reader for it."""
    chosen = SAFE_ROUNDING[side] if rounding is None else read_choice("rounding", rounding, ROUNDINGS)
    evaluation = _Evaluation(formula, chosen, rounding is None and side is not None)
    executor, labelled = read_executor(executor), labelled_argument(arguments)
    given = {name: as_array(name, value) for name, value in arguments.items()}
    shape = common_shape(given, labelled)
    columns = [read_each(name, array, readers.get(name)) for name, array in given.items()]
    codes = np.stack([np.broadcast_to(code, shape).ravel() for _, code in columns], axis=1)
    firsts, places = _distinct_rows(codes)
    chunks = (
        [tuple(values[code] for (values, _), code in zip(columns, row, strict=True)) for row in rows]
        for rows in (codes[firsts[start : start + _CHUNK]].tolist() for start in range(0, len(firsts), _CHUNK))
    )
    found: list[float] = []
    with closing(run_chunks(evaluation.of_chunk, chunks, executor=executor)) as outcomes:
        for floats, fault in outcomes:
            found += floats
            if fault is not None:
                raise located(fault, "result", int(firsts[len(found)]), shape)
    result = np.array(found, np.float64)[places].reshape(shape)
    if labelled is None:
        return result[()]
    pandas = sys.modules["pandas"]
    return (pandas.Series if labelled.ndim == 1 else pandas.DataFrame)(result, *labelled.axes)


@dataclass(frozen=True)
class _Evaluation:
    formula: Callable[..., Real]
    rounding: Rounding
    # Only a bound that was left to round to its safe side may take that neighbour at an unsettled tie.
    lenient: bool

    def of_chunk(self, rows: list[tuple[Any, ...]]) -> tuple[list[float], Exception | None]:
        """The values up to the first fault, and that fault."""
        values: list[float] = []
        try:
            for row in rows:
                values.append(self._rounded(self.formula(*row)))
        except (InvalidInput, Undecided) as fault:
            return values, fault
        return values, None

    def _rounded(self, recipe: Real) -> float:
        if isinstance(recipe, Infinite):
            return math.inf * recipe.sign
        try:
            span = narrow(recipe, _DIGITS)
        except LimitExceeded:
            # A positive number too small to enclose narrowly still lies between 0 and the least float.
            span = recipe.enclose(64)
        tie = _exact_tie(recipe, span)
        return Rounder(recipe, span, self.rounding, self.lenient).to_float() if tie is None else tie


def _exact_tie(recipe: Real, span: Span) -> float | None:
    """The value, if it provably is a short float. A span seldom holds one by chance, so refining would be wasted."""
    twos = span.magnitude - _SHORT_BITS
    if not -1000 < span.magnitude <= 0 or twos <= span.exp:
        return None
    count = span.hi >> (twos - span.exp)
    if count << (twos - span.exp) < span.lo:
        return None
    with suppress(Undecided):
        if recipe.settle(rational(count, 1, twos)) == 0:
            return math.ldexp(count, twos)
    return None


def _distinct_rows(codes: Array) -> tuple[Array, Array]:
    """Where each distinct row first stands, in order, and for each row its place among those."""
    labels = codes[:, 0]
    for column in codes.T[1:]:
        labels = np.unique(labels * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[places]
