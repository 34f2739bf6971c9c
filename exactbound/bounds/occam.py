"""The Occam's razor bound (Theorems 4.1 and 4.3, Corollary 4.2): a test set bound at the level δ·P(c)."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from exactbound.bounds.holdout import METHOD, Method, limit
from exactbound.bounds.priors import BITS, PRIOR
from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.parameters import (
    DELTA,
    ERRORS,
    EXAMPLES,
    LEVEL,
    at_most_the_examples,
)
from exactbound.declarations.theorems import Theorem
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.expressions import both
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side


def _limit(side: Side, k: int, m: int, delta: Real, prior: Real, method: Method) -> Real:
    return limit(side, k, m, both(delta, prior), method)


_UPPER = Definition(
    "occam_upper",
    (ERRORS, EXAMPLES, LEVEL, PRIOR, METHOD),
    partial(_limit, "upper"),
    "upper",
    constraints=(at_most_the_examples(ERRORS),),
    source=lambda values: "Corollary 4.2" if values["method"] == "hoeffding" else "Theorem 4.1",
    audited=(ERRORS, EXAMPLES, DELTA, BITS),
)
_LOWER = replace(
    _UPPER,
    name="occam_lower",
    formula=partial(_limit, "lower"),
    returns="lower",
    source=lambda _: "Theorem 4.3",
    audited=(),
)
_INTERVAL = TwoSided("occam_interval", _LOWER, _UPPER)
OCCAM = Theorem(
    name="occam",
    title="Occam's razor bound",
    classifier="the learned classifier",
    assumption="the prior was fixed before seeing them",
    upper=_UPPER,
    lower=_LOWER,
)


@_UPPER.public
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
    return _UPPER.bound(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )


@_LOWER.public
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
    return _LOWER.bound(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )


@_INTERVAL.public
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
    return _INTERVAL.interval(
        digits, k=k, m=m, delta=delta, confidence=confidence, prior=prior, bits=bits, nats=nats, method=method
    )
