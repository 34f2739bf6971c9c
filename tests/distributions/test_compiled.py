"""Recipes give the same numbers with the compiled kernel as without it, and take the quick way where they should."""

import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

import exactbound as eb
from exactbound.distributions import compiled
from exactbound.distributions.binomial import recipes as binomial
from exactbound.distributions.binomial.kernels import tail_ratio, tail_root
from exactbound.distributions.gaussian import recipes as gaussian
from exactbound.distributions.kl import recipes as kl
from exactbound.float64 import kernel
from exactbound.numerics.rational import rational
from exactbound.numerics.span import Span
from tests.spans import ends, holds

pytestmark = pytest.mark.skipif(kernel.active is None, reason="the compiled kernel is not built")

LADDER = ((38, 100), (500, 10**4), (12000, 5 * 10**4), (10**5, 10**6), (10**8, 10**9), (10**14, 10**15))


def chance(rng):
    small = rational(rng.randint(1, 999), 1000, -rng.choice((0, 0, 0, 5, 40, 150, 1200)))
    return rng.choice((small, small.complement()))


def recipes(rng):
    m = rng.randint(3, 10 ** rng.choice((1, 2, 4, 8, 15, 17)))
    k = rng.choice((1, m - 1, rng.randint(1, m - 1), rng.randint(1, m - 1)))
    near = rational(1000 * k + rng.randint(-999, 999) * int((k * (m - k) / m) ** 0.5), 1000 * m)
    size = rational(rng.randint(1, 9999), 100, -rng.choice((0, 4, 20, 80)))
    for p in (near, chance(rng)):
        yield from (binomial.Term(k, m, p), binomial.Tail(k, m, p))
    yield from (binomial.InverseTail(k, m, chance(rng)), kl.InverseKl(chance(rng), size))
    yield from (kl.CoinDivergence(near, chance(rng)), gaussian.NormalTail(size))
    yield gaussian.InverseNormalTail(chance(rng) * rational(1, 2))


def overlap(a, b):
    return (a - b).lo <= 0 <= (a - b).hi


@pytest.mark.parametrize("bits", [10, 48, 64, 107, 140])
def test_a_span_holds_the_value_and_loses_no_bits(bits, monkeypatch):
    rng = Random(bits)
    for recipe in (each for _ in range(40) for each in recipes(rng)):
        found = recipe.split(bits)
        with monkeypatch.context() as patch:
            patch.setattr(kernel, "active", None)
            plain, fine = recipe.split(bits), recipe.split(bits + 100)
        for ours, before, truth in zip(found, plain, fine, strict=True):
            assert overlap(ours, truth), recipe
            assert ours.has_bits(bits - 5) or not before.has_bits(bits), recipe


def refuse(monkeypatch, module, *names):
    for name in names:
        monkeypatch.setattr(module, name, lambda *_, name=name: pytest.fail(f"{name} was called"))


@pytest.mark.parametrize(("k", "m"), LADDER)
def test_sixteen_digits_need_no_other_kernel(k, m, monkeypatch):
    refuse(monkeypatch, binomial, "term", "tails", "tail_root")
    refuse(monkeypatch, kl, "kl_root", "narrowed_root", "_term")
    refuse(monkeypatch, gaussian, "half_erfc", "tail_root")
    rate = Fraction(k, m)
    lower, upper = eb.binomial_interval(k, m, "0.05", digits=16)
    assert lower < rate < upper < eb.kl_upper(rate, Fraction(5, m), digits=16)
    assert 0 < eb.binomial_pmf(k, m, rate, digits=16) < eb.binomial_cdf(k, m, rate, digits=16)
    assert eb.binary_kl(rate, "1/2", digits=16) > 0
    assert eb.gaussian_tail(2, digits=16) < "0.05" and eb.gaussian_isf("0.05", digits=16) < 2


@pytest.mark.parametrize(("k", "m"), LADDER)
def test_thirty_digits_need_no_series_of_the_density(k, m, monkeypatch):
    def digits():
        return [str(each(k, m, "0.05")) for each in (eb.binomial_upper, eb.binomial_interval, eb.anytime_interval)]

    with monkeypatch.context() as patch:
        patch.setattr(kernel, "active", None)
        expected = digits()
    refuse(monkeypatch, tail_root, "_interior_root")
    refuse(monkeypatch, kl, "kl_root")
    assert digits() == expected


def test_a_tail_of_a_large_sample_takes_the_fraction(monkeypatch):
    expected = f"{eb.binomial_cdf(10**5, 10**6, '0.101', digits=200):.30g}"
    refuse(monkeypatch, tail_ratio, "by_sum", "by_integral")
    assert f"{eb.binomial_cdf(10**5, 10**6, '0.101'):.30g}" == expected


def test_a_side_that_lacks_the_bits_is_refused():
    # The upper tail is 2^−2000, far below what the kernel can tell from 0.
    half = Span(1, 1, -1, 60)
    assert compiled.span(("binomial_cdf", 1999, 2000, half), 48) is not None
    assert compiled.split(("binomial_cdf", 1999, 2000, half), ("binomial_sf", 1999, 2000, half), 48) is None
    assert compiled.span(("gaussian_tail", Span(1000, 1001, -9, 60)), 20) is None


def test_a_ball_and_a_span_hold_each_other():
    rng = Random(0)
    for _ in range(500):
        lo = rng.randint(-(2**130), 2**130) >> rng.choice((0, 24, 100))
        span = Span(lo, lo + rng.choice((0, 1, 2**20)), rng.randint(-300, 0), 140)
        hi, low, radius, _ = ball = kernel.ball_of(span)
        if ball is not kernel.UNKNOWN:
            middle, radius = Fraction(hi) + Fraction(low), Fraction(radius)
            assert all(end == middle or abs(end - middle) < radius for end in ends(span))
            assert all(holds(kernel.span_of(ball), middle + way * radius) for way in (-1, 1))


def test_a_scaled_result_is_no_operand():
    # e^−800 comes back as a ball times a power of two, which an operand cannot carry.
    assert kernel.span_at("logarithm", ("exponential", -800), bits=1) is None


def test_the_kernel_is_loaded_on_first_use():
    code = "import sys, exactbound; print('exactbound.float64.kernel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"
