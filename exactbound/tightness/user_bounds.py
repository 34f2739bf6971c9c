"""Gets a user's bound for every count of errors: from a function, a file or a list, or from a built-in method."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeAlias

import numpy as np

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.float64.kernel import Ball, ball_of
from exactbound.inputs import Number, exact_float, is_sequence, read_real, read_sequence, refusal, shown
from exactbound.isolation import child
from exactbound.isolation.process import Isolated, named_function, read_timeout, require_no_timeout
from exactbound.numerics.precision import compare
from exactbound.numerics.real import Infinite, Real
from exactbound.results.enclosure import Enclosure
from exactbound.results.floats import rounded_float
from exactbound.sequences import require_true_zeros
from exactbound.tightness.bound_files import values_in_file
from exactbound.tightness.bound_values import BoundValues, Sides, Values, ball_around, is_pair, warn_of_scale
from exactbound.tightness.built_in_bounds import BUILT_IN, built_in_values

# A function of (k, m, delta), or MODULE:NAME; a built-in method's name; a file; or the values for k = 0 to m.
UserBound: TypeAlias = Callable[[int, int, float], Any] | str | os.PathLike[str] | Iterable[Any]

MAX_EXAMPLES = 10**7

_ARGUMENTS = ("k", "m", "delta")
_MEANINGS = {
    **dict.fromkeys(("k", "errors", "count", "successes"), "k"),
    **dict.fromkeys(("m", "examples", "nobs", "trials"), "m"),
    **dict.fromkeys(("delta", "alpha"), "delta"),
    **dict.fromkeys(("confidence", "confidence_level", "conf_level", "conf"), "1 - delta"),
}
_CALLS_AT_ONCE = 2000
# The compiled kernel takes no tail at a wider ball.
_BALL_DIGITS = 19


def values_of(
    bound: UserBound, m: int, delta: Real, side: Sides, timeout: Number | None = None, name: str = "bound"
) -> BoundValues:
    """`timeout` is for MODULE:NAME, which runs in a process of its own. Refusals use the `name`."""
    if m > MAX_EXAMPLES:
        raise refusal("m", m, f"at most {MAX_EXAMPLES:,}, since the bound is needed for every k", LimitExceeded)
    is_named = isinstance(bound, str) and ":" in bound
    if not is_named:
        require_no_timeout(timeout)
    if is_named or callable(bound):
        return _from_function(bound, m, delta, side, read_timeout("timeout", timeout))
    if isinstance(bound, os.PathLike):
        return values_in_file(os.fspath(bound), m, delta, side)
    if isinstance(bound, str):
        if bound not in BUILT_IN:
            raise refusal(name, bound, f"one of {', '.join(map(repr, BUILT_IN))}, or a file's name as a Path")
        return built_in_values(bound, m, delta, side)
    if isinstance(bound, np.ndarray) and bound.ndim == 2:
        bound = list(bound)
    if not is_sequence(bound):
        raise refusal(name, bound, "a function, MODULE:NAME, a method's name, a list of values, or a file as a Path")
    answers = read_sequence(name, bound)
    if len(answers) != m + 1:
        hint = "; to pair two lists, give list(zip(lower, upper))" if side == "both" and len(answers) == 2 else ""
        raise InvalidInput(f"{name} must hold {m + 1:,} values, for k from 0 to m, but holds {len(answers):,}{hint}")
    return _read_answers("the values given", answers, delta, side, lambda k: f"{name}[{k}] is")


def _from_function(bound: Any, m: int, delta: Real, side: Sides, timeout: float) -> BoundValues:
    level = rounded_float(delta, "nearest", lenient=True)
    if level == 0:
        raise LimitExceeded("delta must be at least 5e-324 for a function, which gets it as a float; give its values")
    title = bound if isinstance(bound, str) else getattr(bound, "__name__", type(bound).__name__)

    def call_at(k: int) -> str:
        return f"{title}(k={k}, m={m}, delta={level!r})"

    if isinstance(bound, str):
        answers = list(_isolated_answers(bound, m, level, timeout, call_at))
    else:
        answers = _own_answers(bound, title, m, level, call_at)
    # The function was asked about the float, so it may use all of that.
    allowed = exact_float(level) if compare(exact_float(level), delta) > 0 else delta
    return _read_answers(title, answers, allowed, side, lambda k: f"{call_at(k)} returned")


def _own_answers(
    bound: Callable[..., object], title: str, m: int, level: float, call_at: Callable[[int], str]
) -> list[object]:
    _require_order(title, child.positional(bound))
    call = child.by_position(bound, _ARGUMENTS) if child.keyword_only(bound, _ARGUMENTS) else bound
    answers: list[object] = []
    try:
        answers.extend(_snapshot(call(k, m, level)) for k in range(m + 1))
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"{call_at(len(answers))} raised {child.described(error)}") from error
    return answers


def _snapshot(answer: object) -> object:
    """A function may write each answer into the same array."""
    if isinstance(answer, float | Enclosure):
        return answer
    if isinstance(answer, tuple | list):
        return tuple(map(_snapshot, answer))
    return copy.deepcopy(answer)


def _require_order(title: str, parameters: list[str]) -> None:
    """Arguments go by position, so a name in another place shows that the function would misread them."""
    for wanted, found in zip(_ARGUMENTS, parameters, strict=False):
        if _MEANINGS.get(found.lower(), wanted) != wanted:
            raise InvalidInput(
                f"{title} must take (k, m, delta), but takes ({', '.join(parameters)}), so {found} would get {wanted}; "
                "wrap it in a function that passes them on by name"
            )


def _isolated_answers(
    bound: str, m: int, level: float, timeout: float, call_at: Callable[[int], str]
) -> Iterator[object]:
    orders = {**named_function("the function", bound).orders(_ARGUMENTS), "whole": True}
    with closing(Isolated(bound, orders, timeout)) as process:
        _require_order(bound, process.start()["positional"])
        for start in range(0, m + 1, _CALLS_AT_ONCE):
            counts = range(start, min(start + _CALLS_AT_ONCE, m + 1))
            for k, answer in zip(counts, process.call_each([(k, m, level) for k in counts]), strict=False):
                if isinstance(answer, str):
                    raise InvalidInput(f"{call_at(k)} {answer}")
                try:
                    yield child.unpacked(answer)
                except (ImportError, AttributeError):
                    raise InvalidInput(f"{call_at(k)} returned an object of its own, which is no number") from None


def _read_answers(
    title: str, answers: list[Any], delta: Real, side: Sides, source: Callable[[int], str]
) -> BoundValues:
    def refused(k: int, wanted: str) -> InvalidInput:
        is_edge_nan = k in (0, len(answers) - 1) and "nan" in shown(answers[k])
        hint = "; the lower bound is usually 0 at k = 0, and the upper 1 at k = m" if is_edge_nan else ""
        return InvalidInput(f"{source(k)} {shown(answers[k])}, which is not {wanted}{hint}")

    def column(items: list[Any], name: str) -> Values:
        wanted = "a pair of numbers" if side == "both" else "a number"
        if all(isinstance(item, float) for item in items):
            require_true_zeros(items)
            if (bad := np.flatnonzero(np.isnan(items))).size:
                raise refused(int(bad[0]), wanted)
            warn_of_scale(title, _read_value(name, items[len(items) // 2]))
            return Values.of_floats(items)
        numbers = []
        for k, item in enumerate(items):
            if getattr(item, "side", name) != name:
                raise refused(k, f"a bound on the {name} side, but on the {item.side}")
            try:
                numbers.append(_read_value(name, item))
            except LimitExceeded:
                raise
            except InvalidInput:
                hint = '; for an interval, give --side both (in Python, side="both")'
                raise refused(k, wanted + hint if is_sequence(item) and side != "both" else wanted) from None
        warn_of_scale(title, numbers[len(numbers) // 2])
        return Values.of_numbers(numbers, list(map(_known_ball, items, numbers)))

    if side != "both":
        values = column(answers, side)
        return BoundValues(title, delta, values if side == "lower" else None, values if side == "upper" else None)
    for k, answer in enumerate(answers):
        if not is_pair(answer):
            raise refused(k, "a pair of numbers, (lower, upper)")
    lower, upper = map(list, zip(*answers, strict=True))
    return BoundValues(title, delta, column(lower, "lower"), column(upper, "upper"))


def _read_value(name: str, item: object) -> Real:
    return read_real(name, item, infinite=True)


def _known_ball(item: Any, number: Real) -> Ball:
    has_span = isinstance(item, Enclosure) and item._digits >= _BALL_DIGITS and not isinstance(number, Infinite)
    return ball_of(item._span) if has_span else ball_around(number)
