import io
import math
import sys
import tracemalloc
from fractions import Fraction

import pandas as pd
import pytest

import exactbound
from exactbound.testing import audit

UPPER = exactbound.binomial_upper(3, 10, 0.05)
GOOD = repr(UPPER.to_float("nearest"))


def counts(outcome):
    return outcome.status, *(outcome.json[key] for key in ("cases", "failed", "unsafe"))


@pytest.mark.parametrize(
    "text",
    [
        f"k,m,delta,result\n3,10,0.05,{GOOD}\n",
        f'"","k","m","delta","result"\n"1",3,1e+01,0.050000000000000003,{GOOD}\n',
        f'"k" "m" "delta" "result"\n"1" 3 10 0.05 {GOOD}\n',
        f'"";"k";"m";"delta";"result"\n"1";3;10;0,05;{GOOD.replace(".", ",")}\n',
        f"result\tDelta\tM\tK\r\n{float(GOOD).hex()}\t0X1.999999999999AP-5\t10.0\t3.000000\r\n",
        f"k,m,delta,result\n3.0,0x1.4p+3,5e-2,np.float64({GOOD})\n",
        f"k,m,delta (%),result\n3,10,5,{GOOD}\n",
        f"k,m,delta,result\n3,10,1/20,{GOOD}\n",
        f'[{{"k": 3, "m": 10, "delta": 0.05, "result": "{GOOD}"}}]',
    ],
)
def test_the_forms_that_programs_write(judged, text):
    assert counts(judged(text, "binomial_upper --rtol 0")) == (0, 1, 0, 0)


@pytest.mark.parametrize("cell", ["NaN", "nan", "-nan", "NA", "-nan(ind)", "1.#QNAN", "missing", "None", "<NA>", ""])
def test_every_spelling_of_no_number_fails(judged, cell):
    assert counts(judged(f"k,m,delta,result\n3,10,0.05,{cell}\n")) == (1, 1, 1, 0)


@pytest.mark.parametrize("cell", ["-Inf", "-inf", "-Infinity", "-INF", "-1.#INF", "-1e999", "-0x1p99999"])
def test_every_spelling_of_infinity(judged, cell):
    assert counts(judged(f"k,m,p,result\n0,5,1,{cell}\n1,5,0.5,{cell}\n", "binomial_logcdf")) == (1, 2, 1, 0)


def test_a_decimal_stands_for_the_float_nearest_to_it(judged):
    # As a decimal this δ is 1 − 1e-16, and as a float 1 − 1.11e-16.
    text = "k,m,delta,result\n0,1,0.9999999999999999,{}\n"
    assert counts(judged(text.format(2.0**-53))) == (0, 1, 0, 0)
    assert counts(judged(text.format(1e-16))) == (1, 1, 1, 1)
    assert counts(judged("x,result\n0,5.0f-1\n40,1e-400\n", "gaussian_tail --rtol 0")) == (0, 2, 0, 0)


def test_a_count_written_in_full_is_exact(judged):
    m = 2**60 + 1
    assert counts(judged(f"k,m,p,result\n{2**59},{m},0.5,0.5\n", "binomial_cdf --rtol 0")) == (0, 1, 0, 0)


def test_with_no_tolerance_only_the_nearest_and_the_safe_float_pass(judged):
    for k in range(6):
        bound = exactbound.binomial_upper(k, 10, 0.05)
        nearest, down, up = map(bound.to_float, ("nearest", "down", "up"))
        rows = "".join(f"{k},10,0.05,{x!r}\n" for x in (down, up, math.nextafter(down, 0), math.nextafter(up, 1)))
        wrong = down != nearest
        assert counts(judged("k,m,delta,result\n" + rows, "binomial_upper --rtol 0")) == (1, 4, 2 + wrong, 1 + wrong)


def test_the_tolerance_is_exact_at_its_ends(judged):
    results = (0.375, 0.625, math.nextafter(0.375, 0), math.nextafter(0.625, 1))
    text = "k,m,delta,result\n" + "".join(f"2,5,0.5,{x!r}\n" for x in results)
    assert counts(judged(text, "binomial_upper --rtol 1/4")) == (1, 4, 2, 1)


def test_errors_are_in_ulps_of_the_true_value(judged):
    report = judged(f"k,m,delta,result\n2,5,0.5,{0.5 + 7 * 2**-53!r}\n").json
    assert (report["failed"], report["max_ulps"]) == (0, "7")


def test_values_far_below_any_float(judged):
    text = "x,result\n1e10,0\n1e200,0\n1e200,1e-300\n-1e200,1\n"
    assert counts(judged(text, "gaussian_tail")) == (1, 4, 1, 0)
    assert counts(judged("q,budget,result\n1e-300,1,0\n1e-300,1,5e-324\n", "kl_lower")) == (1, 2, 1, 1)


def test_the_file_s_own_values_are_not_trusted_but_show_lost_digits(judged):
    outcome = judged(f"k,m,delta,nearest,regime,result\n3,10,0.05,0.7,mine,0.7\n3,10,0.05,{GOOD},,{GOOD}\n")
    assert counts(outcome) == (1, 2, 1, 0) and list(outcome.json["regimes"]) == ["mine", "unlabelled"]
    assert "first at line 2, the arguments no longer give" in outcome.err
    assert outcome.json["worst"][0]["place"] == "line 2"
    assert abs(Fraction(outcome.json["worst"][0]["value"]) - Fraction(GOOD)) < 1e-16


