"""Every call to MPFR, whose functions are correctly rounded in the direction asked for."""

from functools import lru_cache
from typing import Any, Literal

import gmpy2

from exactbound.numerics.span import Span

# Callers reduce their arguments to within 2^±EXPONENT_RANGE, far inside MPFR's 2^±(2^30).
EXPONENT_RANGE = 1 << 24


@lru_cache(maxsize=256)
def _rounding_down(bits: int) -> Any:
    """A private context. Calls write only its flags, which nothing reads, so threads may share it."""
    # Other users of MPFR can narrow its exponent range, and rounding down would hide the overflow.
    return gmpy2.context(precision=bits, round=gmpy2.RoundDown, trap_overflow=True, trap_underflow=True)


def _bracket(value: Any, bits: int) -> Span:
    if not gmpy2.is_finite(value):
        raise ArithmeticError(f"MPFR returned {value}")
    long_mantissa, long_exp = value.as_mantissa_exp()
    mantissa, exp = int(long_mantissa), int(long_exp)
    if value.rc == 0:
        return Span(mantissa, mantissa, exp if mantissa else 0, bits)
    if mantissa.bit_length() != value.precision:
        raise ArithmeticError("gmpy2 gave a short mantissa, whose last place is not MPFR's")
    # The value was rounded down, so the truth is below the next number up, one unit away at most.
    return Span(mantissa, mantissa + 1, exp, bits)


def at_point(
    function: Literal["exp", "expm1", "log", "log1p", "lngamma", "erf"], mantissa: int, exp: int, bits: int
) -> Span:
    """Enclose function(mantissa·2^exp) to `bits` bits. The argument is never rounded."""
    if not mantissa:
        exp = 0
    if abs(exp) > EXPONENT_RANGE:
        raise ArithmeticError("an argument for MPFR was not reduced")
    exact = _rounding_down(max(bits, mantissa.bit_length(), 2))
    argument = exact.mul_2exp(mantissa, exp) if exp > 0 else exact.div_2exp(mantissa, -exp)
    held, held_exp = argument.as_mantissa_exp()
    if mantissa and (held_exp > exp or held != mantissa << exp - held_exp):
        raise ArithmeticError("an argument does not fit MPFR's exponent range, which other code has narrowed")
    return _bracket(getattr(_rounding_down(bits), function)(argument), bits)


def log_two(bits: int) -> Span:
    return _bracket(_rounding_down(bits).const_log2(), bits)


def pi(bits: int) -> Span:
    return _bracket(_rounding_down(bits).const_pi(), bits)
