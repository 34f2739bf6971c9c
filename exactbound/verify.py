"""Check an exactbound certificate: python verify.py CERTIFICATE [--json]

This file runs alone on the standard library and shares no code with the library that writes
certificates. It never computes a bound. It puts each claimed value into the theorem's inequality
and decides that inequality by sums with directed rounding, or by integers where it is a tie.
Each theorem is one rule: a subclass of `Row`, listed in `RULES`.
docs/tables.md gives the format, and docs/certificates.md the error analysis.

Exit status: 0 verified, 1 refuted, 2 not a certificate or no report written, 3 undecided, 70 a bug,
130 interrupted, 141 the report's reader went away.
"""

from __future__ import annotations

import argparse
import decimal
import json
import math
import os
import re
import sys
import traceback
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, wraps
from itertools import count
from typing import Any, ClassVar, NoReturn, TextIO, TypeVar

FORMAT = "exactbound-certificate"
VERSIONS = (1, 2)
EXIT_STATUS = {"verified": 0, "refuted": 1, "undecided": 3}
OPPOSITE = {"lower": "upper", "upper": "lower"}

# Past any of these the answer is "undecided".
MAX_BYTES = 2**27
MAX_COUNT = 10**60
MAX_CHARACTERS = 1000  # in one number
MAX_EXPONENT = 10**15
MAX_EXPANDED_EXPONENT = 20_000  # of a number that must be written out as a fraction
MAX_TERMS = 3_000_000  # in one sum
MAX_TIE_BITS = 2**19  # in an integer that settles a tie
EXTRA_DIGITS = (15, 50, 200, 420, 600)  # tried in turn, beyond the digits of the value and of m
MAX_CATONI_DIGITS = 100_000  # which only tiny exponents can afford
MAX_WORK = 5 * 10**9  # for one claim, in the units of `spend`

SUM_DIGITS = MAX_CHARACTERS + 100  # in sums of shares and of failure probabilities
INTEGRAL_FROM = 2000  # times the digits: the counts from which an integral is quicker than its sum
# At up to so many digits, a sum that may stop early stays the quicker up to so large a count.
FEW_DIGITS, SHORT_SUMS_BELOW = 100, 4 * 10**6


class InvalidCertificate(ValueError):
    """The input is not a certificate that this checker understands in full."""


class BeyondLimits(Exception):
    """Deciding would take more than the limits allow."""


def require(holds: bool, condition: str) -> None:
    """Check a side condition of a rule. If it fails the checker has a bug, and gives no verdict."""
    if not holds:
        raise ArithmeticError(f"a rule was used outside its domain: {condition}")


# ---- Work: counted from the sizes of operands, so that every machine gives the same verdict ----

_work_left: ContextVar[int] = ContextVar("work_left")
_Result = TypeVar("_Result")


@contextmanager
def allowance(work: int) -> Iterator[None]:
    token = _work_left.set(work)
    try:
        yield
    finally:
        _work_left.reset(token)


def spend(work: int) -> None:
    """Pay for a step before taking it. A unit is about a nanosecond. Outside an allowance work is free."""
    if (left := _work_left.get(None)) is not None:
        _work_left.set(left - work)
        if work > left:
            raise BeyondLimits("deciding this takes more work than the checker allows")


