"""A lookup table of test set bounds over ranges of k, m and delta."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import TypeVar

from exactbound.bounds.reported_rates import read_tally
from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.inputs import DEFAULT_DELTA, Count, Number, is_sequence, read_count, refusal
from exactbound.registry import THEOREMS
from exactbound.tables.certified import CertifiedTable, finished
from exactbound.tables.computing import Display, compute, delta_text
from exactbound.tables.model import Entry
from exactbound.tables.reading.sources import MAX_ROWS

_Value = TypeVar("_Value")
_RANGE = re.compile(r"(\w+) *(?:\.\.|:|(?<![eE])-) *(\w+)(?: *: *(\w+))?")


def grid(
    errors: Count | Iterable[Count],
    examples: Count | Iterable[Count],
    *,
    delta: Number | Iterable[Number] | None = DEFAULT_DELTA,
    confidence: Number | Iterable[Number] | None = None,
    sides: str = "both",
    accuracy: bool = False,
    percent: bool = False,
    places: Count | None = None,
    significant: Count | None = None,
) -> CertifiedTable:
    """A lookup table of Clopper–Pearson limits, for each combination of errors, examples and delta.

    Parameters
    ----------
    errors, examples : int, sequence of int, or str
        Text has commas between its items, which may be ranges with both ends included: "0..5,10..50:10".
    delta : number, sequence of numbers, or str, optional
        The chances of failure allowed, 0.05 by default. Each must be rational.
        A float stands for its shortest decimal.
    confidence : number, sequence of numbers, or str, optional
        In place of delta: 1 - delta, read in the same way.
    sides : {"both", "upper", "lower"}, optional
        A row with two sides gives half of its delta to each.
    accuracy : bool, optional
        Bound the accuracy, not the error rate. `sides` then refers to it.
    percent : bool, optional
        Show percentages, not fractions.
    places, significant : int, optional
        The decimal places or the significant digits shown; by default 6 significant, and at most 100.

    Returns
    -------
    CertifiedTable
        Combinations with more errors than examples are left out, with a note.

    Notes
    -----
    Fix the classifier, the number of examples and delta before seeing the examples.

    Examples
    --------
    >>> from exactbound.tables import grid
    >>> [row["upper"] for row in grid("0..1", 299, sides="upper", places=4).rows]
    ['0.0100', '0.0158']
    """
    display = Display.chosen(sides, accuracy, percent, places, significant)
    ks = _distinct("errors", _counts("errors", errors, 0))
    ms = _distinct("examples", _counts("examples", examples, 1))
    if confidence is None:
        deltas = _distinct("delta", map(delta_text, _items(delta)))
    else:
        deltas = _distinct("confidence", (delta_text(delta, each) for each in _items(confidence)))
    size = len(ks) * len(ms) * len(deltas)
    if size > MAX_ROWS:
        raise LimitExceeded(f"the grid has {size:,} combinations, more than the limit of {MAX_ROWS:,}; split it")
    entries = []
    for m, k, level in product(ms, ks, deltas):
        if k <= m:
            name = f"k={k}, m={m}, delta={level}"
            entries.append(Entry(name, name, THEOREMS["holdout"], m, (k, k), delta=level))
    if not entries:
        raise InvalidInput("every count of errors is above every number of examples")
    left_out = size - len(entries)
    notes = [f"combinations left out, as they have more errors than examples: {left_out}"] if left_out else []
    return finished(compute(entries, None, False, display), notes)


def _items(values: object) -> Iterable[object]:
    if isinstance(values, str):
        return [item.strip() for item in values.split(",")]
    return values if is_sequence(values) and isinstance(values, Iterable) else [values]


def _counts(name: str, values: object, least: int) -> Iterator[int]:
    for item in _items(values):
        if isinstance(item, str) and re.fullmatch(r"0\d\d", item):
            raise refusal(name, values, "a list without thousands separators, since commas separate its items")
        if isinstance(item, str) and (ends := _RANGE.fullmatch(item)):
            first, last = read_count(name, ends[1], least), read_count(name, ends[2], least)
            if first > last:
                raise refusal(name, item, "a range that rises, such as 0..10 or 100..1000:100")
            yield from range(first, last + 1, read_count(f"the step of {name}", ends[3] or 1, 1))
        elif isinstance(item, str):
            yield read_tally(name, item, least)
        else:
            yield read_count(name, item, least)


def _distinct(name: str, values: Iterable[_Value]) -> list[_Value]:
    taken = list(islice(values, MAX_ROWS + 1))
    if len(taken) > MAX_ROWS:
        raise LimitExceeded(f"{name} has more values than the limit of {MAX_ROWS:,} rows; split the grid")
    if not taken:
        raise InvalidInput(f"{name} must hold at least one number, but is empty")
    return list(dict.fromkeys(taken))
