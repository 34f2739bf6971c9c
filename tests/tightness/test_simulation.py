import pickle
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest
from scipy.stats import binom

from exactbound import InvalidInput, LimitExceeded, binomial_interval
from exactbound.errors import MissingExtra
from exactbound.tightness import (
    Interrupted,
    WorkerLost,
    compression_problem,
    holdout_problem,
    occam_problem,
    pac_bayes_problem,
    plot_simulation,
    simulate,
    trials_needed,
)
from exactbound.tightness.checkpoints import Counts
from exactbound.tightness.chunks import Tally
from exactbound.tightness.simulation import Plan
from exactbound.tightness.verdicts import enough_trials, judge
from exactbound.workers import local_workers

OCCAM = occam_problem(10, 100, "0.1", classifiers=10)
CHUNK = 2**25 // 10


@pytest.mark.parametrize("mode", ["fast", "literal"])
@pytest.mark.parametrize(
    "problem",
    [
        occam_problem(10, 100, "0.1", classifiers=10, as_printed=True),
        compression_problem(1, 4, "0.1", as_printed=True),
        occam_problem(10, 100, "0.1", classifiers=10, method="chernoff"),
        holdout_problem(10, 100, "0.1", method="hoeffding"),
        pac_bayes_problem(10, 100, "0.1", classifiers=10),
    ],
    ids=["printed occam", "printed compression", "loosened occam", "loosened holdout", "pac-bayes"],
)
def test_printed_problems_and_loosened_bounds_are_refuted(problem, mode):
    run = simulate(problem, seed=1, mode=mode)
    assert (run.verdict, run.learner.verdict, run.agrees) == ("refuted", "refuted", True)


@pytest.mark.parametrize("mode", ["fast", "literal"])
def test_the_counts_do_not_come_from_the_exact_rate(mode):
    honest, misled = holdout_problem(2, 10, "0.1"), holdout_problem(2, 10, "0.1")
    vars(misled).update(exact=holdout_problem(2, 10, "0.5").exact)
    first, second = (simulate(each, trials=10**5, seed=1, mode=mode) for each in (honest, misled))
    assert (first.failures, first.verdict, first.agrees) == (second.failures, "reached", True)
    assert (second.verdict, second.agrees) == ("reached", False)


def test_the_verdict_changes_where_the_tail_at_the_target_crosses_half_the_risk():
    risk, trials = holdout_problem(0, 1, "1e-6").delta, 10**4
    high, low = int(binom.isf(5e-7, trials, 0.09)), int(binom.ppf(5e-7, trials, 0.09))
    verdicts = [
        judge(n, trials, OCCAM.exact, OCCAM._levels, risk, 0, False).verdict for n in (low - 1, low, high, high + 1)
    ]
    assert verdicts == ["refuted", "inconclusive", "inconclusive", "reached"]


@pytest.mark.parametrize(("failures", "verdict"), [(8000, "refuted"), (10500, "reached")])
def test_a_verdict_must_clear_the_target_by_the_samplers_rounding(failures, verdict):
    risk, trials = holdout_problem(0, 1, "1e-6").delta, 10**5
    interval = binomial_interval(failures, trials, risk)
    lead = max(float(interval.lower) - 0.09, 0.09 - float(interval.upper))
    for share, expected in ((0.999, verdict), (1.001, "inconclusive")):
        finding = judge(failures, trials, OCCAM.target, OCCAM._levels, risk, int(share * lead * 2**63), False)
        assert (finding.verdict, finding.agrees) == (expected, expected == "inconclusive")


@pytest.mark.parametrize("mode", ["fast", "literal"])
def test_a_failure_that_rounding_could_cause_proves_nothing(mode):
    # The true error is within 1e-40 of 1, where 64 bits cannot hold it, and the bound never fails.
    problem = occam_problem(0, 1, "1e-40", classifiers=1, as_printed=True)
    plan = Plan.of(problem, 10**14, 0, mode, "1e-6", None)
    run = plan._judged(Counts(Tally(10**14, 1, 1)), partial=False)
    assert run.exact == 0 and run.interval.lower > run.target
    assert (run.verdict, run.learner.verdict, run.agrees) == ("inconclusive", "inconclusive", True)


def test_the_chosen_trials_allow_for_the_samplers_rounding():
    risk, gap = holdout_problem(0, 1, "1e-6").delta._recipe, float(OCCAM.exact) - 0.09
    none, quarter, over_half = (
        enough_trials([(OCCAM.exact, OCCAM.target)], risk, int(share * gap * 2**63)) for share in (0, 0.25, 0.51)
    )
    # The rate and the target each move by the rounding, and half the gap takes four times the trials.
    assert quarter / none == pytest.approx(4, rel=0.06) and over_half is None
    assert trials_needed(OCCAM, mode="literal") == none


@pytest.mark.parametrize(
    ("problem", "risk"),
    [
        (OCCAM, 1e-6),
        (OCCAM, 0.01),
        (compression_problem(1, 3, "0.1"), 1e-6),
        (compression_problem(1, 4, "0.1", as_printed=True), 1e-6),
    ],
)
def test_the_chosen_trials_are_enough_and_not_far_more(problem, risk):
    def chance_of_no_verdict(n):
        target = float(problem.target)
        high, low = binom.isf(risk / 2, n, target), binom.ppf(risk / 2, n, target)
        rates = (float(problem.exact), float(problem.learner_exact))
        return max(binom.cdf(high, n, rate) if rate > target else binom.sf(low - 1, n, rate) for rate in rates)

    trials = trials_needed(problem, risk=risk)
    assert chance_of_no_verdict(trials) <= risk < chance_of_no_verdict(int(trials * 0.85))


