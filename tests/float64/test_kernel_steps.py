"""Each step of the kernel holds Arb's value, on wide balls too, and allows for all that its proof cannot exclude."""

import math
import random
import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from flint import arb

from exactbound import float64
from stress import oracles
from stress.kernel_batches import NAMES, batch
from stress.kernel_comparison import compare, using
from tests.balls import (
    U,
    call,
    corners,
    each_build,
    good_bits,
    holds,
    in_arb,
    is_known,
    middle,
    near,
    needs_kernel,
    spread,
)

pytestmark = pytest.mark.usefixtures("fine_arb")


def test_the_constants_lie_in_their_balls():
    source = Path(float64.__file__).with_name("kernel_source").joinpath("elementary.h").read_text(encoding="utf-8")
    found = {
        name: (*map(float.fromhex, parts.split(", ")), 0)
        for name, parts in re.findall(r"Ball (\w+) = \{(.*)\};", source)
    }
    true = {"TWO_PI": 2 * arb.pi(), "LN_TWO": arb(2).log(), "THIRD": arb(1) / 3}
    assert found.keys() == true.keys()
    assert all(holds(found[name], value) for name, value in true.items())


def central_ratio(x):
    return (x / arb(2).sqrt()).erf() / 2 * (x * x / 2).exp() * (2 * arb.pi()).sqrt()


# A function, the powers of two between which its argument is drawn, whether that may be negative, and its good bits.
STEPS = {
    "exponential": (arb.exp, (-12, 10), True, 76),
    "logarithm": (arb.log, (-3, 3), False, 68),
    "fine_logarithm": (arb.log, (-3, 3), False, 85),
    "log_of_level": (arb.log, (-1074, 0), False, 68),
    "log_from_confidence": (lambda x: (-x).log1p(), (-80, 0), False, 85),
    "small_expm1": (arb.expm1, (-14, -9), True, 69),
    "small_excess": (lambda x: x - x.log1p(), (-14, -9), True, 77),
    "atanh_series": (lambda x: x.atanh() / x - 1, (-3, -1), True, 95),
    "central_ratio": (central_ratio, (-8, 1), True, 80),
    "gaussian_tail": (oracles.gaussian_tail, (-3, 5), True, 66),
}


@each_build
@pytest.mark.parametrize("name", STEPS)
def test_a_function_holds_its_value_over_the_whole_ball(build, name):
    function, scales, is_signed, bits = STEPS[name]
    rng = random.Random(name)
    for turn in range(600):
        x = spread(rng, *scales) * (rng.choice((-1, 1)) if is_signed else 1)
        if turn % 2:
            ball = (x, x * rng.uniform(-1, 1) * 2.0**-53, abs(x) * rng.choice((0, spread(rng, -90, -3))))
            result = call(build, name, ball)
        else:
            result = call(build, name, ball := (x, 0.0, 0.0))
            assert good_bits(result) > bits, x
        assert not is_known(result) or all(holds(result, function(in_arb(end))) for end in corners(ball)), ball


@each_build
def test_every_entry_of_the_tables(build):
    for n in (*range(1, 1030), 5000, 10**9, 2**53 - 1):
        true = arb(n + 1).lgamma() - (arb(n) + 0.5) * arb(n).log() + n - (2 * arb.pi()).log() / 2
        assert holds(result := call(build, "stirling_rest", n), true) and result[2] < 2.0**-80
    for step in range(383, 770):
        assert holds(call(build, "fine_logarithm", step / 512), arb(step / 512).log())
    for step in range(257):
        assert holds(call(build, "exponential", x := step * math.log(2) / 256), arb(x).exp())


@each_build
def test_the_series_refuse_arguments_beyond_their_proofs(build):
    for name, x in (("small_expm1", 2.0**-8), ("small_excess", -(2.0**-8)), ("atanh_series", 0.6)):
        assert not is_known(call(build, name, x))
    assert not is_known(call(build, "central_ratio", (0.0, 0.0, 9.0)))
    assert not is_known(call(build, "exponential", 1e300))


@each_build
def test_the_series_allow_for_their_roundings_and_their_rests(build):
    x = 2.0**-10
    assert call(build, "small_expm1", x)[2] > 2.03 * U * x**3
    assert call(build, "small_expm1", (x, x * 2.0**-54, 0.0))[2] > 2.55 * U * x**3
    assert call(build, "atanh_series", 2.0**-60)[2] > 2.0**-120 / 3
    assert call(build, "small_expm1", (x, 0.0, x / 4))[2] > x / 4 + (x + x / 4) ** 2 * x / 4


