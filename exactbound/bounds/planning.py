"""How many examples, and how few errors, a test set bound needs.

For k < m, the upper bound is at most ε just when Pr[X ≤ k] ≤ δ at p = ε, so no root is needed.
"""

from exactbound.distributions.binomial.quantiles import first_count, first_size
from exactbound.errors import LimitExceeded
from exactbound.inputs import (
    MAX_COUNT,
    Count,
    Number,
    read_count,
    read_level,
    read_probability,
    refusal,
    shown,
)
from exactbound.numerics.rational import ONE, ZERO


def sample_size(
    epsilon: Number, delta: Number | None = None, *, confidence: Number | None = None, errors: Count = 0
) -> int:
    """The least m for which `errors` errors in m examples give an upper bound of at most epsilon."""
    target, level, k = read_probability("epsilon", epsilon), read_level(delta, confidence), read_count("errors", errors)
    if target == ONE:
        return max(k, 1)
    if target == ZERO and level != ONE:
        raise refusal("epsilon", epsilon, "above 0, since no sample proves a true error of 0")
    size = first_size(level, k, target, MAX_COUNT) if k < MAX_COUNT else MAX_COUNT + 1
    if size > MAX_COUNT:
        raise LimitExceeded(f"epsilon = {shown(epsilon)} needs more than the limit of 10^60 examples")
    return size


def max_errors(
    m: Count, epsilon: Number, delta: Number | None = None, *, confidence: Number | None = None
) -> int | None:
    """The most errors in m examples that give an upper bound of at most epsilon; None if even 0 is too many."""
    examples, target, level = read_count("m", m, 1), read_probability("epsilon", epsilon), read_level(delta, confidence)
    if target == ONE:
        return examples
    too_many = first_count(level, examples, target, strict=True)
    return too_many - 1 if too_many else None
