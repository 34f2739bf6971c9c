"""Cases of `exactbound.arrays`: every element is the true value, correctly rounded."""

from fractions import Fraction
from typing import Any

import numpy as np

import exactbound as eb
from exactbound import arrays
from stress import arguments, definitions, oracles
from stress.calls import Case, require_beyond_limit
from stress.draws import Exact
from stress.judges import require
from stress.roundings import SAFE_WAY, WAYS, check_float
from stress.truths import Known

# Enough for an inner root to place a float.
_DIGITS = 30


def array(case: Case) -> None:
    name, as_floats = case.choice(arguments.NAMES), case.random() < 0.8
    chosen, way = arguments.options(case, name), case.choice((None, *WAYS))
    rows = [arguments.drawn(case, name, chosen, _DIGITS) for _ in range(case.choice((1, 1, 2, 3)))]
    if name not in arguments.COUNTS and case.random() < 0.1:
        rows[0] = arguments.at_an_edge(case, rows[0])
    rows = [arguments.as_floats(row) for row in rows] if as_floats else rows
    columns = {key: _column([row[key] for row in rows], as_floats=as_floats) for key in rows[0]}
    truths = [definitions.of(name, row, _DIGITS) for row in rows]
    try:
        found = case.call(getattr(arrays, name), **columns, rounding=way)
    except eb.LimitExceeded:
        require_beyond_limit([truth for each in truths for truth in each])
        return
    sides: list[Any] = definitions.sides_of(name) or [None]
    for place, (side, values) in enumerate(zip(sides, found if len(sides) == 2 else [found], strict=True)):
        require(values.dtype == np.float64, f"has the type {values.dtype}")
        for value, each in zip(values.tolist(), truths, strict=True):
            check_float(value, way or SAFE_WAY[side], each[place])


def array_tie(case: Case) -> None:
    """Tails and limits that are floats, or halfway between two. A ball cannot tell those from their neighbours."""
    bits = case.randint(1, 9)
    m, p = case.randint(1, 58 // bits), Fraction(case.randrange(1, 2**bits, 2), 2**bits)
    k, way = case.randrange(m), case.choice(WAYS)
    level = oracles.exact_tail(k, m, p)
    function, count, argument, truth = case.choice(
        (
            (arrays.binomial_cdf, k, p, level),
            (arrays.binomial_sf, k, p, 1 - level),
            (arrays.binomial_upper, k, level, p),
            (arrays.binomial_lower, k + 1, 1 - level, p),
        )
    )
    column = _column([Exact(argument)], as_floats=float(argument) == argument)
    check_float(case.call(function, [count], m, column, rounding=way).item(), way, Known(truth))


def _column(values: list[Any], *, as_floats: bool) -> Any:
    if isinstance(values[0], str):
        return values[0]
    if isinstance(values[0], Exact):
        return np.array([float(each.fraction) for each in values]) if as_floats else [each.argument for each in values]
    return np.array(values) if max(values) < 2**63 else values
