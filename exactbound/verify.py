"""Check an exactbound certificate: python verify.py CERTIFICATE [--table FILE] [--json]

This file runs alone on the standard library and shares no code with the library that writes
certificates. It never computes a bound. It puts each claimed value into the theorem's inequality
and decides that inequality by sums with directed rounding, or by integers where it is a tie.
Each theorem is one rule: a subclass of `Row`, listed in `RULES`.
With --table it also holds a printed table to the certificate. No proof depends on that part, which comes last.
docs/formats/certificate.md gives the format, and docs/certificates.md the error analysis.

Exit status: 0 verified, 1 refuted or not the table certified, 2 unreadable input or no report written,
3 undecided, 70 a bug, 130 interrupted, 141 the report's reader went away.
"""

from __future__ import annotations

import argparse
import csv
import decimal
import html
import io
import json
import math
import os
import re
import sys
import traceback
import unicodedata
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial, wraps
from itertools import accumulate, chain, compress, count, groupby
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

MAX_NESTING = 100  # of groups in LaTeX; past it a table is not read
SUM_DIGITS = MAX_CHARACTERS + 100  # in sums of shares and of failure probabilities
INTEGRAL_FROM = 2000  # times the digits: the counts from which an integral is quicker than its sum
# At up to so many digits, a sum that may stop early stays the quicker up to so large a count.
FEW_DIGITS, SHORT_SUMS_BELOW = 100, 4 * 10**6


class InvalidCertificate(ValueError):
    """The input is not a certificate that this checker understands in full, or a file cannot be read."""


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

    def observed_error(self) -> Fraction | None:
        """Return the error rate that a table shows before the bounds, if no rate was reported."""
        return None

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

    def observed_error(self) -> Fraction | None:
        return Fraction(self.errors[0], self.trials) if self.trials else None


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

    def observed_error(self) -> Fraction:
        return self.error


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

    def observed_error(self) -> Fraction:
        return self.mean[1]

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
    inputs["dataset"], inputs["slice"] = comparison.a.group
    group = {key: inputs[key] for key in ("dataset", "slice") if inputs[key] is not None}
    label = row_label(name, found | group, {**fields, "for": Field(read_text)})
    return rule(label=label, name=name, comparison=comparison, **inputs)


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


def as_printed(name: str) -> str:
    """Return one spelling for all the texts that print alike. Case and punctuation still tell names apart."""
    name = re.sub(r"\[U\+(10[0-9A-F]{4}|[0-9A-F]{4,5})\]", lambda code: chr(int(code[1], 16)), name)
    visible = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(name.split()))
    return unicodedata.normalize("NFC", visible).replace("\N{MICRO SIGN}", "μ")


def unbroken(heading: str) -> str:
    """Drop the spaces that may be only the line breaks of a long name in a heading."""
    return re.sub(r"(?<=[_./-]) ", "", heading)


def csv_text(text: str) -> str:
    """Return text as a CSV file has it, but for the apostrophe that keeps a spreadsheet from running it."""
    text = re.sub(r"[\x0b\x0c\x1c-\x1f\x85]|\r(?!\n)", lambda control: ascii(control[0])[1:-1], text)
    is_guarded = re.match(r"'\s*[-=+@]", unicodedata.normalize("NFKC", text))
    return text[1:] if is_guarded else text


def printed_name(text: str, is_csv: bool) -> str:
    return as_printed(csv_text(text) if is_csv else text)


def printed_title(group: Iterable[str | None], is_csv: bool) -> str:
    return unbroken(", ".join(printed_name(part, is_csv) for part in group if part))


def check_titles(rows: Sequence[Row]) -> None:
    """Two groups with one title would pass for one column, whose bold marks had paid for too few pairs."""
    owners: dict[tuple[str, bool], object] = {}
    for group in dict.fromkeys(row.group for row in rows if not row.is_difference):
        for is_csv in (False, True):
            if (owner := owners.setdefault((printed_title(group, is_csv), is_csv), group)) != group:
                raise InvalidCertificate(f"the datasets and slices {brief(owner)} and {brief(group)} print alike")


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
    check_titles(rows)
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
class TableReport:
    matches: bool
    bounds_matched: int
    bounds_certified: int
    mismatches: list[str]
    notes: list[str]  # on what was not checked

    def summary(self) -> str:
        verdict = "The table is the one certified." if self.matches else "The table is NOT the one certified."
        counts = f"Bounds printed as certified: {self.bounds_matched} of {self.bounds_certified}."
        return " ".join([verdict, counts, *self.notes])


@dataclass(frozen=True)
class Report:
    verdict: str  # "verified", "refuted" or "undecided"
    claims: list[JudgedClaim]
    problems: list[str]  # with the certificate as a whole
    guarantee: str | None  # what holds, and with what probability; only when verified
    unclaimed_rows: list[UnclaimedRow] = field(default_factory=list)  # nothing is proved of these
    failure_probability: str | None = None  # that of the guarantee, rounded up; only when verified
    warning: str | None = None
    table: TableReport | None = None  # only if one was given

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def to_text(self) -> str:
        lines = [f"{c.verdict:9}  {c.statement}" + (f": {c.reason}" if c.reason else "") for c in self.claims]
        lines += [f"unclaimed  {row.label}: nothing is proved of rows[{row.row}]" for row in self.unclaimed_rows]
        proved = [claim for claim in self.claims if claim.verdict == "verified"]
        summary = f"Certificate {'with table ' if self.table else ''}{self.verdict}."
        if self.claims:
            summary += f" Values proved safe: {len(proved)} of {len(self.claims)}."
        if self.unclaimed_rows:
            summary += f" Rows with no claim, of which nothing is proved: {len(self.unclaimed_rows)}."
        if self.warning:
            summary += f" Warning: {self.warning}"
        if self.table:
            lines += [*(f"mismatch   {mismatch}" for mismatch in self.table.mismatches), self.table.summary()]
        lines += [*self.problems, summary]
        if self.guarantee:
            lines.append(self.guarantee)
        return "\n".join(lines)


def shown_value(claim: Claim, quantity: str, percent: bool) -> str:
    accuracy = quantity == "accuracy"
    value, prefix = Decimal(claim.value.text), ""
    exact = contexts(3 * MAX_CHARACTERS)[1]
    if accuracy and claim.row.is_difference:
        value = exact.minus(value)
    elif accuracy and abs(claim.value.exponent) <= MAX_CHARACTERS:
        value = exact.subtract(1, value)
    elif accuracy:
        prefix = "100% - " if percent else "1 - "
    if percent:
        value = exact.scaleb(value, 2)
    plain = abs(claim.value.exponent) <= MAX_CHARACTERS and (accuracy or "e" not in claim.value.text.lower())
    shown = prefix + format(value, "f" if plain else "e")
    if percent:
        shown += " percentage points" if claim.row.is_difference else "%"
    return shown


def statement(claim: Claim, display: dict[str, Any]) -> str:
    accuracy, shown = display["quantity"] == "accuracy", shown_value(claim, display["quantity"], display["percent"])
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
        # A printed row may hold several of the certificate's.
        is_laid_out = any(claim.row.comparison or any(claim.row.group) for claim in claims)
        each = "result or difference" if is_laid_out else "row"
        scope, extra = f"For each {each} on its own, its statements hold together", f"its {risks}, if any"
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


Charge = tuple[str, Fraction]  # who pays, and what share of δ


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


def share_charges(rows: list[Row], claims: list[Claim], simultaneous: bool) -> tuple[list[Charge], list[str]]:
    """Return what is paid out of δ, and the problems with the charges for bold marks."""
    charges = [(f"row {claim.index}", claim.share) for claim in claims if not claim.row.is_for_bold]
    sizes = Counter(row.group for row in rows if not row.is_difference)
    # The data also pick the groups that have claims. So where groups share δ, each pays the same, claims or none.
    paying_groups = sum(n > 1 for n in sizes.values()) if simultaneous else 1
    problems, firsts = [], dict[object, tuple[Claim, Fraction]]()
    for claim in (claim for claim in claims if claim.row.is_for_bold):
        # The pairs were picked from the data, so every ordered pair of the group pays, shown or not.
        n = sizes[claim.row.group]
        charge = claim.share * n * (n - 1)
        first, first_charge = firsts.setdefault(None if simultaneous else claim.row.group, (claim, charge))
        if claim is first:
            charges.append((f"the pairs of models in the group of row {claim.index}", charge * paying_groups))
        elif charge != first_charge:
            problems.append(f"Rows {first.index} and {claim.index} decide bold marks together, but differ in charge.")
    return charges, problems


