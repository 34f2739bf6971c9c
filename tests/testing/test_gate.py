"""The audit as a gate: missing results, known failures, and what a results file says of its library."""

import json
import pickle

import pytest

from exactbound.testing import audit, read_vectors
from exactbound.testing.auditor import failure_log

HEADER = "k,m,delta,result\n"
# Each true value is 1/2.
CASES = ("0,1,0.5", "1,3,0.5", "2,5,0.5")


@pytest.fixture
def rows(cli, tmp_path, monkeypatch):
    """Correct results for the vectors in v.csv."""
    monkeypatch.chdir(tmp_path)
    cli("vectors binomial_upper --count 60 --output v.csv")
    return [",".join(map(repr, (*v.arguments.values(), v.up))) + "\n" for v in read_vectors("v.csv")]


@pytest.fixture
def gated(judged):
    return lambda rows, more="", output="--json": judged(
        HEADER + "".join(rows), f"binomial_upper --vectors v.csv {more}", output
    )


@pytest.fixture
def since(judged, tmp_path, monkeypatch):
    """Audits the results `now`, with the failures of those `before` known."""
    monkeypatch.chdir(tmp_path)

    def run(before, now, output="--json", more=""):
        old, new = (HEADER + "".join(map("{},{}\n".format, CASES, each)) for each in (before, now))
        (tmp_path / "known.json").write_text(judged(old, "binomial_upper --worst 0").out)
        return judged(new, f"binomial_upper --known-failures known.json {more}", output)

    return run


def counts(outcome, *keys):
    return outcome.status, *(outcome.json[key] for key in keys)


def test_a_whole_file_passes_in_any_order_and_gets_the_regimes_of_its_vectors(rows, gated):
    outcome = gated(reversed(rows))
    assert counts(outcome, "cases", "missing", "passed") == (0, 60, 0, True) and outcome.err == ""
    assert outcome.json["regimes"]["ordinary"]["cases"] == 12
    assert gated(rows, "--jobs 2").json == gated(rows).json


def test_a_file_that_was_cut_short_fails_and_without_vectors_says_how_much_was_judged(rows, gated, judged):
    outcome = gated(rows[:9], "--fail-on unsafe")
    assert counts(outcome, "cases", "failed", "missing", "unsafe") == (1, 60, 51, 51, 0)
    assert [case["place"] for case in outcome.json["failures"]] == [f"vector {n}" for n in range(10, 61)]
    assert "; 51 with no result." in gated(rows[:9], output="").out
    assert "Rows judged: 9. Without --vectors" in judged(HEADER + "".join(rows[:9]), output="").out
    assert audit("binomial_upper", results="r.csv", vectors="v.csv").missing == 51


def test_no_cut_passes_wherever_it_falls(rows, gated):
    for end in range(len(rows[-2]) + 1):
        outcome = gated([*rows[:-2], rows[-2][:end]])
        assert outcome.status in (1, 2) and outcome.json["missing"] >= 1 and not outcome.json["passed"]
    assert counts(gated([]), "missing") == (2, 60)


def test_a_repeated_row_is_judged_and_stands_for_no_other(rows, gated):
    outcome = gated([rows[0], *rows[:-1]])
    assert counts(outcome, "cases", "missing") == (1, 61, 1) and "first at line 3, repeat" in outcome.err
    wrong = rows[0].rpartition(",")[0] + ",0\n"
    assert counts(gated([*rows, wrong]), "missing", "unsafe") == (1, 0, 1)


def test_a_row_whose_arguments_lost_digits_answers_no_vector(rows, gated):
    k, m, delta, result = rows[0].split(",")
    outcome = gated([f"{k},{m},{float(delta):.12g},{result}", *rows[1:]])
    assert counts(outcome, "failed", "missing") == (1, 1, 1) and "first at line 2" in outcome.err
    assert "%.17g" in outcome.err


