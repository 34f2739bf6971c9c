"""A training set bound and a test set bound together (Section 7.3)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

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
from exactbound.results.provenance import Risk


class Pair(Protocol):
    """(k, m), as a tuple, a list or an array."""

    def __iter__(self) -> Iterator[Count]: ...
    def __getitem__(self, index: int, /) -> object: ...
    # Text fails this one, as only text can be looked for in it.
    def __contains__(self, item: object, /) -> bool: ...


def train_test_upper(
    *,
    train: Pair,
    test: Pair,
    delta: Number | None = None,
    confidence: Number | None = None,
    prior: Number | None = None,
    bits: Number | None = None,
    nats: Number | None = None,
    test_share: Number = "1/2",
    digits: int = DIGITS,
) -> Bound:
    """The combined train and test bound on the true error: the smaller of an Occam's razor bound and a test set bound.

    These are `occam_upper` at delta·(1 − test_share) and `binomial_upper` at delta·test_share (Langford's Section 7.3).

    Parameters
    ----------
    train : pair of int
        (k, m): the errors on the training examples, and how many examples there are.
    test : pair of int
        (k, m) for the test examples.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    prior, bits, nats : number
        The prior probability P(c), in (0, 1]; or log₂(1/P(c)); or ln(1/P(c)). Give exactly one.
    test_share : number, default "1/2"
        The part of delta that the test set bound gets, in [0, 1].
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true error, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix the prior, the share and delta before seeing any examples, and the classifier before seeing the test examples.
    All must be independent draws from one distribution.

    Examples
    --------
    >>> from exactbound import train_test_upper
    >>> bound = train_test_upper(train=(12, 400), test=(3, 50), delta="0.05", bits=16)
    >>> print(f"{bound:.4f}")
    0.0947
    """
    train_counts, test_counts = _read_pair("train", train), _read_pair("test", test)
    level, weight = read_level(delta, confidence), PRIOR.read(prior=prior, bits=bits, nats=nats)
    share = read_probability("test_share", test_share)
    occam = ONE if share == ONE else upper_limit(*train_counts, probability_product(level, share.complement(), weight))
    holdout = ONE if share == ZERO else upper_limit(*test_counts, both(level, share))
    return bound(smaller(occam, holdout), "upper", digits, "Section 7.3", Risk(level))


def _read_pair(name: str, pair: object) -> tuple[int, int]:
    items = read_sequence(name, pair, empty=True) if is_sequence(pair) else []
    if len(items) != 2:
        raise refusal(name, pair, "a pair (k, m) of errors and examples")
    return read_counts(items[0], items[1], names=(f"{name}'s k", f"{name}'s m"))
