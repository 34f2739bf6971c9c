"""The one precision loop, and the two questions that it answers: how wide, and which is larger."""

from collections.abc import Iterator
from contextlib import suppress

from exactbound.errors import LimitExceeded, Undecided
from exactbound.numerics.rational import ONE, ZERO, Rational
from exactbound.numerics.real import Complement, Infinite, Real
from exactbound.numerics.span import Imprecise, Span

# Enough for the 2,000 digits allowed, with room for some cancellation.
MAX_BITS = 8192
MIN_EXPONENT = -(10**100)
_FIRST_COMPARISON_BITS = 48


def precisions(start: int) -> Iterator[int]:
    """The working precisions to try in turn."""
    bits, last = start, max(MAX_BITS, 2 * start)
    while bits < last:
        yield bits
        bits = 5 * bits // 2
    yield last


def first_precision(digits: int) -> int:
    return digits * 3322 // 1000 + 8


def narrow(x: Real, digits: int) -> Span:
    """A span that holds x, with a width of at most 10^−digits·|x|."""
    for bits in precisions(first_precision(digits)):
        try:
            span = x.enclose(bits)
        except Imprecise:
            continue
        if span.magnitude <= MIN_EXPONENT and not span.is_zero:
            raise LimitExceeded("the result is not zero, but lies below the limit of 2^(-10^100)")
        # The end nearer to zero is at most |x|. If the span straddles zero, this is negative.
        if (span.hi - span.lo) * 10**digits <= max(span.lo, -span.hi):
            # A probability next to 1 may have been rounded past it.
            return span.within_unit() if span.magnitude == 1 and x.inside_unit else span
    if _by_argument(x, ZERO) == 0:
        return Span.of(0, MAX_BITS)
    raise Undecided(f"could not enclose the result to {digits} digits: its terms cancel almost exactly")


def separated(a: Span, b: Span) -> int | None:
    """The sign of a − b, if the spans prove it."""
    if a.lo == a.hi and b.lo == b.hi and (a - b).is_zero:
        return 0
    gap = a - b
    if gap.lo > 0:
        return 1
    return -1 if gap.hi < 0 else None


def compare(a: Real, b: Real, *, likely_tie: bool = False) -> int:
    """The sign of a − b. Raises Undecided if nothing within the limits proves it.

    If `likely_tie`, a's own rule is tried before any enclosure, since those would be wasted.
    """
    sign = _by_form(a, b)
    if sign is None and likely_tie:
        with suppress(Undecided):
            sign = a.settle(b)
    if sign is not None:
        return sign
    for attempt, bits in enumerate(precisions(_FIRST_COMPARISON_BITS)):
        # Exact arguments can be costly, so they wait until two cheap enclosures have failed.
        sign = _by_argument(a, b) if attempt == 2 else None
        if sign is None:
            sign = _by_enclosure(a, b, bits)
        if sign is not None:
            return sign
    raise Undecided(f"two values agree to about {MAX_BITS} bits, and no exact argument shows which is larger")


def _by_form(a: Real, b: Real) -> int | None:
    if a == b:
        return 0
    if isinstance(a, Infinite):
        return a.sign
    if isinstance(b, Infinite):
        return -b.sign
    if isinstance(a, Rational) and isinstance(b, Rational):
        return a.settle(b)
    if b == ZERO:
        return a.known_sign
    if a == ZERO:
        sign = b.known_sign
        return None if sign is None else -sign
    if b == ONE and a.inside_unit:
        return -1
    if a == ONE and b.inside_unit:
        return 1
    return None


def _by_enclosure(a: Real, b: Real, bits: int) -> int | None:
    try:
        (a_value, a_rest), (b_value, b_rest) = a.split(bits), b.split(bits)
    except Imprecise:
        return None
    sign = separated(a_value, b_value)
    return separated(b_rest, a_rest) if sign is None else sign


def _by_argument(a: Real, b: Real) -> int | None:
    if isinstance(a, Complement) and isinstance(b, Complement):
        return _by_argument(b.inner, a.inner)
    # An expanded form may cancel so far that its domain cannot be checked.
    with suppress(Undecided):
        a, b = a.expanded(), b.expanded()
    sign = _by_form(a, b)
    if sign is not None:
        return sign
    try:
        sign = a.settle(b)
    except Undecided:
        # The other side may know a better argument.
        if (reverse := b.settle(a)) is None:
            raise
        return -reverse
    if sign is not None:
        return sign
    reverse = b.settle(a)
    return None if reverse is None else -reverse
