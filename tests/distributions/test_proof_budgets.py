"""Each kernel checks what its proof in docs/numerics.md assumes, and allows for all that the proof cannot exclude.

True errors seldom come near their bounds, so comparing with true values would miss a dropped term.
"""

import math
from fractions import Fraction
from random import Random

import pytest
from flint import arb

from exactbound.distributions.binomial.kernels import tail_ratio, tail_root
from exactbound.distributions.binomial.kernels.density_series import density_series
from exactbound.distributions.kl import kernels as kl_root
from exactbound.numerics.span import Span
from stress import oracles
from stress.oracles import ball
from tests.spans import answered, around, ball_ends, ends, holds, random_span

pytestmark = pytest.mark.usefixtures("no_compiled_kernel")


@pytest.fixture
def spy(monkeypatch):
    """Records the arguments and the result of each call of a module's function."""

    def watch(module, name):
        calls, real = [], getattr(module, name)

        def watched(*arguments):
            calls.append((arguments, real(*arguments)))
            return calls[-1][1]

        monkeypatch.setattr(module, name, watched)
        return calls

    return watch


def test_a_range_of_odds():
    rng = Random(0)
    for _ in range(200):
        k, odds = rng.randint(2, 20), Span(1000, 1000 + rng.randint(1, 50), -10, 40)
        at_lower_end = ends(tail_ratio.tail_ratio(k, 50, odds.lower(), 40))[0]
        assert holds(tail_ratio.tail_ratio(k, 50, odds, 40), at_lower_end * Fraction(odds.hi, odds.lo) ** k)


def with_whole_quotients(*arguments):
    """A polynomial whose integral needs no rounding, which would otherwise hide a unit."""
    coefficients, error = density_series(*arguments)
    return [c - c % (j + 1) for j, c in enumerate(coefficients)], error


@pytest.mark.parametrize("series", [density_series, with_whole_quotients])
def test_the_integral(series, spy, monkeypatch):
    monkeypatch.setattr(tail_ratio, "density_series", series)
    # With no rounding to `bits`, a single unit shows.
    monkeypatch.setattr(tail_ratio, "Span", lambda lo, hi, exp, _: Span(lo, hi, exp, 200))
    rng, judged, calls = Random(1), 0, spy(tail_ratio, "density_series")
    for _ in range(600):
        k, n, bits = rng.randint(1, 300), rng.randint(1, 300), rng.randint(8, 20)
        if result := answered(tail_ratio.by_integral, k, n, 250 * n // k, 8, rng.randint(1, 80), bits):
            judged += 1
            (_, _, alpha, beta, _), (coefficients, error) = calls[-1]
            alpha, beta, c = Fraction(*alpha), Fraction(*beta), list(map(int, coefficients))
            start, end = sum(c[::2]) - sum(c[1::2]), sum(c) + error
            assert max(alpha, beta) <= Fraction(1, 2) and 3 * max(error, end) <= 2**bits
            slack, area = (
                Fraction(2 * error * start, 2**bits),
                2 * sum(Fraction(x, 2 * j + 1) for j, x in enumerate(c[::2])),
            )
            factor = (n + 1) * beta / (1 + beta)
            assert holds(result, factor * (area - slack - error) / (start + slack))
            assert holds(result, factor * (area + slack + error + end) / (start - slack))
    assert judged > 200


def test_the_step_to_the_root(spy):
    rng, judged, series, newton = Random(2), 0, spy(tail_root, "density_series"), spy(tail_root, "_newton")
    for _ in range(3000):
        k, n = (rng.randint(1, rng.choice((2, 50))) for _ in range(2))
        odds, area = random_span(rng, exponents=(-40, -2), signed=False).lower(), random_span(rng, exponents=(-16, -8))
        if found := tail_root.solve_nearby(k, n, odds, area, rng.randint(8, 14)):
            judged += 1
            (_, _, rounded, beta, bits), (coefficients, error) = series[-1]
            rounded, beta, (u, reached) = Fraction(*rounded), Fraction(*beta), newton[-1][1]
            alpha, goals = ends(odds)[0] * beta, [a / beta for a in ends(area)]
            assert max(alpha, beta) <= Fraction(1, 4) and max(map(abs, goals)) < Fraction(1, 2)
            assert abs(alpha - rounded) * (k + n) <= Fraction(1, 2 ** (bits + 4)) and abs(u) <= 2**bits
            assert abs(k * rounded - n * beta) + k * rounded**2 + n * beta**2 <= Fraction(1, 2)
            missing = max(abs(reached - goal * 2**bits) for goal in goals)
            radius = 2 * (missing + 3 * error + 1 + 2 * len(coefficients))
            assert all(holds(found, beta * (u + way * radius) / 2**bits) for way in (-1, 1))
    assert judged > 500


def test_the_anchor_is_exact(spy):
    calls = spy(tail_root, "solve_nearby")
    tail_root.tail_root(38, 100, around(Fraction(1, 20), 60), around(Fraction(19, 20), 60), 50)
    assert calls and all(odds.lo == odds.hi for (_, _, odds, _, _), _ in calls)


def test_the_step_to_the_kl_root(monkeypatch, fine_arb):
    rng, judged = Random(3), 0
    for _ in range(300):
        q, y = Fraction(rng.randint(1, 98), 99), rng.uniform(0.01, 3)
        monkeypatch.setattr(kl_root, "kl_drop", lambda *_, y=y: y)
        rest = ball(1 - q) * (-arb(y)).exp()
        value, slope = oracles.coin_divergence((ball(q), ball(1 - q)), (1 - rest, rest)), 1 - ball(q) / (1 - rest)
        budget = Span.of_float(float(value) * math.exp(rng.uniform(-1, 1)), 100)
        step = (value - ball_ends(budget)[0]) / slope
        eta = 2 * abs(step) / y
        # So low a precision is satisfied by the first step.
        if found := answered(kl_root.kl_root, around(q, 100), around(1 - q, 100), budget, -100):
            judged += 1
            assert eta <= 0.5
            assert all(holds(found[1], ball(1 - q) * (step * (1 + way * 2 * eta) - y).exp()) for way in (-1, 1))
    assert judged > 50
