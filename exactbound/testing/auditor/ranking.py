"""Orders failures by how ordinary the input is and how gross the error. The order decides no verdict."""

import math
from decimal import Decimal
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.testing.calls import Arguments
from exactbound.testing.tolerance import Error

# The orders of magnitude up to which an input is ordinary, and then unusual. Beyond them it is extreme.
_DECADES = (9.5, 20)
# The relative errors, and for a quantile the counts, from which a miss is clear, and then gross.
_RELATIVE = (Decimal("1e-5"), Decimal("1e-2"))
_COUNTS = (10, 100)
_GROSS = 2


class Severity(NamedTuple):
    """A greater one is shown first."""

    points: int  # up to 2 for an ordinary input, and up to 2 for a gross error
    plausible: bool  # the input is not extreme
    unsafe: bool
    size: Decimal


# A result that is missing says nothing about its input.
OF_MISSING = Severity(-2, plausible=False, unsafe=False, size=Decimal(0))


def severity(function: Definition, arguments: Arguments, value: float, error: Error | None, unsafe: bool) -> Severity:
    """`value` is the double nearest to the truth. Without an `error`, the code gave no number."""
    ordinariness = sum(_decades(function, arguments, value) <= most for most in _DECADES)
    if error is None:
        grossness, size = _GROSS, Decimal(1)
    elif function.returns_count:
        # A neighbouring count comes of a level beside a step, or of a convention, however large its relative error.
        grossness = -1 if error.ulps <= 1 else sum(error.ulps >= least for least in _COUNTS)
        size = error.ulps
    else:
        grossness, size = sum(error.relative >= least for least in _RELATIVE), error.relative
    return Severity(ordinariness + grossness, ordinariness > 0, unsafe, size)


def _decades(function: Definition, arguments: Arguments, value: float) -> float:
    """By how many powers of ten the most extreme of the arguments and the value is large or small."""
    sizes = [abs(number) for number in arguments]
    pairs = zip(function.audited, arguments, strict=True)
    sizes += [1 - number for parameter, number in pairs if parameter.domain.kind == "probability"]
    if not all(math.isfinite(size) for size in sizes):
        return math.inf
    return max((abs(math.log10(size)) for size in (*sizes, abs(value)) if 0 < size < math.inf), default=0)
