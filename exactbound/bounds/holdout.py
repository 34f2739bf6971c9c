"""The test set bound (Theorems 3.3 and 3.8) and its approximations (Corollaries 3.4, 3.6 and 3.7)."""

from typing import Literal, TypeAlias

from exactbound.distributions.binomial.recipes import lower_limit, upper_limit
from exactbound.distributions.kl.recipes import budget_for, largest_within, least_within
from exactbound.errors import InvalidInput
from exactbound.inputs import DIGITS, Count, Number, read_choice, read_counts, read_interval_level, read_level
from exactbound.numerics.expressions import add, both, clipped, multiply, sqrt, subtract
from exactbound.numerics.rational import HALF, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Interval, Side, bound

Method: TypeAlias = Literal["exact", "chernoff", "hoeffding", "realizable"]
METHODS: tuple[Method, ...] = ("exact", "chernoff", "hoeffding", "realizable")
_APPROXIMATIONS = {"realizable": "Corollary 3.4", "chernoff": "Corollary 3.6", "hoeffding": "Corollary 3.7"}


def binomial_upper(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound from above the true error of a classifier that made k errors on m fresh examples."""
    return _holdout("upper", k, m, read_level(delta, confidence), method, digits)


def binomial_lower(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Bound:
    """Bound the true error from below. It inverts Pr[X ≥ k], not the Pr[X > k] that the tutorial prints."""
    return _holdout("lower", k, m, read_level(delta, confidence), method, digits)


def binomial_interval(
    k: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Method = "exact",
    digits: int = DIGITS,
) -> Interval:
    """Both bounds, with delta/2 on each side. The exact method gives the Clopper–Pearson interval."""
    half = both(read_interval_level(delta, confidence), HALF)
    return Interval(_holdout("lower", k, m, half, method, digits), _holdout("upper", k, m, half, method, digits))


def limit(side: Side, k: int, m: int, level: Real, method: Method) -> Real:
    """The bound on one side of the true error that fails with probability at most `level`."""
    method = read_choice("method", method, METHODS)
    upper = side == "upper"
    if method == "exact":
        return upper_limit(k, m, level) if upper else lower_limit(k, m, level)
    rate, budget = rational(k, m), budget_for(m, level)
    if method == "chernoff":
        return largest_within(rate, budget) if upper else least_within(rate, budget)
    if method == "hoeffding":
        deviation = sqrt(multiply(HALF, budget))
        return clipped(add(rate, deviation) if upper else subtract(rate, deviation))
    if not upper:
        raise InvalidInput("method 'realizable' has only an upper bound; for a lower one, use method 'exact'")
    if k:
        raise InvalidInput(f"method 'realizable' needs k = 0 errors, but k is {k}; use method 'exact'")
    return clipped(budget)


def _holdout(side: Side, k: Count, m: Count, delta: Real, method: Method, digits: int) -> Bound:
    value = limit(side, *read_counts(k, m), delta, method)
    theorem = _APPROXIMATIONS.get(method, "Theorem 3.3" if side == "upper" else "Theorem 3.8")
    return bound(value, side, digits, theorem, delta)
