"""Vectors and audits for code in float32."""

import csv
import io
import math
import shlex
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import exactbound
from exactbound.registry import FUNCTIONS
from exactbound.testing import assert_close, audit, read_vectors, vector_strategy, vectors
from exactbound.testing.dtypes import printed_float32
from tests.results.test_float32 import exact_float32

LEAST = 2.0**-149
PRINTERS = {
    "%.9g": lambda x: f"{x:.9g}",
    "%.17g": lambda x: f"{x:.17g}",
    "%a": lambda x: float(x).hex(),
    "shortest": lambda x: str(np.float32(x)),
    "repr": lambda x: f"np.float32({np.float32(x)!s})",
}


@cache
def sample(name, regime=None, count=60):
    return list(vectors(name, count=count, seed=1, regimes=regime, dtype="float32"))


def results(drawn, printer=PRINTERS["%.9g"]):
    rows = [",".join(map(printer, (*vector.arguments.values(), vector.nearest32))) for vector in drawn]
    return "\n".join([",".join([*drawn[0].arguments, "result"]), *rows, ""])


def place_between_floats(vector):
    return (Fraction(vector.value) - Fraction(vector.down32)) / Fraction(vector.up32 - vector.down32)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_regime_is_drawn_exactly_and_rounded_from_the_true_value(name):
    assert {v.regime for v in sample(name)} == {v.regime for v in vectors(name, count=9)}
    for vector in sample(name):
        assert all(float(np.float32(x)) == x for x in vector.arguments.values()), vector
        assert all(x <= 2**24 for x in vector.arguments.values() if isinstance(x, int)), vector
        # Forty digits do not tell the side of a value that is all but a float.
        if math.isfinite(vector.nearest) and vector.down < Fraction(vector.value) < vector.up:
            assert (vector.nearest32, vector.down32, vector.up32) == exact_float32(Fraction(vector.value)), vector
        assert vector.down32 <= vector.down <= vector.nearest <= vector.up <= vector.up32
        if vector.regime == "hard-to-round" and not FUNCTIONS[name].returns_count:
            place = place_between_floats(vector)
            assert 0 < min(place, abs(place - Fraction(1, 2)), 1 - place) <= 2**-14
        if vector.regime == "ties":
            assert vector.reference() == (Fraction(vector.down32) + Fraction(vector.up32)) / 2


def test_regimes_reach_the_limits_of_float32():
    def levels(regime):
        return {vector.arguments["delta"] for vector in sample("binomial_upper", regime, 150)}

    assert min(levels("near-underflow")) == LEAST and 2**-126 < max(levels("near-underflow")) <= 1e-36
    assert 1e-35 <= min(levels("tiny-delta")) < 1e-30 and max(levels("tiny-delta")) <= 1e-7
    assert max(levels("delta-near-1")) == 1 - 2**-24
    assert levels("edges") >= {LEAST, 2**-126, 2**-24, 1 - 2**-24, 1}
    assert {vector.arguments["m"] for vector in sample("binomial_upper", "edges", 150)} >= {1, 2**24 - 1, 2**24}
    typed = np.float32([0.05, 0.025])
    assert levels("round-numbers") >= {*typed.tolist()}
    assert all(levels("round-numbers") & {*np.nextafter(typed, np.float32(way)).tolist()} for way in (0, 1))
    assert {vector.arguments["bits"] for vector in sample("occam_upper", "edges")} >= {126, 149, 150}
    assert all(vector.nearest < 1e-30 for vector in sample("binomial_sf", "near-underflow"))
    assert {vector.down32 == vector.up32 for vector in sample("binomial_upper", "ties")} == {True, False}


def test_a_hard_quantile_has_its_level_beside_a_step():
    for vector in sample("binomial_ppf", "hard-to-round", 10):
        q, m, p = vector.arguments.values()
        below, above = (float(np.nextafter(np.float32(q), np.float32(way))) for way in (0, 1))
        assert exactbound.binomial_ppf(below, m, p) < exactbound.binomial_ppf(above, m, p)


@pytest.mark.parametrize("file_format", ["csv", "json"])
@pytest.mark.parametrize("name", ["binomial_logsf", "binomial_isf"])
def test_files_read_back_whole(cli, tmp_path, name, file_format):
    path = tmp_path / f"v.{file_format}"
    assert cli(f"vectors {name} --count 60 --seed 1 --dtype float32 --output", path).status == 0
    assert list(read_vectors(path)) == sample(name)


def test_the_new_columns_follow_those_of_format_1_and_only_when_needed(cli):
    narrow, wide = (cli(f"vectors kl_upper --count 3 --dtype {dtype}").out for dtype in ("float32", "float64"))
    assert narrow.partition("\n")[0] == wide.partition("\n")[0] + ",dtype,nearest32,down32,up32"
    assert wide == cli("vectors kl_upper --count 3").out
    row = next(csv.DictReader(io.StringIO(narrow)))
    assert (row["format_version"], next(csv.DictReader(io.StringIO(wide)))["format_version"]) == ("2", "1")
    assert cli(shlex.join(shlex.split(row["command"])[1:])).out == narrow


