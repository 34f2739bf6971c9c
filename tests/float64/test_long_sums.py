"""The long sums at a few limbs, where their error terms show, against exact fractions and Arb."""

import threading
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from flint import arb, ctx

from exactbound.float64 import _long_sums, long_sums
from exactbound.float64.columns import Column, binary_parts
from exactbound.numerics.rational import rational
from stress import coordinates
from stress.oracles import ball


@pytest.fixture(params=[True, False], ids=["compiled", "python"])
def route(request, monkeypatch):
    monkeypatch.setattr(long_sums, "is_compiled", request.param)


def column(values, dtype=None):
    values = np.asarray(values, dtype)
    return Column(values.shape, values)


def drawn(rng, size, signed=False):
    values = coordinates.column(rng, size, signed=signed)
    return column(values, {"float16": "f4", "int8": "i8"}.get(values.dtype.name))


def fractions(values):
    return [Fraction(each) for each in values.values.tolist()]


def exact(fraction):
    return rational(fraction.numerator, fraction.denominator)


def ends(span):
    return arb((span.lo, span.exp)), arb((span.hi, span.exp))


EDGES = [
    column([5e-324, 1.5e-323, 2.225073858507201e-308, 2.2250738585072014e-308, 1, 1.7976931348623157e308]),
    column([1e-45, 4e-45, 1.1754942e-38, 1.1754944e-38, 1, 3.4028235e38], "f4"),
    column([1, 3, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1], "u8"),
    column([1, 3, 2**53 + 1, 2**62, 2**63 - 3, 2**63 - 1], "i8"),
]


@pytest.mark.parametrize("values", [*EDGES, column([-(2**63), -1, 0]), column([-0.0, -5e-324, -1.5])])
def test_every_number_is_read_exactly(values, route):
    assert [whole * Fraction(2) ** twos for whole, twos in binary_parts(values.values)] == fractions(values)
    for each in np.split(values.values, values.size):
        assert long_sums.product_sums([(column(each), None)], 1) == [exact(Fraction(each.item()))]


def test_sums_of_products_are_exact(route):
    for seed in range(30):
        rng = Random(seed)
        a, b = drawn(rng, 70, signed=True), drawn(rng, 70, signed=True)
        products = sum(x * y for x, y in zip(fractions(a), fractions(b), strict=True))
        expected = [exact(products), exact(sum(fractions(b))), rational(70)]
        assert long_sums.product_sums([(a, b), (None, b), (None, None)], 70) == expected


def test_carries_reach_the_last_limb(route):
    full = column([2**64 - 1] * 1000, "u8")
    assert long_sums.product_sums([(full, full)], 1000) == [rational(1000 * (2**64 - 1) ** 2)]


def test_a_carry_runs_through_a_row_of_ones():
    values, rows = np.array([2**64 - 1], "u8"), np.zeros((_long_sums.PRODUCT_ROWS, 4), "u8")
    rows[:, :3] = 2**64 - 1
    _long_sums.add_products(rows, (values, values), values, 1, 1)
    reciprocal = (2**127 - 1) // (2**64 - 1)
    assert long_sums._whole(rows[-2 * _long_sums.LEAST_PRODUCT_EXPONENT]) == 2**192 - 1 + (2**64 - 1) ** 2 * reciprocal


@pytest.mark.parametrize("limbs", [1, 2, 4, 5])
def test_a_reciprocal_falls_short_by_no_more_than_its_allowance(limbs, route):
    allowance = long_sums.shortfall(limbs)
    epsilon, worst = allowance.hi * Fraction(2) ** allowance.exp, 0
    rng = np.random.default_rng(limbs)
    for each in [*(edge.values for edge in EDGES), rng.uniform(1.9, 2, 12)]:
        for divisor in np.split(each, len(each)):
            (cut,) = long_sums.quotient_sums([(None, None)], column(divisor), 1, limbs)
            excess = 1 / (Fraction(divisor.item()) * cut.as_fraction()) - 1
            assert 0 <= excess <= epsilon
            worst = max(worst, excess)
    assert allowance.lo == 0 and worst > epsilon / 2


