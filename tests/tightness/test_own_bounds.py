"""A user's bound on the holdout and Occam problems, and the two findings."""

import math
import pickle
from fractions import Fraction

import pytest
from scipy.stats import beta, binom

from exactbound import InvalidInput, binomial_interval, binomial_upper
from exactbound.results.enclosure import enclosure
from exactbound.tightness import holdout_problem, occam_problem, plot_simulation, simulate, trials_needed
from exactbound.tightness.verdicts import judge
from exactbound.tightness.wording import notes
from examples.own_bounds import hoeffding, wald
from tests.test_docs import ROOT

BOUNDS = ROOT / "examples" / "own_bounds.py"


def clopper_pearson(k, m, delta):
    return 1.0 if k == m else beta.isf(delta, k + 1, m - k)


@pytest.mark.parametrize("mode", ["fast", "literal"])
@pytest.mark.parametrize(
    ("bound", "invalid", "verdict"),
    [(wald, True, "reached"), (hoeffding, False, "refuted"), (clopper_pearson, False, "reached")],
)
def test_the_true_error_sits_on_the_bounds_own_value(bound, invalid, verdict, mode):
    run = simulate(holdout_problem(3, 20, "0.2", bound=bound), seed=1, mode=mode)
    assert float(run.exact) == pytest.approx(binom.cdf(3, 20, bound(3, 20, 0.2)), rel=1e-12)
    assert (run.invalid, run.learner.invalid, run.verdict, run.agrees) == (invalid, invalid, verdict, True)
    assert pickle.loads(pickle.dumps(run)).invalid is invalid


def test_occam_gives_the_bound_each_priors_share_of_delta():
    levels = set()

    def recording(k, m, delta):
        levels.add(delta)
        return wald(k, m, delta)

    problem = occam_problem(10, 100, "0.1", priors=["1/4", "1/2", "1/4"], bound=recording)
    half, quarter = (binom.sf(10, 100, wald(10, 100, level)) for level in (0.05, 0.025))
    assert levels == {0.05, 0.025}
    assert float(problem.exact) == pytest.approx(1 - half * quarter**2, rel=1e-12)


def test_an_exact_bound_of_ones_own_has_the_built_in_rate():
    own = occam_problem(2, 12, "1/8", classifiers=4, bound=binomial_upper)
    assert own.exact < "1/8" and f"{own.exact:.17f}" == f"{occam_problem(2, 12, '1/8', classifiers=4).exact:.17f}"


@pytest.mark.parametrize("mode", ["fast", "literal"])
@pytest.mark.parametrize(
    ("bound", "errors", "rate"),
    [
        (lambda k, m, delta: 0.5 if k < 4 else 1, 1, binom.cdf(3, 10, 0.5)),
        (lambda k, m, delta: Fraction(1, 2) + Fraction(k, 10**40), 3, binom.cdf(3, 10, 0.5)),
        (lambda k, m, delta: 1 - Fraction(m - k, 10**40), 9, 0),
        (lambda k, m, delta: k / m, 0, 1),
        (lambda k, m, delta: -1, 2, 1),
        (lambda k, m, delta: 0.3, 10, 1),
    ],
    ids=["equal values", "nearly equal values", "nearly 1", "0", "below 0", "below 1 at m"],
)
def test_values_that_are_equal_or_at_an_end(bound, errors, rate, mode):
    run = simulate(holdout_problem(errors, 10, "0.05", bound=bound), seed=1, mode=mode)
    assert float(run.exact) == pytest.approx(rate, abs=1e-15)
    assert (run.invalid, run.agrees) == (bool(rate > 0.05), True)


@pytest.mark.parametrize("mode", ["fast", "literal"])
def test_priors_whose_bounds_fail_at_different_counts(mode):
    def steps(k, m, delta):
        return 0.5 if k < 40 * delta else 0.9

    run = simulate(occam_problem(1, 10, "0.2", priors=["1/2", "1/4"], bound=steps), trials=10**5, seed=1, mode=mode)
    first, second = ([binom.pmf(k, 10, 0.5) for k in range(11)] for _ in range(2))
    chosen = sum(p * q for a, p in enumerate(first) for b, q in enumerate(second) if (a < 4 if a <= b else b < 2))
    assert float(run.learner.exact) == pytest.approx(chosen, rel=1e-12)
    assert run.agrees and run.learner.agrees


def test_a_rate_at_delta_is_not_invalid_and_one_at_the_target_needs_trials():
    at_delta = simulate(holdout_problem(0, 1, "1/4", bound=lambda k, m, delta: 1 - delta + k), seed=1)
    assert (at_delta.exact < "1/4", at_delta.invalid, at_delta.verdict) == (True, False, "reached")
    at_target = holdout_problem(0, 1, "1/2", bound=lambda k, m, delta: 0.75 + k)
    with pytest.raises(InvalidInput, match=r"so near the target.*--trials"):
        simulate(at_target)
    assert simulate(at_target, trials=1000, seed=1).verdict == "inconclusive"


