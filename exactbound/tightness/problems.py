"""The learning problems on which the tutorial's bounds are, or are said to be, tight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, cmp_to_key, partial
from math import comb
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeGuard

from exactbound.bounds.compression import compression_upper, subset_level
from exactbound.bounds.holdout import binomial_upper
from exactbound.bounds.occam import occam_upper
from exactbound.bounds.pac_bayes import pac_bayes_upper
from exactbound.distributions.binomial.recipes import upper_limit
from exactbound.errors import InvalidInput, LimitExceeded, Undecided
from exactbound.inputs import (
    DIGITS,
    Count,
    Number,
    read_choice,
    read_count,
    read_counts,
    read_delta,
    read_flag,
    read_sequence,
    refusal,
)
from exactbound.isolation.process import require_no_timeout
from exactbound.numerics.expressions import both, log, multiply, negate, total
from exactbound.numerics.precision import compare, narrow
from exactbound.numerics.rational import ONE, rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound, Enclosure, enclosure
from exactbound.tightness.failure_chances import failure_rate, learner_failure_rate
from exactbound.tightness.families import Family, judged_family
from exactbound.tightness.learner import Rule
from exactbound.tightness.own_families import BoundFunction, OwnBound
from exactbound.tightness.verdicts import Levels

if TYPE_CHECKING:
    from exactbound.tightness.trials import TrialSampler

ProblemName: TypeAlias = Literal["occam", "holdout", "pac-bayes", "compression", "custom"]
Method: TypeAlias = Literal["exact", "chernoff", "hoeffding"]
METHODS: tuple[Method, ...] = ("exact", "chernoff", "hoeffding")
MAX_CLASSIFIERS = 10**7
MAX_COMPRESSION_EXAMPLES = 2000
MAX_LIKELY_COUNTS = 10**6
# A true error must be told from its bound, and their gap shrinks with delta.
_LEAST_DELTA = rational(1, 1, -1000, -1000)
# Comparisons refine a bound when they need to.
_DIGITS = 12
_NAMES = ("errors", "examples")
# From (examples, delta, prior, count).
_PriorBound: TypeAlias = Callable[[int, Enclosure, Real, int], Bound]


@dataclass(frozen=True, eq=False)
class Problem:
    """A distribution, its classifiers, their bound and a learner. The `*_problem` functions make one.

    Attributes
    ----------
    name : {"occam", "holdout", "pac-bayes", "compression", "custom"}
        The kind of problem. A custom one has None for all that only its trial knows.
    errors, examples : int or None
        The count that the true errors are built from, and the size of the sample.
    classifiers : int or None
        How many there are.
    delta : Enclosure
        The chance of failure that the bound allows.
    target : Enclosure
        The rate of failure that a tight bound reaches: δs − (δs)², where s is the sum of any priors.
    as_printed : bool
        Whether the true errors are the tutorial's own, unrepaired.
    method : {"exact", "chernoff", "hoeffding"} or None
        The form of the bound, or None for a user's own.
    exact, learner_exact : Enclosure or None
        The chances that the bound fails for some classifier, and for the one that the learner picks.

    Examples
    --------
    >>> from exactbound.tightness import occam_problem
    >>> problem = occam_problem(10, 100, "0.1", classifiers=10)
    >>> print(f"{problem.exact:.4f} {problem.target:.4f}")
    0.0956 0.0900
    """

    name: ProblemName
    errors: int | None
    examples: int | None
    classifiers: int | None
    delta: Enclosure
    target: Enclosure
    as_printed: bool
    method: Method | None
    _rule: Rule = field(repr=False)
    _build: Callable[[], Iterable[Family]] = field(repr=False)
    _own: OwnBound | None = field(default=None, repr=False)
    _trial: TrialSampler | None = field(default=None, repr=False)

    @property
    def _levels(self) -> Levels:
        return Levels(self.target, self.delta if self._own is None else enclosure(self._own.allowed, DIGITS))

    @property
    def _exceeds_delta(self) -> bool:
        """Whether the exact rate of a user's bound is proved to lie above δ."""
        with suppress(Undecided):
            return self._own is not None and self.exact is not None and self.exact > self._levels.allowed
        return False

    @property
    def _function(self) -> str | None:
        """The name of the user's bound or trial, if there is one."""
        given = self._own or self._trial
        return None if given is None else given.title

    @cached_property
    def _families(self) -> tuple[Family, ...]:
        # Built when first needed, so that a bad argument of a run is refused before this work.
        return tuple(self._build())

    @cached_property
    def exact(self) -> Enclosure | None:
        """The chance that the bound fails for some classifier."""
        return None if self._trial else enclosure(failure_rate(self._families), DIGITS)

    @cached_property
    def learner_exact(self) -> Enclosure | None:
        """The chance that it fails for the classifier that the learner picks."""
        return None if self._trial else enclosure(learner_failure_rate(self._families, self._rule), DIGITS)


