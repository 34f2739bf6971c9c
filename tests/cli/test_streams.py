"""Commands whose standard streams are redirected, full or closed."""

import json
import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")

MODULE = f"{shlex.quote(sys.executable)} -m exactbound"
SCRIPT = shlex.quote(str(Path(sys.executable).with_name("exactbound")))
PRINTERS = [
    *["", "--help", "--version", "table --help", "upper 38 100", "upper 38 100 --claim 0.1", "plan --epsilon 0.1"],
    *["table in.csv", "grid --errors 1 --examples 9 --json", "verify cert.json", "vectors binomial_cdf --count 2"],
    *["coverage 10 --at 0.5", "simulate holdout --trials 10", "audit binomial_cdf --results results.csv"],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("name,examples,errors,year\nA,100,38,2024\n")
    Path("results.csv").write_text("k,m,p,result\n0,1,0.5,0.5\n")
    Path("old.json").write_text("old")
    Path("log").write_text("earlier\n")
    assert cli("table in.csv --certificate cert.json").status == 0


def shell(line, unbuffered="", **options):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    return subprocess.run(line, shell=True, env=environment, capture_output=True, text=True, timeout=60, **options)


def open_abandoned_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return open(writer, "w")


@pytest.mark.parametrize("line", PRINTERS)
def test_a_result_that_was_not_delivered_is_never_a_verdict(cli, monkeypatch, line):
    with open("/dev/full", "w") as full, open_abandoned_pipe() as pipe:
        for stream, reason in [(full, "No space left on device"), (None, "it is closed")]:
            monkeypatch.setattr(sys, "stdout", stream)
            assert cli(line).refusal == f"exactbound: cannot write standard output: {reason}\n"
        monkeypatch.setattr(sys, "stdout", pipe)
        done = cli(line)
        assert done.status == 141 and "exactbound:" not in done.err


@pytest.mark.parametrize(
    "line", ["table in.csv --format csv", "upper 38 100 --claim 0.1", "interval 1 9 --delta 0.9", "upper 2 1"]
)
def test_a_broken_standard_error_changes_neither_the_result_nor_the_status(cli, monkeypatch, line):
    usual = cli(line)
    with open("/dev/full", "w") as full, open_abandoned_pipe() as pipe:
        for stream in (full, pipe, None):
            monkeypatch.setattr(sys, "stderr", stream)
            done = cli(line)
            assert (done.status, done.out) == (usual.status, usual.out)


@pytest.mark.parametrize("line", ["table -", "margin -", "verify -", "audit binomial_cdf --results -"])
def test_a_closed_standard_input_is_bad_input(cli, monkeypatch, line):
    monkeypatch.setattr(sys, "stdin", None)
    assert "it is closed" in cli(line).refusal


@pytest.mark.parametrize(
    ("line", "unbuffered", "status", "lines"),
    [
        (f"{MODULE} --help >/dev/full", "", 2, 1),
        (f"{SCRIPT} upper 38 100 --claim 0.1 >/dev/full", "1", 2, 1),
        (f"{SCRIPT} --version >&-", "", 2, 1),
        (f"{MODULE} upper 38 100 >/dev/full 2>&1", "", 2, 0),
        (f"{MODULE} table in.csv 2>/dev/full", "", 0, 0),
        (f"{MODULE} table in.csv --output /dev/stderr 2>&-", "1", 2, 0),
        (f"{MODULE} vectors binomial_cdf --count 2 --jobs 2 --output v.csv <&- >&- 2>&-", "", 0, 0),
    ],
)
def test_the_status_survives_the_interpreters_exit(line, unbuffered, status, lines):
    done = shell(line, unbuffered)
    assert (done.returncode, done.stderr.count("\n")) == (status, lines), done.stderr


def test_a_write_that_is_cut_short_is_noticed_even_without_a_buffer():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = shell(f"PYTHONDONTWRITEBYTECODE=1 {MODULE} table in.csv --json >out", "1", preexec_fn=limit_files)
    assert done.returncode == 2 and "cannot write standard output" in done.stderr


@pytest.mark.parametrize("output", ["/dev/stdout >>log", "/dev/fd/7 7>>log", "log >>log"])
def test_a_log_is_appended_to(cli, output):
    assert shell(f"{MODULE} table in.csv --output {output}").returncode == 0
    assert Path("log").read_text() == "earlier\n" + cli("table in.csv").out


def test_an_output_that_is_also_standard_output_loses_neither(cli):
    assert shell(f"{MODULE} table in.csv --certificate log >log").returncode == 0
    assert Path("log").read_text() == Path("cert.json").read_text() + cli("table in.csv").out


def test_no_file_is_replaced_when_another_output_fails(cli, monkeypatch):
    before = sorted(os.listdir())
    assert "cannot write /dev/full" in cli("table in.csv --output /dev/full --certificate old.json").refusal
    assert "cannot write /dev/full" in cli("table in.csv --output old.json --certificate /dev/full").refusal
    with open_abandoned_pipe() as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        done = cli("table in.csv --certificate old.json")
    assert done.status == 141 and "nothing was written to old.json" in done.err
    assert Path("old.json").read_text() == "old" and sorted(os.listdir()) == before


def test_a_reader_that_leaves_early_still_gets_a_new_certificate(cli, monkeypatch):
    with open_abandoned_pipe() as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert cli("table in.csv --certificate new.json").status == 141
    assert json.loads(Path("new.json").read_text()) == json.loads(Path("cert.json").read_text())
