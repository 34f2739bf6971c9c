"""The exact chances that a bound fails: for some classifier, and for the one that the learner picks."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactbound.distributions.binomial.recipes import cdf
from exactbound.numerics.expressions import exp, log, multiply, total
from exactbound.numerics.rational import ZERO, rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import Span
from exactbound.tightness.families import Family, fewest_errors
from exactbound.tightness.learner import Rule, preferences


def failure_rate(families: Sequence[Family]) -> Real:
    """1 − ∏ Pr[the classifier's bound holds], since the classifiers err independently."""
    logs = (
        multiply(rational(each.size), log(cdf(each.last_failing, each.examples, each.true_error).complement()))
        for each in families
    )
    return exp(total(logs)).complement()


def learner_failure_rate(families: Sequence[Family], rule: Rule) -> Real:
    any_fails = failure_rate(families)
    same_counts_fail = len({each.last_failing for each in families}) == 1
    if any_fails == ZERO or len(families) == 1 or (rule == "fewest errors" and same_counts_fail):
        return any_fails
    return _LearnerRate(tuple(families), rule, any_fails)


@dataclass(frozen=True, eq=False)
class _LearnerRate(Real):
    """The sum, over failing outcomes in the learner's order, of the chance that each is the first to occur.

    An outcome is a family and the fewest errors in it. Very low counts are merged into a family's first
    outcome, and the sum stops when what is left is negligible. Both steps add their error to the span.
    """

    families: tuple[Family, ...]
    rule: Rule
    any_fails: Real

    def enclose(self, bits: int) -> Span:
        bits += len(self.families).bit_length() + 24
        any_fails = self.any_fails.enclose(bits)
        walks = [fewest_errors(each, each.size, bits, any_fails.magnitude - bits) for each in self.families]
        firsts = [next(walk) for walk in walks]
        nothing = Span.of(0, bits)
        # Merging changes a trial only if some family's fewest errors are below its first count.
        merged = sum((chance for count, chance in firsts if count), nothing)
        failing_left = sum(
            max(each.last_failing + 1 - count, 0) for each, (count, _) in zip(self.families, firsts, strict=True)
        )
        passed = [nothing] * len(walks)
        rate, none_yet = nothing, Span.of(1, bits)
        for index, count in preferences(self.families, self.rule, [count for count, _ in firsts]):
            if not failing_left:
                return rate + merged.either_sign()
            reached = firsts[index][1] if count == firsts[index][0] else next(walks[index])[1]
            # The families are independent, so `none_yet` is the product of their 1 − passed.
            others = none_yet / (1 - passed[index])
            if count <= self.families[index].last_failing:
                rate += others * (reached - passed[index])
                failing_left -= 1
            none_yet, passed[index] = others * (1 - reached), reached
            if (1 - reached).magnitude <= -bits or none_yet.magnitude <= -bits:
                break
        # Given that no outcome so far occurred, every count is larger, so a failure is no likelier than before.
        return rate + merged.either_sign() + (none_yet * any_fails).from_zero()
