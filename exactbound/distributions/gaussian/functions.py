"""The Gaussian distribution."""

from __future__ import annotations

import math

from exactbound.declarations.definitions import Definition, Range
from exactbound.declarations.domains import PROBABILITY, REAL_OR_INFINITE
from exactbound.declarations.parameters import Parameter
from exactbound.distributions.gaussian.recipes import inverse_tail, upper_tail
from exactbound.inputs import DIGITS, Number, read_digits
from exactbound.numerics.rational import ONE, ZERO
from exactbound.results.enclosure import Enclosure

_X = Parameter("x", REAL_OR_INFINITE, "The threshold, in standard deviations.", "1.96")
_TAIL = Definition("gaussian_tail", (_X,), upper_tail, audited=(_X,))
_Q = Parameter("q", PROBABILITY, "The upper tail.", "0.025")
_ISF = Definition("gaussian_isf", (_Q,), inverse_tail, range=Range(-math.inf, math.inf), audited=(_Q,))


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


@_ISF.public
def gaussian_isf(q: Number, *, digits: int = DIGITS) -> Enclosure:
    """The standard normal inverse survival function: the x with Pr[Z > x] = q for Z ~ N(0, 1).

    The quantile function Φ⁻¹(p) is `gaussian_isf(1 - p)`.

    Parameters
    ----------
    q : number
        The upper tail, in [0, 1]. It may be as small as "1e-1000000".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The threshold, which is ∞ at q = 0 and −∞ at q = 1. If q is a `Bound`, so is this, on the other side.

    Examples
    --------
    >>> from exactbound import binomial_lower, gaussian_isf
    >>> print(f"{gaussian_isf('0.025'):.6f}", f"{gaussian_isf('1e-1000000'):.3f}")
    1.959964 2145.962
    >>> radius = "0.25" * gaussian_isf(1 - binomial_lower(99000, 100000, "0.001"))
    >>> radius.side, f"{radius:.4f}"
    ('lower', '0.5724')
    """
    if not isinstance(q, Enclosure):
        return _ISF.enclosure(digits, q=q)
    from exactbound.results.arithmetic import applied
    from exactbound.results.sides import Monotone

    return applied(Monotone("q", inverse_tail, rises=False, least=ZERO, greatest=ONE), q, read_digits(digits))
