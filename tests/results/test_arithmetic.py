"""Results work as numbers, and a bound keeps its side and its chance of failure."""

import copy
import math
import operator
import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest

import exactbound as eb
from exactbound import Bound, InvalidInput, LimitExceeded, gaussian_isf
from exactbound.math import exp, log, sqrt
from exactbound.numerics.steps import Step

mp = mpmath.mp.clone()
mp.dps = 120
UPPER, LOWER = eb.binomial_upper(38, 100, "0.05"), eb.binomial_lower(70, 100, "0.01")
SIGNED = eb.difference_lower(90, 10, 500, "0.02")
TAIL = eb.gaussian_tail(1)


def true(result):
    return mp.mpf(result.refine(110).lo)


def assert_holds(result, value, digits=30):
    lo, hi = mp.mpf(result.lo), mp.mpf(result.hi)
    assert lo - abs(value) * mp.mpf("1e-100") <= value <= hi + abs(value) * mp.mpf("1e-100")
    assert hi - lo <= abs(value) / 10**digits


def side(result):
    return result.side if isinstance(result, Bound) else None


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize("number", [3, 0.25, "0.25", Fraction(1, 4), Decimal("0.25"), np.float32(0.25), mpmath.mpf(3)])
def test_any_number_may_stand_on_either_side(operation, number):
    exact = mp.mpf(float(number))
    assert_holds(operation(UPPER, number), operation(true(UPPER), exact))
    assert_holds(operation(number, UPPER), operation(exact, true(UPPER)))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (lambda: 1 - UPPER, "lower"),
        (lambda: -UPPER, "lower"),
        (lambda: UPPER * -2 + LOWER, "lower"),
        (lambda: UPPER * UPPER * TAIL, "upper"),
        (lambda: UPPER / (1 - UPPER), "upper"),
        (lambda: 1 / (LOWER - 1), "upper"),
        (lambda: 0.25 * gaussian_isf(1 - LOWER), "lower"),
        (lambda: log(LOWER / UPPER), "lower"),
        (lambda: log(LOWER - "1e-5") - log(UPPER), "lower"),
        (lambda: log(LOWER) * UPPER, "lower"),
        (lambda: sqrt(exp(-LOWER)), "upper"),
        (lambda: (SIGNED + 1) * LOWER, "lower"),
        (lambda: 1 / (1 - (UPPER + UPPER + UPPER) / 3), "upper"),
        (lambda: LOWER + 0 * UPPER, "lower"),
        (lambda: SIGNED.complement() * UPPER, "upper"),
        (lambda: UPPER + LOWER, None),
        (lambda: 1 / (0.5 - LOWER), None),
        (lambda: SIGNED * SIGNED, None),
        (lambda: SIGNED * LOWER, None),
        (lambda: (SIGNED.complement() - 1) * UPPER, None),
        (lambda: log(LOWER) * LOWER, None),
        (lambda: (UPPER + LOWER) + UPPER, None),
        (lambda: (UPPER + LOWER).complement().refine(40) + UPPER, None),
        (lambda: eb.binomial_cdf(3, 10, UPPER) + UPPER, None),
        (lambda: UPPER - eb.gaussian_kl(LOWER, 1, 0, 1), None),
        (lambda: UPPER + eb.discrete_kl([LOWER, 1 - LOWER], ["0.5", "0.5"]), None),
        (lambda: TAIL * 2, None),
    ],
)
def test_a_formula_is_a_bound_just_when_its_bounds_push_one_way(formula, expected):
    assert side(formula()) == expected


def random_formula(rng, depth):
    """A function of three numbers, and of the library or mpmath."""
    if not depth:
        leaf = rng.choice([0, 1, 2, 0, 1, 2, "0.5", "-0.3", "2", "1"])
        return lambda xs, kit: xs[leaf] if isinstance(leaf, int) else kit["number"](leaf)
    left, right = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    if rng.random() < 0.25:
        name = rng.choice(["log", "exp", "sqrt"])
        return lambda xs, kit: kit[name](left(xs, kit))
    operation = rng.choice([operator.add, operator.sub, operator.mul, operator.truediv])
    return lambda xs, kit: operation(left(xs, kit), right(xs, kit))


def test_a_derived_bound_holds_whenever_its_bounds_do():
    rng, checked = random.Random(0), 0
    ours = {"number": lambda text: sqrt(1) * text, "log": log, "exp": exp, "sqrt": sqrt}
    floats = {"number": float, "log": math.log, "exp": math.exp, "sqrt": math.sqrt}
    for _ in range(1200):
        formula = random_formula(rng, rng.randint(1, 3))
        try:
            result = formula([UPPER, LOWER, SIGNED], ours)
        except (InvalidInput, eb.Undecided):
            continue
        for _ in range(20 if side(result) else 0):
            truths = [rng.uniform(0, float(UPPER)), rng.uniform(float(LOWER), 1), rng.uniform(float(SIGNED), 1)]
            try:
                value = formula(truths, floats)
            except (ValueError, OverflowError, ZeroDivisionError):
                continue
            excess = value - float(result) if result.side == "upper" else float(result) - value
            assert not excess > 1e-9 * (1 + abs(value))
            checked += 1
    assert checked > 5000


