"""Lays out rounded numbers as text, following Python's format specifications for floats."""

import re

from gmpy2 import mpz

from exactbound.inputs import MAX_DIGITS, read_count, refusal
from exactbound.results.rounding import Rounder

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)z?(?P<keep_zeros>#?)(?P<zero_pad>0?)(?P<width>\d{0,6})"
    r"(?P<grouping>[,_]?)(?:\.(?P<precision>\d{1,9}))?(?P<kind>[eEfFgG%]?)",
    re.ASCII | re.DOTALL,
)


def fixed(count: int, places: int) -> str:
    """count·10^−places, with exactly that many places."""
    digits = str(mpz(abs(count))).zfill(places + 1)
    sign = "-" if count < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


def scientific(count: int, tens: int, *, keep_zeros: bool = True) -> str:
    """count·10^tens as d.ddde±XX."""
    digits = str(mpz(abs(count)))
    fraction = digits[1:] if keep_zeros else digits[1:].rstrip("0")
    sign = "-" if count < 0 else ""
    significand = f"{digits[0]}.{fraction}" if fraction else digits[0]
    return f"{sign}{significand}e{tens + len(digits) - 1:+03d}"


def general(count: int, tens: int, digits: int, *, keep_zeros: bool) -> str:
    """count·10^tens, of `digits` significant digits, with an exponent only for very large and very small values."""
    if not -4 <= tens + digits - 1 < digits:
        return scientific(count, tens, keep_zeros=keep_zeros)
    text = fixed(count, -tens)
    return text if keep_zeros or not tens else text.rstrip("0").rstrip(".")


def formatted(value: Rounder | float, specification: str, default_digits: int) -> str:
    """Apply a format specification. A float stands for an infinity, which needs no rounding."""
    parts = _SPECIFICATION.fullmatch(specification)
    if parts is None:
        raise refusal("the format", specification, "one for floats, such as '.4f', '.3e', '.6g' or '.1%'")
    if isinstance(value, float):
        return format(value, specification)
    kind = parts["kind"]
    default_precision = 6 if kind else default_digits
    precision = read_count("the precision", int(parts["precision"] or default_precision), 0, MAX_DIGITS)
    if kind in ("f", "F"):
        text = fixed(value.to_places(precision), precision)
    elif kind == "%":
        text = fixed(value.to_places(precision + 2), precision) + "%"
    elif kind in ("e", "E"):
        count, tens = value.to_significant(precision + 1)
        text = scientific(count, tens) if count else f"{0:.{precision}e}"
    else:
        digits = max(precision, 1)
        text = general(*value.to_significant(digits), digits, keep_zeros=bool(parts["keep_zeros"]))
    return _laid_out(text.upper() if kind.isupper() else text, parts)


def _laid_out(text: str, parts: re.Match[str]) -> str:
    sign = "-" if text.startswith("-") else parts["sign"].strip("-")
    text = text.removeprefix("-")
    if parts["grouping"]:
        text = re.sub(r"^\d+", lambda whole: format(int(whole[0]), parts["grouping"]), text)
    fill = parts["fill"] or ("0" if parts["zero_pad"] else " ")
    align = parts["align"] or ("=" if parts["zero_pad"] else ">")
    width = int(parts["width"] or 0)
    if align == "=":
        return sign + text.rjust(width - len(sign), fill)
    return format(sign + text, f"{fill}{align}{width or ''}")
