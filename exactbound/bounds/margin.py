"""The PAC-Bayes margin bound (Corollary 5.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from exactbound.declarations.theorems import Theorem
from exactbound.distributions.gaussian.mean_tail import mean_tail
from exactbound.distributions.kl.recipes import budget_for, largest_within
from exactbound.errors import LimitExceeded
from exactbound.inputs import (
    DIGITS,
    Number,
    exact_float,
    read_digits,
    read_level,
    read_positive,
    read_real,
    read_sequence,
    refusal,
)
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, enclosure
from exactbound.results.provenance import Risk

_TOLERATED = rational(10**6 + 1, 10**6)
_MAX_MU_BITS = 1 << 16

MARGIN = Theorem(
    name="margin",
    title="margin bound",
    classifier="the stochastic classifier that adds Gaussian noise to the weights",
    assumption="the features or the kernel were fixed before seeing them",
)


@dataclass(frozen=True, eq=False, repr=False)
class MarginBound(Bound):
    """A margin bound, as from `margin_upper`.

    Attributes
    ----------
    mu : Fraction
        The exact μ at which it is certified.
    """

    mu: Fraction


def margin_upper(
    margins: Iterable[Number],
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    mu: Number | None = None,
    digits: int = DIGITS,
) -> MarginBound:
    """The PAC-Bayes margin bound on the true error of a linear classifier with Gaussian noise added to its weights.

    It is `pac_bayes_upper` with the mean of Pr[Z > μγ] over the margins γ as the error, for a standard normal Z, and
    the divergence μ²/2 (Langford's Corollary 5.4).

    Parameters
    ----------
    margins : iterable of numbers
        y·(w·x)/(‖w‖‖x‖) for each training example. One within 1e-6 outside [−1, 1] is clipped.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    mu : number, optional
        The length μ > 0 to which w is scaled before unit noise is added. By default the best is searched for.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    MarginBound
        An upper `Bound` that holds with probability at least 1 − delta, with the μ it used as the Fraction `mu`.

    Notes
    -----
    Fix the features or the kernel, and delta, before seeing the examples, which must be independent draws from one
    distribution. The weights w and μ may depend on them. The classifier without noise errs at most twice as often.

    The bound is certified at the μ that it reports. That this μ is the best is not certified.

    Examples
    --------
    >>> from exactbound import margin_upper
    >>> bound = margin_upper(["0.5"] * 990 + ["-0.1"] * 10, "0.05")
    >>> print(f"{bound:.4f} at mu = {float(bound.mu):.2f}")
    0.0504 at mu = 5.65
    """
    items = read_sequence("margins", margins)
    repeats = Counter(_read_margin(f"margins[{index}]", margin) for index, margin in enumerate(items))
    m, level, wanted = len(items), read_level(delta, confidence), read_digits(digits)
    scale = _search(repeats, m, level) if mu is None else _read_mu(mu)
    by_sign: dict[int, dict[Real, int]] = {-1: {}, 0: {}, 1: {}}
    for margin, times in repeats.items():
        by_sign[compare(margin, ZERO)][margin] = times
    # Q is a unit Gaussian at distance μ from the prior, so KL(Q‖P) = μ²/2, and it errs with chance F̄(μγ).
    budget = budget_for(m, level, HALF * scale * scale, rational(m + 1))
    value = largest_within(mean_tail(scale, by_sign[1], by_sign[-1], m), budget)
    return MarginBound(value, narrow(value, wanted), wanted, "upper", "Corollary 5.4", Risk(level), scale.as_fraction())


def _read_margin(name: str, value: object) -> Real:
    if isinstance(value, float) and -1 < value < 1:
        return exact_float(value)
    margin = read_real(name, value)
    if isinstance(margin, Rational) and margin.enclose(60).magnitude <= 0:
        return margin
    if compare(margin, _TOLERATED) > 0 or compare(margin, -_TOLERATED) < 0:
        raise refusal(name, value, "between -1 and 1: divide y*(w.x) by the lengths of w and x")
    if compare(margin, ONE) > 0:
        return ONE
    return -ONE if compare(margin, -ONE) < 0 else margin


def _read_mu(value: object) -> Rational:
    """μ as a fraction that can be reported. An irrational result is rounded, since any μ is valid."""
    mu = read_positive("mu", value).expanded()
    if not isinstance(mu, Rational):
        mu = read_real("mu", str(enclosure(mu, 2 * DIGITS)))
    if not isinstance(mu, Rational) or mu.expanded_bits > _MAX_MU_BITS:
        raise refusal("mu", value, "a fraction of at most 2^16 bits", LimitExceeded)
    return mu


def _search(repeats: Counter[Real], m: int, level: Real) -> Rational:
    # The search loads NumPy, which `import exactbound` must not.
    from exactbound.bounds.margin_search import best_mu

    penalty = narrow(budget_for(1, level, constant=rational(m + 1)), 17).guess()
    floats = [(x.enclose(60) if isinstance(x, Rational) else narrow(x, 17)).guess() for x in repeats]
    return rational(*best_mu(floats, list(repeats.values()), penalty).as_integer_ratio())
