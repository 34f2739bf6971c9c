"""The checker's rule for the difference of two errors, and its witnesses, against exact fractions and Arb."""

import decimal
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import comb

import pytest
from flint import arb, ctx

from exactbound import verify as checker
from exactbound.verify import InvalidCertificate, verify
from tests.test_verify import ball, below, binomial, tightest
from tests.test_verify_likelihood import SIDES, moved_inward, stated

EXACT = decimal.Context(prec=5000, traps=[decimal.Inexact])
TRIVIAL = {"upper": "1", "lower": "-1"}


def paired(a, b, m, **inputs):
    return {"theorem": "difference", "examples": m, "only_a_wrong": a, "only_b_wrong": b, **inputs}


def witnessed(row, delta, side, value, split, disagreement, share="1"):
    found = stated(row, delta, side, value, share)
    found["claims"][0]["witness"] = {"split": str(split), "disagreement": str(disagreement)}
    return found


def verdict(*fields):
    return verify(witnessed(*fields)).verdict


def product(split, disagreement):
    return EXACT.multiply(EXACT.fma(2, Decimal(split), -1), Decimal(disagreement))


def exact_tail_fits(k, n, p, level):
    return sum(comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k + 1)) <= level


def arb_tail_fits(k, n, p, level):
    """For a tail with few terms at one end or the other."""
    few = range(k + 1) if k < n - k else range(k + 1, n + 1)
    with ctx.workprec(1200):
        total = sum(comb(n, i) * (i * ball(p).log() + (n - i) * ball(1 - p).log()).exp() for i in few)
        return below(total if k < n - k else arb(1) - total, ball(level))


def limit(fits, k, n, level, side, places):
    def is_upper(count, p):
        return p >= 1 or (count < n and p > 0 and fits(count, n, p, level))

    return tightest(lambda p: is_upper(k, p) if side == "upper" else is_upper(n - k, 1 - p), side, places)


def assert_all_sharp(fits, a, b, m, delta, share, side, places):
    """The tightest witnesses and value are verified, and none of the three can move by its last digit."""
    row, level = paired(a, b, m), Fraction(delta) * Fraction(share)
    split = limit(fits, a, a + b, level * 9 / 10, side, places)
    s = 2 * Fraction(split) - 1
    other = "upper" if (side == "upper" and s > 0) or (side == "lower" and s < 0) else "lower"
    t = limit(fits, a + b, m, level / 10, other, places)
    value = product(split, t)
    assert verdict(row, delta, side, value, split, t, share) == "verified"
    assert verdict(row, delta, side, moved_inward(side, value), split, t, share) == "refuted"
    for wrong in ((moved_inward(side, split), t), (split, moved_inward(other, t))):
        assert verdict(row, delta, side, TRIVIAL[side], *wrong, share) == "refuted"


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("delta", "share"), [("1", "1"), ("0.05", "1/2")])
def test_small_counts_match_exact_fractions(side, delta, share):
    counts = [(a, b, m) for m in (1, 2, 5) for a in range(m + 1) for b in range(m - a + 1)]
    for a, b, m in [*counts, (2, 30, 60), (30, 2, 60), (0, 20, 20), (20, 0, 20)]:
        assert_all_sharp(exact_tail_fits, a, b, m, delta, share, side, 5)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("counts", [(3, 9, 10**60), (14, 1, 10**9), (2, 10**60 - 5, 10**60), (10**20 - 3, 1, 10**20)])
def test_huge_counts_match_arb(side, counts):
    assert_all_sharp(arb_tail_fits, *counts, "0.05", "1/3", side, 90)


@pytest.mark.parametrize(("side", "split"), [("upper", "0.5"), ("lower", "0.500")])
def test_an_even_split_takes_the_disagreement_from_below(side, split):
    row = paired(2, 30, 60) if side == "upper" else paired(30, 2, 60)
    assert [verdict(row, "0.05", side, "0", split, t) for t in ("0.1", "0.9")] == ["verified", "refuted"]


def test_the_side_of_the_disagreement_follows_the_witness_and_not_the_counts():
    verdicts = [verdict(paired(2, 30, 60), "0.05", "upper", "1", "0.51", t) for t in ("0.1", "0.9")]
    assert verdicts == ["refuted", "verified"]


def test_witnesses_that_are_ties_are_safe():
    # U(0, 1, 0.09) = 0.91, and U(1, 2, 0.0199) = 0.99.
    assert verdict(paired(0, 1, 1), "0.1", "upper", "0.82", "0.91", "1") == "verified"
    assert verdict(paired(1, 0, 2), "0.199", "upper", "0.99", "1", "0.99") == "verified"


@pytest.mark.parametrize("side", SIDES)
def test_the_product_is_compared_exactly(side):
    rng, row = random.Random(side), paired(5, 5, 20)
    for _ in range(10):
        split = ("0.99" if side == "upper" else "0.00") + str(rng.randrange(10**980))
        t = "0.99" + str(rng.randrange(10**980))
        for rounding in (decimal.ROUND_FLOOR, decimal.ROUND_CEILING):
            value = decimal.Context(990, rounding).plus(product(split, t))
            is_safe = (rounding == decimal.ROUND_CEILING) == (side == "upper")
            assert verdict(row, "0.05", side, value, split, t) == ("verified" if is_safe else "refuted")


def test_a_long_product_is_not_rounded():
    # With e = 10^−990, split = 1/4 + e/2 and t = 1 − e, the product is −1/2 + 3e/2 − e².
    split, t, value = "0.25" + "0" * 988 + "5", "0." + "9" * 990, "-0.4" + "9" * 987 + "985"
    assert Fraction(value) - Fraction(product(split, t)) == Fraction(1, 10**1980)
    assert verdict(paired(50, 5, 100), "0.05", "lower", value, split, t) == "refuted"


