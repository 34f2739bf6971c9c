"""What a number of failures proves about a rate, and how many trials it takes to prove something."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from exactbound.bounds.holdout import binomial_interval
from exactbound.distributions.binomial.quantiles import first_count
from exactbound.distributions.binomial.recipes import cdf
from exactbound.inputs import DIGITS
from exactbound.numerics.expressions import both
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import HALF, ONE, ZERO, rational
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true
from exactbound.numerics.span import Span
from exactbound.results.enclosure import Enclosure, Interval, bound, enclosure

Verdict: TypeAlias = Literal["reached", "refuted", "inconclusive"]

# The candidates for a number of trials have two significant digits: 100, 110, ..., 990, 1000, 1100, ..., 10^30.
_CANDIDATES = 90 * 28 + 1


@dataclass(frozen=True, eq=False)
class Finding:
    """How often a bound failed in a simulation, beside its exact rate and its target.

    Attributes
    ----------
    failures, trials : int
        The trials in which the bound failed, and all that were finished.
    rate : Enclosure or None
        Their ratio.
    interval : Interval
        The Clopper–Pearson interval for the rate, at the simulation's risk.
    exact : Enclosure or None
        The exact chance of a failure. A custom problem has none.
    target : Enclosure
        The chance that a tight bound reaches.
    invalid : bool or None
        Whether the interval lies above δ, which shows the bound invalid. False does not show it valid.
        None for a partial run.
    verdict : {"reached", "refuted", "inconclusive"} or None
        Whether the interval lies above the target, below it or neither. It is about tightness alone: "refuted"
        says that the bound has room to spare. A partial run has none.
    agrees : bool
        False if the interval misses the exact rate, which chance alone does only with the risk.

    Examples
    --------
    >>> from exactbound.tightness import compression_problem, simulate
    >>> finding = simulate(compression_problem(1, 4, "0.1"), seed=1).learner
    >>> finding.invalid, finding.verdict, finding.agrees
    (False, 'refuted', True)
    """

    failures: int
    trials: int
    interval: Interval
    exact: Enclosure | None
    target: Enclosure
    verdict: Verdict | None
    agrees: bool
    invalid: bool | None

    @property
    def rate(self) -> Enclosure | None:
        """failures/trials, or None if no trial was finished."""
        return enclosure(rational(self.failures, self.trials), DIGITS) if self.trials else None


class Levels(NamedTuple):
    """A tight bound fails more often than `target`, and a valid one no more often than `allowed`."""

    target: Enclosure
    allowed: Enclosure


def judge(
    failures: int, trials: int, exact: Enclosure | None, levels: Levels, risk: Enclosure, roundings: int, partial: bool
) -> Finding:
    """The findings rest on the counts alone. One is wrong only if the interval misses the simulated rate."""
    if trials:
        interval = binomial_interval(failures, trials, risk)
    else:
        interval = Interval(bound(ZERO, "lower", DIGITS), bound(ONE, "upper", DIGITS))

    def verdict_on(value: Enclosure) -> Verdict:
        low, high = (enclosure(end, DIGITS) for end in _widened(value, roundings))
        if interval.lower > high:
            return "reached"
        if interval.upper < low:
            return "refuted"
        return "inconclusive"

    verdict = None if partial else verdict_on(levels.target)
    invalid = None if partial else verdict_on(levels.allowed) == "reached"
    agrees = exact is None or verdict_on(exact) == "inconclusive"
    return Finding(failures, trials, interval, exact, levels.target, verdict, agrees, invalid)


def enough_trials(pairs: list[tuple[Enclosure, Enclosure]], risk: Real, roundings: int) -> int | None:
    """A round number of trials at which each rate fails to clear its target with a chance of at most `risk`.

    None if 10^30 are too few, as when a rate equals its target.
    """
    contests = []
    for rate, target in pairs:
        target_low, target_high = _widened(target, roundings)
        # The ends that face each other: a smaller gap only makes a verdict less likely.
        low, high = _widened(rate, roundings)
        if compare(low, target_high) > 0:
            contests.append((low, target_high))
        elif compare(high, target_low) < 0:
            # To refute is to reach the complement of the target with the successes.
            contests.append((high.complement(), target_low.complement()))
        else:
            return None

    def is_enough(index: int) -> bool:
        trials = _candidate(index)
        return all(compare(_chance_of_no_verdict(trials, *contest, risk), risk) <= 0 for contest in contests)

    # The chance is not quite monotone in the trials, but the search only returns a number that it has tested.
    index = first_true(is_enough, 0, 0, _CANDIDATES)
    return _candidate(index) if index < _CANDIDATES else None


def _chance_of_no_verdict(trials: int, rate: Real, target: Real, risk: Real) -> Real:
    # The interval lies above the target just when Pr[X ≥ failures] < risk/2 at the target.
    too_few = first_count(both(risk, HALF).complement(), trials, target, strict=True)
    return cdf(too_few, trials, rate)


def _candidate(index: int) -> int:
    return int((10 + index % 90) * 10 ** (1 + index // 90))


def _widened(probability: Enclosure, roundings: int) -> tuple[Real, Real]:
    """Ends that lie outside the probability by the most that the simulated rate can differ from the exact one."""
    span = (probability._span + Span(-roundings, roundings, -63, 64)).within_unit()
    return rational(span.lo, 1, span.exp), rational(span.hi, 1, span.exp)
