"""The mean of many Gaussian tails, which is the stochastic error in the margin bound."""

import struct
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from exactbound.distributions.compiled import MOST_BITS
from exactbound.distributions.gaussian.close_tails import POINT_GUARD, crowded_cells, sum_in_cell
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
        tails = self._compiled_tails() if bits <= MOST_BITS else None
        if tails is not None:
            value, rest = self._mean_and_rest(tails)
            if value.has_bits(bits) and rest.has_bits(bits):
                return value, rest
        return self._mean_and_rest(self._tails(bits))

    @property
    def _surplus(self) -> int:
        return sum(times for _, times in self.terms)

    def _mean_and_rest(self, tails: Span) -> tuple[Span, Span]:
        """From the sum of times·Pr[Z > scale·x] over the terms."""
        surplus = self._surplus
        # Each negative value adds 1 less its tail, and each 0 adds 1/2.
        value = tails + Span(self.count - surplus, self.count - surplus, -1, tails.bits)
        rest = Span(self.count + surplus, self.count + surplus, -1, tails.bits) - tails
        return value / self.count, rest / self.count

    def _compiled_tails(self) -> Span | None:
        """That sum, as closely as the compiled kernel finds it, if it knows every tail."""
        # Loading it fills its tables, which `import exactbound` should not wait for.
        from exactbound.float64 import kernel

        if kernel.active is None:
            return None
        sizes = _rows(kernel.ball_of(size) for size, _ in self.terms)
        points, balls = (_rows([kernel.UNKNOWN] * len(self.terms)) for _ in range(2))
        kernel.active.enclose("multiply", points, sizes, _rows([kernel.ball_of(self.scale)]))
        kernel.active.enclose("gaussian_tail", balls, points)
        tails = Span.of(0, kernel.BALL_BITS)
        for ball, (_, times) in zip(struct.iter_unpack("4d", balls), self.terms, strict=True):
            tail = kernel.span_of(ball)
            if tail is None:
                return None
            tails += tail * times
        return tails

    def _tails(self, bits: int) -> Span:
        """That sum, closely enough for `bits` bits of the mean."""
        bits += self.count.bit_length() + 4
        work = bits + max(8 + 2 * min(max(self.scale.enclose(8).magnitude, 0), 330), POINT_GUARD)
        factor = self.scale.enclose(work) * Span(1, 1, -1, work).sqrt()
        cells, points = crowded_cells(((size.enclose(work) * factor, times) for size, times in self.terms), bits)
        tails = sum((sum_in_cell(cell, members, bits) for cell, members in cells.items()), Span.of(0, bits))
        # Tails far below the sum need few bits. Unless all values have one sign, the sum is at least 1/2.
        squares = [min(t.guess(), 1e100) ** 2 for t, _ in points]
        crowded = [members[0][0].guess() ** 2 for members in cells.values()]
        nearest = min(squares + crowded) if abs(self._surplus) == self.count else 0.0
        for (t, times), square in zip(points, squares, strict=True):
            spare = int(1.44 * (square * (1 - 1e-12) - nearest))
            tails += half_erfc(t, max(bits - max(spare, 0), min(bits, _LEAST_BITS))) * times
        return tails


def _rows(balls: Iterable[tuple[float, ...]]) -> "memoryview[float]":
    """A buffer of balls for the kernel, without NumPy, which is slow to load."""
    numbers = array("d", chain.from_iterable(balls))
    return memoryview(numbers).cast("B").cast("d", (len(numbers) // 4, 4))
