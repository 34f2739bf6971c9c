"""What an audit asks of other code, and which of its failures it shows first."""

import math
from fractions import Fraction

import pytest

import exactbound
from exactbound.registry import FUNCTIONS
from exactbound.testing import audit, vectors

SIZELESS = [name for name in FUNCTIONS if "kl" in name or "gaussian" in name]


def size(arguments):
    return arguments["m"] if "m" in arguments else Fraction(arguments["a"]) + Fraction(arguments["b"]) - 1


def rounded_up(k, m, delta):
    return math.ceil(Fraction(float(exactbound.binomial_upper(k, m, delta))) * 10**4) / 10**4


def shown(outcome):
    return [int(case["place"].split()[1]) for case in outcome.json["worst"]]


def test_code_with_32_bit_counts_gets_every_regime_and_no_count_beyond_them():
    drawn = list(vectors("binomial_cdf", count=400, max_examples=2**32 - 1))
    assert max(v.arguments["m"] for v in drawn) == 2**32 - 1
    assert len({v.regime for v in drawn}) == 9


@pytest.mark.parametrize(("most", "dtype"), [(1, "float64"), (5, "float32"), (1000, "float64")])
@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in SIZELESS])
def test_no_vector_is_larger_than_allowed(name, most, dtype):
    drawn = list(vectors(name, count=30, max_examples=most, dtype=dtype))
    assert len(drawn) == 30 and most / 10 < max(size(v.arguments) for v in drawn) <= most
    assert most < 1000 or {v.regime for v in drawn} == {v.regime for v in vectors(name, count=9)}


@pytest.mark.parametrize("name", SIZELESS)
def test_a_limit_that_would_mean_nothing_is_refused(cli, name):
    for command in (f"vectors {name}", f"audit {name} --results r.csv"):
        assert "so it takes no --max-examples" in cli(f"{command} --max-examples 10").refusal


def test_a_regime_that_needs_more_examples_is_refused_by_name(cli):
    line = "vectors binomial_cdf --count 9 --max-examples 2"
    assert "no cases in the regime near-underflow" in cli(f"{line} --regime near-underflow").refusal
    assert "--max-examples 2\n" in cli(line).out and "near-underflow" not in cli(line).out


def test_the_limit_holds_for_calls_and_for_rows(judged):
    def small_only(k, m, delta):
        return exactbound.binomial_upper(k, m, delta) if m <= 100 else math.nan

    assert audit("binomial_upper", call=small_only, count=40, max_examples=100).passed
    text = "k,m,p,result\n0,1,0.5,0.5\n0,2,0.5,0.25\n0,3,0.5,nan\n"
    report = judged(text, "binomial_cdf --max-examples 2").json
    assert (report["passed"], report["cases"], report["left_out"]) == (True, 2, 1)
    assert "no row has at most 2" in judged("k,m,p,result\n0,3,0.5,1\n", "binomial_cdf --max-examples 2").refusal


def test_a_safe_bound_rounded_up_to_four_places_can_pass():
    def run(**terms):
        return audit("binomial_upper", call=rounded_up, count=100, **terms)

    strict, lenient = run(), run(fail_on="unsafe")
    assert not strict.passed and strict.failed == strict.blocking == lenient.failed > 50
    assert lenient.passed and f"{lenient.failed} allowed, as they are on the safe side" in str(lenient)
    assert run(atol="1.0001e-4").failed == 0 < run(atol="5e-5").failed


@pytest.mark.parametrize(("result", "status"), [("0.6", 0), ("0.4", 1), ("nan", 1)])
def test_fail_on_unsafe_allows_only_what_is_safe(judged, result, status):
    text = f"k,m,delta,result\n0,1,0.5,1\n2,5,0.5,{result}\n"
    outcome = judged(text, "binomial_upper --fail-on unsafe --worst 1")
    assert (outcome.status, outcome.json["failed"], outcome.json["blocking"]) == (status, 2, status)
    assert shown(outcome) == [3 if status else 2]


def test_the_absolute_tolerance_is_exact_at_its_ends(judged):
    results = (0.375, 0.625, math.nextafter(0.375, 0), math.nextafter(0.625, 1), math.inf)
    text = "k,m,delta,result\n" + "".join(f"2,5,0.5,{x!r}\n" for x in results)
    report = judged(text, "binomial_upper --atol 1/8").json
    assert (report["atol"], [case["place"] for case in report["failures"]]) == ("1/8", ["line 4", "line 5", "line 6"])
    assert judged("x,result\n1e200,1e-300\n38,0\n", "gaussian_tail --atol 2e-300").status == 0


@pytest.mark.parametrize("level", ["0.3", "5e-324"])
def test_a_quantile_that_is_far_off_outranks_those_off_by_one(judged, level):
    far = exactbound.binomial_ppf(float(level), 10**10, 0.5) + 4966
    text = f"q,m,p,result\n0.3,1,0.5,1\n0.5,3,0.5,0\n{level},1e10,0.5,{far}\n"
    assert shown(judged(text, "binomial_ppf"))[0] == 4


def test_an_ordinary_nan_outranks_an_unsafe_answer_at_the_least_float(judged):
    rows = ["16,2840927,5e-324,0.00025", "2,5,0.5,0.5000001", "999,1e10,0.025,9.09e-08", "38,100,0.05,nan"]
    assert shown(judged("\n".join(["k,m,delta,result", *rows]))) == [5, 4, 3, 2]


def test_plain_arguments_are_extreme_if_their_value_underflows(judged):
    assert shown(judged("x,result\n100,1e-308\nInf,1\n1,0.16\n", "gaussian_tail"))[0] == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("binomial_upper --atol -1", "--atol must be at least 0"),
        ("binomial_upper --fail-on all", "--fail-on must be one of 'any', 'unsafe'"),
        ("binomial_cdf --fail-on unsafe", "binomial_cdf is no bound"),
        ("binomial_cdf --max-examples 0", "--max-examples must be"),
    ],
)
def test_bad_terms_are_refused(cli, line, message):
    assert message in cli(f"audit {line} --peer scipy").refusal