def occam_problem(
    errors: Count,
    examples: Count,
    delta: Number,
    *,
    classifiers: Count | None = None,
    priors: Iterable[Number] | None = None,
    as_printed: bool = False,
    method: Method = "exact",
    bound: BoundFunction | None = None,
    timeout: Number | None = None,
) -> Problem:
    """The problem on which the Occam's razor bound is tight (Theorem 4.4).

    It has a classifier for each prior, with a true error just above its Occam bound at `errors` errors.

    Parameters
    ----------
    errors : int
        The most errors at which a bound fails. It must be below `examples`.
    examples : int
        The size of the sample.
    delta : number or str
        The chance of failure that the bound allows.
    classifiers : int, optional
        A number of classifiers with equal priors. Give this or `priors`.
    priors : iterable of numbers or str, optional
        The prior of each classifier. They sum to at most 1.
    as_printed : bool
        Make each true error equal to that bound, as the tutorial does. `method` must then be "exact".
    method : {"exact", "chernoff", "hoeffding"}
        The form of the bound that is judged. The true errors are the same for each.
    bound : callable or str, optional
        Your own upper bound, `bound(k, m, delta)`, as for `holdout_problem`. Its delta is δ times the prior.
    timeout : number, optional
        For a bound given as "MODULE:NAME", the seconds after which a call counts as hung. By default 2.

    Returns
    -------
    Problem
        For `simulate`. It also holds the exact rates of failure.

    Notes
    -----
    The classifiers err independently, and the learner picks the one with the fewest errors.

    Examples
    --------
    >>> from exactbound.tightness import occam_problem
    >>> print(f"{occam_problem(10, 100, '0.1', classifiers=10).exact:.6f}")
    0.095618
    """
    method, as_printed = read_choice("method", method, METHODS), read_flag("as_printed", as_printed)
    if as_printed and method != "exact":
        raise refusal("method", method, "'exact' for the problem as printed")
    sizes = _read_priors(classifiers, priors)
    if _is_own(bound, timeout, method, as_printed):
        return _around_own_bound("occam", errors, examples, delta, sizes, bound, timeout)
    judged = partial(_occam_bound, method)
    return _one_feature_each("occam", errors, examples, delta, sizes, judged, as_printed, method)


def holdout_problem(
    errors: Count,
    examples: Count,
    delta: Number,
    *,
    method: Method = "exact",
    bound: BoundFunction | None = None,
    timeout: Number | None = None,
) -> Problem:
    """The problem on which the test set bound, or Clopper–Pearson limit, is tight (Theorem 3.3).

    It has one classifier, with a true error just above its bound at `errors` errors.

    Parameters
    ----------
    errors : int
        The most errors at which a bound fails. It must be below `examples`.
    examples : int
        The size of the sample.
    delta : number or str
        The chance of failure that the bound allows.
    method : {"exact", "chernoff", "hoeffding"}
        The form of the bound that is judged. The true errors are the same for each.
    bound : callable or str, optional
        Your own upper bound, `bound(k, m, delta)`, which gets two ints and a float and must not fall as k grows.
        The true error is then just above its value at `errors`. "MODULE:NAME" runs in a process of its own.
    timeout : number, optional
        For a bound given as "MODULE:NAME", the seconds after which a call counts as hung. By default 2.

    Returns
    -------
    Problem
        For `simulate`. It also holds the exact rates of failure.

    Examples
    --------
    >>> from exactbound.tightness import holdout_problem
    >>> print(f"{holdout_problem(10, 100, '0.1').exact:.6f}")
    0.100000
    """
    method = read_choice("method", method, METHODS)
    if _is_own(bound, timeout, method, False):
        return _around_own_bound("holdout", errors, examples, delta, {ONE: 1}, bound, timeout)
    judged = partial(_holdout_bound, method)
    return _one_feature_each("holdout", errors, examples, delta, {ONE: 1}, judged, False, method)


