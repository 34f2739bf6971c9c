import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import exactbound as eb
from exactbound import InvalidInput, LimitExceeded, arrays
from exactbound.float64 import kernel
from exactbound.float64.elementwise import float_ends
from exactbound.tightness import coverage, coverage_curve, failure_search, plot_worst_case, worst_case
from exactbound.tightness.built_in_bounds import BUILT_IN
from tests.balls import corners, needs_kernel, random_ball


@pytest.fixture(params=["with the kernel", "without it"])
def either_engine(request, monkeypatch):
    if request.param == "without it":
        monkeypatch.setattr(kernel, "active", None)


def chance(counts, m, p):
    return sum(math.comb(m, k) * p**k * (1 - p) ** (m - k) for k in counts)


def failing(pairs, p):
    return [k for k, (lower, upper) in enumerate(pairs) if not lower <= p <= upper]


def brute_force(pairs):
    """The greatest of every piece's polynomial at its ends and at seven points inside, and of the cuts themselves."""
    m, pairs = len(pairs) - 1, [tuple(min(max(Fraction(end), 0), 1) for end in pair) for pair in pairs]
    cuts = sorted({Fraction(0), Fraction(1), *(end for pair in pairs for end in pair)})
    found = [(chance(failing(pairs, cut), m, cut), cut) for cut in cuts]
    for a, b in pairwise(cuts):
        counts = failing(pairs, (a + b) / 2)
        found += [(chance(counts, m, p), p) for p in (a + (b - a) * step / 8 for step in range(9))]
    greatest = max(value for value, _ in found)
    return greatest, {p for value, p in found if value == greatest}


def random_pairs(rng, m):
    steps = rng.choice((2, 4, 8, 12, 1000))
    reach = rng.choice((0.2, 0.4, 0.6))
    least, kind = rng.choice((-0.1, 0.6)), rng.choice((Fraction, float))

    def side(sign):
        values = (k / m + sign * reach * rng.uniform(least, 1.5) for k in range(m + 1))
        return [kind(each) for each in sorted(Fraction(round(value * steps), steps) for value in values)]

    return list(zip(side(-1), side(1), strict=True))


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize("side", ["upper", "lower", "both"])
def test_random_bounds_agree_with_brute_force_in_fractions(side):
    rng, between = random.Random(side), 0
    for _ in range(150):
        m = rng.randint(1, 7)
        pairs = [(0 if side == "upper" else a, 1 if side == "lower" else b) for a, b in random_pairs(rng, m)]
        given = pairs if side == "both" else [pair[side == "upper"] for pair in pairs]
        greatest, places = brute_force(pairs)
        delta = rng.choice((greatest or 1, Fraction(1, 5)))
        worst = worst_case(given, m, delta, side=side)
        assert worst.failure == greatest and any(worst.at == place for place in places), pairs
        assert worst.verdict == ("valid" if greatest <= delta else "invalid")
        between += 0 < greatest < 1
    assert between > 70


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize(
    ("method", "side", "failure", "verdict"),
    [
        ("hoeffding", "upper", "0.00934219", "valid"),
        ("hoeffding", "lower", "0.00934219", "valid"),
        ("exact", "both", "0.0497362", "valid"),
        ("wilson", "both", "0.162136", "invalid"),
        ("two-sigma", "both", "1", "invalid"),
    ],
)
def test_known_values(method, side, failure, verdict):
    worst = worst_case(method, 100, "0.05", side=side)
    assert (f"{worst.failure:.6g}", worst.verdict, worst.rounding_only) == (failure, verdict, False)


@pytest.mark.parametrize("side", ["upper", "lower"])
@pytest.mark.parametrize("delta", ["0.05", "0.03", 0.05, "1e-300"])
def test_the_exact_bound_uses_all_of_delta(side, delta):
    built_in = worst_case("exact", 60, delta, side=side)
    assert built_in.verdict == "valid" and built_in.failure == delta and built_in.share == 1
    own = worst_case(getattr(eb, f"binomial_{side}"), 60, delta, side=side)
    assert own.verdict == "valid" and own.failure == float(delta) and own.delta >= delta


@pytest.mark.parametrize("side", ["upper", "lower", "both"])
@pytest.mark.parametrize("method", BUILT_IN)
def test_every_method_on_every_side(method, side):
    worst = worst_case(method, 30, "0.05", side=side)
    assert worst.verdict == ("invalid" if method in ("wilson", "two-sigma") else "valid")
    if method == "chernoff" and side != "both":
        assert worst.share == 1


