"""Writes exact numbers in the few forms that a certificate allows."""

import re
from decimal import Decimal

from exactbound.errors import LimitExceeded
from exactbound.inputs import is_float, refusal
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ZERO, Rational, rational
from exactbound.numerics.real import Real

# Well inside what the checker reads.
MAX_CHARACTERS = 400
_MAX_BITS = 3 * MAX_CHARACTERS
_LEAST_AMOUNT, _MOST_AMOUNT = rational(1, 1, -5000, -5000), rational(10**60)
_ALLOWED = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?|[0-9]+/[1-9][0-9]*|([2-9]|10)\^-?[0-9]+")


def as_written(value: object) -> object:
    """A binary float as its shortest decimal, and anything else as it is."""
    if is_float(value):
        return str(value).removesuffix(".0")
    return value


def amount_text(name: str, number: Real, written: str) -> str:
    """The text of a number that the checker writes out in full, and so limits more than a probability."""
    if number == ZERO:
        return "0"
    if compare(number, _LEAST_AMOUNT) < 0 or compare(number, _MOST_AMOUNT) > 0:
        raise refusal(
            name, written, "from 1e-5000 to 1e60 unless it is 0, so that a certificate can hold it", LimitExceeded
        )
    return exact_text(name, number, written)


def exact_text(name: str, number: Real, written: object = None) -> str:
    """The text of a number that is at least 0: as it was `written`, if a certificate allows that."""
    if isinstance(written, str) and len(written) <= MAX_CHARACTERS and _ALLOWED.fullmatch(written):
        return written
    if not isinstance(number, Rational):
        raise refusal(name, written, "a rational number, so that a certificate can hold it; round it to its safe side")
    tens = min(number.twos, number.fives)
    mantissa = rational(number.numerator, 1, number.twos - tens, number.fives - tens)
    if number.denominator == 1 and mantissa.expanded_bits <= _MAX_BITS // 10:
        return str(Decimal(f"{mantissa.as_integer_ratio()[0]}e{tens}")).lower()
    if (number.numerator, number.denominator, number.fives) == (1, 1, 0):
        return f"2^{number.twos}"
    if number.expanded_bits <= _MAX_BITS:
        return str(number.as_fraction())
    if number.denominator == 1 and mantissa.expanded_bits <= _MAX_BITS:
        return f"{mantissa.as_integer_ratio()[0]}e{tens}"
    allowed = f"a decimal, a ratio or a power of 2, of at most {MAX_CHARACTERS} characters"
    raise refusal(name, written, allowed, LimitExceeded)
