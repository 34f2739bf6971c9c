import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

DATA = "name,examples,errors,year\nMüller,100,38,2024\n"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(DATA, encoding="utf-8")


def test_json_has_30_digits_unless_told_otherwise(cli):
    done = cli("table in.csv --sides upper --json")
    assert done.out == cli("table in.csv --sides upper --format json").out
    assert done.err.splitlines() == [
        "note: in.csv: columns not used: 'year'",
        "note: in.csv: columns used: name from 'name'; examples from 'examples'; errors from 'errors'",
    ]
    (row,) = done.json["rows"]
    assert (row["name"], row["lower"], row["upper"]) == ("Müller", None, "0.466753479979574651351118271870")
    (row,) = cli("grid --errors 38 --examples 100 --delta 0.1 --places 2 --json").json["rows"]
    assert (row["lower"], row["upper"]) == ("0.29", "0.47")


def test_from_a_file_to_a_verdict(cli):
    done = cli("table in.csv --delta 0.1 --accuracy --percent --places 1 --output t.tex --certificate c.json")
    assert (done.status, done.out) == (0, "")
    assert r"53.3\% & 70.2\%" in Path("t.tex").read_text()
    verified = cli("verify c.json")
    assert verified.status == 0 and "true accuracy >= 53.3%" in verified.out
    text = Path("c.json").read_text()
    for old, new, status, verdict in [('"0.467"', '"0.466"', 1, "refuted"), (": 100,", f": {10**61},", 3, "undecided")]:
        Path("c.json").write_text(text.replace(old, new))
        done = cli("verify c.json --json")
        assert (done.status, done.json["verdict"]) == (status, verdict)
    Path("c.json").write_text(json.dumps(json.loads(text) | {"version": 3}))
    assert "version" in cli("verify c.json").refusal


def test_a_column_can_be_mapped_or_left_out(cli):
    assert cli("table in.csv --column name=year --json").json["rows"][0]["name"] == "2024"
    assert "no column is called 'errors'" in cli("table in.csv --column errors=").refusal


@pytest.mark.parametrize("flag", ["--output", "--certificate", "--plot"])
@pytest.mark.parametrize("path", ["in.csv", "./in.csv", "soft.png", "hard.png"])
def test_the_input_is_never_overwritten(cli, flag, path):
    os.symlink("in.csv", "soft.png")
    os.link("in.csv", "hard.png")
    assert "would overwrite the input" in cli("table in.csv", flag, path).refusal
    assert Path("in.csv").read_text(encoding="utf-8") == DATA


def test_nor_when_it_comes_through_standard_input(cli, monkeypatch):
    with open("in.csv") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "would overwrite the input" in cli("table - --output in.csv").refusal


@pytest.mark.parametrize(
    "flags",
    [
        *["--certificate old.txt", "--certificate nowhere/c.json", "--certificate .", "--plot plot.bmp"],
        *["--json --format csv", "--format html", "--places 2 --significant 2", "--places 101", "--delta 0"],
        *["--sides left", "--theorem margin", "--column errors", "--column colour=year", "--rate-unit odds"],
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(cli, flags):
    Path("old.txt").write_text("old")
    assert cli(f"table in.csv --output old.txt {flags}").refusal
    assert Path("old.txt").read_text() == "old" and sorted(os.listdir()) == ["in.csv", "old.txt"]


def test_csv_is_utf8_in_any_locale():
    command = [sys.executable, "-m", "exactbound", "table", "in.csv", "--format", "csv"]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "Müller".encode() in done.stdout and b"probability at least 0.95" in done.stderr