def pac_bayes_problem(
    errors: Count,
    examples: Count,
    delta: Number,
    *,
    classifiers: Count | None = None,
    priors: Iterable[Number] | None = None,
) -> Problem:
    """The Occam problem, judged by the PAC-Bayes bound with each single classifier as the posterior (Section 5.2).

    Parameters
    ----------
    errors : int
        The most errors at which a bound fails. It must be below `examples`.
    examples : int
        The size of the sample.
    delta : number or str
        The chance of failure that the bound allows.
    classifiers : int, optional
        A number of classifiers with equal priors. Give this or `priors`.
    priors : iterable of numbers or str, optional
        The prior of each classifier. They sum to at most 1.

    Returns
    -------
    Problem
        For `simulate`. It also holds the exact rates of failure.

    Notes
    -----
    This bound (Theorem 5.1) is looser than the Occam bound, and does not inherit its rate of failure.

    Examples
    --------
    >>> from exactbound.tightness import pac_bayes_problem
    >>> print(f"{pac_bayes_problem(10, 100, '0.1', classifiers=10).exact:.7f}")
    0.0000882
    """
    sizes = _read_priors(classifiers, priors)
    return _one_feature_each("pac-bayes", errors, examples, delta, sizes, _pac_bayes_bound, False, "exact")


def compression_problem(errors: Count, examples: Count, delta: Number, *, as_printed: bool = False) -> Problem:
    """The problem on which the sample compression bound is tight (Theorem 6.2).

    It has a classifier for each subset that leaves n ≥ 1 examples out, judged on those n. Its true error is just
    above its bound at min(⌊errors·n/examples⌋, n − 1) errors.

    Parameters
    ----------
    errors : int
        The count that the true errors are built from, at most `examples`.
    examples : int
        The size of the sample: at most 2,000, or 200 if `delta` is below 1e-10.
    delta : number or str
        The chance of failure that the bound allows.
    as_printed : bool
        Use the tutorial's true errors: the bound for `errors` errors on all the examples, at the subset's level.

    Returns
    -------
    Problem
        For `simulate`. It also holds the exact rates of failure.

    Notes
    -----
    The learner picks the classifier with the smallest bound. With errors ≥ examples − 1, the repaired problem
    meets both claims of the theorem.

    Examples
    --------
    >>> from exactbound.tightness import compression_problem
    >>> problem = compression_problem(1, 4, "0.1")
    >>> print(f"{problem.exact:.4f} {problem.learner_exact:.4f}")
    0.0956 0.0761
    """
    k, m = read_counts(errors, examples, names=_NAMES)
    level, as_printed = read_delta(delta), read_flag("as_printed", as_printed)
    # The learner's exact rate takes a bound for each size and likely count, and a tiny delta makes all counts matter.
    is_tiny = compare(level, rational(1, 10**10)) < 0
    most = MAX_COMPRESSION_EXAMPLES // (10 if is_tiny else 1)
    if m > most:
        allowed = f"at most {most:,} for compression"
        if is_tiny:
            allowed += " with delta below 1e-10"
        raise refusal("examples", examples, allowed, LimitExceeded)
    given = enclosure(level, DIGITS)
    build = partial(_subset_families, k, m, given, _nudge(level), as_printed)
    return Problem("compression", k, m, 2**m - 1, given, target_of(level), as_printed, "exact", "smallest bound", build)


