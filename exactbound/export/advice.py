"""Guesses how Coq's checker should compute each claim. A wrong guess makes `coqc` fail, and can prove nothing false."""

import bisect
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

from exactbound.distributions.binomial.functions import binomial_logcdf, binomial_logsf
from exactbound.errors import LimitExceeded
from exactbound.verify import MAX_EXPANDED_EXPONENT, MAX_TIE_BITS, BinomialRow, Claim, Number, OccamRow, bit_size

# Each limit is about three minutes of `coqc`.
MAX_TERMS = 750_000  # at 64 bits
MAX_EXACT_WORK = 2 * 10**11

# A term's time is in proportion to its bits plus this.
_FIXED_COST = 128
_GUARD_BITS = 16
_DIGITS = (100, 400, 2000)


@dataclass(frozen=True)
class Advice:
    bits: int | None  # of the floats; None for exact fractions
    below: int = 0  # terms to sum on each side of the count
    above: int = 0


def advise(claim: Claim) -> Advice:
    """Advise on a holdout or Occam claim that is known to be safe, or raise LimitExceeded."""
    value = Decimal(claim.value.text)
    factors = [Number("", claim.share), claim.row.delta]
    if isinstance(claim.row, OccamRow):
        factors.append(claim.row.prior)
    written_digits = sum(len(str(number.coefficient)) for number in (claim.value, *factors))
    if not 0 < value < 1 or (all(map(_is_one, factors)) and not any(_bits_and_nats(claim))):
        # No tail is needed, only floats that hold the numbers exactly.
        return Advice(64 + 4 * written_digits)
    for digits in _DIGITS:
        if advice := _with_floats(claim, digits, written_digits):
            return advice
        if _exact_work(claim) <= MAX_EXACT_WORK:
            k = _count(claim)
            return Advice(None, k, claim.row.examples - k - 1)
    raise LimitExceeded(
        "its value ties with its bound to about 2,000 digits, and the exact sum would take Coq more than minutes; "
        "the limit is about 50,000 for the examples times the value's decimal places"
    )


def _is_one(number: Number) -> bool:
    return abs(number.exponent) <= MAX_EXPANDED_EXPONENT and number.fraction() == 1


def _bits_and_nats(claim: Claim) -> tuple[Fraction, Fraction]:
    return (claim.row.bits, claim.row.nats) if isinstance(claim.row, OccamRow) else (Fraction(0), Fraction(0))


def _count(claim: Claim) -> int:
    """The k of the tail Pr[X ≤ k] that must be at most the level. For a lower bound, X counts the successes."""
    assert isinstance(claim.row, BinomialRow)
    fewest, most = claim.row.errors
    return most if claim.side == "upper" else claim.row.examples - fewest


def _exact_work(claim: Claim) -> float:
    """Each term multiplies a growing fraction by a short one."""
    bits, nats = _bits_and_nats(claim)
    level_bits = sum(abs(int(power)) * bit_size(base) for base, power in claim.level.factors)
    if nats or bits.denominator > 1 or level_bits > 4 * MAX_TIE_BITS:
        return float("inf")
    k, m = _count(claim), claim.row.examples
    step = 7 * abs(claim.value.exponent) + m.bit_length()
    return (k**2 + (m - k) ** 2) * step * max(step, 64)


@cache
def _context(digits: int) -> Any:
    context = mpmath.mp.clone()
    context.dps = digits
    return context


