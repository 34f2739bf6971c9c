from dataclasses import replace
from fractions import Fraction

import pytest

from exactbound import binomial_lower, binomial_upper
from proofs.catalogue import Derivation, load
from proofs.checker.domains import between, each, real, whole
from proofs.checker.functions import computed, exp, rounds_to
from proofs.checker.terms import term, variables
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, refuted, with_control

n, t, x = variables("n t x")
square = holds("", x**2 >= 0, given=[real(x)])
crash = computed("crash", (n,), "", lambda n: 1 // n)(0)


def outcome(step):
    (only,) = Derivation("", "", "", [step]).check()
    return only


def spot_check_for(name):
    return next(step for step in load("binomial-tail").steps if step.says == name)


def test_the_kind_follows_from_the_values_covered():
    assert square.kind == "symbolic"
    assert holds("", n >= 0, given=[whole(n, 0)]).kind == "symbolic"
    assert holds("", n * x**2 >= 0, given=[each(n, 0, 3), real(x)]).kind == "finite"
    assert holds("", term(1) > 0).kind == "finite"
    assert cited("").kind == "cited"


def test_a_step_needs_a_claim():
    with pytest.raises(ValueError, match="cited"):
        holds("")


@pytest.mark.parametrize(
    ("claim", "reason"), [(x > 0, "false at"), (exp(x) >= 1 + x, "cannot decide"), (crash == 0, "crashed")]
)
def test_a_step_that_is_not_proved_fails(claim, reason):
    result = outcome(holds("", x == x, claim, given=[real(x)]))
    assert not result.ok
    assert reason in result.detail


@pytest.mark.parametrize(
    ("wrong", "ok", "reason"),
    [
        (x**3 >= 0, True, "false at"),
        (x**4 >= 0, False, "it is true"),
        (exp(x) >= 1 + x, False, "cannot decide"),
        (1 / x >= 0, False, "defined"),
        (crash == 0, False, "crashed with ZeroDivisionError"),
    ],
)
def test_a_control_passes_only_if_it_is_false(wrong, ok, reason):
    _, control = with_control(square, "", wrong)
    result = outcome(control)
    assert (control.kind, result.ok) == ("control", ok)
    assert reason in result.detail


def test_a_refutation_needs_its_figures_to_be_right():
    third = term(1) / 3
    assert outcome(refuted("", third > 1, rounds_to(third, "0.333"))).ok
    assert not outcome(refuted("", third > 1, rounds_to(third, "0.334"))).ok


def test_a_spot_check_notices_the_lower_bound_as_printed():
    printed = replace(
        spot_check_for("binomial_lower"), code=lambda k, m, delta: binomial_lower(min(k + 1, m), m, delta)
    )
    assert "not shown to be in the enclosure" in outcome(printed).detail


def test_a_spot_check_notices_a_drift_in_the_twentieth_digit():
    drifted = replace(
        spot_check_for("binomial_upper"),
        code=lambda k, m, delta: binomial_upper(k, m, delta * (1 - Fraction(1, 10**20))),
    )
    assert "not shown to be in the enclosure" in outcome(drifted).detail


@pytest.mark.parametrize(("ends", "ok"), [(lambda t: (t, t), True), (lambda t: (Fraction(0), Fraction(1)), False)])
def test_a_spot_check_is_not_met_by_an_enclosure_that_holds_everything(ends, ok):
    assert outcome(SpotCheck("", x == t, [between(t, 0, 1)], ends)).ok == ok


def test_a_spot_check_draws_the_same_points_each_time():
    seen = []
    spot_check = SpotCheck("", x == t, [between(t, 0, 1)], lambda t: seen.append(t) or (t, t))
    spot_check.check()
    first = seen.copy()
    spot_check.check()
    assert seen == first * 2
    assert len(set(first)) > 20