def share_problems(rows: list[Row], claims: list[Claim], simultaneous: bool) -> list[str]:
    charges, problems = share_charges(rows, claims, simultaneous)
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


# ---- Reading a printed table: LaTeX, Markdown, CSV and plain text all become grids of cells ----


DIGITS = r"[0-9]*\.?[0-9]+"
# These stand in a text for what a citation prints, and for what unknown markup may print. The second counts as a space.
CITATION, UNREAD = "\0cite", "\x1f"


@dataclass
class Cell:
    text: str = ""
    bold: str = ""  # the parts of the text that are bold, with spaces between them
    unknown: list[str] = field(default_factory=list)  # markup whose effect this checker cannot tell

    @staticmethod
    def joined(parts: Sequence[Cell]) -> Cell:
        bold = "".join(part.bold or " " for part in parts if part.text)
        return Cell("".join(part.text for part in parts), bold, [markup for part in parts for markup in part.unknown])

    @property
    def has_bold(self) -> bool:
        return bool(self.bold.strip())

    @property
    def has_bold_number(self) -> bool:
        return not set(re.findall(DIGITS, self.bold)).isdisjoint(re.findall(DIGITS, self.text))

    def without_citation(self) -> Cell:
        return replace(self, text=self.text.rstrip().removesuffix(CITATION))


@dataclass
class Grid:
    line: int  # of the file
    rows: list[list[Cell]]  # the first holds the headings
    unknown: list[str] = field(default_factory=list)  # markup that bears on all of it


@dataclass
class PrintedTable:
    """A long or wide table has several grids."""

    grids: list[Grid]
    caption: str = ""
    is_csv: bool = False


@dataclass
class TexGroup:
    """What stands in braces, or in an environment."""

    name: str  # "" for braces
    line: int
    nodes: list[str | TexGroup] = field(default_factory=list)
    is_closed: bool = False
    holds_table: bool = False


@dataclass(frozen=True)
class TexFont:
    """Text and mathematics are made bold separately."""

    is_math: bool = False
    bold_text: bool = False
    bold_math: bool = False

    def printing(self, text: str) -> Cell:
        is_bold = self.bold_math if self.is_math else self.bold_text
        return Cell(text, text if is_bold else "")

    def changed_by(self, command: str) -> TexFont | None:
        """Return the font after a switch, or in a command's argument. None if it has no place in this mode."""
        if command in TEX_TEXT:
            return replace(self, is_math=False, bold_text=self.bold_text or command == r"\textbf")
        if command == r"\ensuremath":
            return replace(self, is_math=True)
        if self.is_math:
            return replace(self, bold_math=True) if command in (*TEX_BOLD_MATH, r"\bf") else None
        if command == r"\boldmath":
            return replace(self, bold_math=True)
        return replace(self, bold_text=True) if command in TEX_BOLD_SWITCHES else None

    def may_be_undone_by(self, command: str) -> bool:
        if command in TEX_FACES:
            return self.bold_text or self.bold_math
        return self.is_math and command in TEX_BOXES


TEX_LENGTH = r"-?[0-9.]+\s*(?:pt|em|ex|mm|cm|in)"
TEX_TOKEN = re.compile(
    rf"""(?P<gap> \\(?:[vh]skip|kern)\s*{TEX_LENGTH} | \\hrule\b(?:\s*height\s*{TEX_LENGTH})? ) |"""
    rf"""(?P<unprinted> \\(?:tabcolsep|hangindent)\s*=?\s*{TEX_LENGTH} |"""
    r""" %[^\n]*\n?[ \t]* | \\begin\{comment\}.*?(?:\\end\{comment\}|\Z) | \\href\{[^{}]*\}
        | \\(?:renewcommand\*?|def)\s*(?:\{\\arraystretch\}|\\arraystretch)\s*\{[0-9.]+\}
        | \\rule(?:\[[^\]]*\])?\{0[a-z]{2}\}\{[^{}]*\}
        | \\let\\\\\\tabularnewline | \\tablename~\\thetable\{\}(?=[ ]\(continued\)) )
    # What these print is not LaTeX, so each is one token, and an unknown one.
    | \\begin\{(?P<verbatim>[vV]erbatim\*?|lstlisting|minted)\}.*?(?:\\end\{(?P=verbatim)\}|\Z)
    | \\verb\*?(?P<fence>[^A-Za-z])[^\n]*?(?P=fence) | \\url\{[^{}]*\}
    | \\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]+)\}
    | (?P<newline> (?:\\\\\*?|\\tabularnewline\b)(?:\s*\[[^\]]*\])? )
    | \\ensuremath\{(?:-|\^\\circ)\}
    | (?P<command> \\char34 | \\if0(?=[\s1-9A-Za-z]) | \\[A-Za-z]+ )\*?\s*
    | \\. | \s+ | -{1,3} | [A-Za-z0-9.]+ | .""",
    re.VERBOSE | re.DOTALL,
)
TEX_GRIDS = {"tabular": "ox", "longtable": "ox", "tabular*": "xox", "tabularx": "xox"}  # with their settings
TEX_FLOATS = ("table", "table*", "exactboundtable", "sidewaystable", "sidewaystable*", "wraptable", "center")
TEX_PANELS = ("minipage", "subtable")
TEX_SIZES = "tiny scriptsize footnotesize small normalsize large Large"
# The other environments that may stand round a table, as they change only its looks.
TEX_SURROUNDINGS = (
    f"{TEX_SIZES} sc document flushleft flushright figure figure* subfigure threeparttable adjustbox landscape "
    "sideways spacing singlespace appendix appendices frame"
).split()


def tex_commands(names: str) -> tuple[str, ...]:
    return tuple("\\" + name for name in names.split())


TEX_BOLD_SWITCHES = tex_commands("bfseries bf boldmath")
TEX_BOLD_MATH = tex_commands("mathbf bm boldsymbol")
TEX_TEXT = tex_commands("textbf textrm textsf textit textsl textsc textup emph text mbox hbox")
TEX_FONTS = (*TEX_TEXT, *TEX_BOLD_MATH, r"\ensuremath")  # each sets the font of its argument
TEX_CITATIONS = tex_commands("cite citep citet")
# The commands that change only the looks, by the arguments that they do not print: x is {...}, o [...] and p (...).
TEX_STYLES = {
    command: settings
    for settings, names in {
        "": f"{TEX_SIZES} centering raggedright raggedleft arraybackslash texttt textnormal mathrm mathsf mathtt "
        "mathit rmfamily sffamily ttfamily itshape scshape sc vbox centerline num left right - / ! strut relax "
        "allowbreak unskip noindent protect hline endhead endfirsthead endfoot endlastfoot hfill hfil par smallskip "
        "medskip bigskip clearpage newpage pagebreak nopagebreak begingroup endgroup selectfont",
        "o": "toprule midrule bottomrule hdashline addlinespace makecell thead shortstack caption",
        "oo": "makebox",
        "x": "label cline Xhline extracolsep hspace vspace phantom hphantom vphantom adjustbox captionof",
        "xo": "scalebox cdashline",
        "ox": "rotatebox captionsetup",
        "opx": "cmidrule",
        "ooox": "parbox",
        "xx": "resizebox setlength addtolength fontsize Xcline",
        "xxx": "specialrule",
    }.items()
    for command in tex_commands(names)
}
# Of those, the ones that may end bold type, and the ones that may end mathematics.
TEX_FACES = tex_commands("texttt textnormal mathrm mathsf mathtt mathit ttfamily sc num thead endgroup")
TEX_BOXES = tex_commands(
    "texttt textnormal vbox centerline makecell shortstack makebox adjustbox scalebox rotatebox parbox resizebox"
)
TEX_CHARACTERS = {
    "\\" + pair[:-1]: pair[-1]
    for pairs in (
        "alphaα betaβ gammaγ deltaδ varepsilonε zetaζ etaη thetaθ iotaι kappaκ lambdaλ muμ nuν xiξ piπ rhoρ sigmaσ",
        "tauτ upsilonυ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ",
        "times× pm± leq≤ le≤ geq≥ ge≥ approx≈ rightarrow→ infty∞ cdot· dagger† ddagger‡ surd√ ellℓ bullet•",
        'ssß aeæ AEÆ oeœ OEŒ oø OØ lł LŁ iı jȷ && %% ## __ {{ }} $$ char34" ensuremath{-}− ensuremath{^\\circ}°',
        "textbackslash\\ textasciitilde~ textasciicircum^ textless< textgreater> textbar| textendash– textemdash—",
        "textquoteleft‘ textquoteright’ textquotedblleft“ textquotedblright” textminus− uparrow↑ downarrow↓",
    )
    for pair in pairs.split()
} | {"--": "–", "---": "—"}
TEX_SPACES = ("~", "\\\\", "\\ ", "\\\n", r"\,", r"\:", r"\;", r"\quad", r"\qquad", r"\newline")
TEX_ACCENTS = {
    "\\" + pair[0]: pair[1]
    for pair in re.findall(
        "..", "`\u0300'\u0301^\u0302~\u0303=\u0304u\u0306.\u0307\"\u0308r\u030aH\u030bv\u030cd\u0323c\u0327"
    )
}
TEX_SCRIPTS = {r"\textsuperscript": "⁰¹²³⁴⁵⁶⁷⁸⁹", r"\textsubscript": "₀₁₂₃₄₅₆₇₈₉"}