@pytest.mark.parametrize("constant", ["1/3", "-1e-9000", "1e9000", "-1e9000", Fraction(-1, 3**400), TAIL, -exp(5)])
def test_a_reach_holds_the_ends_of_its_formula(constant):
    for formula in (lambda x: x * constant, lambda x: (x - 2) * (x - 3) + constant, lambda x: exp(x * x) - constant):
        least, greatest = formula(UPPER)._reach if side(formula(UPPER)) else (-math.inf, math.inf)
        assert all(formula(sqrt(end)) >= least and formula(sqrt(end)) <= greatest for end in (0, 1))


def test_an_unknown_chance_in_an_argument_does_not_hide_the_known_ones():
    for argument in (UPPER, eb.kl_upper(UPPER, "0.001"), UPPER + eb.kl_upper(0, 0)):
        assert eb.loss_upper(argument, 1000, "0.01").failure_probability == "0.06"


def test_the_chances_of_distinct_bounds_add_up():
    twin = eb.binomial_upper(38, 100, "0.05")
    assert (UPPER - LOWER).failure_probability == "0.06" and (UPPER - LOWER).theorem is None
    assert (UPPER + twin).failure_probability == "0.1"
    assert (UPPER * UPPER + UPPER.refine(50) - UPPER.complement()).failure_probability == "0.05"
    assert (UPPER + eb.kl_upper("0.1", 1)).failure_probability is None
    assert sum(eb.binomial_upper(k, 100, "0.3") for k in range(4)).failure_probability == 1
    assert eb.pac_bayes_upper(eb.loss_upper("0.028", 9000, "0.01"), 5, 100, "0.025").failure_probability == "0.035"
    assert eb.pac_bayes_upper(eb.kl_upper("0.028", "0.01"), 5, 100, "0.025").failure_probability == "0.025"
    for interval in eb.binomial_interval(38, 100, "0.05"), eb.anytime_interval(38, 100, "0.05"):
        assert (interval.upper - interval.lower).failure_probability == "0.05"


def test_digits_survive_cancellation():
    assert_holds(UPPER - UPPER.lo, true(UPPER.refine(200) - UPPER.lo))
    assert str((UPPER + "1e-5000") - UPPER) == "1e-5000"
    near_one = eb.binomial_cdf(0, 1, eb.gaussian_tail(1000))
    assert f"{1 - near_one:.20e}" == f"{eb.gaussian_tail(1000):.20e}" == f"{-log(near_one):.20e}"
    assert f"{gaussian_isf(near_one):.20f}" == "-1000." + "0" * 20
    assert_holds(UPPER.refine(80) / 3, true(UPPER) / 3, digits=80)


def test_exact_ties_are_settled():
    assert UPPER - UPPER == 0 and UPPER - eb.binomial_upper(38, 100, "0.05") == 0
    assert UPPER + LOWER == LOWER + UPPER and UPPER * LOWER == LOWER * UPPER
    assert (UPPER + LOWER) * 3 / 3 - LOWER == UPPER == exp(log(UPPER))
    assert (eb.binomial_upper(0, 2, "0.25") * "0.3").to_decimal(2) == Decimal("0.15")
    assert log(UPPER / eb.binomial_upper(38, 100, "0.05")) == 0 and UPPER * LOWER / (2 * UPPER) == LOWER / 2
    assert sqrt(2) * sqrt(2) == 2 == 1 / eb.binomial_upper(0, 2, "0.25") and 1 / (sqrt(3) * sqrt(3)) == "1/3"
    terms = [eb.gaussian_tail(k) for k in range(60)]
    assert log(sum(terms)) - log(sum(terms)) == 0
    assert sqrt(eb.binomial_cdf(0, 2, "0.7")) == "0.3"


def test_infinities():
    nothing = eb.binomial_lower(0, 10, "0.05")
    assert log(0) == -math.inf and side(log(nothing / UPPER)) == "lower" and float(log(nothing / UPPER)) == -math.inf
    assert exp(log(nothing)) == 0 == 1 / log(nothing) and sqrt(math.inf) == math.inf
    assert float(0.25 * gaussian_isf(1 - nothing)) == -math.inf and round(log(0), 2) == Decimal("-Infinity")


