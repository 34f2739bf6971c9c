"""SIGTERM and SIGHUP stop a command as Ctrl-C does."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from exactbound.cli.commands import simulate, tail
from exactbound.interrupts import STOP_SIGNALS, stops_held


@pytest.fixture(autouse=True)
def interruptible():
    """Gives each signal a handler, even if the tests themselves run under nohup."""
    before = {number: signal.signal(number, signal.default_int_handler) for number in STOP_SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@contextmanager
def started(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "exactbound", *arguments], start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("number", "send"), [(signal.SIGTERM, os.kill), (signal.SIGTERM, os.killpg), (signal.SIGHUP, os.killpg)]
)
def test_vectors_leaves_the_old_file_and_no_worker(tmp_path, number, send):
    old = tmp_path / "vectors.csv"
    old.write_text("old")
    with started("vectors", "binomial_cdf", "--count", "1e9", "--jobs", "2", "--output", str(old)) as process:
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".*.tmp")))
        send(process.pid, number)
        # The workers hold the pipes, so this returns only once they are gone.
        assert process.communicate(timeout=60) == ("", "exactbound: interrupted\n")
    assert process.returncode == 128 + number
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "old"


def test_a_stalled_reader_does_not_keep_a_command_alive():
    with started("grid", "--errors", "0..400", "--examples", "1000", "--json") as process:
        process.stdout.buffer.raw.read(1)
        wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        process.terminate()
        assert process.wait(timeout=60) == 143


@pytest.mark.parametrize("number", STOP_SIGNALS)
def test_simulate_reports_its_partial_result_even_if_the_signal_comes_twice(cli, monkeypatch, number):
    @contextmanager
    def signalling_bar(description, total=None):
        try:
            yield lambda done, total: signal.raise_signal(number)
        finally:
            if total is not None:
                signal.raise_signal(number)

    monkeypatch.setattr(simulate, "progress_bar", signalling_bar)
    done = cli("simulate occam --trials 1e13 --seed 1 --json")
    report = json.loads(done.out)
    assert (done.status, report["partial"], report["verdict"]) == (128 + number, True, None) and report["trials"] > 0
    assert signal.getsignal(number) is signal.default_int_handler


@pytest.mark.parametrize("number", STOP_SIGNALS)
def test_an_ignored_signal_stays_ignored(cli, monkeypatch, number):
    compute = tail.binomial_cdf

    def signalled(*arguments, **options):
        signal.raise_signal(number)
        return compute(*arguments, **options)

    monkeypatch.setattr(tail, "binomial_cdf", signalled)
    assert cli("tail 1 2 0.5").status == 128 + number
    signal.signal(number, signal.SIG_IGN)
    assert cli("tail 1 2 0.5").status == 0


STOPPED_IN_EXEC = """
import signal, sys
from exactbound.cli.commands import tail
from exactbound.cli.main import main
tail.binomial_cdf = lambda *_, **__: exec("signal.raise_signal(signal.SIGTERM)")
sys.exit(main(["tail", "1", "2", "0.5"]))
"""


def test_the_status_is_the_signals_even_if_it_lands_in_generated_code(tmp_path):
    (tmp_path / "stopped.py").write_text(STOPPED_IN_EXEC)
    assert subprocess.run([sys.executable, "-m", "stopped"], cwd=tmp_path, capture_output=True).returncode == 143


def test_a_held_signal_arrives_when_the_block_ends():
    finished = []
    with pytest.raises(KeyboardInterrupt), stops_held():
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(0.05)
        finished.append(True)
    assert finished