def tex_tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each token that may be printed, with its line."""
    line, hidden = 1, 0  # the depth of conditionals, from an \iffalse on
    for match in TEX_TOKEN.finditer(text):
        command = match["command"] or ""
        if command in (r"\iffalse", r"\if0") or (hidden and re.fullmatch(r"\\if(?!f$|thenelse$).*", command)):
            hidden += 1
        elif hidden and (command == r"\fi" or (command == r"\else" and hidden == 1)):
            hidden -= 1
        elif not hidden and match["unprinted"] is None:
            yield match, line
        line += match[0].count("\n")


def tex_tree(text: str) -> TexGroup:
    root = TexGroup("document", 1)
    stack = [root]
    for match, line in tex_tokens(text):
        name = match["environment"] or ""
        if match[0] == "{" or match["edge"] == "begin":
            group = TexGroup(name, line)
            stack[-1].nodes.append(group)
            stack.append(group)
            if len(stack) > MAX_NESTING:
                raise InvalidCertificate(f"cannot read the table: line {line} lies in over {MAX_NESTING} groups")
            if name in TEX_GRIDS:
                for around in stack:
                    around.holds_table = True
        elif match[0] == "}":
            # A definition may open an environment that it does not close.
            while len(stack) > 1 and stack.pop().name:
                pass
        elif match["edge"] == "end" and name == stack[-1].name:
            if name == "document":
                break
            stack.pop().is_closed = True
        elif match["gap"]:
            stack[-1].nodes.append(" ")
        else:
            stack[-1].nodes.append("\\\\" if match["newline"] else match["command"] or match[0])
    return root


def is_space(node: str | TexGroup) -> bool:
    return isinstance(node, str) and node.isspace()


def tex_argument(nodes: deque[str | TexGroup]) -> list[str | TexGroup]:
    """Take the next argument off the front."""
    while nodes and is_space(nodes[0]):
        nodes.popleft()
    if not nodes:
        return []
    first = nodes.popleft()
    if isinstance(first, str) and re.fullmatch("[A-Za-z0-9.-]{2,}", first):
        # Without braces, TeX takes one character.
        nodes.appendleft(first[1:])
        return [first[0]]
    return first.nodes if isinstance(first, TexGroup) and not first.name else [first]


def drop_settings(nodes: deque[str | TexGroup], settings: str) -> None:
    for kind in settings:
        opening, closing = "[]" if kind == "o" else "()"
        if kind == "x":
            tex_argument(nodes)
        elif nodes and nodes[0] == opening:
            while nodes and nodes.popleft() != closing:
                pass


def tex_unknown(markup: str) -> Cell:
    return Cell(UNREAD, unknown=[markup[:40]])


def tex_cell(content: Iterable[str | TexGroup], outer: TexFont | None = None) -> Cell:
    """Return what this prints."""
    outer = font = before_math = outer or TexFont()
    nodes, parts = deque(content), []
    while nodes:
        node = nodes.popleft()
        if isinstance(node, TexGroup):
            parts.append(tex_inner_group(node, font))
        elif node in ("$", r"\(", r"\)") and font.is_math:
            font = before_math
        elif node in ("$", r"\("):
            before_math, font = font, replace(font, is_math=True)
        elif node in TEX_BOLD_SWITCHES and (changed := font.changed_by(node)):
            font = changed
        elif node in ("\\\\", "&") and font != outer:
            parts.append(tex_unknown(f"{node} after a change of font"))  # which it ends in some boxes only
        else:
            parts.append(tex_piece(node, nodes, font))
    return Cell.joined(parts)


def tex_piece(node: str, nodes: deque[str | TexGroup], font: TexFont) -> Cell:
    """Return what a token prints, and take its arguments off the front of what follows."""
    if node in TEX_FONTS and (changed := font.changed_by(node)):
        return tex_cell(tex_argument(nodes), changed)
    if node in TEX_STYLES and not font.may_be_undone_by(node):
        drop_settings(nodes, TEX_STYLES[node])
        # A box or a gap parts the digits on its two sides.
        return Cell(" " if TEX_STYLES[node] else "")
    if node in TEX_CITATIONS:
        drop_settings(nodes, "oox")
        return Cell(CITATION)
    if node == r"\noalign" and tex_prints_only(tex_argument(nodes), ""):
        return Cell(" ")
    if node == r"\multicolumn" and tex_argument(nodes) == ["1"]:
        return Cell(unknown=tex_column_doubts(tex_argument(nodes)))
    if node in TEX_ACCENTS or node in TEX_SCRIPTS:
        return tex_marked(node, tex_cell(tex_argument(nodes), font))
    if node in TEX_SPACES or node.isspace():
        return Cell(" ")
    if node in TEX_CHARACTERS or not node.startswith("\\"):
        return font.printing(TEX_CHARACTERS.get(node, node))
    return tex_unknown(node)


def tex_prints_only(content: Iterable[str | TexGroup], text: str) -> bool:
    cell = tex_cell(content)
    return cell.text.strip() == text and not cell.has_bold and not cell.unknown


def tex_inner_group(group: TexGroup, font: TexFont) -> Cell:
    nodes = deque(group.nodes)
    drop_settings(nodes, "o" if group.name else "")
    doubts = tex_column_doubts(tex_argument(nodes)) if group.name == "tabular" else []
    if group.name not in ("", "tabular"):
        doubts.append(group.name)
    cell = tex_cell(nodes, replace(font, is_math=False) if group.name else font)
    return replace(cell, unknown=doubts + cell.unknown)


def tex_marked(command: str, cell: Cell) -> Cell:
    """Apply an accent, or raise or lower digits."""
    if command in TEX_SCRIPTS:
        if not re.fullmatch("[0-9]+", cell.text):
            return replace(cell, unknown=[command])
        return replace(cell, text="".join(TEX_SCRIPTS[command][int(digit)] for digit in cell.text))
    if not cell.text:
        return replace(cell, text=command[1])
    letter = {"ı": "i", "ȷ": "j"}.get(cell.text[0], cell.text[0])
    return replace(cell, text=letter + TEX_ACCENTS[command] + cell.text[1:])


def tex_column_doubts(shape: Iterable[str | TexGroup]) -> list[str]:
    """Return whatever in a shape such as @{}lrr might add to its cells, hide them, round them or make them bold."""
    nodes, doubts = deque(shape), []
    while nodes:
        node = nodes.popleft()
        if node in ("@", "!", ">", "<"):
            # What it would do to a cell, of text or of mathematics.
            added = tex_argument(nodes)
            if not tex_prints_only([*added, "0", "$", "0", "$"], "00"):
                doubts.append(f"{node}{{...}} in the shape of the columns")
        elif node == "*":
            tex_argument(nodes)
            doubts += tex_column_doubts(tex_argument(nodes))
        elif isinstance(node, str) and not re.fullmatch(r"[lcrpmbX|\s]+", node):
            doubts.append(f"{node} in the shape of the columns")
    return doubts


def tex_grid(group: TexGroup, doubts: list[str]) -> tuple[Grid, str]:
    """Return a tabular's cells, and the caption that a longtable has among them."""
    nodes = deque(group.nodes)
    drop_settings(nodes, TEX_GRIDS[group.name][:-1])
    grid, caption = Grid(group.line, [], doubts + tex_column_doubts(tex_argument(nodes))), ""
    if not group.is_closed:
        grid.unknown.append(f"{group.name} without its end")
    row: list[list[str | TexGroup]] = [[]]
    for node in [*nodes, "\\\\"]:
        if node == "&":
            row.append([])
        elif node != "\\\\":
            row[-1].append(node)
        else:
            cells = [tex_cell(cell) for cell in row]
            if len(row) == 1 and r"\caption" in row[0]:
                caption += " " + cells[0].text
            elif any(cell.text.strip() or cell.unknown for cell in cells):
                grid.rows.append(cells)
            row = [[]]
    return grid, caption


