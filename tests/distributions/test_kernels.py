"""The kernels at a few bits of precision, where a missing error term is as large as the enclosure."""

import math
from fractions import Fraction
from random import Random

import pytest
from flint import arb

from exactbound.distributions.binomial.kernels import tail_ratio, tail_root
from exactbound.distributions.binomial.kernels.terms_and_tails import tails, term
from exactbound.distributions.binomial.xi import Xi
from exactbound.distributions.gaussian import kernels as gaussian_kernels
from exactbound.distributions.gaussian.mean_tail import mean_tail
from exactbound.distributions.kl import kernels as kl_root
from exactbound.numerics.rational import rational
from exactbound.numerics.span import Imprecise, OutsideDomain, Span
from stress import oracles
from stress.oracles import ball
from tests.spans import answered, around, ball_ends, ends, holds, random_span

pytestmark = pytest.mark.usefixtures("fine_arb", "no_compiled_kernel")


def true_ratio(k, n, odds):
    return oracles.tail_ratio(k, n, odds, 200)


def outer_case(rng, most=600):
    k, n = rng.randint(1, most), rng.randint(1, most)
    return k, n, max(int(256 * n / k * rng.choice((1, 1, 0.97, rng.random()))), 0), 8


def test_the_sum():
    rng = Random(0)
    for _ in range(1500):
        k, n, mantissa, shift = outer_case(rng, rng.choice((5, 600, 10**5)))
        result = tail_ratio.by_sum(k, n, mantissa, shift, rng.randint(1, 14))
        assert holds(result, true_ratio(k, n, arb((mantissa, -shift)))), (k, n, mantissa)


def test_the_integral_with_ranges_too_short_and_too_long():
    rng, judged = Random(1), 0
    for _ in range(2500):
        k, n, mantissa, shift = outer_case(rng)
        length, bits = rng.randint(1, rng.choice((60, 600))), rng.randint(4, 24)
        if result := answered(tail_ratio.by_integral, k, n, mantissa, shift, length, bits):
            judged += 1
            assert holds(result, true_ratio(k, n, arb((mantissa, -shift)))), (k, n, mantissa, length, bits)
    assert judged > 500


def worst_series(rng):
    """A stand-in for `density_series` whose polynomial errs by nearly all that its stated error allows."""

    def series(k, n, alpha, beta, bits):
        a, b = Fraction(*alpha), Fraction(*beta)
        exact = [
            sum(math.comb(k, i) * a**i * math.comb(n, j - i) * (-b) ** (j - i) for i in range(j + 1)) * 2**bits
            for j in range(k + n + 1)
        ]
        # |P − g| may be E·max(g, 1). A shift by s and a scaling by 1 + t stay within that if |s| + |t| ≤ E.
        error = 2**bits >> rng.randint(2, 6)
        shift, scale = rng.choice(((1, 0), (-1, 0), (0, 1), (0, -1)))
        exact = [c * (1 + Fraction(scale * error, 2**bits)) for c in exact]
        exact[0] += shift * error
        return [round(c) for c in exact], error + len(exact)

    return series


def test_the_integral_allows_for_the_worst_polynomial(monkeypatch):
    rng, judged = Random(2), 0
    monkeypatch.setattr(tail_ratio, "density_series", worst_series(rng))
    for _ in range(900):
        k, n, mantissa, shift = outer_case(rng, 16)
        if result := answered(tail_ratio.by_integral, k, n, mantissa, shift, rng.randint(1, n), 30):
            judged += 1
            assert holds(result, true_ratio(k, n, arb((mantissa, -shift))))
    assert judged > 100


def test_the_ratio_covers_a_range_of_odds():
    rng, judged = Random(3), 0
    for _ in range(3000):
        k, n = rng.randint(1, rng.choice((3, 30))), rng.randint(1, rng.choice((30, 3000)))
        odds = random_span(rng, exponents=(-22, 0), signed=False)
        assert tail_ratio.is_outer(k, n, odds) == (k * ends(odds)[0] <= n)
        if result := answered(tail_ratio.tail_ratio, k, n, odds, rng.randint(2, 12)):
            judged += 1
            for rho in ends(odds):
                exact = sum(Fraction(math.perm(k, i), math.perm(n + 1 + i, i)) * rho**i for i in range(k + 1))
                assert holds(result, exact), (k, n, odds)
    assert judged > 1500


