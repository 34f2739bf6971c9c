"""The three rules of calculus that the checker knows. Each trades a claim for simpler claims that imply it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from proofs.checker.calculus import at, continuous, d
from proofs.checker.domains import Range
from proofs.checker.functions import ln
from proofs.checker.terms import Claim, Operand, Term, term


@dataclass(frozen=True)
class Rule:
    text: str
    premises: Callable[[Claim, Sequence[Range]], list[Claim]]


logarithms = Rule(
    "taking logarithms", lambda claim, _: [replace(claim, larger=ln(claim.larger), smaller=ln(claim.smaller))]
)


def slope(x: Term, operand: Operand) -> Rule:
    """The gap is at least 0 at the point, and does not fall on the way from there to x."""
    point = term(operand)

    def premises(claim: Claim, given: Sequence[Range]) -> list[Claim]:
        return [*_starting_at(x, point, claim, given), (x - point) * d(claim.gap, x) >= 0]

    return Rule(f"the sign of the slope away from {x.text} = {point.text}", premises)


def convexity(x: Term, operand: Operand) -> Rule:
    """The gap is convex, and is at least 0 at a point where it is flat."""
    point = term(operand)

    def premises(claim: Claim, given: Sequence[Range]) -> list[Claim]:
        flat = at(d(claim.gap, x), x, point) == 0
        return [*_starting_at(x, point, claim, given), flat, d(claim.gap, x, 2) >= 0]

    return Rule(f"convexity about {x.text} = {point.text}", premises)


def _starting_at(x: Term, point: Term, claim: Claim, given: Sequence[Range]) -> list[Claim]:
    """The claim holds at the point, and the whole way from there to x is among the values given.

    Each rule also takes a derivative at all of those values, which shows that the gap is smooth there. The point may
    be an end that is left out, so the gap must be continuous at it.
    """
    way = given[-1] if given else None
    if way is None or way.x is not x or way.is_whole or claim.sign != "nonnegative":
        raise ValueError(f"this rule proves only ≤ and ≥, with {x.text} real and given last")
    inside = []
    if way.low is not None:
        inside.append(point >= way.low)
    if way.high is not None:
        inside.append(point <= way.high)
    return [*inside, d(point, x) == 0, at(continuous(claim.gap, x), x, point) >= 0]
