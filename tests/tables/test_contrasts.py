"""Pivots, compact cells, names that recur, differences from a baseline, and bold marks."""

import csv
import io
import json
import random
from fractions import Fraction

import numpy as np
import pytest

import exactbound as eb
from exactbound import InvalidInput
from exactbound.tables import table
from exactbound.verify import verify

RESULTS = [
    {"model": "base", "dataset": "one", "n": 1000, "errors": 300},
    {"model": "good", "dataset": "one", "n": 1000, "errors": 100},
    {"model": "near", "dataset": "one", "n": 1000, "errors": 110},
    {"model": "base", "dataset": "two", "n": 200, "errors": 50},
    {"model": "good", "dataset": "two", "n": 200, "errors": 60},
]


def cells(result):
    lines = result.render("markdown").split("\n\n")[0].splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines[:1] + lines[2:]]


def predictions(only_a_wrong, only_b_wrong, both_wrong, m):
    flags = [(0, 1)] * only_a_wrong + [(1, 0)] * only_b_wrong + [(0, 0)] * both_wrong
    return [{"correct_new": a, "correct_old": b} for a, b in flags + [(1, 1)] * (m - len(flags))]


def test_a_pivot_has_a_column_for_each_data_set():
    result = table(RESULTS, pivot=True, bold=True, accuracy=True, percent=True, places=1)
    assert cells(result) == [
        ["name", "one", "two"],
        ["base", "70.0 [67.0, 72.9]", "**75.0 [68.4, 80.9]**"],
        ["good", "**90.0 [87.9, 91.8]**", "**70.0 [63.1, 76.3]**"],
        ["near", "**89.0 [86.8, 90.9]**", "-"],
    ]
    assert [(row["dataset"], row["slice"], row["bold"]) for row in result.rows[:2]] == [
        ("one", None, False),
        ("one", None, True),
    ]
    assert "shared over all" in result.caption


@pytest.mark.parametrize(
    ("row", "options", "observed"),
    [
        ({"accuracy": "76.1%"}, {"places": 3, "percent": True, "accuracy": True}, "76.1"),
        ({"accuracy": "76.1%"}, {"places": 2}, "0.24"),
        ({"errors": 239}, {"places": 4, "sides": "upper"}, "0.2390"),
        ({"errors": 239}, {"places": 0, "percent": True, "sides": "lower"}, "24"),
        ({"errors": 0}, {"significant": 2}, "0.0000"),
    ],
)
def test_the_observed_value_has_the_places_of_its_bounds_and_no_more_than_were_reported(row, options, observed):
    result = table([{"model": "a", "n": 1000, **row}], compact=True, **options)
    point, _, bounds = cells(result)[1][-1].partition(" ")
    shown = result.rows[0]
    assert point == observed
    assert bounds == f"[{shown['lower'] or 0}, {shown['upper'] or 100}]"


def test_equal_names_are_told_apart_only_in_display():
    rows = [
        {"model": "net", "kind": "cnn", "size": 224, "n": 100, "errors": 5},
        {"model": "net", "kind": "cnn", "size": 288, "n": 100, "errors": 4},
        {"model": "net (size 224)", "kind": "cnn", "size": 1, "n": 100, "errors": 3},
    ]
    result = table(rows)
    assert [row[0] for row in cells(result)[1:]] == ["net (size 224')", "net (size 288)", "net (size 224)"]
    assert [row["name"] for row in result.rows] == ["net", "net", "net (size 224)"]
    assert [row["variant"] for row in csv.DictReader(io.StringIO(result.render("csv")))][1:] == ["size 288", ""]
    assert result.certificate()["version"] == 1
    with pytest.raises(InvalidInput, match="size 288"):
        table(rows[:2], baseline="net")


