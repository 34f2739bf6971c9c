"""The checker's rules for a bounded loss and for an anytime bound, against exact fractions and Arb."""

import decimal
import random
from decimal import Decimal
from fractions import Fraction
from math import comb

import pytest
from flint import arb, ctx

from exactbound import verify as checker
from exactbound.verify import InvalidCertificate, verify
from tests.test_verify import WIDE, ball, below, binomial, certificate, span, tightest

SIDES = ("lower", "upper")


@pytest.fixture(autouse=True)
def precise_arb():
    with ctx.workprec(2500):
        yield


def loss(mean, m, **inputs):
    return {"theorem": "loss", "examples": m, "mean": [mean, mean], **inputs}


def anytime(k, m, **inputs):
    return binomial(k, m, "anytime", **inputs)


def stated(row, delta, side, value, share="1"):
    return {**certificate(row, delta, side, value, share), "version": 2}


def verdict(*fields):
    return verify(stated(*fields)).verdict


def moved_inward(side, value):
    value = Decimal(value)
    return WIDE.add(value, Decimal((side == "upper", (1,), value.as_tuple().exponent)))


def assert_sharp(row, delta, side, value, share="1"):
    verdicts = [verdict(row, delta, side, x, share) for x in (value, moved_inward(side, value))]
    assert verdicts == ["verified", "refuted"], (row, delta, side, value, share)


def outward_of(q, side, is_unlikely):
    """The test of safety for a bound that is the last point, going out from q, that is not unlikely."""
    if side == "upper":
        return lambda p: p >= 1 or (p >= q and p > 0 and is_unlikely(p))
    return lambda p: p <= 0 or (p <= q and p < 1 and is_unlikely(p))


def arb_loss(q, m, ln_level, side):
    def is_unlikely(p):
        kl = sum((ball(x) * ball(x / y).log() for x, y in ((q, p), (1 - q, 1 - p)) if x), arb(0))
        return below(-ln_level, m * kl)

    return outward_of(q, side, is_unlikely)


def arb_anytime(k, m, ln_level, side):
    ln_ways = arb(m + 2).lgamma() - arb(k + 1).lgamma() - arb(m - k + 1).lgamma()
    return outward_of(
        Fraction(k, m), side, lambda p: below(ln_ways + k * ball(p).log() + (m - k) * ball(1 - p).log(), ln_level)
    )


def exact_anytime(k, m, level, side):
    return outward_of(Fraction(k, m), side, lambda p: (m + 1) * comb(m, k) * p**k * (1 - p) ** (m - k) <= level)


@pytest.mark.parametrize(
    ("row", "delta", "side", "value"),
    [
        (loss("0", 2), "0.25", "upper", "0.5"),
        (loss("1", 3), "0.008", "lower", "0.2"),
        (loss("1/2", 2), "0.36", "upper", "0.9"),
        (loss("1/2", 1), "0.6", "lower", "0.1"),
        (loss("1/3", 3), "0.864", "lower", "0.2"),
        (loss("0", 10**9), "2^-1000000000", "upper", "0.5"),
        (loss("0.3", 10**60), "1", "upper", "0.3"),
        (loss("0.3", 7), "1.0", "lower", "0.3"),
        (loss("0", 7), "1", "upper", "0.0"),
        (loss("1", 7), "1", "lower", "1.0"),
        (anytime(0, 1), "0.05", "upper", "0.975"),
        (anytime(1, 1), "1", "lower", "0.5"),
        (anytime(1, 3), "0.108", "upper", "0.9"),
        (anytime(2, 3), "0.108", "lower", "0.1"),
    ],
)
def test_equality_is_safe_and_the_next_decimal_is_not(row, delta, side, value):
    for zeros in (0, 90):
        assert_sharp(row, delta, side, value + "0" * zeros)


@pytest.mark.parametrize(
    ("row", "delta", "value"),
    [
        (loss("1", 1), "1e-1000000", "1.000e-1000000"),
        (loss("1/2", 2), "1e-1000000", "2.500e-1000001"),  # 4p(1 − p) ≤ δ
        (anytime(1, 4), "1e-1000000000000", "5.000e-1000000000002"),  # 20p(1 − p)³ ≤ δ
        (loss("1e-5000", 9), "1", "1.000e-5000"),
    ],
)
def test_minute_lower_bounds_are_sharp(row, delta, value):
    assert_sharp(row, delta, "lower", value)


def test_a_minute_value_that_is_no_tie_gets_more_digits():
    for delta, expected in (("1." + "0" * 99 + "1e-99999", "verified"), ("0." + "9" * 100 + "e-99999", "refuted")):
        assert verdict(loss("1/2", 2), delta, "lower", "2.5e-100000") == expected


