from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from flint import arb, ctx

import exactbound as eb
from exactbound import InvalidInput, LimitExceeded, Undecided
from stress import betas, cases
from stress.judges import check_value
from stress.oracles import ball

TAILS = (eb.beta_cdf, eb.beta_sf, eb.beta_logcdf, eb.beta_logsf)
QUANTILES = (eb.beta_ppf, eb.beta_isf)
LEAST, NEXT_TO_ONE = "1e-1000000000000000", "0." + "9" * 1000


@pytest.mark.parametrize("case", [cases.beta_tail, cases.beta_quantile])
def test_drawn_cases_against_arb(case):
    for seed in range(600):
        case(cases.Case(seed))


def test_the_oracle_agrees_with_arbs_own_function():
    rng, judged = Random(0), 0
    with ctx.workprec(700):
        for _ in range(60):
            a, b, x = arb(10 ** rng.uniform(-2, 3)), arb(10 ** rng.uniform(-2, 2)), arb(rng.uniform(0.3, 0.9))
            below, above = betas.tails(a, b, x, 1 - x, 60)
            for found, own in (
                (below, x.beta_lower(a, b, regularized=True)),
                (above, (1 - x).beta_lower(b, a, regularized=True)),
            ):
                assert found.overlaps(own)
                judged += min(found.rel_accuracy_bits(), own.rel_accuracy_bits()) > 50
    assert judged > 100


@pytest.mark.parametrize("digits", [1, 30, 600])
def test_the_arcsine_law(digits):
    check_value(
        eb.beta_cdf("0.3", 0.5, 0.5, digits=digits), digits, lambda _: 2 * (arb(3) / 10).sqrt().asin() / arb.pi()
    )
    check_value(eb.beta_isf("0.3", 0.5, 0.5, digits=digits), digits, lambda _: (arb(3) / 20).cos_pi() ** 2)


def test_the_edges():
    for a, b in ((0.5, 2.5), (3, 4), ("1e-300", 10**60)):
        assert [each(0, a, b).to_float() for each in TAILS] == [0, 1, float("-inf"), 0]
        assert [each(1, a, b).to_float() for each in TAILS] == [1, 0, 0, float("-inf")]
        assert [each(q, a, b).to_float() for each in QUANTILES for q in (0, 1)] == [0, 1, 1, 0]


def test_whole_shapes_keep_the_binomials_ties():
    assert eb.beta_cdf("1/3", 2, 3) == eb.binomial_sf(1, 4, "1/3") == Fraction(11, 27)
    assert eb.beta_cdf(0.5, 3.0, "2").to_float("down") == eb.beta_cdf(0.5, 3, 2).to_float("up") == 5 / 16
    assert eb.beta_ppf("11/27", 2, 3) == "1/3"
    assert eb.beta_isf("0.05", 39, 62) == eb.binomial_upper(38, 100, "0.05")
    assert eb.beta_ppf("0.05", 38, 63) == eb.binomial_lower(38, 100, "0.05")
    assert eb.beta_cdf(0.5, 10**60, 10**60) == 0.5


@pytest.mark.parametrize(
    ("x", "a", "b", "value"),
    [
        ("1/4", "1/2", 1, "1/2"),
        ("3/4", 1, "3/2", "7/8"),
        ("1/4", "1/2", 2, "11/16"),
        ("1/4", "7/2", 3, "1031/16384"),
        ("8/9", 2, "1/2", "14/27"),
        ("1/2", "1e-300", "1e-300", "1/2"),
        ("1/2", 12345.678, 12345.678, "1/2"),
    ],
)
def test_exact_ties(x, a, b, value):
    check_value(eb.beta_cdf(x, a, b), 30, lambda _: ball(Fraction(value)))
    assert eb.beta_cdf(x, a, b) == value and eb.beta_sf(x, a, b) == 1 - Fraction(value)
    assert eb.beta_ppf(value, a, b) == x and eb.beta_isf(1 - Fraction(value), a, b) == x


def test_ties_by_symmetry_and_inversion():
    assert eb.beta_sf("0.3", "2.5", "7.1") == eb.beta_cdf("0.7", "7.1", "2.5")
    assert eb.beta_sf("0.3", "2.5", "2.5") == eb.beta_cdf("0.7", "2.5", "2.5")
    assert eb.beta_isf("0.3", "2.5", "7.1") == eb.beta_ppf("0.3", "7.1", "2.5").complement()
    for a, b in (("2.5", "7.1"), ("7.1", "2.5"), ("2.5", "2.5"), (eb.math.sqrt(2), "2.5")):
        assert eb.beta_cdf("0.3", a, b) == eb.beta_sf("0.7", b, a)
        assert eb.beta_ppf("0.3", a, b) == eb.beta_isf("0.3", b, a).complement()
        assert eb.beta_ppf(eb.beta_sf("0.7", b, a), a, b) == "0.3"
        assert eb.beta_cdf(eb.beta_ppf("0.7", a, b), a, b).to_decimal(1, "down") == Decimal("0.7")
        assert eb.beta_isf(eb.beta_sf("0.7", a, b), a, b).to_decimal(1, "up") == Decimal("0.7")


