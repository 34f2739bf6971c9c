from dataclasses import replace
from fractions import Fraction

import pytest

import exactbound as eb
from exactbound.numerics.span import Span
from stress import cases, draws, fuzz, oracles, weights
from stress.calls import Case
from stress.judges import Fault, check_root, check_value

# Deltas near 1 are drawn on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::exactbound.errors.DoubtfulInput")


@pytest.mark.parametrize("check", weights.WEIGHTS, ids=lambda check: check.__name__)
def test_arb_finds_no_fault(check, monkeypatch):
    monkeypatch.setattr(draws, "long_digits", lambda _: draws.MOST_DIGITS)
    for number in range(100 if weights.WEIGHTS[check] >= 8 else 25):
        case = Case(f"test {number}")
        case.long_share = number == 0
        try:
            check(case)
        except Fault as fault:
            pytest.fail(f"{case.called}: {fault}")


def test_a_run_counts_each_kind_and_its_long_draws(monkeypatch):
    monkeypatch.setattr(weights, "long_share", lambda check: check is cases.gaussian)
    monkeypatch.setattr(fuzz.signal, "setitimer", lambda *_: None)
    tally, failures = fuzz.run_chunk("values", 0, ["gaussian", "term"], range(200))
    assert not failures and set(tally.cases) == {"gaussian", "term"}
    assert +tally.long == {"gaussian": tally.cases["gaussian"]}
    assert str(tally).splitlines()[-1].split()[:3] == ["total", str(tally.cases.total()), str(tally.long.total())]


def test_a_million_cases_give_each_kind_hundreds_and_some_long_ones():
    for check, weight in weights.WEIGHTS.items():
        expected = 10**6 * weight / sum(weights.WEIGHTS.values())
        assert expected >= 300 and expected * weights.long_share(check) >= 15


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
