"""The checker against exact fractions, Arb, and reference values computed with Arb."""

import copy
import decimal
import json
import random
import shutil
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from flint import arb, ctx, fmpq, fmpq_poly

from exactbound import verify as checker
from exactbound.verify import Interval, InvalidCertificate, verify

HERE = Path(__file__).parent
REFERENCE = [json.loads(line) for line in (HERE / "verify_reference.jsonl").read_text().splitlines()]
EXAMPLE = json.loads((HERE / "verify_example.json").read_text())
WIDE = decimal.Context(prec=1100, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


@pytest.fixture(autouse=True)
def precise_arb():
    with ctx.workprec(1000):
        yield


def binomial(k, m, theorem="holdout", **inputs):
    return {"theorem": theorem, "examples": m, "errors": [k, k], **inputs}


def pac_bayes(error, divergence, m, constant="m+1", **inputs):
    fields = {"examples": m, "error": error, "divergence": divergence, "constant": constant}
    return {"theorem": "pac-bayes", **fields, **inputs}


def catoni(error, divergence, m, c, **inputs):
    return {"theorem": "catoni", "examples": m, "error": error, "divergence": divergence, "c": c, **inputs}


def certificate(row, delta, side, value, share="1"):
    return {
        "format": "exactbound-certificate",
        "version": 2 if row and row["theorem"] == "catoni" else 1,
        "delta": delta,
        "simultaneous": False,
        "display": {"quantity": "error", "percent": False},
        "rows": [row],
        "claims": [{"row": 0, "side": side, "value": str(value), "share": share}],
    }


def assert_sharp(row, delta, side, value, share="1"):
    """The value is verified, and one unit in its last place to the unsafe side is refuted."""
    value = Decimal(value)
    moved = WIDE.add(value, Decimal((side == "upper", (1,), value.as_tuple().exponent)))
    verdicts = [verify(certificate(row, delta, side, x, share)).verdict for x in (value, moved)]
    assert verdicts == ["verified", "refuted"], (row, delta, side, value, share)


def tightest(is_safe, side, places):
    """Round a bound outward, by bisection on an oracle's test of safety."""
    safe, unsafe = (10**places, -1) if side == "upper" else (0, 10**places + 1)
    while abs(safe - unsafe) > 1:
        middle = (safe + unsafe) // 2
        safe, unsafe = (middle, unsafe) if is_safe(Fraction(middle, 10**places)) else (safe, middle)
    return f"{safe}e-{places}"


def ball(x):
    x = Fraction(x)
    return arb(fmpq(x.numerator, x.denominator))


def below(left, right):
    assert left < right or left > right, "the oracle cannot tell"
    return left < right


def contains(interval, truth):
    # Through text, since the neighbours of ln 1 = 0 are too small to write as fractions.
    return arb(str(interval.lo)) <= truth <= arb(str(interval.hi))


def span(lo, hi, digits):
    return Interval(Decimal(lo), Decimal(hi), digits)


def xi(m):
    return Fraction(sum(comb(m, k) * k**k * (m - k) ** (m - k) for k in range(m + 1)), m**m)


def kl(q, p):
    return (ball(q) * ball(q / p).log() if q else 0) + ball(1 - q) * ball((1 - q) / (1 - p)).log()


def claim_of(*fields):
    return checker.read_certificate(certificate(*fields))[1][0]


# The kernels come first, since they fail soonest. At a few digits, a wrong rounding or a missing error term shows.


@pytest.mark.parametrize("digits", [1, 2, 3, 20])
def test_arithmetic_contains_the_truth(digits):
    rng = random.Random(digits)
    for _ in range(200):
        x, y = (Fraction(rng.randint(1, 10**6), rng.choice([3**11, 7**7])) for _ in "xy")
        a, b = Interval.of(x, digits), Interval.of(y, digits)
        for interval, exact in [
            (a, x),
            (a + b, x + y),
            (a - b, x - y),
            (a * y, x * y),
            (a * -y, -x * y),
            (a / b, x / y),
            (a.times(b), x * y),
        ]:
            assert Fraction(interval.lo) <= exact <= Fraction(interval.hi)
    ends = ("0." + "3" * 30, "0." + "6" * 30)
    assert span(*ends, digits).scaled() == (10**digits // 3, 2 * 10**digits // 3 + 1)
    assert span("1e-999999999999999", "2e-999999999999999", digits).scaled() == (0, 1)


@pytest.mark.parametrize("digits", [1, 2, 3, 20])
def test_ln_and_exp_contain_the_truth(digits):
    rng = random.Random(digits)
    for _ in range(300):
        lo, hi = sorted(Decimal(f"{rng.randrange(1, 10**digits)}e{rng.randint(-2, 1) - digits}") for _ in "ab")
        for interval in (span(lo, hi, digits), span(lo, lo, digits)):
            for end in {interval.lo, interval.hi} - {1}:
                assert contains(interval.ln(), ball(end).log()) and contains(interval.exp(), ball(end).exp())
        unbounded = span(0, hi, digits).ln()
        assert unbounded.lo == Decimal("-Infinity") and ball(hi).log() <= arb(str(unbounded.hi))


def test_the_rise_of_a_logarithm_is_rounded_up():
    """Just above 1, ln hi is so near to hi − 1 that nothing else in the enclosure has room to spare."""
    for lo, hi in [("1", "1.000123"), ("1.00098", "1.00245")]:
        assert contains(span(lo, hi, 2).ln(), ball(hi).log())


@pytest.mark.parametrize("x", ["-2.3025850929940456e18", "-2302585092994045700", "-3e18", "-1e60"])
def test_exp_survives_underflow(x):
    assert contains(span(x, x, 20).exp(), ball(x).exp())


@pytest.mark.parametrize("digits", [3, 8, 20, 60])
def test_factorials_contain_the_truth(digits):
    for n in (2, 10 * digits, 10 * digits + 1, 1234, 10**6 + 3, 10**12, 10**60):
        assert contains(checker.ln_factorial(n, digits), arb(n + 1).lgamma())


def test_the_rest_of_stirlings_series_is_allowed_for(monkeypatch):
    """Rounding would hide it, so the arithmetic is made far finer than the series."""
    fine = checker.contexts(80)
    monkeypatch.setattr(checker, "contexts", lambda digits: fine)
    monkeypatch.setattr(checker, "ln", checker.ln.__wrapped__)
    for digits in range(1, 20):
        for n in (10 * digits, 37 * digits):
            truth = arb(n + 1).lgamma() - (2 * arb.pi()).log() / 2
            assert contains(checker.stirling.__wrapped__(n, digits), truth)


def exact_series(top, bottom, step, factor):
    term = total = Fraction(1)
    for i in range(top):
        term *= factor * (top - i) / (bottom + step * i)
        total += term
    return total


@pytest.mark.parametrize("digits", [1, 3, 20])
def test_series_contain_the_truth(digits):
    rng = random.Random(digits)
    for top in [*range(12), 64, 65, 66, 130, 300] * 3:
        bottom, step = rng.randint(top // 2 + 1, top + 3), rng.randrange(2)
        least = rng.randint(5, 12)
        factors = [Fraction(least, 10), Fraction(least + rng.choice([0, 0, 3]), 10)]
        truths = [exact_series(top, bottom, step, factor) * 10**digits for factor in factors]
        enclosures = list(checker.series(top, bottom, step, span(*(f"{float(x)}" for x in factors), digits)))
        assert enclosures and all(lo <= truths[0] <= truths[1] <= hi for lo, hi in enclosures)


@pytest.mark.parametrize("least", ["1", "0.5", "0.001"])
def test_the_rest_of_a_series_is_allowed_for(least):
    """The terms fall so slowly that the first enclosure is mostly its bound on the rest."""
    _, hi = next(checker.series(1000, 1000, 0, span(least, 1, 9)))
    assert exact_series(1000, 1000, 0, Fraction(1)) * 10**9 < hi


def test_the_rest_of_a_series_is_rounded_up():
    """Each ratio is a hair below 1/4 and each term a hair below an integer, so only the rest is rounded much."""
    _, hi = next(checker.series(10**200 - 1, 4 * 10**200, 0, Interval.of(1, 128)))
    assert hi == 4 * 10**128 // 3 + 1


@pytest.mark.parametrize("digits", [1, 2, 10])
@pytest.mark.parametrize("step", [0, 1])
def test_integrals_contain_the_truth(digits, step):
    rng, one = random.Random(digits), 10**digits
    for _ in range(8):
        top, scaled = rng.randint(300, 500) * digits, rng.randint(one // 2, 2 * one)
        bottom = top * scaled // one + rng.choice([2, 30, 500, 10**6])
        term = truth = arb(one)
        for i in range(top):
            term *= arb(scaled * (top - i)) / (one * (bottom + step * i))
            truth += term
        lo, hi = checker.integral(top, bottom, step, scaled, digits)
        assert lo <= truth <= hi
        # Like the logarithms beside it, it may lose as many digits as the counts have.
        assert hi - lo < 10 ** len(str(bottom))


def test_an_integral_takes_each_end_of_its_factor(monkeypatch):
    monkeypatch.setattr(checker, "SHORT_SUMS_BELOW", 0)
    sums = [exact_series(2000, 2001, 1, Fraction(x)) * 10 for x in ("0.8", "0.9")]
    ((lo, hi),) = checker.sum_enclosures(2000, 2001, 1, span("0.8", "0.9", 1))
    assert lo <= sums[0] < sums[1] <= hi


@pytest.mark.parametrize(("mean", "radius"), [(10**6, 0), (10**6, 5 * 10**5)])
def test_an_integral_allows_for_the_radius_of_its_sums_and_for_what_lies_beyond(monkeypatch, mean, radius):
    """With ρ = 0, g is e^(−1001·x), so the part beyond the cut is exactly g(h)/1001."""
    cuts = []
    monkeypatch.setattr(checker, "taylor_sums", lambda *inputs: cuts.append(inputs[4]) or (mean, 777, radius))
    lo, hi = checker.integral(5, 1001, 0, 0, 1)
    least = Fraction(1001 * (mean - radius), 100 * cuts[0])
    greatest = Fraction(1001 * (mean + radius), 100 * cuts[0]) + Fraction(777 + radius, 100)
    assert lo <= least < lo + 1 and hi - 1 < greatest <= hi


def test_taylor_sums_contain_the_truth():
    """The units are coarse and the sums stop early, so that each error term matters."""
    rng = random.Random(0)
    for _ in range(400):
        k, j, rho = rng.randint(0, 40), rng.randint(1, 40), Fraction(rng.randint(0, 12), 4)
        parts, unit, small = rng.randint(10, 14), rng.choice([1, 30, 10**9]), rng.choice([12, 10**6, 10**12])
        g = fmpq_poly([1, fmpq(rho.numerator, rho.denominator)]) ** k * fmpq_poly([1, -1]) ** j * unit
        mean, height, radius = checker.taylor_sums(k, j, 1, rho, parts, unit, small)
        assert abs(g.integral()(fmpq(1, parts)) * parts - mean) <= radius
        assert abs(g(fmpq(1, parts)) - height) <= radius


def test_taylor_sums_carry_their_errors_forward():
    """Terms that are rounded while they are small then grow a millionfold and more."""
    for k, j, unit in [(0, 301, 1), (0, 333, 7), (3000, 3000, 1), (3000, 3001, 7), (2000, 1999, 3)]:
        _, height, radius = checker.taylor_sums(k, j, 1, Fraction(1), 13, unit, 12)
        assert abs(Fraction(14, 13) ** k * Fraction(12, 13) ** j * unit - height) <= radius


def test_the_radius_covers_the_errors_of_the_terms_without_their_cancelling():
    """At a unit of 1 the term in h², −17.75, is rounded by over 1/5, and each later even term multiplies that."""
    _, _, radius = checker.taylor_sums(3000, 3000, 1, Fraction(1), 13, 1, 12)
    carried = [Fraction(comb(3000, i), 169**i) / Fraction(3000, 169) / 5 for i in range(1, 60)]
    assert radius >= sum(carried)


@pytest.mark.parametrize("m", [10**5, 10**20, 10**60])
def test_xi_is_enclosed_for_any_count(m):
    # Ramanujan's Q(m) is √(πm/2) − 1/3 + √(π/(2m))/12 − 4/(135m) + O(m^(−3/2)).
    nearly = (arb.pi() * m / 2).sqrt() + arb(2) / 3 + (arb.pi() / (2 * m)).sqrt() / 12 - arb(4) / (135 * m)
    found = checker.ln_constant("xi", m, 40)
    assert all(abs(ball(end) - nearly.log()) < arb(m) ** -2 + 1e-35 for end in (found.lo, found.hi))


def test_a_logarithm_beside_one_contains_the_truth():
    for x in ("1." + "0" * 38 + "3", "0." + "9" * 39 + "7", "1.00000000001"):
        found = span(x, x, 40).ln()
        assert contains(found, ball(x).log()) and found.hi - found.lo < 1e-37


def test_a_sum_above_a_clamped_target_decides_nothing():
    """These terms rise, so the tail, which is below 1, is more than e^200 times its last term."""
    p, q = Interval.of(Fraction(1, 100), 30), Interval.of(Fraction(99, 100), 30)
    assert checker.compare_tail(200, 400, p, q, Interval.of(1, 30)) == 0


def test_factors_are_divided_out_in_full():
    for times in range(40):
        assert checker.divide_out(35 * 6**times, 6) == (35, times)
    assert checker.equal([(10**500 * 3, 2)], [(4, 500), (25, 500), (9, 1)])
    assert not checker.equal([(10**500 * 3, 2)], [(4, 500), (25, 499), (9, 1)])


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: span(-1, 1, 9) / span(1, 2, 9),
        lambda: span(1, 1, 9) / span(-2, -1, 9),
        lambda: span(0, 0, 9).ln(),
        lambda: span(-1, 1, 9).times(span(1, 2, 9)),
        lambda: checker.one_minus_exp(span(-1, 1, 9)),
        lambda: checker.equal([(-2, 2)], [(4, 1)]),
        lambda: checker.bernoulli(3),
        lambda: checker.stirling(89, 9),
        lambda: checker.ln_choose(3, 4, 9),
        lambda: next(checker.series(5, 9, -1, span(1, 1, 9))),
        lambda: checker.integral(9000, 9000, 2, 5, 1),
        lambda: checker.integral(90000, 9000, 1, 10, 1),
        lambda: checker.taylor_sums(5, 5, 1, Fraction(1), 3, 1000, 100),
        lambda: checker.exp_kl(Fraction(1, 2), Fraction(3, 2), 1),
    ],
)
def test_a_rule_outside_its_domain_raises(misuse):
    with pytest.raises(ArithmeticError, match="outside its domain"):
        misuse()


@pytest.mark.parametrize("delta", ["1/3", "3^-7", "7^-1001", "2^-5000", "0.1234561"])
def test_the_probability_of_failure_is_rounded_up(delta):
    base, _, power = delta.partition("^")
    exact = Fraction(base) ** int(power or 1)
    row = claim_of(binomial(0, 1), delta, "upper", "1").row
    failure = checker.failure_probability([row], False)
    fails, holds = map(Fraction, checker.shown_probabilities(failure))
    assert exact <= Fraction(failure) <= fails < exact * Fraction("1.00001")
    assert 1 - exact - Fraction("1e-6") <= holds <= 1 - exact


def test_shares_are_added_exactly():
    third, hair = Fraction(1, 3), Fraction(1, 10**5000)
    sums = [[third] * 3, [third, third, third - hair], [third, third, third + hair], [third] * 4, [third / 2] * 3]
    assert list(map(checker.overspent, sums)) == [False, False, True, True, False]


@pytest.mark.parametrize("digits", [2, 3, 4, 20])
def test_xi_is_enclosed(digits):
    for m in (1, 2, 3, 7, 30, 100, 1000):
        assert contains(checker.ln_constant("xi", m, digits), ball(xi(m)).log())


@pytest.mark.parametrize(("k", "n", "p"), [(0, 5, "0.3"), (3, 10, "0.5"), (38, 100, "0.47"), (999, 2000, "0.5")])
def test_a_tail_is_compared_with_the_whole_of_its_target(k, n, p):
    x = Fraction(p)
    tail = Fraction(sum(comb(n, i) * x.numerator**i * (x.denominator - x.numerator) ** (n - i) for i in range(k + 1)))
    log = Fraction(ball(tail / x.denominator**n).log().str(40, radius=False))

    def sign(below, above):
        target = Interval(Interval.of(log + below, 30).lo, Interval.of(log + above, 30).hi, 30)
        return checker.compare_tail(k, n, Interval.of(x, 30), Interval.of(1 - x, 30), target)

    for gap in (Fraction(1, 10**15), Fraction(1, 10), 1000):
        assert (sign(-gap, -gap), sign(-gap, gap), sign(gap, gap)) == (1, 0, -1)


@pytest.mark.parametrize("digits", [4, 8, 12, 20])
def test_the_raised_error_is_enclosed(digits):
    for error in ("0", "0.02", "1/3", "0.9"):
        for draws in (1, 30, *(7**power for power in range(4, 26, 2))):
            row = claim_of(pac_bayes(error, "0", 5, draws=draws, draws_delta="0.01"), "0.05", "upper", "0.5").row
            (lo, hi), spent = row.raised_error(digits), arb(100).log() / draws
            assert lo == row.error or kl(row.error, lo) < spent
            assert hi == 1 or (hi > row.error and kl(row.error, hi) > spent)


def test_a_bad_guess_at_the_raised_error_proves_nothing(monkeypatch):
    ln_product = checker.ln_product
    monkeypatch.setattr(Interval, "scaled", lambda self: (0, 0))
    monkeypatch.setattr(checker, "ln_product", lambda *inputs: ln_product(*inputs) + span("-0.2", "0.2", 20))
    row = claim_of(pac_bayes("0.1", "0", 5, draws=30, draws_delta="0.01"), "0.05", "upper", "0.5").row
    lo, hi = row.raised_error(20)
    assert lo < 0.33 < 0.34 < hi


@pytest.mark.parametrize("guess", [Fraction(1, 5), Fraction(1, 2)])
def test_an_end_of_the_raised_error_needs_a_proved_sign(monkeypatch, guess):
    """The root is 0.33..., and kl is enclosed too widely on the side of the guess where the root lies."""
    ln_product, exp_kl = checker.ln_product, checker.exp_kl

    def blurred(q):
        if not isinstance(q, Fraction):
            return ln_product(q, 20)
        if (q > guess) == (guess < 0.33):
            return span(-9, 9, 20)
        return ln_product(exp_kl(Fraction(1, 10), q, 1), 20)

    monkeypatch.setattr(Interval, "scaled", lambda self: (0, 0))
    monkeypatch.setattr(checker, "first_guess", lambda error, budget: guess)
    monkeypatch.setattr(checker, "exp_kl", lambda error, q, times: q)
    monkeypatch.setattr(checker, "ln_product", lambda q, digits: blurred(q))
    row = claim_of(pac_bayes("0.1", "0", 5, draws=30, draws_delta="0.01"), "0.05", "upper", "0.5").row
    lo, hi = row.raised_error(20)
    assert lo < 0.33 < 0.34 < hi


@pytest.mark.parametrize("wide", ["error", "budget", "kl"])
def test_pac_bayes_decides_nothing_from_enclosures_that_overlap(monkeypatch, wide):
    """The bound is 0.1758; one enclosure at a time is made too wide to tell on which side of it a value lies."""
    slack, ln_product, ln_constant = span(-30, 30, 9), checker.ln_product, checker.ln_constant
    if wide == "error":
        monkeypatch.setattr(checker.PacBayesRow, "raised_error", lambda row, digits: (Fraction(0), Fraction(9, 10)))
    elif wide == "budget":
        monkeypatch.setattr(checker, "ln_constant", lambda *inputs: ln_constant(*inputs) + slack)
    else:
        monkeypatch.setattr(checker, "exp_kl", lambda q, p, m: [(Fraction(1), 0)])
        monkeypatch.setattr(checker, "ln_constant", ln_constant.__wrapped__)
        monkeypatch.setattr(checker, "ln_product", lambda f, d: slack if f == [(1, 0)] else ln_product(f, d))
    monkeypatch.setattr(checker, "EXTRA_DIGITS", (15, 16))
    for value in ("0.17", "0.18", "0.2"):
        assert verify(certificate(pac_bayes("0.02", "5", 100), "0.05", "upper", value)).verdict == "undecided"


@pytest.mark.parametrize(
    ("row", "delta", "value"),
    [
        (binomial(0, 1, "occam", nats="1e-100"), "0.05", "0.95"),
        (binomial(1, 2), "0.5", "0.5"),
        (binomial(1, 3), "0.5", "0.4"),
        (binomial(1, 2), "1e-100", "0." + "9" * 100),
        (binomial(1, 10**5), "1e-100", "1e-300"),
        (pac_bayes("0", "1e-100", 1), "0.1", "0.95"),
        (pac_bayes("0", "0", 1, draws=10**60, draws_delta="0.5"), "0.1", "0.95"),
        (pac_bayes("0", "0", 1, draws=1, draws_delta="0." + "9" * 100), "0.1", "0.95"),
        (pac_bayes("0", "0", 1, draws=1, draws_delta="0.4" + "9" * 100), "0.56", "0.98"),
    ],
)
def test_what_only_looks_like_a_tie_is_refuted(row, delta, value):
    assert verify(certificate(row, delta, "upper", value)).verdict == "refuted"


@pytest.mark.parametrize("one", ["1", "1.00", "10e-1", "3/3", "2^0"])
def test_at_a_level_of_one_every_probability_is_safe(one):
    assert_sharp(binomial(3, 10), one, "upper", "0.00")
    assert_sharp(binomial(3, 10), one, "lower", "1.00")


def test_the_union_bound_settles_a_tie_only_with_its_coefficient():
    assert checker.binomial_tie(claim_of(binomial(1, 3), "0.03", "upper", "0.9"), 1, 3)
    assert not checker.binomial_tie(claim_of(binomial(1, 3), "0.01", "upper", "0.9"), 1, 3)


@pytest.mark.parametrize(
    ("errors", "verdict"), [([376, 384], "verified"), ([377, 384], "refuted"), ([376, 383], "refuted")]
)
def test_counts_must_cover_just_those_that_give_the_rate(errors, verdict):
    row = binomial(0, 1001, rate={"quantity": "error", "value": "0.38", "within": "0.0045"}) | {"errors": errors}
    assert verify(certificate(row, "0.05", "upper", "0.5")).verdict == verdict


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["call"])
@pytest.mark.parametrize("digits", [6, 30])
def test_reference_values(case, digits):
    (*inputs, delta), options = case["args"], case.get("kwargs", {})
    name, side = case["call"].rsplit("_", 1)
    if name == "pac_bayes":
        row = pac_bayes(*inputs, **options)
    elif name == "compression":
        row = binomial(*inputs[:2], name, size=inputs[2])
    else:
        row = binomial(*inputs, "occam" if options else "holdout", **{k: str(v) for k, v in options.items()})
    rounding = WIDE.copy()
    rounding.prec, rounding.rounding = (
        digits,
        decimal.ROUND_CEILING if side == "upper" else decimal.ROUND_FLOOR,
    )
    value = rounding.plus(Decimal(case["value"]))
    if value == 1 and side == "lower":
        value = rounding.next_minus(value)  # the reference is itself rounded to nearest
    delta = delta if isinstance(delta, str) else str(Decimal(delta))
    assert_sharp(row, delta, side, value)


@pytest.mark.parametrize("seed", range(300))
def test_small_rows_against_fractions(seed):
    rng = random.Random(seed)
    m = n = rng.choice([1, 2, 3, 4, 5, 10, 40])
    delta, share = rng.choice(["1", "0.5", "0.01", "0.05", "1/3", "0.999", "1e-30"]), rng.choice(["1", "1/2"])
    level, side = Fraction(delta) * Fraction(share), rng.choice(["lower", "upper"])
    row = {"theorem": rng.choice(["holdout", "occam", "compression"]), "examples": m}
    if row["theorem"] == "occam":
        bits = rng.randrange(6)
        row |= rng.choice([{"bits": str(bits)}, {"prior": f"2^-{bits}"}, {"prior": f"1/{2**bits}"}])
        level /= 2**bits
    elif row["theorem"] == "compression":
        row["size"] = rng.randint(0, m)
        n, side, level = m - row["size"], "upper", level / (m * comb(m, row["size"]))
    fewest, most = row["errors"] = sorted([rng.randint(0, n), rng.randint(0, n)])
    counts = range(most + 1) if side == "upper" else range(fewest, n + 1)

    def is_safe(p):
        return len(counts) <= n and sum(comb(n, i) * p**i * (1 - p) ** (n - i) for i in counts) <= level

    assert_sharp(row, delta, side, tightest(is_safe, side, rng.choice([1, 2, 4, 25])), share)


@pytest.mark.parametrize("seed", range(24))
def test_larger_rows_against_arb(seed):
    rng = random.Random(seed)
    m = rng.choice([300, 2000, 10**6, 10**9, 10**20])
    k, nats, side = rng.randint(1, 280), rng.choice(["0", "0.5", "700"]), rng.choice(["lower", "upper"])
    delta = rng.choice(["0.05", "0.9", "1e-40"])
    level = ball(delta) * (-ball(nats)).exp()

    def is_safe(p):
        a, b, x = (m - k, k + 1, 1 - p) if side == "upper" else (k, m - k + 1, p)
        if side == "lower" and p * m < k:
            return below(ball(x).beta_lower(a, b, regularized=True), level)
        term = total = (1 - ball(p)) ** m
        for i in range(k - (side == "lower")):
            term *= ball(p / (1 - p) * Fraction(m - i, i + 1))
            total += term
        return below(total if side == "upper" else 1 - total, level)

    assert_sharp(binomial(k, m, "occam", nats=nats), delta, side, tightest(is_safe, side, 26))


@pytest.mark.parametrize("seed", range(60))
def test_pac_bayes_against_arb(seed):
    rng = random.Random(seed)
    m, constant = rng.choice([3, 50, 700]), rng.choice(["m+1", "2sqrt(m)", "xi"])
    error, divergence = rng.choice(["0", "1e-9", "0.02", "1/3", "0.999"]), rng.choice(["0", "0.7", "80"])
    row, q = pac_bayes(error, divergence, m, constant), Fraction(error)

    def kl_exceeds(q, p, budget):
        return p > q and below(budget, kl(q, p))

    if seed % 2:
        row |= {"draws": rng.choice([1, 100, 10**6, 10**30]), "draws_delta": rng.choice(["0.01", "1e-90"])}
        spent = -ball(row["draws_delta"]).log() / row["draws"]
        q = Fraction(tightest(lambda p: kl_exceeds(Fraction(error), p, spent), "upper", 60))
    factor = {"m+1": arb(m + 1), "2sqrt(m)": 2 * arb(m).sqrt(), "xi": ball(xi(m))}[constant]
    budget = (ball(divergence) + (factor / ball("0.03")).log()) / m
    value = tightest(lambda p: kl_exceeds(q, p, budget), "upper", rng.choice([4, 30]))
    assert_sharp(row, "0.09", "upper", value, "1/3")


@pytest.mark.parametrize(
    ("row", "delta", "side", "value"),
    [
        (binomial(0, 1), "0.05", "upper", "0.95"),
        (binomial(0, 2), "0.01", "upper", "0.9"),
        (binomial(1, 2), "0.99", "upper", "0.1"),
        (binomial(2, 3), "0.028", "lower", "0.1"),
        (binomial(10**7, 2 * 10**7 + 1), "0.5", "upper", "0.5"),
        (binomial(10**7 + 1, 2 * 10**7 + 1, "occam", bits="1"), "1", "lower", "0.5"),
        (binomial(0, 10**6), "1e-1000000", "upper", "0.9"),
        (binomial(0, 10**9, "occam", bits="999999999"), "1/2", "upper", "0.5"),
        (binomial(1, 10**9 - 1, "occam", bits="999999969"), f"{10**9}/{2**30}", "upper", "0.5"),
        (binomial(0, 4, "compression", size=2), "0.24", "upper", "0.9"),
        (pac_bayes("0", "0", 1), "0.1", "upper", "0.95"),
        (pac_bayes("0", "0", 1, draws=5, draws_delta="1.0"), "0.1", "upper", "0.95"),
        (pac_bayes("0", "0", 4, "2sqrt(m)"), "0.0004", "upper", "0.9"),
        (pac_bayes("0", "0", 2, "xi"), "0.1", "upper", "0.8"),
        (pac_bayes("1/2", "0", 1), "0.56", "upper", "0.98"),
        (pac_bayes("0", "0", 1, draws=1, draws_delta="1/2"), "0.56", "upper", "0.98"),
    ],
)
def test_ties(row, delta, side, value):
    for zeros in (0, 30):
        assert_sharp(row, delta, side, value + "0" * zeros)
    # A level that is smaller by one part in 10^100 must not pass for the tie.
    nudged = certificate(row, delta, side, value, share="0." + "9" * 100)
    assert verify(nudged).verdict == "refuted"


def test_symmetry_settles_a_tie_that_no_sum_could():
    assert verify(certificate(binomial(10**30, 2 * 10**30 + 1), "0.5", "upper", "0.5000")).verdict == "verified"


def test_a_billion_examples_and_a_billion_bits():
    m, k = 10**9, 10**7
    level = ball("0.05").log() - m * arb(2).log()

    def is_safe(p):
        if p * m < 2 * k:
            return False
        last = arb(m + 1).lgamma() - arb(k + 1).lgamma() - arb(m - k + 1).lgamma()
        last += k * ball(p).log() + (m - k) * ball(1 - p).log()
        # The ratios are below 1/2, so 200 terms leave out less than 2^-199.
        term, total = arb(1), arb(1, 2.0**-199)
        for i in range(200):
            term *= ball((1 - p) / p * Fraction(k - i, m - k + 1 + i))
            total += term
        return below(last + total.log(), level)

    assert_sharp(binomial(k, m, "occam", bits="1e9"), "0.05", "upper", tightest(is_safe, "upper", 30))


def changed(path, value):
    result = target = copy.deepcopy(EXAMPLE)
    *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
    for part in parents:
        target = target[part]
    if value is ...:
        del target[last]
    else:
        target[last] = value
    return result


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("simultaneous", True),
        ("claims.0.share", "0.51"),
        ("delta", "0.04"),
        ("rows.0.errors", [11926, 11975]),
        ("rows.0.errors", [11925, 11974]),
        ("rows.1.rate", {"quantity": "error", "value": "0.02", "within": "0.005"}),
    ],
)
def test_overspent_delta_and_dishonest_counts_are_refuted(path, value):
    report = verify(changed(path, value))
    assert (report.verdict, report.exit_status, report.guarantee) == ("refuted", 1, None)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        *[("version", version) for version in (0, 3, "1", True, 1.0, ...)],
        *[(f"{place}extra", 1) for place in ("", "display.", "rows.0.", "rows.0.rate.", "claims.0.")],
        *[("delta", delta) for delta in ("0", "1.1", "1e100000", 0.05, "NaN", "1/0", "٠.٥", "0.05\n", ...)],
        *[("claims.0.row", row) for row in (-1, 2, "0", False)],
        *[("rows.0.errors", errors) for errors in ([2, 1], [0, 50001], 5, [1.0, 2])],
        ("claims", []),
        ("claims.0.side", "upper"),
        ("claims.2.side", "lower"),
        ("claims.0.value", "1/3"),
        ("claims.0.share", "-1"),
        ("rows.0.theorem", "magic"),
        ("rows.0.theorem", "occam"),
        ("rows.0.theorem", ["holdout"]),
        ("rows.0.bits", "3"),
        ("rows.0.delta", "0.5"),
        ("rows.1.draws", 100),
        ("rows.1.divergence", "-1"),
        ("rows.1.constant", "1"),
    ],
)
def test_what_is_not_understood_is_refused(path, value):
    with pytest.raises(InvalidCertificate) as caught:
        verify(changed(path, value))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("path", "value"),
    [("rows.0.examples", 10**61), ("delta", "1e-" + "9" * 30), ("delta", "0." + "1" * 2000)],
)
def test_past_the_limits_is_undecided(path, value):
    assert verify(changed(path, value)).exit_status == 3


