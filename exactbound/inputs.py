"""Reads arguments exactly, and holds the limits on them."""

from __future__ import annotations

import math
import numbers
import re
import struct
from collections.abc import Collection, Iterable, Mapping, Set, Sized
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any, Protocol, SupportsFloat, TypeAlias, TypeVar

from gmpy2 import mpz

from exactbound.errors import InvalidInput, LimitExceeded, warn
from exactbound.numerics.precision import MIN_EXPONENT, compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Infinite, Real

DIGITS = 30
MAX_DIGITS = 2000
MAX_COUNT = 10**60
MAX_EXPONENT = 10**15
_LEAST_SHAPE, _GREATEST_SHAPE = rational(1, 10**300), rational(MAX_COUNT)
# A numerator and denominator written out in full may each have this many bits: over a million digits.
MAX_WRITTEN_BITS = 1 << 22
MAX_ITEMS = 2 * 10**8
# An iterator must be read up to its limit to find it too long, so that limit is lower.
MAX_GENERATED_ITEMS = 10**7

# Made from its bits, since the processor may be flushing already.
_LEAST_FLOAT: float = struct.unpack(">d", (1).to_bytes(8))[0]


class _Default(str):
    """Text that can be told from the same text given by a caller."""

    __slots__ = ()


DEFAULT_DELTA: str = _Default("0.05")


class Result(Protocol):
    """A result of this library, which stands for its true value."""

    @property
    def _recipe(self) -> Real: ...


Number: TypeAlias = SupportsFloat | str | Result
Count: TypeAlias = Number
_Choice = TypeVar("_Choice", bound=str)

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?", re.ASCII)
_POWER = re.compile(r"([+-]?)(\d+) *(?:\^|\*\*) *(\()?([+-]?\d+)(?(3)\))", re.ASCII)
_DIGIT_SEPARATOR = re.compile(r"(?<=\d)_(?=\d)")
_INFINITIES = {"inf": 1, "+inf": 1, "infinity": 1, "-inf": -1, "-infinity": -1}
_FORMS = 'a finite number, such as 0.05, "1/3", "1e-600" or "2^-1100"'


def shown(value: object) -> str:
    """A short form of any value, for a message."""
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except ValueError:
        # Python refuses to print integers of thousands of digits.
        return f"a very long {type(value).__name__}"
    text = " ".join(text.split())
    return text if len(text) <= 70 else f"{text[:40]}...{text[-20:]}"