@pytest.mark.parametrize(
    ("formula", "kind", "message"),
    [
        (lambda: UPPER / 0, ZeroDivisionError, "exactly 0"),
        (lambda: 1 / (UPPER - UPPER), InvalidInput, "exactly 0"),
        (lambda: log(UPPER - 1), InvalidInput, "log must be at least 0, but is -0.533"),
        (lambda: sqrt(-1), InvalidInput, "sqrt must be at least 0"),
        (lambda: gaussian_isf(UPPER + 1), InvalidInput, "q must be at least 0 and at most 1"),
        (lambda: log(0) - log(0), InvalidInput, "no value"),
        (lambda: 0 * log(0), InvalidInput, "no value"),
        (lambda: log(0) / log(0), InvalidInput, "no value"),
        (lambda: UPPER + math.nan, InvalidInput, "operand of"),
        (lambda: UPPER + "many", InvalidInput, "operand of"),
        (lambda: UPPER + None, TypeError, "unsupported"),
        (lambda: exp("1e200"), LimitExceeded, "limit"),
        (lambda: exp("-1e200"), LimitExceeded, "limit"),
    ],
)
def test_what_has_no_value_is_refused(formula, kind, message):
    with pytest.raises(kind, match=message):
        formula()


def test_numpy_keeps_the_proof():
    assert [side(each(UPPER)) for each in (np.log, np.exp, np.sqrt)] == ["upper"] * 3
    assert list(map(side, UPPER * np.array([1, -2]))) == ["upper", "lower"]


def test_round_goes_to_the_safe_side():
    assert [str(round(x, 2)) for x in (UPPER, 1 - UPPER, TAIL)] == ["0.47", "0.53", "0.16"]
    assert (round(UPPER), round(1 - UPPER), round(UPPER * 1000, -2)) == (1, 0, 500)


def test_an_interval_has_a_complement():
    accuracy = eb.binomial_interval(38, 100, "0.1").complement()
    assert f"{accuracy:.4f}" == "[0.5332, 0.7013]" and (accuracy.lower.side, accuracy.upper.side) == ("lower", "upper")


@pytest.mark.parametrize("dps", [1, 15, 30, 100])
def test_to_mpf_rounds_correctly(dps):
    bits = mpmath.libmp.dps_to_prec(dps)
    for result in UPPER, -UPPER, eb.gaussian_tail(10**6), exp(10**9):
        close = result.refine(dps + 40).lo._mpf_
        for rounding, mode in ("down", "f"), ("up", "c"), ("nearest", "n"):
            assert result.to_mpf(dps, rounding=rounding)._mpf_ == mpmath.libmp.mpf_pos(close, bits, mode)
    assert UPPER.to_mpf(dps) > UPPER and LOWER.to_mpf(dps) < LOWER


def test_to_mpf_settles_ties():
    half = eb.binomial_upper(0, 2, "0.25")
    assert half.to_mpf(20) == half.to_mpf(20, "down") == 0.5
    # One digit is 7 bits.
    assert [(half * odd).to_mpf(1, "nearest") for odd in (129, 131, -129)] == [64, 66, -64]
    assert [(half + nudge).to_mpf(20, "up") > 0.5 for nudge in ("1e-900", "-1e-900")] == [True, False]
    assert [(half + nudge).to_mpf(20, "down") < 0.5 for nudge in ("1e-900", "-1e-900")] == [False, True]
    assert log(0).to_mpf(5) == -mpmath.inf and (half - half).to_mpf(5) == 0


@pytest.fixture
def evaluations(monkeypatch):
    count, original = [0], Step.split

    def counting(self, bits):
        count[0] += 1
        return original(self, bits)

    monkeypatch.setattr(Step, "split", counting)
    return count


def test_a_long_sum_takes_linear_work(evaluations):
    terms = [eb.binomial_upper(k, 10, "1e-6", digits=20) for k in range(10)]
    total = sum(terms[i % 10] for i in range(10_000))
    assert evaluations[0] < 10 * 10_000
    assert_holds(total.refine(60), 1000 * sum(map(true, terms)), digits=60)
    assert total.side == "upper" and total.failure_probability == "1e-5" and total == 1000 * sum(terms)
    for twin in pickle.loads(pickle.dumps(total)), copy.deepcopy(total):
        assert f"{twin:.40f}" == f"{total:.40f}" and twin.failure_probability == "1e-5"


def test_deep_and_shared_formulas_take_linear_work(evaluations):
    x, value, root = TAIL, true(TAIL), true(UPPER)
    for _ in range(1500):
        x, value = sqrt(x * x / 2 + UPPER), mp.sqrt(value * value / 2 + root)
    assert_holds(x, value)
    assert evaluations[0] < 100 * 1500
    x, value = sqrt(1) / 3, mp.mpf(1) / 3
    for _ in range(60):
        x, value = x * (1 - x) * "3.7", value * (1 - value) * mp.mpf("3.7")
    assert_holds(x, value)


def test_the_math_module_does_not_hide_the_standard_one():
    checker = Path(eb.__file__).with_name("verify.py")
    assert subprocess.run([sys.executable, checker, "--help"], capture_output=True, check=False).returncode == 0
    assert eb.math.log is log