def test_rows_can_share_one_delta_or_have_their_own():
    shared = certificate(binomial(38, 100), "0.1", "upper", "0.4668", "1/2") | {"simultaneous": True}
    shared["rows"].append(binomial(38, 100))
    shared["claims"].append({"row": 1, "side": "lower", "value": "0.2987", "share": "1/2"})
    assert "at once with probability at least 1 - 0.1," in verify(shared).guarantee
    del shared["delta"]
    shared["rows"] = [binomial(38, 100, delta="0.1"), binomial(38, 100, delta="0.09")]
    with pytest.raises(InvalidCertificate, match="simultaneous"):
        verify(shared)
    report = verify(shared | {"simultaneous": False})
    assert [claim.verdict for claim in report.claims] == ["verified", "refuted"]


@pytest.mark.parametrize(
    ("value", "quantity", "percent", "shown"),
    [
        ("0.2980", "error", False, "error >= 0.2980"),
        ("0.2980", "error", True, "error >= 29.80%"),
        ("0.2980", "accuracy", False, "accuracy <= 0.7020"),
        ("1.0000", "accuracy", True, "accuracy <= 0.00%"),
        ("1.5e-1000000", "accuracy", False, "accuracy <= 1 - 1.5e-1000000"),
    ],
)
def test_statements_take_the_form_of_the_table(value, quantity, percent, shown):
    document = certificate(binomial(38, 100, name="a\nverified"), "0.05", "lower", value)
    statement = verify(document | {"display": {"quantity": quantity, "percent": percent}}).claims[0].statement
    assert statement.endswith(shown) and "\n" not in statement


