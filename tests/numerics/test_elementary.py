from itertools import product
from random import Random
from types import SimpleNamespace

import gmpy2
import pytest
from flint import arb

from exactbound.numerics import elementary, mpfr
from exactbound.numerics.span import Imprecise, Span
from stress import oracles
from tests.spans import answered, ball_ends, holds, random_span

pytestmark = pytest.mark.usefixtures("fine_arb")

TRUTHS = {
    "log": arb.log,
    "log1p": arb.log1p,
    "exp": arb.exp,
    "expm1": arb.expm1,
    "excess": lambda x: x - x.log1p(),
}


@pytest.mark.parametrize("name", TRUTHS)
def test_functions_hold_their_values_at_a_few_bits(name):
    rng, judged = Random(name), 0
    for _ in range(6000):
        x = random_span(rng, exponents=rng.choice(((-12, -3), (-24, 0), (-3, 30))))
        if (result := answered(getattr(elementary, name), x)) is not None:
            judged += 1
            for point in ball_ends(x):
                assert holds(result, TRUTHS[name](point)), x
    assert judged > 2000


@pytest.mark.parametrize("exp", [2**21, -(2**21), 10**30, -(10**100)])
def test_logarithms_beyond_the_range_of_mpfr(exp):
    for mantissa in range(1, 60):
        x = Span(mantissa, mantissa + mantissa % 2, exp, 6)
        assert all(holds(elementary.log(x), point.log()) for point in ball_ends(x))


def test_exponentials_beyond_the_limit_are_only_bounded():
    result = elementary.exp(Span(-1, -1, 641, 10))
    assert result.lo == 0 < result.hi and ball_ends(result)[1].log() > -arb((1, 641))
    for huge in (Span(1, 1, 641, 10), Span(0, 0, 641, 10)):
        with pytest.raises(Imprecise):
            elementary.exp(huge)


@pytest.mark.parametrize("name", ["exp", "expm1", "log", "log1p", "lngamma", "erf"])
def test_mpfr_brackets_an_unrounded_argument(name):
    truth = getattr(arb, "lgamma" if name == "lngamma" else name)
    rng = Random(name)
    for _ in range(300):
        mantissa = rng.getrandbits(60) + 1
        assert holds(mpfr.at_point(name, mantissa, -58, rng.randint(2, 40)), truth(arb((mantissa, -58))))


def test_mpfr_constants_and_guards():
    for bits in range(2, 80):
        assert holds(mpfr.pi(bits), arb.pi()) and holds(mpfr.log_two(bits), arb(2).log())
    for call in (("exp", -1, 40), ("exp", 1, 40), ("log", 0, 0), ("log", 1, 2**25)):
        with pytest.raises(ArithmeticError):
            mpfr.at_point(*call, 53)


@pytest.mark.parametrize(("m", "k"), [(10, 3), (10**4, 600), (10**4, 9000), (10**60, 7), (10**60, 10**59)])
def test_log_choose(m, k):
    for bits in (3, 10, 100):
        assert holds(elementary.log_choose(m, k, bits), oracles.log_choose(m, k))


@pytest.mark.parametrize("name", TRUTHS)
def test_a_narrow_argument_gives_a_narrow_result(name):
    for sign, size in product((1, -1), (-200, -30, -3, -1, 3, 23, 60)):
        if sign < 0 and (name == "log" or (size > 0 and name in ("log1p", "excess"))):
            continue
        # The second span is 2^10 units wide, so that its two ends give different values.
        for width in (0, 1 << 10):
            x = Span(sign * 3 << 98, (sign * 3 << 98) + width, size - 100, 100)
            result, values = getattr(elementary, name)(x), [TRUTHS[name](end) for end in ball_ends(x)]
            low, high = ball_ends(result)
            assert all(holds(result, value) for value in values), x
            assert high - low < 8 * abs(values[1] - values[0]) + abs(values[0]) / 2**92, x


def test_a_known_complement_or_ratio_keeps_the_bits():
    for twos in (-300, -2):
        small = Span(3, 3, twos - 2, 50)
        x = ball_ends(small)[0]
        for result, value in [
            (elementary.log_probability(small, 1 - small), x.log()),
            (elementary.log_probability(1 - small, small), (-x).log1p()),
            (elementary.excess(small - 1, small), x - 1 - x.log()),
        ]:
            assert holds(result, value) and result.has_bits(44)


def test_an_underflow_is_far_below_the_least_result():
    assert elementary.exp(Span(-1, -1, 641, 10)).magnitude < -(10**100)


def test_there_is_one_way_to_choose_none_or_all():
    assert elementary.log_choose(5, 0, 20).is_zero and elementary.log_choose(5, 5, 20).is_zero


def test_mpfr_takes_any_zero_and_refuses_what_it_cannot_bracket(monkeypatch):
    assert holds(mpfr.at_point("exp", 0, 2**40, 10), 1)
    for call in (("log", -1, 0), ("log", 1, -(2**25))):
        with pytest.raises(ArithmeticError):
            mpfr.at_point(*call, 53)
    monkeypatch.setattr(gmpy2, "is_finite", lambda _: True)
    with pytest.raises(ArithmeticError, match="short mantissa"):
        mpfr._bracket(SimpleNamespace(as_mantissa_exp=lambda: (3, 0), rc=-1, precision=10), 10)


@pytest.mark.parametrize(
    ("limits", "mantissa", "exp"),
    [({"precision": 3}, 11, 0), ({"emax": 2}, 11, 0), ({"precision": 3, "emin": -2}, -4, -20)],
)
def test_an_argument_that_mpfr_does_not_hold_exactly_is_refused(monkeypatch, limits, mantissa, exp):
    monkeypatch.setattr(mpfr, "_rounding_down", lambda _: gmpy2.context(round=gmpy2.RoundDown, **limits))
    with pytest.raises(ArithmeticError, match="does not fit"):
        mpfr.at_point("exp", mantissa, exp, 53)


def test_the_largest_exponent_below_the_limit_is_still_computed():
    # e^x is about 2^(−0.72·2^640) here, which is above the bound used beyond the limit.
    assert ball_ends(elementary.exp(Span(-1, -1, 639, 10)))[1].log() >= -arb((1, 639))


@pytest.mark.parametrize("name", ["log1p", "exp", "expm1", "excess"])
def test_an_argument_too_small_for_mpfr_keeps_its_bits(name):
    assert getattr(elementary, name)(Span(3, 3, -(2**30), 50)).has_bits(45)