def test_the_extreme_exponents_fit_the_tables(route):
    least, most = column([5e-324]), column([1.7976931348623157e308])
    for a, divisor in ((least, most), (most, least)):
        (cut,) = long_sums.quotient_sums([(a, column(-a.values))], divisor, 1, 1)
        assert 1 <= -(fractions(a)[0] ** 2) / fractions(divisor)[0] / cut.as_fraction() <= 1 + Fraction(1, 2**63)


def check_log_sum(weights, values, limbs):
    masses = [Fraction(1)] * values.size if weights is None else fractions(weights)
    low, high = ends(long_sums.log_sum(weights, exact(sum(masses)), values, limbs))
    with ctx.workprec(64 * limbs + 200):
        truth = sum(ball(w) * ball(x).log() for w, x in zip(masses, fractions(values), strict=True))
        assert low <= truth <= high
        assert high - low <= ball(sum(masses)) * arb(2) ** (2 - 64 * limbs)
        return (truth - low) / (high - low)


@pytest.mark.parametrize("limbs", [1, 2, 4, 5])
def test_weighted_logarithms_are_enclosed_tightly(limbs, route):
    for weights, values in zip(EDGES, EDGES[::-1], strict=True):
        check_log_sum(weights, values, limbs)
    for seed in range(6):
        rng = Random(seed)
        values = drawn(rng, 40)
        check_log_sum(None, values, limbs)
        check_log_sum(drawn(rng, 40), values, limbs)


def test_the_allowance_for_cut_products_is_needed(route):
    # Products that stay just above a power of two lose the most, about half of the allowance on average.
    values = column(1 + np.random.default_rng(0).random(2000) / 2**14)
    assert check_log_sum(None, values, 1) > 0.4
    assert check_log_sum(column([255 * 256] * 2000), values, 1) > 0.4


def test_a_weight_of_zero_leaves_its_value_out(route):
    span = long_sums.log_sum(column([0.0, -0.0, 2.0]), rational(2), column([0.0, 5.0, 3.0]), 2)
    low, high = ends(span)
    with ctx.workprec(300):
        assert low <= 2 * arb(3).log() <= high


@pytest.mark.parametrize("limbs", [1, 3, 4, 9])
def test_both_routes_give_the_same_bits_however_the_work_is_cut(limbs, monkeypatch):
    def results(seed):
        rng = Random(seed)
        a, b, weights, values = drawn(rng, 150, True), drawn(rng, 150, True), drawn(rng, 150), drawn(rng, 150)
        span = long_sums.log_sum(weights, exact(sum(fractions(weights))), values, limbs)
        return long_sums.quotient_sums([(a, b), (a, None)], values, 150, limbs), repr(span)

    compiled = [results(seed) for seed in range(5)]
    monkeypatch.setattr(long_sums, "_CHUNK_LIMBS", 67)
    assert [results(seed) for seed in range(5)] == compiled
    monkeypatch.setattr(long_sums, "is_compiled", False)
    monkeypatch.setattr(long_sums, "_PYTHON_CHUNK", 41)
    assert [results(seed) for seed in range(5)] == compiled


def test_equality_and_proportion_are_decided_between_the_samples(route):
    values = np.arange(1.0, 1001)
    changed, zeroed, negative_zero = values.copy(), values.copy(), values.copy()
    changed[[1, 2]] = changed[[2, 1]]
    zeroed[5], negative_zero[5] = 0.0, -0.0
    assert long_sums.are_equal(column(values), column(values, "i8"))
    assert long_sums.are_equal(column(zeroed), column(negative_zero))
    assert not long_sums.are_equal(column(values), column(changed))
    assert not long_sums.are_equal(column([2**53, 0] * 20, "f8"), column([2**53, 0] * 19 + [2**53, 1]))
    mass = rational(500500)
    assert long_sums.are_proportional(column(values), mass, column(3 * values), rational(3) * mass)
    assert not long_sums.are_proportional(column(values), mass, column(changed), mass)


