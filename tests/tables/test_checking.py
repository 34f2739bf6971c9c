"""`table --check`. The limits for 38 errors in 100 at 95% are 0.28477 and 0.48254, and 0.46675 for one side."""

import csv
import json
from fractions import Fraction
from math import comb
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbound.errors import DoubtfulInput, InvalidInput, Undecided
from exactbound.tables import table
from exactbound.tables.checking import judging

EXAMPLES = Path(__file__).parents[2] / "examples"
COUNTS = {"name": "A", "examples": "100", "errors": "38"}
SIZE = {"name": "A", "examples": "100"}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check(cli):
    def run(rows, options=""):
        rows = rows if isinstance(rows, list) else [rows]
        with open("in.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return cli(f"table in.csv --check {options}")

    return run


def bounds(done):
    return [bound for row in done.json["rows"] for bound in row["bounds"]]


def claims(done):
    return [(each["claim_quantity"], each["side"], each["claim"]) for each in bounds(done)]


def verdicts(done):
    return [each["verdict"] for each in bounds(done)]


def words(done):
    return " ".join(done.out.split())


@pytest.mark.parametrize(
    ("lower", "upper"),
    [
        ("lower", "upper"),
        ("ci_low", "ci_high"),
        ("ciLow", "ciUpp"),
        ("conf.low", "conf.high"),
        ("error at least", "error at most"),
        ("Error ≥", "Error ≤"),
        ("Lower bound", "Upper bound"),
        ("95% CI lower", "95% CI upper"),
        ("ci95_lo", "ci95_hi"),
        ("lower95", "upper95"),
        ("Wilson LB", "Wilson UB"),
        ("2.5 %", "97.5 %"),
        ("Lower 2.5%", "Upper 97.5%"),
        ("ci_2.5", "ci_97.5"),
        ("[0.025", "0.975]"),
    ],
)
def test_the_usual_headers_of_two_ends(check, lower, upper):
    done = check({**COUNTS, lower: "0.284", upper: "0.482"}, "--json")
    assert claims(done) == [("error", "lower", "0.284"), ("error", "upper", "0.482")]
    assert (done.status, done.json["verdict"], verdicts(done)) == (1, "refuted", ["verified", "refuted"])


@pytest.mark.parametrize(
    "cells",
    [
        {"accuracy": "62.0", "95% CI": "[51.7, 71.6]"},
        {"accuracy": "62.0", "95% CI": "(51.7,71.6)"},
        {"accuracy": "62.0", "95% CI": "51.7-71.6"},
        {"accuracy": "62.0", "CI": "51.7 – 71.6%"},
        {"accuracy": "62.0", "Confidence interval": "51.7% to 71.6%"},
        {"accuracy": "62,0", "95% CI": "[51,7; 71,6]"},
        {"accuracy": "0.62", "interval": "[51.7 71.6]"},
        {"accuracy": "0.62", "ci": "(np.float64(51.7), np.float64(71.6))"},
        {"accuracy": "62.0 [51.7, 71.6]"},
        {"Accuracy (95% CI)": "62.0 (51.7-71.6)"},
        {"Accuracy, % (95% CI)": "**62.0 (51.7, 71.6)**"},
        {"acc": "62.0% (95% CI: 51.7-71.6)"},
        {"correct": "62", "accuracy": "62.0", "lower": "51.7", "upper": "71.6"},
        {"errors": "38", "accuracy at least": "51.7%", "accuracy at most": "71.6%"},
    ],
)
def test_the_usual_ways_to_write_an_interval(check, cells):
    done = check(SIZE | cells, "--json")
    assert claims(done) == [("accuracy", "lower", "51.7%"), ("accuracy", "upper", "71.6%")]
    assert (done.status, done.json["rows"][0]["errors"], done.json["quantity"]) == (0, [38, 38], "accuracy")


def test_the_percent_sign_of_a_confidence_is_no_unit(check):
    done = check({**SIZE, "Error (95% CI)": "0.38 [0.28, 0.49]"}, "--json")
    assert claims(done) == [("error", "lower", "0.28"), ("error", "upper", "0.49")]


@pytest.mark.parametrize(
    "cells",
    [
        {"accuracy": "62.0 ± 9.5"},
        {"accuracy": r"$62.0 \pm 9.5$"},
        {"accuracy": "62.0%", "95% CI": "+/-9.5"},
        {"accuracy": "62.0", "margin of error": "9.5"},
    ],
)
def test_a_margin_is_read_as_an_interval_and_the_report_says_so(check, cells):
    assert claims(check(SIZE | cells, "--json")) == [("accuracy", "lower", "52.5%"), ("accuracy", "upper", "71.5%")]
    report = words(check(SIZE | cells))
    assert "read as the interval from 52.5" in report and "standard error" in report


def test_a_stated_standard_error_is_no_bound(check):
    assert "standard error or deviation is no bound" in check({**SIZE, "accuracy ± SE": "62.0 ± 4.9"}).refusal


def test_one_bound_has_all_of_delta_and_two_have_half_each(check):
    rows = [{**COUNTS, "lower": lower, "upper": "0.467"} for lower in ("", "0.28")]
    assert verdicts(check(rows, "--json")) == ["verified", "verified", "refuted"]
    assert check({**COUNTS, "accuracy at least": "0.533", "error at least": "0.28"}).status == 1
    assert check({**COUNTS, "accuracy at least": "0.533", "error at most": "0.467"}).status == 0


@pytest.mark.parametrize("options", ["", "--delta 0.01", "--confidence 0.9", "--best-of 20", "--anytime"])
@pytest.mark.parametrize("claim", ["0.467", "0.4667", "0.46", "46.675%", "5.1e-1", "0.6"])
def test_a_verdict_is_that_of_claim(check, cli, options, claim):
    single = cli(f"upper 38 100 --claim {claim} --json {options}")
    done = check({**COUNTS, "upper": claim}, f"--json {options}")
    for key in ("claim", "claim_quantity", "verdict", "rounding_only", "nearest_safe"):
        assert bounds(done)[0][key] == single.json[key]
    assert (done.status, done.json["rows"][0]["upper"]) == (single.status, single.json["upper"])


@settings(max_examples=60)
@given(st.integers(1, 39), st.integers(0, 250), st.integers(0, 250), st.integers(1, 3))
def test_verdicts_agree_with_exact_tails(k, below, above, rows):
    ends = max(25 * k - below, 0), min(25 * k + above, 1000)
    record = {"examples": 40, "errors": k, "error CI": f"[{ends[0] / 10}%, {ends[1] / 10}%]"}
    lower, upper = table([record] * rows, check=True, simultaneous=True).rows[0]["bounds"]
    for bound, end, counts in [(lower, ends[0], range(k, 41)), (upper, ends[1], range(k + 1))]:
        p = Fraction(end, 1000)
        tail = sum(comb(40, i) * p**i * (1 - p) ** (40 - i) for i in counts)
        assert (bound["verdict"] == "verified") == (tail <= Fraction(1, 40 * rows))


def test_the_report_has_a_line_for_each_bound_and_a_summary(check):
    rows = [{**COUNTS, "lower": "28.5%", "upper": "47.5%"}, {**COUNTS, "name": "B", "lower": "", "upper": ""}]
    lines = [" ".join(line.split()) for line in check(rows).out.splitlines()]
    assert lines[1] == "A lower error >= 28.5% 28.4767% refuted 28.4% only rounded the wrong way"
    assert lines[2] == "A upper error <= 47.5% 48.2540% refuted 48.3%"
    summary = "refuted: 0 of 2 bounds proved safe. Not safe: 2. Of those, only rounded the wrong way: 1."
    assert f"{summary} Rows with no bound: 1." in " ".join(lines)


def test_a_rounded_rate_takes_its_worst_count(check):
    rows = [{"n": "50000", "accuracy": "76.1%", "lower": lower} for lower in ("75.7%", "75.8%", "75.9%")]
    found = [(each["verdict"], each["safe_for_some_count"]) for each in bounds(check(rows, "--json"))]
    assert found == [("verified", False), ("refuted", True), ("refuted", False)]
    assert check(rows).out.count("safe for some counts, not all") == 1


def test_a_files_confidence_replaces_the_default_but_may_not_contradict_a_choice(check):
    row = {**COUNTS, "90% CI": "[0.298, 0.467]"}
    assert (check(row).status, check(row, "--json").json["delta"], check(row, "--delta 1/10").status) == (0, "0.1", 0)
    assert "means delta 0.1, but delta 0.05 was asked for" in check(row, "--delta 0.05").refusal
    assert "means delta 0.01" in check({**SIZE, "error": "0.38 (99% CI 0.2-0.6)"}, "--confidence 95%").refusal
    both = {**row, "99% CI": "[0.2, 0.6]"}
    assert "one at a time" in check(both).refusal
    assert check(both, "--column 'interval=99% CI' --json").json["delta"] == "0.01"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"errors": "38", "lower": "0.51", "upper": "0.72"}, "if it bounds the accuracy"),
        ({"accuracy": "62%", "lower": "28%", "upper": "49%"}, "if it bounds the error"),
        ({"accuracy": "95%", "lower": "1.6%"}, "nearer to its error"),
        ({"correct": "51", "lower": "0.40", "upper": "0.62"}, "could bound the accuracy or the error"),
        ({"correct": "76", "upper": "0.84"}, "could bound the accuracy or the error"),
        ({"errors": "0", "upper": "0.9"}, "could be a fraction or a percentage"),
        ({"errors": "1", "upper": "1.5"}, "could be a fraction or a percentage"),
        ({"accuracy": "76%", "accuracy at least": "0.80"}, "could be a fraction or a percentage"),
        ({"accuracy": "62%", "accuracy CI (%)": "[0.51, 0.72]"}, "unless it is in fractions"),
        ({"accuracy": "62%", "lower": "80%", "upper": "90%"}, "does not fit the row's own accuracy"),
        ({"errors": "38", "95% CI": "0.28"}, "is not an interval"),
        ({"errors": "38", "95% CI": "28,49"}, "is not an interval"),
        ({"errors": "38", "95% CI": "[28,4,49]"}, "is not an interval"),
        ({"errors": "38", "upper": "about half"}, "is not a number"),
        ({"accuracy": "0.62", "±": "9.5%"}, "may not be in the unit of its rate"),
        ({"errors": "38", "size": "2", "theorem": "compression", "lower": "0.2"}, "has no lower bound"),
    ],
)
def test_a_doubt_is_an_error_that_names_the_line(check, cells, message):
    refusal = check(SIZE | cells).refusal
    assert message in refusal and "in.csv, line 2" in refusal


