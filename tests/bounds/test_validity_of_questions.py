"""The chance that each bound fails, worked out exactly, beside a method for which the same check finds too much."""

import math
import random
from fractions import Fraction
from functools import cache

import pytest

import exactbound as eb

DELTA = Fraction(1, 20)
Z = Fraction(196, 100)
# Chances in 240ths. The grid has its edges and corners, and is finer beside them.
GRID = 240
MARKS = sorted({*range(0, GRID + 1, 12), 1, 2, 5, 119, 121, 235, 238, 239})
JOINTS = sorted({pair for u in MARKS for v in [*MARKS, GRID - u] if u + v <= GRID for pair in ((u, v), (v, u))})


def inner_end(bound):
    """The unsafe end of the enclosure, so that no miss is overlooked."""
    negative, mantissa, exponent, _ = (bound.lo if bound.side == "upper" else bound.hi)._mpf_
    return (-1) ** negative * int(mantissa) * Fraction(2) ** int(exponent)


@cache
def outcomes(m):
    """Each way to split m examples into three kinds: the counts of the first two, and its number of orders."""
    return [(a, b, math.comb(m, a) * math.comb(m - a, b)) for a in range(m + 1) for b in range(m - a + 1)]


def worst_failure(m, misses, truth, joints=JOINTS):
    """The greatest chance, over the joint distributions, that `misses(a, b, truth(u, v))`."""

    @cache
    def missing(value):
        return [(a, b, ways) for a, b, ways in outcomes(m) if misses(a, b, value)]

    def weight(u, v):
        found = missing(truth(Fraction(u, GRID), Fraction(v, GRID)))
        return sum(ways * u**a * v**b * (GRID - u - v) ** (m - a - b) for a, b, ways in found)

    return Fraction(max(weight(u, v) for u, v in joints), GRID**m)


def misses_of(bounds):
    @cache
    def ends(a, b):
        return [(bound.side, inner_end(bound)) for bound in bounds(a, b)]

    return lambda a, b, truth: any(truth > end if side == "upper" else truth < end for side, end in ends(a, b))


def difference(u, v):
    return u - v


def test_the_enumeration_counts_every_outcome_once():
    assert all(worst_failure(7, lambda *_: True, difference, [joint]) == 1 for joint in JOINTS)
    assert {(0, 0), (GRID, 0), (0, GRID), (120, 120), (1, 239)} <= set(JOINTS)


@pytest.mark.parametrize("delta", [DELTA, Fraction(1, 2)], ids=str)
@pytest.mark.parametrize("m", [1, 2, 3, 5, 8, 14])
@pytest.mark.parametrize("function", [eb.difference_lower, eb.difference_upper, eb.difference_interval])
def test_the_difference_is_valid_for_every_joint_distribution_on_the_grid(function, m, delta):
    def bounds(a, b):
        result = function(a, b, m, delta)
        return result if isinstance(result, eb.Interval) else [result]

    assert 0 < worst_failure(m, misses_of(bounds), difference) <= delta


