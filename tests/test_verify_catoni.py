"""The checker's rule for Catoni's bound, against Arb and against the library."""

import decimal
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from flint import arb, ctx

import exactbound as eb
from exactbound import verify as checker
from exactbound.verify import InvalidCertificate, verify
from tests.test_verify import EXAMPLE, assert_sharp, ball, catoni, certificate, claim_of, contains, span

NINES = "0." + "9" * 390
ROW = catoni("0.02", "5", 100, "1")  # its bound at δ = 0.05 is 0.15049...


@pytest.fixture(autouse=True)
def precise_arb():
    with ctx.workprec(1000):
        yield


def verdict(row, delta, value):
    return verify(certificate(row, delta, "upper", value)).verdict


def decay(y):
    return -(-ball(y)).expm1()


@pytest.mark.parametrize("digits", [1, 2, 3, 20])
def test_one_minus_exp_contains_the_truth(digits):
    rng = random.Random(digits)
    for _ in range(200):
        lo, hi = sorted(Decimal(f"{rng.randrange(1, 10**digits)}e{rng.randint(-8, 2) - digits}") for _ in "ab")
        for y in (span(lo, hi, digits), span(lo, lo, digits)):
            assert all(contains(checker.one_minus_exp(y), decay(end)) for end in (y.lo, y.hi))


def test_the_rest_of_the_exponential_series_is_allowed_for(monkeypatch):
    """Rounding would hide it, so the arithmetic is made far finer than the series."""
    fine = checker.contexts(80)
    monkeypatch.setattr(checker, "contexts", lambda digits: fine)
    for digits in range(20):
        for y in (span("0.001", "0.001", digits), span("0", "0.001", digits)):
            assert contains(checker.one_minus_exp(y), decay("0.001"))
    # The ends are so close that the enclosure's width cannot stand in for the rest.
    for digits in range(1, 4):
        y = span("0.00099999999", "0.001", digits)
        assert contains(checker.one_minus_exp(y), decay(y.lo))


def test_the_rest_is_that_of_the_greatest_exponent(monkeypatch):
    fine = checker.contexts(80)
    monkeypatch.setattr(checker, "contexts", lambda digits: fine)
    assert checker.one_minus_exp(span("0", "0.001", 1)) == span("-5e-7", "0.0010005", 1)


def test_a_wide_exponent_does_not_go_to_the_series():
    assert checker.one_minus_exp(span("0", "50", 20)).hi < Decimal("1.001")


@pytest.mark.parametrize("digits", [2, 3, 20])
def test_the_exponent_is_enclosed(digits):
    for delta in ("0.05", "1/3", "0.999", "0." + "9" * 30):
        claim = claim_of(catoni("0", "0", 1, "1"), delta, "upper", "0.5")
        assert contains(claim.row.exponent(claim.level, digits), -ball(delta).log())


@pytest.mark.parametrize("wide", ["offered", "needed"])
def test_enclosures_that_overlap_decide_nothing(monkeypatch, wide):
    exact = checker.one_minus_exp

    def widened(y):
        side = "offered" if y.lo == 1 else "needed"
        return span(0, 1, y.digits) if side == wide else exact(y)

    monkeypatch.setattr(checker, "one_minus_exp", widened)
    monkeypatch.setattr(checker, "MAX_CATONI_DIGITS", 100)
    assert [verdict(ROW, "0.05", value) for value in ("0.14", "0.16")] == ["undecided"] * 2


@pytest.mark.parametrize(
    ("row", "delta", "value"),
    [
        (catoni("0", "0", 7, "3"), "1.0", "0.000"),
        (catoni("1", "0", 7, "1e-5000"), "1", "1." + "0" * 99),
        (catoni("1/2", "3.5", 7, "1"), "1", "1." + "0" * 99),
        (catoni("0", "0", 1, "1e60"), "1e-1000000000", "1." + "0" * 99),
        # For a tiny c the bound is just above error + divergence/(m·c).
        (catoni("0.25", "0", 7, "1e-5000"), "1", "0.26"),
        (catoni("0.25", "1e-5000", 4, "1e-5000"), "10e-1", "0.5" + "0" * 98 + "1"),
        (catoni("1e-5000", "0", 7, "1e-5000"), "1", "2e-5000"),
        (catoni("0", "0", 2, "1e-390"), NINES, "0.51"),
        # For a huge c and a tiny exponent x it is just below x, unless e^−c is more than x/2.
        (catoni("0", "1e-5000", 10**60, "1e60"), "1.0", "1.0e-5060"),
        (catoni("0", "1e-5000", 1, "11514"), "1", "1.0e-5000"),
        (catoni("0", "1e-5000", 1, "11513"), "1", "1.1e-5000"),
        # The terms in x and in x² both cancel.
        (catoni("5e-4061", "1e-2000", 1, "1e60"), "1", "1.0e-2000"),
        # For a huge c and no error it is just above 1 − δ^(1/m).
        (catoni("0", "0", 1, "1e60"), "0.05", "0.96"),
        (catoni("1e-5000", "1e-5000", 2, "1e60"), "0.01", "0.91"),
        (catoni("0", "0", 10**15, "1e9"), "2^-1000000000000000", "0.51"),
        (catoni("0", "0", 1, "1e60"), "0.05" + "0" * 390 + "1", "0.95"),
    ],
)
def test_ties_and_near_ties(row, delta, value):
    assert_sharp(row, delta, "upper", value)