def test_other_numbers_and_columns_do_not_set_the_level(check):
    done = check({**COUNTS, "ResNet-50 upper": "0.46"}, "--column 'upper=ResNet-50 upper' --json")
    assert (done.status, done.json["delta"]) == (1, "0.05")
    done = check({**COUNTS, "upper": "0.47", "confidence": "0.99", "bound": "exact"})
    assert done.status == 0 and "'confidence' was not read as the level" in words(done)


def test_a_doubt_has_its_remedy(check):
    assert check({**SIZE, "correct": "62", "lower": "0.51", "upper": "0.72"}, "--accuracy").status == 0
    row = {**SIZE, "errors": "0", "upper": "0.9"}
    assert [check(row, f"--rate-unit {unit}").status for unit in ("fraction", "percent")] == [0, 1]
    assert "does not fit" in check({**COUNTS, "upper": "46"}, "--rate-unit fraction").refusal


def test_a_column_has_one_unit(check):
    rows = [{**COUNTS, "CI": cell} for cell in ("[0.28, 0.49]", "[28, 49]")]
    assert "only as a fraction, but that in line 3 only as a percentage" in check(rows).refusal


def test_a_bound_across_its_result_is_refuted_once_its_meaning_is_plain(check):
    assert check({**COUNTS, "error at most": "30%"}).status == 1
    done = check([{**COUNTS, "upper": upper} for upper in ("0.47", "0.48", "0.30")])
    assert done.status == 1 and "line 4, column 'upper': '0.30' does not fit" in words(done)


