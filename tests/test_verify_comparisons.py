"""The checker's rules for comparisons of rows, and how they pay for bold marks."""

from decimal import Decimal
from fractions import Fraction

import pytest

from exactbound.errors import InvalidInput
from exactbound.tables import table
from exactbound.verify import InvalidCertificate, verify
from tests.test_verify import tightest
from tests.test_verify_difference import exact_tail_fits, limit, paired
from tests.test_verify_likelihood import SIDES, moved_inward


def result(name, errors, **fields):
    return {"name": name, "theorem": "holdout", "examples": 100, "errors": [errors, errors], **fields}


def separate(i, j, purpose="baseline"):
    return {"theorem": "separate-difference", "compares": [i, j], "for": purpose}


def claim(row, side, value, a, b, share="1"):
    return {"row": row, "side": side, "value": str(value), "share": share, "witness": {"a": str(a), "b": str(b)}}


def document(rows, claims, simultaneous=False, **display):
    return {
        "format": "exactbound-certificate",
        "version": 2,
        "delta": "0.05",
        "simultaneous": simultaneous,
        "display": {"quantity": "error", "percent": False, **display},
        "rows": rows,
        "claims": claims,
    }


def difference(a, b, *fields):
    return verify(document([a, b, separate(0, 1)], [claim(2, *fields)]))


def contest(shares, simultaneous=False, datasets="x", rest=None):
    """In each data set C beats A and B. `rest` is the share of one further claim."""
    rows = [result(name, k, dataset=each) for each in datasets for name, k in (("A", 90), ("B", 90), ("C", 5))]
    pairs = [(first + loser, first + 2) for first in range(0, len(rows), 3) for loser in (0, 1)]
    claims = [claim(len(rows) + i, "lower", "0.3", "0.6", "0.3", share) for i, share in enumerate(shares)]
    if rest:
        claims.append({"row": 0, "side": "upper", "value": "1", "share": rest})
    return document(rows + [separate(i, j, "bold") for i, j in pairs], claims, simultaneous, bold=True)


@pytest.mark.parametrize("side", SIDES)
def test_a_separate_difference_is_sharp_in_its_value_and_both_witnesses(side):
    other, level = "lower" if side == "upper" else "upper", Fraction(1, 20) * Fraction(2, 3) / 2
    a, b = limit(exact_tail_fits, 40, 100, level, side, 6), limit(exact_tail_fits, 10, 100, level, other, 6)
    value, trivial = Decimal(a) - Decimal(b), "1" if side == "upper" else "-1"

    def verdict(*numbers):
        return difference(result("A", 40), result("B", 10), side, *numbers, "2/3").verdict

    assert verdict(value, a, b) == "verified"
    assert verdict(moved_inward(side, value), a, b) == "refuted"
    assert verdict(trivial, moved_inward(side, a), b) == verdict(trivial, a, moved_inward(other, b)) == "refuted"


def test_a_minute_value_is_not_lost_in_the_sum():
    rows = result("A", 10), result("B", 90)
    assert difference(*rows, "upper", "0", "0.5", "0.5").verdict == "verified"
    assert difference(*rows, "upper", "-1e-9000", "0.5", "0.5").verdict == "refuted"
    assert difference(*rows[::-1], "lower", "1e-9000", "0.5", "0.5").verdict == "refuted"


def test_an_anytime_witness_has_only_half_of_its_own_claims_share():
    # With no errors the bound is where 101·(1 − p)^100 is the level.
    a = tightest(lambda p: 101 * (1 - p) ** 100 <= Fraction(1, 80), "upper", 6)
    rows = [result("A", 0, theorem="anytime"), result("B", 0), separate(0, 1)]
    for witness, verdict in ((a, "verified"), (moved_inward("upper", a), "refuted")):
        claims = [claim(2, "upper", "1", witness, "0", "1/2"), claim(2, "lower", "-1", "0", "1", "1/2")]
        assert verify(document(rows, claims)).verdict == verdict