def product_work(bits: int, other_bits: int) -> int:
    """Return the work of a product, quotient or greatest common divisor by the schoolbook method."""
    return 2 * (bits // 30 + 4) * (other_bits // 30 + 4)


def bit_size(x: Fraction | int) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def remembered(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """Cache a function, but charge its work on every call, so that no verdict depends on the cache."""

    @lru_cache(maxsize=1024)
    def with_work(*arguments: object) -> tuple[_Result, int]:
        before = _work_left.get(10 * MAX_WORK)
        with allowance(before):
            return function(*arguments), before - _work_left.get()

    @wraps(function)
    def charged(*arguments: object) -> _Result:
        result, work = with_work(*arguments)
        spend(work)
        return result

    return charged


# ---- Exact numbers ----

# The product of base^power over the list, with every base positive. It is never multiplied out.
Product = list[tuple[Fraction | int, Fraction | int]]


@dataclass(frozen=True)
class Number:
    """The number coefficient·base^exponent, and how it was written."""

    text: str
    coefficient: Fraction
    base: int = 10
    exponent: int = 0

    def fraction(self) -> Fraction:
        if abs(self.exponent) > MAX_EXPANDED_EXPONENT:
            raise BeyondLimits(f"the exponent of {self.text} is too large to write the number out")
        return self.coefficient * Fraction(self.base) ** self.exponent

    def product(self) -> Product:
        return [(self.coefficient, 1), (self.base, self.exponent)]

    def exceeds_one(self) -> bool:
        # Such a power outweighs any coefficient of MAX_CHARACTERS digits.
        if abs(self.exponent) > MAX_EXPANDED_EXPONENT:
            return self.exponent > 0 and self.coefficient > 0
        return self.fraction() > 1

    def ceiling(self) -> Decimal:
        """Return a decimal that is at least this probability, and is the same if it was written as one."""
        if DECIMAL.fullmatch(self.text):
            return Decimal(self.text)
        if abs(self.exponent) <= MAX_CHARACTERS:
            return Interval.of(self.fraction(), SUM_DIGITS).hi
        return ln_product(self.product(), 40).exp().hi


def equal(left: Product, right: Product) -> bool:
    """Decide whether two products are equal, by splitting their quotient into coprime bases."""
    pending: list[tuple[int, Fraction | int]] = []
    for sign, product in ((1, left), (-1, right)):
        for factor, power in product:
            require(factor > 0, "the bases of a product are positive")
            pending += [(factor.numerator, sign * power), (factor.denominator, -sign * power)]
    coprime: dict[int, Fraction | int] = {}
    while pending:
        base, power = pending.pop()
        if base == 1 or power == 0:
            continue
        for other in coprime:
            spend(product_work(base.bit_length(), other.bit_length()))
            if (common := math.gcd(base, other)) > 1:
                other_power = coprime.pop(other)
                spend(10_000 + product_work(bit_size(power), bit_size(other_power)))
                (rest, times), (other_rest, other_times) = divide_out(base, common), divide_out(other, common)
                pending += [(common, times * power + other_times * other_power), (rest, power)]
                pending.append((other_rest, other_power))
                break
        else:
            coprime[base] = power
    # Nonzero powers of coprime integers above 1 cannot cancel.
    return not coprime


def divide_out(n: int, factor: int) -> tuple[int, int]:
    """Return (rest, times), with n = rest·factor^times. Squaring the factor makes the steps few."""
    spend(2 * product_work(max(n.bit_length() - factor.bit_length(), 0), factor.bit_length()))
    if n % factor:
        return n, 0
    rest, pairs = divide_out(n // factor, factor * factor)
    if rest % factor:
        return rest, 2 * pairs + 1
    return rest // factor, 2 * pairs + 2


def choose(n: int, k: int) -> int:
    bits = min(k, n - k) * n.bit_length()
    check_tie_size(bits)
    spend(product_work(bits, bits // 8))
    return math.comb(n, k)


def check_tie_size(bits: int) -> None:
    if bits > MAX_TIE_BITS:
        raise BeyondLimits("the integers that would settle a tie are too large")


# ---- Intervals: each operation's result contains the true result ----


@lru_cache(maxsize=256)
def contexts(digits: int) -> tuple[decimal.Context, decimal.Context]:
    """Return arithmetic that rounds down, and arithmetic that rounds up."""
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    down, up = (
        decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, flags=[], traps=traps)
        for rounding in (decimal.ROUND_FLOOR, decimal.ROUND_CEILING)
    )
    return down, up


def decimal_ratio(x: Fraction | int, digits: int) -> tuple[Decimal, Decimal]:
    """Return the numerator and the denominator exactly, and pay for arithmetic with them at these digits."""
    bits = bit_size(x)
    spend(5000 + product_work(bits, bits // 2 + 4 * digits))
    return Decimal(x.numerator), Decimal(x.denominator)


@dataclass(frozen=True, slots=True)
class Interval:
    lo: Decimal
    hi: Decimal
    digits: int

    @staticmethod
    def of(x: Fraction | Decimal | int, digits: int) -> Interval:
        down, up = contexts(digits)
        top, bottom = (x, Decimal(1)) if isinstance(x, Decimal) else decimal_ratio(x, digits)
        return Interval(down.divide(top, bottom), up.divide(top, bottom), digits)

    def __add__(self, other: Interval) -> Interval:
        down, up = contexts(self.digits)
        return Interval(down.add(self.lo, other.lo), up.add(self.hi, other.hi), self.digits)

    def __sub__(self, other: Interval) -> Interval:
        down, up = contexts(self.digits)
        return Interval(down.subtract(self.lo, other.hi), up.subtract(self.hi, other.lo), self.digits)

    def __mul__(self, factor: Fraction | int) -> Interval:
        down, up = contexts(self.digits)
        lo, hi = (self.lo, self.hi) if factor >= 0 else (self.hi, self.lo)
        above, below = decimal_ratio(factor, self.digits)
        return Interval(
            down.divide(down.multiply(lo, above), below),
            up.divide(up.multiply(hi, above), below),
            self.digits,
        )

    def times(self, other: Interval) -> Interval:
        require(self.lo >= 0 and other.lo >= 0, "a product is of intervals that are not negative")
        spend(5000 + product_work(4 * self.digits, 4 * self.digits))
        down, up = contexts(self.digits)
        return Interval(down.multiply(self.lo, other.lo), up.multiply(self.hi, other.hi), self.digits)

    def __truediv__(self, other: Interval) -> Interval:
        require(self.lo >= 0 and other.lo > 0, "a quotient is of positive intervals")
        down, up = contexts(self.digits)
        return Interval(down.divide(self.lo, other.hi), up.divide(self.hi, other.lo), self.digits)

    # Decimal's ln and exp are correctly rounded to nearest, so their neighbours enclose the truth.

    def ln(self) -> Interval:
        """Enclose the logarithm of a positive number."""
        require(self.hi > 0, "a logarithm is of a positive number")
        # Just beside 1 a logarithm can lie so near to a midpoint that rounding it correctly takes a minute.
        if self.lo != 1 and Decimal("0.9999999999") < self.lo < Decimal("1.0000000001"):
            return (self * 3).ln() - ln(3, self.digits)
        spend(exp_work(self.digits))
        down, up = contexts(self.digits)
        if self.lo <= 0:
            return Interval(Decimal("-Infinity"), up.next_plus(up.ln(self.hi)), self.digits)
        nearest = down.ln(self.lo)
        # ln(hi) − ln(lo) ≤ (hi − lo)/lo, which saves a second logarithm.
        rise = up.divide(up.subtract(self.hi, self.lo), self.lo)
        return Interval(down.next_minus(nearest), up.add(up.next_plus(nearest), rise), self.digits)

    def exp(self) -> Interval:
        spend(exp_work(self.digits))
        down, up = contexts(self.digits)
        return Interval(down.next_minus(down.exp(self.lo)), up.next_plus(up.exp(self.hi)), self.digits)

    def scaled(self) -> tuple[int, int]:
        """Return integers that enclose this interval times 10^digits."""
        down, up = contexts(self.digits)
        return math.floor(down.scaleb(self.lo, self.digits)), math.ceil(up.scaleb(self.hi, self.digits))


def exp_work(digits: int) -> int:
    """Return the work of a logarithm, or of two exponentials."""
    return (digits + 100) ** 3 // 50


def one_minus_exp(y: Interval) -> Interval:
    """Enclose 1 − e^−y, losing few digits however small y is."""
    require(y.lo >= 0, "the exponent of a decay is not negative")
    digits = y.digits
    if y.hi > Decimal("0.001"):
        # e^−y is below 10^(−0.43·y), so it needs that many fewer digits. Any number of digits is sound.
        fewer = max(digits - 43 * int(y.lo) // 100, 20)
        return Interval.of(1, digits) - (Interval.of(0, fewer) - y).exp()
    negligible = contexts(digits)[1].scaleb(y.hi, -digits)
    total, term = Interval.of(0, digits), y
    for i in count(1):
        if term.hi <= negligible:
            break
        total = total + term if i % 2 else total - term
        term = term.times(y) * Fraction(1, i + 1)
    # The terms y^i/i! alternate in sign and fall, so the rest is no larger than the first omitted one.
    return total + Interval(term.hi.copy_negate(), term.hi, digits)


@remembered
def ln(x: Fraction | int, digits: int) -> Interval:
    return Interval.of(x, digits).ln()


def ln_product(product: Product, digits: int) -> Interval:
    logs = (ln(base, digits) * power for base, power in product if base != 1 and power != 0)
    return sum(logs, Interval.of(0, digits))


@lru_cache(maxsize=16)
def tangent_numbers(length: int) -> list[int]:
    """Return 1, 2, 16, 272, ...: the odd derivatives of tan at 0."""
    # Each derivative is a polynomial in tan, and (tan^i)' = i·tan^(i−1) + i·tan^(i+1).
    coefficients, numbers = [0, 1], []
    for _ in range(2 * length):
        scaled = [0, *(i * c for i, c in enumerate(coefficients)), 0, 0]
        coefficients = [lower + higher for lower, higher in zip(scaled, scaled[2:], strict=False)]
        numbers.append(coefficients[0])
    return numbers[::2]


def bernoulli(n: int) -> Fraction:
    """Return the Bernoulli number B(2j) = (−1)^(j−1)·2j·Tⱼ/(4^j·(4^j − 1)), from the tangent number Tⱼ."""
    require(n >= 2 and n % 2 == 0, "the index of a Bernoulli number is even and positive")
    j = n // 2
    tangent = tangent_numbers(64 * (j // 64 + 1))[j - 1]
    return Fraction((-1) ** (j - 1) * n * tangent, 4**j * (4**j - 1))


@remembered
def stirling(n: int, digits: int) -> Interval:
    """Enclose ln n! − ln √(2π)."""
    require(n >= 10 * digits, "Stirling's series is used where its terms soon fall below 10^−digits")
    total = ln(n, digits) * Fraction(2 * n + 1, 2) - Interval.of(n, digits)
    for j in count(2, 2):
        term = bernoulli(j) / (j * (j - 1) * n ** (j - 1))
        if abs(term) * 10**digits < 1:
            break
        total += Interval.of(term, digits)
    # The rest of Stirling's series is smaller than its first omitted term (DLMF 5.11(ii)).
    return total + Interval(Decimal(f"-1e-{digits}"), Decimal(f"1e-{digits}"), digits)


@remembered
def ln_factorial(n: int, digits: int) -> Interval:
    anchor = 10 * digits
    if n <= anchor:
        return ln(math.factorial(n), digits)
    # The constant ln √(2π) cancels, so π is never needed.
    return ln_factorial(anchor, digits) + stirling(n, digits) - stirling(anchor, digits)


def ln_choose(n: int, k: int, digits: int) -> Interval:
    require(0 <= k <= n, "a binomial coefficient has 0 ≤ k ≤ n")
    if k in (0, n):
        return Interval.of(0, digits)
    return ln_factorial(n, digits) - ln_factorial(k, digits) - ln_factorial(n - k, digits)


def series(top: int, bottom: int, step: int, factor: Interval) -> Iterator[tuple[int, int]]:
    """Yield ever better enclosures of 10^digits·(1 + r₀ + r₀r₁ + ...), up to the term that is zero.

    The ratios are rᵢ = factor·(top − i)/(bottom + step·i), with step ≥ 0, so they decrease.
    """
    require(top >= 0 and bottom > 0 and step >= 0 and factor.lo >= 0, "the ratios of a series decrease to 0")
    one = 10**factor.digits
    factor_lo, factor_hi = factor.scaled()
    term_lo = term_hi = sum_lo = sum_hi = one
    for _ in range(MAX_TERMS // 64):
        spend(64 * (500 + 4 * product_work((term_hi * top).bit_length(), (bottom * one).bit_length())))
        for _ in range(min(64, top)):
            divisor = bottom * one
            term_lo = term_lo * top * factor_lo // divisor
            term_hi = term_hi * top * factor_hi // divisor + 1
            sum_lo += term_lo
            sum_hi += term_hi
            top -= 1
            bottom += step
        # With the next ratio r below 1, the rest is at most term·(r + r² + ...) = term·r/(1 − r).
        above, below = top * factor_hi, bottom * one
        if above < below:
            yield sum_lo, sum_hi + term_hi * above // (below - above) + 1
            if top == 0 or term_lo == 0:
                return
    raise BeyondLimits(f"a sum needs more than {MAX_TERMS:,} terms")


def sum_enclosures(top: int, bottom: int, step: int, factor: Interval) -> Iterator[tuple[int, int]]:
    """Enclose the sum of `series` by the quicker way. Its terms grow in number with the counts; an integral's don't."""
    digits = factor.digits
    size = min(top, bottom)
    if size < INTEGRAL_FROM * digits or (digits <= FEW_DIGITS and size < SHORT_SUMS_BELOW):
        yield from series(top, bottom, step, factor)
    else:
        # The sum rises with the factor.
        least, greatest = factor.scaled()
        yield integral(top, bottom, step, least, digits)[0], integral(top, bottom, step, greatest, digits)[1]


def integral(k: int, bottom: int, step: int, scaled_factor: int, digits: int) -> tuple[int, int]:
    """Enclose the sum of `series`, for the factor ρ = scaled_factor/10^digits, as (bottom − step)·∫g.

    Here g(x) = (1 + ρx)^k·(1 − x)^j on [0, 1] if step is 1, and (1 + ρx)^k·e^(−jx) on [0, ∞) if it is 0.
    """
    one, j = 10**digits, bottom - 2 * step
    require(step in (0, 1) and k >= 0 and j > 0 and scaled_factor >= 0, "the integrand is log-concave")
    rho = Fraction(scaled_factor, one)
    # This only guesses the h = 1/parts at which g has fallen to e^−fall. Any h that passes the checks is sound.
    slope, curvature, fall = abs(k * rho - j), k * rho**2 + step * j, 3 * digits
    parts = (math.ceil(slope) + math.isqrt(math.ceil(slope**2 + 2 * fall * curvature))) // (2 * fall) + 2
    decay = Fraction(j * parts, parts - step) - k * rho * parts / (parts + rho)  # −(ln g)' at h
    require(decay > 0, "the integrand falls at the cut")
    # The Taylor terms cancel, so they are held in finer units.
    mean, height, radius = taylor_sums(k, j, step, rho, parts, one**3, one**2)
    # As ln g is concave, g(x) ≤ g(h)·e^(−decay·(x − h)) beyond h.
    beyond = (height + radius) / decay
    least, greatest = Fraction(mean - radius, parts), Fraction(mean + radius, parts) + beyond
    scale = Fraction(bottom - step, one**2)
    return math.floor(scale * least), math.ceil(scale * greatest)


def taylor_sums(k: int, j: int, step: int, rho: Fraction, parts: int, unit: int, small: int) -> tuple[int, int, int]:
    """Return the mean of g over [0, h], and g(h), and a bound on the error of either, all times `unit`.

    The function g is that of `integral`, and h = 1/parts. The sums stop at terms below `small`.
    """
    room = Fraction(1, 2) - (rho + step) / parts - step * rho / parts**2
    require(room > 0, "the Taylor terms contract")
    # From this index on, a term is at most half of the greater of the two before it.
    contracts_from = math.ceil((abs(k * rho - j) / parts + rho * (j + step * k) / parts**2) / room)
    divisor = rho.denominator * parts**2
    previous, term, previous_error, error = 0, unit, 0, 0
    mean, height, radius = unit, unit, 0
    for i in count():
        last = max(abs(term) + error, abs(previous) + previous_error)
        if i >= contracts_from and last < small:
            break
        spend(4000 + 5 * product_work(last.bit_length(), divisor.bit_length()) // 2)
        # Compare powers of x in (1 + ρx)(1 − step·x)·g' = (kρ(1 − step·x) − j(1 + ρx))·g.
        u = ((k - i) * rho.numerator - (j - step * i) * rho.denominator) * parts
        v = (j + step * (k - i + 1)) * rho.numerator
        w = divisor * (i + 1)
        previous, term = term, (u * term - v * previous) // w
        previous_error, error = error, (abs(u) * error + abs(v) * previous_error) // w + 2
        mean += term // (i + 2)
        height += term
        radius += error + 1
    # The later terms halve in pairs.
    return mean, height, radius + 2 * last


# ---- Reading fields: whatever is not understood is refused ----

DECIMAL = re.compile(r"(-?[0-9]+)(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]+))?")
RATIO = re.compile(r"([0-9]+)/([1-9][0-9]*)")
POWER = re.compile(r"([2-9]|10)\^([-+]?[0-9]+)")
PLAIN_NAME = re.compile(r"[A-Za-z0-9]*")
REPORT_WORDS = {*EXIT_STATUS, "unclaimed", "certificate", "warning"}
# Such as 0.0000001e7, whose first digits say nothing of its size.
ODD_EXPONENTIAL = re.compile(r"(?![1-9][.eE])[0-9.]+[eE].*")


def invalid(where: str, found: object, expected: str) -> InvalidCertificate:
    return InvalidCertificate(f"{where} is {brief(found)}, but must be {expected}")


def brief(found: object) -> str:
    try:
        text = json.dumps(found, default=repr)
    except (ValueError, TypeError, RecursionError):  # such as an integer of thousands of digits
        text = "too large or odd to show"
    return text if len(text) <= 60 else text[:57] + "..."


def read_object(where: str, found: Any, required: Sequence[str], optional: Sequence[str] = ()) -> Any:
    if not isinstance(found, dict):
        raise invalid(where, found, "an object")
    for key in found:
        if key not in required and key not in optional:
            raise InvalidCertificate(f"{where} has the unknown field {brief(key)}")
    for key in required:
        if key not in found:
            raise InvalidCertificate(f"{where} lacks the field {brief(key)}")
    return found


def read_list(where: str, found: object) -> list[Any]:
    if not isinstance(found, list) or not found:
        raise invalid(where, found, "a list that is not empty")
    return found


def read_choice(where: str, found: Any, choices: Collection[object]) -> Any:
    # Python's == would let true pass for 1.
    if not any(type(found) is type(choice) and found == choice for choice in choices):
        raise invalid(where, found, " or ".join(map(brief, choices)))
    return found


def read_text(where: str, found: object) -> str:
    if not isinstance(found, str):
        raise invalid(where, found, "a string")
    return found


def read_count(where: str, found: object, least: int, most: int | None = None) -> int:
    if type(found) is not int or found < least or (most is not None and found > most):
        raise invalid(where, found, f"an integer from {least}" + (" up" if most is None else f" to {most}"))
    if found > MAX_COUNT:
        raise BeyondLimits(f"{where} is above 10^60")
    return found


def read_positive_count(where: str, found: object) -> int:
    return read_count(where, found, 1)


def read_number(where: str, found: object) -> Number:
    text = read_text(where, found)
    if len(text) > MAX_CHARACTERS:
        raise BeyondLimits(f"{where} has more than {MAX_CHARACTERS:,} characters")
    if match := DECIMAL.fullmatch(text):
        whole, places, exponent = match.groups("")
        number = Number(text, Fraction(int(whole + places)), 10, int(exponent or 0) - len(places))
    elif match := RATIO.fullmatch(text):
        number = Number(text, Fraction(int(match[1]), int(match[2])))
    elif match := POWER.fullmatch(text):
        number = Number(text, Fraction(1), int(match[1]), int(match[2]))
    else:
        raise invalid(where, found, 'a number such as "0.05", "1e-600", "1/3" or "2^-1100"')
    if abs(number.exponent) > MAX_EXPONENT + MAX_CHARACTERS:
        raise BeyondLimits(f"{where} has an exponent beyond 10^15")
    return number


def read_decimal(where: str, found: object) -> Number:
    number = read_number(where, found)
    if not DECIMAL.fullmatch(number.text):
        raise invalid(where, found, 'a decimal such as "0.4668"')
    return number


def read_probability(where: str, found: object) -> Number:
    number = read_number(where, found)
    if number.coefficient <= 0 or number.exceeds_one():
        raise invalid(where, found, "above 0 and at most 1")
    return number


def read_amount(where: str, found: object, most: int | None = None) -> Fraction:
    amount = read_number(where, found).fraction()
    if amount < 0 or (most is not None and amount > most):
        raise invalid(where, found, "at least 0" if most is None else f"from 0 to {most}")
    if amount > MAX_COUNT:
        raise BeyondLimits(f"{where} is above 10^60")
    return amount


def read_proportion(where: str, found: object) -> Fraction:
    return read_amount(where, found, 1)


def read_positive_amount(where: str, found: object) -> Fraction:
    if read_number(where, found).coefficient <= 0:
        raise invalid(where, found, "above 0")
    return read_amount(where, found)


def read_rate(where: str, found: object) -> tuple[Fraction, Fraction]:
    rate = read_object(where, found, ("quantity", "value", "within"))
    error = read_proportion(f"{where}.value", rate["value"])
    if read_choice(f"{where}.quantity", rate["quantity"], ("error", "accuracy")) == "accuracy":
        error = 1 - error
    within = read_amount(f"{where}.within", rate["within"])
    return max(error - within, Fraction(0)), min(error + within, Fraction(1))


def spelled(item: object) -> str:
    """Show an input that has been read as it was written, unless that hides its size."""
    text = str(item)
    return format(Decimal(text), "e") if ODD_EXPONENTIAL.fullmatch(text) else text


def spelled_name(name: str) -> str:
    """Quote a name, so that it cannot pass for a line of the report, or for the inputs and the bound in its own."""
    return name if PLAIN_NAME.fullmatch(name) and name.lower() not in REPORT_WORDS else ascii(name)


def spelled_rate(rate: dict[str, str]) -> str:
    return f"{spelled(rate['value'])} +/- {spelled(rate['within'])} ({rate['quantity']})"


# ---- Rows and claims: what every theorem has in common ----


@dataclass(frozen=True)
class Field:
    """How a row's field is read, and how the report shows it."""

    read: Callable[..., object]  # takes its place, its content, and the values of the fields in `given`
    given: tuple[str, ...] = ()  # required fields that are declared before it
    show: Callable[[Any], str] = spelled


@dataclass(frozen=True)
class Level:
    """The probability with which one inequality may fail: factors·e^−nats/C(n, k), for `subsets` = (n, k)."""

    factors: Product
    nats: Fraction = Fraction(0)
    subsets: tuple[int, int] = (0, 0)

    def ln(self, digits: int) -> Interval:
        logarithm = ln_product(self.factors, digits) - Interval.of(self.nats, digits)
        return logarithm - ln_choose(*self.subsets, digits)

    def equals(self, product: Product) -> bool:
        # For rational nats other than 0, e^−nats is transcendental, and no Product is.
        return not self.nats and equal(self.factors, [*product, (choose(*self.subsets), 1)])


@dataclass(frozen=True)
class Comparison:
    """The two rows of results that a difference is between."""

    purpose: str  # "baseline" or "bold"
    indices: tuple[int, int]
    a: Row
    b: Row

    def subject(self, quantity: str) -> str:
        (i, j), a, b = self.indices, spelled_name(self.a.name), spelled_name(self.b.name)
        measure = self.a.subject.format("accuracy" if quantity == "accuracy" else self.a.error_name)
        return f"{measure} of {a} (rows[{i}]) minus that of {b} (rows[{j}])"


@dataclass(frozen=True, kw_only=True)
class Row(ABC):
    """One classifier's inputs. Each theorem's rule is a subclass, with an attribute for each of its fields."""

    theorem: ClassVar[str]
    first_version: ClassVar[int]  # of the format
    required: ClassVar[Mapping[str, Field]]
    optional: ClassVar[Mapping[str, Field]] = {}
    sides: ClassVar[tuple[str, ...]]
    subject: ClassVar[str]  # what is bounded, with {} for `error_name` or "accuracy"
    error_name: ClassVar[str] = "error"
    is_difference: ClassVar[bool] = False  # if so, a value is negated to speak of accuracy, and not taken from 1
    takes_rate: ClassVar[bool] = True
    has_inputs: ClassVar[bool] = True  # if not, it has only those of the rows that it compares
    pools_shares: ClassVar[bool] = False  # if one event gives both sides, each may use the other's share too
    witnesses: ClassVar[tuple[str, ...]] = ()  # the names of the numbers that each claim must bring

    label: str
    examples: int
    delta: Number
    rate: tuple[Fraction, Fraction] | None = None  # the least and greatest error rate as reported
    name: str = ""
    dataset: str | None = None
    slice: str | None = None
    comparison: Comparison | None = None

    @property
    def group(self) -> tuple[str | None, str | None]:
        return self.dataset, self.slice

    @property
    def is_for_bold(self) -> bool:
        return self.comparison is not None and self.comparison.purpose == "bold"

    def with_compared(self) -> list[Row]:
        return [self, self.comparison.a, self.comparison.b] if self.comparison else [self]

    @abstractmethod
    def is_safe(self, claim: Claim) -> bool:
        """Decide a claim about this row, or raise BeyondLimits."""

    def covers(self, least: Fraction, greatest: Fraction) -> bool:
        """Tell whether the inputs allow for every error rate in this range. A rule that takes a rate overrides it."""
        return False

    def fits(self, a: Row, b: Row) -> bool:
        """Tell whether this can be a comparison of those rows. A rule for a difference overrides it."""
        return False

    @staticmethod
    def unmet_need(keys: Collection[str]) -> str | None:
        """Say what a row with these fields must have, if its optional ones do not go together."""
        return None

    def level(self, allowed: Product) -> Level:
        """Return the level of a claim that is allowed δ·share."""
        return Level(allowed)

    def further_risks(self) -> dict[str, Number]:
        """Return the probabilities of failure that are no part of δ, by the names of their fields."""
        return {}

    def conditions(self) -> list[str]:
        """Return what the guarantee must assume for this row, beyond what it assumes for all."""
        return []

    def refutation(self, claim: Claim) -> str:
        """Say why a claim is not safe."""
        return "this is tighter than the theorem allows"

    def remarks(self) -> list[str]:
        """Return the sentences that the guarantee adds for this row."""
        return []


@dataclass(frozen=True)
class Claim:
    index: int  # of its row
    row: Row
    side: str
    value: Number
    share: Fraction
    witness: Mapping[str, Number] = field(default_factory=dict)
    pooled_share: Fraction = Fraction(0)  # that of the row's other claim, if its rule pools them

    @cached_property
    def level(self) -> Level:
        return self.row.level([*self.row.delta.product(), (self.share + self.pooled_share, 1)])

    def precisions(self) -> list[int]:
        of_value, of_examples = len(str(self.value.coefficient)), len(str(self.row.examples))
        # A long value is seldom as close to its bound as it is long, so it is tried at fewer digits first.
        short = [digits for digits in (60, 240) if 2 * digits < of_value]
        return [of_examples + digits for digits in (*short, *(of_value + extra for extra in EXTRA_DIGITS))]


# ---- The holdout, Occam and compression rules: is a binomial tail at most the level? ----


def read_size(where: str, found: object, examples: int, left_out: int = 0) -> int:
    return read_count(where, found, 0, examples - left_out)


def read_errors(where: str, found: object, examples: int, left_out: int = 0) -> tuple[int, int]:
    if not isinstance(found, list) or len(found) != 2:
        raise invalid(where, found, "a pair [fewest, most]")
    fewest = read_count(f"{where}[0]", found[0], 0, examples - left_out)
    return fewest, read_count(f"{where}[1]", found[1], fewest, examples - left_out)


def spelled_errors(errors: list[int]) -> str:
    fewest, most = errors
    return str(most) if fewest == most else f"{fewest} to {most}"


@dataclass(frozen=True, kw_only=True)
class CountRow(Row):
    """What the rules for a count of errors share."""

    errors: tuple[int, int]  # fewest, most

    @property
    def trials(self) -> int:
        return self.examples

    def covers(self, least: Fraction, greatest: Fraction) -> bool:
        fewest, most = math.ceil(least * self.trials), math.floor(greatest * self.trials)
        return self.errors[0] <= fewest <= most <= self.errors[1]


@dataclass(frozen=True, kw_only=True)
class BinomialRow(CountRow):
    """What the rules that invert a binomial tail share."""

    def is_safe(self, claim: Claim) -> bool:
        """Decide Pr[Binomial(n, p) ≤ k] ≤ level. A lower bound is an upper bound on the rate of successes."""
        n, (fewest, most), upper = self.trials, self.errors, claim.side == "upper"
        k = most if upper else n - fewest
        value = Decimal(claim.value.text)
        if (upper and value >= 1) or (not upper and value <= 0):
            return True
        if k == n or not 0 <= value <= 1:
            return False
        precisions = claim.precisions()
        if claim.level.ln(precisions[0]).hi >= 0 and claim.level.equals([]):
            return True  # no probability exceeds 1
        if value in (0, 1):
            return False  # p = 0, so the tail is 1
        if n == 2 * k + 1 and value == Decimal("0.5") and is_tie(claim.level, [(2, -1)]):
            return True  # by symmetry the tail is 1/2

        for digits in precisions:
            # The value is subtracted before it is rounded, so 1 − value loses no digits.
            x, one = Interval.of(value, digits), Interval.of(1, digits)
            complement = one - Interval(value, value, digits)
            p, q = (x, complement) if upper else (complement, x)
            ln_level = claim.level.ln(digits)
            # Sum the tail whose terms decrease from the start, which is the short way.
            if (p * (n + 1)).lo >= k + 1:
                sign = compare_tail(k, n, p, q, ln_level)
            else:
                sign = -compare_tail(n - k - 1, n, q, p, (one - ln_level.exp()).ln())
            if sign:
                return sign < 0
            if digits == precisions[0] and binomial_tie(claim, k, n):
                return True
        raise BeyondLimits("the value is too close to the bound to tell them apart")


@dataclass(frozen=True, kw_only=True)
class HoldoutRow(BinomialRow):
    """The test set bound, at the level δ·share."""

    theorem = "holdout"
    first_version = 1
    required: ClassVar = {"errors": Field(read_errors, ("examples",), spelled_errors)}
    sides = ("lower", "upper")
    subject = "true {}"


@dataclass(frozen=True, kw_only=True)
class OccamRow(BinomialRow):
    """Occam's razor, at the level δ·share·P(c), with P(c) = prior, 2^−bits or e^−nats."""

    theorem = "occam"
    first_version = 1
    required: ClassVar = {"errors": Field(read_errors, ("examples",), spelled_errors)}
    optional: ClassVar = {"prior": Field(read_probability), "bits": Field(read_amount), "nats": Field(read_amount)}
    sides = ("lower", "upper")
    subject = "true {}"

    prior: Number = Number("1", Fraction(1))
    bits: Fraction = Fraction(0)
    nats: Fraction = Fraction(0)

    @staticmethod
    def unmet_need(keys: Collection[str]) -> str | None:
        if sum(key in keys for key in OccamRow.optional) != 1:
            return 'exactly one of "prior", "bits" and "nats"'
        return None

    def level(self, allowed: Product) -> Level:
        return Level([*allowed, *self.prior.product(), (2, -self.bits)], nats=self.nats)


@dataclass(frozen=True, kw_only=True)
class CompressionRow(BinomialRow):
    """The sample compression bound, on the examples left out, at the level δ·share/(m·C(m, size))."""

    theorem = "compression"
    first_version = 1
    required: ClassVar = {
        "size": Field(read_size, ("examples",)),
        "errors": Field(read_errors, ("examples", "size"), spelled_errors),
    }
    sides = ("upper",)
    subject = "true {}"

    size: int

    @property
    def trials(self) -> int:
        return self.examples - self.size

    def level(self, allowed: Product) -> Level:
        return Level([*allowed, (self.examples, -1)], subsets=(self.examples, self.size))


def compare_tail(k: int, n: int, p: Interval, q: Interval, ln_target: Interval) -> int:
    """Return the sign of Pr[Binomial(n, p) ≤ k] − target, or 0 if this precision cannot tell."""
    digits = p.digits
    gap = ln_target - (ln_choose(n, k, digits) + p.ln() * k + q.ln() * (n - k))
    # The tail over its last term is at least 1, and at most n + 1 if the terms fall. So the target is clamped
    # to [e^−1, e^200]. Only a sum above the clamped top could mislead, and that decides nothing.
    lo, hi = (min(max(end, Decimal(-1)), Decimal(200)) for end in (gap.lo, gap.hi))
    target_lo, target_hi = Interval(lo, hi, digits).exp().scaled()
    for sum_lo, sum_hi in sum_enclosures(k, n - k + 1, 1, q / p):
        if sum_hi < target_lo:
            return -1
        if sum_lo > target_hi:
            return 1 if gap.hi <= hi else 0
    return 0


def is_tie(level: Level, product: Product) -> bool:
    try:
        return level.equals(product)
    except BeyondLimits:
        return False


def binomial_tie(claim: Claim, k: int, n: int) -> bool:
    """Tell whether the level is exactly the tail, or exactly a number known to be no smaller."""
    upper = claim.side == "upper"
    try:
        q_factors: Product = [(1 - claim.value.fraction(), 1)] if upper else claim.value.product()
        q_power = [(base, power * (n - k)) for base, power in q_factors]
        # The union bound, tail ≤ C(n, k)·q^(n−k), is closer than any precision when q is minute.
        if claim.level.equals([(choose(n, k), 1), *q_power]):
            return True
        p = claim.value.fraction() if upper else 1 - claim.value.fraction()
        step_bits = (n * p.denominator).bit_length()
        check_tie_size(k * step_bits)
    except BeyondLimits:
        return False
    # With p = a/d and q = b/d, the tail is q^(n−k)·d^−k·Σ C(n, i)·a^i·b^(k−i) over i ≤ k.
    spend(k * product_work(k * step_bits // 2, step_bits))
    a, b = p.numerator, p.denominator - p.numerator
    term = total = 1
    for i in range(k):
        term = term * (a * (n - i)) // (i + 1)
        total = total * b + term
    return is_tie(claim.level, [(total, 1), (p.denominator, -k), *q_power])


# ---- The PAC-Bayes rule: is m·kl(error, value) at least divergence + ln(constant/level)? ----


def read_constant(where: str, found: object) -> str:
    return str(read_choice(where, found, ("m+1", "2sqrt(m)", "xi")))


@dataclass(frozen=True, kw_only=True)
class StochasticRow(Row):
    """What the rules for a stochastic classifier share."""

    error: Fraction
    divergence: Fraction

    def covers(self, least: Fraction, greatest: Fraction) -> bool:
        return self.error >= greatest


@dataclass(frozen=True, kw_only=True)
class PacBayesRow(StochasticRow):
    """The PAC-Bayes bound in its kl form, at the level δ·share."""

    theorem = "pac-bayes"
    first_version = 1
    required: ClassVar = {
        "error": Field(read_proportion),
        "divergence": Field(read_amount),
        "constant": Field(read_constant),
    }
    optional: ClassVar = {"draws": Field(read_positive_count), "draws_delta": Field(read_probability)}
    sides = ("upper",)
    subject = "the stochastic classifier's true {}"

    constant: str
    draws: int = 0
    draws_delta: Number | None = None

    @staticmethod
    def unmet_need(keys: Collection[str]) -> str | None:
        if ("draws" in keys) != ("draws_delta" in keys):
            return 'both of "draws" and "draws_delta", or neither'
        return None

    def further_risks(self) -> dict[str, Number]:
        return {"draws_delta": self.draws_delta} if self.draws_delta else {}

    def conditions(self) -> list[str]:
        return ["the draws of each stochastic classifier are independent"] if self.draws else []

    def is_safe(self, claim: Claim) -> bool:
        m, p = self.examples, claim.value.fraction()
        # Every constant is at least 2, so the budget is positive and the bound is above the error, or is 1.
        if p >= 1 or p <= self.error:
            return p >= 1
        precisions = claim.precisions()
        for digits in precisions:
            budget = Interval.of(self.divergence, digits) + ln_constant(self.constant, m, digits)
            budget -= claim.level.ln(digits)
            # kl(q, p) falls as q rises to p, so each verdict takes the end that is worst for it.
            q_lo, q_hi = self.raised_error(digits)
            if q_hi < p and ln_product(exp_kl(q_hi, p, m), digits).lo > budget.hi:
                return True
            if q_lo >= p or ln_product(exp_kl(q_lo, p, m), digits).hi < budget.lo:
                return False
            if digits == precisions[1] and self.is_equality(claim, q_lo):
                return True
        raise BeyondLimits("the value is too close to the bound to tell them apart")

    def raised_error(self, digits: int) -> tuple[Fraction, Fraction]:
        """Enclose the q ≥ error at which draws·kl(error, q) = ln(1/draws_delta). Without draws it is error."""
        error = self.error
        if self.draws_delta is None or equal(self.draws_delta.product(), []):
            return error, error
        budget = ln_product(self.draws_delta.product(), digits) * Fraction(-1, self.draws)
        unit = Fraction(1, 10**digits)

        def excess(q: Fraction) -> Interval:
            return ln_product(exp_kl(error, q, 1), digits) - budget

        # Newton's method, kept inside a bracket, only guesses; the signs checked after it are the proof.
        below, above = error, Fraction(1)
        guess = first_guess(error, budget)
        for _ in range(4 * digits):
            if not below < guess < above:
                guess = above - (above - below) / 16
            miss = Fraction(excess(guess).scaled()[0], 10**digits)
            below, above = (below, guess) if miss > 0 else (guess, above)
            step = miss * guess * (1 - guess) / (guess - error)
            guess = round((guess - step) / unit) * unit
            if min(abs(miss), abs(step), above - below) < 1000 * unit:
                break
        guess = min(max(guess, below), above)
        # Where kl is flat, its sign shows only further from the root.
        flatness = math.floor(guess * (1 - guess) / (guess - error + unit))
        for places in range(digits - 4 - len(str(flatness)), 0, -3):
            lo, hi = (
                max(guess - Fraction(1, 10**places), error),
                min(guess + Fraction(1, 10**places), Fraction(1)),
            )
            if (lo == error or excess(lo).hi < 0) and (hi == 1 or excess(hi).lo > 0):
                return lo, hi
        return error, Fraction(1)

    def is_equality(self, claim: Claim, near: Fraction) -> bool:
        """Tell whether the inequality is an equality, given a number near the raised error."""
        p, q = claim.value.fraction(), self.error
        if self.divergence:
            return False  # by Baker's theorem, as the raised error is algebraic
        # Draws raise the error even when `near` cannot be told from it, unless they may always fail.
        if self.draws_delta and not equal(self.draws_delta.product(), []):
            q = near.limit_denominator(10**20)
            if not self.error < q < p or not equal(exp_kl(self.error, q, -self.draws), self.draws_delta.product()):
                return False
        try:
            return claim.level.equals(constant_product(self.constant, self.examples) + exp_kl(q, p, -self.examples))
        except BeyondLimits:
            return False


def exp_kl(q: Fraction, p: Fraction, times: int) -> Product:
    """Return exp(times·kl(q, p))."""
    require(0 <= q < 1 and 0 < p < 1, "kl(q, p) has 0 ≤ q < 1 and 0 < p < 1")
    spend(2 * product_work(bit_size(q), bit_size(p)))
    factors: Product = [((1 - q) / (1 - p), times * (1 - q))]
    return [(q / p, times * q), *factors] if q else factors


@remembered
def ln_constant(name: str, m: int, digits: int) -> Interval:
    if name != "xi":
        return ln_product(constant_product(name, m), digits)
    # ξ(m) = Σ m!/((m − j)!·m^j) over 0 ≤ j ≤ m: one more than Ramanujan's Q(m).
    *_, (lo, hi) = sum_enclosures(m, m, 0, Interval.of(1, digits))
    return (Interval(Decimal(lo), Decimal(hi), digits) * Fraction(1, 10**digits)).ln()


def constant_product(name: str, m: int) -> Product:
    if name == "m+1":
        return [(m + 1, 1)]
    if name == "2sqrt(m)":
        return [(2, 1), (m, Fraction(1, 2))]
    check_tie_size(m * m.bit_length())
    spend(m * product_work(m * m.bit_length() // 5, m.bit_length()))
    term = total = 1
    for j in range(m):
        term *= m - j
        total = total * m + term
    return [(total, 1), (m, -m)]


def first_guess(error: Fraction, budget: Interval) -> Fraction:
    """Guess the raised error from above, and so nearly that Newton's method needs few steps."""
    digits, one = budget.digits, 10**budget.digits
    b, e = budget.scaled()[1], math.ceil(error * one)
    # kl(e, q) is at least (q − e)²/(2q), and (q − e)²/(2(1 − e)), and (1 − e)·(ln((1 − e)/(1 − q)) − 1).
    rise = min(b + math.isqrt(b * b + 2 * b * e), math.isqrt(2 * b * (one - e + 1))) + 1
    exponent = Interval.of(-1 - Fraction(b, one) / (1 - error), digits)
    gap = (exponent.exp() * (1 - error)).scaled()[0]
    return Fraction(min(e + rise, one - max(gap, 1)), one)


# ---- Catoni's rule: is value·(1 − e^−c) at least 1 − exp(−c·error − (divergence + ln(1/level))/m)? ----


@dataclass(frozen=True, kw_only=True)
class CatoniRow(StochasticRow):
    """Catoni's PAC-Bayes bound, at the level δ·share."""

    theorem = "catoni"
    first_version = 2
    required: ClassVar = {
        "error": Field(read_proportion),
        "divergence": Field(read_amount),
        "c": Field(read_positive_amount),
    }
    sides = ("upper",)
    subject = "the stochastic classifier's true {}"

    c: Fraction

    def conditions(self) -> list[str]:
        return ["each c was fixed before the examples were seen"]

    def is_safe(self, claim: Claim) -> bool:
        p = claim.value.fraction()
        if p >= 1:
            return True
        if p <= 0:
            return p == 0 and self.error == 0 and self.divergence == 0 and claim.level.equals([])
        # Between 0 and 1 the two sides are never equal, but tiny inputs bring them within thousands of digits.
        digits = first = claim.precisions()[0]
        while digits <= MAX_CATONI_DIGITS:
            offered = one_minus_exp(Interval.of(self.c, digits)) * p
            needed = one_minus_exp(self.exponent(claim.level, digits))
            if offered.lo > needed.hi:
                return True
            if offered.hi < needed.lo:
                return False
            # If level = (1 − p)^m then needed ≥ p > offered, by as little as p·e^−c, which no precision may show.
            if digits == first and is_tie(claim.level, [(1 - p, self.examples)]):
                return False
            digits += digits // 2
        raise BeyondLimits("the value is too close to the bound to tell them apart")

    def exponent(self, level: Level, digits: int) -> Interval:
        """Enclose c·error + (divergence + ln(1/level))/m."""
        budget = Interval.of(self.divergence, digits)
        # A level of 1 adds exactly nothing, where the error of a logarithm would swamp a tiny divergence.
        if not level.equals([]):
            budget -= level.ln(digits)
        # The level is at most 1, so the budget is at least 0.
        budget = Interval(max(budget.lo, Decimal(0)), budget.hi, digits)
        return Interval.of(self.c, digits) * self.error + budget * Fraction(1, self.examples)


# ---- The loss and anytime rules: is the likelihood p^(mq)·(1 − p)^(m(1 − q)) at most a threshold? ----


@dataclass(frozen=True, kw_only=True)
class LikelihoodRow(Row):
    """What the rules share whose bounds lie where the likelihood, which peaks at the observed q, has fallen enough."""

    sides = ("lower", "upper")

    @abstractmethod
    def observed(self, side: str) -> Fraction:
        """Return the q that is worst for this side."""

    @abstractmethod
    def threshold(self, level: Level, q: Fraction) -> Level:
        """Return the likelihood at the bounds."""

    @abstractmethod
    def is_at_peak(self, level: Level) -> bool:
        """Tell whether the threshold is the likelihood at q. Otherwise it must be less."""

    def is_safe(self, claim: Claim) -> bool:
        p, q = Decimal(claim.value.text), self.observed(claim.side)
        if claim.side == "upper":
            is_trivial, is_short = p >= 1, p < q
        else:
            is_trivial, is_short = p <= 0, p > q
        if is_trivial or is_short:
            return is_trivial
        if self.is_at_peak(claim.level):
            return True
        if p == q:
            return False

        # Now 0 < p < 1, and the likelihood falls strictly from q to p and beyond.
        wrong, right = self.examples * q, self.examples * (1 - q)
        threshold, precisions = self.threshold(claim.level, q), claim.precisions()
        for digits in precisions:
            # The value is subtracted before it is rounded, so 1 − p loses no digits.
            rest = Interval.of(1, digits) - Interval(p, p, digits)
            margin = threshold.ln(digits) - (Interval.of(p, digits).ln() * wrong + rest.ln() * right)
            if margin.lo > 0:
                return True
            if margin.hi < 0:
                return False
            if digits == precisions[0] and likelihood_tie(threshold, claim.value, wrong, right):
                return True
        raise BeyondLimits("the value is too close to the bound to tell them apart")


def likelihood_tie(threshold: Level, p: Number, wrong: Fraction, right: Fraction) -> bool:
    """Tell whether the threshold is exactly p^wrong·(1 − p)^right, or exactly a number known to be no smaller."""
    p_power: Product = [(base, power * wrong) for base, power in p.product()]
    # The likelihood is at most p^wrong, and closer to it than any precision when p is minute.
    if is_tie(threshold, p_power):
        return True
    return abs(p.exponent) <= MAX_EXPANDED_EXPONENT and is_tie(threshold, [*p_power, (1 - p.fraction(), right)])


def read_mean(where: str, found: object) -> tuple[Fraction, Fraction]:
    if not isinstance(found, list) or len(found) != 2:
        raise invalid(where, found, "a pair [least, greatest]")
    least, greatest = (read_proportion(f"{where}[{i}]", end) for i, end in enumerate(found))
    if least > greatest:
        raise invalid(where, found, "a pair [least, greatest], in that order")
    return least, greatest


def spelled_mean(mean: list[str]) -> str:
    least, greatest = map(spelled, mean)
    return f"loss {greatest}" if least == greatest else f"loss {least} to {greatest}"


@dataclass(frozen=True, kw_only=True)
class LossRow(LikelihoodRow):
    """Hoeffding's bound in its kl form, for losses from 0 to 1, at the level δ·share."""

    theorem = "loss"
    first_version = 2
    required: ClassVar = {"mean": Field(read_mean, show=spelled_mean)}
    subject = "true mean {}"
    error_name = "loss"

    mean: tuple[Fraction, Fraction]  # least, greatest

    def covers(self, least: Fraction, greatest: Fraction) -> bool:
        return self.mean[0] <= least and greatest <= self.mean[1]

    def conditions(self) -> list[str]:
        return ["each loss lies in [0, 1]"]

    def observed(self, side: str) -> Fraction:
        least, greatest = self.mean
        return greatest if side == "upper" else least

    def threshold(self, level: Level, q: Fraction) -> Level:
        # m·kl(q, p) is the logarithm of the likelihood at q over that at p.
        peak: Product = [(part, self.examples * part) for part in (q, 1 - q) if part]
        return Level([*level.factors, *peak])

    def is_at_peak(self, level: Level) -> bool:
        return level.equals([])


@dataclass(frozen=True, kw_only=True)
class AnytimeRow(LikelihoodRow, CountRow):
    """The ends of {p: (m + 1)·Pr[Binomial(m, p) = k] > level}, at δ times the sum of the row's shares."""

    theorem = "anytime"
    first_version = 2
    required: ClassVar = {"errors": Field(read_errors, ("examples",), spelled_errors)}
    subject = "true {}"
    pools_shares = True

    def remarks(self) -> list[str]:
        return [
            "An anytime bound holds at every number of examples at once, so its test may stop at any point. "
            "Any other bound needs its number of examples fixed beforehand."
        ]

    def observed(self, side: str) -> Fraction:
        fewest, most = self.errors
        return Fraction(most if side == "upper" else fewest, self.examples)

    def threshold(self, level: Level, q: Fraction) -> Level:
        m = self.examples
        return Level([*level.factors, (m + 1, -1)], subsets=(m, int(m * q)))

    def is_at_peak(self, level: Level) -> bool:
        return False  # (m + 1)·Pr[Binomial(m, p) = k] has the mean 1 over p, so its peak is above 1


# ---- The difference rules: is each witness a safe limit, and does the value follow from them? ----


@dataclass(frozen=True)
class Limit:
    """What a witness must bound: the true error of a row, by that row's own rule."""

    row: Row
    side: str
    part: Fraction  # of its claim's share


@dataclass(frozen=True, kw_only=True)
class WitnessedRow(Row):
    """What the rules share whose claims are put together from simpler limits, which each claim brings."""

    takes_rate = False

    @abstractmethod
    def limits(self, side: str, witness: Mapping[str, Decimal]) -> dict[str, Limit]:
        """Return what each witness must bound. The parts add up to at most 1."""

    @abstractmethod
    def follows(self, side: str, value: Decimal, witness: Mapping[str, Decimal]) -> bool:
        """Decide exactly whether the value is safe, given that the witnesses are."""

    def is_safe(self, claim: Claim) -> bool:
        witness = {name: Decimal(number.text) for name, number in claim.witness.items()}
        if not self.follows(claim.side, Decimal(claim.value.text), witness):
            return False
        limits = self.limits(claim.side, witness)
        require(sum(limit.part for limit in limits.values()) <= 1, "the witnesses spend at most their claim's share")
        return all(self.is_limit(claim, claim.witness[name], limits[name]) for name in self.witnesses)

    def refutation(self, claim: Claim) -> str:
        witness = {name: Decimal(number.text) for name, number in claim.witness.items()}
        if self.follows(claim.side, Decimal(claim.value.text), witness):
            return "its witnesses do not prove this, as one of them is not a safe limit"
        return "its witnesses do not prove this, as it is tighter than they allow"

    def is_limit(self, claim: Claim, number: Number, limit: Limit) -> bool:
        return limit.row.is_safe(Claim(claim.index, limit.row, limit.side, number, claim.share * limit.part))


@dataclass(frozen=True, kw_only=True)
class DifferenceRow(WitnessedRow):
    """A's true error minus B's, on one test set: the chance that just one is wrong, times 2·split − 1."""

    theorem = "difference"
    first_version = 2
    required: ClassVar = {
        "only_a_wrong": Field(read_size, ("examples",)),
        "only_b_wrong": Field(read_size, ("examples", "only_a_wrong")),
    }
    sides = ("lower", "upper")
    subject = "A's true {} minus B's"
    is_difference = True
    witnesses = ("split", "disagreement")

    only_a_wrong: int
    only_b_wrong: int

    def limits(self, side: str, witness: Mapping[str, Decimal]) -> dict[str, Limit]:
        a, n, half = self.only_a_wrong, self.only_a_wrong + self.only_b_wrong, Decimal("0.5")
        more_is_worse = witness["split"] > half if side == "upper" else witness["split"] < half
        return {
            "split": Limit(self.event(a, n), side, Fraction(9, 10)),
            "disagreement": Limit(self.event(n, self.examples), "upper" if more_is_worse else "lower", Fraction(1, 10)),
        }

    def event(self, seen: int, trials: int) -> Row:
        return HoldoutRow(label=self.label, examples=trials, delta=self.delta, errors=(seen, seen))

    def fits(self, a: Row, b: Row) -> bool:
        if not isinstance(a, HoldoutRow) or not isinstance(b, HoldoutRow):
            return False
        both_wrong = a.errors[0] - self.only_a_wrong
        a_wrong, b_wrong = both_wrong + self.only_a_wrong, both_wrong + self.only_b_wrong
        return (
            a.examples == b.examples == self.examples
            and a.errors == (a_wrong, a_wrong)
            and b.errors == (b_wrong, b_wrong)
            and 0 <= both_wrong <= self.examples - self.only_a_wrong - self.only_b_wrong
        )

    def follows(self, side: str, value: Decimal, witness: Mapping[str, Decimal]) -> bool:
        """Compare value + t with 2·split·t, for the disagreement t, so that no exponent is written out."""
        down, up = contexts(3 * MAX_CHARACTERS)
        t = witness["disagreement"]
        # The product is exact at these digits, so rounding the sum cannot carry it past the product.
        product = up.multiply(up.multiply(2, witness["split"]), t)
        return down.add(value, t) >= product if side == "upper" else up.add(value, t) <= product


@dataclass(frozen=True, kw_only=True)
class SeparateDifferenceRow(WitnessedRow):
    """A's true error minus B's, from a bound on each at half of the share. Their examples may overlap or not."""

    theorem = "separate-difference"
    first_version = 2
    required: ClassVar = {}
    sides = ("lower", "upper")
    subject = DifferenceRow.subject
    is_difference = True
    has_inputs = False
    witnesses = ("a", "b")

    examples: int = 0
    comparison: Comparison = field()  # without the default that other rows have

    def fits(self, a: Row, b: Row) -> bool:
        return a.sides == b.sides == self.sides

    def limits(self, side: str, witness: Mapping[str, Decimal]) -> dict[str, Limit]:
        return {
            "a": Limit(self.comparison.a, side, Fraction(1, 2)),
            "b": Limit(self.comparison.b, OPPOSITE[side], Fraction(1, 2)),
        }

    def follows(self, side: str, value: Decimal, witness: Mapping[str, Decimal]) -> bool:
        """Compare value + b with a, which has too few digits for the rounding to carry the sum past it."""
        down, up = contexts(2 * MAX_CHARACTERS)
        a, b = witness["a"], witness["b"]
        return down.add(value, b) >= a if side == "upper" else up.add(value, b) <= a


# ---- Reading a certificate ----

RULES: tuple[type[Row], ...] = (
    HoldoutRow,
    OccamRow,
    CompressionRow,
    PacBayesRow,
    CatoniRow,
    LossRow,
    AnytimeRow,
    DifferenceRow,
    SeparateDifferenceRow,
)
THEOREMS = {rule.theorem: rule for rule in RULES}
COMMON_FIELDS = {
    "examples": Field(read_positive_count),
    "delta": Field(read_probability),
    "rate": Field(read_rate, show=spelled_rate),
    "dataset": Field(read_text, show=spelled_name),
    "slice": Field(read_text, show=spelled_name),
}


def read_rule(where: str, found: object, version: int) -> type[Row]:
    for rule in RULES:
        if found == rule.theorem and version < rule.first_version:
            raise InvalidCertificate(f"{where} is {brief(found)}, which version {version} of the format does not have")
    return THEOREMS[read_choice(where, found, [rule.theorem for rule in RULES if rule.first_version <= version])]


def read_row(where: str, found: object, delta: Number | None, version: int, earlier: Sequence[Row]) -> Row:
    if not isinstance(found, dict):
        raise invalid(where, found, "an object")
    rule = read_rule(f"{where}.theorem", found.get("theorem"), version)
    required, optional = ["theorem"], ["name", *rule.optional]
    if rule.has_inputs:
        required.append("examples")
    if delta is None:
        required.append("delta")
    if rule.takes_rate:
        optional.append("rate")
    if version >= 2 and not rule.is_difference:
        optional += ["dataset", "slice"]
    compares = rule.is_difference and (not rule.has_inputs or "compares" in found or "for" in found)
    if compares:
        required += ["compares", "for"]
    if compares and delta is None:
        raise InvalidCertificate(f'{where} compares two rows, which needs one "delta" for the whole certificate')
    if not compares and earlier and earlier[-1].comparison:
        raise InvalidCertificate(f"{where} must come before the comparisons")
    read_object(where, found, (*required, *rule.required), optional)
    if need := rule.unmet_need(found):
        raise InvalidCertificate(f"{where} must have {need}")

    fields = {**COMMON_FIELDS, **rule.required, **rule.optional}
    inputs: dict[str, Any] = {"delta": delta}
    for key, declared in fields.items():
        if key in found:
            inputs[key] = declared.read(f"{where}.{key}", found[key], *(inputs[other] for other in declared.given))
    name = read_text(f"{where}.name", found.get("name", ""))
    if not compares:
        return rule(label=row_label(name, found, fields), name=name, **inputs)
    comparison = read_comparison(where, found, earlier)
    group = {key: part for key, part in zip(("dataset", "slice"), comparison.a.group, strict=True) if part is not None}
    label = row_label(name, found | group, {**fields, "for": Field(read_text)})
    return rule(label=label, name=name, comparison=comparison, **(inputs | group))


def read_comparison(where: str, found: dict[str, Any], earlier: Sequence[Row]) -> Comparison:
    purpose, pair = read_choice(f"{where}.for", found["for"], ("baseline", "bold")), found["compares"]
    if not isinstance(pair, list) or len(pair) != 2:
        raise invalid(f"{where}.compares", pair, "a pair of rows")
    i, j = (read_count(f"{where}.compares", index, 0, len(earlier) - 1) for index in pair)
    a, b = earlier[i], earlier[j]
    if i == j or a.is_difference or b.is_difference or a.group != b.group:
        raise invalid(f"{where}.compares", pair, "two rows of results, of one dataset and slice")
    return Comparison(purpose, (i, j), a, b)


def check_comparisons(rows: Sequence[Row], claims: Collection[tuple[int, str]], marks_bold: bool) -> None:
    seen = set()
    for index, row in enumerate(rows):
        if row.comparison is None:
            continue
        # A pair pays for one comparison, so it may not be tried by both rules.
        if (row.comparison.purpose, row.comparison.indices) in seen:
            raise InvalidCertificate(f"rows[{index}] repeats a comparison")
        seen.add((row.comparison.purpose, row.comparison.indices))
        if row.is_for_bold and not marks_bold:
            raise InvalidCertificate(f'rows[{index}] is for bold marks, but display lacks "bold"')
        if row.is_for_bold and ((index, "lower") not in claims or (index, "upper") in claims):
            raise InvalidCertificate(f"rows[{index}] is for bold marks, so it must have one claim, a lower bound")


def row_label(name: str, found: dict[str, Any], fields: Mapping[str, Field]) -> str:
    """Name a row with all of its inputs, so that a referee can compare them with the paper."""
    inputs = ", ".join(f"{key} {fields[key].show(item)}" for key, item in found.items() if key in fields)
    return f"{spelled_name(name)} [{found['theorem']}: {inputs}]".lstrip()


def read_certificate(certificate: Any) -> tuple[list[Row], list[Claim]]:
    if not isinstance(certificate, dict):
        raise invalid("the certificate", certificate, "an object")
    read_choice("format", certificate.get("format"), [FORMAT])
    version = read_choice("version", certificate.get("version"), VERSIONS)
    required = ("format", "version", "simultaneous", "display", "rows", "claims")
    read_object("the certificate", certificate, required, ("delta", "generator"))
    read_text("generator", certificate.get("generator", ""))
    display = read_object("display", certificate["display"], ("quantity", "percent"), ("bold",) if version >= 2 else ())
    read_choice("display.bold", display.get("bold", True), (True,))
    read_choice("display.quantity", display["quantity"], ("error", "accuracy"))
    read_choice("display.percent", display["percent"], (True, False))
    delta = read_probability("delta", certificate["delta"]) if "delta" in certificate else None
    if read_choice("simultaneous", certificate["simultaneous"], (True, False)) and delta is None:
        raise InvalidCertificate('a simultaneous certificate needs one "delta" for all of its rows')

    rows: list[Row] = []
    for position, found in enumerate(read_list("rows", certificate["rows"])):
        rows.append(read_row(f"rows[{position}]", found, delta, version, rows))
    claims: dict[tuple[int, str], Claim] = {}
    for position, found in enumerate(read_list("claims", certificate["claims"])):
        claim = read_claim(f"claims[{position}]", found, rows, claims)
        claims[claim.index, claim.side] = claim
    check_comparisons(rows, claims, "bold" in display)
    return rows, [with_pooled_share(claim, claims) for claim in claims.values()]


def read_claim(where: str, found: Any, rows: list[Row], earlier: Collection[tuple[int, str]]) -> Claim:
    always = ("row", "side", "value", "share")
    read_object(where, found, always, ("witness",))
    index = read_count(f"{where}.row", found["row"], 0, len(rows) - 1)
    row = rows[index]
    read_object(where, found, (*always, "witness") if row.witnesses else always)
    side = read_choice(f"{where}.side", found["side"], row.sides)
    if (index, side) in earlier:
        raise InvalidCertificate(f"{where} is a second {side} bound for row {index}")
    value = read_decimal(f"{where}.value", found["value"])
    share = read_probability(f"{where}.share", found["share"]).fraction()
    brought = read_object(f"{where}.witness", found.get("witness", {}), row.witnesses)
    witness = {name: read_witness(f"{where}.witness.{name}", brought[name]) for name in row.witnesses}
    return Claim(index, row, side, value, share, witness)


def read_witness(where: str, found: object) -> Number:
    number = read_decimal(where, found)
    if number.coefficient < 0 or number.exceeds_one():
        raise invalid(where, found, "from 0 to 1")
    return number


def with_pooled_share(claim: Claim, claims: Mapping[tuple[int, str], Claim]) -> Claim:
    other = claims.get((claim.index, OPPOSITE[claim.side]))
    if other is None or not claim.row.pools_shares:
        return claim
    # Even where δ is overspent, no single line may be verified at more than δ.
    return replace(claim, pooled_share=min(other.share, 1 - claim.share))


def parse(data: bytes) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            raise ValueError("an object has the same field twice")
        return fields

    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise InvalidCertificate(f"the certificate is not valid JSON: {error}") from None


# ---- The report ----


@dataclass(frozen=True)
class JudgedClaim:
    row: int
    side: str
    value: str
    verdict: str
    statement: str  # in the table's own form
    reason: str | None  # why it is not verified


@dataclass(frozen=True)
class UnclaimedRow:
    row: int
    label: str


@dataclass(frozen=True)
class Report:
    verdict: str  # "verified", "refuted" or "undecided"
    claims: list[JudgedClaim]
    problems: list[str]  # with the certificate as a whole
    guarantee: str | None  # what holds, and with what probability; only when verified
    unclaimed_rows: list[UnclaimedRow] = field(default_factory=list)  # nothing is proved of these
    failure_probability: str | None = None  # that of the guarantee, rounded up; only when verified
    warning: str | None = None

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def to_text(self) -> str:
        lines = [f"{c.verdict:9}  {c.statement}" + (f": {c.reason}" if c.reason else "") for c in self.claims]
        lines += [f"unclaimed  {row.label}: nothing is proved of rows[{row.row}]" for row in self.unclaimed_rows]
        proved = [claim for claim in self.claims if claim.verdict == "verified"]
        summary = f"Certificate {self.verdict}."
        if self.claims:
            summary += f" Values proved safe: {len(proved)} of {len(self.claims)}."
        if self.unclaimed_rows:
            summary += f" Rows with no claim, of which nothing is proved: {len(self.unclaimed_rows)}."
        if self.warning:
            summary += f" Warning: {self.warning}"
        lines += [*self.problems, summary]
        if self.guarantee:
            lines.append(self.guarantee)
        return "\n".join(lines)


def statement(claim: Claim, display: dict[str, Any]) -> str:
    accuracy = display["quantity"] == "accuracy"
    value, prefix = Decimal(claim.value.text), ""
    exact = contexts(3 * MAX_CHARACTERS)[1]
    if accuracy and claim.row.is_difference:
        value = exact.minus(value)
    elif accuracy and abs(claim.value.exponent) <= MAX_CHARACTERS:
        value = exact.subtract(1, value)
    elif accuracy:
        prefix = "100% - " if display["percent"] else "1 - "
    if display["percent"]:
        value = exact.scaleb(value, 2)
    plain = abs(claim.value.exponent) <= MAX_CHARACTERS and (accuracy or "e" not in claim.value.text.lower())
    shown = prefix + format(value, "f" if plain else "e")
    if display["percent"]:
        shown += " percentage points" if claim.row.is_difference else "%"
    relations = {"upper": ">=", "lower": "<="} if accuracy else {"upper": "<=", "lower": ">="}
    subject = claim.row.subject.format("accuracy" if accuracy else claim.row.error_name)
    if comparison := claim.row.comparison:
        subject = comparison.subject(display["quantity"])
        if claim.row.is_for_bold:
            shown += f", so {spelled_name(comparison.a.name)} is worse, and is not bold"
    return f"{claim.row.label}: {subject} {relations[claim.side]} {shown}"


def failure_probability(rows: Collection[Row], simultaneous: bool) -> Decimal:
    """Bound δ plus the further risks from above: with their sum over simultaneous rows, or else for the worst row."""
    up = contexts(SUM_DIGITS)[1]
    worst = further = Decimal(0)
    for row in rows:
        if not simultaneous:
            further = Decimal(0)
        for risk in row.further_risks().values():
            further = up.add(further, risk.ceiling())
        worst = max(worst, up.add(row.delta.ceiling(), further))
    return min(worst, Decimal(1))


def shown_probabilities(failure: Decimal) -> tuple[str, str]:
    """Return the probability of failure, rounded up, and that of success, rounded down."""
    down, up = contexts(6)
    success = down.subtract(1, failure).copy_abs()  # rounding down makes 1 − 1 a negative zero
    return format(up.normalize(failure), "g"), format(down.normalize(success), "g")


def warning(failure: Decimal, verified: bool) -> str | None:
    if failure < Decimal("0.5"):
        return None
    fails, holds = shown_probabilities(failure)
    allowed = f"the certificate allows a failure probability of {fails}"
    return f"{allowed}, so the probability guaranteed is only {holds}." if verified else f"{allowed}."


def guarantee(certificate: dict[str, Any], claims: list[Claim], failure: Decimal) -> str:
    probability = f"1 - {spelled(certificate.get('delta', 'its delta'))}"
    risks = " and ".join(dict.fromkeys(name for claim in claims for name in claim.row.further_risks()))
    if certificate["simultaneous"]:
        scope, extra = "All of these statements hold at once", f"the sum of the rows' {risks}"
    else:
        scope, extra = "For each row on its own, its statements hold together", f"its {risks}, if any"
    if risks:
        probability += f" - {extra}, and so with probability at least {shown_probabilities(failure)[1]}"
    conditions = ["the inputs are true", "the examples are independent draws from one distribution"]
    rows = [row for claim in claims for row in claim.row.with_compared()]
    conditions += dict.fromkeys(condition for row in rows for condition in row.conditions())
    if any(row.comparison for row in rows):
        conditions.append("the models, any baseline and the way of comparing each pair were chosen beforehand")
    promise = (
        f"{scope} with probability at least {probability}, provided that {', '.join(conditions)}, "
        "and each classifier, prior or compression scheme was fixed as its theorem requires."
    )
    sentences = [promise, *dict.fromkeys(remark for row in rows for remark in row.remarks())]
    if "bold" in certificate["display"]:
        together = "That covers" if certificate["simultaneous"] else "For each dataset and slice, that covers"
        sentences.append(
            f"{together} the bold marks together, though the pairs were picked from the data: each model that is not "
            "bold is truly worse than another of its dataset and slice. A bold mark itself proves nothing: it says "
            "only that this certificate does not show the model to be worse."
        )
    return " ".join(sentences)


def overspent(shares: list[Fraction]) -> bool:
    """Decide whether shares add up to more than 1. An exact sum can grow with each share, so it comes last."""
    if len(shares) > 2:
        enclosure = sum((Interval.of(share, SUM_DIGITS) for share in shares), Interval.of(0, SUM_DIGITS))
        if enclosure.lo > 1 or enclosure.hi <= 1:
            return enclosure.lo > 1
    total = Fraction(0)
    with allowance(MAX_WORK // 4):
        for share in shares:
            spend(product_work(bit_size(total), bit_size(share)))
            total += share
            if total > 1:
                return True
    return False


def share_problems(rows: list[Row], claims: list[Claim], simultaneous: bool) -> list[str]:
    charges = [(f"row {claim.index}", claim.share) for claim in claims if not claim.row.is_for_bold]
    sizes = Counter(row.group for row in rows if not row.is_difference)
    problems, firsts = [], dict[object, Claim]()
    for claim in (claim for claim in claims if claim.row.is_for_bold):
        first, n = firsts.setdefault(claim.row.group, claim), sizes[claim.row.group]
        if claim is first:
            # The pairs were picked from the data, so every ordered pair of the group pays, shown or not.
            charges.append((f"the pairs of models in the group of row {claim.index}", claim.share * n * (n - 1)))
        elif claim.share != first.share:
            problems.append(f"Rows {first.index} and {claim.index} decide bold marks together, but differ in share.")
    payers: dict[str, list[Fraction]] = defaultdict(list)
    for payer, share in charges:
        payers["all rows" if simultaneous else payer].append(share)
    return problems + [f"The shares of delta for {p} add up to more than 1." for p in payers if overspent(payers[p])]


def judge(claim: Claim, work: int) -> tuple[str, str | None]:
    row = claim.row
    if any(each.rate is not None and not each.covers(*each.rate) for each in row.with_compared()):
        whose = "a compared row's" if row.comparison else "the row's"
        return "refuted", f"{whose} errors do not cover its reported rate"
    if row.comparison and not row.fits(row.comparison.a, row.comparison.b):
        return "refuted", "the comparison does not fit the theorems and the counts of its two rows"
    if row.is_for_bold and claim.value.coefficient <= 0:
        return "refuted", "only a bound beyond 0 shows a model to be worse"
    try:
        with allowance(work):
            safe = row.is_safe(claim)
    except BeyondLimits as limit:
        return "undecided", str(limit)
    return ("verified", None) if safe else ("refuted", row.refutation(claim))


def judge_all(claims: list[Claim], display: dict[str, Any]) -> list[JudgedClaim]:
    judged, work = [], MAX_WORK
    for claim in claims:
        verdict, reason = judge(claim, work)
        if verdict != "verified":
            work = MAX_WORK // 40  # the certificate can no longer be verified, so the rest get a brief look
        judged.append(
            JudgedClaim(claim.index, claim.side, claim.value.text, verdict, statement(claim, display), reason)
        )
    return judged


def verify(certificate: object) -> Report:
    """Check a certificate given as parsed JSON. Raise InvalidCertificate if it is not one."""
    try:
        rows, claims = read_certificate(certificate)
    except BeyondLimits as limit:
        return Report("undecided", [], [f"Beyond the checker's limits: {limit}."], None)
    assert isinstance(certificate, dict)
    judged = judge_all(claims, certificate["display"])
    verdicts = {claim.verdict for claim in judged}
    try:
        if problems := share_problems(rows, claims, certificate["simultaneous"]):
            verdicts.add("refuted")
    except BeyondLimits:
        problems = ["Beyond the checker's limits: the sum of the shares of delta is too close to 1."]
        verdicts.add("undecided")

    claimed = {claim.index: claim.row for claim in claims}
    unclaimed = [UnclaimedRow(index, row.label) for index, row in enumerate(rows) if index not in claimed]
    failure = failure_probability(claimed.values(), certificate["simultaneous"])
    for verdict in ("refuted", "undecided"):
        if verdict in verdicts:
            return Report(verdict, judged, problems, None, unclaimed, None, warning(failure, verified=False))
    holds, fails = guarantee(certificate, claims, failure), shown_probabilities(failure)[0]
    return Report("verified", judged, problems, holds, unclaimed, fails, warning(failure, verified=True))


def verify_file(path: str | os.PathLike[str]) -> Report:
    """Check the certificate in a file, or on standard input for "-"."""
    try:
        if path == "-":
            if sys.stdin is None:
                raise InvalidCertificate("cannot read standard input: it is closed")
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidCertificate(f"cannot read {os.fspath(path)!a}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        return Report("undecided", [], [f"Beyond the checker's limits: over {MAX_BYTES:,} bytes."], None)
    return verify(parse(data))


def write(text: str, stream: TextIO | None) -> None:
    """Write a line, or raise OSError."""
    if stream is None:
        raise OSError("the stream is closed")
    try:
        print(text, file=stream, flush=True)
    except OSError:
        # Python would flush again on exit, and fail with a status of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def fail(message: str, status: int) -> int:
    with suppress(OSError):
        write(message, sys.stderr)
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Escape the message, since it may quote an argument."""
        super().error(message.encode("unicode_escape").decode())


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(description="Prove that each number in a certificate is safe.")
    parser.add_argument("certificate", help="a JSON file, or - for standard input")
    parser.add_argument("--json", action="store_true", help="report as JSON")
    options = parser.parse_args(arguments)
    try:
        report = verify_file(options.certificate)
        write(json.dumps(report.to_json(), indent=2) if options.json else report.to_text(), sys.stdout)
        return report.exit_status
    except InvalidCertificate as error:
        return fail(f"error: {error}", 2)
    except BrokenPipeError:  # as under `| head`
        return 141
    except OSError as error:
        return fail(f"error: cannot write the report: {error}", 2)
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python's own status for a crash is 1, which would read as a refutation
        return fail(traceback.format_exc().rstrip(), 70)


if __name__ == "__main__":
    sys.exit(main())
