"""The Gaussian distribution."""

from __future__ import annotations

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import REAL_OR_INFINITE
from exactbound.declarations.parameters import Parameter
from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.inputs import DIGITS, Number
from exactbound.results.enclosure import Enclosure

_X = Parameter("x", REAL_OR_INFINITE, "The threshold, in standard deviations.", "1.96")
_TAIL = Definition("gaussian_tail", (_X,), upper_tail, audited=(_X,))


@_TAIL.public
def gaussian_tail(x: Number, *, digits: int = DIGITS) -> Enclosure:
    """The standard normal survival function, or Q-function: Pr[Z > x] for Z ~ N(0, 1).

    It is erfc(x/√2)/2, which Langford writes F̄(x).

    Parameters
    ----------
    x : number
        The threshold, in standard deviations. It may be infinite.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import gaussian_tail
    >>> print(f"{gaussian_tail('1.96'):.6f}", f"{gaussian_tail(100):.6e}")
    0.024998 1.344179e-2174
    """
    return _TAIL.enclosure(digits, x=x)
