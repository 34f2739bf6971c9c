"""The float types that the code under test may have."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from exactbound.inputs import read_choice
from exactbound.results.float32 import FLOAT32_BITS, LEAST_ULP32, rounded_float32
from exactbound.results.floats import FLOAT_BITS, LEAST_ULP, Floats

DtypeName: TypeAlias = Literal["float32", "float64"]


class Dtype(NamedTuple):
    name: DtypeName
    bits: int
    least_ulp: int  # as a power of two
    rtol: str  # the default, which asks for about half of the type's digits

    @property
    def least(self) -> float:
        return math.ldexp(1, self.least_ulp)

    @property
    def least_normal(self) -> float:
        return math.ldexp(1, self.least_ulp + self.bits - 1)

    @property
    def gap_below_one(self) -> float:
        return math.ldexp(1, -self.bits)

    def roundings(self, floats: Floats) -> Floats:
        """A number's roundings to this type, from those to binary64."""
        return floats if self == FLOAT64 else rounded_float32(floats.down, floats.up)

    def roundings_of(self, number: float) -> Floats:
        return self.roundings(Floats(number, number, number))

    def nearest(self, number: float) -> float:
        return self.roundings_of(number).nearest

    def ulp(self, number: float) -> float:
        return max(math.ldexp(math.ulp(number), FLOAT_BITS - self.bits), self.least)


FLOAT32 = Dtype("float32", FLOAT32_BITS, LEAST_ULP32, "1e-4")
FLOAT64 = Dtype("float64", FLOAT_BITS, LEAST_ULP, "1e-8")
DTYPES = {dtype.name: dtype for dtype in (FLOAT32, FLOAT64)}


def read_dtype(name: str, value: object) -> Dtype:
    """A type's name, or NumPy's own object for it."""
    if type(value).__module__.startswith("numpy") or getattr(value, "__module__", None) == "numpy":
        value = getattr(value, "__name__", str(value))
    return DTYPES[read_choice(name, value, DTYPES)]


def printed_float32(number: float) -> float | None:
    """The float32 that a program printed as this number, or None if no float32 has these digits.

    So 0.1 and 0.100000001 give the same float32, while 0.10000000000001 and 1e-300 give none. An int must be exact.
    """
    if isinstance(number, int):
        return number if abs(number) < 2**128 and FLOAT32.nearest(number) == number else None
    if not math.isfinite(number) or FLOAT32.nearest(number) == number:
        return number
    # The decimal itself is rounded, since the double nearest to it may be a midpoint between two float32.
    digits = Decimal(repr(number)).normalize(Context(prec=17))
    written = Fraction(digits)
    down = number if number <= written else math.nextafter(number, -math.inf)
    up = number if number >= written else math.nextafter(number, math.inf)
    single = rounded_float32(down, up).nearest
    if single == 0 or math.isinf(single):
        return None
    last_place = Fraction(10) ** int(digits.as_tuple().exponent)
    return single if abs(Fraction(single) - written) < last_place else None
