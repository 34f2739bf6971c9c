"""The functions and theorems by name, for the command line, tables and test vectors."""

from collections.abc import Callable
from dataclasses import dataclass

from exactbound.bounds.compression import compression_upper
from exactbound.bounds.holdout import binomial_lower, binomial_upper
from exactbound.bounds.margin import margin_upper
from exactbound.bounds.occam import occam_lower, occam_upper
from exactbound.bounds.pac_bayes import pac_bayes_upper
from exactbound.distributions.binomial import functions as binomial
from exactbound.distributions.gaussian.functions import gaussian_tail
from exactbound.distributions.kl.functions import binary_kl, kl_lower, kl_upper
from exactbound.results.enclosure import Bound, Enclosure, Side


@dataclass(frozen=True)
class Function:
    """A function of scalars. Each of `arguments` can be passed by its name."""

    call: Callable[..., Enclosure | int]
    arguments: tuple[str, ...]
    side: Side | None = None
    returns_count: bool = False

    @property
    def name(self) -> str:
        return self.call.__name__


@dataclass(frozen=True)
class Theorem:
    """A bound on a true error. Its functions take `delta`, all of `arguments` and any of `options` by name."""

    name: str
    title: str
    upper: Callable[..., Bound]
    lower: Callable[..., Bound] | None
    arguments: tuple[str, ...]
    options: tuple[str, ...]
    classifier: str
    assumption: str


FUNCTIONS = {
    function.name: function
    for function in (
        Function(binomial.binomial_pmf, ("k", "m", "p")),
        Function(binomial.binomial_cdf, ("k", "m", "p")),
        Function(binomial.binomial_sf, ("k", "m", "p")),
        Function(binomial.binomial_logcdf, ("k", "m", "p")),
        Function(binomial.binomial_logsf, ("k", "m", "p")),
        Function(binomial.binomial_ppf, ("q", "m", "p"), returns_count=True),
        Function(binomial.binomial_isf, ("q", "m", "p"), returns_count=True),
        Function(binomial_upper, ("k", "m", "delta"), "upper"),
        Function(binomial_lower, ("k", "m", "delta"), "lower"),
        Function(binary_kl, ("q", "p")),
        Function(kl_upper, ("q", "budget"), "upper"),
        Function(kl_lower, ("q", "budget"), "lower"),
        Function(gaussian_tail, ("x",)),
        Function(occam_upper, ("k", "m", "delta", "bits"), "upper"),
    )
}

THEOREMS = {
    theorem.name: theorem
    for theorem in (
        Theorem(
            "holdout",
            "test set bound",
            binomial_upper,
            binomial_lower,
            ("k", "m"),
            ("method",),
            "the classifier",
            "the classifier was chosen without seeing them",
        ),
        Theorem(
            "occam",
            "Occam's razor bound",
            occam_upper,
            occam_lower,
            ("k", "m"),
            ("prior", "bits", "nats", "method"),
            "the learned classifier",
            "the prior was fixed before seeing them",
        ),
        Theorem(
            "pac-bayes",
            "PAC-Bayes bound",
            pac_bayes_upper,
            None,
            ("error", "divergence", "m"),
            ("constant", "draws", "draws_delta"),
            "the stochastic classifier that draws from the posterior",
            "the prior was fixed before seeing them",
        ),
        Theorem(
            "margin",
            "margin bound",
            margin_upper,
            None,
            ("margins",),
            ("mu",),
            "the stochastic classifier that adds Gaussian noise to the weights",
            "the features or the kernel were fixed before seeing them",
        ),
        Theorem(
            "compression",
            "sample compression bound",
            compression_upper,
            None,
            ("k", "m", "size"),
            (),
            "the classifier rebuilt from the examples kept",
            "the learner and all its settings were fixed before seeing them",
        ),
    )
}
