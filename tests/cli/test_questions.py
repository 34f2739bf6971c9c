"""What is asked in people's own terms: a confidence, an accuracy, a percentage or a tally."""

import warnings

import pytest

import exactbound as eb
from exactbound import arrays

CALLS = [
    (eb.binomial_upper, (38, 100), {}),
    (eb.binomial_lower, (38, 100), {}),
    (eb.binomial_interval, (38, 100), {}),
    (eb.occam_upper, (38, 100), {"bits": 3}),
    (eb.occam_lower, (38, 100), {"bits": 3}),
    (eb.occam_interval, (38, 100), {"bits": 3}),
    (eb.pac_bayes_upper, ("0.02", 5, 100), {}),
    (eb.catoni_upper, ("0.02", 5, 100), {"c": 1}),
    (eb.margin_upper, ([0.5, 0.25],), {"mu": 2}),
    (eb.compression_upper, (2, 100, 3), {}),
    (eb.train_test_upper, (), {"train": (0, 100), "test": (1, 50), "bits": 3}),
    (eb.sample_size, ("0.01",), {}),
    (eb.max_errors, (1000, "0.01"), {}),
    (arrays.binomial_interval, (38, 100), {}),
    (arrays.occam_upper, (38, 100), {"bits": 3}),
]


@pytest.mark.parametrize(("function", "arguments", "options"), CALLS)
def test_confidence_stands_in_for_delta(function, arguments, options):
    expected = repr(function(*arguments, delta="0.1", **options))
    for given in ("0.9", "90%"):
        assert repr(function(*arguments, confidence=given, **options)) == expected
    for wrong in ({"delta": "0.1", "confidence": "0.9"}, {}, {"confidence": 95}, {"confidence": 1}):
        with pytest.raises(eb.InvalidInput, match="confidence"):
            function(*arguments, **wrong, **options)


@pytest.mark.parametrize(
    "line",
    [
        "interval 38 100",
        "upper 38 100 --bits 3",
        "lower 38 100",
        "pac-bayes 0.02 5 100",
        "compression 2 100 3",
        "plan --epsilon 0.01",
        "grid --errors 1 --examples 10",
        "coverage 20 --at 0.3",
    ],
)
def test_the_flag_for_confidence(cli, line):
    assert cli(f"{line} --confidence 90% --json").json == cli(f"{line} --delta 0.1 --json").json
    assert "not both" in cli(f"{line} --confidence 0.9 --delta 0.05").refusal


@pytest.mark.parametrize(
    "interval", [eb.binomial_interval, arrays.binomial_interval, lambda *a, **k: eb.occam_interval(*a, **k, prior=1)]
)
def test_an_interval_warns_of_a_delta_that_looks_like_a_confidence(interval):
    for level in ({"delta": 0.95}, {"confidence": 0.05}):
        with pytest.warns(UserWarning, match="confidence 0.95") as caught:
            lower, _ = interval(10, 10, **level)
        assert f"{lower:.3f}" == "0.928" and [each.filename for each in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        interval(10, 10, "0.5")


def test_so_does_its_command(cli):
    done = cli("interval 10 10 --delta 0.95")
    assert done.status == 0 and "[0.928" in done.out
    assert done.err.count("\n") == 1 and "confidence 0.95" in done.err


def test_a_claim_says_what_it_is_about(cli):
    done = cli("upper --accuracy 76.1% 50000 --claim 99%")
    assert done.status == 0 and "safe as an upper bound on the error" in done.out and "--claim-accuracy" in done.out
    assert "--claim-accuracy" not in cli("upper 38 100 --claim 99%").out
    assert "not both" in cli("upper 38 100 --claim 0.5 --claim-accuracy 0.5").refusal


@pytest.mark.parametrize(
    ("line", "claim", "verdict", "nearest"),
    [
        ("upper --accuracy 76.1% 50000", "99%", "refuted", "0.75"),
        ("upper --accuracy 76.1% 50000", "75.7%", "verified", None),
        ("upper 38 100", "0.5332", "verified", None),
        ("upper 38 100", "0.53325", "refuted", "0.53324"),
        ("upper 0 1", "5%", "verified", None),
        ("lower 38 100", "0.70", "refuted", "0.71"),
        ("pac-bayes 0.02 5 100", "0.83", "refuted", "0.82"),
        ("compression 20 60000 90", "98%", "verified", None),
    ],
)
def test_a_claim_about_the_accuracy(cli, line, claim, verdict, nearest):
    done = cli(f"{line} --claim-accuracy {claim} --json")
    assert (done.json["verdict"], done.json["nearest_safe"]) == (verdict, nearest)
    assert done.status == (verdict == "refuted")


def test_a_rate_may_be_a_percentage(cli):
    assert cli("pac-bayes 2.8% 5144 55000 --json").json == cli("pac-bayes 0.028 5144 55000 --json").json
    assert cli("tail 38 50000 1.42% --json").json == cli("tail 38 50000 0.0142 --json").json
    assert cli("plan --epsilon 1% --json").json["examples"] == 299


@pytest.mark.parametrize("line", ["upper {} {} --json", "tail {} {} 0.5 --json", "compression {} {} 0 --json"])
def test_a_tally_is_no_quotient(cli, line):
    assert cli(line.format("50/50", 50)).json == cli(line.format(50, 50)).json
    assert "out of the 100" in cli(line.format("50/50", 100)).refusal
    assert "not two" in cli(line.format(1, "60000/10000")).refusal


def test_a_command_names_the_least_count_that_it_takes(cli):
    assert "m must be a whole number, at least 1" in cli("pac-bayes 0.02 5 x").refusal


def test_a_coarse_rate_is_remarked_on(cli):
    assert "rounding and not the sample" in cli("interval --accuracy 1.0 10000").err
    assert cli("interval --accuracy 76.1% 50000").err == ""
