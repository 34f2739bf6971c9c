"""The scalar functions over NumPy arrays and pandas columns, as correctly rounded float64. See docs/testing.md."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import TypeAlias

from exactbound.arrays.elements import Values, as_array, read_each
from exactbound.arrays.evaluation import evaluate
from exactbound.bounds.holdout import METHODS, Method, limit
from exactbound.bounds.priors import read_prior
from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf, pmf
from exactbound.distributions.gaussian.recipes import upper_tail
from exactbound.distributions.kl.recipes import coin_divergence, largest_within, least_within
from exactbound.errors import warn
from exactbound.inputs import (
    doubt_about_level,
    gives_confidence,
    read_choice,
    read_counts,
    read_delta,
    read_tail_counts,
    read_threshold,
)
from exactbound.numerics.expressions import both, log
from exactbound.numerics.rational import HALF, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Side
from exactbound.results.rounding import Rounding

__all__ = [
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
    "gaussian_tail",
    "kl_lower",
    "kl_upper",
    "occam_interval",
    "occam_lower",
    "occam_upper",
]

Pool: TypeAlias = Executor | None


def binomial_pmf(k: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """Pr[X = k]."""
    return _tails(partial(_tail, "pmf"), k, m, p, rounding, executor)


def binomial_cdf(k: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """Pr[X ≤ k]."""
    return _tails(partial(_tail, "cdf"), k, m, p, rounding, executor)


def binomial_sf(k: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """Pr[X > k]."""
    return _tails(partial(_tail, "sf"), k, m, p, rounding, executor)


def binomial_logcdf(
    k: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None
) -> Values:
    """ln Pr[X ≤ k]."""
    return _tails(partial(_log_tail, "cdf"), k, m, p, rounding, executor)


def binomial_logsf(
    k: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None
) -> Values:
    """ln Pr[X > k]."""
    return _tails(partial(_log_tail, "sf"), k, m, p, rounding, executor)


def binomial_ppf(q: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """The least k with Pr[X ≤ k] ≥ q. Only a count above 2^53 needs rounding."""
    return evaluate(partial(_quantile, False), {"q": q, "m": m, "p": p}, None, rounding, executor)


def binomial_isf(q: Values, m: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """The least k with Pr[X > k] ≤ q. Only a count above 2^53 needs rounding."""
    return evaluate(partial(_quantile, True), {"q": q, "m": m, "p": p}, None, rounding, executor)


def binary_kl(q: Values, p: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """KL(q‖p) in nats."""
    return evaluate(coin_divergence, {"q": q, "p": p}, None, rounding, executor)


def kl_upper(q: Values, budget: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """The largest p with KL(q‖p) ≤ budget, by default rounded up."""
    return evaluate(largest_within, {"q": q, "budget": budget}, "upper", rounding, executor)


def kl_lower(q: Values, budget: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """The least p with KL(q‖p) ≤ budget, by default rounded down."""
    return evaluate(least_within, {"q": q, "budget": budget}, "lower", rounding, executor)


def gaussian_tail(x: Values, *, rounding: Rounding | None = None, executor: Pool = None) -> Values:
    """Pr[Z > x] for a standard normal Z."""
    return evaluate(upper_tail, {"x": x}, None, rounding, executor)


def binomial_upper(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> Values:
    """The test set bound, by default rounded up."""
    return _limits("upper", _sample(k, m, delta, confidence), method, rounding, executor)


def binomial_lower(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> Values:
    """The lower test set bound, by default rounded down."""
    return _limits("lower", _sample(k, m, delta, confidence), method, rounding, executor)


def binomial_interval(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> tuple[Values, Values]:
    """(lower, upper) with delta/2 on each side, by default rounded outward."""
    return _interval(_sample(k, m, delta, confidence), method, rounding, executor)


def occam_upper(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    prior: Values = None,
    bits: Values = None,
    nats: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> Values:
    """The Occam's razor bound, by default rounded up. Give one of `prior`, `bits` or `nats`."""
    return _limits(
        "upper",
        _with_prior(_sample(k, m, delta, confidence), prior=prior, bits=bits, nats=nats),
        method,
        rounding,
        executor,
    )


def occam_lower(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    prior: Values = None,
    bits: Values = None,
    nats: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> Values:
    """The lower Occam's razor bound, by default rounded down."""
    return _limits(
        "lower",
        _with_prior(_sample(k, m, delta, confidence), prior=prior, bits=bits, nats=nats),
        method,
        rounding,
        executor,
    )


def occam_interval(
    k: Values,
    m: Values,
    delta: Values = None,
    *,
    confidence: Values = None,
    prior: Values = None,
    bits: Values = None,
    nats: Values = None,
    method: Method = "exact",
    rounding: Rounding | None = None,
    executor: Pool = None,
) -> tuple[Values, Values]:
    """(lower, upper) with delta/2 on each side, by default rounded outward."""
    return _interval(
        _with_prior(_sample(k, m, delta, confidence), prior=prior, bits=bits, nats=nats), method, rounding, executor
    )


def _tails(
    formula: Callable[..., Real], k: Values, m: Values, p: Values, rounding: Rounding | None, executor: Pool
) -> Values:
    return evaluate(formula, {"k": k, "m": m, "p": p}, None, rounding, executor, k=partial(read_threshold, "k"))


def _tail(kind: str, k: int, m: int, p: Real) -> Real:
    read_tail_counts(k, m)
    if kind == "pmf":
        return pmf(k, m, p)
    return cdf(k, m, p) if kind == "cdf" else cdf(k, m, p).complement()


def _log_tail(kind: str, k: int, m: int, p: Real) -> Real:
    return log(_tail(kind, k, m, p))


def _quantile(from_above: bool, q: Real, m: int, p: Real) -> Real:
    return rational(first_count(q.complement() if from_above else q, m, p))


def _limit(side: Side, method: Method, halved: bool, k: int, m: int, delta: Real, prior: Real | None = None) -> Real:
    level = both(delta, HALF) if halved else delta
    return limit(side, *read_counts(k, m), level if prior is None else both(level, prior), method)


def _limits(
    side: Side,
    arguments: Mapping[str, Values],
    method: Method,
    rounding: Rounding | None,
    executor: Pool,
    halved: bool = False,
) -> Values:
    formula = partial(_limit, side, read_choice("method", method, METHODS), halved)
    return evaluate(formula, arguments, side, rounding, executor)


def _interval(
    arguments: Mapping[str, Values], method: Method, rounding: Rounding | None, executor: Pool
) -> tuple[Values, Values]:
    shared = arguments, method, rounding, executor, True
    ends = _limits("lower", *shared), _limits("upper", *shared)
    name = "delta" if "delta" in arguments else "confidence"
    levels, _ = read_each(name, as_array(name, arguments[name]))
    if doubt := next(filter(None, (doubt_about_level(read_delta(level)) for level in levels)), None):
        warn(doubt)
    return ends


def _sample(k: Values, m: Values, delta: Values, confidence: Values) -> dict[str, Values]:
    level = {"confidence": confidence} if gives_confidence(delta, confidence) else {"delta": delta}
    return {"k": k, "m": m} | level


def _with_prior(sample: dict[str, Values], **forms: Values) -> dict[str, Values]:
    # Any valid value shows whether exactly one form was given.
    read_prior(**{name: None if value is None else 1 for name, value in forms.items()})
    return sample | {name: value for name, value in forms.items() if value is not None}