def test_walds_interval_may_leave_the_unit_range_or_have_no_width(check):
    rows = [{"n": "100", "errors": k, "CI": cell} for k, cell in [("1", "-0.0095--0.0295"), ("0", "[0.0, 0.0]")]]
    assert verdicts(check(rows, "--json")) == ["verified", "refuted", "verified", "refuted"]
    done = check({**SIZE, "accuracy": "0.99", "lower": "0.9705", "upper": "1.0095"}, "--json")
    assert verdicts(done) == ["refuted", "verified"]


def test_bounds_on_another_measure_are_named_and_not_judged(check):
    done = check({**COUNTS, "upper": "0.47", "f1_lower": "0.5", "AUC": "0.7 [0.6, 0.8]"})
    assert done.status == 0 and "1 of 1 bound" in done.out
    assert "'f1_lower' was not judged" in words(done) and "'AUC' was not judged" in words(done)


def test_columns_can_be_named(check):
    done = check({**COUNTS, "from": "0.28", "till": "0.49"}, "--column lower=from --column upper=till --json")
    assert claims(done) == [("error", "lower", "0.28"), ("error", "upper", "0.49")]
    assert "lower, upper, interval, name" in check({**COUNTS, "till": "0.49"}, "--column uper=till").refusal
    assert check({**COUNTS, "lower": "0.28", "till": "0.47"}, "--column upper=till").status == 1
    assert check({**COUNTS, "lower": "0.28", "upper": "0.47"}, "--column lower=").status == 0
    row = {**SIZE, "Top-1": "50.0", "Top-1 lower": "45.0", "Top-5": "62.0", "Top-5 lower": "53.3"}
    assert claims(check(row, "--column accuracy=Top-5 --json")) == [("accuracy", "lower", "53.3%")]
    row = {**SIZE, "CIFAR": "62.0 [51.7, 71.6]", "MNIST": "99.0 [98.0, 99.5]"}
    assert verdicts(check(row, "--column accuracy=CIFAR --json")) == ["verified"] * 2