def test_a_separate_difference_spends_a_quarter_of_delta_on_each_bound():
    result = table(RESULTS, baseline="base", places=5)
    good, base = eb.binomial_interval(100, 1000, "0.025"), eb.binomial_interval(300, 1000, "0.025")
    row = result.rows[1]
    assert (row["difference_lower"], row["difference_upper"], row["paired"]) == (
        f"{good.lower - base.upper:.5f}",
        f"{good.upper - base.lower:.5f}",
        False,
    )
    assert result.rows[0]["difference_lower"] is None
    flipped = table(RESULTS, baseline="base", places=5, accuracy=True).rows[1]
    assert Fraction(flipped["difference_lower"]) == -Fraction(row["difference_upper"])


def test_examples_make_the_difference_and_the_bold_marks_paired():
    result = table(predictions(2, 30, 200, 1000), baseline="old", bold=True, places=4)
    new, old = result.rows
    assert new["paired"] and (new["bold"], old["bold"]) == (True, False)
    assert (
        f"[{new['difference_lower']}, {new['difference_upper']}]"
        == f"{eb.difference_interval(2, 30, 1000, '0.05'):.4f}"
    )
    counts_alone = [{"model": "new", "n": 1000, "errors": 202}, {"model": "old", "n": 1000, "errors": 230}]
    assert all(row["bold"] for row in table(counts_alone, bold=True).rows)
    assert verify(result.certificate()).verdict == "verified"


def test_simultaneous_statements_share_one_delta():
    result = table(RESULTS, baseline="base", bold=True, simultaneous=True, places=6)
    # Five rows, three differences and two columns of comparisons.
    assert result.rows[0]["upper"] == f"{eb.binomial_upper(300, 1000, Fraction(1, 20 * 2 * 10)):.6f}"
    assert {claim["share"] for claim in result.certificate()["claims"]} == {"1/20", "1/60"}


def test_equal_models_seldom_lose_their_bold():
    rng, runs = np.random.default_rng(0), 40
    unbolded = 0
    for _ in range(runs):
        flags = rng.random((200, 12)) < 0.7
        rows = table([{f"correct_m{j}": int(flag) for j, flag in enumerate(row)} for row in flags], bold=True).rows
        unbolded += not all(row["bold"] for row in rows)
    assert unbolded <= 4


@pytest.mark.parametrize("seed", range(25))
def test_bold_follows_its_rule_and_the_certificate_verifies(seed):
    rng = random.Random(seed)
    sizes = [rng.choice([1, 20, 300, 5000]) for _ in range(rng.randint(2, 5))]
    rows = [{"model": f"m{i}", "n": m, "errors": rng.randint(0, m)} for i, m in enumerate(sizes)]
    switches = {name: rng.random() < 0.5 for name in ("accuracy", "percent", "pivot")}
    digits = rng.choice([{"places": 0}, {"places": 3}, {"significant": 2}, {"significant": 30}])
    result = table(rows, bold=True, baseline="m0", **switches, **digits)
    level = Fraction(1, 20 * len(rows) * (len(rows) - 1))
    intervals = [eb.binomial_interval(row["errors"], row["n"], level) for row in rows]
    expected = [not any(each.lower > other.upper for other in intervals) for each in intervals]
    assert [row["bold"] for row in result.rows] == expected
    assert verify(json.loads(json.dumps(result.certificate()))).verdict == "verified"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (RESULTS, {"baseline": "best"}, "choose from 'base', 'good' or 'near'"),
        (RESULTS[:1], {"baseline": "base"}, "no other model"),
        ([{"n": 9, "errors": 1, "size": 2}], {"bold": True, "theorem": "compression"}, "only one side"),
        (RESULTS, {"label": "a}b"}, "label must be"),
        (RESULTS, {"pivot": "yes"}, "True or False"),
    ],
)
def test_bad_options(rows, options, message):
    with pytest.raises(InvalidInput, match=message):
        table(rows, **options)


def test_a_baseline_that_lacks_a_data_set_is_noted():
    with pytest.warns(UserWarning, match="'near' has no result on 'two'"):
        table(RESULTS, baseline="near")
