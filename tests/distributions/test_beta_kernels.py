"""The beta's kernels at a few bits: each holds the truth, and allows for all that docs/beta.md cannot exclude."""

import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import arb, ctx
from gmpy2 import mpq

from exactbound.distributions.beta.kernels import hazard, power_series, root, shapes, tails
from exactbound.distributions.binomial.kernels import tail_ratio, tail_root
from exactbound.numerics.span import Imprecise, OutsideDomain, Span
from stress import betas
from stress.oracles import ball
from tests.spans import answered, around, ball_ends, ends, holds, random_span

FINE = 60


@pytest.fixture(autouse=True)
def _arb_precision():
    with ctx.workprec(250):
        yield


def positive(rng, low, high):
    """A span of few bits from about 2^low to 2^high, often a point, whose arithmetic will not be rounded."""
    lo = rng.randint(1, 2 ** rng.randint(1, 9))
    span = Span(lo, lo + rng.choice((0, 0, 1, rng.randint(0, lo))), 0, FINE)
    return span.scaled(rng.randint(low, high) - span.magnitude)


def span_around(value, bits):
    low, high = (
        Fraction(int(man)) * Fraction(2) ** int(exp) for man, exp in (value.lower().man_exp(), value.upper().man_exp())
    )
    return around(low, bits) + around(high - low, bits).from_zero()


def true_tail(a, b, x):
    return betas.tails(a, b, x, 1 - x, 200)[0]


def true_log_ways(a, b):
    return (1 + a + b).lgamma() - (1 + a).lgamma() - (1 + b).lgamma()


def true_hazard(a, b, odds):
    return a / betas.positive_series(a, b, odds / (1 + odds))


def test_the_constant():
    rng = Random(0)
    for _ in range(3000):
        a, b, bits = positive(rng, -12, 6), positive(rng, -12, 6), rng.randint(1, 10)
        found = shapes.log_ways(a, b, bits)
        assert all(holds(found, true_log_ways(*pair)) for pair in product(ball_ends(a), ball_ends(b))), (a, b, bits)
    with pytest.raises(Imprecise):
        shapes.log_ways(Span(-1, 1, -40, 8), Span.of(1, 8), 8)


def test_the_constant_of_a_tiny_shape(monkeypatch):
    # With no error in lngamma, the slope's own allowance shows.
    exact = shapes._at_lower_ends
    monkeypatch.setattr(shapes, "_at_lower_ends", lambda a, b, _: exact(a, b, FINE))
    for bits, b in product(range(1, 9), (1, 50)):
        found = shapes.log_ways(Span(1, 1, -30, FINE), Span.of(b, FINE), bits)
        assert holds(found, true_log_ways(arb((1, -30)), arb(b)))


def test_the_power_series():
    rng, judged = Random(1), 0
    for _ in range(1500):
        a, b, x = positive(rng, -8, 5), positive(rng, -5, 5), positive(rng, -6, 0)
        found = answered(power_series.power_sum, a, b, x, rng.randint(1, 10))
        assert (found is None) == (ends(x)[1] > Fraction(3, 4))
        if found:
            judged += 1
            for first, second, point in product(*map(ball_ends, (a, b, x))):
                ratio = (1 - point) ** second * betas.positive_series(first, second, point)
                assert not ((ratio - 1) / first < ball_ends(found)[0] or (ratio - 1) / first > ball_ends(found)[1]), (
                    a,
                    b,
                    x,
                )
    assert judged > 1000


@pytest.mark.parametrize("place", range(3))
def test_the_power_series_refuses_a_negative_end(place):
    spans = [Span(1, 1, -2, 20)] * 3
    spans[place] = Span(-1, 1, -2, 20)
    with pytest.raises(Imprecise):
        power_series.power_sum(*spans, 10)


