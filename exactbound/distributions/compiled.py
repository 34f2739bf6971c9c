"""Spans from the compiled kernel, where few bits are asked for. None sends the caller to its own kernel."""

from functools import cache
from types import ModuleType
from typing import TypeAlias

from exactbound.numerics.span import Span

# The name of a function in float64/kernel_source/functions.h, and its operands.
Call: TypeAlias = tuple[str, *tuple["int | Span | Call", ...]]

# Beyond this the kernel would often fall short, and its time be lost.
MOST_BITS = 64
# What a first approximation must have, to be worth narrowing.
START_BITS = 56
_SPARE_BITS = 8


def span(call: Call, bits: int) -> Span | None:
    """The call's value, with `bits` good bits."""
    found = full_span(call, bits) if bits <= MOST_BITS else None
    return None if found is None else found.at(bits + _SPARE_BITS)


def split(value_call: Call, rest_call: Call | None, bits: int) -> tuple[Span, Span] | None:
    """A probability and its complement, each with `bits` good bits."""
    found = full_split(value_call, rest_call, bits) if bits <= MOST_BITS else None
    return None if found is None else (found[0].at(bits + _SPARE_BITS), found[1].at(bits + _SPARE_BITS))


def full_split(value_call: Call, rest_call: Call | None, bits: int) -> tuple[Span, Span] | None:
    """The same with all the bits that the kernel finds. One call is enough unless 1 − x cancels."""
    value = full_span(value_call, bits)
    rest = _complement(value, bits)
    if rest is None and rest_call is not None:
        rest = full_span(rest_call, bits)
        value = value or _complement(rest, bits)
    return None if value is None or rest is None else (value, rest)


def full_span(call: Call, bits: int) -> Span | None:
    """The call's value with all the bits that the kernel finds, which are at least `bits`."""
    found: Span | None = _kernel().span_at(*call, bits=bits)
    return found


def _complement(x: Span | None, bits: int) -> Span | None:
    if x is None:
        return None
    rest = 1 - x
    return rest if rest.has_bits(bits) else None


@cache
def _kernel() -> ModuleType:
    # Loading it fills its tables, which `import exactbound` should not wait for.
    from exactbound.float64 import kernel

    return kernel
