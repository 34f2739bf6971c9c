"""Gives the elements that are still NaN to the exact engine, once for each distinct combination of arguments."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactbound.arrays.elements import Argument, Array, located
from exactbound.declarations.definitions import Definition, TwoSided, sides_of
from exactbound.declarations.parameters import Values
from exactbound.errors import InvalidInput, Undecided
from exactbound.inputs import warn_of_levels
from exactbound.results.enclosure import SAFE_ROUNDING
from exactbound.results.floats import rounded_float
from exactbound.results.rounding import Rounding
from exactbound.workers import run_chunks

_CHUNK = 256
# Elements are sorted this many at a time, which bounds the memory for that.
_BLOCK = 1 << 17


@dataclass(frozen=True)
class Evaluation:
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

    def rounding_of(self, definition: Definition) -> Rounding:
        return self.rounding or SAFE_ROUNDING[definition.side]

    def _rounded(self, definition: Definition, values: Values) -> float:
        # Only a bound that was left to round to its safe side may take that neighbour at an unsettled tie.
        lenient = self.rounding is None and definition.side is not None
        return rounded_float(definition.formula(**values), self.rounding_of(definition), lenient=lenient)


def complete(
    results: Sequence[Array], evaluation: Evaluation, arguments: Mapping[str, Argument[Any]], executor: Executor | None
) -> None:
    """Replaces every NaN in each side's flat result, or raises. The kernel leaves a NaN at each bad element."""
    starts = [start for start in range(0, len(results[0]), _BLOCK) if len(_open_positions(results, start))]
    # Every argument is read before any work is done, so the first bad one is reported, and at once.
    for argument in arguments.values():
        for start in starts:
            argument.codes_at(_open_positions(results, start))
    if isinstance(evaluation.declared, TwoSided):
        warn_of_levels(arguments["delta"].extremes())

    shape = next(iter(arguments.values())).shape
    known: dict[tuple[int, ...], list[float]] = {}
    for start in starts:
        positions = _open_positions(results, start)
        codes = np.stack([argument.codes_at(positions) for argument in arguments.values()], axis=1)
        firsts, places = _distinct_rows(codes)
        rows = list(map(tuple, codes[firsts].tolist()))
        new = [row for row in rows if row not in known]
        waiting = iter(new)
        with closing(run_chunks(evaluation.of_chunk, _chunks(new, arguments), executor=executor)) as outcomes:
            for floats, fault in outcomes:
                known.update((next(waiting), sides) for sides in floats)
                if fault is not None:
                    raise located(fault, "result", int(positions[firsts[rows.index(next(waiting))]]), shape)
        for result, found in zip(results, np.array([known[row] for row in rows]).T, strict=True):
            result[positions] = found[places]


def _open_positions(results: Sequence[Array], start: int) -> Array:
    is_open = np.logical_or.reduce([np.isnan(result[start : start + _BLOCK]) for result in results])
    return np.flatnonzero(is_open) + start


def _chunks(rows: list[tuple[int, ...]], arguments: Mapping[str, Argument[Any]]) -> Iterator[list[dict[str, Any]]]:
    for start in range(0, len(rows), _CHUNK):
        yield [
            {name: argument.values[code] for (name, argument), code in zip(arguments.items(), row, strict=True)}
            for row in rows[start : start + _CHUNK]
        ]


def _distinct_rows(codes: Array) -> tuple[Array, Array]:
    """Where each distinct row first stands, in order, and for each row its place among those."""
    labels = codes[:, 0]
    for column in codes.T[1:]:
        labels = np.unique(labels * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[places]
