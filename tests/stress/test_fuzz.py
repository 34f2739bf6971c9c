from dataclasses import replace
from fractions import Fraction

import pytest

import exactbound as eb
from exactbound.numerics.span import Span
from exactbound.results import provenance, sides
from stress import cases, oracles
from stress.cases import Case
from stress.judges import Fault, check_root, check_value

# Deltas near 1 are drawn on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")


@pytest.mark.parametrize("check", cases.WEIGHTS, ids=lambda check: check.__name__)
def test_arb_finds_no_fault(check):
    for number in range(100):
        case = Case(f"test {number}")
        try:
            check(case)
        except Fault as fault:
            pytest.fail(f"{case.called}: {fault}")


@pytest.mark.parametrize(("below", "above"), [(1, 2), (-2, -1), (-(10**6), 10**6)])
def test_the_judges_notice_a_miss_by_one_width_and_a_wide_result(below, above):
    p = Fraction(1, 3)
    level = oracles.exact_tail(3, 10, p)

    def moved(result):
        span = result._span
        width = span.hi - span.lo
        return replace(result, _span=Span(span.lo + below * width, span.lo + above * width, span.exp, 200))

    with pytest.raises(Fault):
        check_value(moved(eb.binomial_cdf(3, 10, p)), 30, lambda _: oracles.ball(level))
    with pytest.raises(Fault):
        root = moved(eb.binomial_upper(3, 10, level))
        check_root(root, 30, lambda x, bits: (oracles.ball(level), oracles.tails(3, 10, *x, bits)[0]))


def finds_a_fault(check):
    for number in range(300):
        try:
            check(Case(f"test {number}"))
        except Fault:
            return True
    return False


def scaled(result):
    if isinstance(result, eb.Interval):
        return eb.Interval(*map(scaled, result))
    return result * (1 - Fraction(1, 10**25))


@pytest.mark.parametrize(
    ("check", "name"),
    [
        *((cases.difference, f"difference_{side}") for side in ("lower", "upper", "interval")),
        *((cases.loss, f"loss_{side}") for side in ("lower", "upper", "interval")),
        (cases.mcnemar, "mcnemar_pvalue"),
        (cases.p_value, "binomial_pvalue"),
        (cases.anytime, "anytime_interval"),
        (cases.inverse_gaussian, "gaussian_isf"),
    ],
)
def test_a_case_notices_a_wrong_25th_digit(check, name, monkeypatch):
    right = getattr(eb, name)
    monkeypatch.setattr(eb, name, lambda *arguments, **options: scaled(right(*arguments, **options)))
    assert finds_a_fault(check)


@pytest.mark.parametrize(
    ("owner", "name", "wrong"),
    [
        (sides, "_times", lambda standing, _: standing),
        (sides, "_together", lambda a, b: b if a == "fixed" else a),
        (provenance.Risk, "total", lambda risk: (risk._events() or [risk])[0]._chance),
        (eb.Enclosure, "__round__", lambda result, places: result.to_decimal(max(places, 0), "nearest")),
        (eb.Enclosure, "to_mpf", lambda result, *_: result.lo),
    ],
    ids=["sign of a factor", "opposed bounds", "union bound", "round", "to_mpf"],
)
def test_the_formulas_notice_a_wrong_side_chance_or_rounding(owner, name, wrong, monkeypatch):
    monkeypatch.setattr(owner, name, wrong)
    assert finds_a_fault(cases.arithmetic)
