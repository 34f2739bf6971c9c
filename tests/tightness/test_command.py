import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from exactbound.cli.commands import simulate as command
from exactbound.tightness import Problem, WorkerLost, cluster, custom_problem, holdout_problem, occam_problem, simulate

OCCAM = "simulate occam --errors 10 --examples 100 --classifiers 10 --delta 0.1"
COMPRESSION = "simulate compression --errors 1 --examples 4 --delta 0.1"
CHUNK = 2**25 // 10


@pytest.mark.parametrize("mode", ["fast", "literal"])
@pytest.mark.parametrize(
    ("line", "exact", "learner"),
    [
        (OCCAM, "0.0956179250", "reached"),
        (COMPRESSION, "0.0956392519", "refuted"),
        ("simulate holdout --errors 2 --examples 20 --delta 0.1", "0.1000000000", "reached"),
        ("simulate occam --errors 2 --examples 10 --priors '1/2, 1/4,1/8,1/8' --delta 0.1", "0.0967615234", "reached"),
    ],
)
def test_the_repaired_problems_reach_the_target(cli, line, exact, learner, mode):
    done = cli(f"{line} --mode {mode} --seed 1 --json --places 10")
    report = done.json
    assert (done.status, report["verdict"], report["learner"]["verdict"]) == (0, "reached", learner)
    assert (report["exact"], report["target"], report["agrees"]) == (exact, "0.0900000000", True)
    assert 0.09 < float(report["lower"]) < report["failures"] / report["trials"] < float(report["upper"])


def test_the_printed_problem_is_refuted_but_not_the_theorem(cli):
    done = cli(f"{OCCAM} --as-printed --seed 1")
    assert done.status == 1
    assert "does not refute Theorem 4.4" in done.out and "journal version" in done.out
    assert "inconclusive with probability at most 1e-06" in done.out


def test_too_few_trials_are_inconclusive(cli, tmp_path):
    done = cli(f"{OCCAM} --trials 1e2 --seed 1 --plot", tmp_path / "few.svg")
    assert (done.status, done.err) == (3, "")
    assert "100 trials in fast mode, with seed 1" in done.out and "That many" not in done.out
    assert "<svg" in (tmp_path / "few.svg").read_text()


@pytest.mark.parametrize(
    ("line", "setting"),
    [
        ("occam", (10, 100, 10)),
        ("pac-bayes --examples 25", (2, 25, 10)),
        ("occam --errors 0 --priors 1/2,1/4", (0, 100, 2)),
        ("holdout", (10, 100, 1)),
        ("compression --examples 4", (0, 4, 15)),
    ],
)
def test_flags_that_are_left_out_have_defaults(cli, line, setting):
    report = cli(f"simulate {line} --trials 10 --json").json
    assert (report["errors"], report["examples"], report["classifiers"], report["delta"]) == (*setting, "0.05")


def test_a_slow_set_up_shows_a_sign_of_life(cli, monkeypatch):
    told, tell, rate = threading.Event(), command.tell, Problem.learner_exact.func
    monkeypatch.setattr(command, "_SILENT_SECONDS", 0)
    monkeypatch.setattr(command, "tell", lambda message: (tell(message), told.set()))
    monkeypatch.setattr(Problem, "learner_exact", property(lambda problem: told.wait(30) and rate(problem)))
    done = cli(f"{COMPRESSION} --seed 1 --json")
    assert done.err == "exactbound: still working out this problem's bounds and exact rates\n"
    assert done.json["verdict"] == "reached"


def test_a_disagreement_is_loud(cli, monkeypatch):
    monkeypatch.setattr(Problem, "exact", holdout_problem(1, 5, "0.5").exact)
    text, as_json = (cli(f"{OCCAM} --trials 250000 --seed 1 {flag}") for flag in ("", "--json"))
    assert all("RATES DISAGREE for some classifier" in each for each in (text.out, text.err, as_json.err))
    assert (as_json.json["agrees"], as_json.json["learner"]["agrees"], as_json.status) == (False, True, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate razor --errors 1 --examples 4", "PROBLEM must be one of"),
        ("simulate occam --classifiers 2 --priors 1/2,1/2", "give --classifiers or --priors, not both"),
        ("simulate occam --examples many", "examples must be"),
        ("simulate occam --errors 1 --examples 4 --priors 1/2,,1/4", "priors[1] must be"),
        ("simulate holdout --errors 1 --examples 4 --as-printed", "--as-printed is for occam and compression"),
        (f"{COMPRESSION} --classifiers 3", "--classifiers is for occam and pac-bayes"),
        (f"{COMPRESSION} --jobs 0", "--jobs must be"),
        (f"{COMPRESSION} --jobs 2 --scheduler tcp://127.0.0.1:0", "not both"),
        (f"{COMPRESSION} --scheduler ''", "--scheduler must be an address"),
        (f"{COMPRESSION} --scheduler 127.0.0.1", "--scheduler must be an address"),
        (f"{COMPRESSION} --scheduler foo://127.0.0.1:0", "--scheduler must be an address"),
        (f"{COMPRESSION} --trials 1e15 --plot no/such/folder.png", "there is no folder"),
        (f"{COMPRESSION} --trials 1e15 --plot picture", "ends in .png"),
        ("simulate compression --errors 10 --examples 100 --mode literal", "use fast mode"),
        ("simulate holdout --errors 10 --examples 100 --delta 1e-5", "unless you give --trials"),
    ],
)
def test_bad_input_is_refused_before_any_run(cli, line, message, monkeypatch):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("it tried to connect"))
    assert message in cli(line).refusal


