"""An interval for the true error that holds at every number of examples at once, by Ville's inequality."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from exactbound.declarations.definitions import Definition, TwoSided
from exactbound.declarations.parameters import ERRORS, EXAMPLES, LEVEL, at_most_the_examples
from exactbound.declarations.theorems import Theorem
from exactbound.distributions.binomial.kernels import stirling
from exactbound.distributions.binomial.recipes import pmf
from exactbound.distributions.kl.recipes import budget_for, largest_within, least_within
from exactbound.inputs import DIGITS, Count, Number
from exactbound.numerics.elementary import require_subset
from exactbound.numerics.expressions import multiply
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import OutsideDomain, Span
from exactbound.results.enclosure import Interval, Side


@dataclass(frozen=True)
class Peak(Real):
    """(m + 1)·Pr[X = k] at p = k/m, where it is greatest."""

    k: int
    m: int

    def __post_init__(self) -> None:
        require_subset(self.m, self.k)
        if self.m < 1:
            raise OutsideDomain("a Peak needs m ≥ 1")

    @property
    def above_one(self) -> bool:
        # Its mean over p in [0, 1] is 1, and it is not constant.
        return True

    def enclose(self, bits: int) -> Span:
        if 0 < self.k < self.m and bits <= stirling.MOST_BITS:
            return stirling.peak(self.k, self.m, bits) * (self.m + 1)
        return self._term().enclose(bits) * (self.m + 1)

    def expanded(self) -> Real:
        return multiply(rational(self.m + 1), self._term().expanded())

    def _term(self) -> Real:
        return pmf(self.k, self.m, rational(self.k, self.m))


def _limit(side: Side, k: int, m: int, delta: Real) -> Real:
    # (m + 1)·Pr[X = k] = peak·exp(−m·KL(k/m‖p)).
    budget = budget_for(m, delta, constant=Peak(min(k, m - k), m))
    return largest_within(rational(k, m), budget) if side == "upper" else least_within(rational(k, m), budget)


def _one_side(side: Side) -> Definition:
    return Definition(
        f"anytime_{side}",
        (ERRORS, EXAMPLES, LEVEL),
        partial(_limit, side),
        side,
        constraints=(at_most_the_examples(ERRORS),),
        source=lambda _: "Ville's inequality",
    )


_UPPER, _LOWER = _one_side("upper"), _one_side("lower")
_INTERVAL = TwoSided("anytime_interval", _LOWER, _UPPER, one_event=True)
ANYTIME = Theorem(
    name="anytime",
    title="anytime bound",
    classifier="the classifier",
    assumption="the classifier was chosen without seeing them",
    remark="The anytime bound holds at every number of examples at once, however the test was stopped.",
    upper=_UPPER,
    lower=_LOWER,
    one_event=True,
    certificate_format=2,
)


@_INTERVAL.public
def anytime_interval(
    k: Count, m: Count, delta: Number | None = None, *, confidence: Number | None = None, digits: int = DIGITS
) -> Interval:
    """A confidence sequence for the true error: an interval that holds at every m at once, so you may stop at will.

    Its ends are those of {p: (m + 1)·Pr[X = k] > delta} for X ~ Binomial(m, p), by Ville's inequality.

    Parameters
    ----------
    k : int
        The number of errors so far, from 0 to m.
    m : int
        The number of examples so far, at least 1.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Interval
        (lower, upper). With probability at least 1 − delta, it holds the true error after every example.

    Notes
    -----
    Fix the classifier and delta before seeing the examples, which must be independent draws from one distribution,
    taken in the order drawn. The two ends share one chance of failure, so each has the whole of delta as its
    `failure_probability`, and so does a formula of both.

    Examples
    --------
    >>> from exactbound import anytime_interval
    >>> print(f"{anytime_interval(38, 100, '0.05'):.4f}")
    [0.2365, 0.5394]
    """
    return _INTERVAL.interval(digits, k=k, m=m, delta=delta, confidence=confidence)