def test_a_function_may_write_each_answer_into_one_array():
    one, pair = np.zeros(()), np.zeros(2)

    def upper(k, m, delta):
        one[()] = k / m
        return one

    def interval(k, m, delta):
        pair[:] = k / m - 0.25, k / m + 0.25
        return pair

    assert worst_case(upper, 30, "0.05").failure == 1
    assert coverage(4, 0.5, method=interval) == Fraction(14, 16)


def test_percentages_get_a_warning():
    with pytest.warns(UserWarning, match="is 52 at k = m/2"):
        worst_case(lambda k, m, delta: 100 * k / m + 2, 10, "0.05")


def test_a_tie_with_delta_that_cannot_be_proved_says_so():
    with pytest.raises(eb.Undecided, match="equals delta to thousands of digits"):
        worst_case([eb.math.exp(eb.math.log(3) + eb.math.log(1 - eb.math.sqrt("0.5"))) / 3, 1, 1], 2, "0.5")


def test_the_lower_bound_as_the_tutorial_prints_it_fails_for_certain():
    worst = worst_case(lambda k, m, d: eb.binomial_lower(k + 1, m, d) if k < m else 1, 100, "0.05", side="lower")
    assert worst.failure == 1 and worst.at == eb.binomial_lower(1, 100, 0.05)
    assert (worst.verdict, worst.rounding_only) == ("invalid", False)


def test_wilson_s_worst_case_is_below_every_point_of_the_grid():
    worst = worst_case("wilson", 100, "0.05", side="both")
    assert 1 - worst.failure < "0.838" < "0.904" < coverage_curve(100, method="wilson", digits=6).lowest[1]
    assert f"{1 - coverage(100, worst.at.to_decimal(12, 'down'), method='wilson'):.6f}" == f"{worst.failure:.6f}"


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize("side", ["upper", "lower"])
def test_a_miss_by_rounding_is_told_from_a_wrong_bound(side):
    limits, k = getattr(arrays, f"binomial_{side}"), np.arange(41)
    inward = 1 if side == "lower" else -1

    def judged(values):
        worst = worst_case(values, 40, 0.05, side=side)
        return worst.verdict, worst.rounding_only

    safe = limits(k, 40, 0.05)
    assert judged(safe) == ("valid", False)
    assert judged(limits(k, 40, 0.05, rounding="nearest")) == ("invalid", True)
    assert judged(safe * (1 + inward * 0.9e-12)) == ("invalid", True)
    assert judged(safe * (1 + inward * 1.1e-12)) == ("invalid", False)


def test_values_that_differ_far_beyond_a_float_are_told_apart():
    values = [eb.binomial_upper(k, 5, "0.1", digits=70).to_decimal(60) for k in range(6)]
    assert worst_case(values, 5, "0.1").verdict == "valid"
    values[3] = Fraction(values[3]) - Fraction(1, 10**59)
    worst = worst_case(values, 5, "0.1")
    assert worst.verdict == "invalid" and worst.rounding_only and worst.at == values[3]
    with pytest.raises(InvalidInput, match="at k = 1 and"):
        worst_case(["0.3", Fraction(1, 2) + Fraction(1, 10**60), "0.5", 1], 3, "0.1")


def test_any_number_is_taken_exactly_and_clipped():
    values = [np.float32(0.7), Decimal("0.9"), "0.95", 7, math.inf]
    expected = brute_force([(0, each) for each in (float(np.float32(0.7)), "0.9", "0.95", 1, 1)])[0]
    assert worst_case(lambda k, m, delta: values[k], 4, 0.5).failure == expected
    assert worst_case([-math.inf, "1e-400"], 1, 0.5, side="lower").failure == "1e-400"
    assert worst_case(np.array([[0, 0.75], [0.25, 1]]), 1, 0.5, side="both").failure == "0.25"
    never = worst_case(lambda k, m, *, delta: 2.0, 9, 0.5)
    assert never.failure == 0 and never.verdict == "valid"


def test_a_tie_that_cannot_be_settled_still_gives_the_chance():
    root = eb.math.sqrt("0.5")
    # Both chances are 1/2, as (1 − p)² and as 1 − p².
    disguised = eb.math.exp(eb.math.log(3) + eb.math.log(root)) / 3
    assert f"{worst_case([1 - root, disguised, 1], 2, 0.9).failure:.20f}" == "0.50000000000000000000"