def test_a_level_of_one_needs_no_digits():
    assert_sharp(loss("1e-5000", 9), "1", "upper", "1.000e-5000")
    assert verdict(loss("1e-5000", 9), "1", "upper", "1.001e-5000") == "verified"


@pytest.mark.parametrize("side", SIDES)
def test_the_mean_itself_is_refuted_however_near_the_level_is_to_one(side):
    assert verdict(loss("0.3", 5), "0." + "9" * 990, side, "0.3") == "refuted"
    assert verdict(anytime(3, 10), "1", side, "0.3") == "refuted"


@pytest.mark.parametrize("row", [loss("0", 5), loss("0.4", 5), loss("1", 5), *(anytime(k, 5) for k in (0, 2, 5))])
def test_values_at_and_beyond_the_ends_of_the_range(row):
    for value in ("1", "1.5", "1e999999999"):
        assert [verdict(row, "0.05", side, value) for side in SIDES] == ["refuted", "verified"]
    for value in ("0", "-0.0", "-1e-999999999", "-7"):
        assert [verdict(row, "0.05", side, value) for side in SIDES] == ["verified", "refuted"]


@pytest.mark.parametrize("row", [loss("0.5", 1000), anytime(500, 1000)])
def test_an_unlikely_value_on_the_wrong_side_is_refuted(row):
    assert [verdict(row, "0.05", "upper", "0.1"), verdict(row, "0.05", "lower", "0.9")] == ["refuted"] * 2


def test_a_value_beside_one_is_decided_at_the_first_precision(monkeypatch):
    monkeypatch.setattr(checker.Claim, "precisions", lambda claim: [20])
    verdicts = [verdict(loss("0", 1), delta, "upper", "0." + "9" * 300) for delta in ("2e-300", "5e-301")]
    assert verdicts == ["verified", "refuted"]


@pytest.mark.parametrize("value", ["0.41", "0.9"])
def test_enclosures_that_overlap_decide_nothing(monkeypatch, value):
    monkeypatch.setattr(checker.Level, "ln", lambda level, digits: span(-1000, 1000, digits))
    assert verdict(loss("0.4", 50), "0.05", "upper", value) == "undecided"


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("level", ["1", "1/20"])
def test_small_anytime_bounds_match_exact_fractions(side, level):
    for m in range(1, 8):
        for k in range(m + 1):
            assert_sharp(anytime(k, m), level, side, tightest(exact_anytime(k, m, Fraction(level), side), side, 5))


@pytest.mark.parametrize("seed", range(60))
def test_bounds_match_arb(seed):
    rng = random.Random(seed)
    m = rng.choice([3, 17, 1001, 10**9 + 7, 10**30 + 1, 10**60])
    k = rng.choice([0, 1, m // 3, rng.randrange(m), m - 1, m])
    delta, share = rng.choice(["0.05", "0.999999", "3e-700"]), rng.choice(["1/7", "3/11"])
    ln_level, places = ball(Fraction(delta) * Fraction(share)).log(), rng.choice([4, 40, 100])
    mean = rng.choice([f"{k}/{m}", "0.1234567", "1e-80"])
    for side in SIDES:
        value = tightest(arb_loss(Fraction(mean), m, ln_level, side), side, places)
        assert_sharp(loss(mean, m), delta, side, value, share)
        assert_sharp(anytime(k, m), delta, side, tightest(arb_anytime(k, m, ln_level, side), side, places), share)


def test_each_side_takes_the_worst_end_of_a_range():
    ln_level = ball("0.05").log()
    for side, k in (("lower", 20), ("upper", 30)):
        value = tightest(arb_loss(Fraction(k, 100), 100, ln_level, side), side, 6)
        assert_sharp({**loss("0", 100), "mean": ["0.2", "0.3"]}, "0.05", side, value)
        value = tightest(arb_anytime(k, 100, ln_level, side), side, 6)
        assert_sharp(anytime(0, 100, errors=[20, 30]), "0.05", side, value)


def two_rows(row, values):
    """Both sides of the second row have shares that add up to 1/2. The first row has the rest."""
    found = {**stated(row, "0.1", "upper", "1", "1/2"), "simultaneous": True, "rows": [row, row]}
    for side, value, share in zip(SIDES, values, ("1/8", "3/8"), strict=True):
        found["claims"].append({"row": 1, "side": side, "value": str(value), "share": share})
    return found


@pytest.mark.parametrize(
    ("row", "oracle", "levels"),
    [
        (anytime(9, 40), lambda *rest: arb_anytime(9, 40, *rest), ("1/20", "1/20")),
        (loss("0.2", 40), lambda *rest: arb_loss(Fraction(1, 5), 40, *rest), ("1/80", "3/80")),
    ],
)
def test_only_an_anytime_row_pools_its_own_shares(row, oracle, levels):
    values = [tightest(oracle(ball(d).log(), side), side, 8) for side, d in zip(SIDES, levels, strict=True)]
    assert verify(two_rows(row, values)).verdict == "verified"
    report = verify(two_rows(row, map(moved_inward, SIDES, values)))
    assert [claim.verdict for claim in report.claims] == ["verified", "refuted", "refuted"]


def test_pooled_shares_may_not_add_up_to_more_than_one():
    found = stated(anytime(9, 40), "0.05", "upper", "1")
    found["claims"].append({"row": 0, "side": "lower", "value": "0", "share": "1"})
    report = verify(found)
    assert (report.verdict, report.problems) == ("refuted", ["The shares of delta for row 0 add up to more than 1."])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"theorem": "loss", "mean": ["0.235", "0.245"]}, "verified"),
        ({"theorem": "loss", "mean": ["0.2351", "0.245"]}, "refuted"),
        ({"theorem": "loss", "mean": ["0.235", "0.2449"]}, "refuted"),
        ({"theorem": "anytime", "errors": [235, 245]}, "verified"),
        ({"theorem": "anytime", "errors": [236, 245]}, "refuted"),
    ],
)
def test_the_inputs_must_cover_the_rate(fields, expected):
    rate = {"quantity": "accuracy", "value": "0.76", "within": "0.005"}
    assert verdict({**fields, "examples": 1000, "rate": rate}, "0.05", "upper", "0.5") == expected


