"""Spells out any value as a sequence of choices, so that it has a prior that no sample has touched.

Each function returns the number of options at each choice, and the products of their reciprocals
sum to at most 1 over all its arguments.
"""

import numbers
from collections.abc import Hashable
from decimal import Decimal

import numpy as np

from exactbound.errors import InvalidInput
from exactbound.inputs import shown

SPELLED = (numbers.Integral, float, str, bytes, np.bool_, np.float16, np.float32)
_CODE_POINTS = 0x110000


def spell_count(count: int) -> list[int]:
    """Elias's gamma code for 1, 2, 3, ...: the 2^j numbers of j + 1 bits share 2^−(j+1)."""
    return [1 << (2 * count.bit_length() - 1)]


def spell_text(text: str) -> list[int]:
    """Of 32 options, 26 are small letters, one leads to ASCII, one to all Unicode, and four end the text."""
    choices = []
    for character in text:
        choices.append(32)
        if not "a" <= character <= "z":
            choices.append(128 if character.isascii() else _CODE_POINTS)
    return [*choices, 8]


def spell(value: Hashable) -> list[int]:
    """The kinds share 1/2 + 1/4 + 1/8 + 1/16 + 1/16. Values that are equal, as 1 and 1.0 are, are one value."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer()):
        whole = int(value)
        return [2, *spell_count(whole + 1)] if whole >= 0 else [16, *spell_count(-whole)]
    if isinstance(value, str):
        return [4, *spell_text(value)]
    if isinstance(value, bytes):
        return [16, *spell_text(value.decode("latin-1"))]
    if isinstance(value, float):
        # A float is fixed by the sign, the digits and the places of its shortest decimal.
        _, digits, exponent = Decimal(repr(value)).as_tuple()
        return [8, 2, *spell_count(int("".join(map(str, digits)))), *spell_count(-int(exponent))]
    raise InvalidInput(
        f"the tree can spell out only whole numbers, floats, strings and bytes, but met the "
        f"{type(value).__name__} {shown(value)}. Convert it, or declare it in values= or labels="
    )
