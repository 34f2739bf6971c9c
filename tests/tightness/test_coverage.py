from fractions import Fraction
from math import comb

import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from exactbound import InvalidInput, binomial_cdf, binomial_lower, binomial_pmf, binomial_upper
from exactbound.errors import DoubtfulInput
from exactbound.tightness import coverage, coverage_curve, plot_coverage

METHODS = ("exact", "two-sigma", "wilson")


@pytest.mark.parametrize(
    ("p", "figure"),
    [("0.001", "0.0952077833"), ("0.01", "0.6334331243"), ("0.05", "0.8774628363"), ("0.5", "0.9431120664")],
)
def test_the_audits_two_sigma_figures(p, figure):
    assert f"{coverage(100, p, method='two-sigma'):.10f}" == figure


@pytest.mark.parametrize(("method", "peer"), [("exact", "beta"), ("wilson", "wilson")])
@pytest.mark.parametrize(("m", "delta"), [(1, 0.05), (7, 0.3), (100, 0.05), (400, 1e-6)])
def test_against_the_intervals_of_statsmodels(method, peer, m, delta):
    lows, highs = proportion_confint(range(m + 1), m, delta, peer)
    for p in (0.0007, 0.031, 0.27, 0.5, 0.613, 0.999):
        direct = binom.pmf(range(m + 1), m, p)[(lows <= p) & (p <= highs)].sum()
        assert float(coverage(m, p, method=method, delta=delta)) == pytest.approx(direct, rel=1e-11)


@pytest.mark.parametrize("m", [2, 5, 10, 17])
def test_two_sigma_against_exact_sums_with_ties(m):
    # At m = 10, one error gives an interval that ends at exactly 0.3.
    for p in (Fraction(i, 20) for i in range(21)):
        covering = [k for k in range(m + 1) if (k - m * p) ** 2 * (m - 1) <= 4 * k * (m - k)]
        assert coverage(m, p, method="two-sigma") == sum(comb(m, k) * p**k * (1 - p) ** (m - k) for k in covering)


def test_an_exact_interval_contains_its_own_ends():
    for end in (binomial_upper(10, 100, "0.025"), binomial_lower(10, 100, "0.025")):
        beside = [float(coverage(100, end.to_float(rounding))) for rounding in ("down", "up")]
        assert float(coverage(100, end)) == pytest.approx(max(beside))
        assert max(beside) - min(beside) == pytest.approx(float(binomial_pmf(10, 100, end)))


@pytest.mark.parametrize("p", [Fraction(1, 10), Fraction(1, 2), Fraction(2, 3)])
@pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")
def test_the_exact_interval_where_a_tail_equals_half_of_delta(p):
    terms = [comb(7, k) * p**k * (1 - p) ** (7 - k) for k in range(8)]
    smaller = [min(sum(terms[: k + 1]), sum(terms[k:])) for k in range(8)]
    for half in (each for each in smaller if each <= Fraction(1, 2)):
        assert coverage(7, p, delta=2 * half) == sum(t for t, tail in zip(terms, smaller, strict=True) if tail >= half)


def test_the_lowest_point_does_not_depend_on_the_digits():
    assert all(coverage_curve(100, points=199, digits=digits).lowest[0] == "0.35" for digits in (1, 30))


def test_extremes_keep_their_digits():
    assert f"{coverage(100, '1e-600', method='two-sigma'):.20e}" == "1.00000000000000000000e-598"
    assert f"{coverage(100, binomial_upper(99, 100, '1e-600'), method='two-sigma'):.5e}" == "1.00000e-600"
    assert coverage(100, "1e-1000000000", method="wilson") == binomial_cdf(0, 100, "1e-1000000000")
    assert 0 < coverage(10**4, "1/3", delta="1e-600").complement() < "1e-600"
    assert f"{coverage(10**60, '0.3', method='two-sigma'):.10f}" == "0.9544997361"
    with pytest.warns(DoubtfulInput):
        assert coverage(10, "1/3", method="wilson", delta=1) == 0
    assert all(coverage(9, p, method=method) == 1 for p in (0, 1) for method in METHODS)


@pytest.mark.parametrize("points", [1, 8, 9])
@pytest.mark.parametrize("method", METHODS)
def test_a_curve_is_the_coverage_at_each_point(method, points):
    curve = coverage_curve(30, method=method, points=points)
    assert [p for p, _ in curve.points] == [Fraction(i + 1, points + 1) for i in range(points)]
    assert all(chance == coverage(30, p, method=method) for p, chance in curve.points)
    assert float(curve.lowest[1]) == min(float(chance) for _, chance in curve.points)


def test_the_plot_has_a_line_for_each_curve():
    curves = [coverage_curve(30, method=method, points=19) for method in METHODS]
    lines = plot_coverage(curves).axes[0].lines
    assert [line.get_ydata()[0] for line in lines] == [*(float(curve.points[0][1]) for curve in curves), 0.95]
    with pytest.raises(InvalidInput, match="curves must be"):
        plot_coverage([])


def test_the_command_at_one_point(cli, tmp_path):
    line = "coverage 100 --method two-sigma --at 0.01"
    assert cli(f"{line} --json --places 10").json["coverage"] == "0.6334331243"
    assert "0.633433" in cli(f"{line} --points 9 --plot", tmp_path / "c.pdf").out
    assert (tmp_path / "c.pdf").read_bytes().startswith(b"%PDF")


def test_the_command_across_true_errors(cli):
    exact, wilson = (cli(f"coverage 50 --method {method} --points 99 --json").json for method in ("exact", "wilson"))
    assert exact["below_nominal"] == 0 < wilson["below_nominal"]
    assert len(wilson["points"]) == 99 and wilson["coverage"] == min(each["coverage"] for each in wilson["points"])
    assert {"at": wilson["at"], "coverage": wilson["coverage"]} in wilson["points"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("0", "m must be"),
        ("1 --method two-sigma", "at least 2"),
        ("9 --method wald", "--method must be one of"),
        ("9 --at 1.5", "--at must be between 0 and 1"),
        ("9 --points 0", "points must be"),
        ("9 --at 0.1 --points 5", "only with --plot"),
        ("9 --plot c.txt", "ends in .png"),
    ],
)
def test_the_command_refuses_bad_input(cli, arguments, message):
    assert message in cli(f"coverage {arguments}").refusal


def test_confidence_stands_for_one_minus_delta(cli):
    assert coverage(20, "0.3", confidence="0.9") == coverage(20, "0.3", delta="0.1") != coverage(20, "0.3")
    assert coverage_curve(20, points=3, confidence="90%").delta == "0.1"
    for line in ("coverage 20 --at 0.3 --json", "simulate holdout --trials 100 --seed 1 --json"):
        assert cli(f"{line} --confidence 90%").json == cli(f"{line} --delta 0.1").json != cli(line).json
        assert "not both" in cli(f"{line} --confidence 0.9 --delta 0.05").refusal


def test_a_delta_that_looks_like_a_confidence_is_doubted():
    with pytest.warns(DoubtfulInput, match="above 1/2"):
        coverage(20, "0.3", delta="0.95")
    with pytest.warns(DoubtfulInput, match="above 1/2"):
        coverage_curve(20, points=3, delta="0.95")
