"""The error bounds of learning theory, computed with proof."""

import importlib
import sys
from typing import TYPE_CHECKING

from exactbound.bounds.holdout import binomial_interval, binomial_lower, binomial_upper
from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.results import elementary as math
from exactbound.results.enclosure import Bound, Enclosure, Interval

__version__ = "0.2.0"

__all__ = [
    "Bound",
    "Enclosure",
    "Interval",
    "InvalidInput",
    "LimitExceeded",
    "Undecided",
    "anytime_interval",
    "beta_cdf",
    "beta_isf",
    "beta_logcdf",
    "beta_logsf",
    "beta_ppf",
    "beta_sf",
    "binary_kl",
    "binomial_cdf",
    "binomial_interval",
    "binomial_isf",
    "binomial_logcdf",
    "binomial_logsf",
    "binomial_lower",
    "binomial_pmf",
    "binomial_ppf",
    "binomial_pvalue",
    "binomial_sf",
    "binomial_upper",
    "catoni_upper",
    "compression_upper",
    "difference_interval",
    "difference_lower",
    "difference_upper",
    "discrete_kl",
    "error_counts",
    "gaussian_isf",
    "gaussian_kl",
    "gaussian_tail",
    "kl_budget",
    "kl_lower",
    "kl_upper",
    "loss_interval",
    "loss_lower",
    "loss_upper",
    "margin_upper",
    "max_errors",
    "mcnemar_pvalue",
    "microchoice_prior",
    "occam_interval",
    "occam_lower",
    "occam_upper",
    "pac_bayes_upper",
    "sample_size",
    "size_prior",
    "train_test_upper",
]

# A file math.py here would hide the standard library's from `python exactbound/verify.py`.
sys.modules[f"{__name__}.math"] = math

# These are imported on first use, which keeps `import exactbound` quick.
_LATER = {
    "bounds.anytime": ["anytime_interval"],
    "bounds.catoni": ["catoni_upper"],
    "bounds.compression": ["compression_upper"],
    "bounds.difference": ["difference_interval", "difference_lower", "difference_upper", "mcnemar_pvalue"],
    "bounds.loss": ["loss_interval", "loss_lower", "loss_upper"],
    "bounds.margin": ["margin_upper"],
    "bounds.occam": ["occam_interval", "occam_lower", "occam_upper"],
    "bounds.pac_bayes": ["pac_bayes_upper"],
    "bounds.planning": ["max_errors", "sample_size"],
    "bounds.priors": ["microchoice_prior", "size_prior"],
    "bounds.reported_rates": ["error_counts"],
    "bounds.train_test": ["train_test_upper"],
    "distributions.beta.functions": ["beta_cdf", "beta_isf", "beta_logcdf", "beta_logsf", "beta_ppf", "beta_sf"],
    "distributions.binomial.functions": [
        "binomial_cdf",
        "binomial_isf",
        "binomial_logcdf",
        "binomial_logsf",
        "binomial_pmf",
        "binomial_ppf",
        "binomial_pvalue",
        "binomial_sf",
    ],
    "distributions.gaussian.functions": ["gaussian_isf", "gaussian_tail"],
    "distributions.kl.functions": ["binary_kl", "kl_budget", "kl_lower", "kl_upper"],
    "distributions.kl.many_coordinates": ["discrete_kl", "gaussian_kl"],
}

if TYPE_CHECKING:
    from exactbound.bounds.anytime import anytime_interval
    from exactbound.bounds.catoni import catoni_upper
    from exactbound.bounds.compression import compression_upper
    from exactbound.bounds.difference import difference_interval, difference_lower, difference_upper, mcnemar_pvalue
    from exactbound.bounds.loss import loss_interval, loss_lower, loss_upper
    from exactbound.bounds.margin import margin_upper
    from exactbound.bounds.occam import occam_interval, occam_lower, occam_upper
    from exactbound.bounds.pac_bayes import pac_bayes_upper
    from exactbound.bounds.planning import max_errors, sample_size
    from exactbound.bounds.priors import microchoice_prior, size_prior
    from exactbound.bounds.reported_rates import error_counts
    from exactbound.bounds.train_test import train_test_upper
    from exactbound.distributions.beta.functions import beta_cdf, beta_isf, beta_logcdf, beta_logsf, beta_ppf, beta_sf
    from exactbound.distributions.binomial.functions import (
        binomial_cdf,
        binomial_isf,
        binomial_logcdf,
        binomial_logsf,
        binomial_pmf,
        binomial_ppf,
        binomial_pvalue,
        binomial_sf,
    )
    from exactbound.distributions.gaussian.functions import gaussian_isf, gaussian_tail
    from exactbound.distributions.kl.functions import binary_kl, kl_budget, kl_lower, kl_upper
    from exactbound.distributions.kl.many_coordinates import discrete_kl, gaussian_kl
else:

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