@pytest.mark.parametrize(
    "made",
    [
        "results.csv",
        "results.csv --accuracy --percent --places 3 --simultaneous --delta 0.1",
        "results.csv --sides upper --best-of 7",
        "results.csv --anytime --significant 30",
        "results.csv --theorem loss --accuracy",
        "theorems.csv --delta 1e-9",
        "theorems.csv --accuracy --percent",
    ],
)
def test_this_librarys_csv_is_safe_to_its_last_digit(cli, made):
    assert cli(f"table {EXAMPLES}/{made} --output out.csv").status == 0
    assert cli("table out.csv --check").status == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    for row in rows:
        for side, step in [("lower", 1), ("upper", -1)]:
            if number := row[side].removesuffix("%"):
                digits = str(int(number.replace(".", "")) + step)
                row[side] = f"{digits}e-{len(number.partition('.')[2])}{row[side].removeprefix(number)}"
    assert {bound["verdict"] for row in table(rows, check=True).rows for bound in row["bounds"]} == {"refuted"}


def test_this_librarys_csv_states_its_own_delta(cli):
    cli("grid --errors 3 --examples 100 --delta 0.1 --delta 0.01 --output out.csv")
    assert cli("table out.csv --check").status == 0
    assert "was asked for" in cli("table out.csv --check --delta 0.05").refusal


def test_a_pasted_markdown_table(cli):
    Path("t.md").write_text("| Model | n | Accuracy |\n|:--|--:|---|\n| A | 100 | 62.0 [51.7, 71.6] |\n")
    assert verdicts(cli("table t.md --check --json")) == ["verified"] * 2


def test_several_files_share_a_simultaneous_delta(cli):
    for name in "ab":
        Path(f"{name}.csv").write_text(f"name,n,errors,upper\n{name},100,38,0.467\n")
    assert [cli(f"table a.csv b.csv --check {flag}").status for flag in ("", "--simultaneous")] == [0, 1]


@pytest.mark.parametrize(
    "option",
    [
        *["--pivot", "--compact", "--bold", "--baseline A", "--caption x", "--label x", "--sides upper"],
        *["--metric acc", "--plot p.png", "--certificate c.json"],
    ],
)
def test_options_for_making_a_table_are_refused(check, option):
    assert f"drop {option.split()[0]}" in check({**COUNTS, "upper": "0.47"}, option).refusal


def test_the_report_can_be_saved_as_text_or_json(check):
    row = {**COUNTS, "upper": "0.46"}
    assert check(row, "--output r.json").status == 1
    assert json.loads(Path("r.json").read_text())["verdict"] == "refuted"
    assert "'text', 'json'" in check(row, "--output r.tex").refusal and not Path("r.tex").exists()
    assert "would overwrite the input" in check(row, "--output in.csv").refusal


def test_a_file_needs_bounds_and_without_check_they_stay_unused(check, cli):
    assert "found no bounds" in check(COUNTS).refusal
    assert "found no bounds" in check({**COUNTS, "upper": ""}).refusal
    check({**COUNTS, "upper": "0.1"})
    done = cli("table in.csv")
    assert done.status == 0 and "columns not used: 'upper'" in done.err


def test_an_undecided_bound_leaves_the_others_judged(check, monkeypatch):
    judge = judging.judge

    def too_close(claim, bound):
        if claim.text == "0.47":
            raise Undecided("too close")
        return judge(claim, bound)

    monkeypatch.setattr(judging, "judge", too_close)
    for other, status in [("0.48", 3), ("0.46", 1)]:
        done = check([{**COUNTS, "upper": upper} for upper in ("0.47", other)], "--json")
        assert (done.status, verdicts(done)[0]) == (status, "undecided")


def test_in_python_the_result_is_true_only_if_all_are_safe():
    frame = pd.DataFrame({"n": [100], "errors": [38], "ci": [(0.28, 0.49)]}, index=["A"])
    result = table(frame, check=True)
    assert result and result.verdict == "verified" and result.rows[0]["name"] == "A"
    assert not table(frame, check=True, confidence="0.99")
    with pytest.warns(DoubtfulInput, match="standard error"):
        table([{**SIZE, "accuracy": "62.0 ± 4.9"}], check=True)
    with pytest.raises(InvalidInput, match="drop --bold"):
        table(frame, check=True, bold=True)


def test_the_differences_in_the_library_s_own_csv_are_not_offered_as_bounds(cli, tmp_path):
    (tmp_path / "in.csv").write_text("name,errors,examples\nBase,30,100\nNet,10,100\n")
    cli("table --baseline Base", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    done = cli("table --check", tmp_path / "out.csv")
    assert done.status == 0 and "verify --table" in " ".join(done.out.split()) and "--column" not in done.out