def tex_words(group: TexGroup) -> str:
    """Return the text around the grids of a float: its caption and its notes."""
    nodes: list[str | TexGroup] = []
    for node in group.nodes:
        if isinstance(node, str) or not node.holds_table:
            nodes.append(node)
        elif node.name not in (*TEX_GRIDS, *TEX_PANELS):
            nodes.append(TexGroup("", node.line, [tex_words(node).replace("\\", " ") + " "]))
        else:
            nodes.append(TexGroup("", node.line))
    return tex_cell(nodes).text


def lasts_to_table(node: str, is_in_float: bool) -> bool:
    """Tell whether a token may change a table that follows it. A paper's text has commands of every kind."""
    if node in (*TEX_BOLD_SWITCHES, r"\color"):
        return True
    return is_in_float and node not in (*TEX_FONTS, r"\(", r"\)") and bool(tex_piece(node, deque(), TexFont()).unknown)


def tex_tables(group: TexGroup, around: PrintedTable | None, doubts: list[str]) -> Iterator[PrintedTable]:
    """Yield the tables that start in this group, and add its grids to those that they belong to."""
    if group.name and group.name not in (*TEX_FLOATS, *TEX_PANELS, *TEX_SURROUNDINGS):
        doubts = [*doubts, group.name]
    if group.name in TEX_PANELS or (group.name in TEX_FLOATS and around is None):
        around = PrintedTable([], f"{around.caption if around else ''} {tex_words(group)}")
        yield around
    wrapper: list[str] = []  # the command that the next group would be an argument of, unless it prints it as it is
    nodes = deque(group.nodes)
    while nodes:
        node = nodes.popleft()
        if isinstance(node, str):
            if node in TEX_STYLES or node.isspace():
                drop_settings(nodes, TEX_STYLES.get(node, ""))
                wrapper = []
            elif lasts_to_table(node, around is not None):
                doubts = [*doubts, node[:40]]
            elif node.startswith("\\"):
                wrapper = [] if node in TEX_TEXT and node != r"\textbf" else [node]
        elif node.name in TEX_GRIDS:
            grid, caption = tex_grid(node, doubts)
            table = around or PrintedTable([])
            table.grids.append(grid)
            table.caption += caption
            if around is None:
                yield table
        elif node.holds_table:
            yield from tex_tables(node, around, doubts if node.name else doubts + wrapper)


def read_latex(text: str) -> list[PrintedTable]:
    tables: list[PrintedTable] = []
    for table in list(tex_tables(tex_tree(text), None, [])):
        if tables and "(continued)" in table.caption.lower():
            tables[-1].grids += table.grids
            tables[-1].caption += table.caption
        elif table.grids:
            tables.append(table)
    return tables


MARKDOWN_LITERAL = re.compile(r"<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)|`([^`|\n]+)`", re.DOTALL | re.MULTILINE)
MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| \t]+")
# Beside a space, or between a word and punctuation, a marker may be printed as it is.
MARKDOWN_BOLD = re.compile(r"(?<!\w)(\*\*|__)(?!\s)(.+?)(?<!\s)\1(?!\w)|<(b|strong)>(.+?)</\3>")
MARKDOWN_STYLE = re.compile(r"(?<!\w)([*_$])(?![\s*_])(.+?)(?<![\s*_])\1(?!\w)")
PLAIN_RULE = re.compile(r"-{2,}(?: +-+)+ *")


def markdown_cell(source: str) -> Cell:
    def text_of(marked: str) -> str:
        return html.unescape(re.sub("<br ?/?>", " ", MARKDOWN_STYLE.sub(r"\2", marked)))

    # Bold does not reach into mathematics, and is no markup there.
    bold = " ".join(text_of(match[2] or match[4]) for match in MARKDOWN_BOLD.finditer(source))
    doubts = ["$ with bold"] if bold and "$" in source else []
    return Cell(text_of(MARKDOWN_BOLD.sub(r"\2\4", source)), bold, doubts)


def markdown_literal(match: re.Match[str]) -> str:
    """Drop a comment or a block of code, and keep what a span of code prints from being read as markup."""
    if match[2] is None:
        return "\n" * match[0].count("\n")
    return re.sub(r"[*_$<]|&(?!#)", lambda mark: f"&#{ord(mark[0])};", match[2])


def markdown_row(line: str) -> list[Cell]:
    return [markdown_cell(cell) for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def plain_rows(lines: list[str], rule: str) -> list[list[Cell]]:
    """Give each word to the column in which a terminal shows its start."""
    starts = [dashes.start() for dashes in re.finditer("-+", rule)]
    rows = []
    for line in lines:
        widths = (2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)
        places = [0, *accumulate(0 if unicodedata.combining(c) else n for c, n in zip(line, widths, strict=True))]
        rows.append([Cell() for _ in starts])
        for word in re.finditer(r"\S+", line):
            column = bisect_right(starts, places[word.start()]) - 1
            heading, cell = rows[0][column].text.strip(), rows[-1][column]
            is_bound = INTERVAL.fullmatch(cell.text.strip()) or heading.endswith((" at least", " at most"))
            if word[0] == "*" and is_bound:
                cell.bold = cell.text
            else:
                cell.text += " " + word[0]
    return rows


def ruled_tables(text: str, rule: re.Pattern[str]) -> Iterator[tuple[int, list[str], str]]:
    """Yield the place, the lines and the caption of each table that has such a rule under its headings."""
    paragraphs = []
    for is_blank, numbered in groupby(enumerate(text.split("\n"), 1), lambda line: not line[1].strip()):
        if not is_blank:
            numbers, lines = zip(*numbered, strict=True)
            heading = next((i for i, line in enumerate(lines[1:]) if rule.fullmatch(line)), len(lines))
            paragraphs.append((numbers[0] + heading, lines[:heading], lines[heading:]))
    for i, (line, before, table) in enumerate(paragraphs):
        if table:
            after = [words for _, words, other in paragraphs[i + 1 : i + 2] if not other]
            # The paragraph above is a caption too, unless it is that of an earlier table.
            is_above = i > 0 and not any(other for *_, other in paragraphs[max(i - 2, 0) : i])
            above = [paragraphs[i - 1][1]] if is_above else []
            yield line, list(table), " ".join(" ".join(words) for words in [*above, before, *after])


def read_markdown(text: str) -> list[PrintedTable]:
    # As an entity, an escaped character is no longer markup.
    text = re.sub(r"\\([!-/:-@\[-`{-~])", lambda match: f"&#{ord(match[1])};", text)
    text = MARKDOWN_LITERAL.sub(markdown_literal, text)
    return [
        PrintedTable([Grid(line, [markdown_row(row) for row in (heading, *body)])], markdown_cell(caption).text)
        for line, (heading, _, *body), caption in ruled_tables(text, MARKDOWN_RULE)
    ]


def read_plain(text: str) -> list[PrintedTable]:
    return [
        PrintedTable([Grid(line, plain_rows([heading, *body], rule))], caption)
        for line, (heading, rule, *body), caption in ruled_tables(text, PLAIN_RULE)
    ]


def read_csv(text: str) -> list[PrintedTable]:
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InvalidCertificate(f"cannot read the table as CSV: {error}") from None
    rows = [[Cell(cell) for cell in line] for line in lines if "".join(line).strip()]
    return [PrintedTable([Grid(1, rows)], is_csv=True)] if rows else []


def read_tables(text: str, ending: str) -> list[PrintedTable]:
    """Return the tables of a file, in the format that its ending names, or else in the one that its text suggests."""
    first_words = set(re.split(r'[,;"\t\r]', text.lstrip().partition("\n")[0]))
    if ending in (".csv", ".tsv") or (ending not in (".tex", ".md") and {"lower", "upper"} <= first_words):
        return read_csv(text)
    text = re.sub(r"\r\n?", "\n", text)
    if ending == ".tex":
        return read_latex(text)
    if ending == ".md":
        return read_markdown(text)
    return read_markdown(text) or read_plain(text) or read_latex(text)


# ---- Matching a printed table: each cell must be what the certificate has for its row and its column ----

INPUT_HEADINGS = ("name", "dataset", "slice", "theorem", "inputs", "examples", "reported", "errors", "delta")
NAME_HEADINGS = ("model", "method", "system", "classifier", "algorithm", "approach", "architecture", "network")
BOUND_ROLES = ("result", "lower", "upper", "difference", "difference_lower", "difference_upper")
CSV_HEADINGS = {
    *("variant", "fewest_errors", "most_errors", "least_mean", "greatest_mean", "quantity", "scope", "bold", "paired"),
    *("failure_probability", "lower", "upper", "difference_lower", "difference_upper"),
    *(key for rule in RULES for key in (*rule.required, *rule.optional)),
}
ABSENT = ("", "-", "–", "—", "−")
NUMERAL = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]{1,17})?"
INTERVAL = re.compile(rf"(?:({NUMERAL}%?) ?)?\[ ?({NUMERAL}%?) ?, ?({NUMERAL}%?) ?\]( ?%)?")
# The stated probability of success, in the library's words or in an author's.
CHANCE = rf"(?:1 ?- ?)?\?*(?:{NUMERAL}(?:/[0-9]+|\^-?[0-9]+)?%?|delta|δ)\?*"
AT_LEAST = r"(?:at least|above|over|exceeding|(?:greater|more) than|≥|>=?)"
STATED_CHANCES = (
    rf"probability (?:of )?{AT_LEAST} ?({CHANCE}|\S*)",
    rf"(?:probability|confidence|coverage)(?: level)?(?: of| is| ?[=:])?(?: {AT_LEAST})? ?({CHANCE})",
    rf"(?<![0-9.])({NUMERAL}\?*%) (?:(?:\S+-sided|exact|clopper\S+|simultaneous|joint) )*"
    r"(?:confidence|probability|coverage|cis?\b|interval|bound)",
)
STATED_DELTA = rf"(?:\bdelta|δ) ?= ?({CHANCE})"
# A probability or a delta in any other sentence may be the author's own, such as a detector's threshold.
ABOUT_BOUNDS = (
    r"\b(bounds?|intervals?|cis?|brackets|holds?(?!.out)|true|confidence level|chance of failure)\b|% confidence"
)
PERCENT = r"(%|\bper ?cent(ages?)?\b)"
STATED_UNIT = (
    rf"\b(errors?|accurac(y|ies)|loss(es)?|rates?|values|numbers|bounds)( are)?[ ,(\[]*(in |as )?{PERCENT}"
    "|, in percentage points"
)
TOGETHER = r"(at once|together|jointly|simultaneously)"
ALL_AT_ONCE = (
    rf"\b(all|every) (cells?|rows?|bounds?|intervals?) {TOGETHER}|\ball at once|covered by that probability"
    rf"|(?<!not )\b(holds?|valid) {TOGETHER}(?! with that probability)"
    r"|(?<!not )\b(simultaneous|joint) (\S+% )?(confidence|coverage|bounds?\b|intervals?|cis?\b)"
)