def test_terms_and_tails():
    rng, judged = Random(4), 0
    for _ in range(1500):
        m, p, bits = rng.randint(1, 60), Fraction(rng.randint(1, 998), 999), rng.randint(8, 20)
        k, spans = rng.randrange(m), (around(p, bits), around(1 - p, bits))
        below = oracles.exact_tail(k, m, p)
        assert holds(term(k, m, *spans), math.comb(m, k) * p**k * (1 - p) ** (m - k))
        if found := answered(tails, k, m, *spans, rng.randint(2, 12)):
            judged += 1
            assert holds(found[0], below) and holds(found[1], 1 - below)
    assert judged > 1000


@pytest.mark.parametrize("misled", [False, True])
def test_the_root_whatever_the_guess(misled, monkeypatch):
    rng, judged, guess = Random(5), 0, tail_root.log_odds_shift
    if misled:
        monkeypatch.setattr(tail_root, "log_odds_shift", lambda *given: guess(*given) + rng.gauss(0, 0.5))
    for _ in range(1000):
        m, p, bits = rng.randint(1, 60), Fraction(rng.randint(1, 998), 999), rng.randint(3, 16)
        k = rng.randrange(m)
        level = oracles.exact_tail(k, m, p)
        if found := answered(tail_root.tail_root, k, m, around(level, bits + 4), around(1 - level, bits + 4), bits):
            judged += 1
            assert holds(found[0], p) and holds(found[1], 1 - p), (k, m, p, bits)
    assert judged > 900


@pytest.mark.parametrize("fault", [None, "polynomial", "search"])
def test_the_step_to_the_root(fault, monkeypatch):
    rng, judged, newton = Random(6), 0, tail_root._newton
    if fault == "polynomial":
        monkeypatch.setattr(tail_root, "density_series", worst_series(rng))
    if fault == "search":
        monkeypatch.setattr(tail_root, "_newton", lambda c, _, bits: newton(c, rng.randint(-4, 4) << bits - 3, bits))
    for _ in range(800):
        k, n = (rng.randint(1, 6 if fault == "polynomial" else 16) for _ in range(2))
        odds, area = random_span(rng, exponents=(-10, -3), signed=False).lower(), random_span(rng, exponents=(-18, -8))
        if found := tail_root.solve_nearby(k, n, odds, area, rng.randint(1, 12)):
            judged += 1
            rho = ends(odds)[0]
            density = [
                sum(math.comb(k, i) * rho**i * math.comb(n, j - i) * (-1) ** (j - i) for i in range(j + 1))
                for j in range(k + n + 1)
            ]
            low, high = (sum(c * y ** (j + 1) / (j + 1) for j, c in enumerate(density)) for y in ends(found))
            assert low <= ends(area)[0] and ends(area)[1] <= high, (k, n, odds, area)
    assert judged > 200


@pytest.mark.parametrize("misled", [False, True])
def test_the_kl_root_whatever_the_guess(misled, monkeypatch):
    rng, judged, guess = Random(7), 0, kl_root.kl_drop
    if misled:
        monkeypatch.setattr(kl_root, "kl_drop", lambda *given: guess(*given) * rng.lognormvariate(0, 0.3))
    for _ in range(1500):
        q, work = Fraction(rng.randint(1, 998), 999), rng.choice((6, 10, 60))
        budget = random_span(rng, exponents=(-20, -6), signed=False).at(work)
        if found := answered(kl_root.kl_root, around(q, work), around(1 - q, work), budget, rng.randint(0, 8)):
            judged += 1
            rate, (low, high), (least, most) = (ball(q), ball(1 - q)), ball_ends(found[0]), ball_ends(found[1])
            for p in (low, 1 - most):
                assert p <= rate[0] or oracles.coin_divergence(rate, (p, 1 - p)) < ball_ends(budget)[0]
            for p in (high, 1 - least):
                assert p > rate[0] and oracles.coin_divergence(rate, (p, 1 - p)) > ball_ends(budget)[1]
    assert judged > 800