def test_a_kept_file_of_format_2_opens_whole():
    """This fixture is never made again: it stands for the files that users keep."""
    kept = list(read_vectors(Path(__file__).parent / "fixtures" / "format-2.csv"))
    assert len(kept) == 9
    for vector in kept:
        assert vector.reference().to_float("nearest") == vector.nearest
        assert vector.down32 <= vector.reference() <= vector.up32 and vector.dtype == "float32"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_correctly_rounded_answers_pass_with_no_tolerance(judged, name):
    outcome = judged(results(sample(name)), f"{name} --dtype float32 --rtol 0")
    assert (outcome.status, outcome.json["cases"], outcome.err) == (0, 60, "")
    assert float(outcome.json["max_ulps"]) <= 0.5


@pytest.mark.parametrize("printer", PRINTERS)
@pytest.mark.parametrize("name", ["binomial_upper", "binomial_logcdf", "binomial_ppf"])
def test_every_way_to_print_a_float32_gives_its_vector_back(cli, judged, tmp_path, name, printer):
    cli(f"vectors {name} --count 60 --seed 1 --dtype float32 --output", tmp_path / "v.csv")
    outcome = judged(results(sample(name), PRINTERS[printer]), f"{name} --rtol 0 --vectors {tmp_path / 'v.csv'}")
    assert (outcome.status, outcome.json["cases"], outcome.json["dtype"], outcome.err) == (0, 60, "float32", "")


def test_decimals_of_any_float32_are_read_back():
    codes = [
        *np.random.default_rng(0).integers(1, 0x7F800000, 2000),
        *range(1, 20),
        *range(1 << 23, 255 << 23, 1 << 23),
    ]
    for single in np.array(codes, np.uint32).view(np.float32):
        for text in (str(single), f"{float(single):.9g}", f"{-float(single):.12e}"):
            assert abs(printed_float32(float(text))) == float(single), text


def test_a_decimal_is_not_rounded_twice():
    assert (
        printed_float32(7.038531e-26) == exact_float32(Fraction("7.038531e-26"))[0] != float(np.float32(7.038531e-26))
    )


def test_ulps_and_the_default_tolerance_are_those_of_the_type(judged, tmp_path):
    text = f"k,m,delta,result\n2,5,0.5,{0.5 - 7 * 2**-24:.9g}\n2,5,0.5,0.4999\n"
    report = judged(text, "binomial_upper --dtype float32").json
    assert (report["rtol"], report["failed"], report["worst"][0]["ulps"]) == ("1e-4", 1, "1677.5")
    assert audit("binomial_upper", results=tmp_path / "r.csv", dtype=np.float32).as_json() == report
    assert audit("binomial_upper", results=tmp_path / "r.csv", dtype="float32", rtol="1e-8").unsafe == 2


def test_a_result_with_more_digits_is_not_rounded_to_safety(judged):
    outcome = judged("k,m,delta,result\n2,5,0.5,0.499999999999\n", "binomial_upper --dtype float32 --rtol 0")
    assert outcome.json["unsafe"] == 1


@pytest.mark.parametrize(
    "row", ["1,10,0.12345678901", "1,10,1e-300", "1,10,0.99999999", "1,16777217,0.5", f"1,{10**50},0.5"]
)
def test_an_argument_that_float32_cannot_hold_is_refused(judged, row):
    message = judged(f"k,m,p,result\n{row},0.5\n", "binomial_cdf --dtype float32").refusal
    assert "line 2, column" in message and "float32 cannot hold" in message


def test_a_forgotten_dtype_is_taken_from_the_file_or_pointed_out(judged):
    text = results(sample("binomial_cdf"))
    forgotten = judged(text, "binomial_cdf")
    assert forgotten.status == 1 and "give --dtype float32" in forgotten.err
    assert judged(text, "binomial_cdf --dtype float64").err == ""
    labelled = judged(text.replace("\n", ",float32\n").replace("result,float32", "result,dtype"), "binomial_cdf")
    assert (labelled.status, labelled.json["cases"], labelled.json["dtype"]) == (0, 60, "float32")


def test_code_in_float32_is_called_fairly():
    def tail(x):
        return np.float32(math.erfc(x / math.sqrt(2)) / 2)

    assert audit("gaussian_tail", call=tail, count=40, dtype="float32").passed
    forgotten = audit("gaussian_tail", call=tail, count=40)
    assert not forgotten.passed and "give dtype float32" in forgotten.notes[0]
    assert audit("gaussian_tail", call=math.erfc, count=40).notes == ()


@settings(max_examples=20)
@given(vector_strategy("binomial_upper", dtype="float32", max_examples=500))
def test_assertions_judge_a_vector_in_its_own_type(vector):
    assert vector.arguments["m"] <= 500
    assert_close(np.float32(vector.nearest32), vector, ulps=0)
    assert_close(vector.up32, vector, rtol=0)
    beyond = float(np.nextafter(np.float32(vector.up32), np.float32(2)))
    assert_close(beyond, vector, ulps=3)
    with pytest.raises(AssertionError, match=f"nearest float: {vector.nearest32!r}"):
        assert_close(beyond, vector, ulps=0.25)


@pytest.mark.parametrize("command", ["vectors kl_upper", "audit kl_upper --call math:pow"])
def test_another_type_is_refused(cli, command):
    assert "--dtype must be one of 'float32', 'float64'" in cli(f"{command} --dtype float16").refusal
