"""Outputs that cannot be written are refused before any computing."""

import os
import sys
from pathlib import Path

import pytest

from exactbound import InvalidInput, tables, tightness
from exactbound.testing.vector_sets.generation import Sweep
from exactbound.tightness.simulation import Plan

GRID = "grid --errors 1 --examples 9"
PLOTTERS = ["table in.csv --plot", f"{GRID} --plot", "simulate holdout --plot", "coverage 10 --plot"]
WRITERS = [*PLOTTERS, "table in.csv --output", f"{GRID} --certificate", "vectors binomial_cdf --output"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("name,examples,errors\nA,100,38\n")
    Path("folder.png").mkdir()
    os.symlink("loop.png", "loop.png")
    os.symlink("absent/x.png", "dangling.png")
    before = sorted(os.listdir())
    yield
    assert sorted(os.listdir()) == before


@pytest.fixture
def no_computing(monkeypatch):
    starts = [(tables, "table"), (tables, "grid"), (Sweep, "cases"), (Plan, "of"), (tightness, "coverage_curve")]
    for owner, name in starts:
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it began to compute"))


@pytest.mark.parametrize("line", WRITERS)
def test_an_impossible_path(cli, no_computing, line):
    reasons = {
        "absent/x.png": "there is no folder absent",
        "absent/../x.png": "there is no folder",
        "in.csv/x.png": "there is no folder in.csv",
        "dangling.png": "there is no folder",
        "folder.png": "it is a folder",
        "loop.png": "cannot write loop.png",
        "x" * 300 + ".png": "too long",
        "new.png/": "new.png/",
        "": "path",
    }
    for path, reason in reasons.items():
        assert reason in cli(line, path).refusal


@pytest.mark.parametrize("line", WRITERS)
def test_a_folder_that_takes_no_new_file(cli, no_computing, monkeypatch, line):
    # Simulated, since permissions do not bind root.
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("exactbound.files.writer.open", denied, raising=False)
    assert "cannot write x.png: Permission denied" in cli(line, "x.png").refusal


@pytest.mark.parametrize("line", PLOTTERS)
def test_a_plot_that_cannot_be_drawn(cli, no_computing, monkeypatch, line):
    assert "ends in .png" in cli(line, "x.jpg").refusal
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "needs the 'plot' extra" in cli(line, "x.png").refusal


def test_paths_that_collide(cli, no_computing):
    assert "would overwrite the input" in cli("table in.csv --output ./in.csv").refusal
    assert "its own path" in cli(f"{GRID} --output x.png --plot folder.png/../x.png").refusal


@pytest.mark.parametrize("line", ["table in.csv", GRID, "simulate holdout", "coverage 10", "vectors binomial_cdf"])
def test_a_closed_standard_output(cli, no_computing, monkeypatch, line):
    monkeypatch.setattr(sys, "stdout", None)
    assert "standard output" in cli(line).refusal


@pytest.mark.parametrize("path", ["new.png/", "absent/x.png", "folder.png", "", 3, "a\0.png"])
def test_python_refuses_the_same_paths(path):
    table, curve = tables.table("in.csv"), tightness.coverage_curve(5, points=3)
    for option in ("output", "certificate", "plot"):
        with pytest.raises(InvalidInput):
            table.save(**{option: path})
    with pytest.raises(InvalidInput):
        tightness.plot_coverage(curve, path)