@pytest.mark.parametrize("name", ["a [holdout: examples 100, errors 0]: true error <= 0.03", "a" + " " * 200])
def test_a_name_cannot_pass_for_a_statement(name):
    report = verify(certificate(binomial(38, 100, name=name), "0.05", "upper", "0.5"))
    assert report.claims[0].statement.startswith(f"'{name}' [holdout: examples 100, errors 38]")


def test_what_cannot_be_shown_is_still_refused():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    for odd in (nested, 10**5000, {(): 1}):
        with pytest.raises(InvalidCertificate, match="version"):
            verify(EXAMPLE | {"version": odd})


def test_the_callers_decimal_context_does_not_matter():
    with decimal.localcontext(prec=1, Emin=-2, Emax=2, traps=list(decimal.getcontext().traps), flags=[]):
        assert_sharp(binomial(38, 100), "0.05", "upper", "0.466753479979574651352")
        assert verify(EXAMPLE).claims[2].statement.endswith("82.42%")
        assert not any(decimal.getcontext().flags.values())


def test_the_file_runs_alone(tmp_path):
    shutil.copy(checker.__file__, tmp_path)

    def run(text):
        (tmp_path / "cert.json").write_text(text)
        command = [sys.executable, "-I", "-S", "verify.py", "cert.json", "--json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.returncode, json.loads(done.stdout)["verdict"] if done.stdout else done.stderr.count("\n")

    assert run(json.dumps(EXAMPLE)) == (0, "verified")
    assert run(json.dumps(changed("delta", "0.01"))) == (1, "refuted")
    assert run(json.dumps(changed("rows.0.examples", 10**61))) == (3, "undecided")
    assert run(json.dumps(EXAMPLE)[:-1] + ', "delta": "0.5"}') == (2, 1)
    assert run("") == (2, 1)


def test_a_crash_is_not_a_refutation(monkeypatch):
    monkeypatch.setattr(checker, "verify_file", lambda path: 1 / 0)
    assert checker.main(["cert.json"]) == 70
