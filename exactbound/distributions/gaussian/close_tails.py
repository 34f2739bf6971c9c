"""Sums Gaussian tails at points that lie close together, by one Taylor series. docs/numerics.md has the proof."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import mul
from typing import TypeAlias

from exactbound.distributions.gaussian.kernels import half_erfc
from exactbound.numerics import elementary, mpfr
from exactbound.numerics.span import OutsideDomain, Span

# A span of t, and how many times erfc(t)/2 counts.
Point: TypeAlias = tuple[Span, int]

# Cell i is [i, i + 1]·2^−CELL_BITS.
CELL_BITS = 5
# The series pays for itself with this many points, below this t, and up to this many bits.
_FEWEST_POINTS, _FARTHEST, _MOST_BITS = 8, 16, 400
_GUARD = 12
# The relative precision that a point needs, beyond that of the sum.
POINT_GUARD = _GUARD + 3 * _FARTHEST + 8


def crowded_cells(points: Iterable[Point], bits: int) -> tuple[dict[int, list[Point]], list[Point]]:
    """The points of each cell that is worth a series, and all the others."""
    if bits > _MOST_BITS:
        return {}, list(points)
    cells: defaultdict[int, list[Point]] = defaultdict(list)
    others = []
    for point in points:
        if point[0].magnitude < _FARTHEST.bit_length():
            low, high = point[0].on_grid(-CELL_BITS)
            if 0 <= low == high - 1:
                cells[low].append(point)
                continue
        others.append(point)
    others += [point for members in cells.values() if len(members) < _FEWEST_POINTS for point in members]
    return {cell: members for cell, members in cells.items() if len(members) >= _FEWEST_POINTS}, others


def sum_in_cell(cell: int, points: Sequence[Point], bits: int) -> Span:
    """The sum of times·erfc(t)/2, to about `bits` bits of the same sum with |times|. Each t must lie in the cell."""
    # With the anchor a, erfc(a + h)/2 = erfc(a)/2 − e^(−a²)/√π·∫g over [0, h], for g(v) = e^(−2av − v²) = Σ cₙvⁿ.
    # By Cauchy's estimate on the unit circle, |cₙ| ≤ e^(2a + 1) ≤ 2^growth.
    growth = (3 * cell >> CELL_BITS) + 3
    places = bits + _GUARD + growth
    anchor, terms = Span(cell, cell, -CELL_BITS, places + cell.bit_length()), _terms_for(places)
    ends = [t.on_grid(-places) for t, _ in points]
    start, width = cell << places - CELL_BITS, 1 << places - CELL_BITS
    if cell < 0 or not all(start <= low and high <= start + width for low, high in ends):
        raise OutsideDomain("each point must lie in the cell, at or above 0")
    offsets, repeats = [low - start for low, _ in ends], [times for _, times in points]
    weight = sum(map(abs, repeats))
    # In units of 2^−places, each truncated power falls short of hⁿ by at most 2 more than the widest point's width.
    slack = weight * (max(high - low for low, high in ends) + 2)

    # The terms left out of one integral add up to at most 2^growth·h^(terms + 1).
    integrals = Span(-weight, weight, growth - CELL_BITS * (terms + 1), places)
    before, coefficient, powers = Span.of(0, places), Span.of(1, places), offsets
    for n in range(1, terms + 1):
        moment = sum(map(mul, powers, repeats))
        integrals += coefficient / n * Span(moment - slack, moment + slack, -places, places)
        # g′ = −2(a + v)·g.
        before, coefficient = coefficient, (anchor * coefficient + before) * -2 / n
        powers = [product >> places for product in map(mul, powers, offsets)]
    slope = elementary.exp(-(anchor * anchor)) / mpfr.pi(places).sqrt()
    return half_erfc(anchor, bits + _GUARD) * sum(repeats) - slope * integrals


def _terms_for(places: int) -> int:
    """Any count of at least 1 is sound. This one leaves out about as much as the powers lose."""
    return places // CELL_BITS