def numerals(text: str) -> str:
    """Return text in lower case, with signs, exponents and percentages each spelled in one way."""
    text = " ".join(text.lower().replace("−", "-").split())
    return re.sub(r"(?<=[-+]) (?=[0-9])| (?=%)", "", re.sub(r" ?× ?10\^", "e", text))


def names_unit(words: str) -> bool:
    """Tell whether percentages are spoken of, other than in an amount such as 95%."""
    return bool(re.search(PERCENT, re.sub(rf"(?<![\w-])[0-9.]+\?* ?{PERCENT}", "", words)))


def bare(text: str) -> str:
    """Return an input without its spaces and its thousands separators. A dash in a range is "to"."""
    text = re.sub(r"(?<=[0-9])[, ](?=[0-9]{3}(?![0-9]))", "", numerals(text))
    return re.sub(r"–|(?<=[0-9])-(?=[0-9])", "to", text.replace(" ", ""))


def printed_number(text: str, is_percent: bool = False) -> Number | None:
    """Read a number as a fraction of 1."""
    digits = re.sub(r"^(-?)\.", r"\g<1>0.", text.removeprefix("+").removesuffix("%"))
    try:
        number = read_number("a cell", digits)
    except (InvalidCertificate, BeyondLimits):
        return None
    if not is_percent and not text.endswith("%"):
        return number
    return replace(number, exponent=number.exponent - 2) if DECIMAL.fullmatch(digits) else None


def as_decimal(number: Number) -> Decimal:
    return Decimal(f"{number.coefficient}e{number.exponent}")


def is_same_number(text: str, certified: object) -> bool:
    a, b = printed_number(text), printed_number(str(certified))
    if a is None or b is None or a.coefficient <= 0 or b.coefficient <= 0:
        return a is not None and b is not None and a.coefficient == b.coefficient == 0
    return equal(a.product(), b.product())


def is_same_input(text: str, certified: object) -> bool:
    return bare(text) == bare(str(certified)) or is_same_number(bare(text), certified)


def is_chance(text: str, rows: list[Row], simultaneous: bool) -> bool:
    """Tell whether this is the probability that these rows hold, rounded down to 6 digits or more."""
    if text in ("1-delta", "1-δ"):
        return not any(row.further_risks() for row in rows)
    number = printed_number(text.removeprefix("1-"))
    if number is None or number.coefficient < 0 or number.exceeds_one():
        return False
    failure = failure_probability(rows, simultaneous)
    most_failure, least_success = map(Decimal, shown_probabilities(failure))
    stated = as_decimal(number) if DECIMAL.fullmatch(number.text) else number.ceiling()
    is_complement = text.startswith("1-")
    is_too_weak = stated > most_failure if is_complement else stated < least_success
    if is_too_weak:
        return False
    if DECIMAL.fullmatch(number.text):
        allowed = stated if is_complement else contexts(SUM_DIGITS)[0].subtract(1, stated)
        if failure <= allowed:
            return True
    # The failure was rounded up, so a tie needs fractions.
    try:
        success = 1 - number.fraction() if is_complement else number.fraction()
        for together in [rows] if simultaneous else [[row] for row in rows]:
            risks = [risk.fraction() for row in together for risk in row.further_risks().values()]
            if overspent([success, together[0].delta.fraction(), *risks]):
                return False
    except BeyondLimits:
        return False
    return True


@dataclass(frozen=True)
class Column:
    heading: str
    role: str
    title: str | None = None  # of its dataset and slice, in a pivoted table
    baseline: str | None = None
    lacks_unit: bool = False  # if so, a percentage in it needs its own sign


@dataclass
class Findings:
    """A bound is known by its row in the certificate and its side."""

    problems: list[str] = field(default_factory=list)
    printed: Counter[tuple[int, str]] = field(default_factory=Counter)  # how many cells stand for each bound
    matched: set[tuple[int, str]] = field(default_factory=set)
    strays: int = 0  # cells of bounds in rows that the certificate lacks
    states_probability: bool = False
    omits_unit: bool = False
    unjudged: list[str] = field(default_factory=list)  # words of a caption that may or may not be about the bounds

    def add(self, grid: Grid, problem: str) -> None:
        self.problems.append(f"the table at line {grid.line}: {problem}")

    def is_mostly_certified(self) -> bool:
        return 2 * len(self.matched) >= max(self.printed.total() + self.strays, 1)


