"""Classifiers that err independently, and the distribution of their error counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactbound.distributions.binomial.kernels.terms_and_tails import guard_bits, tails, term
from exactbound.errors import Undecided
from exactbound.inputs import read_real
from exactbound.numerics.elementary import expm1, log1p
from exactbound.numerics.precision import compare
from exactbound.numerics.rational import ONE, ZERO
from exactbound.numerics.real import Real
from exactbound.numerics.search import first_true
from exactbound.numerics.span import Span
from exactbound.results.enclosure import Bound


@dataclass(frozen=True, eq=False)
class Family:
    """`size` classifiers with one true error and one bound, each judged on `examples` examples.

    `bound` takes an error count. The true error lies above it for the counts up to `last_failing`, which may be −1.
    """

    size: int
    examples: int
    true_error: Real
    bound: Callable[[int], Bound]
    last_failing: int


def judged_family(size: int, examples: int, true_error: Real, bound: Callable[[int], Bound], guess: int) -> Family:
    """Find the failing counts by certified comparisons. A bound grows with the count, so they come first."""

    def holds(count: int) -> bool:
        return compare(true_error, read_real("bound", bound(count))) <= 0

    return Family(size, examples, true_error, bound, first_true(holds, guess, 0, examples + 1) - 1)


def fewest_errors(family: Family, members: int, bits: int, floor: int) -> Iterator[tuple[int, Span]]:
    """Successive counts j, each with Pr[the fewest errors among `members` of the family are at most j].

    The first j is 0, or has a chance below 2^floor. The last has a chance above 1 − 2^−bits.
    """
    n = family.examples
    if family.true_error in (ZERO, ONE):
        certain_count = n if family.true_error == ONE else 0
        yield certain_count, Span.of(1, bits)
        return
    # Twice the bits, so that the chance of more errors keeps as many after its subtraction from 1.
    rough = guard_bits(n) + 32
    work = rough + 2 * bits
    p, q = (part.at(work) for part in family.true_error.split(work))

    def is_likely(count: int) -> bool:
        # The union bound: the fewest are at most j with a chance of at most members·Pr[X ≤ j].
        return (tails(count, n, p.at(rough), q.at(rough), 16)[0] * members).magnitude > floor

    count = max(first_true(is_likely, family.last_failing, 0, n) - 1, 0)
    at_most, exactly, odds = tails(count, n, p, q, work)[0], term(count, n, p, q), p / q
    while count < n:
        chance = _any_of(members, at_most, bits)
        yield count, chance
        if (1 - chance).magnitude <= -bits:
            return
        exactly = exactly * odds * (n - count) / (count + 1)
        at_most += exactly
        count += 1
    yield n, Span.of(1, work)


def word_below(chance: Span) -> int:
    """A 64-bit word that a uniform one falls below with this chance, less at most 2^−63."""
    low, high = chance.on_grid(-64)
    if high - low > 2:
        raise Undecided("could not enclose a sampling probability to 64 bits")
    return min(max(low, 0), 2**64 - 1)


def _any_of(members: int, chance: Span, bits: int) -> Span:
    """1 − (1 − chance)^members."""
    if members == 1:
        return chance.within_unit()
    rest = 1 - chance
    if rest.magnitude <= -bits:
        # The result lies between the chance and 1.
        return 1 - rest.from_zero().within_unit()
    exponent = log1p(-chance) * members
    if (exponent + bits).hi < 0:
        # e^x < 2^−bits/2 for x < −bits.
        return 1 - Span(0, 1, -bits - 1, chance.bits)
    return -expm1(exponent)