def test_the_power_series_allows_for_what_its_proof_cannot_exclude(monkeypatch):
    monkeypatch.setattr(power_series, "Span", lambda lo, hi, exp, _: Span(lo, hi, exp, 400))
    rng = Random(2)
    for _ in range(600):
        a, b, x = positive(rng, -8, 3), positive(rng, -5, 7), positive(rng, -6, -1)
        bits = rng.randint(1, 10)
        if rng.random() < 0.3:
            b, x = Span.of(rng.randint(1, 3), FINE), x.lower()
        found = power_series.power_sum(a, b, x, bits)
        (a_lo, a_hi), (x_lo, x_hi), (z_lo, z_hi) = (each.on_grid(found.exp) for each in (a, x, b * x))
        one, most = 2**-found.exp, math.ceil(ends(b * x)[1])
        # The precision is set by the bound M on the terms.
        growth = -found.exp - bits - bits.bit_length() - 4
        assert 2**growth >= math.exp(most)
        term, count, total = one, 0, 0
        while term.bit_length() > -found.exp - bits - 2 or count < 2 * most:
            count += 1
            term = term * (x_lo - z_lo // count) // one
            total += term * one // (a_lo + count * one)
        drift = (x_hi - x_lo + z_hi - z_lo + 2) * 2**growth
        each_term = drift + ((a_hi - a_lo) // (a_lo // one + 1) ** 2 + 1) * 2**growth + 1
        error = count * each_term + 3 * (abs(term) + drift)
        assert found.lo <= total - error and total + error <= found.hi


def test_the_fraction_from_any_start_on_either_side():
    rng = Random(3)
    for _ in range(3000):
        a, b, odds = (positive(rng, *reach).lower() for reach in ((2, 6), (-3, 6), (-5, 3)))
        point = hazard.Point(a, b, odds, rng.randint(0, 4))
        steps = rng.choice((1, 2, rng.randint(1, 80)))
        found = hazard.by_fraction(point, steps, rng.choice((4, 12, 60)))
        exact = (arb((each, -point.places)) for each in (point.a, point.b))
        assert holds(found, true_hazard(*exact, ball_ends(odds)[0])), (a, b, odds, steps)
    with pytest.raises(OutsideDomain):
        hazard.by_fraction(point, 0, 10)


def test_the_fraction_rounds_each_step_outward(monkeypatch):
    monkeypatch.setattr(hazard, "Span", lambda lo, hi, exp, _: Span(lo, hi, exp, 200))
    rng = Random(4)
    for _ in range(2000):
        a, b, odds = rng.randint(1, 30), rng.randint(0, 6), rng.randint(1, 9)
        steps, x = rng.randint(1, 9), Fraction(odds, odds + 1)
        found = hazard.by_fraction(hazard.Point(*(Span.of(each, 8) for each in (a, b, odds)), 0), steps, 0)
        inverses = Fraction(0), Fraction(1, steps)
        for j in reversed(range(steps)):
            values = [max(a - (a + b - 1) * x + j * (1 + x) + (j + 1) * (b - 1 - j) * x * w, j) for w in inverses]
            inverses = [1 / value for value in values] if j else None
        assert all(holds(found, value) for value in values), (a, b, odds, steps)


def test_the_hazard_covers_the_spans():
    rng = Random(5)
    for _ in range(1500):
        a, b, odds = (positive(rng, *reach) for reach in ((1, 6), (-12, 6), (-4, 2)))
        bits = rng.choice((2, 30))
        found = hazard.hazard(a, b, odds, bits)
        assert all(holds(found, true_hazard(*each)) for each in product(*map(ball_ends, (a, b, odds)))), (a, b, odds)
        (a_lo, a_hi), (b_lo, b_hi), (low, high) = map(ends, (a, b, odds))
        allowed = a_hi - a_lo + b_hi - b_lo + (a_hi + b_hi) * (high - low) / (4 * low)
        slack = hazard.Point(a, b, odds, bits + 8).slack
        assert holds(slack, allowed) and holds(slack, -allowed)


@pytest.mark.parametrize(("place", "span"), [(0, Span(1, 1, -40, 8)), (1, Span(-1, 1, 0, 8)), (2, Span(-2, -1, 0, 8))])
def test_the_hazard_refuses_what_its_lemma_cannot_take(place, span):
    spans = [Span.of(3, 8)] * 3
    spans[place] = span
    with pytest.raises(Imprecise):
        hazard.Point(*spans, 10)


def test_the_hazard_by_the_integral(monkeypatch):
    rng, judged = Random(6), []
    monkeypatch.setattr(hazard, "_MOST_STEPS_PER_BIT", 0)
    monkeypatch.setattr(hazard, "by_integral", lambda *given: judged.append(1) or tail_ratio.by_integral(*given))
    for _ in range(100):
        a, b = (Span(lo, lo + rng.choice((0, 8)), -3, FINE) for lo in (rng.randint(800, 3000), rng.randint(800, 3000)))
        odds = Span.of_float(a.guess() / b.guess() * rng.uniform(0.8, 1.02), 10).lower().at(FINE)
        if found := answered(hazard.hazard, a, b, odds, rng.randint(2, 12)):
            assert all(holds(found, true_hazard(*each)) for each in product(*map(ball_ends, (a, b, odds))))
    assert len(judged) > 90


def test_the_integral_of_rational_exponents():
    rng, judged = Random(7), 0
    for _ in range(600):
        k, n = (mpq(rng.randint(300, 2000), rng.randint(5, 9)) for _ in range(2))
        mantissa, length = int(rng.randint(200, 256) * n // k), rng.randint(1, 80)
        if found := answered(tail_ratio.by_integral, k, n, mantissa, 8, length, rng.randint(6, 24)):
            judged += 1
            a, b, odds = arb(str(n)) + 1, arb(str(k)) + 1, arb((mantissa, -8))
            assert holds(found, a / (1 + odds) / true_hazard(a, b, odds)), (k, n, mantissa)
    assert judged > 150


def drawn(rng):
    a, b = (Fraction(rng.randint(1, 999), rng.choice((20, 70, 700, 70000))) for _ in range(2))
    return a, b, rng.choice((Fraction(rng.randint(1, 998), 999), a / (a + b), Fraction(1, 3 ** rng.randint(1, 12))))


def test_both_tails(fine_arb):
    rng, judged = Random(8), 0
    for _ in range(600):
        (a, b, x), bits = drawn(rng), rng.randint(8, 24)
        if found := answered(tails.tails, *(around(each, bits) for each in (a, b, x, 1 - x)), rng.randint(1, 12)):
            judged += 1
            assert holds(found[0], true_tail(ball(a), ball(b), ball(x))), (a, b, x)
            assert holds(found[1], true_tail(ball(b), ball(a), ball(1 - x))), (a, b, x)
    assert judged > 400


@pytest.mark.parametrize("misled", [False, True])
def test_the_root_whatever_the_guess(misled, monkeypatch, fine_arb):
    rng, judged, guess = Random(9), 0, root._guessed_odds
    if misled:
        monkeypatch.setattr(root, "_guessed_odds", lambda *given: guess(*given) * rng.randint(90, 110) / 100)
    for _ in range(400):
        (a, b, x), bits = drawn(rng), rng.randint(3, 16)
        levels = true_tail(ball(a), ball(b), ball(x)), true_tail(ball(b), ball(a), ball(1 - x))
        level, rest = (span_around(each, bits + 16) for each in levels)
        if a != b and (found := answered(root.root, around(a, bits + 16), around(b, bits + 16), level, rest, bits)):
            judged += 1
            assert holds(found[0], x) and holds(found[1], 1 - x), (a, b, x, bits)
    assert judged > 350


def test_the_root_declines_spans_too_wide_for_a_guess():
    for a, b, level in (
        (Span(0x88A2675F7C334E2, 0x88A2675F7C334E2, -48, 62), Span(2, 2, -20, 13), Span(0, 6, -3, 130)),
        (Span(190, 191, 3, 10), Span(56578, 56578, -4, 18), Span(0x4019, 0xEFA9, -16, 130)),
        (Span(0x2BAD0A3A, 0x2BAD0A3A, -30, 80), Span(0x2F4A6293, 0x2F4A6294, -18, 80), Span(0x4277, 0xF948, -16, 130)),
    ):
        with pytest.raises(Imprecise):
            root.root(a, b, level, 1 - level, 5)


def test_the_root_next_to_zero():
    rng, judged = Random(10), 0
    for _ in range(1500):
        log_start, b = -positive(rng, 0, 4).lower(), positive(rng, -4, 6).lower()
        if found := root.next_to_zero(log_start, b, rng.randint(-3, 6)):
            judged += 1
            start = ball_ends(log_start)[0].exp()
            drift = 8 * (ball_ends(b)[0] + 1) * start
            assert drift <= 0.5
            for x in (start * drift.exp(), start / drift.exp()):
                assert holds(found[0], x) and holds(found[1], 1 - x)
    assert judged > 200


def test_the_step_to_the_root(monkeypatch):
    rng, judged, areas = Random(11), 0, []

    def watched(k, n, odds, area, bits):
        areas.append(area)
        return tail_root.solve_nearby(k, n, odds, area, bits)

    monkeypatch.setattr(root, "solve_nearby", watched)
    for _ in range(1500):
        a, b, odds = positive(rng, -6, 3), positive(rng, -6, 3), positive(rng, -4, 3).lower()
        area = random_span(rng, exponents=(-18, -10)).at(FINE)
        width = ends(a)[1] - ends(a)[0] + ends(b)[1] - ends(b)[0]
        if found := answered(root.step_for, a, b, odds, area, rng.choice((3, 30))):
            judged += 1
            assert width <= 1
            assert all(holds(areas[-1], end * (1 + way * width)) for end in ends(area) for way in (-1, 1))
            x = 1 / (1 + ball_ends(odds)[0])
            for first, second in product(ball_ends(a), ball_ends(b)):
                slope = betas.logit_density(first, second, x, 1 - x) / x
                points = (x, *(x + (1 - x) * v for v in ball_ends(found)))
                here, low, high = (true_tail(first, second, each) / slope for each in points)
                assert not (low - here > ball_ends(area)[0] or high - here < ball_ends(area)[1]), (a, b, odds, area)
    assert judged > 300
    with pytest.raises(Imprecise):
        root.step_for(Span(-1, 0, -8, 8), Span.of(1, 8), Span.of(1, 8), Span(1, 1, -20, 8), 10)


def test_the_step_counts_negative_exponents_by_their_size(monkeypatch):
    calls, series = [], tail_root.density_series
    monkeypatch.setattr(tail_root, "density_series", lambda *given: calls.append(given) or series(*given))
    rng = Random(12)
    for _ in range(3000):
        k, n = rng.sample((mpq(-rng.randint(1, 16), 16), mpq(rng.randint(-16, 150), 16)), 2)
        tail_root.solve_nearby(k, n, positive(rng, -3, 1).lower(), Span(1, 1, -rng.randint(4, 6), 8), 8)
    for k, n, (alpha, unit), (beta, _), bits in calls:
        assert abs(k * alpha - n * beta) * unit + abs(k) * alpha**2 + abs(n) * beta**2 <= mpq(unit**2, 2)
        assert (abs(k) + abs(n)) * 2 ** (bits + 4) <= unit
    assert len(calls) > 500