def test_the_kl_root_beyond_the_limit_is_only_bounded():
    half = Span(1, 1, -1, 20)
    _, rest = kl_root.kl_root(half, half, Span(1, 1, 700, 20), 20)
    assert rest.lo == 0 < rest.hi


def test_the_gaussian_tail():
    rng, judged = Random(8), 0
    for _ in range(4000):
        t = random_span(rng, exponents=rng.choice(((-22, -6), (-9, 0))), signed=False)
        if result := answered(gaussian_kernels.half_erfc, t, rng.randint(2, 14)):
            judged += 1
            assert all(holds(result, oracles.gaussian_tail(end * arb(2).sqrt())) for end in ball_ends(t)), t
    assert judged > 3500
    with pytest.raises(Imprecise):
        gaussian_kernels.half_erfc(Span(-1, 1, 0, 8), 8)


def test_the_gaussian_inverse():
    rng, judged = Random(8), 0
    for _ in range(3000):
        small = random_span(rng, exponents=(-24, -11), signed=False)
        if rng.random() < 0.5:
            small = small.lower()
        other = Span(1, 1, -1, 80) - small.at(80)
        level, gap = rng.choice([(small.at(80), other), (other, small.at(80))])
        if min(small.lo, other.lo) > 0 and (
            result := answered(gaussian_kernels.tail_root, level, gap, rng.randint(1, 14))
        ):
            judged += 1
            assert all(holds(result, (2 * end).erfcinv() * arb(2).sqrt()) for end in ball_ends(level)), level
    assert judged > 2500
    with pytest.raises(OutsideDomain):
        gaussian_kernels.tail_root(Span(1, 1, -1, 8), Span.of(0, 8), 8)


def test_the_gaussian_inverse_next_to_zero_allows_for_its_cubic_term(monkeypatch):
    # A finer π leaves that term as the only source of width.
    fine_pi = gaussian_kernels.mpfr.pi(200)
    monkeypatch.setattr(gaussian_kernels.mpfr, "pi", lambda _: fine_pi)
    gap = Span(1, 1, -20, 200)
    assert holds(
        gaussian_kernels.tail_root(Span(1, 1, -1, 200) - gap, gap, 10), (arb(2) ** -19).erfinv() * arb(2).sqrt()
    )


@pytest.mark.parametrize("guess", [0.001, 0.3, 0.62, 0.7, 0.75, 2.0, 50.0])
def test_the_gaussian_inverse_holds_from_a_poor_guess(guess, monkeypatch):
    monkeypatch.setattr(gaussian_kernels, "normal_quantile", lambda _: guess)
    quarter = Span(1, 1, -2, 80)
    for bits in range(1, 20):
        assert holds(gaussian_kernels.tail_root(quarter, quarter, bits), arb(0.5).erfcinv() * arb(2).sqrt())


def test_the_mean_of_gaussian_tails():
    rng = Random(9)
    for _ in range(300):
        values, mu = [rng.randint(rng.choice((-9, 1)), 9) for _ in range(5)], rng.randint(1, 40)
        above, below = ({rational(x, 9): values.count(x) for x in values if x * way > 0} for way in (1, -1))
        found = mean_tail(rational(mu), above, below, 5).split(rng.randint(2, 30))
        for span, way in zip(found, (1, -1), strict=True):
            assert holds(span, sum(oracles.gaussian_tail(arb(way * mu * x) / 9) for x in values) / 5)


@pytest.mark.parametrize("m", [1, 2, 3, 7, 100, 300, 10**30, 10**60])
def test_xi(m):
    for method in (Xi(m).enclose, Xi(m)._by_tail_ratio):
        assert all(holds(method(bits), oracles.xi(m)) for bits in (*range(1, 12), 100))
    if m <= 300:
        assert ball(Xi(m).expanded().as_fraction()).overlaps(oracles.xi(m))
