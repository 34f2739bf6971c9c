"""The checker's work is bounded, yet covers what a table can hold."""

from fractions import Fraction

import pytest

import exactbound as eb
from exactbound import verify as checker
from exactbound.tables import table
from exactbound.verify import verify
from tests.test_verify import assert_sharp, binomial, certificate, claim_of, pac_bayes

NINES = "0." + "9" * 390


def work_of(step):
    with checker.allowance(checker.MAX_WORK):
        step()
        return checker.MAX_WORK - checker._work_left.get()


def work_of_claim(*fields):
    claim = claim_of(*fields)
    return work_of(lambda: claim.row.is_safe(claim))


@pytest.mark.parametrize("delta", ["0.05", "1e-1000000000", NINES], ids=["usual", "tiny", "nearly one"])
@pytest.mark.parametrize(
    "record",
    [
        {"examples": 10**60, "errors": 5 * 10**59},
        {"examples": 10**60, "errors": 300_000},
        {"examples": 10**12, "errors": 10**12 - 10**6, "theorem": "occam", "bits": "1e9"},
        {"examples": 10**60, "errors": 10**58, "theorem": "compression", "size": 10**12},
        {"examples": 10**60, "error rate": "1/3", "theorem": "pac-bayes", "divergence": "1e-5000", "constant": "xi"},
        {"examples": 10**12, "error rate": "1/50", "theorem": "pac-bayes", "divergence": "5"}
        | {"draws": 10**60, "draws_delta": NINES},
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_table_at_its_limits_is_verified(record, delta):
    assert verify(table([record], delta=delta, significant=100).certificate()).verdict == "verified"


@pytest.mark.parametrize("m", [10**6, 10**14, 10**60])
def test_long_sums_are_sharp(m):
    assert_sharp(binomial(m // 3, m), "0.05", "upper", format(eb.binomial_upper(m // 3, m, "0.05"), ".45f"))
    assert_sharp(binomial(m // 3, m), "0.05", "lower", format(eb.binomial_lower(m // 3, m, "0.05"), ".45f"))


@pytest.mark.parametrize(
    ("row", "value"),
    [
        (binomial(5 * 10**13, 10**14), "0.5000001" + "3" * 990),
        (pac_bayes("1e-19999", "5", 1000, draws=100, draws_delta="1e-99999999"), "0." + "3" * 990),
        (pac_bayes("0." + "9" * 990, "0", 1, draws=1, draws_delta=NINES), "0." + "9" * 998),
    ],
    ids=["many errors", "raised nearly to one", "error nearly one"],
)
def test_a_long_value_far_from_its_bound_takes_little_work(row, value):
    assert work_of_claim(row, "0.05", "upper", value) < checker.MAX_WORK // 5


@pytest.mark.parametrize(
    "step",
    [
        lambda: list(checker.series(10**9, 10**9, 1, checker.Interval.of(1, 30))),
        lambda: checker.integral(10**9, 10**9, 1, 10**100, 100),
        lambda: checker.Interval.of(2, 1500).ln(),
        lambda: checker.Interval.of(2, 1500).exp(),
        lambda: checker.Interval.of(Fraction(1, 10**19999), 9),
        lambda: checker.one_minus_exp(checker.Interval.of(Fraction(1, 3000), 1500)),
        lambda: checker.choose(60000, 30000),
        lambda: checker.constant_product("xi", 30000),
        lambda: checker.equal([(3**50000, 1)], [(7**50000, 1)]),
    ],
)
def test_each_long_step_stops_when_the_work_runs_out(step):
    with checker.allowance(10**6), pytest.raises(checker.BeyondLimits, match="work"):
        step()


def test_work_does_not_depend_on_the_cache():
    fields = (binomial(4321, 98765), "0.0123", "upper", "0.0456789")
    assert work_of_claim(*fields) == work_of_claim(*fields) > 0


def test_after_an_undecided_claim_the_rest_get_less_work(monkeypatch):
    value = format(eb.binomial_upper(10**9, 10**10, "0.05"), ".100f")
    document = certificate(binomial(10**9, 10**10), "0.05", "upper", value)
    needed = work_of_claim(document["rows"][0], "0.05", "upper", value)
    document["rows"] += [pac_bayes("0", "0", 1), document["rows"][0], binomial(0, 1)]
    document["claims"] += [
        {"row": row, "side": "upper", "value": each, "share": "1"}
        for row, each in [(1, "1e-99999"), (2, value), (3, "0.5")]
    ]
    monkeypatch.setattr(checker, "MAX_WORK", needed)
    assert [claim.verdict for claim in verify(document).claims] == ["verified", "undecided", "undecided", "refuted"]


def test_after_a_refuted_claim_the_rest_get_less_work(monkeypatch):
    row = binomial(10**9, 10**10)
    value = format(eb.binomial_upper(10**9, 10**10, "0.05"), ".100f")
    monkeypatch.setattr(checker, "MAX_WORK", work_of_claim(row, "0.05", "upper", value))
    document = certificate(row, "0.05", "upper", value)
    document["rows"] += [binomial(0, 1), row, binomial(0, 1)]
    document["claims"] += [
        {"row": index, "side": "upper", "value": each, "share": "1"}
        for index, each in [(1, "0.5"), (2, value), (3, "0.99")]
    ]
    report = verify(document)
    assert [claim.verdict for claim in report.claims] == ["verified", "refuted", "undecided", "verified"]
    assert report.verdict == "refuted"


def test_a_sum_of_shares_that_takes_too_long_is_undecided(monkeypatch):
    monkeypatch.setattr(checker, "MAX_WORK", 10**6)
    document = certificate(binomial(0, 1), "0.05", "upper", "1") | {"simultaneous": True}
    shares = ["3^-20000", "7^-20000", "1/3", "2/3"]
    document["rows"] *= 4
    document["claims"] = [{"row": i, "side": "upper", "value": "1", "share": x} for i, x in enumerate(shares)]
    report = verify(document)
    assert (report.verdict, report.guarantee) == ("undecided", None) and "shares" in report.problems[0]