class TableCheck:
    """Holds printed tables to a certificate, and collects what does not match."""

    def __init__(self, certificate: dict[str, Any], rows: list[Row], claims: list[Claim], is_csv: bool) -> None:
        self.fields, self.rows, self.is_csv = certificate["rows"], rows, is_csv
        self.delta, self.simultaneous = certificate.get("delta"), certificate["simultaneous"]
        display = certificate["display"]
        self.quantity, self.percent, self.marks_bold = display["quantity"], display["percent"], "bold" in display
        self.results = [index for index, row in enumerate(rows) if not row.is_difference]
        self.are_losses = all(rows[index].error_name == "loss" for index in self.results)
        # By the side of the quantity shown.
        self.claims = {(c.index, self.shown_side(c.side)): c for c in claims if not c.row.is_for_bold}
        self.claimed = list({claim.index: claim.row for claim in claims}.values())
        self.chances: dict[tuple[str, int | None], bool] = {}
        self.beaten = {row.comparison.indices[0] for row in rows if row.comparison and row.is_for_bold}
        self.differences = {
            (row.comparison.indices[0], self.name(row.comparison.b.name)): index
            for index, row in enumerate(rows)
            if row.comparison and not row.is_for_bold
        }
        self.baselines = {name for _, name in self.differences}
        self.names = {self.name(rows[index].name) for index in self.results}
        self.titles = {self.title(rows[index].group) for index in self.results} - {""}
        self.by_key: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index in self.results:
            self.by_key[self.name(rows[index].name), self.title(rows[index].group)].append(index)
            if self.delta is None:
                self.by_key[self.grid_name(partial(self.inputs_text, index)), ""].append(index)

    def run(self, tables: Iterable[PrintedTable]) -> Findings:
        self.found = Findings()
        self.turns: Counter[object] = Counter()
        self.grid_names: list[str] = []
        for table in tables:
            # Each result in a printed row has a δ of its own, and so has each difference, as a caption may say.
            sets_apart = re.search(r"difference.*holds? on (its|their) own", numerals(table.caption))
            self.joins_intervals = bool(self.differences) and not sets_apart
            for grid in table.grids:
                self.check_grid(grid, names_unit(numerals(table.caption)))
            for problem in self.caption_problems(table.caption):
                self.found.add(table.grids[0], f"its caption {problem}")
        return self.found

    def shown_side(self, side: str) -> str:
        return OPPOSITE[side] if self.quantity == "accuracy" else side

    def word_for(self, quantity: str) -> str:
        return "loss" if quantity == "error" and self.are_losses else quantity

    def name(self, text: str) -> str:
        return printed_name(text, self.is_csv)

    def title(self, group: Iterable[str | None]) -> str:
        return printed_title(group, self.is_csv)

    def grid_name(self, text_of: Callable[[str], str]) -> str:
        """A grid prints no names, so its rows are known by their inputs. No name holds a line break."""
        return "\n".join(bare(text_of(role)) for role in ("examples", "errors", "delta"))

    # -- Headings

    def column(self, heading: str, may_be_group: bool, states_unit: bool) -> Column | None:
        text, measure = unbroken(as_printed(heading)), self.word_for(self.quantity)
        if may_be_group and text in self.titles:
            return Column(heading, "result", text)
        for baseline in self.baselines:
            title, found, rest = re.sub(r"^Minus ", "minus ", text).rpartition(unbroken(f"minus {baseline}"))
            if found and not rest and title.strip() in {*self.titles, ""}:
                return Column(heading, "difference", title.strip() or None, baseline)
        words, signs = re.subn(r"\(%\)$", "", "".join(text.lower().split()))
        roles = {
            **{role: role for role in INPUT_HEADINGS},
            **{f"reported{self.word_for(each)}": f"reported {each}" for each in ("error", "accuracy")},
            **{name + ending: "name" for name in NAME_HEADINGS for ending in ("", "s")},
            **{"δ": "delta", measure: "result"},
            **{f"{measure}atleast": "lower", f"{measure}atmost": "upper"},
        }
        if self.are_losses:
            roles["meanloss"] = "errors"
        if self.is_csv:
            roles |= {role: role for role in CSV_HEADINGS}
        if words not in roles or (signs and not self.percent):
            return None
        return Column(heading, roles[words], lacks_unit=not signs and not states_unit)

    def undecorated(self, heading: Cell) -> str:
        """Drop a citation, and an arrow that points the way in which the quantity is better."""
        arrow = "↑" if self.quantity == "accuracy" else "↓"
        return replace(heading, text=re.sub(rf"\({arrow}\)|,? ?{arrow}", "", heading.text)).without_citation().text

    def columns(self, grid: Grid, states_unit: bool) -> dict[int, Column]:
        """Return the columns that are understood, by their positions."""
        headings, *body = grid.rows
        # A data set may have any name, even "examples", so its column is known by its cells too.
        texts = [[numerals(row[i].text) for row in body if i < len(row)] for i in range(len(headings))]
        are_words = [all(text not in ABSENT and not INTERVAL.fullmatch(text) for text in each) for each in texts]
        is_long = any(
            cell.text.strip().lower() in ("dataset", "slice") and not any(map(INTERVAL.fullmatch, each))
            for cell, each in zip(headings, texts, strict=True)
        )
        columns = {}
        for position, cell in enumerate(headings):
            may_be_group = not (is_long or self.is_csv or are_words[position])
            column = self.column(cell.text, may_be_group, states_unit)
            column = column or self.column(self.undecorated(cell), may_be_group, states_unit)
            if column is None or cell.unknown:
                heading = " ".join([*cell.text.split(), *cell.unknown])
                self.found.add(grid, f"the heading {heading!a} names nothing that is certified")
            else:
                columns[position] = column
        return columns

    # -- Rows

    def check_grid(self, grid: Grid, states_unit: bool) -> None:
        for markup in grid.unknown:
            self.found.add(grid, f"cannot tell what is printed, because of {markup!a}")
        if not grid.rows:
            return
        columns, headings = self.columns(grid, states_unit), [cell.text.split() for cell in grid.rows[0]]
        roles = Counter((column.role, column.title, column.baseline) for column in columns.values())
        titles = {column.title for column in columns.values()} - {None}
        self.joins_intervals |= len(titles) > 1
        # A bare tabular gets its caption from the paper, so this is no mismatch.
        if titles and self.percent and not states_unit:
            self.found.omits_unit |= any("[" in cell.text and "%" not in cell.text for cell in chain(*grid.rows[1:]))
        for role in (role for (role, _, _), times in roles.items() if times > 1):
            self.found.add(grid, f"the column for {role!a} is there more than once")
        if self.is_csv and ("quantity", None, None) not in roles:
            self.found.add(grid, "no column gives the quantity")
        for row in grid.rows[1:]:
            if len(row) != len(headings):
                self.found.add(grid, f"the row {row[0].text.strip()!a} has {len(row)} cells, not {len(headings)}")
            # A long table repeats its headings.
            elif [cell.text.split() for cell in row] != headings or any(cell.unknown for cell in row):
                self.check_row(grid, {column: row[position] for position, column in columns.items()})

    def row_name(self, texts: defaultdict[str, str]) -> str:
        if "name" in texts or self.delta is not None:
            variant = self.name(texts["variant"])
            return self.name(f"{texts['name']} ({variant})" if variant else texts["name"])
        if "examples" in texts:
            self.grid_names.append(self.grid_name(texts.__getitem__))
            return self.grid_names[-1]
        # A further block of a wide grid has no inputs, so its rows follow those of the first.
        roles = frozenset(texts)
        turn = self.turns[roles]
        self.turns[roles] += 1
        return self.grid_names[turn] if turn < len(self.grid_names) else ""

    def check_row(self, grid: Grid, cells: dict[Column, Cell]) -> None:
        cells = {
            column: cell.without_citation() if column.role in ("name", "dataset", "slice") else cell
            for column, cell in cells.items()
        }
        texts = defaultdict(str, {column.role: cell.text for column, cell in cells.items()})
        name = self.row_name(texts)
        own_title = self.title(texts[role].strip() for role in ("dataset", "slice"))
        names = {column: cell for column, cell in cells.items() if column.role in ("name", "variant")}
        parts: dict[str, dict[Column, Cell]] = defaultdict(dict)
        for column in (column for column in cells if column not in names):
            parts[column.title or own_title][column] = cells[column]

        for title, part in parts.items():
            place = f"the row {name.replace(chr(10), ', ')!a}" + (f" on {title!a}" if title else "")
            # Rows of one name are taken in order, in each block of columns.
            block = name, title, frozenset(column.role for column in part)
            namesakes = self.by_key.get((name, title), [])[self.turns[block] :]
            self.turns[block] += 1
            if namesakes:
                is_bold = texts["bold"].strip().lower() == "true" if self.is_csv else None
                self.check_result(grid, place, namesakes[0], names | part, is_bold)
            elif name not in self.names or any(c.text.strip() not in ABSENT or c.unknown for c in part.values()):
                self.found.add(grid, f"{place} is not in the certificate, or is printed once too often")
                self.found.strays += sum(column.role in BOUND_ROLES for column in part)

    def check_result(self, grid: Grid, place: str, index: int, cells: dict[Column, Cell], stated: bool | None) -> None:
        """`stated` says whether the row is bold, in a format that has no bold type."""
        deserves_bold = self.marks_bold and index not in self.beaten
        for column, cell in cells.items():
            where = f"{place}, under {' '.join(column.heading.split())!a}"
            # A mark is a whole number in bold. Less than that is neither a mark nor the lack of one.
            looks_bold = cell.has_bold_number if deserves_bold else cell.has_bold
            is_bold = looks_bold if stated is None else stated
            if cell.unknown:
                self.found.add(grid, f"{where}: cannot tell what is printed, because of {cell.unknown[0]!a}")
            elif (certified := self.correction(index, column, cell.text)) is not None:
                self.found.add(grid, f"{where}: prints {cell.text.strip()!a}, but the certificate has {certified}")
            if column.role in ("result", "lower", "upper") and cell.text.strip() not in ABSENT:
                is_wrong = is_bold != deserves_bold
            else:
                # Elsewhere bold is a matter of style, unless it could be taken for the mark.
                is_wrong = cell.has_bold and not deserves_bold and (self.marks_bold or column.role == "difference")
            if is_wrong:
                self.found.add(grid, f"{where}: must {'' if deserves_bold else 'not '}be bold")

    # -- Cells

    def correction(self, index: int, column: Column, text: str) -> str | None:
        """Return what the certificate has for this cell, or None if the cell says just that."""
        if column.role not in BOUND_ROLES:
            return self.input_correction(index, column.role, text)
        text, source = numerals(text), self.source(index, column)
        is_interval = column.role in ("result", "difference")
        sides = ("lower", "upper") if is_interval else (column.role.removeprefix("difference_"),)
        if not any((source, side) in self.claims for side in sides) or source is None:
            return None if text in ABSENT else "no bound"
        self.found.printed.update((source, side) for side in sides)
        if not is_interval:
            return None if self.is_bound(source, sides[0], text, column.lacks_unit) else self.shown(source, sides[0])
        point, *ends, sign = match.groups("") if (match := INTERVAL.fullmatch(text)) else ("",) * 4
        lacks_unit = column.lacks_unit and "%" not in text
        ends = [end + sign.strip() for end in ends]
        verdicts = [self.is_bound(source, side, end, lacks_unit) for side, end in zip(sides, ends, strict=True)]
        if not all(verdicts):
            return f"[{self.shown(source, 'lower')}, {self.shown(source, 'upper')}]"
        return "another observed value" if point and not self.is_point(source, point) else None

    def source(self, index: int, column: Column) -> int | None:
        """Return the row of the certificate that holds the bounds of this cell."""
        if not column.role.startswith("difference"):
            return index
        # CSV does not name the baseline.
        return self.differences.get((index, column.baseline or min(self.baselines, default="")))

    def shown(self, index: int, side: str) -> str:
        if (index, side) not in self.claims:
            return "no bound"
        return shown_value(self.claims[index, side], self.quantity, self.percent)

    def is_bound(self, index: int, side: str, text: str, lacks_unit: bool) -> bool:
        number = printed_number(text, self.percent)
        if number is None or not re.fullmatch(f"{NUMERAL}%?", text):
            return False
        if (text.endswith("%") and not self.percent) or (self.percent and lacks_unit and not text.endswith("%")):
            return False
        printed, whole = as_decimal(number), 0 if self.rows[index].is_difference else 1
        if (index, side) not in self.claims:
            # An interval shows a side that has no bound as the end of what is possible.
            return printed == (1 if side == "upper" else whole - 1)
        errors = [printed]
        if self.quantity == "accuracy":
            errors = [context.subtract(whole, printed) for context in contexts(3 * MAX_CHARACTERS)]
        if any(error != Decimal(self.claims[index, side].value.text) for error in errors):
            return False
        self.found.matched.add((index, side))
        return True

    def observed(self, index: int) -> Fraction | None:
        """Return the quantity shown, as it was reported or counted."""
        row, fields = self.rows[index], self.fields[index]
        if row.comparison:
            a, b = map(self.observed, row.comparison.indices)
            return None if a is None or b is None else a - b
        if "rate" in fields:
            rate = read_proportion("a rate", fields["rate"]["value"])
            return rate if fields["rate"]["quantity"] == self.quantity else 1 - rate
        error = row.observed_error()
        return 1 - error if error is not None and self.quantity == "accuracy" else error

    def is_point(self, index: int, text: str) -> bool:
        """Tell whether this is the observed value, rounded to nearest at its own places."""
        number, observed = printed_number(text, self.percent), self.observed(index)
        if number is None or observed is None or (text.endswith("%") and not self.percent):
            return False
        if not -MAX_CHARACTERS <= number.exponent <= 0:
            return False
        if number.exponent > self.coarsest_exponent(index):
            return number.fraction() == observed
        return round(observed / Fraction(10) ** number.exponent) == number.coefficient

    def coarsest_exponent(self, index: int) -> int:
        """An observed value may be rounded to a whole percent, or to the places of its bounds or reported rates."""
        values = [self.claims[index, side].value for side in OPPOSITE if (index, side) in self.claims]
        exponents = [value.exponent for value in values if value.exponent < 0] or [0]
        if comparison := self.rows[index].comparison:
            rates = [self.fields[i]["rate"] for i in comparison.indices if "rate" in self.fields[i]]
            exponents += [read_number("a rate", rate["value"]).exponent for rate in rates]
        return max(-2, *exponents)

    def inputs_text(self, index: int, role: str) -> str:
        """Return what the certificate has for a column of inputs, as a table prints it."""
        row, fields = self.rows[index], self.fields[index]
        own = [f"{key} {item}" for key, item in fields.items() if key in (*row.required, *row.optional)]
        own = [text for text in own if text.split()[0] not in ("errors", "error", "mean")]
        ends = fields.get("errors") or fields.get("mean") or [fields.get("error")] * 2
        difference = self.differences.get((index, min(self.baselines, default="")))
        texts = {
            **fields,
            **dict(zip(("fewest_errors", "most_errors"), fields.get("errors", ()), strict=False)),
            **dict(zip(("least_mean", "greatest_mean"), fields.get("mean", ()), strict=False)),
            "theorem": row.theorem if self.is_csv else ", ".join([row.theorem, *own]),
            "inputs": ", ".join(own),
            "errors": ("" if "errors" in fields or self.are_losses else "rate ") + spelled_errors(ends),
            "delta": row.delta.text,
            "quantity": self.quantity,
            "scope": "all rows" if self.simultaneous else "each interval" if self.differences else "each row",
            "bold": self.marks_bold and index not in self.beaten,
            "paired": "" if difference is None else self.rows[difference].has_inputs,
        }
        return str(texts.get(role, ""))

    def input_correction(self, index: int, role: str, text: str) -> str | None:
        certified = self.inputs_text(index, role)
        if role in ("name", "variant"):
            return None  # these found the row
        if role in ("dataset", "slice"):
            fits = self.name(text) == self.name(certified)
        elif role == "failure_probability":
            fits = self.is_chance(f"1-{bare(text)}", None if self.simultaneous else index)
            certified = "another chance of failure"
        elif role.startswith("reported"):
            rate = self.fields[index].get("rate")
            fits = self.is_rate(rate, role, bare(text)) if rate else text.strip() in ABSENT
            certified = f"{rate['quantity']} {rate['value']}" if rate else ""
        else:
            fits = is_same_input(text, certified) or (not certified and text.strip() in ABSENT)
        if role in ("delta", "failure_probability"):
            self.found.states_probability = True
        return None if fits else ascii(certified)

    def is_rate(self, rate: dict[str, str], role: str, text: str) -> bool:
        if role == "reported":
            return text.startswith(rate["quantity"]) and is_same_number(text[len(rate["quantity"]) :], rate["value"])
        return role == f"reported {rate['quantity']}" and is_same_number(text, rate["value"])

    # -- The caption

    def is_chance(self, text: str, index: int | None = None) -> bool:
        """Tell whether this is the probability of one row, or of the table. Each row of a CSV file repeats that."""
        if (text, index) not in self.chances:
            rows = self.claimed if index is None else [self.rows[index]]
            self.chances[text, index] = is_chance(text, rows, self.simultaneous)
        return self.chances[text, index]

    def caption_problems(self, caption: str) -> Iterator[str]:
        words = numerals(caption.replace("–", "-").replace(UNREAD, "?"))
        for sentence in re.split(r"(?<=\.) ", words):
            yield from self.sentence_problems(sentence)
        for phrase, is_true in self.phrases().items():
            if not is_true and (found := re.search(phrase, words)):
                yield f"says {found[0]!a}, which the certificate does not"
        if "each row on its own" in words and self.joins_intervals:
            yield "says 'each row on its own', but that is so only of each interval in a row"
        for named in re.finditer("A difference is a model minus ", text := as_printed(caption)):
            if not any(text.startswith(f"{baseline},", named.end()) for baseline in self.baselines):
                yield "names a baseline that the certificate does not have"

    def sentence_problems(self, sentence: str) -> Iterator[str]:
        """Judge the probabilities that a sentence gives the bounds, and note what else might bear on them."""
        is_about_bounds, rest = bool(re.search(ABOUT_BOUNDS, sentence)), sentence
        for pattern in (*STATED_CHANCES, STATED_DELTA):
            for match in re.finditer(pattern, sentence):
                if not is_about_bounds and match[0] != sentence.strip(" .()"):
                    continue
                self.found.states_probability, rest = True, rest.replace(match[0], " ")
                if pattern == STATED_DELTA:
                    if not all(is_same_number(match[1], row.delta.text) for row in self.claimed):
                        yield f"says {match[0]!a}, which is not the certificate's delta"
                elif not self.is_chance(match[1].replace(" ", "")):
                    holds = shown_probabilities(failure_probability(self.claimed, self.simultaneous))[1]
                    yield f"says {match[0]!a}, but the certified probability is {holds}"
        if re.search("|".join(self.doubtful_words(is_about_bounds)), rest) or (names_unit(rest) and not self.percent):
            self.found.unjudged.append(sentence)

    def doubtful_words(self, is_about_bounds: bool) -> Iterator[str]:
        yield from (STATED_DELTA, r"(?<!that )probability|confidence (?!interval|bound)")
        yield r"(?<!minus the )\berror|misclassif" if self.quantity == "accuracy" else "accuracy(?! on one class)"
        if not is_about_bounds:
            return
        yield r"\?|[0-9]%"
        if not all(isinstance(row, AnytimeRow) for row in self.claimed):
            yield r"(?<!the anytime bound holds )at every number of examples"
        if self.simultaneous:
            return
        yield rf"(?<!examples ){TOGETHER}(?! with that probability)|simultaneous|family.?wise"
        yield r"\b(all|every) (of )?(the |these )?(bounds?|intervals?|cis?|rows?|cells?)\b.*\b(hold|valid)|\ball hold"
        yield r"each (?!row|cell|interval|bound|result|difference)\w+ on its own"
        yield r"(?<!probability within )(?<!probability for )\b(each|per|every|whole|entire) (column|table|data ?set)"
        if self.joins_intervals:
            yield r"\b(each|per) row"
        if len(self.titles) > 1:
            yield r"hold together with that probability(?! within each| for each)"

    def phrases(self) -> dict[str, bool]:
        """Return what a caption may say, and whether each is so."""
        sides = {tuple(side for side in OPPOSITE if (index, side) in self.claims) for index in self.results}
        are_paired = {self.rows[index].has_inputs for index in self.differences.values()}
        return {
            ALL_AT_ONCE: self.simultaneous,
            r"(each \w+|holds) on its own|hold together with that probability": not self.simultaneous,
            r"on the true (mean )?accuracy": self.quantity == "accuracy",
            r"on the true (error|mean loss)": self.quantity == "error",
            r"two-sided bounds": ("lower", "upper") in sides,
            r"one-sided lower bounds": ("lower",) in sides,
            r"one-sided upper bounds": ("upper",) in sides,
            STATED_UNIT: self.percent,
            r"(holds?|valid) at every number of examples": any(isinstance(row, AnytimeRow) for row in self.claimed),
            r"paired by example": True in are_paired,
            r"from two separate intervals": False in are_paired,
            r"bold marks each model": self.marks_bold,
        }