def test_values_that_differ_beyond_any_precision_are_ordered():
    step, third, half = Fraction(1, 10**4000), Fraction(1, 3), Fraction(1, 2)
    assert eb.beta_cdf(third, 2.5, 3.5) < eb.beta_cdf(third + step, 2.5, 3.5)
    assert eb.beta_cdf(half - step, 2.5, 2.5) < half < eb.beta_cdf(half + step, 2.5, 2.5)
    assert eb.beta_cdf(half - step, 2.5, 2.5) < eb.beta_cdf(half + step, 2.5, 2.5)
    assert eb.beta_ppf(half - step, 2.5, 2.5) < half < eb.beta_ppf(half + step, 2.5, 2.5)


def test_a_tie_with_no_rule_is_not_guessed():
    with pytest.raises(Undecided):
        eb.beta_ppf("1/3", 0.5, 0.5).to_float("down")


@pytest.mark.parametrize("x", [LEAST, "1e-300", "0.5", NEXT_TO_ONE], ids=lambda x: x[:8])
@pytest.mark.parametrize("a", ["1e-300", "0.5", "1e60"])
@pytest.mark.parametrize("b", ["2e-300", "7.5", "9" * 59 + ".5"], ids=lambda b: b[:8])
def test_the_corners_of_the_limits(x, a, b):
    def truth(bits):
        rest = ball(1 - Fraction(x)) if x == NEXT_TO_ONE else 1 - arb(x)
        return betas.tails(arb(a), arb(b), arb(x), rest, bits)

    check_value(eb.beta_cdf(x, a, b), 30, lambda bits: truth(bits)[0])
    check_value(eb.beta_sf(x, a, b), 30, lambda bits: truth(bits)[1])


def test_a_quantile_of_tiny_shapes():
    # Here the tail is b/(a + b) + ab·ln(x/(1 − x))/(a + b), to 300 digits.
    found = eb.beta_ppf(Fraction(3, 4) + Fraction(3, 4 * 10**300), "1e-300", "3e-300")
    check_value(found, 30, lambda _: 1 / (1 + arb(-1).exp()))
    assert eb.beta_ppf("0.9", "1e-300", "3e-300").to_float("down") == 1 - 2**-53
    with pytest.raises(LimitExceeded, match="below the limit"):
        eb.beta_ppf("0.5", "1e-300", "3e-300")


@pytest.mark.parametrize(("a", "x"), [("1000000000000.1", "1/4"), ("10000.1", "1e-50"), ("1" + "0" * 50 + ".3", "0.9")])
def test_the_exact_mode_of_shapes_that_no_float_holds(a, x):
    a, x = Fraction(a), Fraction(x)
    b = 1 + (a - 1) * (1 - x) / x
    for shapes, point in (((a, b), x), ((b, a), 1 - x)):
        exact = (*shapes, point, 1 - point)
        check_value(eb.beta_cdf(point, *shapes), 30, lambda bits, exact=exact: betas.tails(*map(ball, exact), bits)[0])


def test_an_argument_beyond_the_limit_next_to_one():
    x = eb.beta_ppf("0.5", "2.5", "1e-300")
    assert eb.beta_cdf(x, "2.5", "1e-300") == "0.5"
    for function in (eb.beta_cdf, eb.beta_ppf):
        with pytest.raises(LimitExceeded, match="nearer to 0 or 1 than the limit"):
            function(x, "2.5", "3.5")


def test_results_as_shapes():
    found = eb.beta_cdf("0.3", eb.math.sqrt(2), eb.math.exp(1))
    check_value(found, 30, lambda _: (arb(3) / 10).beta_lower(arb(2).sqrt(), arb(1).exp(), regularized=True))


@pytest.mark.parametrize("function", [*TAILS, *QUANTILES])
def test_bad_input(function):
    first = "x" if function in TAILS else "q"
    for arguments, message in (
        ((1.5, 1, 1), f"{first} must be between 0 and 1, but is 1.5"),
        (("-1e-900", 1, 1), f"{first} must be between 0 and 1"),
        ((0.5, 0, 1), "a must be above 0, but is 0"),
        ((0.5, 1, -2.5), "b must be above 0, but is -2.5"),
        ((0.5, float("nan"), 1), "a must be a finite number"),
        ((0.5, 1, float("inf")), "b must be a finite number"),
    ):
        with pytest.raises(InvalidInput, match=message):
            function(*arguments)
    for shape in ("0.99999e-300", 10**60 + 1, 5e-324, "1e1000000000000000"):
        with pytest.raises(LimitExceeded, match=r"b must be from 1e-300 to 10\^60"):
            function(0, 1, shape)
    assert function(0, 1e-300, 1e60) == function(0, "1e-300", 10**60)
