"""The binomial distribution: X counts the errors among m examples, each wrong with probability p."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

from exactbound.declarations.definitions import NOT_NEGATIVE, NOT_POSITIVE, UNIT, Definition, Range
from exactbound.declarations.domains import COUNT, PROBABILITY, WHOLE_NUMBER, one_of
from exactbound.declarations.parameters import Parameter, at_most_the_examples
from exactbound.distributions.binomial.p_values import two_sided
from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf, pmf
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.expressions import log
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Enclosure

_K = Parameter("k", WHOLE_NUMBER, "The number of errors. It may be negative.", 38)
_M = Parameter("m", COUNT, "The number of examples.", 100)
_P = Parameter("p", PROBABILITY, "The true error.", "0.4")
_Q = Parameter("q", PROBABILITY, "The level of the tail.", "0.025")
_SEEN = Parameter("k", COUNT, "The number of successes.", 38)
Alternative: TypeAlias = Literal["two-sided", "less", "greater"]
ALTERNATIVE: Parameter[Alternative] = Parameter(
    "alternative",
    one_of(("two-sided", "less", "greater")),
    "The side on which the true chance is suspected to lie.",
    "two-sided",
    "variant",
    optional=True,
    default="two-sided",
)


def _p_value(k: int, m: int, p: Real, alternative: Alternative) -> Real:
    if alternative == "less":
        return cdf(k, m, p)
    if alternative == "greater":
        return cdf(k - 1, m, p).complement()
    return two_sided(k, m, p)


def _tail(name: str, formula: Callable[..., Real], range: Range = UNIT) -> Definition:
    parameters = _K, _M, _P
    return Definition(name, parameters, formula, "value", range, (at_most_the_examples(_K),), audited=parameters)


def _quantile(name: str, formula: Callable[..., Real]) -> Definition:
    return Definition(name, (_Q, _M, _P), formula, "count", NOT_NEGATIVE, audited=(_Q, _M, _P))


_PMF = _tail("binomial_pmf", pmf)
_CDF = _tail("binomial_cdf", cdf)
_SF = _tail("binomial_sf", lambda k, m, p: cdf(k, m, p).complement())
_LOGCDF = _tail("binomial_logcdf", lambda k, m, p: log(cdf(k, m, p)), NOT_POSITIVE)
_LOGSF = _tail("binomial_logsf", lambda k, m, p: log(cdf(k, m, p).complement()), NOT_POSITIVE)
_PPF = _quantile("binomial_ppf", lambda q, m, p: rational(first_count(q, m, p)))
_ISF = _quantile("binomial_isf", lambda q, m, p: rational(first_count(q.complement(), m, p)))
_PVALUE = Definition(
    "binomial_pvalue",
    (_SEEN, _M, _P, ALTERNATIVE),
    _p_value,
    constraints=(at_most_the_examples(_SEEN),),
    audited=(_SEEN, _M, _P),
)


@_PMF.public
def binomial_pmf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The binomial probability mass function: Pr[X = k] for X ~ Binomial(m, p).

    It is C(m, k)·p^k·(1 − p)^(m − k).

    Parameters
    ----------
    k : int
        The number of successes, at most m. It may be negative.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import binomial_pmf
    >>> print(binomial_pmf(2, 4, "1/2"))
    0.375
    """
    return _PMF.enclosure(digits, k=k, m=m, p=p)


