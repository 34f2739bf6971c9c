"""True values as Arb balls, at Arb's current precision. Nothing here uses the library.

A probability comes with its complement, so that both keep their relative accuracy.
"""

import math
from fractions import Fraction
from typing import Any, TypeAlias

from flint import acb, acb_poly, arb, ctx, fmpq

Ball: TypeAlias = Any
Pair: TypeAlias = tuple[Ball, Ball]


def ball(value: Fraction | int) -> Ball:
    return arb(fmpq(value.numerator, value.denominator))


def ends(value: Ball) -> tuple[Fraction, Fraction]:
    middle, radius = (int(man) * Fraction(2) ** int(exp) for man, exp in (value.mid().man_exp(), value.rad().man_exp()))
    return middle - radius, middle + radius


def exact_tail(k: int, m: int, p: Fraction) -> Fraction:
    """Pr[X ≤ k], by its definition."""
    a, b = p.as_integer_ratio()
    return Fraction(sum(math.comb(m, j) * a**j * (b - a) ** (m - j) for j in range(k + 1)), b**m)


def log_of(p: Ball, rest: Ball) -> Ball:
    return (-rest).log1p() if rest < 0.5 else p.log()


def log_choose(m: int, k: int) -> Ball:
    return arb(m + 1).lgamma() - arb(k + 1).lgamma() - arb(m - k + 1).lgamma()


def term(k: int, m: int, p: Ball, q: Ball) -> Ball:
    """Pr[X = k], for 0 < p < 1."""
    return (log_choose(m, k) + k * log_of(p, q) + (m - k) * log_of(q, p)).exp()


def tails(k: int, m: int, p: Ball, q: Ball, bits: int) -> Pair:
    """Pr[X ≤ k] and Pr[X > k], to about `bits` bits."""
    if k < 0 or (k < m and q <= 0):
        return arb(0), arb(1)
    if k >= m or p <= 0:
        return arb(1), arb(0)
    if ((k + 1) * q).mid() >= ((m - k) * p).mid():
        above = term(k + 1, m, p, q) * tail_ratio(m - k - 1, k, p / q, bits)
        return 1 - above, above
    below = term(k, m, p, q) * tail_ratio(k, m - k - 1, q / p, bits)
    return below, 1 - below


def tail_ratio(k: int, n: int, odds: Ball, bits: int) -> Ball:
    """Pr[X ≤ k]/Pr[X = k] for m = k + n + 1, where the terms fall from k downward."""
    if (found := ratio_by_quadrature(k, n, odds, bits)) is not None:
        return found
    total = addend = arb(1)
    negligible = arb((1, -bits - 16))
    for j in range(k):
        ratio = odds * (k - j) / (n + 2 + j)
        addend *= ratio
        if j % 8 == 0 and addend < negligible:
            return total + addend.union(addend / (1 - ratio))
        total += addend
    return total


def ratio_by_quadrature(k: int | Ball, n: int | Ball, odds: Ball, bits: int) -> Ball | None:
    """The tail ratio, or None unless its sum would be long."""
    least = min(float(k), float(n))
    if least <= 40 * bits:
        return None
    slope, decay = float(1 - k * odds / n), 0.7 * (bits + math.log2(float(n)) + 1)
    length = 2.4 * decay / (slope + math.sqrt(slope**2 + 2 * decay * ((1 - slope) ** 2 / float(k) + 1 / float(n))))
    return _integral_up_to(arb(length / float(n)), k, n, odds, bits) if 4 * bits < length < least / 4 else None


def _integral_up_to(reach: Ball, k: int | Ball, n: int | Ball, odds: Ball, bits: int) -> Ball:
    """(n + 1)·∫(1 + ρv)^k·(1 − v)^n dv, by Arb's certified Gauss–Legendre rule up to v = reach."""
    # The two logarithms cancel, so their sum is taken as one series in u = v/reach, for |u| ≤ 2.
    alpha, coefficients, rest = odds * reach, [arb(0)], arb(1)
    while not rest < arb((1, -bits - 16)):
        j = len(coefficients)
        coefficients.append(-(k * (-alpha) ** j + n * reach**j) / j)
        rest = k * (2 * alpha) ** (j + 1) / (1 - 2 * alpha) + n * (2 * reach) ** (j + 1) / (1 - 2 * reach)
    exponent, error = acb_poly(coefficients), acb(arb(0, rest), arb(0, rest))

    def integrand(u: Any, _analytic: bool) -> Any:
        return (exponent(u) + error).exp() if abs(u) < 2 else acb(arb("nan"))

    with ctx.workprec(bits + 32):
        near, edge = (
            acb.integral(integrand, 0, 1, rel_tol=arb((1, -bits)), abs_tol=arb((1, -bits))),
            integrand(acb(1), False),
        )
    # The integrand is log-concave and has fallen below its start, so it is at most `edge` from there on.
    return (n + 1) * (reach * near.real + arb(0).union(edge.real))


def coin_divergence(q: Pair, p: Pair) -> Ball:
    """KL(q‖p), by its definition."""
    if any(b <= 0 < a for a, b in zip(q, p, strict=True)):
        return arb("inf")
    parts = zip((q, q[::-1]), (p, p[::-1]), strict=True)
    return sum((a[0] * (log_of(*a) - log_of(*b)) for a, b in parts if a[0] > 0), arb(0))


def gaussian_tail(x: Ball) -> Ball:
    if x < -100:
        return 1 - gaussian_tail(-x)
    # Far out, Arb's erfc gives only a bound.
    return (x * x / 2).gamma_upper(0.5, regularized=1) / 2 if x > 100 else (x / arb(2).sqrt()).erfc() / 2


def xi(m: int) -> Ball:
    """ξ(m) = 1 + Q(m), where Ramanujan's Q(m) = m!·e^m/(2m^m) − θ, and θ = 1/3 + 4/(135(m + c)).

    The c lies between 2/21 and 8/45, as Ramanujan stated. That leaves a relative error of about
    m^−2.5, so small m are summed by the definition.
    """
    if m <= 300:
        return ball(Fraction(sum(math.comb(m, k) * k**k * (m - k) ** (m - k) for k in range(m + 1)), m**m))
    theta = ball(Fraction(1, 3)) + 4 / (135 * (m + ball(Fraction(2, 21)).union(ball(Fraction(8, 45)))))
    return 1 + (arb(m + 1).lgamma() + m - m * arb(m).log()).exp() / 2 - theta