def check_table(
    certificate: dict[str, Any], rows: list[Row], claims: list[Claim], tables: list[PrintedTable]
) -> TableReport:
    check = TableCheck(certificate, rows, claims, any(table.is_csv for table in tables))
    if not tables:
        absence = "no table was found in the file; \\input is not followed, so give the file that holds the table"
        return TableReport(False, 0, len(check.claims), [absence], [])
    # A paper has other tables too. Take the likeliest, and any other whose bounds are mostly the certified ones.
    trials = [check.run([table]) for table in tables]
    best = max(trials, key=lambda trial: (len(trial.matched), len(trial.printed), -len(trial.problems)))
    are_taken = [trial is best or trial.is_mostly_certified() for trial in trials]
    found = best if len(tables) == 1 else check.run(compress(tables, are_taken))
    for index, side in check.claims:
        if (times := found.printed[index, side]) != 1:
            fault = "is printed more than once" if times else "is not printed"
            found.problems.append(f"the {side} bound {check.shown(index, side)} of {rows[index].label} {fault}")
    notes = [
        f"The table at line {table.grids[0].line} was taken for another, and was not checked."
        for table, is_taken in zip(tables, are_taken, strict=True)
        if not is_taken
    ]
    notes += [f"Compare the guarantee with the caption's words {words!a}." for words in dict.fromkeys(found.unjudged)]
    if found.omits_unit:
        notes.append("The values are percentages, and no caption was found that says so.")
    if not found.states_probability:
        notes.append("No probability was found with the table, so compare the guarantee with what its text says.")
    return TableReport(not found.problems, len(found.matched), len(check.claims), found.problems, notes)


