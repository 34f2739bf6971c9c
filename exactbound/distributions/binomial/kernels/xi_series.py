"""ξ(m) for a large m, by Laplace's method: ξ(m) = m²·∫t·u(t)·e^(−mt²/2) dt, where u − ln(1 + u) = t²/2."""

from functools import cache
from typing import Any

from gmpy2 import mpq

from exactbound.numerics import mpfr
from exactbound.numerics.span import Span

_PLACES = 256
_MOST_DEGREE = 63


def xi_by_series(m: int, bits: int) -> Span | None:
    """ξ(m) to within about 2^−bits, or None if the series cannot give that in a few terms."""
    places = bits + 8
    if places > _PLACES:
        return None
    # The polynomial of an odd degree N is within 3t·(2t)^N of u, which integrates to 3·2^N·μ_(N+1).
    degree, left_out = 1, 12 << places
    while left_out >> 8:
        if degree == _MOST_DEGREE or degree + 3 > m:
            return None
        left_out = left_out * 4 * (degree + 3) // m + 1
        degree += 2
    odd, even = _horner(m, degree, places), _horner(m, degree - 1, places)
    # The first two moments are μ_1 = √(πm/2) and μ_2 = 2.
    root = (mpfr.pi(places) * m).scaled(-1).sqrt()
    return odd * root + even.scaled(1) + Span(-left_out, left_out, -places, places)


def _horner(m: int, degree: int, places: int) -> Span:
    """Σ c_j·μ_j over j = degree, degree − 2, … down to 1 or 2, over the last μ_j. Here μ_(j+2) = (j + 2)·μ_j/m."""
    total = 0
    for j in range(degree, 0, -2):
        total = (_scaled_coefficient(j) >> _PLACES - places) + total * (j + 2) // m
    # Each step rounds down twice, and amplifies no earlier error.
    return Span(total, total + degree + 1, -places, places)


@cache
def _scaled_coefficient(j: int) -> int:
    c = _coefficient(j)
    return int((c.numerator << _PLACES) // c.denominator)


@cache
def _coefficient(j: int) -> Any:
    """c_j in u = Σ c_j·t^j, exactly, from u·u′ = t·(1 + u)."""
    if j == 1:
        return mpq(1)
    products = sum((_coefficient(i) * _coefficient(j + 1 - i) for i in range(2, j)), mpq(0))
    return _coefficient(j - 1) / (j + 1) - products / 2
