"""Bounds on one classifier's true error minus another's, from one test set. docs/bounds.md has the proof."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from exactbound.declarations.definitions import Definition, Range, TwoSided
from exactbound.declarations.domains import COUNT, one_of
from exactbound.declarations.parameters import EXAMPLES, LEVEL, Parameter, Values
from exactbound.declarations.theorems import Theorem
from exactbound.distributions.binomial.p_values import two_sided
from exactbound.distributions.binomial.recipes import cdf, lower_limit, upper_limit
from exactbound.inputs import DIGITS, Count, Number, refusal
from exactbound.numerics.expressions import both, multiply, negate, subtract
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, Rational, rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.results.enclosure import OPPOSITE, Bound, Enclosure, Interval, Side

_FOR_SPLIT, _FOR_DISAGREEMENT = rational(9, 10), rational(1, 10)


class Factor(NamedTuple):
    """A one-sided limit on one of the two chances behind a difference."""

    limit: Real
    side: Side


def factors(side: Side, only_a_wrong: int, only_b_wrong: int, m: int, level: Real) -> tuple[Factor, Factor]:
    """Limits on the chance that A is the wrong one when just one is, and on the chance that just one is."""
    if side == "upper":
        return _upper_factors(only_a_wrong, only_b_wrong, m, level)[:2]
    split, disagreement, _ = _upper_factors(only_b_wrong, only_a_wrong, m, level)
    return Factor(split.limit.complement(), OPPOSITE[split.side]), disagreement


def _upper_factors(only_a_wrong: int, only_b_wrong: int, m: int, level: Real) -> tuple[Factor, Factor, int]:
    """Both factors of an upper bound, and its sign."""
    n, for_split, for_disagreement = (
        only_a_wrong + only_b_wrong,
        both(level, _FOR_SPLIT),
        both(level, _FOR_DISAGREEMENT),
    )
    split = Factor(upper_limit(only_a_wrong, n, for_split), "upper")
    # The tail decreases in p, so this is the sign of the split's limit less 1/2, without an inversion.
    sign = compare(cdf(only_a_wrong, n, HALF), for_split)
    if sign > 0:
        return split, Factor(upper_limit(n, m, for_disagreement), "upper"), sign
    return split, Factor(lower_limit(n, m, for_disagreement), "lower"), sign


def _limit(side: Side, only_a_wrong: int, only_b_wrong: int, m: int, delta: Real, method: str) -> Real:
    if side == "lower":
        return negate(_limit("upper", only_b_wrong, only_a_wrong, m, delta, method))
    split, disagreement, sign = _upper_factors(only_a_wrong, only_b_wrong, m, delta)
    if sign == 0:
        return ZERO
    if isinstance(split.limit, Rational):
        return multiply(_lead(split.limit), disagreement.limit)
    # An even split puts the limit about 1/√n from 1/2.
    return multiply(Lead(split.limit, (only_a_wrong + only_b_wrong).bit_length() // 2 + 4), disagreement.limit)


def _lead(split: Real) -> Real:
    return subtract(multiply(rational(2), split), ONE)


@dataclass(frozen=True)
class Lead(Real):
    """2·split − 1, for a split that is enclosed with extra bits, as that many are likely to cancel."""

    split_chance: Real
    extra_bits: int

    def enclose(self, bits: int) -> Span:
        return self.split_chance.enclose(bits + self.extra_bits).scaled(1) - 1

    def expanded(self) -> Real:
        return _lead(self.split_chance.expanded())


def _fit_the_examples(values: Values) -> None:
    disagreements = values["only_a_wrong"] + values["only_b_wrong"]
    if disagreements > values["m"]:
        allowed = f"at most m = {values['m']}, the number of examples"
        raise refusal("only_a_wrong + only_b_wrong", disagreements, allowed)


_ONLY_A = Parameter("only_a_wrong", COUNT, "The examples that A got wrong and B got right.", 18, "result")
_ONLY_B = Parameter("only_b_wrong", COUNT, "The examples that B got wrong and A got right.", 33, "result")
_METHOD = Parameter(
    "method", one_of(("conditional",)), "The construction.", "conditional", "variant", True, "conditional"
)
_SIGNED = Range(-1, 1)


def _one_side(side: Side) -> Definition:
    return Definition(
        f"difference_{side}",
        (_ONLY_A, _ONLY_B, EXAMPLES, LEVEL, _METHOD),
        partial(_limit, side),
        side,
        _SIGNED,
        (_fit_the_examples,),
        lambda _: "the paired test set bound",
    )


_UPPER, _LOWER = _one_side("upper"), _one_side("lower")
_INTERVAL = TwoSided("difference_interval", _LOWER, _UPPER)
_MCNEMAR = Definition(
    "mcnemar_pvalue",
    (_ONLY_A, _ONLY_B),
    lambda only_a_wrong, only_b_wrong: two_sided(only_a_wrong, only_a_wrong + only_b_wrong, HALF),
)
DIFFERENCE = Theorem(
    name="difference",
    title="paired test set bound",
    classifier="A minus that of B",
    assumption="both classifiers were chosen without seeing them",
    range=_SIGNED,
    upper=_UPPER,
    lower=_LOWER,
    certificate_format=2,
)


@_UPPER.public
def difference_upper(
    only_a_wrong: Count,
    only_b_wrong: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Literal["conditional"] = "conditional",
    digits: int = DIGITS,
) -> Bound:
    """An upper bound on classifier A's true error minus B's, from their results on the same m test examples.

    With n = only_a_wrong + only_b_wrong, it is s·t, for s = 2·binomial_upper(only_a_wrong, n, 0.9·delta) − 1. Here t
    bounds the rate of n in m at 0.1·delta: from above if s > 0, and otherwise from below.

    Parameters
    ----------
    only_a_wrong : int
        The examples that A got wrong and B got right.
    only_b_wrong : int
        The examples that B got wrong and A got right.
    m : int
        The number of examples, with those on which both were right or both wrong.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"conditional"}, default "conditional"
        The construction. There is one so far.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the difference, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix both classifiers and delta before seeing the examples, which must be independent draws from one distribution.
    A negative difference means that A errs less.

    Examples
    --------
    >>> from exactbound import difference_upper
    >>> print(f"{difference_upper(200, 300, 10000, '0.05'):.4f}")
    -0.0054
    """
    given = {"only_a_wrong": only_a_wrong, "only_b_wrong": only_b_wrong, "m": m, "method": method}
    return _UPPER.bound(digits, delta=delta, confidence=confidence, **given)


@_LOWER.public
def difference_lower(
    only_a_wrong: Count,
    only_b_wrong: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Literal["conditional"] = "conditional",
    digits: int = DIGITS,
) -> Bound:
    """A lower bound on classifier A's true error minus B's, from their results on the same m test examples.

    It is minus `difference_upper` with A and B swapped.

    Parameters
    ----------
    only_a_wrong : int
        The examples that A got wrong and B got right.
    only_b_wrong : int
        The examples that B got wrong and A got right.
    m : int
        The number of examples, with those on which both were right or both wrong.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"conditional"}, default "conditional"
        The construction. There is one so far.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At most the difference, with probability at least 1 − delta. It prints rounded down.

    Notes
    -----
    Fix both classifiers and delta before seeing the examples, which must be independent draws from one distribution.
    A negative difference means that A errs less.

    Examples
    --------
    >>> from exactbound import difference_lower
    >>> print(f"{difference_lower(200, 300, 10000, '0.05'):.4f}")
    -0.0154
    """
    given = {"only_a_wrong": only_a_wrong, "only_b_wrong": only_b_wrong, "m": m, "method": method}
    return _LOWER.bound(digits, delta=delta, confidence=confidence, **given)


@_INTERVAL.public
def difference_interval(
    only_a_wrong: Count,
    only_b_wrong: Count,
    m: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    method: Literal["conditional"] = "conditional",
    digits: int = DIGITS,
) -> Interval:
    """A confidence interval for classifier A's true error minus B's, from their results on the same m test examples.

    Its ends are `difference_lower` and `difference_upper`, each at delta/2. It is valid for every m and every joint
    distribution, and excludes 0 just when `mcnemar_pvalue` is below 0.9·delta.

    Parameters
    ----------
    only_a_wrong : int
        The examples that A got wrong and B got right.
    only_b_wrong : int
        The examples that B got wrong and A got right.
    m : int
        The number of examples, with those on which both were right or both wrong.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    method : {"conditional"}, default "conditional"
        The construction. There is one so far.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Interval
        (lower, upper), which holds the difference with probability at least 1 − delta. It prints rounded outward.

    Notes
    -----
    Fix both classifiers and delta before seeing the examples, which must be independent draws from one distribution.
    A negative difference means that A errs less.

    Examples
    --------
    >>> from exactbound import difference_interval
    >>> print(f"{difference_interval(200, 300, 10000, '0.05'):.4f}")
    [-0.0163, -0.0048]
    """
    given = {"only_a_wrong": only_a_wrong, "only_b_wrong": only_b_wrong, "m": m, "method": method}
    return _INTERVAL.interval(digits, delta=delta, confidence=confidence, **given)


@_MCNEMAR.public
def mcnemar_pvalue(only_a_wrong: Count, only_b_wrong: Count, *, digits: int = DIGITS) -> Enclosure:
    """The exact two-sided p-value of McNemar's test that two classifiers have the same true error.

    It is `binomial_pvalue` of only_a_wrong among all the disagreements, at p = 1/2.

    Parameters
    ----------
    only_a_wrong : int
        The examples that A got wrong and B got right.
    only_b_wrong : int
        The examples that B got wrong and A got right.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Enclosure
        The p-value, with all its digits however small it is. It is 1 if both counts are 0.

    Notes
    -----
    Fix both classifiers before seeing the examples, which must be independent draws from one distribution.

    Examples
    --------
    >>> from exactbound import mcnemar_pvalue
    >>> print(f"{mcnemar_pvalue(200, 300):.4e}")
    8.9401e-06
    """
    return _MCNEMAR.enclosure(digits, only_a_wrong=only_a_wrong, only_b_wrong=only_b_wrong)
