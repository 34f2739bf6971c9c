"""The kernels that serve some 30 digits, at a few bits, where a missing error term is as large as the enclosure."""

import math
from fractions import Fraction
from itertools import accumulate
from operator import mul
from random import Random

import pytest
from flint import arb

from exactbound.distributions.binomial.kernels import close_root, fraction, stirling, xi_series
from exactbound.distributions.binomial.kernels.tail_root import tail_root
from exactbound.distributions.kl.kernels import narrowed_root
from exactbound.numerics.span import OutsideDomain, Span
from stress import oracles
from stress.oracles import ball
from tests.spans import answered, around, ends, holds, random_span

pytestmark = pytest.mark.usefixtures("fine_arb")


def exact_term(k, m, p):
    return math.comb(m, k) * p**k * (1 - p) ** (m - k)


def exact_fraction(k, m, p, first):
    value = m * p - k + k * (2 - p)
    for j in range(k - 1, first - 1, -1):
        value = m * p - k + j * (2 - p) + (j + 1) * (k - j) * (1 - p) / value
    return value


@pytest.fixture
def coarse_kernel(monkeypatch):
    """A stand-in for the compiled fraction, whose spans have the true value at one end, or nearly."""
    rng = Random(0)

    def far(call, _):
        _, k, m, p, q, first = call
        p = ends(p)[0].limit_denominator(10**9)
        assert holds(q, 1 - p)
        span, width = around(exact_fraction(k, m, p, first), 40), 1 << rng.randint(0, 38)
        return Span(*rng.choice([(span.lo - width, span.hi), (span.lo, span.hi + width)]), span.exp, 40)

    monkeypatch.setattr(fraction, "full_span", far)


def test_the_fraction(coarse_kernel):
    rng, judged = Random(1), 0
    for _ in range(3000):
        m, hit, miss = rng.randint(1, 14), rng.randint(1, 6), rng.randint(1, 6)
        k, p = rng.randrange(m), Fraction(hit, hit + miss)
        if m * p > k:
            judged += 1
            found = fraction.inverse_hazard(k, m, hit, miss, rng.randint(0, k), rng.choice((1, 3, 6, 12, 30)))
            assert holds(found, oracles.exact_tail(k, m, p) / ((m - k) * p * exact_term(k, m, p))), (k, m, p)
    assert judged > 1000


@pytest.mark.parametrize("arguments", [(5, 10, 1, 1, 0), (3, 10, 1, 1, 4), (3, 10, 1, 0, 3), (3, 10, 1, 1, -1)])
def test_the_fraction_refuses_what_its_proof_excludes(arguments):
    with pytest.raises(OutsideDomain):
        fraction.inverse_hazard(*arguments, 20)


def test_stirlings_rest():
    for n in (*range(1, 70), 1000, 10**15):
        truth = arb(n + 1).lgamma() - (2 * arb.pi() * n).log() / 2 - n * (arb(n).log() - 1)
        for places in (*range(1, 193, 3), 192):
            middle, radius = stirling.rest(n, places)
            assert abs(truth * 2**places - middle) < radius <= 40, (n, places)


def test_a_short_stirling_series_allows_for_what_it_leaves_out(monkeypatch):
    stirling.rest(32, 8)
    monkeypatch.setattr(stirling, "_TERMS", 2)
    middle, radius = stirling.rest(32, 60)
    assert abs((arb(33).lgamma() - (64 * arb.pi()).log() / 2 - 32 * (arb(32).log() - 1)) * 2**60 - middle) < radius


def test_a_multiple_of_a_logarithm():
    rng = Random(2)
    for _ in range(6000):
        count, above, below = (rng.randint(1, rng.choice((4, 40, 4000))) for _ in range(3))
        places = rng.randint(0, 12)
        low, high = stirling._scaled_log(count, above, below, places)
        assert low <= count * (arb(above) / below).log() * 2**places <= high, (count, above, below, places)


def test_a_logarithm_allows_for_its_rounded_argument(monkeypatch):
    # This stands for a logarithm just below a whole unit, which the rounding of the argument may have crossed.
    monkeypatch.setattr(stirling.mpfr, "at_point", lambda *given: Span(*[(1 << given[3]) - 1] * 2, -given[3], 99))
    assert stirling._scaled_log(1, 3, 1, 0)[1] > 1


@pytest.mark.parametrize("fault", [False, True])
def test_the_term_and_its_peak(fault, monkeypatch):
    rng, rest = Random(3), stirling.rest

    def worst_rest(n, places):
        (middle, radius), error = rest(n, places), rng.choice((0, 0, 1 << places - 3))
        return middle + rng.choice((-error, error)), radius + error

    if fault:
        monkeypatch.setattr(stirling, "rest", worst_rest)
    for _ in range(1000):
        m, hit, bits = rng.randint(2, 90), rng.randint(1, 63), rng.choice((-4, 0, 5, 100, stirling.MOST_BITS))
        k = rng.randint(1, m - 1)
        assert holds(stirling.term_at(k, m, hit, 6, bits), exact_term(k, m, Fraction(hit, 64))), (k, m, hit, bits)
        assert holds(stirling.peak(k, m, bits), exact_term(k, m, Fraction(k, m))), (k, m, bits)


def test_the_root_in_the_peak(monkeypatch):
    # With no other source of width, a single unit shows.
    monkeypatch.setattr(stirling, "exp", lambda _: Span(1 << 20, 1 << 20, -20, 99))
    monkeypatch.setattr(stirling, "_over_root_two_pi", lambda: Span(1, 2, 0, 99))
    for m in range(3, 60):
        low, high = ends(stirling.peak(1, m, 2))
        assert low**2 <= Fraction(m, m - 1) <= (high / 2) ** 2


