"""The mean of many Gaussian tails, which is the stochastic error in the margin bound."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from exactbound.distributions.gaussian.kernels import half_erfc
from exactbound.numerics.domains import is_positive
from exactbound.numerics.expressions import negate
from exactbound.numerics.rational import HALF, ZERO, Rational
from exactbound.numerics.real import Probability, Real
from exactbound.numerics.span import OutsideDomain, Span

_LEAST_BITS = 16


def mean_tail(scale: Rational, above: Mapping[Real, int], below: Mapping[Real, int], count: int) -> Real:
    """The mean of Pr[Z > scale·x] over `count` values x.

    `above` counts the positive values and `below` the negative ones; the others are 0.
    """
    repeats = [*above.values(), *below.values()]
    if count < max(sum(repeats), 1) or min(repeats, default=0) < 0:
        raise OutsideDomain("a mean needs at least one value, and `count` must cover them all")
    # The tails at x and −x add up to 1, as two tails at 0 do. So only the surplus of either sign matters.
    surplus = Counter(above)
    surplus.subtract({negate(x): times for x, times in below.items()})
    terms = tuple((size, times) for size, times in surplus.items() if times and size != ZERO)
    return MeanTail(scale, terms, count) if terms else HALF


@dataclass(frozen=True)
class MeanTail(Probability):
    """Each term is a size x > 0, and how many more values are x than are −x."""

    scale: Rational
    terms: tuple[tuple[Real, int], ...]
    count: int

    def __post_init__(self) -> None:
        if not (is_positive(self.scale) and all(is_positive(size) for size, _ in self.terms)):
            raise OutsideDomain("the scale and the sizes must be finite and above 0")
        if not 0 < sum(abs(times) for _, times in self.terms) <= self.count:
            raise OutsideDomain("a MeanTail needs at least one value, and `count` must cover them all")

    def split(self, bits: int) -> tuple[Span, Span]:
        bits += self.count.bit_length() + 4
        work = bits + 8 + 2 * min(max(self.scale.enclose(8).magnitude, 0), 330)
        factor = self.scale.enclose(work) * Span(1, 1, -1, work).sqrt()
        points = [(size.enclose(work) * factor, times) for size, times in self.terms]
        surplus = sum(times for _, times in points)
        # Tails far below the sum need few bits. Unless all values have one sign, the sum is at least 1/2.
        squares = [min(t.guess(), 1e100) ** 2 for t, _ in points]
        nearest = min(squares) if abs(surplus) == self.count else 0.0
        tails = Span.of(0, bits)
        for (t, times), square in zip(points, squares, strict=True):
            spare = int(1.44 * (square * (1 - 1e-12) - nearest))
            tails += half_erfc(t, max(bits - max(spare, 0), min(bits, _LEAST_BITS))) * times
        # Each negative value adds 1 less its tail, and each 0 adds 1/2.
        value = tails + Span(self.count - surplus, self.count - surplus, -1, bits)
        rest = Span(self.count + surplus, self.count + surplus, -1, bits) - tails
        return value / self.count, rest / self.count
