import pickle

import pytest

import exactbound
from exactbound.testing import audit
from exactbound.testing.auditor import file_audit as auditing

HEADER = "k,m,p,result\n"
RIGHT, WRONG = "0,1,0.5,0.5\n", "0,2,0.5,0.5\n"
LABELLED = "k,m,p,regime,result\n0,1,0.5,edges,0.5\n0,2,0.5,mine,0.5\n9,2,0.5,broken,0.5\n0,1,0.25,,0.75\n"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("11,10,0.5,1", "k must be at most m"),
        ("-1.5,10,0.5,1", "k must be a whole number"),
        ("1,10,1.5,1", "p must be"),
        ("1,10,NA,1", "the argument is missing"),
        ("1,10,0.5,oops", "'oops' is not a number"),
        ("1,50.000,0.5,1", "could be 50.000 or 50000"),
        ("1,10,0.5", "3 cells where the header has 4"),
        ("1,10,0.5,0,25", "5 cells where the header has 4"),
        ("1,1e308,0.5,1", "m must be"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_judged(judged, row, reason):
    outcome = judged(f"{HEADER}{RIGHT}{row}\n{WRONG}", "binomial_cdf")
    report = outcome.json
    assert (outcome.status, report["cases"], report["failed"], report["not_judged"]) == (2, 2, 1, 1)
    assert report["worst"][0]["place"] == "line 4" and report["bad_rows"][0]["place"] == "line 3"
    assert reason in report["bad_rows"][0]["reason"] and "line 3" in outcome.err and reason in outcome.err


def test_a_report_with_bad_rows_never_says_passed(judged):
    outcome = judged(f"{HEADER}3,2,0.5,1\n{RIGHT}1,2,0.5,?\n", "binomial_cdf", "")
    assert outcome.status == 2 and "Passed" not in outcome.out and "INCOMPLETE: 0 of 1 cases failed." in outcome.out
    assert "line 2: k must be at most m" in outcome.out and "line 4, column 'result'" in outcome.out
    assert "2 rows were not judged (line 2, line 4)" in outcome.err


def test_every_bad_row_is_counted_and_the_first_are_listed_in_order_on_any_number_of_jobs(judged):
    text = HEADER + "3,2,0.5,1\n" * 1005 + RIGHT
    report = judged(text, "binomial_cdf --jobs 2").json
    assert (report["cases"], report["not_judged"]) == (1, 1005)
    assert [row["place"] for row in report["bad_rows"]] == [f"line {line}" for line in range(2, 1002)]
    assert judged(text, "binomial_cdf", "").out.endswith("\nand 5 more\n")


def test_a_file_that_breaks_off_keeps_the_verdicts_on_its_earlier_rows(judged):
    text = HEADER + RIGHT * 4 + WRONG + '1,2,"0.5\n' + RIGHT
    outcome = judged(text, "binomial_cdf")
    assert (outcome.status, outcome.json["cases"], outcome.json["failed"]) == (2, 5, 1)
    assert "line 7: a quote is unclosed" in outcome.json["stopped"]
    assert "The rest of the file was not read" in judged(text, "binomial_cdf", "").out


def test_python_raises_and_the_error_holds_the_report(tmp_path):
    (tmp_path / "r.csv").write_text(f"{HEADER}3,2,0.5,1\n{RIGHT}{WRONG}")
    with pytest.raises(exactbound.InvalidInput, match="line 2: k must be at most m") as caught:
        audit("binomial_cdf", results=tmp_path / "r.csv")
    report = pickle.loads(pickle.dumps(caught.value)).report
    assert (report.cases, report.failed, report.as_json()["not_judged"]) == (2, 1, 1) and "incomplete" in repr(report)


def test_an_undecided_row_stops_no_other_and_bad_input_outranks_it(judged, monkeypatch):
    recipe_at = auditing.recipe_at

    def undecided_at_seven(function, arguments):
        if arguments[1] == 7:
            raise exactbound.Undecided("a tie")
        return recipe_at(function, arguments)

    monkeypatch.setattr(auditing, "recipe_at", undecided_at_seven)
    text = f"{HEADER}1,7,0.5,1\n{RIGHT}"
    alone, with_bad_row = judged(text, "binomial_cdf"), judged(f"{text}3,2,0.5,1\n", "binomial_cdf")
    assert (alone.status, alone.json["cases"], alone.json["not_judged"]) == (3, 1, 1)
    assert (with_bad_row.status, with_bad_row.json["not_judged"]) == (2, 2)


@pytest.mark.parametrize(
    ("regimes", "status", "left_out"),
    [(["edges"], 0, 3), (["mine"], 1, 3), (["edges", "unlabelled"], 0, 2)],
)
def test_regimes_choose_the_rows(judged, tmp_path, regimes, status, left_out):
    line = "binomial_cdf" + "".join(f" --regime {regime}" for regime in regimes)
    outcome = judged(LABELLED, line)
    assert (outcome.status, list(outcome.json["regimes"]), outcome.json["left_out"]) == (status, regimes, left_out)
    assert f"in other regimes: {left_out}." in judged(LABELLED, line, "").out
    assert audit("binomial_cdf", results=tmp_path / "r.csv", regimes=regimes).as_json() == outcome.json


def test_a_regime_is_chosen_by_its_whole_label_however_late_it_comes(judged):
    rows = "".join(f"0,1,0.5,{'r' * 40}{index},0.5\n" for index in range(60))
    report = judged("k,m,p,regime,result\n" + rows, f"binomial_cdf --regime {'r' * 40}59").json
    assert (report["cases"], report["left_out"]) == (1, 59)


def test_a_regime_without_rows_is_never_passed_over(judged):
    assert "no row is in the regime 'edge'; it has 'broken'," in judged(LABELLED, "binomial_cdf --regime edge").refusal
    assert "no column 'regime'" in judged(HEADER + RIGHT, "binomial_cdf --regime edges").refusal
    assert "no row is in the regime 'ties'" in judged(LABELLED, "binomial_cdf --regime edges --regime ties").err
    with pytest.raises(exactbound.InvalidInput, match="regimes must be a label"):
        audit("binomial_cdf", results="r.csv", regimes=[1])