@pytest.mark.parametrize(
    "mean", ["0.2", ["0.2"], ["0", "0", "0"], ["0.3", "0.2"], ["-0.1", "0"], ["0", "1.1"], [0, 1], ["0", None]]
)
def test_a_malformed_mean_is_refused(mean):
    with pytest.raises(InvalidCertificate, match=r"rows\[0\]\.mean"):
        verdict({**loss("0", 5), "mean": mean}, "0.05", "upper", "1")


@pytest.mark.parametrize("row", [anytime(6, 5), anytime(1, 5, bits="1"), loss("0", 5, errors=[0, 0]), loss("0", 0)])
def test_a_malformed_row_is_refused(row):
    with pytest.raises(InvalidCertificate, match=r"rows\[0\]"):
        verdict(row, "0.05", "upper", "1")


@pytest.mark.parametrize("row", [loss("0", 5), anytime(0, 5)])
def test_version_one_has_neither_theorem(row):
    with pytest.raises(InvalidCertificate, match="version 1 of the format does not have"):
        verify({**stated(row, "0.05", "upper", "1"), "version": 1})


def test_the_report_words_a_loss():
    found = stated({**loss("0", 100), "mean": ["0.2", "0.25"]}, "0.05", "upper", "0.40")
    report = verify(found)
    assert report.claims[0].statement == "[loss: examples 100, mean loss 0.2 to 0.25]: true mean loss <= 0.40"
    assert "each loss lies in [0, 1]" in report.guarantee and "anytime" not in report.guarantee
    found["display"] = {"quantity": "accuracy", "percent": True}
    assert verify(found).claims[0].statement.endswith(": true mean accuracy >= 60%")


def test_the_report_says_once_that_an_anytime_bound_holds_at_every_size():
    assert verify(two_rows(anytime(9, 40), "01")).guarantee.count("at every number of examples at once") == 1


@pytest.mark.parametrize("row", [loss("1/3", 10**60), anytime(10**59, 10**60)])
def test_work_is_counted(monkeypatch, row):
    assert verdict(row, "0.05", "upper", "0.4") == "verified"
    monkeypatch.setattr(checker, "MAX_WORK", 100_000)
    assert verdict(row, "0.05", "upper", "0.4") == "undecided"


def test_the_callers_decimal_context_has_no_effect():
    with decimal.localcontext(decimal.Context(prec=1, Emin=-1, Emax=1, traps=[decimal.Inexact, decimal.Rounded])):
        assert_sharp(loss("1/3", 3), "0.864", "lower", "0.20000")
        assert_sharp(loss("1/3", 3), "1", "upper", "0.33334")


def test_no_line_is_verified_at_more_than_delta():
    overspent = stated(anytime(10, 100), "0.05", "upper", "0.22")
    overspent["claims"].append({"row": 0, "side": "lower", "value": "0", "share": "1"})
    assert [claim.verdict for claim in verify(overspent).claims] == ["refuted", "verified"]