def test_the_chosen_trials_show_a_slightly_invalid_bound():
    problem = holdout_problem(10, 100, "0.2", bound=lambda k, m, delta: clopper_pearson(k, m, 1.01 * delta))
    assert trials_needed(problem) > 100 * trials_needed(holdout_problem(10, 100, "0.2"))
    assert simulate(problem, seed=1).invalid


def test_invalid_must_clear_delta_by_the_samplers_rounding():
    problem, risk = holdout_problem(2, 10, "0.1"), holdout_problem(0, 1, "1e-6").delta
    lead = float(binomial_interval(11000, 10**5, risk).lower) - 0.1
    found = [judge(11000, 10**5, None, problem._levels, risk, int(s * lead * 2**63), False) for s in (0.999, 1.001)]
    assert [each.invalid for each in found] == [True, False]
    assert judge(11000, 10**5, None, problem._levels, risk, 0, True).invalid is None


def test_a_bound_may_use_all_of_the_float_that_it_got():
    assert enclosure(holdout_problem(1, 5, "0.1", bound=wald)._own.allowed, 30) == 0.1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bound": lambda k, m, delta: 1.5}, r"k=1, m=5, delta=0.1\) is 1 or more"),
        ({"bound": lambda k, m, delta: 0.9 - k / 10}, "must not fall"),
        ({"bound": lambda k, m, delta: math.nan}, r"k=0, m=5, delta=0.1\) returned nan"),
        ({"bound": lambda k, m, delta: 1 / (k - 2)}, r"k=2, m=5, delta=0.1\) raised ZeroDivisionError"),
        ({"bound": [0.5] * 6}, "bound must be a function"),
        ({"bound": wald, "method": "chernoff"}, "for the built-in bound"),
        ({"timeout": 1}, "timeout is only for"),
    ],
)
def test_a_bad_bound_is_refused(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        holdout_problem(1, 5, "0.1", **arguments)


@pytest.mark.parametrize(
    ("line", "status", "invalid", "verdict"),
    [
        (f"holdout --call {BOUNDS}:wald", 1, True, "reached"),
        (f"occam --call {BOUNDS}:hoeffding", 0, False, "refuted"),
        (f"holdout --call {BOUNDS}:hoeffding --trials 10", 3, False, "inconclusive"),
        ("holdout --method hoeffding", 1, False, "refuted"),
    ],
)
def test_with_a_call_status_1_means_invalid(cli, line, status, invalid, verdict):
    done = cli(f"simulate {line} --seed 1 --json")
    assert (done.status, done.json["invalid"], done.json["verdict"]) == (status, invalid, verdict)


def test_an_excess_that_the_trials_miss_is_told(cli):
    done = cli(f"simulate holdout --call {BOUNDS}:wald --trials 10 --seed 1")
    assert done.status == 3 and "exact rate is above delta by 0.0526" in done.out


def test_a_loose_bound_is_not_called_refuted(cli):
    text = cli("simulate holdout --method hoeffding --seed 1").out
    title = plot_simulation(simulate(holdout_problem(10, 100, "0.05", method="hoeffding"), seed=1)).axes[0].get_title()
    assert all(
        "refuted" not in each and "not shown invalid" in each and "not reached" in each for each in (text, title)
    )


def test_fast_mode_gives_the_same_counts_for_every_m():
    runs = [simulate(occam_problem(m // 10, m, "0.1", classifiers=3), trials=10**4, seed=1) for m in (10, 100, 1000)]
    assert runs[0].history == runs[1].history == runs[2].history


def test_a_sweep_is_drawn_against_the_setting_that_varies():
    def drawn(settings):
        runs = [simulate(holdout_problem(2, m, delta, bound=wald), trials=1000, seed=m) for m, delta in settings]
        axes = plot_simulation(runs).axes[0]
        (line,) = (line for line in axes.lines if line.get_label() == "holdout, wald")
        return axes.get_xlabel(), line.get_xydata().tolist(), [run.failures / 1000 for run in runs]

    label, points, rates = drawn([(100, 0.25), (10, 0.25)])
    assert (label, points) == ("examples, m", [[10, rates[1]], [100, rates[0]]])
    label, points, rates = drawn([(10, 0.125), (10, 0.25)])
    assert (label, points) == ("δ", [[0.125, 8 * rates[0]], [0.25, 4 * rates[1]]])
    for bad in ([], [1], "run"):
        with pytest.raises(InvalidInput, match="must be the result of simulate"):
            plot_simulation(bad)


def test_a_function_that_overspends_its_share_gets_a_note():
    def spending(times):
        bound = lambda k, m, delta: binomial_upper(k, m, times * delta)  # noqa: E731
        return notes(occam_problem(3, 30, "0.05", priors=["1/100"], bound=bound))[0]

    assert "invalid at that share" in spending(50) and "one count of errors only" in spending(1)
