"""A whole certified inversion, beside one evaluation of the tail by Arb to the same accuracy.

Arb can be asked for the tail at p or at 1 − p, at very different costs. Ours must beat the quicker.
"""

import math
from collections.abc import Callable
from functools import partial

import flint

from benchmarks.measure import LADDER, Report, duration, nudged, rung_name, seconds_within, side_by_side
from exactbound import binomial_upper

_PATIENCE = 20
_TARGETS = {30: 10, 1000: 5}
# In a smaller sample the tail is a short sum, which Arb adds up in C.
_LEAST_JUDGED = 5 * 10**4


def run(report: Report) -> None:
    for digits, target in _TARGETS.items():
        rungs = {rung: _times(*rung, digits) for rung in LADDER}
        names = ("`binomial_upper`", "Arb at p", "Arb at 1 − p")
        report.table(
            [f"(k, m), {digits} digits", *names],
            (
                [rung_name(*rung), *(duration(times[name]) if name in times else f"> {_PATIENCE} s" for name in names)]
                for rung, times in rungs.items()
            ),
        )
        for (k, m), times in rungs.items():
            if m >= _LEAST_JUDGED:
                arb = min(times.get(name, _PATIENCE) for name in names[1:])
                limit = "" if len(times) > 1 else ", at least"
                report.at_least(f"Arb / ours at {rung_name(k, m)}{limit}", arb / times[names[0]], target)


def _times(k: int, m: int, digits: int) -> dict[str, float]:
    rivals: dict[str, Callable[[int], object]] = {
        "`binomial_upper`": lambda index: binomial_upper(k, m, nudged(0.05, index), digits=digits)
    }
    root = float(binomial_upper(k, m, 0.05))
    for name, mirrored in (("Arb at p", False), ("Arb at 1 − p", True)):
        tail = partial(_arb_tail, k, m, root, mirrored, digits)
        if seconds_within(_PATIENCE, partial(tail, 0)) is not None:
            rivals[name] = tail
    return side_by_side(rivals, rounds=9, calls=3)


def _arb_tail(k: int, m: int, root: float, mirrored: bool, digits: int, index: int) -> None:
    """One evaluation at a point with as many digits as the root, and the spare bits that Arb's accuracy needs."""
    wanted = math.ceil(digits * math.log2(10))
    with flint.ctx.workprec(wanted + m.bit_length() + 12 + (80 if m < 1000 else 0)):
        p = (flint.arb(root) + flint.arb(index + 1) / (3 << 60)).mid()
        if mirrored:
            tail = (1 - p).beta_lower(m - k, k + 1, regularized=True)
        else:
            tail = 1 - p.beta_lower(k + 1, m - k, regularized=True)
    if tail.rel_accuracy_bits() < wanted:
        raise ArithmeticError(f"Arb gave {tail.rel_accuracy_bits()} of {wanted} bits")