@pytest.mark.parametrize(
    ("error", "divergence", "delta"), [("1e-5000", "0", "1"), ("0", "1e-5000", "1"), ("0", "0", NINES)]
)
def test_zero_is_safe_only_if_nothing_raises_the_bound(error, divergence, delta):
    assert verdict(catoni(error, divergence, 10**60, "1"), delta, "0") == "refuted"


def test_only_version_two_has_the_rule():
    document = certificate(ROW, "0.05", "upper", "0.2")
    assert verify(document).verdict == "verified"
    for version in (1, 3):
        with pytest.raises(InvalidCertificate, match="version"):
            verify(document | {"version": version})
    assert verify(EXAMPLE | {"version": 2}) == verify(EXAMPLE)


@pytest.mark.parametrize(
    "change",
    [
        *[{"c": c} for c in ("0", "0/3", "-1", 1, None)],
        {"error": "1.1"},
        {"divergence": "-1"},
        {"constant": "m+1"},
        {"draws": 5, "draws_delta": "0.1"},
        {"errors": [1, 1]},
    ],
)
def test_what_is_not_understood_is_refused(change):
    with pytest.raises(InvalidCertificate, match=next(iter(change))):
        verdict(ROW | change, "0.05", "0.2")


def test_a_row_needs_its_c_and_has_no_lower_side():
    with pytest.raises(InvalidCertificate, match='lacks the field "c"'):
        verdict({key: item for key, item in ROW.items() if key != "c"}, "0.05", "0.2")
    with pytest.raises(InvalidCertificate, match="side"):
        verify(certificate(ROW, "0.05", "lower", "0"))


def test_a_c_past_the_limits_is_undecided():
    assert [verdict(ROW | {"c": c}, "0.05", "1") for c in ("1e61", "1e-20001")] == ["undecided"] * 2


def test_the_error_must_cover_its_rate():
    rates = [{"quantity": "accuracy", "value": value, "within": "0.005"} for value in ("0.985", "0.98")]
    assert [verdict(ROW | {"rate": rate}, "0.05", "0.2") for rate in rates] == ["verified", "refuted"]


def test_the_report_names_the_classifier_and_what_was_fixed():
    report = verify(certificate(ROW, "0.05", "upper", "0.2"))
    assert report.claims[0].statement == (
        "[catoni: examples 100, error 0.02, divergence 5, c 1]: the stochastic classifier's true error <= 0.2"
    )
    assert "each c was fixed before the examples were seen" in report.guarantee


@pytest.mark.parametrize("seed", range(40))
def test_ordinary_rows_against_arb(seed):
    rng = random.Random(seed)
    error, divergence = rng.choice(["0", "1e-9", "0.02", "1/3"]), rng.choice(["0", "0.7", "80"])
    m, c = rng.choice([50, 700, 10**20]), rng.choice(["1e-9", "0.0009", "1/7", "2^3", "60"])
    exact_c = Fraction(8 if c == "2^3" else c)
    exponent = ball(exact_c) * ball(error) + (ball(divergence) - ball("0.03").log()) / m
    bound = (-(-exponent).expm1() / decay(exact_c)).min(arb(1))
    value = f"{(bound * 10**40).ceil().unique_fmpz()}e-40"
    assert_sharp(catoni(error, divergence, m, c), "0.09", "upper", value, "1/3")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(100))
def test_the_librarys_values_are_sharp_at_the_extremes(seed):
    rng = random.Random(seed)
    error = rng.choice(["0", "1e-5000", "1e-61", "0.02", "1/3", NINES, "1"])
    divergence = rng.choice(["0", "1e-5000", "1e-390", "5", "1e60"])
    m, c = rng.choice([1, 1000, 10**60]), rng.choice(["1e-5000", "1e-390", "1e-30", "1", "3000", "1e60"])
    delta, digits = rng.choice(["1", NINES, "0.05", "1e-1000000000"]), rng.choice([1, 4, 100])
    value = Decimal(format(eb.catoni_upper(error, divergence, m, delta, c), f".{digits - 1}e"))
    assert len(value.as_tuple().digits) == digits or value == 0
    below = decimal.Context(digits, Emin=-9999).next_minus(value)
    row = catoni(error, divergence, m, c)
    assert verdict(row, delta, value) == "verified"
    if (found := verdict(row, delta, below)) != "refuted":
        # The library shows one unit more if it cannot tell a bound from a decimal, as when they agree to 5,000 digits.
        with ctx.workprec(40_000):
            exponent = ball(c) * ball(error) + (ball(divergence) - arb(delta).log()) / m
            assert found == "verified" and ball(below) > -(-exponent).expm1() / decay(c)
