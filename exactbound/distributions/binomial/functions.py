"""The binomial distribution: X counts the errors among m examples, each wrong with probability p."""

from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf, pmf
from exactbound.inputs import DIGITS, Count, Number, read_count, read_probability, read_tail_counts
from exactbound.numerics.expressions import log
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Enclosure, enclosure


def binomial_pmf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X = k]."""
    return enclosure(pmf(*_read(k, m, p)), digits)


def binomial_cdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X ≤ k] (Definition 3.1)."""
    return enclosure(cdf(*_read(k, m, p)), digits)


def binomial_sf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """Pr[X > k]."""
    return enclosure(cdf(*_read(k, m, p)).complement(), digits)


def binomial_logcdf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """ln Pr[X ≤ k]."""
    return enclosure(log(cdf(*_read(k, m, p))), digits)


def binomial_logsf(k: Count, m: Count, p: Number, *, digits: int = DIGITS) -> Enclosure:
    """ln Pr[X > k]."""
    return enclosure(log(cdf(*_read(k, m, p)).complement()), digits)


def binomial_ppf(q: Number, m: Count, p: Number) -> int:
    """The least k in 0..m with Pr[X ≤ k] ≥ q."""
    return first_count(read_probability("q", q), read_count("m", m), read_probability("p", p))


def binomial_isf(q: Number, m: Count, p: Number) -> int:
    """The least k in 0..m with Pr[X > k] ≤ q."""
    return first_count(read_probability("q", q).complement(), read_count("m", m), read_probability("p", p))


def _read(k: Count, m: Count, p: Number) -> tuple[int, int, Real]:
    return *read_tail_counts(k, m), read_probability("p", p)
