"""Orders failures by how ordinary the input is and how gross the error. The order decides no verdict."""

import math
from decimal import Decimal
from typing import NamedTuple

from exactbound.declarations.definitions import Definition
from exactbound.testing.calls import Arguments
from exactbound.testing.tolerance import Error
from exactbound.testing.truth import Truth

# The orders of magnitude up to which an input is ordinary, and then unusual. Beyond them it is extreme.
_DECADES = (9.5, 20)
# The relative errors, and for a quantile the counts, from which a miss is clear, and then gross.
_RELATIVE = (Decimal("1e-5"), Decimal("1e-2"))
_COUNTS = (10, 100)
_GROSS = 2
_FAR_BITS = 1000


class Severity(NamedTuple):
    """A greater one is shown first."""

    points: int  # up to 2 for an ordinary input, and up to 2 for a gross error
    plausible: bool  # the input is not extreme
    unsafe: bool
    size: Decimal


# A result that is missing says nothing about its input.
OF_MISSING = Severity(-2, plausible=False, unsafe=False, size=Decimal(0))


def severity(function: Definition, arguments: Arguments, truth: Truth, error: Error | None, unsafe: bool) -> Severity:
    """Without an `error`, the code gave no number."""
    ordinariness = sum(_decades(function, arguments, truth) <= most for most in _DECADES)
    if error is None:
        grossness, size = _GROSS, Decimal(1)
    elif function.returns_count:
        # A neighbouring count comes of a level beside a step, or of a convention, however large its relative error.
        grossness = -1 if error.ulps <= 1 else sum(error.ulps >= least for least in _COUNTS)
        size = error.ulps
    else:
        grossness, size = sum(error.relative >= least for least in _RELATIVE), error.relative
    return Severity(ordinariness + grossness, ordinariness > 0, unsafe, size)


def _decades(function: Definition, arguments: Arguments, truth: Truth) -> float:
    """By how many powers of ten the most extreme of the arguments and the value is large or small."""
    sizes = [abs(number) for number in arguments]
    pairs = zip(function.audited, arguments, strict=True)
    sizes += [1 - number for parameter, number in pairs if parameter.domain.kind == "probability"]
    # From the span, since a value that underflows to 0 is extreme.
    of_value = 0 if truth.span.is_zero else min(abs(truth.span.magnitude), _FAR_BITS) * math.log10(2)
    return max([of_value, *(abs(math.log10(size)) for size in sizes if size)])
