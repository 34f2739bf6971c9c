"""Trials that a user writes."""

import math
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from exactbound import InvalidInput, binomial_lower, binomial_upper, gaussian_tail
from exactbound.isolation import spares
from exactbound.tightness import custom_problem, plot_simulation, simulate, trials_needed
from exactbound.workers import local_workers

TRIALS = """
import os, re, time

def fair(rng):
    print("noise")
    return rng.random(), 0.25

def slow(rng):
    time.sleep(0.05)
    return 1, 0

def at_random(misdeed):
    return lambda rng: misdeed() if rng.random() < 0.01 else (1.0, 0.0)

raises = at_random(lambda: 1 / 0)
crashes = at_random(lambda: os._exit(7))
hangs = at_random(lambda: re.match("(a+)+$", "a" * 99 + "b"))
"""


@pytest.fixture
def module(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(TRIALS)
    yield path
    spares.close_idle()


def fair(rng):
    return rng.random(), 0.25


def draws(seed, trials):
    """The first draw of each trial, from the streams that the docs describe."""
    streams = (np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(index,))) for index in range(50))
    return np.concatenate([np.random.Generator(stream).random(trials // 50) for stream in streams])


def test_the_counts_are_those_of_the_documented_streams_on_any_workers(module):
    problems = custom_problem(fair, "0.1"), custom_problem(f"{module}:fair", "0.1")
    with ThreadPoolExecutor(2) as threads, local_workers(2) as processes:
        runs = [simulate(p, trials=2000, seed=3, executor=e) for p in problems for e in (None, threads, processes)]
    assert len({run.history for run in runs}) == 1
    run = runs[0]
    assert run.failures == np.count_nonzero(draws(3, 2000) < 0.25)
    assert (run.exact, run.learner, run.invalid, run.verdict) == (None, None, True, "reached")
    assert "invalid: it fails more often than δ" in plot_simulation(run).axes[0].get_title()


@pytest.mark.parametrize(
    ("answer", "fails"),
    [
        ((0.5, 0.5), False),
        ((0.5, math.nextafter(0.5, 1)), True),
        ((Fraction(1, 10), 0.1), True),
        ((0.1, Fraction(1, 10)), False),
        ((Decimal("0.1"), np.float64(0.1)), True),
        ((0.1, np.float32(0.1)), True),
        ([1, np.int64(1)], False),
        (np.array([0.2, 0.3]), True),
        ((math.inf, "0.3"), False),
        ((binomial_upper(0, 1, "1/3"), Fraction(2, 3)), False),
        ((binomial_upper(0, 1, "1/3"), Fraction(2, 3) + Fraction(1, 10**60)), True),
        ((binomial_upper(3, 10, "0.1"), binomial_upper(3, 10, "0.1")), False),
        ((0.5, gaussian_tail("-1e-40")), True),
    ],
)
def test_each_comparison_is_exact(answer, fails):
    assert simulate(custom_problem(lambda rng: answer, "0.1"), trials=3).failures == (3 if fails else 0)


@pytest.mark.parametrize(
    "answer",
    [
        (math.nan, 0.1),
        (0.1, np.float32("nan")),
        (binomial_upper(3, 10, "0.1"), math.nan),
        (binomial_lower(3, 10, "0.1"), 0.1),
        (True, 0.1),
        (None, 0.1),
        (0.1, 0.2, 0.3),
        (np.zeros(2), 0.1),
        {0.1, 0.2},
        "12",
        0.5,
    ],
    ids=repr,
)
def test_an_answer_that_is_no_pair_of_numbers_is_reported_with_its_trial(answer):
    first = np.argmax(draws(5, 1000) < 0.01) + 1
    problem = custom_problem(lambda rng: answer if rng.random() < 0.01 else (1.0, 0.0), "0.1")
    with pytest.raises(InvalidInput, match=f"^in trial {first} of 1000, with seed 5, <lambda> returned"):
        simulate(problem, trials=1000, seed=5)


def test_an_error_keeps_its_cause():
    with pytest.raises(InvalidInput, match="in trial 1 of 9, with seed 2, <lambda> raised ZeroDivisionError") as error:
        simulate(custom_problem(lambda rng: 1 / 0, "0.1"), trials=9, seed=2)
    assert isinstance(error.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [("raises", "raised ZeroDivision"), ("crashes", "ended its process (exit status 7)"), ("hangs", "gave no answer")],
)
def test_the_command_reports_the_trial_that_goes_wrong(cli, module, name, phrase):
    first = np.argmax(draws(5, 1000) < 0.01) + 1
    done = cli(f"simulate custom --call {module}:{name} --trials 1000 --seed 5 --timeout 0.5")
    assert f"in trial {first} of 1000, with seed 5, {module}:{name} {phrase}" in done.refusal


def test_the_timeout_is_for_a_trial_and_not_for_a_chunk(module):
    sampler = custom_problem(f"{module}:slow", "0.1", timeout="0.5")._trial
    assert [sampler.failing(np.random.PCG64DXSM(np.random.SeedSequence(1, spawn_key=(0,))), n) for n in (1, 20)] == [
        [],
        [],
    ]


def test_a_file_that_changes_during_a_run_is_refused(module):
    problem = custom_problem(f"{module}:fair", "0.1")
    spares.close_idle()
    module.write_text(TRIALS.replace("0.25", "0.125"))
    with pytest.raises(InvalidInput, match="has changed since the run began"):
        simulate(problem, trials=10)


def test_the_command_has_no_exact_rate_or_learner(cli, module):
    done = cli(f"simulate custom --call {module}:fair --delta 0.9 --trials 2000 --seed 3 --json")
    report = done.json
    assert (done.status, report["exact"], report["learner"], report["invalid"]) == (0, None, None, False)
    assert report["failures"] == np.count_nonzero(draws(3, 2000) < 0.25)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("custom --trials 10", "custom needs --call"),
        ("custom --call {}:fair", "give --trials"),
        ("custom --call {}:absent --trials 10", "cannot load"),
        ("custom --call fair --trials 10", "--call must be MODULE:NAME"),
        ("custom --call {}:fair --examples 10", "--examples is for occam, compression, holdout and pac-bayes"),
        ("compression --call {}:fair", "--call is for occam, holdout and custom"),
        ("holdout --call {}:fair --method chernoff", "not for --call"),
        ("holdout --timeout 1", "--timeout is only for --call"),
    ],
)
def test_bad_flags_are_refused(cli, module, line, message):
    assert message in cli("simulate " + line.format(module)).refusal


def test_bad_arguments_are_refused():
    problem = custom_problem(lambda rng: (1, 0), "0.1")
    with local_workers(2) as processes, pytest.raises(InvalidInput, match=r"cannot be sent.*top level of a module"):
        simulate(problem, trials=10, executor=processes)
    with pytest.raises(InvalidInput, match="give --trials"):
        trials_needed(problem)
    with pytest.raises(InvalidInput, match="has no modes"):
        simulate(problem, trials=10, mode="literal")
    with pytest.raises(InvalidInput, match=r"^trial must be"):
        custom_problem(3, "0.1")
    with pytest.raises(InvalidInput, match="timeout is only for"):
        custom_problem(fair, "0.1", timeout=1)


@pytest.mark.parametrize(
    "answer", [(0.3, binomial_upper(30, 100, "0.05")), namedtuple("Answer", "true_error bound")(0.3, 0.4)]
)
def test_a_pair_in_the_other_order_is_refused(answer):
    with pytest.raises(InvalidInput, match="return the bound first"):
        simulate(custom_problem(lambda rng: answer, "0.05"), trials=5)


def test_threads_do_not_mix_up_an_array_that_a_trial_reuses():
    scratch = np.zeros(1)

    def trial(rng):
        rng.random(out=scratch)
        time.sleep(0)
        return scratch[0], 0.5

    problem = custom_problem(trial, "0.05")
    with ThreadPoolExecutor(4) as threads:
        assert (
            simulate(problem, trials=2000, seed=1, executor=threads).history
            == simulate(problem, trials=2000, seed=1).history
        )
