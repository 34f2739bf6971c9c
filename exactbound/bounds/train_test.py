"""A training set bound and a test set bound together (Section 7.3)."""

from __future__ import annotations

from collections.abc import Sequence

from exactbound.bounds.priors import PRIOR
from exactbound.distributions.binomial.recipes import upper_limit
from exactbound.inputs import (
    DIGITS,
    Count,
    Number,
    is_sequence,
    read_counts,
    read_level,
    read_probability,
    read_sequence,
    refusal,
)
from exactbound.numerics.expressions import both, probability_product, smaller
from exactbound.numerics.rational import ONE, ZERO
from exactbound.results.enclosure import Bound, bound


def train_test_upper(
    *,
    train: Sequence[Count],
    test: Sequence[Count],
    delta: Number | None = None,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    test_share: Number = "1/2",
    digits: int = DIGITS,
) -> Bound:
    """The smaller of the Occam bound on `train` and the test set bound on `test`, each a pair (k, m).

    The test set bound gets `test_share` of delta, and the Occam bound the rest. Fix the share beforehand.
    """
    train_counts, test_counts = _read_pair("train", train), _read_pair("test", test)
    level, weight = read_level(delta, confidence), PRIOR.read(prior=prior, bits=bits, nats=nats)
    share = read_probability("test_share", test_share)
    occam = ONE if share == ONE else upper_limit(*train_counts, probability_product(level, share.complement(), weight))
    holdout = ONE if share == ZERO else upper_limit(*test_counts, both(level, share))
    return bound(smaller(occam, holdout), "upper", digits, "Section 7.3", level)


def _read_pair(name: str, pair: object) -> tuple[int, int]:
    items = read_sequence(name, pair, empty=True) if is_sequence(pair) else []
    if len(items) != 2:
        raise refusal(name, pair, "a pair (k, m) of errors and examples")
    return read_counts(items[0], items[1], names=(f"{name}'s k", f"{name}'s m"))