def test_only_the_vectors_in_the_chosen_regimes_and_sizes_need_results(rows, gated):
    small = [row for row in rows if int(row.split(",")[1]) <= 10**5]
    assert counts(gated(small, "--max-examples 1e5"), "cases") == (0, len(small))
    assert counts(gated(small, "--regime ordinary"), "cases", "left_out") == (0, 12, len(small) - 12)
    assert counts(gated(small, "--regime few-errors"), "missing") == (1, 6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("binomial_lower --results r.csv --vectors v.csv", "vector 1 is of binomial_upper, not of binomial_lower"),
        ("binomial_upper --results r.csv --vectors v.csv --dtype float32", "float32 cannot hold"),
        ("binomial_upper --results r.csv --vectors v.csv --regime edge", "no vector is in the regime 'edge'"),
        ("binomial_upper --results v.csv --vectors r.csv", "r.csv: found no header"),
        ("binomial_upper --results r.csv --vectors none.csv", "cannot read none.csv"),
        ("binomial_upper --results - --vectors -", "only one file can be standard input"),
        ("binomial_upper --peer scipy --vectors v.csv", "--vectors is only for --results"),
        ("binomial_upper --results r.csv --known-failures v.csv", "v.csv: not a report in JSON"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(cli, rows, gated, line, message):
    gated(rows)
    assert message in cli(f"audit {line}").refusal


@pytest.mark.parametrize(
    ("before", "now", "status", "known"),
    [
        ((0.6, 0.4, 0.5), (0.6, 0.4, 0.5), 0, 2),
        ((0.6, 0.4, 0.5), (0.7, "nan", 0.5), 0, 2),
        ((0.6, 0.5, 0.5), (0.6, 0.5, 0.6), 1, 1),
        ((0.6, 0.5, 0.5), (0.4, 0.5, 0.5), 1, 0),
        (("nan", 0.5, 0.5), (0.4, 0.5, 0.5), 1, 0),
        ((0.5, 0.5, 0.5), (0.5, 0.5, 0.5), 0, 0),
    ],
)
def test_only_a_new_or_a_newly_unsafe_failure_fails(since, before, now, status, known):
    assert counts(since(before, now), "known", "blocking") == (status, known, status)
    report = audit("binomial_upper", results="r.csv", known_failures="known.json")
    assert report.passed == (status == 0) and str(report).count("Passed:") == report.passed


def test_a_new_failure_is_shown_before_worse_ones_that_are_known(since):
    report = since((0, 0, 0.5), (0, 0, 0.5001), more="--worst 1").json
    assert [case["place"] for case in report["worst"]] == ["line 4"]
    assert [case["known"] for case in report["failures"]] == [True, True, False]


def test_a_known_failure_is_called_fixed_only_if_it_was_judged(since):
    outcome = since((0.6, 0.6, 0.6), (0.5, 0.6))
    assert counts(outcome, "fixed") == (0, ["binomial_upper(k=0, m=1, delta=0.5)"])
    assert "1 of its failures are not among the cases judged" in outcome.err
    assert "Known failures that now pass: 1." in since((0.6, 0.6), (0.5, 0.6), "").out


def test_a_known_failure_does_not_excuse_a_missing_result(rows, gated, tmp_path):
    (tmp_path / "known.json").write_text(gated([*rows[:-1], rows[-1].rpartition(",")[0] + ",nan\n"]).out)
    assert counts(gated(rows[:-1], "--known-failures known.json"), "known") == (1, 0)
    (tmp_path / "known.json").write_text(gated(rows[:-1]).out, encoding="utf-16")
    outcome = gated(rows[:-1], "--known-failures known.json")
    assert counts(outcome, "known", "missing") == (1, 0, 1) and "1 cases that had no result" in outcome.err
    wrong = rows[-1].rpartition(",")[0] + ",42\n"
    assert counts(gated([*rows[:-1], wrong], "--known-failures known.json"), "known", "blocking") == (1, 0, 1)


def test_a_miss_that_was_allowed_does_not_excuse_no_answer(since):
    loose, gate = ("0.6",) * 3, "--fail-on unsafe"
    assert counts(since(loose, loose, more=gate), "blocking") == (0, 0)
    assert counts(since(loose, ("nan", "0.6", "0.6"), more=gate), "blocking") == (1, 1)
    assert counts(since(("nan", "0.4", "0.6"), ("nan", "nan", "0.6"), more=gate), "blocking") == (0, 0)


def test_a_known_failure_that_has_become_far_worse_gets_a_note(since):
    before = ("0.50001", "0.50001", "0.50001")
    assert "2 of its failures are now 100 times as far off" in since(before, ("0.9", "nan", "0.50002")).err


def test_a_known_error_may_be_of_any_size(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "far.csv").write_text("x,result\n3000,1e-300\n")
    command = "audit gaussian_tail --results far.csv --json"
    report = cli(command).out
    (tmp_path / "known.json").write_text(report)
    assert counts(cli(command, "--known-failures", "known.json"), "known") == (0, 1)
    (tmp_path / "known.json").write_text(report.replace(cli(command).json["failures"][0]["relative_error"], "nan"))
    assert "cannot be read" in cli(command, "--known-failures", "known.json").refusal


def test_a_report_made_on_other_terms_gets_a_note(since):
    results = ("0.6", "0.5", "0.5")
    assert since(results, results).err == ""
    assert "made with another rtol and atol" in since(results, results, more="--rtol 1e-3 --atol 1e-9").err


def test_known_crashes_skip_no_case(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dies.py").write_text("import os\ndef tail(x): os._exit(3)\n")
    command = "audit gaussian_tail --call dies.py:tail --regime ordinary --count 3 --max-stalls 1 --json"
    (tmp_path / "short.json").write_text(cli(command).out)
    outcome = cli(command, "--known-failures", "short.json")
    assert counts(outcome, "known", "blocking") == (1, 1, 1) and "2 cases that were skipped" in outcome.err
    (tmp_path / "whole.json").write_text(cli(command, "--max-stalls", 3).out)
    assert counts(cli(command, "--known-failures", "whole.json"), "known", "skipped") == (0, 3, 0)


def test_vectors_that_are_left_out_are_not_said_to_have_results(rows, gated):
    small = [row for row in rows if int(row.split(",")[1]) <= 1000]
    outcome = gated(small, "--max-examples 1000", "")
    assert outcome.status == 0 and "No result is missing" not in outcome.out
    assert f"left out, by their regime or size: {len(rows) - len(small)}." in outcome.out


def test_every_failure_of_called_code_is_listed_and_then_known(cli, tmp_path):
    line = "audit gaussian_tail --call math:erfc --json --count"
    first = cli(line, 450)
    assert len(first.json["failures"]) == first.json["failed"] > 250
    (tmp_path / "known.json").write_text(first.out)
    assert [cli(line, n, "--known-failures", tmp_path / "known.json").status for n in (450, 470)] == [0, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"function": "binomial_lower"}, "are of 'binomial_lower', not of binomial_upper"),
        ({"function": None}, "not the report of an audit"),
        ({"failures": None}, "has no list failures[]"),
        ({"failures": []}, "failures[] is incomplete"),
        ({"failures": [3]}, "entry 1 of failures[] cannot be read"),
        ({"failures": [{"arguments": {"k": 0, "m": 1}}]}, "entry 1 of failures[] cannot be read"),
        ({"failures": [{"arguments": {"k": 0, "m": 1, "delta": "nan"}}]}, "entry 1 of failures[] cannot be read"),
    ],
)
def test_a_report_that_cannot_serve_is_refused(cli, since, tmp_path, change, message):
    (tmp_path / "other.json").write_text(json.dumps(since((0.6,), (0.6,)).json | change))
    assert message in cli("audit binomial_upper --results r.csv --known-failures other.json").refusal