def test_the_linear_step():
    rng, judged = Random(4), 0
    for _ in range(3000):
        area = random_span(rng, exponents=(-20, -2)).at(200)
        slope, bend = (rng.getrandbits(rng.randint(0, 12)) for _ in range(2))
        if found := close_root.step_for(area, slope, bend):
            judged += 1
            least, most = ends(area)
            reach = 2 * Fraction(2) ** area.magnitude
            eta = slope * reach + bend * reach**2
            assert reach <= Fraction(1, 2) and eta <= Fraction(1, 2)
            assert holds(found, least - eta * reach) and holds(found, most + eta * reach)
    assert judged > 500
    assert close_root.step_for(Span(1, 1, -2, 8), 0, 0) is None


def test_a_distant_anchor_or_very_few_bits_raise_nothing():
    assert close_root.root_from(3, 2**53 - 2, Span(1, 1, -4, 60), 2**20 // 14, 20, 60) is None
    for bits in range(1, 7):
        root = tail_root(5, 100, Span(1, 1, -4, 12), Span(15, 15, -4, 12), bits)[0]
        assert oracles.exact_tail(5, 100, ends(root)[1]) <= Fraction(1, 16) <= oracles.exact_tail(5, 100, ends(root)[0])


def test_the_root_from_any_anchor(coarse_kernel, monkeypatch):
    rng, judged, steps, step_for = Random(5), 0, [], close_root.step_for
    monkeypatch.setattr(close_root, "step_for", lambda *given: steps.append(given) or step_for(*given))
    monkeypatch.setattr(close_root, "steps_for", lambda k, *_: rng.choice((k, rng.randint(0, k))))
    for _ in range(1500):
        m, p, places = rng.randint(2, 60), Fraction(rng.randint(1, 998), 999), rng.randint(5, 24)
        k, hit = rng.randint(1, m - 1), int(p * 2**places) + rng.randint(-1, 2)
        if not k << places < m * hit < m << places:
            with pytest.raises(OutsideDomain):
                close_root.root_from(k, m, Span(1, 1, -2, 8), hit, places, 8)
            continue
        level = around(oracles.exact_tail(k, m, p), rng.choice((12, 80)))
        if found := close_root.root_from(k, m, level, hit, places, rng.choice((2, 10, 60))):
            judged += 1
            assert holds(found[0], p) and holds(found[1], 1 - p), (k, m, p, hit, places)
            (_, slope, bend), anchor = steps[-1], Fraction(hit, 2**places)
            assert slope >= abs(k * (1 - anchor) - (m - k - 1) * anchor)
            assert bend >= k * (1 - anchor) ** 2 + (m - k - 1) * anchor**2
    assert judged > 300


def hull(low, high):
    return Span(math.floor(low * 2**60), math.ceil(high * 2**60), -60, 60)


def test_the_narrowed_kl_root():
    rng, judged = Random(6), 0
    for _ in range(1000):
        q, p = sorted(Fraction(each, 999) for each in rng.sample(range(1, 999), 2))
        q /= rng.choice((1, 1000))
        divergence = oracles.coin_divergence((ball(q), ball(1 - q)), (ball(p), ball(1 - p)))
        work, budget = rng.choice((8, 16, 80)), around(oracles.ends(divergence)[0], 100)
        root = around(p, rng.randint(3, 12)), around(1 - p, rng.randint(3, 12))
        # The root may lie at the far end of a wide span.
        root = rng.choice((root, (hull(p / 2, p), hull((1 - p) / 2, 1 - p))))
        if found := answered(narrowed_root, around(q, work), around(1 - q, work), budget, root):
            judged += 1
            assert holds(found[0], p) and holds(found[1], 1 - p), (q, p)
    assert judged > 600


@pytest.mark.parametrize("m", [60, 200, 1000, 3000, 10**4, 10**30, 10**60])
def test_the_series_for_xi(m):
    truth = oracles.xi(m) if m > 10**4 else sum(accumulate((arb(m - i) / m for i in range(m)), mul), arb(1))
    found = [span for bits in range(0, 160, 3) if (span := xi_series.xi_by_series(m, bits))]
    assert found and all(holds(span, truth) for span in found)


def test_the_series_for_xi_allows_for_all_that_its_proof_cannot_exclude(monkeypatch):
    degrees = []
    monkeypatch.setattr(xi_series, "_horner", lambda _, degree, places: degrees.append(degree) or Span.of(0, places))
    for m in (*range(1, 200), 10**4, 10**9):
        for bits in (0, 3, 10, 60):
            if found := xi_series.xi_by_series(m, bits):
                degree = degrees[-2]
                left_out = Fraction(3 * 2**degree * math.prod(range(2, degree + 2, 2)), m ** (degree // 2))
                assert degree <= m and holds(found, left_out) and holds(found, -left_out)
    assert len(degrees) > 400


def test_the_sums_in_the_series_for_xi():
    coefficients = [Fraction(*map(int, xi_series._coefficient(j).as_integer_ratio())) for j in range(1, 21)]
    assert coefficients[:5] == [1, Fraction(1, 3), Fraction(1, 36), Fraction(-1, 270), Fraction(1, 4320)]
    for m in (20, 21, 50):
        for degree in range(1, 21):
            exact = Fraction(0)
            for j in range(degree, 0, -2):
                exact = coefficients[j - 1] + exact * (j + 2) / m
            assert all(holds(xi_series._horner(m, degree, places), exact) for places in range(3, 40))
