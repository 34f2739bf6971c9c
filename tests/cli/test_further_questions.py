"""Selection, stopping at will, losses and p-values, as commands and in tables."""

import json

import pytest

import exactbound as eb
from exactbound import InvalidInput
from exactbound.tables import table
from exactbound.verify import verify
from tests.tables.test_certificates import assert_sharp


def shown(bound):
    return f"{bound:#.30g}"


@pytest.mark.parametrize(
    ("command", "lower", "upper"),
    [
        ("interval 38 100 --best-of 200", *eb.occam_interval(38, 100, "0.05", prior="1/200")),
        ("upper 38 100 --best-of 200", None, eb.occam_upper(38, 100, "0.05", prior="1/200")),
        ("interval 38 100 --anytime", *eb.anytime_interval(38, 100, "0.05")),
        ("lower 38 100 --anytime", eb.anytime_interval(38, 100, "0.05").lower, None),
        ("interval 38 100 --anytime --best-of 5", *eb.anytime_interval(38, 100, "0.01")),
        ("loss 4.8% 1000", *eb.loss_interval("0.048", 1000, "0.05")),
        ("loss 0.048 1000 --sides lower --best-of 5", eb.loss_lower("0.048", 1000, "0.01"), None),
    ],
)
def test_a_command_gives_its_function_and_spends_just_delta(cli, command, lower, upper):
    found = json.loads(cli(f"{command} --json").out)
    assert [found["lower"], found["upper"]] == [None if each is None else shown(each) for each in (lower, upper)]
    assert found["failure_probability"] == "0.05"


def test_the_words_say_what_is_assumed(cli):
    assert "tuned on the test scores" in cli("interval 38 100 --best-of 200").out
    assert "however the test was stopped" in cli("interval 38 100 --anytime").out
    assert "must lie in [0, 1]" in cli("loss 0.3 100").out


def test_p_values_and_thresholds(cli):
    assert json.loads(cli("pvalue 39 215 0.15 --alternative greater --json").out)["p_value"].startswith("0.1178394448")
    assert json.loads(cli("gaussian-isf 0.975 --places 4 --json").out) == {"x": "-1.9600"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("interval 38 100 --best-of 0", "--best-of must be"),
        ("interval 38 100 --best-of 1.000", "thousands separator"),
        ("interval 38 100 --best-of 2 --bits 3", "not both"),
        ("upper 38 100 --anytime --prior 0.5", "not both"),
        ("upper 38 100 --anytime --method hoeffding", "no method"),
        ("loss 1.5 100", "between 0 and 1"),
        ("loss 0.5 100 --claim 0.7", "--sides upper"),
        ("loss 0.5 100 --delta 0.05 --confidence 0.95", "not both"),
        ("compression 2 100 5 --best-of 3", "--best-of"),
        ("pvalue 11 10 0.5", "at most"),
    ],
)
def test_bad_input(cli, command, message):
    assert message in cli(command).refusal


def test_a_rate_that_fits_no_count_points_to_the_loss_bound():
    rows = [{"model": "five seeds", "n": 1000, "accuracy": "76.14%"}]
    with pytest.raises(InvalidInput, match="--theorem loss"):
        table(rows)
    result = table(rows, theorem="loss", places=5)
    assert result.rows[0]["mean"] == ["0.23855", "0.23865"]
    assert result.rows[0]["lower"] == f"{eb.loss_lower('0.23855', 1000, '0.025'):.5f}"
    assert result.rows[0]["upper"] == f"{eb.loss_upper('0.23865', 1000, '0.025'):.5f}"
    assert "least_mean,greatest_mean" in result.render("csv")
    assert_sharp(result)


def test_a_column_called_loss_is_a_result_only_for_want_of_another():
    row = {"model": "A", "n": 1000, "loss": "0.310"}
    assert table([row], theorem="loss").rows[0]["mean"] == ["0.3095", "0.3105"]
    assert table([row | {"errors": 7}], theorem="loss").rows[0]["mean"] == ["7/1000", "7/1000"]
    with pytest.raises(InvalidInput, match="no column is called"):
        table([row])
    with pytest.raises(InvalidInput, match="must lie in"):
        table([row | {"loss": "2.31"}], theorem="loss")
    for header, columns in ("MSE", {"loss": "MSE"}), ("mean error", {}), ("score", {}):
        with pytest.raises(InvalidInput, match="must lie in"):
            table([{"n": 1000, header: "7.5"}], theorem="loss", columns=columns)
    with pytest.warns(UserWarning, match="read as a loss; if it is an accuracy"):
        table([{"n": 1000, "mean": "0.913"}], theorem="loss", accuracy=True)
    with pytest.raises(InvalidInput, match="a fraction or a percentage"):
        table([{"n": 1000, "error rate": "0.31"}], theorem="loss")


def test_selection_and_stopping_in_tables():
    rows = [{"model": "A", "n": 100, "errors": 38}]
    best, anytime = table(rows, best_of=200, places=6), table(rows, anytime=True, places=6)
    assert best.rows[0]["upper"] == f"{eb.occam_upper(38, 100, '0.025', prior='1/200'):.6f}"
    assert best.certificate()["version"] == 1 and "tuned on the test scores" in best.caption
    assert anytime.rows[0]["upper"] == f"{eb.anytime_interval(38, 100, '0.05').upper:.6f}"
    assert_sharp(best)
    assert_sharp(anytime)
    with pytest.raises(InvalidInput, match="divide delta by 3"):
        table(rows, best_of=3, anytime=True)
    with pytest.raises(InvalidInput, match="not both"):
        table(rows, theorem="occam", anytime=True)


def test_a_lower_bound_too_small_for_a_certificate_is_zero():
    result = table([{"n": 1, "loss": "1/100000000000000000000"}], theorem="loss")
    assert float(result.rows[0]["lower"]) == 0 and verify(result.certificate()).verdict == "verified"
