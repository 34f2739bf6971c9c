"""The error bounds of learning theory, computed with proof."""

from exactbound.bounds.catoni import catoni_upper
from exactbound.bounds.compression import compression_upper
from exactbound.bounds.holdout import binomial_interval, binomial_lower, binomial_upper
from exactbound.bounds.margin import margin_upper
from exactbound.bounds.occam import occam_interval, occam_lower, occam_upper
from exactbound.bounds.pac_bayes import pac_bayes_upper
from exactbound.bounds.planning import max_errors, sample_size
from exactbound.bounds.priors import microchoice_prior, size_prior
from exactbound.bounds.reported_rates import error_counts
from exactbound.bounds.train_test import train_test_upper
from exactbound.distributions.binomial.functions import (
    binomial_cdf,
    binomial_isf,
    binomial_logcdf,
    binomial_logsf,
    binomial_pmf,
    binomial_ppf,
    binomial_sf,
)
from exactbound.distributions.gaussian.functions import gaussian_tail
from exactbound.distributions.kl.functions import binary_kl, kl_budget, kl_lower, kl_upper
from exactbound.distributions.kl.many_coordinates import discrete_kl, gaussian_kl
from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.results.enclosure import Bound, Enclosure, Interval

__version__ = "0.1.0"

__all__ = [
    "Bound",
    "Enclosure",
    "Interval",
    "InvalidInput",
    "LimitExceeded",
    "Undecided",
    "binary_kl",
    "binomial_cdf",
    "binomial_interval",
    "binomial_isf",
    "binomial_logcdf",
    "binomial_logsf",
    "binomial_lower",
    "binomial_pmf",
    "binomial_ppf",
    "binomial_sf",
    "binomial_upper",
    "catoni_upper",
    "compression_upper",
    "discrete_kl",
    "error_counts",
    "gaussian_kl",
    "gaussian_tail",
    "kl_budget",
    "kl_lower",
    "kl_upper",
    "margin_upper",
    "max_errors",
    "microchoice_prior",
    "occam_interval",
    "occam_lower",
    "occam_upper",
    "pac_bayes_upper",
    "sample_size",
    "size_prior",
    "train_test_upper",
]
