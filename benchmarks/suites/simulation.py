"""The simulators against NumPy drawing their random numbers, on one core and two, and a worker's memory.

A custom trial is timed against a bare loop over the same function.
"""

import math

import numpy as np

from benchmarks.measure import Report, duration, peak_megabytes, side_by_side
from exactbound import binomial_upper
from exactbound.tightness import Problem, compression_problem, custom_problem, holdout_problem, occam_problem, simulate
from exactbound.tightness.simulation import Mode, Plan
from exactbound.workers import local_workers

_TARGETS = {"fast": 0.7, "literal": 0.5}
# A trial of holdout is a single word, so nothing shares the cost of reading it.
_HOLDOUT_TARGET = 0.5


def run(report: Report) -> None:
    occam, holdout = occam_problem(10, 100, "0.1", classifiers=10), holdout_problem(10, 100, "0.1")
    small = compression_problem(1, 4, "0.1")
    cases: list[tuple[str, Problem, Mode]] = [
        ("occam, m = 100, 10 classifiers", occam, "fast"),
        ("compression, m = 4", small, "fast"),
        ("compression, m = 100", compression_problem(10, 100, "0.1"), "fast"),
        ("holdout, m = 100", holdout, "fast"),
        ("occam, m = 100, 10 classifiers", occam, "literal"),
        ("compression, m = 4", small, "literal"),
        ("compression, m = 12", compression_problem(3, 12, "0.1"), "literal"),
        ("holdout, m = 100", holdout, "literal"),
    ]
    shares = [(name, mode, *_against_raw_words(problem, mode)) for name, problem, mode in cases]
    report.table(
        ("problem", "mode", "trials a second", "share of the rate of NumPy's raw 64-bit words"),
        [(name, mode, f"{rate:,.0f}", f"{share:.2f}") for name, mode, rate, share in shares],
    )
    for (_, problem, _), (name, mode, _, share) in zip(cases, shares, strict=True):
        target = _HOLDOUT_TARGET if problem is holdout else _TARGETS[mode]
        report.at_least(f"{mode} mode, {name}, as a share of NumPy's rate", share, target)
    print(f"- fast mode, holdout, beside NumPy's own binomial counts: {_against_binomial(holdout):.3g} times as fast")
    _custom_trials(report)
    _two_cores(report, occam)
    _memory(report, occam)


def _against_raw_words(problem: Problem, mode: Mode) -> tuple[float, float]:
    """One chunk from the middle of a long run, against as many words from the same generator."""
    chunks = Plan.of(problem, 10**15, 0, mode, "1e-6", None).chunks
    # A label is one bit.
    words = chunks.size * chunks.sampler.words_per_trial
    if mode == "literal":
        assert problem.examples is not None
        words += chunks.size * problem.examples // 64

    def draw(index: int) -> None:
        stream = chunks.stream(index)
        for done in range(0, words, 1 << 15):
            stream.random_raw(min(1 << 15, words - done))

    seconds = side_by_side({"ours": lambda index: chunks.run(10**6 + index), "numpy": draw}, rounds=15)
    return chunks.size / seconds["ours"], seconds["numpy"] / seconds["ours"]


def _against_binomial(holdout: Problem) -> float:
    errors, examples = holdout.errors, holdout.examples
    assert errors is not None and examples is not None
    error, trials = float(binomial_upper(errors, examples, holdout.delta)), 4 * 10**6
    seconds = side_by_side(
        {
            "ours": lambda seed: simulate(holdout, trials=trials, seed=seed),
            "numpy": lambda seed: np.random.default_rng(seed).binomial(examples, error, trials),
        },
        rounds=3,
    )
    return seconds["numpy"] / seconds["ours"]


def cheap_trial(rng: np.random.Generator) -> tuple[float, float]:
    """Hoeffding's bound on one count, in about a microsecond."""
    return rng.binomial(100, 0.3) / 100 + math.sqrt(math.log(1 / 0.05) / 200), 0.3


def _custom_trials(report: Report) -> None:
    """Whole calls of `simulate`, with their verdicts. The named trial's process is started beforehand."""
    trials = 10**6
    direct, named = custom_problem(cheap_trial, "0.05"), custom_problem(f"{__name__}:cheap_trial", "0.05")

    def bare_loop(seed: int) -> int:
        rng, failures = np.random.default_rng(seed), 0
        for _ in range(trials):
            bound, true_error = cheap_trial(rng)
            if true_error > bound:
                failures += 1
        return failures

    seconds = side_by_side(
        {
            "a bare loop": bare_loop,
            "a function": lambda seed: simulate(direct, trials=trials, seed=seed),
            "MODULE:NAME": lambda seed: simulate(named, trials=trials, seed=seed),
        },
        rounds=5,
    )
    report.table(("custom trial", "10^6 trials"), [(name, duration(each)) for name, each in seconds.items()])
    bare = seconds.pop("a bare loop")
    for name, each in seconds.items():
        report.at_most(f"time of a custom trial given as {name}, over that of a bare loop", each / bare, 1.2)


def _two_cores(report: Report, problem: Problem) -> None:
    """Whole runs, with the time that it takes to start the workers."""

    def whole_run(jobs: int, seed: int) -> None:
        with local_workers(jobs) as executor:
            simulate(problem, trials=3 * 10**8, seed=seed, executor=executor)

    seconds = side_by_side({"one": lambda seed: whole_run(1, seed), "two": lambda seed: whole_run(2, seed)}, rounds=2)
    report.table(("jobs", "3 × 10^8 trials of occam"), [(jobs, duration(each)) for jobs, each in seconds.items()])
    report.at_least("speed on two cores, over that on one", seconds["one"] / seconds["two"], 1.6)


def _memory(report: Report, occam: Problem) -> None:
    """The literal problems are the largest of their shapes that are not refused."""
    cases: list[tuple[str, Problem, Mode, int]] = [
        ("fast occam, 10^8 trials", occam, "fast", 10**8),
        ("literal compression, m = 19", compression_problem(4, 19, "0.1"), "literal", 50),
        ("literal holdout, m = 12,499,996", holdout_problem(10, 12_499_996, "0.1"), "literal", 20),
        ("literal occam, m = 1, 2,500,000 classifiers", occam_problem(0, 1, "0.1", classifiers=2.5e6), "literal", 50),
    ]
    for name, problem, mode, trials in cases:
        with local_workers(2) as executor:
            assert executor is not None
            peak = executor.submit(_peak_megabytes, problem, mode, trials).result()
        report.at_most(f"a worker's peak memory in MB, {name}", peak, 300)


def _peak_megabytes(problem: Problem, mode: Mode, trials: int) -> float:
    simulate(problem, trials=trials, seed=0, mode=mode)
    return peak_megabytes()
