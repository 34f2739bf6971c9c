"""Assertions for users' own tests. They raise AssertionError, so they suit pytest and unittest alike."""

from __future__ import annotations

import math
from typing import SupportsFloat

from exactbound.errors import InvalidInput
from exactbound.inputs import Number, printable, read_nonnegative, read_real, refusal, shown
from exactbound.numerics.real import Real
from exactbound.results.enclosure import SAFE_ROUNDING, Bound
from exactbound.testing.calls import call_text, read_function
from exactbound.testing.dtypes import FLOAT64, Dtype, read_dtype
from exactbound.testing.tolerance import (
    accepted,
    as_real,
    error_of,
    is_unsafe,
    size_text,
    ulp_exponent,
    within_rtol,
    within_ulps,
)
from exactbound.testing.truth import Truth
from exactbound.testing.vector_sets.generation import Vector


def assert_close(
    value: Number, reference: Number | Vector, *, ulps: Number | None = None, rtol: Number | None = None
) -> None:
    """Assert that a value is within a tolerance of the true value.

    Parameters
    ----------
    value : number or str
        The answer to check. NaN never passes.
    reference : result, Vector, number or str
        The true value. A result or a vector stands for its exact value, not for a rounding of it.
    ulps : number or str, optional
        The error allowed, in units of the gap between floats at the true value, even for a count.
    rtol : number or str, optional
        In place of `ulps`: the relative error allowed. With neither, it is 1e-8.

    Raises
    ------
    AssertionError
        If the value is proved to miss. The message shows the true value and the error.

    Notes
    -----
    The nearest float always passes, and under `rtol` so does a bound's rounding to its safe side.
    A vector made for float32 is judged in that type: its roundings, its ulps, and by default `rtol` 1e-4.
    A close value may still be unsafe, or exceed 1: see `assert_safe`.

    Examples
    --------
    >>> from exactbound import binomial_upper
    >>> from exactbound.testing import assert_close
    >>> assert_close(0.4667534799795747, binomial_upper(38, 100, 0.05), ulps=4)
    """
    __tracebackhide__ = True
    if ulps is not None and rtol is not None:
        raise InvalidInput("give ulps or rtol, not both")
    dtype = _dtype_of(reference)
    name, given = ("rtol", dtype.rtol if rtol is None else rtol) if ulps is None else ("ulps", ulps)
    tolerance = read_nonnegative(name, given)
    truth, answer = _read_truth("reference", reference), _read_answer("value", value)
    if answer is not None:
        floats = truth.floats(lenient=True)
        exempt = accepted(truth, floats, dtype) if ulps is None else (floats.nearest, dtype.roundings(floats).nearest)
        if answer in map(as_real, exempt):
            return
        if within_rtol(answer, truth, tolerance) if ulps is None else within_ulps(answer, truth, tolerance, dtype):
            return
    raise _failure(f"{shown(value)} is not within {name}={given} of the true value", answer, truth, reference)


def assert_safe(value: Number, bound: Bound | Vector) -> None:
    """Assert that a value is at least an upper bound, or at most a lower one, with no tolerance.

    Parameters
    ----------
    value : number or str
        The answer to check. Equality is safe, and NaN is not.
    bound : Bound or Vector
        The result of an `*_upper` or `*_lower` function, or a vector for one.

    Raises
    ------
    AssertionError
        If the value lies on the unsafe side. The message shows the nearest safe float.
    Undecided
        If the two are too close to be told apart, and cannot be proved equal.

    Notes
    -----
    A safe value may still be far off, or exceed 1: see `assert_close`.

    Examples
    --------
    >>> from exactbound import binomial_upper
    >>> from exactbound.testing import assert_safe
    >>> assert_safe(0.4668, binomial_upper(38, 100, 0.05))
    """
    __tracebackhide__ = True
    truth, answer = _read_truth("bound", bound), _read_answer("value", value)
    if truth.side is None:
        given = bound.function if isinstance(bound, Vector) else bound
        raise refusal("bound", given, "the result of an *_upper or *_lower function, or a vector for one")
    if answer is None:
        raise _failure(f"{shown(value)} is no {truth.side} bound", answer, truth, bound)
    if is_unsafe(answer, truth):
        where = "below" if truth.side == "upper" else "above"
        raise _failure(f"{shown(value)} is unsafe: it lies {where} the true {truth.side} bound", answer, truth, bound)


def _dtype_of(reference: object) -> Dtype:
    return read_dtype("the vector's dtype", reference.dtype) if isinstance(reference, Vector) else FLOAT64


def _read_answer(name: str, value: object) -> Real | None:
    """Any number, an infinite one too; None for NaN."""
    try:
        return read_real(name, value, infinite=True)
    except InvalidInput:
        if not isinstance(value, SupportsFloat) or getattr(value, "ndim", 0) != 0 or math.isfinite(float(value)):
            raise
        return None if math.isnan(float(value)) else as_real(float(value))


def _read_truth(name: str, reference: object) -> Truth:
    if isinstance(reference, Vector):
        function = read_function(reference.function)
        # Through the public function, since a vector may have been made by hand.
        return _read_truth(name, function.call(**reference.arguments))
    recipe = _read_answer(name, reference)
    if recipe is None:
        raise refusal(name, reference, "a number")
    return Truth.of(recipe, getattr(reference, "side", None))


def _failure(headline: str, answer: Real | None, truth: Truth, reference: object) -> AssertionError:
    dtype = _dtype_of(reference)
    floats, rounding = dtype.roundings(truth.floats(lenient=True)), SAFE_ROUNDING[truth.side]
    lines = [headline]
    if isinstance(reference, Vector):
        lines.append(f"case: {call_text(reference.function, reference.arguments)}, in the regime {reference.regime}")
    lines.append(f"true value: {truth.text(lenient=True)}")
    lines.append(f"nearest float: {floats.nearest!r}")
    if truth.side is not None:
        lines.append(f"nearest safe float: {getattr(floats, rounding)!r}")
    if answer is not None:
        error = error_of(answer, truth, ulp_exponent(truth, dtype))
        if error.ulps or error.relative:
            lines.append(f"error: {size_text(error.ulps)} ulps, {size_text(error.relative)} relative")
        else:
            lines.append("error: too small to show in these digits")
    return AssertionError("\n  ".join(map(printable, lines)))