def _with_floats(claim: Claim, digits: int, written_digits: int) -> Advice | None:
    """Return None if the value cannot be told from its bound at these digits."""
    # The level or the value may be as near to 1 as their digits allow.
    mp = _context(digits + 100 * (1 + written_digits // 100))
    k, m = _count(claim), claim.row.examples
    log_level = -_real(mp, claim.level.nats)
    log_level += mp.fsum(_real(mp, power) * mp.log(_real(mp, base)) for base, power in claim.level.factors)
    log_rest = mp.log(-mp.expm1(log_level))
    log_tail, log_other = (mp.convert(tail.lo) for tail in _log_tails(claim, digits))
    # Coq compares the odds of the tail with the odds of the level.
    gap = (log_level - log_rest) - (log_tail - log_other)
    if gap < mp.mpf(10) ** (10 - digits) * (1 + abs(log_tail) + abs(log_other)):
        return None

    value = _real(mp, claim.value.coefficient) * mp.mpf(10) ** claim.value.exponent
    p, q = (value, 1 - value) if claim.side == "upper" else (1 - value, value)
    # Cutting the sums short spends the gap, and so does rounding. The other tail may be far away, so it gets the most.
    part = min(gap / 3, 1)
    below = _Terms(k, m, p, q).to_bound_above(log_tail, part)
    above = _Terms(m - k - 1, m, q, p).to_bound_below(log_other, gap - 2 * part)
    terms = below + above
    rounding = (terms + 1) * (abs(log_level) + abs(claim.value.exponent) + 1) / part
    cancelling = (1 - value) * mp.exp(log_rest)
    bits = int(mp.log(max(rounding, m) / cancelling, 2)) + _GUARD_BITS
    if terms > (allowed := MAX_TERMS * (64 + _FIXED_COST) // (max(bits, 64) + _FIXED_COST)):
        raise LimitExceeded(
            f"it would take Coq more than minutes: its tails need over {allowed:,} terms, which is the limit "
            f"at {max(bits, 64)} bits"
        )
    return Advice(bits, below, above)


def _real(mp: Any, number: Fraction | int) -> Any:
    return mp.mpf(number.numerator) / number.denominator


def _log_tails(claim: Claim, digits: int) -> tuple[Any, Any]:
    """Return the logarithms of the tail that must be small, and of the other."""
    k, m, value = _count(claim), claim.row.examples, claim.value.text
    if claim.side == "upper":
        return binomial_logcdf(k, m, value, digits=digits), binomial_logsf(k, m, value, digits=digits)
    return binomial_logsf(m - k - 1, m, value, digits=digits), binomial_logcdf(m - k - 1, m, value, digits=digits)


class _Terms:
    """The terms 0 to k of a binomial tail, of which Coq sums only the last."""

    def __init__(self, k: int, m: int, p: Any, q: Any) -> None:
        self.mp = _context(_DIGITS[0])
        self.k, self.m = k, m
        self.log_p, self.log_q = self.mp.log(p), self.mp.log(q)
        self.mode = int((m + 1) * p)

    def to_bound_above(self, log_tail: Any, slack: Any) -> int:
        """Return how many steps leave the sum within a factor of e^slack above the tail."""
        allowed = log_tail + self.mp.log(self.mp.expm1(slack))
        return self._fewest_steps(lambda start: self._rest_is_below(start, allowed))

    def to_bound_below(self, log_tail: Any, slack: Any) -> int:
        allowed = log_tail + self.mp.log(-self.mp.expm1(-slack))

        def is_enough(start: int) -> bool:
            largest = self._log_term(min(max(start, self.mode), self.k))
            return bool(largest >= log_tail - slack) or self._rest_is_below(start, allowed)

        return self._fewest_steps(is_enough)

    def _fewest_steps(self, is_enough: Callable[[int], bool]) -> int:
        choices = range(min(self.k, MAX_TERMS + 1))
        return bisect.bisect_left(choices, True, key=lambda steps: is_enough(self.k - steps))

    def _rest_is_below(self, start: int, log_allowed: Any) -> bool:
        return start < self.mode and bool(self.mp.log(start + 1) + self._log_term(start) <= log_allowed)

    def _log_term(self, j: int) -> Any:
        log_choose = self.mp.loggamma(self.m + 1) - self.mp.loggamma(j + 1) - self.mp.loggamma(self.m - j + 1)
        return log_choose + j * self.log_p + (self.m - j) * self.log_q