@needs_kernel
def test_few_points_reach_the_engine(monkeypatch):
    calls, chance_outside = [], failure_search._chance_outside
    monkeypatch.setattr(failure_search, "_chance_outside", lambda *given: calls.append(1) or chance_outside(*given))
    m = 5000
    worst = worst_case(np.stack(arrays.binomial_interval(np.arange(m + 1), m, 0.05), axis=1), m, 0.05, side="both")
    assert worst.verdict == "valid" and len(calls) < 20
    assert pickle.loads(pickle.dumps(worst)).failure == worst.failure


def test_the_floats_around_a_ball_hold_it():
    rng = random.Random(0)
    balls = [(*random_ball(rng), rng.choice((0, 0, 5, -970, -1100))) for _ in range(2000)]
    for ball, low, high in zip(balls, *float_ends(np.array(balls)), strict=True):
        assert all(Fraction(low) <= end * Fraction(2) ** ball[3] <= Fraction(high) for end in corners(ball)), ball
    assert [end.tolist() for end in float_ends(np.array([kernel.UNKNOWN]))] == [[-math.inf], [math.inf]]


@pytest.mark.parametrize(
    ("bound", "side", "message"),
    [
        (lambda k, m, d: 1 / (3 - k), "upper", r"<lambda>\(k=3, m=4, delta=0.05\) raised ZeroDivisionError"),
        (lambda k, m, d: math.nan if k == 2 else 1.0, "upper", r"\(k=2, m=4, delta=0.05\) returned nan, which is not"),
        (lambda k, m, d: (0, math.nan), "both", r"k=0.* returned \(0, nan\), which is not a pair of numbers"),
        (lambda k, m, d: None, "upper", "returned None"),
        (lambda k, m, d: True, "upper", "returned True"),
        (lambda k, m, d: 0.5, "both", "not a pair"),
        (eb.binomial_interval, "upper", "give --side both"),
        (eb.binomial_lower, "upper", "not a bound on the upper side, but on the lower"),
        ([0.2, 0.5, 0.4, 0.9, 1], "upper", "upper bound .* must not fall .* is 0.5 at k = 1 and 0.1 less at k = 2"),
        ([(0, 1), (0.2, 1), (0.2, 1), (0.3, 1), (0, 1)], "both", "lower bound .* at k = 3"),
        (lambda m, k, delta: 1, "upper", "so m would get k"),
        (lambda k, m, confidence: 1, "upper", "so confidence would get delta"),
        (([0] * 5, [1] * 5), "both", "zip"),
        ([0.5, 1], "upper", "must hold 5 values"),
        ("wald", "upper", "one of 'exact'"),
        ("exact", "left", "side must be one of"),
    ],
)
def test_bad_bounds_are_refused_with_the_place(bound, side, message):
    with pytest.raises(InvalidInput, match=message):
        worst_case(bound, 4, "0.05", side=side)


def test_the_limits():
    with pytest.raises(LimitExceeded, match="at most 10,000,000"):
        worst_case("exact", 10**9, "0.05")
    with pytest.raises(LimitExceeded, match="as a float"):
        worst_case(eb.binomial_upper, 5, "1e-400")
    assert worst_case("exact", 5, "1e-400").failure == "1e-400"
    with pytest.raises(InvalidInput, match="timeout is only for"):
        worst_case(eb.binomial_upper, 5, 0.1, timeout=1)


@pytest.mark.usefixtures("either_engine")
def test_coverage_of_any_interval_agrees_with_fractions():
    rng = random.Random(0)
    for _ in range(100):
        m = rng.randint(1, 7)
        pairs = [(Fraction(rng.randint(-1, 5), 8), rng.randint(2, 9) / 8) for _ in range(m + 1)]
        p = Fraction(rng.randint(0, 8), rng.choice((8, 9)))
        assert coverage(m, p, method=lambda k, m, d, pairs=pairs: pairs[k]) == 1 - chance(failing(pairs, p), m, p)


def test_a_curve_of_a_user_s_interval_is_not_mirrored():
    curve = coverage_curve(3, method=[(0, 0.7)] + [(0, 1)] * 3, points=3)
    assert [each for _, each in curve.points] == [1, 1, Fraction(63, 64)] and curve.lowest[0] == 0.75
    assert coverage(30, "0.3", method=eb.binomial_interval, delta=0.05) == coverage(30, "0.3", delta=0.05)


@pytest.mark.usefixtures("either_engine")
def test_the_picture_reaches_the_worst_point():
    worst = worst_case("wilson", 10, "0.05", side="both")
    curve, _, point = plot_worst_case(worst).axes[0].lines
    assert max(curve.get_ydata()) == pytest.approx(float(worst.failure), rel=1e-6)
    assert point.get_xydata().tolist() == [[float(worst.at), float(worst.failure)]]