def _subset_families(k: int, m: int, delta: Enclosure, nudge: Real, as_printed: bool) -> Iterator[Family]:
    for n in range(m, 0, -1):
        share, count = subset_level(m, m - n, delta._recipe), min(k * n // m, n - 1)
        true_error = upper_limit(k, m, share) if as_printed else upper_limit(count, n, both(share, nudge))
        yield judged_family(comb(m, n), n, true_error, partial(_compression_bound, m, m - n, delta), count)


def _one_feature_each(
    name: ProblemName,
    errors: Count,
    examples: Count,
    delta: Number,
    sizes: dict[Real, int],
    bound: _PriorBound,
    as_printed: bool,
    method: Method,
) -> Problem:
    """The construction of Theorem 4.4. `sizes` counts the classifiers that have each prior."""
    k, m = read_counts(errors, examples, names=_NAMES)
    if k == m:
        raise refusal("errors", errors, f"below examples = {m}, since no true error lies above a bound of 1")
    _check_likely_counts(k, m, len(sizes))
    level = read_delta(delta)
    spent, given = both(level, _mass(sizes)), enclosure(level, DIGITS)
    nudge = _nudge(spent)
    build = partial(_prior_families, k, m, given, ONE if as_printed else nudge, sizes, bound)
    return Problem(name, k, m, sum(sizes.values()), given, target_of(spent), as_printed, method, "fewest errors", build)


def _is_own(
    bound: BoundFunction | None, timeout: Number | None, method: Method, as_printed: bool
) -> TypeGuard[BoundFunction]:
    if bound is None:
        require_no_timeout(timeout)
    elif as_printed or method != "exact":
        raise InvalidInput("method and as_printed are for the built-in bound, not for one of your own")
    return bound is not None


def _around_own_bound(
    name: ProblemName,
    errors: Count,
    examples: Count,
    delta: Number,
    sizes: dict[Real, int],
    bound: BoundFunction,
    timeout: Number | None,
) -> Problem:
    k, m = read_counts(errors, examples, names=_NAMES)
    _check_likely_counts(k, m, len(sizes))
    level = read_delta(delta)
    target = target_of(both(level, _mass(sizes)))
    own = OwnBound.of(bound, k, m, level, _larger_first(sizes), timeout)
    given, build = enclosure(level, DIGITS), partial(tuple, own.families)
    return Problem(name, k, m, sum(sizes.values()), given, target, False, None, "fewest errors", build, own)


def _larger_first(sizes: dict[Real, int]) -> dict[Real, int]:
    # The learner's ties go to the earlier family, so to the larger prior.
    return {prior: sizes[prior] for prior in sorted(sizes, key=cmp_to_key(compare), reverse=True)}


def _prior_families(
    k: int, m: int, delta: Enclosure, nudge: Real, sizes: dict[Real, int], bound: _PriorBound
) -> Iterator[Family]:
    for prior, size in _larger_first(sizes).items():
        share = both(delta._recipe, prior)
        true_error = upper_limit(k, m, both(share, nudge))
        yield judged_family(size, m, true_error, partial(bound, m, delta, prior), k)


def _occam_bound(method: Method, m: int, delta: Enclosure, prior: Real, count: int) -> Bound:
    return occam_upper(count, m, delta, prior=enclosure(prior, _DIGITS), method=method, digits=_DIGITS)


def _holdout_bound(method: Method, m: int, delta: Enclosure, prior: Real, count: int) -> Bound:
    return binomial_upper(count, m, delta, method=method, digits=_DIGITS)


def _pac_bayes_bound(m: int, delta: Enclosure, prior: Real, count: int) -> Bound:
    # A posterior on one classifier has the divergence ln(1/P(c)).
    return pac_bayes_upper(f"{count}/{m}", enclosure(negate(log(prior)), _DIGITS), m, delta, digits=_DIGITS)


def _compression_bound(m: int, size: int, delta: Enclosure, count: int) -> Bound:
    return compression_upper(count, m, size, delta, digits=_DIGITS)


def target_of(spent: Real) -> Enclosure:
    return enclosure(multiply(spent, spent.complement()), DIGITS)


def _nudge(spent: Real) -> Real:
    """1 − η, for η < 2^−64·spent. Inverting the tail at a level times this puts a true error just above its bound.

    The failure rate falls short of its limit by at most η·spent, which is far less than its lead over the target.
    """
    if compare(spent, _LEAST_DELTA) < 0:
        value = f"{enclosure(spent, 6):.6g}"
        raise refusal("delta, times the sum of any priors,", value, "at least 1e-1000", LimitExceeded)
    return rational(1, 1, narrow(spent, 3).magnitude - 66).complement()


def _read_priors(classifiers: Count | None, priors: Iterable[Number] | None) -> dict[Real, int]:
    if (classifiers is None) == (priors is None):
        raise InvalidInput("give either classifiers, a number of equally likely ones, or priors, one for each")
    if priors is None:
        count = read_count("classifiers", classifiers, 1, MAX_CLASSIFIERS)
        return {rational(1, count): count}
    return Counter(read_delta(each, f"priors[{index}]") for index, each in enumerate(read_sequence("priors", priors)))


def _mass(sizes: dict[Real, int]) -> Real:
    mass = total(multiply(rational(size), prior) for prior, size in sizes.items())
    try:
        excess = compare(mass, ONE)
    except Undecided:
        raise InvalidInput("priors must sum to at most 1, but their sum is too near 1 to prove that") from None
    if excess > 0:
        over = enclosure(negate(mass.complement()), 6)
        message = f"priors must sum to at most 1, but exceed it by {over:.6g}"
        if over < "1e-12":
            message += "; a float means its binary value, so give 0.1 as '0.1' or a Fraction"
        raise InvalidInput(message)
    return ONE if excess == 0 else mass


def _check_likely_counts(k: int, m: int, different_priors: int) -> None:
    # All but 2^−64 of a binomial lies within about ten standard deviations of its mean.
    each = min(m + 1, int(20 * ((k + 1) * (m - k) / m) ** 0.5) + 40)
    if each * different_priors > MAX_LIKELY_COUNTS:
        raise LimitExceeded(
            f"{k} errors in {m} examples give about {each * different_priors:,} likely error counts over all the "
            f"different priors, and the limit is {MAX_LIKELY_COUNTS:,}; use fewer errors or fewer different priors"
        )