def test_small_deltas_need_many_trials():
    assert 3 * 10**8 <= trials_needed(occam_problem(10, 100, "0.01", classifiers=10)) <= 4 * 10**8
    problem = occam_problem(10, 100, "0.001", classifiers=10)
    assert trials_needed(problem) > 10**11
    with pytest.raises(InvalidInput, match=r"needs 310,000,000,000 trials.*--trials"):
        simulate(problem, mode="literal")
    with pytest.raises(InvalidInput, match="so near the target"):
        simulate(holdout_problem(1, 3, "1e-600"))


def test_a_run_reports_its_interval_history_and_progress():
    seen = []
    run = simulate(OCCAM, trials=CHUNK + 7, seed=4, risk="1e-9", progress=lambda *done: seen.append(done))
    assert seen == [(CHUNK, CHUNK + 7), (CHUNK + 7, CHUNK + 7)]
    assert run.interval == binomial_interval(run.failures, run.trials, "1e-9")
    assert run.rate == f"{run.failures}/{run.trials}" and not run.partial
    assert run.history[0].trials == 1 and run.history[-1] == (run.trials, run.failures, run.learner.failures)
    assert 200 < len(run.history) <= 301
    for before, after in zip(run.history, run.history[1:], strict=False):
        assert 0 <= after.failures - before.failures <= after.trials - before.trials
    assert pickle.loads(pickle.dumps(run)).history == run.history


def test_a_run_without_a_seed_can_be_repeated():
    run = simulate(OCCAM, trials=10**4)
    assert simulate(OCCAM, trials=10**4, seed=run.seed).history == run.history
    assert simulate(OCCAM, trials=10**4, seed=run.seed + 1).history != run.history


@pytest.mark.parametrize(("mode", "trials"), [("fast", 2 * 10**7), ("literal", 15 * 10**5)])
def test_one_seed_gives_the_same_counts_on_any_workers(mode, trials):
    problem = compression_problem(1, 4, "0.1")
    with ThreadPoolExecutor(3) as threads, local_workers(2) as processes:
        runs = [simulate(problem, trials=trials, seed=9, mode=mode, executor=e) for e in (None, threads, processes)]
    assert runs[0].history == runs[1].history == runs[2].history


def test_chunks_have_different_streams():
    one, two = (simulate(OCCAM, trials=chunks * CHUNK, seed=1).failures for chunks in (1, 2))
    assert two != 2 * one


def test_ctrl_c_keeps_the_finished_chunks_and_gives_no_verdict():
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        simulate(OCCAM, trials=10**15, seed=1, progress=interrupt)
    run = stop.value.simulation
    assert (run.partial, run.verdict, run.learner.verdict, run.planned_trials) == (True, None, None, 10**15)
    assert (run.trials, run.failures) == (CHUNK, simulate(OCCAM, trials=CHUNK, seed=1).failures)


@pytest.mark.parametrize("finished", [0, 1])
def test_a_lost_chunk_ends_the_count_before_it(finished, tmp_path):
    def broken():
        raise BrokenExecutor

    class Losing(ThreadPoolExecutor):
        def submit(self, work, index):
            return super().submit(broken) if index == finished else super().submit(work, index)

    with Losing(1) as pool, pytest.raises(WorkerLost, match=r"^a worker died") as loss:
        simulate(OCCAM, trials=3 * CHUNK, seed=1, executor=pool)
    run = loss.value.simulation
    assert (run.trials, run.verdict) == (finished * CHUNK, None)
    assert run.failures == (finished and simulate(OCCAM, trials=CHUNK, seed=1).failures)
    assert "partial" in plot_simulation(run, tmp_path / "partial.svg").axes[0].get_title()


def test_a_literal_problem_too_big_is_refused_before_it_is_built():
    problem = compression_problem(100, 2000, "0.1")
    with pytest.raises(LimitExceeded, match="use fast mode"):
        simulate(problem, mode="literal")
    assert "_families" not in vars(problem)


@pytest.mark.parametrize(
    "argument",
    [{"trials": 0}, {"trials": 2.5}, {"seed": -1}, {"mode": "slow"}, {"risk": 0}, {"risk": 1}, {"executor": 2}],
)
def test_bad_arguments_are_named(argument):
    with pytest.raises(InvalidInput, match=f"^{next(iter(argument))} must be"):
        simulate(OCCAM, **argument)
    with pytest.raises(InvalidInput, match=r"^problem must be"):
        simulate("occam")


def test_the_plot_shows_the_running_rate_against_delta_and_the_target(tmp_path):
    run = simulate(compression_problem(1, 4, "0.1"), seed=1)
    axes = plot_simulation(run, tmp_path / "run.png").axes[0]
    heights = {line.get_label(): line.get_ydata()[-1] for line in axes.lines}
    assert heights == {
        "some bound fails": run.failures / run.trials,
        "the learner's bound fails": run.learner.failures / run.trials,
        "exact rate": float(run.exact),
        "δ": 0.1,
        "target δ − δ²": 0.09,
    }
    assert all(axes.get_ylim()[0] < height < axes.get_ylim()[1] for height in heights.values())
    assert len(axes.collections) == 1 and (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


def test_plotting_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(MissingExtra, match="'plot' extra"):
        plot_simulation(simulate(OCCAM, trials=10))