# ---- The verdict ----


def verify(certificate: object, tables: list[PrintedTable] | None = None) -> Report:
    """Check a certificate given as parsed JSON, and any tables against it. Raise InvalidCertificate if it is none."""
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
    table = None if tables is None else check_table(certificate, rows, claims, tables)
    if table and not table.matches:
        verdicts.add("refuted")

    claimed = {claim.index: claim.row for claim in claims}
    unclaimed = [UnclaimedRow(index, row.label) for index, row in enumerate(rows) if index not in claimed]
    failure = failure_probability(claimed.values(), certificate["simultaneous"])
    for verdict in ("refuted", "undecided"):
        if verdict in verdicts:
            return Report(verdict, judged, problems, None, unclaimed, None, warning(failure, verified=False), table)
    holds, fails = guarantee(certificate, claims, failure), shown_probabilities(failure)[0]
    return Report("verified", judged, problems, holds, unclaimed, fails, warning(failure, verified=True), table)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """Read a file, or standard input for "-", to just past the limit."""
    try:
        if path != "-":
            with open(path, "rb") as file:
                return file.read(MAX_BYTES + 1)
        if sys.stdin is None:
            raise InvalidCertificate("cannot read standard input: it is closed")
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidCertificate(f"cannot read {os.fspath(path)!a}: {error.strerror}") from None


def read_table_file(path: str | os.PathLike[str]) -> list[PrintedTable]:
    data, name = read_file(path), os.fspath(path)
    if len(data) > MAX_BYTES:
        raise InvalidCertificate(f"cannot read {name!a}: it has over {MAX_BYTES:,} bytes")
    # A stray byte elsewhere in a paper does no harm, and in the table it matches nothing.
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    if "\0" in text or text.startswith("%PDF"):
        raise InvalidCertificate(f"cannot read {name!a}: give the table as LaTeX, Markdown, CSV or plain text")
    return read_tables(text, os.path.splitext(name)[1].lower())


def verify_file(path: str | os.PathLike[str], table: str | os.PathLike[str] | None = None) -> Report:
    """Check the certificate in a file, and the table in another against it. "-" is standard input."""
    if path == table == "-":
        raise InvalidCertificate("only one of the certificate and the table can come from standard input")
    data = read_file(path)
    tables = None if table is None else read_table_file(table)
    if len(data) > MAX_BYTES:
        return Report("undecided", [], [f"Beyond the checker's limits: over {MAX_BYTES:,} bytes."], None)
    return verify(parse(data), tables)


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
    parser.add_argument("--table", metavar="FILE", help="check too that this file prints the certified table")
    parser.add_argument("--json", action="store_true", help="report as JSON")
    options = parser.parse_args(arguments)
    try:
        report = verify_file(options.certificate, options.table)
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