@pytest.mark.parametrize(
    ("side", "row", "minute"),
    [("upper", paired(0, 40, 50), "-1e-999999999"), ("lower", paired(40, 0, 50), "1e-999999999")],
)
def test_a_minute_value_is_not_lost_in_the_sum(side, row, minute):
    assert verdict(row, "0.05", side, minute, "0.5", "0.5") == "refuted"
    assert verdict(row, "0.05", side, Decimal(minute).copy_negate(), "0.5", "0.5") == "verified"


def test_minute_deltas_and_witnesses():
    # L(1, 1, 0.9δ) = 0.9δ.
    row, delta = paired(1, 0, 1), "1e-1000000000"
    assert verdict(row, delta, "lower", "-1", "9e-1000000001", "1") == "verified"
    assert verdict(row, delta, "lower", "-1", "9.001e-1000000001", "1") == "refuted"
    assert verdict(row, delta, "lower", "-0." + "9" * 900, "9e-1000000001", "1") == "refuted"


def test_values_beyond_the_range():
    for side, safe in (("upper", "1e999999999"), ("lower", "-1e999999999")):
        split = "1" if side == "upper" else "0"
        assert verdict(paired(0, 0, 5), "0.05", side, safe, split, "1") == "verified"
        assert verdict(paired(0, 0, 5), "0.05", side, Decimal(safe).copy_negate(), split, "1") == "refuted"


@pytest.mark.parametrize(
    ("quantity", "percent", "value", "shown"),
    [
        ("error", False, "-0.0120", "A's true error minus B's <= -0.0120"),
        ("accuracy", False, "-0.0120", "A's true accuracy minus B's >= 0.0120"),
        ("accuracy", True, "0.0120", "A's true accuracy minus B's >= -1.20 percentage points"),
        ("accuracy", False, "0.00", "A's true accuracy minus B's >= 0.00"),
        ("accuracy", True, "1e-5000", "A's true accuracy minus B's >= -1e-4998 percentage points"),
    ],
)
def test_the_report_words_a_difference(quantity, percent, value, shown):
    found = witnessed(paired(2, 30, 60), "0.05", "upper", value, "0.3", "0.3")
    found["display"] = {"quantity": quantity, "percent": percent}
    report = verify(found)
    assert report.verdict == "verified"
    assert report.claims[0].statement == f"[difference: examples 60, only_a_wrong 2, only_b_wrong 30]: {shown}"


def test_a_refutation_blames_the_witnesses():
    report = verify(witnessed(paired(2, 30, 60), "0.05", "upper", "1", "0", "0"))
    assert report.claims[0].reason == "its witnesses do not prove this, as one of them is not a safe limit"


@pytest.mark.parametrize(
    "witness",
    [
        None,
        ["1", "1"],
        {"split": "1"},
        {"split": "1", "disagreement": "1", "other": "1"},
        *({"split": "1", "disagreement": bad} for bad in (1, None, "1/2", "2^-1", "-0.1", "1.01", "1e99999", "nan")),
    ],
)
def test_a_malformed_witness_is_refused(witness):
    found = stated(paired(1, 1, 5), "0.05", "upper", "1")
    found["claims"][0]["witness"] = witness
    with pytest.raises(InvalidCertificate, match=r"claims\[0\]\.witness"):
        verify(found)


def test_just_the_claims_of_a_difference_have_witnesses():
    found = stated(paired(1, 1, 5), "0.05", "upper", "1")
    with pytest.raises(InvalidCertificate, match='lacks the field "witness"'):
        verify(found)
    found["rows"], found["claims"][0]["witness"] = [binomial(1, 5)], {}
    with pytest.raises(InvalidCertificate, match='unknown field "witness"'):
        verify(found)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (paired(3, 3, 5), "only_b_wrong is 3, but must be an integer from 0 to 2"),
        (paired(6, 0, 5), "only_a_wrong is 6"),
        (paired(-1, 0, 5), "only_a_wrong is -1"),
        (paired(1, "1", 5), "only_b_wrong"),
        (paired(0, 0, 0), "examples"),
        (paired(1, 1, 5, rate={"quantity": "error", "value": "0", "within": "1"}), 'unknown field "rate"'),
    ],
)
def test_a_malformed_row_is_refused(row, message):
    with pytest.raises(InvalidCertificate, match=message):
        verdict(row, "0.05", "upper", "1", "1", "1")


def test_version_one_has_no_difference():
    with pytest.raises(InvalidCertificate, match="version 1 of the format does not have"):
        verify({**witnessed(paired(1, 1, 5), "0.05", "upper", "1", "1", "1"), "version": 1})


def test_the_work_of_the_witnesses_is_counted(monkeypatch):
    fields = (paired(10**59, 2 * 10**59, 10**60), "0.05", "upper", "-0.09", "0.334", "0.299")
    assert verdict(*fields) == "verified"
    monkeypatch.setattr(checker, "MAX_WORK", 100_000)
    assert verdict(*fields) == "undecided"


def test_a_rule_whose_witnesses_overspend_gives_no_verdict(monkeypatch):
    honest = checker.DifferenceRow.limits

    def greedy(*arguments):
        return {name: replace(limit, part=Fraction(3, 5)) for name, limit in honest(*arguments).items()}

    monkeypatch.setattr(checker.DifferenceRow, "limits", greedy)
    with pytest.raises(ArithmeticError, match="at most their claim's share"):
        verdict(paired(1, 1, 5), "0.05", "upper", "1", "1", "1")
