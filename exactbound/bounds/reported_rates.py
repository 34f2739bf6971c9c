"""Decides what a written or computed rate stands for. docs/rules/rates.md gives the rules and their reasons."""

from __future__ import annotations

import decimal
import math
import re
import struct
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from exactbound.errors import InvalidInput, LimitExceeded, warn
from exactbound.inputs import (
    MAX_DIGITS,
    Count,
    Number,
    is_float,
    read_count,
    read_probability,
    refusal,
    shown,
    written_decimal,
)
from exactbound.numerics.expressions import multiply
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, Rational, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import enclosure

_FORMS = "a decimal or a percentage, such as '0.761' or '76.1%', or an exact fraction, such as '761/1000'"
# Only sums and products are formed, and this holds them exactly.
_EXACT = decimal.Context(prec=4 * MAX_DIGITS, traps=[decimal.InvalidOperation])
_ONE_DIGIT_UP = decimal.Context(prec=1, rounding=decimal.ROUND_CEILING)
_NOTHING = Decimal(0)
# How far rounding moves a rate, in units of its last place: once, or by way of one more place.
_ONCE, _TWICE = Decimal("0.5"), Decimal("0.55")


class FloatFormat(NamedTuple):
    bits: int
    # Covers converting two counts, dividing them, subtracting from 1, multiplying by 100 and printing.
    noise: Decimal
    # A smaller rate has that noise only in proportion, unless it looks like the result of a subtraction.
    full_noise_from: Decimal
    # The steps shrink no further than this.
    least_noise: Decimal = _NOTHING


_DOUBLE = FloatFormat(53, Decimal("1e-15"), Decimal("1e-9"))
_SINGLE = FloatFormat(24, Decimal("3e-7"), Decimal("0.25"))
_NARROW_FORMATS = {"float32": _SINGLE, "float16": FloatFormat(11, Decimal("3e-3"), Decimal("0.25"), Decimal("1e-7"))}


