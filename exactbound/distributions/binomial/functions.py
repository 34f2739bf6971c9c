"""The binomial distribution: X counts the errors among m examples, each wrong with probability p."""

from __future__ import annotations

from collections.abc import Callable

from exactbound.declarations.definitions import NOT_NEGATIVE, NOT_POSITIVE, UNIT, Definition, Range
from exactbound.declarations.domains import (
    COUNT,
    PROBABILITY,
    WHOLE_NUMBER,
)
from exactbound.declarations.parameters import (
    Parameter,
    at_most_the_examples,
)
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


@_PMF.public
def binomial_pmf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X = k]."""
    return _PMF.enclosure(digits, k=k, m=m, p=p)


@_CDF.public
def binomial_cdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X ≤ k] (Definition 3.1)."""
    return _CDF.enclosure(digits, k=k, m=m, p=p)


@_SF.public
def binomial_sf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X > k]."""
    return _SF.enclosure(digits, k=k, m=m, p=p)


@_LOGCDF.public
def binomial_logcdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """ln Pr[X ≤ k]."""
    return _LOGCDF.enclosure(digits, k=k, m=m, p=p)


@_LOGSF.public
def binomial_logsf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """ln Pr[X > k]."""
    return _LOGSF.enclosure(digits, k=k, m=m, p=p)


@_PPF.public
def binomial_ppf(q: Number, m: Count, p: Number) -> int:
    """The least k in 0..m with Pr[X ≤ k] ≥ q."""
    return _PPF.count(q=q, m=m, p=p)


@_ISF.public
def binomial_isf(q: Number, m: Count, p: Number) -> int:
    """The least k in 0..m with Pr[X > k] ≤ q."""
    return _ISF.count(q=q, m=m, p=p)