@_CDF.public
def binomial_cdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The binomial cumulative distribution function: Pr[X ≤ k] for X ~ Binomial(m, p).

    It is the sum of C(m, j)·p^j·(1 − p)^(m − j) over j ≤ k (Langford's Definition 3.1).

    Parameters
    ----------
    k : int
        The number of successes, at most m. It may be negative.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import binomial_cdf
    >>> print(f"{binomial_cdf(38, 100, '0.4'):.6f}")
    0.382188
    """
    return _CDF.enclosure(digits, k=k, m=m, p=p)


@_SF.public
def binomial_sf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The binomial survival function: Pr[X > k] for X ~ Binomial(m, p).

    It is 1 − Pr[X ≤ k]. For Pr[X ≥ k], pass k − 1.

    Parameters
    ----------
    k : int
        The number of successes, at most m. It may be negative.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The probability, with all its digits however small it is.

    Examples
    --------
    >>> from exactbound import binomial_sf
    >>> print(f"{binomial_sf(9000, 10000, '1/2'):.6e}")
    5.470141e-1602
    """
    return _SF.enclosure(digits, k=k, m=m, p=p)


@_LOGCDF.public
def binomial_logcdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The logarithm of the binomial cumulative distribution function: ln Pr[X ≤ k] for X ~ Binomial(m, p).

    Parameters
    ----------
    k : int
        The number of successes, at most m. It may be negative.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The natural logarithm, which is −∞ where the probability is 0.

    Examples
    --------
    >>> from exactbound import binomial_logcdf
    >>> print(f"{binomial_logcdf(10, 10**6, '1/2'):.4f}")
    -693024.1299
    """
    return _LOGCDF.enclosure(digits, k=k, m=m, p=p)


@_LOGSF.public
def binomial_logsf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """The logarithm of the binomial survival function: ln Pr[X > k] for X ~ Binomial(m, p).

    Parameters
    ----------
    k : int
        The number of successes, at most m. It may be negative.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The natural logarithm, which is −∞ where the probability is 0.

    Examples
    --------
    >>> from exactbound import binomial_logsf
    >>> print(f"{binomial_logsf(9000, 10000, '1/2'):.4f}")
    -3687.0420
    """
    return _LOGSF.enclosure(digits, k=k, m=m, p=p)


@_PPF.public
def binomial_ppf(q: Number, m: Count, p: Number) -> int:
    """The binomial quantile (percent point) function: the least k in 0..m with Pr[X ≤ k] ≥ q for X ~ Binomial(m, p).

    Parameters
    ----------
    q : number
        The level of the tail, in [0, 1].
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.

    Returns
    -------
    int
        The quantile, exactly. At q = 0 it is 0.

    Examples
    --------
    >>> from exactbound import binomial_ppf
    >>> binomial_ppf("0.025", 100, "0.4")
    31
    """
    return _PPF.count(q=q, m=m, p=p)


@_ISF.public
def binomial_isf(q: Number, m: Count, p: Number) -> int:
    """The binomial inverse survival function: the least k in 0..m with Pr[X > k] ≤ q for X ~ Binomial(m, p).

    Parameters
    ----------
    q : number
        The level of the tail, in [0, 1].
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success in each, in [0, 1]. Text such as "0.4" is read exactly.

    Returns
    -------
    int
        The quantile, exactly. At q = 1 it is 0.

    Examples
    --------
    >>> from exactbound import binomial_isf
    >>> binomial_isf("0.025", 100, "0.4")
    50
    """
    return _ISF.count(q=q, m=m, p=p)


@_PVALUE.public
def binomial_pvalue(
    k: Count, m: Count, p: Number, *, alternative: Alternative = "two-sided", digits: int = DIGITS
) -> Enclosure:
    """The p-value of the exact binomial test that k successes in m trials came from the chance p.

    The two-sided value is the chance of a count that is no more likely than k. Equal terms are decided exactly.

    Parameters
    ----------
    k : int
        The number of successes, from 0 to m.
    m : int
        The number of trials, at least 0.
    p : number
        The chance of success under the null hypothesis, in [0, 1]. Text such as "0.3" is read exactly.
    alternative : {"two-sided", "less", "greater"}, default "two-sided"
        "less" gives Pr[X ≤ k], and "greater" Pr[X ≥ k].
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The p-value, with all its digits however small it is.

    Notes
    -----
    The two-sided value jumps at each p where two counts are equally likely. The float 0.3 lies just beside "0.3", so
    give such a p as text.

    Examples
    --------
    >>> from exactbound import binomial_pvalue
    >>> print(f"{binomial_pvalue(39, 215, '0.15'):.6f}", binomial_pvalue(2, 9, "0.3"))
    0.213520 1
    """
    return _PVALUE.enclosure(digits, k=k, m=m, p=p, alternative=alternative)
