"""Catoni's bound in tables, which its declaration alone puts there."""

import pytest

from exactbound import InvalidInput, binomial_upper, catoni_upper, gaussian_kl
from exactbound.tables import table
from exactbound.verify import verify

ROW = {"name": "net", "theorem": "catoni", "examples": 1000, "errors": 50, "KL": "4.2", "c": "0.5"}


def test_a_row_has_the_scalar_function_s_value():
    result = table([ROW, {**ROW, "errors": None, "error (%)": "5.0"}], places=8)
    for row, error in zip(result.rows, ("0.05", "0.0505"), strict=True):
        assert (row["lower"], row["upper"]) == (None, f"{catoni_upper(error, '4.2', 1000, '0.05', '0.5'):.8f}")
    assert "prior and c were fixed" in result.caption and "stochastic classifier" in result.caption
    assert result.render("csv").startswith("name,theorem,examples,fewest_errors,most_errors,error,divergence,c,")


def test_the_certificate_has_the_oldest_format_that_holds_it():
    plain = {"name": "svm", "examples": 1000, "errors": 50, "c": "10"}
    assert table([plain]).certificate()["version"] == 1
    certificate = table([plain, ROW]).certificate()
    assert certificate["version"] == 2 and verify(certificate).verdict == "verified"


def test_a_result_is_rounded_only_where_that_loosens_the_bound():
    divergence = gaussian_kl(0, 2, 0, 1)
    assert divergence < table([{**ROW, "KL": divergence}]).rows[0]["divergence"]
    with pytest.raises(InvalidInput, match="c must be a rational number"):
        table([{**ROW, "c": binomial_upper(38, 100, "0.05")}])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"c": None}, "column 'c': the Catoni bound needs a number"),
        ({"c": 0}, "column 'c': c must be above 0"),
        ({"draws": 1000, "draws_delta": "0.01"}, "column 'draws': the Catoni bound does not allow for draws"),
    ],
)
def test_what_the_bound_cannot_take_is_refused(change, message):
    with pytest.raises(InvalidInput, match=message):
        table([ROW | change])


def test_its_command(cli):
    done = cli("catoni 5% 4.2 1000 0.5 --places 8 --claim 0.09 --json")
    assert done.json["upper"] == f"{catoni_upper('0.05', '4.2', 1000, '0.05', '0.5'):.8f}"
    assert (done.json["theorem"], done.json["examples"], done.json["verdict"]) == ("catoni", 1000, "verified")
