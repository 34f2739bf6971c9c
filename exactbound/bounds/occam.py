"""The Occam's razor bound (Theorems 4.1 and 4.3, Corollary 4.2): a test set bound at the level δ·P(c)."""

from exactbound.bounds.holdout import Method, limit
from exactbound.bounds.priors import read_prior
from exactbound.inputs import DIGITS, Count, Number, read_counts, read_interval_level, read_level
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import HALF
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side, bound


def occam_upper(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound from above the true error of a classifier with k errors on its m training examples.

    Give its prior probability P(c), fixed before the data, as one of `prior`, `bits` or `nats`.
    """
    return _occam("upper", k, m, read_level(delta, confidence), read_prior(prior, bits, nats), method, digits)


def occam_lower(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error from below, with the arguments of `occam_upper`."""
    return _occam("lower", k, m, read_level(delta, confidence), read_prior(prior, bits, nats), method, digits)


def occam_interval(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Interval:
    """Both bounds, with delta/2 on each side, and the arguments of `occam_upper`."""
    shared = k, m, both(read_interval_level(delta, confidence), HALF), read_prior(prior, bits, nats), method, digits
    return Interval(_occam("lower", *shared), _occam("upper", *shared))


def _occam(side: Side, k: Count, m: Count, delta: Real, prior: Real, method: Method, digits: int) -> Bound:
    value = limit(side, *read_counts(k, m), both(delta, prior), method)
    theorem = "Theorem 4.3" if side == "lower" else "Corollary 4.2" if method == "hoeffding" else "Theorem 4.1"
    return bound(value, side, digits, theorem, delta)