def busy_workers(parent):
    """The workers of a run, once they have used enough time to have finished a chunk each."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        workers = [child for child in psutil.Process(parent).children() if sum(child.cpu_times()[:2]) > 1.2]
        if len(workers) == 2:
            return workers
        time.sleep(0.1)
    raise TimeoutError


@pytest.mark.parametrize(("event", "status"), [("interrupted", 130), ("a worker died", 70)])
def test_a_run_that_is_cut_short_reports_true_counts_and_no_verdict(event, status):
    line = [sys.executable, "-m", "exactbound", *f"{OCCAM} --trials 1e13 --seed 1 --jobs 2 --json".split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, start_new_session=True, **pipes) as process:
        try:
            workers = busy_workers(process.pid)
            os.killpg(process.pid, signal.SIGINT) if event == "interrupted" else workers[0].kill()
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    report = json.loads(out)
    assert process.returncode == status and err.startswith(f"exactbound: {event}") and err.count("\n") == 1
    assert (report["partial"], report["verdict"], report["learner"]["verdict"]) == (True, None, None)
    again = simulate(occam_problem(10, 100, "0.1", classifiers=10), trials=report["trials"], seed=1)
    assert report["failures"] == again.failures


def local_cluster(workers, folder):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without a dashboard, the scheduler would still serve its status on a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(folder),
        silence_logs=logging.CRITICAL,
    )


def test_a_dask_cluster_gives_the_same_counts_even_if_a_worker_is_killed(cli, tmp_path):
    line = f"{OCCAM} --trials {12 * CHUNK} --seed 1 --json"
    alone = cli(line).json
    with local_cluster(2, tmp_path) as local, Client(local) as client:
        assert cli(f"{line} --scheduler {local.scheduler_address}").json == alone
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        pids, seen = list(client.run(os.getpid).values()), threading.Event()

        def kill_one(done, total):
            if not seen.is_set():
                seen.set()
                os.kill(pids[0], signal.SIGKILL)

        problem = occam_problem(10, 100, "0.1", classifiers=10)
        run = simulate(problem, trials=12 * CHUNK, seed=1, executor=client.get_executor(), progress=kill_one)
    assert (run.failures, run.verdict) == (alone["failures"], "reached")


def test_a_dask_cluster_runs_a_lambda_and_is_given_up_once_it_has_no_workers(monkeypatch, tmp_path):
    monkeypatch.setattr("exactbound.workers.DESERTED_SECONDS", 1)
    problem = custom_problem(lambda rng: (rng.random(), 0.25), "0.1")
    with local_cluster(1, tmp_path) as local, Client(local) as client:
        executor = client.get_executor(pure=False)

        def dismiss(done, total):
            if done == 100:
                local.scale(0)
                local.sync(local._correct_state)

        with pytest.raises(WorkerLost, match="lost all its workers, and none came within 1 seconds") as loss:
            simulate(problem, trials=1000, seed=1, executor=executor, progress=dismiss, checkpoint=tmp_path / "run")
    assert loss.value.simulation.partial and 100 <= loss.value.simulation.trials < 1000
    resumed = simulate(problem, trials=1000, checkpoint=tmp_path / "run")
    assert resumed.history == simulate(problem, trials=1000, seed=1).history


def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = cli(f"{COMPRESSION} --scheduler tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert "cannot reach a Dask scheduler" in done.refusal


def test_a_scheduler_without_workers(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    with local_cluster(0, tmp_path) as local:
        assert "has no workers" in cli(f"{COMPRESSION} --scheduler {local.scheduler_address}").refusal


def test_the_scheduler_names_its_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "needs the 'dask' extra" in cli(f"{COMPRESSION} --scheduler tcp://127.0.0.1:0").refusal
