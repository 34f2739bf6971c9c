"""The beta distribution: X has a density in proportion to x^(a − 1)·(1 − x)^(b − 1) on [0, 1]."""

from __future__ import annotations

from collections.abc import Callable

from exactbound.declarations.definitions import NOT_POSITIVE, UNIT, Definition, Range
from exactbound.declarations.domains import PROBABILITY, SHAPE
from exactbound.declarations.parameters import Parameter
from exactbound.distributions.beta.recipes import cdf, quantile
from exactbound.inputs import DIGITS, Number
from exactbound.numerics.expressions import log
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Enclosure

_X = Parameter("x", PROBABILITY, "The point.", "0.3")
_Q = Parameter("q", PROBABILITY, "The level of the tail.", "0.025")
_A = Parameter("a", SHAPE, "The first shape.", "38.5")
_B = Parameter("b", SHAPE, "The second shape.", "62.5")


def _of_shapes(name: str, first: Parameter[Real], formula: Callable[..., Real], range: Range = UNIT) -> Definition:
    parameters = first, _A, _B
    return Definition(name, parameters, formula, "value", range, audited=parameters)


_CDF = _of_shapes("beta_cdf", _X, cdf)
_SF = _of_shapes("beta_sf", _X, lambda x, a, b: cdf(x, a, b).complement())
_LOGCDF = _of_shapes("beta_logcdf", _X, lambda x, a, b: log(cdf(x, a, b)), NOT_POSITIVE)
_LOGSF = _of_shapes("beta_logsf", _X, lambda x, a, b: log(cdf(x, a, b).complement()), NOT_POSITIVE)
_PPF = _of_shapes("beta_ppf", _Q, lambda q, a, b: quantile(q, a, b))
_ISF = _of_shapes("beta_isf", _Q, lambda q, a, b: quantile(q.complement(), a, b))


@_CDF.public
def beta_cdf(x: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The beta cumulative distribution function: Pr[X ≤ x] for X ~ Beta(a, b).

    It is the regularised incomplete beta function I_x(a, b). For whole shapes it is `binomial_sf(a - 1, a + b - 1, x)`.

    Parameters
    ----------
    x : number
        The point, in [0, 1]. Text such as "0.3" is read exactly.
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import beta_cdf
    >>> print(f"{beta_cdf('0.3', '38.5', '62.5'):.6f}", beta_cdf("1/4", "1/2", 2))
    0.042648 0.6875
    """
    return _CDF.enclosure(digits, x=x, a=a, b=b)


@_SF.public
def beta_sf(x: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The beta survival function: Pr[X > x] for X ~ Beta(a, b).

    It is 1 − I_x(a, b).

    Parameters
    ----------
    x : number
        The point, in [0, 1]. Text such as "0.3" is read exactly.
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import beta_sf
    >>> print(f"{beta_sf('1e-9', '0.5', '10000000000.5'):.6e}")
    7.744216e-06
    """
    return _SF.enclosure(digits, x=x, a=a, b=b)


@_LOGCDF.public
def beta_logcdf(x: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The logarithm of the beta cumulative distribution function: ln Pr[X ≤ x] for X ~ Beta(a, b).

    Parameters
    ----------
    x : number
        The point, in [0, 1]. Text such as "0.3" is read exactly.
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The natural logarithm, which is −∞ where the probability is 0.

    Examples
    --------
    >>> from exactbound import beta_logcdf
    >>> print(f"{beta_logcdf('1e-300', '38.5', '62.5'):.4f}")
    -26530.7158
    """
    return _LOGCDF.enclosure(digits, x=x, a=a, b=b)


@_LOGSF.public
def beta_logsf(x: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The logarithm of the beta survival function: ln Pr[X > x] for X ~ Beta(a, b).

    Parameters
    ----------
    x : number
        The point, in [0, 1]. Text such as "0.3" is read exactly.
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The natural logarithm, which is −∞ where the probability is 0.

    Examples
    --------
    >>> from exactbound import beta_logsf
    >>> print(f"{beta_logsf('0.5', '1e-300', '2.5'):.4f}")
    -692.9574
    """
    return _LOGSF.enclosure(digits, x=x, a=a, b=b)


@_PPF.public
def beta_ppf(q: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The beta quantile (percent point) function: the x with Pr[X ≤ x] = q for X ~ Beta(a, b).

    With a = k + 1/2 and b = m − k + 1/2 it gives the ends of the Jeffreys interval, which is no valid bound.

    Parameters
    ----------
    q : number
        The level of the tail, in [0, 1]. It may be as small as "1e-1000000".
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The quantile. Next to 1, its `complement()` has the digits of 1 − x.

    Notes
    -----
    For a tiny a the quantile is about q^(1/a). So below a = 10^−100 most lie beyond the limit on results, and
    raise `LimitExceeded`.

    Examples
    --------
    >>> from exactbound import beta_ppf
    >>> print(f"{beta_ppf('0.025', '38.5', '62.5'):.6f}")
    0.289384
    """
    return _PPF.enclosure(digits, q=q, a=a, b=b)


@_ISF.public
def beta_isf(q: Number, a: Number, b: Number, *, digits: int = DIGITS) -> Enclosure:
    """The beta inverse survival function: the x with Pr[X > x] = q for X ~ Beta(a, b).

    With a = k + 1 and b = m − k it is the number that `binomial_upper(k, m, q)` gives as a bound.

    Parameters
    ----------
    q : number
        The level of the tail, in [0, 1]. It may be as small as "1e-1000000".
    a, b : number
        The shapes, from 1e-300 to 10^60. They need not be whole.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The quantile. Next to 1, its `complement()` has the digits of 1 − x.

    Notes
    -----
    For a tiny a the quantile is about (1 − q)^(1/a). So below a = 10^−100 most lie beyond the limit on results, and
    raise `LimitExceeded`.

    Examples
    --------
    >>> from exactbound import beta_isf
    >>> print(f"{beta_isf('0.025', 1000, 10**10 - 999):.4e}")
    1.0629e-07
    """
    return _ISF.enclosure(digits, q=q, a=a, b=b)