@pytest.mark.parametrize(
    "odd",
    [
        result("A", 1, theorem="compression", size=2),
        result("A", 1, rate={"quantity": "error", "value": "0.5", "within": "0"}),
    ],
)
def test_a_compared_row_must_have_two_sides_and_cover_its_rate(odd):
    for rows in ((odd, result("B", 1)), (result("B", 1), odd)):
        assert difference(*rows, "upper", "1", "1", "0").verdict == "refuted"


@pytest.mark.parametrize(
    ("a", "b", "counts", "verdict"),
    [
        (result("A", 30), result("B", 20), (15, 5), "verified"),
        (result("A", 30), result("B", 20), (30, 20), "verified"),
        (result("A", 70), result("B", 60), (40, 30), "verified"),
        (result("A", 30), result("B", 20), (5, 15), "refuted"),
        (result("A", 30), result("B", 20), (31, 21), "refuted"),
        (result("A", 70), result("B", 60), (41, 31), "refuted"),
        (result("A", 30, examples=101), result("B", 20), (15, 5), "refuted"),
        (result("A", 30), result("B", 20, examples=101), (15, 5), "refuted"),
        (result("A", 30) | {"errors": [30, 31]}, result("B", 20), (15, 5), "refuted"),
        (result("A", 30), result("B", 20) | {"errors": [20, 21]}, (15, 5), "refuted"),
        (result("A", 30, theorem="anytime"), result("B", 20), (15, 5), "refuted"),
        (result("A", 30), result("B", 20, theorem="occam", bits="1"), (15, 5), "refuted"),
    ],
)
def test_paired_counts_must_fit_both_rows(a, b, counts, verdict):
    row = paired(*counts, 100) | {"compares": [0, 1], "for": "baseline"}
    trivial = {"row": 2, "side": "upper", "value": "1", "share": "1", "witness": {"split": "1", "disagreement": "1"}}
    assert verify(document([a, b, row], [trivial])).verdict == verdict


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (contest(["1/6"] * 2), "verified"),
        (contest(["1001/6000"] * 2), "refuted"),
        (contest(["1/6", "1/7"]), "refuted"),
        (contest(["1/6"] * 2, rest="1"), "verified"),
        (contest(["1/12"] * 2, True, rest="1/2"), "verified"),
        (contest(["1/12"] * 2, True, rest="0.501"), "refuted"),
        (contest(["1/6", "1/6", "1/7", "1/7"], datasets="xy"), "verified"),
        (contest(["1/12"] * 4, True, "xy"), "verified"),
        (contest(["1/12", "1/12", "1/11", "1/11"], True, "xy"), "refuted"),
    ],
)
def test_every_ordered_pair_of_a_group_pays_for_its_bold_marks(found, verdict):
    assert verify(found).verdict == verdict


def with_further_group(found, size):
    """Add a data set of equal models, which has no claims."""
    first = next(index for index, row in enumerate(found["rows"]) if "compares" in row)
    found["rows"][first:first] = [result(f"M{i}", 50, dataset="z") for i in range(size)]
    return found | {"claims": [each | {"row": each["row"] + size} for each in found["claims"]]}


@pytest.mark.parametrize(
    ("share", "simultaneous", "size", "verdict"),
    [
        ("1/6", True, 2, "refuted"),
        ("1001/12000", True, 2, "refuted"),
        ("1/12", True, 2, "verified"),
        ("1/12", True, 5, "verified"),
        ("1/6", True, 1, "verified"),
        ("1/6", False, 2, "verified"),
    ],
)
def test_a_simultaneous_group_pays_even_if_it_has_no_claim(share, simultaneous, size, verdict):
    assert verify(with_further_group(contest([share] * 2, simultaneous), size)).verdict == verdict


def test_simultaneous_groups_pay_alike_whatever_their_sizes():
    assert "differ in charge" in verify(contest(["1/12", "1/12", "1/99", "1/99"], True, "xy")).problems[0]
    errors = {"x": [5, 90], "y": [5, 90, 90], "z": [50, 50]}
    rows = [
        {"name": f"M{i}", "dataset": dataset, "examples": 100, "errors": k}
        for dataset in errors
        for i, k in enumerate(errors[dataset])
    ]
    found = table(rows, bold=True, simultaneous=True).certificate()
    assert {each["share"] for each in found["claims"] if "witness" in each} == {"1/20", "1/60"}
    assert verify(found).verdict == "verified"


