"""The functions of `exactbound.math`: each takes any number, and gives a result with all its digits."""

from __future__ import annotations

from exactbound.inputs import DIGITS, Number, read_digits
from exactbound.results.enclosure import Enclosure

__all__ = ["exp", "log", "sqrt"]


def log(x: Number, *, digits: int | None = None) -> Enclosure:
    """The natural logarithm, which is −∞ at 0.

    Parameters
    ----------
    x : number
        At least 0.
    digits : int, optional
        The significant digits to which the result is enclosed. By default those of x if it is a result, or else 30.

    Returns
    -------
    Enclosure
        If x is a `Bound`, so is this, with the same side and chance of failure.

    Examples
    --------
    >>> from exactbound import binomial_lower, binomial_upper
    >>> from exactbound.math import log
    >>> epsilon = log(binomial_lower(900, 1000, "0.025") / binomial_upper(100, 1000, "0.025"))
    >>> epsilon.side, f"{epsilon:.4f}", epsilon.failure_probability == "0.05"
    ('lower', '1.9897', True)
    """
    return _evaluated("log", x, digits)


def exp(x: Number, *, digits: int | None = None) -> Enclosure:
    """The exponential.

    Parameters
    ----------
    x : number
        Any number.
    digits : int, optional
        The significant digits to which the result is enclosed. By default those of x if it is a result, or else 30.

    Returns
    -------
    Enclosure
        If x is a `Bound`, so is this, with the same side and chance of failure.

    Examples
    --------
    >>> from exactbound.math import exp
    >>> print(f"{exp(-10**6):.6e}")
    3.296831e-434295
    """
    return _evaluated("exp", x, digits)


def sqrt(x: Number, *, digits: int | None = None) -> Enclosure:
    """The square root.

    Parameters
    ----------
    x : number
        At least 0.
    digits : int, optional
        The significant digits to which the result is enclosed. By default those of x if it is a result, or else 30.

    Returns
    -------
    Enclosure
        If x is a `Bound`, so is this, with the same side and chance of failure.

    Examples
    --------
    >>> from exactbound.math import sqrt
    >>> print(sqrt("0.25"), f"{sqrt(2):.6f}")
    0.5 1.414214
    """
    return _evaluated("sqrt", x, digits)


def _evaluated(name: str, x: Number, digits: int | None) -> Enclosure:
    from exactbound.results.arithmetic import FUNCTIONS, applied, as_result

    function = FUNCTIONS[name]
    argument = as_result(function.argument, x, DIGITS)
    return applied(function, argument, argument._digits if digits is None else read_digits(digits))
