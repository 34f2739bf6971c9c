"""Numbers and comments in Coq's syntax. Nothing from a certificate reaches a file except through these."""

import re
import textwrap
from fractions import Fraction

from exactbound.errors import LimitExceeded
from exactbound.verify import DECIMAL, MAX_CHARACTERS, POWER, Number

_WIDTH = 120

# A star could open or close a comment, and inside one a quotation mark opens a string.
_UNSAFE_IN_COMMENT = re.compile(r'[^ -~]|[*"]')


def comment(text: str) -> str:
    plain = _UNSAFE_IN_COMMENT.sub(lambda match: _escaped(match[0]), text)
    return "(* " + "\n   ".join(textwrap.wrap(plain, _WIDTH - 6, break_on_hyphens=False)) + " *)"


def _escaped(character: str) -> str:
    return f"\\x{ord(character):02x}" if character.isascii() else ascii(character)[1:-1]


def fraction(x: Fraction) -> str:
    # Coq takes seconds to read a numeral of a thousand digits, and minutes for a few thousand.
    if max(abs(x.numerator), x.denominator) >= 10**MAX_CHARACTERS:
        raise LimitExceeded(f"one of its fractions has more than {MAX_CHARACTERS:,} digits, which is the limit")
    return str(x)


def is_written_out(x: Number) -> bool:
    return abs(x.exponent) <= MAX_CHARACTERS


def number(x: Number) -> str:
    """Keep the digits as they were written. The checker's reader has allowed only its three forms of number."""
    if POWER.fullmatch(x.text):
        return f"scaled 1 {x.base} ({x.exponent})"
    if DECIMAL.fullmatch(x.text) and not is_written_out(x):
        digits, _, exponent = x.text.lower().partition("e")
        return f"scaled ({digits}) 10 ({int(exponent)})"
    return x.text