@pytest.mark.parametrize("m", [5, 14])
def test_the_same_check_rejects_walds_interval_even_away_from_the_edges(m):
    def misses(a, b, truth):
        estimate = Fraction(a - b, m)
        return (truth - estimate) ** 2 > Z**2 * (Fraction(a + b, m) - estimate**2) / m

    inner = [(u, v) for u, v in JOINTS if min(u, v, GRID - u - v) >= GRID // 10]
    assert worst_failure(m, misses, difference, inner) > 2 * DELTA


def test_the_same_check_rejects_a_bound_that_takes_the_rate_of_disagreement_as_known():
    m = 14

    def bounds(a, b):
        return [(2 * eb.binomial_upper(a, a + b, DELTA) - 1) * Fraction(a + b, m)] if a + b else []

    assert worst_failure(m, misses_of(bounds), difference) > 2 * DELTA


@pytest.mark.parametrize("delta", [DELTA, Fraction(1, 2), Fraction(5, 144)], ids=str)
def test_the_interval_excludes_zero_just_when_mcnemar_rejects_at_nine_tenths_of_delta(delta):
    """The last delta ties with the p-value 1/32 of six disagreements that all go one way."""
    excluded = set()
    for a, b, _ in outcomes(16):
        p_value = min(Fraction(2 * sum(math.comb(a + b, j) for j in range(min(a, b) + 1)), 2 ** (a + b)), 1)
        assert eb.mcnemar_pvalue(a, b) == p_value
        is_excluded = 0 not in eb.difference_interval(a, b, 20, delta)
        assert is_excluded == (p_value < delta * 9 / 10), (a, b)
        excluded.add(is_excluded)
    assert excluded == {False, True}


LOSSES = [("0", "1/2", "1"), ("0", "1/10", "1"), ("1/5", "9/10", "1")]


def loss_failure(losses, m, bounds):
    first, second, third = map(Fraction, losses)

    def mean(u, v):
        return u * first + v * second + (1 - u - v) * third

    misses = misses_of(lambda a, b: bounds(mean(Fraction(a, m), Fraction(b, m))))
    return worst_failure(m, misses, mean)


@pytest.mark.parametrize("losses", LOSSES, ids=" ".join)
@pytest.mark.parametrize("m", [1, 4, 9])
@pytest.mark.parametrize("function", [eb.loss_lower, eb.loss_upper, eb.loss_interval])
def test_the_loss_bound_is_valid_for_losses_with_three_values(function, m, losses):
    def bounds(mean):
        result = function(mean, m, DELTA)
        return result if isinstance(result, eb.Interval) else [result]

    assert loss_failure(losses, m, bounds) <= DELTA


def test_the_same_check_rejects_a_loss_bound_that_counts_one_example_too_many():
    assert loss_failure(LOSSES[0], 4, lambda mean: [eb.loss_upper(mean, 5, DELTA)]) > DELTA


LOOKS = 120
TRUE_ERRORS = [Fraction(1, 10), Fraction(1, 2)]


@cache
def covered(function, p):
    """For each m, the counts whose interval holds p. They are one run, whose ends never fall as m grows."""
    runs, first, last = [], 0, 0
    for m in range(1, LOOKS + 1):
        while function(first, m, DELTA, digits=6).upper < p:
            first += 1
        while last < m and function(last + 1, m, DELTA, digits=6).lower <= p:
            last += 1
        runs.append(range(first, last + 1))
    return runs


def chance_of_any_miss(runs, p):
    hit, whole = p.as_integer_ratio()
    alive = {0: 1}
    for run in runs:
        alive = {k: alive.get(k - 1, 0) * hit + alive.get(k, 0) * (whole - hit) for k in run}
    return 1 - Fraction(sum(alive.values()), whole ** len(runs))


def stops_at_a_miss(runs, p, rng):
    errors = 0
    for run in runs:
        if rng.randrange(p.denominator) < p.numerator:
            errors += 1
        if errors not in run:
            return True
    return False


@pytest.mark.parametrize("p", TRUE_ERRORS, ids=str)
@pytest.mark.parametrize("function", [eb.anytime_interval, eb.binomial_interval])
def test_the_runs_of_counts_are_those_whose_interval_holds_the_true_error(function, p):
    for m, run in enumerate(covered(function, p), 1):
        assert all(p in function(k, m, DELTA, digits=6) for k in (run[0], run[-1]))
    for m in (1, 2, 17, 60):
        holding = [k for k in range(m + 1) if p in function(k, m, DELTA, digits=6)]
        assert holding == list(covered(function, p)[m - 1])


@pytest.mark.parametrize("p", TRUE_ERRORS, ids=str)
def test_stopping_at_the_first_miss_breaks_the_ordinary_interval_but_not_the_anytime_one(p):
    trials, rates = 2000, {}
    for function in (eb.anytime_interval, eb.binomial_interval):
        runs, rng = covered(function, p), random.Random(0)
        misses = sum(stops_at_a_miss(runs, p, rng) for _ in range(trials))
        rates[function] = eb.binomial_interval(misses, trials, "0.001")
        assert chance_of_any_miss(runs, p) in rates[function]
    assert rates[eb.anytime_interval].upper < DELTA < rates[eb.binomial_interval].lower


@pytest.mark.parametrize("p", TRUE_ERRORS, ids=str)
def test_the_exact_chance_of_ever_missing_is_within_delta_only_for_the_anytime_interval(p):
    anytime, ordinary = (
        chance_of_any_miss(covered(each, p), p) for each in (eb.anytime_interval, eb.binomial_interval)
    )
    assert 0 < anytime <= DELTA < ordinary / 2
