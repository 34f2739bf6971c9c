import io
import itertools
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import psutil
import pytest

from exactbound import InvalidInput, workers
from exactbound.cli import progress
from exactbound.errors import WorkerDied
from exactbound.local_pool import LocalPool
from exactbound.workers import local_workers, run_chunks, worker_count


def test_without_an_executor_the_work_is_lazy():
    chunks = itertools.count()
    results = run_chunks(lambda n: n * n, chunks)
    assert list(itertools.islice(results, 4)) == [0, 1, 4, 9]
    assert next(chunks) == 4


def test_results_keep_their_order_when_early_chunks_are_slow():
    def work(n):
        time.sleep((8 - n) / 200)
        return n

    with ThreadPoolExecutor(4) as pool:
        assert list(run_chunks(work, range(8), executor=pool)) == list(range(8))


def test_only_a_few_chunks_are_in_flight():
    chunks = itertools.count()
    with ThreadPoolExecutor(2) as pool:
        results = run_chunks(abs, chunks, executor=pool)
        assert [next(results) for _ in range(100)] == list(range(100))
        results.close()
    assert next(chunks) == 99 + 3 * worker_count(pool)


def test_an_error_in_the_work_is_raised_as_it_is_and_cancels_the_rest(monkeypatch):
    monkeypatch.setattr(workers, "worker_count", lambda executor: 170)
    started = []

    def work(n):
        started.append(n)
        time.sleep(0.02)
        return 1 / n

    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError):
        list(run_chunks(work, range(1000), executor=pool))
    assert len(started) < 250


def test_jobs_become_other_processes(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    with local_workers(1) as none, local_workers("2") as pool:
        assert (none, worker_count(none), worker_count(pool)) == (None, 1, 2)
        assert list(run_chunks(abs, range(-9, 0), executor=pool)) == list(range(9, 0, -1))
        assert pool.submit(os.getpid).result() != os.getpid()


def test_each_call_gets_its_own_reply_even_if_both_overfill_a_pipe():
    chunks = [bytes([n]) * 10 ** (n % 7) for n in range(140)]
    with local_workers(2) as pool:
        assert list(run_chunks(bytes, chunks, executor=pool)) == chunks


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(WorkerDied, match="a worker died"), local_workers(2) as pool:
        list(run_chunks(os._exit, [1, 1, 1], executor=pool))


@pytest.mark.parametrize("line", ["vectors binomial_cdf --count 5", "audit binomial_cdf --peer scipy --count 5"])
def test_any_command_reports_a_dead_worker_in_one_line(cli, line, monkeypatch):
    submit = LocalPool.submit
    monkeypatch.setattr(LocalPool, "submit", lambda pool, *_: submit(pool, os._exit, 1))
    done = cli(f"{line} --jobs 2")
    assert done.status == 70 and done.err.startswith("exactbound: a worker died") and done.err.count("\n") == 1


def test_a_cancelled_chunk_does_not_hide_a_dead_worker_from_the_others():
    with local_workers(2) as pool:
        worker = pool.submit(os.getpid).result()
        *_, cancelled, last = (pool.submit(time.sleep, 600) for _ in range(12))
        assert cancelled.cancel()
        os.kill(worker, signal.SIGKILL)
        assert isinstance(last.exception(timeout=30), BrokenExecutor)


def test_an_error_in_a_worker_keeps_its_traceback_and_spares_the_worker():
    with local_workers(2) as pool:
        error = pool.submit(os.path.getsize, "/no/such/file").exception()
        assert isinstance(error, FileNotFoundError) and "in getsize" in str(error.__cause__)
        assert "pickle" in str(pool.submit(memoryview, b"").exception())
        assert list(run_chunks(abs, [-1, -2, -3], executor=pool)) == [1, 2, 3]


def test_a_failed_block_leaves_no_worker_and_no_descriptor():
    with local_workers(2):
        descriptors = psutil.Process().num_fds()
    with pytest.raises(ZeroDivisionError), local_workers(2) as pool:
        worker = pool.submit(os.getpid).result()
        for _ in range(4):
            pool.submit(time.sleep, 600)
        raise ZeroDivisionError
    assert not psutil.pid_exists(worker) and psutil.Process().num_fds() <= descriptors


KILLED_WHILE_REPLYING = """
import os, signal
from exactbound.errors import WorkerDied
from exactbound.workers import local_workers, run_chunks

def cut_short(size):
    # The system ends a process whose alarm rings, here while its pipe is full.
    os.kill(os.getppid(), signal.SIGSTOP)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    print(os.getpid(), flush=True)
    return bytes(size)

if __name__ == "__main__":
    try:
        with local_workers(2) as pool:
            list(run_chunks(cut_short, [10**7], executor=pool))
    except WorkerDied:
        print("died")
"""


def test_a_worker_that_dies_halfway_through_a_result_is_a_clear_error(tmp_path):
    (tmp_path / "script.py").write_text(KILLED_WHILE_REPLYING)
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE, text=True) as parent:
        try:
            worker, deadline = psutil.Process(int(parent.stdout.readline())), time.monotonic() + 30
            while worker.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.02)
            parent.send_signal(signal.SIGCONT)
            assert parent.communicate(timeout=30)[0] == "died\n"
        finally:
            parent.kill()


def test_a_low_soft_limit_on_descriptors_is_raised_for_many_workers():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        with local_workers(200):
            assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 600
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_another_runtime_error_keeps_its_traceback(cli, monkeypatch):
    def broken(*_):
        raise RuntimeError("a fault")

    monkeypatch.setattr(workers, "local_workers", broken)
    done = cli("vectors binomial_cdf --count 5")
    assert done.status == 70 and "Traceback" in done.err and "RuntimeError: a fault" in done.err


@pytest.mark.parametrize("jobs", [0, -1, 2.5, "many", True, 10**6])
def test_bad_jobs_are_refused(jobs):
    with pytest.raises(InvalidInput, match="--jobs must be"), local_workers(jobs, "--jobs"):
        pass


def test_something_that_is_no_executor_is_refused():
    with pytest.raises(InvalidInput, match="executor must be"):
        list(run_chunks(abs, [1], executor=2))


SLEEPER = """
import sys, time
from exactbound.workers import local_workers, run_chunks
try:
    with local_workers(2) as pool:
        for _ in run_chunks(time.sleep, [0] + [600] * 9, executor=pool):
            print("running", flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture
def sleeper():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SLEEPER], start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "running\n"
        yield process
        process.kill()


def test_ctrl_c_stops_busy_workers_without_a_traceback(sleeper):
    # A terminal signals the whole group.
    os.killpg(sleeper.pid, signal.SIGINT)
    assert sleeper.communicate(timeout=60) == ("", "")
    assert sleeper.returncode == 130


def test_workers_end_when_their_parent_is_killed(sleeper):
    sleeper.kill()
    # The workers hold the pipes, so this returns only once they are gone.
    assert sleeper.communicate(timeout=60) == ("", "")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "is_shown"), [(Terminal, 0, True), (Terminal, 600, False), (io.StringIO, 0, False)]
)
def test_the_bar_shows_only_for_a_long_run_on_a_terminal(stream, patience, is_shown, monkeypatch, capsys):
    stderr = stream()
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", patience)
    with progress.progress_bar("Counting") as show:
        show(3, 4)
        deadline = time.monotonic() + (30 if is_shown else 0.1)
        while not stderr.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        print("result")
    assert capsys.readouterr().out == "result\n"
    if is_shown:
        assert "Counting" in stderr.getvalue() and "75%" in stderr.getvalue()
    else:
        assert stderr.getvalue() == ""