@pytest.mark.parametrize("bad", [0.0, -0.0, -1.0])
def test_preconditions_are_checked(bad, route):
    with pytest.raises(ValueError, match="divisor must be above 0"):
        long_sums.quotient_sums([(None, None)], column([1, bad]), 2, 1)
    with pytest.raises(ValueError, match="must be above 0"):
        long_sums.log_sum(None, rational(2), column([1, bad]), 1)
    with pytest.raises(ValueError, match="must be above 0"):
        long_sums.log_sum(column([2.0, -1.0]), rational(1), column([1.0, 1.0]), 1)


def test_the_extension_refuses_buffers_that_do_not_fit():
    table, values = np.zeros((_long_sums.POWER_ROWS, 2), "u8"), np.ones(4)
    frozen = table.copy()
    frozen.flags.writeable = False
    for arguments in [
        (table[1:], None, values, 4, 1),
        (table.view("f8"), None, values, 4, 1),
        (frozen, None, values, 4, 1),
        (table, None, values, 5, 1),
        (table, None, None, -1, 1),
        (table, None, values, 4, 0),
        (table, None, values, 4, 2),
        (table, None, values[::2], 2, 1),
        (table, values.astype(values.dtype.newbyteorder()), values, 4, 1),
        (table, values.astype("i4"), values, 4, 1),
    ]:
        with pytest.raises(ValueError):
            _long_sums.multiply_powers(*arguments)
    for factors in [(values,), (values,) * 18]:
        with pytest.raises(ValueError, match="pairs"):
            _long_sums.add_products(table, factors, None, 4, 1)
    assert not table.any()


def test_no_bit_pattern_leads_outside_a_table():
    values = np.array([np.nan, np.inf, 5e-324])
    products = np.zeros((3, _long_sums.PRODUCT_ROWS, 4), "u8")
    powers = np.zeros((3, _long_sums.POWER_ROWS, 2), "u8")
    _long_sums.add_products(products[1], (values, -values), values[::-1].copy(), 3, 1)
    _long_sums.multiply_powers(powers[1], values, values, 3, 1)
    assert [each.any() for each in (*products, *powers)] == [False, True, False] * 2


@pytest.mark.parametrize("name", ["add_products", "multiply_powers"])
def test_other_threads_run_during_a_call(name):
    """Each call counts its elements in a cell of its table, where only a thread that runs meanwhile sees a part."""
    size = 2 * 10**7
    if name == "add_products":
        table = np.zeros((_long_sums.PRODUCT_ROWS, 4), "u8")
        arguments, cell = ((None, None), None), (2 * (-63 - _long_sums.LEAST_PRODUCT_EXPONENT), 2)
    else:
        table = np.zeros((_long_sums.POWER_ROWS, 2), "u8")
        arguments, cell = (None, np.full(size, 2, "f4")), (1 - 256 * _long_sums.LEAST_PLACE, 1)
    worker = threading.Thread(target=getattr(_long_sums, name), args=(table, *arguments, size, 1))
    seen = set()
    worker.start()
    while worker.is_alive() and len(seen) < 3:
        seen.add(int(table[cell]))
    worker.join()
    assert len(seen) == 3


def test_work_is_cut_into_calls_between_which_a_signal_can_act(monkeypatch):
    sizes = []

    def interrupted(*arguments):
        sizes.append(arguments[-2] * arguments[-1])
        if len(sizes) % 2 == 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(_long_sums, "add_products", interrupted)
    monkeypatch.setattr(_long_sums, "multiply_powers", interrupted)
    values = column(np.ones(10**6))
    with pytest.raises(KeyboardInterrupt):
        long_sums.quotient_sums([(values, None)], values, values.size, 4)
    with pytest.raises(KeyboardInterrupt):
        long_sums.log_sum(None, rational(values.size), values, 40)
    assert len(sizes) == 4 and max(sizes) <= 2**20