def printable(text: str) -> str:
    """One line that cannot act on a terminal: control characters and invisible marks show as escapes."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def refusal(name: str, value: object, allowed: str, kind: type[InvalidInput] = InvalidInput) -> InvalidInput:
    return kind(f"{name} must be {allowed}, but is {shown(value)}")


def flushes_subnormals() -> bool:
    """Whether other code has told the processor to take subnormal floats for 0."""
    return _LEAST_FLOAT + _LEAST_FLOAT == 0


def subnormal_fault() -> ArithmeticError:
    return ArithmeticError(
        "a subnormal float cannot be read or made while the processor flushes such floats to 0; turn that off, "
        "as with torch.set_flush_denormal(False), or give the number as text and take the result as a decimal"
    )


def require_true_zero(number: Any) -> None:
    """Refuses a subnormal float that the processor has called 0. The other widths are never flushed."""
    if isinstance(number, float) and any(struct.pack("d", abs(number))):
        raise subnormal_fault()
    if getattr(number, "dtype", None) == "float32" and any(abs(number).tobytes()):
        raise subnormal_fault()


def exact_float(number: float) -> Rational:
    """The value of a finite float, or of an int."""
    if not number:
        require_true_zero(number)
    numerator, power_of_two = number.as_integer_ratio()
    return rational(numerator, 1, 1 - power_of_two.bit_length())


def read_real(name: str, value: object, *, infinite: bool = False) -> Real:
    """Any number. Where `infinite` allows it, that may be an infinite result, float or Decimal, but not text."""
    if type(value) is float and math.isfinite(value):
        return exact_float(value)
    recipe = value if isinstance(value, Real) else getattr(value, "_recipe", None)
    if isinstance(recipe, Real):
        if isinstance(recipe, Infinite) and not infinite:
            raise refusal(name, value, "finite")
        return recipe
    try:
        number = _exact(value)
    except LimitExceeded as limit:
        raise refusal(name, value, str(limit), LimitExceeded) from None
    if number is not None:
        return number
    if infinite and (sign := _INFINITIES.get(shown(value).lower())):
        return Infinite(sign)
    raise refusal(name, value, _FORMS)


def read_nonnegative(name: str, value: object, *, infinite: bool = False) -> Real:
    """A number that is ZERO or positive."""
    number = read_real(name, value, infinite=infinite)
    sign = compare(number, ZERO)
    if sign < 0:
        raise refusal(name, value, "at least 0")
    return number if sign else ZERO


def read_positive(name: str, value: object) -> Real:
    number = read_real(name, value)
    if compare(number, ZERO) <= 0:
        raise refusal(name, value, "above 0")
    return number


def read_shape(name: str, value: object) -> Real:
    """A shape of the beta distribution."""
    number = read_positive(name, value)
    # Most shapes are plainly inside the limits, which are slow to compare with.
    if isinstance(number, Rational) and -990 < number.enclose(8).magnitude < 199:
        return number
    if compare(number, _LEAST_SHAPE) < 0 or compare(number, _GREATEST_SHAPE) > 0:
        raise refusal(name, value, "from 1e-300 to 10^60", LimitExceeded)
    return number


def read_probability(name: str, value: object) -> Real:
    """A number that is ZERO, ONE, or strictly between. Text may be a percentage."""
    number = read_share(name, value)
    if number.inside_unit:
        return number
    from_zero, from_one = compare(number, ZERO), compare(number, ONE)
    if from_zero < 0 or from_one > 0:
        raise refusal(name, value, "between 0 and 1")
    if from_zero == 0:
        return ZERO
    return ONE if from_one == 0 else number


def read_delta(value: object, name: str = "delta") -> Real:
    number = read_real(name, value)
    if number.inside_unit:
        return number
    from_zero, from_one = compare(number, ZERO), compare(number, ONE)
    if from_zero <= 0 or from_one > 0:
        raise refusal(name, value, "above 0 and at most 1")
    return ONE if from_one == 0 else number


def read_level(delta: object, confidence: object) -> Real:
    """δ, given as itself or as the confidence 1 − δ. Where δ is optional, its default is DEFAULT_DELTA."""
    if not gives_confidence(delta, confidence):
        return read_delta(delta)
    return read_confidence(confidence).complement()


def gives_confidence(delta: object, confidence: object) -> bool:
    """Which of the two was given. Both, or neither, is refused."""
    if delta is None and confidence is None:
        raise InvalidInput("delta must be given, as the chance of failure, or else confidence, which is 1 - delta")
    if confidence is not None and delta is not None and not isinstance(delta, _Default):
        raise InvalidInput("give delta or confidence, not both")
    return confidence is not None


def read_confidence(value: object) -> Real:
    confidence = read_share("confidence", value)
    if compare(confidence, ZERO) < 0 or compare(confidence, ONE) >= 0:
        raise refusal("confidence", value, "at least 0 and below 1, such as 0.95 or '95%'")
    return read_probability("confidence", confidence)


def read_share(name: str, value: object) -> Real:
    """Any number, or text with a percent sign, which is exactly that many hundredths."""
    if isinstance(value, str) and value.rstrip().endswith("%"):
        with suppress(InvalidInput):
            if (hundredths := _parse(value.rstrip().removesuffix("%"))) is not None:
                return hundredths / rational(100)
    return read_real(name, value)


def doubt_about_level(delta: Real) -> str | None:
    """What to tell someone who asks for an interval that may fail more often than it holds."""
    if compare(delta, HALF) <= 0:
        return None
    return (
        "delta, the chance of failure, is above 1/2, so this interval may be wrong more often than right; "
        "for a 95% interval, give delta 0.05 or confidence 0.95"
    )


def warn_of_levels(deltas: Iterable[Real]) -> None:
    """One warning, if the δ of any of these intervals looks like a confidence."""
    for delta in deltas:
        if doubt := doubt_about_level(delta):
            warn(doubt)
            return


def read_whole(name: str, value: object, least: int | None = 0) -> Rational:
    """A whole number of any size, left unexpanded. With `least` None, it may have either sign."""
    allowed = "a whole number" if least is None else f"a whole number, at least {least}"
    try:
        number = read_real(name, value).expanded()
    except LimitExceeded:
        raise
    except InvalidInput:
        raise refusal(name, value, allowed) from None
    if not (isinstance(number, Rational) and number.is_whole):
        raise refusal(name, value, allowed)
    if least is not None and compare(number, rational(least)) < 0:
        raise refusal(name, value, allowed)
    return number


def read_count(name: str, value: object, least: int = 0, most: int = MAX_COUNT) -> int:
    """A whole number from `least` to the limit `most`."""
    if type(value) is int and least <= value <= most:
        return value
    number = read_whole(name, value, least)
    if compare(number, rational(most)) > 0:
        raise refusal(name, value, f"at most {_limit(most)}", LimitExceeded)
    return number.as_integer_ratio()[0]


def read_counts(k: object, m: object, *, least_m: int = 1, names: tuple[str, str] = ("k", "m")) -> tuple[int, int]:
    """k errors among m examples."""
    examples = read_count(names[1], m, least_m)
    errors = read_count(names[0], k)
    if errors > examples:
        raise refusal(names[0], k, f"at most {names[1]} = {examples}, the number of examples")
    return errors, examples


def read_threshold(name: str, value: object) -> int:
    """A whole number to compare a count with. All negative ones are alike in that, so each is read as −1."""
    if type(value) is int and 0 <= value <= MAX_COUNT:
        return value
    return -1 if read_whole(name, value, None).sign < 0 else read_count(name, value)


def read_digits(value: object, name: str = "digits") -> int:
    return read_count(name, value, 1, MAX_DIGITS)


def read_choice(name: str, value: object, choices: Collection[_Choice]) -> _Choice:
    for choice in choices:
        if isinstance(value, str) and value == choice:
            return choice
    raise refusal(name, value, "one of " + ", ".join(map(repr, choices)))


def read_flag(name: str, value: object) -> bool:
    """True or False, from Python or NumPy. Text such as "no" would otherwise count as true."""
    from_numpy = getattr(value, "shape", None) == () and getattr(value, "dtype", None) == "bool"
    if not (isinstance(value, bool) or from_numpy):
        raise refusal(name, value, "True or False")
    return bool(value)


def is_float(value: object) -> bool:
    """Whether the value is a binary float, of Python or NumPy."""
    return isinstance(value, numbers.Real) and not (isinstance(value, numbers.Rational) or hasattr(value, "_mpf_"))


def is_sequence(value: object) -> bool:
    """Whether the value holds several numbers in a definite order."""
    if isinstance(value, str | bytes | Mapping | Set):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) == 1


def read_sequence(name: str, value: object, *, empty: bool = False) -> list[object]:
    """The items of a list, tuple, iterator, one-dimensional array or column, still unread."""
    if not (is_sequence(value) and isinstance(value, Iterable)):
        raise refusal(name, value, "a flat sequence of numbers")
    if isinstance(value, range):
        require_few_enough(name, len(value[: MAX_GENERATED_ITEMS + 1]), stored=False)
    if isinstance(value, Sized):
        require_few_enough(name, len(value), stored=True)
        items = list(value)
    else:
        items = list(islice(value, MAX_GENERATED_ITEMS + 1))
        require_few_enough(name, len(items), stored=False)
    if not (items or empty):
        raise InvalidInput(f"{name} must hold at least one number, but is empty")
    return items


def require_few_enough(name: str, count: int, *, stored: bool) -> None:
    """The limit on a list or an array, which is `stored`, or on a range or an iterator."""
    if stored and count > MAX_ITEMS:
        raise LimitExceeded(f"{name} must hold at most {MAX_ITEMS:,} numbers, but holds {count:,}")
    if not stored and count > MAX_GENERATED_ITEMS:
        raise LimitExceeded(
            f"{name} must give at most {MAX_GENERATED_ITEMS:,} numbers as a range or an iterator, but gives more; "
            f"a list or an array may hold {MAX_ITEMS:,}"
        )


def written_decimal(text: str) -> tuple[Rational, int] | None:
    """The value of a decimal or percentage, and how many places were written: "76.1%" has 3."""
    text = _tidy(text)
    percent = 2 if text.endswith("%") else 0
    match = _DECIMAL.fullmatch(text.removesuffix("%").rstrip())
    if match is None:
        return None
    places = len(match[3] or "") - _exponent(match[4] or "0") + percent
    return _decimal(match) * rational(1, 1, -percent, -percent), places


def _limit(most: int) -> str:
    return f"10^{len(str(most)) - 1}" if most > 10**6 and str(most).rstrip("0") == "1" else f"{most:,}"


def _exact(value: object) -> Rational | None:
    if isinstance(value, str):
        return _parse(value)
    # Truth values and NumPy's durations pass for integers.
    if isinstance(value, bool) or type(value).__name__ == "timedelta64":
        return None
    if isinstance(value, Decimal):
        return _parse(str(value))
    if isinstance(value, numbers.Rational):
        return _ratio(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_integer_ratio") and not hasattr(value, "_mpf_"):
        if not value:
            require_true_zero(value)
        try:
            return _ratio(*value.as_integer_ratio())
        except (ValueError, OverflowError):
            return None
    if hasattr(value, "_mpf_"):
        return _binary(value)
    if getattr(value, "ndim", None) == 0 and hasattr(value, "__getitem__") and not hasattr(value[()], "__len__"):
        return None if type(value[()]) is type(value) else _exact(value[()])
    return None


def _ratio(numerator: int, denominator: int) -> Rational:
    if max(numerator.bit_length(), denominator.bit_length()) > MAX_WRITTEN_BITS:
        raise LimitExceeded("written with at most 2^22 bits; give a long power as text, such as '1e-9999999'")
    return rational(numerator, denominator)


def _binary(value: object) -> Rational | None:
    """An mpmath number, or another that shows its bits the same way."""
    # mpmath's lazy constants, such as pi, would be rounded at its global precision, and Arb's balls cut to a point.
    if callable(value) or (hasattr(value, "rad") and value.rad()):
        return None
    sign, mantissa, exp, _ = value._mpf_  # type: ignore[attr-defined]
    if not mantissa:
        return ZERO if value == 0 else None
    # The ends of any result must be readable, so the limit is that on results.
    if not 2 * MIN_EXPONENT <= exp <= 4 * MAX_EXPONENT:
        raise LimitExceeded("between 2^(-10^100) and 10^(10^15) in size")
    return _ratio(int(-mantissa if sign else mantissa), 1) * rational(1, 1, int(exp))


def _tidy(text: str) -> str:
    if len(text) > MAX_WRITTEN_BITS * 3 // 10:
        raise LimitExceeded("written with at most 1,250,000 characters")
    text = text.strip().replace("−", "-")
    return _DIGIT_SEPARATOR.sub("", text) if "_" in text else text


def _parse(text: str) -> Rational | None:
    above, slash, below = _tidy(text).partition("/")
    numerator = _parse_factor(above.strip())
    if not slash or numerator is None:
        return numerator
    denominator = _parse_factor(below.strip())
    return None if denominator is None or denominator == ZERO else numerator / denominator


def _parse_factor(text: str) -> Rational | None:
    if match := _DECIMAL.fullmatch(text):
        return _decimal(match)
    match = _POWER.fullmatch(text)
    if match is None or not mpz(match[2]):
        return None
    base, count = rational(int(mpz(match[2]))), _exponent(match[4])
    if base.core_bits * abs(count) > MAX_WRITTEN_BITS:
        raise LimitExceeded("a power of 2, 5 or 10, or another of at most 2^22 bits")
    if (30 * base.twos + 69 * base.fives) * abs(count) > 100 * MAX_EXPONENT:
        raise LimitExceeded("written with a decimal exponent of at most 10^15 in size")
    power = base**count if count >= 0 else ONE / base**-count
    return -power if match[1] == "-" else power


def _decimal(match: re.Match[str]) -> Rational:
    sign, whole, fraction, exponent = match.groups("")
    tens = _exponent(exponent or "0") - len(fraction)
    mantissa = int(mpz(whole + fraction))
    return rational(-mantissa if sign == "-" else mantissa, 1, tens, tens)


def _exponent(text: str) -> int:
    exponent = int(mpz(text.removeprefix("+")))
    if abs(exponent) > MAX_EXPONENT:
        raise LimitExceeded("written with an exponent of at most 10^15 in size")
    return exponent