def test_a_file_made_for_another_function_gets_a_note(judged):
    outcome = judged(f"k,m,delta,function,result\n3,10,0.05,binomial_lower,{GOOD}\n")
    assert outcome.status == 0 and "made for 'binomial_lower', but judged as binomial_upper" in outcome.err


@pytest.mark.parametrize("name", ["binomial_logsf", "binomial_ppf", "kl_lower"])
def test_vectors_come_back_through_pandas(cli, judged, name):
    frame = pd.read_csv(io.StringIO(cli(f"vectors {name} --count 120").out), dtype=str)
    outcome = judged(frame.assign(result=frame["nearest"]).to_csv(), f"{name} --rtol 0")
    assert counts(outcome) == (0, 120, 0, 0) and outcome.err == ""


def test_standard_input_and_jobs(cli, monkeypatch):
    text = "x,result\n" + "".join(f"{x / 50},0.5\n" for x in range(250))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert counts(cli("audit gaussian_tail --results - --jobs 2 --json")) == (1, 250, 249, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("k,m,delta,result\n", "no rows"),
        ("[]", "no rows"),
        ("k,m,delta\n3,10,0.05\n", "the header line has no column 'result'"),
        ("k,m,result\n3,10,0.5\n", "has no column 'delta'"),
        ("k,m,delta,result,result\n3,10,0.05,1,1\n", "mean the same"),
        ("3,10,0.05,0.6\n", "found no header"),
        ("k,m,delta,result\n\n3,10,0.05,0.6x\n", "line 3, column 'result': '0.6x' is not a number"),
        ("k,m,delta,result\n3,10,0.05,1/0\n", "line 2, column 'result': '1/0' is not a number"),
        ("k,m,delta,result\n3,10,0.05\n", "line 2: 3 cells"),
        ("k,m,delta,result\n3,10,NA,1\n", "line 2, column 'delta': the argument is missing"),
        ("k,m,delta,result\n11,10,0.05,1\n", "line 2: k must be at most m"),
        ("k,m,delta,result\n2.5,10,0.05,1\n", "line 2: k must be a whole number"),
        ("k,m,delta,result\n3,Inf,0.05,1\n", "line 2: m must be a whole number"),
        ("k,m,delta,result\n0,0,0.05,1\n", "line 2: m must be a whole number, at least 1"),
        ("k,m,delta,result\n3,10,1e-400,1\n", "line 2: delta must be above 0"),
        ("k,m,delta,result\n3,50.000,0.05,1\n", "line 2, column 'm': '50.000' could be 50.000 or 50000"),
        ("k;m;delta;result\n3;1,000;0.05;1\n", "line 2, column 'm': '1,000' could be 1000 or 1.000"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(judged, text, message):
    assert message in judged(text).refusal


def test_memory_does_not_grow_with_the_rows_even_if_all_fail(tmp_path):
    def peak(rows):
        (tmp_path / "r.csv").write_text(
            "k,m,p,regime,result\n" + "".join(f"0,1,{i / rows},r{i},2\n" for i in range(rows))
        )
        tracemalloc.start()
        try:
            assert audit("binomial_cdf", results=tmp_path / "r.csv").failed == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2000) < peak(400) + 200_000


def test_counts_of_any_length_are_judged_and_shown_in_full(judged):
    m = 10**59 + 1
    rows = "".join(f"1,{m},0.5,{result}\n" for result in (m, float(m), m - 1, 10**350))
    outcome = judged("q,m,p,result\n" + rows, "binomial_ppf --rtol 0")
    assert counts(outcome) == (1, 4, 2, 0) and outcome.json["worst"][0]["value"] == str(m)


def test_a_column_keeps_its_own_decimal_mark(judged):
    outcome = judged("x\tresult\n0.5\t0,25\n1.234\t0,25\n", "gaussian_tail")
    assert {case["arguments"]["x"] for case in outcome.json["worst"]} == {"0.5", "1.234"}


@pytest.mark.parametrize(
    "text",
    ["k\tm\tp\tresult\n1\t5\t0.5\t0,25\n1\t1.000\t0.5\t0,25\n", "k\tm\tp\tresult\n1\t5\t0.5\t1\n1\t1.000\t0.5\t1\n"],
)
def test_a_count_that_could_be_a_decimal_of_its_file_is_not_guessed(judged, text):
    outcome = judged(text, "binomial_cdf")
    assert (outcome.status, outcome.json["cases"]) == (2, 1) and "'1.000' could be 1.000 or 1000" in outcome.err


@pytest.mark.parametrize(
    "cell",
    ["1" * 120_000 + "x", "0x" + "1" * 120_000 + "z", "np.float64(" * 5000 + "1" + ")" * 5000],
    ids=["digits", "hexadecimal", "nested"],
)
def test_a_very_long_cell_is_refused_in_one_short_line(judged, cell):
    message = judged(f"x,result\n0,{cell}\n", "gaussian_tail").refusal
    assert "is not a number" in message and len(message) < 400