def test_a_report_still_serves_with_its_whole_numbers_written_as_floats(cli, since, tmp_path):
    report = json.dumps(since((0.6,), (0.6,)).json)
    (tmp_path / "other.json").write_text(json.dumps(json.loads(report, parse_int=float)))
    assert cli("audit binomial_upper --results r.csv --known-failures other.json").status == 0


def test_a_long_list_of_failures_is_whole_and_survives_pickling(tmp_path):
    (tmp_path / "r.csv").write_text("x,result\n" + "".join(f"{x / 777},2\n" for x in range(1500)))
    report = audit("gaussian_tail", results=tmp_path / "r.csv")
    listed = report.as_json()["failures"]
    assert [float(case["arguments"]["x"]) for case in listed] == [x / 777 for x in range(1500)]
    assert pickle.loads(pickle.dumps(report)).as_json()["failures"] == listed


def test_a_report_with_too_many_failures_to_list_cannot_serve(since, monkeypatch):
    monkeypatch.setattr(failure_log, "MAX_LOGGED", 2)
    assert "with 2 entries where 'failed' is 3" in since((0, 0, 0), (0, 0, 0)).refusal


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        (",raised", "raised"),
        ("nan,hung", "hung"),
        ("0.5,Raised: domain error", "raised domain error"),
        ("<error>,raised", "raised"),
        (",gave up", "gave no number (gave up)"),
        ("0.5,crashed", "crashed"),
        ("0.5,Timeout: 2 s", "timeout 2 s"),
        ("nan,ok", "gave nan"),
    ],
)
def test_a_call_that_raised_or_hung_is_a_failure_that_says_so(judged, cells, told):
    outcome = judged(f"k,m,delta,result,outcome\n0,1,0.5,0.5,ok\n1,3,0.5,0.5,\n2,5,0.5,{cells}\n")
    assert counts(outcome, "cases", "no_answer") == (1, 3, 1) and outcome.json["worst"][0]["outcome"] == told


def test_the_report_names_the_library_if_the_rows_agree(judged):
    text = "subject,subject_version,k,m,delta,result\nGSL,2.10,0,1,0.5,0.5\n,,1,3,0.5,0.5\n"
    assert judged(text, output="").out.startswith("Audit of binomial_upper in GSL 2.10, by")
    mixed = judged(text + "GSL,2.8,2,5,0.5,0.5\n")
    assert counts(mixed, "subject", "subject_version") == (0, "GSL", None) and "'2.8' differs" in mixed.err