class Reading(NamedTuple):
    """Every rate from 0 to 1 that is at most `within` from `value`."""

    value: Decimal
    within: Decimal

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        low, high = _EXACT.subtract(self.value, self.within), _EXACT.add(self.value, self.within)
        return max(low, _NOTHING), min(high, Decimal(1))

    def counts(self, trials: int) -> range:
        """The counts that give such a rate. If there is none, the range runs backward between the nearest two."""
        (a, b), (c, d) = (end.as_integer_ratio() for end in self.ends)
        return range(-(-trials * a // b), trials * c // d + 1)


class Written(NamedTuple):
    """A rate from 0 to 1, with the places that were written: 76.10% is 0.7610."""

    value: Decimal
    percent: bool
    stored_as: FloatFormat | None = None  # if it came as a float that is narrower than a double
    rounded_to: int | None = None  # the places to which its author says it was rounded

    def reading(self, trials: int | None, *, twice: bool = False) -> Reading | None:
        """All that the rate may stand for, or None if no count of `trials` can have given it."""
        with decimal.localcontext(_EXACT):
            *simpler, widest = _readings(self, _TWICE if twice else _ONCE)
        if trials is None:
            return widest
        counts = widest.counts(trials)
        if not counts:
            return None
        # Seven places are no proof of a single, so a fraction must lie as near a count as a single would.
        is_bare = self.stored_as is None and self.rounded_to is None and not self.percent
        if is_bare and _places(self.value) == 7 and not Reading(self.value, Decimal("1e-7")).counts(trials):
            return None
        return next((each for each in simpler if each.counts(trials) == counts), widest)

    def possible(self, *, twice: bool = True) -> tuple[Fraction, Fraction]:
        """The ends outside which another report contradicts this one. Either may have been a float."""
        with decimal.localcontext(_EXACT):
            value, within = _readings(self, _TWICE if twice else _ONCE)[-1]
            return Fraction(value - within - _SINGLE.noise), Fraction(value + within + _SINGLE.noise)


def error_counts(m: Count, *, accuracy: Number | None = None, error_rate: Number | None = None) -> tuple[int, int]:
    """The fewest and the most errors in m examples that can stand behind a rounded or computed rate.

    A decimal stands for every rate within half a unit of its last digit, both ends included.

    Parameters
    ----------
    m : int
        The number of examples, at least 1.
    accuracy, error_rate : number
        The rate, such as "76.1%", 0.761 or "761/1000". Give exactly one.

    Returns
    -------
    fewest, most : int
        Use `fewest` for a lower bound on the error, and `most` for an upper one.

    Notes
    -----
    Text and a Decimal keep their written digits, a float has those that it prints with, and a fraction or an int is
    exact. A rate within float noise of a shorter decimal stands for that decimal too.

    A rate that no count can have given raises `InvalidInput`. There is a warning if it fits a count only when rounded
    twice, or if its rounding and not the sample sets the width of the bounds.

    Examples
    --------
    >>> from exactbound import error_counts
    >>> error_counts(50000, accuracy="76.1%"), error_counts(50000, accuracy="38050/50000")
    ((11925, 11975), (11950, 11950))
    """
    if (accuracy is None) == (error_rate is None):
        raise InvalidInput("give exactly one of accuracy and error_rate")
    name, rate = ("error_rate", error_rate) if accuracy is None else ("accuracy", accuracy)
    examples, read = read_count("m", m, 1), read_rate(name, rate)
    if isinstance(read, Real):
        counts = exact_counts(read, examples)
    else:
        twice = shows_double_rounding([(read, examples)])
        reading = read.reading(examples, twice=twice)
        if twice and reading is not None:
            warn(f"{name} {shown(rate)} fits a count only if it was rounded twice, and is read so; check m")
        counts = (reading or as_rounded(read.value)).counts(examples)
    if not counts:
        raise no_count(f"{name} {shown(rate)}", counts, examples)
    if rounding_sets_width(counts[0], counts[-1], examples):
        warn(
            f"{name} {shown(rate)} is so coarse that its rounding and not the sample sets the width of any bounds; "
            "give more digits, or the count"
        )
    return (counts[0], counts[-1]) if accuracy is None else (examples - counts[-1], examples - counts[0])


def read_rate(name: str, rate: object) -> Written | Real:
    """A decimal with its places, or an exact number."""
    rate = as_scalar(rate)
    text = str(rate) if isinstance(rate, str | Decimal) or is_float(rate) else None
    if text is None or ("/" in text and "%" not in text):
        return read_probability(name, rate)
    try:
        written = written_decimal(text)
    except LimitExceeded as limit:
        raise refusal(name, rate, str(limit), LimitExceeded) from None
    if written is None:
        raise refusal(name, rate, _FORMS)
    value, places = written
    if value.sign < 0 or compare(value, ONE) > 0:
        raise refusal(name, rate, "between 0 and 1, or a percentage with its sign, such as '76.1%'")
    if abs(places) > MAX_DIGITS:
        raise refusal(name, rate, "written with at most 2,000 places", LimitExceeded)
    units = (value * rational(1, 1, places, places)).as_integer_ratio()[0]
    return Written(_EXACT.scaleb(Decimal(units), -places), "%" in text, narrow_format(rate))


def read_tally(name: str, text: str, least: int = 0, out_of: int | None = None) -> int:
    """A count as people write one. To them 50/50 is fifty out of fifty, and never a quotient."""
    count, slash, total = text.partition("/")
    if slash and out_of is None:
        raise refusal(name, text, "one whole number, not two")
    if slash and read_count(name, total) != out_of:
        raise refusal(name, text, f"counted out of the {out_of} examples")
    return read_count(name, int(count) if count.isdecimal() and count.isascii() and len(count) < 60 else count, least)


def as_scalar(value: object) -> object:
    """The number inside an array or tensor of no dimensions, whose type says how precise it is."""
    if getattr(value, "ndim", None) == 0 and hasattr(value, "__array__"):
        return value.__array__()[()]
    return value


def narrow_format(value: object) -> FloatFormat | None:
    return _NARROW_FORMATS.get(type(value).__name__)


def shows_double_rounding(column: Sequence[tuple[Written, int]]) -> bool:
    """Whether some rate, with its number of trials, cannot have been rounded just once."""
    return any(rate.reading(trials) is None for rate, trials in column)


def may_be_one_rate(first: str, second: str) -> bool:
    """Whether the finer of two rates rounds to the other. Text that is no rate is like no other."""
    try:
        rates = [read_rate("a rate", text) for text in (first, second)]
    except InvalidInput:
        return False
    ranges = [_possible_ends(rate) for rate in rates]
    (a, b), (low, high) = sorted(ranges, key=lambda ends: ends[1] - ends[0])
    return low <= (a + b) / 2 <= high


def _possible_ends(rate: Written | Real) -> tuple[Fraction, Fraction]:
    if isinstance(rate, Written):
        return rate.possible()
    assert isinstance(rate, Rational), "text is always rational"
    exact = rate.as_fraction()
    return exact, exact


def as_rounded(value: Decimal, reach: Decimal = _ONCE) -> Reading:
    return Reading(value, _EXACT.scaleb(reach, -_places(value)))


def exact_counts(rate: Real, trials: int) -> range:
    """The one count that gives an exact rate, as in `Reading.counts`."""
    return range(-_floor_of(-trials, rate), _floor_of(trials, rate) + 1)


def read_size(name: str, value: Count) -> int:
    """A count of at least 1, given on its own, where nothing shows whether 1.000 is one or a thousand."""
    if not isinstance(value, str):
        return read_count(name, value, 1)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", value.strip()):
        raise refusal(name, value, "written without a thousands separator")
    return read_tally(name, value, 1)


def no_count(rate: str, counts: range, trials: int) -> InvalidInput:
    return InvalidInput(
        f"{rate} is not the rate of any count among {trials} examples: it falls between "
        f"{counts.stop - 1}/{trials} and {counts.start}/{trials}. Check the number of examples, or give the count"
    )


def rounding_sets_width(fewest: int, most: int, trials: int) -> bool:
    """Whether a range of counts is wider than a 95% interval from its middle, roughly. It only prompts a warning."""
    middle = (fewest + most) // 2
    return most - fewest > 4 * math.isqrt(middle * (trials - middle) // trials) + 5


def _readings(rate: Written, reach: Decimal) -> list[Reading]:
    """Ever wider readings. The last holds every way in which the rate may have come about."""
    value, half_unit = as_rounded(rate.value)
    noise = _float_noise(rate)
    if rate.rounded_to is not None:
        stated = as_rounded(value.quantize(Decimal(1).scaleb(-rate.rounded_to)), reach)
        if rate.rounded_to >= _places(value):
            return [stated, Reading(stated.value, stated.within + noise)] if noise else [stated]
        # Fewer places may only widen what was written, whose last digit is then in doubt.
        within = max(stated.within, abs(value - stated.value) + 2 * half_unit)
        return [stated, Reading(stated.value, within + noise)]
    plain = as_rounded(value, reach)
    if not noise:
        return [plain]
    short = as_rounded(_shortest_near(value, half_unit + noise, 2 if rate.percent else 1), reach)
    # Written zeros are digits, unless there are as many as only a double prints with.
    if short.value == value and half_unit > _DOUBLE.noise:
        short = plain
    return [plain, short, Reading(short.value, max(short.within, abs(value - short.value) + plain.within) + noise)]


def _shortest_near(value: Decimal, distance: Decimal, least_places: int) -> Decimal:
    """The decimal of fewest places that is that near. Floats hold 0 and 1 exactly, so no noise comes from them."""
    for places in range(least_places, _places(value)):
        short = value.quantize(Decimal(1).scaleb(-places))
        if short == value or (abs(short - value) <= distance and 0 < short < 1):
            return short
    return value


def _float_noise(rate: Written) -> Decimal:
    """How far floats may have moved the rate, if its type or its digits show that they may have."""
    value, half_unit = as_rounded(rate.value)
    if rate.stored_as is not None:
        return _noise_in(rate.stored_as, value, half_unit)
    if half_unit >= _SINGLE.noise:
        return _NOTHING
    noises = [_NOTHING]
    if len(value.as_tuple().digits) <= 17 or _is_near_float("d", value, half_unit):
        noises.append(_noise_in(_DOUBLE, value, half_unit))
    # A single may go on as a double, as from PyTorch's item(), and then be subtracted from 1.
    for single, drift in ((value, value * _DOUBLE.noise), (1 - value, _DOUBLE.noise)):
        if _is_near_float("f", single, half_unit + drift):
            noises.append(_noise_in(_SINGLE, single, half_unit + drift))
    return max(noises) if max(noises) > half_unit else _NOTHING


def _noise_in(kind: FloatFormat, value: Decimal, printing: Decimal) -> Decimal:
    # What is left of 1 or of 100 is a whole number of the steps between the floats just below them.
    distance = value * kind.noise + min(printing, value.scaleb(-6))
    for steps in (2**kind.bits, 100 * 2 ** (kind.bits - 7)):
        if abs(value * steps - (value * steps).to_integral_value()) <= distance * steps:
            return kind.noise
    if value >= kind.full_noise_from:
        return kind.noise
    return max(_ONE_DIGIT_UP.multiply(kind.noise, value), kind.least_noise)


def _is_near_float(code: str, value: Decimal, distance: Decimal) -> bool:
    """Whether a float of struct's type `code` is that near, as a fraction or as a percentage."""
    for scale in (1, 100):
        (nearest,) = struct.unpack(code, struct.pack(code, float(value * scale)))
        if abs(Decimal(nearest) - value * scale) <= (0 if nearest in (0, scale) else distance * scale):
            return True
    return False


def _places(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


def _floor_of(factor: int, rate: Real) -> int:
    if isinstance(rate, Rational) and rate.expanded_bits < 10**4:
        numerator, denominator = rate.as_integer_ratio()
        return factor * numerator // denominator
    return int(enclosure(multiply(rational(factor), rate), 70).to_decimal(0, "down"))
