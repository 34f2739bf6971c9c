"""The Gaussian distribution."""

from __future__ import annotations

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import (
    REAL_OR_INFINITE,
)
from exactbound.declarations.parameters import (
    Parameter,
)
from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.inputs import DIGITS, Number
from exactbound.results.enclosure import Enclosure

_X = Parameter("x", REAL_OR_INFINITE, "The threshold, in standard deviations.", "1.96")
_TAIL = Definition("gaussian_tail", (_X,), upper_tail, audited=(_X,))


@_TAIL.public
def gaussian_tail(x: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[Z > x] for a standard normal Z, which the tutorial writes F̄(x)."""
    return _TAIL.enclosure(digits, x=x)
