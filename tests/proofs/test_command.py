import json
import subprocess
import sys
from pathlib import Path

import pytest

from proofs.catalogue import MODULES, load
from proofs.checker.terms import term
from proofs.command import main
from proofs.derivations import xi
from proofs.steps import holds

ROOT = Path(__file__).parents[2]


def test_the_whole_run():
    """The only test that runs every derivation, so that the work is done once however the tests are shared out."""
    done = subprocess.run(
        [sys.executable, "-m", "proofs", "--json"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.stderr == ""
    report = json.loads(done.stdout)
    assert [record for record in report["steps"] + report["ties"] if record["ok"] is not True] == []
    assert (done.returncode, report["ok"]) == (0, True)
    assert {step["kind"] for step in report["steps"]} == {"symbolic", "finite", "cited", "refutation", "control"}
    assert {step["derivation"] for step in report["steps"] if step["kind"] == "control"} == set(MODULES)
    assert all(step["detail"].startswith("false") for step in report["steps"] if step["kind"] == "control")
    assert all(int(spot_check["detail"].split()[0]) >= 20 for spot_check in report["ties"])
    assert {spot_check["kind"] for spot_check in report["ties"]} == {"tie"}


@pytest.mark.parametrize("name", MODULES)
def test_a_derivation_is_spot_checked_and_an_erratum_refutes_something(name):
    needed = "spot check" if ".derivations." in MODULES[name] else "refutation"
    assert needed in {step.kind for step in load(name).steps}


def test_the_report_calls_sampling_a_spot_check(capsys):
    assert main(["xi"]) == 0
    words = " ".join(capsys.readouterr().out.split())
    assert words.count("ok spot check The code encloses x") == 2
    assert "2 spot checks of the code, by sampling" in words


def test_no_derivation_is_left_out_of_the_catalogue():
    files = [path for path in (ROOT / "proofs").rglob("*.py") if "\nSTEPS = " in path.read_text(encoding="utf-8")]
    assert {".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files} == set(MODULES.values())


@pytest.fixture
def broken(monkeypatch):
    monkeypatch.setattr(xi, "STEPS", [holds("Nonsense.", term(1) > 2), holds("Sense.", term(1) < 2)])


def test_a_failure_is_reported_and_the_run_goes_on(broken, capsys):
    assert main(["xi"]) == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"FAILED finite Nonsense.", "Not shown: 1 > 2: false", "ok finite Sense.", "1 FAILED."} <= set(lines)


def test_a_failure_in_json(broken, capsys):
    assert main(["xi", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["ok"] is False
    assert [(step["derivation"], step["claim"], step["ok"]) for step in report["steps"]] == [
        ("xi", "Nonsense. 1 > 2", False),
        ("xi", "Sense. 1 < 2", True),
    ]


def test_an_unknown_name_lists_the_known_ones(capsys):
    assert main(["xi", "fermat"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert all(name in err for name in ["fermat", *MODULES])


def test_the_list_of_names(capsys):
    assert main(["--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(MODULES)


def test_the_page_takes_no_name(capsys):
    assert main(["xi", "--markdown"]) == 2
    assert capsys.readouterr().out == ""
