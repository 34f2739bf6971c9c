import math
from dataclasses import replace
from fractions import Fraction

import pytest

import exactbound
from exactbound.registry import FUNCTIONS
from exactbound.testing import assert_close, assert_safe, audit, vectors


@pytest.mark.parametrize(
    ("name", "text", "allowed"),
    [
        ("binomial_cdf", "k,m,p,result\n5,5,0.5,1\n5,5,0.5,1.000000001\n", "[0, 1]"),
        ("binomial_upper", "k,m,delta,result\n5,5,0.05,1\n5,5,0.05,1.000000001\n", "[0, 1]"),
        ("gaussian_tail", "x,result\n50,-0.0\n-50,1.0000000000000002\n", "[0, 1]"),
        ("binomial_ppf", "q,m,p,result\n1,1e9,0.5,1e9\n1,1e9,0.5,1000000001\n", "the whole numbers from 0 to m"),
        ("binomial_ppf", "q,m,p,result\n0.4,10,0.5,5\n0.4,10,0.5,5.000000001\n", "the whole numbers from 0 to m"),
    ],
)
def test_an_impossible_result_within_the_tolerance_passes_but_is_counted(judged, name, text, allowed):
    outcome = judged(text, name)
    assert (outcome.status, outcome.json["failed"], outcome.json["out_of_range"]) == (0, 0, 1)
    assert outcome.json["regimes"]["unlabelled"]["out_of_range"] == 1
    shown = judged(text, name, "").out
    assert "Passed: 0 of 2" in shown and f"Results outside {allowed}: 1," in shown and "line 3]" in shown


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_s_range_holds_its_values_and_not_the_numbers_beyond(name):
    def outside(call):
        return audit(name, call=call, count=8, regimes="edges").out_of_range

    is_log = "log" in name
    assert outside(getattr(exactbound, name)) == outside(lambda *_: math.nan) == 0
    assert outside(lambda *_: -5e-324) == (0 if is_log or name == "gaussian_isf" else 8)
    assert outside(lambda *_: 5e-324) == (8 if is_log or FUNCTIONS[name].returns_count else 0)
    assert outside(lambda *_: math.inf) == (0 if name in ("binary_kl", "gaussian_isf") else 8)


def test_a_pass_does_not_claim_that_a_bound_is_safe(judged):
    outcome = judged("k,m,delta,result\n2,5,0.5,0.4999999999\n", output="")
    assert outcome.status == 0 and "may still lie on the unsafe side" in outcome.out


def test_of_failures_with_the_same_arguments_the_worst_is_shown(judged):
    rows = "".join(f"2,5,0.5,{result}\n" for result in (0.6, 0.1, 0.4))
    assert [case["result"] for case in judged("k,m,delta,result\n" + rows).json["worst"]] == ["0.1"]


def test_a_miss_too_small_to_measure_is_not_called_zero():
    bound = exactbound.binomial_upper(1, 10, "0.05", digits=90)
    with pytest.raises(AssertionError, match="error: too small to show"):
        assert_safe(Fraction(format(bound, ".80f")) - Fraction(1, 10**80), bound)


def is_plain(text):
    return text.replace("\n", "").isprintable()


@pytest.mark.parametrize("output", ["", "--json"])
def test_control_characters_in_a_file_stay_text(judged, output):
    mark = "\x1b[2J\x9b\u202e"
    outcome = judged(f"x,regime,function,result\n0,a{mark},{mark},2\n0,a,b,{mark}\n", "gaussian_tail", output)
    assert outcome.status == 2 and "x1b[2J" in outcome.out and is_plain(outcome.out + outcome.err)


def test_control_characters_from_audited_code_stay_text():
    def subject(x):
        raise ValueError("\x1b[2J")

    subject.__name__ = "f\x1b[31m"
    assert is_plain(str(audit("gaussian_tail", call=subject, count=2)))
    with pytest.raises(exactbound.InvalidInput, match="cannot load") as caught:
        audit("gaussian_tail", call="no\x1b[2J:f")
    assert is_plain(str(caught.value))


def test_control_characters_in_a_vector_stay_text():
    vector = replace(next(vectors("gaussian_tail", count=1)), regime="\x1b[2J")
    with pytest.raises(AssertionError, match=r"in the regime \\x1b"):
        assert_close(2, vector)
