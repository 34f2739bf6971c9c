"""The sample compression bound (Theorem 6.1)."""

from exactbound.distributions.binomial.recipes import one_in_choose, upper_limit
from exactbound.inputs import DIGITS, Count, Number, read_count, read_counts, read_level, refusal
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, bound


def compression_upper(
    k: Count,
    m: Count,
    size: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error of a classifier rebuilt from `size` of m examples, with k errors on the rest."""
    kept, examples = read_counts(size, m, names=("size", "m"))
    errors, level = read_count("k", k), read_level(delta, confidence)
    if errors > examples - kept:
        raise refusal("k", k, f"at most m - size = {examples - kept}, as only the examples left out count")
    value = upper_limit(errors, examples - kept, subset_level(examples, kept, level))
    return bound(value, "upper", digits, "Theorem 6.1", level)


def subset_level(m: int, size: int, delta: Real) -> Real:
    """One test set bound for each subset: m sizes leave an example out, and C(m, size) subsets have this one."""
    return both(both(delta, rational(1, m)), one_in_choose(m, size))