def fraction_at(k, m, p, first, last=None):
    gap, value = m * p - k, None
    for j in range(max(k, first) if last is None else last, first - 1, -1):
        value = gap + j * (2 - p) + ((j + 1) * (k - j) * (1 - p) / value if value is not None else 0)
    return value


def random_point(rng, most=400, score=4):
    m = rng.randrange(2, most)
    k = rng.randrange(m * 3 // 4)
    return k, m, min((k + 0.5 + rng.uniform(0, score) * math.sqrt(k)) / m, 0.999)


def coin(p, radius=0.0):
    return near(p, radius), near(1 - Fraction(p), radius)


def test_the_fraction_is_the_hazard():
    for k, m, p in ((0, 1, Fraction(1, 2)), (1, 5, Fraction(1, 3)), (7, 12, Fraction(7, 10))):
        term = math.comb(m, k) * p**k * (1 - p) ** (m - k)
        assert fraction_at(k, m, p, 0) == (m - k) * p * term / oracles.exact_tail(k, m, p)


@each_build
@pytest.mark.parametrize(("name", "bits"), [("fraction", 66), ("far_fraction", 40)])
def test_the_fraction_holds_its_value_from_any_start(build, name, bits):
    rng = random.Random(name)
    for turn in range(150):
        k, m, p = random_point(rng, rng.choice((12, 400, 4000)))
        first, radius = rng.choice((0 if name == "fraction" else 1, 1, 7)), spread(rng, -90, -68) * (turn % 2)
        result = call(build, name, k, m, *coin(p, radius), first)
        assert all(holds(result, fraction_at(k, m, in_arb(end), first)) for end in corners(near(p, radius)))
        assert radius or good_bits(result) > bits


@each_build
def test_a_fraction_that_has_not_settled_is_wide_or_unknown(build):
    k, m = 10**11, 2 * 10**11
    for score in (0.001, 0.02, 0.05, 0.1, 0.2, 0.3):
        p = 0.5 + score / math.sqrt(4 * m)
        below = oracles.tails(k, m, in_arb(p), 1 - in_arb(p), 200)[0]
        hazard = (m - k) * in_arb(p) * oracles.term(k, m, in_arb(p), 1 - in_arb(p)) / below
        far = call(build, "far_fraction", k, m, *coin(p), 257)
        result = call(build, "fraction", k, m, *coin(p), 0)
        assert holds(result, hazard) if far[2] < far[0] * 2.0**-20 else not is_known(result)
        assert holds(
            call(build, "far_fraction", k, m, *coin(p), 1), k * (1 - in_arb(p)) / (hazard - (m * in_arb(p) - k))
        )


@each_build
def test_the_fraction_allows_for_its_roundings_and_checks_its_ranges(build):
    # At k = 0 it ends after one step in pairs, or two in doubles.
    assert good_bits(call(build, "fraction", 0, 8, *coin(0.5), 0)) < 88
    assert 1 / 2 ** good_bits(call(build, "far_fraction", 0, 8, *coin(0.5), 1)) > 29 * U
    # The first steps go on until two convergents agree to 2^−26. The far end moves the last by this much, in doubles.
    k, m, p = 300, 660, Fraction(1, 2)
    convergents = [fraction_at(k, m, p, 0, last) for last in range(60)]
    steps = next(j for j in range(1, 60) if abs(convergents[j] / convergents[j - 1] - 1) < 2.0**-26)
    move = abs(fraction_at(k, m, p, 0) - convergents[steps])
    far = call(build, "far_fraction", k, m, *coin(p), steps + 1)
    assert call(build, "fraction", k, m, *coin(p), 0)[2] > move * (22 * steps * U + Fraction(far[2] / far[0]))
    # A relative 2^−60 in q is a third of that in 1 + q.
    result = call(build, "fraction", 0, 8, 0.5, (0.5, 0.0, 2.0**-61), 0)
    assert result[2] / result[0] > 2 * 2 * (4 / 3) * 2.0**-60
    assert not is_known(call(build, "fraction", 3, 8, *coin(0.5, 2.0**-40), 0))
    assert not is_known(call(build, "fraction", 4, 8, *coin(0.51), 0))


@each_build
def test_the_series_to_a_further_point_holds_the_inverse_hazard(build):
    rng, known = random.Random(0), 0
    for _ in range(120):
        k, m, p = random_point(rng, rng.choice((30, 3000)), score=1)
        u = rng.choice((rng.uniform(0, 3) / math.sqrt(k + 1), spread(rng, -90, 2)))
        if is_known(result := call(build, "inverse_hazard_by_series", k, m, p, u)):
            known += 1
            assert holds(result, 1 / fraction_at(k, m, in_arb(p), 0))
    assert known > 90


@each_build
def test_the_series_to_a_further_point_allows_for_the_terms_left_out(build):
    # With k = 0 the fraction is exact, the hazard is m·p, and the coefficients are those of (1 − βv)^(m−1).
    m, p, u = 1000, 0.5, 2.0**-89
    assert call(build, "inverse_hazard_by_series", 0, m, p, u)[2] > 2 * (m - 1) * p * u / (m * p)
    # Further along, both the area and the density leave terms out.
    m, u = 2**50, 2.0**-47
    sizes = [math.comb(m - 1, j) * Fraction(p * u) ** j for j in range(60)]
    left_out = next(a + b for a, b in pairwise(sizes) if a + b < 2.0**-78)
    assert call(build, "inverse_hazard_by_series", 0, m, p, u)[2] > 1.99 * left_out * (u + 1 / (m * p))
    # Here the series ends after two terms, but nothing shows that.
    assert not is_known(call(build, "inverse_hazard_by_series", 0, 2, 0.75, 1.0))


@each_build
def test_the_root_lemma_on_functions_at_its_limits(build):
    rng = random.Random(0)
    for _ in range(300):
        slope, bend = rng.choice((0, 1, -1)) * spread(rng, -2, 2), spread(rng, -8, 2)
        u = rng.choice((-1, 1)) * spread(rng, -14, -7) / math.sqrt(slope**2 + bend)
        for sign in (-1, 1):
            # The integral of e^(−slope·v ± bend·v²), term by term.
            previous, current, area = arb(0), arb(1), arb(0)
            for j in range(1, 40):
                area += current * arb(u) ** j / j
                previous, current = current, (2 * sign * bend * previous - slope * current) / j
            assert holds(call(build, "nearby_root", near(area, abs(u) * 2.0**-100), slope, bend), Fraction(u))
    assert not is_known(call(build, "nearby_root", 0.02, 1.0, 0.0))
    assert not is_known(call(build, "nearby_root", 0.02, 0.0, 1.0))


@each_build
def test_a_limit_holds_its_root_from_a_poor_anchor(build):
    rng, known = random.Random(0), 0
    for _ in range(200):
        k, m, p = random_point(rng, rng.choice((4, 60, 3000)), score=rng.choice((0.1, 4)))
        level = oracles.tails(k, m, in_arb(p), 1 - in_arb(p), 200)[0].log()
        anchor = p + rng.choice((-1, 1)) * spread(rng, -25, -6) * p * (1 - p) / math.sqrt(k + 1)
        if is_known(result := call(build, "limit_from", k, m, near(level, 2.0**-90), anchor)):
            known += 1
            assert holds(result, Fraction(p))
    assert known > 150


@each_build
def test_the_kl_inverse_holds_its_root_from_a_poor_anchor(build):
    rng, known = random.Random(0), 0
    for _ in range(300):
        q = rng.choice((0.0, rng.random(), spread(rng, -20, -1)))
        p = q + (1 - q) * rng.choice((rng.random(), spread(rng, -12, -1), 1 - spread(rng, -12, -1)))
        budget = in_arb(1 - Fraction(q)) * ((1 - in_arb(q)) / (1 - in_arb(p))).log()
        budget += q * (in_arb(q) / p).log() if q else 0
        anchor = p + rng.choice((-1, 1)) * spread(rng, -25, -6) * min(p - q, 1 - p)
        if is_known(result := call(build, "kl_root_from", q, near(budget, float(budget) * 2.0**-100), anchor)):
            known += 1
            assert holds(result, Fraction(p))
    assert known > 250
    # From below q, the root on that side would be found.
    assert not is_known(call(build, "kl_root_from", 0.5, 0.020410997260127565, 0.4))


@each_build
def test_each_root_allows_for_the_whole_bend_of_its_function(build):
    def share_of_lemma(result, anchor, root, slope, bend):
        u = abs(root - anchor) / (anchor * (1 - anchor))
        return result[2] / (anchor * (1 - anchor) * 2 * (slope**2 + bend) * u**3)

    for k, m, p in ((1, 3, 0.75), (30, 33, 0.93), (3, 33, 0.11)):
        level, anchor = oracles.tails(k, m, in_arb(p), 1 - in_arb(p), 200)[0].log(), p + 1e-6
        bend = (k + 1) * (1 - p) ** 2 + (m - k) * p**2
        result = call(build, "limit_from", k, m, near(level), anchor)
        assert share_of_lemma(result, anchor, p, m * p - k - p, bend) > 0.99
    q, p = 0.25, 0.5
    budget = oracles.coin_divergence((arb(q), 1 - arb(q)), (arb(p), 1 - arb(p)))
    assert share_of_lemma(call(build, "kl_root_from", q, near(budget), p + 1e-6), p + 1e-6, p, 1, 2) > 0.99


@each_build
def test_the_gaussian_inverse_holds_its_root_from_a_poor_anchor(build):
    rng = random.Random(0)
    for _ in range(200):
        x = spread(rng, -8, 4)
        level = oracles.gaussian_tail(arb(x))
        anchor = x + rng.choice((-1, 1)) * spread(rng, -25, -8) / (1 + x)
        assert holds(call(build, "normal_root_from", near(level, float(level) * 2.0**-100), anchor), Fraction(x))


@each_build
@pytest.mark.parametrize("name", ["binomial_pmf", "binomial_cdf", "binomial_sf", "binomial_logcdf", "binomial_logsf"])
def test_terms_and_tails_hold_their_values_as_they_pass_below_the_floats(build, name):
    rng = random.Random(name)
    for _ in range(250):
        m = rng.choice((rng.randrange(1, 40), rng.randrange(1000, 1050), rng.randrange(2000, 6000)))
        k, p = rng.randrange(m), rng.choice((rng.random(), spread(rng, -60, -1), 1 - spread(rng, -50, -1)))
        below, above = oracles.tails(k, m, in_arb(p), 1 - in_arb(p), 400)
        result = call(build, name, k, m, p)
        if name in ("binomial_cdf", "binomial_sf") and (result[0], result[3]) == (1, 0):
            # Next to 1, the distance from it is judged.
            result, below, above = (-result[1], 0.0, *result[2:]), above, below
        true = {
            "binomial_pmf": oracles.term(k, m, in_arb(p), 1 - in_arb(p)),
            "binomial_cdf": below,
            "binomial_sf": above,
            "binomial_logcdf": oracles.log_of(below, above),
            "binomial_logsf": oracles.log_of(above, below),
        }[name]
        if result[2] == abs(result[0]):
            # An open ball that ends at 0 holds a number too small to show beside its middle.
            assert 0 < true / arb((1, int(result[3]))) / result[0] < 2, (k, m, p)
        else:
            assert holds(result, true), (k, m, p)


@each_build
def test_roots_that_need_no_anchor_are_as_near_to_the_end_as_is_said(build):
    for nats in range(100, 800, 3):
        # In each case the distance from the end is e^−nats.
        for result in (call(build, "limit_above", 0, 1, -nats), call(build, "kl_upper", 0, nats)):
            assert holds(result, 1 - arb(-nats).exp())
        for result in (call(build, "limit_below", 1, 1, -nats), call(build, "kl_lower", 1, nats)):
            assert holds(result, arb(-nats).exp()) if is_known(result) else 620 < nats <= 764
    assert holds(call(build, "limit_above", 0, 10, -200), 1 - arb(-20).exp())
    for x in range(10, 70):
        true = oracles.gaussian_tail(arb(x))
        assert holds(result := call(build, "gaussian_tail", -x), 1 - true) or (true < 2.0**-1000 and middle(result) < 1)
        result = call(build, "gaussian_tail", x)
        assert holds(result, true) or true < arb((1, -2000))


@needs_kernel
@pytest.mark.parametrize("number", range(len(NAMES)), ids=NAMES)
def test_the_kernel_and_the_engine_round_alike_in_every_regime(number):
    with using(None):
        drawn = batch(2, number, 120)
    counts, failures = compare(drawn, whole=True)
    assert not failures
    assert counts["decided"] > 3 * counts["left"]