ALIKE = [
    ({"dataset": "D x"}, {"dataset": "D  x"}),
    ({"dataset": "a, b", "slice": "c"}, {"dataset": "a", "slice": "b, c"}),
    ({"dataset": "\u00b5"}, {"dataset": "\u03bc"}),
    ({"dataset": "a/b"}, {"dataset": "a/ b"}),
    ({"dataset": "\u6a21"}, {"dataset": "[U+6A21]"}),
    ({"dataset": "=x"}, {"dataset": "'=x"}),
]


@pytest.mark.parametrize(
    "groups",
    [
        *ALIKE,
        ({"dataset": "\u00e9"}, {"dataset": "e\u0301"}),
        ({"dataset": "D"}, {"dataset": "D "}),
        ({"dataset": "D"}, {"slice": "D"}),
        ({}, {"slice": ""}),
    ],
)
def test_the_checker_refuses_groups_that_print_alike(groups):
    rows = [result(name, 5, **group) for name, group in zip("AB", groups, strict=True)]
    with pytest.raises(InvalidCertificate, match="print alike"):
        verify(document(rows, [{"row": 0, "side": "upper", "value": "1", "share": "1"}]))


@pytest.mark.parametrize("groups", ALIKE)
def test_the_library_refuses_groups_that_print_alike(groups):
    rows = [{"name": name, "examples": 100, "errors": 5, **group} for name, group in zip("AB", groups, strict=True)]
    with pytest.raises(InvalidInput, match="would print like"):
        table(rows)


def test_a_bound_of_zero_takes_no_bold_mark_away():
    found = contest(["1/6"] * 2)
    found["claims"][0]["value"] = "0"
    assert [each.verdict for each in verify(found).claims] == ["refuted", "verified"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda found: found["rows"][3].update(compares=[0, 0]), "two rows of results"),
        (lambda found: found["rows"][4].update(compares=[1, 3]), "two rows of results"),
        (lambda found: found["rows"][0].update(slice="cats"), "one dataset and slice"),
        (lambda found: found["rows"][3].update(compares=[0, 4]), "from 0 to 2"),
        (lambda found: found["rows"][3].update(compares=[0]), "a pair"),
        (lambda found: found["rows"][4].update(compares=[0, 2]), "repeats"),
        (lambda found: found["rows"][3].update(examples=100), "unknown field"),
        (lambda found: found["rows"][3].update(dataset="x"), "unknown field"),
        (lambda found: found["rows"][3].pop("for"), "lacks"),
        (lambda found: found["rows"].append(result("D", 1)), "before the comparisons"),
        (lambda found: found["claims"].pop(), "one claim"),
        (lambda found: found["claims"].append(claim(3, "upper", "1", "1", "0")), "one claim"),
        (lambda found: found["display"].pop("bold"), 'lacks "bold"'),
        (lambda found: found["display"].update(bold=1), "must be true"),
        (lambda found: found.update(version=1), 'unknown field "bold"'),
        (lambda found: found.update(version=1, display={"quantity": "error", "percent": False}), '"dataset"'),
    ],
)
def test_a_malformed_comparison_is_refused(edit, message):
    found = contest(["1/6"] * 2)
    edit(found)
    with pytest.raises(InvalidCertificate, match=message):
        verify(found)


def test_the_report_names_the_rows_compared_and_says_what_bold_means():
    found = contest(["1/6"] * 2)
    found["display"].update(quantity="accuracy", percent=True)
    report = verify(found)
    assert report.claims[0].statement == (
        "[separate-difference: for bold, dataset x]: true accuracy of A (rows[0]) minus that of C (rows[2]) "
        "<= -30 percentage points, so A is worse, and is not bold"
    )
    assert "each model that is not bold is truly worse" in report.guarantee
    assert "A bold mark itself proves nothing" in report.guarantee


def test_the_guarantee_keeps_the_conditions_of_compared_rows():
    loss = {"theorem": "loss", "examples": 100, "mean": ["0.2", "0.2"]}
    assert "each loss lies in [0, 1]" in difference(loss, loss, "upper", "1", "1", "0").guarantee
